"""The `my_` layers, which belong to the user: a rebuild reads them and never changes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from geohex.errors import GeohexError
from geohex.model.schema import LAYERS
from geohex.store import catalogue, metadata, tables
from geohex.store.database import Database, in_words, quoted, transaction, writing


def append_rows(path: Path, name: str, rows: pd.DataFrame) -> None:
    """Add rows to a `my_` layer. Geometry may be in any CRS; columns left out are NULL.

    Like its two siblings, this is one transaction, and is safe while QGIS has the atlas open.
    """
    with _editing(path, name, rows) as db:
        tables.insert_rows(db, name, rows)


def replace_rows(path: Path, name: str, rows: pd.DataFrame) -> None:
    """Make `rows` the whole of a `my_` layer."""
    with _editing(path, name, rows) as db:
        db.execute(f"DELETE FROM {quoted(name)}")
        tables.insert_rows(db, name, rows)


def update_rows(path: Path, name: str, rows: pd.DataFrame) -> None:
    """Set the columns of `rows` in the rows that its index names, as `read_atlas` indexed them."""
    with _editing(path, name, rows) as db:
        if tables.overwrite_rows(db, name, rows) != len(rows):
            raise GeohexError(f"{path}: a row of {name} was deleted meanwhile. Try again.")


@contextmanager
def _editing(path: Path, name: str, rows: pd.DataFrame) -> Iterator[Database]:
    layer = LAYERS[name]
    if layer.owner == "build":
        raise ValueError(f"Only my_ layers are edited in place, not {name!r}")
    for column in rows.columns.difference([*layer.columns, "geometry"]):
        raise KeyError(f"The layer {name} has no column {column!r}. Declare it in model/schema.py.")
    metadata.require_atlas(path)
    with in_words(path), writing(path) as db, transaction(db):
        tables.ensure_table(db, name, layer, CRS(metadata.get(db, "crs")))
        yield db
        catalogue.mark_changed(db, name)


def follow_crs(db: Database, name: str, crs: CRS) -> None:
    """Move a layer into the atlas's coordinate system, unless that would lose any of it."""
    _, geometry, old_srs_id = tables.geometry_of(db, name)
    srs_id = catalogue.srs_id_of(db, crs)
    if not geometry or old_srs_id == srs_id or not catalogue.crs_of(db, name):
        return
    flat = "SELECT 1 FROM gpkg_geometry_columns WHERE table_name = ? AND NOT z AND NOT m"
    straight = geometry.upper() in shapely.GeometryType.__members__
    if not (straight and db.execute(flat, (name,)).fetchone()):
        return
    frame = tables.read_table(db, name)
    moved = frame.loc[frame.geometry.notna(), ["geometry"]].to_crs(crs)
    if not np.isfinite(shapely.get_coordinates(moved.geometry)).all():
        return
    for listing in ("gpkg_contents", "gpkg_geometry_columns"):
        db.execute(f"UPDATE {listing} SET srs_id = ? WHERE table_name = ?", (srs_id, name))
    tables.overwrite_rows(db, name, moved)
    catalogue.mark_changed(db, name)
