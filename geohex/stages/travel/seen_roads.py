"""Routing roads so that each hex that the party has seen keeps the roads that it had."""

import numpy as np

from geohex.core.arrays import find, largest_in_group, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.model.rules.model import RoadRules
from geohex.model.seen import Seen
from geohex.stages.people.towns import Towns
from geohex.stages.travel.road_network import join_towns, sides_between, without_dead_ends

_DETOURS = 3
"""How often roads are routed again to keep them out of seen hexes. After that they are cut."""


def join_towns_keeping_seen(
    grid: Grid, towns: Towns, cost_miles: Floats, seen: Seen, rules: RoadRules
) -> Bools:
    """As `join_towns`, but a seen hex loses no road, and gains one only to a town founded in it."""
    routed = join_towns(grid, towns, cost_miles, rules)
    if not len(seen.keys):
        return routed
    has_town, is_seen = towns.mask(len(grid)), np.isin(grid.keys, seen.keys)
    is_founded = has_town & ~np.isin(grid.keys, seen.towns["key"])
    old = sides_between(grid, *find(grid.keys, seen.road_steps).T) & (cost_miles < np.inf)
    barred = _sides_of(grid, is_seen & ~is_founded) & ~old

    # Only the sides round an intruding road are closed, so that far-off roads stay as they were.
    closed = np.zeros_like(barred)
    for _ in range(_DETOURS):
        near = (routed & barred).sum(axis=1) > 0
        if not near.any():
            break
        closed |= barred & _sides_of(grid, near | grid.beside(near))
        routed = join_towns(grid, towns, np.where(closed, np.inf, cost_miles), rules)
    if (routed & barred).any():
        routed = without_dead_ends(grid, routed & ~barred, has_town, rules.reach_hexes)

    # A kept road runs on along its old course until it meets a town or another road.
    kept, is_goal = old & _sides_of(grid, is_seen), has_town | routed.any(axis=1)
    while (onward := old & ~kept & _sides_of(grid, kept.any(axis=1) & ~is_goal)).any():
        kept |= onward
    routed |= kept
    # If the town that it led to has gone, it runs on to the nearest.
    ends = np.flatnonzero((routed.sum(axis=1) == 1) & kept.any(axis=1) & ~has_town & grid.on_map)
    max_miles = rules.max_cost_hexes * grid.tiling.hex_km / KM_PER_MILE
    reached = search(grid, ends, np.where(barred | kept, np.inf, cost_miles), max_miles)
    arrives = is_goal[reached.hex] & (reached.cost > 0)
    nearest = largest_in_group(np.where(arrives, reached.source, -1), -reached.cost, len(ends))
    return routed | sides_between(grid, *reached.paths(nearest[nearest >= 0]))


def _sides_of(grid: Grid, hexes: Bools) -> Bools:
    """Return every side of these hexes, marked from both of its hexes."""
    return (hexes[:, None] | lookup(hexes, grid.neighbours, False)) & (grid.neighbours >= 0)
