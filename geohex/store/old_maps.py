"""What each step did to the map, so that undoing it needs no build and brings back the very rows.

A step that changed some rows keeps those. One that wrote the whole map keeps the other map, whole.
"""

import gzip
import json
import shutil
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.model.patches import Change, Patch, carried_over, patched
from geohex.model.record import Record
from geohex.store import catalogue, history, swap
from geohex.store.database import Database, connect, has_table
from geohex.store.draft import Draft
from geohex.store.spool import ScratchFile

_TABLE = "gpkgext_geohex_maps"
MOST_WHOLE_MAPS = 10
_MOST_WHOLE_BYTES = 200_000_000
"""The latest is kept, however large."""
_PIECE_BYTES = 1 << 26  # SQLite refuses a value of over a gigabyte.


def keep_rows(db: Database, step: int, patch: Patch, old: Record, new: Record) -> None:
    """Keep the rows and the facts of the record that a step changed, before and after."""
    facts = [name for name, value in vars(new).items() if value != getattr(old, name)]
    sides = [
        {
            "record": {name: getattr(record, name) for name in facts},
            "rows": {name: _as_json(change[side]) for name, change in patch.items()},
        }
        for side, record in enumerate((old, new))
    ]
    _keep(db, step, gzip.compress(json.dumps(sides, default=str).encode(), 1), is_whole=False)


def packed_map(path: Path) -> bytes:
    """Return a file as it is now, without its history."""
    copy, packed = ScratchFile(), BytesIO()
    swap.copy(path, copy.path)
    with closing(connect(copy.path, "rw")) as db:
        if has_table(db, _TABLE):
            catalogue.drop(db, _TABLE)
            db.executescript("VACUUM")
    with copy.path.open("rb") as file, gzip.open(packed, "wb", 1) as zipped:
        shutil.copyfileobj(file, zipped)
    return packed.getvalue()


def keep_map(db: Database, step: int, packed: bytes) -> None:
    """Keep the map that lies on the other side of a step. The oldest such maps make room."""
    _keep(db, step, packed, is_whole=True)
    sizes = f"SELECT step, sum(length(piece)) FROM {_TABLE} WHERE is_whole GROUP BY step"
    kept = sorted(db.execute(sizes), key=lambda row: abs(row[0] - step))
    while len(kept) > MOST_WHOLE_MAPS or sum(size for _, size in kept[1:]) > _MOST_WHOLE_BYTES:
        db.execute(f"DELETE FROM {_TABLE} WHERE step = ?", (kept.pop()[0],))


def _keep(db: Database, step: int, packed: bytes, *, is_whole: bool) -> None:
    columns = "step INTEGER NOT NULL, is_whole BOOLEAN NOT NULL, piece BLOB NOT NULL"
    catalogue.create_own_table(db, _TABLE, columns)
    stands = f"SELECT number FROM {history.TABLE}"
    db.execute(f"DELETE FROM {_TABLE} WHERE step = ? OR step NOT IN ({stands})", (step,))
    for start in range(0, len(packed), _PIECE_BYTES):
        piece = packed[start : start + _PIECE_BYTES]
        db.execute(f"INSERT INTO {_TABLE} VALUES (?, ?, ?)", (step, is_whole, piece))


def forget(db: Database, *, whole_too: bool) -> None:
    """Drop what no longer leads from the present map. Those steps are then undone by a build."""
    if has_table(db, _TABLE):
        db.execute(f"DELETE FROM {_TABLE} WHERE ? OR NOT is_whole", (whole_too,))


def other_side(db: Database, step: history.SavedStep, atlas: Atlas) -> Draft | ScratchFile | None:
    """Return the map as it is across a step: the present one patched, or a file. None if not kept."""
    query = f"SELECT is_whole, piece FROM {_TABLE} WHERE step = ? ORDER BY rowid"
    if not has_table(db, _TABLE) or not (rows := db.execute(query, (step.number,)).fetchall()):
        return None
    with gzip.open(BytesIO(b"".join(piece for _, piece in rows))) as packed:
        if rows[0][0]:
            with (copy := ScratchFile()).path.open("wb") as file:
                shutil.copyfileobj(packed, file)
            return copy
        now, wanted = json.load(packed)[:: 1 if step.is_undone else -1]
    changes = {
        name: Change(*(_from_json(side["rows"][name], atlas, name) for side in (now, wanted)))
        for name in now["rows"].keys() & atlas.layers.keys()
    }
    patch = carried_over(changes, atlas)
    return Draft(patched(atlas, patch, replace(atlas.record, **wanted["record"])), patch=patch)


def _as_json(table: pd.DataFrame) -> dict[str, Any]:
    columns = {
        name: shapely.to_wkb(values.to_numpy(), hex=True).tolist()
        if name == "geometry"
        else values.to_numpy(object, na_value=None).tolist()
        for name, values in table.items()
    }
    return {"ids": table.index.tolist(), "columns": columns}


def _from_json(rows: dict[str, Any], atlas: Atlas, name: str) -> pd.DataFrame:
    heading, ids = heading_of(atlas, name), pd.Index(rows["ids"], dtype="int64")
    columns = {c: values for c, values in rows["columns"].items() if c in heading}
    shapes = columns.pop("geometry", None)
    table = pd.DataFrame({c: pd.array(v, heading[c].dtype) for c, v in columns.items()}, ids)
    if shapes is None:
        return table
    return GeoDataFrame(table, geometry=shapely.from_wkb(shapes), crs=heading.crs)
