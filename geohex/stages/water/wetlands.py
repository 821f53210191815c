"""Deltas, marshes and braided channels."""

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import M_PER_FT, Bools
from geohex.model.rules.model import RiverRules
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import CODE
from geohex.stages.water.drainage import CALM, Drainage

_LOOSE_BANKS = [CODE[name] for name in ("tundra", "semi_desert", "barren_rock", "snowfield")]


def find_water_features(
    land: Land, lattice: Lattice, drainage: Drainage, rules: RiverRules
) -> dict[str, Bools]:
    """Return one mask for each feature."""
    grid, surface, terrain, cover = land.grid, land.surface, land.terrain, land.cover
    network, marsh, braid = drainage.network, rules.marsh, rules.braid
    river_ft = lookup(network.height_m, drainage.outlet, np.nan) / M_PER_FT
    above_ft = lattice.sample_m / M_PER_FT - (river_ft + drainage.drop_ft / 2)[lattice.hexes, None]
    flooded, floor = (
        lattice.spread(lattice.mean(above_ft <= limit_ft), 0.0)
        for limit_ft in (marsh.flood_ft, braid.floor_ft)
    )
    flows = surface.is_land & ~drainage.is_wadi

    # Sea hexes may hold the mouth itself, and then the last land upstream of them is the delta.
    marked = np.bincount(drainage.node_hex + 1, network.is_delta, len(grid) + 1)[1:]
    nodes = np.bincount(drainage.node_hex + 1, minlength=len(grid) + 1)[1:]
    at_mouth = ~lookup(surface.is_land, drainage.flows_to, False)
    is_delta = flows & (
        (2 * marked > nodes) | at_mouth & lookup(network.is_delta, drainage.outlet, False)
    )

    is_slack = flows & (drainage.drop_ft <= marsh.max_drop_ft)
    is_large = drainage.points >= marsh.min_points
    floods = (
        (flooded >= marsh.flooded_share)
        & (is_delta | at_mouth)
        & (cover.farmed < marsh.drained_share)
    )
    is_marsh = is_slack & is_large & (floods | (cover.wetland >= marsh.wetland_share))

    highest_ft = np.fmax.reduce(lookup(terrain.elev_ft, grid.neighbours, np.nan), axis=1)
    has_gravel = (highest_ft - river_ft >= braid.mountains_ft) | np.isin(
        cover.vegetation, _LOOSE_BANKS
    )
    is_braided = flows & (drainage.points >= braid.min_points) & (drainage.rapids == CALM)
    is_braided &= (
        (drainage.drop_ft >= braid.min_drop_ft) & (floor >= braid.floor_share) & has_gravel
    )
    return {"delta": is_delta, "marsh": is_marsh, "braided": is_braided}
