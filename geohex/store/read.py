"""Opening an atlas."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from geopandas import GeoDataFrame

from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas, Basis
from geohex.model.schema import GENERATED
from geohex.store import catalogue, metadata
from geohex.store.database import Database, quoted, reading
from geohex.store.tables import read_table


class _StoredLayers(Mapping[str, GeoDataFrame]):
    """Reads each layer when it is first used. The file is closed in between.

    Play and QGIS write to the `my_` layers meanwhile, so those are checked at every use.
    """

    def __init__(self, path: Path, db: Database) -> None:
        self._path = path
        self._edition = metadata.get(db, "edition")
        self._frames: dict[str, GeoDataFrame | None] = dict.fromkeys(catalogue.vector_layers(db))
        self._rows_read: dict[str, list[tuple]] = {}

    @contextmanager
    def _same_edition(self) -> Iterator[Database]:
        metadata.require_atlas(self._path)
        with reading(self._path) as db:
            if metadata.get(db, "edition") != self._edition:
                raise GeohexError(f"{self._path} was rebuilt after it was opened. Open it again.")
            yield db

    def relief(self) -> Raster | None:
        from geohex.store.relief import read_relief

        with self._same_edition() as db:
            return read_relief(db)

    def _refresh(self, name: str | None = None) -> None:
        """List the `my_` layers again, and read the named one if its stored rows have changed."""
        if not self._path.exists():
            return
        with reading(self._path) as db:
            stored = [layer for layer in catalogue.vector_layers(db) if _is_live(layer)]
            self._frames = {
                layer: self._frames.get(layer)
                for layer in (*self._frames, *stored)
                if layer in stored or not _is_live(layer)
            }
            if name and name in stored:
                rows = db.execute(f"SELECT * FROM {quoted(name)}").fetchall()
                # While they have not, the frame keeps any changes that were made to it in Python.
                if rows != self._rows_read.get(name) or self._frames[name] is None:
                    self._frames[name], self._rows_read[name] = read_table(db, name), rows

    def __getitem__(self, name: str) -> GeoDataFrame:
        if _is_live(name):
            self._refresh(name)
        if self._frames[name] is None:
            with self._same_edition() as db:
                frame = read_table(db, name)
            self._frames[name] = frame.reset_index(drop=True) if name in GENERATED else frame
        return self._frames[name]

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


def _is_live(name: object) -> bool:
    return isinstance(name, str) and name.startswith("my_")


def read_atlas(path: Path) -> Atlas:
    """Open an atlas, with any edits that QGIS has saved, and change nothing.

    Generated layers are indexed from 0. The `my_` layers, and any that the user added, are indexed
    by the row ids that `geohex.store.edits.update_rows` takes.
    """
    metadata.require_atlas(path)
    path = path.resolve()
    with reading(path) as db:
        layers = _StoredLayers(path, db)
        basis = Basis(path, metadata.get(db, "edition"))
        return Atlas(layers, metadata.read_record(db), cache(layers.relief), path, basis)
