"""What one move holds: its river, its places, its frontier and tolls."""

from itertools import count

import numpy as np

from geohex.geo.sphere import to_lonlat
from geohex.model.hex_tags import Tags
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.setting import lasting
from geohex.play.money import price_at, reckoned_in
from geohex.play.realms import toll_posts
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.times.earshot import Place, chief_place
from geohex.play.times.wars import are_foes, are_shut
from geohex.play.travel.hindrance import has_effects
from geohex.play.travel.overland import serves
from geohex.play.travel.party import JourneyState, Party, ford_die
from geohex.play.travel.paths import Step
from geohex.play.weather.report import weather_on

_WAR_FARES = 5
_VAIN_SEARCHES = 2
"""After so many, a party that can gives up on a ford and asks for a boat."""
_TOLD = ("city", "town", "village", "authority", "outpost", "pass", "dungeon", "landmark")


def places_passed(session: Session, step: Step) -> list[Facts]:
    """Return the `name` and `kind` of what a step comes to."""
    held = [
        x
        for layer in ("settlements", "sites")
        for row in step.reaches
        for x in session.held(layer, row)
    ]
    return [
        {"name": x["name"], "kind": x.get("pass_kind") or x["kind"]}
        | ({"subkind": x["subkind"]} if x.get("subkind") else {})
        for x in held
        if (x["kind"] in _TOLD or x.get("subkind")) and not x.get("is_secret")
    ]


def realm_news(session: Session, left: int, step: Step, party: Party, date: int) -> Facts:
    """Return the `realm` of a move, whether it `enters_realm` or `passes_lines` of war, and its `tolls`."""
    hexes, rules = session.hexes, session.rules.realms
    realm = hexes[step.row].get("realm")
    is_new = realm != hexes[left].get("realm") and hexes[step.row]["surface"] == "land"
    is_new &= step.water != "sea" or any(
        hexes[row]["habitation"] in CTV_KINDS for row in step.reaches
    )
    owed = party.people * rules.toll["boat" if party.is_by_boat else party.gait]
    tolls = [
        {"outpost": post["name"], "realm": hexes[row]["realm"], "owed": owed}
        | {"in": reckoned_in(session), "told": price_at(session, row, owed, date)}
        for row in step.reaches
        for post in toll_posts(session, row)
        if owed and step.water != "sea"
    ]
    ends = np.array([left]), np.array([step.row])
    is_front = is_new and not step.water and are_foes(session.once(lasting), *ends, date)[0]
    return {"realm": realm, "enters_realm": is_new, "passes_lines": bool(is_front), "tolls": tolls}


def ferryman(session: Session, river: Facts, party: Party) -> Place | None:
    """Return the settlement at which a party can ask for a boat over a river, if any. None takes a wagon."""
    if not session.rules.campaign.hamlet_boats or party.by == "wagon":
        return None
    places = (chief_place(session, session.row_of(side)) for side in river["between"])
    return next(filter(None, places), None)


def _by_boat(session: Session, step: Step, party: Party, date: int, move: Facts) -> Facts:
    place = ferryman(session, move, party)
    fare = party.people * session.rules.times.boat_fare * (_WAR_FARES if move.get("is_shut") else 1)
    bill = {"fare": fare, "fare_told": price_at(session, step.row, fare, date)}
    return move | bill | {"crossing": "boat", "boat_from": place and place.name}


def cross_river(
    session: Session, step: Step, party: Party, progress: JourneyState, tags: Tags, key: int
) -> Facts:
    """Return the move, and add the time that it takes and the ford that it finds to `progress`."""
    assert step.river
    river, travel = step.river, session.rules.travel
    move = {"kind": "river", **river, "at": [float(x) for x in to_lonlat(step.at)]}
    a, b = (np.array([session.row_of(side)]) for side in river["between"])
    if (
        river["crossing"] in ("bridge", "ferry")
        and are_shut(session.once(lasting), a, b, progress.date)[0]
    ):
        is_fordable = river["points"] < travel.no_ford_points
        river = river | {
            "crossing": "ford" if is_fordable else "boat",
            "is_shut": river["crossing"],
        }
        move |= river
        progress.qhexes_owed += not is_fordable  # A boatman will risk it only after dark.
    is_flooded = (
        river["crossing"] == "ford"
        and has_effects(session.rules)
        and "flood" in weather_on(session, step.row, progress.date)["conditions"]
    )
    if river["crossing"] == "boat" or (is_flooded and ferryman(session, river, party)):
        return _by_boat(session, step, party, progress.date, move)
    if river["crossing"] not in ("ford", "no ford"):
        return move
    border = frozenset(river["between"])
    if progress.fords.get(border) == "bridge":
        return move | {"crossing": "bridge"}
    if river["crossing"] == "no ford":
        days = travel.bridge_days["trees" if tags["woods"][0] else "open"]
        progress.qhexes_owed += days * party.pace - 1
        progress.fords[border] = "bridge"
        return move | {"crossing": "built", "found": "bridge", "days": days}
    water = int(tags["high_water"][0]) - int(tags["low_water"][0])
    die, rolls = ford_die(river["points"], water, travel), []
    finds = {rolled: kind for kind, rolled in travel.ford_rolls.items()}
    for attempt in count():
        if serves(progress.fords.get(border), party):
            break
        if attempt == _VAIN_SEARCHES and ferryman(session, river, party):
            progress.qhexes_owed += (
                hours := attempt * travel.ford_search_hours
            ) / travel.qhex_hours
            return _by_boat(session, step, party, progress.date, move) | {"hours_wasted": hours}
        rolls.append(
            roll(session.dice, die, f"ford {progress.steps_done}", progress.day, attempt, key)
        )
        if rolls[-1] in finds:
            progress.fords[border] = finds[rolls[-1]]
    hours = max(len(rolls) - 1, 0) * travel.ford_search_hours
    progress.qhexes_owed += hours / travel.qhex_hours
    return move | {
        "die": die,
        "rolls": rolls,
        "found": progress.fords[border],
        "hours_wasted": hours,
        "strength_test": water > 0 or session.hexes[step.row]["rapids"] != "none",
    }
