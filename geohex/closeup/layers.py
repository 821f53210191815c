"""The layers of one hex's close-up. They are an atlas's own, so the same tools read them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.closeup.carried import carried, moved_onto
from geohex.closeup.ground import Ground
from geohex.closeup.nesting import Nest
from geohex.closeup.parent import Parent, numbers
from geohex.closeup.places import passing_places, road_obstacles
from geohex.closeup.rivers import draw_streams, reach_areas_km2
from geohex.core.arrays import largest_in_group, lookup, named
from geohex.core.dice import Dice
from geohex.core.units import KM_PER_MILE, Bools, Ints, Shapes
from geohex.geo.shapes import only, parts_of, points_at
from geohex.geo.sphere import to_lonlat
from geohex.model import terms
from geohex.model.frames import frame
from geohex.model.rules import Rules
from geohex.model.schema import LAYERS
from geohex.pipeline.cultures import culture_of_hex
from geohex.pipeline.layers.climate import climate_columns, climate_table
from geohex.pipeline.layers.hexes import Columns, hex_layer, only_where
from geohex.pipeline.layers.rivers import river_section
from geohex.pipeline.layers.waters import shore_layers
from geohex.stages.land.landscape import Scenery, view_scenery
from geohex.stages.people.hamlet_odds import AUTHORITY, SCATTERED, WILDERNESS
from geohex.stages.water.drainage import river_points
from geohex.stages.water.harbours import grade_harbours

_SPREADS_IN_RANGE = 3.5


def close_up_layers(
    parent: Parent, nest: Nest, ground: Ground, zoomed: list[str], rules: Rules, dice: Dice
) -> dict[str, GeoDataFrame]:
    """Return the layers of one family of subhexes. Of the atlas's points, only `zoomed` hexes'."""
    grid, crs, is_land = ground.grid, ground.grid.tiling.crs, ground.land.surface.is_land
    roads = only(shapely.intersection(ground.ways.roads, nest.outline), 1)
    roads = roads[~shapely.is_empty(roads)]
    has_road = _marking(len(grid), grid.meeting(roads)[1]) & is_land
    places, sites = (
        carried(parent, ground.land, layer, is_land) for layer in ("settlements", "sites")
    )
    paved = shapely.union_all(roads).intersection(nest.outline.buffer(-parent.size / 1000))
    sites = moved_onto(grid, sites, sites["kind"].isin(["crossroads", "bridge", "pass"]), paved)
    crossings = carried(parent, ground.land, "crossings", has_road)
    over_water = paved.intersection(
        shapely.union_all(ground.ways.rivers).buffer(parent.size / 5000)
    )
    crossings = moved_onto(grid, crossings, crossings["kind"].notna(), over_water)
    rapids = carried(parent, ground.land, "rapids", ground.is_river & is_land)
    culture = culture_of_hex(parent.hex, parent.atlas.record, rules)
    passing = passing_places(
        parent,
        nest,
        ground,
        _marking(len(grid), places["cell"]),
        has_road,
        culture,
        rules.close_up,
        dice,
    )
    points = {
        "settlements": pd.concat([places, passing], ignore_index=True),
        "sites": pd.concat(
            [sites, road_obstacles(ground, rules.close_up, dice)], ignore_index=True
        ),
        "rapids": rapids,
        "crossings": crossings,
    }
    habitation = _habitation(parent, ground, points["settlements"])
    has_town = (habitation >= 0) & (habitation < AUTHORITY)
    harbour = grade_harbours(ground.water.shores, has_town, habitation == 0)
    if isinstance(parent.hex["harbour"], str):
        harbour[has_town & (harbour >= 0)] = terms.HARBOURS.index(parent.hex["harbour"])
    land = ground.land.cleared_at(np.flatnonzero((habitation >= 0) & (habitation <= AUTHORITY)))
    columns = _own_columns(parent, nest, ground, points, has_road) | {
        "harbour": named(terms.HARBOURS, harbour),
        "habitation": named(terms.HABITATIONS, habitation),
        **climate_columns(land, _scenery(parent, ground, rules)),
    }
    points = {
        name: rows[rows["hex_id"].isna() | rows["hex_id"].isin(zoomed)].assign(drawn_as="symbol")
        for name, rows in points.items()
    }
    miles = shapely.length(parent.in_metres(roads)) / 1000 / KM_PER_MILE
    return {
        "hexes": hex_layer(land, ground.water, columns, rules),
        "climate": climate_table(land),
        **shore_layers(land, ground.water, harbour, columns["landscape"]),
        "rivers": _rivers(parent, ground, nest.outline, rules, dice),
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


def _scenery(parent: Parent, ground: Ground, rules: Rules) -> Scenery:
    land, water = ground.land, ground.water
    farmed = np.full(len(land.grid), numbers(parent.hex[["farmed_fraction"]])[0])
    spread_ft = (land.terrain.max_ft - land.terrain.min_ft) / _SPREADS_IN_RANGE
    land = replace(land, cover=replace(land.cover, farmed=farmed))
    return view_scenery(land, spread_ft, ground.is_river, water.features["marsh"], rules.landscape)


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
        & (ground.land.cover.type < 3)
        & (is_peopled | ground.grid.beside(habitation < SCATTERED))
    )
    return np.where(ground.land.surface.is_land, np.where(roamed, SCATTERED, habitation), -1)


def _own_columns(
    parent: Parent, nest: Nest, ground: Ground, points: dict[str, pd.DataFrame], has_road: Bools
) -> Columns:
    """Return the columns that a close-up has from its parent, and those that need more digits."""
    grid, is_land = ground.grid, ground.land.surface.is_land
    size, sites, places = len(grid), points["sites"], points["settlements"]
    marks = {
        f"is_{kind}": _marking(size, sites["cell"][sites["kind"] == kind])
        for kind in ("crossroads", "bridge", "pass")
    }
    hamlets = places["cell"][places["kind"].isin(terms.HAMLET_KINDS)].to_numpy(np.intp)
    labels = np.full(size, None)
    labels[grid.inside] = nest.labels
    lon, lat = to_lonlat(grid.centres)
    seasons = (name for name in LAYERS["hexes"].columns if name.endswith("_months"))
    inherited = {
        column: np.full(size, name if isinstance(name := parent.hex.get(column), str) else None)
        for column in ("country", "province", "realm", "named_areas", "culture")
    }
    return (
        marks
        | inherited
        | {
            **{name: np.full(size, parent.hex[name], object) for name in seasons},
            "label": labels,
            "lon": np.round(lon, 7),
            "lat": np.round(lat, 7),
            "drained_km2": np.round(ground.water.drainage.drained_km2, 6),
            "basin": np.full(size, np.nan),
            "has_road": np.any([has_road, *marks.values()], axis=0),
            "ac_count": only_where(is_land, np.bincount(hamlets, minlength=size)),
            "parent_id": np.full(size, parent.tiling.ids(np.array([parent.key]))[0], object),
            "source": named(["dice", "dem"], np.where(is_land, ground.is_measured, -1)),
        }
    )


def _rivers(
    parent: Parent, ground: Ground, outline: shapely.Geometry, rules: Rules, dice: Dice
) -> GeoDataFrame:
    """Return the parent's rivers and the new streams, cut into one row for each subhex."""
    grid, rows = ground.grid, ground.ways.river_rows
    least_km2 = grid.hex_km2 * max(grid.inside.sum() ** 0.4, 2.5)
    is_stream = (
        ground.land.surface.is_land
        & ~ground.is_river
        & (ground.water.drainage.drained_km2 >= least_km2)
    )
    # Rolled streams are unknown to the neighbours, so they must not stray over the border.
    rivers = shapely.intersection(ground.ways.rivers, outline)
    streams, cells = draw_streams(
        grid,
        ground.water.drainage.flows_to,
        ground.water.drainage.drained_km2,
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
        reach_areas_km2(parent, ground.ways, rules.rivers), ground.water.drainage.drained_km2[cells]
    )
    width_yd, depth_ft = river_section(area_km2, rules.rivers)
    width_yd[: len(rows)], depth_ft[: len(rows)] = (
        numbers(rows["width_yd"]),
        numbers(rows["depth_ft"]),
    )
    table = {
        "name": np.append(rows["name"].to_numpy(object, na_value=None), np.full(len(cells), None)),
        "points": np.append(
            numbers(rows["points"]),
            river_points(ground.water.drainage.drained_km2[cells], rules.rivers),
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
    pieces = only(shapely.intersection(lines[line], ground.land.surface.land[cell]), 1)
    drawn = ~shapely.is_empty(pieces)
    columns = {"hex_id": grid.ids[cell[drawn]]} | {
        name: values[line[drawn]] for name, values in table.items()
    }
    return frame("rivers", columns, pieces[drawn], grid.tiling.crs)
