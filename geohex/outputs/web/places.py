"""What the search box of a map finds."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from geohex.core.names import fold_all
from geohex.geo.grids.grid import tiling_from
from geohex.model.atlas import Atlas
from geohex.model.own_work import without_clashes
from geohex.outputs.hex_keys import named_places
from geohex.play.campaign.marks import marked
from geohex.sources.earth.gazetteer import towns_between

_MOST_REAL_TOWNS = 3_000

Place = list[Any]
"""A name, its kind, its row of `hexes`, and perhaps its "|other|folded names|"."""


def places_of(atlas: Atlas) -> list[Place]:
    """Return the places, waters, realms and notes of a map, and today's towns on its ground."""
    atlas = without_clashes(atlas)
    named = named_places(atlas, ("settlements", "sites", "features"))
    places = named[["name", "kind", "row"]].to_numpy().tolist()
    hexes = atlas["hexes"].reset_index(drop=True)
    for column, kind in (("river_name", "river"), ("realm", "realm")):
        for name, own in hexes[[column, "lon", "lat"]].groupby(column):
            at = own[["lon", "lat"]].to_numpy(float)
            middle = np.hypot(*(at - np.median(at, axis=0)).T).argmin()
            places.append([name, kind, int(own.index[middle])])
    listed = {(name, kind) for name, kind, _ in places}
    places += [lake for lake in _lakes(atlas) if (lake[0], "lake") not in listed]
    places += [[note, "note", row] for row, note in marked(atlas, "note").items() if note.strip()]
    return _with_real_towns(atlas, places) if atlas.record.is_earth else places


def _lakes(atlas: Atlas) -> list[Place]:
    if "lakes" not in atlas.layers:
        return []
    lakes = atlas["lakes"].dropna(subset="name")
    middles = shapely.point_on_surface(lakes.geometry.to_numpy())
    cells = shapely.STRtree(atlas["hexes"].geometry.to_numpy())
    lake, rows = cells.query_nearest(middles, all_matches=False)
    return [
        [x, "lake", row] for x, row in zip(lakes["name"].iloc[lake], rows.tolist(), strict=True)
    ]


def _with_real_towns(atlas: Atlas, places: list[Place]) -> list[Place]:
    """A real town gives its other names to the map's own place, or else is listed itself."""
    hexes, tiling = atlas["hexes"], tiling_from(atlas.record.grid)
    towns = towns_between(hexes["lat"].min() - 1, hexes["lat"].max() + 1)
    lat, lon = np.reshape([(town.lat, town.lon) for town, _ in towns], (-1, 2)).T
    keys = pd.Index(tiling.keys_of(hexes["hex_id"].to_numpy(object)))
    rows = keys.get_indexer(tiling.keys_at(lon, lat))
    folded = fold_all([place[0] for place in places])
    in_hex: dict[int, list[tuple[str, Place]]] = {}
    for name, place in zip(folded, places, strict=True):
        in_hex.setdefault(place[2], []).append((name, place))
    for number in np.flatnonzero(rows >= 0)[:_MOST_REAL_TOWNS]:
        (town, names), row = towns[number], int(rows[number])
        own = next((place for name, place in in_hex.get(row, ()) if f"|{name}|" in names), None)
        if own is None:
            places.append([town.name, "today's town", row, names])
        elif len(own) == 3:
            own.append(names)
    return places
