"""Who lived in the towns of a year: their leading people, minorities and foreign quarters."""

from typing import NamedTuple

import numpy as np

from geohex.core.units import Floats, Texts
from geohex.sources.earth.history.areas import covered_by
from geohex.sources.earth.history.faiths import rural_faiths_at
from geohex.sources.earth.history.homelands import cultures_in
from geohex.sources.earth.history.notation import Row, is_current
from geohex.sources.earth.history.polities import usual_polity
from geohex.sources.earth.history.realms import names_of_realm
from geohex.sources.earth.provinces import provinces_at
from geohex.sources.earth.tables import read_table

MAIN, MINORITY, QUARTER = "main", "minority", "quarter"


class Community(NamedTuple):
    """One people of a town."""

    standing: str
    """`MAIN`, `MINORITY` or `QUARTER`."""
    name: str | None
    """Of the people ("Saxons") or their quarter ("Dejima"). None for the countryside's own."""
    culture: str
    faith: str


def communities_of(
    year: int, lon: Floats, lat: Floats, population: Floats, realm: Texts
) -> list[list[Community]]:
    """Return the peoples of each town, the main one first. `realm` is each one's holder, or None.

    Where the table is silent, a town has only the people and the faith of its countryside.
    """
    provinces = provinces_at(lon, lat)
    locals_ = [
        Community(MAIN, None, culture, faiths[0] if faiths else usual_polity(culture, year).faith)
        for culture, faiths in zip(
            cultures_in(provinces, year, {}), rural_faiths_at(year, lon, lat), strict=True
        )
    ]
    towns = [[local] for local in locals_]
    for row in read_table("communities"):
        if not is_current(row, year):
            continue
        applies = covered_by(row, provinces.number, lon, lat)
        applies &= population >= float(row["least_people"] or 0)
        if row["realm"] and applies.any():
            names = names_of_realm(row["realm"], year)
            applies &= [holder in names for holder in realm]
        for town in np.flatnonzero(applies):
            towns[town] = _joined(towns[town], _community(row, locals_[town], year))
    return towns


def _community(row: Row, local: Community, year: int) -> Community:
    """Fill a row's blanks from the countryside, or from the customs of a people from elsewhere."""
    culture = row["culture"] or local.culture
    usual = local.faith if culture == local.culture else usual_polity(culture, year).faith
    return Community(row["standing"], row["name"], culture, row["faith"] or usual)


def _joined(town: list[Community], new: Community) -> list[Community]:
    """Add a people to a town, in place of any minority of the same culture and faith."""
    main, *others = town

    def is_same(other: Community) -> bool:
        return (other.culture, other.faith) == (new.culture, new.faith)

    others = [other for other in others if other.standing == QUARTER or not is_same(other)]
    if new.standing == MAIN:
        return [new, *others]
    return [main, *others] if new.standing == MINORITY and is_same(main) else [main, *others, new]
