"""What places were famed for making, growing or digging."""

from typing import NamedTuple

from geohex.sources.earth.history.notation import is_current
from geohex.sources.earth.tables import read_table


class Staple(NamedTuple):
    """A source of one good."""

    good: str
    """A name in `model/arrival/goods.csv`."""
    place: str
    """Today's name, which may be too late for the year."""
    lon: float
    lat: float


def staples_in(year: int) -> list[Staple]:
    """Return the whole world's staples of a year, since the nearest source may be off the map."""
    return [
        Staple(row["good"], row["place"], float(row["lon"]), float(row["lat"]))
        for row in read_table("staples")
        if is_current(row, year)
    ]
