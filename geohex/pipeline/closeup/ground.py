"""The land and water of one hex's close-up, stage by stage."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.raster import Raster
from geohex.geo.shapes import parts_of, vectors_of
from geohex.model.rules import Rules
from geohex.model.terms import COAST_ACCESSES, VEGETATIONS
from geohex.model.world import Lakes, Places, World
from geohex.pipeline.closeup.cover import own_vegetation, roll_vegetation
from geohex.pipeline.closeup.lines import Ways, detail_ways
from geohex.pipeline.closeup.nesting import Nest
from geohex.pipeline.closeup.parent import Parent, numbers, water_of
from geohex.pipeline.closeup.rivers import parent_network
from geohex.pipeline.closeup.slopes import lay_slopes
from geohex.stages.land.surface import Coast, divide_surface
from geohex.stages.land.topography import Terrain, label_topography
from geohex.stages.land.vegetation import Cover
from geohex.stages.water.coast_access import SEASHORE, Shores, grade_access, shore_kinds
from geohex.stages.water.drainage import Drainage, trace_drainage
from geohex.stages.water.waterline import Shoreline, trace_shoreline

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_STANDARD_HEX_FT = 20 * 5280


@dataclass(frozen=True)
class Ground:
    grid: Grid
    world: World
    ways: Ways
    coast: Coast
    shoreline: Shoreline
    terrain: Terrain
    shores: Shores
    cover: Cover
    rivers: Drainage
    """Of the parent's rivers alone."""
    flows_to: Ints
    drained_km2: Floats
    is_measured: Bools
    """The height is the DEM's, not the dice's."""

    @property
    def is_river(self) -> Bools:
        return self.rivers.outlet >= 0


def shape_ground(parent: Parent, nest: Nest, dem: "Dem | None", rules: Rules, dice: Dice) -> Ground:
    """Take from the DEM what it resolves, and roll the rest."""
    grid, sea_ft = nest.grid, _sea_ft(parent)
    water, valley, relief_m = water_of(parent), None, None
    resolves = dem is not None and dem.pixel_km <= grid.tiling.hex_km
    if dem is not None:
        from geohex.pipeline.closeup import from_dem

        relief_m = from_dem.sample_dem(dem, parent, grid.tiling.hex_km * 1000)
        if resolves:
            valley = partial(from_dem.valley_course, relief_m, parent.size)
            water = from_dem.true_water(parent, water, dem, relief_m, sea_ft * M_PER_FT)
    ways = detail_ways(parent, water, nest.outline, grid.tiling.hex_km * 1000, valley)
    world = _world(parent, ways, parent_network(parent, ways, rules.rivers), sea_ft)
    settled_at = vectors_of(parent.reaching("settlements").geometry.to_numpy(), grid.tiling.crs)
    coast = divide_surface(
        grid, world, settled_at, rules.surface.model_copy(update={"island_km2": grid.hex_km2 / 30})
    )
    rivers = trace_drainage(
        grid, coast, np.zeros(len(grid)), world.rivers, np.full(len(grid), -1), rules.rivers
    )

    real_ft = np.full((3, len(grid)), np.nan)
    if dem is not None and relief_m is not None:
        real_ft = from_dem.real_heights_ft(parent, grid, coast, dem, relief_m, sea_ft, dice)
    elev_ft, flows_to, drained_km2 = lay_slopes(
        parent, grid, ways, world, coast, rivers, real_ft[0], dice
    )
    terrain = _terrain(
        grid,
        coast,
        elev_ft,
        np.round(real_ft),
        world.lakes.level_m / M_PER_FT,
        rivers.outlet >= 0,
        rules,
    )
    is_measured = np.isfinite(real_ft[0]) & coast.is_land & resolves
    shores = _shores(parent, grid, coast, terrain, is_measured, sea_ft, rules)
    cover = _cover(
        parent,
        grid,
        np.where(coast.is_land, elev_ft - sea_ft, np.nan),
        rivers.outlet >= 0,
        rules,
        dice,
    )
    return Ground(
        grid,
        world,
        ways,
        coast,
        trace_shoreline(grid, coast),
        terrain,
        shores,
        cover,
        rivers,
        flows_to,
        drained_km2,
        is_measured,
    )


def _cover(
    parent: Parent, grid: Grid, land_ft: Floats, is_river: Bools, rules: Rules, dice: Dice
) -> Cover:
    line_ft = np.interp(abs(parent.hex["lat"]), *np.transpose(rules.vegetation.mountain_line))
    rolled = roll_vegetation(
        parent, grid, land_ft, is_river | grid.beside(is_river), float(line_ft), dice
    )
    vegetation = np.where(np.isnan(land_ft), -1, rolled)
    types = np.array([*(rules.vegetation.types[name] for name in VEGETATIONS), 0])
    unknown = np.full(len(grid), np.nan)
    return Cover(vegetation, types[vegetation], unknown, unknown)


def _sea_ft(parent: Parent) -> float:
    for rows in (parent.atlas["hexes"], parent.atlas["fringes"]):
        if len(levels := rows["elev_ft"][rows["surface"] == "sea"]):
            return float(levels.iloc[0])
    return 0.0


def _world(parent: Parent, ways: Ways, rivers: RiverNetwork, sea_ft: float) -> World:
    """Return the parent as a world. Each pool of the twisted water is the lake that it mostly was."""
    lakes, pools = parent.reaching("lakes"), parts_of(np.array([ways.water]), 2)[0]
    shapes, is_seasonal = lakes.geometry.to_numpy(), lakes["is_seasonal"].to_numpy(bool)
    share = (
        shapely.area(shapely.intersection(pools[:, None], shapes))
        / shapely.area(pools)[:, None]
        * ~is_seasonal
    )
    is_lake = share.sum(axis=1) > 0.25
    rows = np.append(
        share[is_lake].argmax(axis=1) if is_lake.any() else [], np.flatnonzero(is_seasonal)
    ).astype(int)
    # The rule may stand a lake above some of its own shore, which a close-up would show.
    lowest_ft = [
        numbers(
            parent.near["elev_min_ft"][shapely.intersects(parent.near["polygon"].to_numpy(), s)]
        )
        for s in shapes[rows]
    ]
    level_ft = np.array(
        [
            np.nanmin([level, *low])
            for level, low in zip(numbers(lakes["level_ft"])[rows], lowest_ft, strict=True)
        ]
    )
    land = parent.frame.difference(shapely.union_all(pools[~is_lake]))
    return World(
        parts_of(np.array([land]), 2)[0],
        Lakes(
            np.concatenate([pools[is_lake], shapes[is_seasonal]]),
            lakes["name"].to_numpy(object, na_value=None)[rows],
            level_ft * M_PER_FT,
            is_seasonal[rows],
        ),
        Raster(np.array([[(sea_ft + 10) * M_PER_FT]]), -180, 90, 360),
        Raster(np.array([[own_vegetation(parent)]]), -180, 90, 360),
        rivers,
        Places.none(),
        sea_ft * M_PER_FT,
    )


def _terrain(
    grid: Grid,
    coast: Coast,
    elev_ft: Floats,
    real_ft: Floats,
    level_ft: Floats,
    is_river: Bools,
    rules: Rules,
) -> Terrain:
    around_ft = lookup(elev_ft, grid.neighbours, np.nan)
    # A subhex's own range is taken to reach halfway to its neighbours.
    rolled = (
        np.round((elev_ft + pick.reduce(around_ft, axis=1)) / 2) for pick in (np.fmin, np.fmax)
    )
    min_ft, max_ft = (
        np.where(coast.is_land, pick(elev_ft, np.where(np.isfinite(real), real, guess)), np.nan)
        for pick, real, guess in zip((np.fmin, np.fmax), real_ft[1:], rolled, strict=True)
    )
    # Reading: the rule's steps are for neighbours 20 miles apart, and shrink with the subhexes.
    across_ft = grid.tiling.hex_km * 1000 / M_PER_FT
    scale = min((across_ft / _STANDARD_HEX_FT) ** 0.3, across_ft / 6000)
    labels = label_topography(elev_ft / scale, grid.neighbours, rules.topography)
    is_floor = is_river & (labels["hills"] | labels["mountains"])
    labels = {name: mask & ~is_floor for name, mask in labels.items()} | {
        "valley": labels["valley"] | is_floor
    }
    return Terrain(
        elev_ft,
        min_ft,
        max_ft,
        {name: mask & coast.is_land for name, mask in labels.items()},
        np.round(level_ft),
    )


def _shores(
    parent: Parent,
    grid: Grid,
    coast: Coast,
    terrain: Terrain,
    is_measured: Bools,
    sea_ft: float,
    rules: Rules,
) -> Shores:
    """Measure a real shore. A rolled one is as the parent's is, if the parent has one."""
    kind, lake = shore_kinds(grid, coast)
    by_sea = kind == SEASHORE
    height_ft = np.maximum(
        terrain.elev_ft - np.where(by_sea, sea_ft, lookup(terrain.lake_level_ft, lake, 0)), 0
    )
    access = grade_access(height_ft, kind, rules.shores)
    if isinstance(parent.hex["coast_access"], str):
        height_ft = np.where(is_measured, height_ft, parent.hex["shore_height_ft"])
        access = np.where(
            is_measured | (kind < 0), access, COAST_ACCESSES.index(parent.hex["coast_access"])
        )
    return Shores(kind, np.where(kind >= 0, height_ft, np.nan), access)
