"""What is drawn on a sheet besides the map: its cartouche, compass rose, graticule and border."""

import textwrap

import numpy as np
import shapely

from geohex.core.units import MM_PER_PT, Floats
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import wrap_lon
from geohex.model.record import Record
from geohex.outputs.cartography.captions import one_line, year_of
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.drawing.fonts import width_mm
from geohex.outputs.cartography.drawing.ink import Areas, Group, Ink, Lines, Stamps
from geohex.outputs.cartography.style import Pen, palette
from geohex.outputs.cartography.style.ornament_glyphs import FLOURISH
from geohex.outputs.cartography.view import GRATICULE, Box, graticule_step
from geohex.outputs.print.furniture import RULE, Block, centred, rectangle, scale_bar

BORDER_MM = 5.5
_RHUMB = Pen(palette.FADED_INK, 0.13, opacity=0.5)
_CARTOUCHE_MM = 104
_TITLE_LETTERS = 20


def cartouche(record: Record, subtitle: str, hex_mm: float, scale: float) -> Block:
    """Return a framed panel with the title, the year, the subtitle and the scale bar."""
    title = one_line(record.title)[:200] or "Atlas"
    lines = textwrap.wrap(title, max(_TITLE_LETTERS, len(title) // 3 + 8))
    width = _CARTOUCHE_MM * scale
    room = width - 20 * scale
    size_pt = min(36 * scale, *(room / width_mm(line, 1, "bold") for line in lines))
    y, words = 7 * scale, list[Ink]()
    for line in lines:
        y += size_pt * MM_PER_PT * 1.08
        words.append(centred(line, width / 2, y, size_pt, "bold"))
    if year := year_of(record):
        y += 8 * scale
        words.append(centred(year, width / 2, y, 14 * scale, "italic"))
    words.append(Stamps(FLOURISH, np.array([[width / 2, y + 6 * scale]]), 52 * scale))
    small_pt = min(10 * scale, room / width_mm(subtitle, 1, "italic"))
    words.append(centred(subtitle, width / 2, y + 13 * scale, small_pt, "italic"))
    bar = scale_bar(record.hex_miles, hex_mm, scale * 0.95)
    words.append(bar.at((width - bar.width_mm) / 2 + 3 * scale, y + 17 * scale))
    height = y + 30 * scale

    def panel(inset: float, notch: float) -> np.ndarray:
        box = rectangle(inset, inset, width - inset, height - inset)
        corners = shapely.multipoints([(0, 0), (width, 0), (0, height), (width, height)])
        return shapely.difference(box, shapely.buffer(corners, notch + inset))

    outer = panel(0, 5 * scale)
    frame: list[Ink] = [
        Group([Areas(outer, palette.SHADOW, opacity=0.2)], 0.9 * scale, 0.9 * scale),
        Areas(outer, palette.WALL),
        Lines(outer, Pen(palette.INK, 0.55 * scale)),
        Lines(panel(1.3 * scale, 5 * scale), Pen(palette.GOLD, 0.9 * scale)),
        Lines(panel(2.1 * scale, 5 * scale), Pen(palette.INK, 0.18 * scale)),
    ]
    return Block(frame + words, width, height)


def north_at(chart: Chart, at: Floats) -> float:
    """Return how many degrees clockwise from the top of the page north lies."""
    lon, lat = chart.to_lonlat(at[:1], at[1:])
    if not chart.atlas.record.is_earth or not abs(lat[0]) < 89.9:
        return 0
    if abs(chart.from_lonlat(lon, lat) - at).max() > 0.01:  # It is off the edge of the world.
        return 0
    east, south = chart.from_lonlat(lon, lat + 0.01)[0] - at
    return float(np.degrees(np.arctan2(east, -south)))


def rhumb_lines(at: Floats, north_deg: float, bare: shapely.Geometry) -> Lines:
    """Return the sixteen winds from a rose, over the `bare` part of the sheet."""
    ends = at @ [1, 1j] + bare.length * np.exp(1j * np.radians(north_deg + np.arange(16) * 22.5))
    lines = shapely.linestrings([[at, (end.real, end.imag)] for end in ends])
    return Lines(parts_of(shapely.intersection(lines, bare), 1)[0], _RHUMB)


def _degrees(value: float, letters: str) -> str:
    value = round(value, 2)
    return f"{abs(value):g}°{letters[int(value < 0)] if value % 180 else ''}"


def graticule(
    chart: Chart, frame: Box, hex_mm: float, scale: float, bare: shapely.Geometry
) -> tuple[list[Ink], list[Ink]]:
    """Return the meridians and parallels over the `bare` part, and their degrees round the frame."""
    left, top, right, bottom = frame
    x, y = np.meshgrid(np.linspace(left, right, 21), np.linspace(top, bottom, 21))
    lon, lat = chart.to_lonlat(x / hex_mm, y / hex_mm)
    if not np.isfinite(lon).all():
        return [], []
    lon = wrap_lon(lon, lon[10, 10])
    box, lines, words = shapely.box(*frame), [], list[Ink]()
    for values, others, letters, at in ((lon, lat, "EW", lat[10, 10]), (lat, lon, "NS", 0)):
        step = graticule_step(scale / hex_mm * chart.hex_m / 1000, at)
        spare = np.ptp(others) * 0.05
        run = np.linspace(others.min() - spare, others.max() + spare, 80)
        for value in np.arange(np.ceil(values.min() / step), values.max() / step) * step:
            same = np.full(len(run), value)
            lonlat = (same, run.clip(-90, 90)) if letters == "EW" else (run, same)
            xy = chart.from_lonlat(*lonlat) * hex_mm
            lines.append(line := shapely.linestrings(xy[np.isfinite(xy).all(axis=1)]))
            text = _degrees((value + 180) % 360 - 180, letters)
            for x_mm, y_mm in shapely.get_coordinates(shapely.intersection(line, box.exterior)):
                words += _in_border(text, x_mm, y_mm, frame, scale, on_sides=letters == "NS")
    shown = parts_of(shapely.intersection(np.array(lines, object), bare), 1)[0]
    return [Lines(shown, GRATICULE.grown(scale))], words


def _in_border(
    text: str, x: float, y: float, frame: Box, scale: float, *, on_sides: bool
) -> list[Ink]:
    left, top, right, bottom = frame
    size_pt, near, far = 7 * scale, 2.2 * scale, 4 * scale
    half = width_mm(text, size_pt) / 2
    if not on_sides and left + half < x < right - half:
        return [centred(text, x, top - near if np.isclose(y, top) else bottom + far, size_pt)]
    if on_sides and top + half < y < bottom - half:
        x = left - near if np.isclose(x, left) else right + far
        return [centred(text, 0, y + half, size_pt)._replace(x=x, degrees=90)]
    return []


def border(frame: Box, scale: float) -> list[Ink]:
    """Return a chequered line round the frame, and a heavy one round that."""
    inner, band, outer = (
        rectangle(*np.add(frame, np.array([-1, -1, 1, 1]) * mm * scale)) for mm in (0, 1, BORDER_MM)
    )
    middle = shapely.buffer(inner, scale / 2, join_style="mitre")
    return [
        Lines(middle, Pen(palette.INK, scale, dash_mm=(9 * scale, 9 * scale))),
        Lines(np.concatenate([inner, band]), RULE),
        Lines(outer, RULE._replace(width_mm=0.6 * scale)),
    ]
