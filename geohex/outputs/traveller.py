"""What a traveller's chart adds to the hexes seen: the parties, their trails, and rumours."""

import json

import numpy as np
import pandas as pd

from geohex.core.units import KM_PER_MILE, Bools
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import distance_km, to_lonlat, to_vectors
from geohex.model.atlas import Atlas, Track

_HEARD_WITHIN_HEXES = 3.2


def journey(master: Atlas, known: Atlas, seen: Bools) -> list[Track]:
    """Return what the parties believe. `known` is the `master` without secrets."""
    middles = pd.DataFrame(known["hexes"]).set_index("hex_id")[["lon", "lat"]]
    return [*trails(master), *_rumours(known, middles, seen), *_parties(master, middles)]


def trails(atlas: Atlas, *, astray: bool = False) -> list[Track]:
    """Return the line of each day. The party does not know those of the days that ended `astray`."""
    items = []
    for details in atlas["my_log"]["details"].dropna():
        try:
            day = json.loads(details)
            line = np.array(day["line"], float).reshape(-1, 2)
        except (ValueError, KeyError, TypeError):  # The game master may write in the log too.
            continue
        if len(line) > 1 and (astray or not day.get("thinks_label")):
            items.append(Track("trail", None, line.tolist()))
    return items


def _parties(atlas: Atlas, middles: pd.DataFrame) -> list[Track]:
    table = atlas["my_party"]
    table = table[~(table.geometry.isna() | table.geometry.is_empty)]
    places = np.column_stack(to_lonlat(vectors_of(table.geometry.to_numpy(), table.crs.to_wkt())))
    rows = table[["name", "thinks_hex"]].astype(object).fillna("").to_numpy()
    return [
        Track(
            "party",
            name or None,
            [(middles.loc[believed] if believed in middles.index else place).tolist()],
        )
        for (name, believed), place in zip(rows, places, strict=True)
    ]


def _rumours(known: Atlas, middles: pd.DataFrame, seen: Bools) -> list[Track]:
    """Players know of dungeons from the start. Those nearby are marked, to the nearest hex."""
    sites = known["sites"]
    dungeons = sites[(sites["kind"] == "dungeon") & sites["hex_id"].isin(middles.index[~seen])]
    ground = to_vectors(*middles[seen].to_numpy(float).T)
    reach_km = _HEARD_WITHIN_HEXES * known.record.hex_miles * KM_PER_MILE
    places = middles.loc[dungeons["hex_id"]].to_numpy(float)
    return [
        Track("rumour", name or None, [place.tolist()])
        for name, place in zip(dungeons["name"].fillna(""), places, strict=True)
        if distance_km(ground, to_vectors(*place)).min() <= reach_km
    ]
