"""The words that go with a map: its scale, its credits, and names made safe to letter."""

import re

from geohex.model.record import Record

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


def credits_of(record: Record) -> str:
    return " ".join(
        f"{one_line(line).rstrip('.')}." for line in ("Made with geohex", *record.credits)
    )
