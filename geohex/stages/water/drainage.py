"""Each hex's watercourse: its size, where it goes, its rapids and its boats."""

from dataclasses import dataclass, fields, replace

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import M_PER_FT, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.lakes import drained_into_lakes, lakes_touched, outlets
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import roots
from geohex.geo.shapes import points_at
from geohex.model.rules.model import RiverRules
from geohex.model.terms import NAVIGATIONS, RAPIDS
from geohex.stages.land.surface import LAKE, LAND, Surface
from geohex.stages.water.waterline import nearest_neighbour

CALM, ROUGH, IMPASSABLE = range(len(RAPIDS))
_MAX_STEPS = 60


@dataclass(frozen=True)
class Streams:
    """The watercourse of each hex. A lake hex has a `flows_to` and an area too."""

    network: RiverNetwork
    node_hex: Ints
    outlet: Ints
    """The node at which the hex's largest stream leaves it, or -1 if it has none."""
    flows_to: Ints
    drained_km2: Floats
    is_wadi: Bools
    drop_ft: Floats
    rapids_node: Ints
    """The last node of the stream in the hex that is not in a lake, or -1."""
    is_in_lake: Bools
    """For each node, as is the next."""
    is_outflow: Bools
    """A lake spills by it."""


@dataclass(frozen=True)
class Evidence:
    """What overrules the drop in each hex."""

    rapids: Ints
    """Indexes into `RAPIDS`, or -1."""
    name: Texts
    node: Ints
    """Where the rapids are."""


@dataclass(frozen=True)
class Drainage(Streams):
    """On water the points are 0 and the codes -1."""

    points: Ints
    rapids: Ints
    navigation: Ints
    rapids_evidence: Texts
    navigation_evidence: Texts
    port_craft: Ints
    """For each node, the index into `NAVIGATIONS` of the craft that passed on the way to a port."""


def river_points(area_km2: Floats, rules: RiverRules) -> Ints:
    """Return 1 point, and one more for each doubling of the area of a standard hex."""
    return 1 + np.floor(np.log2(np.fmax(area_km2 / rules.one_point_km2, 1))).astype(np.intp)


def size_class(points: Ints, rules: RiverRules) -> Ints:
    """Return indexes into the rules' `sizes`."""
    return np.maximum(
        np.searchsorted([size.points for size in rules.sizes], points, "right") - 1, 0
    )


def runs_dry(area_km2: Floats, wet_share: Floats, rules: RiverRules) -> Bools:
    """Return which streams are wadis."""
    return (wet_share < rules.wadi_wet_share) & (wet_share * area_km2 < rules.wadi_wet_km2)


def grade_rapids(drop_ft: Floats, rules: RiverRules) -> Ints:
    """Return indexes into `RAPIDS`."""
    return np.select(
        [drop_ft > rules.impassable_ft, drop_ft > rules.rapids_ft], [IMPASSABLE, ROUGH], CALM
    )


def largest_craft(points: Ints, rapids: Ints, rules: RiverRules) -> Ints:
    """Return indexes into `NAVIGATIONS`. Only the smallest boats pass rapids."""
    by_size = np.searchsorted(
        [rules.navigation[craft] for craft in NAVIGATIONS[1:]], points, "right"
    )
    return np.select([rapids == IMPASSABLE, rapids == ROUGH], [0, np.minimum(by_size, 1)], by_size)


def trace_streams(
    grid: Grid,
    surface: Surface,
    lakes: Shapes,
    elev_ft: Floats,
    network: RiverNetwork,
    rules: RiverRules,
) -> Streams:
    """Give each hex the largest stream in it."""
    network = network.subdivided(grid.tiling.hex_km / 2)
    node_hex = grid.locate(network.at)
    by_lake = lookup((surface.lake >= 0) | (surface.seasonal_lake >= 0), node_hex, False)
    by_lake |= lookup(by_lake, network.down, False)
    lake = lakes_touched(network.at, network.down, by_lake, lakes, grid.tiling.crs)
    is_outflow = np.isin(
        np.arange(len(network)), outlets(network.down, lake, network.area_km2, len(lakes))
    )
    is_in_lake = lake >= 0
    is_in_lake[lake >= 0] = shapely.intersects(
        lakes[lake[lake >= 0]], points_at(network.at[lake >= 0], grid.tiling.crs)
    )
    down = drained_into_lakes(network.at, network.down, lake, network.area_km2, ~network.is_mapped)
    network = replace(network, down=down)

    outlet = largest_in_group(node_hex, network.area_km2, len(grid))
    is_lake = (surface.kind == LAKE) & ~lookup(network.is_mouth, outlet, True)
    outlet[~surface.is_land & ~is_lake] = -1
    drained_km2 = lookup(network.area_km2, outlet, np.nan)
    flows_to = _follow_streams(grid, surface, network, node_hex, outlet, drained_km2)

    # An islet or a scrap of coast has no stream of the network. Its own rain runs off it.
    bare = np.flatnonzero(surface.is_land & (outlet < 0))
    drained_km2[bare] = np.ceil(np.minimum(surface.land_fraction[bare], 0.05) * grid.hex_km2)
    flows_to[bare] = _downhill(grid, surface, elev_ft, bare, drained_km2, outlet >= 0)

    is_wadi = runs_dry(drained_km2, lookup(network.wet_share, outlet, 1), rules)
    drop_ft = np.round(_drop_m(network, outlet, grid.tiling.hex_km) / M_PER_FT)
    rapids_node = _last_ashore(network, node_hex, outlet, is_in_lake)
    drop_ft = np.where(rapids_node >= 0, np.maximum(drop_ft, 0), 0)
    return Streams(
        network,
        node_hex,
        outlet,
        flows_to,
        drained_km2,
        is_wadi,
        drop_ft,
        rapids_node,
        is_in_lake,
        is_outflow,
    )


def grade_streams(
    streams: Streams, is_land: Bools, is_ice: Bools, evidence: Evidence, rules: RiverRules
) -> Drainage:
    """Size each stream and find its rapids and boats. Ice sheds no creek of its own."""
    runs = is_land & ~(is_ice & (streams.outlet < 0))
    points = np.where(runs, river_points(streams.drained_km2, rules), 0)
    rapids = np.where(evidence.rapids >= 0, evidence.rapids, grade_rapids(streams.drop_ft, rules))
    navigation = np.where(streams.is_wadi, 0, largest_craft(points, rapids, rules))
    ashore = replace(
        streams,
        is_wadi=streams.is_wadi & is_land,
        drop_ft=np.where(is_land, streams.drop_ft, np.nan),
        rapids_node=evidence.node,
    )
    return Drainage(
        **{field.name: getattr(ashore, field.name) for field in fields(Streams)},
        points=points,
        rapids=np.where(is_land, rapids, -1),
        navigation=np.where(is_land, navigation, -1),
        rapids_evidence=np.where(is_land, evidence.name, np.array(None)),
        navigation_evidence=np.full(len(points), None),
        port_craft=np.zeros(len(streams.network), np.intp),
    )


def find_basins(grid: Grid, streams: Streams, is_land: Bools) -> Floats:
    """Return the basin of the last hex that each one's water reaches, or NaN if that has no stream.

    So a river that shares its last hexes with a larger one counts to the larger's basin.
    """
    has_stream = streams.outlet >= 0
    # On the margin's rim a stream's own next hex is missing, and another river's may stand in.
    is_followed = lookup(is_land | has_stream, streams.flows_to, False)
    is_followed &= grid.rings_out < max(grid.rings_out.max(), 1)
    end = roots(np.where(is_followed, streams.flows_to, -1))
    return lookup(streams.network.basin.astype(float), streams.outlet[end], np.nan)


def _last_ashore(network: RiverNetwork, node_hex: Ints, outlet: Ints, is_in_lake: Bools) -> Ints:
    node = outlet.copy()
    while len(hexes := np.flatnonzero(lookup(is_in_lake, node, False))):
        above = network.up[node[hexes]]
        node[hexes] = np.where(lookup(node_hex, above, -1) == hexes, above, -1)
    return node


def _follow_streams(
    grid: Grid,
    surface: Surface,
    network: RiverNetwork,
    node_hex: Ints,
    outlet: Ints,
    drained_km2: Floats,
) -> Ints:
    """Return the neighbour that each stream runs into. Its area is larger, so there is no circle.

    A stream may pass through a hex that belongs to a larger river of another basin. Giving its
    water to that river would carry it over a divide, so a neighbour in its own basin comes first.
    """
    basin = lookup(network.basin, outlet, -1)
    is_open = (surface.kind != LAND) & (outlet < 0)
    hexes = np.flatnonzero(outlet >= 0)
    around = grid.neighbours[hexes]
    larger = lookup(drained_km2, around, np.nan) > drained_km2[hexes, None]
    kin = larger & (lookup(basin, around, -2) == basin[hexes, None])
    open_water = lookup(is_open, around, False)

    entered = np.full(around.shape, np.inf)
    node, walking = outlet[hexes], np.arange(len(hexes))
    for step in range(_MAX_STEPS):
        walking = walking[network.down[node[walking]] >= 0]
        node[walking] = network.down[node[walking]]
        here = (around[walking] == node_hex[node[walking], None]) & (around[walking] >= 0)
        entered[walking] = np.minimum(entered[walking], np.where(here, step, np.inf))
        walking = walking[here.any(axis=1) & ~(here & kin[walking]).any(axis=1)]
    at_sea = network.is_mouth[node][:, None]
    was_entered = entered < np.inf
    gap = 1 - np.einsum("nsx,nx->ns", grid.centres[around], network.at[node])
    choices = [
        was_entered & kin,
        open_water & (was_entered | at_sea),
        kin & (network.down[outlet[hexes]] >= 0)[:, None],
        was_entered & larger & ~(at_sea & (surface.sea_fraction[hexes, None] > 0)),
    ]
    rank = np.select(choices, [entered, 100 + gap, 200 + gap, 300 + entered], np.inf)
    flows_to = np.full(len(grid), -1)
    best = around[np.arange(len(hexes)), rank.argmin(axis=1)]
    flows_to[hexes] = np.where(rank.min(axis=1, initial=np.inf) < np.inf, best, -1)
    return flows_to


def _downhill(
    grid: Grid,
    surface: Surface,
    elev_ft: Floats,
    hexes: Ints,
    drained_km2: Floats,
    has_stream: Bools,
) -> Ints:
    around = grid.neighbours[hexes]
    around_ft = lookup(elev_ft, around, np.nan)
    takes = lookup(drained_km2, around, np.nan) >= drained_km2[hexes, None]
    takes &= lookup(has_stream, around, False) | (around_ft < elev_ft[hexes, None])
    lowest = around[np.arange(len(hexes)), np.where(takes, around_ft, np.inf).argmin(axis=1)]
    water = nearest_neighbour(grid, hexes, grid.centres[hexes], ~surface.is_land & ~has_stream)
    return np.where(
        water >= 0,
        water,
        np.where(takes.any(axis=1) & (surface.sea_fraction[hexes] == 0), lowest, -1),
    )


def _drop_m(network: RiverNetwork, outlet: Ints, hex_km: float) -> Floats:
    """Return the fall of each stream from half a hex above its outlet to half a hex below."""
    ends_m = []
    for onward in (network.up, network.down):
        node = outlet[outlet >= 0]
        height_m, left_km = network.height_m[node], np.full(len(node), hex_km / 2)
        walking = np.arange(len(node))
        while len(walking := walking[(onward[node[walking]] >= 0) & (left_km[walking] > 0)]):
            here, there = node[walking], onward[node[walking]]
            km = np.maximum(network.length_km[there if onward is network.up else here], 1e-6)
            rise_m = network.height_m[there] - network.height_m[here]
            height_m[walking] += rise_m * np.minimum(left_km[walking] / km, 1)
            node[walking], left_km[walking] = there, left_km[walking] - km
        ends_m.append(height_m)
    drop_m = np.zeros(len(outlet))
    drop_m[outlet >= 0] = ends_m[0] - ends_m[1]
    return drop_m
