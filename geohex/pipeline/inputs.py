"""Reading all that a build starts from: the user's files and their edits."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats
from geohex.geo.grids.grid import Grid
from geohex.geo.planets import Planet
from geohex.model.edits import Edits, positions
from geohex.model.layer_option import layer_columns
from geohex.model.options import GENERATE, BuildOptions
from geohex.model.seen import Seen
from geohex.model.world import Features, Past, Places, Ways, World
from geohex.pipeline.plan import Plan
from geohex.pipeline.realms import plan_realms
from geohex.pipeline.remarks import Remarks
from geohex.pipeline.user_work import UserWork
from geohex.pipeline.world import open_terrain, read_own_shapes
from geohex.sources.earth.ways import load_ways
from geohex.sources.regions import find_region, region_of
from geohex.stages.people.realms import RealmPlan
from geohex.stages.people.town_choice import TownPlan
from geohex.stages.people.towns import dominant
from geohex.stages.people.user_places import places_from, put_ashore
from geohex.stages.travel.road_lines import RoadPlan

if TYPE_CHECKING:
    from geohex.sources.dem import Dem


@dataclass(frozen=True)
class Inputs:
    """The options of a build, and all that was read from its files."""

    options: BuildOptions
    world: World
    dem: "Dem | None"
    towns: TownPlan
    settled_at: Floats
    """The positions whose hexes must be land, however little of it they have."""
    roads: RoadPlan
    realms: RealmPlan
    edits: Edits
    seen: Seen
    province: shapely.Geometry | None
    """In degrees, the only part that gets qhexes."""
    columns: dict[str, pd.Series]
    """The columns of the option `layer`, for every hex of the grid and its margin."""
    earlier_columns: dict[str, pd.Series]
    """For house rules, the columns that the user or an enricher gave the atlas that is rebuilt."""


def check_inputs(options: BuildOptions) -> None:
    """Open every input, so that a fault in one is found before anything is built."""
    from geohex.sources.columns.binning import open_layer
    from geohex.sources.dem.thematic import open_thematic
    from geohex.sources.files.features import are_vectors, read_shapes
    from geohex.sources.files.places import read_places
    from geohex.sources.files.realms import read_realms
    from geohex.sources.files.shapes import read_lines

    region_of(options)
    read_own_shapes(options, open_terrain(options))
    for path in options.place_files:
        read_places(path, year=options.year)
    if options.realm_files:
        read_realms(options.realm_files, options.year, None, [])
    for path in options.roads:
        read_lines(path)
    for column in layer_columns(options.layer):
        open_layer(column, None)
    if options.cover and are_vectors(options.cover, "cover"):
        read_shapes(options.cover, "cover", 2)
    elif options.cover:
        open_thematic(options.cover, "cover", None)


def read_inputs(
    grid: Grid, world: World, dem: "Dem | None", plan: Plan, work: UserWork, remarks: Remarks
) -> Inputs:
    """Read the user's files, and fit their edits to this grid."""
    options, edits, seen, warnings = plan.options, work.edits, work.seen, remarks.warnings
    is_earth, given = world.is_known is None, Edits().towns
    planet = dem.planet if dem else None
    if options.place_files:
        from geohex.pipeline.given_places import given_places

        given = given_places(grid, world, options.place_files, options.year, planet, warnings)
    added = edits.roads_added
    if options.roads:
        from geohex.sources.files.shapes import read_lines

        added = np.concatenate([*(read_lines(path, planet) for path in options.roads), added])
    ashore = {}
    for name, rows in (("towns", edits.towns), ("hamlets", edits.hamlets)):
        removes = rows["remove"].astype(bool)
        placed = put_ashore(grid, world, rows[~removes], "my_places") if len(rows) else rows
        ashore[name] = pd.concat([rows[removes], placed]).sort_values("row") if len(rows) else rows
    is_usual = not options.places or options.keep_real_places
    province = find_region(options.qhexes) if options.qhexes else None
    edits = replace(edits, towns=ashore["towns"], hamlets=ashore["hamlets"])
    real = dominant(world.places, grid.tiling.hex_km, plan.rules.towns)
    large = world.places.population >= plan.rules.surface.place_population
    founded = edits.towns[~edits.towns["remove"].astype(bool)]
    own = [positions(rows) for rows in (given, founded, edits.hamlets, seen.towns, seen.hamlets)]
    if past := world.past:
        # Most recorded towns stand on a site of today's, which is ashore already.
        is_placed = past.recorded["population_today"].notna() | (past.recorded["population"] == 0)
        others = put_ashore(grid, world, past.recorded[~is_placed], None)
        past = replace(past, recorded=pd.concat([past.recorded[is_placed], others]).sort_index())
        own.append(positions(past.recorded.query("population > 0")))
    return Inputs(
        options,
        replace(world, climate=world.climate.warmed(plan.rules.climate.warmer_c)),
        dem,
        TownPlan(
            real=real if is_usual else Places.none(),
            past=past if is_usual else None,
            invent=GENERATE in options.places or (not is_earth and is_usual),
            given=places_from(given),
            seen=seen,
        ),
        settled_at=np.concatenate([world.places.at[large], real.at, *own]),
        roads=_with_record(
            RoadPlan(not options.roads, added, edits.roads_removed, seen),
            past if is_usual else None,
            is_earth and plan.rules.evidence.enabled,
        ),
        realms=plan_realms(plan, work.realms, is_earth, planet, remarks.notes),
        edits=edits,
        seen=seen,
        province=province.shape if province else None,
        earlier_columns={name: values.reindex(grid.ids) for name, values in work.columns.items()},
        columns=_bin_layers(options, grid, planet, remarks),
    )


def _bin_layers(
    options: BuildOptions, grid: Grid, planet: Planet | None, remarks: Remarks
) -> dict[str, pd.Series]:
    if not options.layer:
        return {}
    from geohex.sources.columns.binning import bin_layer

    lacking = None if grid.whole_map is None else remarks.lacking
    return {
        column.name: bin_layer(column, grid, planet, remarks.notes, lacking)
        for column in layer_columns(options.layer)
    }


def _with_record(roads: RoadPlan, past: Past | None, has_evidence: bool) -> RoadPlan:
    """Return the plan with the Earth's passes and, in a year, its roads and bridges."""
    roads = replace(roads, is_paved=past.has_roads if past else True)
    if not has_evidence:
        return roads
    ways = load_ways(past.year if past else None) if roads.generate else Ways.none()
    return replace(roads, ways=ways, bridges=past.bridges if past else Features.none())
