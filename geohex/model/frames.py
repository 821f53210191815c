"""Layers with the columns and types that the schema gives them."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame
from geopandas.array import from_shapely
from pyproj import CRS

from geohex.core.units import Shapes
from geohex.model.schema import LAYERS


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
    return GeoDataFrame(data | {"geometry": from_shapely(shapes, crs=_parsed(crs))}, copy=False)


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


def without_blanks(column: pd.Series) -> pd.Series:
    """Return a column in which text of nothing but spaces is missing."""
    is_blank = [isinstance(cell, str) and not cell.strip() for cell in column.tolist()]
    return column.mask(is_blank) if any(is_blank) else column
