"""The best way by boat: on rivers and lakes, along coasts and over the sea (rules §2 and §3)."""

import numpy as np

from geohex.atlas.schema import NAVIGATIONS
from geohex.errors import GeohexError
from geohex.play.describe import Facts
from geohex.play.paths import CLOSED, Step, cheapest, even_legs, make_steps, stand_in
from geohex.play.session import Session
from geohex.play.waterways import Waterways, chart_waters
from geohex.sphere import distance_km
from geohex.units import KM_PER_MILE, Bools

_WINDING = 1.2
"""A river's length over the straight line between the middles of two hexes."""


def go_afloat(session: Session, origin: int, goal: int, craft: str) -> list[Step]:
    """Return the steps from one hex to another, or say what blocks the way."""
    hexes, travel, waters = session.hexes, session.rules.travel, chart_waters(session)
    is_river = np.arange(len(waters.row)) < len(hexes)
    is_closed = _closed(session, waters, craft)
    start, end = np.concatenate([waters.links, waters.links[:, ::-1]]).T
    on_river = is_river[start] | is_river[end]
    is_upstream = (np.arange(len(start)) >= len(waters.links)) & is_river[start] & is_river[end]
    is_rough = session.atlas["hexes"]["rapids"].isin(["rapids"]).to_numpy(bool)[waters.row[end]]
    effort = np.select(
        [is_upstream & is_rough, is_upstream], [travel.haul_cost, travel.upstream_cost], 1
    )
    miles = distance_km(waters.at[start], waters.at[end]) / KM_PER_MILE
    miles *= np.where(on_river, _WINDING, 1)

    # One more node stands for the shore that the boat leaves, and one for the shore it reaches.
    quay, dock = len(waters.row), len(waters.row) + 1
    first, last = (_berths(session, waters, row, craft) for row in (origin, goal))
    gaps = [
        distance_km(waters.at[nodes], session.centres[row]) / KM_PER_MILE
        for nodes, row in ((first, origin), (last, goal))
    ]
    ends = np.concatenate([end, first, np.full(len(last), dock)])
    cost = np.concatenate([miles * effort, *gaps]) + CLOSED * np.append(is_closed, [0, 0])[ends]
    starts = np.concatenate([start, np.full(len(first), quay), last])
    path = cheapest(starts, ends, cost, quay, [dock])
    if path is None:
        raise GeohexError(
            f"No water on this map joins hex {hexes[origin]['label']} to hex "
            f"{hexes[goal]['label']}. Go overland, or widen the map with rebuild --grow."
        )
    nodes, legs = ends[path[:-1]], path[1:-1]
    for node in nodes[is_closed[nodes]]:
        cause = _cause(hexes[waters.row[node]], craft, is_river=is_river[node])
        raise GeohexError(f"No way by {craft}: {cause}")

    rows = [origin, *waters.row[nodes].tolist(), goal]
    stops = np.concatenate([session.centres[[origin]], waters.at[nodes], session.centres[[goal]]])
    lengths = np.concatenate([cost[path[:1]], miles[legs], cost[path[-1:]]])
    marks = even_legs(lengths / session.rules.qhexes.miles)
    steps = make_steps(rows, stops, lengths, marks)
    for step, mark in zip(steps, marks, strict=True):
        leg = min(max(int(np.ceil(mark)) - 1, 0), len(nodes) - 1)
        node = nodes[leg]
        step.cost = float(effort[legs[leg - 1]]) if leg else 1
        water = "sea" if waters.is_sea[node] else "lake"
        if is_river[node]:
            name = hexes[node]["river_name"]
            water = (
                f"{'up' if leg and is_upstream[legs[leg - 1]] else 'down'} the {name or 'river'}"
            )
            if hexes[node]["rapids"] == "rapids":
                water += ", hauled through rapids" if water.startswith("up") else ", through rapids"
        step.cell = stand_in(session, step.row, water)
    return steps


def _closed(session: Session, waters: Waterways, craft: str) -> Bools:
    boat, hexes = session.rules.travel.boats[craft], session.atlas["hexes"]
    is_deep = hexes["navigation"].isin(NAVIGATIONS[NAVIGATIONS.index(boat.needs) :])
    is_passable = hexes["rapids"].isin(["none", "rapids"] if boat.under_20_ft else ["none"])
    is_closed = waters.is_sea & (boat.sea == "none") | waters.is_open_sea & (boat.sea == "coast")
    is_closed[: len(hexes)] = ~(is_deep & is_passable).to_numpy(bool)
    return is_closed


def _berths(session: Session, waters: Waterways, row: int, craft: str) -> np.ndarray:
    """Return the nodes from which one can step ashore in a hex, or that lie in a hex of water."""
    facts = session.hexes[row]
    if facts["surface"] != "land":
        return np.flatnonzero(waters.row == row)[1:]
    shores = np.unique(waters.landings[waters.landings[:, 0] == row, 1])
    if facts["coast_access"] != "difficult" or facts["harbour"] != "none":
        return np.append(row, shores)
    if facts["navigation"] == "none":
        raise GeohexError(
            f"No landing for a {craft} in hex {facts['label']}: it has high cliffs and no harbour. "
            "Choose another shore."
        )
    return np.array([row])


def _cause(facts: Facts, craft: str, *, is_river: bool) -> str:
    where = f"in hex {facts['label']}"
    if not is_river:
        return (
            f"it is unfit for the {'open ' * (facts['surface'] == 'sea')}sea {where}. Take a cog."
        )
    river = f"the {facts['river_name'] or 'stream'} {where}"
    if facts["rapids"] == "impassable":
        return f"{river} has falls that nothing passes. Land before them."
    if facts["is_wadi"] or facts["navigation"] == "none":
        return f"{river} is {'a dry wadi' if facts['is_wadi'] else 'a mere creek'}. Go overland."
    if facts["rapids"] == "rapids":
        return f"{river} has rapids, which only boats under 20 ft pass. Go --by rowboat."
    largest = facts["navigation"].replace("_", " ")
    return f"{river} is too shallow, and carries only {largest}. Take a smaller boat."
