"""The layers of one hex's close-up. They are an atlas's own, so the same tools read them."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import joined, largest_in_group, lookup, named
from geohex.core.dice import Dice
from geohex.core.units import KM_PER_MILE, Bools, Ints, Shapes
from geohex.geo.grids.h3 import cells_under
from geohex.geo.shapes import only, parts_of, points_at
from geohex.geo.sphere import to_lonlat
from geohex.model import terms
from geohex.model.frames import frame
from geohex.model.rules import Rules
from geohex.model.schema import LAYERS
from geohex.pipeline.closeup.ground import Ground
from geohex.pipeline.closeup.nesting import Nest
from geohex.pipeline.closeup.parent import Parent, numbers
from geohex.pipeline.closeup.places import carried, cells_of, passing_places, road_obstacles
from geohex.pipeline.closeup.rivers import draw_streams, reach_areas_km2
from geohex.pipeline.layers.waters import coast_layer, fringe_layer, lake_layer, river_section
from geohex.stages.people.hamlet_odds import AUTHORITY, SCATTERED, WILDERNESS
from geohex.stages.water.coast_access import grade_harbours
from geohex.stages.water.drainage import grade_rapids, largest_craft, river_points, size_class


def close_up_layers(
    parent: Parent, nest: Nest, ground: Ground, rules: Rules, dice: Dice
) -> dict[str, GeoDataFrame]:
    """Return every layer."""
    grid, crs, is_land = ground.grid, ground.grid.tiling.crs, ground.coast.is_land
    roads = only(shapely.intersection(ground.ways.roads, nest.outline), 1)
    roads = roads[~shapely.is_empty(roads)]
    has_road = _marking(len(grid), grid.meeting(roads)[1]) & is_land
    places, sites = (carried(parent, ground, layer, is_land) for layer in ("settlements", "sites"))
    on_road = np.flatnonzero(
        sites["kind"].isin(["crossroads", "bridge", "pass"]) & bool(len(roads))
    )
    if len(on_road):
        links = shapely.shortest_line(
            shapely.union_all(roads).intersection(nest.outline.buffer(-parent.size / 1000)),
            sites["point"].to_numpy()[on_road],
        )
        on_road, links = on_road[~shapely.is_missing(links)], links[~shapely.is_missing(links)]
        sites.loc[sites.index[on_road], "point"] = shapely.get_point(links, 0)
        sites.loc[sites.index[on_road], "cell"] = cells_of(ground, shapely.get_point(links, 0))
    rapids = carried(parent, ground, "rapids", ground.is_river & is_land)
    passing = passing_places(
        parent, nest, ground, _marking(len(grid), places["cell"]), has_road, rules.close_up, dice
    )
    points = {
        "settlements": pd.concat([places, passing], ignore_index=True),
        "sites": pd.concat(
            [sites, road_obstacles(ground, rules.close_up, dice)], ignore_index=True
        ),
        "rapids": rapids,
    }
    habitation = _habitation(parent, ground, points["settlements"])
    harbour = grade_harbours(
        ground.shores, (habitation >= 0) & (habitation < AUTHORITY), habitation == 0
    )
    hexes = _hexes(parent, nest, ground, points, has_road, habitation, harbour, rules)
    miles = shapely.length(parent.in_metres(roads)) / 1000 / KM_PER_MILE
    return {
        "hexes": hexes,
        "fringes": fringe_layer(ground),
        "rivers": _rivers(parent, ground, nest.outline, rules, dice),
        "lakes": lake_layer(ground),
        "coast": coast_layer(ground, harbour),
        "roads": frame("roads", {"miles": np.round(miles, 2)}, roads, crs),
    } | {
        name: frame(
            name,
            rows.assign(hex_id=grid.ids[rows["cell"].to_numpy(np.intp)]).filter(
                LAYERS[name].columns
            ),
            rows["point"].to_numpy(object),
            crs,
        )
        for name, rows in points.items()
    }


def _marking(size: int, cells: object) -> Bools:
    return np.bincount(np.asarray(cells, np.intp), minlength=size) > 0


def _habitation(parent: Parent, ground: Ground, places: pd.DataFrame) -> Ints:
    size, cells = len(ground.grid), places["cell"].to_numpy(np.intp)
    rank = places["kind"].map(
        {"city": 0, "town": 1, "village": 2, "authority": AUTHORITY, "outpost": AUTHORITY}
    )
    rank = rank.to_numpy(float, na_value=SCATTERED).astype(np.intp)
    habitation = lookup(rank, largest_in_group(cells, -rank, size), WILDERNESS)
    is_peopled = str(parent.hex["habitation"]) in terms.HABITATIONS[:WILDERNESS]
    roamed = (
        (habitation == WILDERNESS)
        & (ground.cover.type < 3)
        & (is_peopled | ground.grid.beside(habitation < SCATTERED))
    )
    return np.where(ground.coast.is_land, np.where(roamed, SCATTERED, habitation), -1)


def _hexes(
    parent: Parent,
    nest: Nest,
    ground: Ground,
    points: dict[str, pd.DataFrame],
    has_road: Bools,
    habitation: Ints,
    harbour: Ints,
    rules: Rules,
) -> GeoDataFrame:
    grid, terrain, shores, is_land = (
        ground.grid,
        ground.terrain,
        ground.shores,
        ground.coast.is_land,
    )
    size, network, outlet = len(grid), ground.rivers.network, ground.rivers.outlet
    sizes = rules.rivers.sizes
    river = river_points(ground.drained_km2, rules.rivers)
    drop_ft = np.maximum(
        np.nan_to_num(terrain.elev_ft - lookup(terrain.elev_ft, ground.flows_to, np.nan)), 0
    )
    # The parent's river has the parent's rapids and no others, whatever the mean of its banks does.
    rapids = np.where(ground.is_river, 0, grade_rapids(drop_ft, rules.rivers))
    rapids[points["rapids"]["cell"].to_numpy(np.intp)] = [
        terms.RAPIDS.index(grade) for grade in points["rapids"]["rapids"]
    ]
    is_wadi = np.where(
        ground.is_river,
        lookup(network.wet_share, outlet, 1) == 0,
        parent.hex["is_wadi"] is np.True_,
    )
    sites, places = points["sites"], points["settlements"]
    lon, lat = to_lonlat(grid.centres)
    features = (
        parent.hex["water_features"] if isinstance(parent.hex["water_features"], str) else None
    )
    on_land = {
        "river_points": river,
        "river_class": named(
            [s.name for s in sizes],
            size_class(river, rules.rivers),
        ),
        "river_name": lookup(network.name, outlet, None),
        "is_wadi": is_wadi,
        "drop_ft": drop_ft,
        "rapids": named(terms.RAPIDS, rapids),
        "navigation": named(
            terms.NAVIGATIONS, np.where(is_wadi, 0, largest_craft(river, rapids, rules.rivers))
        ),
        "water_features": named(
            [features or ""], np.where(ground.is_river & bool(features), 0, -1)
        ),
        "vegetation_type": np.where(
            (habitation >= 0) & (habitation <= AUTHORITY),
            np.minimum(ground.cover.type, 2),
            ground.cover.type,
        ),
        "ac_count": np.bincount(
            places["cell"][places["kind"].isin(["authority", "outpost"])].to_numpy(np.intp),
            minlength=size,
        ),
    }
    columns: dict[str, Any] = {
        name: np.where(is_land, values, None if values.dtype == object else np.nan)
        for name, values in on_land.items()
    } | {
        "hex_id": grid.ids,
        "lon": np.round(lon, 7),
        "lat": np.round(lat, 7),
        "surface": named(terms.SURFACES, ground.coast.surface),
        "land_fraction": np.round(ground.coast.land_fraction, 4),
        "elev_ft": terrain.elev_ft,
        "elev_min_ft": terrain.min_ft,
        "elev_max_ft": terrain.max_ft,
        "topography": joined(terrain.labels),
        "flows_to": lookup(grid.ids, ground.flows_to, None),
        "drained_km2": np.round(ground.drained_km2, 6),
        "shore": named(terms.SHORES, shores.kind),
        "shore_height_ft": shores.height_ft,
        "coast_access": named(terms.COAST_ACCESSES, shores.access),
        "harbour": named(terms.HARBOURS, harbour),
        "vegetation": named(terms.VEGETATIONS, ground.cover.vegetation),
        "habitation": named(terms.HABITATIONS, habitation),
        "parent_id": np.full(size, parent.hex["hex_id"], object),
        "source": named(["dice", "dem"], np.where(is_land, ground.is_measured, -1)),
        **{
            f"is_{kind}": _marking(size, sites["cell"][sites["kind"] == kind])
            for kind in ("crossroads", "bridge", "pass")
        },
    }
    columns["has_road"] = (
        has_road | columns["is_crossroads"] | columns["is_bridge"] | columns["is_pass"]
    )
    columns = {name: values[grid.inside] for name, values in columns.items()}
    columns |= {"label": nest.labels, "h3": cells_under(grid.tiling, grid.keys[grid.inside])}
    return frame("hexes", columns, grid.polygons[grid.inside], grid.tiling.crs)


def _rivers(
    parent: Parent, ground: Ground, outline: shapely.Geometry, rules: Rules, dice: Dice
) -> GeoDataFrame:
    """Return the parent's rivers and the new streams, cut into one row for each subhex."""
    grid, rows = ground.grid, ground.ways.river_rows
    least_km2 = grid.hex_km2 * max(grid.inside.sum() ** 0.4, 2.5)
    is_stream = ground.coast.is_land & ~ground.is_river & (ground.drained_km2 >= least_km2)
    # Rolled streams are unknown to the neighbours, so they must not stray over the border.
    rivers = shapely.intersection(ground.ways.rivers, outline)
    streams, cells = draw_streams(
        grid,
        ground.flows_to,
        ground.drained_km2,
        is_stream,
        ground.is_river,
        parts_of(rivers, 1)[0],
        dice,
    )
    strays = (
        ~ground.is_measured[cells]
        & ~shapely.covers(outline, streams)
        & (shapely.get_type_id(streams) == 1)
    )
    if strays.any():
        ends = [shapely.get_coordinates(shapely.get_point(streams[strays], k)) for k in (0, -1)]
        middles = shapely.get_coordinates(points_at(grid.centres[cells[strays]], grid.tiling.crs))
        streams[strays] = shapely.linestrings(
            np.stack([ends[0], (middles + ends[1]) / 2, ends[1]], axis=1)
        )
    lines: Shapes = np.concatenate([ground.ways.rivers, streams])
    area_km2 = np.append(
        reach_areas_km2(parent, ground.ways, rules.rivers), ground.drained_km2[cells]
    )
    width_yd, depth_ft = river_section(area_km2, rules.rivers)
    width_yd[: len(rows)], depth_ft[: len(rows)] = (
        numbers(rows["width_yd"]),
        numbers(rows["depth_ft"]),
    )
    table = {
        "name": np.append(rows["name"].to_numpy(object, na_value=None), np.full(len(cells), None)),
        "points": np.append(
            numbers(rows["points"]), river_points(ground.drained_km2[cells], rules.rivers)
        ),
        "source": named(
            ["dice", "dem", "atlas"], np.append(np.full(len(rows), 2), ground.is_measured[cells])
        ),
        "width_yd": width_yd,
        "depth_ft": depth_ft,
        "navigation": np.append(
            rows["navigation"].to_numpy(object, na_value=None), np.full(len(cells), "none", object)
        ),
        "is_wadi": np.append(
            numbers(rows["is_wadi"]), np.full(len(cells), parent.hex["is_wadi"] is np.True_)
        ),
    }
    line, cell = grid.meeting(lines)
    line, cell = line[grid.inside[cell]], cell[grid.inside[cell]]
    pieces = only(shapely.intersection(lines[line], ground.coast.land[cell]), 1)
    drawn = ~shapely.is_empty(pieces)
    columns = {"hex_id": grid.ids[cell[drawn]]} | {
        name: values[line[drawn]] for name, values in table.items()
    }
    return frame("rivers", columns, pieces[drawn], grid.tiling.crs)
