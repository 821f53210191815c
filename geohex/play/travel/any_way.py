"""A journey by whatever can be had: on foot, on hired horses, and by passage on boats and ships. Ours.

Each means has its own copy of the map, and a change of means is an edge from one copy to another.
"""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pandas as pd

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.sphere import distance_km
from geohex.model.terms import CTV_KINDS, PREFERENCES
from geohex.play.arrival.outfit import outfit_at
from geohex.play.money import price_at, reckoned_in
from geohex.play.results import Leg, Way
from geohex.play.session import Session
from geohex.play.travel.by_boat import Courses, berths, lay_course, plot_courses
from geohex.play.travel.hindrance import Outlook, has_effects
from geohex.play.travel.overland import Fords, LandWays, lay_way, survey_land
from geohex.play.travel.party import Aim, Party, Ride
from geohex.play.travel.paths import (
    CLOSED,
    WIDEN,
    NoWayError,
    Step,
    cheapest,
    in_degrees,
    place_name,
)
from geohex.play.travel.waterways import chart_waters
from geohex.play.weather.usual import usual

_TIME_COUNTS = 0.05
"""A day's worth in money or in risk, so that of two equal ways the quicker is taken."""


@dataclass(frozen=True)
class Network:
    """Each row of `edges` has its `start` and `end`, the means it is `by`, and what it costs a head.

    `link` is its number among the `land` ways or the `courses`, and -1 for a change of means.
    """

    session: Session
    party: Party
    origin: int
    goal: int
    land: LandWays
    courses: dict[str, Courses]
    edges: pd.DataFrame
    set_out: int
    aboard: Ride | None = None
    """The hired craft or horses that they are on. They then start from a node of their own, the last."""

    def best(self, prefer: str) -> pd.DataFrame:
        """Return the edges of the quickest, cheapest or safest way."""
        edges, hexes = self.edges, self.session.hexes
        measure = dict(zip(PREFERENCES, ("days", "cost", "risk"), strict=True))[prefer]
        cost = (edges[measure] + _TIME_COUNTS * edges["days"]).to_numpy() + 1e-9
        starts = edges["start"].to_numpy()
        first = starts.max() if self.aboard else self.origin
        path = cheapest(starts, edges["end"].to_numpy(), cost, first, self.goal)
        if path is None:
            raise NoWayError(
                f"Nothing on this map joins hex {hexes[self.origin]['label']} to hex "
                f"{hexes[self.goal]['label']}: no land, and no boat that can be had at this season.",
                WIDEN,
            )
        return edges.iloc[path]

    def legs(self, path: pd.DataFrame) -> list[tuple[Leg, list[Step]]]:
        """Return each stretch by one means, with its steps."""
        session, legs, here = self.session, list[tuple[Leg, list[Step]]](), self.origin
        for by, group in groupby(path.itertuples(), lambda edge: edge.by):
            for edges in _rides(list(group)):
                there, links = int(edges[-1].row), [edge.link for edge in edges if edge.link >= 0]
                if by in self.courses:
                    nodes = np.array([edge.node for edge in edges[:-1]])
                    steps = lay_course(session, self.courses[by], here, there, nodes, links)
                elif links:
                    steps = lay_way(session, self.land, here, links)
                else:  # They give up their hired horses where they stand.
                    continue
                miles = sum(step.miles for step in steps)
                leg: Leg = {
                    "by": by,
                    "from_name": place_name(session, here),
                    "to_name": place_name(session, there),
                    "miles": round(miles, 1),
                    "days": round(sum(edge.days for edge in edges), 1),
                    "wait_days": round(sum(edge.wait for edge in edges), 1),
                    "fare": 0,
                    "hired": None,
                    "fare_told": None,
                }
                if by != "foot" and self.party.by == "any":
                    stays_on = not legs and self.aboard and self.aboard["by"] == by
                    self._hire(leg, steps, here, self.aboard if stays_on else None)
                legs.append((leg, steps))
                here = there
        return legs

    def _hire(self, leg: Leg, steps: list[Step], port: int, aboard: Ride | None) -> None:
        rules, facts = self.session.rules, self.session.hexes[port]
        passage = rules.passages[leg["by"]]
        unpaid = max(leg["miles"] - aboard["miles_paid"], 0) if aboard else leg["miles"]
        leg["fare"] = round(passage.fare_per_mile * unpaid * self.party.people)
        for step in steps:
            step.hired = leg["by"]
        chance = 1 if aboard else passage.leaves.get(facts["habitation"]) or 1
        leg["fare_told"] = price_at(self.session, port, leg["fare"], self.set_out)
        used, at_sea = outfit_at(self.session, port), any(step.water == "sea" for step in steps)
        names = {"horse": used.mounts or "horses", "boat": used.boats}
        names["cog"] = used.ships if at_sea else used.river_craft
        leg["hired"] = aboard["hired"] if aboard else names.get(leg["by"], leg["by"])
        steps[0].passage = {**leg, "in": reckoned_in(self.session), "chance": chance}
        steps[0].passage["is_aboard"] = bool(aboard)

    def way(self, prefer: str) -> Way:
        """Return what a way is expected to take."""
        legs = self.legs(path := self.best(prefer))
        at = [self.session.centres[self.origin], *(x.at for _, steps in legs for x in steps)]
        keep = (path["cost"] - path["fare"]).sum() * self.party.people
        for leg in (leg for leg, _ in legs if leg["hired"]):  # Ways are compared in one money.
            leg["fare_told"] = price_at(self.session, self.origin, leg["fare"], self.set_out)
        cost = round(keep + sum(leg["fare"] for leg, _ in legs))
        return {
            "by": self.party.by,
            "prefer": prefer,
            "days": round(float(path["days"].sum()), 1),
            "miles": round(sum(leg["miles"] for leg, _ in legs), 1),
            "cost": cost,
            "cost_told": price_at(self.session, self.origin, cost, self.set_out),
            "risk": round(float(path["risk"].sum()), 1),
            "legs": [leg for leg, _ in legs],
            "line": in_degrees(at),
            "notes": [],
            "is_begun": False,
        }


def _rides(edges: list) -> list[list]:
    """Split the edges of one means where the party lands and sets out again."""
    rides: list[list] = [[]]
    for edge in edges:
        rides[-1].append(edge)
        if edge.link < 0 and edge.node < 0:
            rides.append([])
    return [ride for ride in rides if ride]


def own_ways(session: Session, aim: Aim, party: Party, fords: Fords) -> Network:
    """Return every way over land by the party's own means."""
    ends = session.row_of(aim.start), session.row_of(aim.goal)
    outlook = Outlook.of(session, ends[0], aim.set_out)
    land = survey_land(session, party, fords, outlook, ends)
    edges = _on_foot(session, land, party, outlook).assign(by=party.by)
    edges["cost"] = edges["days"] * session.rules.supplies.price["food"]
    return Network(session, party, *ends, land, {}, edges, aim.set_out)


def join_ways(session: Session, aim: Aim, party: Party, fords: Fords) -> Network:
    """Return every way by every means, as they will be when the party gets there."""
    rules, size, set_out = session.rules, len(session.hexes), aim.set_out
    origin, goal, party = (
        session.row_of(aim.start),
        session.row_of(aim.goal),
        replace(party, by="any"),
    )
    aboard, decks = aim.sets_out_on, pd.DataFrame()
    outlook = Outlook.of(session, origin, set_out)
    walker = replace(party, by="foot", pace=party.pace or Party.pace)
    land = survey_land(session, walker, fords, outlook, (origin, goal))
    parts, courses, first = [_on_foot(session, land, walker, outlook)], {}, size
    for by, passage in rules.passages.items():
        chance = (
            session.atlas["hexes"]["habitation"].map(passage.leaves).to_numpy(float, na_value=0)
        ).copy()
        if by == "horse":
            on_foot = [
                row for row in np.flatnonzero(chance).tolist() if not outfit_at(session, row).mounts
            ]
            chance[on_foot] = 0
            may_get_down = session.tags("summer")["settled"].copy()
            if aboard and aboard["hired"] and aboard["by"] == by:
                decks = pd.DataFrame(
                    [{"end": origin + first, "node": origin, "row": origin, "by": by}]
                )
                may_get_down[origin] = True
            parts += _on_horses(session, parts[0], land, chance, may_get_down, first)
            first += size
        else:
            courses[by] = plot_courses(session, by, Outlook.of(session, origin, set_out, "water"))
            parts += _afloat(session, courses[by], chance, (origin, goal), first, outlook)
            if aboard and aboard["hired"] and aboard["by"] == by:
                decks = _staying_aboard(session, courses[by], origin, aboard, first)
            first += len(courses[by].is_closed)
    if len(decks):
        parts.append(decks.assign(start=first))
    edges = pd.concat(parts, ignore_index=True).fillna({"link": -1, "node": -1}).fillna(0)
    edges = edges.astype({"link": int, "node": int})
    # A fare includes meals on board, but not those of the wait.
    fed = np.where(edges["by"].isin(courses), edges["wait"], edges["days"])
    edges["risk"] += np.where(
        edges["link"] < 0, edges["wait"] * rules.choosing.risk_per_day["waiting"], 0
    )
    edges["cost"] = edges["fare"] + fed * rules.supplies.price["food"]
    return Network(
        session, party, origin, goal, land, courses, edges, set_out, aboard if len(decks) else None
    )


def _staying_aboard(
    session: Session, courses: Courses, origin: int, aboard: Ride, first: int
) -> pd.DataFrame:
    """Return the edges to the waters of a hex for a party that is on them: no wait, and no fare."""
    waters = session.once(chart_waters)
    rows, served = berths(session, waters, (origin, origin))
    nodes = np.union1d(served[rows == origin], np.flatnonzero(waters.row == origin))
    is_river = nodes < len(session.hexes)
    nodes = nodes[~courses.is_closed[nodes] & (is_river == (aboard["water"] == "river"))]
    miles = distance_km(session.centres[origin], waters.at[nodes]) / KM_PER_MILE
    a_day = session.rules.qhexes.miles * session.rules.travel.boats[courses.craft].qhexes_a_day
    columns = {"end": nodes + first, "node": nodes, "days": miles / a_day}
    return pd.DataFrame(columns).assign(row=origin, by=courses.craft)


def _on_foot(session: Session, land: LandWays, party: Party, outlook: Outlook) -> pd.DataFrame:
    how, tags = session.rules.choosing, session.tags("summer")
    link = np.flatnonzero(np.tile(land.cost, 2) < CLOSED)
    start, end, way = land.start[link], land.end[link], link % len(land.cost)
    days, wait = land.cost[way] / party.pace, land.wait[way] / party.pace
    is_wild = session.atlas["hexes"]["habitation"].isin(["wilderness"]).to_numpy(bool)[end]
    risks = [how.risk_per_day[name] for name in ("road", "wilderness", "off_road")]
    risk = days * np.select([land.has_road[way], is_wild], risks[:2], risks[2])
    risk *= np.where(tags["arid"][end], how.risk_factor["desert"], 1)
    if has_effects(session.rules):
        risk *= np.where(outlook.snowy()[end], how.risk_factor["snow"], 1)
    columns = {"start": start, "end": end, "row": end, "link": link, "days": days, "wait": wait}
    return pd.DataFrame(columns).assign(risk=risk, by="foot", fare=0.0)


def _changes(
    session: Session,
    by: str,
    rows: Ints,
    nodes: Ints,
    chance: Floats,
    first: int,
    may_land: np.ndarray,
    miles: Floats,
) -> list[pd.DataFrame]:
    """Return the edges onto a means, where it is to be had, and off it. Each row goes with a node,
    which is so many `miles` from its middle.
    """
    rules, has = session.rules, chance[rows] > 0
    a_day = rules.qhexes.miles * (rules.travel.boats[by].qhexes_a_day if by != "horse" else 1)
    days, fare = (
        rules.choosing.change_days / 2 + miles / a_day,
        miles * rules.passages[by].fare_per_mile,
    )
    risk = days * rules.choosing.risk_per_day["coast"] * rules.choosing.risk_factor["small_boat"]
    wait = 1 / chance[rows[has]] - 1
    on = {"start": rows[has], "end": nodes[has] + first, "row": rows[has], "node": nodes[has]}
    off = {"start": nodes[may_land] + first, "end": rows[may_land], "row": rows[may_land]}
    return [
        pd.DataFrame(on).assign(
            by=by, days=days[has] + wait, wait=wait, fare=fare[has], risk=risk[has]
        ),
        pd.DataFrame(off).assign(
            by=by, days=days[may_land], fare=fare[may_land], risk=risk[may_land]
        ),
    ]


def _on_horses(
    session: Session,
    walks: pd.DataFrame,
    land: LandWays,
    chance: Floats,
    may_get_down: Bools,
    first: int,
) -> list[pd.DataFrame]:
    way = walks["link"].to_numpy() % len(land.cost)
    rides, way = walks[land.has_road[way]], way[land.has_road[way]]
    share, rows = session.rules.choosing.relay_cost, np.arange(len(chance))
    rides = rides.assign(
        start=rides["start"] + first,
        end=rides["end"] + first,
        by="horse",
        days=(rides["days"] - rides["wait"]) * share + rides["wait"],
        risk=rides["risk"] * share,
        fare=land.miles[way] * session.rules.passages["horse"].fare_per_mile,
    )
    return [rides, *_changes(session, "horse", rows, rows, chance, first, may_get_down, 0.0 * rows)]


def _afloat(
    session: Session,
    courses: Courses,
    chance: Floats,
    ends: tuple[int, int],
    first: int,
    outlook: Outlook,
) -> list[pd.DataFrame]:
    rules, waters, craft = session.rules, session.once(chart_waters), courses.craft
    boat, how, is_open = rules.travel.boats[craft], rules.choosing, ~courses.is_closed
    link = np.flatnonzero(is_open[courses.start] & is_open[courses.end])
    end, miles = courses.end[link], courses.miles[link]
    days = miles * (courses.effort / courses.speed)[link] / rules.qhexes.miles / boat.qhexes_a_day
    risks = [how.risk_per_day[name] for name in ("open_sea", "coast", "river")]
    risk = days * np.select([waters.is_open_sea[end], waters.is_sea[end]], risks[:2], risks[2])
    wind_m_s = session.once(usual).wind(waters.row[end], outlook.month[waters.row[end]])[:, 2]
    risk *= np.where(
        waters.is_sea[end] & (wind_m_s >= how.stormy_m_s), how.risk_factor["stormy"], 1
    )
    risk *= np.where(waters.is_sea[end] & (boat.sea != "open"), how.risk_factor["small_boat"], 1)
    columns = {"start": courses.start[link] + first, "end": end + first, "row": waters.row[end]}
    sailed = pd.DataFrame(columns).assign(
        node=end,
        link=link,
        by=craft,
        days=days,
        risk=risk,
        fare=miles * rules.passages[craft].fare_per_mile,
    )
    rows, nodes = berths(session, waters, ends)
    rows, nodes = rows[is_open[nodes]], nodes[is_open[nodes]]
    # A party that is on open water has a passage already.
    chance = np.where(session.tags("summer")["land"], chance, 1)
    is_port = session.atlas["hexes"]["habitation"].isin(CTV_KINDS).to_numpy(bool)[rows]
    gaps = distance_km(session.centres[rows], waters.at[nodes]) / KM_PER_MILE
    may_land = is_port | (rows == ends[1]) | boat.under_20_ft
    return [sailed, *_changes(session, craft, rows, nodes, chance, first, may_land, gaps)]
