"""The odds of hamlets in each hex, and the rolls."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import search
from geohex.model.rules.model import SettlementRules
from geohex.model.terms import HABITATIONS
from geohex.stages.people.towns import Towns
from geohex.stages.water.coast_access import LAKESHORE, SEASHORE, SEASONAL

AUTHORITY, SCATTERED, WILDERNESS = (
    HABITATIONS.index(n) for n in ("authority", "scattered", "wilderness")
)


@dataclass(frozen=True)
class Nearest:
    """The CTV at the smallest distance from each hex. Beyond the last hamlets: -1, NaN and NaN."""

    town: Ints
    hexes: Floats
    distance: Floats


def nearest_towns(grid: Grid, elev_ft: Floats, towns: Towns, rules: SettlementRules) -> Nearest:
    """Count the hexes to each town, add the steps of height, and take the smallest."""
    reach = rules.empty_distance
    near = np.flatnonzero(grid.rings_out[towns.hex] <= reach + 1)
    reached = search(grid, towns.hex[near], np.ones((len(grid), 6)), reach)
    town = near[reached.source]
    distance = ctv_distance(reached.cost, elev_ft[reached.hex] - elev_ft[towns.hex[town]], rules)
    hexes = np.where(distance <= reach, reached.hex, -1)
    best = largest_in_group(hexes, -np.nan_to_num(distance) - reached.cost / 1000, len(grid))
    return Nearest(
        lookup(town, best, -1), lookup(reached.cost, best, np.nan), lookup(distance, best, np.nan)
    )


def ctv_distance(hexes: Floats, rise_ft: Floats, rules: SettlementRules) -> Floats:
    """Return the hexes, plus 1 for each full step of height, up or down."""
    return hexes + np.abs(rise_ft) // rules.step_ft


def most_hamlets(distance: Floats, rules: SettlementRules) -> Ints:
    """Return the most that a hex can have, before a crossroads' extra."""
    return np.fmax(rules.most - distance // rules.distance_per_fewer, 0).astype(np.intp)


def base_chance(distance: Floats, rules: SettlementRules) -> Floats:
    """Return the chance of any hamlet, before the factors."""
    chance = rules.first_chance * rules.falloff ** np.fmax(distance - 1, 0)
    return np.where(most_hamlets(distance, rules) > 0, chance, 0)


def chance_factors(
    has_road: Bools, is_junction: Bools, shore: Ints, vegetation_type: Ints, rules: SettlementRules
) -> dict[str, tuple[Bools, float]]:
    """Return where each factor applies, and its size. A junction is a crossroads or a bridge."""
    factors = rules.factors
    return {
        "road": (has_road & ~is_junction, factors.road),
        "crossroads or bridge": (is_junction, factors.crossroads),
        "shore": ((shore == SEASHORE) | (shore == LAKESHORE), factors.shore),
        "seasonal lake": (shore == SEASONAL, factors.seasonal_lake),
        "type 2 vegetation": (vegetation_type == 2, factors.type_2),
        "type 3 vegetation": (vegetation_type == 3, factors.type_3),
    }


def hamlet_chance(
    distance: Floats, factors: dict[str, tuple[Bools, float]], rules: SettlementRules
) -> Floats:
    """Return the chance of any hamlet, from 0 to 1."""
    chance = base_chance(distance, rules)
    for applies, factor in factors.values():
        chance = np.where(applies, chance * factor, chance)
    return np.round(np.minimum(chance, 1), 9)


def roll_hamlets(
    keys: Ints,
    chance: Floats,
    most: Ints,
    is_junction: Bools,
    is_pass: Bools,
    rules: SettlementRules,
    dice: Dice,
) -> tuple[Ints, Ints]:
    """Return how many authority centres each hex has, and how many of them are outposts."""
    succeeds = dice.uniform("hamlets", keys) < chance
    count = np.where(
        succeeds, dice.between(1, most, "how many", keys) + rules.crossroads_extra * is_junction, 0
    )
    guarded = succeeds & is_junction & (dice.uniform("outpost", keys) < rules.outpost_chance)
    return count, np.where(is_pass, count, guarded)


def grade_habitation(grid: Grid, towns: Towns, count: Ints, vegetation_type: Ints) -> Ints:
    """Return indexes into `HABITATIONS`, or -1 on water."""
    has_people = towns.mask(len(grid)) | (count > 0)
    habitation = np.select(
        [vegetation_type == 0, count > 0, grid.beside(has_people) & (vegetation_type < 3)],
        [-1, AUTHORITY, SCATTERED],
        WILDERNESS,
    )
    habitation[towns.hex] = towns.kind
    return habitation
