"""Everything on a map that has a name. `lookup.py` and the browser's search both choose from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.names import fold_all
from geohex.core.units import Floats
from geohex.geo.grids.grid import tiling_from
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.play.arrival import sites
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.saved_parties import find_party, present
from geohex.play.session import Session
from geohex.play.times.haunts import haunt
from geohex.sources.earth.gazetteer import Town

REAL_TOWN = "today's town"

Fits = Callable[[str], bool]
"""Tells whether a folded name is wanted."""


class Named(NamedTuple):
    name: str
    kind: str
    """Such as city, inn, peak, realm or river."""
    hex_id: str
    told: str = ""
    """What to say was taken, such as "the city of Lyon"."""
    layer: str = ""
    point: shapely.Point | None = None
    """On the map, if it is a row of a `layer`."""
    lonlat: Sequence[float] | None = None
    is_hamlet: bool = False

    def spot(self, atlas: Atlas) -> Floats:
        """Return the unit vector of its point, or else of its hex's centre."""
        tiling = tiling_from(atlas.record.grid)
        if self.lonlat:
            return to_vectors(*np.array(self.lonlat))
        if self.point:
            return vectors_of(np.array([self.point], object), tiling.crs)[0]
        return tiling.centres(tiling.keys_of(np.array([self.hex_id], object)))[0]


def everything(atlas: Atlas) -> list[Named]:
    """Return all that has a name, the largest settlements first."""
    layers = ("settlements", "sites", "features", "crossings")
    named = [x for layer in layers for x in places(atlas, layer, bool)]
    named += plan_places(atlas, bool)
    lakes = {x.name for x in named if x.kind == "lake"}
    named += [x for x in ways_and_waters(atlas, bool) if x.kind != "lake" or x.name not in lakes]
    rolled = (rolled_sites(atlas, bool, is_band=is_band) for is_band in (False, True))
    return [*named, *realms(atlas, bool), *(x for some in rolled for x in some)]


def places(atlas: Atlas, layer: str, fits: Fits, kinds: Sequence[str] = ()) -> list[Named]:
    """Return the rows of a layer of points whose names fit, the largest first."""
    among = ("kind", kinds) if kinds else None
    names = _fitting(select(atlas, layer, ["hex_id", "name"], among=among), "name", fits)
    if names.empty:
        return []
    rows = _fitting(
        select(atlas, layer, hex_ids=names["hex_id"].unique(), among=among), "name", fits
    )
    rows = rows[rows["hex_id"].isin(_on_map(atlas, rows["hex_id"].dropna().tolist()))]
    rows = rows.reindex(
        columns=["name", "kind", "subkind", "hex_id", "geometry", "serfs", "population"]
    )
    rows = rows.sort_values("population", ascending=False, kind="stable")
    named = []
    for name, kind, subkind, hex_id, point, serfs, _ in rows.to_numpy(object, na_value=None):
        word = subkind or {"authority": "hamlet"}.get(kind, kind) or "place"
        told = f"the {word} of {name}" if layer == "settlements" else f"{name} ({word})"
        named.append(Named(name, word, hex_id, told, layer, point, is_hamlet=serfs is not None))
    return named


def plan_places(atlas: Atlas, fits: Fits) -> list[Named]:
    """Return the rooms, buildings, districts and gates of a plan whose numbers or names fit."""
    named = []
    for layer in ("rooms", "buildings", "districts", "gates") if atlas.record.plan else ():
        rows = atlas[layer].reindex(columns=["number", "name", "hex_id"]).dropna(subset="name")
        for number, name, hex_id in rows.to_numpy(object, na_value=None):
            if any(map(fits, fold_all([name, str(number or "")]))):
                told = f"{layer[:-1]} {number}, {name}" if number else name
                named.append(Named(name, layer[:-1], hex_id, told))
    return named


def realms(atlas: Atlas, fits: Fits) -> list[Named]:
    """Return the realms whose names fit, each at its capital or else at its middle."""
    rows, named = _fitting(select(atlas, "realms", ["name", "capital"]), "name", fits), []
    if rows.empty:
        return []
    hexes = select(
        atlas, "hexes", ["hex_id", "realm", "lon", "lat"], among=("realm", [*rows["name"]])
    )
    capitals = ("name", rows["capital"].dropna().tolist())
    seats = select(atlas, "settlements", ["hex_id", "name", "serfs"], among=capitals)
    seats = seats[seats["serfs"].isna()]
    for name, capital in rows.to_numpy(object, na_value=""):
        own = hexes[hexes["realm"] == name]
        if len(
            seat := own["hex_id"][own["hex_id"].isin(seats["hex_id"][seats["name"] == capital])]
        ):
            named.append(
                Named(name, "realm", seat.iloc[0], f"{name} (realm), at its capital, {capital}")
            )
        elif len(own):
            named.append(
                Named(name, "realm", _middle(own), f"{name} (realm), at its middle on this map")
            )
    return named


def realm_seats(session: Session) -> dict[int, str]:
    """Return each realm's name by the row of the hex that it is found at, which has its key."""
    return {session.row_of(realm.hex_id): realm.name for realm in realms(session.atlas, bool)}


def ways_and_waters(atlas: Atlas, fits: Fits) -> list[Named]:
    """Return the rivers, roads and lakes whose names fit, each at its middle."""
    found = []
    for kind, column in (("river", "river_name"), ("road", "road_name")):
        names = _fitting(select(atlas, "hexes", [column]).drop_duplicates(), column, fits)
        among = (column, names[column].tolist())
        hexes = select(atlas, "hexes", ["hex_id", column, "lon", "lat"], among=among)
        found += [(name, kind, _middle(own)) for name, own in hexes.groupby(column)]
    among = ("name", _fitting(select(atlas, "lakes", ["name"]), "name", fits)["name"].tolist())
    lakes = select(atlas, "lakes", ["name", "geometry"], among=among)
    middles = shapely.point_on_surface(lakes.geometry.to_numpy())
    lon, lat = to_lonlat(vectors_of(middles, tiling_from(atlas.record.grid).crs))
    found += [
        (x, "lake", at) for x, at in zip(lakes["name"], hexes_at(atlas, lon, lat), strict=True)
    ]
    return [Named(name, kind, at, f"{name} ({kind})") for name, kind, at in found if at]


def real_towns(atlas: Atlas, towns: list[Town]) -> list[Named]:
    """Return those of the Earth's towns that lie on the map."""
    ids = hexes_at(atlas, [town.lon for town in towns], [town.lat for town in towns])
    return [
        Named(x.name, REAL_TOWN, hex_id, f"{x.name}, {x.country}", lonlat=(x.lon, x.lat))
        for x, hex_id in zip(towns, ids, strict=True)
        if hex_id
    ]


def rolled_sites(
    atlas: Atlas, fits: Fits, date: str | None = None, *, is_band: bool
) -> list[Named]:
    """Return the ruins, or the bands' hideouts, whose names fit. Those nearest the party come first."""
    session = Session.of(atlas)
    setting, kind = session.once(setting_of), "hideout" if is_band else "ruin"
    rows = np.flatnonzero(setting.has_hideout if is_band else setting.has_ruin)
    if len(rows) and (party := find_party(session, None)):
        here = session.centres[session.row_of(party.hex_id)]
        rows = rows[np.argsort(-session.centres[rows] @ here, kind="stable")]
    if is_band:
        homes = [(row, present(session, row, date)) for row in rows.tolist()]
        names = [sites.band_name(setting, *home) for home in homes]
        rows = np.array([haunt(setting, *home) for home in homes], np.intp)
    else:
        names = [sites.ruin_name(setting, row) for row in rows.tolist()]
    ids = atlas["hexes"]["hex_id"].to_numpy(object)[rows]
    return [
        Named(name, kind, hex_id, f"{name} ({kind})")
        for name, folded, hex_id in zip(names, fold_all(names), ids, strict=True)
        if fits(folded)
    ]


def hexes_at(
    atlas: Atlas, lon: Sequence[float] | Floats, lat: Sequence[float] | Floats
) -> list[str]:
    """Return the `hex_id` at each position, or "" off the map."""
    tiling = tiling_from(atlas.record.grid)
    ids = tiling.ids(tiling.keys_at(np.array(lon, float), np.array(lat, float))).tolist()
    on_map = _on_map(atlas, ids)
    return [hex_id if hex_id in on_map else "" for hex_id in ids]


def _on_map(atlas: Atlas, hex_ids: list[str]) -> set[str]:
    return set(select(atlas, "hexes", ["hex_id"], hex_ids=set(hex_ids))["hex_id"].tolist())


def _fitting(table: pd.DataFrame, column: str, fits: Fits) -> pd.DataFrame:
    folded = fold_all(table[column].to_numpy(object, na_value="").tolist())
    return table[np.fromiter(map(fits, folded), bool, len(folded))]


def _middle(hexes: pd.DataFrame) -> str:
    at = to_vectors(*hexes[["lon", "lat"]].to_numpy(float).T)
    return hexes["hex_id"].iloc[(at @ at.mean(axis=0)).argmax()]
