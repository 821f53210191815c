"""The data of a large map, kept on disk so that it need not be drawn at each opening."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic_core import from_json, to_json

from geohex.app.folder import CACHE
from geohex.app.jobs import Json
from geohex.errors import GeohexError
from geohex.outputs.targets import writing
from geohex.outputs.web.sketch import sketch_data
from geohex.store.file import AtlasFile
from geohex.version import __version__

Part = Literal["sketch", "map"]
LEAST_HEXES = 1_500
"""A smaller map is drawn in a moment."""


def place_of(atlas: Path, part: Part) -> Path:
    return atlas.parent / CACHE / f"{part} {atlas.name}.json"


def read(atlas: Path, part: Part, stamp: object) -> Json | None:
    """Return the data that was kept, if the atlas's file still has that stamp."""
    with suppress(OSError, ValueError), place_of(atlas, part).open("rb") as file:
        if file.readline() == _heading(stamp):
            return from_json(file.read())
    return None


def write(atlas: Path, part: Part, stamp: object, data: Json) -> None:
    """Keep data, unless the folder is read-only."""
    with suppress(GeohexError), writing(place_of(atlas, part)) as draft:
        draft.write_bytes(_heading(stamp) + to_json(data))


def sketch_of(path: Path) -> Json | None:
    """Return the rough map of an atlas, or None if it needs none."""
    file = AtlasFile(path)
    if kept := read(path, "sketch", stamp := file.stamp()):
        return kept
    if file.count("hexes") < LEAST_HEXES or (atlas := file.read()).record.is_close_up:
        return None
    write(path, "sketch", stamp, data := sketch_data(atlas))
    return data


def _heading(stamp: object) -> bytes:
    return to_json([__version__, stamp]) + b"\n"
