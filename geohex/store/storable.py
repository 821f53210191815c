"""Columns and layers from Python, in the names and types that a GeoPackage can hold."""

from collections.abc import Iterable

import pandas as pd

from geohex.errors import GeohexError

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


def check_names(names: Iterable[object], what: str) -> None:
    """Raise unless all are text, and differ by more than case. `what` is such as "The layer"."""
    taken = set()
    for name in names:
        if not isinstance(name, str) or not name:
            raise GeohexError(f"{what} {name!r} needs a name that is text. Rename it.")
        if name.lower() in taken:
            raise GeohexError(
                f"{what} {name} has a name that is taken: a GeoPackage ignores case, "
                "and has its own fid and geom. Rename it."
            )
        taken.add(name.lower())


def storable(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Return a layer whose columns are numbers or text. Dates, lists and spare shapes become text."""
    if "fid" in table and table["fid"].tolist() not in (
        [*table.index],
        [*range(1, len(table) + 1)],
    ):
        table = table.rename(columns={"fid": "fid_1"})  # The file has row ids of its own.
    shapes = getattr(table, "active_geometry_name", None)
    columns = [column for column in table.columns if column not in (shapes, "fid")]
    check_names(["fid", *(["geom"] if shapes else []), *columns], f"In {name}, the column")
    dtypes = table.dtypes.to_dict()
    odd = [c for c in columns if dtypes[c].kind not in "biuf" and dtypes[c] != "string"]
    return table.assign(**{column: _plain(table[column]) for column in odd}) if odd else table


def _plain(values: pd.Series) -> pd.Series:
    values = pd.Series(values.to_numpy(object), values.index, object)
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind in _NUMBERS:
        return (values.astype(float) if kind == "decimal" else values).convert_dtypes()
    return values if kind in ("string", "bytes", "empty") else values.map(str, na_action="ignore")
