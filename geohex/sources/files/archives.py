"""The table or vector file that a zip holds."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from geohex.core.text import MAX_TEXT_BYTES, read_text
from geohex.errors import GeohexError

_VECTORS = (".shp", ".gpkg", ".geojson", ".kml", ".gpx", ".gml", ".fgb", ".gdb", ".mif")
_TABLES = (".csv", ".tsv", ".txt")
_NOT_DATA = ("readme", "licen", "copying", ".")


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, OSError, RuntimeError) as error:
        raise GeohexError(
            f"{path} is not a zip that can be read ({error}). Download it again."
        ) from None


def _members(path: Path, suffixes: tuple[str, ...]) -> list[str]:
    if path.suffix.lower() != ".zip":
        return []
    with _opened(path) as archive:
        names = [PurePosixPath(name) for name in archive.namelist()]
    found = {
        str(member)
        for name in names
        for member in (name, name.parent)  # A file geodatabase is a folder.
        if member.suffix.lower() in suffixes and not member.name.lower().startswith(_NOT_DATA)
    }
    return sorted(found)


def holds_vectors(path: Path) -> bool:
    """Return whether this is a zip of vector files or of a table."""
    return bool(_members(path, (*_VECTORS, ".csv", ".tsv")))


def zipped_vectors(path: Path) -> list[str]:
    """Return GDAL's names for the vector files in a zip, in any folder of it."""
    return [f"/vsizip/{path.as_posix()}/{member}" for member in _members(path, _VECTORS)]


def zipped_text(path: Path) -> str | None:
    """Return the text of the table in a zip, or None unless it is a zip of tables."""
    tables = _members(path, _TABLES)
    if not tables or zipped_vectors(path):
        return None
    if len(tables) > 1:
        raise GeohexError(f"{path} holds several tables ({', '.join(tables[:8])}). Unzip one.")
    with _opened(path) as archive, TemporaryDirectory(prefix="geohex-") as folder:
        if archive.getinfo(tables[0]).file_size > MAX_TEXT_BYTES:
            raise GeohexError(
                f"{path} unzips to over {MAX_TEXT_BYTES // 10**6} MB. Keep the rows of the region."
            )
        return read_text(archive.extract(tables[0], folder))
