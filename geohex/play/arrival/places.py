"""Who is met in a town or a hamlet on a date, and what is wrong there."""

from geohex.play.arrival.cast import LEADS, Cast, cast_of
from geohex.play.arrival.markets import market
from geohex.play.arrival.rumours import rumours
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import Teller
from geohex.play.rows import Facts
from geohex.play.times.spells import YEAR_DAYS, opening_day
from geohex.play.times.troubles import trouble_at

_INNER = ("id", "born", "since")


def visit(setting: Setting, row: int, number: int, date: int) -> Facts:
    """Return the parts of one of a hex's settlements. A part that is switched off is None or []."""
    session, cast = setting.session, cast_of(setting.session, row, number)
    rules, teller = session.rules.arrival, cast.teller(date)
    people = people_of(cast, date)
    trouble = trouble_at(cast, date) if rules.troubles else None
    course = trouble.facts(date) if trouble and trouble.row else None
    return {
        "name": cast.name,
        "has_coin": "coin" in teller.tags,
        "ruler": people["ruler"] if rules.rulers else None,
        "cleric": people.get("cleric") if rules.people else None,
        "lodging": _lodging(teller, cast, people["host"], date) if rules.lodging else None,
        "people": [people[role] for role in cast.folk] if rules.people else [],
        "trouble": course["cause"] if course and course["stage"] != "over" else None,
        "course": course,
        "market": market(setting, row, cast.size, teller, date) if rules.markets else None,
        "rumours": rumours(setting, row, number, rules.rumour_count[cast.size], teller, date)
        if rules.rumours
        else [],
    }


def people_of(cast: Cast, date: int) -> dict[str, Facts]:
    """Return a place's people by role: `ruler`, `person 0` and on, `host`, and in a town `cleric`.

    Each has a `name`, an `age`, and the game master's `text` or None.
    """
    people = {
        role: cast.person(role, date) for role in dict.fromkeys([*cast.roles, *LEADS.values()])
    }
    names = {f"{{{word}}}": people[role]["name"] for word, role in LEADS.items()}
    today = date if cast.session.rules.campaign.time else opening_day(cast.session, cast.lat)

    def filled(words: object) -> object:
        for blank, name in names.items() if isinstance(words, str) and "{" in words else ():
            words = str(words).replace(blank, name)
        return words

    def told(role: str) -> Facts:
        person = people[role] | (cast.wish(role, people[role], date) if role in cast.folk else {})
        age = None if person["born"] is None else int((today - person["born"]) / YEAR_DAYS)
        shown = {part: filled(words) for part, words in person.items() if part not in _INNER}
        return shown | {"age": age, "text": person.get("text")}

    return {role: told(role) for role in cast.roles}


def _lodging(teller: Teller, cast: Cast, host: Facts, date: int) -> Facts | None:
    """Where there is no coin, a guest gives a `gift` and pays no `price`."""
    teller, term = teller.about("lodging"), cast.terms("host").at(date)
    is_inn = cast.place.get("subkind") in ("inn", "caravanserai")
    if not (what := "its own rooms" if is_inn else teller.roll("lodgings")):
        return None
    has_coin, price = "coin" in teller.tags, cast.session.rules.arrival.bed_price[cast.size]
    return {
        "what": what,
        "host": host["name"],
        "note": teller.about(f"host {term.number}").roll("lodging_notes"),
        "price": price if has_coin else None,
        "cost": teller.worth(price) if has_coin else None,
        "gift": None if has_coin else teller.roll("guest_gifts"),
        "text": host["text"],
    }
