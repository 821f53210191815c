"""Mistakes by the user."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

_OPTION = re.compile(r"`([a-z][a-z0-9_]*)`")


Offers = dict[str, dict[str, str | float | None]]
"""Ways to mend a mistake: by its words, the options that each sets. None clears one."""


class GeohexError(Exception):
    """A mistake in the input. The message is one line: the value, the cause and the cure.

    It names options as Python does, in backticks. Each front door words them its own way. A cure
    that is only of use if `typed` is given apart, and a form shows the `offers` in its place.

    >>> GeohexError("`hex_miles` 0 is too small. Give more, or use `grid` h3.").option
    'hex_miles'
    >>> error = GeohexError("No wagon gets there.", "Go `by` foot.", offers={"Walk": {"by": "foot"}})
    >>> str(error), error.cause
    ('No wagon gets there. Go `by` foot.', 'No wagon gets there.')
    """

    def __init__(
        self,
        cause: str,
        typed: str = "",
        *,
        option: str | None = None,
        offers: Offers | None = None,
    ) -> None:
        super().__init__(f"{cause} {typed}" if typed else cause)
        leading = _OPTION.match(str(cause))
        self.cause, self.offers = str(cause), offers or {}
        self.option = option or (leading[1] if leading else None)
        """The option at fault, which as a rule is the one that the message begins with."""


def worded(text: str, spell: Callable[[str], str]) -> str:
    """Return a message or a note with each option in it spelt as a front door spells it."""
    return _OPTION.sub(lambda found: spell(found[1]), text)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean X?" for the choices nearest to `word`, or "" if none is near."""
    return suggesting(get_close_matches(word, list(dict.fromkeys(choices)), n=3, cutoff=0.6))


def suggesting(names: list[str]) -> str:
    """Return " Did you mean X or Y?", or "" for no names."""
    return f" Did you mean {' or '.join(names)}?" if names else ""
