"""Who is met in a town or a hamlet, and what is wrong there."""

from dataclasses import replace
from functools import partial

from geohex.model.communities import QUARTER, Community
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.markets import market
from geohex.play.arrival.origin import at_home
from geohex.play.arrival.rumours import rumours
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.town_life import peoples_of
from geohex.play.arrival.wording import Teller, one_of
from geohex.play.money import coin_at, in_coin
from geohex.play.realms import polity_at, realms_of
from geohex.play.rows import Facts
from geohex.play.rulers import sovereign_of, titled_person
from geohex.sources.earth.history.faiths import faith_called

_TOWNS = ("town", "city")
_LARGE_TOWN = 5000
"""From so many people, a town's governor has the higher of his realm's two titles."""
_LEADS = 2
"""A place's trouble is about its first two people, who are always of its leading people."""
_MINORITY_CHANCE = 0.5


def visit(
    setting: Setting, here: Facts, row: int, number: int, harvest_year: int, date: int | None = None
) -> Facts:
    """Return the parts of one of a hex's settlements. A part that is switched off is None or []."""
    rules, place = setting.session.rules.arrival, here["settlements"][number]
    size = place["kind"] if place["kind"] in CTV_KINDS else "hamlet"
    home, places, home_row, home_number = at_home(setting, here["settlements"], row, number)
    teller = teller_of_place(home, home_row, home_number, place, date)
    ruler = ruler_of_place(home, home_row, teller.about("title"), place, date)
    heads = (other["head"].partition(",")[0] for other in places if other.get("head"))
    taken = {} if teller.names.are_few else {f"head {n}": name for n, name in enumerate(heads)}
    cast = teller.about("cast", ruler=ruler["name"], **taken)
    others = peoples_of(place)[1:]
    people = [
        _townsman(home, cast, others if n >= _LEADS else [])
        for n in range(max(rules.people_count[size], _LEADS))
    ]
    names = {f"person {n}": person[0] for n, person in enumerate(people)}
    known = {"first": people[0][0], "second": people[1][0], "crop": place.get("crop") or "food"}
    teller = teller.about("all", ruler=ruler["name"], **known, **names)
    cleric = _cleric(teller.about("cleric"), place) if size in _TOWNS else None
    teller = teller.about("all", **{"the cleric": cleric["name"]} if cleric else {})
    head, folk = teller.about("ruler"), teller.about("people")
    turn = home.turn(home_row, "troubles", home_number)
    return {
        "name": place["name"] or f"The {place['kind']}",
        "has_coin": "coin" in teller.tags,
        "ruler": ruler | {"manner": head.roll("manners"), "way": head.roll("ruler_ways")}
        if rules.rulers
        else None,
        "cleric": cleric if rules.people else None,
        "lodging": _lodging(teller.about("lodging"), place, rules.bed_price[size])
        if rules.lodging
        else None,
        "people": [_person(folk, *person) for person in people[: rules.people_count[size]]]
        if rules.people
        else [],
        "trouble": teller.about("trouble").roll("troubles", turn) or None
        if rules.troubles
        else None,
        "market": market(setting, here, row, size, teller, harvest_year, date)
        if rules.markets
        else None,
        "rumours": rumours(setting, row, number, rules.rumour_count[size], teller)
        if rules.rumours
        else [],
    }


def teller_of_place(
    setting: Setting, row: int, number: int, place: Facts, date: int | None
) -> Teller:
    """Return a teller with the place's own people, faith and money."""
    session = setting.session
    teller = setting.teller(
        row, "place", number, culture=place.get("culture"), faith=place.get("faith")
    )
    coin, tags = coin_at(session, row, date), teller.tags - {"coin"}
    has_coin = "civic" in tags and coin.kind != "barter"
    tags |= {"town" if place["kind"] in _TOWNS else place["kind"], "settled"}
    return replace(
        teller, tags=tags | ({"coin"} if has_coin else set()), worth=partial(in_coin, coin=coin)
    )


def ruler_of_place(
    setting: Setting, row: int, teller: Teller, place: Facts, date: int | None = None
) -> Facts:
    """Return a `name`, a `title`, and whether the person `is_recorded`.

    A hamlet has had its head since it was built. A village's is of its own people.
    """
    rules = setting.session.rules
    if place.get("head"):
        name, _, title = place["head"].partition(", the ")
    elif place.get("subkind") or place["kind"] == "outpost":
        name, title = teller.names.make("people", teller.luck), "keeper"
    elif place["kind"] in _TOWNS:
        return _governor(setting, row, teller, place, date)
    else:
        title = one_of(teller.names.culture.choices("titles"), teller.luck)
        name, title = titled_person(teller.names, title, rules.settlement.women_heads, teller.luck)
    return {"name": name, "title": title or "head", "is_recorded": False}


def _governor(setting: Setting, row: int, teller: Teller, town: Facts, date: int | None) -> Facts:
    """A town's governor has the people and the title of its realm, unless it governs itself."""
    session, realm = setting.session, setting.session.hexes[row].get("realm")
    polity = polity_at(session, row, date)
    is_capital = session.once(realms_of).get(realm, {}).get("capital") == town["name"]
    titles = polity.governor.split("|")
    rank = 3 if is_capital else 2 if (town["population"] or 0) >= _LARGE_TOWN else 1
    title = teller.roll("town_titles") or titles[-min(rank, len(titles))]
    # A city-state's own city needs no governor.
    is_seat = realm and is_capital and title in polity.title
    if realm and is_seat and (sovereign := sovereign_of(session, realm, date)):
        return {part: sovereign[part] for part in ("name", "title", "is_recorded")}
    names, share = setting.names_of(polity.people), session.rules.arrival.women_rulers
    name, title = titled_person(names, title, share, teller.luck)
    return {"name": name, "title": title, "is_recorded": False}


def _townsman(
    setting: Setting, cast: Teller, others: list[Community]
) -> tuple[str, bool, str | None]:
    """Return a name, whether it is a woman's, and which of the town's `others` they are of, if any."""
    if not others or cast.luck.random() >= _MINORITY_CHANCE:
        return *cast.person(), None
    people = one_of(others, cast.luck)
    whose = f"from {people.name}" if people.standing == QUARTER else f"one of the {people.name}"
    return *replace(cast, names=setting.names_of(people.culture)).person(), whose


def _cleric(teller: Teller, town: Facts) -> Facts | None:
    """Return the `name` and `title` of whoever serves at the town's chief `house` of worship."""
    if not town.get("faith"):
        return None
    faith = faith_called(town["faith"])
    name = teller.names.make("people", teller.luck, [*teller.known.values()])
    return {"name": name, "title": faith.cleric, "house": faith.house}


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
        "cost": teller.worth(price) if has_coin else None,
        "gift": None if has_coin else teller.roll("guest_gifts"),
    }


def _person(teller: Teller, name: str, is_woman: bool, people: str | None) -> Facts:
    teller = teller.where(*["woman"] * is_woman, *["minority"] * bool(people))
    parts = {"trade": "trades", "wants": "wants", "offers": "rewards"}
    return {"name": name, "of": people} | {part: teller.roll(x) for part, x in parts.items()}
