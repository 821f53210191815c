"""The QGIS project beside an atlas. Once the user has saved it, it is theirs."""

import hashlib
import zipfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from geohex.core.drafts import draft_of


def _seal(content: bytes) -> bytes:
    return b"geohex " + hashlib.sha256(content).hexdigest().encode()


def _is_ours_to_write(path: Path) -> bool:
    """Tell whether there is no such file, or one exactly as we wrote it."""
    try:
        with zipfile.ZipFile(path) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist())
            return archive.comment == _seal(content)
    except FileNotFoundError:
        return True
    except (OSError, zipfile.BadZipFile):
        return False


def _write(path: Path, files: Mapping[str, bytes]) -> None:
    with draft_of(path) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
            archive.comment = _seal(b"".join(files.values()))
        draft.replace(path)


def write_project(atlas_path: Path, files: Mapping[str, bytes], *, old_one_fits: bool) -> list[str]:
    """Write the project, unless the user has saved their own. Return what they should know.

    A project fixes the coordinate system and the scales of its layers. If those have changed,
    `old_one_fits` is false, and a new project goes beside the user's.
    """
    path = atlas_path.with_suffix(".qgz")
    if _is_ours_to_write(path):
        _write(path, files)
        return []
    if old_one_fits:
        return [f"Your own {path.name} is kept as it is. Delete it to get a new one next time."]
    names = (path.with_stem(f"{path.stem}.new-{number}") for number in count(1))
    fresh = next(name for name in names if _is_ours_to_write(name))
    _write(fresh, files)
    return [f"Your own {path.name} is kept, but may not fit this atlas's grid. Open {fresh.name}."]
