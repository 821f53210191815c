"""The symbols of the land. Their box is about one hex across, and light falls from the left."""

from geohex.outputs.cartography.style import Emblem, Motif
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style.glyphs import Glyph, Shape, placed

# Each motif stands on the origin.


def _peak(left: str, top: str, right: str, spine: str, gullies: str) -> Glyph:
    """Return a mountain from its skyline, and the spine that runs from its foot back to its top."""
    skyline = f"M{left} L{top} {right}"
    return (
        Shape(f"{skyline} Q0 5 -25 0 Z", p.ROCK_LIGHT),
        Shape(f"M{top} {right} {spine} Z", p.ROCK_SHADE),
        Shape(f"{skyline} {gullies}", line=p.ROCK_INK, width=1.3),
    )


def _snowy(peak: Glyph, lit: str, shaded: str) -> Glyph:
    return (*peak[:2], Shape(lit, p.SNOW), Shape(shaded, p.ICE), peak[2])


_PEAKS = (
    _peak(
        "-25 0 Q-16 -8 -11 -20 L-8 -21",
        "0 -36",
        "L6 -25 L9 -24 Q15 -8 25 0",
        "L6 2 L8 -6 L1 -13 L3 -20 L-1 -26",
        "M0 -36 L-1 -26 L3 -20 L1 -13 M-8 -21 L-7 -14 L-11 -7",
    ),
    _peak(
        "-25 0 Q-17 -9 -12 -21",
        "-5 -33",
        "L2 -22 L7 -27 L13 -16 Q18 -6 26 0",
        "L2 2 L-2 -7 L0 -13 L-6 -22",
        "M-5 -33 L-6 -22 L0 -13 L-2 -7 M7 -27 L7 -18 L11 -11 M-13 -12 L-16 -5",
    ),
    _peak(
        "-25 0 Q-19 -6 -13 -21 L-7 -17 L-2 -28",
        "4 -35",
        "L11 -22 Q16 -8 25 0",
        "L9 2 L4 -6 L7 -15 L3 -24",
        "M4 -35 L3 -24 L7 -15 L4 -6 M-13 -21 L-12 -12 L-8 -6 M-7 -17 L-3 -11",
    ),
)
_SNOW_PEAKS = (
    _snowy(
        _PEAKS[0],
        "M0 -36 L-8 -21 L-11 -20 L-14 -13 L-8 -16 L-4 -10 L1 -13 L3 -20 L-1 -26 Z",
        "M0 -36 L6 -25 L9 -24 L13 -15 L8 -17 L6 -11 L1 -13 L3 -20 L-1 -26 Z",
    ),
    _snowy(
        _PEAKS[1],
        "M-5 -33 L-12 -21 L-15 -14 L-9 -16 L-6 -10 L0 -13 L-6 -22 Z",
        "M-5 -33 L2 -22 L7 -27 L13 -16 L8 -17 L5 -11 L0 -13 L-6 -22 Z",
    ),
    _snowy(
        _PEAKS[2],
        "M4 -35 L-2 -28 L-7 -17 L-2 -18 L1 -11 L7 -15 L3 -24 Z",
        "M4 -35 L11 -22 L15 -13 L10 -16 L7 -15 L3 -24 Z",
    ),
)
_PEAK, _SNOW_PEAK = _PEAKS[0], _SNOW_PEAKS[0]
_HILLS = tuple(
    (
        Shape(f"{brow} Q0 3 -19 0 Z", "#e6dcab"),
        Shape(flank, "#bba878"),
        Shape(brow, line=p.ROCK_INK, width=1.2),
    )
    for brow, flank in (
        (
            "M-19 0 C-13 -5 -9 -15 -1 -15 C8 -15 12 -5 19 0",
            "M-1 -15 C8 -15 12 -5 19 0 L6 1 C7 -5 5 -12 -1 -15 Z",
        ),
        (
            "M-19 0 C-14 -4 -12 -12 -5 -12 C1 -12 2 -8 6 -8 C12 -8 14 -3 20 0",
            "M-5 -12 C1 -12 2 -8 6 -8 C12 -8 14 -3 20 0 L4 1 C3 -5 0 -10 -5 -12 Z",
        ),
    )
)
_HILL = _HILLS[0]
_TWO_HILLS = placed(_HILL, (-9, 0, 1.1), (11, 13, 1.05))


def _tree(crown: str, shade: str, leaf: str) -> Glyph:
    return (
        Shape("M0 1 L0 -6", line=p.ROCK_INK, width=2),
        Shape(crown, leaf),
        Shape(shade, p.LEAF_SHADE),
        Shape(crown, line=p.LEAF_INK, width=1.3),
    )


_OAK = _tree(
    "M-5 -6 C-12 -6 -12 -14 -7 -15 C-8 -24 6 -25 7 -16 C13 -14 11 -6 5 -6 Q0 -4 -5 -6 Z",
    "M7 -16 C13 -14 11 -6 5 -6 Q0 -4 -5 -6 Q5 -8 7 -16 Z",
    p.LEAF,
)
_ELM = _tree(
    "M0 -5 C-11 -5 -10 -14 -6 -18 C-5 -27 5 -27 6 -18 C10 -14 11 -5 0 -5 Z",
    "M6 -18 C10 -14 11 -5 0 -5 Q5 -10 6 -18 Z",
    "#98b65c",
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
    Shape("M-13 0 L-7 -10 L15 -10 L9 0 Z", "#f0e5ab"),
    Shape("M-12 0 L-6 -10 M-7 0 L-1 -10 M-2 0 L4 -10 M3 0 L9 -10 M8 0 L14 -10", line=p.CROP_INK),
)
_FALLOW = (
    Shape("M-13 0 L-7 -11 L13 -11 L7 0 Z", "#cdd68c"),
    Shape("M-13 0 L7 0 M-11 -3.7 L9 -3.7 M-9 -7.3 L11 -7.3 M-7 -11 L13 -11", line=p.GRASS_INK),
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
    return _TWO_HILLS + placed(tree, (-20, 21, 0.8), (-5, 28, 0.8))


def _wooded_mountains(tree: Glyph) -> Glyph:
    peaks = placed(_PEAK, (15, 8, 0.8), (-5, 14, 1.12))
    return peaks + placed(tree, (21, 25, 0.7), (-18, 28, 0.7), (7, 31, 0.75))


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
_WISP = (Shape("M-6 0 Q-5 -4 -1 -6 M-1 0 Q0 -5 5 -8 M4 0 Q5 -3 9 -4", line="#a39548", width=1.2),)
_PEBBLES = (Shape("M-9 0 L-8 0 M-2 -4 L0 -4 M3 1 L4 1 M9 -3 L10 -3 M-3 4 L-2 4", line=p.DUNE_INK),)
_TUSSOCK = (Shape("M-9 0 L9 0 M-3 0 L-4 -4 M0 0 L0 -6 M3 0 L4 -4", line=p.REED_INK, width=1.1),)
_BARCHAN = (
    Shape("M-3 -8 Q6 -5 16 1 Q5 0 -5 1 Q0 -3 -3 -8 Z", p.DUNE),
    Shape("M-20 1 Q-11 -7 -3 -8 Q6 -5 16 1", line=p.DUNE_INK, width=1.2),
)

_CLOSE, _OPEN, _WIDE = 0.135, 0.24, 0.36
"""Spacings."""
_BROADLEAVES, _FIRS = (_OAK, _ELM), (_FIR,)
_MOUNTAINS = Motif(_PEAKS, 1, _WIDE, on="crests")
_UPLANDS = Motif(_HILLS, 1.1, _WIDE, 0.7, on="crests")
_FIELDS = Motif((_FIELD, _FALLOW), 0.62, _OPEN, 0.9, on="farmed")


def _trees(glyphs: tuple[Glyph, ...], cover: float) -> Motif:
    return Motif(glyphs, 0.6, _CLOSE, cover, on="wild")


def _texture(*glyphs: Glyph, cover: float = 0.7) -> Motif:
    return Motif(glyphs, 0.72, _OPEN, cover, on="wild")


def _farmed(glyph: Glyph, *motifs: Motif) -> Emblem:
    """Return the emblem of land whose farmed part has fields."""
    return Emblem(glyph, (*motifs, _FIELDS))


def _plain(*glyphs: Glyph, cover: float = 0.7) -> Emblem:
    return _farmed(_strewn(glyphs[0]), _texture(*glyphs, cover=cover))


_SNOWY_RANGE = placed(_SNOW_PEAK, (-17, 10, 0.75), (4, 15, 1.2))
_FOOTHILLS = placed(_PEAK, (-9, 27, 0.62), (19, 25, 0.6))
_ALP = placed(_PEAK, (-6, 7, 0.5), (9, 11, 0.4)) + placed(_GRASS, (-14, 21, 0.9), (12, 25, 1))
_MOOR = _TWO_HILLS + placed(_HEATHER, (-14, 20, 1), (6, 27, 1))
_COPSE = placed(_OAK, (-12, 3, 0.85), (2, -3, 0.7)) + placed(_FIELD, (9, 20, 1))
_OAKS = placed(_OAK, (1, 0, 0.95), (-15, 18, 0.95), (15, 21, 1))
_PALMS = placed(_PALM, (2, 1, 1), (-17, 20, 0.95), (16, 24, 1))
_DATES = placed(_PALM, (-12, 7, 0.8), (2, 1, 0.7)) + placed(_FIELD, (9, 21, 1))
_THORNS = placed(_ACACIA, (-8, 3, 1.1), (15, 20, 0.8)) + placed(_GRASS, (-14, 21, 0.9))
_FLOODED = placed(_GIANT, (2, 5, 1)) + placed(_REEDS, (-17, 17, 0.9), (15, 22, 0.9))
_SHRUBS = placed(_SCRUB, (-11, 0, 0.95), (12, 19, 0.85))
_SWELLS = placed(_SWELL, (-8, -2, 1), (10, 10, 0.9), (-6, 22, 1))
_RICE = _FIELDS._replace(glyphs=(_BUNDS,))
_STONES = Motif((_BOULDER, *[_PEBBLES] * 5), 0.62, _OPEN, 0.45)

MOUNTAINS = Emblem(placed(_PEAK, (16, 13, 0.85), (-5, 21, 1.2)), (_MOUNTAINS,))
SNOWY_MOUNTAINS = Emblem(_SNOWY_RANGE + _FOOTHILLS, (_MOUNTAINS._replace(glyphs=_SNOW_PEAKS),))
BROADLEAF_MOUNTAINS = Emblem(_wooded_mountains(_OAK), (_MOUNTAINS, _trees(_BROADLEAVES, 0.6)))
CONIFER_MOUNTAINS = Emblem(_wooded_mountains(_FIR), (_MOUNTAINS, _trees(_FIRS, 0.6)))
HILLS = _farmed(placed(_HILL, (-10, -1, 1), (15, 9, 0.95), (-7, 23, 1.05)), _UPLANDS)
HEATHER_HILLS = Emblem(_MOOR, (_UPLANDS, _texture(_HEATHER, cover=1)))
BROADLEAF_HILLS = _farmed(_wooded_hills(_OAK), _UPLANDS, _trees(_BROADLEAVES, 0.6))
CONIFER_HILLS = _farmed(_wooded_hills(_FIR), _UPLANDS, _trees(_FIRS, 0.6))
BROADLEAF = _farmed(_OAKS, _trees(_BROADLEAVES, 0.8))
CONIFERS = _farmed(_grove(_FIR), _trees(_FIRS, 0.8))
RAINFOREST = _farmed(_grove(_GIANT), _trees((_GIANT, _GIANT, _PALM), 0.85))
JUNGLE = _farmed(_PALMS, _trees((_PALM, _ELM), 0.7))
GRASS = _farmed(_strewn(_GRASS), _texture(_GRASS), _trees(_BROADLEAVES, 0.06))
PASTURE = _farmed(_ALP, _texture(_GRASS))
FIELDS = _farmed(placed(_FIELD, (-11, -3, 1), (10, 18, 1)), _trees(_BROADLEAVES, 0.18))
WOODS_AND_FIELDS = _farmed(_COPSE, _trees(_BROADLEAVES, 0.7))
SCRUB = _farmed(_SHRUBS, _texture(_SCRUB, _PEBBLES, cover=0.5))
DUNES = Emblem(_strewn(_DUNE), (Motif((_DUNE, _BARCHAN), 0.8, _OPEN, 0.65),))
ROCKS = Emblem(placed(_BOULDER, (-11, -2, 0.8), (11, 17, 1)), (_STONES,))
SWAMP = Emblem(_FLOODED, (_texture(_REEDS), _trees((_GIANT,), 0.3)))
SAVANNA = _farmed(_THORNS, _texture(_ACACIA, _WISP, _GRASS))
PADDY = Emblem(placed(_BUNDS, (-9, -1, 1), (8, 19, 1)), (_RICE, _trees(_BROADLEAVES, 0.2)))
OASIS = _farmed(_DATES, Motif((_PALM,), 0.62, _OPEN, 0.4))
DOWNS = _farmed(_SWELLS, _texture(_SWELL, _SWELL, _GRASS))
MARSH = Emblem(_strewn(_REEDS), (Motif((_REEDS, _TUSSOCK), 0.72, _OPEN),))
TUNDRA = _plain(_MOSS)
SNOW = _plain(_DRIFT, cover=0.5)
STEPPE = _plain(_WISP)
HEATHER = _plain(_HEATHER, _HEATHER, _TUSSOCK, cover=1)
MAQUIS = _plain(_BUSH)
