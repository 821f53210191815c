"""The one folder that the app reads and writes."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import geohex
from geohex.core.names import fold
from geohex.errors import GeohexError
from geohex.outputs.cartography.captions import hex_width
from geohex.outputs.targets import writing

UPLOADS, EXPORTS = "uploads", "exports"
_SIGNATURES = {
    **dict.fromkeys((".tif", ".tiff"), (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")),
    ".png": (b"\x89PNG",),
    ".asc": (b"ncols", b"nrows"),
    ".nc": (b"CDF", b"\x89HDF"),
    **dict.fromkeys((".hgt", ".r16", ".r32"), (b"",)),
}
"""What may be uploaded, and how each begins. None of these formats can point to another file."""
UPLOAD_ENDINGS = tuple(_SIGNATURES)
_POINTER = re.compile(rb"<(VRTDataset|GDALTileIndexDataset|GDAL_WM|WMS_|WCS_GDAL|MRF_META)", re.I)
"""GDAL goes by a file's first bytes, whatever its name."""
_HEAD_BYTES = 2**16


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def file(self, name: str, within: str = "") -> Path:
        """Return the place for a file in the folder, or in a subfolder. No link may lead out."""
        path = self.path / within / name
        is_plain = re.fullmatch(r"[^./\\:\0][^/\\:\0]*", name) and len(name.encode()) < 230
        if not is_plain or not path.resolve().is_relative_to(self.path):
            raise GeohexError(f'"{name}" is not a file of this folder.')
        return path

    def unused(self, words: str, ending: str, within: str = "", also: tuple[str, ...] = ()) -> Path:
        """Return a new file's place. Its name is free with the endings in `also` too."""
        stem = re.sub(r"\W+", "-", fold(words)).strip("-")[:50] or "atlas"
        paths = (self.file(f"{stem}{f'-{n}' if n > 1 else ''}{ending}", within) for n in count(1))
        return next(p for p in paths if not any(p.with_suffix(e).exists() for e in (ending, *also)))

    def atlases(self) -> list[dict[str, Any]]:
        """Return what the list shows of each atlas, the latest first."""
        found = []
        for path in self.path.glob("*.gpkg"):
            with suppress(GeohexError, OSError):  # It is some other GeoPackage.
                record = geohex.open(self.file(path.name)).record
                about = {"file": path.name, "title": record.title, "hex": hex_width(record)}
                found.append(about | {"closeUp": record.is_close_up, "at": path.stat().st_mtime})
        return sorted(found, key=lambda about: -about["at"])

    async def receive(self, name: str, chunks: AsyncIterator[bytes]) -> Path:
        """Keep an uploaded DEM, under a name of its own, and only if all of it arrives."""
        ending, head = self.file(name).suffix.lower(), b""
        if ending not in _SIGNATURES:
            raise GeohexError(f"`dem` {name}: give a file that ends in {', '.join(_SIGNATURES)}.")
        # The name of an .hgt tile says where it lies.
        is_tile = ending == ".hgt" and re.fullmatch(r"[\w.]+", name)
        path = (
            self.file(name, UPLOADS) if is_tile else self.unused(Path(name).stem, ending, UPLOADS)
        )
        with writing(path) as draft:
            with draft.open("wb") as file:
                async for chunk in chunks:
                    head += chunk[: _HEAD_BYTES - len(head)]
                    file.write(chunk)
            start = head.lower() if ending == ".asc" else head  # Its keywords may be in any case.
            if not start.startswith(_SIGNATURES[ending]) or _POINTER.search(head):
                raise GeohexError(f"`dem` {name} is not really a {ending} file. Give another.")
            if is_tile and path.exists() and path.read_bytes() != draft.read_bytes():
                raise GeohexError(f"`dem` {name}: {UPLOADS} has another of that name. Move it.")
        return path
