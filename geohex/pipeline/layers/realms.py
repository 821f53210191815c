"""The `realms` and their `frontiers`, drawn along the sides of hexes."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup
from geohex.core.units import Bools
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import gathered, lines_through, mended, only, parts_of
from geohex.geo.sphere import LONLAT
from geohex.model.frames import frame
from geohex.model.realms import Holdings, Realm
from geohex.stages.people.realms import frontier_sides


def realm_layers(grid: Grid, is_land: Bools, held: Holdings) -> dict[str, GeoDataFrame]:
    """Return both layers. The largest realm is first, and so the first to be lettered."""
    crs, holder = grid.tiling.crs, np.where(grid.inside, held.holder, -1)
    numbers, sizes = np.unique(holder[holder >= 0], return_counts=True)
    numbers = numbers[np.argsort(-sizes, kind="stable")]
    seam = 1e-7 if crs == LONLAT else 0.01
    shapes = [
        shapely.union_all(mended(grid.polygons[holder == n]), grid_size=seam) for n in numbers
    ]
    columns = {field: [getattr(held.realms[n], field) for n in numbers] for field in Realm._fields}
    return {
        "realms": frame("realms", columns, only(np.array(shapes, object), 2), crs),
        "frontiers": _frontiers(grid, is_land, held),
    }


def _frontiers(grid: Grid, is_land: Bools, held: Holdings) -> GeoDataFrame:
    holder, crs = held.holder, grid.tiling.crs
    shown = frontier_sides(grid, is_land, holder) & (holder[:, None] > holder[grid.neighbours])
    hexes, side = np.nonzero(shown & grid.inside[:, None] & grid.inside[grid.neighbours])
    beyond = grid.neighbours[hexes, side]
    pairs, pair = np.unique([holder[hexes], holder[beyond]], axis=1, return_inverse=True)
    ends = grid.corners[hexes[:, None], (side[:, None] + np.arange(2)) % 6]
    sides = lines_through(ends.reshape(-1, 3), np.repeat(np.arange(len(hexes)), 2), crs)
    parts, owner = parts_of(shapely.set_precision(sides, 1e-7 if crs == LONLAT else 0.01), 1)
    lines = shapely.line_merge(gathered(parts, pair.ravel()[owner], pairs.shape[1], 1))
    names = np.array([realm.name for realm in held.realms], object)
    lieges = lookup(np.array(held.lieges(), object), pairs, None)
    columns = {
        "realm": lookup(names, pairs[0], None),
        "neighbour": lookup(names, pairs[1], None),
        "is_inner": lieges[0] == lieges[1],
    }
    return frame("frontiers", columns, only(lines, 1), crs)
