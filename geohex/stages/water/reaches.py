"""The stretch of river that each hex draws."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import count_off, lookup
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.sphere import normalised
from geohex.stages.water.drainage import Drainage


@dataclass(frozen=True)
class Courses:
    """Lines as vertices in order, with the number of each vertex's line."""

    at: Floats
    line: Ints
    hexes: Ints
    """The hex of each line."""
    is_drawn: Bools
    """For each node of the network, whether any hex draws it."""


def assign_reaches(drainage: Drainage) -> Ints:
    """Return for each node the hex that draws it, or -1.

    A hex draws its stream from the last hex's outlet to its own, and on to the larger stream that
    it joins. So a river is drawn once and unbroken, however it clips the corners of hexes.
    """
    network = drainage.network
    owner = np.full(len(network), -1)
    hexes = np.flatnonzero(drainage.outlet >= 0)
    owner[drainage.outlet[hexes]] = hexes
    carries = np.zeros(len(network) + 1)
    carries[drainage.outlet[hexes]] = drainage.drained_km2[hexes]

    # Downstream first, the largest stream winning each confluence.
    is_outlet = owner >= 0
    front = drainage.outlet[hexes]
    while len(front):
        front = front[np.argsort(carries[front], kind="stable")]
        below = network.down[front]
        wins = (below >= 0) & ~is_outlet[below] & (carries[front] > carries[below])
        owner[below[wins]], carries[below[wins]] = owner[front[wins]], carries[front[wins]]
        front = np.unique(below[wins])
    # Then each outlet takes back its own main stem, as far as the next outlet or the source.
    is_drawn = owner >= 0
    front = drainage.outlet[hexes]
    while len(front):
        above = network.up[front]
        takes = (above >= 0) & ~is_outlet[above]
        takes &= is_drawn[above] | (drainage.node_hex[above] == owner[front])
        owner[above[takes]] = owner[front[takes]]
        front = above[takes]
    return np.where(network.down >= 0, owner, -1)


def draw_reaches(
    network: RiverNetwork, owner: Ints, wanted: Bools, step_km: float = 2.5
) -> Courses:
    """Return the reaches of the wanted hexes as curves through their nodes, drawn downstream."""
    nodes = np.flatnonzero(lookup(wanted, owner, False))
    nodes = nodes[np.lexsort((network.area_km2[nodes], owner[nodes]))]
    hexes, line = np.unique(owner[nodes], return_inverse=True)
    below = network.down[nodes]
    before = np.where(network.up[nodes] >= 0, network.up[nodes], nodes)
    after = np.where(
        (network.down[below] >= 0) & (network.up[below] == nodes), network.down[below], below
    )
    pieces = np.clip(np.round(network.length_km[nodes] / step_km).astype(np.intp), 1, 4)
    segment, step = count_off(pieces + (np.diff(line, append=-1) != 0))
    t = (step / pieces[segment])[:, None]
    start, end = network.at[nodes], network.at[below]
    length = np.linalg.norm(end - start, axis=1, keepdims=True)
    leaving, arriving = (
        normalised(toward + 1e-15) * length
        for toward in (end - network.at[before], network.at[after] - start)
    )
    # A cubic Hermite curve, with tangents as long as the segment so that it cannot loop.
    at = (
        (1 + 2 * t) * (1 - t) ** 2 * start[segment]
        + t * (1 - t) ** 2 * leaving[segment]
        + t**2 * (3 - 2 * t) * end[segment]
        + t**2 * (t - 1) * arriving[segment]
    )
    return Courses(normalised(at), line[segment], hexes, owner >= 0)
