"""What a fine DEM adds to a close-up: its heights, its shore, and the true courses of its rivers."""

from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage

from geohex.closeup.heights import rolled_detail
from geohex.closeup.parent import Parent
from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Floats
from geohex.geo.contours import outlines
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.paths import cheapest_path
from geohex.geo.raster import Raster
from geohex.geo.shapes import only, reprojected, rounded
from geohex.geo.sphere import LONLAT, to_lonlat
from geohex.sources.dem import Dem
from geohex.stages.land.surface import Surface

_MOST_PIXELS_A_HEX = 256
_STRAY_HEXES = 0.12
"""How far the atlas's lines may be from the truth."""


def sample_dem(dem: Dem, parent: Parent, subhex_m: float) -> Raster:
    """Return the DEM round the hex, on pixels that are the same for its neighbours."""
    hex_m = parent.tiling.hex_km * 1000
    pixel = max(subhex_m / 4, hex_m / _MOST_PIXELS_A_HEX) / parent.unit_m[1]
    pad = hex_m * 1.2 / parent.unit_m
    bounds = np.reshape(parent.hex.geometry.bounds, (2, 2))
    low, high = np.floor((bounds[0] - pad) / pixel), np.ceil((bounds[1] + pad) / pixel)
    columns, rows = np.minimum(high - low, 16 * _MOST_PIXELS_A_HEX).astype(int)
    raster = Raster(
        np.full((rows, columns), np.nan, np.float32),
        low[0] * pixel,
        high[1] * pixel,
        pixel,
        parent.tiling.crs,
    )
    dem.scan(np.empty(0, object), raster.crs, np.empty(0), raster)
    return raster


def true_water(
    parent: Parent, water: shapely.Geometry, dem: Dem, relief_m: Raster, sea_level_m: float
) -> shapely.Geometry:
    """Return the water, with the sea's edge where the DEM has it. Lakes stay as the atlas has them."""
    lakes = parent.reaching("lakes").query("not is_seasonal").geometry.to_numpy()
    stray = parent.size * _STRAY_HEXES
    sea = water.difference(shapely.union_all(lakes).buffer(stray / 100))
    if sea.is_empty:
        return water
    extent = reprojected(np.array([shapely.segmentize(dem.extent(), 0.05)]), LONLAT, relief_m.crs)[
        0
    ]
    known = shapely.box(*relief_m.bounds).intersection(extent.buffer(0)).buffer(-2 * relief_m.pixel)
    # Low ground that the atlas has as land, such as a polder, stays land unless the DEM has a gap.
    was_sea, by_sea = relief_m.burn([sea]), relief_m.burn([sea.buffer(stray)])
    is_sea = np.isnan(relief_m.values) & by_sea | (relief_m.values <= sea_level_m) & was_sea
    soft = ndimage.gaussian_filter(is_sea.astype(float), 0.6)
    true_sea = shapely.union_all(outlines(replace(relief_m, values=soft), 0.5, rounds=1))
    whole = shapely.union_all(
        [
            water.difference(sea.intersection(known)),
            true_sea.intersection(known.buffer(relief_m.pixel / 10)),
        ]
    )
    return only(np.array([whole]), 2)[0]


def valley_course(relief_m: Raster, hex_size: float, span: Floats) -> Floats | None:
    """Return the lowest way between a stretch's two ends, or None where the DEM has no data."""
    pixel = relief_m.pixel
    cells = np.column_stack([relief_m.north - span[:, 1], span[:, 0] - relief_m.west]) // pixel
    reach = int(hex_size * _STRAY_HEXES / pixel) + 1
    low, high = (cells.min(axis=0) - reach).astype(int), (cells.max(axis=0) + reach + 1).astype(int)
    if (low < 0).any() or (high > relief_m.values.shape).any():
        return None
    height_m = relief_m.values[low[0] : high[0], low[1] : high[1]].astype(float)
    start, end = np.ravel_multi_index(tuple((cells[[0, -1]].astype(int) - low).T), height_m.shape)
    if np.isnan(height_m).mean() > 0.5 or start == end:
        return None
    height_m = np.nan_to_num(height_m, nan=np.nanmin(height_m))
    above_m = (height_m - ndimage.minimum_filter(height_m, 2 * reach + 1)).ravel()
    part = Raster(
        height_m,
        relief_m.west + low[1] * pixel,
        relief_m.north - low[0] * pixel,
        pixel,
        relief_m.crs,
    )
    # On level ground the DEM says nothing, and the atlas's own line is the best guess.
    off_line = ndimage.distance_transform_edt(
        ~part.burn([shapely.linestrings(span).buffer(pixel)])
    ).ravel()
    effort = 1 + (above_m / 6) ** 2 + 4 * off_line / reach
    row, column = cheapest_path(effort.reshape(height_m.shape), start, end)[:, 1:-1]
    between = np.column_stack(
        [part.west + (column + 0.5) * pixel, part.north - (row + 0.5) * pixel]
    )
    return rounded(np.vstack([span[:1], between[1::2], span[-1:]]))


def real_heights_ft(
    parent: Parent,
    grid: Grid,
    surface: Surface,
    dem: Dem,
    relief_m: Raster,
    sea_ft: float,
    dice: Dice,
) -> Floats:
    """Return the DEM's mean, lowest and highest heights. Below its resolution, dice roughen the mean."""
    floor_m = np.where(surface.sea_fraction > 0, sea_ft * M_PER_FT - 8, -np.inf)
    frame = replace(
        relief_m,
        values=np.full((8, 8), np.nan, np.float32),
        pixel=grid.tiling.hex_km * 40 / parent.unit_m[1],
    )
    binned = dem.scan(
        np.where(surface.is_land, surface.land, shapely.MultiPolygon()),
        grid.tiling.crs,
        floor_m,
        frame,
    )
    real_ft = np.array([binned.mean_m, binned.min_m, binned.max_m]) / M_PER_FT
    if dem.pixel_km > grid.tiling.hex_km:
        smooth_ft = relief_m.within(*to_lonlat(grid.centres)) / M_PER_FT
        step_ft = np.nan_to_num(
            np.abs(lookup(smooth_ft, grid.neighbours, np.nan) - smooth_ft[:, None])
        ).max(axis=1)
        roughness_ft = 0.12 * step_ft * dem.pixel_km / grid.tiling.hex_km
        real_ft[0], real_ft[1:] = (
            smooth_ft + roughness_ft * rolled_detail(parent, grid, dem.pixel_km, dice),
            np.nan,
        )
    return real_ft
