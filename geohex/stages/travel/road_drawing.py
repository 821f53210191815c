"""Drawing the routed roads as smooth lines, over the passes and saddles."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from geohex.core.arrays import find, largest_in_group, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import cut_corners, lines_through
from geohex.stages.land.lattice import POINTS
from geohex.stages.land.surface import Surface
from geohex.stages.travel.borders import Borders
from geohex.stages.travel.saddles import is_rugged, saddles_near


@dataclass(frozen=True)
class Steps:
    """The lattice links that roads follow. A point is its row times `POINTS`, plus its number."""

    ends: Ints
    """Shaped (steps, 2)."""
    road: Ints
    """The greatest of the numbers of the sides that it leads to."""
    breaks: Ints
    """The points at which a stretch must end."""


def steps_of(grid: Grid, borders: Borders, road: Ints, is_stop: Bools, breaks: Ints) -> Steps:
    """Return the steps from the hubs to the sides that have a `road` number.

    Roads that meet short of the hub go on to it only where `is_stop`. A stretch ends in each of
    the hexes in `breaks`.
    """
    lattice, (hexes, side) = borders.lattice, np.nonzero(road >= 0)
    which, here, there = borders.half_ways(hexes, side)
    first, beyond = lattice.row[hexes] * POINTS, grid.neighbours[hexes, side]
    gate = borders.gate[hexes, side]
    twin = lattice.row[beyond] * POINTS + borders.gate[beyond, grid.back_sides[hexes, side]]
    shared_gate = np.minimum(first + gate, twin)
    start = np.where(here == gate[which], shared_gate[which], first[which] + here)
    pairs = np.column_stack([start, first[which] + there])
    ends, step, uses = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    best = largest_in_group(step, road[hexes, side][which], len(ends))
    home = hexes[which[best]]
    is_spur = (uses > 1) & (uses == (road[home] >= 0).sum(axis=1)) & ~is_stop[home]
    is_first = np.diff(hexes, prepend=-1) > 0
    return Steps(
        ends[~is_spur],
        road[hexes, side][which[best]][~is_spur],
        shared_gate[is_first & np.isin(hexes, breaks)],
    )


def draw_steps(
    grid: Grid, surface: Surface, borders: Borders, steps: Steps, among: Bools, towns: Ints
) -> tuple[Shapes, Ints]:
    """Return the stretches in the hexes `among` that come near the region, and their roads' numbers.

    A stretch ends at a junction or a town, and where its road's number changes.
    """
    lattice = borders.lattice
    is_drawn = among[lattice.hexes[steps.ends[:, 1] // POINTS]]
    ends, road = steps.ends[is_drawn], steps.road[is_drawn]
    if not len(ends):
        return np.empty(0, object), road
    # Shapely's line_merge joins lines whose ends are equal. So each point is passed as its index and
    # its road's number, and one at which stretches must end gets a new number each time.
    points, meeting = np.unique(ends, return_counts=True)
    hubs = lattice.row[towns] * POINTS + borders.hub[lattice.row[towns]]
    is_end = np.isin(ends, np.concatenate([hubs, steps.breaks, points[meeting > 2]]))
    numbers = np.where(is_end, -np.arange(1, ends.size + 1).reshape(-1, 2), road[:, None])
    merged = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(ends, numbers)))
    xy, line = shapely.get_coordinates(shapely.get_parts(merged), return_index=True)
    point = xy[:, 0].astype(np.intp)
    is_near = np.isin(line, line[grid.rings_out[lattice.hexes[point // POINTS]] <= 1])
    _, first, line = np.unique(line[is_near], return_index=True, return_inverse=True)
    point = point[is_near]
    keys = np.sort(ends, axis=1) @ [lattice.is_dry.size, 1]
    opening = np.sort([point[first], point[first + 1]], axis=0).T @ [lattice.is_dry.size, 1]
    road = road[np.argsort(keys)][find(np.sort(keys), opening)]

    at, fixed = _over_saddles(grid, surface, borders, point, line)
    for _ in range(2):
        at, line = cut_corners(at, line, partial(_may_cut, grid, surface, fixed))
    return lines_through(at, line, grid.tiling.crs), road


def _over_saddles(
    grid: Grid, surface: Surface, borders: Borders, point: Ints, line: Ints
) -> tuple[Floats, Floats]:
    """Return the points' positions, with each summit moved to its saddle; and those and the passes."""
    lattice = borders.lattice
    at, rows = lattice.at.reshape(-1, 3)[point], point // POINTS
    is_fixed = borders.pass_point[rows] == point % POINTS
    if borders.detail_m is None:
        return at, at[is_fixed]
    height_m = lattice.height_m.ravel()[point]
    top = 1 + np.flatnonzero(
        (line[:-2] == line[2:])
        & (height_m[1:-1] > height_m[:-2])
        & (height_m[1:-1] >= height_m[2:])
    )
    top = top[is_rugged(lattice)[rows[top]] & ~is_fixed[top]]
    step_km = borders.step_miles * KM_PER_MILE
    spots, effort_m = saddles_near(at[top - 1], at[top], at[top + 1], borders.detail_m, step_km)
    # The road keeps to the land of the hexes that it was routed through.
    hexes = grid.locate(spots.reshape(-1, 3))
    is_dry = surface.is_dry(grid, spots.reshape(-1, 3), hexes).reshape(effort_m.shape)
    own = lattice.hexes[rows[top[:, None] + [-1, 1]]]
    is_own = (hexes.reshape(effort_m.shape)[..., None] == own[:, None]).any(axis=2)
    best = np.where(is_dry & is_own, effort_m, np.inf).argmin(axis=1)
    at[top], is_fixed[top] = spots[np.arange(len(top)), best], True
    return at, at[is_fixed]


def _may_cut(
    grid: Grid, surface: Surface, fixed: Floats, bend: Floats, before: Floats, after: Floats
) -> Bools:
    """Return the bends that are not `fixed`, and whose short cut is all on land."""
    has_water = surface.land_fraction < 1
    risky = np.flatnonzero(lookup(has_water | grid.beside(has_water), grid.locate(bend), True))
    may_cut = ~np.isin(bend[:, 0], fixed[:, 0])
    for share in (0.25, 0.5, 0.75):
        probe = before[risky] * share + after[risky] * (1 - share)
        may_cut[risky] &= surface.is_dry(grid, probe, grid.locate(probe))
    return may_cut
