"""From what the user typed (a file, folder, glob, zip or URL) to the rasters that it holds."""

import glob
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from geohex.errors import GeohexError, did_you_mean

CREDIT_FILE = "CREDIT.txt"
MAX_FILES = 100_000

_PICTURES = (".png", ".webp", ".pngraw")
_RASTERS = (
    *(".tif", ".tiff", ".vrt", ".hgt", ".hgt.gz", ".asc", ".nc", ".nc4", ".grd", ".zip"),
    *(".dt0", ".dt1", ".dt2", ".img", ".bil", ".flt", ".dem", ".bt", ".jp2", ".sdat", ".xyz"),
    *("hdr.adf", *_PICTURES),
)
# Quality masks and pictures that ASTER, ALOS, Copernicus and others pack beside the heights.
_COMPANION = re.compile(r"[_.-](num|msk|stk|wbm|edm|flm|hem|hillshade|browse)\.\w+$", re.IGNORECASE)
_NEEDS_A_DISK = (".nc", ".nc4", ".grd", ".zip")
_SUBDATASET = re.compile(r"(netcdf|hdf5|gpkg):", re.IGNORECASE)


class Source(NamedTuple):
    """One raster: the name that GDAL opens, and the name that the user knows."""

    path: str
    label: str


@dataclass
class Files:
    """The rasters found. Any that had to be unpacked last as long as this object."""

    sources: list[Source] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    _scratch: TemporaryDirectory[str] | None = None

    def new_folder(self) -> Path:
        """Return an empty folder that is removed with this object."""
        self._scratch = self._scratch or TemporaryDirectory(prefix="geohex-")
        return Path(mkdtemp(dir=self._scratch.name))


def find_rasters(specs: Iterable[str]) -> Files:
    """Return every raster that `specs` name, once each and in the order given."""
    files = Files()
    for spec in specs:
        if spec.startswith(("http://", "https://")):
            _add_url(files, spec)
        elif not is_local(spec):
            files.sources.append(Source(spec, spec))
        else:
            for path in local_files(spec):
                _add_file(files, path, str(path))
                _add_credit(files, path.parent / CREDIT_FILE)
    files.sources = list(dict.fromkeys(files.sources))
    return files


def is_local(spec: str) -> bool:
    """Return whether `spec` is a path, and not an address or a name in GDAL's own syntax."""
    return not ("://" in spec or spec.startswith("/vsi") or _SUBDATASET.match(spec))


def local_files(spec: str) -> list[Path]:
    """Return the rasters and zips that a file name, a folder or a glob stands for."""
    path = Path(spec).expanduser()
    if path.is_file():
        return [path]
    names = [path] if path.is_dir() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    found = [Path(name) for name in names]
    if not found:
        if glob.has_magic(spec):
            raise GeohexError(f"`dem` {spec}: no file matches. Check the pattern.")
        beside = [other.name for other in path.parent.glob("*")]
        hint = did_you_mean(path.name, beside) or " Check the path."
        raise GeohexError(f"`dem` {spec}: no such file or folder.{hint}")
    names = [str(p) for top in found for p in (top.rglob("*") if top.is_dir() else [top])]
    rasters = [Path(name) for name in _rasters_among(names, spec)]
    return [raster for raster in rasters if raster.is_file()]


def _rasters_among(names: Iterable[str], holder: str) -> list[str]:
    rasters = sorted(
        name
        for name in set(names)
        if name.lower().endswith(_RASTERS) and not Path(name).name.startswith(".")
    )
    if not rasters:
        raise GeohexError(
            f"`dem` {holder} holds no raster (.tif, .hgt, .asc, .nc or the like). Name the DEM."
        )
    if len(rasters) > MAX_FILES:
        raise GeohexError(
            f"`dem` {holder} holds {len(rasters):,} rasters, and the limit is {MAX_FILES:,}. "
            "Give a glob that matches those of the region."
        )
    rasters = [name for name in rasters if not _COMPANION.search(name)] or rasters
    return [name for name in rasters if not name.lower().endswith(_PICTURES)] or rasters


def _add_file(files: Files, path: Path, label: str) -> None:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        _add_zip(files, path, label)
    else:
        files.sources.append(Source(f"/vsigzip/{path}" if suffix == ".gz" else str(path), label))


def _add_zip(files: Files, path: Path, label: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in _rasters_among(archive.namelist(), label):
                if member.lower().endswith(_NEEDS_A_DISK):
                    unpacked = Path(archive.extract(member, files.new_folder()))
                    _add_file(files, unpacked, f"{label}/{member}")
                else:
                    files.sources.append(Source(f"/vsizip/{path}/{member}", f"{label}/{member}"))
    except (zipfile.BadZipFile, OSError, RuntimeError) as error:
        raise GeohexError(
            f"`dem` {label} is not a zip that can be read ({error}). Download it again."
        ) from None


def _add_url(files: Files, url: str) -> None:
    from geohex.sources.fetch.http import download, look_up

    remote = look_up(url)
    if remote is None:
        raise GeohexError(f"`dem` {url}: the server has no such file. Check the address.")
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "dem"
    if remote.serves_parts and not name.lower().endswith((*_NEEDS_A_DISK, ".gz")):
        files.sources.append(Source(f"/vsicurl/{url}", url))
    else:
        path = files.new_folder() / name
        download(remote, path)
        _add_file(files, path, url)


def _add_credit(files: Files, path: Path) -> None:
    if path.is_file():
        credit = " ".join(path.read_text(encoding="utf-8-sig", errors="replace").split())
        if credit and credit not in files.credits:
            files.credits.append(credit)
