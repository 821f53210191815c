"""What a key says of our additions. A players' copy lacks some of their parts."""

from geohex.core.plurals import counted
from geohex.model.rules import Rules
from geohex.play.arrival.wording import sentence
from geohex.play.rows import Facts


def sights(facts: Facts, rules: Rules) -> list[str]:
    finds = facts["arrival"]
    lines = [finds["landmark"]] if finds["landmark"] else []
    if ruin := finds["ruin"]:
        lines.append(sentence(f"The {ruin['title']}: {ruin['what']}"))
    return lines


def hidden_things(facts: Facts, rules: Rules) -> list[str]:
    finds, lines = facts["arrival"], []
    if (ruin := finds["ruin"]) and ruin.get("secret"):
        lines.append(sentence(f"{ruin['name']}: {ruin['secret']}"))
    if band := finds["hideout"]:
        who = f"Hideout: {band['number']} {band['band']} under {band['leader']}"
        where = band["where"] and f"in {band['where']}"
        lines.append(sentence(_joined(_joined(who, where), band["plan"], by="; ")))
    for dungeon in finds["dungeons"]:
        parts = {"builder": "made by", "entrance": "the way in is", "lure": "people come because"}
        told = (f"{words} {dungeon[part]}" for part, words in parts.items() if dungeon[part])
        lines.append(sentence(f"{dungeon['name']}: {'; '.join(told)}"))
        lines += [
            sentence(f"Level {depth}, {level['what']}: {_joined(level['holder'], level['aim'])}")
            for depth, level in enumerate(dungeon["levels"], 1)
        ]
        lines += ["Nobody knows what lies below that."] if dungeon["goes_deeper"] else []
    return lines


def visits(facts: Facts, rules: Rules) -> list[str]:
    told = ((place["name"], visit(place, rules)) for place in facts["arrival"]["places"])
    return [line for name, lines in told if lines for line in (f"At {name}:", *lines)]


def visit(place: Facts, rules: Rules) -> list[str]:
    lines = []
    if ruler := place["ruler"]:
        about = _joined(ruler["manner"] and f"is {ruler['manner']}", ruler.get("way"), by=", and ")
        lines.append(f"{ruler['name']}, {ruler['title']}, {about or 'rules'}")
    if place["trouble"]:
        lines.append(f"Trouble: {place['trouble']}")
    for who in place["people"]:
        wants = who.get("wants") and f"wants {who['wants']}"
        offers = wants and who["offers"] and f"offers {who['offers']}"
        named = _joined(who["name"], who["trade"], wants or "lives here")
        lines.append(_joined(named, offers, by="; "))
    if bed := place["lodging"]:
        cost = bed["gift"] if bed["price"] is None else f"{bed['price']:g} a night"
        where = _joined(f"Lodging with {bed['host']}: {bed['what']}", cost and f"for {cost}")
        lines.append(_joined(where, bed["note"], by="; "))
    if place["market"]:
        lines += _market(place["market"], place["has_coin"], rules)
    lines += map(_rumour, place["rumours"])
    return [sentence(line) for line in lines]


def _market(market: Facts, has_coin: bool, rules: Rules) -> list[str]:
    money = rules.realms.coins
    opening = f"Market, in {money}" if has_coin else f"Barter, by worth in {money}"
    food = f"a week's food at {market['food']:,}, after {market['harvest']}"
    local = [_priced(good) for good in market["goods"] if not good["from"]]
    brought = [
        f"{_priced(good)}, by {good['by']} from hex {good['from']['label']}"
        for good in market["goods"]
        if good["from"]
    ]
    wanted = [f"they would buy {_priced(market['wanted'])}"] if market["wanted"] else []
    return [f"{opening}: {'; '.join([food, *local, *brought, *wanted])}"]


def _priced(good: Facts) -> str:
    what, _, measure = good["what"].partition(", ")
    return f"{what} at {good['price']:,} {measure}".rstrip()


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


def _joined(*parts: str | None, by: str = ", ") -> str:
    return by.join(filter(None, parts))
