"""The basin of every named river."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geohex.core.arrays import largest_in_group
from geohex.geo.contours import outlines
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import in_order_upstream
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, parts_of, wrapped
from geohex.geo.sphere import to_lonlat, wrap_lon

_PIXEL_DEG = 0.1
_MIN_KM2 = 1000
_PAD = 6


def find_basins(rivers: RiverNetwork) -> Iterator[tuple[str, shapely.Geometry]]:
    """Yield each name with all the land that drains to the last point that bears it."""
    code, names = pd.factorize(rivers.name)
    river, _ = pd.factorize(code.astype(np.int64) << 32 | rivers.basin)
    ends = largest_in_group(np.where(code >= 0, river, -1), rivers.area_km2, river.max() + 1)
    first, count = in_order_upstream(rivers.down)
    lon, lat = (values[np.argsort(first)] for values in to_lonlat(rivers.at))
    for end in ends[(ends >= 0) & (rivers.area_km2[ends] >= _MIN_KM2)]:
        above = slice(first[end], first[end] + count[end])
        if count[end] * _PIXEL_DEG**2 * 111**2 < rivers.area_km2[end] / 3:
            continue  # A delta's arm has no basin of its own.
        yield names[code[end]], _outline(wrap_lon(lon[above], lon[first[end]]), lat[above])


def _outline(lon: np.ndarray, lat: np.ndarray) -> shapely.Geometry:
    west, north = lon.min() - _PAD * _PIXEL_DEG, lat.max() + _PAD * _PIXEL_DEG
    row, column = (np.round(v / _PIXEL_DEG).astype(np.intp) for v in (north - lat, lon - west))
    drains = np.zeros((row.max() + _PAD, column.max() + _PAD), bool)
    drains[row, column] = True
    drains = ndimage.binary_fill_holes(ndimage.binary_closing(drains, np.ones((3, 3)), 2))
    soft = ndimage.gaussian_filter(drains.astype(float), 1)
    raster = Raster(soft, west - _PIXEL_DEG / 2, north + _PIXEL_DEG / 2, _PIXEL_DEG)
    shapes = mended(shapely.simplify(outlines(raster, 0.35, rounds=0), _PIXEL_DEG / 3))
    return shapely.union_all(parts_of(wrapped(shapes, 2), 2)[0])
