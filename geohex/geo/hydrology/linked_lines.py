"""Cutting river lines at lakes and at the map's edge, while each piece still knows the next."""

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup, renumbering
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.geo.hydrology.trees import downstream_of, roots
from geohex.geo.shapes import line_ends, parts_of
from geohex.geo.sphere import LONLAT

_SAME_POINT_DIGITS = 8


def hair(crs: str) -> float:
    """Return about a millimetre in the units of `crs`: points so close are the same."""
    return 1e-8 if crs == LONLAT else 1e-3


def linked_pieces(
    lines: Shapes, size: Floats, is_mapped: Bools, beyond: Shapes, lakes: Shapes, crs: str
) -> tuple[Shapes, Ints, Ints]:
    """Return the single lines outside `beyond` and `lakes`, with each one's line and next piece.

    The next begins where a piece ends, or is the outflow of the lake that it ends in; else -1.
    Of two lines that begin at one point, the one of greater `size` is followed.
    """
    on_map, line = parts_of(_cut_out(lines, beyond), 1)
    is_long = shapely.length(on_map) > hair(crs)
    on_map, line = on_map[is_long], line[is_long]
    onward = _beginning_at_ends(on_map, size[line], crs)

    pieces, whole = parts_of(_cut_out(on_map, lakes), 1)
    middles = shapely.line_interpolate_point(pieces, 0.5, normalized=True)
    order = np.lexsort((shapely.line_locate_point(on_map[whole], middles), whole))
    order = order[shapely.length(pieces[order]) > hair(crs)]
    pieces, whole = pieces[order], whole[order]

    numbers = np.arange(len(pieces))
    first = largest_in_group(whole, -numbers, len(on_map))
    # A line that lies wholly under a lake hands its water on.
    first = first[roots(np.where(first < 0, onward, -1))]
    is_last = np.diff(whole, append=-1) != 0
    onward = np.where(is_last, lookup(first, onward[whole], -1), numbers + 1)

    keep, onward = _without_strays(pieces, onward, is_mapped[line[whole]], lakes, hair(crs))
    return pieces[keep], line[whole][keep], renumbering(keep)[onward[keep]]


def _without_strays(
    pieces: Shapes, onward: Ints, is_mapped: Bools, lakes: Shapes, gap: float
) -> tuple[Bools, Ints]:
    """Return the pieces to keep, and their links.

    An inferred stream is dropped where it strays from a lake and back, or on to the next lake
    beside a surveyed outflow.
    """
    ends = np.append(shapely.get_point(pieces, 0), shapely.get_point(pieces, -1))
    lake, end = shapely.STRtree(ends).query(lakes, "dwithin", gap)
    on_lake = np.full(len(ends), -1)
    on_lake[end] = lake
    leaves, enters = on_lake.reshape(2, -1)
    overland = np.where(enters < 0, onward, -1)
    back = roots(overland)
    returns = (leaves >= 0) & (enters[back] == leaves)
    is_outflow = is_mapped & ~returns
    outflow = largest_in_group(np.where(is_outflow, leaves, -1), np.ones(len(pieces)), len(lakes))
    outflow = lookup(outflow, leaves, -1)
    is_stray = returns | (outflow >= 0) & (enters[back] >= 0)
    is_fed = np.isin(np.arange(len(pieces)), overland)
    keep = downstream_of(overland, is_mapped | ~is_stray & ~is_fed)
    onward = np.select([keep, returns | (outflow < 0)], [onward, onward[back]], outflow)
    return keep, lookup(roots(np.where(keep, -1, onward)), onward, -1)


def _beginning_at_ends(lines: Shapes, size: Floats, crs: str) -> Ints:
    at, _, (first, last) = line_ends(lines, crs)
    ends = np.round(at[np.append(first, last)] * 10**_SAME_POINT_DIGITS).astype(np.int64)
    points, point = np.unique(ends, axis=0, return_inverse=True)
    onward = largest_in_group(point[: len(lines)], size, len(points))[point[len(lines) :]]
    return np.where(onward == np.arange(len(lines)), -1, onward)


def _cut_out(lines: Shapes, polygons: Shapes) -> Shapes:
    if not len(lines) or not len(polygons):
        return lines
    polygon, line = shapely.STRtree(lines).query(polygons, "intersects")
    lines, waiting = lines.copy(), np.arange(len(line))
    while len(waiting):
        cut, first = np.unique(line[waiting], return_index=True)
        lines[cut] = shapely.difference(lines[cut], polygons[polygon[waiting[first]]])
        waiting = np.delete(waiting, first)
    return lines
