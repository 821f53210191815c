"""The one folder that the app reads and writes: its names, and the files that are brought into it."""

import re
import zipfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath

from geohex.core.names import fold
from geohex.errors import GeohexError
from geohex.outputs.targets import writing

UPLOADS, EXPORTS, DELETED, CACHE = "uploads", "exports", "deleted", ".cache"
_RASTERS = {
    **dict.fromkeys((".tif", ".tiff"), (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")),
    ".png": (b"\x89PNG",),
    ".asc": (b"ncols", b"nrows"),
    ".nc": (b"CDF", b"\x89HDF"),
    **dict.fromkeys((".hgt", ".r16", ".r32"), (b"",)),
}
_VECTORS = {
    ".gpkg": (b"SQLite format 3",),
    ".zip": (b"PK",),
    **dict.fromkeys((".csv", ".geojson", ".json", ".kml", ".gpx"), (b"",)),
}
_SIGNATURES = _RASTERS | _VECTORS | {".toml": (b"",)}
"""What may be uploaded, and how each begins. None of these formats is made of other files."""
ENDINGS = {
    "rasters": [*_RASTERS],
    "maps": [*_RASTERS, *_VECTORS],
    "rules": [".toml"],
    **{kind: [*_VECTORS] for kind in ("polygons", "lines", "vectors")},
}
"""By the kind of an option, the files that it takes."""
_SHAPEFILE = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".xml", "")
_POINTER = re.compile(
    rb"<(VRTDataset|OGRVRT|OGRWFS|GDALTileIndexDataset|GDAL_WM|WMS_|WFS_|WCS_GDAL|MRF_META)"
    rb"|stac_version|gdal_streamed_alg",
    re.I,
)
"""GDAL goes by a file's first bytes, whatever its name."""
_HEAD_BYTES = 2**16


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._unused_uploads: set[Path] = set()

    def file(self, name: str, within: str = "") -> Path:
        """Return the place for a file in the folder, or in a subfolder. No link may lead out."""
        path = self.path / within / name
        is_plain = re.fullmatch(r"[^./\\:\0][^/\\:\0]*", name) and len(name.encode()) < 230
        if not is_plain or not path.resolve().is_relative_to(self.path):
            raise GeohexError(f'"{name}" is not a file of this folder.')
        return path

    @contextmanager
    def claimed(self, words: str, ending: str, within: str = "") -> Iterator[Path]:
        """Yield the place for a new file. No other process is given it meanwhile.

        An atlas takes no name that a QGIS project or a deleted atlas has.
        """
        for number in count(1):
            path = self.file(f"{slug(words)}{f'-{number}' * (number > 1)}{ending}", within)
            path.parent.mkdir(exist_ok=True)
            try:
                (claim := path.with_name(f".{path.name}.claim")).touch(exist_ok=False)
            except FileExistsError:
                continue
            try:
                rivals = [
                    path,
                    path.with_suffix(".qgz"),
                    *path.parent.glob(f"{DELETED}/*/{path.name}"),
                ]
                if not any(rival.exists() for rival in rivals):
                    yield path
                    return
            finally:
                claim.unlink(missing_ok=True)

    async def receive(self, name: str, chunks: AsyncIterator[bytes]) -> Path:
        """Keep an upload, under a name of its own, and only if all of it arrives."""
        ending, head = self.file(name).suffix.lower(), b""
        if ending not in _SIGNATURES:
            raise GeohexError(f"{name}: give a file that ends in {', '.join(_SIGNATURES)}.")
        with self.claimed(Path(name).stem, ending, UPLOADS) as path:
            if ending == ".hgt" and re.fullmatch(r"[\w.]+", name):  # Its name says where it lies.
                path = self.file(name, UPLOADS)
            is_new = not path.exists()
            with writing(path) as draft:
                with draft.open("wb") as file:
                    async for chunk in chunks:
                        head += chunk[: _HEAD_BYTES - len(head)]
                        file.write(chunk)
                start = (
                    head.lower() if ending == ".asc" else head
                )  # Its keywords may be in any case.
                if not start.startswith(_SIGNATURES[ending]) or _POINTER.search(head):
                    raise GeohexError(f"{name} is not really a {ending} file. Give another.")
                if ending == ".zip" and not _is_shapefile(draft):
                    raise GeohexError(f"{name} should hold a shapefile, and nothing else.")
                if not is_new and path.read_bytes() != draft.read_bytes():
                    raise GeohexError(f"{name}: {UPLOADS} has another of that name. Move it.")
        self._unused_uploads |= {path} if is_new else set()
        return path

    def take_uploads(self, paths: list[Path]) -> list[Path]:
        """Return those of some files that are uploads which nothing has used, and hand them over."""
        taken = [*self._unused_uploads.intersection(paths)]
        self._unused_uploads.difference_update(taken)
        return taken

    def drop_uploads(self, names: list[str] | None = None) -> None:
        """Remove the uploads that nothing has used, or those of them with these names."""
        for path in self.take_uploads(
            [x for x in self._unused_uploads if names is None or x.name in names]
        ):
            path.unlink(missing_ok=True)


def slug(words: str) -> str:
    """Return words as part of a file's name."""
    return re.sub(r"\W+", "-", fold(words)).strip("-")[:50] or "atlas"


def _is_shapefile(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(path) as archive:
        return all(
            PurePosixPath(name).suffix.lower() in _SHAPEFILE
            and not _POINTER.search(archive.open(name).read(_HEAD_BYTES))
            for name in archive.namelist()
        )
    return False
