"""The map of the program: every stage, in order, with what it needs."""

from dataclasses import replace
from typing import Any

import numpy as np

from geohex.core.dice import Dice
from geohex.core.progress import Progress, part_of
from geohex.core.units import M_PER_FT, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.sphere import to_lonlat
from geohex.model.edits import Edits
from geohex.model.rules import Rules
from geohex.model.world import Falls, RiverPorts, World
from geohex.pipeline.cultures import culture_column, find_cultures, town_peoples
from geohex.pipeline.inputs import Inputs
from geohex.pipeline.layers.assemble import Survey
from geohex.pipeline.layers.climate import climate_columns, season_columns
from geohex.pipeline.layers.hexes import (
    Columns,
    hamlet_columns,
    hex_layer,
    land_columns,
    road_columns,
    town_columns,
    water_columns,
)
from geohex.pipeline.layers.landmarks import landmark_columns
from geohex.stages.house_rules import HouseRuling
from geohex.stages.land.dem_relief import Relief, bin_relief
from geohex.stages.land.landmarks import place_landmarks, with_summits
from geohex.stages.land.landscape import height_spread_ft, view_scenery
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.surface import divide_surface
from geohex.stages.land.topography import shape_terrain
from geohex.stages.land.vegetation import CODE, assign_cover
from geohex.stages.people.countryside import settle
from geohex.stages.people.hamlet_odds import chance_factors, nearest_towns
from geohex.stages.people.lairs import place_lairs, with_seen_sites
from geohex.stages.people.population import count_people
from geohex.stages.people.realms import RINGS_HELD, hold_realms, toll_hexes
from geohex.stages.people.resources import place_resources
from geohex.stages.people.result import People
from geohex.stages.people.town_choice import choose_towns
from geohex.stages.people.towns import CITY, Towns
from geohex.stages.travel.borders import survey_borders
from geohex.stages.travel.crossings import choose_crossings
from geohex.stages.travel.qhex_scatter import Blobs, Scatter
from geohex.stages.travel.qhexes import cut_qhexes
from geohex.stages.travel.road_lines import lay_roads
from geohex.stages.travel.ways import find_legs
from geohex.stages.water.coast_access import measure_shores
from geohex.stages.water.drainage import Drainage, Streams, grade_streams, trace_streams
from geohex.stages.water.falls import BY_HAND, BY_HOUSE_RULE, weigh_evidence
from geohex.stages.water.harbours import (
    GOOD_HARBOUR,
    Overruling,
    coast_evidence,
    grade_harbours,
    overruled,
)
from geohex.stages.water.ports import find_seaports, with_ports
from geohex.stages.water.reaches import draw_rivers
from geohex.stages.water.result import Water
from geohex.stages.water.seasons import reckon_seasons, with_wadis
from geohex.stages.water.waterline import trace_waterline
from geohex.stages.water.wetlands import find_water_features


def run_stages(grid: Grid, inputs: Inputs, rules: Rules, dice: Dice, progress: Progress) -> Survey:
    """Run every stage over the region and its margin."""
    world, edits, seen = inputs.world, inputs.edits, inputs.seen

    land, relief = _land(grid, inputs, rules, part_of(progress, 0, 0.5))
    lattice = relief.lattice
    if inputs.dem is None:
        land = with_summits(land, world.features)

    progress("Tracing rivers", 0.5)
    water = _water(land, relief, world, edits, rules)
    drainage = water.drainage
    landmarks = place_landmarks(land, world.features)
    seasons = reckon_seasons(land, drainage, water.shores, world.climate, rules.climate)
    columns = season_columns(seasons) | landmark_columns(land, landmarks)
    cultures = find_cultures(land, world, rules, dice)
    columns |= culture_column(land, cultures)

    def so_far() -> dict[str, Any]:
        """What a house rule's condition can see."""
        ours = land_columns(land) | water_columns(land, water, rules) | columns
        return (
            _scenery(land, water, lattice, rules) | ours | inputs.earlier_columns | inputs.columns
        )

    house = HouseRuling(rules, len(grid))
    if (ruled := house.codes("rapids", so_far)).max(initial=-1) >= 0:
        drainage = _graded(land, drainage, world, edits, rules, ruled)
        water = replace(water, drainage=drainage)
    courses = draw_rivers(grid, drainage, rules.rivers)
    land, vegetation = house.plant(land, so_far, edits.given_codes(grid, "vegetation"))
    columns |= _scenery(land, water, lattice, rules)

    progress("Placing towns", 0.6)
    towns, renamed = choose_towns(land, water, lattice, inputs.towns, cultures, edits, rules, dice)
    land = land.cleared_at(towns.hex)
    harbour, harbour_evidence = _harbours(
        land, water, towns, inputs, house.codes("harbour", so_far), rules
    )
    nearest = nearest_towns(grid, land.terrain.elev_ft, towns, rules.settlement)
    columns |= town_columns(land, towns, nearest, harbour) | {"harbour_evidence": harbour_evidence}

    progress("Laying roads", 0.65)
    legs = find_legs(grid, land.surface.is_land, inputs.roads.ways)
    borders = survey_borders(land, water, relief, courses, towns, legs, rules)
    roads = lay_roads(land, drainage, courses, towns, borders, legs, inputs.roads, rules)
    crossings = choose_crossings(
        grid, drainage, roads.meetings, towns, roads.is_bridge, inputs.roads.bridges, rules, dice
    )
    columns |= road_columns(roads)

    realms = hold_realms(land, drainage, towns, borders, cultures, inputs.realms, rules, dice)
    takes_tolls = toll_hexes(grid, land.surface.is_land, realms.holder, roads.sides)
    columns |= {"realm": realms.names}

    progress("Settling hamlets", 0.8)
    factors = chance_factors(
        roads.has_road, roads.is_junction, water.shores.kind, land.cover.type, rules.settlement
    )
    factors |= house.hamlet_factors(so_far)
    countryside = settle(
        land,
        towns,
        roads,
        takes_tolls,
        nearest,
        factors,
        cultures,
        edits,
        seen,
        rules.settlement,
        dice,
    )
    columns |= hamlet_columns(land, towns, countryside)
    blobs = Blobs(Scatter(rules.qhexes.miles, dice), world, relief.detail_m, vegetation)
    resources = place_resources(land, drainage, seasons.growing.sum(axis=1), towns, blobs, rules)
    peoples = town_peoples(land, world, towns, realms.names, cultures, rules)
    people = People(towns, harbour, realms, countryside, resources, peoples, renamed)
    columns |= {"population": count_people(land, lattice, world.past, people, rules)}

    progress("Filling the wilds", 0.9)
    columns |= house.listed(so_far)
    hexes = hex_layer(land, water, columns, rules)
    hexes = hexes.assign(**{name: c.array[grid.inside] for name, c in inputs.columns.items()})
    lairs = place_lairs(land, towns, borders.lattice, hexes, cultures, edits, rules, dice)
    lairs = with_seen_sites(grid, lairs, edits, seen)
    qhexes = cut_qhexes(land, people, roads, blobs, inputs.province, rules.qhexes)
    scene = columns["landscape"]
    return Survey(
        land,
        relief,
        water,
        courses,
        landmarks,
        people,
        roads,
        crossings,
        hexes,
        scene,
        lairs,
        qhexes,
        edits,
    )


def _land(grid: Grid, inputs: Inputs, rules: Rules, progress: Progress) -> tuple[Land, Relief]:
    world, edits = inputs.world, inputs.edits
    progress("Cutting the coasts", 0)
    surface = divide_surface(grid, world, inputs.settled_at, rules.surface)
    progress("Measuring heights", 0.4)
    relief = bin_relief(grid, surface, world, inputs.dem, part_of(progress, 0.4, 1))
    given_ft, vegetation = (
        edits.given_numbers(grid, "elev_ft"),
        edits.given_codes(grid, "vegetation"),
    )
    terrain = shape_terrain(grid, surface, world, relief.heights, given_ft, rules)
    sea_ft = world.sea_level_m / M_PER_FT
    cover = assign_cover(grid, relief.lattice, terrain, sea_ft, vegetation, rules.vegetation)
    above_m = np.nan_to_num(terrain.elev_ft - sea_ft) * M_PER_FT
    climate = world.climate.at(*to_lonlat(grid.centres), above_m)
    is_reached = world.past.per_km2 > 0 if world.past else True
    return Land(grid, world, surface, terrain, cover, climate, world.ground_at, is_reached), relief


def _water(land: Land, relief: Relief, world: World, edits: Edits, rules: Rules) -> Water:
    grid, surface, lattice = land.grid, land.surface, relief.lattice
    access = edits.given_codes(grid, "coast_access")
    streams = trace_streams(
        grid, surface, land.coasts.lakes.shapes, land.terrain.elev_ft, relief.rivers, rules.rivers
    )
    streams = with_wadis(streams, land.climate, rules)
    drainage = _graded(land, streams, world, edits, rules)
    features = find_water_features(land, lattice, drainage, rules.rivers)
    waterline = trace_waterline(grid, surface)
    shores = measure_shores(land, waterline, lattice, access, rules.shores, relief.spot_heights)
    return Water(drainage, features, waterline, shores)


def _graded(
    land: Land, streams: Streams, world: World, edits: Edits, rules: Rules, ruled: Ints | int = -1
) -> Drainage:
    """Return the streams with their rapids and craft. `ruled` holds the house rules' rapids, or -1."""
    grid, is_land = land.grid, land.surface.is_land
    falls = world.falls if rules.evidence.enabled else Falls.none()
    evidence = weigh_evidence(
        grid, streams, is_land, falls, edits.given_codes(grid, "rapids"), ruled
    )
    is_ice = land.cover.vegetation == CODE["snowfield"]
    drainage = grade_streams(streams, is_land, is_ice, evidence, rules.rivers)
    return with_ports(grid, drainage, _river_ports(world, rules))


def _harbours(
    land: Land, water: Water, towns: Towns, inputs: Inputs, ruled: Ints, rules: Rules
) -> tuple[Ints, Texts]:
    grid, shores, drainage = land.grid, water.shores, water.drainage
    has_city = towns.mask(len(grid), CITY)
    harbour = grade_harbours(shores, towns.mask(len(grid)), has_city)
    ports = find_seaports(grid, drainage, land.surface.is_land, _river_ports(inputs.world, rules))
    evidence: list[Overruling] = []
    if rules.evidence.enabled:
        points = drainage.points * ~drainage.is_wadi
        evidence = coast_evidence(harbour, shores, points, has_city, rules.shores)
    has_water, given = (
        (harbour >= 0) | ports.astype(bool),
        inputs.edits.given_codes(grid, "harbour"),
    )
    evidence += [
        (np.where(ports.astype(bool), GOOD_HARBOUR, -1), ports),
        (np.where(has_water, ruled, -1), BY_HOUSE_RULE),
        (np.where(has_water, given, -1), BY_HAND),
    ]
    return overruled(harbour, evidence)


def _river_ports(world: World, rules: Rules) -> RiverPorts:
    return world.river_ports if rules.evidence.enabled else RiverPorts.none()


def _scenery(land: Land, water: Water, lattice: Lattice, rules: Rules) -> Columns:
    by_river = (water.drainage.points >= rules.climate.watering_points) & ~water.drainage.is_wadi
    spread_ft, is_marsh = height_spread_ft(lattice), water.features["marsh"]
    return climate_columns(land, view_scenery(land, spread_ft, by_river, is_marsh, rules.landscape))


def margin_hexes(rules: Rules, generates_realms: bool) -> int:
    """Return how far away something can be and still change a hex. `benchmarks/margin.py` tests it."""
    # A road depends on its towns, and on others that it could go by.
    roads = rules.roads.reach_hexes + 6
    # Hamlets depend on the nearest town, and an invented town on its own surroundings.
    towns = rules.settlement.empty_distance + 6
    # A lake's level depends on its furthest shore, and a hex's topography on its neighbours' levels.
    lakes = rules.shores.inland_sea_hexes + 2
    dungeons = rules.wilds.dungeon_far_hexes + rules.wilds.dungeon_spacing_hexes
    # A hex falls to a capital, which has no larger town near it.
    reach = rules.realms.reach_hexes + rules.realms.capital_spacing_hexes
    realms = RINGS_HELD + reach + 4 if generates_realms else 0
    return max(roads, towns, lakes, dungeons, realms)
