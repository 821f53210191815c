"""Writing an atlas, and keeping all that its user has added to an older one."""

import math
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pyproj import CRS

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.schema import GENERATED, LAYERS
from geohex.store import catalogue, metadata, swap, tables
from geohex.store.database import Database, has_table, in_words, quoted, reading
from geohex.store.edits import follow_crs
from geohex.store.relief import RELIEF, write_relief
from geohex.store.styles import write_styles


def check_target(path: Path, force: bool) -> None:
    """Raise if an atlas could not or should not be written to `path`."""
    with in_words(path):
        if path.is_dir():
            raise GeohexError(f"{path} is a folder. Name a file, such as {path / 'atlas.gpkg'}.")
        if path.suffix.lower() != ".gpkg":
            raise GeohexError(f"{path}: an atlas is a GeoPackage. End its name with .gpkg.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not folder.is_dir():
            raise GeohexError(f"{path}: {folder} is a file, not a folder. Choose another place.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise GeohexError(f"{path} may not be written. Allow writing, or choose another place.")
        if path.exists() and not metadata.is_atlas(path) and path.stat().st_size and not force:
            raise GeohexError(
                f"{path} exists and is not a geohex atlas, or is damaged. "
                "Choose another name, or give `force` to overwrite it."
            )


class Styling(NamedTuple):
    """What a GeoPackage holds of its own appearance."""

    styles_of: Callable[[str], dict[str, str]]
    """A layer's QML documents by name, with the default first."""
    relief_palette: bytes


class Written(NamedTuple):
    notes: list[str]
    """What the user should know."""
    same_grid: bool
    """It replaced an atlas with the same projection and size of hex."""


def write_geopackage(atlas: Atlas, path: Path, styling: Styling, *, force: bool) -> Written:
    """Write the file. Over an older atlas only the generated layers and our styles are replaced."""
    target = path.resolve()
    notes: list[str] = []

    def revise(db: Database) -> None:
        replaced = list(dict.fromkeys(metadata.generated_layers(db) + _generated(atlas)))
        edited = [name for name in replaced if metadata.holds_user_work(db, name)]
        if edited and not notes:
            notes.append(
                f"You had edited {', '.join(edited)}, which a build writes anew. The old atlas is kept "
                f"as {_back_up(target)}. Edits last if they are made in the my_ layers."
            )
        elif loses_marks and not notes:
            notes.append(
                f"The old atlas, with the hexes that you marked, is kept as {_back_up(target)}."
            )
        for name in replaced:
            catalogue.drop(db, name)
        _fill(db, atlas, styling)

    with in_words(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if metadata.is_atlas(target):
            with reading(target) as db:
                old, same_grid = metadata.read_record(db), _has_same_grid(db, atlas)
                is_new_map = not same_grid or old.grid != atlas.record.grid
                loses_marks = (is_new_map or force) and _has_edits(db)
            swap.revise(target, revise)
            if is_new_map:
                notes.append(
                    f"This is a new map, in place of the atlas of {old.title} (seed {old.seed})."
                )
        else:
            same_grid = False
            swap.create(target, lambda db: _fill(db, atlas, styling))
    return Written(notes, same_grid)


def _has_edits(db: Database) -> bool:
    names = [
        name
        for (name,) in db.execute("SELECT table_name FROM gpkg_contents")
        if name.startswith("my_")
    ]
    return any(db.execute(f"SELECT 1 FROM {quoted(name)}").fetchone() for name in names)


def _has_same_grid(db: Database, atlas: Atlas) -> bool:
    crs, hex_miles = CRS(metadata.get(db, "crs")), metadata.read_record(db).grid["hex_miles"]
    same_size = math.isclose(hex_miles, atlas.record.grid["hex_miles"], rel_tol=0.1)
    return same_size and crs == atlas["hexes"].crs


def _generated(atlas: Atlas) -> list[str]:
    return [name for name in GENERATED if name in atlas.layers] + ([RELIEF] if atlas.relief else [])


def _back_up(path: Path) -> str:
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    swap.copy(path, backup)
    return backup.name


def _fill(db: Database, atlas: Atlas, styling: Styling) -> None:
    crs = atlas["hexes"].crs
    catalogue.prepare(db)
    metadata.write_record(db, atlas.record)
    metadata.put(db, "edition", os.urandom(8).hex())
    metadata.put(db, "crs", crs.to_wkt())
    # QGIS stacks the layers of a file in the order that it lists them, with the first on top.
    shown = [name for name in reversed(LAYERS) if LAYERS[name].shown != "on request"]
    for name in [*shown, *LAYERS, *atlas.layers]:
        if name in atlas.layers and not has_table(db, name):
            layer = tables.layer_of(atlas[name], LAYERS.get(name))
            tables.write_table(db, name, layer, atlas[name], crs)
        elif name in LAYERS and LAYERS[name].owner == "user":
            tables.ensure_table(db, name, LAYERS[name], crs)
    if atlas.relief:
        write_relief(db, atlas.relief, styling.relief_palette)
    metadata.watch(db, _generated(atlas))
    for name in catalogue.vector_layers(db):
        if name.startswith("my_"):
            follow_crs(db, name, crs)
    write_styles(db, styling.styles_of)
