"""Finding the same river in two networks, and carrying its name from one to the other."""

import numpy as np

from geohex.core.arrays import count_off, largest_in_group, lookup
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import in_order_upstream, roots
from geohex.geo.sphere import distance_km, normalised

_KM_PER_DOUBLING = 4
"""A stream of twice or half the size is as poor a match as one this much further off."""
_MOST_DOUBLINGS = 2.3
_LEAST_AGREEMENT = 0.35
"""The share of a river's nodes that must match one course, for that course to take its name."""


def pairs_within(these: Floats, those: Floats, km: float) -> tuple[Ints, Ints, Floats]:
    """Return each pair of unit vectors that lie within `km`, in order, and their distance."""
    if not (len(these) and len(those)):
        return np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
    # Seen from above, no distance is longer than it is on the globe.
    middle = normalised(these.sum(axis=0) + 1e-9)
    east = normalised(np.cross([1e-9, 0, 1], middle))
    plane = np.column_stack([east, np.cross(middle, east)]) * EARTH_RADIUS_KM
    # The plane is cut in squares, numbered row by row. A pair lies in squares that touch.
    row = int(2 * EARTH_RADIUS_KM / km) + 4
    ours, theirs = (np.floor(at @ plane / km).astype(np.int64) @ [1, row] for at in (these, those))
    order = np.argsort(theirs)
    middles = (ours[:, None] + [-row, 0, row]).ravel()
    first, after = (np.searchsorted(theirs[order], middles + step) for step in (-1, 2))
    run, place = count_off(after - first)
    this, that = np.divmod(np.sort(run // 3 * len(those) + order[first[run] + place]), len(those))
    apart_km = np.round(distance_km(these[this], those[that]), 6)
    return this[apart_km <= km], that[apart_km <= km], apart_km[apart_km <= km]


def counterparts(
    at: Floats,
    area_km2: Floats,
    network: RiverNetwork,
    among: Bools,
    reach_km: float,
    over_km2: Floats | None = None,
) -> Ints:
    """Return for each stream the node that is most like it in place and size, or -1.

    With `over_km2` any node larger than that will do. Otherwise it must be about as large.
    """
    nodes = np.flatnonzero(among)
    this, that, km = pairs_within(at, network.at[nodes], reach_km)
    node = nodes[that]
    doublings = np.log2(network.area_km2[node] / area_km2[this])
    if over_km2 is None:
        fits = np.abs(doublings) < _MOST_DOUBLINGS
    else:
        fits = network.area_km2[node] > over_km2[this]
    unlikeness = np.round(np.hypot(km, _KM_PER_DOUBLING * doublings), 6)
    return lookup(node, largest_in_group(np.where(fits, this, -1), -unlikeness, len(at)), -1)


def carried_over(
    source: RiverNetwork, match: Ints, target: RiverNetwork, *labels: Ints
) -> list[Ints]:
    """Return for each labelling of `source` the labels of the nodes of `target`; -1 for none.

    A run of nodes with one label gives it to the one course that most of them `match`.
    """
    first, count = in_order_upstream(target.down)
    onward, found = target.down.tolist(), []
    for label in labels:
        run = roots(np.where(lookup(label, source.down, -1) == label, source.down, -1))
        nodes = np.flatnonzero(label >= 0)
        nodes = nodes[np.lexsort((source.area_km2[nodes], run[nodes], source.area_km2[run[nodes]]))]
        given = np.full(len(target), -1)
        # Larger rivers come later, and so take back what a tributary matched below its mouth.
        for members in np.split(nodes, np.flatnonzero(np.diff(run[nodes])) + 1):
            matched = match[members][match[members] >= 0]
            ahead = first[matched, None] - first[matched]
            passes = (ahead >= 0) & (ahead < count[matched])
            votes = passes.sum(axis=1)
            if votes.max(initial=0) > _LEAST_AGREEMENT * len(members):
                passed = matched[passes[votes.argmax()]]
                course, last = [matched[votes.argmax()]], passed[count[passed].argmax()]
                while course[-1] != last:
                    course.append(onward[course[-1]])
                given[course] = label[members[0]]
        found.append(given)
    return found


def spread_downstream(network: RiverNetwork, label: Ints) -> Ints:
    """Return the labels, each carried down its own stream until that meets a larger or another."""
    return label[roots(np.where(label < 0, network.up, -1))]


def spread_upstream(network: RiverNetwork, label: Ints) -> Ints:
    """Return the labels, each carried from its highest node up the main stem, until that has another."""
    goes_on = np.zeros(len(network), bool)
    goes_on[network.down[(label >= 0) & (label == lookup(label, network.down, -1))]] = True
    is_stem = (network.up[network.down] == np.arange(len(network))) & ~goes_on[network.down]
    return label[roots(np.where((label < 0) & is_stem, network.down, -1))]
