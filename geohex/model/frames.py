"""Layers with the columns and types that the schema gives them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from geopandas.array import from_shapely
from pyproj import CRS

from geohex.core.units import Shapes
from geohex.model.schema import LAYERS


@contextmanager
def python_strings() -> Iterator[None]:
    """Save a tenth of the time of a block, or of a function that this decorates.

    If pyarrow is installed, pandas keeps text and even the names of columns in it. That is slower
    for the many small tables that are cut up here. Layers are made and read so too, to be all alike.
    """
    usual = pd.options.mode.string_storage
    pd.options.mode.string_storage = "python"
    try:
        yield
    finally:
        if usual != "python":  # Else another thread, or an outer block, will put it back.
            pd.options.mode.string_storage = usual


@python_strings()
def frame(name: str, columns: Any, shapes: Shapes | None, crs: str) -> GeoDataFrame:
    """Return a layer from a mapping of arrays. NaN, None and absent columns become NULL."""
    declared = LAYERS[name].columns
    for column in set(columns) - set(declared):
        raise KeyError(f"The layer {name} has no column {column!r}. Declare it in model/schema.py.")
    size = len(columns[next(iter(columns))])
    data = {
        column: typed(columns[column] if column in columns else np.full(size, None), spec.kind)
        for column, spec in declared.items()
    }
    if shapes is None:
        return GeoDataFrame(data)
    data["geometry"] = from_shapely(shapes, crs=_parsed(crs))
    # Left to find its geometry, the constructor takes three times as long.
    return GeoDataFrame(data, geometry="geometry", copy=False)


@cache
def _parsed(crs: str) -> CRS:
    return CRS(crs)


def typed(values: Any, kind: str) -> Any:
    """Return values as a column of this kind, in which None and NaN are NULL."""
    if kind == "text":
        return pd.array(np.asarray(values, object), dtype="string")
    numbers = (
        values.to_numpy(float, na_value=np.nan)
        if isinstance(values, pd.Series)
        else np.asarray(values, float)
    )
    missing, known = np.isnan(numbers), np.nan_to_num(numbers)
    if kind == "bool":
        return pd.arrays.BooleanArray(known != 0, missing)
    return (
        pd.arrays.IntegerArray(np.round(known).astype(np.int64), missing)
        if kind == "int"
        else numbers
    )


def with_every_column(
    name: str, table: pd.DataFrame, wanted: Collection[str] | None, but: Collection[str] = ()
) -> pd.DataFrame:
    """Return a stored layer with the `wanted` columns that the schema has and it lacks, empty."""
    declared = LAYERS[name].columns if name in LAYERS else {}
    lacking = {
        column: typed(np.full(len(table), None), spec.kind)
        for column, spec in declared.items()
        if column not in table and column not in but and (wanted is None or column in wanted)
    }
    return table.assign(**lacking) if lacking else table


def unwrapped(shapes: Shapes) -> Shapes:
    """Return each collection of one shape as that shape."""
    is_one = shapely.get_num_geometries(shapes) == 1
    return np.where(is_one, shapely.get_geometry(shapes, 0), shapes)


def as_built(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Return stored rows with the types of shape that a build gives them."""
    if name not in ("hexes", "roads", "qhexes") or "geometry" not in table:
        return table
    return table.set_geometry(unwrapped(table.geometry.to_numpy()), crs=table.crs)


def without_blanks(column: pd.Series) -> pd.Series:
    """Return a column in which text of nothing but spaces is missing."""
    is_blank = [isinstance(cell, str) and not cell.strip() for cell in column.tolist()]
    return column.mask(is_blank) if any(is_blank) else column
