"""From the stages' arrays to the layers of an atlas. The margin is dropped here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup, named
from geohex.core.units import KM_PER_MILE, Floats, Shapes, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import line_ends, points_at
from geohex.geo.sphere import LONLAT, distance_km
from geohex.model import terms
from geohex.model.edits import Edits, positions
from geohex.model.frames import frame
from geohex.model.rules import Rules
from geohex.pipeline.layers.climate import climate_table
from geohex.pipeline.layers.landmarks import feature_layer
from geohex.pipeline.layers.own_places import own_settlements, own_sites
from geohex.pipeline.layers.rivers import river_layers
from geohex.pipeline.layers.waters import shore_layers
from geohex.stages.land.dem_relief import Relief
from geohex.stages.land.landmarks import Landmarks
from geohex.stages.land.result import Land
from geohex.stages.people.lairs import Sites
from geohex.stages.people.result import People
from geohex.stages.travel.crossings import Crossings
from geohex.stages.travel.qhexes import Qhexes
from geohex.stages.travel.road_lines import Roads
from geohex.stages.water.drainage import Drainage, river_points
from geohex.stages.water.reaches import Courses
from geohex.stages.water.result import Water


@dataclass(frozen=True)
class Survey:
    """What the stages found, for the region and its margin."""

    land: Land
    relief: Relief
    water: Water
    courses: Courses
    landmarks: Landmarks
    people: People
    roads: Roads
    crossings: Crossings
    hexes: GeoDataFrame
    landscape: Texts
    lairs: Sites
    qhexes: Qhexes | None
    edits: Edits


def assemble(survey: Survey, rules: Rules) -> dict[str, GeoDataFrame]:
    """Return the rows that belong to the region, in every layer but those of the realms."""
    land, water, people, roads, grid = (
        survey.land,
        survey.water,
        survey.people,
        survey.roads,
        survey.land.grid,
    )
    shores = shore_layers(land, water, people.harbour, survey.landscape)
    layers = {
        "hexes": survey.hexes,
        **shores,
        **river_layers(land, water.drainage, survey.courses, rules.rivers),
        "features": feature_layer(grid, survey.landmarks, shores["lakes"]),
        "settlements": own_settlements(grid, _settlements(grid, people), survey.edits),
        "roads": _roads(grid, roads),
        "crossings": _crossings(grid, survey.crossings),
        "sites": own_sites(grid, _sites(grid, roads, survey.lairs), survey.edits),
        "resources": _resources(grid, people, rules),
        "climate": climate_table(land),
        "borders": _borders(land, water.drainage, roads, rules),
    }
    if survey.qhexes:
        layers["qhexes"] = _qhexes(grid, survey.qhexes, rules)
    return layers


def _settlements(grid: Grid, people: People) -> GeoDataFrame:
    hamlets = people.countryside.hamlets
    towns = people.towns.where(grid.inside[people.towns.hex])
    hamlets = hamlets[grid.inside[hamlets["hex"].to_numpy(np.intp)]]
    of_towns: Mapping[str, Any] = {
        "hex": towns.hex,
        "name": towns.name,
        "population": towns.population,
        "kind": named(terms.CTV_KINDS, towns.kind),
        "population_today": towns.population_today,
        "name_today": towns.name_today,
        "evidence": towns.evidence,
        "also_recorded": towns.also_recorded,
        **{name: x[grid.inside[people.towns.hex]] for name, x in people.town_peoples.items()},
    }
    rows = pd.concat([pd.DataFrame(of_towns), hamlets], ignore_index=True)
    rows["hex_id"] = grid.ids[rows["hex"].to_numpy(np.intp)]
    rows["realm"] = people.realms.names[rows["hex"].to_numpy(np.intp)]
    at = np.concatenate([towns.at, positions(hamlets)])
    return frame(
        "settlements",
        rows.drop(columns=["hex", "number", "lon", "lat"]),
        _kept_points(at, grid.tiling.crs),
        grid.tiling.crs,
    )


def _kept_points(at: Floats, crs: str) -> Shapes:
    """Round to a centimetre, so that a place that the party has seen is read back to the same spot."""
    xy = np.round(shapely.get_coordinates(points_at(at, crs)), 7 if crs == LONLAT else 2)
    return shapely.points(xy)


def _roads(grid: Grid, roads: Roads) -> GeoDataFrame:
    lines, name, is_yours = roads.stretches.lines, roads.stretches.name, roads.stretches.is_yours
    at, line, (first, last) = line_ends(lines, grid.tiling.crs)
    onward = line[:-1] == line[1:]
    km = np.bincount(line[1:][onward], distance_km(at[:-1], at[1:])[onward], len(lines))
    # A stretch that leaves the map ends on a border: name the hex on this side of it.
    columns = {
        "from_hex": lookup(grid.ids, grid.locate(9 * at[first] + at[first + 1]), None),
        "to_hex": lookup(grid.ids, grid.locate(9 * at[last] + at[last - 1]), None),
        "miles": np.round(km / KM_PER_MILE, 1),
        "name": name,
        "rank": named(terms.ROAD_RANKS, roads.stretches.rank),
        "evidence": np.select([is_yours, name.astype(bool)], ["yours", "recorded"], "inferred"),
    }
    return frame("roads", columns, lines, grid.tiling.crs)


def _crossings(grid: Grid, crossings: Crossings) -> GeoDataFrame:
    met, shown = crossings.meetings, grid.inside[crossings.meetings.hex]
    columns = {
        "hex_id": grid.ids[met.hex],
        "kind": named(terms.CROSSINGS, crossings.kind),
        "name": crossings.name,
        "river_name": met.river_name,
        "points": met.points,
        "evidence": np.where(crossings.name.astype(bool), "recorded", "inferred"),
    }
    columns = {name: values[shown] for name, values in columns.items()}
    return frame(
        "crossings", columns, _kept_points(met.at[shown], grid.tiling.crs), grid.tiling.crs
    )


def _sites(grid: Grid, roads: Roads, lairs: Sites) -> GeoDataFrame:
    lattice, wild = roads.borders.lattice, lairs.columns
    rows = np.arange(len(lattice.hexes))
    hub_at = lattice.at[rows, roads.borders.hub]
    meeting = roads.borders.junctions(
        lattice.hexes, roads.sides[lattice.hexes] & roads.borders.can_walk[lattice.hexes]
    )
    summit = np.where(roads.on_road, lattice.height_m, -np.inf).argmax(axis=1)
    summit = np.where(roads.pass_name[lattice.hexes].astype(bool), roads.borders.pass_point, summit)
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
    home = np.concatenate(hexes)
    passes = np.where(kind == "pass", home, -1)
    built: dict[str, Any] = {
        "hex_id": grid.ids[home],
        "kind": kind,
        "name": lookup(roads.pass_name, passes, None),
        "is_secret": [0] * len(at),
    }
    columns = {name: np.append(built.get(name, [None] * len(at)), wild[name]) for name in wild}
    pass_kind = np.append(lookup(roads.pass_kind, passes, -1), np.full(len(lairs.at), -1))
    columns["pass_kind"] = named(terms.PASS_KINDS, pass_kind)
    points = _kept_points(np.concatenate([at, lairs.at]), grid.tiling.crs)
    return frame("sites", columns, points, grid.tiling.crs)


def _resources(grid: Grid, people: People, rules: Rules) -> GeoDataFrame:
    """Those in the region, and those beyond the map's edge that feed a city in it."""
    towns, found = people.towns, people.resources
    shown = grid.inside[np.where(grid.on_map[found.hex], found.hex, towns.hex[found.town])]
    town, kind = found.town[shown], found.kind[shown]
    columns = {
        "hex_id": grid.ids[found.hex[shown]],
        "city": towns.name[town],
        "city_hex_id": grid.ids[towns.hex[town]],
        "kind": named(terms.RESOURCES, kind),
        "population": np.array([rules.economy.people[name] for name in terms.RESOURCES])[kind],
    }
    return frame("resources", columns, points_at(found.at[shown], grid.tiling.crs), grid.tiling.crs)


def _borders(land: Land, drainage: Drainage, roads: Roads, rules: Rules) -> GeoDataFrame:
    """One row for each two neighbours on the map, unless both are wholly water."""
    grid, borders, network = land.grid, roads.borders, drainage.network
    has_land = land.surface.land_fraction > 0
    later = grid.neighbours > np.arange(len(grid))[:, None]
    shown = (
        grid.inside[:, None]
        & grid.on_map[grid.neighbours]
        & (has_land[:, None] | has_land[grid.neighbours])
    )
    hexes, side = np.nonzero(later & shown)
    walk, has_road = borders.can_walk[hexes, side], roads.sides[hexes, side]
    miles, climb_ft, node = (
        np.full(len(hexes), np.nan),
        np.full(len(hexes), np.nan),
        np.full(len(hexes), -1),
    )
    miles[walk], climb_ft[walk], node[walk] = borders.measure(
        grid, drainage, hexes[walk], side[walk]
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


def _qhexes(grid: Grid, qhexes: Qhexes, rules: Rules) -> GeoDataFrame:
    densities = np.array([rules.qhexes.densities[name] for name in terms.HOLDINGS])[qhexes.holds]
    columns = {
        "qhex_id": qhexes.ids,
        "hex_id": lookup(grid.ids, qhexes.hex, None),
        "level": qhexes.level,
        "ground": named(terms.GROUNDS, qhexes.ground),
        "vegetation": named(terms.VEGETATIONS, qhexes.vegetation),
        "holds": named(terms.HOLDINGS, qhexes.holds),
        "person_density": densities[:, 0],
        "beast_density": densities[:, 1],
    }
    return frame("qhexes", columns, qhexes.shapes, grid.tiling.crs)
