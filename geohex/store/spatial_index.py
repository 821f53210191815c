"""The R-tree that lets QGIS draw a corner of a large layer without reading the rest."""

import struct
from itertools import count
from sqlite3 import SQLITE_ERROR

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.store.database import Database, error_code, quoted

_CELL = np.dtype([("id", ">i8"), ("box", ">f4", 4)])
_OUTWARDS = np.array([-np.inf, np.inf, -np.inf, np.inf], dtype=np.float32)
_ROOT = 1


def _pack(db: Database, name: str, ids: Ints, boxes: Floats) -> None:
    """Write the tree's nodes in SQLite's own format, which is much faster than inserting.

    Boxes are west, east, south and north. Each level is sorted into strips, then cut into nodes.
    """
    nodes = quoted(f"{name}_node")
    (node_bytes,) = db.execute(f"SELECT length(data) FROM {nodes}").fetchone()
    capacity = (node_bytes - 4) // _CELL.itemsize
    boxes = np.nextafter(boxes.astype(np.float32), _OUTWARDS)
    next_node = _ROOT + 1
    for depth in count():
        starts = np.arange(0, len(ids), capacity)
        strip = boxes[:, 0].argsort().argsort() // (capacity * int(len(starts) ** 0.5))
        order = np.lexsort((boxes[:, 2], strip))
        cells = np.empty(len(ids), _CELL)
        cells["id"], cells["box"] = ids[order], boxes[order]
        is_root = len(starts) == 1
        numbers = np.arange(len(starts)) + (_ROOT if is_root else next_node)
        for number, part in zip(numbers.tolist(), np.split(cells, starts[1:]), strict=True):
            data = struct.pack(">HH", depth * is_root, len(part)) + part.tobytes()
            db.execute(
                f"REPLACE INTO {nodes} VALUES (?, ?)", (number, data.ljust(node_bytes, b"\0"))
            )
        homes = numbers[order.argsort() // capacity]
        db.executemany(
            f"INSERT INTO {quoted(f'{name}_parent' if depth else f'{name}_rowid')} VALUES (?, ?)",
            zip(ids.tolist(), homes.tolist(), strict=True),
        )
        if is_root:
            return
        least, most = (edge.reduceat(boxes[order], starts) for edge in (np.minimum, np.maximum))
        ids, boxes, next_node = numbers, np.where(_OUTWARDS < 0, least, most), numbers[-1] + 1


def add_spatial_index(db: Database, table: str, bounds: Floats) -> None:
    """Index a new table whose row `i + 1` has `bounds[i]`: west, south, east, north, or NaN."""
    name = f"rtree_{table}_geom"
    index, layer = quoted(name), quoted(table)
    db.execute(f"CREATE VIRTUAL TABLE {index} USING rtree(id, minx, maxx, miny, maxy)")
    rows = np.flatnonzero(~np.isnan(bounds[:, 0]))
    ids, boxes = rows + 1, bounds[rows][:, [0, 2, 1, 3]]
    try:
        _pack(db, name, ids, boxes)
    except db.OperationalError as error:
        if error_code(error) != SQLITE_ERROR:
            raise
        # Some builds of SQLite keep the tables behind an index read-only.
        cells = zip(ids.tolist(), *boxes.T.tolist(), strict=True)
        db.executemany(f"INSERT INTO {index} VALUES (?, ?, ?, ?, ?)", cells)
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
