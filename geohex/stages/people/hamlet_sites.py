"""Each authority centre: where it stands, and its people."""

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import count_off
from geohex.core.dice import Dice
from geohex.core.units import Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_lonlat
from geohex.model.rules.model import SettlementRules
from geohex.stages.land.lattice import INNER, LINKS, STEPS_APART
from geohex.stages.land.result import Land
from geohex.stages.travel.road_lines import Roads

_TOUCHES = np.zeros((len(LINKS), len(STEPS_APART)), np.float32)
_TOUCHES[np.arange(len(LINKS))[:, None], LINKS] = 1


def site_hamlets(land: Land, roads: Roads, count: Ints, outposts: Ints, dice: Dice) -> pd.DataFrame:
    """Return `hex`, `number`, `kind`, `lon` and `lat`: on low land by water and roads, and apart."""
    grid, surface, lattice = land.grid, land.surface, roads.borders.lattice
    hexes = np.flatnonzero(count)
    rows = lattice.row[hexes]
    is_dry, height_m = lattice.is_dry[rows], lattice.height_m[rows, :INNER]
    by_water = (
        (roads.borders.link_river[rows] >= 0) | ~is_dry[:, LINKS].all(axis=2)
    ) @ _TOUCHES > 0
    lowness = (height_m.max(axis=1, keepdims=True) - height_m) / (
        np.ptp(height_m, axis=1, keepdims=True) + 30
    )
    luck = dice.uniform("site", grid.keys[hexes, None], np.arange(INNER))
    worth = np.where(is_dry[:, :INNER], by_water[:, :INNER] + 1.5 * lowness + luck, -np.inf)

    owner, number = count_off(count[hexes])
    is_outpost = number < outposts[hexes[owner]]
    point, has_room = np.zeros(len(owner), np.intp), np.ones(len(hexes), bool)
    for turn in range(count.max(initial=0)):
        now = np.flatnonzero(number == turn)
        here = owner[now]
        score = (
            worth[here]
            + roads.on_road[rows[here], :INNER] * np.where(is_outpost[now], 5, 1)[:, None]
        )
        point[now] = score.argmax(axis=1)
        has_room[here] &= score.max(axis=1) > -np.inf
        apart = STEPS_APART[point[now], :INNER]
        worth[here] -= np.select([apart == 0, apart < 1.1, apart < 1.8], [np.inf, 10, 1], 0)

    at = lattice.at[rows[owner], point]
    # Shift each a little, so that hamlets do not line up. Not by water, nor an outpost off its road.
    towards = dice.between(0, 5, "lean", grid.keys[hexes[owner]], number)
    lean = 0.06 * dice.uniform("offset", grid.keys[hexes[owner]], number)[:, None]
    moved = at + lean * (grid.corners[hexes[owner], towards] - grid.centres[hexes[owner]])
    at = np.where((~surface.is_mixed[hexes[owner]] & ~is_outpost)[:, None], moved, at)
    for crowded in np.flatnonzero(~has_room):
        points = _spread_over(surface.land[hexes[crowded]], count[hexes[crowded]])
        at[owner == crowded] = vectors_of(points, grid.tiling.crs)
    lon, lat = to_lonlat(at)
    kind = np.where(is_outpost, "outpost", "authority").astype(object)
    return pd.DataFrame(
        {"hex": hexes[owner], "number": number, "kind": kind, "lon": lon, "lat": lat}
    )


def people_hamlets(
    hamlets: pd.DataFrame, grid: Grid, rules: SettlementRules, dice: Dice
) -> pd.DataFrame:
    """Return the hamlets with their people."""
    hexes, number = hamlets["hex"].to_numpy(), hamlets["number"].to_numpy()
    keys = grid.keys[hexes], number
    serfs, elite = (
        dice.between(*rules.serfs, "serfs", *keys),
        dice.between(*rules.elite, "elite", *keys),
    )
    children = np.round(rules.children_share * (serfs + elite)).astype(np.intp)
    return hamlets.assign(
        population=serfs + elite + children,
        serfs=serfs,
        elite=elite,
        children=children,
    )


def _spread_over(land: shapely.Geometry, count: int) -> Shapes:
    """Return points on land too small for the lattice: one in each strip of its largest piece."""
    pieces: Shapes = shapely.get_parts(land)
    piece = pieces[shapely.area(pieces).argmax()]
    west, south, east, north = piece.bounds
    edges = np.linspace(west, east, count + 1)
    strips = shapely.intersection(piece, shapely.box(edges[:-1], south, edges[1:], north))
    return shapely.point_on_surface(strips)
