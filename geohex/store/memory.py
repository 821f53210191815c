"""The generated layers of an atlas, kept from one edit to the next by a program that stays running.

After a rebuild near an edit, only the rows that it wrote are read again. Nothing is kept unless a
`Memory` of the file is held, and its holder must make a new one if another program writes there.
"""

from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from geohex.model.excerpts import Query
from geohex.store import metadata
from geohex.store.database import Database, quoted
from geohex.store.tables import read_table

_HELD: WeakValueDictionary[Path, "Memory"] = WeakValueDictionary()


class Memory:
    """It serves one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.edition: str | None = None
        self.tables: dict[str, pd.DataFrame] = {}
        self.replaced: dict[str, list[int]] = {}
        _HELD[path.resolve()] = self


def read_generated(db: Database, path: Path, name: str) -> pd.DataFrame:
    """Return what `read_table` does."""
    if (memory := _HELD.get(path)) is None:
        return read_table(db, name)
    if (edition := metadata.get(db, "edition")) != memory.edition:
        memory.edition, memory.tables, memory.replaced = edition, {}, {}
    table, replaced = memory.tables.pop(name, None), memory.replaced.pop(name, None)
    if table is None:
        table = read_table(db, name)
    elif replaced is not None:
        kept = table.drop(index=replaced, errors="ignore")
        stored = np.array(db.execute(f"SELECT rowid FROM {quoted(name)}").fetchall(), int)
        fresh = Query(among=("rowid", np.setdiff1d(stored, kept.index).tolist()))
        table = pd.concat([kept, read_table(db, name, fresh)]).sort_index()
    memory.tables[name] = table
    return table.copy(deep=False)


def note_patch(path: Path, old: str | None, new: str, replaced: dict[str, list[int]]) -> None:
    """Note that one edition became another by rows being added, and those of these ids replaced."""
    if (memory := _HELD.get(path)) and memory.edition == old:
        memory.edition = new
        for name, row_ids in replaced.items():
            memory.replaced.setdefault(name, []).extend(row_ids)
