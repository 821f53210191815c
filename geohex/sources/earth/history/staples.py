"""What places were famed for making, growing or digging."""

from functools import cache
from typing import NamedTuple

from geohex.sources.earth.history.notation import is_current
from geohex.sources.earth.tables import read_table


class Good(NamedTuple):
    """One of the closed list of goods."""

    name: str
    kind: str
    """mineral, food, drink, spice, cloth, dye, craft, raw or animal."""
    market_row: str | None
    """The nearest row of the arrival table `goods`."""


class Staple(NamedTuple):
    """A source of one good."""

    good: Good
    place: str
    """Today's name, which may be too late for the year."""
    lon: float
    lat: float


@cache
def known_goods() -> dict[str, Good]:
    """Return by name every good that a staple may be."""
    return {
        row["name"]: Good(row["name"], row["kind"], row["market_row"] or None)
        for row in read_table("goods")
    }


def staples_in(year: int) -> list[Staple]:
    """Return the whole world's staples of a year, since the nearest source may be off the map."""
    return [
        Staple(known_goods()[row["good"]], row["place"], float(row["lon"]), float(row["lat"]))
        for row in read_table("staples")
        if is_current(row, year)
    ]
