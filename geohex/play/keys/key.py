"""The hex key. The terminal, the gazetteer, the web atlas and QGIS only lay it out.

To add to it, write a function in `sentences.py` and a row in `TOPICS`. Every column of `hexes` is
among its facts; `facts.py` gathers the rest. An older atlas lacks newer columns: use `facts.get`.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from geohex.model.atlas import Atlas
from geohex.model.hex_tags import check_season
from geohex.model.lookup import find_hex
from geohex.model.rules import Rules
from geohex.play.keys import scenery, sentences
from geohex.play.keys.facts import hex_facts, roll_tables
from geohex.play.realms import tell_realm
from geohex.play.results import HexKey
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session

SECTIONS = ("Built", "Lasting", "Passing", "Living", "Secret", "Hamlets", "Notes")
"""The headings of `show`. The first four are the kinds of encounter (rules §7)."""


class Topic(NamedTuple):
    """A book gives each topic its `heading`. `show` gathers them under their `section`."""

    heading: str
    section: str
    tell: Callable[[Facts, Rules], list[str]]
    only_on: Literal["land", "water"] | None = None


TOPICS = (
    Topic("Notes", "Notes", sentences.notes),
    Topic("Water", "Lasting", sentences.water, "water"),
    Topic("Land", "Lasting", sentences.land, "land"),
    Topic("Landmarks", "Lasting", sentences.landmarks),
    Topic("River", "Lasting", sentences.river, "land"),
    Topic("Shore", "Lasting", sentences.shore, "land"),
    Topic("Climate", "Lasting", scenery.climate),
    Topic("Yours", "Lasting", sentences.own_columns),
    Topic("People", "Built", sentences.people, "land"),
    Topic("Realm", "Built", tell_realm, "land"),
    Topic("Roads", "Built", sentences.roads, "land"),
    Topic("Resources", "Built", sentences.resources),
    Topic("Sites", "Built", sentences.sites),
    Topic("Passing", "Passing", sentences.passing_things),
    Topic("Living", "Living", sentences.living_things),
    Topic("Secret", "Secret", sentences.secrets),
    Topic("House rules", "Secret", sentences.house_rules),
    Topic("Odds", "Hamlets", sentences.hamlet_odds, "land"),
)


def show(
    atlas: Atlas,
    where: str,
    *,
    season: str = "summer",
    seed: int | None = None,
    rules: HouseRules = None,
) -> HexKey:
    """Return a hex's columns, what it holds, its `rolls` with their odds, and its `key` in words.

    >>> import geohex
    >>> list(geohex.show(geohex.build("Malta"), "Valletta")["key"])[:4]
    ['Built', 'Lasting', 'Passing', 'Living']
    """
    season = check_season(season)
    found = find_hex(atlas, where)
    key = hex_key(Session.of(atlas, seed, rules), found.row, season)
    return cast(HexKey, key | {"took": found.note})


def hex_key(session: Session, row: int, season: str) -> Facts:
    """Return what `show` does, for a row of the `hexes` layer."""
    facts = hex_facts(session, row) | {"season": season, "rolls": roll_tables(session, row, season)}
    key: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for topic, lines in _told(facts, session.rules).items():
        key[topic.section] += lines
    key["Built"] = key["Built"] or ["Nothing."]
    return facts | {"key": {section: lines for section, lines in key.items() if lines}}


def book_key(session: Session, row: int) -> dict[str, list[str]]:
    """Return the sentences of `show`, less what it rolls, under the headings of their topics."""
    told = _told(hex_facts(session, row), session.rules)
    return {topic.heading: lines for topic, lines in told.items()}


def _told(facts: Facts, rules: Rules) -> dict[Topic, list[str]]:
    surface = "land" if facts["surface"] == "land" else "water"
    return {
        topic: lines
        for topic in TOPICS
        if topic.only_on in (None, surface) and (lines := topic.tell(facts, rules))
    }
