"""Opening an atlas."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from geopandas import GeoDataFrame

from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas, Basis
from geohex.model.excerpts import LazyLayers, Query
from geohex.model.schema import GENERATED, LAYERS
from geohex.store import catalogue, metadata
from geohex.store.database import Database, has_table, quoted, reading
from geohex.store.memory import read_generated
from geohex.store.migration import with_newer_columns
from geohex.store.tables import read_table


class _Reading(NamedTuple):
    """One of the user's layers, as it was when it was read."""

    rows: list[tuple]
    frame: pd.DataFrame | None


class StoredLayers(LazyLayers):
    """Reads each layer when it is first used. The file is closed in between.

    Play and QGIS write to the `my_` layers meanwhile, so those are checked at every use.
    """

    def __init__(self, basis: Basis, db: Database, made: Collection[str]) -> None:
        super().__init__(catalogue.vector_layers(db))
        self._basis, self._path, self._made = basis, basis.path, made
        self._readings: dict[str, _Reading] = {}

    @contextmanager
    def _same_edition(self) -> Iterator[Database]:
        if not self._path.is_file():
            metadata.require_atlas(self._path)
        with reading(self._path) as db:
            if metadata.get(db, "edition") != self._basis.edition:
                raise GeohexError(f"{self._path} was rebuilt after it was opened. Open it again.")
            yield db

    def read(self, name: str, query: Query) -> pd.DataFrame:
        with self._same_edition() as db:
            frame = read_table(db, name, query)
        return with_newer_columns(name, frame, query.columns) if name in LAYERS else frame

    def count(self, name: str) -> int:
        """Return about how many rows a layer has, without reading them."""
        with reading(self._path) as db:
            return db.execute(f"SELECT max(rowid) FROM {quoted(name)}").fetchone()[0] or 0

    def hex_ids(self) -> list[str]:
        """Return every `hex_id` of `hexes`, many times as fast as `read` would."""
        with self._same_edition() as db:
            (joined,) = db.execute("SELECT group_concat(hex_id) FROM hexes").fetchone()
        return joined.split(",") if joined else []

    def relief(self) -> Raster | None:
        from geohex.store.relief import read_relief

        with self._same_edition() as db:
            return read_relief(db)

    def changed(self) -> list[str]:
        """Return the user's layers that were added or changed in Python."""
        return [name for name in self._readings if self._is_changed(name)]

    def require_no_rival(self, db: Database) -> None:
        """Raise if a layer that was changed in Python was changed in the file too."""
        for name in self.changed():
            if _rows(db, name) != self._readings[name].rows:
                raise GeohexError(
                    f"{self._path}: {name} was edited meanwhile, so nothing was written. Open it again."
                )

    def forget(self, names: list[str]) -> None:
        """Read these layers from the file again when they are next used."""
        for name in names:
            self._frames[name] = None
            del self._readings[name]

    def _is_changed(self, name: str) -> bool:
        frame = self._frames.get(name)
        return (
            name in self._readings
            and frame is not None
            and not frame.equals(self._readings[name].frame)
        )

    def _read(self, db: Database, name: str) -> None:
        frame = read_generated(db, self._path, name) if name in self._made else read_table(db, name)
        if name not in self._made:
            self._readings[name] = _Reading(_rows(db, name), frame.copy())
        elif name in LAYERS:
            frame = with_newer_columns(name, frame.reset_index(drop=True))
        self._frames[name] = frame

    def _refresh(self, name: str | None = None) -> None:
        """List the `my_` layers again, and read the named one if its stored rows have changed."""
        if not self._path.exists():
            return
        with reading(self._path) as db:
            stored = [layer for layer in catalogue.vector_layers(db) if _is_live(layer)]
            self._frames = {
                layer: self._frames.get(layer)
                for layer in (*self._frames, *stored)
                if layer in stored or not _is_live(layer) or self._is_changed(layer)
            }
            is_due = name and name in stored and not self._is_changed(name)
            if (
                name
                and is_due
                and (self._frames[name] is None or _rows(db, name) != self._readings[name].rows)
            ):
                self._read(db, name)

    def __getitem__(self, name: str) -> GeoDataFrame:
        if _is_live(name):
            self._refresh(name)
        if self._frames[name] is None:
            with self._same_edition() as db:
                self._read(db, name)
        return self._frames[name]

    def __setitem__(self, name: str, frame: GeoDataFrame) -> None:
        if self.get(name) is None:
            self._readings[name] = _Reading([], None)
        self._frames[name] = frame

    def __delitem__(self, name: str) -> None:
        raise GeohexError(f"A stored layer is not deleted from Python. Delete {name} in QGIS.")

    def __contains__(self, name: object) -> bool:
        if _is_live(name):
            self._refresh()
        return name in self._frames

    def __iter__(self) -> Iterator[str]:
        self._refresh()
        return iter(self._frames)

    def __len__(self) -> int:
        self._refresh()
        return len(self._frames)


def _rows(db: Database, name: str) -> list[tuple]:
    return db.execute(f"SELECT * FROM {quoted(name)}").fetchall() if has_table(db, name) else []


def _is_live(name: object) -> bool:
    return isinstance(name, str) and name.startswith("my_")


def read_atlas(path: Path) -> Atlas:
    """Open an atlas, with any edits that QGIS has saved, and change nothing.

    Generated layers are indexed from 0. The `my_` layers, and any that the user added, are indexed
    by the row ids that `geohex.store.edits.Editor.update` takes.
    """
    metadata.require_atlas(path)
    path = path.resolve()
    with reading(path) as db:
        record, basis = metadata.read_record(db), Basis(path, metadata.get(db, "edition"))
        layers = StoredLayers(basis, db, record.made or GENERATED)
        return Atlas(layers, record, cache(layers.relief), path, basis)
