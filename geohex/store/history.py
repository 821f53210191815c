"""The steps that can be undone: each is the rows of the `my_` layers that one transaction changed.

The table is named as extensions of a GeoPackage are, so that GDAL and QGIS do not list it.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import shapely

from geohex.store import catalogue
from geohex.store.database import Database, has_table, quoted
from geohex.store.geometry import from_blobs, to_blobs
from geohex.store.tables import column_kinds, geometry_of

_TABLE = "gpkgext_geohex_history"
MOST_STEPS = 2_000
_SHAPE = ""
"""The key of a row's geometry. No column has this name."""

Row = dict[str, Any]
"""A row's values, without its NULLs."""


class Change(NamedTuple):
    """`before` is None for a row that was added, and `after` for one that was deleted."""

    layer: str
    row_id: int
    before: Row | None
    after: Row | None


@dataclass(frozen=True)
class Step:
    what: str
    changes: list[Change]
    rebuilds: bool = False
    titles: tuple[str | None, str | None] | None = None
    """The user's title before and after, if the step changed it."""
    seen: dict[str, dict[str, list[Row]]] = field(default_factory=dict)
    """By layer and `hex_id`, what the step took from hexes that a rebuild would leave as they are."""
    number: int = 0
    is_undone: bool = False

    def reversed(self) -> "Step":
        changes = [Change(c.layer, c.row_id, c.after, c.before) for c in self.changes]
        return replace(self, changes=changes, titles=self.titles and self.titles[::-1])


def rows_of(db: Database, layer: str, where: str = "1", *values: object) -> dict[int, Row]:
    """Return rows by their ids. A geometry is WKB in hexadecimal, whichever program wrote it."""
    if not has_table(db, layer):
        return {}
    names, shape_column = list(column_kinds(db, layer)), geometry_of(db, layer)[0]
    wanted = ["rowid", quoted(shape_column) if shape_column else "NULL", *map(quoted, names)]
    found = db.execute(f"SELECT {', '.join(wanted)} FROM {quoted(layer)} WHERE {where}", values)
    rows = found.fetchall()
    shapes = shapely.to_wkb(from_blobs(row[1] for row in rows), hex=True, byte_order=1)
    return {
        row[0]: {
            name: {"bytes": value.hex()} if isinstance(value, bytes) else value
            for name, value in zip((_SHAPE, *names), (shape, *row[2:]), strict=True)
            if value is not None
        }
        for row, shape in zip(rows, shapes, strict=True)
    }


def changes_since(db: Database, layer: str, old: dict[int, Row]) -> list[Change]:
    """Return how a layer differs from the rows that it had."""
    new = rows_of(db, layer)
    ids = sorted(old.keys() | new.keys())
    return [Change(layer, n, old.get(n), new.get(n)) for n in ids if old.get(n) != new.get(n)]


def first_clash(db: Database, step: Step) -> Change | None:
    """Return a change that would overwrite or delete what somebody has written since."""
    for change in step.changes:
        now = rows_of(db, change.layer, "rowid = ?", change.row_id).get(change.row_id)
        if now is not None and change.before is not None and change.after is not None:
            fits = all(now.get(name) == change.before.get(name) for name in _differing(change))
        else:
            fits = now == change.before
        if not (fits and has_table(db, change.layer)):
            return change
        if (change.after or {}).keys() - {_SHAPE, *column_kinds(db, change.layer)}:
            return change
    return None


def apply(db: Database, changes: list[Change]) -> None:
    """Make the changes. Of a row that stays, only the columns that differ are written."""
    for change in changes:
        layer = quoted(change.layer)
        if change.after is None:
            db.execute(f"DELETE FROM {layer} WHERE rowid = ?", (change.row_id,))
        elif change.before is None:
            _insert(db, change.layer, change.after, change.row_id)
        else:
            row = {name: change.after.get(name) for name in _differing(change)}
            cells = _cells(db, change.layer, row)
            db.execute(
                f"UPDATE {layer} SET {', '.join(f'{name} = ?' for name in cells)} WHERE rowid = ?",
                (*cells.values(), change.row_id),
            )
        catalogue.mark_changed(db, change.layer)


def put_back(db: Database, layer: str, hex_id: str, rows: list[Row]) -> None:
    """Make these the rows of one hex in a generated layer."""
    db.execute(f"DELETE FROM {quoted(layer)} WHERE hex_id = ?", (hex_id,))
    known = {_SHAPE, *column_kinds(db, layer)}
    for row in rows:
        _insert(db, layer, {name: row[name] for name in row.keys() & known}, None)


def _insert(db: Database, layer: str, row: Row, row_id: int | None) -> None:
    cells = {"rowid": row_id} | _cells(db, layer, row)
    slots = ", ".join("?" * len(cells))
    db.execute(
        f"INSERT INTO {quoted(layer)} ({', '.join(cells)}) VALUES ({slots})", [*cells.values()]
    )


def _differing(change: Change) -> list[str]:
    before, after = change.before or {}, change.after or {}
    return [name for name in before | after if before.get(name) != after.get(name)]


def _cells(db: Database, layer: str, row: Row) -> dict[str, Any]:
    cells = {
        quoted(name): bytes.fromhex(value["bytes"]) if isinstance(value, dict) else value
        for name, value in row.items()
        if name != _SHAPE
    }
    if _SHAPE in row:
        column, _, srs_id = geometry_of(db, layer)
        cells[quoted(column)] = to_blobs(shapely.from_wkb([row[_SHAPE]]), "GEOMETRY", srs_id)[0]
    return cells


def record(db: Database, step: Step) -> None:
    """Add a step. Those that were undone can no longer be redone."""
    db.execute(
        f"CREATE TABLE IF NOT EXISTS {_TABLE} (number INTEGER PRIMARY KEY AUTOINCREMENT, "
        "what TEXT NOT NULL, is_undone BOOLEAN NOT NULL, details TEXT NOT NULL)"
    )
    db.execute(f"DELETE FROM {_TABLE} WHERE is_undone")
    details = {name: getattr(step, name) for name in ("changes", "rebuilds", "titles", "seen")}
    added = db.execute(
        f"INSERT INTO {_TABLE} VALUES (NULL, ?, 0, ?)", (step.what, json.dumps(details))
    )
    db.execute(f"DELETE FROM {_TABLE} WHERE number + ? <= ?", (MOST_STEPS, added.lastrowid))


def next_step(db: Database, *, redo: bool) -> Step | None:
    """Return the last step that stands or, to `redo`, the first that was undone."""
    query = f"SELECT * FROM {_TABLE} WHERE is_undone = ? ORDER BY number {'' if redo else 'DESC'}"
    if not has_table(db, _TABLE) or not (row := db.execute(f"{query} LIMIT 1", (redo,)).fetchone()):
        return None
    number, what, is_undone, text = row
    details = json.loads(text)
    details["changes"] = [Change(*change) for change in details["changes"]]
    return Step(what, number=number, is_undone=bool(is_undone), **details)


def turn(db: Database, step: Step) -> None:
    """Note that a step was undone, or that an undone one was redone."""
    query = f"UPDATE {_TABLE} SET is_undone = NOT is_undone WHERE number = ?"
    db.execute(query, (step.number,))


def forget(db: Database, step: Step) -> None:
    db.execute(f"DELETE FROM {_TABLE} WHERE number = ?", (step.number,))


def listed(db: Database) -> list[tuple[str, bool]]:
    """Return what each step did and whether it is undone, the oldest first."""
    if not has_table(db, _TABLE):
        return []
    rows = db.execute(f"SELECT what, is_undone FROM {_TABLE} ORDER BY number")
    return [(what, bool(is_undone)) for what, is_undone in rows]
