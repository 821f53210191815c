"""What a place has heard. Word takes the days that the way does, and is garbled the more for each."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil
from typing import NamedTuple

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import sentence
from geohex.play.campaign.calendar import iso_date, long_date, parse_date
from geohex.play.campaign.saved_parties import today
from geohex.play.lookup import Found, find_place
from geohex.play.results import News, NewsItem
from geohex.play.session import HouseRules, Session
from geohex.play.times.earshot import Earshot, chief_place, discreetly
from geohex.play.times.events import FROM_AFAR_DAYS, KINDS, Event
from geohex.play.times.spells import chance
from geohex.play.travel.party import JourneyState

_USUAL_DAYS, _MOST_DAYS = 60, 3660
_FRESH_DAYS = 30
"""A party is told what has come in during this time."""
_BLOCK_DAYS = 128
"""Events are found, and kept, for this many days at a time."""
_SURE_DAYS = 0.75
"""What happens nearer than this is known at first hand."""
_KEPT = 64
_VAGUELY = dict.fromkeys(("side", "foe", "realm"), "a far realm") | dict.fromkeys(
    ("who", "heir"), "a notable"
)
"""What is said in place of a name that would betray a secret town."""


class Heard(NamedTuple):
    date: int
    event: Event
    is_garbled: bool


def news(
    atlas: Atlas,
    where: str | None = None,
    *,
    date: str | None = None,
    since: str | None = None,
    party: str | None = None,
    players: bool = False,
    rules: HouseRules = None,
) -> News:
    """Return the `news` that a place, or else the party's, has heard by a `date`, the oldest first.

    It goes back to `since`, or else 60 days. For the `players`, `is_true` is left out.

    >>> import geohex
    >>> heard = geohex.news(geohex.build("Sicily"), "Palermo", since="1490-01-01")["news"]
    >>> sorted(heard[0])
    ['date', 'hex_id', 'is_true', 'text']
    """
    if atlas.record.is_close_up or atlas.record.for_players:
        raise GeohexError("Only the game master's own atlas has news. Ask that.")
    session = Session.of(atlas, None, rules)
    found = None if where is None else find_place(atlas, where, date)
    _, last, saved = today(session, found.row if found else 0, date, party, keeps_dice=True)
    if found is None:
        if saved is None:
            raise GeohexError("Give a place. It may be left out only once a party has been placed.")
        if players and saved.thinks_hex:
            raise GeohexError("The party is astray, and its news would say where. Give a place.")
        found = Found(session.row_of(saved.hex_id))
    first = last - _USUAL_DAYS if since is None else parse_date(since, "since")
    if not 0 <= last - first <= _MOST_DAYS:
        raise GeohexError(f"`since` {since}: give a day in the ten years up to {long_date(last)}.")
    items = [told(session, x) for x in heard_in(session, found.row, first, last)]
    for item in items if players else ():
        del item["is_true"]
    place = chief_place(session, found.row)
    return {
        "place": place.name if place else f"hex {session.hexes[found.row]['label']}",
        "took": None if players else found.note,
        "since": iso_date(first),
        "date": iso_date(last),
        "news": items,
    }


def heard_in(session: Session, row: int, first: int, last: int) -> list[Heard]:
    """Return what reaches a hex on the days from `first` to `last`. The dice are the atlas's own."""
    if not session.rules.campaign.time:
        return []
    longest = ceil(max(earshot(session, row).days.values())) + FROM_AFAR_DAYS
    blocks = range((first - longest) // _BLOCK_DAYS, last // _BLOCK_DAYS + 1)
    heard = (x for block in blocks for x in session.once(_blocks)(row, block))
    return sorted((x for x in heard if first <= x.date <= last), key=lambda x: (x.date, x.event.id))


def hear(
    session: Session, row: int, date: int, progress: JourneyState, most: int
) -> list[NewsItem]:
    """Return the chief things that a hex has to tell a party, and note that it has heard them."""

    def key_of(event: str, is_garbled: bool) -> str:
        return f"{chance(session, event, is_garbled):.8f}"[2:]

    fresh = heard_in(session, row, date - _FRESH_DAYS, date)
    keyed = {key_of(x.event.id, x.is_garbled): x for x in fresh}
    unheard = [key for key in keyed if progress.lately.get(key, date) <= date]
    chosen = set(
        sorted(unheard, key=lambda x: (not keyed[x].event.is_great, -keyed[x].date))[:most]
    )
    # What is left untold is old news once a later part of its story has been heard.
    earlier = (part for key in sorted(chosen) for part in keyed[key].event.follows)
    stale = [key_of(part, is_garbled) for part in earlier for is_garbled in (False, True)]
    stale += unheard if most > 1 else chosen
    progress.lately |= dict.fromkeys(stale, progress.date + 3 * _FRESH_DAYS)
    return [told(session, keyed[key]) for key in unheard if key in chosen]


def told(session: Session, heard: Heard) -> NewsItem:
    """Return an event in words. A garbled one has the same form, and the hex that it is told of."""
    event, setting = heard.event, session.once(setting_of)

    def tell(place: str, twist: dict[str, str]) -> str:
        words = event.words() | twist
        words |= {x: discreetly(session, words[x], _VAGUELY[x]) for x in _VAGUELY if x in words}
        teller = setting.teller(event.place.row, f"news {event.id}").about(
            "words", **words, place=place
        )
        return sentence(teller.row("news", words["topic"]))

    place, truth = event.place, tell(event.place.name, {})
    if heard.is_garbled and not event.twist:
        others = [x for x in earshot(session, place.row).places if x.name != place.name][:3]
        place = others[int(chance(session, event.id, "where") * len(others))] if others else place
    text = tell(place.name, event.twist() if event.twist else {}) if heard.is_garbled else truth
    return {
        "date": iso_date(heard.date),
        "hex_id": session.hexes[place.row]["hex_id"],
        "text": text,
        "is_true": text == truth,
    }


def earshot(session: Session, row: int) -> Earshot:
    return session.once(_earshots)(row)


def _earshots(session: Session) -> Callable[[int], Earshot]:
    return lru_cache(_KEPT)(partial(Earshot, session))


def _blocks(session: Session) -> Callable[[int, int], list[Heard]]:
    rules = session.rules.times

    @lru_cache(_KEPT)
    def block(row: int, number: int) -> list[Heard]:
        ear, days = earshot(session, row), range(number * _BLOCK_DAYS, (number + 1) * _BLOCK_DAYS)
        heard = []
        for event in (event for kind in KINDS for event in kind(ear, days)):
            if (way := ear.days.get(event.place.row)) is not None:
                way += event.delay_days
                odds = min(rules.garbled_per_day * way, rules.most_garbled) * (way > _SURE_DAYS)
                is_garbled = chance(session, event.id, "garbled") < odds
                # A tale is not told of the very place whose people know better.
                item = Heard(event.date + ceil(way), event, is_garbled)
                if (
                    is_garbled
                    and not event.twist
                    and told(session, item)["hex_id"] == session.hexes[row]["hex_id"]
                ):
                    item = item._replace(is_garbled=False)
                heard.append(item)
        return heard

    return block
