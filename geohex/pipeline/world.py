"""The world that a build stands on: the Earth or another, with the user's own layers in it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from geohex.core.dice import Dice
from geohex.core.progress import Progress
from geohex.core.units import Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, hex_area_km2, lay_grid
from geohex.model.input_copies import title_of
from geohex.model.options import BuildOptions
from geohex.model.world import World
from geohex.pipeline.cultures import local_names
from geohex.pipeline.plan import Plan
from geohex.pipeline.remarks import Remarks
from geohex.sources.earth.load import land_heights_m, load_earth

if TYPE_CHECKING:
    from geohex.sources.dem import Dem
    from geohex.sources.files.features import Features

_DIMENSIONS = {"land": 2, "lakes": 2, "rivers": 1}


def open_terrain(options: BuildOptions) -> "Dem | None":
    """Return the user's DEM, if the options name one. Another world without one gets a lowland."""
    dem = None
    if options.dem:
        from geohex.sources.dem import open_dem

        dem = open_dem(options, None if options.no_earth else land_heights_m)
    elif options.no_earth:
        return _lowland(options)
    if options.sea_level is not None and (dem is None or dem.is_earth):
        cure = "Add `no_earth`" if dem else "Give its `dem`, and `no_earth`"
        raise GeohexError(
            f"`sea_level` floods another world, and Earth's coasts are fixed. {cure}."
        )
    return dem


def terrain_of(plan: Plan, progress: Progress) -> "Dem | None":
    """Return the DEM that a plan is built on, if any: the user's, or one fetched for its hexes."""
    if not plan.options.fine_terrain:
        return open_terrain(plan.options)
    from geohex.sources.fetch.fine_terrain import fine_tiles

    tiles = tuple(map(str, fine_tiles(plan.tiling, plan.keys, progress)))
    dem = open_terrain(plan.options.model_copy(update={"dem": tiles, "dem_units": "m"}))
    return dem and replace(dem, name="Copernicus GLO-90")


def _lowland(options: BuildOptions) -> "Dem":
    from geohex.sources.dem import open_dem
    from geohex.sources.invented.lowland import write_lowland

    if options.sea_level is not None:
        raise GeohexError("`sea_level` floods a DEM. Give `dem`, or leave it out.")
    own = read_own_shapes(options, None)
    rivers = own["rivers"].shapes if "rivers" in own else np.empty(0, object)
    path = write_lowland(own["land"].shapes, rivers)
    dem = open_dem(options.model_copy(update={"dem": (str(path),)}), None)
    note = "With no `dem`, the land is low and rises gently from its coasts and rivers."
    dem.credits.clear()
    return replace(dem, name=title_of(options.land[0]), notes=[note])


def read_own_shapes(options: BuildOptions, dem: "Dem | None") -> dict[str, "Features"]:
    """Return those of `land`, `lakes` and `rivers` that are given."""
    own = {}
    for option, dimension in _DIMENSIONS.items():
        if paths := getattr(options, option):
            from geohex.sources.files.features import read_shapes

            own[option] = read_shapes(paths, option, dimension, dem.planet if dem else None)
    return own


def read_world(
    plan: Plan, margin: int, dem: "Dem | None", progress: Progress, remarks: Remarks
) -> tuple[Grid, World]:
    """Lay the grid, with `margin` more rings, and return it with the world round it."""
    own, notes = read_own_shapes(plan.options, dem), remarks.notes
    if dem is None or dem.is_earth:
        grid = _grid_of(plan, plan.keys, margin)
        world = load_earth(grid, plan.options.year)
        if plan.options.year is not None:
            from geohex.sources.earth.history.world import earth_in

            world = earth_in(plan.options.year, world, grid, plan.rules.history)
    else:
        grid, world = _other_world(plan, margin, dem, own.get("land"), progress, notes)
    if own:
        from geohex.sources.own_world.waters import with_own_waters

        for features in own.values():
            notes += features.notes
            if not features.reach(grid):
                remarks.missed.append(
                    f"{features.label} has nothing on this map. Check its area and CRS."
                )
        keeps_real = plan.options.keep_real_water
        world = with_own_waters(world, grid, plan.rules.rivers, **own, keeps_real=keeps_real)
    if plan.options.cover:
        from geohex.sources.own_world.cover import own_cover

        planet = dem.planet if dem else None
        cover = own_cover(plan.options.cover, world.cover, grid, planet, plan.rules.cover, notes)
        world = replace(world, cover=cover)
        if world.is_known is not None:  # These were named for the cover that has been replaced.
            named = world.features
            world = replace(world, features=named.where(~np.isin(named.kind, ["desert", "marsh"])))
    return grid, world


def _grid_of(plan: Plan, map_keys: Ints, margin: int) -> Grid:
    if plan.piece is None:
        return lay_grid(plan.tiling, map_keys, margin)
    return lay_grid(plan.tiling, plan.piece, margin, map_keys)


def _other_world(
    plan: Plan,
    margin: int,
    dem: "Dem",
    land: "Features | None",
    progress: Progress,
    notes: list[str],
) -> tuple[Grid, World]:
    from geohex.sources.invented.names import with_names
    from geohex.sources.invented.seas import SeaPlan
    from geohex.sources.invented.world import make_world

    level_m = (plan.options.sea_level or 0) * dem.metres_per_unit
    sea = SeaPlan(level_m, plan.rules.surface.dry_basins, land.shapes if land else None)
    dice = Dice(plan.options.seed)
    other = make_world(dem, plan.tiling, sea, dice, progress)
    if not len(keys := np.intersect1d(plan.keys, other.keys)):
        raise GeohexError(
            f"{dem.name} has no data in that region. Leave the region out to build all of it."
        )
    notes += other.notes
    grid = _grid_of(plan, keys, margin)
    namer = partial(local_names, other.world.climate, plan.tiling.hex_km, plan.rules, dice)
    world = with_names(other.world, hex_area_km2(plan.tiling), namer)
    return grid, replace(world, is_known=np.isin(grid.keys, other.keys))
