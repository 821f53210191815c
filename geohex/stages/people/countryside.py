"""Everyone outside the towns: the odds, the rolls and the hamlets, with the user's edits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.model.edits import Edits, positions
from geohex.model.rules.model import SettlementRules
from geohex.model.seen import Seen
from geohex.model.world import Places
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import CODE
from geohex.stages.people import hamlet_odds
from geohex.stages.people.hamlet_odds import Nearest
from geohex.stages.people.hamlet_sites import people_hamlets, site_hamlets
from geohex.stages.people.place_names import make_names
from geohex.stages.people.towns import Towns
from geohex.stages.people.user_places import amend_hamlets
from geohex.stages.travel.road_lines import Roads

_FIRST_ADDED = 100
"""The number, within its hex, of the first hamlet that the user adds."""


@dataclass(frozen=True)
class Countryside:
    chance: Floats
    most: Ints
    count: Ints
    habitation: Ints
    hamlets: pd.DataFrame


def settle(
    land: Land,
    towns: Towns,
    roads: Roads,
    takes_tolls: Bools,
    nearest: Nearest,
    factors: dict[str, tuple[Bools, float]],
    real: Places,
    edits: Edits,
    seen: Seen,
    rules: SettlementRules,
    dice: Dice,
) -> Countryside:
    """Settle the region, and one ring beyond it for the sake of its scattered folk."""
    grid, surface, terrain, cover = land.grid, land.surface, land.terrain, land.cover
    is_junction = roads.is_junction
    is_open = surface.is_land & ~towns.mask(len(grid)) & (grid.rings_out <= 1) & land.is_reached
    chance = np.where(is_open, hamlet_odds.hamlet_chance(nearest.distance, factors, rules), 0)
    most = hamlet_odds.most_hamlets(nearest.distance, rules)
    count, outposts = hamlet_odds.roll_hamlets(
        grid.keys, chance, most, is_junction, roads.is_pass, rules, dice
    )
    outposts = np.maximum(outposts, takes_tolls & (count > 0))
    is_mountain = terrain.labels["mountains"] | (cover.vegetation == CODE["high_mountains"])

    def peopled(sites: pd.DataFrame) -> pd.DataFrame:
        names = make_names(grid, real, sites["hex"].to_numpy(), sites["number"].to_numpy(), dice)
        return people_hamlets(
            sites, grid, cover.vegetation, is_mountain, nearest.distance, rules, dice
        ).assign(name=names, evidence="invented")

    sites = site_hamlets(land, roads, count, outposts, dice)
    hamlets, added = amend_hamlets(grid, peopled(sites), edits, seen)
    if len(added):
        added = added.assign(
            hex=grid.locate(positions(added)), kind=added["kind"].fillna("authority")
        )
        added = added[added["hex"] >= 0].assign(
            number=lambda rows: _FIRST_ADDED + rows.groupby("hex").cumcount()
        )
        new = peopled(added[list(sites)]).assign(evidence="yours")
        for column in ("name", "population"):
            new[column] = added[column].astype(object).where(added[column].notna(), new[column])
        hamlets = pd.concat([hamlets, new])
    count = np.bincount(hamlets["hex"].to_numpy(np.intp), minlength=len(grid))
    habitation = hamlet_odds.grade_habitation(grid, towns, count, cover.type)
    return Countryside(chance, most, count, habitation, hamlets.sort_values(["hex", "number"]))
