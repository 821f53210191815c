"""The R-tree that lets QGIS draw a corner of a large layer without reading the rest."""

import struct

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.store.database import Database, quoted

_CELL = np.dtype([("id", ">i8"), ("box", ">f4", 4)])
"""One entry of a node, as SQLite stores it. A box is W, E, S and N."""
_ROOT = 1


def add_spatial_index(db: Database, table: str, bounds: Floats) -> None:
    """Index a new table whose row `i + 1` has `bounds[i]`: W, S, E and N, or NaN."""
    name = f"rtree_{table}_geom"
    index, layer = quoted(name), quoted(table)
    db.execute(f"CREATE VIRTUAL TABLE {index} USING rtree(id, minx, maxx, miny, maxy)")
    rows = np.flatnonzero(~np.isnan(bounds[:, 0]))
    boxes = bounds.astype(np.float32)[rows][:, [0, 2, 1, 3]]
    boxes = np.nextafter(boxes, np.array([-np.inf, np.inf] * 2, np.float32))
    try:
        _pack_tree(db, name, rows + 1, boxes)
    except db.OperationalError as error:
        if "may not be modified" not in str(error):  # Apple's SQLite guards the nodes.
            raise
        entries = zip((rows + 1).tolist(), *boxes.T.tolist(), strict=True)
        db.executemany(f"INSERT INTO {index} VALUES (?, ?, ?, ?, ?)", entries)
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


def _pack_tree(db: Database, name: str, ids: Ints, boxes: Floats) -> None:
    """Write the nodes from the leaves up, as GDAL does. It is ten times as fast as inserting rows."""
    nodes, homes, parents = (quoted(f"{name}_{part}") for part in ("node", "rowid", "parent"))
    (size,) = db.execute(f"SELECT length(data) FROM {nodes}").fetchone()
    room, depth, last = (size - 4) // _CELL.itemsize, 0, _ROOT
    while len(ids):
        order, starts = _tiled(boxes, room), np.arange(0, len(ids), room)
        cells = np.empty(len(ids), _CELL)
        cells["id"], cells["box"] = ids[order], boxes[order]
        is_root = len(starts) == 1
        numbers = np.array([_ROOT]) if is_root else last + 1 + np.arange(len(starts))
        blobs = (
            (struct.pack(">HH", depth * is_root, len(part)) + part.tobytes()).ljust(size, b"\0")
            for part in np.split(cells, starts[1:])
        )
        db.executemany(
            f"REPLACE INTO {nodes} VALUES (?, ?)", zip(numbers.tolist(), blobs, strict=True)
        )
        home = np.empty(len(ids), np.int64)
        home[order] = numbers[np.arange(len(ids)) // room]
        db.executemany(
            f"INSERT INTO {parents if depth else homes} VALUES (?, ?)",
            zip(map(int, ids), map(int, home), strict=True),
        )
        if is_root:
            return
        low, high = (f.reduceat(boxes[order], starts) for f in (np.minimum, np.maximum))
        ids, boxes = numbers, np.where([True, False] * 2, low, high)
        depth, last = depth + 1, numbers[-1]


def _tiled(boxes: Floats, room: int) -> Ints:
    """Return an order in which each `room` boxes lie close together (Leutenegger et al. 1997)."""
    strip = np.empty(len(boxes), np.intp)
    per_strip = room * int(np.ceil(np.sqrt(len(boxes) / room)))
    strip[np.argsort(boxes[:, 0], kind="stable")] = np.arange(len(boxes)) // per_strip
    return np.lexsort((boxes[:, 2], strip))
