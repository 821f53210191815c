"""What a traveller's chart adds to the hexes seen: the parties, their trails, and rumours."""

from itertools import takewhile

import numpy as np
import pandas as pd

from geohex.core.units import KM_PER_MILE, Bools
from geohex.geo.sphere import distance_km, normalised, to_lonlat, to_vectors
from geohex.model.atlas import Atlas, Track
from geohex.play.campaign.saved_journeys import read_days
from geohex.play.campaign.saved_parties import read_parties
from geohex.play.session import Session

_HEARD_WITHIN_HEXES = 3.2


def journey(master: Atlas, known: Atlas, seen: Bools) -> list[Track]:
    """Return what the parties believe. `known` is the `master` without secrets."""
    middles = pd.DataFrame(known["hexes"]).set_index("hex_id")[["lon", "lat"]]
    return [*trails(master), *_rumours(known, middles, seen), *_parties(master)]


def trails(atlas: Atlas, *, truly: bool = False) -> list[Track]:
    """Return the line of each day, as the party believes it or as it `truly` went."""
    lines = (
        day["line"] if truly or not day["thinks_label"] else day.get("thinks_line") or []
        for day in read_days(atlas).values()
    )
    return [Track("trail", None, line) for line in lines if len(line) > 1]


def mistaken_hexes(atlas: Atlas) -> dict[int, int]:
    """Return each row of `hexes` that a lost party thinks it has crossed, with the one that it did."""
    session = Session.of(atlas)
    if not (lost := [x for x in read_parties(session) if x.thinks_hex]):
        return {}
    log, days, pairs = atlas["my_log"], read_days(atlas), []
    for party in lost:
        own = [days[row] for row in log.index[log["party"].isin([party.name])] if row in days]
        for day in takewhile(lambda day: day["thinks_label"], reversed(own)):
            pairs += [
                (x["thinks_label"], x["label"]) for x in day["moves"] if x.get("thinks_label")
            ]
    row_of = {label: row for row, label in enumerate(atlas["hexes"]["label"].tolist())}
    mistaken = {row_of[a]: row_of[b] for a, b in pairs if a in row_of and b in row_of}
    return mistaken | {session.row_of(x.thinks_hex or ""): session.row_of(x.hex_id) for x in lost}


def _parties(atlas: Atlas) -> list[Track]:
    session, tracks = Session.of(atlas), []
    for party in reversed(read_parties(session)):
        here, believed = session.centres[
            [*map(session.row_of, (party.hex_id, party.thinks_hex or party.hex_id))]
        ]
        at = normalised(to_vectors(*np.array(party.lonlat)) + believed - here)
        tracks.append(Track("party", party.name, [[*map(float, to_lonlat(at))]]))
    return tracks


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
