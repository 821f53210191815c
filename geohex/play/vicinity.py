"""The part of a large atlas that a question about one corner of it needs."""

from itertools import pairwise

import numpy as np

from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from, widened
from geohex.geo.sphere import distance_km, normalised, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.excerpts import excerpt
from geohex.play.keys.realm_key import chief_towns
from geohex.play.lookup import places_meant

LARGE_HEXES = 20_000
ROUND_A_HEX = 16
"""A key's markets and rumours look 12 hexes away."""
DETOUR_HEXES = 60
"""If there is no way nearer, one is looked for this far from the straight line."""


def vicinity(atlas: Atlas, places: list[str], rings: int, *, is_journey: bool) -> Atlas:
    """Return the hexes within `rings` of the straight lines between some places, and the parties'."""
    parties = atlas["my_party"][["hex_id", "from_hex", "to_hex", "thinks_hex"]]
    named = parties.stack().dropna().tolist()
    stops = [*named] if is_journey and len(places) < 2 else []
    for place in places:
        meant = _hexes_meant(atlas, place, parties["hex_id"].tolist()[-1:])
        stops, named = [*stops, meant[0]], named + meant
    tiling = tiling_from(atlas.record.grid)
    keys = [tiling.keys_of(np.array(stops, object))]
    for here, there in pairwise(tiling.centres(keys[0])):
        steps = int(distance_km(here, there) / tiling.hex_km)
        keys.append(tiling.keys_at(*to_lonlat(normalised(np.linspace(here, there, steps + 2)))))
    line = np.unique(np.concatenate(keys))
    # A long journey may bend far from the straight line.
    return excerpt(atlas, [*named, *tiling.ids(widened(tiling, line, rings + len(line) // 2))])


def _hexes_meant(atlas: Atlas, place: str, party: list[str]) -> list[str]:
    """A ruin or a hideout is looked for round the hex that is named with it, or else round the party."""
    try:
        meant = places_meant(atlas, place, rolled=False)
    except GeohexError:
        if (hex_named := place.partition(",")[2]) and any(map(str.isdigit, hex_named)):
            return _hexes_meant(atlas, hex_named, [])
        if not party:
            raise
        return party
    # A realm's key lists its chief towns, however far they are from its capital.
    towns = [chief_towns(atlas, x.name)["hex_id"] for x in meant if x.kind == "realm"]
    return [x.hex_id for x in meant] + [hex_id for ids in towns for hex_id in ids]
