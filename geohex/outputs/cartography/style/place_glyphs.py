"""The symbols of settlements and other points. Each fills its box, and has its own outline."""

from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style.glyphs import Glyph, Shape, circle


def _inked(path: str, fill: str, width: float) -> Glyph:
    """Return an outlined shape on a rim of paper, which lifts it off the terrain."""
    return Shape(path, line=p.PAPER, width=width * 2.6), Shape(path, fill, p.INK, width)


CITY = (
    *_inked(
        "M-40 34 L-40 -8 L-20 -8 L-20 6 L-12 6 L-12 -20 L12 -20 L12 6 L20 6 L20 -8 L40 -8 L40 34 Z",
        p.WALL,
        4.5,
    ),
    Shape(
        "M-44 -8 L-30 -30 L-16 -8 Z M16 -8 L30 -30 L44 -8 Z M-16 -20 L0 -46 L16 -20 Z",
        p.ROOF,
        p.INK,
        4,
    ),
    Shape("M-8 34 L-8 22 Q0 8 8 22 L8 34 Z", p.INK),
    Shape("M-30 4 L-30 12 M30 4 L30 12 M0 -9 L0 -2", line=p.INK, width=4.5),
)
TOWN = (*_inked(circle(36), p.WALL, 8), Shape(circle(20), p.ROOF))
VILLAGE = _inked(circle(33), p.WALL, 12)
FAR_TOWN = (Shape(circle(33), p.PAPER, p.FADED_INK, 13),)
HAMLET = (
    *_inked("M-26 32 L-26 0 L0 -30 L26 0 L26 32 Z", p.WALL, 9),
    Shape("M-34 2 L0 -34 L34 2 Z", p.INK, p.INK, 7),
)
OUTPOST = _inked(
    "M-20 38 L-16 -8 L-26 -16 L-26 -36 L-10 -36 L-10 -24 L10 -24 L10 -36 L26 -36 L26 -16 L16 -8 "
    "L20 38 Z",
    p.WALL,
    8,
)

BRIDGE = _inked(
    "M-42 24 L-42 -8 Q0 -34 42 -8 L42 24 L20 24 C20 -8 -20 -8 -20 24 Z",
    p.WALL,
    6,
)
_PARAPETS = "M-38 -30 L-24 -14 L24 -14 L38 -30 M-38 30 L-24 14 L24 14 L38 30"
LESSER_BRIDGE = (Shape(_PARAPETS, line=p.PAPER, width=22), Shape(_PARAPETS, line=p.INK, width=11))
FORD = _inked(circle(26), p.SHALLOWS, 10)
FERRY = _inked("M-42 -8 L42 -8 L24 22 L-24 22 Z", p.WALL, 9)
CROSSROADS = _inked("M0 -36 L36 0 L0 36 L-36 0 Z", p.GOLD, 9)
_GAP = "M-34 -36 Q0 0 -34 36 M34 -36 Q0 0 34 36"
PASS = (Shape(_GAP, line=p.PAPER, width=24), Shape(_GAP, line=p.INK, width=12))
_CLEFT = "M-30 -34 L-12 0 L-30 34 M30 -34 L12 0 L30 34"
DEFILE = (Shape(_CLEFT, line=p.PAPER, width=22), Shape(_CLEFT, line=p.CLIFF, width=10))
DUNGEON = (
    *_inked("M-34 36 L-34 -6 C-34 -48 34 -48 34 -6 L34 36 Z", p.ROCK_LIGHT, 6),
    Shape("M-18 36 L-18 -4 C-18 -26 18 -26 18 -4 L18 36 Z", p.INK),
)
LANDMARK = _inked("M-28 38 L-28 24 L-13 24 L-9 -24 L0 -40 L9 -24 L13 24 L28 24 L28 38 Z", p.GOLD, 7)
ENCLAVE = _inked("M-36 32 L0 -36 L36 32 Z", p.LEAF, 9)
_CLAWS = "M-12 -34 Q-32 -6 -30 24 M10 -36 Q-6 -4 -4 36 M32 -26 Q20 2 22 32"
LAIR = (Shape(_CLAWS, line=p.PAPER, width=22), Shape(_CLAWS, line=p.ROOF, width=10))

_RIPPLES = "M-36 -8 L-18 -22 L0 -8 L18 -22 L36 -8 M-36 22 L-18 8 L0 22 L18 8 L36 22"
RAPIDS = (Shape(_RIPPLES, line=p.SNOW, width=24), Shape(_RIPPLES, line=p.WATER_INK, width=10))
_SPILL = "M-36 -18 Q-18 -18 -18 18 M-24 -32 Q2 -32 2 18 M-2 -34 Q22 -28 22 18"
_POOL = "M-34 34 Q-22 22 -10 34 Q2 22 14 34 Q26 22 36 34"
FALLS = (
    Shape(f"{_SPILL} {_POOL}", line=p.SNOW, width=26),
    Shape(f"{_SPILL} {_POOL}", line=p.WATER_INK, width=9),
)

PARTY = (
    Shape("M0 2 L0 -46", line=p.PAPER, width=14),
    *_inked("M0 -46 L42 -46 L30 -33 L42 -20 L0 -20 Z", p.ROOF, 3),
    Shape("M0 0 L0 -46", line=p.INK, width=4.5),
    *_inked(circle(9), p.GOLD, 3.5),
)
RUMOUR = (
    Shape("M-34 36 L-34 -6 C-34 -48 34 -48 34 -6 L34 36 Z", p.WALL, p.FADED_INK, 4),
    Shape("M-12 -10 C-12 -28 14 -28 13 -10 C12 -1 0 -1 0 11 M0 24 L0 25", line=p.ROOF, width=7),
)

MY_PLACE = (Shape(circle(40), line=p.EDIT, width=9),)
MY_NOTE = (
    Shape("M-30 -38 L12 -38 L32 -18 L32 38 L-30 38 Z", p.WALL, p.EDIT, 8),
    Shape("M-14 -6 L16 -6 M-14 16 L16 16", line=p.EDIT, width=7),
)
MY_REMOVAL = (Shape("M-34 -34 L34 34 M-34 34 L34 -34", line=p.EDIT, width=13),)

CAMP = (*_inked("M-38 30 L0 -34 L38 30 Z", p.WALL, 8), Shape("M-11 30 L0 4 L11 30 Z", p.INK))
STEADING = (
    *_inked("M-32 26 L-32 0 L32 0 L32 26 Z", p.WALL, 8),
    Shape("M-38 2 L-22 -22 L22 -22 L38 2 Z", p.GOLD, p.INK, 7),
)
OBSTACLE = _inked("M-36 26 L-24 -8 L-6 -2 L8 -28 L28 -10 L36 26 Z", p.ROCK_LIGHT, 8)

GRAIN = (Shape("M-34 -34 L34 -34 L34 34 L-34 34 Z", p.BUILT, p.SOOT, 8),)
FISHERY = (Shape(circle(36), p.RIVER, p.SOOT, 8),)
RANGE = (Shape("M-40 32 L0 -38 L40 32 Z", p.LEAF, p.SOOT, 8),)

PEAK = _inked("M-34 28 L0 -32 L34 28 Z", p.INK, 8)
VOLCANO = _inked("M-38 28 L-12 -26 L12 -26 L38 28 Z", p.ROOF, 8)
SPOT = (Shape(circle(30), p.INK),)
CENTRE = (Shape(circle(5), p.INK),)
"""A dot in a wide box, which keeps a town's name off its plan's middle."""
