"""The `my_` layers, which belong to the user: a rebuild reads them and never changes them."""

from dataclasses import replace

import numpy as np
import shapely
from pyproj import CRS

from geohex.model.layer_types import Layer
from geohex.model.record import Record
from geohex.model.schema import LAYERS
from geohex.model.steps import LAST_ROW, Append, Delete, Step
from geohex.store import catalogue, history, metadata, tables
from geohex.store.database import ChangedMeanwhileError, Database, quoted
from geohex.store.taken_names import stored_names


def stored_layer(record: Record, name: str) -> tuple[str, Layer]:
    """Return the table in which one of our layers is stored, and the schema under that table's names."""
    names, layer = stored_names(record, name), LAYERS[name]
    columns = {names.get(column, column): spec for column, spec in layer.columns.items()}
    return stored_names(record).get(name, name), replace(layer, columns=columns)


def write_step(db: Database, record: Record, step: Step) -> list[history.RowChange]:
    """Write a step's rows, adding any layer or column that it needs. Return what that changed."""
    changes: list[history.RowChange] = []
    for write in step.writes:
        if LAYERS[write.layer].owner == "build":
            raise ValueError(f"Only my_ layers are edited in place, not {write.layer!r}")
        table, layer = stored_layer(record, write.layer)
        tables.ensure_table(db, table, layer, CRS(metadata.get(db, "crs")))
        catalogue.mark_changed(db, table)
        last = db.execute(f"SELECT max(rowid) FROM {quoted(table)}").fetchone()[0] or 0
        if isinstance(write, Delete):
            ids = [last if row_id == LAST_ROW else row_id for row_id in write.row_ids]
        else:
            rows = write.rows.rename(columns=stored_names(record, write.layer))
            if len(unknown := rows.columns.difference([*layer.columns, "geometry"])):
                raise KeyError(f"{table} has no column {unknown[0]!r}. Declare it in the schema.")
            ids = [] if isinstance(write, Append) else rows.index.tolist()
        touched = "rowid > ? OR rowid IN (SELECT value FROM json_each(?))", last, str(ids)
        before = history.rows_of(db, table, *touched)
        if isinstance(write, Delete):
            db.executemany(f"DELETE FROM {quoted(table)} WHERE rowid = ?", zip(ids))
        elif isinstance(write, Append):
            tables.insert_rows(db, table, rows)
            if write.like is not None:
                _inherit(db, table, layer, write.like)
        elif len(rows.columns) and tables.overwrite_rows(db, table, rows) != len(rows):
            raise ChangedMeanwhileError(f"A row of {table} was deleted meanwhile. Try again.")
        changes += history.changes_between(table, before, history.rows_of(db, table, *touched))
    return history.joined(changes)


def _inherit(db: Database, table: str, layer: Layer, row_id: int) -> None:
    """Give the last row what another holds in the columns that the user added."""
    name = quoted(table)
    for column in map(quoted, tables.column_kinds(db, table).keys() - layer.columns.keys()):
        db.execute(
            f"UPDATE {name} SET {column} = (SELECT {column} FROM {name} WHERE rowid = ?) "
            f"WHERE rowid = (SELECT max(rowid) FROM {name})",
            (int(row_id),),
        )


def follow_crs(db: Database, name: str, crs: CRS) -> None:
    """Move a layer into the atlas's coordinate system, unless that would lose any of it."""
    _, geometry, old_srs_id = tables.geometry_of(db, name)
    srs_id = catalogue.srs_id_of(db, crs)
    if not geometry or old_srs_id == srs_id or not catalogue.crs_of(db, name):
        return
    flat = "SELECT 1 FROM gpkg_geometry_columns WHERE table_name = ? AND NOT z AND NOT m"
    straight = geometry.upper() in shapely.GeometryType.__members__
    if not (straight and db.execute(flat, (name,)).fetchone()):
        return
    frame = tables.read_table(db, name)
    moved = frame.loc[frame.geometry.notna(), ["geometry"]].to_crs(crs)
    if not np.isfinite(shapely.get_coordinates(moved.geometry)).all():
        return
    for listing in ("gpkg_contents", "gpkg_geometry_columns"):
        db.execute(f"UPDATE {listing} SET srs_id = ? WHERE table_name = ?", (srs_id, name))
    tables.overwrite_rows(db, name, moved)
    catalogue.mark_changed(db, name)
