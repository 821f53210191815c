"""From what the user typed (a file, folder, glob, zip or URL) to the rasters that it holds."""

import glob
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from geohex.core.text import read_text
from geohex.errors import GeohexError, did_you_mean
from geohex.model.input_files import InputFile
from geohex.sources.dem.raw import RAW_SUFFIXES, described

CREDIT_FILE = "CREDIT.txt"
MAX_FILES = 100_000

_PICTURES = (".png", ".webp", ".pngraw")
_RASTERS = (
    *(".tif", ".tiff", ".vrt", ".hgt", ".hgt.gz", ".asc", ".nc", ".nc4", ".grd", ".zip"),
    *(".dt0", ".dt1", ".dt2", ".img", ".bil", ".flt", ".dem", ".bt", ".jp2", ".sdat", ".xyz"),
    *("hdr.adf", ".r16", ".r32", *_PICTURES),
)
# Quality masks and pictures that ASTER, ALOS, Copernicus and others pack beside the heights.
_COMPANION = re.compile(r"[_.-](num|msk|stk|wbm|edm|flm|hem|hillshade|browse)\.\w+$", re.IGNORECASE)
_NEEDS_A_DISK = (".nc", ".nc4", ".grd", ".zip", *RAW_SUFFIXES)


class Source(NamedTuple):
    """One raster: the name that GDAL opens, and the name that the user knows."""

    path: str
    label: str
    option: str = "dem"

    def __str__(self) -> str:
        return f"`{self.option}` {self.label}"


@dataclass
class Files:
    """The rasters found. Any that had to be unpacked last as long as this object."""

    option: str
    sources: list[Source] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    _scratch: TemporaryDirectory[str] | None = None

    def add(self, path: str, label: str) -> None:
        self.sources.append(Source(path, label, self.option))

    def new_folder(self) -> Path:
        """Return an empty folder that is removed with this object."""
        self._scratch = self._scratch or TemporaryDirectory(prefix="geohex-")
        return Path(mkdtemp(dir=self._scratch.name))


def find_rasters(names: Iterable[str], option: str = "dem") -> Files:
    """Return every raster that an option names, once each and in the order given."""
    files = Files(option)
    for name in names:
        file = InputFile.parse(name)
        if name.startswith(("http://", "https://")):
            _add_url(files, name)
        elif not file.is_local:
            files.add(name, name)
        else:
            for path in local_rasters(file, option):
                if file.before:
                    files.add(str(replace(file, path=str(path))), name)
                else:
                    _add_file(files, path, str(path))
                _add_credit(files, path.parent / CREDIT_FILE)
    files.sources = list(dict.fromkeys(files.sources))
    return files


def local_rasters(file: InputFile, option: str) -> list[Path]:
    """Return the rasters and zips that a file name, a folder or a glob stands for."""
    path, holder = Path(file.path).expanduser(), f"`{option}` {file.path}"
    found = file.matches()
    if found == [path] and path.is_file():
        return found
    if not found:
        if glob.has_magic(file.path):
            raise GeohexError(f"{holder}: no file matches. Check the pattern.")
        beside = [other.name for other in path.parent.glob("*")]
        hint = did_you_mean(path.name, beside) or " Check the path."
        raise GeohexError(f"{holder}: no such file or folder.{hint}")
    names = [str(p) for top in found for p in (top.rglob("*") if top.is_dir() else [top])]
    rasters = [Path(name) for name in _rasters_among(names, holder)]
    return [raster for raster in rasters if raster.is_file()]


def _rasters_among(names: Iterable[str], holder: str) -> list[str]:
    rasters = sorted(
        name
        for name in set(names)
        if name.lower().endswith(_RASTERS) and not Path(name).name.startswith(".")
    )
    if not rasters:
        raise GeohexError(
            f"{holder} holds no raster (.tif, .hgt, .asc, .nc or the like). Name the raster."
        )
    if len(rasters) > MAX_FILES:
        raise GeohexError(
            f"{holder} holds {len(rasters):,} rasters, and the limit is {MAX_FILES:,}. "
            "Give a glob that matches those of the region."
        )
    rasters = [name for name in rasters if not _COMPANION.search(name)] or rasters
    return [name for name in rasters if not name.lower().endswith(_PICTURES)] or rasters


def _add_file(files: Files, path: Path, label: str) -> None:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        _add_zip(files, path, label)
    elif suffix in RAW_SUFFIXES and not path.with_suffix(".hdr").exists():
        files.add(described(path, f"`{files.option}` {label}", files.new_folder()), label)
    else:
        files.add(f"/vsigzip/{path}" if suffix == ".gz" else str(path), label)


def _add_zip(files: Files, path: Path, label: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in _rasters_among(archive.namelist(), f"`{files.option}` {label}"):
                if member.lower().endswith(_NEEDS_A_DISK):
                    unpacked = Path(archive.extract(member, files.new_folder()))
                    _add_file(files, unpacked, f"{label}/{member}")
                else:
                    files.add(f"/vsizip/{path}/{member}", f"{label}/{member}")
    except (zipfile.BadZipFile, OSError, RuntimeError) as error:
        raise GeohexError(
            f"`{files.option}` {label} is not a zip that can be read ({error}). Download it again."
        ) from None


def _add_url(files: Files, url: str) -> None:
    from geohex.sources.fetch.http import download, look_up

    remote = look_up(url)
    if remote is None:
        raise GeohexError(
            f"`{files.option}` {url}: the server has no such file. Check the address."
        )
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "dem"
    if remote.serves_parts and not name.lower().endswith((*_NEEDS_A_DISK, ".gz")):
        files.add(f"/vsicurl/{url}", url)
    else:
        path = files.new_folder() / name
        download(remote, path)
        _add_file(files, path, url)


def _add_credit(files: Files, path: Path) -> None:
    if path.is_file():
        credit = " ".join(read_text(path).split())
        if credit and credit not in files.credits:
            files.credits.append(credit)
