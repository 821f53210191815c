"""Choosing fonts for a text, and measuring it."""

import logging
import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.textpath import text_to_path

from geohex.core.units import MM_PER_PT
from geohex.outputs.cartography.style import FONTS, Face

CAP_HEIGHT = 0.72
"""The height of a capital, as a share of the font's size."""
# STIX comes with matplotlib, and is narrower than the last of FONTS.
_WANTED = (*FONTS[:-1], "STIXGeneral", FONTS[-1])
_STIX_ENLARGED = 1.14
"""Its letters are small for their size in points."""
_SEPARATE_LETTERS = re.compile("[ -\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u2027]+")
_NO_LETTER = "\N{REPLACEMENT CHARACTER}"

# A fallback font that has no bold is no fault of the user's.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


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
    font = get_font(fontManager.findfont(_font((family,), 10, face)))
    return bool(font.get_char_index(ord(letter)))


def can_be_spaced(text: str) -> bool:
    """Latin, Greek and Cyrillic can be set letter by letter. Scripts that join letters cannot."""
    return _SEPARATE_LETTERS.fullmatch(text) is not None


class _Letter(NamedTuple):
    """A letter's outline, and how far it moves the pen, in ems."""

    points: np.ndarray
    codes: np.ndarray
    advance: float
    font: FT2Font
    index_in_font: Any
    ems_per_unit: float


@cache
def _letter(letter: str, face: Face) -> _Letter:
    letter, wanted = typeset(letter, 1, face)
    family, enlarged = wanted.get_family()[-1], wanted.get_size_in_points()
    face = face if _has(family, face, letter) else "regular"
    font = get_font(fontManager.findfont(_font((family,), 10, face)))
    font.clear()
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    scale, index = enlarged / text_to_path.FONT_SCALE, font.get_char_index(ord(letter))
    advance = font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 * scale
    xy, codes = font.get_path()
    points = xy @ [scale, 1j * scale]
    return _Letter(points, codes, advance, font, index, enlarged / font.units_per_EM)


@cache
def _step_em(letter: str, following: str, face: Face) -> float:
    """Return how far the pen moves from one letter to the next, with kerning."""
    one, other = _letter(letter, face), _letter(following, face)
    if one.font is not other.font:
        return one.advance
    kerning = one.font.get_kerning(one.index_in_font, other.index_in_font, Kerning.UNSCALED)
    return one.advance + kerning * one.ems_per_unit


def _steps_em(text: str, face: Face) -> list[float]:
    return [_step_em(*pair, face) for pair in pairwise(text)] + [_letter(text[-1], face).advance]


@cache
def _width_em(text: str, face: Face) -> float:
    if can_be_spaced(text):
        return sum(_steps_em(text, face))
    return text_to_path.get_text_width_height_descent(*typeset(text, 10, face), False)[0] / 10


def width_mm(text: str, size_pt: float, face: Face = "regular") -> float:
    return _width_em(text, face) * size_pt * MM_PER_PT


@cache
def outline_of(text: str, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """Return the points of a text's outline, as x + iy in ems with y up, and their path codes."""
    if can_be_spaced(text):  # Letters that are known already are far quicker than a new layout.
        letters = [_letter(letter, face) for letter in text]
        starts = accumulate(_steps_em(text, face), initial=0)
        points = [letter.points + x for letter, x in zip(letters, starts, strict=False)]
        return np.concatenate(points), np.concatenate([letter.codes for letter in letters])
    text, font = typeset(text, 10, face)
    xy, codes = text_to_path.get_text_path(font, text)
    em = text_to_path.FONT_SCALE * 10 / font.get_size_in_points()
    return np.reshape(xy, (-1, 2)) @ [1, 1j] / em, np.array(codes, np.uint8)
