"""A build from end to end: read the inputs, run the stages, and make the atlas."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex import __version__
from geohex.core.dice import Dice
from geohex.core.progress import Progress, part_of
from geohex.core.units import Texts
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, distortion, lay_grid
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT, to_vectors
from geohex.model.atlas import Atlas, Record
from geohex.model.edits import Edits, positions, read_edits
from geohex.model.options import BuildOptions
from geohex.model.world import World
from geohex.pipeline.layers.assemble import assemble
from geohex.pipeline.plan import Plan
from geohex.pipeline.stage_order import Sources, Survey, margin_hexes, run_stages
from geohex.sources.earth import CREDITS
from geohex.sources.earth.load import land_heights_m, load_earth
from geohex.sources.regions import find_region
from geohex.stages.land.shading import shade_relief
from geohex.stages.people.user_places import put_ashore
from geohex.stages.travel.road_lines import RoadPlan

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_MAX_DISTORTION = 0.05
_WORLD_KM2 = 400e6


def open_terrain(options: BuildOptions) -> "Dem | None":
    """Return the user's DEM, if the options name one."""
    dem = None
    if options.dem:
        from geohex.sources.dem import open_dem

        dem = open_dem(options, None if options.no_earth else land_heights_m)
    if options.sea_level is not None and (dem is None or dem.is_earth):
        raise GeohexError(
            "`sea_level` floods another world, and Earth's coasts are fixed. Add `no_earth`."
        )
    return dem


def make_atlas(plan: Plan, dem: "Dem | None", progress: Progress) -> Atlas:
    """Carry out a plan."""
    options, rules, dice = plan.options, plan.rules, Dice(plan.options.seed)
    notes, warnings = [*plan.notes, *(dem.notes if dem else [])], []
    progress("Reading the world", 0.02)
    grid, world = _grid_and_world(plan, dem, dice, part_of(progress, 0.02, 0.15))
    if (bend := distortion(grid)) > _MAX_DISTORTION:
        warnings.append(
            f"At the edge of this map, flat hexes are bent by {bend:.0%}. Use `grid` h3 for true ones."
        )
    edits = read_edits(plan.earlier) if plan.earlier else Edits()
    sources = _sources(grid, world, dem, options, edits, warnings)
    survey = run_stages(grid, sources, rules, dice, part_of(progress, 0.15, 0.85))
    if not (survey.coast.is_land & grid.inside).any():
        raise GeohexError(
            f"{plan.title or 'That box'} has no land. Choose a region with a shore in it."
        )
    notes += _what_was_used(survey, sources, options)
    if not np.isin(plan.keys, grid.keys[grid.inside]).all() and plan.earlier:
        notes.append("This world ends where its DEM does, so the map can grow no further there.")
    if len(afloat := _roads_afloat(survey, sources)):
        warnings.append(
            f"One of your roads runs over open water, in hex {afloat[0]}. Nobody can walk it there."
        )

    progress("Drawing the layers", 0.85)
    layers = assemble(survey, sources.edits, rules)
    relief = shade_relief(grid, survey.coast, grid.inside, world.heights_m, survey.relief.detail_m)
    record = Record(
        title=plan.title or _title_from(survey),
        seed=options.seed,
        grid=grid.tiling.describe(),
        rules=rules.model_dump(mode="json"),
        inputs=options.model_dump(mode="json"),
        credits=[*(dem.credits if dem else []), *(CREDITS if world.is_known is None else [])],
        notes=notes,
        warnings=warnings,
        geohex_version=__version__,
        is_earth=world.is_known is None,
    )
    return Atlas(layers, record, lambda: relief)


def _grid_and_world(
    plan: Plan, dem: "Dem | None", dice: Dice, progress: Progress
) -> tuple[Grid, World]:
    keys, margin = plan.keys, margin_hexes(plan.rules)
    if dem is None or dem.is_earth:
        grid = lay_grid(plan.tiling, keys, margin)
        return grid, load_earth(grid)
    from geohex.sources.invented.world import make_world

    other = make_world(
        dem, plan.tiling, (plan.options.sea_level or 0) * dem.metres_per_unit, dice, progress
    )
    if not len(keys := np.intersect1d(keys, other.keys)):
        raise GeohexError(
            f"{dem.name} has no data in that region. Leave the region out to build all of it."
        )
    grid = lay_grid(plan.tiling, keys, margin)
    return grid, replace(other.world, is_known=np.isin(grid.keys, other.keys))


def _sources(
    grid: Grid,
    world: World,
    dem: "Dem | None",
    options: BuildOptions,
    edits: Edits,
    warnings: list[str],
) -> Sources:
    is_earth, given = world.is_known is None, Edits().towns
    if options.places not in (None, "generate"):
        given = _given_places(grid, world, str(options.places), warnings)
    added = edits.roads_added
    if options.roads:
        from geohex.sources.files.shapes import read_lines

        added = np.concatenate([read_lines(options.roads), added])
    ashore = {}
    for name, rows in (("towns", edits.towns), ("hamlets", edits.hamlets)):
        removes = rows["remove"].astype(bool)
        placed = put_ashore(grid, world, rows[~removes], "my_places") if len(rows) else rows
        ashore[name] = pd.concat([rows[removes], placed]).sort_values("row") if len(rows) else rows
    is_usual = options.places is None or options.keep_real_places
    province = find_region(options.qhexes) if options.qhexes else None
    return Sources(
        world,
        dem,
        real_towns=is_earth and is_usual,
        invented_towns=options.places == "generate" or (not is_earth and is_usual),
        given_towns=given,
        roads=RoadPlan(options.roads is None, added, edits.roads_removed),
        edits=replace(edits, towns=ashore["towns"], hamlets=ashore["hamlets"]),
        province=province.shape if province else None,
    )


def _given_places(grid: Grid, world: World, path: str, warnings: list[str]) -> pd.DataFrame:
    from geohex.sources.files.places import read_places

    rows = read_places(path)
    lon, lat = rows["lon"].to_numpy(), rows["lat"].to_numpy()
    is_inside = np.append(grid.inside, False)
    on_map = is_inside[grid.locate(positions(rows))]
    swapped = (
        ~on_map
        & (np.abs(lon) <= 90)
        & is_inside[grid.locate(to_vectors(lat, np.clip(lon, -90, 90)))]
    )
    if swapped.any():
        message = (
            f"{path} row {_listed(rows['row'][swapped])}: latitude and longitude look swapped."
        )
        if not on_map.any():
            raise GeohexError(f"{message} Swap the two columns.")
        warnings.append(f"{message} As given, that is off the map.")
    if (outside := ~on_map & ~swapped).any():
        warnings.append(f"{path} row {_listed(rows['row'][outside])}: off the map.")
    rows = put_ashore(grid, world, rows, path)
    hexes = grid.locate(positions(rows))
    by_size = rows.assign(hex=hexes)[grid.inside[hexes]].sort_values(
        "population", ascending=False, kind="stable"
    )
    if (crowded := by_size.duplicated("hex")).any():
        warnings.append(
            f"{path} row {_listed(by_size['row'][crowded])}: left out for a larger place in its hex."
        )
    return rows


def _title_from(survey: Survey) -> str:
    """Name a box after its largest town."""
    if survey.grid.inside.sum() * survey.grid.hex_km2 > _WORLD_KM2:
        return "The World"
    towns = survey.towns.where(survey.grid.inside[survey.towns.hex])
    return f"The lands of {towns.name[towns.population.argmax()]}" if len(towns) else "The wilds"


def _roads_afloat(survey: Survey, sources: Sources) -> Texts:
    """Return the numbers of the hexes without any land that the user's roads cross."""
    grid = survey.grid
    _, hexes = grid.meeting(
        reprojected(shapely.segmentize(sources.roads.added, 0.05), LONLAT, grid.tiling.crs)
    )
    return grid.tiling.labels(
        grid.keys[hexes[grid.inside[hexes] & (survey.coast.land_fraction[hexes] == 0)]]
    )


def _listed(rows: pd.Series) -> str:
    return ", ".join(map(str, rows[:8])) + (f" and {len(rows) - 8} more" if len(rows) > 8 else "")


def _what_was_used(survey: Survey, sources: Sources, options: BuildOptions) -> list[str]:
    notes = []
    if not survey.has_qhexes.any():
        if options.qhexes:
            raise GeohexError(
                f"`qhexes` {options.qhexes} is off this map or too large, or the hexes are too "
                "small. Name a province on the map, or leave it out."
            )
        notes.append(
            "It has no qhexes, as its hexes are too small or its land too wide. On a wide map, "
            "`qhexes` PROVINCE makes some."
        )
    if sources.dem and sources.dem.is_earth:
        land = survey.grid.inside & survey.coast.is_land
        covered = np.average(
            survey.relief.heights.covered[land], weights=survey.coast.land_fraction[land]
        )
        if covered == 0:
            raise GeohexError(
                f"{sources.dem.name} covers no land here. Leave the region out, or use another DEM."
            )
        if covered < 0.995:
            notes.append(
                f"The DEM covers {covered:.0%} of the land; bundled heights fill the other {1 - covered:.0%}."
            )
    elif sources.dem:
        notes.append(
            f"This is another world, with its sea at {options.sea_level or 0:g} in the DEM's units."
        )
    else:
        notes.append(
            "Heights are the bundled ones, sampled every 7 miles. Give `dem` for finer ones."
        )
    if sources.real_towns:
        notes.append(
            "Today's populations chose the towns, which were scaled to pre-industrial sizes."
        )
    return notes
