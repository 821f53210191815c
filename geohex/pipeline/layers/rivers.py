"""The layers of running water: the reaches, each linked to the next, their ends and their rapids."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import largest_in_group, lookup, named
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.linked_lines import hair, linked_pieces
from geohex.geo.hydrology.network import YOURS
from geohex.geo.shapes import line_ends, lines_through, middles, only, points_at
from geohex.geo.sphere import distance_km
from geohex.model import terms
from geohex.model.frames import frame
from geohex.model.rules.model import RiverRules
from geohex.stages.land.result import Land
from geohex.stages.water.drainage import (
    CALM,
    Drainage,
    largest_craft,
    river_points,
    runs_dry,
    size_class,
)
from geohex.stages.water.reaches import Courses, course_areas

PASSES = (None, "boats under 20 ft, hauled on ropes upstream", "nothing")
"""What gets through each grade of rapids."""
_MOST_REACH_ID = 10**15 - 1
"""A spreadsheet keeps 15 digits."""


@dataclass(frozen=True)
class _Reaches:
    """The pieces of the courses that lie on the map and outside lakes, in this piece or near it."""

    shapes: Shapes
    line: Ints
    """Indexes into the courses."""
    onward: Ints
    hexes: Ints
    along: Floats
    """Shaped (2, reaches): where each begins and ends on its line, from 0 to 1."""
    height_ft: Floats
    """Of the water at those two ends."""


def river_layers(
    land: Land, water: Drainage, courses: Courses, rules: RiverRules
) -> dict[str, GeoDataFrame]:
    """Return `rivers`, `drainage_points` and `rapids`."""
    reaches = _cut_reaches(land, water, courses)
    rivers = _rivers(land.grid, water, courses, reaches, rules)
    return {
        "rivers": rivers,
        "drainage_points": _drainage_points(land, water, courses, reaches, rules),
        "rapids": _rapids(land.grid, water, rivers),
    }


def _cut_reaches(land: Land, water: Drainage, courses: Courses) -> _Reaches:
    grid, network, crs = land.grid, water.network, land.grid.tiling.crs
    lines = lines_through(courses.at, courses.line, crs)
    line, met = grid.meeting(lines)
    shown = np.unique(line[grid.on_map[met]])
    beyond = grid.polygons[np.unique(met[~grid.on_map[met]])]
    is_certain = network.is_mapped & (network.name.astype(bool) | (network.evidence == YOURS))
    reaches, line, onward = linked_pieces(
        lines[shown],
        network.area_km2[courses.last[shown]],
        is_certain[courses.last[shown]],
        beyond,
        land.coasts.lakes.shapes,
        crs,
    )
    line = shown[line]
    # A stream that belongs to a hex beyond the edge may clip the map.
    hexes, is_guest = courses.hexes[line], ~grid.on_map[courses.hexes[line]]
    edge = np.flatnonzero(grid.on_map & grid.beside(grid.beside(~grid.on_map)))
    if is_guest.any():
        nearest = grid.centres[edge] @ middles(reaches[is_guest], crs).T
        hexes[is_guest] = edge[nearest.argmax(axis=0)]

    ends = np.stack([shapely.get_point(reaches, vertex) for vertex in (0, -1)])
    along = np.round(shapely.line_locate_point(lines[line], ends, normalized=True), 6)
    step_km = distance_km(courses.at[:-1], courses.at[1:]) * (np.diff(courses.line) == 0)
    km = np.append(0, np.cumsum(step_km))[: len(courses.line)] + courses.line
    first, after = (np.searchsorted(courses.line, line, side) for side in ("left", "right"))
    ends_km = km[first] + along * (km[after - 1] - km[first])
    height_m = np.interp(ends_km, km, courses.height_m) if len(line) else ends_km
    return _Reaches(reaches, line, onward, hexes, along, np.round(height_m, 3) / M_PER_FT)


def _rivers(
    grid: Grid, water: Drainage, courses: Courses, reaches: _Reaches, rules: RiverRules
) -> GeoDataFrame:
    """Return the reaches. A hex's own comes first, and has the hex's size and craft."""
    network, crs, line, hexes = water.network, grid.tiling.crs, reaches.line, reaches.hexes
    owner, last, is_side = courses.hexes[line], courses.last[line], courses.is_side[line]
    area_km2, is_main = course_areas(water, courses)
    area_km2, is_main = area_km2[line], is_main[line]
    points = river_points(area_km2, rules)
    width_yd, depth_ft = river_section(area_km2, rules)
    is_wadi = np.where(
        is_side, runs_dry(area_km2, network.wet_share[last], rules), water.is_wadi[owner]
    )
    rapids = np.where(is_side, CALM, water.rapids[owner])
    craft = np.maximum(
        largest_craft(points, rapids, rules), water.port_craft[last] * (rapids <= CALM)
    )
    craft = np.where(is_wadi, 0, craft)
    craft = np.where(is_main & (water.navigation[owner] >= 0), water.navigation[owner], craft)
    order = np.lexsort((-network.area_km2[last], ~is_main, is_side | (hexes != owner), hexes))
    order = order[grid.inside[hexes[order]]]
    number = _reach_ids(reaches.shapes, crs)
    columns = {
        "hex_id": grid.ids[hexes],
        "name": network.name[last],
        "points": points,
        "width_yd": width_yd,
        "depth_ft": depth_ft,
        "navigation": named(terms.NAVIGATIONS, craft),
        "is_wadi": is_wadi,
        "reach_id": number,
        "next_id": lookup(number, reaches.onward, np.nan),
        "drained_km2": np.round(area_km2, 1),
        "stream_order": network.order[last],
        "upper_ft": reaches.height_ft[0],
        "lower_ft": reaches.height_ft[1],
        "evidence": named(terms.COURSE_EVIDENCES, courses.evidence[line]),
    }
    ordered = {name: values[order] for name, values in columns.items()}
    return frame("rivers", ordered, only(reaches.shapes[order], 1), crs)


def _reach_ids(reaches: Shapes, crs: str) -> Floats:
    """Number each reach by its first step, so that it keeps its number on any map of one grid."""
    at, _, (first, _) = line_ends(reaches, crs)
    step = np.round(np.hstack([at[first], at[first + 1]]) * 1e7).astype(np.int64)
    return Dice(0).between(1, _MOST_REACH_ID, "reach", *step.T).astype(float)


def river_section(area_km2: Floats, rules: RiverRules) -> tuple[Floats, Floats]:
    """Return the width in yards and the depth in feet."""
    points = river_points(area_km2, rules)
    starts = np.array([size.points for size in rules.sizes])
    size = size_class(points, rules)
    # Within its class a river widens with its area. The last class spans six doublings.
    doublings = 1 + np.log2(area_km2 / rules.one_point_km2)
    along = np.clip(
        (doublings - starts[size]) / np.maximum(np.diff(starts, append=starts[-1] + 6), 1)[size],
        0,
        1,
    )
    width_yd, depth_ft = (
        spans[size, 0] + along * (spans[size, 1] - spans[size, 0])
        for spans in (
            np.array([s.width_yd for s in rules.sizes]),
            np.array([s.depth_ft for s in rules.sizes]),
        )
    )
    return width_yd, depth_ft


def _drainage_points(
    land: Land, water: Drainage, courses: Courses, reaches: _Reaches, rules: RiverRules
) -> GeoDataFrame:
    grid, network, crs = land.grid, water.network, land.grid.tiling.crs
    first, last = courses.first[reaches.line], courses.last[reaches.line]
    end = network.down[last]
    feeders = np.bincount(network.down[courses.is_drawn], minlength=len(network))[first]
    is_whole = (reaches.along == [[0], [1]]) & ~water.is_in_lake[[first, end]]
    ends = np.stack([shapely.get_point(reaches.shapes, vertex) for vertex in (0, -1)])
    by_lake = np.zeros(len(last), bool)
    cut = np.flatnonzero(~is_whole[1])
    shores = shapely.STRtree(ends[1, cut]).query(land.coasts.lakes.shapes, "dwithin", hair(crs))
    by_lake[cut[shores[1]]] = True
    stops = is_whole[1] & (network.down[end] < 0)
    meeting = np.bincount(reaches.onward[is_whole[1]] + 1, minlength=len(last) + 1)[1:]
    kinds = [
        is_whole[0] & (feeders == 0),
        is_whole[0] & (meeting > 1),
        by_lake | stops & network.is_mouth[end],
        stops & ~network.is_mouth[end],
    ]
    reach, kind = np.nonzero(np.transpose(kinds) & grid.inside[reaches.hexes, None])
    is_lower = (kind >= terms.DRAINAGE_POINTS.index("mouth")).astype(np.intp)
    node = np.where(is_lower, last[reach], first[reach])
    columns = {
        "hex_id": grid.ids[reaches.hexes[reach]],
        "kind": named(terms.DRAINAGE_POINTS, kind),
        "name": network.name[last[reach]],
        "drained_km2": np.round(network.area_km2[node], 1),
        "points": river_points(network.area_km2[node], rules),
        "elev_ft": reaches.height_ft[is_lower, reach],
    }
    order = np.lexsort((kind, -network.area_km2[node], reaches.hexes[reach]))
    ordered = {name: values[order] for name, values in columns.items()}
    return frame("drainage_points", ordered, ends[is_lower, reach][order], crs)


def _rapids(grid: Grid, water: Drainage, rivers: GeoDataFrame) -> GeoDataFrame:
    """Return a point on the drawn river at each known fall, and where each rough stream leaves its hex."""
    hexes = np.flatnonzero(grid.inside & (water.rapids > CALM))
    node = water.rapids_node[hexes]
    at = grid.centres[hexes]
    at[node >= 0] = water.network.at[node[node >= 0]]
    owner = pd.Index(grid.ids[hexes], dtype="string").get_indexer(rivers["hex_id"])
    lines, owner = rivers.geometry.to_numpy()[owner >= 0], owner[owner >= 0]
    ways = shapely.shortest_line(lines, points_at(at, grid.tiling.crs)[owner])
    gap = np.round(shapely.length(ways) / hair(grid.tiling.crs))
    nearest = largest_in_group(owner, -gap, len(hexes))
    hexes, spots = hexes[nearest >= 0], shapely.get_point(ways[nearest[nearest >= 0]], 0)
    columns = {
        "hex_id": grid.ids[hexes],
        "drop_ft": water.drop_ft[hexes],
        "rapids": named(terms.RAPIDS, water.rapids[hexes]),
        "passes": np.array(PASSES, object)[np.where(water.is_wadi, CALM, water.rapids)[hexes]],
        "points": water.points[hexes],
    }
    return frame("rapids", columns, spots, grid.tiling.crs)
