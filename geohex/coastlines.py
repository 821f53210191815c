"""Invented coasts, as plain functions that give shapely polygons.

>>> from shapely import Point
>>> from geohex.twisty import dice
>>> coast = outline_coast(Point(0, 0).buffer(100), dice(7))
>>> coast.land.is_valid, len(coast.marks)
(True, 16)
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely import Point, Polygon

from geohex.core.units import Floats
from geohex.twisty import Roll

__all__ = ["Coastline", "drop_coast", "grow_coast", "outline_coast"]

# Axial steps to a hex's neighbours, anticlockwise.
_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_Hex = tuple[int, int]


@dataclass(frozen=True)
class Coastline:
    """Land, and points on its shore that are a "spit", a "cliff", a "cove" or an "inlet"."""

    land: Polygon
    marks: list[tuple[str, Point]]


def outline_coast(
    rough: Polygon, roll: Roll, *, depth: int = 1, square: float | None = None
) -> Coastline:
    """Give a rough shape a coast, by 8 light and 8 dark d6 read in a row.

    Each die takes two rolls: its place in the row (a d100), then its face. A light one pushes the
    coast out by its face, to a cliff (1–3) or a spit; a dark one cuts a cove (1–3) or an inlet.
    Between each two, 5d12 bend the coast, `depth` times over. Or, given the size of a `square`, it is
    walked, with a d12 for every four squares.
    """
    row = sorted((roll(100), die, sign * roll(6)) for die, sign in enumerate([1] * 8 + [-1] * 8))
    faces = np.array([face for _, _, face in row])
    ring = shapely.orient_polygons(rough).exterior
    at = shapely.get_coordinates(
        shapely.line_interpolate_point(ring, np.arange(16) / 16, normalized=True)
    )
    along = np.roll(at, -1, axis=0) - np.roll(at, 1, axis=0)
    turning = at + along[:, ::-1] * [1, -1] * faces[:, None] / 10
    if square:
        shore = np.vstack(
            [
                _bent(a, b, max(int(np.hypot(*(b - a)) / square / 4), 1), roll)
                for a, b in _sides(turning)
            ]
        )
    else:
        shore = roughened(turning, roll, depth)
    land = _largest(shore)
    kinds = np.select([faces > 3, faces > 0, faces >= -3], ["spit", "cliff", "cove"], "inlet")
    return Coastline(land, _on_shore(land, kinds.tolist(), shapely.points(turning)))


def grow_coast(roll: Roll, *, radius: int = 30, hex_size: float = 1) -> Coastline:
    """Grow a coast from the land hex at (0, 0), with sea to its east, on a map of `radius` hexes.

    Each next hex along the coast is land on a d2's 1 and sea on its 2, until the coast closes, or
    has left the map at both ends.
    """
    land = shapely.transform(grown(roll, radius), lambda xy: xy * hex_size)
    return Coastline(land, _features(land, hex_size))


def grown(roll: Roll, radius: int) -> Polygon:
    """Return the land of `grow_coast`, in hexes."""
    is_land: dict[_Hex, bool] = {(0, 0): True, (1, 0): False}
    ahead, closed = _follow(is_land, roll, radius, 1)
    behind = [] if closed else _follow(is_land, roll, radius, -1)[0]
    shore = shapely.LineString([*behind[::-1], *ahead, *(ahead[:1] if closed else [])])
    frame = Point(0, 0).buffer(radius).exterior
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union(shore, frame))))
    return faces[shapely.contains_xy(faces, 0, 0)][0]


def drop_coast(roll: Roll, *, dice: int = 14, page: float = 100) -> Coastline:
    """Throw d6s on a square page, each falling at 2d20 across and 2d20 up, and trace round them.

    The higher a die's face, the wider the line swings round it.
    """
    thrown = np.array(
        [(roll(20) + roll(20), roll(20) + roll(20), roll(6)) for _ in range(dice)], float
    )
    at, reach = (thrown[:, :2] - 21) * page / 40, (thrown[:, 2] + 3) * page / 70
    # The pen is never lifted: a neck of land runs from each die to the nearest before it.
    necks = [
        shapely.linestrings([at[k], at[np.hypot(*(at[:k] - at[k]).T).argmin()]])
        for k in range(1, dice)
    ]
    blobs = shapely.union_all(
        [*shapely.buffer(shapely.points(at), reach), *shapely.buffer(necks, page / 16)]
    )
    ring = blobs.buffer(page / 30).buffer(-page / 30).exterior
    steps = np.linspace(0, 1, max(round(ring.length / page * 9), 6), endpoint=False)
    land = _largest(
        roughened(
            shapely.get_coordinates(shapely.line_interpolate_point(ring, steps, normalized=True)),
            roll,
            1,
        )
    )
    return Coastline(land, _features(land, page / 45))


def roughened(ring: Floats, roll: Roll, depth: int) -> Floats:
    """Return a ring's points with 5d12 rolled between each two, `depth` times over."""
    for _ in range(depth):
        ring = np.vstack([_bent(a, b, 5, roll) for a, b in _sides(ring)])
    return ring


def _sides(ring: Floats) -> list[tuple[Floats, Floats]]:
    return list(pairwise(np.vstack([ring, ring[:1]])))


def _bent(start: Floats, end: Floats, rolls: int, roll: Roll) -> Floats:
    """Return `start` and points towards `end`. Each d12 pushes the line, from there on, one clock way."""
    bearing = np.radians([30 * roll(12) for _ in range(rolls)])
    drift = np.cumsum(np.column_stack([np.sin(bearing), np.cos(bearing)]), axis=0)
    along = np.arange(1, rolls + 1)[:, None] / (rolls + 1)
    step = 0.75 * np.hypot(*(end - start)) / (rolls + 1)
    return np.vstack([start, start + along * (end - start) + step * (drift - along * drift[-1])])


def _largest(ring: Floats) -> Polygon:
    """Return the land inside a ring, without the loops where it crosses itself."""
    pieces = shapely.get_parts(
        shapely.make_valid(Polygon(ring), method="structure", keep_collapsed=False)
    )
    return Polygon(pieces[shapely.area(pieces).argmax()].exterior)


def _follow(
    is_land: dict[_Hex, bool], roll: Roll, radius: int, turn: int
) -> tuple[list[tuple[float, float]], bool]:
    """Walk between a land hex and a sea hex. Return the corners passed, and whether they closed."""
    land, sea, corners = (0, 0), (1, 0), []
    while True:
        step = _STEPS[(_STEPS.index((sea[0] - land[0], sea[1] - land[1])) + turn) % 6]
        onward = land[0] + step[0], land[1] + step[1]
        q, r = ((land[k] + sea[k] + onward[k]) / 3 for k in (0, 1))
        corners.append((q + r / 2, r * 3**0.5 / 2))
        if np.hypot(*corners[-1]) > radius:
            return corners, False
        if onward not in is_land:
            is_land[onward] = roll(2) == 1
        land, sea = (onward, sea) if is_land[onward] else (land, onward)
        if (land, sea) == ((0, 0), (1, 0)):
            return corners, True


def _features(land: Polygon, width: float) -> list[tuple[str, Point]]:
    """Mark what juts out and what cuts in: spits and inlets if deep, cliffs and coves if not."""
    body, bays = land.buffer(-width).buffer(width), land.buffer(width).buffer(-width)
    kinds, points = [], []
    for pieces, base, names in (
        (land - body, body, ("spit", "cliff")),
        (bays - land, bays.boundary, ("inlet", "cove")),
    ):
        for piece in shapely.get_parts(pieces):
            if piece.area > width**2 / 8:
                corners = shapely.points(shapely.get_coordinates(piece))
                depth = np.nan_to_num(shapely.distance(corners, base))
                kinds.append(names[0] if depth.max() > width else names[1])
                points.append(corners[depth.argmax()])
    return _on_shore(land, kinds, np.array(points, object))


def _on_shore(land: Polygon, kinds: list[str], points: np.ndarray) -> list[tuple[str, Point]]:
    return list(
        zip(kinds, shapely.get_point(shapely.shortest_line(land.boundary, points), 0), strict=True)
    )
