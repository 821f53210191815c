"""The faiths of the tables, and those of the countryside in a year."""

from functools import cache
from typing import NamedTuple

from geohex.core.units import Floats, Ints
from geohex.model.invented_peoples import belief_of
from geohex.sources.earth.history.areas import last_covering, rows_near
from geohex.sources.earth.history.notation import succession, word_in
from geohex.sources.earth.provinces import Provinces
from geohex.sources.earth.tables import read_table

TRADITIONAL = "traditional"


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


def faith_called(name: str) -> Faith:
    """Return a faith of the table, or an invented one. Any other, such as a local cult, has shrines."""
    house, cleric, _ = belief_of(name) or ("shrine", "keeper", "")
    return known_faiths().get(name) or Faith(name, TRADITIONAL, house, cleric)


def rural_faiths_in(
    year: int, provinces: Provinces, lon: Floats, lat: Floats
) -> tuple[list[tuple[str, ...]], Ints]:
    """Return some lists of the countryside's faiths, and for each position the number of its own.

    The commonest faith is first, and one that is given twice is twice as common. A list is empty
    where the table is silent.
    """
    rows = rows_near(read_table("rural_faiths"), provinces)
    rows = [row for row in rows if succession(row["faiths"])[0][0] <= year]
    faiths = [tuple(filter(None, word_in(row["faiths"], year).split("|"))) for row in rows]
    return [(), *faiths], last_covering(rows, provinces.number, lon, lat) + 1
