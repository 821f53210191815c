"""What lies between two neighbours: whether one can walk or sail, and which river is crossed.

Each land hex has a hub: its town, its pass, or low ground near its recorded road or its middle. The
way to a neighbour is the easiest path over the lattice from hub to hub that crosses no shoreline.
"""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, M_PER_FT, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.raster import Raster
from geohex.model.rules.model import Rules
from geohex.model.terms import VEGETATIONS
from geohex.stages.land.dem_relief import Relief
from geohex.stages.land.lattice import GATES, INNER, LINKS, POINTS, STEPS, STEPS_APART, Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import Cover
from geohex.stages.people.towns import Towns
from geohex.stages.travel.saddles import with_low_ground
from geohex.stages.travel.ways import Legs
from geohex.stages.water.drainage import Drainage, river_points
from geohex.stages.water.reaches import Courses
from geohex.stages.water.result import Water

_ON_WAY_STEPS = 2
"""How far from the straight line of a recorded road the ground is easier."""
_SUMMIT_SHARE = 0.7
"""So much of the climb from a town to its pass counts. Any less, and the valley roads would take it."""
_LINK_BETWEEN = np.full((POINTS, POINTS), -1)
_LINK_BETWEEN[*LINKS.T] = _LINK_BETWEEN[*LINKS.T[::-1]] = np.arange(len(LINKS))


@dataclass(frozen=True)
class Borders:
    """Arrays shaped (hexes, 6) for the sides, and (land hexes, ...) for the lattice."""

    cost_miles: Floats
    """The effort from hub to hub, in miles of open, level ground. Infinite if it cannot be walked."""
    can_sail: Bools
    gate: Ints
    """The lattice point at which the way leaves the hex."""
    toward_hub: Ints
    """For each lattice point, the next one on the way to the hub, or -1."""
    link_river: Ints
    """For each lattice link, the node of the largest river that it crosses, or -1."""
    lattice: Lattice
    """The lattice, with a point moved onto each town and pass."""
    hub: Ints
    pass_point: Ints
    """For each land hex, the lattice point of its named pass, or -1."""
    step_miles: float
    detail_m: Raster | None
    """Heights that are finer than the lattice."""

    @property
    def can_walk(self) -> Bools:
        return self.cost_miles < np.inf

    def half_ways(self, hexes: Ints, sides: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the steps from each side in to the hub: the side's index, and the two points."""
        which, rows, point = np.arange(len(hexes)), self.lattice.row[hexes], self.gate[hexes, sides]
        steps = [np.empty((3, 0), np.intp)]
        while (going := (onward := self.toward_hub[rows, point]) >= 0).any():
            steps.append(np.stack([which, point, onward])[:, going])
            which, rows, point = which[going], rows[going], onward[going]
        which, here, there = np.hstack(steps)
        return which, here, there

    def junctions(self, hexes: Ints, sides: Bools) -> Ints:
        """Return for each hex the lattice point where most ways from the marked sides meet."""
        row, side = np.nonzero(sides)
        which, here, there = self.half_ways(hexes[row], side)
        steps = np.unique((row[which] * POINTS + there) * POINTS + here)
        arrivals = np.bincount(steps // POINTS, minlength=len(hexes) * POINTS).reshape(-1, POINTS)
        return np.where(
            arrivals.max(axis=1) > 1, arrivals.argmax(axis=1), self.hub[self.lattice.row[hexes]]
        )

    def measure(
        self, grid: Grid, drainage: Drainage, hexes: Ints, sides: Ints
    ) -> tuple[Floats, Floats, Ints]:
        """Return the miles, the feet up and down, and the river's node (or -1) of walkable ways."""
        lattice = self.lattice
        ends = np.concatenate([hexes, grid.neighbours[hexes, sides]])
        which, here, there = self.half_ways(
            ends, np.concatenate([sides, grid.back_sides[hexes, sides]])
        )
        rows, way = lattice.row[ends[which]], which % max(len(hexes), 1)
        climb_m = np.abs(lattice.height_m[rows, here] - lattice.height_m[rows, there])
        node = self.link_river[rows, _LINK_BETWEEN[here, there]]
        largest = largest_in_group(way, lookup(drainage.network.area_km2, node, 0), len(hexes))
        miles = np.bincount(way, minlength=len(hexes)) * self.step_miles
        return miles, np.bincount(way, climb_m, len(hexes)) / M_PER_FT, lookup(node, largest, -1)


def survey_borders(
    land: Land,
    water: Water,
    relief: Relief,
    courses: Courses,
    towns: Towns,
    legs: Legs,
    rules: Rules,
) -> Borders:
    """Find the way across each side."""
    grid, surface, cover = land.grid, land.surface, land.cover
    drainage, waterline, lattice = water.drainage, water.waterline, relief.lattice
    step_km = grid.tiling.hex_km / np.sqrt(3) / STEPS
    step_miles, passes = step_km / KM_PER_MILE, np.flatnonzero(legs.has_pass)
    if relief.detail_m is not None:
        lattice = with_low_ground(lattice, relief.detail_m, step_km / 2)
    pass_point = np.full(len(lattice.hexes), -1)
    lattice, pass_point[lattice.row[passes]] = lattice.drawn_to(passes, legs.pass_at[passes])
    lattice, town_hub = lattice.drawn_to(towns.hex, towns.at)
    off_way = _km_from(grid, lattice, legs.points()) / step_km
    link_river = _rivers_crossed(lattice, drainage, courses.is_drawn, rules)
    cost = _link_costs(lattice, drainage, link_river, cover, towns, off_way, step_miles, rules)
    cost[~(lattice.is_dry[:, LINKS[:, 0]] & lattice.is_dry[:, LINKS[:, 1]])] = np.inf
    ashore = np.flatnonzero(surface.is_land[waterline.hex])
    rows = lattice.row[waterline.hex[ashore]]
    segment, link = lattice.crossings(rows, waterline.start[ashore], waterline.end[ashore])
    cost[rows[segment], link] = np.inf

    hub = np.where(pass_point >= 0, pass_point, _low_hubs(lattice, cost, off_way))
    hub[lattice.row[towns.hex]] = town_hub
    to_hub, toward_hub = _relax(np.where(np.arange(POINTS) == hub[:, None], 0, np.inf), cost)
    rows = np.flatnonzero((pass_point >= 0) & (pass_point != hub))
    to_hub[rows], toward_hub[rows] = _over_pass(
        to_hub[rows], toward_hub[rows], pass_point[rows], cost[rows]
    )

    mine = lattice.spread(to_hub[:, GATES], np.inf)
    through = mine + mine[grid.neighbours, grid.back_sides, ::-1]
    through[grid.neighbours < 0] = np.inf
    # Between equal gates, both hexes must choose the same one.
    choice = through.argmin(axis=2)
    theirs = GATES.shape[1] - 1 - choice[grid.neighbours, grid.back_sides]
    choice = np.where(grid.neighbours < np.arange(len(grid))[:, None], theirs, choice)
    can_sail = waterline.side_is_wet & waterline.side_is_wet[grid.neighbours, grid.back_sides]
    by_pass = legs.has_pass[:, None] | lookup(legs.has_pass, grid.neighbours, False)
    return Borders(
        through.min(axis=2) * np.where(by_pass, rules.roads.pass_discount, 1),
        can_sail & (grid.neighbours >= 0),
        GATES[np.arange(6), choice],
        toward_hub,
        link_river,
        lattice,
        hub,
        pass_point,
        step_miles,
        relief.detail_m,
    )


def _km_from(grid: Grid, lattice: Lattice, at: Floats) -> Floats:
    """Return the distance from each lattice point to the nearest position in its hex, or infinity."""
    rows = lookup(lattice.row, grid.locate(at), -1)
    order = np.argsort(rows)[(rows < 0).sum() :]
    cosine = (lattice.at[rows[order]] @ at[order, :, None])[..., 0]
    rows, starts = np.unique(rows[order], return_index=True)
    km = np.full(lattice.is_dry.shape, np.inf)
    km[rows] = EARTH_RADIUS_KM * np.sqrt(2 * np.abs(1 - np.maximum.reduceat(cosine, starts)))
    return np.round(km, 2)


def _rivers_crossed(lattice: Lattice, drainage: Drainage, is_drawn: Bools, rules: Rules) -> Ints:
    network = drainage.network
    nodes = np.flatnonzero(is_drawn & (river_points(network.area_km2, rules.rivers) > 1))
    upper, lower = drainage.node_hex[nodes], drainage.node_hex[network.down[nodes]]
    nodes = np.concatenate([nodes, nodes[upper != lower]])
    rows = lookup(lattice.row, np.concatenate([upper, lower[upper != lower]]), -1)
    nodes, rows = nodes[rows >= 0], rows[rows >= 0]
    segment, link = lattice.crossings(rows, network.at[nodes], network.at[network.down[nodes]])
    order = np.argsort(network.area_km2[nodes[segment]], kind="stable")
    crossed = np.full((len(lattice.hexes), len(LINKS)), -1, np.int32)
    crossed[rows[segment[order]], link[order]] = nodes[segment[order]]
    return crossed


def _link_costs(
    lattice: Lattice,
    drainage: Drainage,
    link_river: Ints,
    cover: Cover,
    towns: Towns,
    off_way: Floats,
    step_miles: float,
    rules: Rules,
) -> Floats:
    roads = rules.roads
    height_ft = lattice.height_m / M_PER_FT
    here_ft, there_ft = height_ft[:, LINKS[:, 0]], height_ft[:, LINKS[:, 1]]
    ground = np.array([roads.ground[name] for name in VEGETATIONS])[cover.vegetation[lattice.hexes]]
    above_ft = np.maximum(here_ft + there_ft, 0) / 2
    cost = step_miles * (
        ground[:, None]
        + np.minimum((above_ft / roads.altitude_ft) ** 2, 1 + above_ft / roads.altitude_ft / 4)
    )
    rows = np.flatnonzero(off_way[:, 0] < np.inf)
    steps_off = off_way[rows][:, LINKS].mean(axis=2)
    cost[rows] *= np.interp(steps_off, [0, _ON_WAY_STEPS], [roads.trunk_discount, 1])
    cost += np.abs(here_ft - there_ft) / roads.climb_ft_per_mile
    row, link = np.nonzero(link_river >= 0)
    points = river_points(drainage.network.area_km2[link_river[row, link]], rules.rivers)
    miles = np.minimum(
        roads.crossing_miles * roads.crossing_growth ** (points - 2), roads.max_crossing_miles
    )
    has_ferry = towns.mask(len(lattice.row))[lattice.hexes[row]]
    cost[row, link] += (
        miles * np.where(has_ferry, roads.ferry_share, 1) * step_miles / (20 / np.sqrt(3) / STEPS)
    )
    return cost


def _low_hubs(lattice: Lattice, cost: Floats, off_way: Floats) -> Ints:
    """Return a low point near the recorded road, or the middle, on the largest land in each hex."""
    badness = lattice.height_m[:, :INNER] / 40 + STEPS_APART[0, :INNER] ** 2 / 2
    badness += np.nan_to_num(off_way[:, :INNER], posinf=0) ** 2 * 4
    badness[~lattice.is_dry[:, :INNER]] = np.inf
    split = np.flatnonzero((cost == np.inf).any(axis=1))
    labels = np.tile(np.arange(POINTS, dtype=float), (len(split), 1))
    piece = _relax(labels, np.where(cost[split] < np.inf, 0, np.inf))[0].astype(np.intp)
    cell = np.arange(len(split))[:, None] * POINTS + piece
    size = np.bincount(cell.ravel(), lattice.is_dry[split].ravel(), cell.size)[cell[:, :INNER]]
    badness[split] += 1e6 * (size.max(axis=1, keepdims=True, initial=0) - size)
    return badness.argmin(axis=1)


def _over_pass(to_hub: Floats, toward_hub: Ints, summit: Ints, cost: Floats) -> tuple[Floats, Ints]:
    """Return the ways in hexes that have a town and a pass. Those beyond the pass now go over it."""
    rows, start = np.arange(len(summit)), np.where(to_hub == 0, 0, np.inf)
    start[rows, summit] = _SUMMIT_SHARE * to_hub[rows, summit]
    over, toward = _relax(start, cost)
    point = summit
    while len(rows):
        toward[rows, point] = onward = toward_hub[rows, point]
        rows, point = rows[onward >= 0], onward[onward >= 0]
    return over, toward


def _relax(start: Floats, cost: Floats) -> tuple[Floats, Ints]:
    """Bellman–Ford inside every hex at once. Return each point's cost and the point before it."""
    best, cost = np.ascontiguousarray(start.T), np.ascontiguousarray(cost.T)
    before = np.full(best.shape, -1, np.int8)
    outward = [(a, b, link) for link, (a, b) in enumerate(LINKS.tolist())]
    inward = [(b, a, link) for a, b, link in reversed(outward) if b < INNER]
    active = np.arange(best.shape[1])
    while len(active):
        now, came, price = best[:, active].copy(), before[:, active].copy(), cost[:, active].copy()
        for here, there, link in inward + outward:
            total = now[here] + price[link]
            np.putmask(came[there], total < now[there], here)
            np.minimum(now[there], total, out=now[there])
        changed = (now != best[:, active]).any(axis=0)
        best[:, active], before[:, active] = now, came
        active = active[changed]
    return best.T, before.T.astype(np.intp)
