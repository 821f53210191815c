"""Dates in a year of 365 days, counted from 0, and their seasons."""

from datetime import date, timedelta

from geohex.model.terms import SEASONS

_NEW_YEAR = date(2001, 1, 1)


def season_on(day_of_year: int, lat: float) -> str:
    """Return the local season. North of the equator, spring is March, April and May."""
    month = (_NEW_YEAR + timedelta(day_of_year % 365)).month
    return SEASONS[((month - 3) // 3 + 2 * (lat < 0)) % 4]


def first_day(season: str, lat: float) -> int:
    """Return the day on which a local season begins."""
    month = (3 * SEASONS.index(season) + 2 + 6 * (lat < 0)) % 12 + 1
    return (_NEW_YEAR.replace(month=month) - _NEW_YEAR).days


def date_of(day_of_year: int) -> str:
    """Return a date such as "1 June"."""
    day = _NEW_YEAR + timedelta(day_of_year % 365)
    return f"{day.day} {day:%B}"
