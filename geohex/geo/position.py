"""A position as people type it."""

import re

from geohex.errors import GeohexError

_POSITION = re.compile(r"\s*([-+−]?\d+(?:\.\d*)?)\s*,\s*([-+−]?\d+(?:\.\d*)?)\s*")


def parse_position(text: str) -> tuple[float, float] | None:
    """Return the latitude and longitude in "LAT,LON", or None if the text is something else."""
    if not (match := _POSITION.fullmatch(text)):
        return None
    lat, lon = (float(number.replace("−", "-")) for number in match.groups())
    if abs(lat) > 90 or abs(lon) > 360:
        raise GeohexError(f"{text} is not on the globe. Give LAT,LON, latitude first.")
    return lat, lon
