"""Where each numbered building stands, and its shape on the ground."""

import numpy as np
import shapely

from geohex.closeup.town.districts import District
from geohex.closeup.town.layout import Town
from geohex.closeup.town.occupants import Occupant
from geohex.closeup.town.plane import heart, moved, oblongs, spots, xy
from geohex.core.units import Shapes

_COURT = shapely.box(-1, -0.8, 1, 0.8) - shapely.box(-0.55, -0.4, 0.55, 0.4)
_YARD_WALL = shapely.box(-1, -0.8, 1, 0.8) - shapely.box(-0.85, -0.65, 0.85, 0.65)
_HALL = shapely.box(-1, -0.42, 1, 0.42)
_DISC = shapely.Point(0, 0).buffer(1)
_CROSS = shapely.box(-1, -0.3, 0.8, 0.3) | shapely.box(0.1, -0.7, 0.55, 0.7)
_SHAPES = {
    "church": _CROSS | moved(_DISC, 0.3, 0.8),
    "mosque": _COURT | shapely.box(0.1, -0.8, 1, 0.8) | moved(_DISC, 0.22, 1),
    "castle": _COURT | shapely.box(0.2, 0.1, 1.1, 0.95),
    "theatre": _DISC - moved(_DISC, 0.5, 0),
    **dict.fromkeys(("temple", "shrine"), _YARD_WALL | moved(_HALL, 0.6, 0)),
    **dict.fromkeys(("tower", "monument", "tomb"), shapely.box(-0.55, -0.55, 0.55, 0.55)),
    **dict.fromkeys(("palace", "monastery", "school", "hospital", "baths", "garden"), _COURT),
}
"""Of great buildings, from -1 to 1. Any other is a hall."""


def footprints(
    town: Town, occupants: list[Occupant], districts: list[District]
) -> tuple[Shapes, Shapes]:
    """Return the shape of each building, and the houses that are left.

    A lesser building is one of the houses, which stays, so that a secret one leaves no gap.
    """
    homes = town.houses if len(town.houses) >= 2 * len(occupants) else _any_plots(town)
    at, areas = spots(shapely.point_on_surface(homes)), shapely.area(homes)
    tree = shapely.STRtree([x.geometry for x in districts])
    _, district = tree.query_nearest(shapely.points(xy(at)), all_matches=False)
    off_street = (
        shapely.distance(shapely.points(xy(at)), town.main_streets | town.market) / town.block_m
    )
    great_m = min(0.62 * town.block_m, town.radius_m / (7 if town.size == "town" else 9))
    great_m = great_m if town.size == "town" else min(great_m, 28)
    inland = town.ground.buffer(-great_m) - town.citadel.buffer(1.5 * great_m)
    inland -= shapely.multilinestrings(town.brooks).buffer(1.3 * great_m, 2)
    has_room = shapely.contains_xy(
        inland - town.main_streets.buffer(0.8 * great_m) - town.market.buffer(0.7 * great_m),
        *xy(at).T,
    )
    eastward = 1j ** -round(np.angle(town.grain) * 2 / np.pi)
    is_cleared = np.zeros(len(homes), bool)
    by_plot, taken, shapes = shapely.STRtree(homes), [0j], []
    for number, occupant in enumerate(occupants):
        luck = town.dice.uniform("building", town.place.key, number, np.arange(len(at)))
        apart = abs(at[:, None] - np.array(taken)).min(axis=1) / town.radius_m
        worth = (
            luck
            + 6 * np.minimum(apart, 0.22)
            - 20 * (apart < 0.05)
            + 3 * _suits(occupant, districts)[district]
        )
        worth -= 99 * is_cleared
        if occupant.stands in ("square", "citadel"):
            worth = 6 * np.minimum(apart, 0.15) - 4 * abs(at) / town.radius_m
        if occupant.is_great:
            best = (worth + 30 * has_room + 30 * (apart * town.radius_m > 2.4 * great_m)).argmax()
            middle, half_m = at[best], great_m
            if occupant.stands == "citadel" and not town.citadel.is_empty:
                middle, half_m = heart(town.citadel)
                half_m *= 0.58
            elif occupant.stands == "middle":
                middle, half_m = 0j, 0.6 * heart(town.market)[1]
            else:
                is_cleared[
                    by_plot.query(oblongs(middle, 1.05 * half_m * eastward, 0.82), "intersects")
                ] = True
            shapes.append(moved(_SHAPES.get(occupant.kind, _HALL), half_m * eastward, middle))
        else:
            best = (
                worth - 0.3 * np.minimum(off_street, 3) + np.minimum(areas / np.median(areas), 1.5)
            ).argmax()
            middle = at[best]
            shapes.append(shapely.Polygon(homes[best].exterior))
        taken.append(middle)
    return np.array(shapes, object), town.houses[~is_cleared[: len(town.houses)]]


def _suits(occupant: Occupant, districts: list[District]) -> np.ndarray:
    """Mark the districts in which a building belongs."""
    if occupant.stands.startswith("quarter:"):
        return np.array(
            [
                x.kind == "quarter" and x.name.removeprefix("Quarter of the ") in occupant.stands
                for x in districts
            ]
        )
    return np.array([x.kind in occupant.stands.split() for x in districts])


def _any_plots(town: Town) -> Shapes:
    """Return small plots all over a place that has too few houses for its people."""
    step_m = town.radius_m / 5
    steps = np.arange(-20, 21) * step_m
    plots = oblongs((steps[:, None] + 1j * steps).ravel(), step_m * 0.35 + 0j, 0.6)
    on_ground = shapely.intersects(town.ground, plots)
    is_free = on_ground & ~shapely.intersects(
        town.open_ground | shapely.union_all(town.houses), plots
    )
    return np.concatenate([town.houses, plots[is_free if is_free.sum() > 9 else on_ground]])
