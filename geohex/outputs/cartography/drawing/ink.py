"""What a drawing is made of. Lengths are millimetres, and y runs down the page."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from PIL import Image

from geohex.core.units import Floats, Shapes
from geohex.outputs.cartography.chart import Box
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.black import black_area, black_glyph, black_pen
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.vocabulary import Pen

MM_PER_PT = 25.4 / 72
Face = Literal["regular", "bold", "italic"]


class Areas(NamedTuple):
    """Polygons. Any `holes` lie inside them, and do not overlap each other."""

    shapes: Shapes
    colour: str
    holes: Shapes | None = None
    opacity: float = 1


class Lines(NamedTuple):
    """Lines, or the outlines of polygons."""

    shapes: Shapes
    pen: Pen


class Stamps(NamedTuple):
    """A glyph at each of the points `xy`."""

    glyph: Glyph
    xy: Floats
    size_mm: float


class Scatter(NamedTuple):
    """Many symbols, from back to front: their `x`, `y`, `size_mm`, `is_tall`, and `glyph` by number."""

    glyphs: list[Glyph]
    table: pd.DataFrame


class Picture(NamedTuple):
    """An opaque picture, stretched over a box."""

    image: Image.Image
    box: Box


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


Ink = Areas | Lines | Stamps | Scatter | Picture | Shading | Words | Group


class Page(NamedTuple):
    """Ink from back to front."""

    ink: list[Ink]
    width_mm: float
    height_mm: float
    colour: str = palette.PAPER


def _black(ink: Ink) -> Ink | None:
    match ink:
        case Group():
            return ink._replace(ink=blackened(ink.ink))
        case Areas():
            return ink._replace(colour=black_area(ink.colour)) if ink.opacity == 1 else None
        case Lines():
            pen = black_pen(ink.pen)
            return ink._replace(pen=pen) if pen.opacity else None
        case Stamps():
            return ink._replace(glyph=black_glyph(ink.glyph))
        case Words():
            return ink._replace(colour=palette.BLACK)
    return ink


def blackened(inks: list[Any]) -> list[Any]:
    """Return the ink in black and white alone. What was faint is left out."""
    return [black for black in map(_black, inks) if black is not None]


def page_in_black(page: Page) -> Page:
    return page._replace(ink=blackened(page.ink), colour=palette.WHITE)
