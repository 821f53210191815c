"""Today's countries and provinces, and the notation in which our tables list them.

`parts` are joined by semicolons. Each is a country's ISO code, or `CC/Name|Name` for those of its
provinces that have such a name or lie in a larger division that has: `IE;GB/Scotland|Wales`.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.arrays import named
from geohex.core.names import fold_all
from geohex.core.units import Floats, Ints, Shapes, Texts
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.antimeridian import GLOBE
from geohex.geo.window import Box, Window
from geohex.sources.earth import DATA
from geohex.sources.earth.packing import Polygons

_SLIVER_DEG = 0.02
_OFFSHORE_DEG = 0.5


class Provinces(NamedTuple):
    """For each position. Far out at sea, the number is -1 and the rest None."""

    number: Ints
    """As `provinces_in` gives them."""
    name: Texts
    country: Texts
    code: Texts


def provinces_at(lon: Floats, lat: Floats, reach_deg: float = _OFFSHORE_DEG) -> Provinces:
    """Return the province at each position; off the coast, the nearest within `reach_deg`."""
    file, number = _file(), np.full(len(lon), -1)
    if len(lon):
        boxes = Window.around(lon, lat, reach_deg).boxes()
        near = np.unique(np.concatenate([file.touching(box) for box in boxes]))
        shapes, owner = shapely.get_parts(province_shapes(near), return_index=True)
        points = shapely.points(lon, lat)
        shape, point = shapely.STRtree(points).query(shapes, "intersects")
        number[point] = near[owner[shape]]
        afloat = np.flatnonzero(number < 0)
        point, shape = shapely.STRtree(shapes).query_nearest(points[afloat], reach_deg)
        np.maximum.at(number, afloat[point], near[owner[shape]])
    return Provinces(number, *(named(file.columns[c], number) for c in ("name", "country", "code")))


def provinces_in(parts: str) -> Ints:
    """Return the sorted numbers of the provinces that `parts` list."""
    numbers: set[int] = set()
    for part in parts.split(";"):
        code, _, names = part.strip().partition("/")
        if (country := _by_country().get(code)) is None:
            raise GeohexError(f"{part}: no country has the code {code}. Give one such as FR.")
        for name in names.split("|"):
            if name not in country:
                hint = did_you_mean(name, country)
                raise GeohexError(f"{part}: {code} has no province called {name}.{hint}")
            numbers.update(country[name])
    return np.array(sorted(numbers))


def names_of_province(number: int) -> list[str]:
    """Return, folded, a province's names and those of the divisions that it lies in."""
    return fold_all(_file().columns["part_of"][number].split("|")) if number >= 0 else []


def country_name(code: str) -> str:
    """Return the name of the country with this code, or else the code."""
    return _file().columns["country"][_by_country()[code][""][0]] if code in _by_country() else code


def shape_of(parts: str) -> shapely.Geometry:
    """Return in degrees all that `parts` list, far-off islands too."""
    return joined_provinces(provinces_in(parts))


def provinces_touching(box: Box) -> Ints:
    """Return the sorted numbers of the provinces whose bounds meet a box."""
    return _file().touching(box)


def province_shapes(numbers: Ints) -> Shapes:
    """Return in degrees the provinces with these sorted numbers."""
    known = _decoded()
    new = numbers[shapely.is_missing(known[numbers])]
    known[new] = _file().shapes(new)
    return known[numbers]


def joined_provinces(numbers: Ints) -> shapely.Geometry:
    """Return the provinces as one shape, without the slivers between their simplified borders."""
    shapes = _file().shapes(numbers)
    if len(shapes) == 1:
        return shapes[0]
    grown = shapely.buffer(shapely.get_parts(shapes), _SLIVER_DEG, quad_segs=1)
    return shapely.union_all(grown).intersection(GLOBE)


@cache
def _file() -> Polygons:
    return Polygons(DATA / "provinces.zip")


@cache
def _decoded() -> Shapes:
    """One build asks for the same provinces several times."""
    return np.full(len(_file().columns["code"]), None)


@cache
def _by_country() -> dict[str, dict[str, list[int]]]:
    """Return the provinces by code and name. The name "" has all of a country's."""
    index: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    columns = _file().columns
    for number, (code, names) in enumerate(zip(columns["code"], columns["part_of"], strict=True)):
        for name in ("", *names.split("|")):
            index[code][name].append(number)
    return index
