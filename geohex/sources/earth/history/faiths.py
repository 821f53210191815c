"""The faiths of the tables, and those of the countryside in a year."""

from functools import cache
from typing import NamedTuple

from geohex.core.units import Floats
from geohex.sources.earth.history.areas import last_covering
from geohex.sources.earth.history.notation import succession, word_in
from geohex.sources.earth.provinces import provinces_at
from geohex.sources.earth.tables import read_table


class Faith(NamedTuple):
    """A faith, and the words that a key needs for it."""

    name: str
    family: str
    """The wider religion, such as Christian."""
    house: str
    """Its usual place of worship."""
    cleric: str


@cache
def known_faiths() -> dict[str, Faith]:
    """Return by name every faith that a table of history may give."""
    return {row["name"]: Faith(**row) for row in read_table("faiths")}


def rural_faiths_at(year: int, lon: Floats, lat: Floats) -> list[tuple[str, ...]]:
    """Return the faiths of the countryside at each position, the commonest first.

    One that is given twice is twice as common. Where there are none, the culture's own list holds.
    """
    rows = [row for row in read_table("rural_faiths") if succession(row["faiths"])[0][0] <= year]
    faiths = [tuple(filter(None, word_in(row["faiths"], year).split("|"))) for row in rows]
    faiths.append(())
    return [faiths[row] for row in last_covering(rows, provinces_at(lon, lat).number, lon, lat)]
