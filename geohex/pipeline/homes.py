"""Which hex each row of a layer belongs to. The piece that holds that hex builds the row."""

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.arrays import find
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import middles
from geohex.geo.sphere import to_lonlat


def homes_of(name: str, table: GeoDataFrame, grid: Grid) -> np.ndarray:
    """Return the key of each row's hex. A qhex, which no piece builds alone, is its own home."""
    tiling = grid.tiling
    if name == "qhexes":
        return pd.util.hash_array(table["qhex_id"].to_numpy(object)).view(np.int64)
    if "hex_id" not in table:
        return tiling.keys_at(*to_lonlat(middles(table.geometry.to_numpy(), tiling.crs)))
    keys = tiling.keys_of(table["hex_id"].to_numpy(object))
    if name == "resources":
        cities = tiling.keys_of(table["city_hex_id"].to_numpy(object))
        return np.where(find(grid.map_keys, keys) >= 0, keys, cities)
    return keys
