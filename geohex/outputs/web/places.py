"""What the search box of a map finds: all that the commands' look-up does, and the notes."""

from typing import Any

from geohex.core.names import fold_all
from geohex.model.atlas import Atlas
from geohex.play import directory
from geohex.play.campaign.marks import marked
from geohex.sources.earth.gazetteer import towns_between

_MOST_REAL_TOWNS = 3_000

Place = list[Any]
"""A name, its kind, its row of `hexes`, and perhaps its "|other|folded names|"."""


def places_of(atlas: Atlas) -> list[Place]:
    """Return the places, waters, realms and notes of a map, and today's towns on its ground."""
    row_of = {hex_id: row for row, hex_id in enumerate(atlas["hexes"]["hex_id"].tolist())}
    places = [[x.name, x.kind, row_of[x.hex_id]] for x in directory.everything(atlas)]
    places += [[note, "note", row] for row, note in marked(atlas, "note").items() if note.strip()]
    return _with_real_towns(atlas, places, row_of) if atlas.record.is_earth else places


def _with_real_towns(atlas: Atlas, places: list[Place], row_of: dict[str, int]) -> list[Place]:
    """A real town gives its other names to the map's own place, or else is listed itself."""
    lat = atlas["hexes"]["lat"]
    towns = towns_between(lat.min() - 1, lat.max() + 1)
    ids = directory.hexes_at(
        atlas, [town.lon for town, _ in towns], [town.lat for town, _ in towns]
    )
    in_hex: dict[int, list[tuple[str, Place]]] = {}
    for name, place in zip(fold_all([place[0] for place in places]), places, strict=True):
        in_hex.setdefault(place[2], []).append((name, place))
    on_map = [(*town, row_of[hex_id]) for town, hex_id in zip(towns, ids, strict=True) if hex_id]
    for town, names, row in on_map[:_MOST_REAL_TOWNS]:
        own = next((place for name, place in in_hex.get(row, ()) if f"|{name}|" in names), None)
        if own is None and not atlas.record.for_players:  # It may be one that they must not know.
            places.append([town.name, directory.REAL_TOWN, row, names])
        elif own and len(own) == 3:
            own.append(names)
    return places
