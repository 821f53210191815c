"""Who is met in a town or a hamlet, and what is wrong there."""

from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.markets import market
from geohex.play.arrival.origin import at_home
from geohex.play.arrival.rumours import rumours
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import Teller, one_of
from geohex.play.rows import Facts

_TOWNS = ("town", "city")


def visit(setting: Setting, here: Facts, row: int, number: int, harvest_year: int) -> Facts:
    """Return the parts of one of a hex's settlements. A part that is switched off is None or []."""
    rules, place = setting.session.rules.arrival, here["settlements"][number]
    size = place["kind"] if place["kind"] in CTV_KINDS else "hamlet"
    home, places, home_row, home_number = at_home(setting, here["settlements"], row, number)
    teller = home.teller(home_row, "place", home_number, place.get("faith"))
    teller = teller.where("town" if size in _TOWNS else place["kind"], "settled")
    ruler, title = _ruler(
        teller.about("title"), place, setting.session.rules.settlement.women_heads
    )
    heads = (other["head"].partition(",")[0] for other in places if other.get("head"))
    taken = {} if teller.names.are_few else {f"head {n}": name for n, name in enumerate(heads)}
    cast = teller.about("cast", ruler=ruler, **taken)
    people = [cast.person() for _ in range(max(rules.people_count[size], 2))]
    crop = place.get("crop") or "food"
    known = {"ruler": ruler, "first": people[0][0], "second": people[1][0], "crop": crop}
    teller = teller.about("all", **known, **{f"person {n}": p[0] for n, p in enumerate(people)})
    head, folk = teller.about("ruler"), teller.about("people")
    return {
        "name": place["name"] or f"The {place['kind']}",
        "has_coin": "coin" in teller.tags,
        "ruler": {
            "name": ruler,
            "title": title,
            "manner": head.roll("manners"),
            "way": head.roll("ruler_ways"),
        }
        if rules.rulers
        else None,
        "lodging": _lodging(teller.about("lodging"), place, rules.bed_price[size])
        if rules.lodging
        else None,
        "people": [_person(folk, *person) for person in people[: rules.people_count[size]]]
        if rules.people
        else [],
        "trouble": teller.about("trouble").roll(
            "troubles", home.turn(home_row, "troubles", home_number)
        )
        or None
        if rules.troubles
        else None,
        "market": market(setting, here, row, rules.goods_count[size], teller, harvest_year)
        if rules.markets
        else None,
        "rumours": rumours(setting, row, number, rules.rumour_count[size], teller)
        if rules.rumours
        else [],
    }


def _ruler(teller: Teller, place: Facts, women_heads: float) -> tuple[str, str]:
    """Return a name and a title. A hamlet has had its head since it was built."""
    if place.get("head"):
        name, _, title = place["head"].partition(", the ")
        return name, title or "head"
    culture, is_woman = teller.names.culture, False
    if place.get("subkind") or place["kind"] == "outpost":
        title = "keeper"
    elif place["kind"] in _TOWNS:
        title = teller.roll("town_titles") or "head"
    else:
        his, _, hers = one_of(culture.choices("titles"), teller.luck).partition("/")
        may_be_hers = bool(culture.lists.get("women")) and teller.luck.random() < women_heads
        is_woman = bool(hers) and (may_be_hers or not his)
        title = hers if is_woman else his
    kind = "women" if is_woman and culture.lists.get("women") else "people"
    return teller.names.make(kind, teller.luck), title


def _lodging(teller: Teller, place: Facts, price: float) -> Facts | None:
    """Where there is no coin, a guest gives a `gift` and pays no `price`."""
    is_inn = place.get("subkind") in ("inn", "caravanserai")
    if not (what := "its own rooms" if is_inn else teller.roll("lodgings")):
        return None
    has_coin = "coin" in teller.tags
    return {
        "what": what,
        "host": teller.person()[0],
        "note": teller.roll("lodging_notes"),
        "price": price if has_coin else None,
        "gift": None if has_coin else teller.roll("guest_gifts"),
    }


def _person(teller: Teller, name: str, is_woman: bool) -> Facts:
    teller = teller.where("woman") if is_woman else teller
    parts = {"trade": "trades", "wants": "wants", "offers": "rewards"}
    return {"name": name} | {part: teller.roll(table) for part, table in parts.items()}
