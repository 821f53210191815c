"""Refusing a write that would undo what another program has written meanwhile."""

import hashlib
from dataclasses import replace

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas, Basis
from geohex.model.schema import LAYERS
from geohex.store import metadata
from geohex.store.database import Database, has_table, quoted, reading


def basis_of_rebuild(earlier: Atlas) -> Basis | None:
    """Return the state of an atlas's file. Take it before reading the edits."""
    if earlier._basis is None:
        return None
    with reading(earlier._basis.path) as db:
        return replace(earlier._basis, edits=edits_digest(db))


def is_as_written(atlas: Atlas, hexes: int) -> bool:
    """Tell whether an atlas's file has so many hexes, and all its generated layers untouched."""
    assert atlas._basis
    with reading(atlas._basis.path) as db:
        layers = metadata.generated_layers(db)
        return (
            all(has_table(db, name) and not metadata.holds_user_work(db, name) for name in layers)
            and db.execute("SELECT count(*) FROM hexes").fetchone()[0] == hexes
        )


def edits_digest(db: Database) -> str:
    """Return a digest of every layer in which the user makes edits."""
    names = [n for n, layer in LAYERS.items() if layer.owner == "user" and has_table(db, n)]
    rows = [db.execute(f"SELECT * FROM {quoted(name)}").fetchall() for name in names]
    return hashlib.sha256(repr(rows).encode()).hexdigest()


def require_unchanged(db: Database, basis: Basis) -> None:
    """Raise unless the file is as it was. Call this with the write lock held."""
    if metadata.get(db, "edition") != basis.edition:
        cause = "another program wrote it meanwhile"
    elif basis.edits not in (None, edits_digest(db)):
        cause = "it was marked or edited meanwhile"
    else:
        return
    raise GeohexError(f"{basis.path}: {cause}, so nothing was written. Do this again.")
