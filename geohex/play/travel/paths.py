"""The cheapest way through a graph, and the steps that a journey is made of."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.sphere import normalised
from geohex.model.terms import CTV_KINDS
from geohex.play.keys.describe import Facts
from geohex.play.session import Session

WIDEN = "If the way lies off the map, widen it with a rebuild with `grow`."
CLOSED = 1e6
"""Added to the cost of a closed edge. A path that must take one shows what blocks the way."""


class NoWayError(GeohexError):
    """What blocks one means of travel. `hint` is a change to the map that may open the way."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause)
        self.hint = hint


@dataclass
class Step:
    """Entering one qhex or, if it has a `river`, crossing that."""

    row: int
    at: Floats
    miles: float = 0
    cell: Facts = field(default_factory=dict)
    """The qhex's columns, or what stands for them."""
    on_road: bool = False
    cost: float = 1
    river: Facts | None = None
    reaches: list[int] = field(default_factory=list)
    """The rows of the hexes whose middle or town is passed."""
    via: list[Floats] = field(default_factory=list)
    """The bends in the way since the last step."""
    water: str | None = None
    """Afloat: `sea`, `channel`, `lake` or `river`."""


def cheapest(
    start: Ints, end: Ints, cost: Floats, origin: int, goals: Iterable[int]
) -> list[int] | None:
    """Return the edges from `origin` to the nearest goal, by Dijkstra's method, or None."""
    order, wanted = np.argsort(start, kind="stable"), set(goals)
    starts = start[order]
    best, front = {origin: 0.0}, [(0.0, origin)]
    came_by: dict[int, int] = {}
    while front:
        so_far, node = heapq.heappop(front)
        if node in wanted:
            path = []
            while node != origin:
                path.append(came_by[node])
                node = int(start[path[-1]])
            return path[::-1]
        if so_far > best[node]:
            continue
        edges = order[starts.searchsorted(node) : starts.searchsorted(node, "right")]
        for edge, there, price in zip(
            edges.tolist(), end[edges].tolist(), cost[edges].tolist(), strict=True
        ):
            if so_far + price < best.get(there, np.inf):
                best[there], came_by[there] = so_far + price, edge
                heapq.heappush(front, (so_far + price, there))
    return None


def along(stops: Floats, legs: Floats) -> Floats:
    """Return the positions so many legs, and parts of a leg, along a line of stops."""
    return normalised(np.column_stack([np.interp(legs, np.arange(len(stops)), x) for x in stops.T]))


def even_legs(qhexes: Floats) -> Floats:
    """Return how far along the legs each qhex ends, given the qhexes in each leg."""
    total = np.append(0, np.cumsum(qhexes + 1e-9))
    ends = np.linspace(0, total[-1], max(round(total[-1]), 1) + 1)[1:]
    return np.interp(ends, total, np.arange(len(total)))


def make_steps(rows: list[int], stops: Floats, miles: Floats, legs: Floats) -> list[Step]:
    """Return a step to each of `legs`, on a way through the hexes at `rows`."""
    covered = np.interp(legs, np.arange(len(rows)), np.append(0, np.cumsum(miles)))
    steps = [
        Step(rows[round(leg)], at, float(part))
        for leg, at, part in zip(legs, along(stops, legs), np.diff(covered, prepend=0), strict=True)
    ]
    for stop in range(1, len(rows)):
        if stop < legs[-1]:
            steps[int(np.searchsorted(legs, stop))].via.append(stops[stop])
        if rows[stop] != rows[stop - 1]:
            steps[int(np.abs(legs - stop).argmin())].reaches.append(rows[stop])
    return steps


def stand_in(session: Session, row: int, ground: str) -> Facts:
    """Return what a hex suggests for a qhex, afloat or where the atlas has none."""
    facts = session.hexes[row]
    holds = {"city": "city", **dict.fromkeys(CTV_KINDS[1:], "farmland"), "authority": "farm"}.get(
        facts["habitation"],
        "road" if facts["has_road"] else "fringe" if facts["habitation"] == "scattered" else "",
    ) or "wilderness"
    person, beast = session.rules.qhexes.densities[holds]
    return {
        "qhex_id": None,
        "level": None,
        "ground": ground,
        "vegetation": facts["vegetation"],
        "holds": holds,
        "person_density": person,
        "beast_density": beast,
    }
