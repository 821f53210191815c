"""The data of a large map, kept on disk so that it need not be drawn at each opening."""

from contextlib import suppress
from pathlib import Path

from pydantic_core import from_json, to_json

from geohex.app.folder import CACHE
from geohex.app.jobs import Json
from geohex.errors import GeohexError
from geohex.outputs.targets import writing
from geohex.version import __version__

LEAST_HEXES = 1_500
"""A smaller map is drawn in a moment."""


def place_of(atlas: Path) -> Path:
    return atlas.parent / CACHE / f"{atlas.name}.json"


def read(atlas: Path, stamp: object) -> Json | None:
    """Return the data that was kept, if the atlas's file still has that stamp."""
    with suppress(OSError, ValueError), place_of(atlas).open("rb") as file:
        if file.readline() == _heading(stamp):
            return from_json(file.read())
    return None


def write(atlas: Path, stamp: object, data: Json) -> None:
    with suppress(GeohexError), writing(place_of(atlas)) as draft:  # The folder may be read-only.
        draft.write_bytes(_heading(stamp) + to_json(data))


def _heading(stamp: object) -> bytes:
    return to_json([__version__, stamp]) + b"\n"
