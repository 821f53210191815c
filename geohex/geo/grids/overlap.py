"""Cutting polygons by the cells of a grid."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import gathered, mended, only, parts_of
from geohex.geo.sphere import LONLAT

_BLOCK_HEXES = 8


@dataclass(frozen=True)
class Overlap:
    """One row for each hex and shape that share ground."""

    hex: Ints
    shape: Ints
    piece: Shapes
    fraction: Floats

    def where(self, keep: Bools) -> "Overlap":
        return Overlap(self.hex[keep], self.shape[keep], self.piece[keep], self.fraction[keep])

    def largest(self, hexes: int) -> Ints:
        """Return the shape that covers most of each hex, or -1."""
        return lookup(self.shape, largest_in_group(self.hex, self.fraction, hexes), -1)

    def by_hex(self, hexes: int) -> Shapes:
        """Return all the pieces in each hex, as one multipolygon."""
        parts, row = parts_of(self.piece, 2)
        whole = gathered(parts, self.hex[row], hexes, 2)
        # Two lakes may touch or overlap.
        several = np.bincount(self.hex, minlength=hexes) > 1
        whole[several] = only(mended(whole[several]), 2)
        return whole


def overlap(grid: Grid, shapes: Shapes) -> Overlap:
    """Intersect the hexes with polygons in the grid's CRS."""
    per_km = 1 / KM_PER_DEGREE if grid.tiling.crs == LONLAT else 1000
    return overlap_cells(grid.polygons, grid.tree, shapes, grid.tiling.hex_km * per_km)


def overlap_cells(
    polygons: Shapes, tree: shapely.STRtree, shapes: Shapes, across: float | None = None
) -> Overlap:
    """As `overlap`, for any cells of about one size. `tree` indexes them.

    If that size is given, the last digits of a piece do not depend on which other cells there are.
    """
    shapely.prepare(shapes)
    shape, hexes = tree.query(shapes, "intersects") if len(shapes) else np.empty((2, 0), int)
    piece, fraction = polygons[hexes], np.ones(len(hexes))
    cut = np.flatnonzero(~shapely.contains_properly(shapes[shape], piece))
    # A continent has too many vertices to cut with each hex. Cut it into blocks first.
    bounds = shapely.bounds(piece[cut])
    block_size = _BLOCK_HEXES * (across or np.sqrt(shapely.area(polygons[len(polygons) // 2])))
    blocks = np.column_stack([shape[cut], bounds[:, :2] // block_size]).astype(np.int64)
    _, first, block = np.unique(
        blocks @ [1 << 40, 1 << 20, 1], return_index=True, return_inverse=True
    )
    low, high = np.full((len(first), 2), np.inf), np.full((len(first), 2), -np.inf)
    np.minimum.at(low, block, bounds[:, :2] - block_size / 100)
    np.maximum.at(high, block, bounds[:, 2:] + block_size / 100)
    near = shapes[shape[cut][first]]
    large = shapely.get_num_coordinates(near) > 400
    near[large] = only(
        shapely.intersection(near[large], shapely.box(*low[large].T, *high[large].T)), 2
    )
    piece[cut] = shapely.intersection(near[block], piece[cut])
    fraction[cut] = shapely.area(piece[cut]) / shapely.area(polygons[hexes[cut]])
    order = np.lexsort((shape, hexes))
    return Overlap(hexes[order], shape[order], piece[order], fraction[order]).where(
        fraction[order] > 1e-7
    )
