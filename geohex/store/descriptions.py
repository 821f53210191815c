"""What any GIS can read of an atlas's meaning and origin: the schema and metadata extensions."""

import json
from html import escape

from geohex.model.layer_option import layer_columns
from geohex.model.layer_types import Layer
from geohex.model.record import Record
from geohex.store import catalogue, metadata
from geohex.store.database import Database
from geohex.store.relief import RELIEF
from geohex.store.tables import column_kinds

_DUBLIN_CORE = "http://purl.org/dc/terms/"
_STANDARD = "http://www.geopackage.org/spec120/#extension_"

# The standard fixes these definitions.
_TABLES = {
    ("schema", "gpkg_data_columns"): """
        table_name TEXT NOT NULL, column_name TEXT NOT NULL, name TEXT, title TEXT,
        description TEXT, mime_type TEXT, constraint_name TEXT,
        PRIMARY KEY (table_name, column_name), UNIQUE (table_name, name)""",
    ("schema", "gpkg_data_column_constraints"): """
        constraint_name TEXT NOT NULL, constraint_type TEXT NOT NULL, value TEXT, min NUMERIC,
        min_is_inclusive BOOLEAN, max NUMERIC, max_is_inclusive BOOLEAN, description TEXT,
        UNIQUE (constraint_name, constraint_type, value)""",
    ("metadata", "gpkg_metadata"): """
        id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, md_scope TEXT NOT NULL DEFAULT 'dataset',
        md_standard_uri TEXT NOT NULL, mime_type TEXT NOT NULL DEFAULT 'text/xml',
        metadata TEXT NOT NULL DEFAULT ''""",
    ("metadata", "gpkg_metadata_reference"): """
        reference_scope TEXT NOT NULL, table_name TEXT, column_name TEXT, row_id_value INTEGER,
        timestamp DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        md_file_id INTEGER NOT NULL REFERENCES gpkg_metadata(id),
        md_parent_id INTEGER REFERENCES gpkg_metadata(id)""",
}


def describe(db: Database, record: Record, layers: dict[str, Layer]) -> None:
    """Describe the layers, their columns and the atlas. What the user wrote of theirs stays."""
    _add_extensions(db)
    of_layers = {name: layer.description for name, layer in layers.items()}
    of_layers[RELIEF] = "Shaded relief, to lay over the hexes. Its values are not heights."
    db.executemany(
        "UPDATE gpkg_contents SET description = ? "
        "WHERE table_name = ? AND coalesce(description, '') = ''",
        [(text, name) for name, text in of_layers.items()],
    )
    of_columns = [
        (table, name, column.heading, column.description)
        for table, layer in layers.items()
        for name in column_kinds(db, table)
        if (column := layer.columns.get(name))
    ]
    of_columns += [
        ("hexes", column.name, column.name, column.description)
        for column in layer_columns(record.inputs.get("layer") or ())
        if column.name in record.made.get("hexes", ())
    ]
    db.executemany(
        "INSERT OR IGNORE INTO gpkg_data_columns (table_name, column_name, title, description) "
        "VALUES (?, ?, ?, ?)",
        of_columns,
    )
    # GDAL shows `name` as a column's alias. The standard allows each only once in a table.
    db.executemany(
        "UPDATE OR IGNORE gpkg_data_columns SET name = title "
        "WHERE table_name = ? AND column_name = ? AND name IS NULL",
        [row[:2] for row in of_columns],
    )
    _write_provenance(db, _dublin_core(record))


def _add_extensions(db: Database) -> None:
    for (extension, table), columns in _TABLES.items():
        catalogue.add_extension(
            db, table, columns, f"gpkg_{extension}", _STANDARD + extension, "read-write"
        )


def _write_provenance(db: Database, xml: str) -> None:
    """Replace the document that we wrote before, and no other."""
    ours = metadata.get(db, "provenance row"), _DUBLIN_CORE
    if db.execute("DELETE FROM gpkg_metadata WHERE id = ? AND md_standard_uri = ?", ours).rowcount:
        db.execute("DELETE FROM gpkg_metadata_reference WHERE md_file_id = ?", ours[:1])
    row = db.execute(
        "INSERT INTO gpkg_metadata (md_standard_uri, metadata) VALUES (?, ?)", (_DUBLIN_CORE, xml)
    ).lastrowid
    db.execute(
        "INSERT INTO gpkg_metadata_reference (reference_scope, md_file_id) VALUES ('geopackage', ?)",
        (row,),
    )
    metadata.put(db, "provenance row", row)


def _as_xml(text: str) -> str:
    return escape("".join(c if c.isprintable() else " " for c in text), quote=False)


def _dublin_core(record: Record) -> str:
    options = {name: value for name, value in record.inputs.items() if value not in (None, [])}
    terms = [
        ("title", record.title),
        ("type", "Dataset"),
        ("creator", f"geohex {record.geohex_version}"),
        *(("source", credit) for credit in record.credits),
        ("provenance", f"Options: {json.dumps(options, ensure_ascii=False)}"),
        ("provenance", f"Grid: {json.dumps(record.grid)}"),
        *(("description", note) for note in (*record.notes, *record.warnings)),
    ]
    lines = (f"  <dcterms:{term}>{_as_xml(text)}</dcterms:{term}>\n" for term, text in terms)
    return f'<metadata xmlns:dcterms="{_DUBLIN_CORE}">\n{"".join(lines)}</metadata>'
