"""The grain, fisheries and transhumance that feed each city."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.geo.sphere import distance_km, to_lonlat
from geohex.model.rules import Rules
from geohex.model.terms import GROUNDS, RESOURCES, SEASONS, VEGETATIONS
from geohex.stages.land.result import Land
from geohex.stages.people.towns import CITY, Towns
from geohex.stages.travel.qhex_scatter import Blobs
from geohex.stages.water.drainage import Drainage

GRAIN, FISHERY, TRANSHUMANCE = range(len(RESOURCES))
_PLOTS = 0.08 * np.array([[-1, 1], [1, -1], [1, 1], [-1, -1]])
"""The four squares of a blob, so near its middle that they stay inside it."""
_MAX_REACH_HEXES = 4


@dataclass(frozen=True)
class Resources:
    """One row for each. `town` indexes the towns, and `kind` `RESOURCES`."""

    town: Ints
    hex: Ints
    at: Floats
    kind: Ints


def place_resources(
    land: Land, drainage: Drainage, growing: Ints, towns: Towns, blobs: Blobs, rules: Rules
) -> Resources:
    """Give each city the nearest sites of its hinterland, until it is fed.

    Between cities, a site goes to the one with the least distance for the root of its population.
    `growing` counts each hex's growing months.
    """
    grid, surface, cover, scatter = land.grid, land.surface, land.cover, blobs.scatter
    economy = rules.economy
    reach_km = min(economy.reach_miles * KM_PER_MILE, _MAX_REACH_HEXES * grid.tiling.hex_km)
    rings = np.ceil(1.2 * reach_km / grid.tiling.hex_km) + 2
    cities = np.flatnonzero((towns.kind == CITY) & (grid.rings_out[towns.hex] <= 3 * rings))
    around = scatter.keys_around(towns.at[cities], reach_km)
    town, keys = np.repeat(cities, around.shape[1]), around.ravel()
    at = scatter.middles(keys)
    km = distance_km(at, towns.at[town])
    order = np.lexsort((km / np.sqrt(np.maximum(towns.population[town], 1)), km > reach_km, keys))
    order = order[(np.diff(keys[order], prepend=-1) != 0) & (km[order] <= reach_km)]
    # A city near the region shares its hexes, and so their fisheries, with cities further out.
    order = order[grid.rings_out[towns.hex[town[order]]] <= 2 * rings]
    town, middle = town[order], at[order]
    hexes = grid.locate(middle)
    ground = blobs.ground(middle, hexes, rules.qhexes)

    is_watered = lookup(
        (drainage.points >= economy.irrigating_points) & ~drainage.is_wadi, hexes, False
    )
    is_arable = (lookup(cover.type, hexes, 0) == 1) | ground.is_farmed | is_watered
    is_steep = np.isin(ground.kind, [GROUNDS.index("rugged"), GROUNDS.index("mountainous")])
    pastures, barren = (np.isin(VEGETATIONS, kinds) for kinds in (economy.pastures, economy.barren))
    tilled = np.array([economy.tilled_squares[name] for name in GROUNDS])[ground.kind] * is_arable
    grazed = (is_steep | pastures[ground.vegetation] & ~is_arable) & ~barren[ground.vegetation]
    plot = np.arange(len(_PLOTS))
    kind = np.select(
        [plot < tilled[:, None], grazed[:, None] & (plot >= 2)], [GRAIN, TRANSHUMANCE], -1
    ).ravel()
    at, town = scatter.beside(middle, _PLOTS).reshape(-1, 3), np.repeat(town, len(_PLOTS))
    hexes = grid.locate(at)
    kind[~np.isin(lookup(cover.type, hexes, 0), (1, 2))] = -1
    is_wet = ~surface.is_dry(grid, at, hexes)
    kind[is_wet] = np.where(lookup(surface.land_fraction, hexes[is_wet], 0) > 0, FISHERY, -1)

    # A river that carries ships has a fishery where it leaves each hex.
    is_fished = np.repeat(is_watered, len(_PLOTS)) & (lookup(drainage.outlet, hexes, -1) >= 0)
    is_fished &= lookup(drainage.points >= economy.irrigating_points, hexes, False)
    fished, nearest = np.unique(hexes[is_fished], return_index=True)
    town = np.append(town, town[is_fished][nearest])
    at = np.concatenate([at, drainage.network.at[drainage.outlet[fished]]])
    hexes, kind = np.append(hexes, fished), np.append(kind, np.full(len(fished), FISHERY))

    sites = np.flatnonzero(kind >= 0)
    sites = sites[_needed(towns, growing, town[sites], at[sites], kind[sites], rules)]
    return Resources(town[sites], hexes[sites], at[sites], kind[sites])


def _needed(towns: Towns, growing: Ints, town: Ints, at: Floats, kind: Ints, rules: Rules) -> Ints:
    """Return the sites that are worked: each kind's share first, then grain, then the rest."""
    economy, (cities, city) = rules.economy, np.unique(town, return_inverse=True)
    harvests = np.array(
        [
            [len(economy.seasons_of(name, lat, months)) for name in RESOURCES]
            for lat, months in zip(
                to_lonlat(towns.at[cities])[1], growing[towns.hex[cities]], strict=True
            )
        ]
    ).reshape(-1, len(RESOURCES))
    food = harvests[city, kind] * (economy.harvest_die + 1) / 2
    need = economy.plenty * len(SEASONS) * towns.population[town] / economy.townsfolk_per_food
    km = distance_km(at, towns.at[town])
    share = np.array([economy.shares.get(name, 0) for name in RESOURCES])[kind]
    is_first = _food_before(food, city * len(RESOURCES) + kind, km) < share * need
    rank = np.select([is_first, kind == GRAIN], [0, 1], 2)
    return np.flatnonzero(_food_before(food, city, km + 1e5 * rank) < need)


def _food_before(food: Floats, group: Ints, rank: Floats) -> Floats:
    """Return for each site the food of those in its group that rank before it."""
    order = np.lexsort((rank, group))
    total = np.cumsum(food[order]) - food[order]
    before = np.empty(len(food))
    before[order] = total - total[np.searchsorted(group[order], group[order])]
    return before
