"""A town's main streets: the cheapest ways from its market to each road, over a lattice."""

import heapq
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from geohex.closeup.town.plane import heart, pieces, spots, xy
from geohex.core.noise import smooth_noise
from geohex.core.units import Floats, Shapes
from geohex.geo.shapes import rounded

if TYPE_CHECKING:
    from geohex.closeup.town.layout import Town

_STEPS = np.array([1, 1j, 1 + 1j, 1 - 1j, 2 + 1j, 2 - 1j, 1 + 2j, 1 - 2j])
_LEAST_WAYS_OUT = {"town": 4, "village": 3, "hamlet": 2}
_APART = 0.9
"""The least angle between a lane that we add and any other way out, in radians."""
_RIVER_RADII, _SEA_RADII, _WALL_RADII = 1.6, 6, 0.5
"""What it costs to take a step over each, in radii of the town."""


class Way(NamedTuple):
    """A way out of town, from the market. A road of the atlas goes on to `joins`."""

    line: shapely.LineString
    joins: complex | None


class Streets(NamedTuple):
    lines: Shapes
    ways_out: list[Way]


def lay_streets(town: "Town") -> Streets:
    """Return streets that share their bridges and gates, since all are branches of one tree."""
    is_grid = town.form.streets == "grid"
    step_m = town.block_m if is_grid else town.reach_m / 22
    count = int(town.reach_m / step_m) + 1
    steps = np.arange(-count, count + 1)
    nodes = (steps[:, None] + 1j * steps).ravel() * step_m
    before = _cheapest(len(nodes), len(nodes) // 2, *_links(town, nodes, len(steps), is_grid))

    is_dry = ~shapely.intersects_xy(town.water, nodes.real, nodes.imag)
    is_ashore = shapely.intersects_xy(town.mainland, nodes.real, nodes.imag)
    rim = np.flatnonzero((abs(abs(nodes) - town.reach_m) < step_m) & is_dry & is_ashore)
    ends: dict[int, complex | None] = {}
    for road in town.road_ends if len(rim) else ():
        ends[rim[abs(nodes[rim] - road).argmin()]] = road
    for turn in 1j ** np.array([0, 2, 1, 3, 0.5, 2.5, 1.5, 3.5]) if len(rim) else ():
        node = rim[abs(np.angle(nodes[rim] / turn)).argmin()]
        is_apart = all(abs(np.angle(nodes[node] / nodes[other])) > _APART for other in ends)
        if is_apart and len(ends) < _LEAST_WAYS_OUT[town.size]:
            ends[node] = None
    banks = [int(abs(nodes - heart(bank)[0]).argmin()) for bank in pieces(town.ground)]
    if is_grid:  # Its two axes run from wall to wall.
        inside = shapely.contains_xy(town.banks[0], nodes.real, nodes.imag)
        for on_axis in (inside & (nodes.real == 0), inside & (nodes.imag == 0)):
            banks += [*np.flatnonzero(on_axis)[:1], *np.flatnonzero(on_axis)[-1:]]

    def path(node: int) -> list[int]:
        trail = [node]
        while before[trail[-1]] >= 0:
            trail.append(before[trail[-1]])
        return trail[::-1]

    links = sorted({pair for end in chain(ends, banks) for pair in pairwise(path(end))})
    if not links:
        return Streets(np.empty(0, object), [])
    lines = pieces(shapely.line_merge(shapely.multilinestrings(xy(nodes[np.array(links)]))), 1)
    smooth = np.array([_smoothed(line, town, step_m, is_grid) for line in lines], object)
    ways = []
    for end, joins in ends.items():
        trail = shapely.LineString(xy(nodes[path(end)]))
        own = smooth[shapely.length(shapely.intersection(lines, trail)) > step_m / 2]
        line = max(pieces(shapely.line_merge(shapely.multilinestrings(own)), 1), key=shapely.length)
        # Two ways that meet at the market have been merged into one line.
        start, stop = (line.project(shapely.Point(xy(x))) for x in (0j, nodes[end]))
        ways.append(Way(substring(line, start, stop), joins))
    return Streets(smooth, ways)


def _links(
    town: "Town", nodes: np.ndarray, across: int, is_grid: bool
) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Return the two ends of each possible step, and its cost in metres."""
    column, row = np.divmod(np.arange(len(nodes)), across)
    to = (column + 1j * row)[:, None] + _STEPS
    start, step = np.nonzero((to.real < across) & (to.imag >= 0) & (to.imag < across))
    end = (to.real * across + to.imag).astype(int)[start, step]
    is_near = np.maximum(abs(nodes[start]), abs(nodes[end])) < 1.1 * town.reach_m
    start, end, step = start[is_near], end[is_near], step[is_near]
    here, there = nodes[start], nodes[end]
    middle, cost = (here + there) / 2, abs(there - here)
    lines = shapely.linestrings(xy(np.column_stack([here, there])))

    def meets(shape: shapely.Geometry) -> np.ndarray:
        shapely.prepare(shape)
        return shapely.intersects(shape, lines)

    purpose = f"going {town.place.key}"
    going = 1 + 0.3 * smooth_noise(xy(middle) * 3 / town.radius_m, town.dice, purpose)
    if is_grid:
        on_axis = (middle.real == 0) | (middle.imag == 0)
        going = np.where(
            meets(town.ground), np.where(step > 1, 9, np.where(on_axis, 0.3, 1.3)), going
        )
    is_wet = meets(town.water)
    tolls = _RIVER_RADII * is_wet + _SEA_RADII * meets(town.standing_water)
    tolls = tolls + _WALL_RADII * meets(town.outline.boundary) + _SEA_RADII * meets(town.citadel)
    return start, end, cost * (going + 2 * is_wet) + tolls * town.radius_m


def _cheapest(
    size: int, source: int, start: np.ndarray, end: np.ndarray, cost: Floats
) -> list[int]:
    """Return the node before each on its cheapest way from the source, or -1 (Dijkstra's method)."""
    links: list[list[tuple[int, float]]] = [[] for _ in range(size)]
    for one, other, price in zip(start.tolist(), end.tolist(), cost.round(1).tolist(), strict=True):
        links[one].append((other, price))
        links[other].append((one, price))
    best, before, queue = [np.inf] * size, [-1] * size, [(0.0, source)]
    best[source] = 0
    while queue:
        spent, node = heapq.heappop(queue)
        for other, price in links[node] if spent <= best[node] else ():
            if spent + price < best[other]:
                best[other], before[other] = spent + price, node
                heapq.heappush(queue, (spent + price, other))
    return before


def _smoothed(
    line: shapely.LineString, town: "Town", step_m: float, is_grid: bool
) -> shapely.Geometry:
    """Return a street with its corners cut, but for those of a grid."""
    points = spots(line)
    if is_grid:
        is_out = ~shapely.dwithin(town.ground, shapely.points(xy(points[1:-1])), step_m / 2)
        points[1:-1] = np.where(is_out, (points[:-2] + points[1:-1] + points[2:]) / 3, points[1:-1])
        return shapely.LineString(xy(points))
    return shapely.LineString(rounded(xy(points)))
