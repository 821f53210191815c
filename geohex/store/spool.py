"""The layers of an atlas that is too large for memory, gathered piece by piece in a scratch file."""

import os
import sqlite3
import weakref
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from geohex.core.scratch import scratch_folder
from geohex.model.frames import as_built
from geohex.model.layer_types import Layer
from geohex.model.layers import Layers, Query
from geohex.model.schema import LAYERS
from geohex.store import catalogue, tables
from geohex.store.database import Database, connect, in_words, quoted, reading

_BOUNDS = "bounds (layer TEXT, numbers BLOB)"
"""For each piece and layer, the W, S, E and N of its rows, as an array of floats."""


def packed(layers: Mapping[str, pd.DataFrame], crs: CRS) -> bytes:
    """Return a piece's layers as a database, so that the workers do the encoding."""
    with closing(sqlite3.connect(":memory:")) as db:
        catalogue.prepare(db)
        db.execute(f"CREATE TABLE {_BOUNDS}")
        for name, frame in layers.items():
            tables.create_table(db, name, tables.layer_of(frame, LAYERS[name]), crs)
            tables.insert_rows(db, name, frame)
            if LAYERS[name].geometry:
                bounds = shapely.bounds(frame.geometry.to_numpy())
                db.execute("INSERT INTO bounds VALUES (?, ?)", (name, bounds.tobytes()))
        db.commit()
        return db.serialize()


class ScratchFile:
    """A name in the scratch folder. Its file goes when nothing holds this any longer."""

    def __init__(self) -> None:
        self.path = scratch_folder() / f"{os.urandom(8).hex()}.gpkg"
        weakref.finalize(self, self.path.unlink, missing_ok=True)


class Spool:
    """A layer is read into memory only if it is used. Otherwise SQLite copies it to the atlas."""

    def __init__(self, crs: CRS) -> None:
        self._file, self._crs, self._names = ScratchFile(), crs, list[str]()

    def layers(self) -> Layers:
        return Layers(unread=self._names, read=self.read)

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with in_words(self._file.path), closing(connect(self._file.path, "rwc")) as db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("PRAGMA synchronous = OFF")
            yield db

    def append(self, piece: bytes) -> None:
        """Add the rows that `packed` returned."""
        with self._writing() as db:
            db.execute("ATTACH ':memory:' AS piece")
            db.deserialize(piece, name="piece")
            db.execute("BEGIN")
            for name in catalogue.vector_layers(db, "piece"):
                if name not in self._names:
                    self._add_table(db, name, piece)
                columns = _columns_of(db, name, "piece")[1:]
                db.execute(_copying(name, columns, "piece"))
            db.execute(f"CREATE TABLE IF NOT EXISTS main.{_BOUNDS}")
            db.execute("INSERT INTO main.bounds SELECT * FROM piece.bounds")
            db.commit()

    def _add_table(self, db: Database, name: str, piece: bytes) -> None:
        with closing(sqlite3.connect(":memory:")) as source:
            source.deserialize(piece)
            heading = tables.read_table(source, name, Query(most_rows=0))
        catalogue.prepare(db)
        tables.create_table(db, name, tables.layer_of(heading, LAYERS[name]), self._crs)
        self._names.append(name)

    def overwrite(self, name: str, rows: pd.DataFrame) -> None:
        """Set some columns in the rows that the index names."""
        with self._writing() as db:
            db.execute("BEGIN")
            tables.overwrite_rows(db, name, rows)
            db.commit()

    def read(self, name: str, query: Query) -> pd.DataFrame:
        with reading(self._file.path) as db:
            return as_built(name, tables.read_table(db, name, query))

    def copy_to(self, db: Database, name: str, layer: Layer) -> None:
        """Do as `tables.write_table` does."""
        tables.create_table(db, name, layer, self._crs)
        if not db.execute("SELECT 1 FROM pragma_database_list WHERE name = 'spool'").fetchone():
            db.execute("ATTACH ? AS spool", (f"{self._file.path.as_uri()}?mode=ro",))
        columns = _columns_of(db, name, "spool")
        # Between like tables, SQLite copies whole records without decoding them.
        is_alike = columns == _columns_of(db, name, "main")
        whole = f"INSERT INTO main.{name} SELECT * FROM spool.{name}"
        rows = db.execute(whole if is_alike else _copying(name, columns, "spool")).rowcount
        parts = db.execute("SELECT numbers FROM spool.bounds WHERE layer = ?", (name,))
        bounds = np.frombuffer(b"".join(numbers for (numbers,) in parts)).reshape(-1, 4)
        tables.index_table(db, name, rows, bounds)


def _columns_of(db: Database, table: str, schema: str) -> list[str]:
    """The row id is first."""
    rows = db.execute("SELECT name FROM pragma_table_info(?, ?)", (table, schema))
    return [quoted(name) for (name,) in rows]


def _copying(table: str, columns: list[str], schema: str) -> str:
    names = ", ".join(columns)
    return f"INSERT INTO main.{table} ({names}) SELECT {names} FROM {schema}.{table}"
