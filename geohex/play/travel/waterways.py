"""Every separate water of an atlas, and which of them join.

A hex may hold two waters that do not meet, on either side of an isthmus, so each piece is a node.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import find
from geohex.core.units import KM_PER_DEGREE, Bools, Floats, Ints
from geohex.geo.hydrology.trees import roots
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import LONLAT
from geohex.play.session import Session

_TOUCH_KM = 0.01
_MOUTH_KM = 0.5


@dataclass(frozen=True)
class Waterways:
    """The first nodes are the rivers of the hexes, by row. The pieces of sea and lake follow."""

    row: Ints
    at: Floats
    is_sea: Bools
    is_open_sea: Bools
    is_channel: Bools
    """An arm of the sea that is more than a hex from any hex of sea."""
    links: Ints
    """Pairs of nodes, shaped (links, 2). If one is a river, the upper comes first."""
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
    # Overlays leave slivers along the borders, which would join waters across dry land.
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

    flows = _flows(session, tree, row, is_sea, _MOUTH_KM * per_km)
    beside = session.tiling.neighbours(session.keys[row])
    is_wide = np.isin(beside, session.keys[surface == "sea"]).any(axis=1) | ~is_land[row]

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
        np.append(dry, is_sea & ~is_wide),
        np.concatenate([flows, joined + size]),
        np.column_stack([ashore, np.append(piece, washed) + size]),
    )


def _are_other_rivers(session: Session, upper: Ints, lower: Ints) -> Bools:
    """Return which pairs of hexes have rivers of different names, that never meet on the map."""
    rivers, names = (
        session.atlas["rivers"],
        session.atlas["hexes"]["river_name"].fillna("").to_numpy(object),
    )
    end = np.full(len(names) + 1, np.nan)
    if "reach_id" in rivers and rivers["reach_id"].notna().all() and rivers["reach_id"].is_unique:
        last = roots(pd.Index(rivers["reach_id"]).get_indexer(rivers["next_id"]))
        end[session.rows_of(rivers["hex_id"])[::-1]] = last[::-1]  # A hex's own reach comes first.
    return (np.abs(end[upper] - end[lower]) > 0) & (names[upper] != names[lower])


def _flows(session: Session, tree: shapely.STRtree, row: Ints, is_sea: Bools, gap: float) -> Ints:
    """Return the links that rivers make, upper node first. `tree` holds the pieces of water."""
    hexes, rivers = session.atlas["hexes"], session.atlas["rivers"]
    size, is_land = len(hexes), hexes["surface"].to_numpy(object) == "land"
    lines, reach = parts_of(rivers.geometry.to_numpy(), 1)
    home = session.rows_of(rivers["hex_id"])[reach]
    line, piece = tree.query(lines, "dwithin", gap)
    is_source = shapely.dwithin(shapely.get_point(lines[line], 0), tree.geometries[piece], gap)
    mouths = np.column_stack([home[line], piece + size])
    is_source &= ~is_sea[piece]
    is_ashore = is_land[home[line]]
    sources, mouths = mouths[is_ashore & is_source, ::-1], mouths[is_ashore & ~is_source]

    # In a hex of water, a river joins the largest piece that it touches, or else the largest.
    main = np.arange(size)
    order = np.lexsort((shapely.area(tree.geometries), np.isin(np.arange(len(row)), piece)))
    order = order[~is_land[row[order]]]
    main[row[order]] = order + size
    below = session.rows_of(hexes["flows_to"])
    upper = np.flatnonzero(below >= 0)
    lower, basin = below[upper], hexes["basin"].to_numpy(float, na_value=np.nan)
    # Two rivers in a hex may be of different basins, and two hexes of water may have land between.
    is_parted = is_land[upper] & is_land[lower] & (np.abs(basin[upper] - basin[lower]) > 0)
    is_parted |= is_land[upper] & is_land[lower] & _are_other_rivers(session, upper, lower)
    has_river = is_land.copy()
    has_river[session.rows_of(rivers["hex_id"][rivers["navigation"] != "none"])] = True
    is_joined = ~is_parted & (has_river[upper] | has_river[lower])
    downstream = np.column_stack([main[upper], main[lower]])[is_joined]
    links = np.concatenate([downstream, sources, mouths])
    return links[np.unique(np.sort(links), axis=0, return_index=True)[1]]
