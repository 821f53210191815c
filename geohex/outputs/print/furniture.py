"""What stands round a map: its legend, scale bar and credits. Each has its top left at (0, 0)."""

import textwrap
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import MM_PER_PT
from geohex.outputs.cartography.captions import FEET_PER_MILE, round_step
from geohex.outputs.cartography.drawing.fonts import width_mm
from geohex.outputs.cartography.drawing.ink import Areas, Group, Ink, Lines, Stamps, Words
from geohex.outputs.cartography.legend import Legend
from geohex.outputs.cartography.style import Emblem, Entry, Face, Fill, Mark, Pen, palette

RULE = Pen(palette.INK, 0.2)
_ROW_MM, _SYMBOL_MM, _LEGEND_PT = 6.4, 10.5, 9


class Block(NamedTuple):
    ink: list[Ink]
    width_mm: float
    height_mm: float

    def at(self, x: float, y: float) -> Group:
        return Group(self.ink, x, y)


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([shapely.box(left, top, right, bottom)])


def centred(text: str, x: float, y: float, size_pt: float, face: Face = "regular") -> Words:
    return Words(text, x - width_mm(text, size_pt, face) / 2, y, size_pt, face)


def paragraph(text: str, size_pt: float, most_mm: float) -> Block:
    letters = int(0.92 * len(text) * most_mm / width_mm(text, size_pt))
    lines, leading = textwrap.wrap(text, max(letters, 10)), size_pt * MM_PER_PT * 1.35
    ink: list[Ink] = [
        Words(line, 0, (number + 0.75) * leading, size_pt, colour=palette.FADED_INK)
        for number, line in enumerate(lines)
    ]
    return Block(ink, most_mm, len(lines) * leading)


def scale_bar(hex_miles: float, hex_mm: float, scale: float) -> Block:
    """Return a bar of four round steps, in miles or, for a close-up, in feet."""
    per_mm, unit = hex_miles / hex_mm, "miles"
    if 70 * scale * per_mm < 2:
        per_mm, unit = per_mm * FEET_PER_MILE, "ft"
    step = round_step(70 * scale * per_mm / 4)
    step_mm, top, bottom, size_pt = step / per_mm, 3.6 * scale, 5.2 * scale, 8 * scale
    ink: list[Ink] = []
    for number in range(4):
        bar = rectangle(number * step_mm, top, (number + 1) * step_mm, bottom)
        ink += [Areas(bar, palette.WALL if number % 2 else palette.INK), Lines(bar, RULE)]
    ink += [centred(f"{n * step:,g}", n * step_mm, 2.4 * scale, size_pt) for n in range(5)]
    ink.append(Words(unit, 4 * step_mm + 2 * scale, bottom, size_pt, "italic"))
    return Block(ink, 4 * step_mm + 9 * scale, bottom)


def sample(entry: Entry, scale: float) -> list[Ink]:
    """Return an entry's symbol, about the origin."""
    turns = np.exp(1j * np.pi / 3 * np.arange(6)) * 3.1 * scale
    hexagon = np.array([shapely.Polygon(np.column_stack([turns.real, turns.imag]))])
    along = np.linspace(-4, 4, 17)
    wave = np.array([shapely.LineString(np.column_stack([along, 0.6 * np.sin(along)]) * scale)])
    is_area = isinstance(entry.paints[0], Fill)
    ink: list[Ink] = []
    for paint in entry.paints:
        match paint:
            case Fill():
                ink += [Areas(hexagon, paint.colour), Lines(hexagon, RULE._replace(opacity=0.5))]
            case Pen():
                pen = paint._replace(width_mm=paint.width_mm * scale)
                ink.append(Lines(hexagon if is_area else wave, pen))
            case Mark(glyph, size_mm):
                ink.append(Stamps(glyph, np.zeros((1, 2)), min(size_mm * 1.1, 6.6) * scale))
            case Emblem(glyph, _):
                ink.append(Stamps(glyph, np.zeros((1, 2)), 9.5 * scale))
    return ink


def _columns(legend: Legend, scale: float, rows: int) -> Block:
    """Return the legend in columns of at most `rows` lines."""
    columns: list[list[str | Entry | None]] = [[]]
    for heading, listed in legend.items():
        if len(columns[-1]) > rows - 4:
            columns.append([])
        columns[-1].append(heading)
        for _, entry in listed:
            if len(columns[-1]) >= rows:
                columns.append([None])
            columns[-1].append(entry)
    ink: list[Ink] = []
    x, size_pt = 0.0, _LEGEND_PT * scale
    for column in columns:
        widest = 0.0
        for number, item in enumerate(column):
            y = (number + 0.5) * _ROW_MM * scale
            if isinstance(item, str):
                words = Words(item, x, y + 1.8 * scale, size_pt * 1.1, "bold")
            elif item:
                ink.append(Group(sample(item, scale), x + 4.2 * scale, y))
                words = Words(item.label, x + _SYMBOL_MM * scale, y + 1.1 * scale, size_pt)
            else:
                continue
            ink.append(words)
            widest = max(widest, words.x - x + width_mm(words.text, words.size_pt, words.face))
        x += widest + 7 * scale
    return Block(ink, x - 7 * scale, max(map(len, columns)) * _ROW_MM * scale)


def legend_across(legend: Legend, scale: float, most_mm: float) -> Block:
    """Return the shortest legend that is no wider than `most_mm`."""
    blocks = (_columns(legend, scale, rows) for rows in range(5, 100))
    return next(block for block in blocks if block.width_mm <= most_mm)


def legend_down(legend: Legend, scale: float, most_mm: float) -> Block:
    """Return the narrowest legend that is no taller than `most_mm`."""
    return _columns(legend, scale, max(int(most_mm / scale / _ROW_MM), 5))
