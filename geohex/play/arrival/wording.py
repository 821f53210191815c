"""Rolling on our tables, and filling in the dice, choices and other tables in a row's words."""

import re
from bisect import bisect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate
from math import prod
from random import Random
from typing import TypeVar

from geohex.model.arrival import our_tables
from geohex.model.cultures import Culture
from geohex.model.rules.play import Table
from geohex.stages.people.place_names import Pattern, patterns_of, weights_of, whole_names

_Thing = TypeVar("_Thing")
_DICE = re.compile(r"\b([1-9]\d?)d([1-9]\d{0,2})(?:([+x×-])(\d{1,4}))?\b")
_BRACES = re.compile(r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_CHOICES = re.compile(r"(?:[^{}|]|\{(?:[^{}]|\{[^{}]*\})*\})+")
_MOST_FILLS = 60
"""In one text, so that a table of the user's that calls itself comes to an end."""
_TRIES = 12
_TEXTS_KEPT = 10_000
_FEW_NAMES, _NICKNAME_CHANCE = 25, 0.7
"""Where house rules give a culture few names, people are told apart by nicknames."""


def luck_of(seed: int, purpose: str, *keys: int) -> Random:
    """Return a run of dice. Use only `random()`, whose numbers Python keeps the same for ever."""
    return Random(f"{seed}:{purpose}:{':'.join(map(str, keys))}")


def one_of(choices: Sequence[_Thing], luck: Random) -> _Thing:
    return choices[int(luck.random() * len(choices))]


def weighted(choices: Sequence[_Thing], weights: Sequence[float], luck: Random) -> _Thing:
    return _at(choices, list(accumulate(weights)), luck.random())


def _at(choices: Sequence[_Thing], totals: Sequence[float], roll: float) -> _Thing:
    return choices[bisect(totals, roll * totals[-1], hi=len(totals) - 1)]


def with_dice(text: str, luck: Random) -> str:
    """Return the text with its dice rolled: 2d6, 1d4+1, 1d6-1 or 3d6x10.

    >>> with_dice("3d1x10 paces", luck_of(0, "example"))
    '30 paces'
    """

    def rolled(dice: re.Match[str]) -> str:
        total = sum(1 + int(luck.random() * int(dice[2])) for _ in range(int(dice[1])))
        if dice[3] in ("x", "×"):
            total *= int(dice[4])
        elif dice[3]:
            total += int(dice[3] + dice[4])
        return f"{max(total, 0):,}"

    return _DICE.sub(rolled, text) if _has_dice(text) else text


@lru_cache(_TEXTS_KEPT)
def _has_dice(text: str) -> bool:
    return bool(_DICE.search(text))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


class Tables:
    """Our tables, under the user's own rows."""

    def __init__(self, own: Mapping[str, Table], year: int) -> None:
        ours, self._year = our_tables(), year
        self.rows = {
            name: {k: x for k, x in (ours.get(name, {}) | own.get(name, {})).items() if x[0]}
            for name in {*ours, *own}
        }
        self._asked = {
            name: set(re.split(r"[\s|!]+", " ".join(where for _, where, _ in rows.values())))
            for name, rows in self.rows.items()
        }
        self._fitting: dict[tuple[str, frozenset[str]], tuple[list[str], list[float]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.rows

    def holds(self, where: str, tags: frozenset[str]) -> bool:
        """Tell whether a row's condition holds among some tags."""

        def is_so(tag: str) -> bool:
            if tag[0] == "!":
                return not is_so(tag[1:])
            since = re.fullmatch(r"since_(-?\d+)", tag) if tag[0] == "s" else None
            return self._year >= int(since[1]) if since else tag in tags

        return all(any(map(is_so, term.split("|"))) for term in where.split())

    def fitting(self, name: str, tags: frozenset[str]) -> tuple[list[str], list[float]]:
        """Return the words of a table's rows whose tags hold, and the running sum of their weights."""
        if (key := (name, tags & self._asked[name])) not in self._fitting:
            rows = [row for row in self.rows[name].values() if self.holds(row[1], tags)]
            self._fitting[key] = [x[2] for x in rows], list(accumulate(x[0] for x in rows))
        return self._fitting[key]


class Names:
    """The names of one culture."""

    def __init__(self, culture: Culture) -> None:
        self.culture, self._barred = culture, set(culture.choices("barred"))
        self._patterns: dict[str, tuple[list[Pattern], list[float]]] = {}
        people, _ = self._weighted("people")
        self.are_few = sum(prod(map(len, pattern)) for pattern in people) < _FEW_NAMES

    def make(self, kind: str, luck: Random, taken: Collection[str] = ()) -> str:
        """Return one of its `people`, `women`, `places` or `nicknames`; if it can, none of the `taken`.

        `given people` and `given women` are given names alone, as sovereigns use.
        """
        patterns, weights = self._weighted(kind)
        openings = {name.partition(" ")[0] for name in taken}
        for attempt in range(2 * _TRIES):
            parts = _at(patterns, weights, luck.random())
            name = "".join(part[int(luck.random() * len(part))] for part in parts)
            # Two Johns in one inn confuse the table, but in some cultures all names open alike.
            is_alike = attempt < _TRIES and name.partition(" ")[0] in openings
            if not (is_alike or name in taken or name in self._barred):
                break
        return name

    def _weighted(self, kind: str) -> tuple[list[Pattern], list[float]]:
        if kind not in self._patterns:
            if kind in ("people", "women"):
                patterns, weights = whole_names(self.culture, kind)
            else:
                patterns = patterns_of(self.culture, kind.removeprefix("given "))
                weights = weights_of(patterns)
            self._patterns[kind] = patterns, list(accumulate(weights))
        return self._patterns[kind]

    def person(self, luck: Random, taken: Collection[str]) -> tuple[str, bool]:
        """Return a name, and whether it is a woman's."""
        for _ in range(_TRIES):
            is_woman = luck.random() < 0.4 and bool(self.culture.lists.get("women"))
            if (name := self.make("women" if is_woman else "people", luck, taken)) not in taken:
                break
        return name, is_woman


@dataclass(frozen=True)
class Teller:
    """Tells of one place. Each part has its own dice, so switching one off changes no other."""

    tables: Tables
    names: Names
    tags: frozenset[str]
    dice: Callable[[str], Random]
    luck: Random
    known: Mapping[str, str] = field(default_factory=dict)
    """What {ruler} and the like stand for."""
    worth: Callable[[float], str] = "{:,.0f} days' food".format
    """Tells an amount in the local money, for {worth 2d6}."""
    _used: set[str] = field(default_factory=set)

    def about(self, part: str, **known: str) -> "Teller":
        """Return a teller with fresh dice for a part of the place."""
        known = {**self.known, **known}
        luck = self.dice(part)
        return Teller(self.tables, self.names, self.tags, self.dice, luck, known, self.worth)

    def where(self, *tags: str) -> "Teller":
        """Return the same teller, with more tags that hold."""
        return replace(self, tags=self.tags | set(tags))

    def only_where(self, *tags: str) -> "Teller":
        """Return the same teller, with these tags in place of its own."""
        return replace(self, tags=frozenset(tags))

    def roll(self, table: str, turn: float | None = None) -> str:
        """Return a row's words, filled in; "" if none fits. It avoids what it has said already.

        A `turn`, from 0 up to 1, chooses the row in place of its own dice.
        """
        return self._roll(table, [_MOST_FILLS], turn)

    def pick(self, table: str, turn: float, among: Callable[[str], bool] = bool) -> str | None:
        """Return the name of the row that a `turn`, from 0 up to 1, gives `among` those that fit."""
        fitting = set(self.tables.fitting(table, self.tags)[0])
        rows = {k: x[0] for k, x in self.tables.rows[table].items() if x[2] in fitting and among(k)}
        return _at([*rows], [*accumulate(rows.values())], turn) if rows else None

    def row(self, table: str, name: str) -> str:
        """Return the words of the row of that name, filled in; "" if there is none."""
        words = self.tables.rows[table].get(name, (0, "", ""))[2]
        return self._fill(with_dice(words, self.luck), [_MOST_FILLS])

    def last(self, table: str) -> str:
        """Return, with no dice, the words of the last row that fits; "" if none does."""
        return ["", *self.tables.fitting(table, self.tags)[0]][-1]

    def person(self) -> tuple[str, bool]:
        """Return a name that is new to the place, and whether it is a woman's."""
        name, is_woman = self.names.person(
            self.luck, {*self._used, *(x.split(" the ")[0] for x in self.known.values())}
        )
        self._used.add(name)
        if self.names.are_few and self.luck.random() < _NICKNAME_CHANCE:
            name = f"{name} {self.names.make('nicknames', self.luck)}"
        return name, is_woman

    def _roll(self, table: str, fills: list[int], turn: float | None = None) -> str:
        rows, totals = self.tables.fitting(table, self.tags)
        if not rows:
            return ""
        for _ in range(_TRIES):
            words, turn = _at(rows, totals, self.luck.random() if turn is None else turn), None
            if choices := _whole_choices(words):
                words = one_of(choices, self.luck)
            if words not in self._used:
                break
        self._used.add(words)
        return self._fill(with_dice(words, self.luck), fills)

    def _fill(self, text: str, fills: list[int]) -> str:
        def filled(inner: str) -> str:
            fills[0] -= 1
            if fills[0] < 0:
                return ""
            if "|" in inner:
                return self._fill(one_of(_choices(inner), self.luck), fills)
            if inner in self.known:
                return self.known[inner]
            if amount := re.fullmatch(r"worth (\d[\d,]{0,12})", inner):
                return self.worth(int(amount[1].replace(",", "")))
            if inner == "someone":
                return self.person()[0]
            return self._roll(inner, fills) if inner in self.tables else f"{{{inner}}}"

        if "{" not in text:
            return text
        parts = list(_parts(text))
        parts[1::2] = map(filled, parts[1::2])
        return "".join(parts)


@lru_cache(_TEXTS_KEPT)
def _parts(text: str) -> tuple[str, ...]:
    """Return plain words and what is in braces, by turns."""
    return tuple(_BRACES.split(text))


@lru_cache(_TEXTS_KEPT)
def _choices(inner: str) -> Sequence[str]:
    return _CHOICES.findall(inner) or [""]


@lru_cache(_TEXTS_KEPT)
def _whole_choices(words: str) -> Sequence[str]:
    """Return the choices of a row that is nothing else."""
    return _choices(whole[1]) if "|" in words and (whole := _BRACES.fullmatch(words)) else ()
