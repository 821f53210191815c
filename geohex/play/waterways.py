"""Every separate water of an atlas, and which of them join.

A hex may hold two waters that do not meet, on either side of an isthmus, so each piece is a node.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.arrays import find
from geohex.play.session import Session
from geohex.shapes import parts_of
from geohex.sphere import LONLAT
from geohex.units import KM_PER_DEGREE, Bools, Floats, Ints

_TOUCH_KM = 0.01
_MOUTH_KM = 0.5


@dataclass(frozen=True)
class Waterways:
    """The first nodes are the rivers of the hexes, by row. The pieces of sea and lake follow."""

    row: Ints
    at: Floats
    is_sea: Bools
    is_open_sea: Bools
    links: Ints
    """Pairs of nodes, shaped (links, 2). Along a river, the upper comes first."""
    landings: Ints
    """Pairs of a land hex's row and a piece of water that touches it."""


def chart_waters(session: Session) -> Waterways:
    """Return the graph that every boat shares."""
    atlas, hexes = session.atlas, session.atlas["hexes"]
    size, polygons = len(hexes), hexes.geometry.to_numpy()
    surface = hexes["surface"].to_numpy(object)
    is_land, per_km = surface == "land", 1 / KM_PER_DEGREE if session.tiling.crs == LONLAT else 1e3
    touch = _TOUCH_KM * per_km

    fringes = atlas["fringes"]
    shapes, home = fringes.geometry.to_numpy(), session.rows_of(fringes["hex_id"])
    kind, rest = fringes["surface"].to_numpy(object), polygons.copy()
    for name in ("land", "sea", "lake"):
        rest[home[kind == name]] = shapely.difference(
            rest[home[kind == name]], shapes[kind == name]
        )
    wet = np.flatnonzero(~is_land)
    waters = np.append(rest[wet], shapes[kind != "land"])
    # Overlays leave hairs along the borders, which would join waters across dry land. Shave them.
    is_cut = np.isin(np.append(wet, home[kind != "land"]), home)
    waters[is_cut] = shapely.buffer(waters[is_cut], -touch / 4, quad_segs=1)
    pieces, owner = parts_of(waters, 2)
    row = np.append(wet, home[kind != "land"])[owner]
    is_sea = np.append(surface[wet], kind[kind != "land"])[owner] == "sea"
    is_whole = ~np.isin(row, home)

    tree, cut = shapely.STRtree(pieces), np.flatnonzero(~is_whole)
    near, other = tree.query(pieces[cut], "dwithin", touch)
    order = np.argsort(session.keys[row[is_whole]])
    whole = np.flatnonzero(is_whole)[order]
    around = find(session.keys[row[whole]], session.tiling.neighbours(session.keys[row[whole]]))
    one, side = np.nonzero(around >= 0)
    joined = np.column_stack(
        [np.append(cut[near], whole[one]), np.append(other, whole[around[one, side]])]
    )

    below = session.rows_of(hexes["flows_to"])
    rivers = atlas["rivers"]
    reach, piece = tree.query(rivers.geometry.to_numpy(), "dwithin", _MOUTH_KM * per_km)
    mouths = np.column_stack([session.rows_of(rivers["hex_id"])[reach], piece + size])
    mouths = mouths[is_land[mouths[:, 0]]]
    flowing = np.flatnonzero(is_land & (below >= 0))
    # Where a river enters or leaves a hex of water, it joins the largest piece there.
    main = np.arange(size)
    by_area = np.argsort(shapely.area(pieces))
    by_area = by_area[~is_land[row[by_area]]]
    main[row[by_area]] = by_area + size
    flowing = np.append(flowing, wet[below[wet] >= 0])
    downstream = np.column_stack([main[flowing], main[below[flowing]]])

    shores = np.flatnonzero(is_land & hexes["shore"].notna().to_numpy(bool))
    shore, piece = tree.query(rest[shores], "dwithin", touch)
    # A shore may also be a cape that lies in the hex of water next door.
    coast = atlas["coast"]
    stretch, washed = tree.query(coast.geometry.to_numpy(), "dwithin", touch)
    ashore = np.append(shores[shore], session.rows_of(coast["hex_id"])[stretch])
    inner = session.vectors(shapely.get_coordinates(shapely.point_on_surface(pieces)))
    dry = np.zeros(size, bool)
    return Waterways(
        np.append(np.arange(size), row),
        np.concatenate([session.centres, inner]),
        np.append(dry, is_sea),
        np.append(dry, is_sea & is_whole & ~np.isin(np.arange(len(row)), other)),
        np.concatenate([downstream, mouths, joined + size]),
        np.column_stack([ashore, np.append(piece, washed) + size]),
    )
