"""The arms of deltas, which a tree of rivers leaves as streams that begin beside the great river."""

from dataclasses import dataclass

import numpy as np

from geohex.core.units import Bools, Floats, Ints
from geohex.geo.sphere import distance_km

_MIN_RIVER_KM2 = 40_000
_ARM_SHARE = 1 / 3
_FROM_SEA_KM = 300


@dataclass(frozen=True)
class Arm:
    head: int
    fork: int
    """The node of the river that it leaves."""
    area_km2: float
    """The part of that river's catchment that it stands for. The river keeps the whole."""


def open_arms(at: Floats, down: Ints, area_km2: Floats, is_mouth: Bools, cuts: Ints) -> list[Arm]:
    """Turn each arm to flow from its fork to the sea, changing `down` in place.

    `cuts` are the surveyed links, in pairs of nodes, that the tree does not use. An arm has one,
    and above it runs backwards into the river.
    """
    area_km2, arms = area_km2.copy(), []
    waiting = [*cuts.tolist(), *cuts[:, ::-1].tolist()]
    for _ in range(3):  # An arm may have arms.
        for near, far in waiting:
            back, onward = (_way_to_sea(node, at, down, is_mouth) for node in (near, far))
            if not back or not onward or back[-1] == onward[-1]:
                continue
            is_river = area_km2[back] >= max(_MIN_RIVER_KM2, 5 * area_km2[far])
            if not is_river.any() or is_mouth[fork := back[is_river.argmax()]]:
                continue
            course = [*back[: is_river.argmax()][::-1], *onward]
            if len(course) < 4:
                continue
            down[course[:-1]] = course[1:]
            arms.append(Arm(course[0], fork, np.round(_ARM_SHARE * area_km2[fork])))
            area_km2[course] += arms[-1].area_km2
    return arms


def _way_to_sea(node: int, at: Floats, down: Ints, is_mouth: Bools) -> list[int]:
    """Return the nodes from here to the sea, or none if it is far."""
    way, km = [node], 0.0
    while down[way[-1]] >= 0 and km <= _FROM_SEA_KM:
        way.append(int(down[way[-1]]))
        km += float(distance_km(at[way[-2]], at[way[-1]]))
    return way if is_mouth[way[-1]] else []
