"""The owner of an atlas's file. All that reads it or changes it goes through an `AtlasFile`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from geohex.core.drafts import remove_abandoned_drafts
from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas
from geohex.model.frames import with_every_column
from geohex.model.layers import Layers, Query
from geohex.model.record import Record
from geohex.model.schema import LAYERS
from geohex.model.steps import Step
from geohex.store import catalogue, history, metadata, old_maps, swap
from geohex.store.commit import Commit, Written, write_rows
from geohex.store.database import (
    ChangedMeanwhileError,
    Database,
    beside,
    has_table,
    in_words,
    locked,
    quoted,
    reading,
)
from geohex.store.draft import Basis, Draft, basis_of
from geohex.store.history import SavedStep, Turn
from geohex.store.input_copies import find_input
from geohex.store.spool import ScratchFile
from geohex.store.tables import read_table
from geohex.store.taken_names import inner_names, with_inner_names
from geohex.store.whole_map import Styling


class AtlasFile:
    """Reads each layer when it is first used, and keeps the generated ones from one edit to the next.

    The file is closed in between, since QGIS and other programs write to it too. Not safe to share
    between threads.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.named, self.path = Path(path), Path(path).resolve()
        """As the user wrote it, for messages, and in full."""
        self._copy: ScratchFile | None = None
        self._tables: dict[str, pd.DataFrame] = {}
        self._stale_rows: dict[str, list[int]] = {}
        self._cached: tuple[object, str | None] = (None, None)
        """The stamp and the edition that the tables are of."""

    def stamp(self) -> tuple[object, ...]:
        """Return what differs once anything has been written to the file. QGIS writes to its `-wal`."""
        stamp: list[object] = []
        for file in (self._source, beside(self._source, "-wal")):
            with suppress(FileNotFoundError):
                if (found := file.stat()).st_size:
                    stamp.append((found.st_ino, found.st_size, found.st_mtime_ns))
        return tuple(stamp)

    def basis(self) -> Basis:
        """Return the state that `commit` is to expect. Take it before reading."""
        with self._reading() as db:
            return basis_of(db, self.path)

    def read(self) -> Atlas:
        """Return the atlas as it is now, with any edits that QGIS has saved."""
        return with_inner_names(self.read_as_stored())

    def read_as_stored(self) -> Atlas:
        """Return it under the names that a GIS shows. See `taken_names.py`."""
        stamp = self.stamp()
        with self._reading() as db:
            record, edition = metadata.read_record(db), metadata.get(db, "edition", "")
            names = catalogue.vector_layers(db)
        if (stamp, edition) != self._cached:
            self._tables, self._stale_rows, self._cached = {}, {}, (stamp, edition)
        return Atlas(
            Layers(unread=names, read=partial(self._rows, record, edition)),
            record,
            cache(partial(self._relief, edition)),
            lambda file: find_input(self._source, self.path.parent, file),
        )

    def tried(self, change: Step | Turn) -> tuple[Atlas, bool]:
        """Return the atlas with the `my_` layers that a change would give it, and whether they differ."""
        atlas = self.read_as_stored()
        with in_words(self.named), locked(self.path) as db:
            try:
                names = {row.layer for row in write_rows(db, atlas.record, change)}
                if isinstance(change, Turn) and not change.step.is_undone:
                    names |= history.put_back(db, change.step)
                tables = {
                    name: _completed(atlas.record, name, read_table(db, name)) for name in names
                }
            finally:
                db.rollback()
        return with_inner_names(replace(atlas, layers=atlas.layers | tables)), bool(names)

    def commit(
        self,
        basis: Basis | None,
        steps: Sequence[Step] | Turn = (),
        draft: Draft | None = None,
        styling: Styling | None = None,
        *,
        force: bool = False,
    ) -> Written:
        """Write some steps and the map that goes with them, all or nothing. Other writers wait.

        It is refused if the file has moved on from the `basis`. With a `styling`, the draft's
        generated layers are written whole; without, only its patch is.
        """
        remove_abandoned_drafts(self.path.parent)
        is_checked = basis and basis.path == self.path and not force
        commit = Commit(self.path, basis if is_checked else None, steps, draft, force)
        with in_words(self.named):
            if styling:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                return commit.whole(AtlasFile(self.path).read, styling)
            with locked(self.path) as db, db:
                is_cached = (self.stamp(), metadata.get(db, "edition", "")) == self._cached
                written = commit.in_place(db)
        if is_cached:
            self._cached = self.stamp(), written.basis.edition or ""
            for name, change in (draft.patch or {}).items() if draft else ():
                self._stale_rows.setdefault(name, []).extend(change.old.index)
        return written

    def history(self) -> list[tuple[str, bool]]:
        """Return what each step did and whether it is undone, the oldest first."""
        with self._reading() as db:
            return history.listed(db)

    def next_step(self, *, redo: bool) -> SavedStep | None:
        """Return the last step that stands or, to `redo`, the first that was undone."""
        with self._reading() as db:
            return history.next_step(db, redo=redo)

    def across(self, step: SavedStep) -> Draft | None:
        """Return the map that undoing or redoing a step leads to, if it has been kept."""
        with self._reading() as db:
            found = old_maps.other_side(db, step, self.read())
        if not isinstance(found, ScratchFile):
            return found
        atlas = self._reading_from(found).read()
        for name in atlas.layers.keys() - atlas.record.made.keys():
            del atlas.layers[name]
        return Draft(atlas)

    def snapshot(self) -> "AtlasFile":
        """Return a reader of the file as it is now, whatever is written to it later."""
        metadata.require_atlas(self.path, self.named)
        swap.copy(self.path, (copy := ScratchFile()).path)
        return self._reading_from(copy)

    def count(self, name: str) -> int:
        """Return about how many rows a layer has, without reading them."""
        with self._reading() as db:
            return db.execute(f"SELECT max(rowid) FROM {quoted(name)}").fetchone()[0] or 0

    def is_as_written(self) -> bool:
        """Tell whether all the generated layers are there, untouched by any other program."""
        with self._reading() as db:
            layers = metadata.generated_layers(db)
            return all(has_table(db, x) and not metadata.holds_user_work(db, x) for x in layers)

    @property
    def _source(self) -> Path:
        return self._copy.path if self._copy else self.path

    def _reading_from(self, copy: ScratchFile) -> "AtlasFile":
        twin = AtlasFile(self.path)
        twin._copy = copy
        return twin

    @contextmanager
    def _reading(self, edition: str | None = None) -> Iterator[Database]:
        if edition is None or not self._source.is_file():
            metadata.require_atlas(self._source, self.named)
        with reading(self._source) as db:
            if edition not in (None, metadata.get(db, "edition", "")):
                raise ChangedMeanwhileError(f"{self.named} was rebuilt meanwhile. Do this again.")
            yield db

    def _rows(self, record: Record, edition: str, name: str, query: Query) -> pd.DataFrame:
        with self._reading(edition) as db:
            is_kept = query.is_whole and name in record.made and edition == self._cached[1]
            table = self._kept(db, name) if is_kept else read_table(db, name, query)
        return _completed(record, name, table, query.columns)

    def _kept(self, db: Database, name: str) -> pd.DataFrame:
        """Return a generated layer. After a patch, only the rows that it wrote are read again."""
        table, stale = self._tables.get(name), self._stale_rows.pop(name, None)
        if table is None:
            table = read_table(db, name)
        elif stale is not None:
            kept = table.drop(index=stale, errors="ignore")
            stored = np.array(db.execute(f"SELECT rowid FROM {quoted(name)}").fetchall(), int)
            fresh = Query(among=("rowid", np.setdiff1d(stored, kept.index).tolist()))
            table = pd.concat([kept, read_table(db, name, fresh)]).sort_index()
        self._tables[name] = table
        return table.copy(deep=False)

    def _relief(self, edition: str) -> Raster | None:
        from geohex.store.relief import read_relief

        with self._reading(edition) as db:
            return read_relief(db)


def _completed(
    record: Record, name: str, table: pd.DataFrame, wanted: Sequence[str] | None = None
) -> pd.DataFrame:
    """Return a stored layer of ours with the newer columns, empty, unless their names are taken."""
    if name not in LAYERS or name in record.taken:
        return table
    return with_every_column(name, table, wanted, inner_names(record, name).values())
