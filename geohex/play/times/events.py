"""What happens within earshot of a hex between two dates, as events that can be told or mistold.

To add a kind, write a function from an `Earshot` and a range of days to `Event`s, list it in
`KINDS`, and give its words a row in the table `news`.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from geohex.play.arrival import sites
from geohex.play.arrival.cast import KEEPERS, Cast, cast_of
from geohex.play.arrival.markets import district_of, harvest_day, harvest_of
from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import luck_of
from geohex.play.campaign.calendar import date_on
from geohex.play.realms import polity_of_realm, realms_of
from geohex.play.rulers import crowned, reign_terms
from geohex.play.session import Session
from geohex.play.times.deeds import deeds_in, hexes_with
from geohex.play.times.earshot import Earshot, Place, open_places, place_near
from geohex.play.times.haunts import haunt, retaken, stays_of, tenancy
from geohex.play.times.offices import killings
from geohex.play.times.spells import chance
from geohex.play.times.spread import sicknesses
from geohex.play.times.troubles import Trouble, troubles_of
from geohex.play.times.wars import STATES, War, front_of, raids_of_year, wars_of_year, years_of

Words = dict[str, str]
"""What fills the blanks of a row of `news`, and under `topic` the row's name."""

_GOSSIP, _WATCHED = 4, 8
"""Of so many places the troubles and deaths are heard, and of so many the harvest and sickness."""
_STAGES = ("shows", "head", "ends")
_RAID_DAYS, _BAND_HEXES = 4, 2
"""How far word of a raid travels, and of a band."""
FROM_AFAR_DAYS = 12
"""What a realm does takes this long to reach its towns from a capital that is out of earshot."""
_BATTLES_A_YEAR = 3
_HUNGER_DAYS, _HUNGRY_PRICE = 200, 2
_SITE_WORDS = {"lair": "a den", "dungeon": "some old halls", "hideout": "a band's hideout"}
_TAKES_THE = re.compile(
    r"(?!the ).*\b(Empire|Monarchy|Republic|Kingdom|Duchy|County|Confederacy|League|States|Order|"
    r"Principality|Khanate|Sultanate|Shogunate|Caliphate|Emirate|Hetmanate|Horde|clan|cities|of)\b"
)


class Event(NamedTuple):
    id: str
    date: int
    place: Place
    words: Callable[[], Words]
    """Worked out only if it is told."""
    twist: Callable[[], Words] | None = None
    """What garbling changes. With none, it is told of the wrong place."""
    is_great: bool = False
    """It is told before lesser things."""
    delay_days: int = 0
    follows: tuple[str, ...] = ()
    """The ids of the earlier parts of its story, which are stale once it has been heard."""


def _troubles(ear: Earshot, days: range) -> Iterator[Event]:
    session = ear.session
    if not session.rules.arrival.troubles:
        return
    settled = [x for row in _rows_with(ear, "trouble") for x in open_places(session, row)]
    for place in {x[:2]: x for x in [*ear.places[:_GOSSIP], *settled]}.values():
        if place.facts["text"]:
            continue
        cast = cast_of(session, place.row, place.number)
        for spell in troubles_of(cast).during(days[0], days[-1]):
            trouble = Trouble(cast, spell)
            if not (trouble.deed or place in ear.places[:_GOSSIP]):
                continue
            ids = [f"{cast.hex_id} {trouble.id} {stage}" for stage in _STAGES]
            for n, stage in enumerate(_STAGES):
                date = getattr(trouble, stage)
                if date in days and (stage == "ends" or date < trouble.ends) and trouble.row:
                    words = partial(_of_trouble, trouble, stage, trouble.ends_well)
                    twist = partial(_of_trouble, trouble, stage, not trouble.ends_well)
                    event = Event(ids[n], date, place, words, follows=tuple(ids[:n]))
                    yield event._replace(twist=twist) if stage == "ends" else event


def _of_trouble(trouble: Trouble, stage: str, ends_well: bool) -> Words:
    words = trouble.words(getattr(trouble, stage))
    if stage == "shows":
        topic, mark = "sequel" if trouble.sequel else "trouble", trouble.last.mark_told
        return {"topic": topic, "what": words.sign, "mark": mark(trouble.shows)}
    if stage == "head":
        return {"topic": "trouble", "what": words.head}
    end = words.good_end if ends_well else words.ill_end
    return {"topic": "settled" if trouble.deed else "trouble", "what": end}


def _deaths(ear: Earshot, days: range) -> Iterator[Event]:
    session = ear.session
    if not (session.rules.arrival.rulers and session.rules.arrival.people):
        return
    deaths = [
        (place, role, term.begins, "death")
        for place in ear.places[:_GOSSIP]
        for role in cast_of(session, place.row, place.number).roles
        if place.row == ear.row or role in ("ruler", "cleric")
        for term in cast_of(session, place.row, place.number).terms(role).during(days[0], days[-1])
    ]
    deaths += [
        (place, deed.details.get("role", ""), deed.date, "killed")
        for row in _rows_with(ear, "person")
        for deed in killings(session, session.hexes[row]["hex_id"])
        for place in open_places(session, row)
        if place.number == deed.details.get("place")
    ]
    for place, role, date, topic in deaths:
        cast = cast_of(session, place.row, place.number)
        is_sovereign = role == "ruler" and cast.seat_of
        is_known = role in cast.roles + KEEPERS and not place.facts["text"]
        if date in days and is_known and not is_sovereign:
            key = f"{cast.hex_id} {place.number} {role} {topic} {date}"
            yield Event(
                key,
                date,
                place,
                partial(_of_death, cast, role, date, topic),
                is_great=role == "ruler",
            )


def _of_death(cast: Cast, role: str, date: int, topic: str) -> Words:
    dead, heir = cast.person(role, date - 1, date), cast.person(role, date)
    was = dead.get("trade") or (f"the {dead['title']}" if "title" in dead else "who took in guests")
    return {"topic": topic, "who": dead["name"], "role": was, "heir": heir["name"]}


def _crowns(ear: Earshot, days: range) -> Iterator[Event]:
    session = ear.session
    slain = {deed.date for deed in killings(session, "")}
    for realm, (place, delay) in _courts(ear).items():
        dates = {date_on(year, 1, 1) for year in years_of(days[0], days[-1])} | slain
        dates |= {term.begins for term in reign_terms(session, realm).during(days[0], days[-1])}
        for date in sorted(x for x in dates if x in days):
            old, new = crowned(session, realm, date - 1, date), crowned(session, realm, date)
            if old and new and old["id"] != new["id"]:
                topic = "slain" if new["id"].startswith(old["id"] + "+") else "crowned"
                title = (old if topic == "slain" else new)["title"]
                words = {"topic": topic, "realm": _the(realm), "title": title, "who": old["name"]}
                words |= {"heir": new["name"]}
                twist = partial(_pretender, session, realm, date)
                yield Event(f"{realm} crown {date}", date, place, words.copy, twist, True, delay)


def _pretender(session: Session, realm: str, date: int) -> Words:
    names = session.once(setting_of).names_of(polity_of_realm(session, realm, date).people)
    return {
        "heir": names.make("given people", luck_of(session.dice.seed, f"pretender {realm}", date))
    }


def _courts(ear: Earshot) -> dict[str, tuple[Place, int]]:
    """Return, for each realm that is heard of, the place that tells its news and how late that is."""
    session, courts = ear.session, dict[str, tuple[Place, int]]()
    for number, place in enumerate(ear.places):
        realm = session.hexes[place.row]["realm"]
        if realm and number < _WATCHED:
            courts.setdefault(realm, (place, FROM_AFAR_DAYS))
        if realm in courts and place.name == session.once(realms_of).get(realm, {}).get("capital"):
            courts[realm] = place, 0
    return courts


def _wars(ear: Earshot, days: range) -> Iterator[Event]:
    session, courts = ear.session, _courts(ear)
    for year in years_of(days[0], days[-1]):
        for war in wars_of_year(session, year):
            if not (realm := next((x for x in courts if war.side_of(x) is not None), None)):
                continue
            (place, delay), victor = courts[realm], int(chance(session, war.id, "victor") < 0.5)
            for topic, date, side in (("war", war.begins, 0), ("peace", war.ends, victor)):
                if date in days and years_of(date, date) == [year]:
                    words, twist = (partial(_of_war, war, topic, x) for x in (side, 1 - side))
                    yield Event(f"{war.id} {topic}", date, place, words, twist, True, delay)
            town = next(x for x in ear.places if session.hexes[x.row]["realm"] == realm)
            date = date_on(year, 1, 1) + int(
                365 * chance(session, war.id, year, session.keys[town.row])
            )
            if date in days and war.begins < date < war.ends:
                topic = "levy_home" if war.kind == "civil war" else "levy"
                words = partial(_of_war, war, topic, war.side_of(realm) or 0)
                yield Event(f"{war.id} levy {date} {town.name}", date, town, words)


def _fighting(ear: Earshot, days: range) -> Iterator[Event]:
    session = ear.session
    for year in years_of(days[0], days[-1]):
        wars, raids = wars_of_year(session, year), raids_of_year(session, year)
        for row in np.flatnonzero((raids.date >= days[0]) & (raids.date <= days[-1])).tolist():
            reach = _RAID_DAYS * raids.harm[row]
            if ear.days.get(row, np.inf) <= reach and (places := open_places(session, row)):
                war = wars[raids.war[row]]
                key = f"raid {year} {session.keys[row]}"
                raider = 1 - (war.side_of(session.hexes[row]["realm"]) or 0)
                raider = int(chance(session, key, "by") < 0.5) if _factions(war) else raider
                words, twist = (
                    partial(_of_war, war, STATES[raids.harm[row]], x) for x in (raider, 1 - raider)
                )
                yield Event(key, int(raids.date[row]), places[0], words, twist)
        for war, number in ((war, n) for war in wars for n in range(_BATTLES_A_YEAR)):
            key = f"{war.id} battle {year} {number}"
            date = date_on(year, 3, 1) + int(
                260 * (number + chance(session, key)) / _BATTLES_A_YEAR
            )
            if not (date in days and war.begins < date < war.ends):
                continue
            front = np.flatnonzero(front_of(session, war))
            row = (
                int(front[session.dice.uniform(key, session.keys[front]).argmin()])
                if len(front)
                else -1
            )
            if row in ear.days and (place := place_near(session, row)):
                victor = int(chance(session, key, "victor") < 0.5)
                words, twist = (partial(_of_war, war, "battle", x) for x in (victor, 1 - victor))
                yield Event(key, date, place, words, twist, True)


def _of_war(war: War, topic: str, side: int) -> Words:
    return {"topic": topic, "side": side_name(war, side), "foe": side_name(war, 1 - side)}


def side_name(war: War, side: int) -> str:
    """Return what one side of a war is called: by its first realm, or else as the table has it."""
    return factions[side] if (factions := _factions(war)) else _the(war.fighters(side)[0])


def _factions(war: War) -> list[str]:
    """Return the two sides of a civil war in which neither is the realm itself."""
    return next((x.split(" against ") for x in war.others if x and " against " in x), [])


def _the(realm: str) -> str:
    return f"the {realm}" if _TAKES_THE.match(realm) else realm


def _sickness(ear: Earshot, days: range) -> Iterator[Event]:
    for place in ear.places[:_WATCHED]:
        for sick in sicknesses(ear.session, place.row, days[0] - 1, days[-1]):
            for topic, date in (("sick", sick.begins), ("well", sick.ends)):
                if date in days and (topic == "sick" or place in ear.places[:_GOSSIP]):
                    key, words = (
                        f"{sick.outbreak} {topic} {place.name}",
                        {"topic": topic, "what": sick.what},
                    )
                    yield Event(key, date, place, words.copy, is_great=topic == "sick")


def _harvests(ear: Earshot, days: range) -> Iterator[Event]:
    session = ear.session
    districts = {district_of(session, x.row): x for x in reversed(ear.places[:_WATCHED])}
    for (district, place), year in (
        (x, y) for x in districts.items() for y in years_of(days[0] - 365, days[-1])
    ):
        price = session.rules.arrival.harvests[harvest_of(session, place.row, year)][1]
        key = f"harvest {year} {district}"
        date = harvest_day(session, place.row, year) + int(30 * chance(session, key))
        if price != 1 and date in days:
            words, twist = ({"topic": x} for x in ("plenty", "dearth")[:: 1 if price < 1 else -1])
            yield Event(key, date, place, words.copy, twist.copy)
        if price >= _HUNGRY_PRICE and date + _HUNGER_DAYS in days:
            yield Event(f"{key} hunger", date + _HUNGER_DAYS, place, {"topic": "hunger"}.copy)


def _bands(ear: Earshot, days: range) -> Iterator[Event]:
    session, setting = ear.session, ear.session.once(setting_of)
    rows = setting.near(ear.row, _BAND_HEXES)[0]
    for home in rows[setting.has_hideout[rows]].tolist():
        for stay in stays_of(session, home).during(days[0], days[-1]):
            key = f"band {session.keys[home]} {stay.number}"
            date = stay.begins + int((stay.ends - stay.begins) * chance(session, key))
            if date not in days or tenancy(session, home, "hideout", date).cleared:
                continue
            place = place_near(session, haunt(setting, home, date), is_secret=True)
            if place and (band := sites.band(setting, home, date)):
                yield Event(
                    key,
                    date,
                    place,
                    {"topic": "band", "who": band["leader"], "what": band["band"]}.copy,
                )


def _sites(ear: Earshot, days: range) -> Iterator[Event]:
    """A site is a secret, so neither its name nor its hex is told."""
    session = ear.session
    for row in _rows_with(ear, "site"):
        for deed in deeds_in(session, "site", session.hexes[row]["hex_id"]):
            for topic, date in (("cleared", deed.date), ("retaken", retaken(session, deed))):
                is_known = date in days and not deed.details.get("is_hushed")
                if is_known and (place := place_near(session, row, is_secret=True)):
                    words = {"topic": topic, "what": _SITE_WORDS.get(deed.subject, "a ruin")}
                    yield Event(
                        f"{deed.hex_id} {deed.subject} {date}",
                        date,
                        place,
                        words.copy,
                        is_great=True,
                    )


def _rows_with(ear: Earshot, kind: str) -> list[int]:
    return [row for row in hexes_with(ear.session, kind) if row in ear.days]


KINDS = (_troubles, _deaths, _crowns, _wars, _fighting, _sickness, _harvests, _bands, _sites)
