"""Passes over a forest given as one array: each node's downstream node, or -1."""

from collections.abc import Iterator

import numpy as np

from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints


def roots(down: Ints) -> Ints:
    """Return the node where each node's water ends."""
    root = np.where(down < 0, np.arange(len(down)), down)
    for _ in range(len(down).bit_length()):
        further = root[root]
        if np.array_equal(further, root):
            break
        root = further
    return root


def waves(down: Ints) -> Iterator[Ints]:
    """Yield the nodes that drain on, in batches, each after all that is upstream of it."""
    waiting = np.bincount(down[down >= 0], minlength=len(down))
    wave = np.flatnonzero(waiting == 0)
    while len(wave := wave[down[wave] >= 0]):
        yield wave
        below, arrived = np.unique(down[wave], return_counts=True)
        waiting[below] -= arrived
        wave = below[waiting[below] == 0]


def accumulate(down: Ints, *amounts: Floats, by: np.ufunc = np.add) -> list[Floats]:
    """Return each amount summed (or combined `by`) over each node and all upstream of it."""
    totals = [amount.astype(float) for amount in amounts]
    for wave in waves(down):
        for total in totals:
            by.at(total, down[wave], total[wave])
    return totals


def downstream_of(down: Ints, marked: Bools) -> Bools:
    """Return the marked nodes and all that their water passes."""
    reached = np.append(marked, True)
    front = np.flatnonzero(marked)
    while len(front):
        front = np.unique(down[front])
        front = front[~reached[front]]
        reached[front] = True
    return reached[:-1]


def main_parents(down: Ints, area_km2: Floats) -> Ints:
    """Return the largest node that drains into each, or -1 at a source."""
    return largest_in_group(down, area_km2, len(down))
