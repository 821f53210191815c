"""Drawing blobs, and cutting them into cells of which no four meet.

The blobs are the dual of the Delaunay triangles of their middles. Each corner is the centroid of a
triangle, so three blobs meet there and no border is very short.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import count_off
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.shapes import mended, ring_on_globe
from geohex.geo.sphere import LONLAT, normalised, project, to_lonlat
from geohex.stages.travel.qhex_scatter import Scatter, compass

_WOBBLE = 0.24
"""How far a border strays from straight, from side to side, as a share of its length."""


@dataclass(frozen=True)
class QhexOutlines:
    blob: Ints
    part: Ints
    shapes: Shapes
    at: Floats
    """The middle of each, as a unit vector."""
    neighbours: Ints
    """Pairs of cells that share a border, shaped (pairs, 2)."""


def draw_cells(scatter: Scatter, keys: Ints, at: Floats, level: Ints, crs: str) -> QhexOutlines:
    """Cut each blob into `level` cells. One of level 0 only shapes its neighbours."""
    dice, triangles = scatter.dice, _triangles(at)
    corners = normalised(at[triangles].sum(axis=1))
    blob, corner = triangles.ravel(), np.arange(triangles.size) // 3
    blob, corner = blob[level[blob] > 0], corner[level[blob] > 0]
    east, north = np.einsum("nkx,nx->kn", compass(at)[blob], corners[corner])
    order = np.argsort(blob * 8 + np.arctan2(north, east))
    blob, corner = blob[order], corner[order]
    sides = np.bincount(blob, minlength=len(at))
    first = np.cumsum(sides) - sides
    onward = corner[first[blob] + (np.arange(len(blob)) - first[blob] + 1) % sides[blob]]

    # Each border has two bends. A cut from a blob's middle ends at the first bend that one meets
    # going anticlockwise. For the neighbour that is the other bend, so two cuts never end at one
    # point, where four cells would meet.
    names = keys[triangles].sum(axis=1)
    is_forward = (corners[corner] - corners[onward]) @ [0.3, 0.5, 0.8] > 0
    ends = np.where(is_forward, [corner, onward], [onward, corner])
    _, once, border = np.unique(
        ends[0] * len(corners) + ends[1], return_index=True, return_inverse=True
    )
    a, b = ends[:, once]
    bends = [
        _bent(corners[a], corners[b], share, dice.uniform("border", names[a], names[b], turn))
        for turn, share in enumerate((0.32, 0.68))
    ]
    bend = len(corners) + border + len(once) * np.array([~is_forward, is_forward])
    outline = np.column_stack([corner, *bend]).ravel()
    points = np.concatenate([corners, *bends])

    owner, part = count_off(level)
    count, turn = sides[owner], dice.between(0, 59, "cut", keys[owner])
    start, stop = (turn + (part + n) * count // level[owner] for n in (0, 1))
    is_cut = level[owner] > 1
    rim = points[outline[3 * (first[owner] + start % count) + 1]]
    hubs = normalised(1e-12 * at + _sums(blob, corners[corner], len(at)))
    spokes = _bent(hubs[owner], rim, 0.5, dice.uniform("spoke", keys[owner], part))
    cells = np.arange(len(owner))
    spoke = len(points) + len(at) + cells
    length = 3 * (stop - start) + 4 * is_cut
    cell, place = count_off(length)
    ring = outline[3 * first[owner[cell]] + (3 * start[cell] + 1 + place) % (3 * count[cell])]
    last = np.cumsum(length)[is_cut] - 1
    following = cells - part + (part + 1) % level[owner]
    ring[last - 2], ring[last] = spoke[following][is_cut], spoke[is_cut]
    ring[last - 1] = len(points) + owner[is_cut]
    points = np.concatenate([points, hubs, spokes])

    inside = normalised(_sums(cell, points[ring], len(cells)))
    by_point = np.argsort(ring, kind="stable")
    shared: Bools = np.diff(ring[by_point]) == 0
    pairs = np.column_stack([cell[by_point[:-1]], cell[by_point[1:]]])[shared]
    return QhexOutlines(owner, part, _polygons(points, ring, cell, crs), inside, pairs)


def _sums(group: Ints, vectors: Floats, size: int) -> Floats:
    return np.column_stack([np.bincount(group, axis, size) for axis in vectors.T])


def _bent(start: Floats, end: Floats, share: float, luck: Floats) -> Floats:
    aside = np.cross(start, end - start) * (_WOBBLE * (luck - 0.5))[:, None]
    return normalised(start + share * (end - start) + aside)


def _triangles(at: Floats) -> Ints:
    """The stereographic projection keeps circles, so these are the triangles on the sphere."""
    middle = normalised(at.sum(axis=0) + 1e-9)
    xy = at @ compass(middle[None])[0].T / (1 + at @ middle)[:, None]
    points = shapely.linestrings(np.column_stack([xy, np.arange(len(at))]))
    numbers = shapely.get_coordinates(shapely.delaunay_triangles(points), include_z=True)[:, 2]
    return np.sort(numbers.reshape(-1, 4)[:, :3].astype(np.intp), axis=1)


def _polygons(points: Floats, ring: Ints, cell: Ints, crs: str) -> Shapes:
    xy = np.column_stack(project(*to_lonlat(points), LONLAT, crs))[ring]
    shapes = shapely.polygons(shapely.linearrings(xy, indices=cell))
    if crs == LONLAT:
        bounds = shapely.bounds(shapes)
        for index in np.flatnonzero(bounds[:, 2] - bounds[:, 0] > 180):
            shapes[index] = ring_on_globe(*xy[cell == index].T)
    return mended(shapes)
