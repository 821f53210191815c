"""The whole map on one sheet, which is as large as it needs to be."""

from itertools import product

import numpy as np
import shapely

from geohex.core.units import Floats
from geohex.outputs.cartography.captions import credits_of
from geohex.outputs.cartography.chart import Chart, frame_of
from geohex.outputs.cartography.drawing.ink import Group, Ink, Page, Stamps, page_in_black
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.drawing.whole_map import FAR_TOWNS_APART_MM, Drawing, draw_plate
from geohex.outputs.cartography.style import INK, USUAL_HEX_MM
from geohex.outputs.cartography.style.ornament_glyphs import rose
from geohex.outputs.cartography.surroundings import Surroundings
from geohex.outputs.cartography.view import Box, scaled
from geohex.outputs.print import furniture, ornaments

_SPARE_MM = 10
"""The least between the hexes and the frame."""
_MAP_MM = (240, 1000)
_LARGEST_HEX_MM = 45
_SMALLEST_FRAME_MM = (170, 110)
_NARROWEST = 0.42
"""A frame's shorter side, as a share of its longer."""
_ROSE_MM = 24
_CORNERS = ((0, 1), (2, 1), (0, 3), (2, 3))
"""Each as two sides of a box."""


def _longer_side(chart: Chart) -> float:
    left, top, right, bottom = chart.shown.bounds
    return max(right - left, bottom - top)


def fitting_hex_mm(chart: Chart) -> float:
    """Return the usual size of hex, unless the map would then be very small or very large."""
    hexes = _longer_side(chart)
    return min(float(np.clip(USUAL_HEX_MM * hexes, *_MAP_MM)) / hexes, _LARGEST_HEX_MM)


def _framed(shown: shapely.Geometry, panel: furniture.Block, scale: float) -> tuple[Box, Box]:
    """Return the smallest frame that has a corner free for the panel, and the panel's box."""
    low, high = np.reshape(shown.bounds, (2, 2))
    size = high - low + 2 * _SPARE_MM * scale
    size = np.max([size, _SMALLEST_FRAME_MM, size[::-1] * _NARROWEST], axis=0)
    least = np.concatenate([low + high - size, low + high + size]) / 2
    needs, gap = np.array([panel.width_mm, panel.height_mm]), 6 * scale
    ways: list[tuple[float, int, Floats, Floats]] = []
    for corner, axis, share in product(_CORNERS, (0, 1), np.linspace(0, 1, 9)):
        frame, outward = least.copy(), np.where(np.array(corner) < 2, -1, 1)
        frame[corner[axis]] += outward[axis] * share * (needs[axis] + 2 * gap)
        near = frame[[*corner]] - outward * gap
        box = np.sort([near, near - outward * needs], axis=0).ravel()
        if not shapely.dwithin(shown, shapely.box(*box), gap / 2):
            ways.append((np.prod(frame[2:] - frame[:2]).round(), len(ways), frame, box))
    *_, frame, box = min(ways)
    return tuple(frame.tolist()), tuple(box.tolist())


def _rose_spot(
    bare: shapely.Geometry, around: Surroundings, hex_mm: float, most_mm: float
) -> tuple[Floats, float]:
    """Return the middle and radius of a rose in the `bare` part of the sheet, at sea if it can be."""
    left, top, right, bottom = bare.bounds
    x, y = np.meshgrid(np.linspace(left, right, 36), np.linspace(top, bottom, 36))
    xy = np.stack([x, y], axis=-1)[shapely.contains_xy(bare, x, y)]
    room = shapely.distance(shapely.points(xy), shapely.simplify(bare, 3).boundary) - 2
    at = xy @ [1, 1j]
    offshore = abs(at[:, None] - at[around.is_land(at / hex_mm)]).min(axis=1, initial=2 * most_mm)
    best = np.argmax(4 * np.minimum(room, most_mm) + np.minimum(room, offshore))
    return xy[best], float(np.clip(room[best], 6, most_mm))


def sheet_of(chart: Chart, style: str, hex_mm: float, subtitle: str) -> tuple[Page, Drawing]:
    """Surroundings the map. The legend goes under a wide one and beside a tall one."""
    record, longest_mm = chart.atlas.record, _longer_side(chart) * hex_mm
    scale = float(np.clip(longest_mm / 380, 0.85, 3))
    shown = scaled(chart.shown, hex_mm)
    shapely.prepare(shown)
    panel = ornaments.cartouche(record, subtitle, hex_mm, scale**0.6)
    frame, panel_box = _framed(shown, panel, scale**0.6)
    # A large sheet is seen from further off, so its greatest names are larger.
    emphasis = float(np.interp(longest_mm, (300, 900), (1, 1.6)))
    box = tuple(side / hex_mm for side in frame)
    around = frame_of(chart, box, FAR_TOWNS_APART_MM * emphasis / hex_mm)
    bare = shapely.box(*frame).difference(shown).difference(shapely.box(*panel_box))
    at, radius = _rose_spot(bare, around, hex_mm, _ROSE_MM * scale**0.7)
    beyond = shapely.box(*frame).difference(scaled(chart.outline[0], hex_mm))
    north_deg = ornaments.north_at(chart, at / hex_mm)
    lines: list[Ink] = [ornaments.rhumb_lines(at, north_deg, beyond)]
    degrees: list[Ink] = []
    if around.kind == "earth":
        lines, degrees = ornaments.graticule(chart, frame, hex_mm, scale, beyond)
    reserved = [panel_box, (*(at - radius), *(at + radius))]
    drawing = draw_plate(Plate(chart, style, hex_mm, around, reserved), emphasis)

    margin, rim = 14 * scale, ornaments.BORDER_MM * scale
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    right, bottom = margin + width, margin + height
    corner = margin - frame[0], margin - frame[1]
    inside = drawing._replace(ink=drawing.ink + lines).lettered()
    over = [Stamps(rose(north_deg), at[None], 2 * radius), panel.at(*panel_box[:2]), *degrees]
    ink: list[Ink] = [
        Group(inside, *corner, (margin, margin, right, bottom)),
        Group([*over, *ornaments.border(frame, scale)], *corner),
    ]
    bottom += rim
    if width > height * 1.1:
        legend = furniture.legend_across(drawing.legend, scale**0.6, width)
        ink.append(legend.at(margin, bottom + 3 * scale))
        bottom += legend.height_mm + 3 * scale
    else:
        legend = furniture.legend_down(drawing.legend, scale**0.6, height + rim)
        ink.append(legend.at(right + rim + 6 * scale, margin - rim))
        right += legend.width_mm + 6 * scale
    credits = furniture.paragraph(credits_of(record), 7.5 * scale**0.6, right - margin)
    ink.append(credits.at(margin, bottom + 3 * scale))
    page = Page(ink, right + margin, bottom + credits.height_mm + 9 * scale)
    return page_in_black(page) if style == INK else page, drawing
