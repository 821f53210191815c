"""Writing a picture or an export, so that it is there whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypedDict

from geohex.core.drafts import draft_of
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas


class Written(TypedDict):
    """The files that `render` or `export` wrote, and what the user should be warned of."""

    files: list[Path]
    warnings: list[str]


class ExportOptions(NamedTuple):
    style: str = "Terrain"
    foundry_version: int | None = None
    master: Atlas | None = None
    """For a players' copy, the game master's atlas, whose dice roll what they may know of a hex."""
    workings: bool = False
    """Whether keys have the rules' classes, today's figures and the odds of hamlets."""


def check_folder(path: Path, what: str) -> None:
    """Refuse a file where `what` needs a folder."""
    if os.path.isfile(path):  # noqa: PTH113
        raise GeohexError(f"{path}: {what} writes a file for each layer. Give a folder.")


def check_output(path: Path, endings: tuple[str, ...] | None, what: str) -> None:
    """Refuse a path that `what` cannot be written to. With no `endings`, refuse only an atlas."""
    if endings and path.suffix.lower() not in endings:
        raise GeohexError(f"{path}: {what} is written as {' or '.join(endings)}. End the name so.")
    if endings and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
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
            try:
                draft.replace(path)
            except PermissionError as error:
                # The folder took the draft, so it is the file that is held, as Windows programs do.
                raise GeohexError(
                    f"{path} is open in another program, or read-only. Close it, or give another name."
                ) from error
    except OSError as error:
        raise GeohexError(
            f"{path} cannot be written: {error.strerror or error}. Give another place."
        ) from error


def write_text(path: Path, text: str) -> None:
    with writing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
