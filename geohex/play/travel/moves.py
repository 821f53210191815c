"""What one move holds: its river, its places, its frontier and tolls."""

from itertools import count

from geohex.geo.sphere import to_lonlat
from geohex.model.hex_tags import Tags
from geohex.model.terms import CTV_KINDS
from geohex.play.money import price_at, reckoned_in
from geohex.play.realms import toll_posts
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.travel.overland import serves
from geohex.play.travel.party import JourneyState, Party, ford_die
from geohex.play.travel.paths import Step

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
    """Return the `realm` of a move, whether it `enters_realm`, and the `tolls` on the way."""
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
    return {"realm": realm, "enters_realm": is_new, "tolls": tolls}


def cross_river(
    session: Session, step: Step, party: Party, progress: JourneyState, tags: Tags, key: int
) -> Facts:
    """Return the move, and add the time that it takes and the ford that it finds to `progress`."""
    assert step.river
    river, travel = step.river, session.rules.travel
    move = {"kind": "river", **river, "at": [float(x) for x in to_lonlat(step.at)]}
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
