"""A journey in words."""

from geohex.core.plurals import counted
from geohex.play.results import Day, Route
from geohex.play.rows import Facts
from geohex.play.travel.navigation import tell_test

_CROSSINGS = {
    "bridge": "by a bridge",
    "ferry": "by the town's ferry",
    "dry": "dry-shod, as it is a wadi",
}


def tell_route(log: Route) -> list[str]:
    """Return the lines that `geohex route` prints."""
    party, days = log["party"], log["days"]
    how = "on foot" if party["by"] == "foot" else f"by {party['by']}"
    if not (log["qhexes"] or days):
        if log["from"] == log["to"]:
            return [*log["took"], f"The party is already at {log['to']}."]
        both = f"{log['from']} and {log['to']} lie in one hex"
        return [*log["took"], f"{both}, so there is no route between them at this scale."]
    lines = [
        *log["took"],
        f"From {log['from']} to {log['to']} {how}: "
        f"{log['miles']:,.0f} miles, {log['qhexes']} qhexes.",
    ]
    for day in days:
        lines += ["", f"Day {day['day']}, {day['date']}. {day['weather'] or ''}".rstrip()]
        lines += [f"  {line}" for line in _day(day)]
    if not log["has_arrived"]:
        return [*lines, "", f"{log['miles_left']:,.0f} miles to go."]
    when = f" on day {days[-1]['day']}" if days else ""
    return [*lines, "", f"The party is at {log['to']}{when}."]


def _day(day: Day) -> list[str]:
    lines = [day["event"]] if day["event"] else []
    if day["rest_roll"]:
        lines.append(f"The party rests, and sheds up to {day['rest_roll']} fatigue.")
    for move in day["moves"]:
        lines += _MOVES[move["kind"]](move)
    evening = "" if day["has_evening"] else " No time for tasks this evening."
    return [
        *lines,
        f"Night in hex {day['label']}, {day['miles']:.0f} miles on. Fatigue {day['fatigue']}: "
        f"{day['slots_filled']} of {day['slots']} slots, {day['burden']}.{evening}",
    ]


def _qhex(move: Facts) -> list[str]:
    ground = move["ground"][0].upper() + move["ground"][1:]
    if move["on_road"] or move["navigation"]:
        cover = (move["vegetation"] or "ground").replace("_", " ")
        ground += f" {cover}, {'by road' if move['on_road'] else 'off the road'}"
    places = ", ".join(
        f"{place['name']} ({place['kind']})" if place["name"] else f"a {place['kind']}"
        for place in move["places"]
    )
    lines = [f"{move['label']}  {ground}{': ' + places if places else ''}."]
    if move["enters_realm"]:
        lines.append(f"      Over the frontier: {move['realm'] or 'land with no state'}.")
    lines += [
        f"      {toll['outpost']} takes a toll for {toll['realm']}: {toll['owed']:,} {toll['in']}."
        for toll in move["tolls"]
    ]
    if move["navigation"]:
        lines.append(f"      {tell_test(move['navigation'], 'minutes lost')}")
    if met := move["encounter"]:
        what = (met["what"] or "something unseen").rstrip(".")
        lines.append(
            f"      Hour {met['hour']}, {met['kind']} (d{move['encounter_die']} rolls "
            f"{move['encounter_roll']}): {what[0].lower()}{what[1:]}."
        )
    return lines


def _river(move: Facts) -> list[str]:
    river = (
        f"the {move['name']}" if move["name"] else "a river" if move["points"] > 2 else "a stream"
    )
    if move["crossing"] == "strait":
        return ["      Cross the strait by the town's ferry."]
    how = _CROSSINGS.get(move["crossing"])
    if move["crossing"] == "built":
        how = f"by a bridge that takes the carpenter {counted(move['days'], 'day')}"
    elif how is None:
        rolls = ", ".join(map(str, move["rolls"]))
        how = f"at a {move['found']} ford " + (
            f"(d{move['die']} rolls {rolls})" if rolls else "already known"
        )
        if move["hours_wasted"]:
            how += f", after {move['hours_wasted']:g} hours' search"
        if move["strength_test"]:
            how += "; each must test strength"
    return [f"      Cross {river} {how}."]


_MOVES = {
    "qhex": _qhex,
    "river": _river,
    "lost": lambda move: [f"      The move is lost. {tell_test(move['navigation'], '')}"],
    "delay": lambda _: ["      Delays use up one move."],
}
