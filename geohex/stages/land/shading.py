"""Shaded relief, for the look of the map."""

from dataclasses import replace

import numpy as np
import shapely

from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints
from geohex.geo.grids.tiling import Tiling
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, project, to_lonlat
from geohex.stages.land.result import Land

_MAX_PIXELS = 4e6
_OUTERMOST = 1000
"""So many hexes on each side of a map are enough to find its bounds."""


def blank_relief(tiling: Tiling, keys: Ints, *, has_dem: bool) -> Raster:
    """Return the pixels of a whole map's relief, all off the map."""
    outermost = keys
    if len(keys) > 4 * _OUTERMOST:
        xy = project(*to_lonlat(tiling.centres(keys)), LONLAT, tiling.crs)
        sides = [np.argpartition(way * axis, _OUTERMOST) for axis in xy for way in (1, -1)]
        outermost = keys[np.concatenate([side[:_OUTERMOST] for side in sides])]
    west, south, east, north = shapely.total_bounds(tiling.polygons(outermost))
    pixel = max(
        tiling.hex_km / (20 if has_dem else 10) / _km_per_unit(tiling.crs),
        np.sqrt((east - west) * (north - south) / _MAX_PIXELS),
    )
    shape = int((north - south) / pixel) + 2, int((east - west) / pixel) + 2
    return Raster(np.zeros(shape, np.uint8), west, north, pixel, tiling.crs)


def _km_per_unit(crs: str) -> float:
    return KM_PER_DEGREE if crs == LONLAT else 1e-3


def shade_relief(land: Land, heights_m: Raster, detail_m: Raster | None, whole: Raster) -> Raster:
    """Return the region's part of the `whole` relief, lit from the north-west. See `Atlas.relief`."""
    grid, surface, shown = land.grid, land.surface, land.grid.inside
    # Between coarse samples the slope changes in steps, which would show as a chequerboard.
    coarseness = heights_m.pixel_km[1] / (whole.pixel * _km_per_unit(whole.crs))
    blurs = min(int(coarseness**2 / 4), 40)
    frame = whole.cropped(shapely.total_bounds(grid.polygons[shown]), blurs + 3)
    on_land = frame.burn(surface.land[shown & (surface.land_fraction > 0)])
    # Across 180° the frame rings the globe, and few of its pixels are on or near this land.
    is_near = on_land
    for _ in range(blurs + 1):
        is_near = blurred(is_near.view(np.uint8)) > 0
    lon, lat = (np.nan_to_num(axis, posinf=0) for axis in frame.centres(is_near))
    height_m: Floats = np.zeros(on_land.shape)
    height_m[is_near] = heights_m.smooth(lon, lat)
    for _ in range(blurs):
        height_m = blurred(height_m)
    if detail_m is not None:
        coarse_m, fine_m = height_m[is_near], detail_m.within(lon, lat)
        height_m[is_near] = np.where(fine_m > np.minimum(coarse_m, 0) - 10, fine_m, coarse_m)
    return lit(replace(frame, values=height_m), on_land)


def lit(height_m: Raster, on_land: Bools) -> Raster:
    """Return the heights as light and shade."""
    width_km, height_km = height_m.pixel_km
    southward, eastward = np.gradient(height_m.values / 1000)
    width_km = np.maximum(width_km, height_km / 20).repeat(on_land.sum(axis=1))
    slope = eastward[on_land] / width_km + southward[on_land] / height_km
    values = np.zeros(on_land.shape, np.uint8)
    # Slopes measured over longer pixels are gentler, and need more exaggeration.
    values[on_land] = np.round(128 + 127 * np.tanh(slope * max(4 * np.sqrt(height_km), 1.5)))
    return replace(height_m, values=values)


def blurred(values: Floats) -> Floats:
    """Return each pixel mixed with its eight neighbours."""
    padded = np.pad(values, 1, "edge")
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
