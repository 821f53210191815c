"""Which culture held the countryside of each province in a year."""

from collections.abc import Mapping

import numpy as np

from geohex.core.units import Floats, Texts
from geohex.errors import GeohexError
from geohex.model.cultures import COMMON
from geohex.model.rules.cultures import OwnCulture
from geohex.sources.earth.provinces import Provinces, provinces_at, provinces_in
from geohex.sources.earth.tables import read_table

_KM_PER_DEGREE_AT_60 = 55


def provinces_of_hexes(lon: Floats, lat: Floats, hex_km: float) -> Provinces:
    """Return the province at each centre, or the nearest that can reach into its hex."""
    return provinces_at(lon, lat, hex_km / _KM_PER_DEGREE_AT_60)


def cultures_in(provinces: Provinces, year: int, own: Mapping[str, OwnCulture]) -> Texts:
    """Return the culture of each province by `homelands.csv`, under the user's `own`."""
    names, codes = np.full(len(provinces.number), COMMON, object), set(provinces.code)
    for row in read_table("homelands"):
        near = [part for part in row["parts"].split(";") if part[:2] in codes]
        if near and int(row["from"] or year) <= year < int(row["until"] or year + 1):
            names[np.isin(provinces.number, provinces_in(";".join(near)))] = row["culture"]
    for name, culture in own.items():
        if culture.parts:
            try:
                held = provinces.number if culture.parts == "*" else provinces_in(culture.parts)
            except GeohexError as error:
                raise GeohexError(f"cultures.{name}.parts: {error}") from None
            first, last = culture.years or (year, year)
            names[np.isin(provinces.number, held) & (first <= year <= last)] = name
    return names
