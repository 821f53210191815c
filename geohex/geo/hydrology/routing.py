"""Where each pixel of a relief drains."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import (
    breadth_first_order,
    connected_components,
    dijkstra,
    minimum_spanning_tree,
)

from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.trees import accumulate, roots

# A closed basin is one whose lake would lose more than it gets. Runoff is in units of what one km²
# of humid land sheds; a km² of lake in a desert evaporates this much.
_EVAPORATION = 3.0
_MIN_BASIN_KM2 = 400
_MIN_BASIN_DEPTH_M = 8


@dataclass(frozen=True)
class Mesh:
    """The pixels that take part, numbered, and each pair that touch."""

    pixels: Ints
    """Indexes into the flattened raster."""
    a: Ints
    b: Ints
    km: Floats


@dataclass(frozen=True)
class PixelFlow:
    """For each pixel of a mesh, the next one (-1 at an outlet) and the level of standing water."""

    down: Ints
    filled_m: Floats
    is_sink: Bools


def mesh_of(used: Bools, width_km: Floats, height_km: float, *, wraps: bool = False) -> Mesh:
    """Join the used pixels to their eight neighbours. `width_km` is for each row."""
    number = np.where(used, np.cumsum(used, dtype=np.int32).reshape(used.shape) - 1, -1)
    padded = np.pad(number, ((0, 1), (0, 0)), constant_values=-1)
    padded = (
        np.pad(padded, ((0, 0), (1, 1)), "wrap")
        if wraps
        else np.pad(padded, ((0, 0), (1, 1)), constant_values=-1)
    )
    rows, columns = used.shape
    pairs = []
    for south, east in ((0, 1), (1, -1), (1, 0), (1, 1)):
        other = padded[south : south + rows, 1 + east : 1 + east + columns]
        both = used & (other >= 0)
        km = np.hypot(east * width_km, south * height_km).astype(np.float32)
        pairs.append((number[both], other[both], np.repeat(km, both.sum(axis=1))))
    return Mesh(np.flatnonzero(used), *map(np.concatenate, zip(*pairs, strict=True)))


def drain(mesh: Mesh, height_m: Floats, is_outlet: Bools) -> PixelFlow:
    """Route every pixel to an outlet, over the lowest rim of each hollow."""
    filled_m = _fill(mesh, height_m, is_outlet)
    down = _steepest(mesh, filled_m, is_outlet)
    level = (down < 0) & ~is_outlet
    pairs = (filled_m[mesh.a] == filled_m[mesh.b]) & (level[mesh.a] | level[mesh.b])
    a, b = mesh.a[pairs], mesh.b[pairs]
    ends = np.concatenate([a, b])
    exits = np.unique(ends[~level[ends]])
    if len(exits):
        # Across standing water, keep to the deepest line: it is the valley that a sample blocked.
        shallow = 1 / (1 + (filled_m - height_m) / 10)
        cost = mesh.km[pairs] * (shallow[a] + shallow[b]) + 1e-6
        graph = _graph(cost, a, b, len(down)).tocsr()
        _, towards, _ = dijkstra(graph, False, exits, return_predecessors=True, min_only=True)
        down[level] = np.maximum(towards[level], -1)
    return PixelFlow(down, filled_m, (down < 0) & ~is_outlet)


def drain_with_closed_basins(
    mesh: Mesh, height_m: Floats, is_outlet: Bools, area_km2: Floats, wetness: Floats
) -> PixelFlow:
    """As `drain`, but water stays in hollows too dry to overflow. `wetness` runs from 0 to 1."""
    ends = is_outlet.copy()
    # Closing a hollow uncovers the hollows inside it, and starves those below it.
    for _ in range(4):
        drainage = drain(mesh, height_m, ends)
        depth_m = drainage.filled_m - height_m
        hollow = hollows(mesh, depth_m > 0)
        count = hollow.max() + 1
        (runoff,) = accumulate(drainage.down, area_km2 * wetness)
        inflow = runoff[largest_in_group(hollow, runoff, count)]
        floor = largest_in_group(hollow, depth_m, count)
        size_km2, loss = (
            np.bincount(hollow + 1, weights, count + 1)[1:]
            for weights in (area_km2, area_km2 * _EVAPORATION * (1 - wetness) ** 2)
        )
        closed = (
            (loss > inflow) & (size_km2 > _MIN_BASIN_KM2) & (depth_m[floor] > _MIN_BASIN_DEPTH_M)
        )
        if not closed.any():
            break
        ends[floor[closed]] = True
    else:
        drainage = drain(mesh, height_m, ends)
    return PixelFlow(drainage.down, drainage.filled_m, (drainage.down < 0) & ~is_outlet)


def hollows(mesh: Mesh, flooded: Bools) -> Ints:
    """Number each connected group of flooded pixels; -1 elsewhere."""
    both = flooded[mesh.a] & flooded[mesh.b]
    size = len(flooded)
    graph = _graph(np.ones(both.sum(), bool), mesh.a[both], mesh.b[both], size)
    number = np.full(size, -1)
    number[flooded] = np.unique(
        connected_components(graph, False)[1][flooded], return_inverse=True
    )[1]
    return number


def _graph(weights: np.ndarray, a: Ints, b: Ints, size: int) -> coo_array:
    """Older scipy searches only graphs whose indexes have 32 bits."""
    return coo_array((weights, (a.astype(np.int32), b.astype(np.int32))), shape=(size, size))


def _steepest(mesh: Mesh, height_m: Floats, is_outlet: Bools) -> Ints:
    slope = (height_m[mesh.a] - height_m[mesh.b]) / mesh.km
    high, low = np.where(slope > 0, mesh.a, mesh.b), np.where(slope > 0, mesh.b, mesh.a)
    pair = largest_in_group(np.where(slope == 0, -1, high), np.abs(slope), len(height_m))
    return np.where(is_outlet, -1, np.append(low, -1)[pair])


def _fill(mesh: Mesh, height_m: Floats, is_outlet: Bools) -> Floats:
    """Raise each hollow to its rim, by a spanning tree of pits (Cordonnier, Bovy and Braun 2019)."""
    pit = roots(_steepest(mesh, height_m, is_outlet))
    pits, basin = np.unique(np.where(is_outlet[pit], -1, pit), return_inverse=True)
    if pits[0] != -1:
        return height_m
    cross = basin[mesh.a] != basin[mesh.b]
    a, b = mesh.a[cross], mesh.b[cross]
    # A weight of zero would be no edge, so weigh each saddle by its rank.
    saddles_m, rank = np.unique(np.maximum(height_m[a], height_m[b]), return_inverse=True)
    pair, which = np.unique(
        np.minimum(basin[a], basin[b]) * len(pits) + np.maximum(basin[a], basin[b]),
        return_inverse=True,
    )
    lowest = rank[largest_in_group(which, -rank, len(pair))] + 1.0
    graph = _graph(lowest, pair // len(pits), pair % len(pits), len(pits))
    tree = minimum_spanning_tree(graph).tocoo()
    _, parent = breadth_first_order(tree, 0, directed=False)
    child = np.where(parent[tree.row] == tree.col, tree.row, tree.col)
    rim_m = np.full(len(pits), -np.inf)
    rim_m[child] = saddles_m[tree.data.astype(np.intp) - 1]
    rim_m[parent < 0] = -np.inf
    parent = np.maximum(parent, 0)
    while parent.any():
        rim_m, parent = np.maximum(rim_m, rim_m[parent]), parent[parent]
    return np.maximum(height_m, rim_m[basin])
