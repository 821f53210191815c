"""Comparing names as people type them."""

import re
import unicodedata

_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "ı": "i"}
    | dict.fromkeys("'’‘ʻʼ`.", "")
)


def fold(name: str) -> str:
    """Return the name without case, accents or punctuation.

    >>> fold("Saint-Étienne"), fold("TROMSØ")
    ('saint etienne', 'tromso')
    """
    if not name.isascii():
        name = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
    words = re.sub(r"[\s\-–_/|,()]+", " ", name.casefold().translate(_PLAIN)).strip()
    return re.sub(r"^st ", "saint ", words.removeprefix("the "))
