"""Which realm holds each land hex: from a map of realms, or grown from capitals."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Bools, Floats, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import highest_within
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_lonlat
from geohex.model.realms import DrawnRealms, Holdings, Realm, RealmMap
from geohex.model.rules import Rules
from geohex.sources.earth.history.polities import usual_polity
from geohex.stages.land.result import Land
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.place_names import pick
from geohex.stages.people.towns import Towns
from geohex.stages.travel.borders import Borders
from geohex.stages.water.drainage import Drainage, river_points

RINGS_HELD = 2
"""Hamlets are settled one ring beyond the region, and look one further for a frontier."""


@dataclass(frozen=True)
class RealmPlan:
    """Where the realms are to come from."""

    given: RealmMap | None
    generate: bool
    own: DrawnRealms
    """`my_realms`, which overrules the others."""


def hold_realms(
    land: Land,
    drainage: Drainage,
    towns: Towns,
    borders: Borders,
    cultures: Cultures,
    plan: RealmPlan,
    rules: Rules,
    dice: Dice,
) -> Holdings:
    """Return the realm of each land hex in or near the region."""
    grid, surface = land.grid, land.surface
    realms, holder = [], np.full(len(grid), -1)
    if not (plan.given or plan.generate or len(plan.own.shapes)):
        return Holdings([], holder)
    hexes = np.flatnonzero(surface.is_land & (grid.rings_out <= RINGS_HELD))
    lon, lat = to_lonlat(_seats(land, towns, hexes))
    if plan.generate:
        grown = _grow(land, drainage, towns, borders, cultures, rules, dice)
        realms, holder[hexes] = grown.realms, grown.holder[hexes]
    elif plan.given:
        is_coastal = (surface.is_mixed | grid.beside(~surface.is_land))[hexes]
        given = plan.given(lon, lat, is_coastal * grid.tiling.hex_km / KM_PER_DEGREE)
        realms, holder[hexes] = given.realms, given.holder
    # A polygon drawn round hexes' centres is meant for those hexes, wherever their towns lie.
    own = plan.own.covering(*to_lonlat(grid.centres[hexes]))
    own = np.where((own < 0) & surface.is_mixed[hexes], plan.own.covering(lon, lat), own)
    return _overruled(Holdings(realms, holder), plan.own.claims, hexes[own >= 0], own[own >= 0])


def frontier_sides(grid: Grid, is_land: Bools, holder: Ints) -> Bools:
    """Return which sides of each land hex face the land of another realm, or of none."""
    is_held = is_land & (grid.rings_out <= RINGS_HELD)
    differs = holder[:, None] != holder[grid.neighbours]
    return differs & is_held[:, None] & lookup(is_held, grid.neighbours, False)


def toll_hexes(grid: Grid, is_land: Bools, holder: Ints, road_sides: Bools) -> Bools:
    """Return the hexes from which a road leaves a realm."""
    return (frontier_sides(grid, is_land, holder) & road_sides).any(axis=1) & (holder >= 0)


def _seats(land: Land, towns: Towns, hexes: Ints) -> Floats:
    """Return the point that decides each hex: its town, or else a dry one near its middle."""
    grid, at = land.grid, land.grid.centres.copy()
    wet = hexes[~land.surface.is_dry(grid, at[hexes], hexes)]
    wet = wet[land.surface.land_fraction[wet] > 0]
    at[wet] = vectors_of(shapely.point_on_surface(land.surface.land[wet]), grid.tiling.crs)
    at[towns.hex] = towns.at
    return at[hexes]


def _overruled(held: Holdings, claims: list[Realm | None], hexes: Ints, claim: Ints) -> Holdings:
    """A claim under the name of a realm adds to that realm."""
    realms, holder = list(held.realms), held.holder.copy()
    own = Holdings.of(claims, claim)
    numbers = []
    for realm in own.realms:
        namesakes = [n for n, other in enumerate(realms) if other.name == realm.name]
        for n in namesakes:
            realms[n] = realm._replace(
                capital=realm.capital or realms[n].capital,
                overlord=realm.overlord or realms[n].overlord,
            )
        numbers.append(namesakes[0] if namesakes else len(realms))
        realms += [] if namesakes else [realm]
    holder[hexes] = lookup(np.array(numbers, np.intp), own.holder, -1)
    return Holdings(realms, holder)


def _grow(
    land: Land,
    drainage: Drainage,
    towns: Towns,
    borders: Borders,
    cultures: Cultures,
    rules: Rules,
    dice: Dice,
) -> Holdings:
    """Each hex falls to the capital that reaches it most cheaply, in a limited number of steps."""
    grid, how = land.grid, rules.realms
    rank = np.full(len(grid), -np.inf)
    # The small term parts towns of one size by their position alone.
    rank[towns.hex] = towns.population + (towns.at @ [0.1, 0.2, 0.3]) / 2
    is_capital = (rank == highest_within(grid, rank, how.capital_spacing_hexes))[towns.hex]
    capitals = towns.where(is_capital & (towns.population >= how.least_capital))

    step = _step_costs(land, drainage, borders, rules)
    cost, holder = np.full(len(grid), np.inf), np.full(len(grid), -1)
    cost[capitals.hex] = -how.head_start * np.log2(capitals.population / how.least_capital)
    holder[capitals.hex] = np.arange(len(capitals))
    step[capitals.hex] = np.inf
    rows = np.arange(len(grid))
    for _ in range(how.reach_hexes):
        offers = lookup(cost, grid.neighbours, np.inf) + step
        side = offers.argmin(axis=1)
        offer = offers[rows, side]
        wins = (offer < cost) & (offer <= how.most_cost)
        holder = np.where(wins, holder[grid.neighbours[rows, side]], holder)
        cost = np.where(wins, offer, cost)
    forms = _forms(
        capitals,
        cultures,
        how.great_capital,
        dice.uniform("form of state", grid.keys[capitals.hex]),
    )
    realms = [
        Realm(how.name.replace("{form}", form).replace("{capital}", seat), seat, None, "invented")
        for form, seat in zip(forms, capitals.name, strict=True)
    ]
    return Holdings(realms, holder)


def _forms(capitals: Towns, cultures: Cultures, great_capital: float, rolls: Floats) -> Texts:
    """Return the form of each capital's state, such as Kingdom, by the ways of its people."""
    forms, is_great = np.empty(len(capitals), object), capitals.population >= great_capital
    for culture, rows in cultures.among(capitals.hex):
        if people := culture.invented:
            great, small = (pick(people.states[size], rolls[rows]) for size in ("great", "small"))
            forms[rows] = np.where(is_great[rows], great, small)
        else:
            forms[rows] = usual_polity(culture.lineage, culture.year).form.title()
    return forms


def _step_costs(land: Land, drainage: Drainage, borders: Borders, rules: Rules) -> Floats:
    """Return the cost of each side, in hexes of open, level ground."""
    grid, how = land.grid, rules.realms
    cost = borders.cost_miles / (grid.tiling.hex_km / KM_PER_MILE)
    hexes, sides = np.nonzero(borders.can_walk)
    _, climb_ft, node = borders.measure(grid, drainage, hexes, sides)
    points = river_points(lookup(drainage.network.area_km2, node, 0), rules.rivers)
    is_barrier = (node >= 0) & (points >= how.river_points)
    cost[hexes, sides] += how.river_cost * is_barrier + how.cost_per_1000_ft * climb_ft / 1000
    return np.where(~borders.can_walk & borders.can_sail, how.water_cost, cost)
