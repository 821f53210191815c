"""Comparing names as people type them."""

import re
import unicodedata
from collections.abc import Sequence

_PLAIN = {"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "ı": "i"}
_PLAIN |= dict.fromkeys("'’‘ʻʼ`.", "")


def fold(name: str) -> str:
    """Return the name without case, accents or punctuation.

    >>> fold("Saint-Étienne"), fold("TROMSØ")
    ('saint etienne', 'tromso')
    """
    return fold_all([name])[0]


def fold_all(names: Sequence[str]) -> list[str]:
    """Fold many names as one text, which is several times as fast."""
    text = "".join("\0" + name.replace("\0", "") for name in names)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
        for mark in filter(unicodedata.combining, set(text)):
            text = text.replace(mark, "")
    text = text.casefold()
    for letter, plain in _PLAIN.items():
        text = text.replace(letter, plain)
    text = (
        re.sub(r"[\s\-–_/|,()]+", " ", text).replace(" \0", "\0").replace("\0 ", "\0").rstrip(" ")
    )
    text = text.replace("\0the ", "\0").replace("\0st ", "\0saint ").replace(" st ", " saint ")
    return text.split("\0")[1:]
