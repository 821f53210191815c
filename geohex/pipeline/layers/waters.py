"""The layers that draw water: rivers, rapids, lakes, the coast and the fringes of hexes."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup, named
from geohex.core.units import M_PER_FT, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import gathered, lines_through, only, parts_of, points_at
from geohex.geo.sphere import LONLAT, project, to_vectors
from geohex.model import terms
from geohex.model.frames import frame
from geohex.model.rules.model import RiverRules
from geohex.stages.land.result import Land
from geohex.stages.land.surface import LAKE, LAND, SEA
from geohex.stages.water.drainage import CALM, Drainage, largest_craft, river_points, size_class
from geohex.stages.water.reaches import Courses
from geohex.stages.water.result import Water
from geohex.stages.water.waterline import nearest_neighbour

PASSES = (None, "boats under 20 ft, hauled on ropes upstream", "nothing")
"""What gets through each grade of rapids."""


def shore_layers(land: Land, water: Water, harbour: Ints) -> dict[str, GeoDataFrame]:
    """Return the layers that draw the edge of the land."""
    return {
        "fringes": _fringes(land),
        "lakes": _lakes(land),
        "coast": _coast(land.grid, water, harbour),
    }


def river_layer(land: Land, water: Drainage, courses: Courses, rules: RiverRules) -> GeoDataFrame:
    """Return each hex's reach, without any part that lies under a lake or off the map."""
    grid = land.grid
    shown = grid.inside[courses.hexes][courses.line]
    numbers, line = np.unique(courses.line[shown], return_inverse=True)
    lines, hexes = lines_through(courses.at[shown], line, grid.tiling.crs), courses.hexes[numbers]
    beyond = grid.polygons[(grid.rings_out > 0) & (grid.rings_out <= 3)]
    lines = _cut_out(lines, np.concatenate([land.coasts.lakes.shapes, beyond]))
    parts, row = parts_of(lines, 1)
    is_long = shapely.length(parts) > _hair(grid.tiling.crs)
    lines = gathered(parts[is_long], row[is_long], len(lines), 1)
    lines, hexes = lines[~shapely.is_empty(lines)], hexes[~shapely.is_empty(lines)]

    points = river_points(water.drained_km2[hexes], rules)
    width_yd, depth_ft = river_section(water.drained_km2[hexes], rules)
    on_lake = largest_craft(points, np.full(len(hexes), CALM), rules)
    columns = {
        "hex_id": grid.ids[hexes],
        "name": water.network.name[water.outlet[hexes]],
        "points": points,
        "width_yd": width_yd,
        "depth_ft": depth_ft,
        "navigation": named(
            terms.NAVIGATIONS,
            np.where(water.navigation[hexes] < 0, on_lake, water.navigation[hexes]),
        ),
        "is_wadi": water.is_wadi[hexes],
    }
    return frame("rivers", columns, lines, grid.tiling.crs)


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
    """Return a point where each rough stream leaves its hex."""
    hexes = np.flatnonzero(grid.inside & (water.rapids > CALM))
    at = np.where(
        water.outlet[hexes, None] >= 0,
        np.vstack([water.network.at, np.zeros(3)])[water.outlet[hexes]],
        grid.centres[hexes],
    )
    columns = {
        "hex_id": grid.ids[hexes],
        "drop_ft": water.drop_ft[hexes],
        "rapids": named(terms.RAPIDS, water.rapids[hexes]),
        "passes": np.array(PASSES, object)[water.rapids[hexes]],
        "points": water.points[hexes],
    }
    return frame("rapids", columns, points_at(at, grid.tiling.crs), grid.tiling.crs)


def _lakes(land: Land) -> GeoDataFrame:
    """Return the lakes, cut off at the edge of the map."""
    grid, lakes = land.grid, land.coasts.lakes
    lake, hexes = grid.meeting(lakes.shapes)
    shown, shapes = np.unique(lake[grid.inside[hexes]]), lakes.shapes.copy()
    for number in np.intersect1d(shown, lake[~grid.inside[hexes]]):
        shapes[number] = shapely.intersection(
            shapes[number],
            shapely.union_all(grid.polygons[hexes[(lake == number) & grid.inside[hexes]]]),
        )
    shapes = only(shapes[shown], 2)
    shown, shapes = shown[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]
    columns = {
        "name": lakes.name[shown],
        "level_ft": land.terrain.lake_level_ft[shown],
        "is_seasonal": lakes.is_seasonal[shown],
    }
    return frame("lakes", columns, shapes, grid.tiling.crs)


def _coast(grid: Grid, water: Water, harbour: Ints) -> GeoDataFrame:
    """Return each hex's stretch of waterline. An islet far from any land hex has no access."""
    shore, shores = water.waterline, water.shores
    owner = np.where(lookup(grid.inside, shore.shore_hex, False), shore.shore_hex, shore.hex)
    shown = grid.inside[shore.hex]
    start, end, owner = shore.start[shown], shore.end[shown], owner[shown]
    is_first = np.diff(owner, prepend=-1) != 0
    is_first[1:] |= (start[1:] != end[:-1]).any(axis=1)
    line, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    lines = lines_through(
        np.insert(end, firsts, start[firsts], axis=0),
        np.insert(line, firsts, line[firsts]),
        grid.tiling.crs,
    )
    parts, row = parts_of(lines, 1)
    hexes, number = np.unique(owner[firsts][row], return_inverse=True)
    columns = {
        "hex_id": grid.ids[hexes],
        "shore": named(terms.SHORES, shores.kind[hexes]),
        "coast_access": named(terms.COAST_ACCESSES, shores.access[hexes]),
        "harbour": named(terms.HARBOURS, harbour[hexes]),
    }
    return frame("coast", columns, gathered(parts, number, len(hexes), 1), grid.tiling.crs)


def _fringes(land: Land) -> GeoDataFrame:
    """Return the parts of hexes that differ from their surface. Land takes after the hex beside it."""
    grid, surface, crs = land.grid, land.surface, land.grid.tiling.crs
    lakes = surface.lake_parts.by_hex(len(grid))
    has = {LAND: surface.land_fraction > 0, SEA: surface.sea_fraction > 0, LAKE: surface.lake >= 0}
    capes, bays, meres = (
        np.flatnonzero(grid.inside & mask & (surface.kind != kind)) for kind, mask in has.items()
    )
    # Rounding would leave hairlines of sea where the other parts meet the hex's border.
    others = shapely.buffer([surface.land[bays], lakes[bays]], _hair(crs), join_style="bevel")
    sea = shapely.difference(shapely.difference(grid.polygons[bays], others[0]), others[1])

    x, y = shapely.get_coordinates(shapely.point_on_surface(surface.land[capes])).T
    lon, lat = project(x, y, crs, LONLAT)
    beside = nearest_neighbour(grid, capes, to_vectors(lon, lat), surface.is_land)
    islet_vegetation, islet_m = land.islets(lon, lat)
    vegetation = np.where(beside >= 0, land.cover.vegetation[beside], islet_vegetation)
    land_ft = np.where(beside >= 0, land.terrain.elev_ft[beside], islet_m / M_PER_FT)
    counts = [len(capes), len(bays), len(meres)]
    columns = {
        "hex_id": grid.ids[np.concatenate([capes, bays, meres])],
        "surface": named(terms.SURFACES, np.repeat(list(has), counts)),
        "vegetation": named(
            terms.VEGETATIONS, np.append(vegetation, np.full(len(bays) + len(meres), -1))
        ),
        "elev_ft": np.concatenate(
            [
                land_ft,
                np.full(len(bays), land.coasts.sea_level_m / M_PER_FT),
                land.terrain.lake_level_ft[surface.lake[meres]],
            ]
        ),
    }
    shapes = np.concatenate([surface.land[capes], only(sea, 2), lakes[meres]])
    keep = ~shapely.is_empty(shapes)
    return frame(
        "fringes", {name: values[keep] for name, values in columns.items()}, shapes[keep], crs
    )


def _cut_out(lines: Shapes, polygons: Shapes) -> Shapes:
    if not len(lines) or not len(polygons):
        return lines
    line, polygon = shapely.STRtree(polygons).query(lines, "intersects")
    lines, waiting = lines.copy(), np.arange(len(line))
    while len(waiting):
        cut, first = np.unique(line[waiting], return_index=True)
        lines[cut] = shapely.difference(lines[cut], polygons[polygon[waiting[first]]])
        waiting = np.delete(waiting, first)
    return lines


def _hair(crs: str) -> float:
    """Return about 0.01 mm in the units of `crs`: far more than rounding, and too little to see."""
    return 1e-10 if crs == LONLAT else 1e-5
