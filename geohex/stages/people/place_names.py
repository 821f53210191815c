"""Names for invented places: spliced from the real ones around, or made from syllables."""

import re
from functools import lru_cache

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.tongues import VOWELS, invent_name, tongues_at
from geohex.core.units import Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.model.world import Places

REACH_HEXES = 12
_DONORS = 6
_JOINT = re.compile(f"(?<=[{VOWELS}])(?=[^{VOWELS}])")
_WORD = re.compile(r"[^\W\d_]+")


def make_names(grid: Grid, real: Places, hexes: Ints, number: Ints, dice: Dice) -> Texts:
    """Return a name for each place, which is known by its hex and its number there."""
    keys = grid.keys[hexes], number
    donors = _donors(grid, real, hexes, number, dice)
    tongue = tongues_at(grid.centres[hexes], dice)
    rolls = dice.uniform("name", keys[0][:, None], keys[1][:, None], np.arange(5))
    names = [
        _splice(words, int(roll[0] * 3) - 1) or invent_name(kind, roll[1:])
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
