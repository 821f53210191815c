"""Who lived in the towns of a year: their leading people, minorities and foreign quarters."""

import numpy as np

from geohex.core.units import Floats, Texts
from geohex.model.communities import MAIN, MINORITY, QUARTER, Community
from geohex.sources.earth.history.areas import covered_by, rows_near
from geohex.sources.earth.history.faiths import rural_faiths_in
from geohex.sources.earth.history.homelands import cultures_in
from geohex.sources.earth.history.notation import Row, is_current
from geohex.sources.earth.history.polities import usual_polity
from geohex.sources.earth.history.realms import names_of_realm
from geohex.sources.earth.provinces import provinces_at
from geohex.sources.earth.tables import read_table


def communities_of(
    year: int, lon: Floats, lat: Floats, population: Floats, realm: Texts
) -> list[list[Community]]:
    """Return the peoples of each town, the main one first. `realm` is each one's holder, or None.

    Where the table is silent, a town has only the people and the faith of its countryside.
    """
    provinces = provinces_at(lon, lat)
    cultures = cultures_in(provinces, year, {})
    usual = {culture: usual_polity(culture, year).faith for culture in set(cultures)}
    faiths, which = rural_faiths_in(year, provinces, lon, lat)
    locals_ = [
        Community(MAIN, None, culture, (*faiths[number], usual[culture])[0])
        for culture, number in zip(cultures, which, strict=True)
    ]
    towns, holders = [[local] for local in locals_], set(realm) - {None}
    current = [row for row in read_table("communities") if is_current(row, year)]
    for row in rows_near(current, provinces):
        if row["realm"] and not holders:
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
