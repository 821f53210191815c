"""Connections to a GeoPackage, which is an SQLite file, and its failures in words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import shapely

from geohex.errors import GeohexError
from geohex.store.geometry import from_blobs

Database = sqlite3.Connection

LOCK_WAIT_S = 3.0

_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program is using it. Save your edits, close it there and retry",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and retry",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Free some space or use another disk",
    sqlite3.SQLITE_READONLY: "it is read-only. Allow writing, or work on a copy",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check the permissions of it and its folder",
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Restore it from a copy",
    sqlite3.SQLITE_NOTADB: "the file is damaged. Restore it from a copy",
}


class ChangedMeanwhileError(GeohexError):
    """Another program has written the atlas since it was read, so the work must be done again."""


def quoted(name: str) -> str:
    """Return a table's or column's name as SQL."""
    return '"' + name.replace('"', '""') + '"'


def beside(path: Path, ending: str) -> Path:
    """Return the path of one of SQLite's companion files, such as `-wal`."""
    return path.with_name(path.name + ending)


def error_code(error: sqlite3.Error) -> int:
    """Return SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def in_words(path: Path) -> Iterator[None]:
    """Turn the failures of disks and locks into a GeohexError about `path`."""
    try:
        yield
    except sqlite3.Error as error:
        if error_code(error) not in _CAUSES:
            raise
        raise GeohexError(f"{path}: {_CAUSES[error_code(error)]}.") from error
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise GeohexError(f"{path}: {cause}. Check the disk and the permissions.") from error


def _bound(side: int, blob: bytes) -> float:
    return float(shapely.bounds(from_blobs([blob])[0])[side])


def _is_empty(blob: bytes) -> bool:
    shape = from_blobs([blob])[0]
    return shape is None or shape.is_empty


def connect(path: Path, mode: str) -> Database:
    """Open with an SQLite URI mode: `ro`, `rw` or `rwc`. Transactions are explicit."""
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    # SQLite takes a Windows share as a path with no authority.
    uri = uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
    db = sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_S, isolation_level=None)
    # The triggers of a spatial index call these.
    for side, name in enumerate(("ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY")):
        db.create_function(name, 1, partial(_bound, side))
    db.create_function("ST_IsEmpty", 1, _is_empty)
    return db


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    """Yield one consistent view of the file, with the edits that are still in its `-wal`."""
    # A read-only connection would leave a new -wal behind, and could not undo a half-done write.
    # A writable one would fold someone else's -wal into the file.
    mode = "ro" if beside(path, "-wal").exists() else "rw"
    with in_words(path), closing(connect(path, mode)) as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        yield db


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """Yield a writable connection that leaves another program's `-wal` in place.

    The last connection to close deletes the `-wal`, and QGIS 3.44 can be using it with no lock to
    say so: its next save would go to the deleted file. So a read-only connection, which cannot
    delete it, outlives ours.
    """
    with ExitStack() as stack:
        if is_shared := beside(path, "-wal").exists():
            keeper = stack.enter_context(closing(connect(path, "ro")))
            has_table(keeper, "gpkg_contents")
        db = stack.enter_context(closing(connect(path, "rw")))
        yield db
        if is_shared:
            # The change is safe in the -wal even if there is no room to fold it in.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Take the write lock, and keep all that the block does or none of it."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def locked(path: Path) -> Iterator[Database]:
    """Yield a connection that has begun a transaction and holds the write lock. It does not commit."""
    while True:
        file = path.stat()
        with writing(path) as db:
            try:
                db.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                if os.path.samestat(file, path.stat()):
                    raise
            # The writer that we waited for may have put a new file in this one's place.
            if os.path.samestat(file, path.stat()):
                yield db
                return


def has_table(db: Database, name: str) -> bool:
    """Tell whether a table or view exists. SQLite ignores the case of names."""
    query = "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE"
    return db.execute(query, (name,)).fetchone() is not None
