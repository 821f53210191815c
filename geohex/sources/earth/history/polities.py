"""What kind of state a realm was in a year: its people, faith, form, titles and money."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from geohex.model.cultures import COMMON, Culture, invented_among
from geohex.model.record import Record
from geohex.sources.earth.history.notation import Row, word_in
from geohex.sources.earth.history.realms import names_of_realm, realm_in
from geohex.sources.earth.tables import read_table, rows_mentioning

OWN = "own"
"""The `governor` of a realm whose towns govern themselves, each in its own people's way."""
_CUSTOMS = ("faith", "form", "title", "governor", "coin")
_INVENTED_COIN = 12, 4.0
"""The small change in an invented people's unit, and the days' food that the unit buys."""


class Coin(NamedTuple):
    """A unit of money or barter, and its small change."""

    name: str
    kind: str
    """coin, weighed or barter."""
    unit: str
    units: str
    small: str
    smalls: str
    smalls_per_unit: int
    food_days: float
    """About how many days' food the unit bought."""


class Polity(NamedTuple):
    """How a realm was governed. A title that a woman may hold is given as his/hers."""

    people: str
    """The culture of its rulers."""
    faith: str
    form: str
    title: str
    governor: str
    """The title of whoever governs a town for it, or `OWN`. It may be given as a city's|a town's."""
    coin: Coin
    crown: str | None
    """Another realm, whose sovereign it shares."""
    government: str | None
    """Who governs it, in words, if it has no one ruler for life."""


def polity_of(realm: str, year: int) -> Polity | None:
    """Return how a realm was governed, by any of its names. None if it is not on record then."""
    names = names_of_realm(realm, year)
    rows = [
        x for name in sorted(names) for x in rows_mentioning("polities", name) if x["realm"] == name
    ]
    if not rows:
        return None
    own = {column: word_in(cell, year) for column, cell in rows[0].items()}
    crown = realm_in(own["crown"], year)
    return _polity([own["people"]], year, own, crown.name if crown else None)


def recorded_polity(record: Record, realm: str, year: int) -> Polity | None:
    """Return how a realm of an atlas was governed in a year, if the tables know it by that name."""
    return polity_of(realm, year) if record.is_earth and record.year else None


def faiths_of(culture: Culture) -> tuple[str, ...]:
    """Return a culture's faiths where no table speaks of the land: its own cults, or its usual faith."""
    return (*culture.choices("faiths"),) or (usual_polity(culture.lineage, culture.year).faith,)


def usual_polity(culture: str | Sequence[str], year: int) -> Polity:
    """Return how a people was usually governed, for land with no recorded realm.

    Given a culture's lineage, it has the customs of the first in it that has any.
    """
    lineage = [culture] if isinstance(culture, str) else culture
    if not (people := invented_among(lineage)):
        return _polity(lineage, year, {}, None)
    (unit, small), faith, form = people.coins, people.lists["faiths"], people.states["great"][0]
    coin = Coin(unit, "coin", unit, f"{unit}s", small, f"{small}s", *_INVENTED_COIN)
    return Polity(lineage[0], faith, form.lower(), people.title, people.governor, coin, None, None)


def _polity(lineage: Sequence[str], year: int, own: Row, crown: str | None) -> Polity:
    customs = _by("customs", "culture")
    usual = next(customs[name] for name in (*lineage, COMMON) if name in customs)
    faith, form, title, governor, coin = (
        own.get(column) or word_in(usual[column], year) for column in _CUSTOMS
    )
    government = own.get("government") or None
    return Polity(lineage[0], faith, form, title, governor, _coin(coin), crown, government)


def _coin(name: str) -> Coin:
    row = _by("coins", "name")[name]
    return Coin(
        name,
        row["kind"],
        row["unit"],
        row["units"],
        row["small"],
        row["smalls"],
        int(row["smalls_per_unit"]),
        float(row["food_days"]),
    )


@cache
def _by(table: str, column: str) -> dict[str, Row]:
    return {row[column]: row for row in read_table(table)}
