"""The surveyed river lines, joined into trees that are directed from their mouths."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from earth_data.sources import SourceFiles
from geohex.core.arrays import largest_in_group, renumbering
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.hydrology.lakes import lakes_touched
from geohex.geo.hydrology.trees import downstream_of
from geohex.geo.raster import Raster
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import LONLAT, distance_km, to_lonlat, to_vectors

STEP_DEG = 0.035
NATURAL_EARTH, WDB, DRAWN = range(3)
"""Where a line is from. The last is our own guess."""
_SNAP_KM = 2.5
_SHORT_OF_LAKE_DEG, _INTO_LAKE_DEG = 0.06, 0.005
_SHORE_RANK, _OPEN_WATER_RANK, _OPEN_WATER_DEG = 6, 1.5, 0.25
_ERRATA = {
    "Sane": "Saône",
    "Syr Dar": "Syr Darya",
    "Grande": "Rio Grande",
    "Bajang": "Rajang",
    "Tornelven": "Torne",
    "Stora Lule lv": "Lule",
    "Cowpasture": "James",
    "Red of the South": "Red",
    "Clutha / Mata-Au": "Clutha",
    "Ula": "Ulúa",
    "Masi": "Musi",
    "Sittong": "Sittaung",
    "Ngun": "Ngum",
    "Balak": "Barak",
    "Luhit": "Lohit",
    "Mlzes": "Mélèzes",
    "Purificacin": "Purificación",
    "Lule lv": "Lule",
    "Mahäna Nadï": "Mahanadi",
    "Mytinge": "Myitnge",
    "Sapt": "Kosi",
    "R. des Outaouais": "Ottawa",
    "W. Branch Susquehanna": "West Branch Susquehanna",
    "S. Fork Kuskokwim": "South Fork Kuskokwim",
    "S. Fork Republican": "South Fork Republican",
    "Grey / Māwheranui": "Grey",
    "Waiau Toa / Clarence": "Clarence",
    "Batang Indragiri": "Indragiri",
    "Jiparaná": "Ji-Paraná",
    "Paraiba": "Paraíba do Sul",
    "Sanggan He": "Sanggan",
    "Kunene": "Cunene",
    "Drau": "Drava",
    "Prypiat": "Pripyat",
    "Jurua": "Juruá",
    "Pembuang": "Seruyan",
    "Kouilou-Niari": "Niari",
    "Lake Colhué Huapí": "Chico",
    "Iliamna Lake Outlet": "Kvichak",
    "Derung-Nmai": "N'Mai",
}


@dataclass(frozen=True)
class Lines:
    """The vertices of the lines, as a forest."""

    at: Floats
    down: Ints
    name: Texts
    is_mouth: Bools
    source: Ints
    cuts: Ints
    """The surveyed links that the forest leaves out, as pairs of vertices."""

    def extended(self, at: Floats, down: Ints, is_mouth: Bools, source: int) -> "Lines":
        """Return the lines with more vertices, which have no name. `down` counts the old ones first."""
        return Lines(
            np.vstack([self.at, at]),
            np.append(self.down, down),
            np.append(self.name, np.full(len(at), None)),
            np.append(self.is_mouth, is_mouth),
            np.append(self.source, np.full(len(at), source)),
            self.cuts,
        )


def direct_lines(sources: SourceFiles, valleys_m: Raster, coast: KDTree) -> Lines:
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
    surveyed = len(xy)
    lakes = sources.natural_earth("lakes").geometry.to_numpy()
    afloat, afloat_rank, across = across_lakes(lakes, xy, is_end, groups(a, b, surveyed))
    a, b = np.unique(
        np.sort(np.hstack([(a, b), small_gaps(at, is_end, part[chief]), across]), axis=0), axis=1
    )
    xy, rank = np.vstack([xy, afloat]), np.append(rank[chief], afloat_rank)
    at, is_end = to_vectors(*xy.T), np.append(is_end, np.zeros(len(afloat), bool))
    name = np.append(name, np.full(len(afloat), None))
    cost = (distance_km(at[a], at[b]) + 0.01) * 1.8 ** np.maximum(rank[a], rank[b])
    graph = coo_array((cost, (a, b)), shape=(len(xy), len(xy))).tocsr()

    land = shapely.multipolygons(sources.holed_land)
    shapely.prepare(land)
    by_sea = coast.query(at, distance_upper_bound=_SNAP_KM / EARTH_RADIUS_KM)[0] < np.inf
    is_mouth = ~shapely.contains_xy(land, *xy.T) | is_end & by_sea
    is_mouth[surveyed:] = False
    system = groups(a, b, len(xy))
    lowest = largest_in_group(
        system, -valleys_m.smooth(*to_lonlat(at)) - 40 * ~is_end, system.max() + 1
    )
    inland = lowest[np.bincount(system, is_mouth) == 0]
    ends = np.concatenate([np.flatnonzero(is_mouth), inland])
    _, down, _ = dijkstra(graph, False, ends, return_predecessors=True, min_only=True)
    down = np.maximum(down, -1).astype(np.intp)
    used = downstream_of(down, np.arange(len(xy)) < surveyed)
    is_cut = (down[a] != b) & (down[b] != a) & (b < surveyed)
    number = renumbering(used)
    cuts = number[np.column_stack([a, b])[is_cut]]
    source = np.full(used.sum(), NATURAL_EARTH)
    return Lines(at[used], number[down[used]], name[used], is_mouth[used], source, cuts)


def begun_in_lakes(lines: Lines, lakes: Shapes) -> Lines:
    """Return the lines, with each that rises just short of a lake that has no other moved into it."""
    is_head = np.bincount(lines.down + 1, minlength=len(lines.down) + 1)[1:] == 0
    heads = np.flatnonzero(is_head & (lines.down >= 0))
    points = shapely.points(*to_lonlat(lines.at[heads]))
    has_line = lakes_touched(lines.at, lines.down, lines.down >= 0, lakes, LONLAT)
    alone = shapely.buffer(np.delete(lakes, has_line[has_line >= 0]), -_INTO_LAKE_DEG)
    head, lake = shapely.STRtree(alone).query_nearest(points, _SHORT_OF_LAKE_DEG, all_matches=False)
    ways = shapely.shortest_line(alone[lake], points[head])
    at = lines.at.copy()
    at[heads[head]] = to_vectors(*shapely.get_coordinates(ways)[::2].T)
    return replace(lines, at=at)


def groups(a: Ints, b: Ints, size: int) -> Ints:
    """Number the groups of vertices that the links join."""
    return connected_components(
        coo_array((np.ones(len(a), bool), (a, b)), shape=(size, size)), False
    )[1]


def small_gaps(at: Floats, is_end: Bools, part: Ints) -> tuple[Ints, Ints]:
    """Link each loose end to another line that it all but touches."""
    ends = np.flatnonzero(is_end)
    gap, near = KDTree(at).query(at[ends], 16, distance_upper_bound=_SNAP_KM / EARTH_RADIUS_KM)
    other = (gap < np.inf) & (part[np.minimum(near, len(at) - 1)] != part[ends, None])
    found = other.any(axis=1)
    return ends[found], near[found, other[found].argmax(axis=1)]


def across_lakes(
    lakes: Shapes, xy: Floats, is_end: Bools, system: Ints
) -> tuple[Floats, Floats, Ints]:
    """Return a mesh of points over each water where separate lines meet, their ranks, and the links.

    A straight link would cut over capes, and lakes that touch are one water, as a strait is.
    """
    waters = shapely.get_parts(
        shapely.union_all(shapely.buffer(lakes, STEP_DEG * 0.75, quad_segs=2))
    )
    water, node = shapely.STRtree(shapely.points(xy)).query(waters, "contains")
    points, ranks, links, count = [], [], [], len(xy)
    for number in np.unique(water[is_end[node]]):
        here = node[water == number]
        if len(np.unique(system[here])) < 2:
            continue
        west, south, east, north = waters[number].bounds
        mesh = np.mgrid[west:east:STEP_DEG, south:north:STEP_DEG].reshape(2, -1).T
        mesh = mesh[shapely.contains_xy(waters[number], *mesh.T)]
        if not len(mesh):
            continue
        # A line that only passes through is met at one point, so the mesh is no short cut for it.
        ends, passing = here[is_end[here]], here[~np.isin(system[here], system[here[is_end[here]]])]
        gap = KDTree(xy[ends]).query(xy[passing])[0]
        met = largest_in_group(system[passing], -gap, system.max() + 1)
        joined, tree = np.append(ends, passing[met[met >= 0]]), KDTree(mesh)
        links += [
            count + tree.query_pairs(1.5 * STEP_DEG, output_type="ndarray").T,
            np.stack([joined, count + tree.query(xy[joined])[1]]),
        ]
        points.append(mesh)
        # Open water is cheapest, or the way would hug the shore and be drawn there as a river.
        offshore_deg = shapely.distance(shapely.points(mesh), waters[number].boundary)
        ranks.append(
            np.interp(offshore_deg, [STEP_DEG, _OPEN_WATER_DEG], [_SHORE_RANK, _OPEN_WATER_RANK])
        )
        count += len(mesh)
    return np.vstack(points), np.concatenate(ranks), np.hstack(links)
