"""The places of a close-up that come and go."""

import numpy as np
import pandas as pd

from geohex.closeup.carried import cells_of
from geohex.closeup.ground import Ground
from geohex.closeup.nesting import Nest
from geohex.closeup.parent import Parent
from geohex.core.arrays import largest_in_group
from geohex.core.dice import Dice
from geohex.core.units import Bools
from geohex.geo.shapes import points_at
from geohex.model.rules.model import CloseUpRules
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.place_names import make_names


def passing_places(
    parent: Parent,
    nest: Nest,
    ground: Ground,
    is_taken: Bools,
    has_road: Bools,
    culture: Cultures,
    rules: CloseUpRules,
    dice: Dice,
) -> pd.DataFrame:
    """Roll once for each cluster. A place stands in the best of its subhexes, by water or a road."""
    grid = ground.grid
    cells = np.flatnonzero(grid.inside)
    clusters, cluster = np.unique(nest.cluster, return_inverse=True)
    purpose = f"passing {grid.tiling.hex_km:.6g}"
    worth = (
        dice.uniform(f"{purpose} site", grid.keys)
        + 0.5 * has_road
        + 0.5 * grid.beside(ground.is_river)
    )
    is_free = (ground.land.surface.land_fraction == 1) & (ground.land.cover.type < 3) & ~is_taken
    best = largest_in_group(np.where(is_free[cells], cluster, -1), worth[cells], len(clusters))
    habitation = (
        parent.hex["habitation"] if isinstance(parent.hex["habitation"], str) else "wilderness"
    )
    habitation = habitation if habitation in rules.passing_chance else "settled"
    chance = min(
        rules.passing_chance[habitation],
        rules.most_per_km2 * grid.hex_km2 * len(cells) / len(clusters),
    )
    found = cells[best[(best >= 0) & (dice.uniform(purpose, clusters) < chance)]]
    keys = grid.keys[found]
    is_steading = (
        (ground.land.cover.type[found] == 1)
        & (habitation != "wilderness")
        & (dice.uniform(f"{purpose} kind", keys) < rules.steading_share)
    )
    names = make_names(culture, np.zeros_like(found), np.full(len(found), parent.key), keys, dice)
    return pd.DataFrame(
        {
            "cell": found,
            "point": points_at(grid.centres[found], grid.tiling.crs),
            "name": names + np.where(is_steading, " Steading", " Camp").astype(object),
            "kind": np.where(is_steading, "steading", "camp").astype(object),
            "population": dice.between(*rules.people, f"{purpose} people", keys),
        }
    )


def road_obstacles(ground: Ground, rules: CloseUpRules, dice: Dice) -> pd.DataFrame:
    """Return what the roads bend to avoid."""
    points = np.array(ground.ways.bends.get("road", []), object)
    cells, first = np.unique(cells_of(ground.grid, points), return_index=True)
    keep = np.append(ground.grid.inside & (ground.land.surface.land_fraction == 1), False)[cells]
    face = dice.between(0, len(rules.obstacles) - 1, "obstacle", ground.grid.keys[cells[keep]])
    return pd.DataFrame(
        {
            "cell": cells[keep],
            "point": points[first[keep]],
            "kind": "obstacle",
            "name": np.array(rules.obstacles, object)[face],
        }
    )
