"""The whole map on one sheet, which is as large as it needs to be."""

import numpy as np

from geohex.model.atlas import Record
from geohex.outputs.print import furniture
from geohex.outputs.print.chart import Chart
from geohex.outputs.print.drawing import Drawing
from geohex.outputs.print.furniture import RULE, rectangle
from geohex.outputs.print.ink import Group, Ink, Lines, Page, Words
from geohex.outputs.style import vocabulary

SPARE_MM = 9
"""Between the hexes and the frame."""
_MAP_MM = (240, 1000)
_LARGEST_HEX_MM = 45
_SMALLEST_FRAME_MM = (170, 110)


def fitting_hex_mm(chart: Chart) -> float:
    """Return the usual size of hex, unless the map would then be very small or very large."""
    hexes = max(chart.size)
    return min(float(np.clip(vocabulary.USUAL_HEX_MM * hexes, *_MAP_MM)) / hexes, _LARGEST_HEX_MM)


def emphasis(chart: Chart, hex_mm: float) -> float:
    """Return the scale of the greatest names: a large sheet is seen from further off."""
    return float(np.interp(max(chart.size) * hex_mm, (300, 900), (1, 1.6)))


def sheet_of(drawing: Drawing, record: Record, subtitle: str) -> Page:
    """Frame the map. The legend goes under a wide one and beside a tall one."""
    scale = float(np.clip(max(drawing.width_mm, drawing.height_mm) / 380, 0.85, 3))
    margin, top = 12 * scale, 28 * scale
    width = max(drawing.width_mm + 2 * SPARE_MM + 4, _SMALLEST_FRAME_MM[0])
    height = max(drawing.height_mm + 2 * SPARE_MM + 4, _SMALLEST_FRAME_MM[1])
    right, bottom, rim = margin + width, top + height, 1.1 * scale
    corner = margin + (width - drawing.width_mm) / 2, top + (height - drawing.height_mm) / 2
    ink: list[Ink] = [
        Group(drawing.lettered(), *corner),
        Lines(rectangle(margin, top, right, bottom), RULE),
        Lines(
            rectangle(margin - rim, top - rim, right + rim, bottom + rim),
            RULE._replace(width_mm=0.6 * scale),
        ),
    ]
    bar = furniture.scale_bar(record.grid["hex_miles"], drawing.hex_mm, scale)
    ink += [
        bar.at(right - bar.width_mm, top - bar.height_mm - 5 * scale),
        Group(
            [furniture.title(record.title, 32 * scale, width - bar.width_mm - 8)],
            margin,
            top - 11 * scale,
        ),
        Words(subtitle, margin, top - 5 * scale, 10 * scale, "italic"),
    ]
    if width > height * 1.1:
        legend = furniture.legend_across(drawing.entries, scale, width)
        ink.append(legend.at(margin, bottom + 4 * scale))
        bottom += legend.height_mm + 4 * scale
    else:
        legend = furniture.legend_down(drawing.entries, scale, height)
        ink.append(legend.at(right + 8 * scale, top - 3 * scale))
        right += legend.width_mm + 8 * scale
    credits = furniture.paragraph(furniture.credits_of(record), 7.5 * scale, right - margin)
    ink.append(credits.at(margin, bottom + 4 * scale))
    return Page(ink, right + margin, bottom + credits.height_mm + 12 * scale)
