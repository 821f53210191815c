"""A town's numbered buildings, and who is in each. Our own are rolled in `model/arrival/streets.toml`."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from geohex.closeup.town.layout import Town
from geohex.model.communities import Community
from geohex.play.arrival.wording import Teller, sentence
from geohex.play.keys.phrases import joined, one
from geohex.play.rows import Facts
from geohex.sources.earth.history.faiths import faith_called

_COUNTS = {100: 5, 500: 9, 3_000: 18, 15_000: 29, 100_000: 40}
"""How many numbered buildings so many people have."""
_TURNS = {
    "town": "inn shop guild court shop shrine inn works shop guild shop works",
    "village": "shop works shop inn shrine works",
    "hamlet": "works shop",
}
"""The kinds that follow those which the key names, over and over."""
WORSHIP = ("church", "mosque", "temple", "synagogue", "shrine", "monastery")
SEATS = ("castle", "palace")
_HOMES = {
    "inn": "market harbour crafts poor",
    "guild": "market crafts harbour",
    "court": "market citadel noble",
    "works": "crafts harbour poor farms",
    "den": "poor harbour",
    "school": "temple noble",
    "harbour": "harbour",
}
"""The kinds of district in which a kind of building stands, where that matters."""


class Occupant(NamedTuple):
    """What a building is, before it has a plot.

    It `stands` in the "citadel", in the "middle" of the market, on its "square", in a people's
    "quarter:NAME", or in any of some kinds of district.
    """

    name: str
    kind: str
    text: str
    secret: str | None = None
    people: str | None = None
    evidence: str = "invented"
    stands: str = ""
    is_great: bool = False


def occupants_of(
    town: Town,
    place: Facts,
    visit: Facts,
    peoples: list[Community],
    landmarks: list[Facts],
    keepers: list[Facts],
    teller: Teller,
) -> list[Occupant]:
    """Return the key's own people and landmarks, and then others until the town has its count."""
    count = round(np.interp(np.log(town.place.people + 1), np.log([*_COUNTS]), [*_COUNTS.values()]))
    standing = [x for x in landmarks if x["kind"] not in ("bridge", "wall")]
    recorded = [_landmark(x) for x in standing]
    seat = _take(recorded, SEATS) if town.size == "town" else None
    if structure := place.get("structure"):
        kind = next((x for x in WORSHIP if x in structure), "works")
        text = "The one building here that is made to last."
        recorded += [Occupant(sentence(structure)[:-1], kind, text, is_great=True)]
    houses = [*_houses_of_worship(town, visit, peoples, recorded, teller)]
    market = _take(recorded, ("market",))
    known = [_seat(town, visit, seat), *houses[:1], *_market(town, market, teller)]
    known += [*recorded, *houses[1:], *_lodging(visit, teller), *_homes(visit)]
    has_den, rolled = town.size == "town", teller.about("rolled")
    for kind in islice(cycle(_TURNS[town.size].split()), 3 * count):
        if len(known) >= count - has_den:
            break
        extra = _rolled(kind, rolled, keepers[len(known)])
        if extra.name and extra.name not in [x.name for x in known]:
            known.append(extra)
    return known + [_rolled("den", rolled, keepers[0])] * has_den


def _take(recorded: list[Occupant], kinds: tuple[str, ...]) -> Occupant | None:
    """Take out of the landmarks the first that is of the earliest of these kinds, and still stands."""
    for found in (x for kind in kinds for x in recorded if x.kind == kind):
        recorded.remove(found)
        return found
    return None


def _landmark(landmark: Facts) -> Occupant:
    kind, name = "ruin" if landmark["lost"] else landmark["kind"], landmark["name"]
    text = f"What is left of {one(landmark['kind'])}" if landmark["lost"] else one(landmark["kind"])
    text = sentence(
        f"{text}, on record" if kind not in ("baths", "works", "waterworks") else "On record"
    )
    stands = _HOMES.get(kind, "temple market noble" if kind in WORSHIP else "")
    return Occupant(name[:1].upper() + name[1:], kind, text, None, None, "recorded", stands, True)


def _seat(town: Town, visit: Facts, recorded: Occupant | None) -> Occupant:
    seat = recorded or Occupant(
        f"The {town.form.seat}", "castle" if town.size == "town" else "hall", ""
    )
    seat = seat._replace(stands="citadel", is_great=True)
    trouble = visit.get("trouble") and sentence(f"Trouble: {visit['trouble']}")
    if not (ruler := visit.get("ruler")):
        return seat._replace(secret=trouble)
    text = sentence(
        f"{ruler['name']}, {ruler['title']}, {'rules from' if town.size == 'town' else 'is found'} here"
    )
    way = _secret(ruler, ruler.get("way") and f"{ruler['name']} {ruler['way']}")
    return seat._replace(
        text=joined(seat.text, text, by=" "),
        secret=joined(way, trouble, by=" "),
        people=ruler["name"],
    )


def _houses_of_worship(
    town: Town, visit: Facts, peoples: list[Community], recorded: list[Occupant], teller: Teller
) -> Iterator[Occupant]:
    """Yield one for each faith, the leading people's first. A landmark serves, if it is of that kind."""
    for named in dict.fromkeys(x.faith for x in peoples):
        people = next(x for x in peoples if x.faith == named)
        faith, is_chief = faith_called(people.faith), people.faith == peoples[0].faith
        kind = faith.house if faith.house in WORSHIP else "shrine"
        name = (
            f"The {'great ' * (town.size == 'town')}{faith.house}"
            if is_chief
            else f"The {faith.house} of the {people.name}"
        )
        house = _take(recorded, (kind,)) or Occupant(name, kind, "", is_great=True)
        cleric = visit["cleric"]["name"] if is_chief and visit.get("cleric") else None
        text = sentence(
            f"Faith: {people.faith}"
            + f". {cleric}, {one(faith.cleric)}, serves here" * bool(cleric)
        )
        secret = _secret(visit["cleric"] if cleric else None, teller.roll("shrine_secrets"))
        stands = "square" if is_chief else f"quarter:{people.name}"
        yield house._replace(
            text=joined(house.text, text, by=" "), secret=secret, people=cleric, stands=stands
        )


def _market(town: Town, recorded: Occupant | None, teller: Teller) -> list[Occupant]:
    if town.size != "town" and not recorded:
        return []
    market = recorded or Occupant(f"The {town.form.market}", "market", "")
    text = joined(market.text, "Stalls are set up here.", _hands(teller, 2), by=" ")
    return [market._replace(text=text, stands="middle", is_great=True)]


def _hands(teller: Teller, count: int) -> str:
    return sentence(f"For hire: {'; '.join(teller.roll('hirelings') for _ in range(count))}")


def _lodging(visit: Facts, teller: Teller) -> list[Occupant]:
    if not (bed := visit.get("lodging")):
        return []
    cost = f"{bed['cost']} a night" if bed["price"] is not None else bed["gift"]
    text = sentence(joined(f"Guests have {bed['what']}", cost and f"for {cost}"))
    secret = _secret(bed, bed["note"])
    name = f"Lodging of {bed['host']}"
    return [
        Occupant(name, "inn", f"{text} {_hands(teller, 1)}", secret, bed["host"], stands="market")
    ]


def _homes(visit: Facts) -> Iterator[Occupant]:
    for who in visit.get("people", ()):
        text = sentence(joined(who["name"], who["trade"], who.get("of"), "lives and works here"))
        secret = joined(
            who.get("wants") and f"wants {who['wants']}",
            who.get("offers") and f"offers {who['offers']}",
            by="; ",
        )
        stands = f"quarter:{who['of']}" if who.get("of") else ""
        yield Occupant(
            f"House of {who['name']}",
            "house",
            text,
            _secret(who, secret),
            who["name"],
            stands=stands,
        )


def _rolled(kind: str, teller: Teller, keeper: Facts) -> Occupant:
    """The keeper's part has its own dice, so that no building changes when one of them dies."""
    name, _, text = teller.roll(f"town_{kind}").partition(": ")
    own, who = teller.about(keeper["id"]), keeper["name"]
    hands = _hands(own, 1) if kind in ("inn", "guild") else None
    text = joined(sentence(text), f"Ask for {who}.", hands, by=" ")
    secret = sentence(f"{who} {own.roll('keeper_secrets')}") if own.luck.random() < 0.4 else None
    name, stands = name[:1].upper() + name[1:], _HOMES.get(kind, "")
    return Occupant(name, kind, text, _secret(keeper, secret), who, stands=stands)


def _secret(person: Facts | None, ours: str | None) -> str | None:
    """What the game master has written of someone takes the place of what we roll."""
    text = person and person.get("text")
    return sentence(text) if text else sentence(ours) if ours else None
