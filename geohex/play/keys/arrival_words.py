"""What a key says of our additions. A players' copy lacks some of their parts."""

from itertools import zip_longest

from geohex.core.plurals import counted
from geohex.model.rules import Rules
from geohex.play.arrival.wording import sentence
from geohex.play.campaign.calendar import in_words, parse_date, short_date
from geohex.play.keys.phrases import about, joined, one, telling
from geohex.play.rows import Facts

_LANDS = {
    "disrupted": "troops have stripped the countryside",
    "razed": "troops have burned the countryside",
}


def sights(facts: Facts, rules: Rules) -> list[str]:
    finds = facts["arrival"]
    lines = [finds["landmark"]] if finds["landmark"] else []
    if ruin := finds["ruin"]:
        lines.append(sentence(f"The {ruin['title']}: {ruin['what']}"))
    return lines


def plight(facts: Facts, rules: Rules) -> list[str]:
    if not (now := facts["arrival"].get("plight")):
        return []
    parts = [
        now["war"]
        and f"war is fought here, between {' and '.join(map(_side, now['war']['sides']))}",
        now["land"] and _LANDS[now["land"]],
        now["refugees"] and "refugees crowd the town",
        now["sickness"]
        and f"{now['sickness']['what']} has been here since {_day(now['sickness']['since'])}",
    ]
    return [sentence(f"In hex {facts['label']}, {joined(*parts, by='; ')}")]


def _side(fighters: list[str]) -> str:
    return fighters[0] + (" with its allies" if len(fighters) > 1 else "")


def _day(date: str) -> str:
    return short_date(parse_date(date))


def cleared_on(site: Facts) -> str:
    return f"since it was cleared on {in_words(site['cleared'])}"


def hidden_things(facts: Facts, rules: Rules) -> list[str]:
    finds, lines = facts["arrival"], []
    lines += [sentence(f"Local tales tell of {x['name']}, {x['what']}") for x in finds["creatures"]]
    if (ruin := finds["ruin"]) and ruin.get("secret"):
        lines.append(sentence(f"{ruin['name']}: {ruin['secret']}"))
    if (band := finds["hideout"]) and band["cleared"]:
        lines.append(
            f"The hideout of {band['leader']}'s {band['band']}: empty, {cleared_on(band)}."
        )
    elif band:
        who = f"Hideout: {band['number']} {band['band']} under {band['leader']}"
        where = band["where"] and f"in {band['where']}"
        lines.append(telling(band, sentence(joined(joined(who, where), band["plan"], by="; "))))
        lines += [sentence(f"{band['leader']}: {band['text']}")] if band["text"] else []
    for dungeon in finds["dungeons"]:
        parts = {"builder": "made by", "entrance": "the way in is", "lure": "people come because"}
        told = (f"{words} {dungeon[part]}" for part, words in parts.items() if dungeon[part])
        lines.append(sentence(f"{dungeon['name']}: {'; '.join(told)}"))
        lines += [f"{dungeon['name']}: empty, {cleared_on(dungeon)}."] if dungeon["cleared"] else []
        lines += [
            sentence(
                joined(
                    f"Level {depth}, {level['what']}",
                    joined(level["holder"], level["aim"]),
                    by=": ",
                )
            )
            for depth, level in enumerate(dungeon["levels"], 1)
        ]
        lines += ["Nobody knows what lies below that."] if dungeon["goes_deeper"] else []
    return lines


def visits(facts: Facts, rules: Rules) -> list[str]:
    told = ((place["name"], visit(place, rules)) for place in facts["arrival"]["places"])
    return [line for name, lines in told if lines for line in (f"At {name}:", *lines)]


def visit(place: Facts, rules: Rules) -> list[str]:
    parts = visit_parts(place)
    if market := place["market"]:
        opening = "Market" if place["has_coin"] else "Market, without coin"
        parts["market"] = [sentence(f"{opening}: {'; '.join(_market(market))}")]
    return [line for lines in parts.values() for line in lines]


def visit_parts(place: Facts) -> dict[str, list[str]]:
    """Return the sentences on its `ruler`, `trouble`, `people`, `lodging`, `market` and `rumours`."""
    head, people, beds = [], [], []
    if ruler := place["ruler"]:
        ways = joined(ruler["manner"] and f"is {ruler['manner']}", ruler.get("way"), by=", and ")
        title = f"{ruler['title']} (on record)" if ruler["is_recorded"] else ruler["title"]
        head.append(_person(ruler, title, ways or "rules"))
    for who in place["people"]:
        wants = who.get("wants") and f"wants {who['wants']}"
        offers = wants and who["offers"] and f"offers {who['offers']}"
        trade = joined(who["trade"], who.get("of") and f"({who['of']})", by=" ")
        people.append(_person(who, trade, joined(wants or "lives here", offers, by="; ")))
    if cleric := place["cleric"]:
        people.append(
            _person(cleric, one(cleric["title"]), f"serves at the chief {cleric['house']}")
        )
    if bed := place["lodging"]:
        cost = bed["gift"] if bed["price"] is None else f"{bed['cost']} a night"
        where = joined(f"Lodging with {bed['host']}: {bed['what']}", cost and f"for {cost}")
        beds.append(joined(where, bed["text"] or bed["note"], by="; "))
    parts = {
        "ruler": head,
        "trouble": _trouble(place["course"]) if place["course"] else [],
        "people": people,
        "lodging": beds,
        "market": _market(place["market"]) if place["market"] else [],
        "rumours": [*map(_rumour, place["rumours"])],
    }
    subjects = {
        "ruler": [ruler],
        "trouble": [place["course"]],
        "people": [*place["people"], cleric],
        "lodging": [bed],
    }
    return {
        part: [
            telling(of, sentence(x)) for x, of in zip_longest(lines, subjects.get(part, ())) if x
        ]
        for part, lines in parts.items()
    }


def _person(who: Facts, role: str, doing: str) -> str:
    """The game master's text takes the place of what they are doing."""
    named = joined(who["name"], who.get("age") and str(who["age"]), role)
    return f"{named}: {who['text']}" if who.get("text") else f"{named}, {doing}"


def _trouble(course: Facts) -> list[str]:
    ends, mark = _day(course["ends"]), course["mark"]
    if course["stage"] == "over":
        how = "The party settled a trouble" if course["is_settled"] else "A trouble ended"
        return [
            joined(f"{how} on {ends}: {course['end'].rstrip('.')}", mark and f"now {mark}", by="; ")
        ]
    last = (
        mark
        and f"{', and grew from' if course['is_sequel'] else ', after'} one that left its mark: {mark}"
    )
    return [
        f"Trouble: {course['cause']}",
        f"It began on {_day(course['begins'])}{last}",
        f"It comes to a head on {_day(course['comes_to_a_head'])}: {course['head']}",
        f"It ends on {ends}, if nobody steps in: {course['end']}",
    ]


def _market(market: Facts) -> list[str]:
    food = f"a week's food at {market['food_cost']}, after {market['harvest']}"
    goods = [joined(_priced(good), _source(good)) for good in market["goods"]]
    wanted = [f"they would buy {_priced(market['wanted'])}"] if market["wanted"] else []
    return [*goods, *wanted, food]


def _priced(good: Facts) -> str:
    what, _, measure = good["what"].rpartition(", ")
    return f"{what} at {good['cost']} {measure}" if what else f"{measure} at {good['cost']}"


def _source(good: Facts) -> str | None:
    if not (source := good["from"]):
        return None
    if source["label"]:
        return joined(good["by"] and f"by {good['by']}", f"from hex {source['label']}", by=" ")
    return f"from {about(source['miles'])} miles {source['bearing']}"


def _rumour(rumour: Facts) -> str:
    miles, name = round(rumour["miles"]), rumour["name"]
    far = f"{counted(miles, 'mile')} {rumour['bearing']}" if miles else "close by"
    where = f"{far} (hex {rumour['label']})"
    tale = {
        "ruin": f"of the {name}, {where}, they say that {rumour['says']}",
        "hideout": f"{name} hides {where}; {rumour['says']}",
        "dungeon": f"of {name}, {where}, they say that {rumour['says']}",
        "lair": f"the {name}, {where}, {rumour['says']}",
    }
    return f"Rumour ({'true' if rumour['is_true'] else 'false'}): {tale[rumour['kind']]}"
