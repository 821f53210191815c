"""What kind of state a realm was in a year: its people, faith, form, titles and money."""

from functools import cache
from typing import NamedTuple

from geohex.model.cultures import COMMON
from geohex.sources.earth.history.notation import Row, word_in
from geohex.sources.earth.history.realms import names_of_realm, realm_in
from geohex.sources.earth.tables import read_table

_CUSTOMS = ("faith", "form", "title", "governor", "coin")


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
    silver_g: float | None
    """About what the unit was worth. None where silver was no measure."""


class Polity(NamedTuple):
    """How a realm was governed. A title that a woman may hold is given as his/hers."""

    people: str
    """The culture of its rulers."""
    faith: str
    form: str
    title: str
    governor: str
    """The title of whoever governs a town for it."""
    coin: Coin
    crown: str | None
    """Another realm, whose sovereign it shares."""


def polity_of(realm: str, year: int) -> Polity | None:
    """Return how a realm was governed, by any of its names. None if it is not on record then."""
    names = names_of_realm(realm, year)
    rows = [row for row in read_table("polities") if row["realm"] in names]
    if not rows:
        return None
    own = {column: word_in(cell, year) for column, cell in rows[0].items()}
    crown = realm_in(own["crown"], year)
    return _polity(own["people"], year, own, crown.name if crown else None)


def usual_polity(culture: str, year: int) -> Polity:
    """Return how a people was usually governed, for land with no recorded realm."""
    return _polity(culture, year, {}, None)


def _polity(culture: str, year: int, own: Row, crown: str | None) -> Polity:
    customs = _by("customs", "culture")
    usual = customs.get(culture, customs[COMMON])
    faith, form, title, governor, coin = (
        own.get(column) or word_in(usual[column], year) for column in _CUSTOMS
    )
    return Polity(culture, faith, form, title, governor, _coin(coin), crown)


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
        float(row["silver_g"]) if row["silver_g"] else None,
    )


@cache
def _by(table: str, column: str) -> dict[str, Row]:
    return {row[column]: row for row in read_table(table)}
