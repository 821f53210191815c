"""The ways that a party is offered, with what each is expected to take."""

from geohex.model.terms import PREFERENCES
from geohex.play.money import price_at
from geohex.play.results import Leg, Way
from geohex.play.session import Session
from geohex.play.travel.any_way import join_ways, own_ways
from geohex.play.travel.overland import Fords
from geohex.play.travel.party import Aim, Party
from geohex.play.travel.paths import Step, in_degrees, place_name
from geohex.play.travel.planning import has_far_to_go, plan
from geohex.play.travel.waterways import chart_waters

_ROUNDING_MILES = 0.3


def offers(session: Session, aim: Aim, party: Party, fords: Fords) -> list[Way]:
    """Return the three ways by any means, or the one by the party's own."""
    if aim.head or aim.follow or not has_far_to_go(session, aim, party):
        return []
    if party.by == "any":
        network = join_ways(session, aim, party, fords)
        return [network.way(prefer) for prefer in PREFERENCES]
    steps = plan(session, aim, party, fords)  # It says what blocks the way, if anything does.
    if party.is_by_boat:
        return [_voyage(session, aim, party, steps)]
    return [own_ways(session, aim, party, fords).way(PREFERENCES[0])]


def rest_of(session: Session, way: Way, miles: float, row: int, date: int) -> Way:
    """Return the last `miles` of a way, for a party that has come as far as a hex's `row`."""
    legs, left = list[Leg](), miles
    for leg in reversed(way["legs"]):
        if left < leg["miles"] - _ROUNDING_MILES:  # It is begun: waited for, and paid for.
            days = round((leg["days"] - leg["wait_days"]) * left / leg["miles"], 1)
            leg = leg | {
                "from_name": place_name(session, row),
                "miles": round(left, 1),
                "days": days,
            }
            leg |= {"wait_days": 0, "fare": 0, "fare_told": None}
        if left > _ROUNDING_MILES:
            legs.insert(0, leg)
        left -= leg["miles"]
    days = round(sum(leg["days"] for leg in legs), 1)
    share, keep = days / (way["days"] or 1), way["cost"] - sum(x["fare"] for x in way["legs"])
    cost = round(keep * share + sum(leg["fare"] for leg in legs))
    return way | {
        "days": days,
        "miles": miles,
        "cost": cost,
        "cost_told": price_at(session, row, cost, date),
        "risk": round(way["risk"] * share, 1),
        "legs": legs,
        "is_begun": True,
    }


def days_for(session: Session, party: Party, step: Step) -> float:
    """Return the time that a step takes in fair weather, with no wait and no mishap."""
    travel, by = session.rules.travel, step.hired or party.by
    if step.river:
        return 0
    if by in travel.boats:
        haste = 1 if step.hired else party.pace / travel.usual_pace
        return step.cost / travel.boats[by].qhexes_a_day / haste
    relay = session.rules.choosing.relay_cost if step.hired else 1
    return step.cost * relay * (1 if step.on_road else travel.off_road_cost) / party.pace


def _voyage(session: Session, aim: Aim, party: Party, steps: list[Step]) -> Way:
    origin, risks = session.row_of(aim.start), session.rules.choosing.risk_per_day
    days = [days_for(session, party, step) for step in steps]
    chart = session.once(chart_waters)
    far_out = set(chart.row[chart.is_open_sea].tolist())
    waters = (
        "river" if x.water != "sea" else "open_sea" if x.row in far_out else "coast" for x in steps
    )
    cost = round(sum(days) * party.people * session.rules.supplies.price["food"])
    leg: Leg = {
        "by": party.by,
        "from_name": place_name(session, origin),
        "to_name": place_name(session, steps[-1].row),
        "miles": round(sum(step.miles for step in steps), 1),
        "days": round(sum(days), 1),
        "wait_days": 0,
        "fare": 0,
        "hired": None,
        "fare_told": None,
    }
    return {
        "by": party.by,
        "prefer": PREFERENCES[0],
        "days": leg["days"],
        "miles": leg["miles"],
        "cost": cost,
        "cost_told": price_at(session, origin, cost, aim.set_out),
        "risk": round(sum(x * risks[water] for x, water in zip(days, waters, strict=True)), 1),
        "legs": [leg],
        "line": in_degrees([session.centres[origin], *(step.at for step in steps)]),
        "notes": [],
        "is_begun": False,
    }
