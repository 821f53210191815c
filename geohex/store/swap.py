"""Changing a file so that a crash, a full disk or an open QGIS can never leave half of it."""

import os
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from geohex.core.drafts import draft_of
from geohex.store.database import Database, beside, connect, locked, transaction

Change = Callable[[Database], None]


def _write_draft(draft: Path, change: Change, start_from: Path | None = None) -> None:
    with closing(connect(draft, "rwc")) as db:
        db.execute("PRAGMA journal_mode = OFF")
        if start_from:
            with closing(connect(start_from, "ro")) as old:
                old.backup(db)
            db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA cache_size = -65536")
        with transaction(db):
            change(db)
        free, pages = (db.execute(f"PRAGMA {n}_count").fetchone()[0] for n in ("freelist", "page"))
        if free > pages / 4:
            db.execute("VACUUM")


def create(path: Path, change: Change, is_taken: Callable[[Path], bool]) -> bool:
    """Write a new database beside `path`, and move it over whatever is there.

    Return False, with nothing changed, if another writer has got there first.
    """
    with draft_of(path) as draft:
        _write_draft(draft, change)
        if is_taken(path):
            return False
        # SQLite would apply the leftovers of an earlier file of this name to the new one.
        for ending in ("-wal", "-shm", "-journal"):
            beside(path, ending).unlink(missing_ok=True)
        try:
            os.link(draft, path)  # Unlike a move, this fails if the name is in use.
        except OSError:  # Or if the disk has no links.
            if is_taken(path):
                return False
            draft.replace(path)
    return True


def copy(path: Path, target: Path) -> None:
    """Copy a database as one closed file, with the edits that are still in its `-wal`."""
    with draft_of(target) as draft:
        _write_draft(draft, lambda db: None, start_from=path)
        draft.replace(target)


def revise(path: Path, change: Change) -> None:
    """Change a copy of the database and move it into place, with other writers locked out.

    QGIS puts a file that it edits in WAL mode. It may then hold it open with no lock to show for
    it, and would save its edits to the replaced file. So in that mode, and on Windows, which does
    not replace an open file, the change is one transaction on the file itself.
    """
    with locked(path) as db, draft_of(path) as draft:
        if os.name != "nt" and db.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            _write_draft(draft, change, start_from=path)
            shutil.copymode(path, draft)
            with suppress(PermissionError):  # A Windows share, mounted here, may refuse too.
                draft.replace(path)
                return
        with db:
            change(db)
