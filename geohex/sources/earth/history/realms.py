"""The realms of a year, from the table's nearest date."""

from functools import cache

import numpy as np
import shapely

from geohex.core.names import fold
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.shapes import mended, parts_of
from geohex.model.realms import Holdings, Lands, Realm
from geohex.sources.earth.history.towns import name_in, names_of, population_in
from geohex.sources.earth.provinces import (
    province_shapes,
    provinces_at,
    provinces_in,
    provinces_touching,
)
from geohex.sources.earth.tables import read_table

Line = dict[str, str]
_OFFSHORE_DEG = 0.5
_SAMPLE_DEG = 0.1


def dates_for(year: int) -> list[int]:
    """Return the table's dates on either side of a year, the nearer first."""
    dates = all_dates()
    sides = [d for d in dates if d <= year][-1:] + [d for d in dates if d >= year][:1]
    return sorted(set(sides), key=lambda date: (abs(date - year), date))


@cache
def all_dates() -> list[int]:
    spans = {span for line in read_table("realms") for span in line["dates"].split(";")}
    return sorted({int(date) for span in spans for date in span.split("..")})


def lines_of(date: int) -> list[Line]:
    return [line for line in read_table("realms") if _holds(line["dates"], date)]


def realms_at(year: int, lon: Floats, lat: Floats, reach_deg: Floats | None = None) -> Holdings:
    """Return who held each position. With the year given, this is a `RealmMap`.

    Where the realm of the nearer date did not exist in that year, the other date is tried.
    """
    province = provinces_at(lon, lat, _OFFSHORE_DEG).number
    lines: list[Line] = []
    claim, is_open = np.full(len(lon), -1), np.ones(len(lon), bool)
    for date in dates_for(year):
        dated = lines_of(date)
        top = _top_line(dated, province, lon, lat)
        exists = np.array([*(_holds(line["years"], year) for line in dated), False])[top]
        claim[is_open & exists] = len(lines) + top[is_open & exists]
        is_open &= (top >= 0) & ~exists
        lines += dated
    living = _living(year)
    now_called = {name: name_in(line, year) for line in living[::-1] for _, name in names_of(line)}
    now_called |= {name: name for name in now_called.values()}
    # A realm is described by the nearer date, even where its land is that of the other.
    firsts = {name_in(line, year): line for line in living[::-1]}
    realms = {
        name: Realm(name, _capital(line, year), now_called.get(line["overlord"]), "recorded")
        for name, line in firsts.items()
    }
    return Holdings.of([realms.get(name_in(line, year)) for line in lines], claim)


def realm_named(name: str, year: int) -> Lands | None:
    """Return the lands of the realm that has, or once had, this name."""
    lines = _living(year)
    called = [line for line in lines if fold(name_in(line, year)) == fold(name)]
    called = called or [line for line in lines if fold(name) in _folded_names(line)]
    if not called:
        return None
    title, aliases = name_in(called[0], year), _folded_names(called[0])
    own = [x for x in lines if name_in(x, year) == title or fold(x["overlord"]) in aliases]
    cells = _cells_of(np.concatenate([*map(_shapes, own)]))
    held = realms_at(year, (cells.real + 0.5) * _SAMPLE_DEG, (cells.imag + 0.5) * _SAMPLE_DEG)
    is_under = np.array([*(title in (r.name, r.overlord) for r in held.realms), False])[held.holder]
    if not (is_own := held.names == title).any():
        return None
    return Lands(title, _joined(cells[is_own]), _joined(cells[is_under]))


def years_of(name: str) -> list[int]:
    """Return the table's dates at which there is a realm that has ever had this name."""
    lines = [line for line in read_table("realms") if fold(name) in _folded_names(line)]
    return [date for date in all_dates() if any(_holds(line["dates"], date) for line in lines)]


def names_in(year: int) -> list[str]:
    return sorted({name_in(line, year) for line in _living(year)})


def outline_of(line: Line) -> Floats:
    return np.array([corner.split() for corner in line["outline"].split(";")], float)


def _living(year: int) -> list[Line]:
    """Return the lines of the two dates whose realms existed in a year, the nearer date's first."""
    return [x for date in dates_for(year) for x in lines_of(date) if _holds(x["years"], year)]


def _top_line(lines: list[Line], province: Ints, lon: Floats, lat: Floats) -> Ints:
    top = np.full(len(lon), -1)
    for number, line in enumerate(lines):
        inside: Bools = province >= 0
        if line["outline"]:
            corners = outline_of(line)
            (west, south), (east, north) = corners.min(axis=0), corners.max(axis=0)
            inside = (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
            if not inside.any():
                continue
            inside[inside] = shapely.intersects_xy(
                shapely.Polygon(corners), lon[inside], lat[inside]
            )
        if line["parts"]:
            inside &= np.isin(province, provinces_in(line["parts"]), kind="table")
        top[inside] = number
    return top


def _holds(spans: str, year: int) -> bool:
    ends = (span.split("..") for span in spans.split(";"))
    return any(int(span[0]) <= year <= int(span[-1]) for span in ends)


def _folded_names(line: Line) -> list[str]:
    return [fold(name) for _, name in names_of(line)]


def _capital(line: Line, year: int) -> str | None:
    standing = [
        town for town in towns_by_id().get(line["capital"], []) if population_in(town, year)
    ]
    return name_in(standing[0], year) if standing else None


@cache
def towns_by_id() -> dict[str, list[Line]]:
    """Return the recorded towns by CC/Name, under every name that they have had."""
    towns: dict[str, list[Line]] = {}
    for town in read_table("towns"):
        for name in {town["name_today"], *(name for _, name in names_of(town))}:
            towns.setdefault(f"{town['country']}/{name}", []).append(town)
    return towns


def _shapes(line: Line) -> Shapes:
    """Return the land that a line claims, as polygons."""
    if not line["outline"]:
        return shapely.get_parts(province_shapes(provinces_in(line["parts"])))
    outline = shapely.Polygon(outline_of(line))
    numbers = provinces_in(line["parts"]) if line["parts"] else provinces_touching(outline.bounds)
    return parts_of(shapely.intersection(mended(province_shapes(numbers)), outline), 2)[0]


def _cells_of(polygons: Shapes) -> np.ndarray:
    """Return the sorted cells, as column + row × i, that have their middle or an islet in a polygon."""
    polygons = shapely.transform(polygons, lambda xy: xy / _SAMPLE_DEG)
    cells = [np.floor(shapely.get_coordinates(shapely.point_on_surface(polygons))) @ [1, 1j]]
    shapely.prepare(polygons)
    for polygon, box in zip(polygons, np.floor(shapely.bounds(polygons)), strict=True):
        x, y = np.meshgrid(np.arange(box[0], box[2] + 1), np.arange(box[1], box[3] + 1))
        cells.append((x + 1j * y)[shapely.contains_xy(polygon, x + 0.5, y + 0.5)])
    return np.unique(np.concatenate(cells))


def _joined(cells: np.ndarray) -> shapely.Geometry:
    """Return sorted cells as one shape, by way of their runs from south to north."""
    starts = np.flatnonzero(np.append(True, np.diff(cells) != 1j))
    first, last = cells[starts], cells[np.append(starts[1:], len(cells)) - 1]
    runs = shapely.union_all(shapely.box(first.real, first.imag, last.real + 1, last.imag + 1))
    return shapely.transform(runs, lambda xy: xy * _SAMPLE_DEG)
