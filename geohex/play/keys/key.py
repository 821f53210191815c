"""A hex's key, under the four kinds of encounter (rules §7)."""

from collections import Counter

import numpy as np

from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.hex_tags import check_season, choose, odds, tags_at
from geohex.model.lookup import find_hex
from geohex.play.economy import states_of
from geohex.play.keys.describe import Facts, describe, hex_facts
from geohex.play.session import HouseRules, Session

_ROLLED = {
    "Passing": {"weather": "Weather", "events": "Event"},
    "Living": {"animals": "Animals", "plants": "Plants", "diseases": "Disease"},
}
_RESOURCES = {
    "grain": ("square of grain", "squares of grain"),
    "fishery": ("fishery", "fisheries"),
    "transhumance": ("transhumance range", "transhumance ranges"),
}
_STATES = {
    "sound": "Feeding",
    "disrupted": "Disrupted, and sending less to",
    "razed": "Razed, and sending nothing to",
}
_ODDS_SHOWN = 5


def show(
    atlas: Atlas,
    where: str,
    *,
    season: str = "summer",
    seed: int | None = None,
    rules: HouseRules = None,
) -> Facts:
    """Return a hex's columns, what it holds, its `rolls` with their odds, and its `key` in words.

    >>> import geohex
    >>> list(geohex.show(geohex.build("Malta"), "Valletta")["key"])[:4]
    ['Built', 'Lasting', 'Passing', 'Living']
    """
    season = check_season(season)
    found = find_hex(atlas, where)
    return hex_key(Session.of(atlas, seed, rules), found.row, season) | {"took": found.note}


def hex_key(session: Session, row: int, season: str) -> Facts:
    """Return what `show` does, for a row of the `hexes` layer."""
    facts = hex_facts(session.atlas, row, session.rules.settlement)
    facts |= {
        "season": season,
        "sites": session.held("sites", row),
        "resources": _resources(session, row),
        "rolls": roll_tables(session, row, season),
    }
    told = describe(facts, session.rules.settlement)
    built = told.get("People", []) + told.get("Roads", []) + resource_lines(facts["resources"])
    key = {
        "Built": (built + site_lines(facts["sites"], secret=False)) or ["Nothing."],
        "Lasting": [x for part in ("Water", "Land", "River", "Shore") for x in told.get(part, [])],
        **{
            heading: [x for t, title in tables.items() for x in _rolled(title, facts["rolls"][t])]
            for heading, tables in _ROLLED.items()
        },
        "Secret": site_lines(facts["sites"], secret=True),
        "Hamlets": told.get("Odds", []),
    }
    return facts | {"key": {heading: lines for heading, lines in key.items() if lines}}


def roll_tables(session: Session, row: int, season: str) -> dict[str, Facts]:
    """Return for each table of passing and living things its `result`, and its `odds` by row."""
    tags, rolls = tags_at(session.tags(season), row), {}
    for name in (name for tables in _ROLLED.values() for name in tables):
        table = session.rules.tables[name]
        chances = zip(table, odds(table, tags)[0].tolist(), strict=True)
        luck = session.dice.uniform(f"{name} {season}", np.array([session.keys[row]]))
        rolls[name] = {
            "result": choose(table, tags, luck)[0],
            "odds": {entry: p for entry, p in sorted(chances, key=lambda x: -x[1]) if p},
        }
    return rolls


def site_lines(sites: list[Facts], *, secret: bool) -> list[str]:
    """Return the dungeons, which players know by rumour, or else what they do not know."""
    if secret:
        return [
            site["name"] + (f", of {site['population']}." if site["population"] else ".")
            for site in sites
            if site.get("is_secret")
        ]
    return [
        f"{site['name']}, a dungeon: {site['form']}, of {site['size']}."
        + f" Rumour: {site['rumour']}" * bool(site["rumour"])
        for site in sites
        if site["kind"] == "dungeon"
    ]


def resource_lines(resources: list[Facts]) -> list[str]:
    """Return a sentence for each city that these resources feed, or fed until they were razed."""
    groups: dict[tuple[str, str], Counter[str]] = {}
    for resource in resources:
        group = resource["city"], resource.get("state", "sound")
        groups.setdefault(group, Counter())[resource["kind"]] += 1
    lines = []
    for (city, state), counts in groups.items():
        parts = (f"{count} {_RESOURCES[kind][count > 1]}" for kind, count in counts.items())
        lines.append(f"{_STATES[state]} {city}: {', '.join(parts)}.")
    return lines


def _resources(session: Session, row: int) -> list[Facts]:
    """Return the resources of a hex, each with its `state`."""
    if not (held := session.held("resources", row)):
        return []
    sites = located(session.atlas, "resources")
    states = states_of(session.atlas, sites, session.rules.economy)[
        (sites["hex_id"] == held[0]["hex_id"]).to_numpy(bool)
    ]
    return [facts | {"state": state} for facts, state in zip(held, states, strict=True)]


def _rolled(title: str, rolled: Facts) -> list[str]:
    if not rolled["result"]:
        return []
    chances = [f"{name.replace('_', ' ')} {p:.0%}" for name, p in rolled["odds"].items()]
    more = len(chances) - _ODDS_SHOWN
    listed = ", ".join(chances[:_ODDS_SHOWN]) + f", {more} more" * (more > 0)
    return [f"{title}: {rolled['result']}", f"  ({listed})"]
