"""Bringing the user's DEM to bear on the heights, the lattice and the rivers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex.core.progress import Progress
from geohex.core.units import Floats
from geohex.geo.grids.grid import Grid, blank_raster, in_units, outline_of
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, to_lonlat
from geohex.model.world import SpotHeights, World
from geohex.stages.land.heights import Heights, sampled_heights, sea_floor_m, with_dem, with_detail
from geohex.stages.land.lattice import Lattice, sample_ground
from geohex.stages.land.surface import Surface

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_MAX_PIXELS = 16e6
_FINER_THAN_KM = 5
_ROUTING_KM, _ROUTED_PIXELS_A_HEX, _FEWEST_PIXELS_A_HEX = 1, 32, 6
_POLAR_DEG = 72


@dataclass(frozen=True)
class Relief:
    lattice: Lattice
    heights: Heights
    rivers: RiverNetwork
    detail_m: Raster | None
    """The user's DEM, at a resolution fit for the map."""
    spot_heights: SpotHeights
    """Those of the towns where the heights are coarse."""


def bin_relief(
    grid: Grid, surface: Surface, world: World, dem: "Dem | None", progress: Progress
) -> Relief:
    """Return the world's own heights and rivers, bettered by the DEM where there is one."""
    lattice = sample_ground(grid, surface, world)
    heights = sampled_heights(lattice)
    if dem is None:
        return Relief(lattice, heights, world.rivers, None, world.spot_heights)
    floor_m = sea_floor_m(grid, surface, world, heights)
    zones = np.where(surface.is_land, surface.land, shapely.MultiPolygon())
    if not dem.is_earth:
        frame = replace(world.heights_m, values=np.full((8, 8), np.nan, np.float32))
        binned = dem.scan(zones, grid.tiling.crs, floor_m, frame, progress)
        heights = with_dem(heights, binned, fill_gaps=False)
        return Relief(lattice, heights, world.rivers, world.heights_m, world.spot_heights)

    extent = dem.extent()
    shapely.prepare(extent)
    hexes_at = _hexes_reached(grid, extent)
    detail_m = blank_raster(grid.tiling, hexes_at, 2.5, _MAX_PIXELS)
    scan = partial(dem.scan, zones, grid.tiling.crs, floor_m, detail_m, progress)
    if dem.pixel_km < _FINER_THAN_KM:
        from geohex.geo.hydrology.dem_rivers import dem_rivers
        from geohex.sources.earth.catchment import frame_catchment, load_catchment

        floors_m, coarse, window = frame_catchment(
            grid, hexes_at, extent, *_routing_pixel(grid, dem)
        )
        binned = scan(floors_m)
        rivers = dem_rivers(floors_m, load_catchment(floors_m, coarse, window), grid.hex_km2 / 10)
        rivers = world.redrawn(rivers.ordered(grid.hex_km2 / 3))
        rivers = rivers.where(grid.window.holds(*to_lonlat(rivers.at)))
    else:
        binned, rivers = scan(), world.rivers
    heights = with_dem(heights, binned, fill_gaps=True)
    towns = world.spot_heights
    is_coarse = np.isnan(detail_m.within(*to_lonlat(towns.at))) | (dem.pixel_km >= _FINER_THAN_KM)
    towns = SpotHeights(towns.at[is_coarse], towns.height_m[is_coarse])
    return Relief(with_detail(lattice, detail_m, floor_m), heights, rivers, detail_m, towns)


def _routing_pixel(grid: Grid, dem: "Dem") -> tuple[float, str]:
    """Return the size and the CRS of the pixels on which a DEM is routed.

    A DEM that is not much finer than those is routed on its own pixels, since resampling would join
    valleys that lie side by side.
    """
    hex_km, crs = grid.tiling.hex_km, grid.tiling.crs
    km = min(_ROUTING_KM, hex_km / _ROUTED_PIXELS_A_HEX)
    is_polar = np.abs(grid.tiling.describe()["origin"][0]) > _POLAR_DEG
    if dem.pixel_km > hex_km / _FEWEST_PIXELS_A_HEX:
        km = hex_km / _FEWEST_PIXELS_A_HEX
    elif dem.pixel_km > km / 2:
        if dem.pixel_deg and not is_polar:
            return dem.pixel_deg, LONLAT
        km = 0.7 * dem.pixel_km
    return in_units(km, crs), crs


def _hexes_reached(grid: Grid, extent: shapely.Geometry) -> Floats:
    """Return the centres of the hexes that the DEM reaches, or else of any one."""
    reached = shapely.contains_xy(extent, *to_lonlat(grid.centres))
    edge = grid.locate(outline_of(extent, grid.tiling.hex_km / 2))
    reached[edge[edge >= 0]] = True
    return grid.centres[reached if reached.any() else [0]]
