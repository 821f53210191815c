"""Routing roads so that each hex that the party has seen keeps the roads that it had."""

from collections.abc import Callable

import numpy as np

from geohex.core.arrays import find, largest_in_group, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.model.rules.model import RoadRules
from geohex.model.seen import Seen
from geohex.stages.people.towns import Towns
from geohex.stages.travel.road_network import Network, sides_between, without_dead_ends

_DETOURS = 3
"""How often roads are routed again to keep them out of seen hexes. After that they are cut."""


def keeping_seen(
    grid: Grid,
    towns: Towns,
    free: Bools,
    route: Callable[[Floats], Network],
    cost_miles: Floats,
    seen: Seen,
    is_end: Bools,
    spared: Callable[[Bools], Bools],
    rules: RoadRules,
) -> tuple[Bools, tuple[Bools, Bools]]:
    """Change the `free` roads so that a seen hex loses none, and gains one only to a town founded in it.

    `route` routes them again at other costs. `is_end` marks the hexes where a road may end, and
    `spared` takes away those that they removed. Also return the sides that the seen hexes have added
    to the roads' own course, and taken from it. The next build begins with those, so that it changes
    nothing unless something else has changed.
    """
    if not len(seen.keys):
        return spared(free), (np.zeros_like(free),) * 2

    def sides(steps: Ints) -> Bools:
        return sides_between(grid, *find(grid.keys, steps).T) & (cost_miles < np.inf)

    old, added, withheld = map(sides, (seen.road_steps, *seen.turned_steps))
    routed, turned = free & ~withheld | added, added | withheld
    has_town, is_seen = towns.mask(len(grid)), np.isin(grid.keys, seen.keys)
    is_founded = has_town & ~np.isin(grid.keys, seen.towns["key"])
    barred = _sides_of(grid, is_seen & ~is_founded) & ~old & ~(routed & ~spared(routed))
    is_stranded = (routed.sum(axis=1) == 1) & (old.sum(axis=1) != 1) & turned.any(axis=1) & ~is_end
    is_stranded &= grid.on_map
    is_wrong = is_stranded | (routed & barred | old & _sides_of(grid, is_seen) & ~routed).any(
        axis=1
    )
    if is_wrong.any():
        differs = routed ^ _rerouted(
            grid, towns, route, cost_miles, free, old, barred, is_seen, is_end, rules
        )
        # Only the detours that those hexes need are taken.
        while (more := (differs & _sides_of(grid, is_wrong)).any(axis=1) & ~is_wrong).any():
            is_wrong |= more
        routed = routed ^ (differs & _sides_of(grid, is_wrong))
    return spared(routed), (routed & ~free, free & ~routed)


def _rerouted(
    grid: Grid,
    towns: Towns,
    route: Callable[[Floats], Network],
    cost_miles: Floats,
    routed: Bools,
    old: Bools,
    barred: Bools,
    is_seen: Bools,
    is_end: Bools,
    rules: RoadRules,
) -> Bools:
    """Return the roads led round the `barred` sides, with the `old` ones of the seen hexes."""
    # Only the sides round an intruding road are closed, so that far-off roads stay as they were.
    closed = np.zeros_like(barred)
    for _ in range(_DETOURS):
        near = (routed & barred).sum(axis=1) > 0
        if not near.any():
            break
        closed |= barred & _sides_of(grid, near | grid.beside(near))
        routed = route(np.where(closed, np.inf, cost_miles)).sides
    if (routed & barred).any():
        routed = without_dead_ends(grid, routed & ~barred, is_end, rules.reach_hexes)

    # A kept road runs on along its old course until it meets a town or another road.
    kept, is_goal = old & _sides_of(grid, is_seen), towns.mask(len(grid)) | routed.any(axis=1)
    while (onward := old & ~kept & _sides_of(grid, kept.any(axis=1) & ~is_goal)).any():
        kept |= onward
    routed = routed | kept
    # If the town that it led to has gone, it runs on to the nearest.
    ends = np.flatnonzero((routed.sum(axis=1) == 1) & kept.any(axis=1) & ~is_end & grid.on_map)
    max_miles = rules.max_cost_hexes * grid.tiling.hex_km / KM_PER_MILE
    reached = search(grid, ends, np.where(barred | kept, np.inf, cost_miles), max_miles)
    arrives = is_goal[reached.hex] & (reached.cost > 0)
    nearest = largest_in_group(np.where(arrives, reached.source, -1), -reached.cost, len(ends))
    return routed | sides_between(grid, *reached.steps(nearest[nearest >= 0])[1:])


def _sides_of(grid: Grid, hexes: Bools) -> Bools:
    """Return every side of these hexes, marked from both of its hexes."""
    return (hexes[:, None] | lookup(hexes, grid.neighbours, False)) & (grid.neighbours >= 0)
