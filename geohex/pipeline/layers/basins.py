"""The `basins`: the whole map's hexes, gathered by where their water ends."""

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import largest_in_group, lookup
from geohex.geo.grids.tiling import Tiling
from geohex.geo.shapes import mended, only
from geohex.geo.sphere import LONLAT
from geohex.model.frames import frame

BASIN_COLUMNS = ["hex_id", "basin", "river_name", "drained_km2"]
"""The columns of `hexes` from which they are drawn."""


def basin_layer(tiling: Tiling, hexes: pd.DataFrame) -> GeoDataFrame:
    """Return a row for each basin, the largest first, named for its largest named river on the map."""
    hexes = hexes[hexes["basin"].notna()].sort_values(["basin", "hex_id"])
    numbers, first, basin = np.unique(
        hexes["basin"].to_numpy(np.int64), return_index=True, return_inverse=True
    )
    km2 = hexes["drained_km2"].to_numpy(float, na_value=0)
    names = hexes["river_name"].to_numpy(object, na_value=None)
    named = largest_in_group(np.where(names.astype(bool), basin, -1), km2, len(numbers))
    drained_km2 = km2[largest_in_group(basin, km2, len(numbers))]

    # Neighbours' corners agree only to about a centimetre, and must agree exactly.
    digits = 7 if tiling.crs == LONLAT else 2
    cells = tiling.polygons(tiling.keys_of(hexes["hex_id"].to_numpy(object)))
    cells = shapely.transform(cells, lambda xy: np.round(xy, digits))
    shapes = np.array([_outline(group) for group in np.split(cells, first)[1:]], object)
    order = np.argsort(-drained_km2, kind="stable")
    columns = {"basin": numbers, "name": lookup(names, named, None), "drained_km2": drained_km2}
    ordered = {name: values[order] for name, values in columns.items()}
    return frame("basins", ordered, only(mended(shapes[order]), 2), tiling.crs)


def _outline(cells: np.ndarray) -> shapely.Geometry:
    if len(cells) == 1:
        return cells[0]
    try:
        return shapely.coverage_union_all(cells)
    except shapely.GEOSException:  # Cells at a pole or at 180° may overlap by a hair.
        return shapely.union_all(mended(cells))
