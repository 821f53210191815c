"""The map of the program: every stage, in order."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex.core.dice import Dice
from geohex.core.progress import Progress, part_of
from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, M_PER_FT, Bools
from geohex.geo.grids.grid import Grid
from geohex.geo.sphere import to_lonlat
from geohex.model.edits import Edits, positions
from geohex.model.rules import Rules
from geohex.model.world import Places, World
from geohex.stages.land.dem_relief import Relief, bin_relief
from geohex.stages.land.surface import Coast, divide_surface
from geohex.stages.land.topography import Terrain, shape_terrain
from geohex.stages.land.vegetation import Cover, assign_cover
from geohex.stages.people import towns as ctv
from geohex.stages.people.countryside import People, settle
from geohex.stages.people.dungeons import fill_gaps, pull_of
from geohex.stages.people.place_names import REACH_HEXES, make_names
from geohex.stages.people.resources import Resources, place_resources
from geohex.stages.people.towns import Towns
from geohex.stages.people.user_places import amend_towns, places_from
from geohex.stages.travel.borders import Borders, survey_borders
from geohex.stages.travel.qhex_scatter import Land, Scatter
from geohex.stages.travel.road_lines import RoadPlan, Roads, lay_roads
from geohex.stages.water.coast_access import Shores, measure_shores
from geohex.stages.water.drainage import Drainage, trace_drainage
from geohex.stages.water.reaches import Courses, assign_reaches, draw_reaches
from geohex.stages.water.waterline import Shoreline, trace_shoreline
from geohex.stages.water.wetlands import find_water_features

if TYPE_CHECKING:
    from geohex.sources.dem import Dem


@dataclass(frozen=True)
class Sources:
    """All that was read from files."""

    world: World
    dem: "Dem | None"
    real_towns: bool
    invented_towns: bool
    given_towns: pd.DataFrame
    roads: RoadPlan
    edits: Edits
    province: shapely.Geometry | None = None
    """In degrees, the only part that gets qhexes."""


@dataclass(frozen=True)
class Survey:
    """What every stage found, for the region and its margin."""

    grid: Grid
    world: World
    coast: Coast
    shoreline: Shoreline
    relief: Relief
    terrain: Terrain
    drainage: Drainage
    courses: Courses
    water_features: dict[str, Bools]
    shores: Shores
    cover: Cover
    towns: Towns
    borders: Borders
    roads: Roads
    people: People
    has_dungeon: Bools
    scatter: Scatter
    land: Land
    resources: Resources
    has_qhexes: Bools


def margin_hexes(rules: Rules) -> int:
    """Return how far away something can be and still change a hex."""
    roads = (
        2 * rules.roads.reach_hexes + 3
    )  # A lane depends on a highway, which depends on its towns.
    towns = rules.settlement.empty_distance + 8  # An invented town looks at its own surroundings.
    return max(roads, towns, rules.shores.inland_sea_hexes + 3, REACH_HEXES + 2)


def run_stages(
    grid: Grid, sources: Sources, rules: Rules, dice: Dice, progress: Progress
) -> Survey:
    """Run every stage over the region and its margin."""
    world, edits = sources.world, sources.edits
    real = ctv.dominant(world.places, grid.tiling.hex_km, rules.towns)

    progress("Cutting the coasts", 0.0)
    coast = divide_surface(grid, world, _settled_at(sources, real, rules), rules.surface)
    shoreline = trace_shoreline(grid, coast)
    progress("Measuring heights", 0.2)
    relief = bin_relief(grid, coast, world, sources.dem, part_of(progress, 0.2, 0.5))
    lattice = relief.lattice
    terrain = shape_terrain(
        grid, coast, world, relief.heights, edits.given_numbers(grid, "elev_ft"), rules
    )

    progress("Tracing rivers", 0.5)
    rapids, vegetation, access = (
        edits.given_codes(grid, c) for c in ("rapids", "vegetation", "coast_access")
    )
    drainage = trace_drainage(grid, coast, terrain.elev_ft, relief.rivers, rapids, rules.rivers)
    reaches = assign_reaches(drainage)
    courses = draw_reaches(drainage.network, reaches, grid.rings_out <= 3)
    shores = measure_shores(grid, coast, shoreline, lattice, terrain, world, access, rules.shores)
    cover = assign_cover(
        grid, lattice, terrain, world.sea_level_m / M_PER_FT, vegetation, rules.vegetation
    )
    features = find_water_features(grid, coast, lattice, terrain, drainage, cover, rules.rivers)

    progress("Placing towns", 0.65)
    towns = ctv.real_towns(
        grid, coast.is_land, real if sources.real_towns else Places.none(), rules.towns
    )
    if sources.invented_towns:
        pull = pull_of(grid, edits.dungeons, rules.wilds)
        towns = ctv.invent_towns(
            grid, lattice, drainage, features["delta"], shores, cover, pull, rules.towns, dice
        )
    towns = towns.under(
        ctv.given_towns(grid, coast.is_land, places_from(sources.given_towns), rules.towns)
    )
    towns = amend_towns(grid, coast, towns, edits.towns, rules.towns)
    if not towns.name.astype(bool).all():
        towns = ctv.named(
            towns, make_names(grid, Places.none(), towns.hex, np.full(len(towns), -1), dice)
        )
    cover = cover.cleared_at(towns.hex)

    progress("Laying roads", 0.7)
    borders = survey_borders(
        grid, coast, shoreline, lattice, drainage, reaches >= 0, cover, towns, rules
    )
    roads = lay_roads(
        grid,
        coast,
        terrain.elev_ft,
        drainage,
        courses,
        towns,
        borders,
        sources.roads,
        rules.roads,
    )
    progress("Settling hamlets", 0.9)
    people = settle(
        grid,
        coast,
        lattice,
        terrain,
        shores,
        cover,
        towns,
        borders,
        roads,
        world.places,
        edits,
        rules.settlement,
        dice,
    )
    scatter, land = Scatter(rules.qhexes.miles, dice), Land(world, relief.detail_m, vegetation)
    return Survey(
        grid,
        world,
        coast,
        shoreline,
        relief,
        terrain,
        drainage,
        courses,
        features,
        shores,
        cover,
        towns,
        borders,
        roads,
        people,
        fill_gaps(grid, coast.is_land, towns, edits.dungeons, rules.wilds, dice),
        scatter,
        land,
        place_resources(grid, coast, drainage, cover, towns, scatter, land, rules),
        _qhexed(grid, coast, sources.province, rules),
    )


def _qhexed(grid: Grid, coast: Coast, province: shapely.Geometry | None, rules: Rules) -> Bools:
    """Return the hexes that get qhexes. If hexes are too small, the margin cannot hold a blob."""
    chosen = grid.inside & (coast.land_fraction > 0)
    if province is not None:
        near = shapely.points(*to_lonlat(grid.centres[chosen]))
        shapely.prepare(province)
        chosen[chosen] = shapely.dwithin(province, near, grid.tiling.hex_km / KM_PER_DEGREE)
    square_miles = coast.land_fraction[chosen].sum() * grid.hex_km2 / KM_PER_MILE**2
    fits = grid.tiling.hex_km >= rules.qhexes.miles * KM_PER_MILE / 4
    return chosen & fits & (square_miles <= rules.qhexes.max_square_miles)


def _settled_at(sources: Sources, real: Places, rules: Rules) -> np.ndarray:
    """Return the positions whose hexes must be land, however little of it they have."""
    places, edits = sources.world.places, sources.edits
    large = places.at[places.population >= rules.surface.place_population]
    founded = edits.towns[~edits.towns["remove"].astype(bool)]
    own = [positions(rows) for rows in (sources.given_towns, founded, edits.hamlets)]
    return np.concatenate([large, real.at, *own])
