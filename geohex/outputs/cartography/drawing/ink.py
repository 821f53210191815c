"""What a drawing is made of. Lengths are millimetres, and y runs down the page."""

from typing import NamedTuple

import pandas as pd
from PIL import Image

from geohex.core.units import Floats, Shapes
from geohex.outputs.cartography.style import Face, Pen, palette
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.recolouring import black_area, black_glyph, black_pen
from geohex.outputs.cartography.view import Box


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
    """An opaque picture stretched over a box; or relief bytes, which shade what is `inside`."""

    image: Image.Image
    box: Box
    inside: Shapes | None = None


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


Ink = Areas | Lines | Stamps | Scatter | Picture | Words | Group


class Page(NamedTuple):
    """Ink from back to front."""

    ink: list[Ink]
    width_mm: float
    height_mm: float
    colour: str = palette.PAPER


def blackened(inks: list[Ink]) -> list[Ink]:
    """Return the ink in black and white alone. What was faint is left out."""
    black: list[Ink] = []
    for ink in inks:
        match ink:
            case Group():
                black.append(ink._replace(ink=blackened(ink.ink)))
            case Areas(opacity=1):
                black.append(ink._replace(colour=black_area(ink.colour)))
            case Lines(shapes, pen) if black_pen(pen).opacity:
                black.append(Lines(shapes, black_pen(pen)))
            case Stamps():
                black.append(ink._replace(glyph=black_glyph(ink.glyph)))
            case Words():
                black.append(ink._replace(colour=palette.BLACK))
            case Scatter():  # Its style has made it black already.
                black.append(ink)
    return black


def page_in_black(page: Page) -> Page:
    return page._replace(ink=blackened(page.ink), colour=palette.WHITE)
