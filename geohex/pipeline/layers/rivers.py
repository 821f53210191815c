"""The layers of running water: the reaches, each linked to the next, and their rapids."""

import numpy as np
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup, named
from geohex.core.dice import Dice
from geohex.core.units import Floats, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.linked_lines import linked_pieces
from geohex.geo.shapes import line_ends, lines_through, middles, only, points_at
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
from geohex.stages.water.reaches import Courses

PASSES = (None, "boats under 20 ft, hauled on ropes upstream", "nothing")
"""What gets through each grade of rapids."""
_MOST_REACH_ID = 10**15 - 1
"""A spreadsheet keeps 15 digits."""


def river_layer(land: Land, water: Drainage, courses: Courses, rules: RiverRules) -> GeoDataFrame:
    """Return the reaches, without what lies under a lake or off the map. A hex's own comes first."""
    grid, network, crs = land.grid, water.network, land.grid.tiling.crs
    lines = lines_through(courses.at, courses.line, crs)
    line, met = grid.meeting(lines)
    shown = np.unique(line[grid.on_map[met]])
    beyond = grid.polygons[np.unique(met[~grid.on_map[met]])]
    reaches, line, onward = linked_pieces(
        lines[shown],
        network.area_km2[courses.last[shown]],
        network.is_mapped[courses.last[shown]],
        beyond,
        land.coasts.lakes.shapes,
        crs,
    )
    line = shown[line]
    owner, last, is_side = courses.hexes[line], courses.last[line], courses.is_side[line]
    # A stream that belongs to a hex beyond the edge may clip the map.
    hexes, is_guest = owner.copy(), ~grid.on_map[owner]
    edge = np.flatnonzero(grid.on_map & grid.beside(grid.beside(~grid.on_map)))
    if is_guest.any():
        nearest = grid.centres[edge] @ middles(reaches[is_guest], crs).T
        hexes[is_guest] = edge[nearest.argmax(axis=0)]

    area_km2 = np.where(is_side, network.area_km2[last], water.drained_km2[owner])
    points = river_points(area_km2, rules)
    width_yd, depth_ft = river_section(area_km2, rules)
    is_wadi = np.where(
        is_side, runs_dry(area_km2, network.wet_share[last], rules), water.is_wadi[owner]
    )
    by_size = np.where(is_wadi, 0, largest_craft(points, np.full(len(points), CALM), rules))
    craft = np.where(is_side | (water.navigation[owner] < 0), by_size, water.navigation[owner])
    order = np.lexsort((-network.area_km2[last], is_side | is_guest, hexes))
    order = order[grid.inside[hexes[order]]]
    number = _reach_ids(reaches, crs)
    columns = {
        "hex_id": grid.ids[hexes],
        "name": network.name[last],
        "points": points,
        "width_yd": width_yd,
        "depth_ft": depth_ft,
        "navigation": named(terms.NAVIGATIONS, craft),
        "is_wadi": is_wadi,
        "reach_id": number,
        "next_id": lookup(number, onward, np.nan),
    }
    ordered = {name: values[order] for name, values in columns.items()}
    return frame("rivers", ordered, only(reaches[order], 1), crs)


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


def rapids_layer(grid: Grid, water: Drainage) -> GeoDataFrame:
    """Return a point at each known fall, and where each other rough stream leaves its hex."""
    hexes = np.flatnonzero(grid.inside & (water.rapids > CALM))
    node = water.rapids_node[hexes]
    at = grid.centres[hexes]
    at[node >= 0] = water.network.at[node[node >= 0]]
    columns = {
        "hex_id": grid.ids[hexes],
        "drop_ft": water.drop_ft[hexes],
        "rapids": named(terms.RAPIDS, water.rapids[hexes]),
        "passes": np.array(PASSES, object)[np.where(water.is_wadi, CALM, water.rapids)[hexes]],
        "points": water.points[hexes],
    }
    return frame("rapids", columns, points_at(at, grid.tiling.crs), grid.tiling.crs)
