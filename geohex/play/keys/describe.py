"""A hex in words, with the arithmetic behind its chance of hamlets."""

from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.rules.model import SettlementRules
from geohex.model.schema import LAYERS
from geohex.model.terms import SHORES
from geohex.stages.people.hamlet_odds import base_chance, chance_factors

Facts = dict[str, Any]

_CRAFT = {
    "none": "no boats",
    "rowboats": "rowboats, skiffs, barges and flat-bottomed sail",
    "keeled_boats": "boats up to ketches",
    "galleys": "boats up to single-tier galleys",
    "ships": "cogs, galleys and deep-hulled ships",
}
_ACCESS = {
    "tidal": "flats swept by the tides",
    "good": "beaches",
    "moderate": "stony beaches and wide clefts in the cliffs",
    "difficult": "high cliffs with narrow cracks",
}
_RAPIDS = {
    "rapids": "Rapids: only boats under 20 ft pass, hauled on ropes upstream.",
    "impassable": "Falls: nothing passes.",
}
_FEATURES = {"delta": "a delta", "marsh": "marsh", "braided": "braided channels"}


def plain_rows(table: pd.DataFrame, layer: str) -> list[Facts]:
    """Return rows as plain JSON values, with None for NULL."""
    columns = table[[name for name in LAYERS[layer].columns if name in table]].astype(object)
    return columns.where(columns.notna(), None).to_dict("records")


def hex_facts(atlas: Atlas, row: int, rules: SettlementRules) -> Facts:
    """Return a hex's columns, with its `settlements`, its `river` and the `chance_steps`."""
    hexes = atlas["hexes"]
    (facts,) = plain_rows(hexes.iloc[[row]], "hexes")
    here = {
        name: atlas[name][atlas[name]["hex_id"] == facts["hex_id"]]
        for name in ("settlements", "rivers")
    }
    below = hexes["label"][hexes["hex_id"] == (facts["flows_to"] or "")]
    return facts | {
        "flows_to_label": below.iloc[0] if len(below) else None,
        "river": next(iter(plain_rows(here["rivers"], "rivers")), None),
        "settlements": plain_rows(here["settlements"], "settlements"),
        "chance_steps": chance_steps(facts, rules),
    }


def describe(facts: Facts, rules: SettlementRules) -> dict[str, list[str]]:
    """Return sentences under their headings."""
    if facts["surface"] != "land":
        islets = (
            f" Land covers {facts['land_fraction']:.0%} of it."
            if facts["land_fraction"] >= 0.005
            else ""
        )
        return {
            "Water": [f"Open {facts['surface']}, its surface at {facts['elev_ft']:,} ft.{islets}"]
        }
    sections = {
        "Land": _land(facts),
        "River": _river(facts),
        "Shore": _shore(facts),
        "Roads": _roads(facts),
        "People": _people(facts),
        "Odds": _odds(facts, rules),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def chance_steps(facts: Facts, rules: SettlementRules) -> list[Facts]:
    if facts["ac_chance"] is None or not facts["ac_max"]:
        return []
    shore = SHORES.index(facts["shore"]) if facts["shore"] else -1
    is_junction = facts["is_crossroads"] or facts["is_bridge"]
    road, junction, water, cover = map(
        np.array, (facts["has_road"], is_junction, shore, facts["vegetation_type"])
    )
    factors = chance_factors(road, junction, water, cover, rules)
    base = float(base_chance(np.array(facts["ctv_distance"]), rules))
    return [{"reason": f"distance {facts['ctv_distance']}", "factor": base}] + [
        {"reason": reason, "factor": factor}
        for reason, (applies, factor) in factors.items()
        if applies
    ]


def _land(facts: Facts) -> list[str]:
    return [
        f"{facts['topography'].replace(',', ', ').capitalize()}, at {facts['elev_ft']:,} ft "
        f"(from {facts['elev_min_ft']:,} to {facts['elev_max_ft']:,} ft).",
        f"{facts['vegetation'].replace('_', ' ').capitalize()} (type {facts['vegetation_type']}).",
    ]


def _river(facts: Facts) -> list[str]:
    points, kind = facts["river_points"], facts["river_class"]
    what = f"{kind} river" if kind in ("small", "medium", "large", "great") else kind
    size = f"{points} point{'s' * (points != 1)}, draining {facts['drained_km2']:,.0f} km²"
    if river := facts["river"]:
        size += f"; {river['width_yd']} yd wide, {river['depth_ft']} ft deep"
    lines = [
        f"{'The ' + facts['river_name'] + ', a' if facts['river_name'] else 'A'} {what} ({size})."
    ]
    onward = (
        f"toward hex {facts['flows_to_label']}"
        if facts["flows_to_label"]
        else "on its way off the map"
    )
    falls = "runs" if facts["drop_ft"] is None else f"falls {facts['drop_ft']:,} ft"
    lines.append(f"It {falls} {onward if facts['flows_to'] else 'and ends here'}.")
    if facts["is_wadi"]:
        lines.append("A wadi: it runs only after rain.")
    lines.append(_RAPIDS.get(facts["rapids"], f"It carries {_CRAFT[facts['navigation']]}."))
    if facts["water_features"]:
        lines.append(
            f"It has {' and '.join(_FEATURES[f] for f in facts['water_features'].split(','))}."
        )
    return lines


def _shore(facts: Facts) -> list[str]:
    if not facts["shore"]:
        return []
    water = {"sea": "the sea", "lake": "a lake", "seasonal": "a seasonal lake"}[facts["shore"]]
    return [
        f"{facts['shore_height_ft']:,} ft above {water}: {_ACCESS[facts['coast_access']]}.",
        f"Access is {facts['coast_access']}; harbour: {facts['harbour']}.",
    ]


def _roads(facts: Facts) -> list[str]:
    sites = [f"a {site}" for site in ("crossroads", "bridge", "pass") if facts[f"is_{site}"]]
    return [f"A paved road{', with ' + ' and '.join(sites) if sites else ''}."] * bool(
        facts["has_road"]
    )


def _people(facts: Facts) -> list[str]:
    lines = []
    for place in facts["settlements"]:
        kind = {"authority": "hamlet", "outpost": "military outpost"}.get(
            place["kind"], place["kind"]
        )
        line = f"{place['name']}, a {kind} of {place['population']:,}"
        if place["population_today"]:
            line += f" ({place['population_today']:,} today)"
        if place["structure"]:
            line += f" round its {place['structure']}"
        if (
            place["serfs"] is not None
            and place["serfs"] + place["elite"] + place["children"] == place["population"]
        ):
            line += (
                f": {place['serfs']} serfs, {place['elite']} elite, {place['children']} children"
            )
        lines.append(line + ".")
    empty = (
        "Scattered hunters, herders and cotters."
        if facts["habitation"] == "scattered"
        else "Wilderness."
    )
    return lines or [empty]


def _odds(facts: Facts, rules: SettlementRules) -> list[str]:
    if facts["ac_chance"] is None:
        return []
    if not facts["chance_steps"]:
        return [
            f"No town is within a distance of {rules.empty_distance - 1}, "
            "so the chance of hamlets is 0%."
        ]
    hexes, distance = facts["ctv_hexes"], facts["ctv_distance"]
    base, *factors = facts["chance_steps"]
    steps = "".join(f" × {_number(step['factor'])} ({step['reason']})" for step in factors)
    product = np.prod([step["factor"] for step in facts["chance_steps"]])
    total = f" = {product * 100:.3g}%" * bool(factors) + ", capped at 100%" * bool(product > 1)
    extra = f", plus {rules.crossroads_extra}" * bool(facts["is_crossroads"] or facts["is_bridge"])
    return [
        f"Distance from {facts['ctv_name']}: {hexes} hex{'es' * (hexes != 1)} + {distance - hexes} "
        f"full steps of {rules.step_ft:g} ft = {distance}.",
        f"Chance of hamlets: {base['factor'] * 100:.3g}%{steps}{total}.",
        f"On a success, {'1' if facts['ac_max'] == 1 else '1–' + str(facts['ac_max'])}{extra}. "
        f"It has {facts['ac_count'] or 'none'}.",
    ]


def _number(factor: float) -> str:
    return str(Fraction(factor).limit_denominator(12)) if factor < 1 else f"{factor:g}"
