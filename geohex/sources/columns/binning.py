"""One column of `hexes` from the files that the option `layer` names for it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid
from geohex.geo.planets import Planet
from geohex.model.layer_option import (
    RASTER_METHODS,
    VECTOR_METHODS,
    LayerColumn,
    check_name_is_free,
)
from geohex.sources.columns.rasters import bin_raster
from geohex.sources.columns.vectors import bin_features, usual_method
from geohex.sources.dem.thematic import Thematic, open_thematic
from geohex.sources.files.features import Features, are_vectors, read_shapes


def open_layer(column: LayerColumn, planet: Planet | None) -> Features | Thematic:
    """Return a column's files, checked but not yet binned."""
    check_name_is_free(column)
    is_vector = are_vectors(column.files, "layer")
    kind, methods = ("vector file", VECTOR_METHODS) if is_vector else ("raster", RASTER_METHODS)
    if column.how and column.how not in methods:
        raise GeohexError(
            f"{column}: a {kind} has no {column.how}. Use one of {', '.join(methods)}."
        )
    if is_vector:
        dimension = {"share": 2, "length": 1}.get(column.how or "")
        return read_shapes(column.files, "layer", dimension, planet)
    band = column.field or "1"
    if not (band.isdecimal() and int(band)):
        raise GeohexError(f"{column}: a raster has no field {band}. Give the number of a band.")
    head = ":".join(part or "" for part in (column.name, column.how, column.field)).rstrip(":")
    return open_thematic(column.files, "layer", planet, int(band) if column.field else None, head)


def bin_layer(
    column: LayerColumn,
    grid: Grid,
    planet: Planet | None,
    notes: list[str],
    lacking: list[str] | None = None,
) -> pd.Series:
    """Return a value for each hex of the grid, margin and water included.

    A file that misses the region is an error. For a piece of a map, that goes into `lacking`.
    """
    layer = open_layer(column, planet)
    if isinstance(layer, Features):
        how = column.how or usual_method(layer)
        values = bin_features(column, how, layer, grid)
        is_on_map = layer.reach(grid)
    else:
        how = column.how or "mean"
        values = bin_raster(layer.mosaics, grid, how)
        is_on_map = bool(np.isfinite(values[grid.inside]).any())
    if not is_on_map:
        files = ", ".join(column.files)
        error = f"{column}: {files} has nothing on this map. Check its area and its CRS."
        if lacking is None:
            raise GeohexError(error)
        lacking.append(error)
    notes += layer.notes
    if not column.how:
        notes.append(f"The column {column.name} holds each hex's {how}.")
    return _typed(values, how)


def _typed(values: NDArray[Any], how: str) -> pd.Series:
    if how in ("majority", "count"):
        series = pd.Series(values).infer_objects().convert_dtypes()
        return series if series.dtype.kind in "biuf" else series.astype("string")
    # Further digits are the noise of single precision, and of adding. A pixel's whole number has none.
    rounded = np.strings.mod("%.9g" if how == "sum" else "%.7g", values).astype(float)
    is_exact = (values % 1 == 0) & (how in ("min", "max", "median"))
    return pd.Series(np.where(is_exact, values, rounded))
