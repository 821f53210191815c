"""Where the great dungeons lie, and how the user's own bear on invented towns."""

import numpy as np
import pandas as pd

from geohex.core.arrays import find
from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import highest_within
from geohex.model.rules.play import WildRules
from geohex.stages.people.towns import CITY, Towns


def pull_of(grid: Grid, given: pd.DataFrame, rules: WildRules) -> Floats:
    """Return what the user's dungeons add to each site's score. It fades with distance."""
    reach = rules.dungeon_pull_hexes + 1
    steps = _steps_from(grid, _marked(grid, given, removes=False), reach)
    return rules.dungeon_pull * (1 - steps / reach)


def fill_gaps(
    grid: Grid, is_land: Bools, towns: Towns, given: pd.DataFrame, rules: WildRules, dice: Dice
) -> Bools:
    """Return the hexes further from a city than any around, and not near the user's own."""
    steps = _steps_from(grid, towns.mask(len(grid), CITY), rules.dungeon_far_hexes)
    is_free = is_land & ~towns.mask(len(grid)) & (steps >= rules.dungeon_gap_hexes)
    score = np.where(is_free, steps + dice.uniform("dungeon", grid.keys), -1)
    score[_marked(grid, given, removes=False)] = np.inf
    is_best = score == highest_within(grid, score, rules.dungeon_spacing_hexes)
    return is_free & is_best & np.isfinite(score) & ~_marked(grid, given, removes=True)


def _marked(grid: Grid, given: pd.DataFrame, *, removes: bool) -> Bools:
    keys = given["key"].to_numpy()[given["remove"].to_numpy(bool) == removes]
    return np.isin(np.arange(len(grid)), find(grid.keys, keys))


def _steps_from(grid: Grid, reached: Bools, most: int) -> Ints:
    steps = np.zeros(len(grid), np.intp)
    for _ in range(most):
        steps += ~reached
        reached = reached | grid.beside(reached)
    return steps
