"""The inputs that an atlas keeps a copy of, so that it can be edited wherever it is moved.

They are those that were Python objects, and the heights of another world.
"""

import hashlib
import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from geohex.core.scratch import scratch_folder
from geohex.model.atlas import Atlas
from geohex.model.input_copies import copies_named_in, found_in_scratch, is_copy
from geohex.model.input_files import InputFile, fingerprints
from geohex.store import catalogue
from geohex.store.database import Database, has_table, reading

_TABLE = "gpkgext_geohex_inputs"
_PIECE_BYTES = 1 << 26  # SQLite refuses a value of over a gigabyte.
_MOST_HEIGHTS_BYTES = 200_000_000


def copies_of(atlas: Atlas) -> list[Path]:
    """Return the files to keep, with their side files."""
    record = atlas.record
    objects = map(InputFile.parse, copies_named_in(record.inputs))
    dems = map(InputFile.parse, () if record.is_earth else record.inputs.get("dem") or ())
    heights = fingerprints(Path(atlas.find_input(x).path) for x in dems if not is_copy(x.path))
    heights = heights if sum(size for _, size, _ in heights) <= _MOST_HEIGHTS_BYTES else []
    paths = [*(atlas.find_input(x).path for x in objects), *(path for path, _, _ in heights)]
    return [*map(Path, dict.fromkeys(paths))]


def write_copies(db: Database, paths: list[Path]) -> None:
    """Keep these copies, and no others. Each has its file's time, by which a change to it is known."""
    catalogue.drop(db, _TABLE)
    for path in filter(Path.exists, paths):
        catalogue.create_own_table(
            db, _TABLE, "name TEXT NOT NULL, piece BLOB NOT NULL, time_ns INTEGER"
        )
        with path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                row = path.name, piece, path.stat().st_mtime_ns
                db.execute(f"INSERT INTO {_TABLE} VALUES (?, ?, ?)", row)


def find_input(atlas_path: Path, folder: Path, file: InputFile) -> InputFile:
    """Return an input where it is: as named, or in the atlas's `folder`, or else unpacked from the atlas."""
    file = found_in_scratch(file) if is_copy(file.path) else file.looked_for_in(folder)
    if not file.is_local or file.matches():
        return file
    name = PureWindowsPath(file.path).name
    with reading(atlas_path) as db:
        kept = db.execute(f"SELECT * FROM {_TABLE} ORDER BY rowid") if has_table(db, _TABLE) else ()
        rows = [row for row in kept if row[0].partition(".")[0] == name.partition(".")[0]]
    if not any(row[0] == name for row in rows):
        return file
    digest = hashlib.sha256(b"".join(row[1] for row in rows)).hexdigest()[:16]
    if not (home := scratch_folder() / digest).exists():
        home.mkdir()
        for own, piece, *time_ns in rows:
            with (path := home / PureWindowsPath(own).name).open("ab") as copy:
                copy.write(piece)
            if time_ns:
                os.utime(path, ns=(time_ns[0], time_ns[0]))
    return replace(file, path=str(home / name))
