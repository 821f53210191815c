"""The peoples of a town, and the text in which the column `peoples` holds them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

MAIN, MINORITY, QUARTER = "main", "minority", "quarter"
_WRITTEN = re.compile(rf"(.+?) \(({MAIN}|{MINORITY}|{QUARTER}), ([^,]+), (.+?)\)(?:; |$)")


class Community(NamedTuple):
    """One people of a town."""

    standing: str
    """`MAIN`, `MINORITY` or `QUARTER`."""
    name: str | None
    """Of the people ("Saxons") or their quarter ("Dejima"). None for the countryside's own."""
    culture: str
    faith: str


def write_peoples(peoples: Iterable[Community]) -> str | None:
    """Return such as "Saxons (main, German, Lutheran); ...", for those that have a name."""
    named = (f"{x.name} ({x.standing}, {x.culture}, {x.faith})" for x in peoples if x.name)
    return "; ".join(named) or None


def read_peoples(text: str | None) -> list[Community]:
    """Return the peoples that `write_peoples` wrote."""
    return [Community(x[2], x[1], x[3], x[4]) for x in _WRITTEN.finditer(text or "")]
