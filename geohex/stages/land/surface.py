"""Which part of each hex is land, sea or lake."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid, area_km2
from geohex.geo.grids.overlap import Overlap, overlap
from geohex.geo.shapes import only, vectors_of
from geohex.geo.sphere import LONLAT, project, to_lonlat
from geohex.model.rules.model import SurfaceRules
from geohex.model.world import Coasts

LAND, SEA, LAKE, VOID = range(4)
"""Indexes into `SURFACES`. A void hex lies beyond the DEM of another world, and is not written."""

_ISLAND_SHARE = 0.25


@dataclass(frozen=True)
class Surface:
    kind: Ints
    land: Shapes
    """The dry part of each hex, in the grid's CRS."""
    land_fraction: Floats
    sea_fraction: Floats
    lake_parts: Overlap
    lake: Ints
    """The largest lasting lake in each hex, or -1."""
    seasonal_lake: Ints

    @property
    def is_land(self) -> Bools:
        return self.kind == LAND

    @property
    def is_mixed(self) -> Bools:
        """Part land and part water."""
        return (self.land_fraction > 0) & (self.land_fraction < 1)

    def is_dry(self, grid: Grid, at: Floats, hexes: Ints) -> Bools:
        """Return which of the positions, each in its given hex, are on land."""
        dry = lookup(self.land_fraction, hexes, 0) > 0
        test = lookup(self.is_mixed, hexes, False)
        x, y = project(*to_lonlat(at[test]), LONLAT, grid.tiling.crs)
        dry[test] = shapely.contains_xy(self.land[hexes[test]], x, y)
        return dry


def divide_surface(grid: Grid, coasts: Coasts, settled_at: Floats, rules: SurfaceRules) -> Surface:
    """Cut the hexes by the shores. A hex where a position in `settled_at` is dry counts as land."""
    size = len(grid)
    mainland, waters = overlap(grid, coasts.land), overlap(grid, coasts.lakes.shapes)
    is_seasonal = coasts.lakes.is_seasonal[waters.shape]
    lakes = waters.where(~is_seasonal)
    land = mainland.by_hex(size)
    sea_fraction = np.round(
        1 - np.minimum(np.bincount(mainland.hex, mainland.fraction, size), 1), 6
    )
    land_fraction = 1 - sea_fraction
    # Lakes may overlap each other, so take them out one at a time. Take the whole lake: its
    # piece would leave a hairline of land along the hex's border.
    waiting = np.arange(len(lakes.hex))
    while len(waiting):
        hexes, first = np.unique(lakes.hex[waiting], return_index=True)
        land[hexes] = only(
            shapely.difference(land[hexes], coasts.lakes.shapes[lakes.shape[waiting[first]]]), 2
        )
        land_fraction[hexes] = np.round(
            shapely.area(land[hexes]) / shapely.area(grid.polygons[hexes]), 6
        )
        waiting = np.delete(waiting, first)
    # Where a ring starts depends on how far the shore was read, and nothing else may.
    is_mixed = (land_fraction > 0) & (land_fraction < 1)
    land[is_mixed] = shapely.normalize(land[is_mixed])
    shapely.prepare(land[is_mixed])

    is_land = land_fraction >= rules.land_fraction
    anchors = grid.locate(np.concatenate([settled_at, _island_middles(grid, coasts.land, rules)]))
    is_land[anchors[anchors >= 0]] |= land_fraction[anchors[anchors >= 0]] > 0
    is_land |= _holding_islands(grid, coasts.land, mainland, rules) & (land_fraction > 0)
    kind = np.select([is_land, sea_fraction >= (1 - land_fraction) / 2], [LAND, SEA], LAKE)
    if coasts.is_known is not None:
        kind[~coasts.is_known] = VOID
    return Surface(
        kind,
        land,
        land_fraction,
        sea_fraction,
        lakes,
        lakes.largest(size),
        waters.where(is_seasonal).largest(size),
    )


def _are_islands(grid: Grid, land: Shapes, rules: SurfaceRules) -> Bools:
    """Return the shapes that deserve a land hex, but may be too small to fill half of one."""
    size_km2 = area_km2(land) if grid.tiling.crs == LONLAT else shapely.area(land) / 1e6
    return (size_km2 >= rules.island_km2) & (size_km2 < 3 * grid.hex_km2)


def _holding_islands(grid: Grid, land: Shapes, parts: Overlap, rules: SurfaceRules) -> Bools:
    """Return the hexes that hold the largest part of an island, or a good share of one."""
    parts = parts.where(_are_islands(grid, land, rules)[parts.shape])
    share = shapely.area(parts.piece) / shapely.area(land[parts.shape])
    is_largest = np.isin(np.arange(len(share)), largest_in_group(parts.shape, share, len(land)))
    is_good = (share >= _ISLAND_SHARE) & (parts.fraction >= _ISLAND_SHARE * rules.land_fraction)
    return np.isin(np.arange(len(grid)), parts.hex[is_largest | is_good])


def _island_middles(grid: Grid, land: Shapes, rules: SurfaceRules) -> Floats:
    islands = land[_are_islands(grid, land, rules)]
    return vectors_of(shapely.point_on_surface(islands), grid.tiling.crs)
