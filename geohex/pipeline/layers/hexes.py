"""The `hexes` layer, of an atlas or a close-up. Each array runs over the grid and its margin."""

import numpy as np
from geopandas import GeoDataFrame

from geohex.core.arrays import joined, lookup, named
from geohex.core.units import Bools, Ints
from geohex.geo.grids.h3 import cells_under
from geohex.geo.sphere import to_lonlat
from geohex.model import terms
from geohex.model.frames import frame
from geohex.model.rules import Rules
from geohex.stages.land.result import Land
from geohex.stages.people.countryside import Countryside
from geohex.stages.people.hamlet_odds import Nearest
from geohex.stages.people.towns import Towns
from geohex.stages.travel.road_lines import Roads
from geohex.stages.water.drainage import find_basins, size_class
from geohex.stages.water.result import Water

Columns = dict[str, np.ndarray]


def hex_layer(land: Land, water: Water, others: Columns, rules: Rules) -> GeoDataFrame:
    """Return the region's hexes, with the columns of the land, of the water and `others`."""
    grid, tiling = land.grid, land.grid.tiling
    columns = land_columns(land) | water_columns(land, water, rules) | others
    keys = grid.keys[grid.inside]
    names = {"h3": cells_under(tiling, keys), "label": tiling.labels(keys)}
    inside = {name: values[grid.inside] for name, values in columns.items()}
    return frame("hexes", names | inside, grid.polygons[grid.inside], tiling.crs)


def land_columns(land: Land) -> Columns:
    surface, terrain, cover = land.surface, land.terrain, land.cover
    lon, lat = to_lonlat(land.grid.centres)
    return {
        "hex_id": land.grid.ids,
        "lon": np.round(lon, 6),
        "lat": np.round(lat, 6),
        "surface": named(terms.SURFACES, surface.kind),
        "land_fraction": np.round(surface.land_fraction, 4),
        "elev_ft": terrain.elev_ft,
        "elev_min_ft": terrain.min_ft,
        "elev_max_ft": terrain.max_ft,
        "topography": joined(terrain.labels),
        "vegetation": named(terms.VEGETATIONS, cover.vegetation),
        "vegetation_type": only_where(surface.is_land, cover.type),
        "farmed_fraction": cover.farmed,
    }


def water_columns(land: Land, water: Water, rules: Rules) -> Columns:
    is_land, streams, shores = land.surface.is_land, water.drainage, water.shores
    size = size_class(streams.points, rules.rivers)
    return {
        "flows_to": lookup(land.grid.ids, streams.flows_to, None),
        "drained_km2": np.round(streams.drained_km2, 1),
        "basin": find_basins(land.grid, streams, is_land),
        "river_points": only_where(is_land, streams.points),
        "river_class": named(
            [s.name for s in rules.rivers.sizes], np.where(streams.points > 0, size, -1)
        ),
        "river_name": only_where(is_land, lookup(streams.network.name, streams.outlet, None)),
        "is_wadi": only_where(is_land, streams.is_wadi),
        "drop_ft": streams.drop_ft,
        "rapids": named(terms.RAPIDS, streams.rapids),
        "rapids_evidence": streams.rapids_evidence,
        "navigation": named(terms.NAVIGATIONS, streams.navigation),
        "navigation_evidence": streams.navigation_evidence,
        "water_features": joined(water.features),
        "shore": named(terms.SHORES, shores.kind),
        "shore_height_ft": shores.height_ft,
        "coast_access": named(terms.COAST_ACCESSES, shores.access),
        "shelter": named(terms.SHELTERS, shores.shelter),
    }


def road_columns(roads: Roads) -> Columns:
    return {
        "has_road": roads.has_road,
        "road_name": roads.road_name,
        "is_crossroads": roads.is_crossroads,
        "is_bridge": roads.is_bridge,
        "is_pass": roads.is_pass,
        "pass_kind": named(terms.PASS_KINDS, roads.pass_kind),
        "pass_name": roads.pass_name,
    }


def town_columns(land: Land, towns: Towns, nearest: Nearest, harbour: Ints) -> Columns:
    is_land = land.surface.is_land
    return {
        "harbour": named(terms.HARBOURS, harbour),
        "ctv_distance": only_where(is_land, nearest.distance),
        "ctv_name": only_where(is_land, lookup(towns.name, nearest.town, None)),
        "ctv_hexes": only_where(is_land, nearest.hexes),
    }


def hamlet_columns(land: Land, towns: Towns, country: Countryside) -> Columns:
    is_land = land.surface.is_land
    is_open = is_land & ~towns.mask(len(is_land))
    return {
        "ac_chance": only_where(is_open, country.chance),
        "ac_max": only_where(is_open, country.most),
        "ac_count": only_where(is_land, country.count),
        "habitation": named(terms.HABITATIONS, country.habitation),
    }


def only_where(mask: Bools, values: np.ndarray) -> np.ndarray:
    """Return the values, with NULL outside the mask."""
    return np.where(mask, values, np.array(None if values.dtype == object else np.nan))
