"""Names for invented places and people, each from the parts of one culture."""

import re
from functools import cache
from itertools import islice, product
from math import prod

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints, Texts
from geohex.model.cultures import Culture
from geohex.stages.people.cultures import Cultures

_TRIES = 40
_MOST_TWINS = 997
_MOST_SPELT = 20_000
"""Of a list of the user's, so many names are drawn on for fathers, surnames and homes."""
_SIZE_POWER = 0.4
"""A pattern is chosen by its number of names to this power, so that short forms are heard too."""

Pattern = list[Texts]
"""For each part of a name, its choices."""


def make_names(cultures: Cultures, hexes: Ints, keys: Ints, number: Ints, dice: Dice) -> Texts:
    """Return a name for each place, which is known by a key and a number. No key has one twice."""
    names = np.empty(len(hexes), object)
    for culture, rows in cultures.among(hexes):
        patterns, barred = patterns_of(culture, "places"), set(culture.choices("barred"))
        taken: set[tuple[int, str]] = set()
        todo = rows
        for attempt in range(_TRIES):
            names[todo] = spell(patterns, dice, f"name {attempt}", keys[todo], number[todo])
            again = []
            for row, key, name in zip(todo.tolist(), keys[todo].tolist(), names[todo], strict=True):
                if name in barred or (key, name) in taken:
                    again.append(row)
                taken.add((key, name))
            if not len(todo := np.array(again, np.intp)):
                break
        # Any that are left have a list of the user's that is shorter than their hex needs.
        names[todo] += np.array([f" {n % _MOST_TWINS + 1}" for n in number[todo]], object)
    return names


def land_names(cultures: Cultures, at: Floats, kind: str, dice: Dice) -> Texts:
    """Return a name for each unit vector, from its culture's `lands`, or else its plainest `places`."""
    names, keys = np.empty(len(at), object), np.round(at * 20_000).astype(np.int64)
    for culture, rows in cultures.among(np.arange(len(at))):
        plainest = patterns_of(culture, "lands" if culture.lists.get("lands") else "places")[:1]
        barred = set(culture.choices("barred"))
        for attempt in range(_TRIES):
            names[rows] = spell(plainest, dice, f"{kind} name {attempt}", *keys[rows].T)
            if not len(rows := rows[[name in barred for name in names[rows]]]):
                break
    return names


def patterns_of(culture: Culture, key: str) -> list[Pattern]:
    """Return a list's patterns, with * and @ spelt out as `common.toml` explains."""
    texts = culture.patterns(key)
    known = {"@": np.array(culture.patterns("people")[0].split("+")[0].split("|"), object)}

    def parsed(text: str) -> Pattern:
        return [known.get(part, np.array(part.split("|"), object)) for part in text.split("+")]

    if any("*" in text.split("+") for text in texts):
        stems, barred = (
            list(map("".join, product(*parsed(texts[0])))),
            set(culture.choices("barred")),
        )
        known["*"] = np.array([stem for stem in stems if stem not in barred] or stems, object)
    return [parsed(text) for text in texts]


def whole_names(culture: Culture, key: str) -> tuple[list[Pattern], list[float]]:
    """Return the patterns of the whole names of a culture's `people` or `women`, and their weights."""

    @cache
    def spelt(slot: str) -> Texts:
        own = {"father": "people", "place": "places"}.get(slot, f"{slot}s")
        patterns = patterns_of(culture, own) or patterns_of(culture, "nicknames")
        patterns = patterns[:1] if slot == "place" else patterns
        names = ("".join(parts) for pattern in patterns for parts in product(*pattern))
        barred = set(culture.choices("barred"))
        every = [*islice(names, _MOST_SPELT)]
        return np.array([name for name in every if name not in barred] or every, object)

    given, forms, patterns = patterns_of(culture, key), culture.choices("forms"), []
    for form, name in product(forms, given):
        his, _, hers = form.partition("/")
        pattern: Pattern = []
        for index, part in enumerate(
            re.split(r"\{(\w+)\}", hers or his if key == "women" else his)
        ):
            if index % 2:
                pattern += name if part == "name" else [spelt(part)]
            elif part:
                pattern.append(np.array([part], object))
        patterns.append(pattern)
    return patterns, weights_of(given) * len(forms)


def weights_of(patterns: list[Pattern]) -> list[float]:
    """Return how often each of a list's patterns is used."""
    return [prod(map(len, pattern)) ** _SIZE_POWER for pattern in patterns]


def spell(
    patterns: list[Pattern],
    dice: Dice,
    purpose: str,
    *keys: Ints,
    turn: Ints | None = None,
    weights: list[float] | None = None,
) -> Texts:
    """Return a name for each of the keys. A `turn` moves every part on by so many choices."""
    totals = np.cumsum(weights or weights_of(patterns))
    parts = np.arange(max(map(len, patterns)) + 1)
    rolls = dice.uniform(purpose, *(key[:, None] for key in keys), parts)
    form = np.searchsorted(totals / totals[-1], rolls[:, -1], "right")
    names = np.full(len(rolls), "", object)
    for index in np.unique(form):
        rows = np.flatnonzero(form == index)
        for part, choices in enumerate(patterns[index]):
            names[rows] += pick(choices, rolls[rows, part], 0 if turn is None else turn[rows])
    return names


def pick(choices: Texts | list[str], rolls: Floats, turn: Ints | int = 0) -> Texts:
    """Return the choice that each roll, from 0 up to 1, gives, or the one `turn` after it."""
    return np.asarray(choices, object)[
        ((rolls * len(choices)).astype(np.intp) + turn) % len(choices)
    ]
