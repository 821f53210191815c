"""Lines that swell smoothly as they go."""

import numpy as np
import shapely

from geohex.core.units import Floats, Shapes
from geohex.geo.shapes import cut_corners, parts_of
from geohex.outputs.cartography.drawing.ink import Lines
from geohex.outputs.cartography.style.vocabulary import AT_SOURCE, Pen

_WIDTH_STEP_MM = 0.04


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
    xy, line = cut_corners(
        *shapely.get_coordinates(shapely.simplify(parts, 0.03), return_index=True)
    )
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
