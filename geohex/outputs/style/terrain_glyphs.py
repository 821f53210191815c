"""The symbols of the land. Their box is about one hex across, and light falls from the left."""

from geohex.outputs.style import palette as p
from geohex.outputs.style.drawing import Glyph, Shape, placed

# Each motif stands on the origin.
_RIDGE = "M-23 0 Q-16 -9 -11 -20 L-8 -21 L0 -36 L6 -25 L9 -24 Q15 -9 23 0"
_PEAK_FACES = (
    Shape(f"{_RIDGE} Q0 4 -23 0 Z", p.ROCK_LIGHT),
    Shape("M0 -36 L6 -25 L9 -24 Q15 -9 23 0 L5 2 L8 -6 L1 -13 L3 -20 L-1 -26 Z", p.ROCK_SHADE),
)
_PEAK_LINES = (Shape(f"{_RIDGE} M-8 -21 L-7 -14 L-11 -7", line=p.ROCK_INK, width=1.7),)
_PEAK = _PEAK_FACES + _PEAK_LINES
_SNOW_PEAK = (
    *_PEAK_FACES,
    Shape("M0 -36 L-8 -21 L-11 -20 L-14 -13 L-8 -16 L-4 -11 L1 -16 L3 -20 L-1 -26 Z", p.SNOW),
    Shape("M0 -36 L6 -25 L9 -24 L13 -15 L8 -17 L6 -12 L1 -16 L3 -20 L-1 -26 Z", p.ICE),
    *_PEAK_LINES,
)
_BROW = "M-19 0 C-13 -5 -9 -15 -1 -15 C8 -15 12 -5 19 0"
_HILL = (
    Shape(f"{_BROW} Q0 3 -19 0 Z", "#ebdeb4"),
    Shape("M-1 -15 C8 -15 12 -5 19 0 L6 1 C7 -5 5 -12 -1 -15 Z", "#b09a70"),
    Shape(_BROW, line=p.ROCK_INK, width=1.5),
)
_CROWN = "M-5 -6 C-12 -6 -12 -14 -7 -15 C-8 -24 6 -25 7 -16 C13 -14 11 -6 5 -6 Q0 -4 -5 -6 Z"
_OAK = (
    Shape("M0 1 L0 -6", line=p.ROCK_INK, width=2),
    Shape(_CROWN, p.LEAF),
    Shape("M7 -16 C13 -14 11 -6 5 -6 Q0 -4 -5 -6 Q5 -8 7 -16 Z", p.LEAF_SHADE),
    Shape(_CROWN, line=p.LEAF_INK, width=1.2),
)
_BOUGHS = "M0 -25 L5 -16 L3 -16 L7 -10 L5 -10 L9 -4 L-9 -4 L-5 -10 L-7 -10 L-3 -16 L-5 -16 Z"
_FIR = (
    Shape("M0 0 L0 -5", line=p.ROCK_INK, width=2),
    Shape(_BOUGHS, p.NEEDLE),
    Shape("M0 -25 L5 -16 L3 -16 L7 -10 L5 -10 L9 -4 L1 -4 Z", p.NEEDLE_SHADE),
    Shape(_BOUGHS, line=p.LEAF_INK, width=1),
)
_PALM = (
    Shape("M-1 0 Q2 -9 0 -18", line=p.ROCK_INK, width=1.8),
    Shape(
        "M0 -18 Q-10 -23 -13 -11 Q-7 -17 0 -18 Q10 -23 13 -11 Q7 -17 0 -18 "
        "Q-3 -29 -11 -24 Q-4 -23 0 -18 Q3 -29 11 -25 Q4 -23 0 -18 Z",
        p.LEAF_SHADE,
        p.LEAF_INK,
        1,
    ),
)
_GIANT = (
    Shape("M-3 0 L0 -5 L3 0 M0 -5 L0 -16 M0 -10 L-5 -16 M0 -10 L5 -16", line=p.ROCK_INK),
    Shape(
        "M-11 -15 C-16 -17 -12 -23 -7 -22 C-4 -28 5 -27 7 -22 C13 -23 16 -16 11 -15 Z",
        p.NEEDLE_SHADE,
        p.LEAF_INK,
        1,
    ),
)
_BLADES = "M-3 0 Q-4 -3 -6 -5 M0 0 L0 -7 M3 0 Q4 -3 6 -5"
_GRASS = (Shape(_BLADES, line=p.GRASS_INK, width=1.3),)
_FIELD = (
    Shape(
        "M-12 0 L-6 -9 M-7 0 L-1 -9 M-2 0 L4 -9 M3 0 L9 -9 M8 0 L14 -9", line=p.CROP_INK, width=1.2
    ),
)
_REEDS = (
    Shape("M-11 1 L11 1 M-6 5 L6 5", line=p.RIVER, width=1.3),
    Shape("M-4 0 Q-5 -5 -9 -7 M-1 0 L-3 -11 M1 0 L3 -12 M4 0 Q5 -5 9 -7", line=p.REED_INK),
)
_MOSS = (Shape("M-9 0 L-4 0 Q0 -6 4 0 L9 0 M-3 4 L3 4", line="#7d8672", width=1.3),)
_SCRUB = (
    Shape("M0 0 L0 -4 L-4 -8 M0 -4 L3 -9 M0 -1 L6 -4 M0 -1 L-6 -3", line="#9c8f56", width=1.2),
    Shape("M9 1 L10 1 M-10 2 L-9 2", line=p.DUNE_INK),
)
_DUNE = (
    Shape("M2 -10 Q9 -3 18 0 Q8 2 -1 1 Q5 -3 2 -10 Z", p.DUNE),
    Shape("M-19 0 Q-8 -3 2 -10 Q9 -3 18 0", line=p.DUNE_INK, width=1.3),
)
_BOULDER = (
    Shape("M-10 0 L-7 -8 L1 -11 L8 -7 L11 0 Z", p.ROCK_LIGHT),
    Shape("M1 -11 L8 -7 L11 0 L3 0 Z", "#ad9373"),
    Shape("M-13 0 L-10 0 L-7 -8 L1 -11 L8 -7 L11 0 L14 0", line=p.ROCK_SHADE, width=1.2),
)
_DRIFT = (Shape("M-14 0 Q-7 -6 0 -2 Q7 1 14 -3 M-5 4 L6 5", line=p.ICE),)


def _grove(tree: Glyph) -> Glyph:
    return placed(tree, (-9, -1, 0.9), (11, 1, 1), (-21, 17, 0.9), (22, 20, 0.85), (0, 25, 1))


def _strewn(motif: Glyph) -> Glyph:
    return placed(motif, (-13, -7, 1), (17, 4, 0.9), (-6, 22, 1))


def _wooded_hills(tree: Glyph) -> Glyph:
    return placed(_HILL, (-9, 0, 1.1), (11, 13, 1.05)) + placed(tree, (-20, 21, 0.8), (-5, 28, 0.8))


def _wooded_mountains(tree: Glyph) -> Glyph:
    peaks = placed(_PEAK, (15, 8, 0.8), (-5, 14, 1.12))
    return peaks + placed(tree, (21, 25, 0.7), (-18, 28, 0.7), (7, 31, 0.75))


_RANGE = ((-17, 10, 0.75), (4, 15, 1.2), (-9, 27, 0.62), (19, 25, 0.6))

MOUNTAINS = placed(_PEAK, (16, 13, 0.85), (-5, 21, 1.2))
SNOWY_MOUNTAINS = placed(_SNOW_PEAK, *_RANGE[:2]) + placed(_PEAK, *_RANGE[2:])
BROADLEAF_MOUNTAINS = _wooded_mountains(_OAK)
CONIFER_MOUNTAINS = _wooded_mountains(_FIR)
HILLS = placed(_HILL, (-10, -1, 1), (15, 9, 0.95), (-7, 23, 1.05))
BROADLEAF_HILLS = _wooded_hills(_OAK)
CONIFER_HILLS = _wooded_hills(_FIR)
BROADLEAF = placed(_OAK, (1, 0, 0.95), (-15, 18, 0.95), (15, 21, 1))
CONIFERS = _grove(_FIR)
RAINFOREST = _grove(_GIANT)
JUNGLE = placed(_PALM, (2, 1, 1), (-17, 20, 0.95), (16, 24, 1))
GRASS = _strewn(_GRASS)
PASTURE = placed(_PEAK, (-6, 7, 0.5), (9, 11, 0.4)) + placed(_GRASS, (-14, 21, 0.9), (12, 25, 1))
FIELDS = placed(_FIELD, (-11, -3, 1), (10, 18, 1))
TUNDRA = _strewn(_MOSS)
SCRUB = placed(_SCRUB, (-11, 0, 0.95), (12, 19, 0.85))
DUNES = _strewn(_DUNE)
ROCKS = placed(_BOULDER, (-11, -2, 0.8), (11, 17, 1))
SNOW = _strewn(_DRIFT)
MARSH = _strewn(_REEDS)
SWAMP = placed(_GIANT, (2, 5, 1)) + placed(_REEDS, (-17, 17, 0.9), (15, 22, 0.9))

_HEATHER = (Shape("M-8 0 Q-6 -6 -3 -2 Q0 -8 3 -2 Q6 -6 8 0", line=p.HEATHER_INK, width=1.4),)
_ACACIA = (
    Shape("M0 0 L0 -8 L-5 -13 M0 -8 L5 -13", line=p.ROCK_INK, width=1.4),
    Shape("M-12 -13 Q0 -21 12 -13 Z", p.LEAF, p.LEAF_INK, 1.2),
)
_BUSH = (Shape("M-6 0 C-10 -7 -3 -11 0 -8 C4 -12 10 -6 6 0 Z", p.LEAF_SHADE, p.LEAF_INK, 1),)
_BUNDS = (
    Shape("M-13 0 L-8 -10 L13 -10 L8 0 Z M-10 -5 L10 -5 M-2 0 L3 -10", p.LAKE, p.GRASS_INK, 1.2),
)
_SWELL = (Shape("M-17 0 Q-3 -12 15 -1 M-4 -6 L-2 -2 M2 -6 L4 -2", line=p.GRASS_INK, width=1.5),)

HEATHER = _strewn(_HEATHER)
SAVANNA = placed(_ACACIA, (-8, 3, 1.1), (15, 20, 0.8)) + placed(_GRASS, (-14, 21, 0.9))
MAQUIS = _strewn(_BUSH)
PADDY = placed(_BUNDS, (-9, -1, 1), (8, 19, 1))
OASIS = placed(_PALM, (-12, 7, 0.8), (2, 1, 0.7)) + placed(_FIELD, (9, 21, 1))
DOWNS = placed(_SWELL, (-8, -2, 1), (10, 10, 0.9), (-6, 22, 1))
WOODS_AND_FIELDS = placed(_OAK, (-12, 3, 0.85), (2, -3, 0.7)) + placed(_FIELD, (9, 20, 1))
