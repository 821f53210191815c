"""Carrying a line that stops inland on to the river or sea that it reaches."""

import heapq
from collections.abc import Iterator

import numpy as np

from earth_data.lines import DRAWN, Lines
from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints
from geohex.geo.hydrology.trees import roots
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat, to_vectors

Pixel = tuple[int, int]

_KM_PER_M_OF_CLIMB = 0.03
# How far a river is carried through a desert, and through humid land.
_REACH_KM = 30, 900


def extend_lines(
    lines: Lines, surface_m: Raster, wetness: Floats, is_coast: Bools, is_salt_lake: Bools
) -> Lines:
    """Return the lines with their loose ends carried on, unless they end in a salt lake or desert."""
    root = roots(lines.down)
    row, column = pixels_of(surface_m, lines.at)
    on_pixel = dict(
        zip(zip(row.tolist(), column.tolist(), strict=True), range(len(row)), strict=True)
    )
    at, down, name, is_mouth = (list(v) for v in (lines.at, lines.down, lines.name, lines.is_mouth))
    ends = np.flatnonzero((lines.down < 0) & ~lines.is_mouth)
    joins: dict[int, int] = {}

    def system(node: int) -> int:
        node = int(root[node])
        while node in joins:
            node = joins[node]
        return node

    for end in ends[np.argsort(surface_m.values[row[ends], column[ends]], kind="stable")].tolist():
        start = int(row[end]), int(column[end])
        if is_salt_lake[start]:
            continue
        for path in _ways_out(start, surface_m, wetness):
            node = on_pixel.get(path[-1], end)
            meets = system(node) != end and _is_below(surface_m.values, path[-1], start)
            if meets or is_coast[path[-1]]:
                break
        else:
            continue
        last = end
        for pixel_row, pixel_column in path[1 : -1 if meets else None]:
            lon = surface_m.west + (pixel_column + 0.5) * surface_m.pixel
            lat = surface_m.north - (pixel_row + 0.5) * surface_m.pixel
            down[last] = last = len(at)
            at.append(to_vectors(np.array(lon), np.array(lat)))
            down.append(-1)
            name.append(name[end])
            is_mouth.append(False)
        if meets:
            down[last], joins[end] = node, system(node)
        else:
            is_mouth[last] = True
    source = np.append(lines.source, np.full(len(at) - len(lines.at), DRAWN))
    return Lines(
        np.array(at), np.array(down), np.array(name, object), np.array(is_mouth), source, lines.cuts
    )


def pixels_of(raster: Raster, at: Floats) -> tuple[Ints, Ints]:
    """Return the row and column of each unit vector on a global raster."""
    row, column = raster.position(*to_lonlat(at))
    return np.round(row).astype(np.intp), np.round(column).astype(np.intp) % raster.values.shape[1]


def _is_below(height_m: Floats, pixel: Pixel, start: Pixel) -> bool:
    def valley_m(row: int, column: int) -> float:
        return height_m[row - 1 : row + 2, max(column - 1, 0) : column + 2].min()

    return valley_m(*pixel) <= height_m[start] + 5


def _ways_out(start: Pixel, surface_m: Raster, wetness: Floats) -> Iterator[list[Pixel]]:
    """Yield paths from a pixel, the easiest first, while the river's water lasts."""
    height_m = surface_m.values
    tall_km = surface_m.pixel * KM_PER_DEGREE
    wide_km = tall_km * np.cos(np.radians(surface_m.north - start[0] * surface_m.pixel))
    queue, seen = [(0.0, 0.0, [start])], set()
    while queue:
        effort, spent, path = heapq.heappop(queue)
        if path[-1] in seen or spent > 1:
            continue
        seen.add(path[-1])
        yield path
        for south in (-1, 0, 1):
            for east in (-1, 0, 1):
                pixel = path[-1][0] + south, (path[-1][1] + east) % height_m.shape[1]
                km = float(np.hypot(south * tall_km, east * wide_km))
                above_m = height_m[pixel] - height_m[start]
                reach_km = _REACH_KM[0] + _REACH_KM[1] * wetness[pixel] ** 2
                step = km * (max(0.2, 1 + above_m * 0.02) + max(above_m, 0) * _KM_PER_M_OF_CLIMB)
                spend = km * (1 + max(above_m, 0) * _KM_PER_M_OF_CLIMB) / reach_km
                heapq.heappush(queue, (effort + step, spent + spend, [*path, pixel]))
