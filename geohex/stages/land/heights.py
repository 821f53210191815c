"""The lowest, mean and highest land in each hex."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import Floats
from geohex.geo.grids.grid import Grid
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat
from geohex.model.world import World
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.surface import Surface

_FULL_COVER = 0.9


class Binned(Protocol):
    """A DEM's heights by hex, NaN without data, and the share of each hex that it covers."""

    @property
    def mean_m(self) -> Floats: ...
    @property
    def min_m(self) -> Floats: ...
    @property
    def max_m(self) -> Floats: ...
    @property
    def covered(self) -> Floats: ...


@dataclass(frozen=True)
class Heights:
    """NaN on water."""

    mean_m: Floats
    min_m: Floats
    max_m: Floats
    covered: Floats
    """The share of the hex's land that the user's DEM gave."""


def sampled_heights(lattice: Lattice) -> Heights:
    """Return the heights that the lattice sampled."""
    on_land_m = np.where(lattice.is_dry, lattice.sample_m, np.nan)
    by_row = (
        lattice.mean(lattice.sample_m),
        np.nanmin(on_land_m, axis=1),
        np.nanmax(on_land_m, axis=1),
    )
    mean_m, min_m, max_m = (lattice.spread(values, np.nan) for values in by_row)
    return Heights(mean_m, min_m, max_m, np.zeros(len(lattice.row)))


def sea_floor_m(grid: Grid, surface: Surface, world: World, sampled: Heights) -> Floats:
    """Return for each hex the height at and below which a DEM must be showing the bottom.

    No shoreline is exact, so some of the water falls on its landward side.
    """
    by_sea = (surface.sea_fraction > 0) | grid.beside(surface.sea_fraction > 0.5)
    if world.is_known is not None:
        is_basin = ~by_sea & grid.beside(sampled.min_m < world.sea_level_m)
        return np.where(is_basin | (sampled.min_m < world.sea_level_m), -np.inf, world.sea_level_m)
    lowest_m = np.nan_to_num(sampled.min_m)
    under_sea_m = np.select([lowest_m > 5, lowest_m > -10], [-0.5, -8], lowest_m - 100)
    under_lake_m = np.minimum(lookup(world.lakes.level_m, surface.lake, -np.inf), lowest_m)
    # In the mountains, valleys lie far below every sample of a coarse grid.
    under_lake_m -= 20 + np.nan_to_num(sampled.max_m - sampled.min_m)
    return np.where(by_sea, under_sea_m, under_lake_m)


def with_dem(sampled: Heights, dem: Binned, *, fill_gaps: bool) -> Heights:
    """Return the DEM's heights, and the sampled ones for the land that it does not cover."""
    has_data = np.isfinite(dem.mean_m)
    covered = np.where(
        has_data, np.where((dem.covered > _FULL_COVER) | (not fill_gaps), 1, dem.covered), 0
    )
    return Heights(
        covered * np.nan_to_num(dem.mean_m) + (1 - covered) * sampled.mean_m,
        np.where(covered == 1, dem.min_m, np.fmin(dem.min_m, sampled.min_m)),
        np.where(covered == 1, dem.max_m, np.fmax(dem.max_m, sampled.max_m)),
        covered,
    )


def with_detail(lattice: Lattice, detail_m: Raster, floor_m: Floats) -> Lattice:
    """Return the lattice with a DEM's heights wherever it shows land."""
    height_m = np.round(detail_m.within(*to_lonlat(lattice.at)), 4)  # As in `sample_ground`.
    is_land = height_m > floor_m[lattice.hexes, None]
    return replace(
        lattice,
        sample_m=np.where(is_land, height_m, lattice.sample_m),
        height_m=np.where(is_land, height_m, lattice.height_m),
    )
