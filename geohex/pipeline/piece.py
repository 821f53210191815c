"""Building one piece of a map. A map of ordinary size is a single piece."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.dice import Dice
from geohex.core.progress import Progress, part_of
from geohex.core.units import KM_PER_MILE, Bools, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.raster import Raster
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.realms import Realm
from geohex.model.record import Renamed, RoadSteps
from geohex.model.years import year_name
from geohex.pipeline.inputs import Inputs, read_inputs
from geohex.pipeline.layers.assemble import Survey, assemble
from geohex.pipeline.layers.lake_links import lake_ends, through_lakes
from geohex.pipeline.plan import Plan
from geohex.pipeline.realms import generates_realms
from geohex.pipeline.remarks import Remarks
from geohex.pipeline.seen_ground import with_seen_ground
from geohex.pipeline.stage_order import margin_hexes, run_stages
from geohex.pipeline.titles import secret_names
from geohex.pipeline.user_work import UserWork
from geohex.pipeline.world import read_world
from geohex.stages.land.shading import shade_relief

if TYPE_CHECKING:
    from geohex.sources.dem import Dem


@dataclass(frozen=True)
class Findings:
    """What a piece adds to the record of the whole map."""

    remarks: Remarks
    realms: list[Realm]
    secret_names: dict[str, bool]
    road_steps: RoadSteps
    renamed: list[Renamed]
    land_hexes: float
    covered_hexes: float
    """How much of that land a DEM of the Earth covers."""


@dataclass(frozen=True)
class Piece:
    """The rows that belong to the piece's hexes. Realms are drawn later, over the whole map."""

    grid: Grid
    layers: dict[str, GeoDataFrame]
    findings: Findings
    lakes: np.ndarray
    """The shapes of all lakes in and round it, uncut."""
    shade: Callable[[Raster], Raster]
    """Returns its part of the whole map's relief."""


def build_piece(plan: Plan, work: UserWork, dem: "Dem | None", progress: Progress) -> Piece:
    """Read the world round the piece, run the stages over it, and draw its layers."""
    options, rules, remarks = plan.options, plan.rules, Remarks()
    progress("Reading the world", 0.02)
    margin = margin_hexes(rules, generates_realms(options, dem is None or dem.is_earth))
    grid, world = read_world(plan, margin, dem, part_of(progress, 0.02, 0.15), remarks)
    inputs = read_inputs(grid, world, dem, plan, work, remarks)
    survey = run_stages(grid, inputs, rules, Dice(options.seed), part_of(progress, 0.15, 0.85))
    _remark(remarks, plan, survey, inputs)

    progress("Drawing the layers", 0.85)
    land, held, detail_m = survey.land, survey.people.realms, survey.relief.detail_m
    share = land.surface.land_fraction * (grid.inside & land.surface.is_land)
    sides = survey.roads.drawn_sides, *survey.roads.turned_sides
    findings = Findings(
        remarks,
        [held.realms[n] for n in np.unique(held.holder[grid.inside]) if n >= 0],
        secret_names(plan.region_names, survey, inputs),
        {
            kind: _steps(grid, own)
            for kind, own in zip(("drawn", "added", "withheld"), sides, strict=True)
        },
        [x for x in survey.people.renamed if x[0] in grid.keys[grid.inside]],
        share.sum(),
        (share * np.nan_to_num(survey.relief.heights.covered)).sum(),
    )
    layers = with_seen_ground(grid, assemble(survey, rules), work.seen)
    if plan.piece is None:
        ends = lake_ends(rivers := layers["rivers"], world.lakes.shapes, grid.tiling.crs)
        rivers["next_id"] = pd.array(through_lakes(rivers, [ends]), "Int64")
    shade = partial(shade_relief, land, world.heights_m, detail_m)
    return Piece(grid, layers, findings, world.lakes.shapes, shade)


def _steps(grid: Grid, sides: Bools) -> list[list[int]]:
    hexes, side = np.nonzero(sides & grid.inside[:, None])
    steps = grid.keys[np.column_stack([hexes, grid.neighbours[hexes, side]])]
    return np.unique(np.sort(steps), axis=0).tolist()


def _roads_over_water(survey: Survey, inputs: Inputs) -> Texts:
    """Return the numbers of the hexes without any land that the user's roads cross."""
    grid = survey.land.grid
    _, hexes = grid.meeting(
        reprojected(shapely.segmentize(inputs.roads.added, 0.05), LONLAT, grid.tiling.crs)
    )
    return grid.tiling.labels(
        grid.keys[hexes[grid.inside[hexes] & (survey.land.surface.land_fraction[hexes] == 0)]]
    )


def _remark(remarks: Remarks, plan: Plan, survey: Survey, inputs: Inputs) -> None:
    options, grid, dem, notes = plan.options, survey.land.grid, inputs.dem, remarks.notes
    if not (survey.land.surface.is_land & grid.inside).any():
        remarks.lacking.append(
            f"{plan.region_names[0] or 'That box'} has no land. Choose a region with a shore in it."
        )
    if len(adrift := _roads_over_water(survey, inputs)):
        remarks.warnings.append(
            f"One of your roads runs over open water, in hex {adrift[0]}. Nobody can walk it there."
        )
    if survey.qhexes is None and options.qhexes:
        remarks.lacking.append(
            f"`qhexes` {options.qhexes} is off this map or too large, or the hexes are too "
            "small. Name a province on the map, or leave it out."
        )
    if dem is None:
        notes.append(
            "Heights are the bundled ones, sampled every 7 miles. "
            "For finer ones, give `fine_terrain` or `dem`."
        )
    elif options.land and not dem.is_earth:
        notes.append("This is another world, whose coast is that of `land`.")
    elif not dem.is_earth:
        notes.append(
            f"This is another world, with its sea at {options.sea_level or 0:g} in the DEM's units."
        )
    if dem and dem.longest_pixel_km > grid.tiling.hex_km and options.dem:
        notes.append(
            f"The DEM's pixels, {dem.longest_pixel_km / KM_PER_MILE:.2g} miles across, are "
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
