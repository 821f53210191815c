"""The stretches of river that are drawn, and the hex that each belongs to."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import count_off, lookup
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import downstream_of, roots
from geohex.geo.sphere import normalised
from geohex.model.rules.model import RiverRules
from geohex.stages.water.drainage import Drainage

_NAMED_SHARE = 1 / 3
"""A named river is drawn from this share of the size from which any other is."""


@dataclass(frozen=True)
class Courses:
    """Lines as vertices in order, with the number of each vertex's line.

    A line ends where streams meet or its hex changes, and exactly there the next begins.
    """

    at: Floats
    height_m: Floats
    line: Ints
    hexes: Ints
    """The hex of each line."""
    first: Ints
    """The node at which each line begins."""
    last: Ints
    """The node from which each line makes its last step."""
    evidence: Ints
    """How each line's course is known, at its middle."""
    is_side: Bools
    """For each line, whether it is another stream than its hex's own."""
    is_drawn: Bools
    """For each node of the network, whether any hex draws it."""


def draw_rivers(grid: Grid, drainage: Drainage, rules: RiverRules) -> Courses:
    """Return each hex's own stream and, beside those, every large one and the outflows of lakes.

    A large stream drains about a hex. Under large hexes, half of one will do.
    """
    network, owner = drainage.network, _assign_reaches(drainage)
    least_km2 = np.clip(rules.one_point_km2, grid.hex_km2 / 2, grid.hex_km2)
    is_large = network.area_km2 >= least_km2 * np.where(network.name.astype(bool), _NAMED_SHARE, 1)
    is_side = downstream_of(network.down, is_large | drainage.is_outflow) & (owner < 0)
    is_side &= network.down >= 0
    owner = np.where(is_side, drainage.node_hex, owner)
    # A stream may run far through the hexes of larger ones, and its next reach is needed too.
    onward = lookup(owner, network.down[lookup(grid.inside, owner, False)], -1)
    wanted = (grid.rings_out <= 3) | np.isin(np.arange(len(grid)), onward)
    return draw_reaches(network, owner, wanted, is_side=is_side)


def _assign_reaches(drainage: Drainage) -> Ints:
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
        front, below = front[wins], below[wins]
        owner[below], carries[below] = owner[front], carries[front]
        front = below[owner[below] == owner[front]]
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
    network: RiverNetwork,
    owner: Ints,
    wanted: Bools,
    step_km: float = 2.5,
    is_side: Bools | None = None,
) -> Courses:
    """Return the reaches of the wanted hexes as curves through their nodes, drawn downstream."""
    is_side = np.zeros(len(network), bool) if is_side is None else is_side
    nodes = np.flatnonzero(lookup(wanted, owner, False))
    below = network.down[nodes]
    meeting = np.bincount(network.down[owner >= 0], minlength=len(network))[below] > 1
    runs_on = (owner[below] == owner[nodes]) & (is_side[below] == is_side[nodes]) & ~meeting
    last = nodes[roots(np.where(runs_on, np.searchsorted(nodes, below), -1))]
    order = np.lexsort((network.area_km2[nodes], last, owner[nodes]))
    nodes, below, last = nodes[order], below[order], last[order]
    is_first = np.diff(last, prepend=-1) != 0
    line, last = np.cumsum(is_first) - 1, last[is_first]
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
    upper_m, lower_m = network.height_m[nodes[segment]], network.height_m[below[segment]]
    return Courses(
        at=normalised(at),
        height_m=upper_m + t[:, 0] * (lower_m - upper_m),
        line=line[segment],
        hexes=owner[last],
        first=nodes[is_first],
        last=last,
        evidence=network.evidence[nodes[np.flatnonzero(is_first) + np.bincount(line) // 2]],
        is_side=is_side[last],
        is_drawn=owner >= 0,
    )


def course_areas(drainage: Drainage, courses: Courses) -> tuple[Floats, Bools]:
    """Return the km² by which each course is sized, and whether that is its hex's own figure."""
    area_km2, hex_km2 = drainage.network.area_km2, drainage.drained_km2[courses.hexes]
    spans_it = (area_km2[courses.first] <= hex_km2) & (hex_km2 <= area_km2[courses.last])
    is_main = ~courses.is_side & spans_it
    return np.where(is_main, hex_km2, area_km2[courses.last]), is_main
