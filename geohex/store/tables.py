"""Data frames to and from the tables of a GeoPackage."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from geopandas.array import from_shapely
from pyproj import CRS

from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.model.frames import python_strings
from geohex.model.layer_types import Column, Layer
from geohex.model.layers import Query, hex_column
from geohex.model.patches import NEW_ROW_IDS
from geohex.model.schema import LAYERS
from geohex.store import catalogue
from geohex.store.database import Database, has_table, quoted
from geohex.store.geometry import from_blobs, to_blobs
from geohex.store.spatial_index import add_spatial_index

_SQL_TYPES = {"text": "TEXT", "int": "INTEGER", "float": "REAL", "bool": "BOOLEAN"}
_KINDS = {sql_type: kind for kind, sql_type in _SQL_TYPES.items()} | {
    **dict.fromkeys(("INT", "MEDIUMINT", "SMALLINT", "TINYINT"), "int"),
    **dict.fromkeys(("DOUBLE", "FLOAT"), "float"),
}
_DTYPE_KINDS: dict[str, Any] = {"b": "bool", "i": "int", "u": "int", "f": "float"}
_FEWEST_ROWS_TO_INDEX = 2_000
_ROWS_AT_ONCE = 10_000
_EVERYTHING = Query()


def _has_shapes(frame: pd.DataFrame) -> bool:
    return isinstance(frame, GeoDataFrame) and frame.active_geometry_name in frame.columns


def _attributes(frame: pd.DataFrame) -> list[str]:
    return [name for name, dtype in frame.dtypes.items() if dtype.name != "geometry"]


def layer_of(frame: pd.DataFrame, layer: Layer | None) -> Layer:
    """Return `layer`, widened by any other columns that the frame has."""
    layer = layer or Layer("Geometry" if _has_shapes(frame) else None)
    others = {
        name: Column(_DTYPE_KINDS.get(frame[name].dtype.kind, "text"), name)
        for name in _attributes(frame)
        if name not in layer.columns and name != "fid"
    }
    return replace(layer, columns=layer.columns | others)


def create_table(db: Database, table: str, layer: Layer, crs: CRS) -> None:
    """Add an empty layer."""
    columns = ["fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL"]
    if layer.geometry:
        geometry, srs_id = layer.geometry.upper(), catalogue.srs_id_of(db, crs)
        columns.append(f"geom {geometry}")
        catalogue.register(db, table, "features", srs_id)
        db.execute(
            "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)",
            (table, geometry, srs_id),
        )
    else:
        catalogue.register(db, table, "attributes")
    columns += [f"{quoted(name)} {_SQL_TYPES[c.kind]}" for name, c in layer.columns.items()]
    db.execute(f"CREATE TABLE {quoted(table)} ({', '.join(columns)})")


def ensure_table(db: Database, table: str, layer: Layer, crs: CRS) -> None:
    """Add an empty layer or, if it exists, the columns that it lacks."""
    if not has_table(db, table):
        create_table(db, table, layer, crs)
    present = {name.lower() for name in column_kinds(db, table)}
    for name, column in layer.columns.items():
        if name.lower() not in present:
            db.execute(f"ALTER TABLE {quoted(table)} ADD {quoted(name)} {_SQL_TYPES[column.kind]}")


def column_kinds(db: Database, table: str) -> dict[str, str]:
    """Return the kind of each column but the row id and the geometry."""
    shape_column = geometry_of(db, table)[0]
    rows = db.execute("SELECT name, upper(type) FROM pragma_table_info(?) WHERE NOT pk", (table,))
    return {name: _KINDS.get(sql_type, "text") for name, sql_type in rows if name != shape_column}


def geometry_of(db: Database, table: str) -> tuple[str, str, int]:
    """Return a layer's geometry column, its type and its srs id; empty names for a plain table."""
    row = db.execute(
        "SELECT column_name, geometry_type_name, srs_id FROM gpkg_geometry_columns "
        "WHERE table_name = ?",
        (table,),
    ).fetchone()
    return row or ("", "", 0)


def _cells(values: pd.Series, kind: str) -> list[Any]:
    # SQLite stores NaN as NULL, and Python binds it several times as fast as None.
    if kind == "text":
        return values.to_numpy(object, na_value=np.nan).tolist()
    numbers = values.to_numpy(float, na_value=np.nan)
    if kind == "int" and (abs(numbers) > 2**53).any():
        return values.to_numpy(object, na_value=np.nan).tolist()
    return (numbers if kind == "float" else numbers.round()).tolist()


def _columns(db: Database, table: str, frame: pd.DataFrame) -> dict[str, list[Any]]:
    kinds = column_kinds(db, table)
    names = [name for name in _attributes(frame) if name != "fid"]
    columns = {quoted(name): _cells(frame[name], kinds[name]) for name in names}
    shape_column, geometry, srs_id = geometry_of(db, table)
    if shape_column and _has_shapes(frame):
        shapes, crs = frame.geometry, catalogue.crs_of(db, table)
        if shapes.crs and crs and catalogue.srs_id_of(db, shapes.crs) != srs_id:
            shapes = shapes.to_crs(crs)
        columns[quoted(shape_column)] = to_blobs(shapes.to_numpy(), geometry, srs_id)
    return columns


def insert_rows(db: Database, table: str, frame: pd.DataFrame) -> None:
    """Append the frame, in the layer's own coordinate system. Columns it lacks are NULL."""
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        _insert(db, table, _columns(db, table, frame.iloc[start : start + _ROWS_AT_ONCE]))


def _insert(db: Database, table: str, columns: dict[str, list[Any]]) -> None:
    slots = ", ".join("?" * len(columns))
    db.executemany(
        f"INSERT INTO {quoted(table)} ({', '.join(columns)}) VALUES ({slots})",
        zip(*columns.values(), strict=True),
    )


def overwrite_rows(db: Database, table: str, frame: pd.DataFrame) -> int:
    """Set the frame's columns in the rows whose ids are its index. Return how many were found."""
    columns = _columns(db, table, frame)
    return db.executemany(
        f"UPDATE {quoted(table)} SET {', '.join(f'{c} = ?' for c in columns)} WHERE rowid = ?",
        zip(*columns.values(), frame.index.tolist(), strict=True),
    ).rowcount


def write_table(db: Database, table: str, layer: Layer, frame: pd.DataFrame, crs: CRS) -> None:
    """Add a layer with its rows, its extent and, if it is large, its indexes."""
    create_table(db, table, layer, crs)
    has_shapes = layer.geometry and _has_shapes(frame)
    if has_shapes and frame.crs and frame.crs != crs:
        frame = frame.to_crs(crs)
    insert_rows(db, table, frame)
    bounds = shapely.bounds(frame.geometry.to_numpy()) if has_shapes else np.empty((0, 4))
    index_table(db, table, len(frame), bounds)


def index_table(db: Database, table: str, rows: int, bounds: Floats) -> None:
    """Note a new table's extent. Let a large one's rows be found by their place and by their hex."""
    is_large = rows >= _FEWEST_ROWS_TO_INDEX
    if is_large and (link := hex_column(column_kinds(db, table))):
        # A layer that the user renamed takes its index along.
        index = quoted(f"{table}_by_hex")
        db.execute(f"DROP INDEX IF EXISTS {index}")
        db.execute(f"CREATE INDEX {index} ON {quoted(table)} ({link})")
    if not np.isnan(bounds).all():
        extent = [*np.nanmin(bounds[:, :2], axis=0), *np.nanmax(bounds[:, 2:], axis=0)]
        catalogue.mark_changed(db, table, extent)
        if is_large:
            add_spatial_index(db, table, bounds)


def replace_rows(db: Database, table: str, old_ids: list[int], frame: pd.DataFrame) -> None:
    """Delete some rows and add the frame's. Each takes its index for its row id, if that is free."""
    db.executemany(f"DELETE FROM {quoted(table)} WHERE rowid = ?", zip(old_ids))
    is_used = f"SELECT 1 FROM {quoted(table)} WHERE rowid = ?"
    frame = frame.sort_index(kind="stable")
    row_ids = [
        None if row_id >= NEW_ROW_IDS or db.execute(is_used, (row_id,)).fetchone() else row_id
        for row_id in frame.index.tolist()
    ]
    _insert(db, table, _columns(db, table, frame) | {"rowid": row_ids})
    catalogue.mark_changed(db, table)


def _array(cells: Any, kind: str) -> Any:
    if kind == "text":
        try:
            return pd.array(cells, dtype="string")
        except UnicodeDecodeError:  # A column of the user's may hold pictures.
            return cells
    try:
        numbers = cells.astype(float)
    except ValueError:  # SQLite lets any program put text in a column of numbers.
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if kind == "float":
        return numbers
    missing = np.isnan(numbers)
    if kind == "bool":
        return pd.arrays.BooleanArray(numbers != 0, missing)
    exact = cells if (abs(numbers) > 2**53).any() else numbers
    return pd.arrays.IntegerArray(np.where(missing, 0, exact).astype(np.int64), missing)


def _check_cells(table: str, row_ids: Any, columns: dict[str, Any]) -> None:
    """Refuse a value of the wrong type in one of our columns. SQLite lets any program put one there."""
    for name, spec in (LAYERS[table].columns if table in LAYERS else {}).items():
        wrong = bytes if spec.kind == "text" else bytes | str
        for row_id, cell in zip(row_ids, columns.get(name, ()), strict=False):
            if isinstance(cell, wrong) and cell.strip() and not _is_number(cell):
                wanted = {"text": "text", "bool": "1 or 0"}.get(spec.kind, "a number")
                raise GeohexError(
                    f"{table} row {row_id}: its {name}, {cell[:40]!r}, is not {wanted}. Mend or clear it."
                )


def _is_number(cell: str | bytes) -> bool:
    return isinstance(cell, str) and bool(pd.notna(pd.to_numeric(cell, errors="coerce")))


@python_strings()
def read_table(db: Database, table: str, query: Query = _EVERYTHING) -> pd.DataFrame:
    """Return a layer, indexed by row id: a GeoDataFrame unless it is a plain table."""
    kinds, shape_column = column_kinds(db, table), geometry_of(db, table)[0]
    tests, lists = ["1"], []
    for column, values in query.tests(kinds):
        tests.append(f"{quoted(column)} IN (SELECT value FROM json_each(?))")
        lists.append(json.dumps([*values]))
    if query.most_rows is not None:
        last = db.execute(f"SELECT max(rowid) FROM {quoted(table)}").fetchone()[0] or 0
        row_ids = np.linspace(1, last, min(query.most_rows, last), dtype=int)
        tests.append("rowid IN (SELECT value FROM json_each(?))")
        lists.append(json.dumps(row_ids.tolist()))
    if query.columns is not None:
        kinds = {name: kinds[name] for name in query.columns if name in kinds}
        shape_column = shape_column if "geometry" in query.columns else ""
    names = ["rowid", *map(quoted, kinds), quoted(shape_column) if shape_column else "NULL"]
    cursor = db.execute(
        f"SELECT {', '.join(names)} FROM {quoted(table)} WHERE {' AND '.join(tests)}",
        lists,
    )
    crs = catalogue.crs_of(db, table) if shape_column else None
    parts: list[pd.DataFrame] = []
    while not parts or len(parts[-1]) == _ROWS_AT_ONCE:
        rows = np.array(cursor.fetchmany(_ROWS_AT_ONCE), dtype=object)
        ids, *columns, blobs = rows.reshape(-1, len(names)).T
        if table.startswith("my_"):
            _check_cells(table, ids, dict(zip(kinds, columns, strict=True)))
        data = {n: _array(cells, k) for (n, k), cells in zip(kinds.items(), columns, strict=True)}
        index = pd.Index(ids, dtype="int64", name="fid")
        if shape_column:
            data["geometry"] = from_shapely(from_blobs(blobs), crs=crs)
            parts.append(GeoDataFrame(data, index=index, geometry="geometry", copy=False))
        else:
            parts.append(pd.DataFrame(data, index=index, copy=False))
    whole = pd.concat(parts) if len(parts) > 1 else parts[0]
    # If SQLite were asked for this order, it would read the table where an index would do.
    return whole if whole.index.is_monotonic_increasing else whole.sort_index()
