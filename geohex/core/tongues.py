"""Names made from syllables, in one of a few tongues."""

import re

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints

VOWELS = (
    "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýāăąēĕėęě"
    "īĭįıōŏőœūŭůűųơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựə"
)
_OPENING = re.compile("^[^aeiouyAEIOUY]*[aeiouyAEIOUY]+")
# Each tongue has first, middle and last parts.
_TONGUES = [
    [part.split() for part in tongue]
    for tongue in (
        (
            "Ald Ash Bram Cald Dun El Fen Gar Hal Ket Lang Mar Nor Oak Pen Red Stan Thorn "
            "Wen Wil Bar Cran Hart Os",
            "- - - en er ing el",
            "ford wick ton by mere stead holm bury dale ley worth field hurst combe well marsh",
        ),
        (
            "Al Bel Cas Cor Dor Est Fal Gal Lor Mir Mont Nar Or Pal Riv Sal Tor Val Ver Zar "
            "Ar Cal Lun Ser",
            "- a e i an er ol ev",
            "ona ena ara esa ano illa ento oria ia essa ello aro ura ino enza ora",
        ),
        (
            "Ar Bjor Dal Eid Fal Grim Hav Is Kal Lin Mor Nes Ran Sol Tor Ul Var Vin Yr Sten "
            "Hol Kvar Ask Rim",
            "- - a e en ar",
            "vik heim stad dal nes borg fell lund berg havn mark gard rud voll sund by",
        ),
        (
            "Ak Bas Dar Far Har Is Jal Kar Kesh Mar Nash Qal Ram Sam Tab Ur Yaz Zar Sul Mir "
            "Kaz Teh Osh Bal",
            "- a i u ar am al",
            "abad an esh ir ut and ara im oun esht ana iya ur at akh ez",
        ),
    )
]


def tongues_at(at: Floats, dice: Dice) -> Ints:
    """Return which tongue is spoken at each unit vector. Each holds sway for some 500 miles."""
    return dice.between(0, len(_TONGUES) - 1, "tongue", *np.floor(at * 8).astype(np.int64).T)


def invent_name(tongue: int, rolls: list[float]) -> str:
    """Return a name in a tongue, from four rolls between 0 and 1."""
    firsts, middles, lasts = _TONGUES[tongue]
    opening, closing, middle, last = (
        parts[int(roll * len(parts))]
        for parts, roll in zip((firsts, firsts, middles, lasts), rolls, strict=True)
    )
    # The start of one first part and the end of another give hundreds from two dozen.
    first = _OPENING.findall(opening)[0] + _OPENING.sub("", closing).lower()
    middle = middle.strip("-").rstrip(VOWELS if last[0] in VOWELS else "")
    return (first + middle + last).capitalize()
