"""Where each pixel of a relief drains.

Water first runs down the steepest slope, which parts the ground into hollows, each round one pit.
Then the hollows spill into one another over their lowest saddles, along a minimum spanning tree
(Cordonnier, Bovy and Braun 2019). No hollow is filled, so a river keeps to the floor of a valley
that the pixels have dammed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.trees import accumulate, accumulate_from_below, roots

_FORWARD = (0, 1), (1, -1), (1, 0), (1, 1)
"""The steps south and east to four of a pixel's neighbours. Their opposites lead to the rest."""
_STRIP_PIXELS = 100_000
"""Rasters are worked through in strips of this size, which stay in the processor's cache."""
_NO_WAY_OUT_M = 1e6

# A closed basin is one whose lake would lose more than it gets. Runoff is in units of what one km²
# of humid land sheds; a km² of lake in a desert evaporates this much.
_EVAPORATION = 3.0
_MIN_BASIN_KM2 = 400
_MIN_BASIN_DEPTH_M = 8

PixelSize = tuple[Floats, float]
"""The width of a pixel in each row, and its height, in km."""


class Saddles(NamedTuple):
    """Pairs of touching cells, and the level at which water passes between them."""

    a: Ints
    b: Ints
    level_m: Floats


class Leaks(NamedTuple):
    """Cells where water leaves the relief, if it finds no way out below their level."""

    cells: Ints
    level_m: Floats
    is_sink: Bools
    """The water does not leave by this cell, but dries up at the lowest point that drains to it."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty(0, np.intp), np.empty(0), np.empty(0, bool))


@dataclass(frozen=True)
class Flow:
    """The drainage of a relief. Its cells are numbered row by row."""

    down: Ints
    """The next cell, or -1 where the water ends."""
    hollow: Ints
    brim_m: Floats
    """For each hollow, the level to which it would fill."""

    def filled_m(self, height_m: Floats) -> Floats:
        """Return the relief with every hollow full of water."""
        return np.maximum(height_m, self.brim_m[self.hollow].reshape(height_m.shape))


def drain(
    height_m: Floats,
    pixel_km: PixelSize,
    is_outlet: Bools,
    *,
    sill_m: Floats | None = None,
    leaks: Leaks | None = None,
    wraps: bool = False,
) -> Flow:
    """Route every pixel of a raster to an outlet or a leak. NaN is no ground.

    `sill_m` is how high each pixel stands as a dam, if that is less than its height. If the raster
    `wraps`, its east edge touches its west.
    """
    down = _steepest(height_m, pixel_km, wraps)
    down[is_outlet.ravel()] = -1
    hollow, pits = _hollows(down, (is_outlet | np.isnan(height_m)).ravel())
    sill_m = height_m if sill_m is None else sill_m
    strips = _saddles(hollow.reshape(height_m.shape), sill_m, wraps)
    saddles = Saddles(*map(np.concatenate, zip(*strips, strict=True)))
    return _spilled(down, hollow, pits, height_m.ravel(), saddles, leaks or Leaks.none())


def drain_cells(neighbours: Ints, height_m: Floats, is_outlet: Bools) -> Ints:
    """Return where each of some hexes drains. Those that reach no outlet drain to their lowest."""
    around_m = np.append(height_m, np.inf)[neighbours]
    lowest = neighbours[np.arange(len(neighbours)), around_m.argmin(axis=1)]
    down = np.where((around_m.min(axis=1) < height_m) & ~is_outlet, lowest, -1)
    hollow, pits = _hollows(down, is_outlet)
    a, side = np.nonzero((neighbours >= 0) & (hollow[neighbours] > hollow[:, None]))
    b = neighbours[a, side]
    saddles = Saddles(a, b, np.maximum(height_m[a], height_m[b]))
    return _spilled(down, hollow, pits, height_m, saddles, Leaks.none()).down


def drain_with_closed_basins(
    height_m: Floats, pixel_km: PixelSize, is_outlet: Bools, wetness: Floats, *, wraps: bool = False
) -> Flow:
    """As `drain`, but water stays in hollows too dry to overflow. `wetness` runs from 0 to 1."""
    from scipy import ndimage

    area_km2 = np.repeat(pixel_km[0] * pixel_km[1], height_m.shape[1])
    ends, wetness = is_outlet.copy(), wetness.ravel()
    # Closing a hollow uncovers the hollows inside it, and starves those below it.
    for _ in range(4):
        flow = drain(height_m, pixel_km, ends, wraps=wraps)
        depth_m = np.nan_to_num(flow.filled_m(height_m) - height_m)
        lake, count = ndimage.label(depth_m > 0, np.ones((3, 3)))
        lake, depth_m = lake.ravel(), depth_m.ravel()
        (runoff,) = accumulate(flow.down, area_km2 * wetness)
        inflow = runoff[largest_in_group(lake - 1, runoff, count)]
        floor = largest_in_group(lake - 1, depth_m, count)
        size_km2, loss = (
            np.bincount(lake, weights, count + 1)[1:]
            for weights in (area_km2, area_km2 * _EVAPORATION * (1 - wetness) ** 2)
        )
        closed = (
            (loss > inflow) & (size_km2 > _MIN_BASIN_KM2) & (depth_m[floor] > _MIN_BASIN_DEPTH_M)
        )
        if not closed.any():
            return flow
        ends.flat[floor[closed]] = True
    return drain(height_m, pixel_km, ends, wraps=wraps)


def _strips(shape: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    step = max(_STRIP_PIXELS // shape[1], 1)
    return ((top, min(top + step, shape[0])) for top in range(0, shape[0], step))


def _framed(values: np.ndarray, top: int, bottom: int, beyond: float, wraps: bool) -> np.ndarray:
    """Return some rows of a raster, with the pixels that touch them all round."""
    rows = values[max(top - 1, 0) : bottom + 1]
    framed = np.full((bottom - top + 2, values.shape[1] + 2), beyond, values.dtype)
    framed[int(top == 0) :][: len(rows), 1:-1] = rows
    if wraps:
        framed[:, [0, -1]] = framed[:, [-2, 1]]
    return framed


def _shifted(framed: np.ndarray, south: int, east: int) -> np.ndarray:
    rows, columns = framed.shape
    return framed[1 + south : rows - 1 + south, 1 + east : columns - 1 + east]


def _neighbour(pixels: Ints, south: Ints | int, east: Ints | int, columns: int) -> Ints:
    column = pixels % columns
    return pixels - column + south * columns + (column + east) % columns


def _steepest(height_m: Floats, pixel_km: PixelSize, wraps: bool) -> Ints:
    steps = np.array([(0, 0), *_FORWARD, *np.negative(_FORWARD)])
    columns, down = height_m.shape[1], np.empty(height_m.size, np.int32)
    for top, bottom in _strips(height_m.shape):
        framed = _framed(height_m, top, bottom, np.nan, wraps)
        here_m = _shifted(framed, 0, 0)
        steepest, way = np.zeros_like(here_m), np.zeros(here_m.shape, np.uint8)
        for number, (south, east) in enumerate(steps[1:].tolist(), 1):
            km = np.hypot(east * pixel_km[0][top:bottom, None], south * pixel_km[1])
            slope = (here_m - _shifted(framed, south, east)) / km.astype(height_m.dtype)
            way = np.maximum(way, (slope > steepest) * np.uint8(number))
            steepest = np.fmax(steepest, slope)
        pixels = np.arange(top * columns, bottom * columns, dtype=np.int32).reshape(way.shape)
        onward = pixels + (steps @ [columns, 1]).astype(np.int32).take(way)
        for edge in (0, -1) if wraps else ():
            onward[:, edge] = _neighbour(
                pixels[:, edge], steps[way[:, edge], 0], steps[way[:, edge], 1], columns
            )
        down[top * columns : bottom * columns] = np.where(way > 0, onward, -1).ravel()
    return down


def _hollows(down: Ints, is_out: Bools) -> tuple[Ints, Ints]:
    """Return each cell's hollow and each hollow's pit. Hollow 0 is all that already drains out."""
    pits = np.append(0, np.flatnonzero((down < 0) & ~is_out))
    number = np.zeros(len(down), np.int32)
    number[pits[1:]] = np.arange(1, len(pits))
    return number[roots(down)], pits


def _saddles(hollow: Ints, sill_m: Floats, wraps: bool) -> Iterator[Saddles]:
    """Yield, strip by strip, the lowest way between each two hollows that touch."""
    columns = hollow.shape[1]
    for top, bottom in _strips(hollow.shape):
        hollows = _framed(hollow, top, bottom, 0, wraps)
        sills_m = _framed(sill_m, top, bottom, np.nan, wraps)
        found = []
        for step in _FORWARD:
            level_m = np.maximum(_shifted(sills_m, 0, 0), _shifted(sills_m, *step))
            parted = (_shifted(hollows, 0, 0) != _shifted(hollows, *step)) & ~np.isnan(level_m)
            a = np.flatnonzero(parted)
            level_m, a = level_m.ravel()[a], a + top * columns
            b = _neighbour(a, *step, columns) if wraps else a + step[0] * columns + step[1]
            found.append((a, b, level_m))
        a, b, level_m = map(np.concatenate, zip(*found, strict=True))
        sides = hollow.ravel()[a].astype(np.int64), hollow.ravel()[b].astype(np.int64)
        pairs, pair = np.unique(np.minimum(*sides) << 32 | np.maximum(*sides), return_inverse=True)
        lowest = level_m == level_m[largest_in_group(pair, -level_m, len(pairs))][pair]
        yield Saddles(a[lowest].astype(np.int32), b[lowest].astype(np.int32), level_m[lowest])


def _spilled(
    down: Ints, hollow: Ints, pits: Ints, height_m: Floats, saddles: Saddles, leaks: Leaks
) -> Flow:
    """Give each hollow its way out, changing `down` in place."""
    # A leak is a saddle that leads to cell -1. So is each pit, as a last resort.
    a = np.concatenate([saddles.a, leaks.cells, pits[1:]])
    b = np.append(saddles.b, np.full(len(a) - len(saddles.b), -1))
    level_m = np.concatenate([saddles.level_m, leaks.level_m, _NO_WAY_OUT_M + height_m[pits[1:]]])
    is_sink = np.zeros(len(a), bool)
    is_sink[len(saddles.a) :][: len(leaks.cells)] = leaks.is_sink
    # Of equal saddles the first in the raster is taken, which is the same one in any window.
    order = np.lexsort((b, a, level_m))
    sides = np.stack([hollow[a], np.where(b < 0, 0, hollow[b])])
    tree = order[_spanning_tree(sides[:, order], len(pits))]
    way_out, onward = _ways_out(sides[:, tree], len(pits))

    if is_sink[tree].any():
        last = roots(np.where(onward > 0, onward, -1))
        floor = largest_in_group(last, -np.nan_to_num(height_m[pits]), len(pits))
        sinks = tree[is_sink[tree]]
        sides[0, sinks] = floor[sides[0, sinks]]
        a[sinks] = pits[sides[0, sinks]]
        way_out, onward = _ways_out(sides[:, tree], len(pits))

    saddle = tree[way_out[1:]]
    is_forward = sides[0, saddle] == np.arange(1, len(pits))
    cells, towards = np.where(is_forward, [a[saddle], b[saddle]], [b[saddle], a[saddle]])
    while len(cells):  # Turn round the way from each saddle down to its pit.
        below, down[cells] = down[cells], towards
        cells, towards = below[below >= 0], cells[below >= 0]
    rim_m = np.append(-np.inf, np.where(b[saddle] < 0, -np.inf, level_m[saddle]))
    return Flow(down, hollow, accumulate_from_below(onward, rim_m, by=np.maximum))


def _spanning_tree(sides: Ints, size: int) -> Ints:
    """Return the edges that join `size` nodes, preferring the earlier. `sides` is (2, edges).

    This is Borůvka's method: every group takes its first edge, which at least halves the groups.
    """
    edges, chosen = np.arange(sides.shape[1]), [np.empty(0, np.intp)]
    while (is_between := sides[0] != sides[1]).any():
        edges, sides = edges[is_between], sides[:, is_between]
        first, groups = np.full(size, len(edges)), np.arange(size)
        for side in sides:
            np.minimum.at(first, side, np.arange(len(edges)))
        joins = sides[0, first] + sides[1, first] - groups
        joins[(joins[joins] == groups) & (groups < joins)] = -1
        chosen.append(edges[first[joins >= 0]])
        sides, size = (np.cumsum(joins < 0) - 1)[roots(joins)][sides], int((joins < 0).sum())
    return np.concatenate(chosen)


def _ways_out(sides: Ints, size: int) -> tuple[Ints, Ints]:
    """Return for each node of a tree the edge that leads toward node 0, and the node that it meets.

    Leaves are plucked in turn. A leaf's one edge is the sum of the numbers of those it has left.
    """
    ends, numbers = sides.ravel(), np.tile(np.arange(sides.shape[1]), 2)
    degree = np.bincount(ends, minlength=size)
    edge = np.bincount(ends, numbers, size).astype(np.intp)
    both, onward = sides.sum(axis=0, dtype=np.intp), np.full(size, -1)
    degree[0] += 2
    leaves = np.flatnonzero(degree == 1)
    while len(leaves):
        onward[leaves] = stems = both[edge[leaves]] - leaves
        np.subtract.at(degree, stems, 1)
        np.subtract.at(edge, stems, edge[leaves])
        leaves = np.unique(stems[degree[stems] == 1])
    return edge, onward
