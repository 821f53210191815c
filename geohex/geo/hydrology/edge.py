"""Streams that stop at the edge of a DEM, inside a hex that reaches beyond it."""

from dataclasses import replace

import numpy as np

from geohex.core.units import Bools, Ints
from geohex.geo.grids.tiling import Tiling
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.sphere import to_lonlat


def carried_off_the_map(
    network: RiverNetwork, stops: Bools, tiling: Tiling, keys: Ints
) -> RiverNetwork:
    """Return the network with a node after each that `stops`, in the nearest hex not among `keys`."""
    ends = np.flatnonzero(stops)
    home = tiling.keys_at(*to_lonlat(network.at[ends]))
    around = tiling.neighbours(home)
    is_off = ~np.isin(around, keys) & (around != -1) & np.isin(home, keys)[:, None]
    ends, around, is_off = (values[is_off.any(axis=1)] for values in (ends, around, is_off))
    if not len(ends):
        return network
    centres = tiling.centres(np.where(is_off, around, keys[0]).ravel()).reshape(len(ends), -1, 3)
    closeness = np.where(is_off, np.einsum("nsx,nx->ns", centres, network.at[ends]), -np.inf)
    added = network.columns(ends)
    added["at"] = centres[np.arange(len(ends)), closeness.argmax(axis=1)]
    added["area_km2"] = added["area_km2"] * (1 + 1e-6)
    down = network.down.copy()
    down[ends] = len(network) + np.arange(len(ends))
    is_mouth = network.is_mouth & (down < 0)
    return replace(network, down=down, is_mouth=is_mouth).joined(RiverNetwork(**added))
