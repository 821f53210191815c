"""Time cut into spells, such as the terms of an office or the troubles of a town.

Each boundary is rolled by itself, so the spell that holds any date is found at once, with no
simulation from the start. Spell 0 holds the day on which play opens.
"""

from collections.abc import Iterator
from hashlib import blake2b
from math import floor
from typing import NamedTuple

from geohex.play.campaign.calendar import date_on, next_season, year_of
from geohex.play.session import Session

YEAR_DAYS = 365.2425
_JITTER = 0.5
"""A spell lasts from half of the mean to one and a half times it."""


class Spell(NamedTuple):
    number: int
    begins: int
    ends: int
    """The first day of the next."""


def chance(session: Session, *about: object) -> float:
    """Return a number from 0 up to 1 that depends only on the seed and on what it is `about`."""
    digest = blake2b(":".join(map(str, (session.dice.seed, *about))).encode(), digest_size=6)
    return int.from_bytes(digest.digest(), "big") / 2**48


def opening_day(session: Session, lat: float = 1) -> int:
    """Return the first day of summer in the year that the atlas was first built for."""
    return session.once(_openings)[lat < 0]


def _openings(session: Session) -> list[int]:
    new_year = date_on(session.atlas.record.first_year or year_of(session), 1, 1)
    return [next_season("summer", lat, new_year) for lat in (1, -1)]


class Spells:
    """The spells of one thing, which `what` names. With time switched off, it is always spell 0."""

    def __init__(
        self, session: Session, what: str, mean_days: float, lat: float = 1, most_gone: float = 1
    ) -> None:
        """`most_gone` is the share of spell 0 that may have passed when play opens."""
        self._session, self._what, self._mean = session, what, mean_days
        gone = most_gone * chance(session, what) * (mean_days - 1)
        self._origin = opening_day(session, lat) - gone

    def _start(self, number: int) -> int:
        off = 0 if number in (0, 1) else _JITTER * (chance(self._session, self._what, number) - 0.5)
        return floor(self._origin + (number + off) * self._mean)

    def numbered(self, number: int) -> Spell:
        return Spell(number, self._start(number), self._start(number + 1))

    def at(self, date: int) -> Spell:
        if not self._session.rules.campaign.time:
            return self.numbered(0)
        spell = self.numbered(floor((date - self._origin) / self._mean))
        shift = (date >= spell.ends) - (date < spell.begins)
        return self.numbered(spell.number + shift) if shift else spell

    def during(self, first: int, last: int) -> Iterator[Spell]:
        """Yield the spells that hold any day from `first` to `last`."""
        return map(self.numbered, range(self.at(first).number, self.at(last).number + 1))
