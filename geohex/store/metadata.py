"""What an atlas knows of itself: its format, its record, and which parts are as we wrote them.

The table is named as extensions of a GeoPackage are, so that GDAL and QGIS do not list it.
"""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from geohex.errors import GeohexError
from geohex.model.atlas import Record
from geohex.model.schema import FORMAT_VERSION
from geohex.store.database import Database, has_table, quoted, reading
from geohex.store.migration import NEWER_NAMES, migrated_record
from geohex.store.tables import column_kinds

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
    """Make the file an atlas of the present format."""
    db.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
    put(db, "format_version", FORMAT_VERSION)
    put(db, "record", vars(record))
    put(db, "owner's names", record.owners_names)


def read_record(db: Database) -> Record:
    """Return the record, without any fields that a later geohex has added."""
    stored = get(db, "record")
    record = Record(**{f.name: stored[f.name] for f in fields(Record) if f.name in stored})
    return replace(migrated_record(record, get(db, "format_version")), owners_names=_owners(db))


def _owners(db: Database) -> list[str]:
    """A name is free again once its owner has renamed or deleted what had it."""

    def is_there(name: str) -> bool:
        layer, _, column = name.partition(".")
        return has_table(db, layer) and column in ("", *map(str.lower, column_kinds(db, layer)))

    names = get(db, "owner's names", NEWER_NAMES if get(db, "format_version") == 1 else ())
    return [name for name in names if is_there(name)]


def settle_owners(db: Database) -> list[str] | None:
    """Note and return the owner's names, before any of ours are added. None in a new file."""
    if not has_table(db, _TABLE):
        return None
    put(db, "owner's names", names := _owners(db))
    return names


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


def require_atlas(path: Path) -> None:
    """Raise unless `path` is an atlas that we can read."""
    if not path.exists():
        raise GeohexError(f"{path}: no such file. Check the name, or make it with geohex build.")
    if not is_atlas(path):
        raise GeohexError(
            f"{path} is not a geohex atlas, or is damaged. Give a .gpkg made by geohex build."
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
