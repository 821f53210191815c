"""The best way by boat: on rivers and lakes, along coasts and over the sea."""

from dataclasses import dataclass

import numpy as np

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.sphere import distance_km
from geohex.model.climate import lists_month
from geohex.model.hex_tags import celsius_of
from geohex.model.terms import NAVIGATIONS
from geohex.play.campaign.calendar import months_of, season_of
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.travel.hindrance import Outlook, has_winds
from geohex.play.travel.paths import (
    CLOSED,
    WIDEN,
    NoWayError,
    Step,
    cheapest,
    even_legs,
    make_steps,
    stand_in,
)
from geohex.play.travel.waterways import Waterways, chart_waters

_CREEK_PENALTY = 100
"""Times `CLOSED`. If the way is blocked anyhow, the error then names real water, not a creek."""


@dataclass(frozen=True)
class Courses:
    """The links between the nodes of `Waterways`, in both directions, as they are to one craft."""

    craft: str
    start: Ints
    end: Ints
    miles: Floats
    effort: Floats
    """How many times as long the current makes it."""
    speed: Floats
    """What the usual wind makes of the craft's speed."""
    is_upstream: Bools
    is_frozen: Bools
    is_closed: Bools
    """These two are for each node."""


def plot_courses(session: Session, craft: str, outlook: Outlook) -> Courses:
    """Return the courses, with the ice of the day of setting out."""
    travel, waters = session.rules.travel, session.once(chart_waters)
    is_river = np.arange(len(waters.row)) < len(session.hexes)
    is_frozen = _frozen(session, waters, outlook.set_out)
    start, end = np.concatenate([waters.links, waters.links[:, ::-1]]).T
    on_river = is_river[start] | is_river[end]
    is_upstream = (np.arange(len(start)) >= len(waters.links)) & on_river
    is_rough = session.atlas["hexes"]["rapids"].isin(["rapids"]).to_numpy(bool)[waters.row[end]]
    effort = np.select(
        [is_upstream & is_rough & is_river[end], is_upstream],
        [travel.haul_cost, travel.upstream_cost],
        1,
    )
    miles = distance_km(waters.at[start], waters.at[end]) / KM_PER_MILE
    miles *= np.where(on_river, travel.river_winding, 1)
    speed = np.ones(len(start))
    if has_winds(session.rules):
        sailed = outlook.sailing_speeds(craft, waters.row[end], waters.at[start], waters.at[end])
        speed = np.where(on_river, 1, sailed)
    is_closed = _closed(session, waters, craft) | is_frozen
    return Courses(craft, start, end, miles, effort, speed, is_upstream, is_frozen, is_closed)


def go_by_boat(session: Session, origin: int, goal: int, craft: str, set_out: int) -> list[Step]:
    """Return the steps from one hex to another, or say what blocks the way."""
    hexes, travel, waters = session.hexes, session.rules.travel, session.once(chart_waters)
    courses = plot_courses(session, craft, Outlook.of(session, origin, set_out, "water"))
    is_river = np.arange(len(waters.row)) < len(hexes)
    is_dry = is_river & _is_dry(session)[waters.row]

    # One more node stands for the shore that the boat leaves, and one for the shore it reaches.
    quay, dock = len(waters.row), len(waters.row) + 1
    (first, walks_out), (last, walks_in) = (
        _berths(session, waters, row, craft) for row in (origin, goal)
    )
    gaps = [
        distance_km(waters.at[nodes], session.centres[row]) / KM_PER_MILE
        for nodes, row in ((first, origin), (last, goal))
    ]
    ends = np.concatenate([courses.end, first, np.full(len(last), dock)])
    cost_out, cost_in = (
        travel.landing_walk_cost if walks else 1 for walks in (walks_out, walks_in)
    )
    afloat = courses.miles * courses.effort / courses.speed
    cost = np.concatenate([afloat, gaps[0] * cost_out, gaps[1] * cost_in])
    cost += CLOSED * np.append(courses.is_closed + _CREEK_PENALTY * is_dry, [0, 0])[ends]
    starts = np.concatenate([courses.start, np.full(len(first), quay), last])
    path = cheapest(starts, ends, cost, quay, dock)
    if path is None:
        raise NoWayError(
            f"No water on this map joins hex {hexes[origin]['label']} to hex "
            f"{hexes[goal]['label']}.",
            WIDEN,
        )
    nodes = ends[path[:-1]]
    for node in nodes[courses.is_frozen[nodes]]:
        facts = hexes[waters.row[node]]
        season = season_of(set_out, facts["lat"])
        raise NoWayError(f"No way by {craft}: in {season}, ice closes hex {facts['label']}.")
    for node in nodes[courses.is_closed[nodes]]:
        cause = _cause(hexes[waters.row[node]], is_river=is_river[node])
        raise NoWayError(f"No way by {craft}: {cause}.")
    return lay_course(session, courses, origin, goal, nodes, path[1:-1], (walks_out, walks_in))


def lay_course(
    session: Session,
    courses: Courses,
    origin: int,
    goal: int,
    nodes: Ints,
    links: list[int],
    walks: tuple[bool, bool] = (False, False),
) -> list[Step]:
    """Return the steps through the nodes. The party `walks` to the first, or from the last."""
    hexes, waters = session.hexes, session.once(chart_waters)
    rows = [origin, *waters.row[nodes].tolist(), goal]
    stops = np.concatenate([session.centres[[origin]], waters.at[nodes], session.centres[[goal]]])
    gaps = distance_km(stops[[0, -1]], stops[[1, -2]]) / KM_PER_MILE
    lengths = np.concatenate([gaps[:1], courses.miles[links], gaps[1:]])
    marks = even_legs(lengths / session.rules.qhexes.miles)
    steps = make_steps(rows, stops, lengths, marks)
    for step, mark in zip(steps, marks, strict=True):
        leg = max(int(np.ceil(mark)) - 1, 0)
        if (leg == 0 and walks[0]) or (leg == len(nodes) and walks[1]):
            ground = "on foot from the landing" if leg else "on foot to the landing"
            step.cost = max(session.rules.travel.boats[courses.craft].qhexes_a_day / 2, 1)
        else:
            node = nodes[min(leg, len(nodes) - 1)]
            link = links[min(max(leg - 1, 0), len(links) - 1)] if links else None
            step.cost = 1 if link is None else float(courses.effort[link])
            step.water = ground = "river" if node < len(hexes) else _kind(waters, node)
            if node < len(hexes):
                ground = _reach(hexes[node], is_up=link is not None and courses.is_upstream[link])
        step.cell = stand_in(session, step.row, ground)
    return steps


def _kind(waters: Waterways, node: int) -> str:
    return "channel" if waters.is_channel[node] else "sea" if waters.is_sea[node] else "lake"


def _reach(facts: Facts, *, is_up: bool) -> str:
    way = f"{'up' if is_up else 'down'} the {facts['river_name'] or 'river'}"
    if facts["rapids"] != "rapids":
        return way
    return f"{way}, hauled through rapids" if is_up else f"{way}, through rapids"


def _frozen(session: Session, waters: Waterways, date: int) -> Bools:
    hexes, ice = session.atlas["hexes"], session.rules.travel.ice_celsius
    north, south = (celsius_of(hexes, season_of(date, lat)) for lat in (1, -1))
    celsius = np.where(hexes["lat"].to_numpy(float) < 0, south, north)[waters.row]
    is_icebound = lists_month(hexes["frozen_months"], int(months_of(date)) % 12 + 1)[waters.row]
    return is_icebound | (celsius < np.where(waters.is_sea, ice["sea"], ice["fresh"]))


def _is_dry(session: Session) -> Bools:
    """Mark the hexes whose watercourse is a creek or a wadi."""
    return ~session.tags("summer")["river"]


def _closed(session: Session, waters: Waterways, craft: str) -> Bools:
    boat, hexes = session.rules.travel.boats[craft], session.atlas["hexes"]
    is_deep = hexes["navigation"].isin(NAVIGATIONS[NAVIGATIONS.index(boat.needs) :])
    is_passable = hexes["rapids"].isin(["none", "rapids"] if boat.under_20_ft else ["none"])
    is_closed = waters.is_sea & (boat.sea == "none") | waters.is_open_sea & (boat.sea == "coast")
    is_closed[: len(hexes)] = ~(is_deep & is_passable).to_numpy(bool)
    return is_closed


def _berths(session: Session, waters: Waterways, row: int, craft: str) -> tuple[Ints, bool]:
    """Return the nodes that serve a hex, and whether they are a walk away, in the next hexes."""
    facts = session.hexes[row]
    if facts["surface"] != "land":
        return np.flatnonzero(waters.row == row)[1:], False
    nodes = _landings(session, waters, row)
    if _has_cliffs(facts) and facts["navigation"] == "none":
        raise NoWayError(
            f"No landing for a {craft} in hex {facts['label']}: it has high cliffs and no harbour.",
            "Choose another shore.",
        )
    if len(nodes) > 1 or not _is_dry(session)[row]:
        return nodes, False
    borders = session.atlas["borders"]
    pairs = borders[borders["can_walk"].to_numpy(bool, na_value=False)][["hex_id", "neighbour_id"]]
    pairs = pairs[pairs.isin([facts["hex_id"]]).any(axis=1)]
    near = np.union1d(*(session.rows_of(pairs[side]) for side in pairs))
    nodes = np.concatenate([nodes, *(_landings(session, waters, beside) for beside in near)])
    return np.unique(nodes), True


def berths(session: Session, waters: Waterways, ends: tuple[int, int]) -> tuple[Ints, Ints]:
    """Return pairs of a hex and a node that serves it: all on land, and the `ends` on water too."""
    hexes, is_land = session.atlas["hexes"], session.tags("summer")["land"]
    has_cliffs = (
        hexes["coast_access"].isin(["difficult"]) & hexes["harbour"].isin(["none"])
    ).to_numpy(bool)
    rows, nodes = waters.landings[
        ~has_cliffs[waters.landings[:, 0]] & is_land[waters.landings[:, 0]]
    ].T
    rivers, adrift = (
        np.flatnonzero(is_land),
        np.flatnonzero(np.isin(waters.row, ends) & ~is_land[waters.row]),
    )
    return np.concatenate([rows, rivers, waters.row[adrift]]), np.concatenate(
        [nodes, rivers, adrift]
    )


def _landings(session: Session, waters: Waterways, row: int) -> Ints:
    """Return a land hex's river, and the waters from which one can step ashore in it."""
    shores = np.unique(waters.landings[waters.landings[:, 0] == row, 1])
    return np.array([row]) if _has_cliffs(session.hexes[row]) else np.append(row, shores)


def _has_cliffs(facts: Facts) -> bool:
    return facts["coast_access"] == "difficult" and facts["harbour"] == "none"


def _cause(facts: Facts, *, is_river: bool) -> str:
    where = f"in hex {facts['label']}"
    if not is_river:
        return f"it is unfit for the {'open sea' if facts['surface'] == 'sea' else 'sea'} {where}"
    river = f"the {facts['river_name'] or 'stream'} {where}"
    if facts["rapids"] == "impassable":
        return f"{river} has falls that nothing passes"
    if facts["is_wadi"] or facts["navigation"] == "none":
        return f"{river} is {'a dry wadi' if facts['is_wadi'] else 'a mere creek'}"
    if facts["rapids"] == "rapids":
        return f"{river} has rapids, which only boats under 20 ft pass"
    return f"{river} is too shallow, and carries only {facts['navigation'].replace('_', ' ')}"
