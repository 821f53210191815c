"""A map that has been built and not yet written, and the state of the file that it was built on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from geohex.model.atlas import Atlas
from geohex.model.patches import Patch
from geohex.model.schema import LAYERS
from geohex.store import catalogue, metadata
from geohex.store.database import ChangedMeanwhileError, Database, quoted
from geohex.store.spool import Spool
from geohex.store.taken_names import OURS

_ONLY_GROW = ("my_log", "my_routes")
"""No work rests on these, and they are the largest."""


class Basis(NamedTuple):
    """The state of a file when it was read. To write over a later one would undo somebody's work."""

    path: Path
    edition: str | None = None
    """Each write of the generated layers makes a new one. None if there was no atlas there."""
    edits: str | None = None
    """A digest of the `my_` layers."""


@dataclass(frozen=True)
class Draft:
    atlas: Atlas
    basis: Basis | None = None
    patch: Patch | None = None
    """The rows in which it differs from the file, if it differs in no other way."""
    spool: Spool | None = None
    """Holds those of its layers that are not in memory."""
    own: Sequence[str] = ()
    """Layers of the user's that take the place of the file's. Any others are only added."""
    is_opened: bool = False
    """It was opened from the file, and so has all the user's columns that they want."""
    what: str | None = None
    """What to call it among the steps that can be undone, if it is one of its own."""


def basis_of(db: Database, path: Path) -> Basis:
    names = [
        name
        for name in catalogue.vector_layers(db)
        if name.startswith("my_") and name.removesuffix(OURS) in LAYERS.keys() - _ONLY_GROW
    ]
    rows = [db.execute(f"SELECT * FROM {quoted(name)}").fetchall() for name in names]
    digest = hashlib.sha256(repr(list(filter(None, rows))).encode()).hexdigest()
    return Basis(path, metadata.get(db, "edition"), digest)


def require_unchanged(db: Database, basis: Basis) -> None:
    """Raise unless the file is as it was. Call this with the write lock held."""
    if (now := basis_of(db, basis.path)) != basis:
        is_rebuilt = now.edition != basis.edition
        cause = "another program wrote it" if is_rebuilt else "it was marked or edited"
        raise ChangedMeanwhileError(
            f"{basis.path}: {cause} meanwhile, so nothing was written. Do this again."
        )
