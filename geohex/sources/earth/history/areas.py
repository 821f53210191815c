"""The ground that a row of a table covers: its `parts`, its `outline`, where they meet, or a town."""

from collections.abc import Sequence

import numpy as np
import shapely

from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints, Shapes
from geohex.geo.shapes import mended, parts_of
from geohex.sources.earth.history.notation import Row
from geohex.sources.earth.history.towns import town_called
from geohex.sources.earth.provinces import (
    Provinces,
    province_shapes,
    provinces_in,
    provinces_touching,
)

TOWN_REACH_KM = 9
"""A row for a town covers the land this far round it, since a build may move it onto the shore."""


def outline_of(row: Row) -> Floats | None:
    """Return the corners of a row's outline or of its town, as longitude and latitude."""
    if row["outline"]:
        return np.array([corner.split() for corner in row["outline"].split(";")], float)
    if row["parts"]:
        return None
    town = town_called(row["place"])
    lon, lat = float(town["lon"]), float(town["lat"])
    reach = TOWN_REACH_KM / KM_PER_DEGREE * np.array([1 / np.cos(np.radians(lat)), 1])
    return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * reach + (lon, lat)


def covered_by(row: Row, province: Ints, lon: Floats, lat: Floats) -> Bools:
    """Return which positions a row covers. `province` is the number of each one's."""
    inside = province >= 0
    if (corners := outline_of(row)) is not None:
        (west, south), (east, north) = corners.min(axis=0), corners.max(axis=0)
        inside = (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
        if not inside.any():
            return inside
        inside[inside] = shapely.intersects_xy(shapely.Polygon(corners), lon[inside], lat[inside])
    if row["parts"]:
        inside &= np.isin(province, provinces_in(row["parts"]), kind="table")
    return inside


def rows_near(rows: Sequence[Row], provinces: Provinces) -> list[Row]:
    """Return the rows less those whose `parts` are all in other countries, which saves time."""
    codes = {*provinces.code, ""}
    return [row for row in rows if any(part[:2] in codes for part in row["parts"].split(";"))]


def last_covering(rows: Sequence[Row], province: Ints, lon: Floats, lat: Floats) -> Ints:
    """Return for each position the number of the last row that covers it, or -1."""
    last = np.full(len(lon), -1)
    for number, row in enumerate(rows):
        last[covered_by(row, province, lon, lat)] = number
    return last


def shapes_of(row: Row) -> Shapes:
    """Return the land that a row covers, as polygons in degrees."""
    if (corners := outline_of(row)) is None:
        return shapely.get_parts(province_shapes(provinces_in(row["parts"])))
    outline = shapely.Polygon(corners)
    numbers = provinces_in(row["parts"]) if row["parts"] else provinces_touching(outline.bounds)
    return parts_of(shapely.intersection(mended(province_shapes(numbers)), outline), 2)[0]
