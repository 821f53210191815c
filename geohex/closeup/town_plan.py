"""A town in plan: its ground, streets, houses, wall and harbour."""

import numpy as np
import shapely

from geohex.closeup.plots import (
    FINEST_SUBHEXES,
    M_PER_YD,
    Drawn,
    Place,
    Site,
    blob,
    parcels,
)
from geohex.core.dice import Dice
from geohex.geo.shapes import only, parts_of
from geohex.model.rules.model import PlanRules
from geohex.model.terms import CTV_KINDS

_STREETS = 5


def built_ground(place: Place, site: Site, rules: PlanRules, dice: Dice) -> shapely.Geometry:
    """Return dry ground of the size that its people need, mostly on one bank of a river."""
    per_ha = rules.townsfolk_per_hectare if place.kind in CTV_KINDS[:2] else rules.folk_per_hectare
    need_m2, middle = place.people / per_ha * 1e4, shapely.get_coordinates(place.at)[0]
    radius_m = np.sqrt(need_m2 / np.pi)
    near = site.water.intersection(place.at.buffer(3 * radius_m))
    turns = 2 * np.pi * (np.arange(8) / 8 + dice.uniform("town bank", place.key))
    tries = middle + 0.5 * radius_m * np.column_stack([np.cos(turns), np.sin(turns)])
    if near.distance(place.at) < radius_m / 2:
        # Not the driest, which a finer close-up might judge otherwise, but the first that is dry enough.
        gap_m = shapely.distance(near, shapely.points(tries))
        middle = tries[(gap_m >= 0.5 * gap_m.max()).argmax()]
    for _ in range(3):
        parts = parts_of(np.array([blob(place, middle, radius_m, "town", dice) - near]), 2)[0]
        ground = shapely.union_all(parts[shapely.area(parts) > 0.12 * need_m2])
        radius_m *= min(np.sqrt(need_m2 / max(ground.area, 1)), 1.4)
    return ground


def market_of(ground: shapely.Geometry) -> shapely.Point:
    return shapely.maximum_inscribed_circle(ground).interpolate(0)


def town_plan(
    place: Place, ground: shapely.Geometry, site: Site, rules: PlanRules, dice: Dice
) -> Drawn:
    block_m = max(rules.block_yd * M_PER_YD, FINEST_SUBHEXES * site.subhex_m)
    street_m, is_walled = block_m / 5, place.kind in rules.walled
    market = market_of(ground)
    # Main streets run from the market to the wall, and brooks and roads keep their own courses.
    ends = ground.convex_hull.boundary.interpolate(np.arange(_STREETS) / _STREETS, normalized=True)
    streets = shapely.union_all(
        [site.network, *site.river_lines, *shapely.shortest_line(ends, market)]
    )
    open_ground = streets.buffer(street_m, 2).union(market.buffer(0.8 * block_m, 3))
    housing = ground.buffer(-street_m).difference(open_ground).intersection(site.shown)
    blocks = parcels(place, housing, block_m, street_m, dice)
    if place.kind not in CTV_KINDS[:2]:  # Cottages stand apart in their plots.
        blocks = shapely.buffer(shapely.point_on_surface(blocks), block_m / 6, cap_style="square")
    drawn: Drawn = [("streets", ground), ("houses", shapely.multipolygons(blocks))]
    if is_walled:
        line = ground.boundary.simplify(street_m / 2)
        towers = shapely.points(shapely.get_coordinates(line.simplify(block_m / 2)))
        wall = shapely.union_all(
            [line.buffer(street_m / 3), *shapely.buffer(towers, street_m, quad_segs=3)]
        )
        drawn.append(("wall", wall.difference(site.network.buffer(street_m, 2))))
    return drawn + (_harbour(ground, site, block_m) if place.kind in CTV_KINDS else [])


def _harbour(ground: shapely.Geometry, site: Site, block_m: float) -> Drawn:
    """Return piers on the water that boats can use, along the town's front or at the nearest shore."""
    if site.sailed.is_empty or (gap_m := ground.distance(site.sailed)) > 4 * np.sqrt(ground.area):
        return []
    near = only(np.array([site.sailed & ground.buffer(gap_m + 6 * block_m)]), 2)[0]
    front = shapely.line_merge(
        only(np.array([near.boundary & ground.buffer(gap_m + block_m)]), 1)[0]
    )
    if front.is_empty:
        return []
    quay = max(shapely.get_parts(front), key=shapely.length)
    along = np.arange(0.5, min(quay.length / block_m, 6), 1.2) * block_m
    along += (quay.length - along[-1]) / 2 if len(along) else 0
    here, ahead = (shapely.get_coordinates(quay.interpolate(along + on)) for on in (0, block_m / 4))
    out = (ahead - here)[:, ::-1] * [1, -1] * 2.8
    piers = shapely.linestrings(np.stack([here - out, here + out], axis=1))
    piers = shapely.union_all(shapely.buffer(piers, block_m / 9, cap_style="flat"))
    return [("harbour", piers.intersection(near))]
