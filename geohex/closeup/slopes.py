"""The heights of a close-up and the way its water runs, each of which shapes the other."""

import numpy as np

from geohex.closeup import heights
from geohex.closeup.lines import Ways
from geohex.closeup.parent import Parent
from geohex.core.arrays import lookup, renumbering
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.routing import drain_cells
from geohex.geo.hydrology.trees import accumulate, waves
from geohex.model.world import Coasts
from geohex.stages.land.surface import LAKE, Surface
from geohex.stages.water.drainage import Streams


def lay_slopes(
    parent: Parent,
    grid: Grid,
    ways: Ways,
    coasts: Coasts,
    network: RiverNetwork,
    surface: Surface,
    rivers: Streams,
    real_ft: Floats,
    dice: Dice,
) -> tuple[Floats, Ints, Floats]:
    """Return each subhex's feet, where it flows, and the km² it drains. `real_ft` is NaN without a DEM."""
    sea_ft, level_ft = coasts.sea_level_m / M_PER_FT, coasts.lakes.level_m / M_PER_FT
    lakes_ft = level_ft[~coasts.lakes.is_seasonal]
    shore_ft = lakes_ft.min() if len(lakes_ft) and not surface.sea_fraction.any() else sea_ft
    floor_ft, rise_ft = heights.roll_surface(parent, grid, ways, network, shore_ft, dice)
    has_river, is_real = rivers.outlet >= 0, np.isfinite(real_ft) & surface.is_land
    water_ft = np.where(surface.kind == LAKE, lookup(level_ft, surface.lake, sea_ft), sea_ft)
    bed_m = lookup(rivers.network.height_m, rivers.outlet, np.inf)
    floor_ft = np.select(
        [~surface.is_land, bed_m < heights.UNKNOWN_M], [water_ft, bed_m / M_PER_FT], floor_ft
    )
    is_fixed = has_river | ~surface.is_land
    elev_ft = np.where(is_real, real_ft, floor_ft + np.where(is_fixed, 0, rise_ft))

    # Rolled ground drains inside its own hex, and so needs no word from the neighbours.
    is_open = surface.is_land & (grid.inside | is_real)
    is_edge = is_real & (grid.rings_out == grid.rings_out.max())
    is_outlet = ~surface.is_land | has_river & is_open | is_edge
    over_land = _run_off(grid.neighbours, elev_ft, is_outlet, is_open)
    flows_to = np.where(is_outlet & has_river, rivers.flows_to, over_land)
    if not (is_real & grid.inside).any():
        is_river = has_river & surface.is_land
        along = np.where(is_river & lookup(is_river, flows_to, False), flows_to, -1)
        (floor_ft,) = accumulate(along, floor_ft, by=np.minimum)
        rise_ft = rise_ft * heights.valleys(grid, over_land)
        is_own = surface.is_land & grid.inside
        elev_ft = heights.agree_with_parent(
            parent, grid, floor_ft, rise_ft, flows_to, is_own, is_fixed
        )

    (own_km2,) = accumulate(over_land, surface.land_fraction * grid.hex_km2)
    drained_km2 = np.fmax(
        np.where(surface.is_land, own_km2, np.nan), np.where(has_river, rivers.drained_km2, np.nan)
    )
    for wave in waves(flows_to):
        wave = wave[np.isfinite(drained_km2[flows_to[wave]])]
        np.fmax.at(drained_km2, flows_to[wave], drained_km2[wave])
    return np.round(elev_ft), flows_to, drained_km2


def _run_off(neighbours: Ints, elev_ft: Floats, is_outlet: Bools, is_open: Bools) -> Ints:
    """Return where each open subhex drains. Ground that reaches no outlet drains to its lowest point."""
    used = is_open | is_outlet
    cells, around = np.flatnonzero(used), renumbering(used)[neighbours[used]]
    flows_to = np.full(len(used), -1)
    flows_to[cells] = lookup(cells, drain_cells(around, elev_ft[cells], is_outlet[cells]), -1)
    return flows_to
