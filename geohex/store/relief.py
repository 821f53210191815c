"""Shaded relief as a tiled raster layer.

The tiles are PNGs whose pixels are the relief's own bytes and whose palette is shadow and light
with transparency. So the layer needs no style, which older QGIS would not load for a raster.
"""

from io import BytesIO

import numpy as np
from PIL import Image
from pyproj import CRS

from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.store import catalogue
from geohex.store.database import Database, has_table

RELIEF = "relief"
_TILE_PX = 256


def write_relief(db: Database, relief: Raster, palette: bytes) -> None:
    """Add the layer. `palette` is the RGBA colour of each byte."""
    srs_id = catalogue.srs_id_of(db, CRS(relief.crs))
    down, across = (-(-size // _TILE_PX) for size in relief.values.shape)
    tile_size = _TILE_PX * relief.pixel
    south, east = relief.north - down * tile_size, relief.west + across * tile_size
    catalogue.register(db, RELIEF, "tiles", srs_id)
    catalogue.mark_changed(db, RELIEF, [float(side) for side in relief.bounds])
    db.execute(
        "INSERT INTO gpkg_tile_matrix_set VALUES (?, ?, ?, ?, ?, ?)",
        (RELIEF, srs_id, *map(float, (relief.west, south, east, relief.north))),
    )
    db.execute(
        "INSERT INTO gpkg_tile_matrix VALUES (?, 0, ?, ?, ?, ?, ?, ?)",
        (RELIEF, across, down, _TILE_PX, _TILE_PX, float(relief.pixel), float(relief.pixel)),
    )
    db.execute(
        f"CREATE TABLE {RELIEF} (id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, "
        "zoom_level INTEGER NOT NULL, tile_column INTEGER NOT NULL, tile_row INTEGER NOT NULL, "
        "tile_data BLOB NOT NULL, UNIQUE (zoom_level, tile_column, tile_row))"
    )
    whole = Image.fromarray(relief.values.astype(np.uint8))
    for row, column in np.ndindex(down, across):
        left, top = column * _TILE_PX, row * _TILE_PX
        tile = whole.crop((left, top, left + _TILE_PX, top + _TILE_PX))
        tile.putpalette(palette, "RGBA")
        tile.save(png := BytesIO(), "PNG", compress_level=1)
        db.execute(f"INSERT INTO {RELIEF} VALUES (NULL, 0, ?, ?, ?)", (column, row, png.getvalue()))


def read_relief(db: Database) -> Raster | None:
    """Return the layer as it was written, if there is one."""
    if not has_table(db, RELIEF):
        return None
    # Overviews that the user has added take the lower zoom levels.
    west, south, east, north, pixel, zoom = db.execute(
        "SELECT min_x, min_y, max_x, max_y, pixel_x_size, max(zoom_level) FROM gpkg_contents "
        "JOIN gpkg_tile_matrix USING (table_name) WHERE table_name = ?",
        (RELIEF,),
    ).fetchone()
    whole = Image.new("P", (round((east - west) / pixel), round((north - south) / pixel)))
    query = f"SELECT tile_column, tile_row, tile_data FROM {RELIEF} WHERE zoom_level = ?"
    for column, row, png in db.execute(query, (zoom,)):
        whole.paste(Image.open(BytesIO(png)), (column * _TILE_PX, row * _TILE_PX))
    crs = catalogue.crs_of(db, RELIEF)
    crs_text = crs.to_wkt() if crs and crs.is_projected else LONLAT
    return Raster(np.array(whole), west, north, pixel, crs_text)
