"""Array idioms that several stages share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geohex.core.units import Bools, Floats, Ints, Texts


def lookup(values: NDArray[Any], index: Ints, absent: Any) -> NDArray[Any]:
    """Return `values[index]`, with `absent` where the index is -1."""
    return np.append(values, np.array([absent], dtype=np.result_type(values, np.array(absent))))[
        index
    ]


def largest_in_group(group: Ints, values: Floats | Ints, size: int) -> Ints:
    """Return for each of `size` groups the index of its largest value, the first of equals.

    An empty group gets -1, and members of group -1 are ignored.
    """
    best = np.full(size + 1, -np.inf)
    np.maximum.at(best, group, values.astype(float, copy=False))
    winners = np.flatnonzero(values == best[group])
    first = np.full(size + 1, len(group))
    np.minimum.at(first, group[winners], winners)
    return np.where(first < len(group), first, -1)[:size]


def count_off(counts: Ints) -> tuple[Ints, Ints]:
    """For counts [2, 1], return the owners [0, 0, 1] and the places in each [0, 1, 0]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def find(sorted_keys: Ints, keys: Ints) -> Ints:
    """Return where each key is in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(keys), -1)
    index = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[index] == keys, index, -1)


def renumbering(keep: Bools) -> Ints:
    """Return each element's index after `keep` is applied, or -1. Index -1 also gives -1."""
    return np.append(np.where(keep, np.cumsum(keep) - 1, -1), -1)


def named(names: Sequence[str], codes: Ints) -> Texts:
    """Return the name of each code, or None for -1."""
    return np.array([*names, None], dtype=object)[codes]


def joined(masks: Mapping[str, Bools]) -> Texts:
    """Return for each element the names of the masks that hold, with commas; None if none does."""
    bits = sum(mask.astype(np.intp) << place for place, mask in enumerate(masks.values()))
    texts = [
        ",".join(name for place, name in enumerate(masks) if combination >> place & 1) or None
        for combination in range(1 << len(masks))
    ]
    return np.array(texts, dtype=object)[bits]
