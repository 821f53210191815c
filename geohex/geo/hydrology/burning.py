"""Changing a river network: burning in drawn rivers, and ending rivers at a new coast."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from geohex.core.arrays import largest_in_group
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.streams import with_profile
from geohex.geo.hydrology.trees import accumulate, roots, waves
from geohex.geo.sphere import distance_km, normalised, to_vectors

Ground = Callable[[Floats], Floats]
"""Gives the height in metres at unit vectors, and NaN at sea."""

_FIRST_DRAWN_BASIN = 1 << 30
_LEAST_KM2 = 1e-3


def drawn_network(lines: Shapes, names: Texts, ground_m: Ground, reach_km: float) -> RiverNetwork:
    """Return lines in degrees as rivers, which as yet drain nothing.

    A line may be drawn either way. Each system flows to its ends in the sea, or else to its lowest
    end. An end joins any other line that is within a third of `reach_km`.
    """
    step_km = reach_km / 3
    lines = shapely.segmentize(shapely.normalize(lines), step_km / KM_PER_DEGREE)
    xy, line = shapely.get_coordinates(lines, return_index=True)
    at = to_vectors(*xy.T)
    a, b = _links(at, line, step_km)
    graph = coo_array((distance_km(at[a], at[b]) + 1e-9, (a, b)), (len(at), len(at))).tocsr()
    system = connected_components(graph, directed=False)[1]

    height_m = ground_m(at)
    is_sea = np.isnan(height_m)
    is_end = np.bincount(np.concatenate([a, b]), minlength=len(at)) == 1
    is_shore = np.zeros(len(at), bool)
    is_shore[is_end] = np.isnan(ground_m(_ring_round(at[is_end], reach_km))).any(axis=1)
    # Best is an end by the sea, then any other end. A ring has no end, and takes its lowest point.
    rank = 2e5 * is_shore + 1e5 * is_end - np.nan_to_num(height_m, nan=-1e4)
    mouths = np.union1d(
        largest_in_group(system, rank, system.max() + 1), np.flatnonzero(is_end & is_sea)
    )
    _, down, _ = dijkstra(graph, False, mouths, return_predecessors=True, min_only=True)
    down = np.maximum(down, -1).astype(np.intp)

    reaches_land = ~is_sea
    for wave in reversed(list(waves(down))):
        reaches_land[wave] |= reaches_land[down[wave]]
    is_first_at_sea = np.isin(np.arange(len(at)), down[reaches_land]) & ~reaches_land
    network = RiverNetwork(
        at=at,
        down=np.where(reaches_land, down, -1),
        area_km2=np.zeros(len(at)),
        height_m=height_m,
        wet_share=np.ones(len(at)),
        basin=_FIRST_DRAWN_BASIN + roots(down),
        name=names[line],
        is_mapped=np.ones(len(at), bool),
        is_mouth=is_first_at_sea,
        is_delta=np.zeros(len(at), bool),
    )
    return network.where(reaches_land | is_first_at_sea)


def _links(at: Floats, line: Ints, gap_km: float) -> tuple[Ints, Ints]:
    """Return the pairs of vertices that are joined: along each line, and from its ends to others."""
    along = np.flatnonzero(line[1:] == line[:-1])
    ends = np.flatnonzero((np.diff(line, prepend=-1) != 0) | (np.diff(line, append=-1) != 0))
    _, near = KDTree(at).query(at[ends], 32, distance_upper_bound=gap_km / EARTH_RADIUS_KM)
    near_line = np.append(line, -1)[near]
    end, place = np.nonzero((near_line >= 0) & (near_line != line[ends, None]))
    # Each end joins only the nearest vertex of each other line.
    _, first = np.unique([end, near_line[end, place]], axis=1, return_index=True)
    end, place = end[first], place[first]
    pairs = np.hstack([[along, along + 1], np.sort([ends[end], near[end, place]], axis=0)])
    a, b = np.unique(pairs, axis=1)
    return a, b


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

    However little that is, it counts as draining `least_km2`.
    """
    streams = streams.subdivided(reach_km)
    count = len(streams)
    gap, taker = KDTree(drawn.at).query(streams.at, distance_upper_bound=reach_km / EARTH_RADIUS_KM)
    is_taken = np.append(np.isfinite(gap), np.zeros(len(drawn), bool))
    whole = streams.joined(replace(drawn, down=np.where(drawn.down < 0, -1, drawn.down + count)))

    stands_for = np.append(np.arange(len(whole)), -1)
    stands_for[:-1][is_taken] = count + taker[np.isfinite(gap)]
    down = stands_for[whole.down]
    down[is_taken] = stands_for[:-1][is_taken]
    # A river lies no higher than the streams that it takes the place of.
    height_m = np.nan_to_num(whole.height_m, nan=sea_level_m)
    np.minimum.at(height_m, down[is_taken], height_m[is_taken])
    loose_ends = np.flatnonzero(whole.is_mapped & (whole.down < 0) & ~whole.is_mouth)
    down = _led_onward(whole, down, loose_ends, is_taken)

    whole = _rerouted(replace(whole, height_m=height_m), down).where(~is_taken)
    area_km2 = np.where(whole.is_mapped, np.maximum(whole.area_km2, least_km2), whole.area_km2)
    for wave in waves(whole.down):
        np.maximum.at(area_km2, whole.down[wave], area_km2[wave] * (1 + 1e-9))
    (is_fed,) = accumulate(whole.down, whole.is_mapped.astype(float), by=np.maximum)
    whole = replace(whole, area_km2=area_km2, wet_share=np.maximum(whole.wet_share, is_fed))
    return with_profile(whole, whole.is_mouth)


def _led_onward(network: RiverNetwork, down: Ints, ends: Ints, is_taken: Bools) -> Ints:
    """Lead each drawn river that ends on land to where the water that it took there used to go."""
    taken = np.flatnonzero(is_taken)
    if not (len(ends) and len(taken)):
        return down
    _, near = KDTree(network.at[taken]).query(
        network.at[ends], np.arange(1, min(len(taken), 4) + 1)
    )
    onward = taken[near[np.arange(len(ends)), network.area_km2[taken[near]].argmax(axis=1)]]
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
    return _rerouted(network, np.where(is_sea, -1, network.down)).where(~is_sea | is_mouth)


def _rerouted(network: RiverNetwork, down: Ints) -> RiverNetwork:
    """Return the network with new links, and the areas and basins that follow from them."""

    def own_part(total: Floats) -> Floats:
        inflow = np.bincount(network.down + 1, total, len(network) + 1)[1:]
        return np.maximum(total - inflow, _LEAST_KM2)

    area_km2, wet_km2 = accumulate(
        down, own_part(network.area_km2), own_part(network.area_km2 * network.wet_share)
    )
    return replace(
        network,
        down=down,
        area_km2=area_km2,
        wet_share=np.minimum(wet_km2 / area_km2, 1),
        basin=network.basin[roots(down)],
    )
