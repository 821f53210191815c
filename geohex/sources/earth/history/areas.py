"""The ground that a row of a table covers: its `parts`, its `outline`, or where the two meet."""

from collections.abc import Sequence

import numpy as np
import shapely

from geohex.core.units import Floats, Ints, Shapes
from geohex.geo.shapes import mended, parts_of
from geohex.sources.earth.history.notation import Row
from geohex.sources.earth.provinces import province_shapes, provinces_in, provinces_touching


def outline_of(row: Row) -> Floats:
    """Return the corners of a row's outline, as longitude and latitude."""
    return np.array([corner.split() for corner in row["outline"].split(";")], float)


def last_covering(rows: Sequence[Row], province: Ints, lon: Floats, lat: Floats) -> Ints:
    """Return for each position the number of the last row that covers it, or -1."""
    last = np.full(len(lon), -1)
    for number, row in enumerate(rows):
        inside = province >= 0
        if row["outline"]:
            corners = outline_of(row)
            (west, south), (east, north) = corners.min(axis=0), corners.max(axis=0)
            inside = (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
            if not inside.any():
                continue
            inside[inside] = shapely.intersects_xy(
                shapely.Polygon(corners), lon[inside], lat[inside]
            )
        if row["parts"]:
            inside &= np.isin(province, provinces_in(row["parts"]), kind="table")
        last[inside] = number
    return last


def shapes_of(row: Row) -> Shapes:
    """Return the land that a row covers, as polygons in degrees."""
    if not row["outline"]:
        return shapely.get_parts(province_shapes(provinces_in(row["parts"])))
    outline = shapely.Polygon(outline_of(row))
    numbers = provinces_in(row["parts"]) if row["parts"] else provinces_touching(outline.bounds)
    return parts_of(shapely.intersection(mended(province_shapes(numbers)), outline), 2)[0]
