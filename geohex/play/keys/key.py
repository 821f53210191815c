"""The hex key. The terminal, the gazetteer, the web atlas and QGIS only lay it out.

To add to it, write a function in `sentences.py` and a row in `TOPICS`. Every column of `hexes` is
among its facts; `facts.py` and `life.py` gather the rest. Any of them may be None.
"""

from collections.abc import Callable
from itertools import chain
from typing import Literal, NamedTuple, cast

from geohex.model.atlas import Atlas
from geohex.model.hex_tags import check_season
from geohex.model.rules import Rules
from geohex.play.arrival.finds import finds_in
from geohex.play.arrival.meetings import roll_details
from geohex.play.arrival.setting import with_seed
from geohex.play.campaign.calendar import season_of
from geohex.play.campaign.saved_parties import present, today
from geohex.play.keys import arrival_words, life, scenery, sentences
from geohex.play.keys.facts import hex_facts, roll_tables, with_dice_rolled
from geohex.play.keys.links import links_of
from geohex.play.keys.plan_key import plan_hex_key
from geohex.play.keys.realm_key import realm_key, tell_realm
from geohex.play.keys.statistics import statistics_in
from geohex.play.lookup import Found, find_place
from geohex.play.results import HexKey
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session
from geohex.play.weather.day_tags import on_the_day

SECTIONS = (
    "Realm",
    "Notes",
    "Built",
    "Sights",
    "Secret",
    "Arrival",
    "Lasting",
    "Passing",
    "Living",
    "Stats",
    "Workings",
    "Hamlets",
)
"""The headings of `show`. Built, Lasting, Passing and Living are the kinds of encounter."""
WORKINGS = ("Workings", "Hamlets")
"""The headings that a terminal or a book gives only when asked."""
OURS = ("Sights", "Arrival")
"""The headings that are in none of the posts."""

TABS = ("Here", "People", "Market", "Rumours", "Land", "Realm", "Rules")
"""The parts of a key on a page, of which one is shown at a time."""
Section = tuple[str, str, list[str]]
"""A tab, a heading and its sentences."""


class Topic(NamedTuple):
    """A book gives each topic its `heading`. `show` gathers them by `section`, and a page by `tab`."""

    heading: str
    section: str
    tell: Callable[[Facts, Rules], list[str]]
    only_on: Literal["land", "water"] | None = None
    tab: str = "Here"


TOPICS = (
    Topic("Notes", "Notes", sentences.notes),
    Topic("Water", "Lasting", sentences.water, "water"),
    Topic("Land", "Lasting", sentences.land, "land"),
    Topic("People", "Built", sentences.people, "land"),
    Topic("Known for", "Built", life.renown),
    Topic("Realm", "Built", life.realm, "land", tab="Realm"),
    Topic("Arms", "Built", life.outfit, "land", tab="Realm"),
    Topic("Roads", "Built", sentences.roads, "land"),
    Topic("Resources", "Built", sentences.resources, tab="Land"),
    Topic("Sites", "Built", sentences.sites),
    Topic("Sights", "Sights", arrival_words.sights),
    Topic("These days", "Sights", arrival_words.plight),
    Topic("Arrival", "Arrival", arrival_words.visits),
    Topic("Passing", "Passing", sentences.passing_things),
    Topic("Living", "Living", sentences.living_things),
    Topic("Secret", "Secret", sentences.secrets),
    Topic("Hidden", "Secret", arrival_words.hidden_things),
    Topic("House rules", "Secret", sentences.house_rules),
    Topic("Landmarks", "Lasting", sentences.landmarks, tab="Land"),
    Topic("River", "Lasting", sentences.river, "land", tab="Land"),
    Topic("Shore", "Lasting", sentences.shore, "land", tab="Land"),
    Topic("Climate", "Lasting", scenery.climate, tab="Land"),
    Topic("Yours", "Lasting", sentences.own_columns, tab="Land"),
    Topic("Workings", "Workings", sentences.workings, tab="Rules"),
    Topic("Odds", "Hamlets", sentences.hamlet_odds, "land", tab="Rules"),
)


def show(
    atlas: Atlas,
    where: str,
    *,
    season: str | None = None,
    date: str | None = None,
    party: str | None = None,
    seed: int | None = None,
    rules: HouseRules = None,
) -> HexKey:
    """Return a hex's columns, what it holds, its `rolls` with their odds, and its `key` in words.

    With no `season`, it is as on the `date` or the party's, with that day's weather; or else in summer.
    For a realm's name, it is the hex of its capital, with the `realm_key` too.

    >>> import geohex
    >>> list(geohex.show(geohex.build("Malta"), "Valletta")["key"])[:2]
    ['Built', 'Sights']
    """
    found, session = find_place(atlas, where, date), Session.of(atlas, seed, rules)
    return key_in(session, found, season, date, party, keeps_dice=seed is not None)


def key_in(
    session: Session,
    found: Found,
    season: str | None = None,
    date: str | None = None,
    party: str | None = None,
    *,
    keeps_dice: bool = False,
) -> HexKey:
    """Return what `show` does, in a session that may be kept for many hexes."""
    if session.atlas.record.plan:
        return cast(HexKey, plan_hex_key(session, found.row) | {"took": found.note})
    day, lasting_seed = None, session.dice.seed
    if season is None or date is not None:
        session, day, saved = today(session, found.row, date, party, keeps_dice=keeps_dice)
        season = season_of(day, session.hexes[found.row]["lat"])
        day = day if saved or date else None
    key = hex_key(session, found.row, check_season(season), day, lasting_seed, found.realm)
    return cast(HexKey, key | {"took": found.note})


def hex_key(
    session: Session,
    row: int,
    season: str,
    date: int | None = None,
    lasting_seed: int | None = None,
    realm: str | None = None,
) -> Facts:
    """Return what `show` does, for a row of the `hexes` layer.

    `lasting_seed` rolls the places and the sites, where the session has a party's dice.
    A `realm` has its own key put first.
    """
    lasting = session if lasting_seed is None else with_seed(session, lasting_seed)
    now = present(lasting, row, date, season)
    facts: Facts = hex_facts(lasting, row, now) | {
        "season": season,
        "rolls": roll_tables(session, row, season),
    }
    facts |= (
        {"date": None, "sky": None}
        if date is None
        else on_the_day(session, row, date, facts["rolls"])
    )
    details = roll_details(session, row, facts["rolls"], season, date)
    rolls = with_dice_rolled(session, row, facts["rolls"], date or 0)
    facts["rolls"] = {name: roll | {"detail": details.get(name)} for name, roll in rolls.items()}
    facts |= life.life_facts(lasting, row, now)
    facts["realm_key"] = realm_key(lasting, realm, now) if realm else None
    facts["arrival"] = finds_in(lasting, facts, row, now)
    facts["links"] = links_of(session, facts)
    key: dict[str, list[str]] = {section: [] for section in SECTIONS}
    key["Realm"] = [f"{realm}.", *tell_realm(facts["realm_key"])] if realm else []
    for topic, lines in _told(facts, session.rules).items():
        key[topic.section] += lines
    key["Stats"] = statistics_in(chain(*key.values()), session.rules)
    key["Built"] = key["Built"] or ["Nothing."]
    key = {section: [*map(str, lines)] for section, lines in key.items() if lines}
    return facts | {"key": key, "ours": [section for section in OURS if section in key]}


def book_key(facts: Facts, rules: Rules, *, workings: bool = False) -> dict[str, list[str]]:
    """Return the sentences of `show`, less what passes, under the headings of their topics.

    `facts` are those of `hex_facts` and `life_facts`, with the hex's finds as `arrival`. Each place
    has its own heading.
    """
    key: dict[str, list[str]] = {}
    for topic, lines in _told(facts, rules).items():
        if topic.section == "Arrival":
            for place in facts["arrival"]["places"]:
                key.setdefault(f"At {place['name']}", []).extend(arrival_words.visit(place, rules))
        elif workings or topic.section not in WORKINGS:
            key[topic.heading] = lines
    statistics = statistics_in(chain(*key.values()), rules)
    return key | ({"Stats": statistics} if statistics else {})


def page_key(facts: Facts, rules: Rules, *, workings: bool = False) -> list[Section]:
    """Return the sentences of `book_key` and of any `realm_key`, parted to be read at a glance."""
    sections: list[Section] = [
        (topic.tab, topic.heading, lines)
        for topic, lines in _told(facts, rules, but="Arrival").items()
        if workings or topic.section not in WORKINGS
    ]
    for place in facts["arrival"]["places"]:
        name, parts = place["name"], arrival_words.visit_parts(place)
        sections += [
            ("People", f"At {name}", parts["ruler"] + parts["people"] + parts["lodging"]),
            ("People", f"Trouble at {name}", parts["trouble"]),
            (
                "Market",
                f"At {name}{'' if place['has_coin'] else ', without coin'}",
                parts["market"],
            ),
            ("Rumours", f"At {name}", parts["rumours"]),
        ]
    if realm := facts["realm_key"]:
        sections.append(("Realm", realm["name"], tell_realm(realm)))
    said = (line for *_, lines in sections for line in lines)
    sections.append(("Rules", "Stats", statistics_in(said, rules)))
    return sorted((x for x in sections if x[2]), key=lambda section: TABS.index(section[0]))


def _told(facts: Facts, rules: Rules, but: str = "") -> dict[Topic, list[str]]:
    surface = "land" if facts["surface"] == "land" else "water"
    return {
        topic: lines
        for topic in TOPICS
        if topic.only_on in (None, surface) and topic.section != but
        if (lines := topic.tell(facts, rules))
    }
