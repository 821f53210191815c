"""Where the roads meet the rivers, and whether a bridge, a ford or a ferry takes them over."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.dice import Dice
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.grids.grid import Grid, in_units
from geohex.geo.shapes import lines_through, points_at, vectors_of
from geohex.geo.sphere import distance_km
from geohex.model.rules import Rules
from geohex.model.rules.model import RoadRules
from geohex.model.terms import CROSSINGS, CTV_KINDS, ROAD_RANKS
from geohex.model.world import Features
from geohex.stages.people.towns import Towns
from geohex.stages.water.drainage import Drainage, river_points
from geohex.stages.water.reaches import Courses, course_areas

BRIDGE, FORD, FERRY = range(len(CROSSINGS))
_ONE_CROSSING_HEXES = 0.05
"""A road that meets one river twice within this has one crossing, and a town this near stands on it."""
_RECORDED_KM = 8


@dataclass(frozen=True)
class Meetings:
    """The points at which a drawn road meets a drawn river."""

    at: Floats
    hex: Ints
    river_name: Texts
    is_side: Bools
    """It is another stream than its hex's own."""
    points: Ints
    rank: Ints
    """The road's index into `ROAD_RANKS`."""


@dataclass(frozen=True)
class Crossings:
    meetings: Meetings
    kind: Ints
    name: Texts
    """That of a recorded bridge, or None."""


def meet_rivers(
    grid: Grid,
    drainage: Drainage,
    courses: Courses,
    roads: Shapes,
    ranks: Ints,
    town_at: Floats,
    rules: Rules,
) -> Meetings:
    """Return where the roads cross a stream or more, or come to one in a town."""
    crs, network = grid.tiling.crs, drainage.network
    points = river_points(course_areas(drainage, courses)[0], rules.rivers)
    large = np.flatnonzero(points >= rules.travel.stream_points)
    is_large = np.isin(courses.line, large)
    rivers = lines_through(
        courses.at[is_large], np.searchsorted(large, courses.line[is_large]), crs
    )
    tree, near_km = shapely.STRtree(rivers), _ONE_CROSSING_HEXES * grid.tiling.hex_km

    towns = points_at(town_at, crs)
    town, town_river = tree.query(towns, "dwithin", in_units(near_km, crs))
    banks = shapely.get_point(shapely.shortest_line(rivers[town_river], towns[town]), 0)
    road, river = tree.query(roads, "intersects")
    cuts, pair = shapely.get_parts(
        shapely.intersection(roads[road], rivers[river]), return_index=True
    )
    spots = np.append(banks, shapely.centroid(cuts))
    at, line = vectors_of(spots, crs), large[np.append(town_river, river[pair])]
    rank = np.append(np.zeros(len(town), np.intp), ranks[road[pair]])

    # Of those close together, the largest river's stays, and then the one nearest a town.
    aside = np.append(distance_km(at[: len(town)], town_at[town]), np.full(len(pair), np.inf))
    order = np.lexsort((*np.round(at, 9).T, rank, np.round(aside, 6), -points[line]))
    at, line, rank, spots = at[order], line[order], rank[order], spots[order]
    this, that = shapely.STRtree(spots).query(spots, "dwithin", in_units(near_km, crs))
    names = network.name[courses.last[line]]
    repeats = this[(that < this) & (names[this] == names[that])]
    hexes = grid.locate(at)
    kept = np.setdiff1d(np.flatnonzero(hexes >= 0), repeats)
    return Meetings(
        at[kept],
        hexes[kept],
        names[kept],
        courses.is_side[line[kept]],
        points[line[kept]],
        rank[kept],
    )


def large_bridges(meetings: Meetings, may_bridge: Bools, rules: RoadRules) -> Floats:
    """Return for each hex where the post's bridge crosses its river, or NaN."""
    counts = (meetings.points >= rules.bridge_points) & ~meetings.is_side
    hexes = np.where(counts & may_bridge[meetings.hex], meetings.hex, -1)
    chosen = largest_in_group(hexes, meetings.at[:, 2], len(may_bridge))
    return np.vstack([meetings.at, np.full(3, np.nan)])[chosen]


def choose_crossings(
    grid: Grid,
    drainage: Drainage,
    meetings: Meetings,
    towns: Towns,
    is_bridge: Bools,
    recorded: Features,
    rules: Rules,
    dice: Dice,
) -> Crossings:
    """Return how each river is crossed. The busier the place, the larger the river that it bridges."""
    hexes, points, spans = meetings.hex, meetings.points, rules.roads.bridged_points
    town_span = np.zeros(len(grid), np.intp)
    town_span[towns.hex] = np.array([spans[kind] for kind in CTV_KINDS])[towns.kind]
    road_span = np.array([spans[rank] for rank in ROAD_RANKS])[meetings.rank]
    is_lucky = dice.uniform("bridge", grid.keys[hexes]) < 0.5
    is_wadi, is_large = drainage.is_wadi[hexes], points >= rules.roads.bridge_points
    is_bridged = points <= np.maximum(town_span[hexes], road_span) + is_lucky
    if not rules.evidence.enabled:
        is_bridged = ~is_large

    # A recorded bridge is over the largest river by its town, at the nearest crossing.
    recorded = recorded.where(grid.locate(recorded.at) >= 0)
    bridge, near = np.nonzero(recorded.at @ meetings.at.T > np.cos(_RECORDED_KM / EARTH_RADIUS_KM))
    merit = points[near] - distance_km(recorded.at[bridge], meetings.at[near]) / 100
    chosen = lookup(near, largest_in_group(bridge, merit, len(recorded.at)), -1)
    name = np.full(len(hexes), None)
    name[chosen[chosen >= 0]] = recorded.name[chosen >= 0]

    is_bridged = is_bridged & ~is_wadi | name.astype(bool) | is_large & is_bridge[hexes]
    is_shallow = is_wadi | (points < rules.travel.no_ford_points)
    kind = np.select([is_bridged, is_shallow], [BRIDGE, FORD], FERRY)
    return Crossings(meetings, kind, name)
