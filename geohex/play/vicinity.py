"""Answering a question about one corner of a large atlas from the hexes round it alone."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial, wraps
from itertools import pairwise
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from geohex.core.names import fold, fold_all
from geohex.core.units import Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from, widened
from geohex.geo.position import parse_position
from geohex.geo.sphere import distance_km, normalised, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.excerpts import Excerpt, Query, select
from geohex.model.lookup import find_hex, telling_part
from geohex.model.terms import CTV_KINDS
from geohex.play.session import file_of
from geohex.play.travel.paths import NoWayError
from geohex.store.read import StoredLayers, read_atlas

LARGE_HEXES = 20_000
_ROUND_A_HEX = 16
"""A key's markets and rumours look 12 hexes away."""
_DETOUR_HEXES = 60
"""If there is no way nearer, one is looked for this far from the straight line."""
_PLACES = ("where", "start", "end")

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def in_vicinity(ask: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Give a function of an `atlas` and some places only the part of a large file round those."""

    @wraps(ask)
    def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        call = inspect.signature(ask).bind(*args, **kwargs)
        given, atlas = call.arguments, call.arguments["atlas"]
        is_boundless = given.get("head") or given.get("follow")
        if is_boundless or not _is_large(atlas):
            return ask(*args, **kwargs)
        places = [given[name] for name in _PLACES if given.get(name) is not None]
        named, stops = _stops(atlas, places, is_journey="where" not in given)
        try:
            given["atlas"] = _round(atlas, named, stops, _ROUND_A_HEX)
            return ask(*call.args, **call.kwargs)
        except NoWayError:
            given["atlas"] = _round(atlas, named, stops, _DETOUR_HEXES)
            return ask(*call.args, **call.kwargs)

    return answer


def reopened(atlas: Atlas) -> Atlas:
    """Return the atlas, or the same part of it, as its file is now."""
    fresh = read_atlas(file_of(atlas))
    return _excerpt(fresh, atlas.layers.hex_ids) if isinstance(atlas.layers, Excerpt) else fresh


def _is_large(atlas: Atlas) -> bool:
    layers = atlas.layers
    if not isinstance(layers, StoredLayers) or any(map(layers.is_loaded, ["hexes", "settlements"])):
        return False
    return layers.count("hexes") > LARGE_HEXES


def _excerpt(atlas: Atlas, hex_ids: Sequence[str]) -> Atlas:
    assert isinstance(atlas.layers, StoredLayers)
    return replace(atlas, layers=Excerpt(atlas.layers, atlas.record.made, hex_ids))


def _stops(atlas: Atlas, places: list[str], *, is_journey: bool) -> tuple[list[str], Ints]:
    """Return the hexes that the places might be and that parties are in, and the keys of those meant."""
    parties = atlas.layers.get("my_party", pd.DataFrame())
    theirs = (
        parties.filter(["hex_id", "from_hex", "to_hex", "thinks_hex"]).stack().dropna().tolist()
    )
    named, meant = [*theirs], theirs if is_journey and len(places) < 2 else []
    settlements = cache(partial(_names_in, atlas, "settlements"))
    for place in places:
        ids = _candidates(atlas, place.strip(), settlements)
        directory = _excerpt(atlas, ids)
        try:
            meant = [*meant, directory["hexes"]["hex_id"].iloc[find_hex(directory, place).row]]
        except GeohexError:
            if not theirs:
                raise
            # It may be a ruin or a hideout that the party has heard of.
            meant = [*meant, parties["hex_id"].iloc[-1]]
        named += ids
    return named, tiling_from(atlas.record.grid).keys_of(np.array(meant, object))


def _round(atlas: Atlas, named: list[str], stops: Ints, rings: int) -> Atlas:
    """Return the hexes within `rings` of the straight lines between the stops, and the `named`."""
    tiling = tiling_from(atlas.record.grid)
    at, keys = tiling.centres(stops), [stops]
    for here, there in pairwise(at):
        steps = int(distance_km(here, there) / tiling.hex_km)
        keys.append(tiling.keys_at(*to_lonlat(normalised(np.linspace(here, there, steps + 2)))))
    line = np.unique(np.concatenate(keys))
    # A long journey may bend far from the straight line.
    return _excerpt(atlas, [*named, *tiling.ids(widened(tiling, line, rings + len(line) // 2))])


def _names_in(atlas: Atlas, layer: str, kinds: Sequence[str] = ()) -> pd.DataFrame:
    among = ("kind", kinds) if kinds else None
    rows = select(atlas, layer, ["hex_id", "name", "serfs"], among=among).dropna(subset="name")
    return rows.assign(folded=np.array(fold_all(rows["name"].tolist()), object))


def _candidates(atlas: Atlas, text: str, settlements: Callable[..., pd.DataFrame]) -> list[str]:
    """Return every hex that `find_hex` could take `text` for or suggest, and always some hex."""
    from geohex.sources.earth.gazetteer import find_towns, summits_also_called

    layers, tiling = atlas.layers, tiling_from(atlas.record.grid)
    assert isinstance(layers, StoredLayers)

    def hexes_at(lat: Any, lon: Any) -> list[str]:
        return list(tiling.ids(tiling.keys_at(np.array(lon, float), np.array(lat, float))))

    def hexes_with(column: str, values: list[str]) -> list[str]:
        return layers.read("hexes", Query(["hex_id"], among=(column, values)))["hex_id"].tolist()

    folded = fold(text)
    ids = [text.lower(), *layers.read("hexes", Query(["hex_id"], most_rows=1))["hex_id"]]
    if position := parse_position(text):
        return ids + hexes_at([position[0]], [position[1]])
    if any(map(str.isdigit, text)) and (numbered := hexes_with("label", [text.lower()])):
        return ids + numbered

    # Nine places in ten are hamlets, and most questions are of towns.
    towns_here = settlements(CTV_KINDS)
    if (is_meant := towns_here["folded"] == folded).any():
        return [*ids, *towns_here["hex_id"][is_meant]]

    places = settlements()
    same = places[places["folded"] == folded]
    if same["serfs"].isna().any():
        return ids + same["hex_id"].tolist()
    words = {telling_part(name) for name in (text, *summits_also_called(text))} - {""}
    towns = find_towns(text) if atlas.record.is_earth else []
    ids += same["hex_id"].tolist() + hexes_at([t.lat for t in towns], [t.lon for t in towns])
    for name in atlas.record.made.keys() & {"sites", "features", "realms"}:
        rows = _names_in(atlas, name)
        rows = rows.loc[[any(word in own for word in words) for own in rows["folded"].tolist()]]
        ids += hexes_with("realm", [*rows["name"]]) if name == "realms" else [*rows["hex_id"]]
    if not towns and not len(same):
        similar = get_close_matches(text.title(), places["name"].tolist())
        ids += places["hex_id"][places["name"].isin(similar)].tolist()
    return ids
