"""The rivers of World Data Bank II that Natural Earth lacks, joined to its lines."""

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from earth_data.lines import STEP_DEG, WDB, Lines, across_lakes, groups, small_gaps
from earth_data.sources import SourceFiles
from geohex.core.arrays import largest_in_group, renumbering
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints, Shapes
from geohex.geo.hydrology.trees import downstream_of, roots
from geohex.geo.raster import Raster
from geohex.geo.sphere import distance_km, to_lonlat, to_vectors

_SAME_RIVER_KM, _OWN_RIVER_KM, _SIDE_CHANNEL_KM = 4.5, 9, 20
"""This near a known line, a line repeats it. To be kept it must get as far away as the second, or as
the third if it comes back."""
_TO_COAST_KM = 6
_RIDGE_M = 30
_LOOSE_END_M, _SECOND_WAY_M = 80, 15
"""An end that meets nothing counts as this much higher. Water leaves by any way so near the lowest."""


def with_lesser_lines(
    lines: Lines, sources: SourceFiles, valleys_m: Raster, coast: KDTree, closed_lakes: Shapes
) -> Lines:
    """Return the lines with the new ones added, each flowing to its lowest way out."""
    xy, a, b, is_surveyed = _graph(sources)
    at = to_vectors(*xy.T)
    gap, nearest = KDTree(lines.at).query(at)
    gap_km = gap * EARTH_RADIUS_KM
    is_new = gap_km > _SAME_RIVER_KM

    # A line that only comes near a known one, as two springs may, does not meet it.
    repeats = ~is_new[a] & ~is_new[b]
    stretch = groups(a[repeats], b[repeats], len(at))
    meets = (np.bincount(stretch) > 3) | (np.bincount(stretch, gap_km < _SAME_RIVER_KM / 2) > 0)
    joins = np.full(len(at), -1)
    for new, old in ((a, b), (b, a)):
        link = is_new[new] & ~is_new[old] & meets[stretch[old]]
        joins[new[link]] = nearest[old[link]]
    a, b = a[is_new[a] & is_new[b]], b[is_new[a] & is_new[b]]
    is_end = is_new & (np.bincount(np.append(a, b), minlength=len(at)) < 2)

    land = shapely.multipolygons(sources.holed_land)
    shapely.prepare(land)
    shore_km = coast.query(at, distance_upper_bound=0.01)[0] * EARTH_RADIUS_KM
    by_sea = shore_km < _TO_COAST_KM
    is_afloat = ~shapely.contains_xy(land, *xy.T)
    is_mouth = is_new & is_surveyed & (is_afloat | is_end & by_sea & (joins < 0))
    ground_m = valleys_m.smooth(*to_lonlat(at))
    way_out_m = _ways_out_m(lines, at, joins, is_end, is_mouth, shore_km, ground_m)
    is_sink = np.zeros(len(at), bool)
    is_sink[shapely.STRtree(shapely.points(xy)).query(closed_lakes, "dwithin", STEP_DEG)[1]] = True
    is_sink &= is_new & (joins < 0)
    way_out_m[is_sink] = ground_m[is_sink]
    is_certain = is_mouth | is_sink
    is_linked = ~_divides(a, b, ground_m, np.where(is_certain | (joins >= 0), way_out_m, np.inf))
    a, b = a[is_linked], b[is_linked]
    system = groups(a, b, len(at))
    lowest = largest_in_group(system, -way_out_m, system.max() + 1)
    # A canal has two ways out at one height, and parts between them.
    is_low = (joins >= 0) & (way_out_m < way_out_m[lowest[system]] + _SECOND_WAY_M)
    ends = np.union1d(lowest, np.flatnonzero(is_low | is_certain))
    is_mouth[ends] |= (joins[ends] < 0) & (shore_km[ends] < _TO_COAST_KM)

    graph = coo_array((distance_km(at[a], at[b]) + 0.01, (a, b)), (len(at), len(at))).tocsr()
    down = dijkstra(graph, False, ends, return_predecessors=True, min_only=True)[1]
    down = np.maximum(down, -1).astype(np.intp)
    is_side_channel = np.bincount(system, is_end & (joins < 0)) == 0
    least_km = np.where(is_side_channel[system], _SIDE_CHANNEL_KM, _OWN_RIVER_KM)
    used = downstream_of(down, is_surveyed & (gap_km > least_km) & ~is_afloat)
    onward = np.where(is_mouth, -1, joins)
    onward = np.where(down < 0, onward, len(lines.at) + renumbering(used)[down])
    return lines.extended(at[used], onward[used], is_mouth[used], WDB)


def _graph(sources: SourceFiles) -> tuple[Floats, Ints, Ints, Bools]:
    """Return the vertices, the links along lines and across lakes, and the vertices that are on lines."""
    pieces = sources.world_data_bank("rivers").geometry.to_numpy()
    parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
    parts = shapely.segmentize(shapely.simplify(parts, STEP_DEG / 6), 1.3 * STEP_DEG)
    xy, part = shapely.get_coordinates(parts, return_index=True)
    xy, first, node = np.unique(np.round(xy, 3), axis=0, return_index=True, return_inverse=True)
    along = np.flatnonzero((part[:-1] == part[1:]) & (node[:-1] != node[1:]))
    links = np.stack([node[along], node[along + 1]])
    is_end = np.bincount(links.ravel(), minlength=len(xy)) == 1
    links = np.hstack([links, small_gaps(to_vectors(*xy.T), is_end, part[first])])
    lakes = sources.world_data_bank("lakes").geometry.to_numpy()
    afloat, _, across = across_lakes(lakes, xy, is_end, groups(links[0], links[1], len(xy)))
    a, b = np.unique(np.sort(np.hstack([links, across]), axis=0), axis=1)
    return np.vstack([xy, afloat]), a, b, np.arange(len(xy) + len(afloat)) < len(xy)


def _ways_out_m(
    lines: Lines,
    at: Floats,
    joins: Ints,
    is_end: Bools,
    is_mouth: Bools,
    shore_km: Floats,
    ground_m: Floats,
) -> Floats:
    """Return how high each vertex counts as a way for water to leave its system."""
    last = roots(lines.down)[joins]
    # A known line that stops here flows into the new one, and not the other way.
    is_handed_on = ~lines.is_mouth[last] & (distance_km(lines.at[last], at) < _OWN_RIVER_KM)
    is_joined = (joins >= 0) & ~is_handed_on
    return np.select(
        [is_mouth, is_joined, shore_km < _TO_COAST_KM, is_end],
        [np.minimum(ground_m, 0) - _SECOND_WAY_M, ground_m, 5 * shore_km, ground_m + _LOOSE_END_M],
        ground_m + 1e4,
    )


def _divides(a: Ints, b: Ints, ground_m: Floats, way_out_m: Floats) -> Bools:
    """Return the links that join two springs over a ridge, with a way out on each side.

    The lines are flooded from below. Where two pools meet far above both ways out, they stay apart.
    """
    pools, lowest_m = DisjointSet(range(len(ground_m))), way_out_m.tolist()
    link_m, is_divide = np.maximum(ground_m[a], ground_m[b]), np.zeros(len(a), bool)
    for link in np.argsort(link_m, kind="stable").tolist():
        one, other = pools[int(a[link])], pools[int(b[link])]
        low_m, high_m = sorted((lowest_m[one], lowest_m[other]))
        is_divide[link] = one != other and link_m[link] - high_m > _RIDGE_M + (high_m - low_m) / 2
        if not is_divide[link]:
            pools.merge(one, other)
            lowest_m[pools[one]] = low_m
    return is_divide
