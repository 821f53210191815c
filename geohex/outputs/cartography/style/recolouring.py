"""A style in other colours: black and white for a plain printer, or faded beyond the hexes."""

from functools import cache

from geohex.outputs.cartography.style import Emblem, Fill, Mark, Paint, Pen, Style
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.palette import BLACK, PAPER, VEIL, WHITE, mixed

_DARK_AREA, _DARK_LINE = 100, 195
"""What is darker than these, out of 255, turns black. All else turns white."""


@cache
def _black(colour: str, darker_than: int) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return BLACK if 0.3 * red + 0.59 * green + 0.11 * blue < darker_than else WHITE


def black_area(colour: str) -> str:
    return _black(colour, _DARK_AREA)


def black_pen(pen: Pen) -> Pen:
    """Return the pen in black or white. A faint one draws nothing."""
    return pen._replace(colour=_black(pen.colour, _DARK_LINE), opacity=int(pen.opacity >= 0.5))


@cache
def black_glyph(glyph: Glyph) -> Glyph:
    return tuple(
        s._replace(fill=s.fill and black_area(s.fill), line=s.line and _black(s.line, _DARK_LINE))
        for s in glyph
    )


def _black_paint(paint: Paint) -> Paint:
    match paint:
        case Fill(colour):
            return Fill(black_area(colour))
        case Pen():
            return black_pen(paint)
        case Mark(glyph, size_mm):
            return Mark(black_glyph(glyph), size_mm)
        case Emblem(glyph, motifs):
            # Black is louder than colour, so there is less of it.
            sparser = (m if m.on == "crests" else m._replace(cover=m.cover * 0.6) for m in motifs)
            black = (m._replace(glyphs=tuple(map(black_glyph, m.glyphs))) for m in sparser)
            return Emblem(black_glyph(glyph), tuple(black))


@cache
def in_black(style: Style) -> Style:
    return Style(
        tuple(e._replace(paints=tuple(map(_black_paint, e.paints))) for e in style.entries),
        tuple(how._replace(colour=BLACK) for how in style.lettering),
    )


def _veiled_paint(paint: Paint) -> Paint:
    if isinstance(paint, Mark | Emblem):
        return paint
    return paint._replace(colour=mixed(paint.colour, PAPER, VEIL))


def veiled(style: Style) -> Style:
    """Return a style whose areas and lines look as if they lay under the veil of paper."""
    entries = (e._replace(paints=tuple(map(_veiled_paint, e.paints))) for e in style.entries)
    return style._replace(entries=tuple(entries))
