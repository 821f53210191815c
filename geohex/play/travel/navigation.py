"""The opposed test for finding the way."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import shapely

from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.sphere import distance_km
from geohex.model.atlas import Atlas
from geohex.model.hex_tags import Tags, choose
from geohex.model.rules.play import NavigationRules
from geohex.play.arrival.wording import luck_of, with_dice
from geohex.play.campaign.calendar import iso_date
from geohex.play.campaign.saved_parties import today
from geohex.play.lookup import find_place
from geohex.play.plans import district_at
from geohex.play.results import Navigation
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session, check_range, roll
from geohex.play.travel.party import Party, navigator_die
from geohex.play.weather.day_tags import sky_of, tags_on

_OMENS = (("nothing", "a small lucky find"), ("a possible catastrophe", "a small mishap"))
"""By whether the navigator's roll is odd, then whether the sector's is."""
_TABLES = {
    "a small lucky find": "lucky_finds",
    "a small mishap": "mishaps",
    "a possible catastrophe": "catastrophes",
}


def navigate(
    atlas: Atlas,
    where: str,
    *,
    navigator: int | str | None = None,
    directions: bool | None = None,
    map: bool | None = None,
    least_minutes: int = 0,
    encounter: str | None = None,
    date: str | None = None,
    party: str | None = None,
    seed: int | None = None,
    rules: HouseRules = None,
) -> Navigation:
    """Roll the navigator's die against a hex's. `minutes` is None if there is no way across.

    What is not given is the party's: its navigator, its directions, its map and its date.

    >>> import geohex
    >>> geohex.navigate(geohex.build("Malta"), "Valletta", least_minutes=90)["minutes"]
    90
    """
    check_range("least_minutes", least_minutes, 0, 100_000)
    session, found = Session.of(atlas, seed, rules), find_place(atlas, where)
    session, day, saved = today(session, found.row, date, party, keeps_dice=seed is not None)
    who, is_dated = saved.party if saved else Party(), bool(saved or date)
    keys = (int(session.keys[found.row]), *([day] if is_dated else []))
    hex_facts = atlas["hexes"].iloc[found.row]
    sectors = int(sectors_out(session, session.centres[[found.row]])[0])
    district = district_at(atlas, found.row) if atlas.record.plan else None
    if atlas.record.plan:
        if district is None or atlas.record.for_players:
            raise GeohexError(f"{where} is in no district of a game master's plan. Name one.")
        sectors, least_minutes = (
            int(district["sectors"]),
            max(least_minutes, int(district["minutes"])),
        )
    test = find_way(
        session,
        keys,
        sectors,
        navigator_die(who.navigator if navigator is None else navigator, session.rules.navigation),
        help_from(
            who.directions if directions is None else directions,
            who.map if map is None else map,
            session.rules.navigation,
        ),
        max(least_minutes, session.rules.navigation.least_minutes.get(hex_facts["vegetation"], 0)),
    )
    lairs = (site["name"] for site in session.held("sites", found.row) if site["kind"] == "lair")
    test["omen_text"] = None
    if not atlas.record.plan:  # Its omens are of the wild, and a district has its own encounters.
        sky = sky_of(session, found.row, day) if is_dated else None
        test["omen_text"] = omen_text(
            session, test["omen"], tags_on(session, found.row, day, sky), keys
        )
    test["district"] = None if district is None else district["name"]
    test["date"] = iso_date(day) if is_dated else None
    certain = encounter or next(lairs, None)
    return cast(
        Navigation, {"label": hex_facts["label"], "took": found.note, **test, "encounter": certain}
    )


def omen_text(session: Session, omen: str, tags: Tags, keys: tuple[int, ...]) -> str | None:
    """Roll our table for a lucky find, a mishap or a possible catastrophe."""
    if omen not in _TABLES or not session.rules.campaign.omens:
        return None
    words = choose(session.rules.tables[_TABLES[omen]], tags, session.dice.uniform(omen, *keys))[0]
    return words and with_dice(words, luck_of(session.dice.seed, omen, *keys))


def help_from(directions: bool, has_map: bool, rules: NavigationRules) -> int:
    """Return the successes that are added to the navigator's."""
    return (rules.directions if directions else 0) + (rules.map if has_map else 0)


def sectors_out(session: Session, at: Floats) -> Ints:
    """Return how far positions are from a settlement.

    A sector is a qhex, or a hex where those are smaller. With no settlement, all is far.
    """
    far = len(session.rules.navigation.sector_dice) - 1
    if (places := session.atlas["settlements"]).empty:
        return np.full(len(at), far)
    homes = session.vectors(shapely.get_coordinates(places.geometry.to_numpy()))
    km = np.array([distance_km(homes[(homes @ here).argmax()], here) for here in at])
    sector_km = min(session.rules.qhexes.miles * KM_PER_MILE, session.tiling.hex_km)
    return np.round(km / sector_km).astype(int)


def find_way(
    session: Session, keys: tuple[int, ...], sectors: int, die: int, bonus: int, least_minutes: int
) -> Facts:
    """Roll both dice and judge them."""
    rules = session.rules.navigation
    sector_die = rules.sector_dice[min(sectors, len(rules.sector_dice) - 1)]
    ours = roll(session.dice, die, "navigator", *keys)
    theirs = roll(session.dice, sector_die, "sector", *keys)
    rolled = {"sectors": sectors, "navigator_die": die, "sector_die": sector_die}
    return rolled | judge(ours, theirs, bonus, least_minutes, rules)


def judge(ours: int, theirs: int, bonus: int, least_minutes: int, rules: NavigationRules) -> Facts:
    """Return what the navigator's roll and the sector's come to."""
    lead = ours // rules.success + bonus - theirs // rules.success
    column = max(rules.best_lead - lead, 0)
    is_crossed = column < len(rules.minutes)
    return {
        "navigator_roll": ours,
        "sector_roll": theirs,
        "bonus": bonus,
        "lead": lead,
        "least_minutes": least_minutes,
        "minutes": max(rules.minutes[column], least_minutes) if is_crossed else None,
        "omen": _OMENS[ours % 2][theirs % 2],
    }


def tell_test(test: Mapping[str, Any], minutes_are: str) -> str:
    """Return a test in one sentence."""
    result = "no way across" if test["minutes"] is None else f"{test['minutes']} {minutes_are}"
    if test["minutes"] == test["least_minutes"]:
        result += " (the least for this ground)"
    bonus = f" (+{test['bonus']} to its successes)" if test["bonus"] else ""
    omen = f", and {test['omen']}" if test["omen"] != "nothing" else ""
    return (
        f"Navigator's d{test['navigator_die']} rolls {test['navigator_roll']}{bonus}, "
        f"sector's d{test['sector_die']} rolls {test['sector_roll']}: "
        f"lead {test['lead']:+}, {result}{omen}."
    ) + (f" {test['omen_text']}" if test.get("omen_text") else "")
