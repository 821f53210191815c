"""The rivers of a close-up: the parent's as a network, and the small streams that feed them."""

import numpy as np
import shapely

from geohex.closeup.lines import Ways
from geohex.closeup.parent import Parent, numbers
from geohex.core.arrays import largest_in_group, lookup
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import MAPPED, RiverNetwork
from geohex.geo.hydrology.trees import accumulate, roots, waves
from geohex.geo.shapes import line_ends, lines_through, points_at, vectors_of
from geohex.geo.sphere import distance_km, normalised
from geohex.model.rules.model import RiverRules
from geohex.stages.water.reaches import draw_reaches


def reach_areas_km2(parent: Parent, ways: Ways, rules: RiverRules) -> Floats:
    """Return what each of the parent's lines drains. A subhex may hold a lesser line beside its own."""
    of_hex = numbers(
        parent.near.set_index("hex_id")["drained_km2"].reindex(ways.river_rows["hex_id"])
    )
    return np.fmin(of_hex, rules.one_point_km2 * 2 ** numbers(ways.river_rows["points"]) - 1)


def parent_network(parent: Parent, ways: Ways, rules: RiverRules) -> RiverNetwork:
    """Return the parent's rivers, joined where one ends on another."""
    lines, rows = ways.rivers, ways.river_rows
    at, line, (first, last) = line_ends(lines, parent.tiling.crs)
    down = np.arange(len(at)) + 1
    down[last] = -1
    xy, starts = shapely.get_coordinates(lines), np.flatnonzero(down >= 0)
    near = parent.tiling.hex_km * 0.01 / parent.unit_m[1]
    segments = shapely.linestrings(np.stack([xy[starts], xy[starts + 1]], axis=1))
    end, met = shapely.STRtree(segments).query(shapely.points(xy[last]), "dwithin", near)
    onward = starts[met] + 1
    fits = (line[onward] != end) & (np.hypot(*(xy[onward] - xy[last][end]).T) > near)
    area_km2 = reach_areas_km2(parent, ways, rules)
    best = largest_in_group(np.where(fits, end, -1), area_km2[line[onward]], len(lines))
    down[last] = lookup(onward, best, -1)
    down[down[roots(down)] >= 0] = -1  # Lines that the user has redrawn may run in a circle.

    hexes = parent.near.set_index("hex_id").reindex(rows["hex_id"])
    source_ft, outlet_ft = (
        np.nan_to_num(numbers(hexes[c]), nan=1e5)[line] for c in ("source_ft", "outlet_ft")
    )
    km = np.append(0, np.cumsum(distance_km(at[:-1], at[1:])))[: len(at)]
    along = (km - km[first][line]) / np.maximum(km[last] - km[first], 1e-9)[line]
    (height_m,) = accumulate(
        down, (source_ft + along * (outlet_ft - source_ft)) * M_PER_FT, by=np.minimum
    )
    area_km2 = area_km2[line]
    for wave in waves(down):
        np.maximum.at(area_km2, down[wave], area_km2[wave] * (1 + 1e-12))
    return RiverNetwork.of(
        at=at,
        down=down,
        area_km2=area_km2,
        height_m=height_m,
        wet_share=1 - numbers(rows["is_wadi"])[line],
        name=rows["name"].to_numpy(object, na_value=None)[line],
        evidence=MAPPED,
        is_mouth=(down < 0)
        & shapely.dwithin(
            shapely.points(xy), ways.water, parent.tiling.hex_km * 30 / parent.unit_m[1]
        ),
    )


def draw_streams(
    grid: Grid,
    flows_to: Ints,
    drained_km2: Floats,
    is_stream: Bools,
    is_river: Bools,
    rivers: Shapes,
    dice: Dice,
) -> tuple[Shapes, Ints]:
    """Return a curve for each stream cell, on to the next or to the river there, and the cells."""
    crs = grid.tiling.crs
    cells = np.flatnonzero(is_stream & (flows_to >= 0))
    lean = (
        dice.between(0, 5, "stream side", grid.keys[cells]),
        dice.uniform("stream lean", grid.keys[cells]),
    )
    at = grid.centres[cells]
    at = normalised(at + 0.4 * lean[1][:, None] * (grid.corners[cells, lean[0]] - at))
    down = np.searchsorted(cells, flows_to[cells])
    ends = np.flatnonzero(
        lookup(cells, np.where(down < len(cells), down, -1), -1) != flows_to[cells]
    )
    end_at, joins = grid.centres[flows_to[cells[ends]]], is_river[flows_to[cells[ends]]]
    if joins.any() and len(rivers):
        links = shapely.shortest_line(
            shapely.multilinestrings(rivers), points_at(end_at[joins] + at[ends[joins]], crs)
        )
        end_at[joins] = vectors_of(links, crs)[::2]
    down[ends] = len(cells) + np.arange(len(ends))
    network = RiverNetwork.of(
        at=np.vstack([at, end_at]),
        down=np.append(down, np.full(len(ends), -1)),
        area_km2=np.append(drained_km2[cells], np.full(len(ends), np.inf)),
        height_m=np.zeros(len(cells) + len(ends)),
    )
    # Smoothing must not pull a stream over the border.
    network = network.smoothed(
        np.append(grid.beside(~grid.inside)[cells], np.ones(len(ends), bool))
    )
    owner = np.append(cells, np.full(len(ends), -1))
    courses = draw_reaches(network, owner, grid.rings_out <= 1, grid.tiling.hex_km / 4)
    return lines_through(courses.at, courses.line, crs), courses.hexes
