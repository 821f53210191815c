"""Everyone outside the towns: the odds, the rolls and the hamlets, with the user's edits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.model.edits import Edits, positions
from geohex.model.rules.model import SettlementRules
from geohex.model.seen import Seen
from geohex.stages.land.result import Land
from geohex.stages.people import hamlet_odds
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.hamlet_life import enliven
from geohex.stages.people.hamlet_odds import Nearest
from geohex.stages.people.hamlet_sites import people_hamlets, site_hamlets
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
    cultures: Cultures,
    edits: Edits,
    seen: Seen,
    rules: SettlementRules,
    dice: Dice,
) -> Countryside:
    """Settle the region, and one ring beyond it for the sake of its scattered folk."""
    grid, surface, cover = land.grid, land.surface, land.cover
    is_junction = roads.is_junction
    is_open = surface.is_land & ~towns.mask(len(grid)) & (grid.rings_out <= 1) & land.is_reached
    chance = np.where(is_open, hamlet_odds.hamlet_chance(nearest.distance, factors, rules), 0)
    most = hamlet_odds.most_hamlets(nearest.distance, rules)
    count, outposts = hamlet_odds.roll_hamlets(
        grid.keys, chance, most, is_junction, roads.is_pass, rules, dice
    )
    outposts = np.maximum(outposts, takes_tolls & (count > 0))

    def peopled(sites: pd.DataFrame) -> pd.DataFrame:
        sites = people_hamlets(sites, grid, rules, dice).assign(evidence="invented")
        return enliven(sites, land, cultures, nearest.distance, rules, dice)

    sites = site_hamlets(land, roads, count, outposts, dice)
    hamlets, added = amend_hamlets(grid, peopled(sites), edits, seen)
    if len(added):
        added = added.assign(
            hex=grid.locate(positions(added)), kind=added["kind"].fillna("authority")
        )
        added = added[added["hex"] >= 0].assign(
            number=lambda rows: _FIRST_ADDED + rows.groupby("hex").cumcount()
        )
        # They are rolled after the others of their hex, so as to differ from them.
        new = peopled(pd.concat([sites, added[list(sites)]])).iloc[len(sites) :]
        new = new.assign(evidence="yours")
        for column in ("name", "population"):
            new[column] = added[column].astype(object).where(added[column].notna(), new[column])
        hamlets = pd.concat([hamlets, new])
    count = np.bincount(hamlets["hex"].to_numpy(np.intp), minlength=len(grid))
    habitation = hamlet_odds.grade_habitation(grid, towns, count, cover.type)
    return Countryside(chance, most, count, habitation, hamlets.sort_values(["hex", "number"]))
