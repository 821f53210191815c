"""What each people builds, grows and calls things. `common.toml` explains the files here.

A file is parsed only when a build meets its culture, and none is stored with an atlas's rules.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from geohex.model.invented_peoples import People, people_called

COMMON = "Common"
"""The culture that gives whatever another leaves out."""
ALL = "all"
"""The heading in house rules whose lists every culture takes."""
NAME_SLOTS = ("name", "surname", "nickname", "father", "place")
"""What may stand in braces in one of a culture's `forms`."""

_FOLDER = Path(__file__).parent
_DATED = re.compile(r"(.+) (-?\d*)\.\.(-?\d*)")


@dataclass(frozen=True)
class Culture:
    """Each list of a culture, as it stood in one year."""

    lists: dict[str, list[str]]
    year: int
    lineage: tuple[str, ...]
    """Its name, and then those of the cultures that it is `like`."""

    @property
    def invented(self) -> People | None:
        """The people of another world that it is, or is like."""
        return invented_among(self.lineage)

    def choices(self, key: str) -> list[str]:
        """Return those of a list that were known in the year, or all if none was."""
        return self._known([one for text in self.lists.get(key, []) for one in text.split("|")])

    def patterns(self, key: str) -> list[str]:
        """Return the patterns of a list that were in use in the year, or all if none was."""
        return self._known(self.lists.get(key, []))

    def _known(self, texts: list[str]) -> list[str]:
        dated = [_dated(text) for text in texts]
        known = [words for words, first, last in dated if first <= self.year < last]
        return known or [words for words, _, _ in dated]


@cache
def bundled() -> dict[str, Path]:
    """Return the file of each culture that comes with geohex."""
    return {path.stem.replace("_", " ").title(): path for path in sorted(_FOLDER.glob("*.toml"))}


def invented_among(lineage: Sequence[str]) -> People | None:
    """Return the first of some cultures that is a people of another world."""
    return next(filter(None, (people_called(x) for x in lineage if x not in bundled())), None)


def is_ours(name: str) -> bool:
    """Tell whether a culture comes with geohex, on Earth or on another world."""
    return name in bundled() or bool(people_called(name))


def load_culture(name: str, own: Mapping[str, Any], year: int) -> Culture:
    """Return a culture, under the user's `own`, which are the rules' `cultures`."""
    layers: list[dict[str, Any]] = [_given(own, ALL)]
    lineage: list[str] = []
    while name not in lineage:
        lineage.append(name)
        mine, ours = _given(own, name), _ours(name)
        layers += [mine, ours]
        name = (ours | mine).get("like", COMMON)
    lists: dict[str, Any] = {}
    for layer in reversed(layers):
        # New names do without the women's names, forms, lands and bars that went with the old ones.
        lists |= {"women": [], "forms": ["{name}"]} if "people" in layer else {}
        lists |= {"barred": [], "lands": []} if "places" in layer else {}
        lists |= layer
    lists = {key: [value] if isinstance(value, str) else value for key, value in lists.items()}
    return Culture(lists, year, tuple(lineage))


def _ours(name: str) -> dict[str, Any]:
    if name in bundled():
        return _read(bundled()[name])
    return people.lists if (people := people_called(name)) else {}


def _given(own: Mapping[str, Any], name: str) -> dict[str, Any]:
    return own[name].model_dump(exclude_none=True) if name in own else {}


@cache
def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _dated(choice: str) -> tuple[str, float, float]:
    if found := _DATED.fullmatch(choice):
        return found[1], float(found[2] or "-inf"), float(found[3] or "inf")
    return choice, float("-inf"), float("inf")
