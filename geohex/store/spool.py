"""The layers of an atlas that is too large for memory, gathered piece by piece in a scratch file."""

import os
import sqlite3
import weakref
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

import pandas as pd
import shapely
from pyproj import CRS

from geohex.core.scratch import scratch_folder
from geohex.model.excerpts import LazyLayers, Query
from geohex.model.layer_types import Layer
from geohex.model.schema import LAYERS
from geohex.store import catalogue, tables
from geohex.store.database import Database, connect, in_words, quoted, reading
from geohex.store.geometry import as_built
from geohex.store.spatial_index import add_spatial_index, insert_boxes


def packed(layers: Mapping[str, pd.DataFrame], crs: CRS) -> bytes:
    """Return a piece's layers as a database, so that the workers do the encoding."""
    with closing(sqlite3.connect(":memory:")) as db:
        catalogue.prepare(db)
        for name, frame in layers.items():
            tables.create_table(db, name, tables.layer_of(frame, LAYERS[name]), crs)
            tables.insert_rows(db, name, frame)
            db.execute(f"CREATE TABLE {name}_boxes (id, minx, maxx, miny, maxy)")
            if LAYERS[name].geometry:
                insert_boxes(db, f"{name}_boxes", shapely.bounds(frame.geometry.to_numpy()))
        db.commit()
        return db.serialize()


class ScratchFile:
    """A name in the scratch folder. Its file goes when nothing holds this any longer."""

    def __init__(self) -> None:
        self.path = scratch_folder() / f"{os.urandom(8).hex()}.gpkg"
        weakref.finalize(self, self.path.unlink, missing_ok=True)


class Spool(LazyLayers):
    """A layer is read into memory only if it is used. Otherwise SQLite copies it to the atlas."""

    def __init__(self, crs: CRS) -> None:
        super().__init__(())
        self._file, self._crs = ScratchFile(), crs

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with in_words(self._file.path), closing(connect(self._file.path, "rwc")) as db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("PRAGMA synchronous = OFF")
            yield db

    def append(self, piece: bytes) -> None:
        """Add the rows that `packed` returned."""
        with closing(sqlite3.connect(":memory:")) as source:
            source.deserialize(piece)
            headings = {
                name: tables.read_table(source, name, Query(most_rows=0))
                for name in catalogue.vector_layers(source)
            }
        with self._writing() as db:
            db.execute("ATTACH ':memory:' AS piece")
            db.deserialize(piece, name="piece")
            db.execute("BEGIN")
            for name, heading in headings.items():
                if name not in self:
                    self._add_table(db, name, heading)
                (last,) = db.execute(f"SELECT coalesce(max(fid), 0) FROM main.{name}").fetchone()
                columns = ", ".join(map(quoted, _stored_names(heading)))
                db.execute(
                    f"INSERT INTO main.{name} ({columns}) SELECT {columns} FROM piece.{name}"
                )
                db.execute(
                    f"INSERT INTO main.{name}_boxes SELECT id + {last}, minx, maxx, miny, maxy "
                    f"FROM piece.{name}_boxes"
                )
            db.commit()

    def _add_table(self, db: Database, name: str, heading: pd.DataFrame) -> None:
        catalogue.prepare(db)
        tables.create_table(db, name, tables.layer_of(heading, LAYERS[name]), self._crs)
        db.execute(f"CREATE TABLE {name}_boxes (id, minx, maxx, miny, maxy)")
        self._frames[name] = None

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
        heading = self.read(name, Query(most_rows=0))
        columns = ", ".join(map(quoted, ["fid", *_stored_names(heading)]))
        copy = f"INSERT INTO main.{name} ({columns}) SELECT {columns} FROM spool.{name}"
        tables.index_hexes(db, name, db.execute(copy).rowcount)
        boxes = f"spool.{name}_boxes"
        extent = db.execute(f"SELECT min(minx), min(miny), max(maxx), max(maxy) FROM {boxes}")
        catalogue.mark_changed(db, name, extent.fetchone())
        if layer.geometry:
            db.execute(f"INSERT INTO {add_spatial_index(db, name)} SELECT * FROM {boxes}")


def _stored_names(heading: pd.DataFrame) -> list[str]:
    return ["geom" if name == "geometry" else name for name in heading.columns]
