"""Dates, as days since 1 January 1970 in the Gregorian calendar, which keeps the seasons in place."""

import re
from calendar import month_name

import numpy as np

from geohex.core.units import Ints
from geohex.errors import GeohexError
from geohex.model.terms import SEASONS
from geohex.model.years import year_name
from geohex.play.session import Session

_MONTHS = [name.lower() for name in month_name]
_IN_WORDS = re.compile(r"([0-9]{1,2}) (\w+),? (?:ad )?([0-9]{1,4})( bc)?")


def first_of(months: Ints | int) -> Ints:
    """Return the date on which each month begins. Months are counted from January 1970."""
    return np.asarray(months).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def months_of(dates: Ints | int) -> Ints:
    """Return the months since January 1970. Modulo 12, that is the month of the year, from 0."""
    return np.asarray(dates).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def date_on(year: int, month: int, day: int) -> int:
    """The year before 1 is -1."""
    return int(first_of(12 * (year + (year < 0) - 1970) + month - 1)) + day - 1


def parts_of_date(date: int) -> tuple[int, int, int]:
    """Return the year, the month and the day."""
    years, month = divmod(months := int(months_of(date)), 12)
    year = years + 1970
    return year - (year <= 0), month + 1, date - int(first_of(months)) + 1


def parse_date(text: str, option: str = "date") -> int:
    """Return the date that is written YYYY-MM-DD, or as `long_date` writes it.

    >>> iso_date(parse_date("1 march 400 BC")), iso_date(parse_date(long_date(parse_date("0079-08-24"))))
    ('-0400-03-01', '0079-08-24')
    >>> iso_date(parse_date("-0001-12-31") + 1), long_date(parse_date("-400-3-1"))
    ('0001-01-01', '1 March 400 BC')
    """
    written = re.fullmatch(r"(-?[0-9]{3,4})-([0-9]{1,2})-([0-9]{1,2})", str(text).strip())
    if written:
        year, month, day = map(int, written.groups())
    elif (told := _IN_WORDS.fullmatch(" ".join(str(text).lower().split()))) and told[2] in _MONTHS:
        year, month, day = (
            int(told[3]) * (-1 if told[4] else 1),
            _MONTHS.index(told[2]),
            int(told[1]),
        )
    else:
        raise GeohexError(
            f"`{option}` {text} is no date. Write 25 March 1300, or 25 March 400 BC.",
            "In figures, those are 1300-03-25 and -0400-03-25.",
        )
    if year == 0:
        raise GeohexError(
            f"`{option}` {text}: there is no year 0.", "Give 0001, or -0001 for 1 BC."
        )
    if parts_of_date(date := date_on(year, month, day)) != (year, month, day):
        raise GeohexError(f"`{option}` {text}: that year has no such day.", "Give YYYY-MM-DD.")
    return date


def iso_date(date: int) -> str:
    year, month, day = parts_of_date(date)
    return f"{'-' if year < 0 else ''}{abs(year):04}-{month:02}-{day:02}"


def short_date(date: int) -> str:
    _, month, day = parts_of_date(date)
    return f"{day} {month_name[month]}"


def long_date(date: int) -> str:
    return f"{short_date(date)} {year_name(parts_of_date(date)[0])}"


def in_words(text: str) -> str:
    """Return a result's date as prose has it."""
    return long_date(parse_date(text))


def season_of(date: int, lat: float) -> str:
    """Return the local season. North of the equator, spring is March, April and May."""
    return SEASONS[(int(months_of(date)) + (6 if lat < 0 else 0) - 2) // 3 % 4]


def next_season(season: str, lat: float, date: int) -> int:
    """Return the first day, from `date` on, on which a local season begins."""
    month = (8 if lat < 0 else 2) + 3 * SEASONS.index(season)
    earliest = int(months_of(date - 1)) + 1
    return int(first_of(earliest + (month - earliest) % 12))


def year_of(session: Session, date: int | None = None) -> int:
    """Return the year of a date, or with none the atlas's own."""
    if date is None:
        return session.atlas.record.year or session.rules.tags.usual_year or 1
    return parts_of_date(date)[0]


def new_year(session: Session) -> int:
    """Return 1 January of the atlas's year."""
    return date_on(year_of(session), 1, 1)
