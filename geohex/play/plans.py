"""What lies in a hex of a plan: a room, or a district with its buildings."""

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Ints
from geohex.model.atlas import Atlas


def rows_at(atlas: Atlas, layer: str, hex_rows: Ints) -> Ints:
    """Return for each hex its row of `rooms` or `districts`, or -1.

    It is the one whose own hex that is, or else the nearest to the hex's centre that touches it.
    """
    things, hexes = atlas[layer], atlas["hexes"].iloc[hex_rows]
    cells, rows = hexes.geometry.to_numpy(), np.full(len(hex_rows), -1)
    reach_m = np.sqrt(shapely.area(cells).max(initial=1)) / 2
    tree = shapely.STRtree(things.geometry.to_numpy())
    cell, nearest = tree.query_nearest(shapely.centroid(cells), reach_m, all_matches=False)
    rows[cell] = nearest
    owners = pd.Series(range(len(things)), things["hex_id"].to_numpy(object))
    own = hexes["hex_id"].map(owners[~owners.index.duplicated()]).to_numpy(float, na_value=-1)
    return np.where(own >= 0, own, rows).astype(int)


def spot_at(atlas: Atlas, hex_row: int) -> tuple[str, Ints]:
    """Return what to call the spot that a hex is in, and the hexes that share its marks.

    A plan's hexes are never drawn, so a room is one spot, and a town goes by its own name.
    """
    if not atlas.record.plan:
        return f"Hex {atlas['hexes']['label'].iloc[hex_row]}", np.array([hex_row])
    rooms = rows_at(atlas, "rooms", np.arange(len(atlas["hexes"])))
    if (room := rooms[hex_row]) < 0:
        return atlas.record.title, np.array([hex_row])
    return f"Room {atlas['rooms']['number'].iloc[room]}", np.flatnonzero(rooms == room)


def district_at(atlas: Atlas, hex_row: int) -> pd.Series | None:
    row = rows_at(atlas, "districts", np.array([hex_row]))[0]
    return atlas["districts"].iloc[row] if row >= 0 else None
