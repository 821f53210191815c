"""Known falls and cataracts, which overrule the drop."""

import numpy as np

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import EARTH_RADIUS_KM, Bools, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.model.world import Falls
from geohex.stages.water.drainage import Evidence, Streams

_TO_NAMED_RIVER_KM, _TO_UNNAMED_STREAM_KM = 25, 10
_STRAYING_RIVER_KM2 = 30_000
"""An unnamed river this large is looked for as far off as a named one, and comes first."""
_OTHER_HEX_KM = 5
"""A node in the falls' own hex is taken before one this much nearer in the next."""
BY_HAND, BY_HOUSE_RULE = "my_hexes", "house rule"


def weigh_evidence(
    grid: Grid,
    streams: Streams,
    is_land: Bools,
    falls: Falls,
    given_rapids: Ints,
    ruled: Ints | int = -1,
) -> Evidence:
    """Return the known rapids of each hex. The user's, then a house rule's, come before the falls."""
    falls_hex = grid.locate(falls.at)
    hexes, nodes = np.full((2, len(falls_hex)), -1)
    for row in np.flatnonzero(falls_hex >= 0):
        near = _nearest_node(streams, falls.at[row], falls_hex[row], falls.rivers[row])
        hexes[row], nodes[row] = _closed_by(streams, is_land, near), near
        if hexes[row] < 0:
            hexes[row] = _last_hex_above(streams, is_land, near, grid.tiling.hex_km)
    worst = largest_in_group(hexes, falls.rapids, len(grid))
    chosen, node = [given_rapids >= 0, np.asarray(ruled) >= 0], lookup(nodes, worst, -1)
    names: Texts = np.select(chosen, [BY_HAND, BY_HOUSE_RULE], lookup(falls.name, worst, None))
    is_here = (lookup(streams.node_hex, node, -1) == np.arange(len(grid))) & ~lookup(
        streams.is_in_lake, node, True
    )
    return Evidence(
        np.select(chosen, [given_rapids, ruled], lookup(falls.rapids, worst, -1)),
        names,
        np.where(is_here, node, streams.rapids_node),
    )


def _nearest_node(streams: Streams, at: np.ndarray, home: int, rivers: tuple[str, ...]) -> int:
    """Return the nearest node of the falls' river or else of an unnamed stream; -1 if none is near."""
    network = streams.network
    near = np.flatnonzero(network.at @ at > np.cos(_TO_NAMED_RIVER_KM / EARTH_RADIUS_KM))
    km = np.linalg.norm(network.at[near] - at, axis=1) * EARTH_RADIUS_KM
    names = network.name[near]
    if (is_named := np.isin(names, np.array(rivers, object))).any():
        cost = km + _OTHER_HEX_KM * (streams.node_hex[near] != home)
        return int(near[np.where(is_named, cost, np.inf).argmin()])
    # An inferred stream lies some way off the true one. Falls of any note are on the largest.
    is_unnamed = ~names.astype(bool)
    if (is_large := is_unnamed & (network.area_km2[near] >= _STRAYING_RIVER_KM2)).any():
        return int(near[np.where(is_large, km, np.inf).argmin()])
    near = near[is_unnamed & (km <= _TO_UNNAMED_STREAM_KM)]
    order = np.lexsort((network.area_km2[near], streams.node_hex[near] == home))
    return int(near[order[-1]]) if len(near) else -1


def _closed_by(streams: Streams, is_land: Bools, node: int) -> int:
    """Return the first land hex whose own stream the node is on; -1 if a larger takes it first."""
    network = streams.network
    while node >= 0:
        here = int(streams.node_hex[node])
        if here >= 0 and is_land[here] and streams.outlet[here] == node:
            return here
        below = int(network.down[node])
        keeps_name = bool(network.name[node]) and network.name[below] == network.name[node]
        node = below if network.up[below] == node or keeps_name else -1
    return -1


def _last_hex_above(streams: Streams, is_land: Bools, node: int, within_km: float) -> int:
    """Return the nearest land hex upstream whose own stream the node is on, or -1."""
    network = streams.network
    while node >= 0 and within_km > 0:
        here = int(streams.node_hex[node])
        if here >= 0 and is_land[here] and streams.outlet[here] == node:
            return here
        node = int(network.up[node])
        within_km -= network.length_km[node]
    return -1
