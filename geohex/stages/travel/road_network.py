"""Which hexes the roads join, and their crossroads and passes."""

import numpy as np

from geohex.core.arrays import count_off, find, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.model.rules.model import RoadRules
from geohex.stages.people.towns import TOWN, Towns


def join_towns(grid: Grid, towns: Towns, cost_miles: Floats, rules: RoadRules) -> Bools:
    """Return the sides that a road crosses, shaped (hexes, 6).

    Highways join the cities and towns. Then every CTV is joined, at a discount for following a
    highway, so that the lesser roads branch from the trunks.
    """
    highways = _link(grid, towns.hex[towns.kind <= TOWN], cost_miles, rules)
    cost_miles = np.where(highways, cost_miles * rules.trunk_discount, cost_miles)
    near = towns.hex[grid.rings_out[towns.hex] <= rules.reach_hexes + 4]
    return without_triangles(grid, highways | _link(grid, near, cost_miles, rules), cost_miles)


def sides_between(grid: Grid, here: Ints, there: Ints) -> Bools:
    """Return, marked from both hexes, the sides between those of the pairs that are neighbours."""
    sides = np.zeros((len(grid), 6), bool)
    pair, side = np.nonzero(
        (grid.neighbours[here] == there[:, None]) & ((here >= 0) & (there >= 0))[:, None]
    )
    sides[here[pair], side] = sides[there[pair], grid.back_sides[here[pair], side]] = True
    return sides


def without_triangles(grid: Grid, sides: Bools, cost: Floats) -> Bools:
    """Where three neighbours all join each other, drop the dearest of the three roads."""
    hexes, side = np.nonzero(sides & np.roll(sides, -1, axis=1))
    left, right = grid.neighbours[hexes, side], grid.neighbours[hexes, (side + 1) % 6]
    far_side = (grid.neighbours[left] == right[:, None]).argmax(axis=1)
    far = np.where(sides[left, far_side], cost[left, far_side], -np.inf)
    near = np.maximum(cost[hexes, side], cost[hexes, (side + 1) % 6])
    drop = (far > near) | (far == near) & (hexes < np.minimum(left, right))
    return sides & ~sides_between(grid, left[drop], right[drop])


def without_dead_ends(grid: Grid, sides: Bools, is_end: Bools, steps: int) -> Bools:
    """Take back, by up to `steps` hexes, each road that stops anywhere but in an `is_end` hex."""
    for _ in range(steps):
        hexes, side = np.nonzero(sides & ((sides.sum(axis=1) == 1) & ~is_end)[:, None])
        sides = sides & ~sides_between(grid, hexes, grid.neighbours[hexes, side])
    return sides


def find_passes(elev_ft: Floats, neighbours: Ints, sides: Bools, rules: RoadRules) -> Bools:
    """Return the hexes where a road has a much higher neighbour on its left and on its right."""
    is_high = lookup(elev_ft, neighbours, np.nan) - elev_ft[:, None] >= rules.pass_ft
    is_pass = np.zeros(len(elev_ft), bool)
    for enters in range(6):
        for leaves in range(enters + 2, 6):
            left = is_high[:, enters + 1 : leaves].any(axis=1)
            right = is_high[:, :enters].any(axis=1) | is_high[:, leaves + 1 :].any(axis=1)
            is_pass |= sides[:, enters] & sides[:, leaves] & left & right
    return is_pass


def _link(grid: Grid, towns: Ints, cost_miles: Floats, rules: RoadRules) -> Bools:
    """Join each two towns, unless going by a third is nearly as good."""
    hex_km = grid.tiling.hex_km
    max_miles = rules.max_cost_hexes * hex_km / KM_PER_MILE
    reached = search(grid, towns, cost_miles, max_miles, (rules.reach_hexes + 0.2) * hex_km)
    target = find(towns, reached.hex)
    rows = np.flatnonzero((target >= 0) & (target != reached.source))
    a, b, cost = reached.source[rows], target[rows], reached.cost[rows]

    # Try each link a–b against every cheaper link a–c, and look up c–b.
    by_cost = np.lexsort((cost, a))
    starts, direct = np.searchsorted(a, a), np.flatnonzero(a < b)
    link, place = count_off((np.argsort(by_cost) - starts)[direct])
    link = direct[link]
    first = by_cost[starts[link] + place]
    link, first = link[cost[first] < cost[link]], first[cost[first] < cost[link]]
    second = lookup(cost, find(a * len(towns) + b, b[first] * len(towns) + b[link]), np.inf)
    needless = (second < cost[link]) & (cost[first] + second < rules.detour * cost[link])
    return sides_between(grid, *reached.paths(rows[np.setdiff1d(direct, link[needless])]))
