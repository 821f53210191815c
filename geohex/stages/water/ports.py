"""River ports on record, which overrule the craft that a river's size and drop would allow."""

from dataclasses import replace

import numpy as np

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import Bools, Texts
from geohex.geo.grids.grid import Grid
from geohex.model.terms import NAVIGATIONS
from geohex.model.world import RiverPorts
from geohex.stages.water.drainage import CALM, Drainage

_SHIPS = NAVIGATIONS.index("ships")


def with_ports(grid: Grid, drainage: Drainage, ports: RiverPorts) -> Drainage:
    """Return the drainage with each port's craft afloat from there down. Known falls still stop them."""
    network, is_river = drainage.network, (drainage.points > 0) & ~drainage.is_wadi
    nodes = np.flatnonzero(network.port >= 0)
    if not len(ports.name) or not len(nodes):
        return drainage
    # A port may stand just over the border of the hex that its river runs through.
    here = np.unique(network.port[nodes])
    home = grid.locate(ports.at[here])
    port = np.concatenate([here, here, network.port[nodes]])
    hexes = np.concatenate([home, lookup(drainage.flows_to, home, -1), drainage.node_hex[nodes]])
    is_home = np.arange(len(port)) < len(here)
    rank = (2 * ports.craft[port] + is_home) * len(ports.name) + port
    best = lookup(port, largest_in_group(hexes, rank, len(grid)), -1)
    craft = lookup(ports.craft, best, -1)

    is_open = (drainage.rapids == CALM) | ~drainage.rapids_evidence.astype(bool)
    overrules = is_river & is_open & (craft > drainage.navigation)
    return replace(
        drainage,
        rapids=np.where(overrules, CALM, drainage.rapids),
        navigation=np.where(overrules, craft, drainage.navigation),
        navigation_evidence=np.where(overrules, ports.name[best], np.array(None)),
        port_craft=lookup(ports.craft, network.port, 0),
    )


def find_seaports(grid: Grid, drainage: Drainage, is_land: Bools, ports: RiverPorts) -> Texts:
    """Return for each hex the name of a river port in it that seagoing ships reached, or None."""
    port = np.intersect1d(np.flatnonzero(ports.craft == _SHIPS), drainage.network.port)
    last = largest_in_group(grid.locate(ports.at[port]), port, len(grid))
    return lookup(ports.name[port], np.where(is_land, last, -1), None)
