"""Reading only part of an atlas, so that a question about one corner of a planet is quick."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd
from geopandas import GeoDataFrame

from geohex.model.atlas import Atlas
from geohex.model.layers import Layers, Query


def select(
    atlas: Atlas,
    name: str,
    columns: Sequence[str] | None = None,
    *,
    hex_ids: Collection[str] | None = None,
    most_rows: int | None = None,
    among: tuple[str, Collection[str]] | None = None,
) -> GeoDataFrame:
    """Return part of a layer, as `Query` describes, without loading the rest."""
    query = Query(columns, hex_ids, most_rows, among)
    if name not in atlas.layers or atlas.layers.is_loaded(name):
        return query.of(atlas[name])
    return atlas.layers.rows(name, query).reset_index(drop=True)


def heading_of(atlas: Atlas, name: str) -> GeoDataFrame:
    """Return a table with a layer's columns and CRS. It may have no rows."""
    is_loaded = name in atlas.layers and atlas.layers.is_loaded(name)
    return select(atlas, name, most_rows=None if is_loaded else 0)


def excerpt(atlas: Atlas, hex_ids: Collection[str]) -> Atlas:
    """Return the atlas with its generated layers cut down to some hexes."""

    def read(name: str, query: Query) -> pd.DataFrame:
        if name not in atlas.record.made:
            return atlas.layers.select(name, query)
        wanted = hex_ids if query.hex_ids is None else {*query.hex_ids} & {*hex_ids}
        rows = atlas.layers.select(name, replace(query, hex_ids=wanted))
        return rows[rows["neighbour_id"].isin(hex_ids)] if "neighbour_id" in rows else rows

    return replace(atlas, layers=Layers(unread=atlas.layers, read=read))
