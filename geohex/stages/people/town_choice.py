"""Which towns stand on the map: the real or invented ones, under the user's own."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import find, lookup
from geohex.core.dice import Dice
from geohex.model.edits import Edits
from geohex.model.record import Renamed
from geohex.model.rules import Rules
from geohex.model.seen import Seen
from geohex.model.world import Past, Places
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.result import Land
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.dungeons import pull_of
from geohex.stages.people.place_names import make_names
from geohex.stages.people.towns import Towns, given_towns, invent_towns, named, real_towns
from geohex.stages.people.towns_of_year import towns_of_year
from geohex.stages.people.user_places import amend_towns, with_seen_towns
from geohex.stages.water.result import Water

_NAME_NUMBER = -1
"""A town's name is rolled as this number in its hex. Hamlets count from 0."""


@dataclass(frozen=True)
class TownPlan:
    """Where the towns are to come from."""

    real: Places
    past: Past | None
    """With a year, `real` only gives sites."""
    invent: bool
    given: Places
    seen: Seen


def choose_towns(
    land: Land,
    water: Water,
    lattice: Lattice,
    plan: TownPlan,
    cultures: Cultures,
    edits: Edits,
    rules: Rules,
    dice: Dice,
) -> tuple[Towns, list[Renamed]]:
    """Return at most one named town for each hex, and those that the user has renamed or removed."""
    grid, is_land = land.grid, land.surface.is_land
    if plan.invent:
        pull = pull_of(grid, edits.dungeons, rules.wilds)
        towns = invent_towns(land, water, lattice, pull, rules.towns, dice)
    elif plan.past:
        towns = towns_of_year(land, plan.real, plan.past, rules)
    else:
        towns = real_towns(grid, is_land, plan.real, rules.towns)
    towns = towns.under(given_towns(grid, is_land, plan.given, rules.towns))
    unedited = towns.where(np.isin(grid.keys[towns.hex], edits.towns["key"]))
    towns = with_seen_towns(grid, is_land, towns, plan.seen)
    towns = amend_towns(grid, land.surface, towns, edits.towns, rules.towns)
    if not towns.name.astype(bool).all():
        numbers = np.full(len(towns), _NAME_NUMBER)
        towns = named(towns, make_names(cultures, towns.hex, grid.keys[towns.hex], numbers, dice))
    now = lookup(towns.name, find(towns.hex, unedited.hex), None)
    names = zip(grid.keys[unedited.hex].tolist(), unedited.name, now, strict=True)
    return towns, [[key, old, new] for key, old, new in names if old and old != new]
