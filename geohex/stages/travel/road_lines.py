"""The roads on the ground: the network's and the user's, with their bridges."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from geohex.core.arrays import find, largest_in_group, lookup
from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import cut_corners, lines_through, middles, parts_of, reprojected, vectors_of
from geohex.geo.sphere import LONLAT, to_vectors
from geohex.model.edits import positions
from geohex.model.rules.model import RoadRules
from geohex.model.seen import Seen
from geohex.stages.land.lattice import POINTS, Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.surface import Surface
from geohex.stages.people.towns import Towns
from geohex.stages.travel.borders import Borders
from geohex.stages.travel.road_network import (
    find_passes,
    sides_between,
    without_dead_ends,
    without_triangles,
)
from geohex.stages.travel.seen_roads import join_towns_keeping_seen
from geohex.stages.water.drainage import Drainage
from geohex.stages.water.reaches import Courses


@dataclass(frozen=True)
class RoadPlan:
    """What the user has said about roads, as lines in degrees, and what the party has seen."""

    generate: bool
    added: Shapes
    removed: Shapes
    seen: Seen
    is_paved: Bools | None = None
    """With a year, the hexes whose people built roads."""


@dataclass(frozen=True)
class Roads:
    borders: Borders
    sides: Bools
    drawn_sides: Bools
    """The sides that only a road of the user's crosses."""
    turned_sides: tuple[Bools, Bools]
    """The sides that were given a road for the sake of the seen hexes, and those denied one."""
    has_road: Bools
    is_crossroads: Bools
    is_pass: Bools
    bridge_at: Floats
    """A unit vector for each hex, NaN without a bridge."""
    lines: Shapes
    """The stretches whose middles lie in the region, in the grid's CRS."""
    on_road: Bools
    """For each lattice point."""

    @property
    def is_junction(self) -> Bools:
        return self.is_crossroads | self.is_bridge

    @property
    def is_bridge(self) -> Bools:
        return np.isfinite(self.bridge_at[:, 0])


def lay_roads(
    land: Land,
    drainage: Drainage,
    courses: Courses,
    towns: Towns,
    borders: Borders,
    plan: RoadPlan,
    rules: RoadRules,
) -> Roads:
    """Route the roads, add the user's, and find where they meet, bridge rivers and cross passes."""
    grid, surface, elev_ft = land.grid, land.surface, land.terrain.elev_ft
    lattice, has_ctv = borders.lattice, towns.mask(len(grid))
    added, touched = _trace(grid, plan.added)
    added &= surface.is_land[:, None] & lookup(surface.is_land, grid.neighbours, False)
    added = without_triangles(grid, added, np.zeros(added.shape))

    def spared(sides: Bools) -> Bools:
        """Return the roads that the user has not removed, nor left to end nowhere by that."""
        if not len(plan.removed):
            return sides
        left = sides & ~_struck_out(grid, lattice, borders, sides, plan.removed)
        return without_dead_ends(grid, left, has_ctv | touched, rules.reach_hexes)

    routed = np.zeros_like(added)
    turned = routed, routed
    if plan.generate:
        cost_miles = borders.cost_miles
        if plan.is_paved is not None:
            may_pave = plan.is_paved | np.isin(grid.keys, plan.seen.keys)
            cost_miles = np.where(may_pave[:, None] & may_pave[grid.neighbours], cost_miles, np.inf)
        routed, turned = join_towns_keeping_seen(
            grid, towns, cost_miles, plan.seen, touched, spared, rules
        )
    sides = routed | added
    has_road = sides.any(axis=1) | touched & surface.is_land

    # Hamlets just outside the map count for the scattered folk on it, and so do their bridges.
    inner, outer = (
        _draw(grid, surface, lattice, towns, borders, routed & hexes[:, None])
        for hexes in (grid.on_map, ~grid.on_map & grid.beside(grid.on_map))
    )
    given = reprojected(shapely.segmentize(plan.added, 0.05), LONLAT, grid.tiling.crs)
    may_bridge = has_road & ~has_ctv & (drainage.points >= rules.bridge_points) & ~drainage.is_wadi
    bridge_at = _bridges(
        grid, drainage, courses, np.concatenate([inner, outer, given]), may_bridge, rules
    )

    on_road = np.zeros(lattice.is_dry.shape, bool)
    hexes, side = np.nonzero(routed)
    which, _, point = borders.half_ways(hexes, side)
    on_road[lattice.row[hexes[which]], point] = True
    is_pass = find_passes(elev_ft, grid.neighbours, sides, rules)
    if len(plan.seen.keys):
        steps = np.concatenate([plan.seen.road_steps, plan.seen.drawn_steps])
        is_relaid = (sides != sides_between(grid, *find(grid.keys, steps).T)).any(axis=1)
        is_kept = np.isin(grid.keys, plan.seen.keys) & has_road & ~is_relaid
        is_pass = np.where(is_kept, np.isfinite(_seen_at(grid, plan.seen, "pass")[:, 0]), is_pass)
        is_kept &= ~has_ctv
        bridge_at[is_kept] = _seen_at(grid, plan.seen, "bridge")[is_kept]
    lines = np.concatenate([inner, _on_map(grid, given)])
    return Roads(
        borders,
        sides,
        added & ~routed,
        turned,
        has_road,
        (sides.sum(axis=1) >= 3) & ~has_ctv,
        is_pass,
        bridge_at,
        lines[lookup(grid.inside, grid.locate(middles(lines, grid.tiling.crs)), False)],
        on_road,
    )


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


def _struck_out(
    grid: Grid, lattice: Lattice, borders: Borders, routed: Bools, lines: Shapes
) -> Bools:
    """Return the roads that the lines run along, and those that a line inside one hex crosses."""
    along, touched = _trace(grid, lines)
    hexes, side = np.nonzero(routed & (touched & ~(along & routed).any(axis=1))[:, None])
    which, here, there = borders.half_ways(hexes, side)
    ends = lattice.at[lattice.row[hexes[which], None], np.column_stack([here, there])]
    steps = lines_through(ends.reshape(-1, 3), np.arange(2 * len(which)) // 2, grid.tiling.crs)
    strokes = shapely.multilinestrings(reprojected(lines, LONLAT, grid.tiling.crs))
    hit = which[shapely.intersects(steps, strokes)]
    return along | sides_between(grid, hexes[hit], grid.neighbours[hexes[hit], side[hit]])


def _draw(
    grid: Grid, surface: Surface, lattice: Lattice, towns: Towns, borders: Borders, sides: Bools
) -> Shapes:
    """Return the ways over these sides, in or beside the region, as smooth stretches.

    A stretch ends at a junction or a town.
    """
    hexes, side = np.nonzero(sides)
    if not len(hexes):
        return np.empty(0, object)
    which, here, there = borders.half_ways(hexes, side)
    first = lattice.row[hexes] * POINTS
    beyond = grid.neighbours[hexes, side]
    gate = borders.gate[hexes, side]
    twin = lattice.row[beyond] * POINTS + borders.gate[beyond, grid.back_sides[hexes, side]]
    start = np.where(
        here == gate[which], np.minimum(first + gate, twin)[which], first[which] + here
    )
    steps = np.unique(np.column_stack([start, first[which] + there]), axis=0)

    # Shapely's line_merge chains the steps into stretches. It joins lines whose ends are equal, so
    # each lattice point is passed as the coordinates (its index, 0). A town's hub gets a new
    # second coordinate each time, which stops stretches from being chained through the town.
    town_hubs = lattice.row[towns.hex] * POINTS + borders.hub[lattice.row[towns.hex]]
    apart = np.isin(steps, town_hubs) * np.arange(1, steps.size + 1).reshape(-1, 2)
    merged = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(steps, apart)))
    xy, line = shapely.get_coordinates(shapely.get_parts(merged), return_index=True)
    point = xy[:, 0].astype(np.intp)
    is_near = np.isin(line, line[grid.rings_out[lattice.hexes[point // POINTS]] <= 1])
    at, line = lattice.at.reshape(-1, 3)[point[is_near]], line[is_near]
    line = np.unique(line, return_inverse=True)[1]
    for _ in range(2):
        at, line = cut_corners(at, line, partial(_stays_dry, grid, surface))
    return lines_through(at, line, grid.tiling.crs)


def _stays_dry(grid: Grid, surface: Surface, bend: Floats, before: Floats, after: Floats) -> Bools:
    """Return the bends whose short cut, from `before` to `after`, is all on land."""
    has_water = surface.land_fraction < 1
    risky = np.flatnonzero(lookup(has_water | grid.beside(has_water), grid.locate(bend), True))
    stays_dry = np.ones(len(bend), bool)
    for share in (0.25, 0.5, 0.75):
        probe = before[risky] * share + after[risky] * (1 - share)
        stays_dry[risky] &= surface.is_dry(grid, probe, grid.locate(probe))
    return stays_dry


def _bridges(
    grid: Grid,
    drainage: Drainage,
    courses: Courses,
    roads: Shapes,
    may_bridge: Bools,
    rules: RoadRules,
) -> Floats:
    """Return where a drawn road crosses a drawn large river."""
    is_large = ((drainage.points[courses.hexes] >= rules.bridge_points) & ~courses.is_side)[
        courses.line
    ]
    rivers = lines_through(
        courses.at[is_large],
        np.unique(courses.line[is_large], return_inverse=True)[1],
        grid.tiling.crs,
    )
    road, river = shapely.STRtree(rivers).query(roads, "intersects")
    at = vectors_of(shapely.intersection(roads[road], rivers[river]), grid.tiling.crs)
    crossing = np.where(may_bridge, largest_in_group(grid.locate(at), at[:, 2], len(grid)), -1)
    return np.vstack([at, np.full(3, np.nan)])[crossing]


def _on_map(grid: Grid, lines: Shapes) -> Shapes:
    """Return the user's lines, split where they meet, within the map."""
    if not len(lines):
        return lines
    network = parts_of(np.array([shapely.union_all(lines)]), 1)[0]
    stretches = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(network)))
    stretch, hexes = grid.meeting(stretches)
    near = stretches[np.unique(stretch[grid.inside[hexes]])]
    return parts_of(np.array([grid.clipped(line) for line in near], object), 1)[0]
