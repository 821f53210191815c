"""What an atlas knows of itself: its format, its record, and which parts are as we wrote them.

The table is named as extensions of a GeoPackage are, so that GDAL and QGIS do not list it.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from geohex.errors import GeohexError
from geohex.model.record import Record
from geohex.model.schema import FORMAT_VERSION, LAYERS
from geohex.store import catalogue
from geohex.store.database import Database, has_table, quoted, reading
from geohex.store.migration import migrated_record, my_columns
from geohex.store.tables import column_kinds
from geohex.store.taken_names import OURS

_TABLE = "gpkgext_geohex"
_EVENTS = ("insert", "update", "delete")


def get(db: Database, key: str, default: Any = None) -> Any:
    """Return the value that was put under `key`."""
    row = db.execute(f"SELECT value FROM {_TABLE} WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else default


def put(db: Database, key: str, value: Any) -> None:
    """Keep a JSON value."""
    db.execute(f"REPLACE INTO {_TABLE} VALUES (?, ?)", (key, json.dumps(value)))


def write_record(db: Database, record: Record) -> None:
    """Make the file an atlas of the present format. The record has the file's names."""
    catalogue.create_own_table(db, _TABLE, "key TEXT PRIMARY KEY, value TEXT NOT NULL")
    put(db, "format_version", FORMAT_VERSION)
    put(db, "record", vars(record))
    put(db, "owner's names", [name.lower() for name in record.taken if name.startswith("my_")])


def read_record(db: Database) -> Record:
    """Return the record in today's form, with the file's names."""
    record = migrated_record(get(db, "record"), get(db, "format_version"))
    return replace(record, taken=_taken(db, record.made))


def _taken(db: Database, made: dict[str, list[str]]) -> list[str]:
    """Return the names of ours that the owner has used, or had when we stored ours under another."""
    noted, version = get(db, "owner's names"), get(db, "format_version")
    # A program that noted the owner's names has added its own, whatever the format says.
    version = version if noted is None else max(version, 2)
    tables, taken = {table.lower(): table for table in catalogue.vector_layers(db)}, []
    for name, layer in LAYERS.items():
        is_made = layer.owner == "build"
        ours = made.get(name, ()) if is_made else my_columns(name, version)
        if name + OURS in tables or (name in tables and (not ours or name in (noted or ()))):
            taken.append(tables.get(name, name))
        elif name in tables:
            columns = {column.lower(): column for column in column_kinds(db, name)}
            for column in layer.columns:
                is_theirs = column in columns and (
                    column not in ours or f"{name}.{column}" in (noted or ())
                )
                # A generated layer may have been written with our newer columns, empty.
                if is_theirs and is_made and columns[column] == column:
                    query = f"SELECT 1 FROM {name} WHERE {quoted(column)} IS NOT NULL"
                    is_theirs = bool(db.execute(query).fetchone())
                if is_theirs or column + OURS in columns:
                    taken.append(f"{name}.{columns.get(column, column)}")
    return taken


def is_atlas(path: Path) -> bool:
    """Tell whether geohex wrote this file. Raise if its format is too new to touch."""
    if not path.is_file():
        return False
    with reading(path) as db:
        try:
            version = get(db, "format_version") if has_table(db, _TABLE) else None
        except db.OperationalError:
            raise
        except db.DatabaseError:
            return False
    if version is not None and version > FORMAT_VERSION:
        raise GeohexError(
            f"{path} is in atlas format {version}, and this geohex knows up to format "
            f"{FORMAT_VERSION}. Upgrade geohex."
        )
    return version is not None


def require_atlas(path: Path, named: Path | None = None) -> None:
    """Raise unless `path` is an atlas that we can read. The user may know it as `named`."""
    named = named or path
    if not path.exists():
        raise GeohexError(
            f"{named}: no such file.", "Check the name, or make it with geohex build."
        )
    if not is_atlas(path):
        raise GeohexError(
            f"{named} is not a geohex atlas, or is damaged.", "Give a .gpkg made by geohex build."
        )


def _triggers(table: str) -> list[str]:
    return [f"geohex_watch_{table}_{event}" for event in _EVENTS]


def watch(db: Database, tables: list[str], made: dict[str, list[str]]) -> None:
    """Record these as the generated layers, and have SQLite note any later edit to their `made` columns."""
    put(db, "generated", {table: column_kinds(db, table) for table in tables})
    for table in tables:
        put(db, f"edited {table}", False)
        key = f"edited {table}".replace("'", "''")
        for event, trigger in zip(_EVENTS, _triggers(table), strict=True):
            # A layer that the user renamed takes its triggers along.
            db.execute(f"DROP TRIGGER IF EXISTS {quoted(trigger)}")
            if event == "update" and table in made:
                event += " OF " + ", ".join(map(quoted, [*made[table], "geom"]))
            db.execute(
                f"CREATE TRIGGER {quoted(trigger)} AFTER {event} ON {quoted(table)} "
                f"BEGIN UPDATE {_TABLE} SET value = 'true' WHERE key = '{key}'; END"
            )


def generated_layers(db: Database) -> list[str]:
    """Return the layers that the last write made."""
    return list(get(db, "generated", {}))


def holds_user_work(db: Database, table: str) -> bool:
    """Tell whether a table exists, and anything that the last write put in it has been changed."""
    if not has_table(db, table):
        return False
    query = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?"
    triggers = {name for (name,) in db.execute(query, (table,))}
    return (
        not triggers.issuperset(_triggers(table))
        or get(db, f"edited {table}", True)
        or not get(db, "generated", {}).get(table, {}).items() <= column_kinds(db, table).items()
    )
