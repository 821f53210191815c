"""Mistakes by the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class GeohexError(Exception):
    """A mistake in the input. The message is one line: the value, the cause and the cure."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean X?" for the choices nearest to `word`, or "" if none is near."""
    return suggesting(get_close_matches(word, list(choices), n=3, cutoff=0.6))


def suggesting(names: list[str]) -> str:
    """Return " Did you mean X or Y?", or "" for no names."""
    return f" Did you mean {' or '.join(names)}?" if names else ""
