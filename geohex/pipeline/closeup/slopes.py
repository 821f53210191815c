"""The heights of a close-up and the way its water runs, each of which shapes the other."""

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.trees import accumulate, waves
from geohex.model.world import World
from geohex.pipeline.closeup import heights
from geohex.pipeline.closeup.lines import Ways
from geohex.pipeline.closeup.parent import Parent
from geohex.pipeline.closeup.rivers import flood
from geohex.stages.land.surface import LAKE, Coast
from geohex.stages.water.drainage import Drainage


def lay_slopes(
    parent: Parent,
    grid: Grid,
    ways: Ways,
    world: World,
    coast: Coast,
    rivers: Drainage,
    real_ft: Floats,
    dice: Dice,
) -> tuple[Floats, Ints, Floats]:
    """Return each subhex's feet, where it flows, and the km² it drains. `real_ft` is NaN without a DEM."""
    sea_ft, level_ft = world.sea_level_m / M_PER_FT, world.lakes.level_m / M_PER_FT
    lakes_ft = level_ft[~world.lakes.is_seasonal]
    shore_ft = lakes_ft.min() if len(lakes_ft) and not coast.sea_fraction.any() else sea_ft
    floor_ft, rise_ft = heights.roll_surface(parent, grid, ways, world.rivers, shore_ft, dice)
    has_river, is_real = rivers.outlet >= 0, np.isfinite(real_ft) & coast.is_land
    water_ft = np.where(coast.surface == LAKE, lookup(level_ft, coast.lake, sea_ft), sea_ft)
    bed_m = lookup(rivers.network.height_m, rivers.outlet, np.inf)
    floor_ft = np.select(
        [~coast.is_land, bed_m < heights.UNKNOWN_M], [water_ft, bed_m / M_PER_FT], floor_ft
    )
    is_fixed = has_river | ~coast.is_land
    elev_ft = np.where(is_real, real_ft, floor_ft + np.where(is_fixed, 0, rise_ft))

    # Rolled ground drains inside its own hex, and so needs no word from the neighbours.
    is_open = coast.is_land & (grid.inside | is_real)
    is_edge = is_real & (grid.rings_out == grid.rings_out.max())
    is_outlet = ~coast.is_land | has_river & is_open | is_edge
    over_land = flood(grid.neighbours, elev_ft, is_outlet, is_open)
    flows_to = np.where(is_outlet & has_river, rivers.flows_to, over_land)
    if not (is_real & grid.inside).any():
        is_river = has_river & coast.is_land
        along = np.where(is_river & lookup(is_river, flows_to, False), flows_to, -1)
        (floor_ft,) = accumulate(along, floor_ft, by=np.minimum)
        rise_ft = rise_ft * heights.valleys(grid, over_land)
        is_own = coast.is_land & grid.inside
        elev_ft = heights.agree_with_parent(
            parent, grid, floor_ft, rise_ft, flows_to, is_own, is_fixed
        )

    (own_km2,) = accumulate(over_land, coast.land_fraction * grid.hex_km2)
    drained_km2 = np.fmax(
        np.where(coast.is_land, own_km2, np.nan), np.where(has_river, rivers.drained_km2, np.nan)
    )
    for wave in waves(flows_to):
        wave = wave[np.isfinite(drained_km2[flows_to[wave]])]
        np.fmax.at(drained_km2, flows_to[wave], drained_km2[wave])
    return np.round(elev_ft), flows_to, drained_km2
