"""Changing a river network: burning in drawn rivers, and ending rivers at a new coast."""

from collections.abc import Callable
from dataclasses import replace
from itertools import starmap

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.hydrology.network import INFERRED, YOURS, RiverNetwork
from geohex.geo.hydrology.profile import with_profile
from geohex.geo.hydrology.trees import accumulate, roots, waves
from geohex.geo.sphere import distance_km, normalised, to_vectors

Ground = Callable[[Floats], Floats]
"""Gives the height in metres at unit vectors, and NaN at sea."""

_FIRST_DRAWN_BASIN = 1 << 30
_TOUCH_SHARE = 0.05
"""Lines touch if they are within this share of the widest gap that may be closed."""
_SHORE_RISE_M, _GAP_RISE_M = 200, 30
"""An end is a spring, and no way out, if it is this far above its system's lowest."""
_NEXT_LINE_KM, _SHORE_KM, _GAP_KM, _INLAND_KM = 1e4, 1e7, 1e8, 1e12
"""What each way onward costs. Any of one kind is taken before the next."""


def drawn_network(lines: Shapes, names: Texts, ground_m: Ground, reach_km: float) -> RiverNetwork:
    """Return lines in degrees as rivers, which as yet drain nothing.

    A line may be drawn either way. Lines that touch are one system, which flows to its ends in the
    sea. Failing those it leaves by a low end: to a shore within `reach_km`, or else to a line within
    a third of that. A high end joins only the side of a line. So a gap at a confluence is closed,
    and one between two springs is not.
    """
    step_km = reach_km / 3
    lines = shapely.segmentize(shapely.normalize(lines), step_km / KM_PER_DEGREE)
    xy, line = shapely.get_coordinates(lines, return_index=True)
    at = to_vectors(*xy.T)
    height_m = ground_m(at)
    is_sea = np.isnan(height_m)
    along = np.flatnonzero(line[1:] == line[:-1])
    end, near = _ends_near_lines(at, line, step_km)
    gap_km = shapely.distance(shapely.points(xy[end]), lines[line[near]]) * KM_PER_DEGREE
    touches = gap_km < _TOUCH_SHARE * step_km
    a, b = np.hstack(
        [(along, along + 1), np.unique(np.sort([end, near], axis=0)[:, touches], axis=1)]
    )
    cost = distance_km(at[a], at[b]) + 1e-9 + _NEXT_LINE_KM * (line[a] != line[b])
    system = connected_components(coo_array((cost, (a, b)), (len(at), len(at))), False)[1]

    is_end = np.bincount(np.append(a, b), minlength=len(at)) == 1
    # A ring has no end, and takes its lowest point.
    depth = 1e5 * is_end - np.nan_to_num(height_m, nan=-1e4)
    lowest = largest_in_group(system, depth, system.max() + 1)
    rise_m = depth[lowest[system]] - depth
    is_shore = is_end & ~is_sea[lowest[system]]
    is_shore[is_shore] = np.isnan(ground_m(_ring_round(at[is_shore], reach_km))).any(axis=1)
    shores = largest_in_group(np.where(is_shore, system, -1), depth, len(lowest))
    shores = shores[(shores >= 0) & (rise_m[shores] < _SHORE_RISE_M)]
    is_gap = (system[end] != system[near]) & ((rise_m[end] < _GAP_RISE_M) | ~is_end[near])
    end, near = end[is_gap], near[is_gap]

    # The search runs upstream, from one more node that stands for every end of the water.
    mouths, out = np.flatnonzero(is_end & is_sea), len(at)
    ways = [
        (a, b, cost),
        (b, a, cost),
        (out, mouths, 1e-9),
        (out, shores, _SHORE_KM),
        (near, end, _GAP_KM * (1 + rise_m[end] / _GAP_RISE_M + gap_km[is_gap] / step_km)),
        (out, lowest, _INLAND_KM * (2 + np.nan_to_num(height_m[lowest]) / 1e4)),
    ]
    below, above, km = map(np.concatenate, zip(*starmap(np.broadcast_arrays, ways), strict=True))
    graph = coo_array((km, (below.astype(np.int32), above.astype(np.int32))), (out + 1, out + 1))
    down = dijkstra(graph, True, out, return_predecessors=True)[1][:-1].astype(np.intp)
    down[down == out] = -1

    reaches_land = ~is_sea
    for wave in reversed(list(waves(down))):
        reaches_land[wave] |= reaches_land[down[wave]]
    is_first_at_sea = np.isin(np.arange(len(at)), down[reaches_land]) & ~reaches_land
    network = RiverNetwork.of(
        at=at,
        down=np.where(reaches_land, down, -1),
        area_km2=np.zeros(len(at)),
        height_m=height_m,
        basin=_FIRST_DRAWN_BASIN + roots(down),
        name=names[line],
        evidence=YOURS,
        is_mouth=is_first_at_sea,
    )
    return network.where(reaches_land | is_first_at_sea)


def _ends_near_lines(at: Floats, line: Ints, gap_km: float) -> tuple[Ints, Ints]:
    """Return pairs of an end of a line, and the nearest vertex of each other line close by."""
    ends = np.flatnonzero((np.diff(line, prepend=-1) != 0) | (np.diff(line, append=-1) != 0))
    _, near = KDTree(at).query(at[ends], 32, distance_upper_bound=gap_km / EARTH_RADIUS_KM)
    near_line = np.append(line, -1)[near]
    end, place = np.nonzero((near_line >= 0) & (near_line != line[ends, None]))
    _, first = np.unique([end, near_line[end, place]], axis=1, return_index=True)
    return ends[end[first]], near[end[first], place[first]]


def _ring_round(at: Floats, radius_km: float) -> Floats:
    """Return eight positions round each one, shaped (n, 8, 3)."""
    east = normalised(np.cross([1e-9, 0, 1], at))[:, None]
    north = np.cross(at[:, None], east)
    angle = np.radians(np.arange(0, 360, 45))[:, None]
    offset = radius_km / EARTH_RADIUS_KM * (np.cos(angle) * east + np.sin(angle) * north)
    return normalised(at[:, None] + offset)


def burned_in(
    streams: RiverNetwork,
    drawn: RiverNetwork,
    reach_km: float,
    least_km2: float,
    sea_level_m: float,
) -> RiverNetwork:
    """Return both networks as one, in which a drawn river takes all water within `reach_km` of it.

    However little that is, it counts as draining `least_km2`. It takes no surveyed or named river,
    unless that is its namesake.
    """
    streams = streams.subdivided(reach_km)
    count = len(streams)
    gap, taker = KDTree(drawn.at).query(streams.at, distance_upper_bound=reach_km / EARTH_RADIUS_KM)
    is_named, is_near = streams.name.astype(bool), np.isfinite(gap)
    is_namesake = is_named & (
        streams.name == lookup(drawn.name, np.where(is_near, taker, -1), None)
    )
    takes = is_near & (is_namesake | ~streams.is_known)
    is_taken = np.append(takes, np.zeros(len(drawn), bool))
    is_drawn = np.arange(count + len(drawn)) >= count
    whole = streams.joined(replace(drawn, down=np.where(drawn.down < 0, -1, drawn.down + count)))

    stands_for = np.append(np.arange(len(whole)), -1)
    stands_for[:-1][is_taken] = count + taker[takes]
    down = stands_for[whole.down]
    down[is_taken] = stands_for[:-1][is_taken]
    # A river lies no higher than the streams that it takes the place of.
    height_m = np.nan_to_num(whole.height_m, nan=sea_level_m)
    np.minimum.at(height_m, down[is_taken], height_m[is_taken])
    loose_ends = np.flatnonzero(is_drawn & (whole.down < 0) & ~whole.is_mouth)
    down = _led_onward(whole, down, loose_ends, np.flatnonzero(is_near), is_taken)
    whole.evidence[loose_ends] = INFERRED  # Nobody drew the way on from there.
    port = whole.port.copy()
    np.maximum.at(port, down[is_taken], port[is_taken])

    whole = replace(whole, height_m=height_m, port=port).rerouted(down).where(~is_taken)
    is_drawn = is_drawn[~is_taken]
    area_km2 = np.where(is_drawn, np.maximum(whole.area_km2, least_km2), whole.area_km2)
    for wave in waves(whole.down):
        np.maximum.at(area_km2, whole.down[wave], area_km2[wave] * (1 + 1e-9))
    (is_fed,) = accumulate(whole.down, is_drawn.astype(float), by=np.maximum)
    whole = replace(whole, area_km2=area_km2, wet_share=np.maximum(whole.wet_share, is_fed))
    return with_profile(whole, whole.is_mouth)


def _led_onward(
    network: RiverNetwork, down: Ints, ends: Ints, beside: Ints, is_taken: Bools
) -> Ints:
    """Lead each drawn river that ends on land to where the water `beside` it used to go."""
    if not (len(ends) and len(beside)):
        return down
    _, near = KDTree(network.at[beside]).query(
        network.at[ends], np.arange(1, min(len(beside), 4) + 1)
    )
    onward = beside[near[np.arange(len(ends)), network.area_km2[beside[near]].argmax(axis=1)]]
    root, walking = roots(down), np.arange(len(ends))
    at_sea = np.zeros(len(ends), bool)
    while len(
        walking := walking[(onward[walking] >= 0) & (root[onward[walking]] == ends[walking])]
    ):
        at_sea[walking] = network.is_mouth[onward[walking]]
        onward[walking] = network.down[onward[walking]]
    network.is_mouth[ends[at_sea & (onward < 0)]] = True
    down = down.copy()
    down[ends] = np.where(is_taken[onward] & (onward >= 0), down[onward], onward)
    # Two rivers may now feed each other, or one itself. Then the water stops where it was drawn to.
    circling = down[roots(down)] >= 0
    down[ends[circling[ends]]] = -1
    return down


def ended_at_sea(network: RiverNetwork, is_sea: Bools, sea_level_m: float) -> RiverNetwork:
    """Return the network with each river ending at its first node in the sea."""
    is_mouth = is_sea & np.isin(np.arange(len(network)), network.down[~is_sea])
    height_m = np.where(is_mouth, np.minimum(network.height_m, sea_level_m), network.height_m)
    network = replace(network, is_mouth=network.is_mouth | is_mouth, height_m=height_m)
    return network.rerouted(np.where(is_sea, -1, network.down)).where(~is_sea | is_mouth)
