"""Names for invented places: spliced from the real ones around, or made from syllables."""

import re
from functools import lru_cache

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.model.world import Places

REACH_HEXES = 12
_DONORS = 6
_VOWELS = (
    "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýāăąēĕėęě"
    "īĭįıōŏőœūŭůűųơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựə"
)
_JOINT = re.compile(f"(?<=[{_VOWELS}])(?=[^{_VOWELS}])")
_OPENING = re.compile("^[^aeiouyAEIOUY]*[aeiouyAEIOUY]+")
_WORD = re.compile(r"[^\W\d_]+")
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


def make_names(grid: Grid, real: Places, hexes: Ints, number: Ints, dice: Dice) -> Texts:
    """Return a name for each place, which is known by its hex and its number there."""
    keys = grid.keys[hexes], number
    donors = _donors(grid, real, hexes, number, dice)
    tongue = dice.between(
        0, len(_TONGUES) - 1, "tongue", *np.floor(grid.centres[hexes] * 8).astype(np.int64).T
    )
    rolls = dice.uniform("name", keys[0][:, None], keys[1][:, None], np.arange(5))
    names = [
        _splice(words, int(roll[0] * 3) - 1) or _invent(_TONGUES[kind], roll)
        for words, kind, roll in zip(donors.tolist(), tongue.tolist(), rolls.tolist(), strict=True)
    ]
    return np.array(names, dtype=object)


def _donors(grid: Grid, real: Places, hexes: Ints, number: Ints, dice: Dice) -> Texts:
    """Return real names from around each hex, found by walking off in several directions."""
    place_hex = grid.locate(real.at)
    order = np.argsort(place_hex, kind="stable")
    first = np.searchsorted(place_hex[order], np.arange(len(grid) + 1))
    held = np.diff(first)
    keys = grid.keys[hexes, None], number[:, None], np.arange(_DONORS)
    side = dice.between(0, 5, "donor side", *keys).ravel()
    here = np.repeat(hexes, _DONORS)
    # Half of the walkers set out even from a hex that has names, for variety.
    walking = np.flatnonzero((held[here] == 0) | (np.arange(len(here)) % 2 == 1))
    for _ in range(REACH_HEXES):
        onward = grid.neighbours[here[walking], side[walking]]
        side[walking] = (grid.back_sides[here[walking], side[walking]] + 3) % 6
        here[walking] = onward
        walking = walking[lookup(held, onward, 1) == 0]
    pick = first[here] + (dice.uniform("donor", *keys).ravel() * held[here]).astype(np.intp)
    found = lookup(held, here, 0) > 0
    return lookup(real.name, lookup(order, np.where(found, pick, -1), -1), None).reshape(
        -1, _DONORS
    )


def _splice(donors: list[str | None], shift: int) -> str | None:
    """Join the start of one name to the end of another, where a vowel meets a consonant."""
    halves = [half for donor in donors if donor and (half := _halves(donor, shift))]
    words = {head + tail for head, tail in halves}
    for skip in range(1, len(halves)):
        for (head, _), (_, tail) in zip(halves, halves[skip:] + halves[:skip], strict=True):
            if 4 <= len(head + tail) <= 13 and head + tail not in words:
                return (head + tail).capitalize()
    return None


@lru_cache(maxsize=50_000)
def _halves(name: str, shift: int) -> tuple[str, str] | None:
    word = max(_WORD.findall(name), key=len, default="").lower()
    joints = [m.start() for m in _JOINT.finditer(word) if 2 <= m.start() <= len(word) - 2]
    if not joints:
        return None
    joint = min(joints, key=lambda at: abs(at - len(word) / 2 + 0.25 - 1.5 * shift))
    return word[:joint], word[joint:]


def _invent(tongue: list[list[str]], rolls: list[float]) -> str:
    firsts, middles, lasts = tongue
    opening, closing, middle, last = (
        parts[int(roll * len(parts))]
        for parts, roll in zip((firsts, firsts, middles, lasts), rolls[1:], strict=True)
    )
    # The start of one first part and the end of another give hundreds from two dozen.
    first = _OPENING.findall(opening)[0] + _OPENING.sub("", closing).lower()
    middle = middle.strip("-").rstrip(_VOWELS if last[0] in _VOWELS else "")
    return (first + middle + last).capitalize()
