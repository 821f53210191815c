"""Which hexes the roads join, and their crossroads and passes."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import count_off, find, lookup
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.model.rules.model import RoadRules
from geohex.model.terms import ROAD_RANKS
from geohex.stages.people.towns import TOWN, Towns
from geohex.stages.travel.ways import Legs, lay_legs

HIGHWAY, LANE = range(len(ROAD_RANKS))


@dataclass(frozen=True)
class Network:
    """The routed roads. Arrays are shaped (hexes, 6)."""

    sides: Bools
    is_highway: Bools
    way: Ints
    """The recorded road that crosses each side, or -1."""


def join_towns(
    grid: Grid, towns: Towns, legs: Legs, may_pave: Bools, rules: RoadRules, cost_miles: Floats
) -> Network:
    """Return the roads: the recorded ones, and others between the hexes that `may_pave`.

    Highways join the cities and towns. Then every CTV is joined, and each loose end of a way.
    There is a discount for following a road, so that the lesser ones branch from the trunks.
    """
    way, is_paved = lay_legs(grid, legs, cost_miles, rules), may_pave[grid.neighbours]
    is_recorded = lookup(legs.ways.name.astype(bool), way, False)
    cost_miles = np.where(may_pave[:, None] & is_paved | is_recorded, cost_miles, np.inf)

    def favouring(sides: Bools) -> Floats:
        return np.where(sides, cost_miles * rules.trunk_discount, cost_miles)

    highways = _link(grid, towns.hex[towns.kind <= TOWN], favouring(is_recorded), rules)
    trunks = highways | (way >= 0) & (cost_miles < np.inf)
    near = np.union1d(towns.hex, legs.ends[trunks[legs.ends].sum(axis=1) < 2])
    near = near[grid.rings_out[near] <= rules.reach_hexes + 4]
    sides = trunks | _link(grid, near, favouring(trunks), rules)
    sides = without_triangles(grid, sides, favouring(trunks) / np.where(way >= 0, 100, 1))
    # A track over a pass stays only if it leads somewhere on both sides.
    is_end = towns.mask(len(grid)) | is_recorded.any(axis=1)
    sides = without_dead_ends(grid, sides, is_end, rules.reach_hexes)
    is_highway = np.where(is_recorded, lookup(legs.ways.rank, way, 0) == HIGHWAY, highways)
    return Network(sides, is_highway & sides, np.where(is_recorded & sides, way, -1))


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


def find_saddles(elev_ft: Floats, neighbours: Ints, sides: Bools) -> Bools:
    """Return the hexes from which a road goes down two ways."""
    return (sides & (lookup(elev_ft, neighbours, np.nan) < elev_ft[:, None])).sum(axis=1) >= 2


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
    return sides_between(grid, *reached.steps(rows[np.setdiff1d(direct, link[needless])])[1:])
