"""Choosing fonts for a text, and measuring it."""

import logging
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path

from geohex.outputs.print.ink import MM_PER_PT, Face
from geohex.outputs.style.vocabulary import FONTS

CAP_HEIGHT = 0.72
"""The height of a capital, as a share of the font's size."""
# STIX comes with matplotlib, and is narrower than the last of FONTS.
_WANTED = (*FONTS[:-1], "STIXGeneral", FONTS[-1])
_STIX_ENLARGED = 1.14
"""Its letters are small for their size in points."""
_NO_LETTER = "\N{REPLACEMENT CHARACTER}"

# A fallback font that has no bold is no fault of the user's.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def one_line(text: object) -> str:
    """Return text without line breaks or control characters."""
    letters = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(text))
    return " ".join("".join(letters).split())


@cache
def _font_files() -> dict[str, str]:
    """Return a file for each installed family, with the wanted ones first."""
    fonts = sorted(fontManager.ttflist, key=lambda f: (f.style != "normal", f.weight != 400))
    files = {font.name: font.fname for font in reversed(fonts)}
    others = sorted(name for name in files if not name.startswith(("Last Resort", "cm", "STIX")))
    return {name: files[name] for name in (*_WANTED, *others) if name in files}


@cache
def _family_with(letter: str) -> str | None:
    for family, file in _font_files().items():
        try:
            if get_font(file).get_char_index(ord(letter)):
                return family
        except (OSError, RuntimeError):  # A font that has gone, or that FreeType cannot read.
            continue
    return None


def unprintable(texts: Iterable[str]) -> list[str]:
    """Return the texts that have a letter which no installed font has."""
    return [text for text in dict.fromkeys(texts) if not all(map(_family_with, text))]


@cache
def _font(families: tuple[str, ...], size_pt: float, face: Face) -> FontProperties:
    return FontProperties(
        family=list(families),
        size=size_pt * (_STIX_ENLARGED if families[0] == "STIXGeneral" else 1),
        weight="bold" if face == "bold" else "normal",
        style="italic" if face == "italic" else "normal",
    )


def typeset(text: str, size_pt: float, face: Face) -> tuple[str, FontProperties]:
    """Return the text with a sign for each letter that no font has, and the fonts for it."""
    text = "".join(letter if _family_with(letter) else _NO_LETTER for letter in text)
    families = tuple(dict.fromkeys(filter(None, map(_family_with, f"a{text}"))))
    # A bold or italic face may lack letters that its regular one has, as Arabic has no italics.
    has_all = all(_has(_family_with(letter), face, letter) for letter in text)
    return text, _font(families, size_pt, face if has_all else "regular")


@cache
def _has(family: str, face: Face, letter: str) -> bool:
    return bool(
        get_font(fontManager.findfont(_font((family,), 10, face))).get_char_index(ord(letter))
    )


def can_be_spaced(text: str) -> bool:
    """Latin, Greek and Cyrillic can be set letter by letter. Scripts that join letters cannot."""
    return all(
        (letter < "\N{ARMENIAN CAPITAL LETTER AYB}" or "\u1e00" <= letter < "\u2070")
        and not unicodedata.combining(letter)
        for letter in text
    )


@cache
def _width_em(text: str, face: Face) -> float:
    if _is_number(text):
        return sum(_width_em(digit, face) for digit in text)
    if len(text) == 1:  # Its own measure is of its ink, and not of how far it moves the pen.
        return _measured(f"|{text}|", face) - _measured("||", face)
    return _measured(text, face)


@cache
def _measured(text: str, face: Face) -> float:
    return text_to_path.get_text_width_height_descent(*typeset(text, 10, face), False)[0] / 10


def width_mm(text: str, size_pt: float, face: Face = "regular") -> float:
    return _width_em(text, face) * size_pt * MM_PER_PT


@cache
def outline_of(text: str, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """Return the points of a text's outline, as x + iy in ems with y up, and their path codes."""
    if _is_number(text):
        starts = np.cumsum([0, *(_width_em(digit, face) for digit in text[:-1])])
        points, codes = zip(*(outline_of(digit, face) for digit in text), strict=True)
        return np.concatenate([*map(np.add, points, starts)]), np.concatenate(codes)
    text, font = typeset(text, 10, face)
    xy, steps = text_to_path.get_text_path(font, text)
    em = text_to_path.FONT_SCALE * 10 / font.get_size_in_points()
    return np.reshape(xy, (-1, 2)) @ [1, 1j] / em, np.array(steps, np.uint8)


def _is_number(text: str) -> bool:
    """Hex numbers are many and need no kerning, so they are put together from their digits."""
    return len(text) > 1 and not text.strip("0123456789.-")
