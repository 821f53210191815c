"""The copies that an atlas keeps of inputs that were Python objects, so that it can be rebuilt."""

from geohex.core.scratch import scratch_folder
from geohex.model.atlas import Atlas
from geohex.model.input_copies import copies_named_in
from geohex.store.database import Database, has_table, reading

_TABLE = "gpkgext_geohex_inputs"
_PIECE_BYTES = 1 << 26  # SQLite refuses a value of over a gigabyte.


def write_copies(db: Database, atlas: Atlas) -> None:
    """Keep the copies that the atlas's inputs name, and no others."""
    db.execute(f"DROP TABLE IF EXISTS {_TABLE}")
    paths = [scratch_folder() / name for name in copies_named_in(atlas.record.inputs)]
    for path in filter(lambda path: path.exists(), paths):
        db.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (name TEXT NOT NULL, piece BLOB NOT NULL)")
        with path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                db.execute(f"INSERT INTO {_TABLE} VALUES (?, ?)", (path.name, piece))


def unpack_copies(atlas: Atlas) -> None:
    """Put the copies of an atlas that was opened from a file in the scratch folder."""
    names = copies_named_in(atlas.record.inputs)
    missing = [name for name in names if not (scratch_folder() / name).exists()]
    if not (missing and atlas.path):
        return
    with reading(atlas.path) as db:
        query = f"SELECT piece FROM {_TABLE} WHERE name = ? ORDER BY rowid"
        for name in missing if has_table(db, _TABLE) else ():
            with (scratch_folder() / name).open("wb") as file:
                file.writelines(piece for (piece,) in db.execute(query, (name,)))
