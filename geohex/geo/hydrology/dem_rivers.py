"""The rivers of a fine DEM, set into a coarser network that covers more.

The DEM decides where water runs. The coarse network supplies what flows in from beyond it, the
names, the closed basins, the arms of deltas, and a surveyed course where the DEM is flat or dammed.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geohex.core.arrays import largest_in_group, lookup, named
from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.matching import (
    carried_over,
    counterparts,
    pairs_within,
    spread_downstream,
    spread_upstream,
)
from geohex.geo.hydrology.network import MAPPED, RiverNetwork
from geohex.geo.hydrology.profile import with_profile
from geohex.geo.hydrology.routing import Leaks, drain
from geohex.geo.hydrology.streams import network_of, pixel_areas_km2
from geohex.geo.hydrology.trees import accumulate, downstream_of, roots
from geohex.geo.hydrology.valleys import Valleys, grown
from geohex.geo.raster import Raster
from geohex.geo.sphere import normalised, to_lonlat

_RIM_KM = 4
"""A river that comes no further than this onto the DEM only skirts it, and keeps its course."""
_INLET_KM, _INLET_DAM_M, _INLET_KM2 = 12, 40, 500
"""Near where a river this large comes in, water leaves only if it is dammed up this high."""
_MOST_CLIMB_M = 100
"""A guessed stream that would have to climb more than this to come onto the DEM stays outside."""
_ONWARD_KM = 30
_SINK_KM, _SINK_DEPTH_M, _LAKE_SINK_DEPTH_M = 12, 30, 2
"""Where the coarse network has a closed basin, the DEM's hollow is closed if it is this deep."""
_MATCH_KM, _DELTA_KM = 9, 8
_NAMED_KM2 = 150
_ARM_KM2 = 4000
_FIRST_BASIN, _LAST_BASIN = 1 << 31, 1 << 40


@dataclass(frozen=True)
class Catchment:
    """The land that drains to a map, as it is known without a DEM."""

    rivers: RiverNetwork
    sea_m: Floats
    """On the DEM's pixels, the level of the sea; NaN on land."""
    lake_m: Floats
    """The same for lakes."""
    is_wet: Raster
    """Where the land is not arid."""


def dem_rivers(floors_m: Raster, catchment: Catchment, least_km2: float) -> RiverNetwork:
    """Return the DEM's streams of `least_km2` and up, joined to the coarse ones round it.

    `floors_m` holds the lowest ground in each pixel, and NaN where the DEM has none.
    """
    coarse, valleys = catchment.rivers, Valleys.of(floors_m, catchment.sea_m)
    pixel = valleys.pixels_at(coarse.at)
    is_on = lookup(valleys.is_known.ravel(), pixel, False)
    is_arm, stays = _kept_courses(coarse, valleys, pixel, is_on)
    # A surveyed river that flows into an arm leaves the DEM there.
    is_junction = is_arm & np.isin(np.arange(len(coarse)), coarse.down[coarse.is_mapped & ~stays])
    junctions = pixel[is_junction]
    valleys.is_edge.flat[junctions[(junctions >= 0) & ~valleys.is_sea.flat[junctions]]] = True
    # A line runs on to its first node beyond the DEM, so that its trench is open at the edge.
    is_beyond = ~is_on & np.isin(np.arange(len(coarse)), coarse.down[is_on & ~is_arm])
    surveyed = coarse.where(coarse.is_mapped & (is_junction | is_beyond | is_on & ~is_arm))
    onward = np.where(stays, coarse.down, -1)

    inflows = np.flatnonzero(stays & ~lookup(stays, coarse.down, True))
    inlets = _inlets(coarse, inflows, valleys)
    is_uphill = valleys.height_m(inlets) > coarse.height_m[inflows] + _MOST_CLIMB_M
    size_km2 = coarse.area_km2[inflows]
    aside = counterparts(coarse.at[inflows], size_km2, coarse, stays, _ONWARD_KM, size_km2)
    onward[inflows] = aside
    enters = ~is_uphill | (aside < 0) | coarse.is_mapped[inflows]
    inflows, inlets = inflows[enters], inlets[enters]

    streams, pixels = _routed(valleys, catchment, ~stays, surveyed, inflows, inlets, least_km2)
    entered = np.searchsorted(pixels, inlets)
    onward[inflows] = len(coarse) + entered
    # A stream goes on in a larger one than any that feeds it, so no circle can form.
    fed_km2 = np.zeros(len(streams))
    np.maximum.at(fed_km2, roots(streams.down)[entered], coarse.area_km2[inflows])
    exits = np.flatnonzero((streams.down < 0) & valleys.is_edge.ravel()[pixels])
    down = np.where(streams.down < 0, -1, len(coarse) + streams.down)
    linked = coarse.joined(replace(streams, down=down.copy()))
    linked.down[inflows] = onward[inflows]
    down[exits] = counterparts(
        streams.at[exits], streams.area_km2[exits], coarse, stays, _ONWARD_KM, fed_km2[exits]
    )

    is_new = np.arange(len(linked)) >= len(coarse)
    whole = _with_local_knowledge(linked, is_new, ~stays, catchment.is_wet)
    forks = np.flatnonzero(is_arm & (coarse.own_km2 > _ARM_KM2))
    fork = counterparts(coarse.at[forks], 3 * coarse.area_km2[forks], whole, is_new, _MATCH_KM)
    whole.at[forks[fork >= 0]] = whole.at[fork[fork >= 0]]
    whole = whole.rerouted(np.append(onward, down))
    whole = whole.where(np.append(stays, np.ones(len(streams), bool)))
    return with_profile(whole, whole.is_mouth)


def _kept_courses(
    coarse: RiverNetwork, valleys: Valleys, pixel: Ints, is_on: Bools
) -> tuple[Bools, Bools]:
    """Return the arms of deltas on the DEM, and with those every node that the DEM leaves alone."""
    is_deep = is_on & ~grown(valleys.is_edge, valleys.steps(_RIM_KM)).ravel()[pixel]
    is_fork = is_on & (coarse.own_km2 > _ARM_KM2)
    is_arm = downstream_of(coarse.down, is_fork)
    skirts = downstream_of(np.where(is_deep[coarse.down], -1, coarse.down), ~is_on)
    return is_arm, is_arm | skirts


def _inlets(coarse: RiverNetwork, inflows: Ints, valleys: Valleys) -> Ints:
    """Return the pixel at which each stream comes onto the DEM: the lowest near its next node."""
    start, end = coarse.at[inflows], coarse.at[coarse.down[inflows]]
    lowest = valleys.lowest_near(valleys.pixels_at(end), 0.6 * _RIM_KM)
    is_guess = ~coarse.is_mapped[inflows]
    midway = valleys.pixels_at(normalised(start + end)[is_guess])
    sooner = valleys.lowest_near(np.where(midway < 0, lowest[is_guess], midway), _RIM_KM)
    is_inland = ~valleys.is_edge.ravel()[sooner] & valleys.is_known.ravel()[sooner]
    lowest[is_guess] = np.where(is_inland, sooner, lowest[is_guess])
    return lowest


def _routed(
    valleys: Valleys,
    catchment: Catchment,
    is_replaced: Bools,
    surveyed: RiverNetwork,
    inflows: Ints,
    inlets: Ints,
    least_km2: float,
) -> tuple[RiverNetwork, Ints]:
    """Return the DEM's own streams, with what flows in, and the pixel of each node."""
    coarse, floors_m = catchment.rivers, valleys.floors_m
    height_m, sill_m, in_trench = valleys.for_routing(surveyed)

    edge = np.flatnonzero(valleys.is_edge)
    outflows = np.flatnonzero(is_replaced & ~lookup(is_replaced, coarse.down, True))
    crossing = np.append(inflows, coarse.down[outflows])
    crossing = np.where(coarse.area_km2[crossing] >= _INLET_KM2, crossing, -1)
    which, near, _ = pairs_within(coarse.at[crossing], valleys.positions(edge), _INLET_KM)
    near = np.where(crossing[which] < 0, -1, near)
    largest = lookup(which, largest_in_group(near, coarse.area_km2[crossing[which]], len(edge)), -1)
    by_inlet = edge[(largest >= 0) & (largest < len(inflows))]
    is_outlet = valleys.is_edge | valleys.is_sea
    is_outlet.flat[by_inlet] = False

    sinks = valleys.pixels_at(coarse.at[is_replaced & (coarse.down < 0) & ~coarse.is_mouth])
    depth_m = np.where(np.isnan(catchment.lake_m.flat[sinks]), _SINK_DEPTH_M, _LAKE_SINK_DEPTH_M)
    cells = np.append(by_inlet, valleys.lowest_near(sinks, _SINK_KM))
    above_m = np.append(np.full(len(by_inlet), _INLET_DAM_M), depth_m)
    leaks = Leaks(cells, height_m.flat[cells] + above_m, np.arange(len(cells)) >= len(by_inlet))
    flow = drain(height_m, floors_m.pixel_km, is_outlet, sill_m=sill_m, leaks=leaks)
    del height_m, sill_m

    own_km2 = pixel_areas_km2(floors_m)
    np.add.at(own_km2, inlets, coarse.area_km2[inflows])
    (drained_km2,) = accumulate(flow.down, own_km2)
    is_stream = drained_km2 >= min(least_km2, coarse.area_km2[inflows].min(initial=np.inf))
    streams = network_of(floors_m, flow.down, drained_km2, is_stream, valleys.is_sea.ravel())
    pixels = np.flatnonzero(is_stream)
    streams.evidence[np.isin(pixels, in_trench)] = MAPPED
    # A DEM may show the bed of a lake, and some of that outside the mapped shore.
    brim_m = flow.brim_m[flow.hollow[pixels]]
    sunk = np.flatnonzero(brim_m > streams.height_m + 1)
    lake_m = np.fmax.reduce(catchment.lake_m.flat[valleys.around(pixels[sunk], 3)], axis=1)
    streams.height_m[sunk] = np.fmax(streams.height_m[sunk], np.minimum(lake_m, brim_m[sunk]))
    return streams, pixels


def _with_local_knowledge(
    network: RiverNetwork, is_new: Bools, is_replaced: Bools, is_wet: Raster
) -> RiverNetwork:
    """Give the new nodes the names, ports, basins and deltas of the nodes that they replace."""
    old, new = network.where(~is_new), network.where(is_new)
    name, names = pd.factorize(old.name)
    name, port = (
        np.where(is_replaced & (old.area_km2 >= _NAMED_KM2), label, -1)
        for label in (name, old.port)
    )
    asked = np.flatnonzero((name >= 0) | (port >= 0))
    match, is_large = np.full(len(old), -1), new.area_km2 >= _NAMED_KM2
    match[asked] = counterparts(old.at[asked], old.area_km2[asked], new, is_large, _MATCH_KM)
    name, port = (spread_downstream(new, c) for c in carried_over(old, match, new, name, port))

    ends = np.flatnonzero(new.down < 0)
    is_end = is_replaced & (old.down < 0)
    twin = counterparts(new.at[ends], new.area_km2[ends], old, is_end, 2 * _ONWARD_KM)
    heir = largest_in_group(twin, new.area_km2[ends], len(old))
    where = np.round(new.at[ends].T * 1e5).astype(np.int64)
    new.basin[ends] = np.where(
        (twin >= 0) & (heir[twin] == np.arange(len(ends))),
        lookup(old.basin, twin, 0),
        Dice(0).between(_FIRST_BASIN, _LAST_BASIN, "basin", *where),
    )
    new.is_delta[pairs_within(old.at[old.is_delta], new.at, _DELTA_KM)[1]] = True

    wet_km2 = network.own_km2 * is_wet.nearest(*to_lonlat(network.at))
    wet_km2[~is_new] = old.area_km2 * old.wet_share
    (wet_km2,) = accumulate(np.where(is_new[network.down], network.down, -1), wet_km2)
    new = replace(
        new,
        down=network.down[is_new],
        name=named(list(names), spread_upstream(new, name)),
        port=port,
        wet_share=wet_km2[is_new] / new.area_km2,
    )
    return replace(old, down=network.down[~is_new]).joined(new)
