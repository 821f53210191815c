"""A journey in words. For the players, it holds no dice and only the hexes that they think they are in."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from geohex.core.plurals import counted
from geohex.model.terms import OVERLAND
from geohex.play.campaign.calendar import parse_date, short_date
from geohex.play.keys.phrases import one
from geohex.play.results import Day, NewsItem, Route, Way
from geohex.play.rows import Facts
from geohex.play.travel.encounters import tell_encounter
from geohex.play.travel.navigation import tell_test
from geohex.play.weather.report import light_of

_GOING = {"mountainous": "steep"}
_CROSSINGS = {
    "bridge": "by a bridge",
    "ferry": "by the ferry",
    "road ford": "at the road's ford",
    "dry": "dry-shod, as it is a wadi",
    "ice": "on the ice",
}
_PACES = {
    "a fair wind": "with a fair wind",
    "a head wind": "beating into the wind",
    "the ice": "running fast",
    "good snow": "running fast",
}
_UNDER = " " * 6
_LONG_WAIT_DAYS = 4


def short_day(day: Day) -> str:
    """Return a day's date without its year."""
    return short_date(parse_date(day["date"]))


def tell_route(log: Route) -> list[str]:
    """Return the lines that `geohex route` prints."""
    days, who = log["days"], log["party_name"] or "The party"
    if not (log["qhexes"] or days):
        if log["from"] == log["to"]:
            return [*log["took"], f"{who} is already at {log['to']}."]
        return [*log["took"], f"{log['from']} and {log['to']} are on the same spot."]
    lines = [*log["took"], *log["notes"]]
    if log["ways"]:
        lines += [*tell_ways(log["ways"]), ""]
    if log["qhexes"] and (not log["has_arrived"] or not days or any(day["miles"] for day in days)):
        how = going(log["party"]["by"], log["party"]["prefer"])
        lines.append(
            f"From {log['from']} to {log['to']} {how}: "
            f"{log['miles']:,.0f} miles, {counted(log['qhexes'], 'qhex', 'qhexes')}."
        )
    for why, same in groupby(days, _waits_for):
        run = list(same)
        if why and len(run) >= _LONG_WAIT_DAYS:
            span = f"Days {run[0]['day']} to {run[-1]['day']}, {short_day(run[0])} to {short_day(run[-1])}."
            lines += ["", span, *(f"  {line}" for line in (why, *_night(run[-1], players=False)))]
        else:
            for day in run:
                first, *rest = tell_day(day)
                lines += [
                    "",
                    f"Day {day['day']}, {short_day(day)}. {first}".rstrip(),
                    *(f"  {x}" for x in rest),
                ]
    if not log["has_arrived"]:
        return [*lines, "", f"{log['miles_left']:,.0f} miles to go."]
    when = f" on day {days[-1]['day']}" if days else ""
    return [
        *lines,
        "",
        f"{who}: at {log['to']}{when}."
        if who != "The party"
        else f"{who} is at {log['to']}{when}.",
    ]


def tell_ways(ways: list[Way]) -> list[str]:
    """Return the ways on offer. Those that are one way are told once."""
    lines, same = [], {repr(way["legs"]): way for way in ways}
    for legs, way in same.items():
        title = " and ".join(other["prefer"] for other in ways if repr(other["legs"]) == legs)
        lines.append(
            f"{title.capitalize()}: about {counted(max(round(way['days']), 1), 'day')}, "
            f"{way['miles']:,.0f} miles, cost {way['cost_told']}, risk {way['risk']:.0f}."
        )
        for leg in way["legs"]:
            extras = [f"fare {leg['fare_told']}"] if leg["fare"] else []
            if wait := round(leg["wait_days"]):
                extras.append(f"a wait of about {counted(wait, 'day')}")
            how = (
                f"on hired {leg['hired']}"
                if leg["by"] == "horse"
                else going(leg["hired"] or leg["by"])
            )
            parts = ", ".join([f"{leg['miles']:,.0f} miles", *extras])
            lines.append(f"  {how[0].upper()}{how[1:]} to {leg['to_name']}: {parts}.")
    return lines


def going(by: str | None, prefer: str | None = None) -> str:
    """Return "on foot", "by horse" or "by the safest way"."""
    return "on foot" if by == "foot" else f"by the {prefer} way" if by == "any" else f"by {by}"


def hire_words(passage: Facts) -> str:
    """Return "camels" or "a junk". A day that an older version logged has only the rules' word."""
    if passage["by"] == "horse":
        return passage.get("hired") or "horses"
    return one(passage.get("hired") or passage["by"])


def _waits_for(day: Day) -> str | None:
    return day["moves"][0].get("halt") if len(day["moves"]) == 1 else None


def tell_day(day: Day, *, players: bool = False) -> list[str]:
    """Return the weather, and then the lines of the day."""
    lines = [day["weather"] or "", *([day["event"]] if day["event"] else [])]
    if day["rest_roll"]:
        lines.append(f"The party rests, and sheds up to {day['rest_roll']} fatigue.")
    for move in _joined(day["moves"]):
        if (passage := move.get("passage")) and passage.get("is_aboard"):
            more = f" More to pay: {_bill(passage, 'fare', 'fare_told')}." * bool(passage["fare"])
            how = (
                "They ride on to"
                if passage["by"] == "horse"
                else f"Their {passage['hired']} makes for"
            )
            lines.append(f"{how} {passage['to_name']}.{more}")
        elif passage:
            what = (
                f"{'hire' if passage['by'] == 'horse' else 'take passage on'} {hire_words(passage)}"
            )
            lines.append(
                f"They {what} to {passage['to_name']}: {_bill(passage, 'fare', 'fare_told')}."
            )
        if move["kind"] == "qhex":
            lines += _qhex(move, players)
        elif move["kind"] == "river":
            lines += _river(move, players)
        elif move["kind"] == "lost":
            lines.append(f"{_UNDER}The move is lost. {_test(move['navigation'], players)}".rstrip())
        elif move.get("halt"):
            lines.append(move["halt"])
        elif not move.get("finds_way"):
            lost = "one move" if move["count"] == 1 else f"{move['count']} moves"
            lines.append(f"{_UNDER}Delays use up {lost}.")
        if found := move.get("finds_way"):
            lines.append(
                f"{_UNDER}They find that they are in hex {found['label']}, and not in {found['thought']}."
            )
    lines += [f"News: {tell_item(item, players=players)}" for item in day.get("news", ())]
    return [*lines, *day["camp"], *_night(day, players=players)]


def tell_item(item: NewsItem, *, players: bool = False, dated: bool = False) -> str:
    """Return a line of news. Only the game master's says if it is false."""
    day = f"{short_date(parse_date(item['date']))}. " if dated else ""
    return f"{day}{item['text']}{'' if players or item.get('is_true', True) else ' (False.)'}"


def _traveller(who: Facts, met: Facts, players: bool) -> list[str]:
    opening = "It is" if met["number"] == 1 else "One is"
    lines = [
        ", ".join(filter(None, [f"{opening} {who['name']}, from {who['from']}", who["errand"]]))
        + "."
    ]
    return lines + [f"Their news: {tell_item(item, players=players)}" for item in who["news"]]


def _joined(moves: list[Facts]) -> list[Facts]:
    """Return the moves, with each run of delays, or of open water where nothing happens, as one."""
    joined: list[Facts] = []
    for move in moves:
        last = joined[-1] if joined else {}
        is_calm = move.get("ground") == last.get("ground") == "sea" and not any(
            (last["encounter"], last["places"], last["enters_realm"], move.get("passage"))
        )
        if move == {"kind": "delay"} and last.get("count"):
            last["count"] += 1
        elif move == {"kind": "delay"}:
            joined += [] if last.get("pace_set_by") else [move | {"count": 1}]
        elif is_calm:
            joined[-1] = last | move
        else:
            joined.append(move)
    return joined


def _night(day: Day, *, players: bool) -> list[str]:
    where = f"hex {day['label']}"
    if day["thinks_label"]:
        where = (
            f"hex {day['thinks_label']}"
            if players
            else f"{where} (they think {day['thinks_label']})"
        )
    evening = "" if day["has_evening"] else " No time for tasks this evening."
    lines = [
        f"Night in {where}, {day['miles']:.0f} miles on. Fatigue {day['fatigue']}: "
        f"{day['slots_filled']} of {day['slots']} slots, {day['burden']}.{evening}"
    ]
    notes = [tell_supplies(day["supplies"], day.get("purse"))] if day["supplies"] else []
    notes += [light_of(day["sky"])] if day["sky"] else []
    return lines + ([" ".join(notes)] if notes else [])


def tell_supplies(stores: Mapping[str, Any], purse: str | None) -> str:
    fodder = f", fodder {stores['fodder']:g}" if stores["fodder"] else ""
    days = f"food {stores['food']:g}, water {stores['water']:g}{fodder}"
    worth = f" ({purse} here)" if purse else ""
    return f"Days of {days}; money {stores['money']:,.0f}{worth}."


def _bill(bill: Facts, amount: str, words: str) -> str:
    """Return a sum in local money. A day that an older version logged has only the number."""
    told = bill.get(words) or f"{bill[amount]:,} {bill['in']}"
    if not bill.get("unpaid"):
        return told
    return f"{told}, of which they cannot pay {bill['unpaid'] / bill[amount]:.0%}"


def _test(test: Facts, players: bool) -> str:
    """A catastrophe is only possible, so the players are not told of it."""
    if not players:
        return tell_test(test, "minutes lost")
    return "" if "catastrophe" in test["omen"] else test["omen_text"] or ""


def _listed(places: list[Facts]) -> str:
    kinds = (
        (x["name"], (x.get("subkind") or x["kind"]).replace("authority", "hamlet")) for x in places
    )
    return ", ".join(f"{name} ({kind})" if name else f"a {kind}" for name, kind in kinds)


def _qhex(move: Facts, players: bool) -> list[str]:
    ground, thinks = move["ground"][0].upper() + move["ground"][1:], move.get("thinks_label")
    if move["by"] in OVERLAND and move["ground"] != "ice":
        cover = (move["vegetation"] or "ground").replace("_", " ")
        way = (
            "by road"
            if move["on_road"]
            else "off the road"
            if move["navigation"]
            else "along the river"
        )
        # The key's words for the land, with the qhex's own ground where that slows the party.
        going = (
            ""
            if move["ground"] == "open"
            else f" ({_GOING.get(move['ground'], move['ground'])} going)"
        )
        ground = move["country"] + going if move.get("country") else f"{ground} {cover}"
        ground += f", {'searched all day' if 'finds' in move else way}"
    if cause := move["pace_set_by"]:
        ground += f", {_PACES.get(cause, f'slowed by {cause}')}"
    # The name of a place or a realm would tell the players where they are.
    is_hidden = players and thinks
    places = "" if is_hidden else _listed(move["places"])
    lines = [
        f"{thinks if is_hidden else move['label']}  {ground}{': ' + places if places else ''}."
    ]
    if thinks and not players:
        lines.append(f"Astray: they think that they are in hex {thinks}.")
    if "finds" in move:
        finds = [{**x, "name": None} for x in move["finds"]] if is_hidden else move["finds"]
        lines.append(f"They find {_listed(finds) or 'nothing'}.")
        if move["unfound"] and not players:
            lines.append(f"They miss {counted(move['unfound'], 'site')}.")
    if move["enters_realm"] and not is_hidden:
        lines.append(f"Over the frontier: {move['realm'] or 'land with no state'}.")
    if move.get("passes_lines"):
        lines.append("The frontier is held for war, and they lose a move in getting through.")
    lines += [
        (
            "A post takes a toll"
            if is_hidden
            else f"{toll['outpost']} takes a toll for {toll['realm']}"
        )
        + f": {_bill(toll, 'owed', 'told')}."
        for toll in move["tolls"]
    ]
    if move["navigation"] and (test := _test(move["navigation"], players)):
        lines.append(test)
    if met := move["encounter"]:
        dice = "" if players else f" (d{move['encounter_die']} rolls {move['encounter_roll']})"
        lines.append(f"Hour {met['hour']}, {met['kind']}{dice}: {tell_encounter(met)}")
        if met.get("hideout") and not players:
            lines.append(f"Their hideout is in hex {met['hideout']}.")
        if met.get("traveller") and not is_hidden:
            lines += _traveller(met["traveller"], met, players)
    return [lines[0], *(_UNDER + line for line in lines[1:])]


def _river(move: Facts, players: bool) -> list[str]:
    river = (
        f"the {move['name']}" if move["name"] else "a river" if move["points"] > 2 else "a stream"
    )
    if move["crossing"] == "strait":
        return ["      Cross the strait by the town's ferry."]
    how = _CROSSINGS.get(move["crossing"])
    if move.get("bridge_name"):
        how = f"by its bridge ({move['bridge_name']})"
    elif move["crossing"] == "boat":
        how = f"in a boat from {move['boat_from']}" if move["boat_from"] else "in a hired boat"
        if move.get("hours_wasted"):
            how += f", after {move['hours_wasted']:g} hours' search for a ford"
        how += f": {_bill(move, 'fare', 'fare_told')}" if move["fare"] else ""
    elif move["crossing"] == "built":
        how = f"by a bridge that takes the carpenter {counted(move['days'], 'day')}"
    elif how is None:
        rolls = ", ".join(map(str, move["rolls"]))
        how = f"at a {move['found']} ford"
        if not (players and rolls):
            how += f" (d{move['die']} rolls {rolls})" if rolls else " already known"
        if move["hours_wasted"]:
            how += f", after {move['hours_wasted']:g} hours' search"
        if move["strength_test"]:
            how += "; each must test strength"
    shut = f"War has shut the {move['is_shut']}. " if move.get("is_shut") else ""
    return [f"      {shut}Cross {river} {how}."]
