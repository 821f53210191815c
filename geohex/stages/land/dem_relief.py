"""Bringing the user's DEM to bear on the heights, the lattice and the rivers."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex.core.progress import Progress
from geohex.geo.grids.grid import Grid, blank_raster, outline_of
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat
from geohex.model.world import FARMED_STEP, World
from geohex.stages.land.heights import Heights, sampled_heights, sea_floor_m, with_dem, with_detail
from geohex.stages.land.lattice import Lattice, sample_ground
from geohex.stages.land.surface import Surface
from geohex.stages.land.vegetation import CODE

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_MAX_PIXELS = 16e6
_FINER_THAN_KM = 5
_ARID = [CODE[name] for name in ("semi_desert", "erg", "barren_rock")]


@dataclass(frozen=True)
class Relief:
    lattice: Lattice
    heights: Heights
    rivers: RiverNetwork
    detail_m: Raster | None
    """The user's DEM, at a resolution fit for the map."""


def bin_relief(
    grid: Grid, surface: Surface, world: World, dem: "Dem | None", progress: Progress
) -> Relief:
    """Return the world's own heights and rivers, bettered by the DEM where there is one."""
    lattice = sample_ground(grid, surface, world)
    heights = sampled_heights(lattice)
    if dem is None:
        return Relief(lattice, heights, world.rivers, None)
    floor_m = sea_floor_m(grid, surface, world, heights)
    zones = np.where(surface.is_land, surface.land, shapely.MultiPolygon())
    if not dem.is_earth:
        frame = replace(world.heights_m, values=np.full((8, 8), np.nan, np.float32))
        binned = dem.scan(zones, grid.tiling.crs, floor_m, frame, progress)
        return Relief(
            lattice, with_dem(heights, binned, fill_gaps=False), world.rivers, world.heights_m
        )

    detail_m = _frame(grid, dem)
    heights = with_dem(
        heights, dem.scan(zones, grid.tiling.crs, floor_m, detail_m, progress), fill_gaps=True
    )
    is_finer = dem.pixel_km < _FINER_THAN_KM and heights.covered.any()
    rivers = _finer_rivers(grid, world, detail_m) if is_finer else world.rivers
    return Relief(with_detail(lattice, detail_m, floor_m), heights, rivers, detail_m)


def _frame(grid: Grid, dem: "Dem") -> Raster:
    """Return a blank raster over the hexes that the DEM reaches."""
    extent = dem.extent()
    shapely.prepare(extent)
    reached = shapely.contains_xy(extent, *to_lonlat(grid.centres))
    edge = grid.locate(outline_of(extent, grid.tiling.hex_km / 2))
    reached[edge[edge >= 0]] = True
    return blank_raster(
        grid.tiling, grid.centres[reached if reached.any() else [0]], 2.5, _MAX_PIXELS
    )


def _finer_rivers(grid: Grid, world: World, detail_m: Raster) -> RiverNetwork:
    from geohex.geo.hydrology.streams import valley_floors, with_finer_streams

    fine_m = valley_floors(detail_m)
    lon, lat = fine_m.centres()
    is_land, is_lake = fine_m.burn_on_globe(world.land), fine_m.burn_on_globe(world.lakes.shapes)
    coarse_m = world.heights_m.smooth(lon, lat)
    # The DEM may show a lake's bed, or the sea floor a little way inside the shoreline.
    fine_m.values[(is_lake | (fine_m.values < -10)) & (fine_m.values < coarse_m - 30)] = np.nan
    fine_m.values[[0, -1]] = fine_m.values[:, [0, -1]] = np.nan
    is_wet = ~np.isin(world.cover.nearest(lon, lat) % FARMED_STEP, _ARID)
    return with_finer_streams(world.rivers, fine_m, coarse_m, ~is_land, is_wet, grid.hex_km2 / 15)
