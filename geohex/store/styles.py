"""The `layer_styles` table, from which QGIS styles a layer as it loads it."""

import hashlib
from collections.abc import Callable

from geohex.store import catalogue, metadata, tables
from geohex.store.database import Database, has_table

_CREATE = """
CREATE TABLE layer_styles (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT(256),
    f_table_schema TEXT(256), f_table_name TEXT(256), f_geometry_column TEXT(256),
    styleName TEXT(30), styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT,
    owner TEXT(30), ui TEXT(30),
    update_time DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')))
"""
_INSERT = """
INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column,
    styleName, styleQML, styleSLD, useAsDefault, description, owner)
VALUES ('', '', ?, ?, ?, ?, '', ?, 'Made by geohex', 'geohex')
"""


def _digest(qml: str | None) -> str:
    return hashlib.sha256(str(qml).encode()).hexdigest()[:16]


def write_styles(db: Database, styles_of: Callable[[str], dict[str, str]]) -> None:
    """Renew our styles. Those that the user added or changed stay, as does their default."""
    if not has_table(db, "layer_styles"):
        db.execute(_CREATE)
        catalogue.register(db, "layer_styles", "attributes")
    ours = metadata.get(db, "styles", [])
    defaults, theirs = {}, set()
    query = "SELECT id, f_table_name, styleName, styleQML, useAsDefault FROM layer_styles"
    for row_id, layer, name, qml, is_default in db.execute(query).fetchall():
        if is_default:
            defaults[layer] = name
        if [layer, name, _digest(qml)] in ours:
            db.execute("DELETE FROM layer_styles WHERE id = ?", (row_id,))
        else:
            theirs.add((layer, name))

    written = []
    for layer in catalogue.vector_layers(db):
        styles, shape_column = styles_of(layer), tables.geometry_of(db, layer)[0]
        default = defaults.get(layer)
        if default not in styles and (layer, default) not in theirs:
            default = next(iter(styles), None)
        for name, qml in styles.items():
            if (layer, name) not in theirs:
                db.execute(_INSERT, (layer, shape_column, name, qml, name == default))
                written.append([layer, name, _digest(qml)])
    metadata.put(db, "styles", written)
