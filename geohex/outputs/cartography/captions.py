"""The words that go with a map: its scale, its credits, and names made safe to letter."""

import math
import re

from geohex.model.record import Record
from geohex.model.terms import SQUARE_FT
from geohex.model.years import year_name

FEET_PER_MILE = 5280
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: object) -> str:
    """Return text without line breaks or control characters."""
    return " ".join(_CONTROLS.sub(" ", str(text)).split())


def hex_width(record: Record) -> str:
    """Return "20 miles" or "350 ft"."""
    miles = record.hex_miles
    if miles < 0.5:
        return f"{float(f'{miles * FEET_PER_MILE:.3g}'):,g} ft"
    if record.grid["kind"] == "h3" and miles >= 10:
        return f"about {miles:,.0f} miles"
    return f"{float(f'{miles:.3g}'):,g} {'mile' if miles == 1 else 'miles'}"


def scale_of(record: Record) -> str:
    if record.plan:
        squares = f" One square is {SQUARE_FT} ft." if record.plan["kind"] == "dungeon" else ""
        return f"This plan is invented.{squares}"
    return f"One hex is {hex_width(record)} across."


def year_of(record: Record) -> str:
    """Return the line under a title that gives the year; empty if the title has it, or none is set."""
    year = year_name((record.plan or {}).get("year") or record.year or 0)
    return "" if record.year is None or year in record.title else f"in the year {year}"


def credits_of(record: Record) -> str:
    lines = ("Made with geohex", *record.credits)
    return " ".join(f"{one_line(line).rstrip('.')}." for line in lines)


def round_step(most: float) -> float:
    """Return the step of a scale bar: 1, 2 or 5 times a power of ten, and no more than `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max(number * power for number in (1, 2, 5) if number * power <= most * 1.001)
