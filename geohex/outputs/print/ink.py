"""What a drawing is made of. Lengths are millimetres, and y runs down the page."""

from typing import Literal, NamedTuple

import numpy as np

from geohex.core.units import Floats, Shapes
from geohex.outputs.print.chart import Box
from geohex.outputs.style import palette
from geohex.outputs.style.drawing import Glyph
from geohex.outputs.style.vocabulary import Pen

MM_PER_PT = 25.4 / 72
Face = Literal["regular", "bold", "italic"]


class Areas(NamedTuple):
    shapes: Shapes
    colour: str


class Lines(NamedTuple):
    """Lines, or the outlines of polygons."""

    shapes: Shapes
    pen: Pen


class Stamps(NamedTuple):
    """A glyph at each of the points `xy`. With `fade` it pales, from 0 to 1."""

    glyph: Glyph
    xy: Floats
    size_mm: float
    fade: float = 0


class Shading(NamedTuple):
    """Relief bytes stretched over a box, and shown only inside the polygons."""

    values: np.ndarray
    box: Box
    inside: Shapes


class Words(NamedTuple):
    """Text whose baseline starts at (x, y), turned anticlockwise by `degrees`."""

    text: str
    x: float
    y: float
    size_pt: float
    face: Face = "regular"
    colour: str = palette.INK
    halo: bool = False
    degrees: float = 0


class Group(NamedTuple):
    """Ink moved right by `x` and down by `y`, and shown only in `window`, a box of the page."""

    ink: "list[Ink]"
    x: float
    y: float
    window: Box | None = None


Ink = Areas | Lines | Stamps | Shading | Words | Group


class Page(NamedTuple):
    """Ink from back to front."""

    ink: list[Ink]
    width_mm: float
    height_mm: float
    colour: str = palette.PAPER
