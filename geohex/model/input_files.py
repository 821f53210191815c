"""An input file: how it is named, found, moved with its atlas and fingerprinted."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Self

LAYER_MARK = "|layername="
"""How QGIS, too, names one layer of a file."""

_FORMS = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        r'(\w{2,}:(?:\w+:)?")([^"]+)(".*)',  # NETCDF:"relief.nc":bed
        r"((?:netcdf|hdf5|gpkg|zarr):)(.+)(:/*[^:\\]+(?<!\.nc)(?<!\.gpkg))",  # GPKG:maps.gpkg:dem
        r"((?:netcdf|hdf5|gpkg|zarr|gtiff_dir:\d+):)(.+)()",  # GTIFF_DIR:2:dem.tif
        rf"()(.*?)({re.escape(LAYER_MARK)}.*|)",  # world.gpkg|layername=roads, or a plain path
    )
]
_SIDE_FILES = (".prj", ".hdr", ".tfw", ".pgw", ".wld", ".msk", ".aux.xml", ".dbf", ".cpg", "-wal")


@dataclass(frozen=True)
class InputFile:
    """A file, folder, glob or URL, with the text round it that names one part of it."""

    before: str
    path: str
    after: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Find the path in what the user typed.

        >>> InputFile.parse('NETCDF:"C:/maps/relief.nc":bed').path
        'C:/maps/relief.nc'
        """
        return cls(*next(found for form in _FORMS if (found := form.fullmatch(text))).groups())

    def __str__(self) -> str:
        return self.before + self.path + self.after

    @property
    def is_local(self) -> bool:
        """Whether it is on a disk, and not behind an address or in GDAL's virtual file system."""
        return not ("://" in self.path or self.path.startswith("/vsi"))

    def matches(self) -> list[Path]:
        """Return the files and folders that it names on this machine."""
        path = Path(self.path).expanduser()
        if os.path.exists(path):  # noqa: PTH110 (Path.exists raises if the name is too long)
            return [path]
        return sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207

    def relative_to(self, folder: Path) -> Self:
        """Return it with a relative path taken from `folder`."""
        if not self.is_local or PureWindowsPath(self.path).drive:
            return self
        return replace(self, path=os.path.normpath(folder / Path(self.path).expanduser()))

    def looked_for_in(self, folder: Path) -> Self:
        """Return it as it is or, if it has moved, where it lies under `folder`.

        The path may come from any system. C:\\maps\\tiles\\*.tif is looked for as maps/tiles/*.tif,
        then as tiles/*.tif, and then as *.tif.
        """
        if not self.is_local or self.matches():
            return self
        old = PureWindowsPath(self.path)
        parts = old.parts[1:] if old.anchor else old.parts
        for first in range(len(parts)):
            moved = replace(self, path=str(folder.absolute().joinpath(*parts[first:])))
            if moved.matches():
                return moved
        return self


def fingerprints(files: Iterable[Path]) -> list[tuple[str, int, int]]:
    """Return the path, size and time of each file and of its side files, such as a .prj."""
    paths = [
        path
        for file in files
        for path in (
            file,
            *(file.with_name(name + end) for name in (file.stem, file.name) for end in _SIDE_FILES),
        )
    ]
    return [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()]
