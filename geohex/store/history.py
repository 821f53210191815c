"""The steps that can be undone: each is the rows of the `my_` layers that one transaction changed.

What a step did to the map is kept beside it, by `old_maps.py`. The table is named as extensions of a
GeoPackage are, so that GDAL and QGIS do not list it.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import shapely

from geohex.errors import GeohexError
from geohex.store import catalogue
from geohex.store.database import ChangedMeanwhileError, Database, has_table, quoted
from geohex.store.geometry import from_blobs, to_blobs
from geohex.store.tables import column_kinds, geometry_of

TABLE = "gpkgext_geohex_history"
MOST_STEPS = 2_000
_SHAPE = ""
"""The key of a row's geometry. No column has this name."""

Row = dict[str, Any]
"""A row's values, without its NULLs."""


class RowChange(NamedTuple):
    """`before` is None for a row that was added, and `after` for one that was deleted."""

    layer: str
    row_id: int
    before: Row | None
    after: Row | None


@dataclass(frozen=True)
class SavedStep:
    what: str
    changes: list[RowChange]
    rebuilds: bool = False
    titles: tuple[str | None, str | None] | None = None
    """The user's title before and after, if the step changed it."""
    seen: dict[str, dict[str, list[Row]]] = field(default_factory=dict)
    """By layer and `hex_id`, what a step of format 2 took from seen hexes. It kept no more of the map."""
    number: int = 0
    is_undone: bool = False

    def reversed(self) -> "SavedStep":
        changes = [RowChange(c.layer, c.row_id, c.after, c.before) for c in self.changes]
        return replace(self, changes=changes, titles=self.titles and self.titles[::-1])


class Turn(NamedTuple):
    """Undoing a step or, if it is undone, redoing it. To `skip` it is only to forget it."""

    step: SavedStep
    skip: bool = False

    @property
    def wanted(self) -> SavedStep:
        """The step that leads from the present to what is asked for."""
        return self.step if self.step.is_undone else self.step.reversed()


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


def changes_between(layer: str, old: dict[int, Row], new: dict[int, Row]) -> list[RowChange]:
    return [RowChange(layer, n, old.get(n), new.get(n)) for n in sorted(old.keys() | new.keys())]


def joined(changes: list[RowChange]) -> list[RowChange]:
    """Return one change for each row, from its first state to its last, if those differ."""
    whole: dict[tuple[str, int], RowChange] = {}
    for change in changes:
        whole[change[:2]] = whole.get(change[:2], change)._replace(after=change.after)
    return [change for change in whole.values() if change.before != change.after]


def _first_clash(db: Database, step: SavedStep) -> RowChange | None:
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


def _apply(db: Database, changes: list[RowChange]) -> None:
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


def put_back(db: Database, step: SavedStep) -> set[str]:
    """Give the generated layers the rows that a step took from seen hexes. Return those layers."""
    for layer, hexes in step.seen.items():
        known = {_SHAPE, *column_kinds(db, layer)}
        for hex_id, rows in hexes.items():
            db.execute(f"DELETE FROM {quoted(layer)} WHERE hex_id = ?", (hex_id,))
            for row in rows:
                _insert(db, layer, {name: row[name] for name in row.keys() & known}, None)
    return set(step.seen)


def _insert(db: Database, layer: str, row: Row, row_id: int | None) -> None:
    cells = {"rowid": row_id} | _cells(db, layer, row)
    slots = ", ".join("?" * len(cells))
    db.execute(
        f"INSERT INTO {quoted(layer)} ({', '.join(cells)}) VALUES ({slots})", [*cells.values()]
    )


def _differing(change: RowChange) -> list[str]:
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


def record(db: Database, step: SavedStep) -> int:
    """Add a step, and return its number. Those that were undone can no longer be redone."""
    columns = "what TEXT NOT NULL, is_undone BOOLEAN NOT NULL, details TEXT NOT NULL"
    catalogue.create_own_table(db, TABLE, f"number INTEGER PRIMARY KEY AUTOINCREMENT, {columns}")
    db.execute(f"DELETE FROM {TABLE} WHERE is_undone")
    details = {name: getattr(step, name) for name in ("changes", "rebuilds", "titles")}
    added = db.execute(
        f"INSERT INTO {TABLE} VALUES (NULL, ?, 0, ?)", (step.what, json.dumps(details))
    )
    db.execute(f"DELETE FROM {TABLE} WHERE number + ? <= ?", (MOST_STEPS, added.lastrowid))
    return added.lastrowid or 0


def next_step(db: Database, *, redo: bool) -> SavedStep | None:
    """Return the last step that stands or, to `redo`, the first that was undone."""
    query = f"SELECT * FROM {TABLE} WHERE is_undone = ? ORDER BY number {'' if redo else 'DESC'}"
    if not has_table(db, TABLE) or not (row := db.execute(f"{query} LIMIT 1", (redo,)).fetchone()):
        return None
    number, what, is_undone, text = row
    details = json.loads(text)
    details["changes"] = [RowChange(*change) for change in details["changes"]]
    return SavedStep(what, number=number, is_undone=bool(is_undone), **details)


def take(db: Database, turn: Turn, own_title: str | None) -> None:
    """Change the `my_` layers as a turn asks, unless that would overwrite later work."""
    step, wanted = turn.step, turn.wanted
    if next_step(db, redo=step.is_undone) != step:
        raise ChangedMeanwhileError("The atlas was changed meanwhile. Do this again.")
    if turn.skip:
        db.execute(f"DELETE FROM {TABLE} WHERE number = ?", (step.number,))
        return
    clash = _first_clash(db, wanted)
    if clash or (wanted.titles and wanted.titles[0] != own_title):
        part = f"row {clash.row_id} of {clash.layer}" if clash else "the title"
        raise GeohexError(
            f'To {"redo" if step.is_undone else "undo"} "{step.what}" would overwrite {part}, which '
            "was changed since. Give `skip` to leave this step as it is, and go on to the next."
        )
    _apply(db, wanted.changes)
    db.execute(f"UPDATE {TABLE} SET is_undone = NOT is_undone WHERE number = ?", (step.number,))


def listed(db: Database) -> list[tuple[str, bool]]:
    """Return what each step did and whether it is undone, the oldest first."""
    if not has_table(db, TABLE):
        return []
    rows = db.execute(f"SELECT what, is_undone FROM {TABLE} ORDER BY number")
    return [(what, bool(is_undone)) for what, is_undone in rows]
