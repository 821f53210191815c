"""From a party's aim to the steps that lead there."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from geohex.core.units import KM_PER_MILE
from geohex.errors import GeohexError, Offers
from geohex.geo.sphere import COMPASS, bearing_deg, distance_km, to_vectors
from geohex.play.campaign.calendar import next_season, short_date
from geohex.play.campaign.saved_parties import Bookmark
from geohex.play.session import Session
from geohex.play.travel.any_way import join_ways
from geohex.play.travel.by_boat import go_by_boat, plot_courses
from geohex.play.travel.hindrance import Outlook, has_effects
from geohex.play.travel.overland import (
    Fords,
    LandWays,
    go_overland,
    lay_way,
    stops_of,
    survey_land,
    within_hex,
)
from geohex.play.travel.party import Aim, JourneyState, Party
from geohex.play.travel.paths import CLOSED, WIDEN, NoWayError, Step, cheapest, in_degrees

_WIDEST_DEG = 65
"""A party with a heading takes no step that is further off it."""


def plan(session: Session, aim: Aim, party: Party, fords: Fords) -> list[Step]:
    """Return the steps, or refuse with what blocks them and what would get through."""
    origin, goal = session.row_of(aim.start), session.row_of(aim.goal)
    if aim.head or aim.follow:
        return _without_goal(session, origin, aim, party, fords)
    if not has_far_to_go(session, aim, party):
        return within_hex(session, origin, *to_vectors(*np.array(aim.spots).T)) if aim.spots else []

    def find(party: Party, date: int) -> list[Step]:
        if party.by == "any":
            network = join_ways(session, replace(aim, set_out=date), party, fords)
            return [step for _, steps in network.legs(network.best(party.prefer)) for step in steps]
        if party.is_by_boat:
            return go_by_boat(session, origin, goal, party.by, date)
        return go_overland(session, origin, goal, party, fords, date)

    def works(date: int = aim.set_out, **changes: Any) -> bool:
        try:
            return bool(find(replace(party, **changes), date))
        except NoWayError:
            return False

    try:
        return find(party, aim.set_out)
    except NoWayError as error:
        blocked = error
    ways = [by for by in ("foot", *session.rules.travel.boats) if by != party.by and works(by=by)]
    if "foot" not in ways and party.by != "any" and works(by="any"):
        ways.insert(0, "any")
    cures = []
    season = "winter" if party.by == "sledge" else "summer"
    if party.by not in ("foot", "horse", "wagon") and works(
        next_season(season, session.hexes[origin]["lat"], aim.set_out)
    ):
        cures.append(f"wait for `season` {season}")
    by = "foot" if party.is_by_boat else party.by
    if "foot" not in ways and works(by=by, carpenter=True):
        cures.append(f"{'walk with' if party.is_by_boat else 'take'} a `carpenter`")
    cure = ", or ".join(cures).capitalize() or ("" if ways else "Nothing else gets through")
    hint = "" if (cures or ways) and blocked.hint == WIDEN else blocked.hint
    cause = " ".join(filter(None, [str(blocked), cure and f"{cure}.", hint]))
    if not ways:
        raise NoWayError(cause)
    offers: Offers = {f"By {by.replace('any', 'any means')}": {"by": by} for by in ways}
    typed = f"{'Or go' if cures else 'Go'} `by` {' or '.join(ways)}."
    raise NoWayError(cause, typed=typed, option="by", offers=offers)


def onward(session: Session, saved: Bookmark, date: int) -> Aim:
    """Return the rest of a journey as a new aim, be it only a walk to the town of the same hex."""
    aim, spots = saved.progress.aim.from_here(saved.hex_id, date), None
    if saved.is_under_way and aim.goal == saved.hex_id and not saved.progress.afloat:
        (stop,) = in_degrees([stops_of(session)[session.row_of(aim.goal)]])
        spots = [[*saved.lonlat], aim.spots[1] if aim.spots else stop]
    return replace(aim, spots=spots)


def has_far_to_go(session: Session, aim: Aim, party: Party) -> bool:
    """Tell whether the goal is in another hex, or ashore in the one whose waters they are on."""
    craft, is_land = aim.sets_out_on, session.hexes[session.row_of(aim.goal)]["surface"] == "land"
    stays_on = craft and craft["water"] and party.by == ("any" if craft["hired"] else craft["by"])
    return aim.start != aim.goal or bool(stays_on and is_land)


def shut_by_snow(
    session: Session, progress: JourneyState, party: Party, steps: list[Step]
) -> list[str]:
    """Return a sentence if snow shuts the usual way, so that the steps go round or wait."""
    aim = progress.aim
    if (
        party.is_by_boat
        or aim.head
        or aim.follow
        or aim.start == aim.goal
        or not has_effects(session.rules)
    ):
        return []
    ends = session.row_of(aim.start), session.row_of(aim.goal)
    outlook = Outlook.of(session, ends[0], aim.set_out)
    if not (days := outlook.days_shut()).any():
        return []
    walker = replace(party, by="foot") if party.by == "any" else party
    ways = survey_land(session, walker, progress.fords, outlook, ends)
    path = cheapest(ways.start, ways.end, np.tile(ways.cost - ways.wait, 2), *ends) or []
    taken = [
        step.row for step in steps if step.row not in ends and days[step.row] and not step.water
    ]
    for row in taken or [row for row in ways.end[path] if days[row] and row not in ends]:
        until = short_date(int(outlook.dates[row] + days[row]))
        then = "No way round is quicker than waiting" if taken else "They go round"
        return [
            f"Snow shuts the way through hex {session.hexes[row]['label']} until {until}. {then}."
        ]
    return []


def _without_goal(
    session: Session, origin: int, aim: Aim, party: Party, fords: Fords
) -> list[Step]:
    """Go on until something stops the party."""
    if party.is_by_boat:
        courses = plot_courses(session, party.by, Outlook.of(session, origin, aim.set_out, "water"))
        if aim.head:
            raise GeohexError(
                f"`head` is for going overland. Give the {party.by} a place to make for."
            )
        rows = _river(session, origin, aim.follow)
        afloat = int(np.cumprod(~courses.is_closed[rows]).sum())
        return (
            go_by_boat(session, origin, rows[afloat - 1], party.by, aim.set_out)
            if afloat > 1
            else []
        )
    party = replace(party, by="foot") if party.by == "any" else party
    ways = survey_land(session, party, fords, Outlook.of(session, origin, aim.set_out), (origin,))
    links = (
        _heading(session, ways, origin, aim.head)
        if aim.head
        else _bank(session, ways, origin, aim.follow)
    )
    steps = lay_way(session, ways, origin, links) if links else []
    if aim.follow:
        # They keep to one bank, and cannot lose the way.
        return [replace(step, is_guided=True) for step in steps if not step.river]
    return steps


def _heading(session: Session, ways: LandWays, origin: int, head: str) -> list[int]:
    """Take each time the open way that keeps the party nearest to its line."""
    start, end, at = ways.start, ways.end, session.centres
    off = np.radians(bearing_deg(at[start], at[end]) - 45 * COMPASS.index(head))
    is_open = np.tile((ways.cost < CLOSED) & (ways.wait == 0), 2) & (
        np.cos(off) > np.cos(np.radians(_WIDEST_DEG))
    )
    aside = np.sin(off) * distance_km(at[start], at[end]) / KM_PER_MILE
    links, passed, drift, here = [], [origin], 0.0, origin
    while len(onward := np.flatnonzero(is_open & (start == here) & (end != origin))):
        link = int(onward[np.abs(drift + aside[onward]).argmin()])
        if (here := int(end[link])) in passed:
            break
        links.append(link)
        passed.append(here)
        drift += aside[link]
    return links


def _river(session: Session, origin: int, follow: str | None) -> list[int]:
    """Return the hexes down a river, or up its largest branch."""
    hexes, tags = session.atlas["hexes"], session.tags("summer")
    below = session.rows_of(hexes["flows_to"])
    has_river = tags["land"] & (hexes["river_points"].to_numpy(float, na_value=0) > 0)
    if not has_river[origin]:
        raise GeohexError(
            f"`follow`: hex {session.hexes[origin]['label']} has no river. Give `head` or a goal."
        )
    area_km2, rows = hexes["drained_km2"].to_numpy(float, na_value=0), [origin]
    while True:
        onward = below[rows[-1:]] if follow == "down" else np.flatnonzero(below == rows[-1])
        onward = onward[(onward >= 0) & has_river[onward] & ~np.isin(onward, rows)]
        if not len(onward):
            return rows
        rows.append(int(onward[area_km2[onward].argmax()]))


def _bank(session: Session, ways: LandWays, origin: int, follow: str | None) -> list[int]:
    rows, links = _river(session, origin, follow), []
    start, end, is_fit = ways.start, ways.end, np.tile(~ways.is_soft, 2)
    for here, there in pairwise(rows):
        if not len(found := np.flatnonzero((start == here) & (end == there) & is_fit)):
            break
        links.append(int(found[0]))
    return links
