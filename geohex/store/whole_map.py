"""Writing all of a map's generated layers, with their styles and descriptions."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.model.schema import LAYERS
from geohex.store import catalogue, metadata, tables
from geohex.store.database import Database, has_table
from geohex.store.descriptions import describe
from geohex.store.edits import follow_crs, stored_layer
from geohex.store.input_copies import write_copies
from geohex.store.relief import RELIEF, write_relief
from geohex.store.spool import Spool
from geohex.store.styles import write_styles
from geohex.store.taken_names import inner_names


class Styling(NamedTuple):
    """What a GeoPackage holds of its own appearance."""

    styles_of: Callable[[str], dict[str, str]]
    """A layer's QML documents by name, with the default first."""
    relief_palette: bytes


def generated_tables(atlas: Atlas) -> list[str]:
    names = [name for name in atlas.layers if name in atlas.record.made]
    return [*names, RELIEF] if atlas.relief else names


def write_map(
    db: Database, atlas: Atlas, spool: Spool | None, copies: list[Path], styling: Styling
) -> None:
    """Add each layer that the file lacks. The atlas has the file's names."""
    record, crs = atlas.record, heading_of(atlas, "hexes").crs
    catalogue.prepare(db)
    metadata.write_record(db, record)
    write_copies(db, copies)
    metadata.put(db, "crs", crs.to_wkt())
    # QGIS stacks the layers of a file in the order that it lists them, with the first on top.
    shown = [name for name in reversed(LAYERS) if LAYERS[name].shown != "on request"]
    declared = dict(stored_layer(record, name) for name in (*shown, *LAYERS))
    for name in [*declared, *atlas.layers]:
        if name in atlas.layers and not has_table(db, name):
            layer = tables.layer_of(heading_of(atlas, name), declared.get(name))
            if spool and not atlas.layers.is_loaded(name):
                spool.copy_to(db, name, layer)
            else:
                tables.write_table(db, name, layer, atlas[name], crs)
        elif name in declared and declared[name].owner == "user":
            tables.ensure_table(db, name, declared[name], crs)
    if atlas.relief:
        write_relief(db, atlas.relief, styling.relief_palette)
    metadata.watch(db, generated_tables(atlas), record.made)
    present = catalogue.vector_layers(db)
    for name in present:
        if name.startswith("my_"):
            follow_crs(db, name, crs)
    write_styles(db, lambda name: styling.styles_of(inner_names(record).get(name, name)))
    describe(db, record, {name: declared[name] for name in present if name in declared})
