"""The land and water of one hex's close-up."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex.closeup.carried import carried
from geohex.closeup.cover import own_vegetation, roll_vegetation
from geohex.closeup.lines import Ways, detail_ways
from geohex.closeup.nesting import Nest
from geohex.closeup.parent import Parent, numbers, water_of
from geohex.closeup.rivers import parent_network
from geohex.closeup.slopes import lay_slopes
from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Bools, Floats
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import parts_of, vectors_of
from geohex.model.climate import Climate
from geohex.model.rules import Rules
from geohex.model.terms import COAST_ACCESSES, MONTHS, RAPIDS, WATER_FEATURES
from geohex.model.world import Coasts, Lakes
from geohex.stages.land.result import Land
from geohex.stages.land.surface import Surface, divide_surface
from geohex.stages.land.topography import Terrain, label_topography
from geohex.stages.land.vegetation import CODE, Cover, mountain_line_ft, vegetation_types
from geohex.stages.water.coast_access import SEASHORE, Shores, grade_access, shore_kinds
from geohex.stages.water.drainage import CALM, Evidence, grade_streams, trace_streams
from geohex.stages.water.result import Water
from geohex.stages.water.waterline import trace_waterline

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_ISLET_FT = 10
_STANDARD_HEX_FT = 20 * 5280


@dataclass(frozen=True)
class Ground:
    land: Land
    water: Water
    """A subhex has an `outlet` only where one of the parent's rivers runs."""
    ways: Ways
    is_measured: Bools
    """The height is the DEM's, not the dice's."""

    @property
    def grid(self) -> Grid:
        return self.land.grid

    @property
    def is_river(self) -> Bools:
        return self.water.drainage.outlet >= 0


def shape_ground(parent: Parent, nest: Nest, dem: "Dem | None", rules: Rules, dice: Dice) -> Ground:
    """Take from the DEM what it resolves, and roll the rest. The atlas's own stages judge the result."""
    grid, sea_ft = nest.grid, _sea_ft(parent)
    water, valley, relief_m = water_of(parent), None, None
    resolves = dem is not None and dem.pixel_km <= grid.tiling.hex_km
    if dem is not None:
        from geohex.closeup import from_dem

        relief_m = from_dem.sample_dem(dem, parent, grid.tiling.hex_km * 1000)
        if resolves:
            valley = partial(from_dem.valley_course, relief_m, parent.size)
            water = from_dem.true_water(parent, water, dem, relief_m, sea_ft * M_PER_FT)
    ways = detail_ways(parent, water, nest.outline, grid.tiling.hex_km * 1000, valley)
    coasts, network = _coasts(parent, ways, sea_ft), parent_network(parent, ways, rules.rivers)

    settled_at = vectors_of(parent.reaching("settlements").geometry.to_numpy(), grid.tiling.crs)
    islands = rules.surface.model_copy(update={"island_km2": grid.hex_km2 / 30})
    surface = divide_surface(grid, coasts, settled_at, islands)
    rivers = trace_streams(
        grid, surface, coasts.lakes.shapes, np.zeros(len(grid)), network, rules.rivers
    )
    is_river = rivers.outlet >= 0

    real_ft = np.full((3, len(grid)), np.nan)
    if dem is not None and relief_m is not None:
        real_ft = from_dem.real_heights_ft(parent, grid, surface, dem, relief_m, sea_ft, dice)
    is_measured = np.isfinite(real_ft[0]) & surface.is_land & resolves
    elev_ft, flows_to, drained_km2 = lay_slopes(
        parent, grid, ways, coasts, network, surface, rivers, real_ft[0], dice
    )
    level_ft = coasts.lakes.level_m / M_PER_FT
    terrain = _terrain(grid, surface, elev_ft, np.round(real_ft), level_ft, is_river, rules)
    land_ft = np.where(surface.is_land, elev_ft - sea_ft, np.nan)
    cover = _cover(parent, grid, land_ft, is_river, rules, dice)
    islet = np.array(own_vegetation(parent)), np.array((sea_ft + _ISLET_FT) * M_PER_FT)
    land = Land(
        grid, coasts, surface, terrain, cover, _climate(parent, elev_ft), lambda lon, lat: islet
    )

    streams = replace(
        rivers,
        flows_to=flows_to,
        drained_km2=drained_km2,
        is_wadi=np.where(is_river, rivers.is_wadi, parent.hex["is_wadi"] is np.True_),
        drop_ft=np.fmax(elev_ft - lookup(elev_ft, flows_to, np.nan), 0),
    )
    # The parent's river has the parent's rapids and no others, whatever its banks do.
    rapids = np.where(is_river, CALM, -1)
    marked = carried(parent, land, "rapids", is_river & surface.is_land)
    rapids[marked["cell"].to_numpy(np.intp)] = [RAPIDS.index(grade) for grade in marked["rapids"]]
    names = np.full(len(grid), None)
    if pd.notna(name := parent.hex.get("rapids_evidence")):
        names[marked["cell"].to_numpy(np.intp)] = name
    evidence = Evidence(rapids, names, streams.rapids_node)
    drainage = grade_streams(
        streams, surface.is_land, cover.vegetation == CODE["snowfield"], evidence, rules.rivers
    )
    features = {
        name: is_river & surface.is_land & (name in str(parent.hex["water_features"]))
        for name in WATER_FEATURES
    }
    shores = _shores(parent, grid, surface, terrain, is_measured, sea_ft, rules)
    return Ground(
        land, Water(drainage, features, trace_waterline(grid, surface), shores), ways, is_measured
    )


def _cover(
    parent: Parent, grid: Grid, land_ft: Floats, is_river: Bools, rules: Rules, dice: Dice
) -> Cover:
    line_ft = float(mountain_line_ft(parent.hex["lat"], rules.vegetation))
    by_river = is_river | grid.beside(is_river)
    rolled = roll_vegetation(parent, grid, land_ft, by_river, line_ft, rules.close_up, dice)
    vegetation, unknown = np.where(np.isnan(land_ft), -1, rolled), np.full(len(grid), np.nan)
    return Cover(
        vegetation,
        vegetation_types(vegetation, rules.vegetation),
        unknown,
        unknown,
        np.full(len(grid), -1),
    )


def _climate(parent: Parent, elev_ft: Floats) -> Climate:
    """Return the parent's climate, at the height of each subhex."""
    (row,) = parent.own("climate").to_dict("records")
    own = Climate(
        *(np.array([[row[f"{m}_{unit}"] for m in MONTHS]], float) for unit in ("c", "mm"))
    )
    return own[np.zeros(len(elev_ft), int)].raised((elev_ft - parent.hex["elev_ft"]) * M_PER_FT)


def _sea_ft(parent: Parent) -> float:
    for rows in (parent.atlas["hexes"], parent.atlas["fringes"]):
        if len(levels := rows["elev_ft"][rows["surface"] == "sea"]):
            return float(levels.iloc[0])
    return 0.0


def _coasts(parent: Parent, ways: Ways, sea_ft: float) -> Coasts:
    """Return the twisted coasts. Each body of water is the lake that it overlaps most, or the sea."""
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
    return Coasts(
        land=parts_of(np.array([land]), 2)[0],
        lakes=Lakes(
            np.concatenate([pools[is_lake], shapes[is_seasonal]]),
            lakes["name"].to_numpy(object, na_value=None)[rows],
            level_ft * M_PER_FT,
            is_seasonal[rows],
            numbers(lakes.reindex(columns=["surface_ft"])["surface_ft"])[rows] * M_PER_FT,
        ),
        sea_level_m=sea_ft * M_PER_FT,
    )


def _terrain(
    grid: Grid,
    surface: Surface,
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
        np.where(surface.is_land, pick(elev_ft, np.where(np.isfinite(real), real, guess)), np.nan)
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
        {name: mask & surface.is_land for name, mask in labels.items()},
        np.round(level_ft),
    )


def _shores(
    parent: Parent,
    grid: Grid,
    surface: Surface,
    terrain: Terrain,
    is_measured: Bools,
    sea_ft: float,
    rules: Rules,
) -> Shores:
    """Measure a real shore. A rolled one is as the parent's is, if the parent has one."""
    kind, lake = shore_kinds(grid, surface)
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
    return Shores(kind, np.where(kind >= 0, height_ft, np.nan), access, np.full(len(grid), -1))
