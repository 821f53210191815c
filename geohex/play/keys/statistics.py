"""The lines of game statistics that house rules attach to creatures."""

import re
from collections.abc import Iterable
from functools import lru_cache

from geohex.core.names import fold
from geohex.model.rules import Rules

_ENDINGS = {
    "ves": "f",
    "ies": "y",
    "men": "man",
    "ches": "ch",
    "shes": "sh",
    "xes": "x",
    "ses": "s",
    "s": "",
}


@lru_cache(4096)
def _forms(word: str) -> frozenset[str]:
    """Return a word, and each singular that it could have."""
    singulars = (word.removesuffix(x) + one for x, one in _ENDINGS.items() if word.endswith(x))
    return frozenset([word, *singulars])


def _words(text: str) -> list[frozenset[str]]:
    return [_forms(word) for word in re.findall(r"\w+", fold(text.replace("_", " ")))]


def statistics_in(lines: Iterable[str], rules: Rules) -> list[str]:
    """Return a line for each creature that is named, in the singular or the plural.

    The longest name wins, so "giant rats" are not also giants.
    """
    if not rules.statistics:
        return []
    names = sorted(((_words(x), x) for x in rules.statistics), key=lambda pair: -len(pair[0]))
    found: dict[str, str] = {}
    for words in map(_words, lines):
        for wanted, name in names:
            for start in range(len(words) - len(wanted) + 1):
                span = slice(start, start + len(wanted))
                if wanted and all(map(frozenset.intersection, wanted, words[span])):
                    words[span], found[name] = [frozenset()] * len(wanted), rules.statistics[name]
    return [
        f"{name[0].upper()}{name[1:].replace('_', ' ')}: {line}" for name, line in found.items()
    ]
