"""The atlas that players may see. Whatever `model/schema.py` does not let them is a secret."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.aliases import disguised
from geohex.core.units import Bools, Shapes
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, only, reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import ticked
from geohex.model.frames import frame
from geohex.model.layers import Layers
from geohex.model.rules.arrival import PARTS
from geohex.model.schema import LAYERS
from geohex.model.terms import CTV_KINDS
from geohex.outputs.hidden_names import aliases_of, with_aliases
from geohex.outputs.plan_parts import is_dungeon, seen_rooms
from geohex.play.campaign.found import as_known
from geohex.sources.files.hex_lists import listed_hexes

Listing = str | os.PathLike[str] | Iterable[str] | None
_DIMENSIONS: dict[str | None, int] = {"MultiLineString": 1, "MultiPolygon": 2}
_LOOK = ["vegetation", "vegetation_type", "landscape", "ruggedness", "topography", "habitation"]
UNSEEN = "unseen"
"""Stands for the id of a hex that is not revealed."""


def marked_revealed(atlas: Atlas) -> list[int]:
    """Return the rows of `hexes` that `my_hexes` reveals."""
    from geohex.play.campaign.marks import marked  # Slow to import, and most maps do without.

    return [row for row, ticked in marked(atlas, "revealed").items() if ticked]


def version_for(atlas: Atlas, players: bool, revealed: bool, listing: Listing) -> Atlas:
    """Return the atlas as the flags `players`, `revealed` and `revealed_list` leave it."""
    is_for_players = players or revealed or listing is not None
    by_room = is_for_players and is_dungeon(atlas)
    if not by_room and (atlas.record.plan or not (revealed or listing is not None)):
        return without_secrets(atlas) if is_for_players else atlas
    if by_room and atlas.record.for_players and listing is None:
        return atlas
    rows = marked_revealed(atlas) if revealed or by_room else []
    for names in [listing] if isinstance(listing, str | os.PathLike) else listing or ():
        rows += listed_hexes(os.fspath(names), atlas["hexes"]["label"], partial(_row_of, atlas))
    if by_room:
        return seen_rooms(without_secrets(atlas), np.array(rows, int))
    if not rows:
        raise GeohexError(
            "No hex is revealed, so there is nothing to show. Mark a hex with `reveal` and ask "
            "for `revealed`, or name some with `revealed_list`."
        )
    known, seen = without_secrets(atlas), np.isin(np.arange(len(atlas["hexes"])), rows)
    if not revealed:
        return only_seen(known, seen)
    from geohex.outputs.traveller import journey, mistaken_hexes  # As slow to import.

    mistaken = {row: true for row, true in mistaken_hexes(atlas).items() if not seen[row]}
    seen[[*mistaken]] = True
    shown = only_seen(_as_mistaken(known, mistaken), seen)
    return replace(shown, tracks=journey(atlas, known, seen))


def _as_mistaken(atlas: Atlas, mistaken: dict[int, int]) -> Atlas:
    """Give the hexes that a lost party thinks it has crossed the look of those that it did, and no more."""
    if not mistaken:
        return atlas
    hexes, rows = atlas["hexes"].copy(), [*mistaken]
    hexes.loc[rows, _LOOK] = hexes.loc[[*mistaken.values()], _LOOK].set_axis(rows)
    hexes.loc[rows, ["has_road", "is_crossroads", "is_bridge", "is_pass"]] = False
    hexes.loc[rows, ["road_name", "pass_kind", "pass_name"]] = None
    hexes.loc[rows, "habitation"] = hexes.loc[rows, "habitation"].where(
        lambda x: x == "wilderness", "scattered"
    )
    ids, cells = (
        hexes["hex_id"].iloc[rows],
        shapely.union_all(mended(hexes.geometry.to_numpy()[rows])),
    )
    layers = {
        x: atlas[x][~atlas[x]["hex_id"].isin(ids)] for x in ("settlements", "sites", "crossings")
    }
    roads = only(shapely.difference(atlas["roads"].geometry.to_numpy(), cells), 1)
    layers["roads"] = atlas["roads"].set_geometry(roads, crs=hexes.crs)
    return replace(atlas, layers=atlas.layers | layers | {"hexes": hexes})


def _row_of(atlas: Atlas, name: str) -> int:
    from geohex.play.lookup import find_place

    return find_place(atlas, name).row


def _is_known(name: str, table: pd.DataFrame) -> Bools:
    kinds = LAYERS[name].players_see
    can_hide = "is_secret" in LAYERS[name].columns
    is_open = ~ticked(table["is_secret"]) if can_hide else np.ones(len(table), bool)
    return (
        is_open & table["kind"].isin(kinds).to_numpy(bool) if isinstance(kinds, tuple) else is_open
    )


def _with_finds(atlas: Atlas) -> GeoDataFrame:
    """Return the sites, with the ruins and hideouts that have been found, which are in no layer."""
    sites, finds = as_known(atlas, "sites"), atlas["my_finds"]
    if not len(finds := finds[finds["kind"].isin(["ruin", "hideout"])].dropna()):
        return sites
    finds = finds[~finds["name"].isin(sites["name"][sites["hex_id"].isin(finds["hex_id"])])]
    rows = finds[["hex_id", "name"]].assign(kind="landmark", subkind=finds["kind"], is_secret=False)
    points = finds.geometry.to_crs(sites.crs).centroid.to_numpy()
    return pd.concat([sites, frame("sites", rows, points, sites.crs)], ignore_index=True)


def _habitation(hexes: GeoDataFrame, places: GeoDataFrame, known: GeoDataFrame) -> pd.Series:
    """Return how settled each hex looks to those who do not know its secret places."""
    is_hiding = hexes["hex_id"].isin(places["hex_id"][ticked(places["is_secret"])])
    has_town = hexes["hex_id"].isin(known["hex_id"][known["kind"].isin(CTV_KINDS)])
    empty = np.where(hexes["vegetation_type"].isin([3]), "wilderness", "scattered")
    looks = np.where(hexes["hex_id"].isin(known["hex_id"]), "authority", empty)
    return hexes["habitation"].mask(is_hiding & ~has_town, looks)


def without_secrets(atlas: Atlas) -> Atlas:
    """Return the known rows of the known layers, with NULL in every column that is not known."""
    layers, places = {}, as_known(atlas, "settlements")
    tables = atlas.layers | {"settlements": places, "sites": _with_finds(atlas)}
    for name, layer in LAYERS.items():
        if layer.players_see and name in tables:
            known = [column for column, spec in layer.columns.items() if spec.players_see]
            table = tables[name][_is_known(name, tables[name])].reset_index(drop=True)
            secret = dict.fromkeys(column for column in layer.columns if column not in known)
            layers[name] = table.filter([*known, "geometry"]).assign(**secret)
    layers["hexes"]["habitation"] = _habitation(layers["hexes"], places, layers["settlements"])
    layers = with_aliases(layers, aliases := aliases_of(atlas, layers))
    title = atlas.record.own_title if atlas.record.own_title == atlas.record.title else None
    record = replace(
        atlas.record,
        title=title or disguised(atlas.record.title, aliases) or "The known lands",
        seed=0,
        origin={},
        made_from={},
        plan=atlas.record.plan and atlas.record.plan | {"secret": []},
        for_players=True,
        rules=atlas.record.rules
        | {"house": {}, "statistics": {}, "tables": {}, "arrival": dict.fromkeys(PARTS, False)},
        inputs={"title": atlas.record.own_title, "year": atlas.record.year},
        taken=[],
        applied={},
        place_rows=[],
        road_steps={},
        renamed=[],
        region_names=[],
        notes=[],
        warnings=[],
    )
    return Atlas(Layers(layers), record, lambda: atlas.relief)


def only_seen(atlas: Atlas, seen: Bools) -> Atlas:
    """Return the `seen` hexes of an atlas without secrets, with all else cut off at their edges."""
    hexes = atlas["hexes"][seen].reset_index(drop=True)
    ids, cells = hexes["hex_id"], mended(hexes.geometry.to_numpy())
    leaves = hexes["flows_to"].notna() & ~hexes["flows_to"].isin(ids)
    hexes.loc[leaves, "flows_to"] = UNSEEN
    hexes.loc[leaves, "drop_ft"] = None  # It would give away the height of the next hex.
    ground, layers = shapely.union_all(cells), {"hexes": hexes}
    for name, table in atlas.layers.items():
        dimension = _DIMENSIONS.get(LAYERS[name].geometry)
        if dimension != 1:
            id_columns = table.filter(["hex_id", "neighbour_id"])
            table = table[id_columns.isin(set(ids)).all(axis=1)].reset_index(drop=True)
        if name == "realms":  # Rounding leaves slivers of those that only border on the hexes.
            table = table[table["name"].isin(hexes["realm"])]
        if name != "hexes":
            layers[name] = _cut(table, ground, ids, dimension) if dimension else table
    # An atlas may be named after a town that the party has not seen.
    names = atlas["settlements"]["name"].dropna()
    hidden = set(names) - set(layers["settlements"]["name"].dropna())
    is_ours = not atlas.record.own_title
    is_telling = is_ours and any(name in atlas.record.title for name in hidden)
    record = replace(atlas.record, title="The known lands") if is_telling else atlas.record
    record = replace(record, is_partial=True)
    return Atlas(Layers(layers), record, cache(lambda: _relief_of(atlas, cells)))


def _cut(
    table: GeoDataFrame, ground: shapely.Geometry, ids: pd.Series, dimension: int
) -> GeoDataFrame:
    shapes = only(shapely.intersection(mended(table.geometry.to_numpy()), ground), dimension)
    table = table.set_geometry(shapes, crs=table.crs)
    keep = ~shapely.is_empty(shapes)
    if "hex_id" in table:
        # A river or shore that strays in from a hidden hex is drawn, but tells nothing of that hex.
        is_own = table["hex_id"].isin(ids).to_numpy(bool)
        table.loc[~is_own, table.columns.intersection(["coast_access", "harbour"])] = None
        if "name" in table:
            table.loc[~table["name"].isin(table["name"][is_own]), "name"] = None
        table.loc[~is_own, "hex_id"] = UNSEEN
        keep |= is_own
    return table[keep].reset_index(drop=True)


def _relief_of(atlas: Atlas, cells: Shapes) -> Raster | None:
    if (relief := atlas.relief) is None:
        return None
    if relief.crs == LONLAT:
        east = np.array([360, 0])
        turns = (lambda xy: xy - east, lambda xy: xy, lambda xy: xy + east)
        cells = np.concatenate([shapely.transform(cells, turn) for turn in turns])
    elif atlas["hexes"].crs.is_geographic:
        cells = reprojected(cells, LONLAT, relief.crs)
    rows, columns = np.nonzero(inside := relief.burn(cells))
    if not len(rows):
        return None
    top, left = max(rows.min() - 2, 0), max(columns.min() - 2, 0)
    values = (relief.values * inside)[top : rows.max() + 3, left : columns.max() + 3]
    west, north = relief.west + left * relief.pixel, relief.north - top * relief.pixel
    return replace(relief, values=values, west=west, north=north)
