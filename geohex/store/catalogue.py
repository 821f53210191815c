"""The tables in which a GeoPackage 1.3 lists its layers and coordinate systems.

We write SQLite ourselves because GDAL cannot swap many layers in one transaction.
"""

from collections.abc import Sequence

from pyproj import CRS

from geohex.geo.sphere import LONLAT
from geohex.store.database import Database, has_table, quoted

_FIRST_CUSTOM_SRS_ID = 100_000
# The standard wants a definition to be an address, or a text that begins so.
_OUR_EXTENSION = "Extension Title: geohex atlas. What geohex needs to edit and rebuild the layers."
_NOW = "strftime('%Y-%m-%dT%H:%M:%fZ','now')"

# The standard fixes these definitions.
_TABLES = f"""
CREATE TABLE gpkg_spatial_ref_sys (
    srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
    organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
CREATE TABLE gpkg_contents (
    table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
    description TEXT DEFAULT '', last_change DATETIME NOT NULL DEFAULT ({_NOW}),
    min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
    srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
CREATE TABLE gpkg_geometry_columns (
    table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
    column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
    srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
    z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
CREATE TABLE gpkg_tile_matrix_set (
    table_name TEXT NOT NULL PRIMARY KEY REFERENCES gpkg_contents(table_name),
    srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
    min_x DOUBLE NOT NULL, min_y DOUBLE NOT NULL, max_x DOUBLE NOT NULL, max_y DOUBLE NOT NULL);
CREATE TABLE gpkg_tile_matrix (
    table_name TEXT NOT NULL REFERENCES gpkg_contents(table_name), zoom_level INTEGER NOT NULL,
    matrix_width INTEGER NOT NULL, matrix_height INTEGER NOT NULL,
    tile_width INTEGER NOT NULL, tile_height INTEGER NOT NULL,
    pixel_x_size DOUBLE NOT NULL, pixel_y_size DOUBLE NOT NULL,
    PRIMARY KEY (table_name, zoom_level));
CREATE TABLE gpkg_extensions (
    table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL, definition TEXT NOT NULL,
    scope TEXT NOT NULL, UNIQUE (table_name, column_name, extension_name))
"""
_LISTS_OF_LAYERS = (
    *("gpkg_geometry_columns", "gpkg_tile_matrix", "gpkg_tile_matrix_set", "gpkg_extensions"),
    *("gpkg_data_columns", "gpkg_metadata_reference", "gpkg_ogr_contents", "gpkg_contents"),
)


def prepare(db: Database) -> None:
    """Make the database a GeoPackage, adding whatever it lacks."""
    db.execute(f"PRAGMA application_id = {int.from_bytes(b'GPKG')}")
    if not db.execute("PRAGMA user_version").fetchone()[0]:
        db.execute("PRAGMA user_version = 10300")
    for statement in _TABLES.split(";"):
        db.execute(statement.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS"))
    _add_srs(db, "Undefined Cartesian SRS", -1, "NONE", "undefined")
    _add_srs(db, "Undefined geographic SRS", 0, "NONE", "undefined")
    _add_srs(db, "WGS 84", 4326, "EPSG", CRS(LONLAT).to_wkt("WKT1_GDAL"))


def _add_srs(db: Database, name: str, srs_id: int, organization: str, wkt: str) -> None:
    db.execute(
        "INSERT OR IGNORE INTO gpkg_spatial_ref_sys (srs_name, srs_id, organization, "
        "organization_coordsys_id, definition) VALUES (?, ?, ?, ?, ?)",
        (name, srs_id, organization, srs_id, wkt),
    )


def srs_id_of(db: Database, crs: CRS) -> int:
    """Return the file's number for a coordinate system, adding it if it is new."""
    wkt = crs.to_wkt("WKT1_GDAL")
    known = dict(db.execute("SELECT definition, srs_id FROM gpkg_spatial_ref_sys"))
    if wkt in known:
        return known[wkt]
    if crs.is_geographic and crs.equals(LONLAT, ignore_axis_order=True):
        return 4326
    (last,) = db.execute("SELECT max(srs_id) FROM gpkg_spatial_ref_sys").fetchone()
    srs_id = max(last + 1, _FIRST_CUSTOM_SRS_ID)
    _add_srs(db, crs.name, srs_id, "NONE", wkt)
    return srs_id


def crs_of(db: Database, table: str) -> CRS | None:
    """Return a layer's coordinate system, if it has one."""
    row = db.execute(
        "SELECT srs_id, definition FROM gpkg_contents JOIN gpkg_spatial_ref_sys USING (srs_id) "
        "WHERE table_name = ?",
        (table,),
    ).fetchone()
    if row is None or row[1] == "undefined":
        return None
    return CRS(LONLAT if row[0] == 4326 else row[1])


def register(db: Database, table: str, data_type: str, srs_id: int | None = None) -> None:
    """List a table as a layer of `features`, `attributes` or `tiles`."""
    db.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, srs_id) "
        "VALUES (?, ?, (SELECT ? EXCEPT SELECT identifier FROM gpkg_contents), ?)",
        (table, data_type, table, srs_id),
    )


def create_own_table(db: Database, table: str, columns: str) -> None:
    """Make one of our `gpkgext_geohex` tables, if it is not there, and list it as an extension."""
    add_extension(db, table, columns, "geohex_atlas", _OUR_EXTENSION, "write-only")


def add_extension(
    db: Database, table: str, columns: str, name: str, definition: str, scope: str
) -> None:
    """Make a table of an extension and list it, unless that has been done."""
    db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    db.execute(
        "INSERT INTO gpkg_extensions SELECT ?1, NULL, ?2, ?3, ?4 WHERE NOT EXISTS "
        "(SELECT 1 FROM gpkg_extensions WHERE table_name = ?1 AND extension_name = ?2)",
        (table, name, definition, scope),
    )


def mark_changed(db: Database, table: str, bounds: Sequence[float] | None = None) -> None:
    """Note a layer's new extent. Readers work out one that is not given."""
    db.execute(
        f"UPDATE gpkg_contents SET min_x = ?, min_y = ?, max_x = ?, max_y = ?, last_change = {_NOW}"
        " WHERE table_name = ?",
        (*(bounds or (None,) * 4), table),
    )


def vector_layers(db: Database, schema: str = "main") -> list[str]:
    """Return the names of the layers and plain tables."""
    rows = db.execute(
        f"SELECT table_name FROM {schema}.gpkg_contents WHERE data_type IN ('features', 'attributes') "
        "AND table_name != 'layer_styles' ORDER BY rowid"
    )
    return [name for (name,) in rows]


def drop(db: Database, table: str) -> None:
    """Remove a layer, its spatial index and every mention of it."""
    for name in (table, f"rtree_{table}_geom"):
        db.execute(f"DROP TABLE IF EXISTS {quoted(name)}")
    for listing in _LISTS_OF_LAYERS:
        if has_table(db, listing):
            db.execute(f"DELETE FROM {listing} WHERE table_name = ? COLLATE NOCASE", (table,))
