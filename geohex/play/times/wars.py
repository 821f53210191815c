"""The wars of a date, where they are fought, and the land that they lay waste.

On Earth they are those on record. Between realms that are not on record they are rolled.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from geohex.core.names import fold_all
from geohex.core.units import Bools, Ints, Texts
from geohex.model.excerpts import select
from geohex.play.campaign.calendar import date_on, parts_of_date, year_of
from geohex.play.realms import first_name, is_on_record, realms_of
from geohex.play.session import Session
from geohex.play.times.deeds import deeds_in
from geohex.play.times.spells import YEAR_DAYS, Spells, chance
from geohex.sources.earth.history.realms import names_of_realm
from geohex.sources.earth.history.wars import wars_in
from geohex.sources.earth.provinces import country_name, names_of_province, provinces_in

NEVER = 10**8
"""A date after all others."""
STATES = np.array(["sound", "disrupted", "razed"], object)
_KEPT = 64
_CAMPAIGN_DAYS = (45, 330)
"""The days of the year between which armies are out."""


class War(NamedTuple):
    id: str
    name: str
    kind: str
    sides: tuple[tuple[str, ...], ...]
    """The realms on each of the two sides, by the atlas's names where it has them."""
    others: tuple[str | None, ...]
    """Who fights on each side and is no realm."""
    begins: int
    ends: int
    """The first day of peace."""
    evidence: str
    """recorded, invented or yours."""
    parts: str | None = None

    def side_of(self, realm: str | None) -> int | None:
        return next((n for n, side in enumerate(self.sides) if realm in side), None)

    def fighters(self, side: int) -> list[str]:
        return [*self.sides[side], *filter(None, [self.others[side]])]


class Raids(NamedTuple):
    """What the wars of one year do to each hex."""

    date: Ints
    harm: Ints
    """An index of `STATES`."""
    war: Ints
    """An index of `wars_of_year`."""


def wars_of_year(session: Session, year: int) -> list[War]:
    """Return the wars that the map's realms fight at any time in a year."""
    return session.once(_wars_by_year)(year)


def wars_on(session: Session, date: int) -> list[War]:
    wars = wars_of_year(session, parts_of_date(date)[0])
    return [war for war in wars if war.begins <= date < war.ends]


def front_of(session: Session, war: War) -> Bools:
    """Return the hexes in which a war is fought: along the frontier, or else in its provinces."""
    return session.once(_fronts)(war)


def war_in(session: Session, row: int, date: int) -> War | None:
    """Return the war that is being fought in a hex."""
    return next((war for war in wars_on(session, date) if front_of(session, war)[row]), None)


def raids_of_year(session: Session, year: int) -> Raids:
    return session.once(_raids_by_year)(year)


def harm_on(session: Session, date: int) -> Ints:
    """Return the state of each hex's land, as an index of `STATES`. It mends in a year."""
    return session.once(_harm_by_date)(date)


def are_foes(session: Session, a: Ints, b: Ints, date: int) -> Bools:
    """Tell which pairs of hexes lie on the two sides of a war's front."""
    are, realms = np.zeros(len(a), bool), session.once(_realms)
    for war in wars_on(session, date):
        if (front := front_of(session, war)).any():
            ours, theirs = (np.isin(realms, side) & front for side in war.sides)
            are |= ours[a] & theirs[b] | ours[b] & theirs[a]
    return are


def are_shut(session: Session, a: Ints, b: Ints, date: int) -> Bools:
    """Tell between which pairs of hexes war has shut any bridge or ferry: at a front, or in razed land."""
    is_razed = STATES[harm_on(session, date)] == "razed"
    return are_foes(session, a, b, date) | is_razed[a] | is_razed[b]


def years_of(first: int, last: int) -> list[int]:
    """Return the years that hold any day from `first` to `last`."""
    return [x for x in range(parts_of_date(first)[0], parts_of_date(last)[0] + 1) if x]


def _wars_by_year(session: Session) -> Callable[[int], list[War]]:
    @lru_cache(_KEPT)
    def wars(year: int) -> list[War]:
        if session.atlas.record.for_players or not session.once(realms_of):
            return []
        first, last = date_on(year, 1, 1), date_on(year, 12, 31)
        found = [*_recorded(session, year), *_rolled(session, first, last), *_declared(session)]
        peaces = [x for x in deeds_in(session, "war") if x.details.get("is_ended")]
        found = [
            war._replace(ends=min([war.ends, *(x.date for x in peaces if x.subject == war.id)]))
            for war in found
        ]
        return [war for war in found if war.begins <= last and war.ends >= first]

    return wars


def _recorded(session: Session, year: int) -> Iterator[War]:
    """The table has only years, so a war's first and last days are rolled."""
    if not (own := session.once(_names_on_record)):
        return
    for war in wars_in(year):
        sides = tuple(tuple(own.get(x, x) for x in side.realms) for side in war.sides)
        if any(x in own for side in war.sides for x in side.realms):
            key = f"{war.name} {war.first_year}"
            begins = date_on(war.first_year, 2, 1) + int(115 * chance(session, key, "begins"))
            ends = date_on(war.last_year, 10, 1) + int(90 * chance(session, key, "ends"))
            others = tuple(side.also for side in war.sides)
            yield War(key, war.name, war.kind, sides, others, begins, ends, "recorded", war.parts)


def _names_on_record(session: Session) -> dict[str, str]:
    """Return the atlas's name for each realm, by every name that it has had."""
    realms = (x for x in session.once(realms_of) if x and is_on_record(session, x))
    year = year_of(session)
    return {name: x for x in realms for name in names_of_realm(first_name(session, x), year)}


def _rolled(session: Session, first: int, last: int) -> Iterator[War]:
    """Two neighbours' time is cut into spells, each of which begins with a war."""
    rules = session.rules.times
    for pair in session.once(_rivals) if session.rules.campaign.time else ():
        what = f"war {' '.join(first_name(session, realm) for realm in pair)}"
        spells = Spells(session, what, rules.years_between_wars * YEAR_DAYS)
        for number, begins, ends in spells.during(first, last):
            days = (
                (0.25 + 1.5 * chance(session, what, number, "long")) * rules.war_years * YEAR_DAYS
            )
            a, b = pair if chance(session, what, number, "side") < 0.5 else pair[::-1]
            ends = min(begins + int(days), ends)
            yield _between(f"{what} {number}", a, b, None, begins, ends, "invented")


def _rivals(session: Session) -> list[tuple[str, str]]:
    sides = select(session.atlas, "frontiers", ["realm", "neighbour", "is_inner"]).dropna()
    first = partial(first_name, session)
    rivals = (pair for *pair, is_inner in sides.to_numpy(object) if not is_inner)
    pairs = {(min(pair, key=first), max(pair, key=first)) for pair in rivals}
    return sorted(x for x in pairs if not any(is_on_record(session, realm) for realm in x))


def _declared(session: Session) -> Iterator[War]:
    now = {first_name(session, x): x for x in session.once(realms_of) if x}
    for deed in deeds_in(session, "war"):
        if len(sides := [now.get(x, x) for x in deed.details.get("sides", ())]) == 2:
            name = deed.details.get("name")
            yield _between(deed.subject, sides[0], sides[1], name, deed.date, NEVER, "yours")


def _between(key: str, a: str, b: str, name: str | None, begins: int, ends: int, how: str) -> War:
    name = name or f"the war of {a} and {b}"
    return War(key, name, "war", ((a,), (b,)), (None, None), begins, ends, how)


def _realms(session: Session) -> Texts:
    return session.atlas["hexes"]["realm"].to_numpy(object, na_value="")


def _fronts(session: Session) -> Callable[[War], Bools]:
    def beside(mask: Bools) -> Bools:
        return np.append(mask, False)[session.neighbours].max(axis=1)

    @lru_cache(_KEPT)
    def front(war: War) -> Bools:
        a, b = (np.isin(session.once(_realms), side) for side in war.sides)
        is_fought = session.rules.campaign.time or war.evidence == "yours"
        if session.atlas.record.is_close_up or not is_fought:
            return np.zeros(len(a), bool)
        if war.parts:
            return (a | b) & _provinces(session, war.parts)
        if not all(war.sides):  # A civil war may flare anywhere.
            return a | b
        line = a & beside(b) | b & beside(a)
        for _ in range(session.rules.times.front_hexes - 1):
            line = line | (a | b) & beside(line)
        return line

    return front


def _provinces(session: Session, parts: str) -> Bools:
    hexes = session.atlas["hexes"]
    countries = hexes["country"].to_numpy(object, na_value="")
    provinces = np.array(fold_all(hexes["province"].to_numpy(object, na_value="").tolist()), object)
    inside = np.zeros(len(hexes), bool)
    for part in parts.split(";"):
        code, _, named = part.strip().partition("/")
        names = [x for n in provinces_in(part) for x in names_of_province(n)] if named else None
        is_named = np.isin(provinces, names) if names else True
        inside |= (countries == country_name(code)) & is_named
    return inside


def _raids_by_year(session: Session) -> Callable[[int], Raids]:
    rules, dice, keys = session.rules.times, session.dice, session.keys

    @lru_cache(_KEPT)
    def raids(year: int) -> Raids:
        harm, which = np.zeros((2, len(keys)), np.int64)
        if not (wars := wars_of_year(session, year)):
            return Raids(np.full(len(keys), NEVER), harm, which)
        date = date_on(year, 1, 1) + dice.between(*_CAMPAIGN_DAYS, "raid day", year, keys)
        luck = dice.uniform("raid", year, keys)
        worst = (luck < rules.razed_chance + rules.disrupted_chance) * 1 + (
            luck < rules.razed_chance
        )
        for number, war in enumerate(wars):
            is_hit = front_of(session, war) & (war.begins <= date) & (date < war.ends)
            if war.parts or not all(war.sides):  # Armies cannot be all over a whole land at once.
                districts = np.floor(session.atlas["hexes"][["lon", "lat"]].to_numpy(float)).T
                overrun = dice.uniform("overrun", year, *districts.astype(np.int64))
                is_hit &= overrun < rules.overrun_share
            harm[is_hit], which[is_hit] = worst[is_hit], number
        return Raids(np.where(harm > 0, date, NEVER), harm, which)

    return raids


def _harm_by_date(session: Session) -> Callable[[int], Ints]:
    @lru_cache(_KEPT)
    def harm(date: int) -> Ints:
        since = date - int(YEAR_DAYS) + 1
        years = (raids_of_year(session, year) for year in years_of(since, date))
        return np.max([x.harm * ((since <= x.date) & (x.date <= date)) for x in years], axis=0)

    return harm
