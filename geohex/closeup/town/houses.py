"""Cutting a town's ground into blocks, and building on them."""

from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex.closeup.town.plane import oblongs, paced, pieces, spots, xy
from geohex.core.units import Shapes

if TYPE_CHECKING:
    from geohex.closeup.town.layout import Town

_MOST_HALVINGS = 12
_LONG_BLOCKS = 0.4
_HOUSEHOLD = {"cottages": 5, "huts": 5, "compounds": 14}
_MOST_DWELLINGS = 1500


def cells_of(town: "Town") -> Shapes:
    """Return pieces that make up all the ground. Their sides are the middles of the streets."""
    block_m, ground = town.block_m, town.ground
    cuts, squares = [*town.streets.lines, *town.brooks], np.empty(0, object)
    if town.form.streets == "grid":
        half = 2 * round(min(town.form.core * town.radius_m, town.reach_m) / block_m / 2 + 0.5)
        x, y = (steps.ravel() for steps in np.meshgrid(*[np.arange(-half, half)] * 2))
        # Some blocks are twice as long as the rest.
        is_long = town.dice.uniform("long block", town.place.key, x // 2, y) < _LONG_BLOCKS
        boxes = shapely.box(*np.multiply([x, y, x + 1 + is_long, y + 1], block_m))
        squares = pieces(shapely.intersection(boxes[~is_long | (x % 2 == 0)], ground))
        ground = ground - oblongs(0j, half * block_m + 0j)
    elif town.radius_m > 5 * block_m:  # An older wall has left a street that rings the middle.
        cuts.append(town.outline.buffer(-0.42 * town.radius_m).boundary)
    rest = pieces(ground - shapely.union_all(cuts).buffer(0.01, 1))
    rest = halved(rest, (3.2 if _has_alleys(town) else 1.6) * block_m**2, town.form.crook, town)
    # A cut can leave two corners all but in one spot, and such a pair cannot be mitred.
    return shapely.simplify(np.append(squares, rest), 0.001)


def _has_alleys(town: "Town") -> bool:
    return town.form.houses == "courts" and town.form.streets == "winding"


def halved(shapes: Shapes, most_m2: float, crook: float, town: "Town") -> Shapes:
    """Cut each polygon across its length, again and again, until all are small enough."""
    done = []
    for _ in range(_MOST_HALVINGS):
        middle = spots(shapely.centroid(shapes))
        keys = np.round(xy(middle)).astype(int).T
        size, place, turn = town.dice.uniform(
            "halving", town.place.key, *keys, np.arange(3)[:, None]
        )
        is_large = shapely.area(shapes) > most_m2 * (0.7 + 0.6 * size)
        done.append(shapes[~is_large])
        shapes, middle, place, turn = (x[is_large] for x in (shapes, middle, place, turn))
        if not len(shapes):
            break
        sides = np.diff(spots(shapely.oriented_envelope(shapes)).reshape(-1, 5)[:, :3])
        length = sides[np.arange(len(sides)), abs(sides).round(2).argmax(axis=1)]
        length = np.where(length.real.round(2) + 1e-3 * length.imag < 0, -length, length)
        at, along = (
            middle + length * (place - 0.5) / 4,
            2 * length * np.exp(2j * crook * (turn - 0.5)),
        )
        halves = [shapely.intersection(shapes, oblongs(at + x * along, along)) for x in (1, -1)]
        shapes = pieces(np.concatenate(halves))
    return np.concatenate([*done, shapes])


def blocks_of(town: "Town") -> Shapes:
    """Return what is left of the cells between the streets and the open places."""
    blocks = shapely.buffer(town.cells, -town.street_m / 2, join_style="mitre")
    if _has_alleys(town):  # Each block has one, which ends in its middle.
        middles = shapely.point_on_surface(town.cells)
        alleys = shapely.shortest_line(middles, shapely.boundary(town.cells))
        blocks = shapely.difference(
            blocks, shapely.buffer(alleys, town.street_m / 2, cap_style="square")
        )
    shapely.prepare(town.open_ground)
    is_cut = shapely.intersects(town.open_ground, blocks)
    blocks[is_cut] = shapely.difference(blocks[is_cut], town.open_ground)
    blocks = pieces(blocks)
    return blocks[shapely.area(blocks) > town.block_m**2 / 25]


def houses_of(town: "Town") -> Shapes:
    """Return each house, or each row of them in a town too large to show them one by one."""
    kind, block_m = town.form.houses, town.block_m
    if kind in _HOUSEHOLD:
        return _dwellings(town)
    if kind == "rows":
        lots = halved(town.blocks, block_m**2 / 6, town.form.crook / 3, town)
        yards = shapely.buffer(town.blocks, -block_m / 4.6, join_style="mitre")
        _, block = shapely.STRtree(town.blocks).query_nearest(
            shapely.point_on_surface(lots), all_matches=False
        )
        houses = pieces(shapely.difference(lots, yards[block]))
    else:
        lots = halved(town.blocks, block_m**2 / 3.8, town.form.crook / 2, town)
        houses = pieces(
            shapely.difference(lots, shapely.buffer(lots, -block_m / 9, join_style="mitre"))
        )
    return houses[shapely.area(houses) > block_m**2 / 90]


def _dwellings(town: "Town") -> Shapes:
    """Return a dwelling for each household, along the lanes and most thickly by the main ones."""
    kind = town.form.houses
    count = min(round(town.place.people / _HOUSEHOLD[kind]) + 4, _MOST_DWELLINGS)
    half_m = np.sqrt(town.ground.area / count) / (3.6 if kind == "compounds" else 4.6)
    half_m = min(half_m, town.block_m / 5.5)
    plots = pieces(shapely.buffer(town.blocks, -half_m, join_style="mitre"))
    at, heading = paced(shapely.get_exterior_ring(plots), 2.7 * half_m)
    luck, size = town.dice.uniform(
        "dwelling", town.place.key, np.arange(len(at)), np.arange(2)[:, None]
    )
    off_street = shapely.distance(shapely.points(xy(at)), town.open_ground) / town.radius_m
    order = np.argsort(off_street + 0.4 * abs(at) / town.radius_m + 0.4 * luck)
    shapes = dwellings_at(at[order], (heading * half_m * (0.8 + 0.3 * size))[order], kind)
    hulls = shapely.convex_hull(shapes)
    one, other = shapely.STRtree(hulls).query(hulls, "intersects")
    return np.delete(shapes, other[one < other])[:count]


def dwellings_at(at: np.ndarray, along: np.ndarray, kind: str) -> Shapes:
    """Return dwellings that reach `along` each way from their middles."""
    if kind not in ("huts", "compounds"):
        return oblongs(at, along, 0.6)
    discs = shapely.buffer(shapely.points(xy(at)), abs(along) * 0.95, quad_segs=3)
    if kind == "huts":
        return discs
    for turn in np.exp(2j * np.pi * np.arange(3) / 3):
        hut = shapely.buffer(
            shapely.points(xy(at + 0.47 * along * turn)), 0.3 * abs(along), quad_segs=2
        )
        discs = shapely.difference(discs, hut)
    return discs


def suburbs_of(town: "Town") -> Shapes:
    """Return the houses that straggle out along the roads of a town."""
    half_m = town.block_m / 8
    near = town.ground.buffer(0.45 * town.radius_m) - town.outline.buffer(town.block_m * 0.8)
    at, heading = paced(pieces(shapely.intersection(town.streets.lines, near), 1), 2.6 * half_m)
    at, heading = (
        np.concatenate([at + x * heading * 1.9j * half_m for x in (1, -1)]),
        np.tile(heading, 2),
    )
    luck = town.dice.uniform("suburb", town.place.key, np.arange(len(at)))
    shapes = dwellings_at(at, heading * half_m * (0.8 + 0.4 * luck), town.form.houses)
    is_built = luck > shapely.distance(town.ground, shapes) / town.radius_m / 0.55
    in_the_way = shapely.union_all([town.water, town.citadel, *town.streets.lines])
    return shapes[is_built & ~shapely.intersects(in_the_way, shapes)]
