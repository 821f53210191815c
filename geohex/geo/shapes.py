"""Geometry helpers on arrays of shapes."""

from collections.abc import Callable

import numpy as np
import shapely

from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.sphere import LONLAT, project, to_lonlat, to_vectors, wrap_lon

_MULTI = {1: shapely.multilinestrings, 2: shapely.multipolygons}
_EMPTY = {1: shapely.MultiLineString(), 2: shapely.MultiPolygon()}


def reprojected(shapes: Shapes, source_crs: str, target_crs: str) -> Shapes:
    """Return the shapes with each vertex moved to `target_crs`."""
    if source_crs == target_crs:
        return shapes
    return shapely.transform(
        shapes, lambda xy: np.column_stack(project(xy[:, 0], xy[:, 1], source_crs, target_crs))
    )


def parts_of(shapes: Shapes, dimension: int) -> tuple[Shapes, Ints]:
    """Return the single lines (1) or polygons (2) in the shapes, and the index of each one's shape."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    if (shapely.get_type_id(parts) > 3).any():
        parts, inner = shapely.get_parts(parts, return_index=True)
        owner = owner[inner]
    keep = (shapely.get_dimensions(parts) == dimension) & ~shapely.is_empty(parts)
    return parts[keep], owner[keep]


def gathered(parts: Shapes, owner: Ints, size: int, dimension: int) -> Shapes:
    """Return `size` multi-shapes, each of the parts that it owns. Undoes `parts_of`."""
    whole = np.full(size, _EMPTY[dimension], dtype=object)
    if len(parts):
        order = np.argsort(owner, kind="stable")
        _MULTI[dimension](parts[order], indices=owner[order], out=whole)
    return whole


def only(shapes: Shapes, dimension: int) -> Shapes:
    """Return each shape's lines (1) or polygons (2), without the scraps that overlays leave."""
    return gathered(*parts_of(shapes, dimension), len(shapes), dimension)


def mended(shapes: Shapes) -> Shapes:
    """Return the polygons, with any that cross themselves made valid."""
    broken = ~shapely.is_valid(shapes)
    shapes = shapes.copy()
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return shapes


def wrapped(shapes: Shapes, dimension: int) -> Shapes:
    """Return shapes in degrees, with what lies beyond ±180° cut off and moved to the other side."""
    bounds = shapely.bounds(shapes)
    over = np.flatnonzero((bounds[:, 0] < -180) | (bounds[:, 2] > 180))
    cuts = [
        shapely.transform(
            shapely.intersection(shapes[over], shapely.box(turn - 180, -90, turn + 180, 90)),
            lambda xy, turn=turn: xy - [turn, 0],
        )
        for turn in (-360, 0, 360)
    ]
    parts, owner = parts_of(np.concatenate(cuts), dimension)
    shapes = shapes.copy()
    shapes[over] = gathered(parts, owner % max(len(over), 1), len(over), dimension)
    return shapes


def points_at(vectors: Floats, crs: str) -> Shapes:
    """Return points in `crs` for unit vectors."""
    return shapely.points(np.column_stack(project(*to_lonlat(vectors), LONLAT, crs)))


def lines_through(vectors: Floats, line: Ints, crs: str) -> Shapes:
    """Return lines in `crs`. `line` numbers each vertex's line, in order from 0."""
    if not len(line):
        return np.empty(0, dtype=object)
    x, y = project(*to_lonlat(vectors), LONLAT, crs)
    if crs != LONLAT:
        return shapely.linestrings(x, y, indices=line)
    x = wrap_lon(x, x[np.searchsorted(line, line)])
    return wrapped(shapely.linestrings(x, y, indices=line), 1)


def ring_on_globe(lon: Floats, lat: Floats) -> shapely.Geometry:
    """Return the polygon in degrees inside an anticlockwise ring, which may circle a pole."""
    lon, lat = np.unwrap(np.append(lon, lon[0]), period=360), np.append(lat, lat[0])
    if abs(lon[-1] - lon[0]) > 180:
        pole = 90 * np.sign(lon[-1] - lon[0])
        lon, lat = np.append(lon, [lon[-1], lon[0]]), np.append(lat, [pole, pole])
    polygon = mended(np.array([shapely.polygons(np.column_stack([lon, lat]))]))
    return shapely.union_all(mended(parts_of(wrapped(polygon, 2), 2)[0]), grid_size=1e-9)


def line_ends(lines: Shapes, crs: str) -> tuple[Floats, Ints, tuple[Ints, Ints]]:
    """Return the lines' vertices as unit vectors, the line of each, and each line's first and last."""
    xy, line = shapely.get_coordinates(lines, return_index=True)
    numbers = np.arange(len(lines))
    ends = np.searchsorted(line, numbers), np.searchsorted(line, numbers, "right") - 1
    return to_vectors(*project(xy[:, 0], xy[:, 1], crs, LONLAT)), line, ends


def vectors_of(shapes: Shapes, crs: str) -> Floats:
    """Return the vertices of shapes in `crs` as unit vectors."""
    x, y = shapely.get_coordinates(shapes).T
    return to_vectors(*project(x, y, crs, LONLAT))


def middles(shapes: Shapes, crs: str) -> Floats:
    """Return a unit vector on each shape: halfway along a line, or well inside a polygon."""
    points, is_line = shapely.point_on_surface(shapes), shapely.get_dimensions(shapes) == 1
    points[is_line] = shapely.line_interpolate_point(shapes[is_line], 0.5, normalized=True)
    return vectors_of(points, crs)


def cut_corners(
    at: Floats, line: Ints, may_cut: Callable[[Floats, Floats, Floats], Bools] | None = None
) -> tuple[Floats, Ints]:
    """Replace each bend by points a quarter of the way to its neighbours (Chaikin 1974).

    `line` numbers each vertex's line, and the ends stay. `may_cut` is given the bends and the
    points before and after them, and chooses among them.
    """
    bend = 1 + np.flatnonzero((line[1:-1] == line[:-2]) & (line[1:-1] == line[2:]))
    before, after = ((3 * at[bend] + at[bend + step]) / 4 for step in (-1, 1))
    if may_cut:
        cut = may_cut(at[bend], before, after)
        bend, before, after = bend[cut], before[cut], after[cut]
    at = at.copy()
    at[bend] = after
    return np.insert(at, bend, before, axis=0), np.insert(line, bend, line[bend])


def rounded(xy: Floats, rounds: int = 2) -> Floats:
    """Return one line, or a ring, with its corners cut."""
    is_ring = len(xy) > 3 and (xy[0] == xy[-1]).all()
    for _ in range(rounds):
        if is_ring:
            # Start a vertex early, so that the first vertex is a bend like the others.
            xy = np.vstack([xy[-2], xy, xy[1]])
        xy = cut_corners(xy, np.zeros(len(xy), int))[0]
        xy = xy[2:-1] if is_ring else xy
    return xy
