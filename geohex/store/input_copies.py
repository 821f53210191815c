"""The copies that an atlas keeps of inputs that were Python objects, so that it can be rebuilt."""

from pathlib import Path

from geohex.core.scratch import scratch_folder
from geohex.model.atlas import Atlas
from geohex.model.input_copies import copies_named_in, found_in_scratch, is_copy
from geohex.model.input_files import InputFile
from geohex.store import catalogue
from geohex.store.database import Database, has_table, reading

_TABLE = "gpkgext_geohex_inputs"
_PIECE_BYTES = 1 << 26  # SQLite refuses a value of over a gigabyte.


def copies_of(atlas: Atlas) -> list[Path]:
    """Return the files of the copies that an atlas's inputs name."""
    names = copies_named_in(atlas.record.inputs)
    return [Path(atlas.find_input(InputFile.parse(name)).path) for name in names]


def write_copies(db: Database, paths: list[Path]) -> None:
    """Keep these copies, and no others."""
    catalogue.drop(db, _TABLE)
    for path in filter(Path.exists, paths):
        catalogue.create_own_table(db, _TABLE, "name TEXT NOT NULL, piece BLOB NOT NULL")
        with path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                db.execute(f"INSERT INTO {_TABLE} VALUES (?, ?)", (path.name, piece))


def find_input(atlas_path: Path, folder: Path, file: InputFile) -> InputFile:
    """Return an input that has moved as it lies in the atlas's `folder`, or a copy once unpacked."""
    if not is_copy(file.path):
        return file.looked_for_in(folder)
    (name,) = copies_named_in({"": file.path})
    if not (scratch_folder() / name).exists():
        with reading(atlas_path) as db:
            query = f"SELECT piece FROM {_TABLE} WHERE name = ? ORDER BY rowid"
            for (piece,) in db.execute(query, (name,)) if has_table(db, _TABLE) else ():
                with (scratch_folder() / name).open("ab") as copy:
                    copy.write(piece)
    return found_in_scratch(file)
