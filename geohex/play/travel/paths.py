"""The cheapest way through a graph, and the steps that a journey is made of."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.sphere import normalised, to_lonlat
from geohex.model.terms import CTV_KINDS
from geohex.play.rows import Facts
from geohex.play.session import Session

WIDEN = "If the way lies off the map, widen it with a rebuild with `grow`."
CLOSED = 1e6
"""Added to the cost of a closed edge. A path that must take one shows what blocks the way."""


class NoWayError(GeohexError):
    """What blocks one means of travel. `hint` is a change to the map that may open the way."""

    def __init__(self, cause: str, hint: str = "", **parts: Any) -> None:
        super().__init__(cause, **parts)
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
    """By boat: `sea`, `channel`, `lake` or `river`."""
    is_guided: bool = False
    """It follows a river, and needs no navigator."""
    hired: str | None = None
    """The horse or craft that the party pays for."""
    passage: Facts | None = None
    """On the first step by a hired means: its `fare`, and its `chance` of leaving each day."""


def cheapest(start: Ints, end: Ints, cost: Floats, origin: int, goal: int) -> list[int] | None:
    """Return the numbers of the edges on the cheapest way from `origin` to `goal`, or None."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    size = int(max(origin, goal, start.max(initial=0), end.max(initial=0))) + 1
    # A sparse matrix would add up the edges that join the same two nodes. Keep only the cheapest.
    by_cost = np.argsort(cost, kind="stable")
    pairs, first = np.unique((start.astype(np.int64) * size + end)[by_cost], return_index=True)
    edges = by_cost[first]
    nodes = start[edges].astype(np.int32), end[edges].astype(np.int32)
    graph = csr_array((cost[edges], nodes), shape=(size, size))
    totals, previous = dijkstra(graph, indices=origin, return_predecessors=True)
    if np.isinf(totals[goal]):
        return None
    path, node = [], int(goal)
    while node != origin:
        before = int(previous[node])
        path.append(int(edges[pairs.searchsorted(before * size + node)]))
        node = before
    return path[::-1]


def along(stops: Floats, legs: Floats) -> Floats:
    """Return the positions so many legs, and parts of a leg, along a line of stops."""
    return normalised(np.column_stack([np.interp(legs, np.arange(len(stops)), x) for x in stops.T]))


def in_degrees(line: list[Floats]) -> list[list[float]]:
    return np.column_stack(to_lonlat(np.array(line))).round(5).tolist()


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
    """Return what a hex suggests for a qhex, on water or where the atlas has none."""
    facts = session.hexes[row]
    holds = _holding(facts)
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


def place_name(session: Session, row: int) -> str:
    """Return the name of a hex's town, or else its number."""
    facts = session.hexes[row]
    is_town = facts["habitation"] in CTV_KINDS and facts["ctv_name"]
    return facts["ctv_name"] if is_town else f"hex {facts['label']}"


def _holding(facts: Facts) -> str:
    settled = {"city": "city", "town": "farmland", "village": "farmland", "authority": "farm"}
    if facts["habitation"] in settled:
        return settled[facts["habitation"]]
    if facts["has_road"]:
        return "road"
    return "fringe" if facts["habitation"] == "scattered" else "wilderness"
