"""The option `fine_terrain`: Copernicus heights, as fine as the hexes need, kept in the user's cache."""

import logging
from pathlib import Path

import numpy as np
import shapely
from platformdirs import user_cache_path

from geohex.core.progress import Progress
from geohex.core.units import Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import widened
from geohex.geo.grids.tiling import Tiling
from geohex.geo.sphere import to_lonlat
from geohex.sources.fetch import copernicus

MOST_TILES = 5_000
_PIXEL_KM, _FACTORS = 0.093, (4, 2, 1)
"""The tiles' own pixel, and their overviews."""
_PIXELS_ACROSS_A_HEX = 40


def fine_tiles(tiling: Tiling, keys: Ints, progress: Progress) -> list[Path]:
    """Return the tiles under some hexes and their neighbours, first fetching those that are not kept."""
    wanted_km = tiling.hex_km / _PIXELS_ACROSS_A_HEX
    factor = next((x for x in _FACTORS if x * _PIXEL_KM <= wanted_km), 1)
    folder = user_cache_path("geohex", appauthor=False) / f"copernicus-{90 * factor}m"
    # A hex may be wider than a tile, so it is sampled from its centre out to each corner.
    keys = widened(tiling, keys, 1)
    steps = np.linspace(0, 1, 2 + int(tiling.hex_km / 40))[:, None, None, None]
    at = tiling.corners(keys) * steps + tiling.centres(keys)[:, None] * (1 - steps)
    at = at.reshape(-1, 3) / np.linalg.norm(at.reshape(-1, 3), axis=1, keepdims=True)
    points = np.unique(np.column_stack(to_lonlat(at[np.isfinite(at).all(axis=1)])).round(1), axis=0)
    names = copernicus.tile_names(shapely.multipoints(points))
    if len(names) > MOST_TILES:
        raise GeohexError(
            f"`fine_terrain`: this map spans {len(names):,} tiles, and the limit is {MOST_TILES:,}. "
            "Build a smaller region, or leave it out."
        )
    try:
        order = copernicus.plan(names, folder, progress, factor)
        if order.missing:
            logging.getLogger("geohex").warning(
                f"Downloading {order.missing_bytes / 1e6:,.1f} MB of Copernicus heights, "
                f"in {len(order.missing):,} tiles, to {folder}"
            )
        copernicus.fetch(order, progress)
    except GeohexError as error:
        raise GeohexError(f"`fine_terrain`: {error} What has arrived is kept.") from None
    return [path for name in names if (path := folder / f"{name}.tif").exists()]
