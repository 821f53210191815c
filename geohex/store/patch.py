"""A rebuilt atlas as the rows that differ from its file, so that only those are written."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import shapely

from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas
from geohex.model.excerpts import LazyLayers, Query
from geohex.store import metadata, tables
from geohex.store.basis import require_unchanged
from geohex.store.database import connect, in_words, locked, reading
from geohex.store.geometry import as_built, unwrapped
from geohex.store.memory import note_patch
from geohex.store.read import StoredLayers, read_atlas
from geohex.store.spool import ScratchFile

_NEW_ROW_IDS = 2**60


class Change(NamedTuple):
    """Rows of one layer, indexed by row id. A row that takes another's place takes its id too."""

    old: pd.DataFrame
    new: pd.DataFrame


def change_between(
    old: pd.DataFrame, old_groups: Iterable[Any], new: pd.DataFrame, new_groups: Iterable[Any]
) -> Change | None:
    """Return any groups of rows, such as those of one hex, that differ. Each keeps its order."""
    members: dict[Any, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, groups in enumerate((old_groups, new_groups)):
        for place, group in enumerate(groups):
            members[group][side].append(place)
    was, now = _cells(old, new.columns), _cells(new, new.columns)
    dropped: list[int] = []
    added: list[int] = []
    row_ids: list[int] = []
    for before, after in members.values():
        if [was[place] for place in before] != [now[place] for place in after]:
            dropped += before
            added += after
            spare = [_NEW_ROW_IDS + place for place in after[len(before) :]]
            row_ids += [*old.index[before[: len(after)]], *spare]
    if not dropped and not added:
        return None
    return Change(old.iloc[dropped], new.iloc[added].set_axis(pd.Index(row_ids, dtype="int64")))


def _cells(table: pd.DataFrame, names: Iterable[str]) -> list[tuple]:
    """Return each row's values as they are stored."""
    columns = [
        # A file holds a single shape as a collection of one.
        shapely.to_wkb(unwrapped(table[name].to_numpy()))
        if name == "geometry"
        else table[name].to_numpy(object, na_value=None)
        for name in names
    ]
    return list(zip(*columns, strict=True))


class PatchedLayers(LazyLayers):
    """The generated layers of a file, with some rows changed."""

    def __init__(self, earlier: Atlas, changes: dict[str, Change]) -> None:
        assert isinstance(earlier.layers, StoredLayers) and earlier._basis
        super().__init__(earlier.record.made)
        self.changes, self.stored, self.edition = changes, earlier.layers, earlier._basis.edition

    def read(self, name: str, query: Query) -> pd.DataFrame:
        rows = as_built(name, self.stored.read(name, query))
        if name not in self.changes or query.most_rows == 0:
            return rows
        old, new = self.changes[name]
        kept = rows.drop(index=old.index, errors="ignore")
        return pd.concat([kept, query.of(new)]).astype(rows.dtypes).sort_index()

    def relief(self) -> Raster | None:
        return self.stored.relief()

    def stand_alone(self, snapshot: ScratchFile) -> None:
        """Read from a copy of the file from now on, whatever is written to the file itself."""
        self._copy = snapshot
        copy = read_atlas(self._copy.path)
        # If the file has just been rebuilt, reading it says so.
        if copy._basis and copy._basis.edition == self.edition:
            self.stored = copy.layers  # type: ignore[assignment]


def snapshot_of(path: Path) -> ScratchFile:
    """Return a copy of an atlas as it is now."""
    copy = ScratchFile()
    with reading(path) as db, closing(connect(copy.path, "rwc")) as twin:
        twin.execute("PRAGMA synchronous = OFF")
        db.backup(twin)
    return copy


def write_changes(atlas: Atlas, path: Path) -> bool:
    """Write only the changed rows, in one transaction. Return False if those are not enough."""
    layers, basis = atlas.layers, atlas._basis
    if not (isinstance(layers, PatchedLayers) and basis and basis.path == path.resolve()):
        return False
    is_touched = list(layers) != list(atlas.record.made) or any(map(layers.is_loaded, layers))
    if is_touched or basis.edition != layers.edition or not path.exists():
        return False
    edition = os.urandom(8).hex()
    with in_words(path), locked(basis.path) as db, db:
        require_unchanged(db, basis)
        generated = metadata.generated_layers(db)
        # The title is in the file's descriptions and its project too.
        if metadata.read_record(db).title != atlas.record.title or any(
            metadata.holds_user_work(db, name) for name in generated
        ):
            return False
        if basis.written_with:
            basis.written_with(db)
        for name, (old, new) in layers.changes.items():
            tables.replace_rows(db, name, old.index.tolist(), new)
            metadata.put(db, f"edited {name}", False)
        metadata.write_record(db, atlas.record)
        metadata.put(db, "edition", edition)
    replaced = {name: old.index.tolist() for name, (old, _) in layers.changes.items()}
    note_patch(basis.path, basis.edition, edition, replaced)
    basis.edition, basis.edits, basis.written_with = edition, None, None
    return True
