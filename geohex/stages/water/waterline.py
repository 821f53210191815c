"""The waterline inside each hex, as straight segments."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.sphere import LONLAT, distance_km, project, to_vectors
from geohex.stages.land.surface import Surface


@dataclass(frozen=True)
class Waterline:
    """Segments in order along each ring, with their ends as unit vectors."""

    start: Floats
    end: Floats
    hex: Ints
    shore_hex: Ints
    """The land hex whose shore it is: its own, or for a cape in a water hex the nearest neighbour."""
    side_is_wet: Bools
    """For each side of each hex, whether any of it is water."""


def trace_waterline(grid: Grid, surface: Surface) -> Waterline:
    """Split the outline of each hex's land into waterline and hex border."""
    crs, mixed = grid.tiling.crs, np.flatnonzero(surface.is_mixed)
    parts, owner = shapely.get_parts(surface.land[mixed], return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    first = np.flatnonzero((ring[:-1] == ring[1:]) & (xy[:-1] != xy[1:]).any(axis=1))
    hexes = mixed[owner[part[ring[first]]]]
    # A segment is on the hex's border if a small step to one side of it leaves the hex.
    middle, across = (xy[first] + xy[first + 1]) / 2, (xy[first + 1] - xy[first])[:, ::-1] * [1, -1]
    across *= (1e-8 if crs == LONLAT else 1e-3) / np.hypot(*across.T)[:, None]
    shapely.prepare(grid.polygons[mixed])
    is_shore = np.logical_and(
        *(
            shapely.contains_xy(grid.polygons[hexes], *point.T)
            for point in (middle + across, middle - across)
        )
    )
    at = to_vectors(*project(xy[:, 0], xy[:, 1], crs, LONLAT))
    start, end = at[first], at[first + 1]

    following = np.roll(grid.corners, -1, axis=1)
    edge = ~is_shore
    outward = np.cross(following[hexes[edge]], grid.corners[hexes[edge]])
    side = np.einsum("nsx,nx->ns", outward, start[edge] + end[edge])
    side = np.where(outward.any(axis=2), side, -np.inf).argmax(axis=1)
    dry_km = np.bincount(hexes[edge] * 6 + side, distance_km(start[edge], end[edge]), len(grid) * 6)
    side_is_wet = dry_km.reshape(-1, 6) < 0.995 * distance_km(grid.corners, following)
    side_is_wet[surface.land_fraction == 1] = False

    start, end, hexes = start[is_shore], end[is_shore], hexes[is_shore]
    afloat = np.flatnonzero(~surface.is_land[hexes])
    shore_hex = hexes.copy()
    shore_hex[afloat] = nearest_neighbour(
        grid, hexes[afloat], start[afloat] + end[afloat], surface.is_land
    )
    return Waterline(start, end, hexes, shore_hex, side_is_wet)


def nearest_neighbour(grid: Grid, hexes: Ints, at: Floats, among: Bools) -> Ints:
    """Return the neighbour of each hex, from those in `among`, that is nearest a position; or -1."""
    around = grid.neighbours[hexes]
    fits = lookup(among, around, False)
    closeness = np.where(fits, np.einsum("nsx,nx->ns", grid.centres[around], at), -np.inf)
    return np.where(fits.any(axis=1), around[np.arange(len(hexes)), closeness.argmax(axis=1)], -1)
