"""The polygons of `my_hex_areas`, each of which changes every hex that it covers."""

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoSeries

from geohex.core.units import Ints
from geohex.geo.antimeridian import polygon_on_globe
from geohex.geo.grids.grid import cover, tiling_from
from geohex.geo.grids.tiling import Tiling
from geohex.geo.shapes import mended, parts_of
from geohex.geo.sphere import LONLAT, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.frames import without_blanks

LAYER = "my_hex_areas"


def painted_hexes(atlas: Atlas) -> pd.DataFrame:
    """Return a row for each polygon and hex, with the hex's `key` and the polygon's `row`."""
    if atlas[LAYER].empty:
        return pd.DataFrame({"key": np.empty(0, np.int64), "row": np.empty(0, np.int64)})
    layer, tiling = atlas[LAYER], tiling_from(atlas.record.grid)
    polygons, row = parts_of(mended(layer.geometry.to_numpy()), 2)
    step = 0.05 if layer.crs.is_geographic else 5000
    dense = GeoSeries(shapely.segmentize(polygons, step), crs=layer.crs)
    keys = [_keys_under(tiling, polygon) for polygon in dense.to_crs(LONLAT)]
    table = pd.DataFrame({c: without_blanks(layer[c]) for c in layer if c != layer.geometry.name})
    rows = table.assign(row=layer.index).iloc[np.repeat(row, [len(some) for some in keys])]
    return rows.assign(key=np.concatenate([np.empty(0, np.int64), *keys]))


def _keys_under(tiling: Tiling, polygon: shapely.Polygon) -> Ints:
    """Return the hexes whose centres it holds or, if it holds none, the hex that it lies in."""
    area = polygon_on_globe(polygon)
    keys = cover(tiling, area)
    keys = keys[shapely.contains_xy(area, *to_lonlat(tiling.centres(keys)))]
    return (
        keys if len(keys) else tiling.keys_at(*shapely.get_coordinates(area.point_on_surface()).T)
    )
