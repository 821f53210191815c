"""The atlas that players may see. Whatever `model/schema.py` does not let them is a secret."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.units import Bools, Shapes
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, only, reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.layers import Layers
from geohex.model.rules.arrival import PARTS
from geohex.model.schema import LAYERS
from geohex.sources.files.hex_lists import listed_hexes

Listing = str | os.PathLike[str] | Iterable[str] | None
_DIMENSIONS: dict[str | None, int] = {"MultiLineString": 1, "MultiPolygon": 2}
UNSEEN = "unseen"
"""Stands for the id of a hex that is not revealed."""


def marked_revealed(atlas: Atlas) -> list[int]:
    """Return the rows of `hexes` that `my_hexes` reveals."""
    from geohex.play.campaign.marks import marked  # Slow to import, and most maps do without.

    return [row for row, ticked in marked(atlas, "revealed").items() if ticked]


def version_for(atlas: Atlas, players: bool, revealed: bool, listing: Listing) -> Atlas:
    """Return the atlas as the flags `players`, `revealed` and `revealed_list` leave it."""
    if not revealed and listing is None:
        return without_secrets(atlas) if players else atlas
    rows = marked_revealed(atlas) if revealed else []
    for names in [listing] if isinstance(listing, str | os.PathLike) else listing or ():
        rows += listed_hexes(os.fspath(names), atlas["hexes"]["label"], partial(_row_of, atlas))
    if not rows:
        raise GeohexError(
            "No hex is revealed, so there is nothing to show. Mark a hex with `reveal` and ask "
            "for `revealed`, or name some with `revealed_list`."
        )
    known, seen = without_secrets(atlas), np.isin(np.arange(len(atlas["hexes"])), rows)
    shown = only_seen(known, seen)
    if revealed:
        from geohex.outputs.traveller import journey  # As slow to import.

        shown = replace(shown, tracks=journey(atlas, known, seen))
    return shown


def _row_of(atlas: Atlas, name: str) -> int:
    from geohex.play.lookup import find_place

    return find_place(atlas, name).row


def _is_known(name: str, table: pd.DataFrame) -> Bools:
    kinds = LAYERS[name].players_see
    if not isinstance(kinds, tuple):
        return np.ones(len(table), bool)
    is_secret = table["is_secret"].to_numpy(bool, na_value=False) if "is_secret" in table else False
    return table["kind"].isin(kinds).to_numpy(bool) & ~np.asarray(is_secret)


def without_secrets(atlas: Atlas) -> Atlas:
    """Return the known rows of the known layers, with NULL in every column that is not known."""
    layers = {}
    for name, layer in LAYERS.items():
        if layer.players_see and name in atlas.layers:
            known = [column for column, spec in layer.columns.items() if spec.players_see]
            table = atlas[name][_is_known(name, atlas[name])].reset_index(drop=True)
            secret = dict.fromkeys(column for column in layer.columns if column not in known)
            layers[name] = table.filter([*known, "geometry"]).assign(**secret)
    record = replace(
        atlas.record,
        seed=0,
        rules=atlas.record.rules
        | {"house": {}, "tables": {}, "arrival": dict.fromkeys(PARTS, False)},
        inputs={"title": atlas.record.own_title, "year": atlas.record.year},
        taken=[],
        applied={},
        place_rows=[],
        drawn_steps=[],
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
