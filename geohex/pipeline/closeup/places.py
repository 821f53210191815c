"""The points of a close-up: the parent's own, and the places that come and go (rules §10)."""

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import largest_in_group
from geohex.core.dice import Dice
from geohex.core.units import Bools, Ints, Shapes
from geohex.geo.shapes import points_at, vectors_of
from geohex.model.rules.model import CloseUpRules
from geohex.model.world import Places
from geohex.pipeline.closeup.ground import Ground
from geohex.pipeline.closeup.nesting import Nest
from geohex.pipeline.closeup.parent import Parent
from geohex.stages.people.place_names import make_names


def carried(parent: Parent, ground: Ground, layer: str, among: Bools) -> pd.DataFrame:
    """Return the parent's rows, each with its `cell` and `point`.

    The subhexes do not cover their hex exactly, so a point outside them, or not in one of `among`,
    is moved just inside the nearest.
    """
    grid, rows = ground.grid, parent.own(layer)
    points = rows.geometry.to_numpy().copy()
    cells = cells_of(ground, points)
    fits = grid.inside & (among if (among & grid.inside).any() else True)
    choices = np.flatnonzero(fits)
    for index in np.flatnonzero(~np.append(fits, False)[cells]):
        cells[index] = cell = choices[
            (
                grid.centres[choices] @ vectors_of(points[index : index + 1], grid.tiling.crs)[0]
            ).argmax()
        ]
        land = (
            ground.coast.land[cell] if ground.coast.land_fraction[cell] > 0 else grid.polygons[cell]
        )
        inner = land.buffer(-np.sqrt(land.area) / 8)
        points[index] = (
            shapely.point_on_surface(land)
            if inner.is_empty
            else shapely.get_point(shapely.shortest_line(inner, points[index]), 0)
        )
    return pd.DataFrame(rows.drop(columns="geometry")).assign(cell=cells, point=points)


def passing_places(
    parent: Parent,
    nest: Nest,
    ground: Ground,
    is_taken: Bools,
    has_road: Bools,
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
    is_free = (ground.coast.land_fraction == 1) & (ground.cover.type < 3) & ~is_taken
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
        (ground.cover.type[found] == 1)
        & (habitation != "wilderness")
        & (dice.uniform(f"{purpose} kind", keys) < rules.steading_share)
    )
    names = make_names(grid, Places.none(), found, np.full(len(found), 200), dice)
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
    cells, first = np.unique(cells_of(ground, points), return_index=True)
    keep = np.append(ground.grid.inside & (ground.coast.land_fraction == 1), False)[cells]
    face = dice.between(0, len(rules.obstacles) - 1, "obstacle", ground.grid.keys[cells[keep]])
    return pd.DataFrame(
        {
            "cell": cells[keep],
            "point": points[first[keep]],
            "kind": "obstacle",
            "name": np.array(rules.obstacles, object)[face],
        }
    )


def cells_of(ground: Ground, points: Shapes) -> Ints:
    """Return the subhex at each point, or -1."""
    return ground.grid.locate(vectors_of(points, ground.grid.tiling.crs))
