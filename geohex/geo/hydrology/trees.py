"""Passes over a forest given as one array: each node's downstream node, or -1."""

from collections.abc import Iterator

import numpy as np

from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints

_WIDE_WAVE = 1000


def roots(down: Ints) -> Ints:
    """Return the node where each node's water ends."""
    root = np.where(down < 0, np.arange(len(down), dtype=down.dtype), down)
    for _ in range(len(down).bit_length()):
        further = root.take(root)
        if np.array_equal(further, root):
            break
        root = further
    return root


def waves(down: Ints) -> Iterator[Ints]:
    """Yield the nodes that drain on, in batches, each after all that is upstream of it."""
    waiting = np.bincount(down + 1, minlength=len(down) + 1)[1:]
    waiting[down < 0] = -1
    wave = np.flatnonzero(waiting == 0)
    while len(wave):
        yield wave
        below = down[wave]
        np.subtract.at(waiting, below, 1)
        ready = np.sort(below[waiting[below] == 0])
        wave = np.append(ready[:1], ready[1:][ready[1:] != ready[:-1]])


def accumulate(down: Ints, *amounts: Floats, by: np.ufunc = np.add) -> list[Floats]:
    """Return each amount summed (or combined `by`) over each node and all upstream of it."""
    totals = [amount.astype(float) for amount in amounts]
    ahead = down.copy()
    for wave in waves(down):
        if len(wave) < _WIDE_WAVE:
            break
        for total in totals:
            by.at(total, down[wave], total[wave])
        ahead[wave] = -1
    # What is left is long rivers. Each round doubles how far down them an amount has gone.
    nodes = np.flatnonzero(ahead >= 0)
    while len(nodes):
        below = ahead[nodes]
        for total in totals:
            by.at(total, below, total[nodes])
        ahead[nodes] = below = ahead[below]
        nodes = nodes[below >= 0]
    return totals


def accumulate_from_below(down: Ints, amount: np.ndarray, by: np.ufunc = np.add) -> np.ndarray:
    """Return an amount summed (or combined `by`) over each node and all downstream of it."""
    total, ahead = amount.copy(), down.copy()
    nodes = np.flatnonzero(down >= 0)
    while len(nodes):  # Each round doubles how far a node has looked.
        total[nodes] = by(total[nodes], total[ahead[nodes]])
        ahead[nodes] = ahead[ahead[nodes]]
        nodes = nodes[ahead[nodes] >= 0]
    return total


def downstream_of(down: Ints, marked: Bools) -> Bools:
    """Return the marked nodes and all that their water passes."""
    reached, ahead = np.append(marked, False), np.append(down, -1)
    for _ in range(len(down).bit_length()):  # Each round doubles how far the marks have spread.
        further = ahead[reached]
        if reached[further[further >= 0]].all():
            break
        reached[further] = True
        ahead = ahead[ahead]
    return reached[:-1]


def main_parents(down: Ints, area_km2: Floats) -> Ints:
    """Return the largest node that drains into each, or -1 at a source."""
    return largest_in_group(down, area_km2, len(down))


def strahler_orders(down: Ints, counts: Bools, least: Ints) -> Ints:
    """Return each node's stream order: one more where two streams of equal order meet.

    Only the streams that `counts` raise it. No node's is under `least`, which holds 1 or, for a
    river that flows in from elsewhere, the order that it brings.
    """
    order, is_over = least.copy(), downstream_of(down, counts)
    level, feeds = 1, down >= 0
    while is_over.any():
        meeting = np.bincount(down[is_over & feeds], minlength=len(down)) > 1
        is_over = downstream_of(down, meeting | (least > level))
        level += 1
        order[is_over] = np.maximum(order[is_over], level)
    return order


def in_order_upstream(down: Ints) -> tuple[Ints, Ints]:
    """Number the nodes so that each is followed by all that drain to it, and count those with it."""
    count = accumulate(down, np.ones(len(down)))[0].astype(np.intp)
    by_stem = np.argsort(down, kind="stable")
    before = np.cumsum(count[by_stem]) - count[by_stem]
    elder = np.empty_like(count)
    elder[by_stem] = before - before[np.searchsorted(down[by_stem], down[by_stem])]
    return accumulate_from_below(down, elder + (down >= 0)), count
