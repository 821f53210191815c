"""The R-tree that lets QGIS draw a corner of a large layer without reading the rest."""

import numpy as np

from geohex.core.units import Floats
from geohex.store.database import Database, quoted


def insert_boxes(db: Database, index: str, bounds: Floats) -> None:
    """Fill the index of a new table whose row `i + 1` has `bounds[i]`: W, S, E and N, or NaN."""
    rows = np.flatnonzero(~np.isnan(bounds[:, 0]))
    west, south, east, north = bounds[rows].T.tolist()
    boxes = zip((rows + 1).tolist(), west, east, south, north, strict=True)
    db.executemany(f"INSERT INTO {index} VALUES (?, ?, ?, ?, ?)", boxes)


def add_spatial_index(db: Database, table: str) -> str:
    """Give a table an empty index, for the boxes of the rows that it has. Return its name as SQL."""
    name = f"rtree_{table}_geom"
    index, layer = quoted(name), quoted(table)
    db.execute(f"CREATE VIRTUAL TABLE {index} USING rtree(id, minx, maxx, miny, maxy)")
    db.execute(
        "INSERT INTO gpkg_extensions VALUES (?, 'geom', 'gpkg_rtree_index', "
        "'http://www.geopackage.org/spec120/#extension_rtree', 'write-only')",
        (table,),
    )

    # The standard names the triggers that keep the index true when a row is edited.
    add = (
        f"INSERT OR REPLACE INTO {index} VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), "
        "ST_MinY(NEW.geom), ST_MaxY(NEW.geom));"
    )
    remove = f"DELETE FROM {index} WHERE id = OLD.fid;"
    remove_both = f"DELETE FROM {index} WHERE id IN (OLD.fid, NEW.fid);"
    drawn = "(NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))"
    triggers = {
        "insert": ("INSERT", drawn, add),
        "update1": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND {drawn}", add),
        "update2": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND NOT {drawn}", remove),
        "update3": ("UPDATE", f"OLD.fid != NEW.fid AND {drawn}", remove + add),
        "update4": ("UPDATE", f"OLD.fid != NEW.fid AND NOT {drawn}", remove_both),
        "delete": ("DELETE", "OLD.geom NOT NULL", remove),
    }
    for ending, (event, condition, action) in triggers.items():
        db.execute(
            f"CREATE TRIGGER {quoted(f'{name}_{ending}')} AFTER {event} ON {layer} "
            f"WHEN {condition} BEGIN {action} END"
        )
    return index
