"""Mistakes by the user."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

_OPTION = re.compile(r"`([a-z][a-z0-9_]*)`")


class GeohexError(Exception):
    """A mistake in the input. The message is one line: the value, the cause and the cure.

    It names options as Python does, in backticks. Each front door words them its own way.

    >>> GeohexError("`hex_miles` 0 is too small. Give more, or use `grid` h3.").option
    'hex_miles'
    """

    @property
    def option(self) -> str | None:
        """The option at fault, which is the one that the message begins with."""
        found = _OPTION.match(str(self))
        return found[1] if found else None


def worded(text: str, spell: Callable[[str], str]) -> str:
    """Return a message or a note with each option in it spelt as a front door spells it."""
    return _OPTION.sub(lambda found: spell(found[1]), text)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean X?" for the choices nearest to `word`, or "" if none is near."""
    return suggesting(get_close_matches(word, list(dict.fromkeys(choices)), n=3, cutoff=0.6))


def suggesting(names: list[str]) -> str:
    """Return " Did you mean X or Y?", or "" for no names."""
    return f" Did you mean {' or '.join(names)}?" if names else ""
