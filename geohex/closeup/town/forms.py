"""The form of a settlement, by its people and its time. `forms.toml` has them, and explains the fields."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from geohex.closeup.plots import Place
from geohex.model.arrival import culture_tag, groups
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.wording import Tables
from geohex.sources.earth.history.faiths import faith_called


class Form(NamedTuple):
    words: str
    outline: str
    streets: str
    core: float
    crook: float
    houses: str
    wall: str
    has_moat: bool
    faces_north: bool
    citadel: str
    maze: int
    seat: str
    market: str


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("forms.toml").read_text(encoding="utf-8"))


def size_of(kind: str) -> str:
    """Return town, village or hamlet."""
    return "town" if kind in CTV_KINDS[:2] else kind if kind in CTV_KINDS else "hamlet"


def form_of(place: Place, tables: Tables) -> Form:
    """Return the last form that fits. The `tables` know the year."""
    culture = culture_tag(place.culture or "")
    family = faith_called(place.faith).family.lower() if place.faith else ""
    tags = frozenset([size_of(place.kind), culture, family, groups("ways").get(culture, "")])
    fitting = [row for row in _table()["forms"] if tables.holds(row["where"], tags)]
    chosen = _table()["default"] | (fitting[-1] if fitting else {})
    return Form(*(chosen[name] for name in Form._fields))
