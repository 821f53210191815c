"""The rows of a layer as ink: fills, lines that may swell as they go, and marks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Bools, Floats, Shapes, Texts
from geohex.geo.shapes import cut_corners, parts_of
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Lines, Stamps
from geohex.outputs.cartography.style import AT_SOURCE, Entry, Fill, Mark, Pen, palette
from geohex.outputs.cartography.view import ChartLayer

_WIDTH_STEP_MM = 0.04
_HEIGHT_TINTS = 16


def painted(layer: ChartLayer, entries: dict[Entry, Bools], growth: float) -> Iterator[Ink]:
    """Yield the paints of entries, on their rows of a layer that is in millimetres."""
    table, shapes = layer
    # Every entry's first paint goes under any second one, so that rivers join cleanly.
    for level in range(max((len(entry.paints) for entry in entries), default=0)):
        widths_mm, swelling = np.zeros(len(shapes)), dict[Pen, Bools]()
        for entry, rows in entries.items():
            match entry.paints[level : level + 1]:
                case [Fill() as fill]:
                    colours = fill_colours(fill, table)
                    for colour in np.unique(colours[rows]):
                        yield Areas(shapes[rows & (colours == colour)], colour)
                case [Pen(tapers=True) as pen]:
                    widths_mm[rows], kind = pen.width_mm * growth, pen._replace(width_mm=0)
                    swelling[kind] = swelling.get(kind, False) | rows
                case [Pen() as pen] if pen.opacity:
                    yield Lines(shapes[rows], pen.grown(growth))
                case [Mark(glyph, size_mm)]:
                    yield Stamps(glyph, shapely.get_coordinates(shapes[rows]), size_mm * growth)
        for pen, rows in swelling.items():
            yield from tapered(shapes[rows], widths_mm[rows], pen)


def fill_colours(fill: Fill, table: pd.DataFrame) -> Texts:
    """Return each row's colour."""
    if not fill.by_height or "elev_ft" not in table:
        return np.full(len(table), fill.colour, object)
    shares = np.linspace(0, palette.UPLAND_SHARE, _HEIGHT_TINTS + 1)
    tints = np.array([palette.mixed(fill.colour, palette.UPLAND, x) for x in shares], object)
    elev_ft = table["elev_ft"].to_numpy(float, na_value=0)
    return tints[np.interp(elev_ft, palette.UPLAND_FT, (0, _HEIGHT_TINTS)).round().astype(int)]


def start_widths(reaches: Shapes, widths_mm: Floats) -> Floats:
    """Return how wide each reach starts: as its widest feeder ends. Lengths are in millimetres."""
    xy, line = shapely.get_coordinates(reaches, return_index=True)
    numbers = np.arange(len(reaches))
    ends = np.append(np.searchsorted(line, numbers), np.searchsorted(line, numbers, "right") - 1)
    _, node = np.unique(xy[ends].round(2) @ [1, 1j], return_inverse=True)
    fed_mm = np.zeros(len(node))
    np.maximum.at(fed_mm, node[len(reaches) :], widths_mm)
    starts_mm = np.minimum(fed_mm[node[: len(reaches)]], widths_mm)
    # A wide reach with no feeder comes from a lake, or from off the map.
    unfed_mm = np.where(widths_mm == widths_mm.min(), widths_mm * AT_SOURCE, widths_mm)
    return np.where(starts_mm > 0, starts_mm, unfed_mm)


def tapered(reaches: Shapes, widths_mm: Floats, pen: Pen) -> list[Lines]:
    """Return reaches that are drawn downstream, each growing from the width of its widest feeder."""
    parts, reach = parts_of(reaches, 1)
    simple = shapely.simplify(parts, 0.03)
    xy, line = cut_corners(*shapely.get_coordinates(simple, return_index=True))
    numbers, ends_mm = np.arange(len(parts)), widths_mm[reach]
    first, last = np.searchsorted(line, numbers), np.searchsorted(line, numbers, "right") - 1
    starts_mm = start_widths(parts, ends_mm)

    step = np.flatnonzero(line[1:] == line[:-1])
    owner = line[step]
    share = (step + 1 - first[owner]) / (last - first)[owner]
    grade = np.round((starts_mm[owner] + (ends_mm - starts_mm)[owner] * share) / _WIDTH_STEP_MM)
    # Steps of one width that follow each other make one line.
    is_last = np.append((np.diff(step) > 1) | (np.diff(grade) != 0), True)
    run = np.cumsum(np.roll(is_last, 1)) - 1
    after = np.flatnonzero(is_last) + 1
    vertex = np.insert(step, after, step[is_last] + 1)
    lines = shapely.linestrings(xy[vertex], indices=np.insert(run, after, run[is_last]))
    return [
        Lines(lines[grade[is_last] == one], pen._replace(width_mm=one * _WIDTH_STEP_MM))
        for one in np.unique(grade)
    ]
