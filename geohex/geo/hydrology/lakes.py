"""Rivers and the lakes on them: a lake takes in every stream that touches it, and has one way out."""

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.shapes import lines_through

_MAX_PAIRS = 4_000_000


def lakes_touched(at: Floats, down: Ints, tested: Bools, lakes: Shapes, crs: str) -> Ints:
    """Return the lake that each tested node's link to the next touches, or -1. `lakes` are in `crs`."""
    nodes = np.flatnonzero(tested)
    ends = np.column_stack([nodes, np.where(down[nodes] < 0, nodes, down[nodes])]).ravel()
    links = lines_through(at[ends], np.arange(len(ends)) // 2, crs)
    lake = np.full(len(down), -1)
    if len(links) and len(lakes):
        number, link = shapely.STRtree(links).query(lakes, "intersects")
        lake[nodes[link]] = number
    return lake


def ways_out(down: Ints, lake: Ints) -> Bools:
    """Return the last node in each passage through a lake."""
    return (lake >= 0) & (down >= 0) & (lookup(lake, down, -1) != lake)


def outlets(down: Ints, lake: Ints, area_km2: Floats, lakes: int) -> Ints:
    """Return the node by which each lake spills, or -1 if its largest stream ends in it."""
    largest = largest_in_group(lake, area_km2, lakes)
    return np.where(lookup(down, largest, -1) >= 0, largest, -1)


def drained_into_lakes(at: Floats, down: Ints, lake: Ints, rank: Floats, is_free: Bools) -> Ints:
    """Return `down`, with each free stream that would leave a lake turned to a greater one in it.

    `rank` must grow downstream. It still does afterwards, so no circle can form.
    """
    down = down.copy()
    leaving = np.flatnonzero(ways_out(down, lake) & is_free)
    afloat = np.flatnonzero(lake >= 0)
    for number in np.unique(lake[leaving]):
        strays, others = leaving[lake[leaving] == number], afloat[lake[afloat] == number]
        for some in np.array_split(strays, len(strays) * len(others) // _MAX_PAIRS + 1):
            is_greater = rank[others] > rank[some, None]
            nearest = np.where(is_greater, at[some] @ at[others].T, -np.inf).argmax(axis=1)
            down[some] = np.where(is_greater.any(axis=1), others[nearest], down[some])
    return down
