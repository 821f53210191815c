"""The `my_` layers, which belong to the user: a rebuild reads them and never changes them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from geohex.errors import GeohexError
from geohex.model.schema import LAYERS
from geohex.store import catalogue, history, metadata, tables
from geohex.store.database import Database, in_words, locked, quoted


@dataclass(frozen=True)
class Editor:
    """Changes to the `my_` layers. Geometry may be in any CRS, and columns left out are NULL."""

    db: Database
    before: dict[str, dict[int, history.Row]] = field(default_factory=dict)
    """The rows that each layer had when this step first touched it."""

    def changes(self) -> list[history.Change]:
        """Return what has been changed since the last step ended."""
        layers = self.before.items()
        return [x for name, rows in layers for x in history.changes_since(self.db, name, rows)]

    def end_step(self, what: str) -> None:
        """Keep those changes as one step that can be undone."""
        if changes := self.changes():
            history.record(self.db, history.Step(what, changes))
        self.before.clear()

    def delete(self, name: str, row_ids: Iterable[int]) -> None:
        self._prepare(name, pd.DataFrame())
        self.db.executemany(
            f"DELETE FROM {quoted(name)} WHERE rowid = ?", ([int(n)] for n in row_ids)
        )

    def append(self, name: str, rows: pd.DataFrame) -> None:
        """Add rows to a layer, which is created if it is absent."""
        rows = self._prepare(name, rows)
        tables.insert_rows(self.db, name, rows)

    def inherit(self, name: str, row_id: int) -> None:
        """Give the last row what another holds in the columns that the user added."""
        ours = {c for c in LAYERS[name].columns if not self.is_owners(f"{name}.{c}")}
        table = quoted(name)
        for column in map(quoted, tables.column_kinds(self.db, name).keys() - ours):
            self.db.execute(
                f"UPDATE {table} SET {column} = (SELECT {column} FROM {table} WHERE rowid = ?) "
                f"WHERE rowid = (SELECT max(rowid) FROM {table})",
                (int(row_id),),
            )

    def is_owners(self, name: str) -> bool:
        """Tell whether the owner had a layer, or a `layer.column`, of this name before we did."""
        return name in (metadata.settle_owners(self.db) or ())

    def replace(self, name: str, rows: pd.DataFrame) -> None:
        """Make `rows` the whole of a layer."""
        rows = self._prepare(name, rows)
        self.db.execute(f"DELETE FROM {quoted(name)}")
        tables.insert_rows(self.db, name, rows)

    def update(self, name: str, rows: pd.DataFrame) -> None:
        """Set the columns of `rows` in the rows that its index names, as `read_atlas` indexed them."""
        rows = self._prepare(name, rows)
        if len(rows.columns) and tables.overwrite_rows(self.db, name, rows) != len(rows):
            raise GeohexError(f"A row of {name} was deleted meanwhile. Try again.")

    def _prepare(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the rows without the owner's columns, in which they may hold nothing."""
        layer = LAYERS[name]
        if layer.owner == "build":
            raise ValueError(f"Only my_ layers are edited in place, not {name!r}")
        for column in rows.columns.difference([*layer.columns, "geometry"]):
            raise KeyError(
                f"The layer {name} has no column {column!r}. Declare it in model/schema.py."
            )
        owners = metadata.settle_owners(self.db) or []
        theirs = [column for column in rows.columns if f"{name}.{column}" in owners]
        needed = [name, *(f"{name}.{column}" for column in theirs if rows[column].notna().any())]
        for taken in filter(owners.__contains__, needed):
            raise GeohexError(
                f"This needs {taken}, but you have one of your own by that name, which is kept. "
                "Rename yours in QGIS, and do this again."
            )
        tables.ensure_table(self.db, name, layer, CRS(metadata.get(self.db, "crs")))
        catalogue.mark_changed(self.db, name)
        if name not in self.before:
            self.before[name] = history.rows_of(self.db, name)
        return rows.drop(columns=theirs)


@contextmanager
def editing(path: Path) -> Iterator[Editor]:
    """Yield an editor whose changes are one transaction. This is safe while QGIS has the atlas open.

    Other writers wait, so what the block reads from the `my_` layers stays true until it ends.
    """
    metadata.require_atlas(path)
    with in_words(path), locked(path) as db, db:
        yield Editor(db)


def append_rows(path: Path, name: str, rows: pd.DataFrame) -> None:
    """Add rows to a `my_` layer, in a transaction of their own."""
    with editing(path) as editor:
        editor.append(name, rows)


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
