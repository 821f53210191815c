"""Writing a picture or an export, so that it is there whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from geohex.core.drafts import draft_of
from geohex.errors import GeohexError


def check_output(path: Path, endings: tuple[str, ...], what: str) -> None:
    """Refuse a path that `what` cannot be written to, before any work is done."""
    if path.suffix.lower() not in endings:
        raise GeohexError(f"{path}: {what} is written as {' or '.join(endings)}. End the name so.")
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise GeohexError(f"{path} is a folder. Give the name of a file.")
    if os.path.isfile(path) and os.access(path, os.R_OK):  # noqa: PTH113
        with path.open("rb") as file:
            if file.read(15) == b"SQLite format 3":
                raise GeohexError(f"{path} is an atlas or other database. Give another name.")


def preview_path(atlas_path: Path) -> Path:
    """Return where an atlas's picture goes: not over a PNG of the user's, such as its heightmap."""
    path = atlas_path.with_suffix(".png")
    try:
        with path.open("rb") as file:
            is_free = b"Software\0geohex" in file.read(256)
    except OSError as error:
        is_free = isinstance(error, FileNotFoundError)
    return path if is_free else atlas_path.with_suffix(".preview.png")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a file to write, and then move it to `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            yield draft
            draft.replace(path)
    except OSError as error:
        raise GeohexError(
            f"{path} cannot be written: {error.strerror or error}. Give another place."
        ) from error


def write_text(path: Path, text: str) -> None:
    with writing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
