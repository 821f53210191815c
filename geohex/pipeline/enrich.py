"""Columns and layers from installed enrichers, which run after every build of an atlas."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.plugins import installed, run_plugin
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.model.layers import Layers
from geohex.model.own_work import columns_of
from geohex.model.schema import LAYERS

ENRICHERS = "geohex.enrichers"
_NAME = re.compile(r"(?!my_|gpkg|rtree_|sqlite_)[a-z][a-z0-9_]*")
_RESERVED = ("fid", "geom", "geometry", "relief", "layer_styles")

Products = dict[str, pd.Series | GeoDataFrame]


def check_enrichers(names: Sequence[str], earlier: Atlas | None) -> None:
    """Refuse an enricher that is not installed, unless the earlier atlas holds its values."""
    for name in names:
        known = installed(ENRICHERS)
        if name not in known and not (earlier and name in earlier.record.enriched):
            cure = did_you_mean(name, known) or " Install the package that offers it."
            raise GeohexError(f"`enrich` {name}: no installed enricher has that name.{cure}")


def enriched(atlas: Atlas, names: Sequence[str], earlier: Atlas | None) -> Atlas:
    """Run each enricher in turn. Each sees what those before it have added."""
    for name in dict.fromkeys(names):
        warnings = []
        if name in installed(ENRICHERS):
            # It gets copies, so that nothing that it changes in passing reaches the atlas.
            copy = replace(atlas, layers=Layers({key: atlas[key].copy() for key in atlas.layers}))
            products = _checked(name, run_plugin(ENRICHERS, name, copy), atlas, earlier)
        else:
            assert earlier is not None
            products = _old_products(name, atlas, earlier)
            warnings.append(
                f"The enricher {name} is not installed, so its old values are kept "
                f"({', '.join(products) or 'none'}). New hexes have none."
            )
        atlas = _with_products(atlas, name, products, warnings)
    return atlas


def _checked(enricher: str, result: Any, atlas: Atlas, earlier: Atlas | None) -> Products:
    def refuse(cause: str) -> GeohexError:
        return GeohexError(f"`enrich` {enricher}: {cause}.")

    if not isinstance(result, Mapping):
        raise refuse(f"it returned a {type(result).__name__}, not a dict. Tell its author")
    hexes, products = atlas["hexes"], {}
    own_layers = earlier.layers.keys() - earlier.record.made if earlier else []
    taken = {name.lower() for name in (*_RESERVED, *LAYERS, *atlas.layers, *own_layers, *hexes)}
    for name, value in result.items():
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise refuse(f"{name!r} is no name for a column or layer. Use a-z, 0-9 and _, not my_")
        if name in taken:
            raise refuse(f"the atlas already has something called {name}. Rename one of them")
        if isinstance(value, GeoDataFrame) and value.active_geometry_name and value.crs:
            layer = value.to_crs(hexes.crs).reset_index(drop=True)
            is_usual = layer.active_geometry_name == "geometry"
            products[name] = layer if is_usual else layer.rename_geometry("geometry")
        elif not isinstance(value, pd.Series):
            raise refuse(f"{name} is neither a Series nor a GeoDataFrame with a CRS")
        elif value.index.is_unique and value.index.isin(hexes["hex_id"]).all():
            products[name] = value.reindex(hexes["hex_id"]).set_axis(hexes.index)
        elif value.index.is_unique and value.index.isin(hexes.index).all():
            products[name] = value.reindex(hexes.index)
        else:
            raise refuse(f"{name} must be indexed as atlas.hexes is, or by hex_id, each hex once")
    return products


def _old_products(enricher: str, atlas: Atlas, earlier: Atlas) -> Products:
    old, hexes, products = earlier["hexes"].set_index("hex_id"), atlas["hexes"], {}
    for name in earlier.record.enriched[enricher]:
        if name in old:
            products[name] = old[name].reindex(hexes["hex_id"]).set_axis(hexes.index)
        elif name in earlier.layers:
            products[name] = earlier[name].reset_index(drop=True)
    return products


def _with_products(atlas: Atlas, enricher: str, products: Products, warnings: list[str]) -> Atlas:
    columns = {name: value for name, value in products.items() if isinstance(value, pd.Series)}
    layers = {name: value for name, value in products.items() if name not in columns}
    record = atlas.record
    record = replace(
        record,
        made=record.made | columns_of(layers) | {"hexes": [*record.made["hexes"], *columns]},
        enriched=record.enriched | {enricher: list(products)},
        warnings=[*record.warnings, *warnings],
    )
    hexes = atlas["hexes"].assign(**columns)
    return replace(atlas, layers=atlas.layers | layers | {"hexes": hexes}, record=record)
