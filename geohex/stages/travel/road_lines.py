"""The roads on the ground: the network's and the user's, with their bridges."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import shapely

from geohex.core.arrays import find, lookup
from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import lines_through, middles, parts_of, reprojected
from geohex.geo.sphere import LONLAT, to_vectors
from geohex.model.edits import positions
from geohex.model.rules import Rules
from geohex.model.rules.model import RoadRules
from geohex.model.seen import Seen
from geohex.model.world import Features, Ways
from geohex.stages.land.result import Land
from geohex.stages.people.towns import Towns
from geohex.stages.travel.borders import Borders
from geohex.stages.travel.crossings import Meetings, large_bridges, meet_rivers
from geohex.stages.travel.road_drawing import draw_steps, steps_of
from geohex.stages.travel.road_network import (
    HIGHWAY,
    LANE,
    Network,
    find_passes,
    find_saddles,
    join_towns,
    sides_between,
    without_dead_ends,
    without_triangles,
)
from geohex.stages.travel.seen_roads import keeping_seen
from geohex.stages.travel.ways import Legs
from geohex.stages.water.drainage import Drainage
from geohex.stages.water.reaches import Courses


@dataclass(frozen=True)
class RoadPlan:
    """What the user has said about roads, as lines in degrees, and what the party has seen."""

    generate: bool
    added: Shapes
    removed: Shapes
    seen: Seen
    is_paved: Bools | bool = True
    """With a year, the hexes whose people built roads."""
    ways: Ways = field(default_factory=Ways.none)
    bridges: Features = field(default_factory=Features.none)
    """Those that are recorded, at their towns."""


@dataclass(frozen=True)
class Stretches:
    """The stretches of road whose middles lie in the region."""

    lines: Shapes
    """In the grid's CRS."""
    name: Texts
    rank: Ints
    is_yours: Bools


@dataclass(frozen=True)
class Roads:
    borders: Borders
    sides: Bools
    drawn_sides: Bools
    """The sides that only a road of the user's crosses."""
    turned_sides: tuple[Bools, Bools]
    """The sides that were given a road for the sake of the seen hexes, and those denied one."""
    has_road: Bools
    road_name: Texts
    is_crossroads: Bools
    pass_kind: Ints
    """Indexes into `PASS_KINDS`, or -1."""
    pass_name: Texts
    bridge_at: Floats
    """A unit vector for each hex, NaN without one of the post's bridges."""
    meetings: Meetings
    stretches: Stretches
    on_road: Bools
    """For each lattice point."""

    @property
    def is_junction(self) -> Bools:
        return self.is_crossroads | self.is_bridge

    @property
    def is_bridge(self) -> Bools:
        return np.isfinite(self.bridge_at[:, 0])

    @property
    def is_pass(self) -> Bools:
        return self.pass_kind >= 0


def lay_roads(
    land: Land,
    drainage: Drainage,
    courses: Courses,
    towns: Towns,
    borders: Borders,
    legs: Legs,
    plan: RoadPlan,
    rules: Rules,
) -> Roads:
    """Route the roads, add the user's, and find where they meet, bridge rivers and cross passes."""
    grid, surface, elev_ft = land.grid, land.surface, land.terrain.elev_ft
    lattice, has_ctv, seen = borders.lattice, towns.mask(len(grid)), plan.seen
    added, touched = _trace(grid, plan.added)
    added &= surface.is_land[:, None] & lookup(surface.is_land, grid.neighbours, False)
    added = without_triangles(grid, added, np.zeros(added.shape))
    network, turned = _route(grid, towns, borders, legs, plan, touched, rules.roads)
    sides = network.sides | added
    has_road = sides.any(axis=1) | touched & surface.is_land

    road = np.where(network.sides, 2 * (network.way + 1) + network.is_highway, -1)
    breaks = legs.breaks[~has_ctv[legs.breaks] & (network.way[legs.breaks] >= 0).any(axis=1)]
    steps = steps_of(grid, borders, road, has_ctv | touched, breaks)
    # Hamlets just outside the map count for the scattered folk on it, and so do their bridges.
    (inner, number), (outer, outer_number) = (
        draw_steps(grid, surface, borders, steps, hexes, towns.hex)
        for hexes in (grid.on_map, ~grid.on_map & grid.beside(grid.on_map))
    )
    given = reprojected(shapely.segmentize(plan.added, 0.05), LONLAT, grid.tiling.crs)
    lines = np.concatenate([inner, outer, given])
    ranks = _ranks(np.append(number, outer_number), len(given))
    meetings = meet_rivers(
        grid, drainage, courses, lines, ranks, towns.at[has_road[towns.hex]], rules
    )
    may_bridge = has_road & ~has_ctv & (drainage.points >= rules.roads.bridge_points)
    bridge_at = large_bridges(meetings, may_bridge & ~drainage.is_wadi, rules.roads)

    on_road = np.zeros(lattice.is_dry.shape, bool)
    on_road.ravel()[steps.ends] = True
    has_summit = (borders.pass_point >= 0) & on_road[np.arange(len(on_road)), borders.pass_point]
    is_named = lattice.spread(has_summit, False)
    is_pass = is_named | find_passes(elev_ft, grid.neighbours, sides, rules.roads)
    if len(seen.keys):
        old = sides_between(
            grid, *find(grid.keys, np.vstack([seen.road_steps, seen.drawn_steps])).T
        )
        is_kept = np.isin(grid.keys, seen.keys) & has_road & (sides == old).all(axis=1)
        is_pass = np.where(is_kept, np.isfinite(_seen_at(grid, seen, "pass")[:, 0]), is_pass)
        bridge_at[is_kept & ~has_ctv] = _seen_at(grid, seen, "bridge")[is_kept & ~has_ctv]
    is_valley = ~find_saddles(elev_ft, grid.neighbours, sides) | (drainage.points > 1)
    is_defile = is_valley & ~is_named
    return Roads(
        borders,
        sides,
        added & ~network.sides,
        turned,
        has_road,
        lookup(legs.ways.name, np.where(network.sides, network.way, -1).max(axis=1), None),
        (sides.sum(axis=1) >= 3) & ~has_ctv,
        np.where(is_pass, is_defile, -1),
        np.where(is_pass & is_named, legs.pass_name, np.array(None)),
        bridge_at,
        meetings,
        _stretches(grid, inner, number, _on_map(grid, given), legs.ways),
        on_road,
    )


def _route(
    grid: Grid,
    towns: Towns,
    borders: Borders,
    legs: Legs,
    plan: RoadPlan,
    is_drawn: Bools,
    rules: RoadRules,
) -> tuple[Network, tuple[Bools, Bools]]:
    """Return the roads that are not the user's, and the sides that the seen hexes have turned."""
    if not plan.generate:
        nothing = np.zeros(grid.neighbours.shape, bool)
        return Network(nothing, nothing, np.full(nothing.shape, -1)), (nothing, nothing)
    may_pave = plan.is_paved | np.isin(grid.keys, plan.seen.keys)
    route = partial(join_towns, grid, towns, legs, may_pave, rules)
    free = route(borders.cost_miles)
    is_end = towns.mask(len(grid)) | is_drawn | (free.way >= 0).any(axis=1)

    def spared(sides: Bools) -> Bools:
        """Return the roads that the user has not removed, nor left to end nowhere by that."""
        if not len(plan.removed):
            return sides
        left = sides & ~_struck_out(grid, borders, sides, plan.removed)
        return without_dead_ends(grid, left, is_end, rules.reach_hexes)

    sides, turned = keeping_seen(
        grid, towns, free.sides, route, borders.cost_miles, plan.seen, is_end, spared, rules
    )
    return replace(free, sides=sides), turned


def _ranks(numbers: Ints, yours: int) -> Ints:
    """Return the ranks of the routed roads of these numbers, and then of the user's."""
    return np.append(np.where(numbers % 2, HIGHWAY, LANE), np.full(yours, HIGHWAY))


def _stretches(grid: Grid, routed: Shapes, numbers: Ints, yours: Shapes, ways: Ways) -> Stretches:
    lines = np.append(routed, yours)
    name = np.append(lookup(ways.name, numbers // 2 - 1, None), np.full(len(yours), None))
    is_yours = np.arange(len(lines)) >= len(routed)
    shown = lookup(grid.inside, grid.locate(middles(lines, grid.tiling.crs)), False)
    return Stretches(lines[shown], name[shown], _ranks(numbers, len(yours))[shown], is_yours[shown])


def _seen_at(grid: Grid, seen: Seen, kind: str) -> Floats:
    """Return where each hex had a site of this kind, or NaN."""
    rows, at = seen.sites[seen.sites["kind"] == kind], np.full((len(grid) + 1, 3), np.nan)
    at[find(grid.keys, rows["key"].to_numpy())] = positions(rows)
    return at[:-1]


def _trace(grid: Grid, lines: Shapes) -> tuple[Bools, Bools]:
    """Return the sides and the hexes that lines in degrees cross."""
    step_deg = grid.tiling.hex_km / 40 / KM_PER_DEGREE
    xy, line = shapely.get_coordinates(shapely.segmentize(lines, step_deg), return_index=True)
    hexes = grid.locate(to_vectors(*xy.T))
    onward = line[:-1] == line[1:]
    return sides_between(grid, hexes[:-1][onward], hexes[1:][onward]), np.isin(
        np.arange(len(grid)), hexes
    )


def _struck_out(grid: Grid, borders: Borders, routed: Bools, lines: Shapes) -> Bools:
    """Return the roads that the lines run along, and those that a line inside one hex crosses."""
    lattice, (along, touched) = borders.lattice, _trace(grid, lines)
    hexes, side = np.nonzero(routed & (touched & ~(along & routed).any(axis=1))[:, None])
    which, here, there = borders.half_ways(hexes, side)
    ends = lattice.at[lattice.row[hexes[which], None], np.column_stack([here, there])]
    steps = lines_through(ends.reshape(-1, 3), np.arange(2 * len(which)) // 2, grid.tiling.crs)
    strokes = shapely.multilinestrings(reprojected(lines, LONLAT, grid.tiling.crs))
    hit = which[shapely.intersects(steps, strokes)]
    return along | sides_between(grid, hexes[hit], grid.neighbours[hexes[hit], side[hit]])


def _on_map(grid: Grid, lines: Shapes) -> Shapes:
    """Return the user's lines, split where they meet, within the map."""
    if not len(lines):
        return lines
    network = parts_of(np.array([shapely.union_all(lines)]), 1)[0]
    stretches = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(network)))
    stretch, hexes = grid.meeting(stretches)
    near = stretches[np.unique(stretch[grid.inside[hexes]])]
    return parts_of(np.array([grid.clipped(line) for line in near], object), 1)[0]
