"""Finding a hex by its number, its id, the name of a town, a site, a feature or a realm, or a position."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from geohex.core.names import fold, fold_all
from geohex.core.units import Floats
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.grids.grid import tiling_from
from geohex.geo.position import parse_position
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_vectors
from geohex.model.atlas import Atlas
from geohex.model.own_work import is_own_layer

_GENERIC = re.compile(r"\b(mount|mt|mountains?|lake|lago( d[ie])?|lac|pass|volcano|cape|desert)\b")
_STATE = r"(realm|kingdom|empire|(grand )?duchy|county|republic|principality|\w+ate)"
_STYLE = re.compile(rf"^(the )?({_STATE} of (the )?)?| {_STATE}$")
"""What a realm's name can do without."""


class Found(NamedTuple):
    """A row of the `hexes` layer, counted from 0, and a sentence that says what was taken."""

    row: int
    note: str | None = None
    at: Floats | None = None
    """The unit vector of the spot, if the text names one and not the whole hex."""


def find_hex(atlas: Atlas, text: str) -> Found:
    """Return the hex that `text` names. Of several places with the name, the largest."""
    hexes, text = atlas["hexes"], text.strip()
    for column in ("label", "hex_id"):
        if len(rows := np.flatnonzero(hexes[column].to_numpy(object) == text.lower())):
            return Found(int(rows[0]))
    if position := parse_position(text):
        if (row := row_at(atlas, *position)) is None:
            raise GeohexError(f"{text} is off this map. Give LAT,LON, latitude first.")
        return Found(row, None, to_vectors(*np.array(position[::-1])))
    places = atlas["settlements"].sort_values("population", ascending=False)
    names = places["name"].fillna("").tolist()
    same = places[np.array(fold_all(names), object) == fold(text)]
    found = None
    if len(same):
        row = int(np.flatnonzero(hexes["hex_id"].to_numpy(object) == same["hex_id"].iloc[0])[0])
        kind = same["subkind"].fillna(same["kind"]).iloc[0].replace("authority", "hamlet")
        name, country = same["name"].iloc[0], hexes["country"].iloc[row]
        # H3's numbers do not tell Dover in Kent from Dover in Delaware.
        if atlas.record.grid["kind"] == "h3" and "country" in atlas.record.made.get("hexes", ()):
            name += f", {country}" if pd.notna(country) else ""
        note = f"Took the {kind} of {name}, in hex {hexes['label'].iloc[row]}."
        others = hexes["label"][hexes["hex_id"].isin(same["hex_id"].iloc[1:4])]
        found = Found(row, note + also_in(others.tolist()), _spot(atlas, same.geometry.iloc[0]))
    # A real town comes before a hamlet whose invented name happens to be the same.
    if not found or same["serfs"].notna().iloc[0]:
        exact, loose = (_feature(atlas, text, loosely=loosely) for loosely in (False, True))
        exact = exact or _realm(atlas, text, loosely=False)
        loose = loose or _realm(atlas, text, loosely=True)
        found = exact or _real_town(atlas, text, must=not (found or loose)) or found or loose
    if found:
        return found
    if text.replace(".", "").replace("-", "").isdigit():
        labels = hexes["label"]
        raise GeohexError(
            f"There is no hex {text} on this map. Its numbers look like {labels.iloc[len(labels) // 2]}."
        )
    names += _features(atlas)["name"].fillna("").tolist() + _realms(atlas)
    cure = did_you_mean(text.title(), names) or " Give a hex number, a town or LAT,LON."
    raise GeohexError(f'No place on this map is called "{text}".{cure}')


def also_in(labels: list[str]) -> str:
    """Return a sentence on the first few other hexes that have a name, if there are any."""
    return f" The name is also in {', '.join(labels[:3])}." if labels else ""


def telling_part(name: str) -> str:
    """Return a word that every name which this one could match, however loosely, contains."""
    return max(_STYLE.sub("", _GENERIC.sub("", fold(name)).strip()).split(), key=len, default="")


def row_at(atlas: Atlas, lat: float, lon: float) -> int | None:
    """Return the row of the hex at a position, or None off the map."""
    tiling = tiling_from(atlas.record.grid)
    hex_id = tiling.ids(tiling.keys_at(np.array([lon]), np.array([lat])))[0]
    rows = np.flatnonzero(atlas["hexes"]["hex_id"].to_numpy(object) == hex_id)
    return int(rows[0]) if len(rows) else None


def _features(atlas: Atlas) -> pd.DataFrame:
    """Return the named sites and features. An older atlas has no `features`, or one of its owner's."""
    sites = atlas["sites"][atlas["sites"]["name"].notna()]
    sites = sites.assign(kind=sites["subkind"].fillna(sites["kind"]))
    has_features = "features" in atlas.layers and not is_own_layer(atlas, "features")
    tables = [sites, atlas["features"]] if has_features else [sites]
    return pd.concat([table[["hex_id", "name", "kind", "geometry"]] for table in tables])


def _feature(atlas: Atlas, name: str, *, loosely: bool) -> Found | None:
    """Look among the map's features. Loosely, "Mt Fuji" is Fuji, and "Brenner" the Brenner Pass."""
    from geohex.sources.earth.gazetteer import summits_also_called

    def bare(text: str) -> str:
        return _GENERIC.sub("", fold(text)).strip() if loosely else fold(text)

    features, ids = _features(atlas), pd.Index(atlas["hexes"]["hex_id"].to_numpy(object))
    wanted = {bare(name), *map(bare, summits_also_called(name))} - {""}
    rows = ids.get_indexer(features["hex_id"].to_numpy(object, na_value=""))
    named = rows, features["name"].fillna(""), features["kind"], features["geometry"]
    for row, own, kind, point in zip(*named, strict=True):
        short = {fold(own).removeprefix("the "), fold(own).partition(" of ")[2]}
        if row >= 0 and (
            bare(own) in wanted or (loosely and kind == "dungeon" and fold(name) in short)
        ):
            note = f"Took {own} ({kind}), in hex {atlas['hexes']['label'].iloc[row]}."
            twins = rows[features["name"].isin([own]).to_numpy() & (rows >= 0) & (rows != row)]
            if kind == "lair":
                note += also_in(atlas["hexes"]["label"].iloc[twins].tolist())
            return Found(int(row), note, _spot(atlas, point))
    return None


def _realms(atlas: Atlas) -> list[str]:
    """An older atlas has none, or a layer of its owner's by that name."""
    if "realms" not in atlas.layers or is_own_layer(atlas, "realms"):
        return []
    return atlas["realms"]["name"].dropna().tolist()


def _realm(atlas: Atlas, name: str, *, loosely: bool) -> Found | None:
    """Take a realm's capital, or else its middle. Loosely, "Sicily" is the Kingdom of Sicily."""

    def bare(text: str) -> str:
        return _STYLE.sub("", fold(text)).strip() if loosely else fold(text)

    hexes, places = atlas["hexes"], atlas["settlements"]
    for realm in (realm for realm in _realms(atlas) if bare(realm) == bare(name)):
        if not len(rows := np.flatnonzero(hexes["realm"].isin([realm]))):
            continue
        capital = atlas["realms"]["capital"][atlas["realms"]["name"].isin([realm])].dropna()
        seats = places["hex_id"][places["name"].isin(capital) & places["serfs"].isna()]
        if len(seat := rows[hexes["hex_id"].iloc[rows].isin(seats).to_numpy()]):
            row, where = seat[0], f"at its capital, {capital.iloc[0]}"
        else:
            at = to_vectors(*hexes[["lon", "lat"]].iloc[rows].to_numpy(float).T)
            row, where = rows[(at @ at.mean(axis=0)).argmax()], "at its middle on this map"
        return Found(int(row), f"Took {realm} (realm), {where}, in hex {hexes['label'].iloc[row]}.")
    return None


def _spot(atlas: Atlas, point: object) -> Floats | None:
    spots = vectors_of(np.array([point], object), tiling_from(atlas.record.grid).crs)
    return spots[0] if len(spots) else None


def _real_town(atlas: Atlas, name: str, *, must: bool) -> Found | None:
    """Look among all the Earth's towns, under all their names."""
    from geohex.sources.earth.gazetteer import find_towns

    towns = find_towns(name) if atlas.record.is_earth else []
    for town in towns:
        if (row := row_at(atlas, town.lat, town.lon)) is not None:
            return Found(
                row,
                f"Took {town.name}, {town.country}, in hex {atlas['hexes']['label'].iloc[row]}.",
                to_vectors(*np.array([town.lon, town.lat])),
            )
    if towns and must:
        raise GeohexError(
            f"{towns[0].name}, {towns[0].country}, is off this map. To widen it, use a rebuild with `grow`."
        )
    return None
