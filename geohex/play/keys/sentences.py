"""What a key says on each topic. Each public function returns its sentences, or none."""

from collections import Counter
from fractions import Fraction
from math import prod

from geohex.core.names import fold
from geohex.core.plurals import counted
from geohex.model.rules import Rules
from geohex.model.terms import CTV_KINDS, NAVIGATIONS
from geohex.play.keys.arrival_words import cleared_on
from geohex.play.keys.life import townsfolk
from geohex.play.keys.phrases import about, one, telling
from geohex.play.keys.scenery import country
from geohex.play.rows import Facts

_ACCESS = {
    "tidal": "flats swept by the tides",
    "good": "beaches",
    "moderate": "stony beaches and wide clefts in the cliffs",
    "difficult": "high cliffs with narrow cracks",
}
_SHELTERS = {
    "sheltered": "Ships can lie sheltered from nearly every wind.",
    "partial": "Its best anchorage is open to the wind from one quarter.",
    "open": "Ships at anchor off it lie open to the sea.",
}
_RAPIDS = {
    "rapids": "Rapids: only boats under 20 ft pass, hauled on ropes upstream.",
    "impassable": "Falls: nothing passes.",
}
_FEATURES = {"delta": "a delta", "marsh": "marsh", "braided": "braided channels"}
_SHORES = {"sea": "the sea", "lake": "a lake", "seasonal": "a seasonal lake"}
_PLACES = {"authority": "hamlet", "outpost": "military outpost"}
_RESOURCES = {
    "grain": ("square of grain", "squares of grain"),
    "fishery": ("fishery", "fisheries"),
    "transhumance": ("seasonal pasture", "seasonal pastures"),
}
_STATES = {
    "sound": "Feeding",
    "disrupted": "Disrupted, and sending less to",
    "razed": "Razed, and sending nothing to",
}
_ODDS_SHOWN = 5
_NOTHING = ("None.", "Nothing out of the way.", "Nothing grows.")


def notes(facts: Facts, rules: Rules) -> list[str]:
    return [line for note in facts["notes"] for line in note.splitlines() if line]


def water(facts: Facts, rules: Rules) -> list[str]:
    line = f"Open {facts['surface']}, its surface at {facts['elev_ft']:,} ft."
    if facts["land_fraction"] >= 0.005:
        line += f" Land covers {facts['land_fraction']:.0%} of it."
    return [line]


def land(facts: Facts, rules: Rules) -> list[str]:
    heights = (
        f"at {facts['elev_ft']:,} ft (from {facts['elev_min_ft']:,} to {facts['elev_max_ft']:,} ft)"
    )
    seen = country(facts) or _by_the_rules(facts, "{labels}, with {grows}").capitalize()
    return [f"{seen}, {heights}."]


def _by_the_rules(facts: Facts, words: str) -> str:
    labels, grows = facts["topography"].replace(",", ", "), facts["vegetation"].replace("_", " ")
    return words.format(labels=labels, grows=grows)


def workings(facts: Facts, rules: Rules) -> list[str]:
    """Return the classes and measures behind a key, which the table seldom needs."""
    lines = []
    if facts["surface"] == "land":
        classes = _by_the_rules(facts, "{labels}; {grows}")
        lines.append(f"By the rules: {classes} (type {facts['vegetation_type']}).")
    if facts["surface"] == "land" and facts["river_points"]:
        size = (
            f"{counted(facts['river_points'], 'point')}, draining {facts['drained_km2']:,.0f} km²"
        )
        lines.append(f"River: {size}; largest craft: {facts['navigation'].replace('_', ' ')}.")
    if facts["koppen"]:
        lines.append(f"Climate class: {facts['koppen']}.")
    return lines + [
        f"{place['name_today'] or place['name']} has {place['population_today']:,} people today."
        for place in facts["settlements"]
        if place["population_today"]
    ]


def landmarks(facts: Facts, rules: Rules) -> list[str]:
    areas = facts.get("named_areas") or ""
    lines = [f"Part of: {areas}."] if areas else []
    for feature in facts["features"]:
        if feature["name"] and feature["name"] not in (
            *areas.split(", "),
            facts.get("rapids_evidence"),
        ):
            height = "" if feature["elev_ft"] is None else f", {feature['elev_ft']:,} ft"
            lines.append(f"{feature['name']} ({feature['kind']}{height}).")
    return lines


def river(facts: Facts, rules: Rules) -> list[str]:
    if not facts["river_points"]:
        return ["No stream runs on the ice."]
    kind = facts["river_class"]
    what = f"{kind} river" if kind in ("small", "medium", "large", "great") else kind
    if reach := facts["river"]:
        what += f", {reach['width_yd']} yd wide and {reach['depth_ft']} ft deep"
    opening = f"The {facts['river_name']}, a" if facts["river_name"] else "A"
    lines = [f"{opening} {what}.", _course(facts)]
    if facts.get("rapids_evidence") not in (None, "my_hexes", "house rule"):
        hazard = ", a hazard that laden boats pass with care" if facts["rapids"] == "none" else ""
        lines.append(f"Here it meets {facts['rapids_evidence']}{hazard}.")
    if facts["is_wadi"]:
        lines.append("A wadi: it runs only after rain, and carries no boats.")
    elif facts["rapids"] in _RAPIDS and facts["navigation"] == "none":
        how = "in rapids" if facts["rapids"] == "rapids" else "over falls"
        lines.append(f"It tumbles {how}, and is too small for boats.")
    else:
        lines.append(_RAPIDS.get(facts["rapids"]) or _craft(facts))
    if port := facts.get("navigation_evidence"):
        lines.append(f"They trade as far up as {port}.")
    if facts["harbour"] and not facts["shore"]:
        lines.append(f"Its quays take seagoing ships; harbour: {facts['harbour']}.")
    if facts["water_features"]:
        features = (_FEATURES[name] for name in facts["water_features"].split(","))
        lines.append(f"It has {' and '.join(features)}.")
    return lines


def _course(facts: Facts) -> str:
    """Tell where the hex's water goes, and the river that it joins there."""
    falls = f"falls {facts['drop_ft']:,} ft" if facts["drop_ft"] else "runs"
    if label := facts["flows_to_label"]:
        joins = facts["flows_to_river"] not in (None, facts["river_name"])
        river = f"the {facts['flows_to_river']}, in " if joins else ""
        return f"It {falls} toward {river}hex {label}."
    if facts["flows_to"]:
        return f"It {falls} on its way off the map."
    if facts["shore"]:
        return f"It {falls} to {_SHORES[facts['shore']]}."
    return f"It {falls} and ends here." if facts["drop_ft"] else "It ends here."


def _craft(facts: Facts) -> str:
    """Name the boats of the hex's own people that its river floats."""
    depth, used = NAVIGATIONS.index(facts["navigation"]), facts["outfit"]
    if depth < 2:
        return f"It carries {used['boats']}s." if depth else "It carries no boats."
    ships = {
        "galleys": ", and is deep enough for small ships",
        "ships": ", and is deep enough for ships",
    }
    return f"It carries {used['boats']}s and {used['river_craft']}s{ships.get(facts['navigation'], '')}."


def shore(facts: Facts, rules: Rules) -> list[str]:
    if not facts["shore"]:
        return []
    access = facts["coast_access"]
    words = _ACCESS[access]
    if access == "tidal" and facts["is_tideless"]:
        words, access = "low flats and lagoons, with hardly any tide", "easy"
    is_port = facts["shore"] == "sea" and facts["harbour"] != "none" and facts["settlements"]
    return [
        f"{facts['shore_height_ft']:,} ft above {_SHORES[facts['shore']]}: {words}.",
        f"Access is {access}; harbour: {facts['harbour']}.",
        *([_SHELTERS[facts["shelter"]]] if facts["shelter"] else []),
        *([f"Its people put to sea in {facts['outfit']['ships']}s."] if is_port else []),
    ]


def own_columns(facts: Facts, rules: Rules) -> list[str]:
    return [
        f"{(name[0].upper() + name[1:]).replace('_', ' ')}: {_in_words(value)}."
        for name, value in facts["own_columns"].items()
        if value is not None
    ]


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value).rstrip(".")


def people(facts: Facts, rules: Rules) -> list[str]:
    has_serfs = facts.get("culture") in (None, *rules.settlement.serf_cultures)
    lines = []
    rulers = {place["name"]: place["ruler"] for place in facts["arrival"]["places"]}
    for place in facts["settlements"]:
        if place.get("head") and (ruler := rulers.get(place["name"])):  # The first may have died.
            place = place | {"head": f"{ruler['name']}, the {ruler['title']}"}
        lines.append(_settlement(place, "serfs" if has_serfs else "commoners"))
        lines += townsfolk(facts) if place["kind"] in CTV_KINDS else []
    lines = lines or [
        "Scattered households." if facts["habitation"] == "scattered" else "Wilderness."
    ]
    if culture := facts.get("culture"):
        is_same = all(x["culture"] == culture for x in facts["town_peoples"][:1])
        lines.append(f"{'Culture' if is_same else 'Culture of the countryside'}: {culture}.")
    if (facts["population"] or 0) > sum(x["population"] or 0 for x in facts["settlements"]):
        lines.append(f"About {about(facts['population'])} people live in the hex, in all.")
    return lines


def _settlement(place: Facts, folk: str) -> str:
    kind = str(place["subkind"] or _PLACES.get(place["kind"], place["kind"]))
    kind = f"secret {kind}" if place["is_secret"] else kind
    line = f"{place['name']}, {one(kind)} of {place['population']:,}"
    if place.get("text") or place.get("subkind"):
        return f"{line}. {place.get('text') or ''}".rstrip()
    if place["name_today"] and fold(place["name_today"]) != fold(place["name"]):
        line += f" ({place['name_today']} today)"
    if place["structure"]:
        line += f" round its {place['structure']}"
    serfs, elite, children = place["serfs"], place["elite"], place["children"]
    if serfs is not None and serfs + elite + children == place["population"]:
        line += f": {serfs} {folk}, {elite} elite, {children} children"
    if place["evidence"] == "recorded":
        line += ", on record"
    if place["also_recorded"]:
        line += f". Also on record here: {place['also_recorded']}"
    for column, opening in (("head", "Its head is"), ("faith", "Faith:"), ("crop", "It lives on")):
        if place.get(column) and place["kind"] not in CTV_KINDS:
            line += f". {opening} {place[column]}"
    return f"{line}."


def roads(facts: Facts, rules: Rules) -> list[str]:
    if not facts["has_road"]:
        return []
    along = [f"a {site}" for site in ("crossroads", "bridge") if facts[f"is_{site}"]]
    if facts["is_pass"]:
        kind = "a defile" if facts["pass_kind"] == "defile" else "a pass"
        along.append(f"{kind} ({facts['pass_name']})" if facts["pass_name"] else kind)
    road = f"A main road ({facts['road_name']})" if facts["road_name"] else "A main road"
    lines = [f"{road}, with {' and '.join(along)}." if along else f"{road}."]
    crossings = sorted(facts["crossings"], key=lambda crossing: -crossing["points"])
    named = {(x["river_name"], x["kind"]) for x in crossings if x["name"]}
    ways = dict.fromkeys(
        _crossing(x) for x in crossings if x["name"] or (x["river_name"], x["kind"]) not in named
    )
    return lines + ([f"It crosses {'; '.join(ways)}."] if ways else [])


def _crossing(crossing: Facts) -> str:
    river = f"the {crossing['river_name']}" if crossing["river_name"] else "a stream"
    named = f" ({crossing['name']})" if crossing["name"] else ""
    return f"{river} by {one(crossing['kind'])}{named}"


def resources(facts: Facts, rules: Rules) -> list[str]:
    groups: dict[tuple[str, str], Counter[str]] = {}
    for resource in facts["resources"]:
        groups.setdefault((resource["city"], resource["state"]), Counter())[resource["kind"]] += 1
    lines = []
    for (city, state), counts in groups.items():
        parts = (counted(count, *_RESOURCES[kind]) for kind, count in counts.items())
        lines.append(f"{_STATES[state]} {city}: {', '.join(parts)}.")
    return lines


def sites(facts: Facts, rules: Rules) -> list[str]:
    known = (site for site in facts["sites"] if not site.get("is_secret"))
    return [telling(site, line) for site in known if (line := _known_site(site))]


def _known_site(site: Facts) -> str | None:
    if site.get("text") or site["kind"] == "landmark":
        return _own_site(site)
    if site["kind"] == "dungeon":
        inside = f": {site['form']}, of {site['size']}" if site.get("form") else ""
        rumour = f" Rumour: {site['rumour']}" if site.get("rumour") else ""
        return f"{site['name']}, {one(site.get('subkind') or 'dungeon')}{inside}.{rumour}"
    return f"In the way: {site['name']}." if site["kind"] == "obstacle" else None


def _own_site(site: Facts) -> str:
    what = one(site.get("subkind") or site["kind"])
    line = f"{site['name']}, {what}." if site["name"] else f"{what.capitalize()}."
    return f"{line} {site.get('text') or ''}".rstrip()


def secrets(facts: Facts, rules: Rules) -> list[str]:
    lairs = {lair["name"]: lair for lair in facts["arrival"]["lairs"]}
    hidden = (site for site in facts["sites"] if site.get("is_secret"))
    return [telling(site, _secret_site(site, lairs.get(site["name"]))) for site in hidden]


def _secret_site(site: Facts, lair: Facts | None) -> str:
    if site.get("subkind") or site.get("text") or site["kind"] == "dungeon":
        return _own_site(site)
    if site["population"]:
        return f"{site['name']}, of {site['population']}."
    if not lair:
        return f"{site['name']}."
    if lair["cleared"]:
        return f"{site['name']}: empty, {cleared_on(lair)}."
    told = f"{site['name']} {lair['state']}".rstrip()
    return f"{told}; {lair['hoard']}." if lair["hoard"] else f"{told}."


def passing_things(facts: Facts, rules: Rules) -> list[str]:
    return _rolled(facts, {"weather": "Weather", "events": "Event"})


def living_things(facts: Facts, rules: Rules) -> list[str]:
    return _rolled(facts, {"animals": "Animals", "plants": "Plants", "diseases": "Disease"})


def _rolled(facts: Facts, titles: dict[str, str]) -> list[str]:
    """Return each table's result and, indented under it, its odds. A book has no rolls.

    A roll that gives nothing is only an aside, as the odds are.
    """
    lines = []
    for table, rolled in facts.get("rolls", {}).items():
        if table in titles and rolled["result"]:
            odds = [f"{name.replace('_', ' ')} {p:.0%}" for name, p in rolled["odds"].items()]
            if len(odds) > _ODDS_SHOWN:
                odds[_ODDS_SHOWN:] = [f"{len(odds) - _ODDS_SHOWN} more"]
            line = f"{titles[table]}: {rolled['result']}"
            if rolled["result"] in _NOTHING:
                line = f"  {line}"
            elif detail := rolled["detail"]:
                line = f"{line.rstrip('.')} ({detail})."
            lines += [line, f"  ({', '.join(odds)})"]
    return lines


def hamlet_odds(facts: Facts, rules: Rules) -> list[str]:
    settlement = rules.settlement
    if facts["ac_chance"] is None:
        return []
    if not facts["chance_steps"]:
        return [
            f"No town is within a distance of {settlement.empty_distance - 1}, "
            "so the chance of hamlets is 0%."
        ]
    base, *factors = facts["chance_steps"]
    chance = f"{base['factor'] * 100:.3g}%"
    chance += "".join(f" × {_factor(step['factor'])} ({step['reason']})" for step in factors)
    product = prod(step["factor"] for step in facts["chance_steps"])
    if factors:
        chance += f" = {product * 100:.3g}%"
    if product > 1:
        chance += ", capped at 100%"
    count = "1" if facts["ac_max"] == 1 else f"1–{facts['ac_max']}"
    if facts["is_crossroads"] or facts["is_bridge"]:
        count += f", plus {settlement.crossroads_extra}"
    hexes, distance = facts["ctv_hexes"], facts["ctv_distance"]
    return [
        f"Distance from {facts['ctv_name']}: {counted(hexes, 'hex', 'hexes')} + {distance - hexes} "
        f"full steps of {settlement.step_ft:g} ft = {distance}.",
        f"Chance of hamlets: {chance}.",
        f"On a success, {count}. It has {facts['ac_count'] or 'none'}.",
    ]


def _factor(factor: float) -> str:
    return str(Fraction(factor).limit_denominator(12)) if factor < 1 else f"{factor:g}"


def house_rules(facts: Facts, rules: Rules) -> list[str]:
    lines = []
    for name in (facts["house_rules"] or "").split(","):
        if rule := rules.house.get(name):
            effects = []
            if rule.vegetation and facts["surface"] == "land":
                effects.append(f"the vegetation is {rule.vegetation.replace('_', ' ')}")
            if rule.harbour and facts["harbour"]:
                effects.append(f"its harbour is rated {rule.harbour}")
            if rule.rapids and facts["rapids"]:
                effects.append(f"its rapids are rated {rule.rapids}")
            if rule.tag:
                effects.append(f"it is tagged {rule.tag}")
            if effects:
                lines.append(f"By your rule {name} ({rule.where}), {' and '.join(effects)}.")
    return lines
