"""Writing an atlas, and keeping all that its user has added to an older one."""

import math
import os
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeGuard

from geopandas import GeoDataFrame
from pyproj import CRS

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.changes import count_changed_hexes, list_changes
from geohex.model.excerpts import heading_of
from geohex.model.layer_types import Layer
from geohex.model.own_work import is_own_layer, loses_own_values, own_columns, with_own_work
from geohex.model.schema import GENERATED, LAYERS
from geohex.store import catalogue, metadata, swap, tables
from geohex.store.basis import require_unchanged
from geohex.store.database import Database, has_table, in_words, quoted
from geohex.store.descriptions import describe
from geohex.store.edits import follow_crs
from geohex.store.input_copies import unpack_copies, write_copies
from geohex.store.read import StoredLayers, read_atlas
from geohex.store.relief import RELIEF, write_relief
from geohex.store.spool import Spool
from geohex.store.storable import check_names, storable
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
    atlas: Atlas
    """With the user's columns from the atlas that it replaced."""
    notes: list[str]
    """What the user should know."""
    same_grid: bool
    """It replaced an atlas with the same projection and size of hex."""


def write_geopackage(atlas: Atlas, path: Path, styling: Styling, *, force: bool) -> Written:
    """Write the file. Over an older atlas only the generated layers and our styles are replaced."""
    target, edition = path.resolve(), os.urandom(8).hex()
    unpack_copies(atlas)
    basis = atlas._basis if atlas._basis and atlas._basis.path == target else None
    stored = atlas.layers if isinstance(atlas.layers, StoredLayers) else None
    own = [name for name in atlas.layers if is_own_layer(atlas, name)]
    changed = stored.changed() if stored is not None else own
    # An atlas that was opened from this very file must be read before the file changes.
    layers = copy(atlas.layers) if isinstance(atlas.layers, Spool) else dict(atlas.layers)
    check_names(layers, "The layer")
    for name in layers:
        if (name not in own or name in changed) and not _is_spooled(layers, name):
            layers[name] = storable(name, layers[name])
    loaded = replace(atlas, layers=layers)
    written: list[Written] = []

    def revise(db: Database) -> None:
        if basis and not force:
            require_unchanged(db, basis)
            if stored is not None:
                stored.require_no_rival(db)
        if not written:
            written.append(_compare_with_old(db, loaded, target, force))
        if basis and basis.written_with:
            basis.written_with(db)
        for name in [*metadata.generated_layers(db), *_generated(written[0].atlas), *changed]:
            catalogue.drop(db, name)
        _fill(db, written[0].atlas, styling, edition)

    with in_words(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if metadata.is_atlas(target) or not swap.create(
            target, lambda db: _fill(db, loaded, styling, edition), metadata.is_atlas
        ):
            swap.revise(target, revise)
    if basis:
        basis.edition, basis.edits, basis.written_with = edition, None, None
        if stored is not None:
            stored.forget(changed)
    return written[0] if written else Written(loaded, [], same_grid=False)


def _is_spooled(layers: Mapping[str, GeoDataFrame], name: str) -> TypeGuard[Spool]:
    return isinstance(layers, Spool) and not layers.is_loaded(name)


def _compare_with_old(db: Database, atlas: Atlas, target: Path, force: bool) -> Written:
    """Take over the user's columns, and back the old atlas up if anything else of it would be lost."""
    old, same_grid = read_atlas(target), _has_same_grid(db, atlas)
    was, now = old.record, atlas.record
    is_new_map = not same_grid or was.grid != now.grid
    if not is_new_map and atlas.path != target:
        atlas = with_own_work(atlas, old)
    notes, reasons = [note for note in atlas.record.notes if note not in now.notes], []
    replaced = dict.fromkeys(metadata.generated_layers(db) + _generated(atlas))
    if edited := [name for name in replaced if metadata.holds_user_work(db, name)]:
        reasons.append(
            f"You had edited {', '.join(edited)}, which a build writes anew. "
            "Edits last if they are made in the my_ layers."
        )
    elif (is_new_map or force) and _has_edits(db):
        reasons.append("The old atlas has hexes that you marked.")
    ours = [name for name in was.made if name in old.layers and name not in edited]
    widened = [name for name in ours if tables.column_kinds(db, name).keys() - set(was.made[name])]
    for name in widened if atlas.path != target else ():
        if is_new_map or loses_own_values(atlas, old, name):
            reasons.append(f"Some rows of {name} that hold values in your own columns are gone.")
    if is_new_map:
        notes.append(f"This is a new map, in place of the atlas of {was.title} (seed {was.seed}).")
    elif was.geohex_version != now.geohex_version:
        count = count_changed_hexes(list_changes(old, atlas))
        reasons.append(
            f"This atlas was made by geohex {was.geohex_version}. With the data of "
            f"{now.geohex_version} and any new edits, {count:,} of its {len(old['hexes']):,} hexes change."
        )
    if reasons:
        notes.append(f"{' '.join(reasons)} The old atlas is kept as {_back_up(target)}.")
    return Written(atlas, notes, same_grid)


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
    return same_size and crs == heading_of(atlas, "hexes").crs


def _generated(atlas: Atlas) -> list[str]:
    names = [name for name in atlas.layers if not is_own_layer(atlas, name)]
    return [*names, RELIEF] if atlas.relief else names


def _back_up(path: Path) -> str:
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    swap.copy(path, backup)
    return backup.name


def _declared(atlas: Atlas, name: str) -> Layer | None:
    """Return what the schema says of a layer, but not of anything that is the user's own."""
    if name in GENERATED and (name not in atlas.layers or is_own_layer(atlas, name)):
        return None
    if name in atlas.record.owners_names:
        return None
    theirs = own_columns(atlas, name) if name in GENERATED else atlas.record.owners_columns(name)
    own = {column.lower() for column in theirs}
    layer = LAYERS[name]
    return replace(layer, columns={c: spec for c, spec in layer.columns.items() if c not in own})


def _fill(db: Database, atlas: Atlas, styling: Styling, edition: str) -> None:
    crs = heading_of(atlas, "hexes").crs
    catalogue.prepare(db)
    if (names := metadata.settle_owners(db)) is not None:
        atlas = replace(atlas, record=replace(atlas.record, owners_names=names))
    metadata.write_record(db, atlas.record)
    write_copies(db, atlas)
    metadata.put(db, "edition", edition)
    metadata.put(db, "crs", crs.to_wkt())
    # QGIS stacks the layers of a file in the order that it lists them, with the first on top.
    shown = [name for name in reversed(LAYERS) if LAYERS[name].shown != "on request"]
    declared = {name: _declared(atlas, name) for name in LAYERS}
    for name in [*shown, *LAYERS, *atlas.layers]:
        if name in atlas.layers and not has_table(db, name):
            layer = tables.layer_of(heading_of(atlas, name), declared.get(name))
            if _is_spooled(atlas.layers, name):
                atlas.layers.copy_to(db, name, layer)
            else:
                tables.write_table(db, name, layer, atlas[name], crs)
        elif name in LAYERS and LAYERS[name].owner == "user":
            tables.ensure_table(db, name, LAYERS[name], crs)
    if atlas.relief:
        write_relief(db, atlas.relief, styling.relief_palette)
    metadata.watch(db, _generated(atlas), atlas.record.made)
    for name in catalogue.vector_layers(db):
        if name.startswith("my_"):
            follow_crs(db, name, crs)
    write_styles(db, styling.styles_of)
    present = catalogue.vector_layers(db)
    describe(db, atlas.record, {name: spec for name in present if (spec := declared.get(name))})
