"""A build from end to end: read the inputs, run the stages, and make the atlas."""

from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex import __version__
from geohex.core.dice import Dice
from geohex.core.progress import Progress, part_of
from geohex.core.units import KM_PER_MILE, Bools, Texts
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, distortion
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas, Record
from geohex.model.options import BuildOptions
from geohex.model.own_work import columns_of, with_own_work
from geohex.model.years import year_name
from geohex.pipeline.enrich import check_enrichers, enriched
from geohex.pipeline.inputs import Inputs, read_inputs
from geohex.pipeline.layers.assemble import Survey, assemble
from geohex.pipeline.plan import Plan
from geohex.pipeline.realms import generates_realms
from geohex.pipeline.stage_order import margin_hexes, run_stages
from geohex.pipeline.titles import title_of_map
from geohex.pipeline.world import read_world
from geohex.sources.earth import CREDITS
from geohex.store.basis import basis_of_rebuild

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_MAX_DISTORTION = 0.05


def make_atlas(plan: Plan, dem: "Dem | None", progress: Progress) -> Atlas:
    """Carry out a plan."""
    options, rules, dice = plan.options, plan.rules, Dice(plan.options.seed)
    notes, warnings = [*plan.notes, *(dem.notes if dem else [])], []
    check_enrichers(options.enrich, plan.earlier)
    basis = basis_of_rebuild(plan.earlier) if plan.earlier else None
    progress("Reading the world", 0.02)
    margin = margin_hexes(rules, generates_realms(options, dem is None or dem.is_earth))
    grid, world = read_world(plan, margin, dem, dice, part_of(progress, 0.02, 0.15), notes)
    if (bend := distortion(grid)) > _MAX_DISTORTION:
        warnings.append(
            f"At the edge of this map, flat hexes are bent by {bend:.0%}. Use `grid` h3 for true ones."
        )
    inputs = read_inputs(grid, world, dem, plan, notes, warnings)
    survey = run_stages(grid, inputs, rules, dice, part_of(progress, 0.15, 0.85))
    if not (survey.land.surface.is_land & grid.inside).any():
        raise GeohexError(
            f"{plan.region_names[0] or 'That box'} has no land. Choose a region with a shore in it."
        )
    notes += _what_was_used(survey, inputs, options)
    if not np.isin(plan.keys, grid.keys[grid.inside]).all() and plan.earlier:
        notes.append("This world ends where its DEM does, so the map can grow no further there.")
    if len(adrift := _roads_over_water(survey, inputs)):
        warnings.append(
            f"One of your roads runs over open water, in hex {adrift[0]}. Nobody can walk it there."
        )

    progress("Drawing the layers", 0.85)
    layers = assemble(survey, rules)
    shading = survey.shading
    record = Record(
        title=title_of_map(plan, survey, inputs),
        seed=options.seed,
        grid=grid.tiling.describe(),
        rules=rules.model_dump(mode="json"),
        inputs=options.model_dump(mode="json"),
        credits=[*(dem.credits if dem else []), *(CREDITS if world.is_known is None else [])],
        notes=notes,
        warnings=warnings,
        region_names=plan.region_names,
        geohex_version=__version__,
        is_earth=world.is_known is None,
        made=columns_of(layers),
        place_rows=inputs.edits.place_rows(),
        drawn_steps=_drawn_steps(grid, survey.roads.drawn_sides),
    )
    atlas = Atlas(layers, record, lambda: shading, _basis=basis)
    atlas = with_own_work(atlas, plan.earlier) if plan.earlier else atlas
    return enriched(atlas, options.enrich, plan.earlier)


def _drawn_steps(grid: Grid, sides: Bools) -> list[list[int]]:
    hexes, side = np.nonzero(sides & (grid.neighbours > np.arange(len(grid))[:, None]))
    return grid.keys[np.column_stack([hexes, grid.neighbours[hexes, side]])].tolist()


def _roads_over_water(survey: Survey, inputs: Inputs) -> Texts:
    """Return the numbers of the hexes without any land that the user's roads cross."""
    grid = survey.land.grid
    _, hexes = grid.meeting(
        reprojected(shapely.segmentize(inputs.roads.added, 0.05), LONLAT, grid.tiling.crs)
    )
    return grid.tiling.labels(
        grid.keys[hexes[grid.inside[hexes] & (survey.land.surface.land_fraction[hexes] == 0)]]
    )


def _what_was_used(survey: Survey, inputs: Inputs, options: BuildOptions) -> list[str]:
    notes = []
    if survey.qhexes is None:
        if options.qhexes:
            raise GeohexError(
                f"`qhexes` {options.qhexes} is off this map or too large, or the hexes are too "
                "small. Name a province on the map, or leave it out."
            )
        notes.append(
            "It has no qhexes, as its hexes are too small or its land too wide. On a wide map, "
            "`qhexes` PROVINCE makes some."
        )
    if inputs.dem and inputs.dem.is_earth:
        land = survey.land.grid.inside & survey.land.surface.is_land
        covered = np.average(
            survey.relief.heights.covered[land], weights=survey.land.surface.land_fraction[land]
        )
        if covered == 0:
            raise GeohexError(
                f"{inputs.dem.name} covers no land here. Leave the region out, or use another DEM."
            )
        if covered < 0.995:
            notes.append(
                f"The DEM covers {covered:.0%} of the land; bundled heights fill the other {1 - covered:.0%}."
            )
    elif options.land and inputs.dem:
        notes.append("This is another world, whose coast is that of `land`.")
    elif inputs.dem:
        notes.append(
            f"This is another world, with its sea at {options.sea_level or 0:g} in the DEM's units."
        )
    else:
        notes.append(
            "Heights are the bundled ones, sampled every 7 miles. Give `dem` for finer ones."
        )
    if inputs.dem and inputs.dem.longest_pixel_km > survey.land.grid.tiling.hex_km and options.dem:
        notes.append(
            f"The DEM's pixels, {inputs.dem.longest_pixel_km / KM_PER_MILE:.2g} miles across, are "
            "larger than the hexes, so heights were interpolated. A finer DEM would show more."
        )
    if inputs.towns.past:
        notes.append(
            f"The towns and land of {year_name(inputs.towns.past.year)} come from model-labelled tables, "
            "and are approximate. Each settlement's evidence says whether it is on record."
        )
    elif len(inputs.towns.real):
        notes.append(
            "Today's populations chose the towns, which were scaled to pre-industrial sizes. "
            "For those of a year from 500 BC to 1850, give `year`."
        )
    return notes
