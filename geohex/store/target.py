"""Refusing early a path that an atlas could not or should not be written to."""

import os
from pathlib import Path

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.store import metadata
from geohex.store.database import in_words


def check_target(path: Path, force: bool) -> None:
    """Raise if an atlas could not or should not be written to `path`."""
    with in_words(path):
        if path.is_dir():
            raise GeohexError(f"{path} is a folder. Name a file, such as {path / 'atlas.gpkg'}.")
        if path.suffix.lower() != ".gpkg":
            raise GeohexError(f"{path}: an atlas is a GeoPackage. End its name with .gpkg.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not folder.is_dir():
            raise GeohexError(f"{path}: {folder} is a file, not a folder. Choose another place.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise GeohexError(f"{path} may not be written. Allow writing, or choose another place.")
        if path.exists() and not metadata.is_atlas(path) and path.stat().st_size and not force:
            raise GeohexError(
                f"{path} exists and is not a geohex atlas, or is damaged. "
                "Choose another name, or give `force` to overwrite it."
            )


def is_played(atlas: Atlas) -> bool:
    """Tell whether anything has been edited, marked or played in an atlas."""
    names = (name for name in atlas.layers if name.startswith("my_"))
    return any(len(select(atlas, name, [])) for name in names)


def require_unplayed(atlas: Atlas, path: Path) -> None:
    """Refuse to put another map in the place of a campaign's."""
    if is_played(atlas):
        raise GeohexError(
            f"{path.name} is the atlas of {atlas.record.title}, with your edits or play, and this is "
            "another map. Choose another name, or give `force` to replace it."
        )
