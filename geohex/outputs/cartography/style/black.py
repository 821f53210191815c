"""A style in black and white alone, for a printer that has no other ink."""

from functools import cache

from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.palette import BLACK, WHITE
from geohex.outputs.cartography.style.vocabulary import Emblem, Entry, Fill, Mark, Paint, Pen, Style

_DARK_AREA, _DARK_LINE = 100, 195
"""What is darker than these, out of 255, turns black. All else turns white."""
_FAINT = 0.5


@cache
def _lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def black_area(colour: str) -> str:
    return BLACK if _lightness(colour) < _DARK_AREA else WHITE


def black_line(colour: str) -> str:
    return BLACK if _lightness(colour) < _DARK_LINE else WHITE


def black_pen(pen: Pen) -> Pen:
    """Return the pen in black or white. A faint one draws nothing."""
    return pen._replace(colour=black_line(pen.colour), opacity=int(pen.opacity >= _FAINT))


@cache
def black_glyph(glyph: Glyph) -> Glyph:
    return tuple(
        shape._replace(
            fill=shape.fill and black_area(shape.fill), line=shape.line and black_line(shape.line)
        )
        for shape in glyph
    )


def _paint(paint: Paint) -> Paint:
    match paint:
        case Fill(colour):
            return Fill(black_area(colour))
        case Pen():
            return black_pen(paint)
        case Mark(glyph, size_mm):
            return Mark(black_glyph(glyph), size_mm)
        case Emblem(glyph, motifs):
            # Black is louder than colour, so there is less of it.
            sparser = (
                m._replace(glyphs=tuple(map(black_glyph, m.glyphs)), cover=m.cover * 0.6)
                if m.on != "crests"
                else m._replace(glyphs=tuple(map(black_glyph, m.glyphs)))
                for m in motifs
            )
            return Emblem(black_glyph(glyph), tuple(sparser))


def _entry(entry: Entry) -> Entry:
    return entry._replace(paints=tuple(map(_paint, entry.paints)))


def in_black(style: Style) -> Style:
    return Style(
        tuple(map(_entry, style.entries)),
        tuple(how._replace(colour=BLACK) for how in style.lettering),
    )
