"""From the stages' arrays to the layers of an atlas. The margin is dropped here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.arrays import joined, lookup, named
from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.geo.grids.h3 import cells_under
from geohex.geo.shapes import line_ends, points_at
from geohex.geo.sphere import distance_km, to_lonlat
from geohex.model import terms
from geohex.model.edits import Edits, positions
from geohex.model.frames import frame
from geohex.model.rules import Rules
from geohex.pipeline.layers.lairs import wild_sites
from geohex.pipeline.layers.qhexes import qhex_layer
from geohex.pipeline.layers.waters import (
    coast_layer,
    fringe_layer,
    lake_layer,
    rapids_layer,
    river_layer,
)
from geohex.pipeline.stage_order import Survey
from geohex.stages.people.towns import CITY
from geohex.stages.water.coast_access import grade_harbours
from geohex.stages.water.drainage import river_points, size_class


def assemble(survey: Survey, edits: Edits, rules: Rules) -> dict[str, GeoDataFrame]:
    """Return every layer, for the region alone."""
    grid = survey.grid
    harbour = grade_harbours(
        survey.shores, survey.towns.mask(len(grid)), survey.towns.mask(len(grid), CITY)
    )
    given = edits.given_codes(grid, "harbour")
    harbour = np.where((given >= 0) & (harbour >= 0), given, harbour)
    hexes = _hexes(survey, harbour, rules)
    qhexes = {"qhexes": qhex_layer(survey, rules.qhexes)} if survey.has_qhexes.any() else {}
    return {
        "hexes": hexes,
        "fringes": fringe_layer(survey),
        "rivers": river_layer(survey, rules.rivers),
        "rapids": rapids_layer(survey),
        "lakes": lake_layer(survey),
        "coast": coast_layer(survey, harbour),
        "settlements": _settlements(survey),
        "roads": _roads(survey),
        "sites": _sites(survey, *wild_sites(survey, hexes, edits, rules, survey.scatter.dice)),
        "resources": _resources(survey, rules),
        **qhexes,
        "borders": _borders(survey, rules),
    }


def _hexes(survey: Survey, harbour: Ints, rules: Rules) -> GeoDataFrame:
    grid, terrain, water, people = survey.grid, survey.terrain, survey.drainage, survey.people
    shores, cover, roads, tiling = survey.shores, survey.cover, survey.roads, grid.tiling
    is_land = survey.coast.is_land
    is_open = is_land & ~survey.towns.mask(len(grid))
    sizes = rules.rivers.sizes
    size = size_class(water.points, rules.rivers)
    lon, lat = to_lonlat(grid.centres)

    def where(mask: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.where(mask, values, np.array(None if values.dtype == object else np.nan))

    columns = {
        "hex_id": grid.ids,
        "lon": np.round(lon, 6),
        "lat": np.round(lat, 6),
        "surface": named(terms.SURFACES, survey.coast.surface),
        "land_fraction": np.round(survey.coast.land_fraction, 4),
        "elev_ft": terrain.elev_ft,
        "elev_min_ft": terrain.min_ft,
        "elev_max_ft": terrain.max_ft,
        "topography": joined(terrain.labels),
        "flows_to": lookup(grid.ids, water.flows_to, None),
        "drained_km2": np.round(water.drained_km2, 1),
        "basin": where(water.outlet >= 0, lookup(water.network.basin, water.outlet, 0)),
        "river_points": where(is_land, water.points),
        "river_class": named([s.name for s in sizes], np.where(is_land, size, -1)),
        "river_name": where(is_land, lookup(water.network.name, water.outlet, None)),
        "is_wadi": where(is_land, water.is_wadi),
        "drop_ft": water.drop_ft,
        "rapids": named(terms.RAPIDS, water.rapids),
        "navigation": named(terms.NAVIGATIONS, water.navigation),
        "water_features": joined(survey.water_features),
        "shore": named(terms.SHORES, shores.kind),
        "shore_height_ft": shores.height_ft,
        "coast_access": named(terms.COAST_ACCESSES, shores.access),
        "harbour": named(terms.HARBOURS, harbour),
        "vegetation": named(terms.VEGETATIONS, cover.vegetation),
        "vegetation_type": where(is_land, cover.type),
        "farmed_fraction": cover.farmed,
        "has_road": roads.has_road,
        "is_crossroads": roads.is_crossroads,
        "is_bridge": roads.is_bridge,
        "is_pass": roads.is_pass,
        "ctv_distance": where(is_land, people.nearest.distance),
        "ctv_name": where(is_land, lookup(survey.towns.name, people.nearest.town, None)),
        "ctv_hexes": where(is_land, people.nearest.hexes),
        "ac_chance": where(is_open, people.chance),
        "ac_max": where(is_open, people.most),
        "ac_count": where(is_land, people.count),
        "habitation": named(terms.HABITATIONS, people.habitation),
    }
    columns = {name: values[grid.inside] for name, values in columns.items()}
    columns["h3"] = cells_under(tiling, grid.keys[grid.inside])
    columns["label"] = tiling.labels(grid.keys[grid.inside])
    return frame("hexes", columns, grid.polygons[grid.inside], tiling.crs)


def _settlements(survey: Survey) -> GeoDataFrame:
    grid, hamlets = survey.grid, survey.people.hamlets
    towns = survey.towns.where(grid.inside[survey.towns.hex])
    hamlets = hamlets[grid.inside[hamlets["hex"].to_numpy(np.intp)]]
    of_towns: Mapping[str, Any] = {
        "hex": towns.hex,
        "name": towns.name,
        "population": towns.population,
        "kind": named(terms.CTV_KINDS, towns.kind),
        "population_today": towns.population_today,
    }
    rows = pd.concat([pd.DataFrame(of_towns), hamlets], ignore_index=True)
    rows["hex_id"] = grid.ids[rows["hex"].to_numpy(np.intp)]
    at = np.concatenate([towns.at, positions(hamlets)])
    return frame(
        "settlements",
        rows.drop(columns=["hex", "number", "lon", "lat"]),
        points_at(at, grid.tiling.crs),
        grid.tiling.crs,
    )


def _roads(survey: Survey) -> GeoDataFrame:
    grid, lines = survey.grid, survey.roads.lines
    at, line, (first, last) = line_ends(lines, grid.tiling.crs)
    onward = line[:-1] == line[1:]
    km = np.bincount(line[1:][onward], distance_km(at[:-1], at[1:])[onward], len(lines))
    # A stretch that leaves the map ends on a border: name the hex on this side of it.
    columns = {
        "from_hex": lookup(grid.ids, grid.locate(9 * at[first] + at[first + 1]), None),
        "to_hex": lookup(grid.ids, grid.locate(9 * at[last] + at[last - 1]), None),
        "miles": np.round(km / KM_PER_MILE, 1),
    }
    return frame("roads", columns, lines, grid.tiling.crs)


def _sites(survey: Survey, wild: dict[str, np.ndarray], wild_at: Floats) -> GeoDataFrame:
    grid, roads, lattice = survey.grid, survey.roads, survey.borders.lattice
    rows = np.arange(len(lattice.hexes))
    hub_at = lattice.at[rows, survey.borders.hub]
    meeting = survey.borders.junctions(
        lattice.hexes, roads.sides[lattice.hexes] & survey.borders.can_walk[lattice.hexes]
    )
    summit = np.where(roads.on_road, lattice.height_m, -np.inf).argmax(axis=1)
    summit_at = np.where(roads.on_road.any(axis=1, keepdims=True), lattice.at[rows, summit], hub_at)
    kinds: dict[str, tuple[np.ndarray, Floats]] = {
        "crossroads": (roads.is_crossroads, lattice.spread(lattice.at[rows, meeting], np.nan)),
        "bridge": (roads.is_bridge, roads.bridge_at),
        "pass": (roads.is_pass, lattice.spread(summit_at, np.nan)),
    }
    hexes = [np.flatnonzero(mask & grid.inside) for mask, _ in kinds.values()]
    at = np.concatenate(
        [place[found] for (_, place), found in zip(kinds.values(), hexes, strict=True)]
    )
    kind = np.repeat(np.array(list(kinds), object), [len(found) for found in hexes])
    built: dict[str, Any] = {
        "hex_id": grid.ids[np.concatenate(hexes)],
        "kind": kind,
        "is_secret": [0] * len(at),
    }
    columns = {name: np.append(built.get(name, [None] * len(at)), wild[name]) for name in wild}
    points = points_at(np.concatenate([at, wild_at]), grid.tiling.crs)
    return frame("sites", columns, points, grid.tiling.crs)


def _resources(survey: Survey, rules: Rules) -> GeoDataFrame:
    """Those in the region, and those beyond its edge that feed a city in it."""
    grid, towns, found = survey.grid, survey.towns, survey.resources
    shown = grid.inside[found.hex] | grid.inside[towns.hex[found.town]]
    town, kind = found.town[shown], found.kind[shown]
    columns = {
        "hex_id": grid.ids[found.hex[shown]],
        "city": towns.name[town],
        "city_hex_id": grid.ids[towns.hex[town]],
        "kind": named(terms.RESOURCES, kind),
        "population": np.array([rules.economy.people[name] for name in terms.RESOURCES])[kind],
    }
    return frame("resources", columns, points_at(found.at[shown], grid.tiling.crs), grid.tiling.crs)


def _borders(survey: Survey, rules: Rules) -> GeoDataFrame:
    """One row for each two neighbours in the region, unless both are wholly water."""
    grid, borders, network = survey.grid, survey.borders, survey.drainage.network
    has_land = survey.coast.land_fraction > 0
    later = grid.neighbours > np.arange(len(grid))[:, None]
    shown = (
        grid.inside[:, None]
        & grid.inside[grid.neighbours]
        & (has_land[:, None] | has_land[grid.neighbours])
    )
    hexes, side = np.nonzero(later & shown)
    walk, has_road = borders.can_walk[hexes, side], survey.roads.sides[hexes, side]
    miles, climb_ft, node = (
        np.full(len(hexes), np.nan),
        np.full(len(hexes), np.nan),
        np.full(len(hexes), -1),
    )
    miles[walk], climb_ft[walk], node[walk] = borders.measure(
        grid, survey.drainage, hexes[walk], side[walk]
    )
    # The user's road may run over a causeway or a bridge where there is no land.
    miles[has_road & ~walk], climb_ft[has_road & ~walk] = grid.tiling.hex_km / KM_PER_MILE, 0
    points = river_points(lookup(network.area_km2, node, 0), rules.rivers)
    columns = {
        "hex_id": grid.ids[hexes],
        "neighbour_id": grid.ids[grid.neighbours[hexes, side]],
        "can_walk": walk | has_road,
        "can_sail": borders.can_sail[hexes, side],
        "has_road": has_road,
        "miles": np.round(miles, 1),
        "climb_ft": climb_ft,
        "river_points": np.where(node >= 0, points, np.nan),
        "river_name": lookup(network.name, node, None),
    }
    return frame("borders", columns, None, grid.tiling.crs)
