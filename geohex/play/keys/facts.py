"""All that is known of a hex, as plain values: what `show --json` prints, and keys are made of."""

import numpy as np

from geohex.core.units import Bools, Ints
from geohex.model.hex_tags import choose, odds, tags_at
from geohex.model.own_work import added_columns
from geohex.model.rules import Rules
from geohex.model.terms import SHORES
from geohex.model.world_parts import parts_at
from geohex.play.arrival.wording import luck_of, with_dice
from geohex.play.campaign.marks import marked
from geohex.play.realms import realm_facts
from geohex.play.resources import resource_states
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.wars import STATES, harm_on
from geohex.play.weather.day_tags import table_for
from geohex.stages.people.hamlet_odds import base_chance, chance_factors

_ROLLED_TABLES = ("weather", "events", "animals", "plants", "diseases")


def hex_facts(session: Session, row: int, date: int | None = None) -> Facts:
    """Return the columns of a row of `hexes`, with what lies in that hex, and any war's harm by a `date`."""
    facts, below = session.hexes[row], session.once(_rows_below)[row]
    reaches = session.held("rivers", row)
    own = {name: values[row] for name, values in session.once(_own_columns).items()}
    return (
        own
        | facts
        | realm_facts(session, row)
        | {
            "flows_to_label": session.hexes[below]["label"] if below >= 0 else None,
            "flows_to_river": session.hexes[below]["river_name"] if below >= 0 else None,
            "is_tideless": facts["shore"] != "sea" or bool(session.once(_tideless)[row]),
            "river": next((r for r in reaches if r["points"] == facts["river_points"]), None),
            "features": session.held("features", row),
            "settlements": session.held("settlements", row),
            "chance_steps": _chance_steps(facts, session.rules),
            "sites": session.held("sites", row),
            "crossings": session.held("crossings", row),
            "resources": _resources(session, row, date),
            "own_columns": own,
            "notes": session.once(_notes).get(row, []),
        }
    )


def roll_tables(session: Session, row: int, season: str) -> dict[str, Facts]:
    """Return for each table of passing and living things its `result`, and its `odds` by row."""
    tags, rolls = tags_at(session.tags(season), row), {}
    for name in _ROLLED_TABLES:
        table = table_for(session, name, tags)
        chances = zip(table, odds(table, tags)[0].tolist(), strict=True)
        luck = session.dice.uniform(f"{name} {season}", np.array([session.keys[row]]))
        rolls[name] = {
            "result": choose(table, tags, luck)[0],
            "odds": {entry: p for entry, p in sorted(chances, key=lambda x: -x[1]) if p},
        }
    return rolls


def with_dice_rolled(
    session: Session, row: int, rolls: dict[str, Facts], date: int
) -> dict[str, Facts]:
    """Return the rolls, with any dice in their words rolled too."""
    luck = luck_of(session.dice.seed, "dice in words", int(session.keys[row]), date)
    return {
        name: rolled | {"result": rolled["result"] and with_dice(rolled["result"], luck)}
        for name, rolled in rolls.items()
    }


def _chance_steps(facts: Facts, rules: Rules) -> list[Facts]:
    """Return each `factor` of the chance of hamlets, with its `reason`."""
    if facts["ac_chance"] is None or not facts["ac_max"]:
        return []
    shore = SHORES.index(facts["shore"]) if facts["shore"] else -1
    is_junction = facts["is_crossroads"] or facts["is_bridge"]
    road, junction, water, cover = map(
        np.array, (facts["has_road"], is_junction, shore, facts["vegetation_type"])
    )
    factors = chance_factors(road, junction, water, cover, rules.settlement)
    for name in (facts["house_rules"] or "").split(","):
        if name in rules.house and (factor := rules.house[name].hamlets) is not None:
            factors[f"house rule {name}"] = np.array(True), factor
    base = float(base_chance(np.array(facts["ctv_distance"]), rules.settlement))
    return [{"reason": f"distance {facts['ctv_distance']}", "factor": base}] + [
        {"reason": reason, "factor": factor}
        for reason, (applies, factor) in factors.items()
        if applies
    ]


def _own_columns(session: Session) -> dict[str, list[object]]:
    table = session.atlas["hexes"][added_columns(session.atlas)].astype(object)
    return table.where(table.notna(), None).to_dict("list")


def _tideless(session: Session) -> Bools:
    lon, lat = session.atlas["hexes"][["lon", "lat"]].to_numpy(float).T
    return parts_at(lon, lat)["tideless"] & session.atlas.record.is_earth


def _rows_below(session: Session) -> Ints:
    return session.rows_of(session.atlas["hexes"]["flows_to"])


def _resources(session: Session, row: int, date: int | None) -> list[Facts]:
    if not (held := session.held("resources", row)):
        return []
    states = session.once(resource_states).get(row, [""] * len(held))
    unmarked = "sound" if date is None else STATES[harm_on(session, date)[row]]
    return [facts | {"state": state or unmarked} for facts, state in zip(held, states, strict=True)]


def _notes(session: Session) -> dict[int, list[str]]:
    notes = marked(session.atlas, "note")
    notes = notes[[bool(note.strip()) for note in notes]]
    return _by_row(notes.index.to_numpy(), notes.tolist())


def _by_row(rows: Ints, values: list[str]) -> dict[int, list[str]]:
    grouped: dict[int, list[str]] = {}
    for row, value in zip(rows.tolist(), values, strict=True):
        grouped.setdefault(row, []).append(value)
    return grouped
