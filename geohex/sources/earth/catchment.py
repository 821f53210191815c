"""The part of the Earth that drains to a map, over which a DEM's rivers are worked out.

Any two maps route all the land upstream of them, so they agree on the rivers that they share.
"""

from dataclasses import replace

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.units import KM_PER_DEGREE, Floats
from geohex.geo.grids.grid import Grid, bounds_round, outline_of
from geohex.geo.hydrology.dem_rivers import Catchment
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import accumulate_from_below
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, distance_km, middle_of, to_lonlat
from geohex.geo.window import Window
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP
from geohex.sources.earth.load import load_lakes, load_land, load_rivers
from geohex.sources.earth.rasters import load_raster

MAX_PIXELS = 14e6
"""Routing takes about 60 bytes a pixel."""
_RINGS = 6
"""Rivers further than this many hexes from a map change nothing on it."""
_NEEDED_RINGS = 1
_PAD_KM = 60
"""How far the DEM's divide may lie beyond the bundled one."""
_SHORE_KM, _SMALL_DEM_KM = 8, 4000
_INLAND_SEA_KM2 = 300_000
_ARID = [VEGETATIONS.index(name) for name in ("semi_desert", "erg", "barren_rock")]


def frame_catchment(
    grid: Grid, hexes_at: Floats, extent: shapely.Geometry, pixel: float, crs: str
) -> tuple[Raster, RiverNetwork, Window]:
    """Return a blank raster over some hexes and all of `extent` that drains to the map.

    The bundled rivers of a window round it come too. If the raster would be too large, the furthest
    land is left out; and if the map alone is too large, its pixels are larger.
    """
    window, least_km2 = grid.window, min(grid.hex_km2 / 10, 300)
    for _ in range(10):
        rivers = load_rivers(window, least_km2)
        is_near = lookup(grid.rings_out <= _RINGS, grid.locate(rivers.at), False)
        upstream = rivers.at[accumulate_from_below(rivers.down, is_near, np.logical_or)]
        upstream = upstream[shapely.contains_xy(extent, *to_lonlat(upstream))]
        lon, lat = to_lonlat(np.vstack([hexes_at, upstream]))
        if window.covers(
            Window.around(lon, lat, (2 * _PAD_KM + grid.tiling.hex_km) / KM_PER_DEGREE)
        ):
            break
        lon, lat = np.hstack([(lon, lat), to_lonlat(grid.centres)])
        window = Window.around(lon, lat, 4 + grid.tiling.hex_km / KM_PER_DEGREE)

    middle, outline = middle_of(hexes_at), outline_of(extent, _PAD_KM)
    limits = np.array([-np.inf, -np.inf, np.inf, np.inf])
    if distance_km(outline, middle).max() < _SMALL_DEM_KM:
        limits = bounds_round(np.vstack([outline, hexes_at]), _SHORE_KM, crs)
    is_needed = lookup(grid.rings_out <= _NEEDED_RINGS, grid.locate(hexes_at), False)
    is_needed[0] |= not is_needed.any()
    others = np.vstack([hexes_at[~is_needed], upstream])
    away_km = distance_km(others, middle_of(hexes_at[is_needed]))
    for share in (1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1, 0):
        at = np.vstack([hexes_at[is_needed], others[away_km <= share * away_km.max(initial=0)]])
        bounds = bounds_round(at, share * _PAD_KM + grid.tiling.hex_km, crs)
        if crs == LONLAT and np.isfinite(limits[0]):
            limits[::2] += 360 * np.round((bounds[::2] - limits[::2]).mean() / 360)
        bounds = np.append(np.maximum(bounds, limits)[:2], np.minimum(bounds, limits)[2:])
        if np.prod(bounds[2:] - bounds[:2]) / pixel**2 <= MAX_PIXELS:
            break
    return Raster.blank(bounds, pixel, crs, MAX_PIXELS), rivers, window


def load_catchment(frame: Raster, rivers: RiverNetwork, window: Window) -> Catchment:
    """Return the seas, lakes and deserts of a window, on the pixels of a frame inside it."""
    lakes = load_lakes(window, frame.crs)
    lake = frame.burn_on_globe(lakes.shapes, np.arange(len(lakes.shapes)) + 1)
    size_km2 = shapely.area(lakes.shapes) * (KM_PER_DEGREE**2 if frame.crs == LONLAT else 1e-6)
    level_m = np.append(np.nan, lakes.level_m).astype(np.float32)
    sea_m = np.where(np.append(0, size_km2) > _INLAND_SEA_KM2, level_m, np.float32(np.nan))[lake]
    sea_m[~frame.burn_on_globe(load_land(window, frame.crs))] = 0
    cover = load_raster("cover.tif", window)
    is_wet = replace(cover, values=~np.isin(cover.values % FARMED_STEP, _ARID))
    return Catchment(rivers, sea_m, level_m[lake], is_wet)
