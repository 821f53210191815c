"""Laying the recorded roads, and the tracks over passes, across the hexes between their stages."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import count_off, find, largest_in_group, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.geo.sphere import distance_km, normalised
from geohex.model.rules.model import RoadRules
from geohex.model.world import Ways

_LEG_HEXES = 4
"""A longer leg is cut up, so that no road depends on ground beyond the margin."""
_POINTS_A_HEX = 12


@dataclass(frozen=True)
class Legs:
    """The straight legs of the ways near a grid, and the passes on it."""

    ways: Ways
    at: Floats
    """Shaped (legs, 2, 3): where each begins and ends."""
    way: Ints
    is_stage: Bools
    """Shaped (legs, 2): the ends that are recorded, and not cuts in a long leg."""
    ends: Ints
    """The hexes in which a way begins or ends."""
    breaks: Ints
    """A hex every few along each way, where its line is broken if nothing else breaks it."""
    pass_name: Texts
    """For each hex."""
    pass_at: Floats

    @property
    def has_pass(self) -> Bools:
        return self.pass_name.astype(bool)

    def points(self) -> Floats:
        """Return positions close together along every leg."""
        share = np.linspace(0, 1, _LEG_HEXES * _POINTS_A_HEX)[:, None, None]
        return normalised(self.at[:, 0] * (1 - share) + self.at[:, 1] * share).reshape(-1, 3)


def find_legs(grid: Grid, is_land: Bools, ways: Ways) -> Legs:
    """Return the legs that touch the grid. Of two passes in a hex, that of the greater way counts."""
    hexes, leg_km = grid.locate(ways.at), _LEG_HEXES * grid.tiling.hex_km
    is_leg = ways.way[:-1] == ways.way[1:]
    step_km = distance_km(ways.at[:-1], ways.at[1:]) * is_leg
    middle = normalised(grid.centres.sum(axis=0) + 1e-9)
    reach_km = distance_km(grid.centres, middle).max() + step_km
    first = np.flatnonzero(is_leg & (distance_km(ways.at[:-1], middle) <= reach_km))
    parts = np.ceil(step_km[first] / leg_km).astype(np.intp)
    leg, part = count_off(parts)
    first, share = first[leg], np.column_stack([part, part + 1]) / parts[leg, None]
    at = normalised(
        ways.at[first, None] * (1 - share[..., None]) + ways.at[first + 1, None] * share[..., None]
    )
    leg_hexes = grid.locate(at.reshape(-1, 3)).reshape(-1, 2)
    is_near = (leg_hexes >= 0).any(axis=1)

    km = np.append(0, np.cumsum(step_km))[: len(ways.way)]
    km -= km[np.searchsorted(ways.way, ways.way)]
    laps = np.round(km[first, None] + share * step_km[first, None], 3) // leg_km
    is_end = (np.diff(ways.way, prepend=-1) > 0) | (np.diff(ways.way, append=len(ways.name)) > 0)
    is_pass = ways.pass_name.astype(bool) & lookup(is_land, hexes, False)
    merit = 2 * ways.name.astype(bool) - ways.rank
    summit = largest_in_group(np.where(is_pass, hexes, -1), merit[ways.way], len(grid))
    return Legs(
        ways,
        at[is_near],
        ways.way[first[is_near]],
        share[is_near] % 1 == 0,
        np.unique(hexes[is_end & lookup(is_land, hexes, False)]),
        np.setdiff1d(leg_hexes[laps[:, 0] < laps[:, 1], 1], -1),
        lookup(ways.pass_name, summit, None),
        np.vstack([ways.at, np.full(3, np.nan)])[summit],
    )


def lay_legs(grid: Grid, legs: Legs, cost_miles: Floats, rules: RoadRules) -> Ints:
    """Return, shaped (hexes, 6), the last of the ways that crosses each side, or -1."""
    hex_km, way = grid.tiling.hex_km, np.full(cost_miles.shape, -1)
    start, end = _footholds(grid, legs, cost_miles).T
    apart = distance_km(grid.centres[start], grid.centres[end]) / hex_km
    is_laid = (start >= 0) & (end >= 0) & (start != end)
    # Most legs are short, and need only a short search.
    for reach in np.unique(np.round(apart[is_laid])):
        these = np.flatnonzero(is_laid & (np.round(apart) == reach))
        starts, source = np.unique(start[these], return_inverse=True)
        max_miles = 2 * rules.max_cost_hexes * hex_km / KM_PER_MILE
        reached = search(grid, starts, cost_miles, max_miles, (reach + 1.2) * hex_km)
        rows = find(reached.source * len(grid) + reached.hex, source * len(grid) + end[these])
        path, here, there = reached.steps(rows[rows >= 0])
        side = (grid.neighbours[here] == there[:, None]).argmax(axis=1)
        for sides in ((here, side), (there, grid.back_sides[here, side])):
            np.maximum.at(way, sides, legs.way[these[rows >= 0]][path])
    return way


def _footholds(grid: Grid, legs: Legs, cost_miles: Floats) -> Ints:
    """Return the hexes of each leg's ends. A cut, or a stage afloat, moves to easy ground beside it."""
    at = legs.at.reshape(-1, 3)
    hexes = grid.locate(at)
    around = np.column_stack([hexes, grid.neighbours[hexes]])
    through_miles = lookup(np.sort(cost_miles, axis=1)[:, 0], around, np.inf)
    off_miles = distance_km(grid.centres[around], at[:, None]) / KM_PER_MILE
    is_stage = legs.is_stage.reshape(-1, 1)
    effort = off_miles + np.where(is_stage & (through_miles < np.inf), 0, through_miles)
    best = around[np.arange(len(at)), effort.argmin(axis=1)]
    return np.where((hexes >= 0) & (effort.min(axis=1) < np.inf), best, -1).reshape(-1, 2)
