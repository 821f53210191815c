"""The surveyed river lines, joined into trees that are directed from their mouths."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from geohex.arrays import largest_in_group
from geohex.earth.prepare.sources import Sources
from geohex.raster import Raster
from geohex.shapes import parts_of
from geohex.sphere import distance_km, to_lonlat, to_vectors
from geohex.units import EARTH_RADIUS_KM, Bools, Floats, Ints, Texts

STEP_DEG = 0.035
_SNAP_KM = 2.5
_ERRATA = {"Sane": "Saône", "Syr Dar": "Syr Darya", "Grande": "Rio Grande", "Drau": None}


@dataclass(frozen=True)
class Lines:
    """The vertices of the lines, as a forest."""

    at: Floats
    down: Ints
    name: Texts
    is_mouth: Bools


def direct_lines(sources: Sources, valleys_m: Raster, coast: KDTree) -> Lines:
    """Return the lines, each flowing to the sea or else to the lowest end of its system.

    The source's own directions are not reliable. Where two systems touch, as through a canal or
    a marsh on a divide, they part on the least important line between them.
    """
    table = sources.natural_earth("rivers_lake_centerlines")
    table = table[(table.featurecla != "Canal") & ~table.name.str.endswith(" Canal", na=False)]
    parts, row = parts_of(shapely.segmentize(table.geometry.to_numpy(), STEP_DEG), 1)
    xy, part = shapely.get_coordinates(parts, return_index=True)
    rank = table.scalerank.to_numpy()[row][part]
    xy, node = np.unique(np.round(xy, 3), axis=0, return_inverse=True)
    at = to_vectors(*xy.T)
    chief = largest_in_group(node, -rank, len(xy))
    names = table.name_en.fillna(table.name).str.removesuffix(" River").replace(_ERRATA)
    name = names.to_numpy(object, na_value=None)[row][part][chief]

    along = np.flatnonzero((part[:-1] == part[1:]) & (node[:-1] != node[1:]))
    a, b = node[along], node[along + 1]
    is_end = np.bincount(np.concatenate([a, b]), minlength=len(xy)) == 1
    links = [
        (a, b),
        _small_gaps(at, is_end, part[chief]),
        _across_lakes(sources, xy, is_end, _groups(a, b, len(xy))),
    ]
    a, b = np.unique(np.sort(np.hstack(links), axis=0), axis=1)
    cost = (distance_km(at[a], at[b]) + 0.01) * 1.8 ** np.maximum(rank[chief][a], rank[chief][b])
    graph = coo_array((cost, (a, b)), shape=(len(xy), len(xy))).tocsr()

    land = shapely.multipolygons(sources.holed_land)
    shapely.prepare(land)
    by_sea = coast.query(at, distance_upper_bound=_SNAP_KM / EARTH_RADIUS_KM)[0] < np.inf
    is_mouth = ~shapely.contains_xy(land, *xy.T) | is_end & by_sea
    system = _groups(a, b, len(xy))
    lowest = largest_in_group(
        system, -valleys_m.smooth(*to_lonlat(at)) - 40 * ~is_end, system.max() + 1
    )
    inland = lowest[np.bincount(system, is_mouth) == 0]
    ends = np.concatenate([np.flatnonzero(is_mouth), inland])
    _, down, _ = dijkstra(graph, False, ends, return_predecessors=True, min_only=True)
    return Lines(at, np.maximum(down, -1).astype(np.intp), name, is_mouth)


def _groups(a: Ints, b: Ints, size: int) -> Ints:
    return connected_components(
        coo_array((np.ones(len(a), bool), (a, b)), shape=(size, size)), False
    )[1]


def _small_gaps(at: Floats, is_end: Bools, part: Ints) -> tuple[Ints, Ints]:
    """Link each loose end to another line that it all but touches."""
    ends = np.flatnonzero(is_end)
    gap, near = KDTree(at).query(at[ends], 16, distance_upper_bound=_SNAP_KM / EARTH_RADIUS_KM)
    other = (gap < np.inf) & (part[np.minimum(near, len(at) - 1)] != part[ends, None])
    found = other.any(axis=1)
    return ends[found], near[found, other[found].argmax(axis=1)]


def _across_lakes(sources: Sources, xy: Floats, is_end: Bools, system: Ints) -> tuple[Ints, Ints]:
    """Link each line that ends at a lake to the nearest other system there."""
    lakes = sources.natural_earth("lakes").geometry.to_numpy()
    lake, node = shapely.STRtree(shapely.points(xy)).query(lakes, "dwithin", 0.02)
    pairs = []
    for number, end in zip(lake[is_end[node]], node[is_end[node]], strict=True):
        here = node[lake == number]
        for other in np.unique(system[here]):
            if other != system[end]:
                theirs = here[system[here] == other]
                pairs.append((end, theirs[np.hypot(*(xy[theirs] - xy[end]).T).argmin()]))
    a, b = np.array(pairs).T
    return a, b
