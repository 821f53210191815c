"""Dates in a year of 365 days, counted from 0, and their seasons."""

from datetime import date, timedelta

from geohex.model.terms import SEASONS

_NEW_YEAR = date(2001, 1, 1)


def month_of(day_of_year: int) -> int:
    """Return the month, from 1 to 12."""
    return (_NEW_YEAR + timedelta(day_of_year % 365)).month


def season_on(day_of_year: int, lat: float) -> str:
    """Return the local season. North of the equator, spring is March, April and May."""
    month = month_of(day_of_year)
    if lat < 0:
        month += 6
    return SEASONS[(month - 3) // 3 % 4]


def first_day(season: str, lat: float) -> int:
    """Return the day on which a local season begins."""
    spring_month = 9 if lat < 0 else 3
    month = (spring_month - 1 + 3 * SEASONS.index(season)) % 12 + 1
    return (_NEW_YEAR.replace(month=month) - _NEW_YEAR).days


def date_of(day_of_year: int) -> str:
    """Return a date such as "1 June"."""
    day = _NEW_YEAR + timedelta(day_of_year % 365)
    return f"{day.day} {day:%B}"
