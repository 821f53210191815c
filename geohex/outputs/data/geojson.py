"""GeoJSON as RFC 7946 has it: in WGS 84, and cut at 180°."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import shapely
from geopandas import GeoDataFrame

from geohex.geo.antimeridian import polygon_on_globe
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.outputs.data.folder import write_layers
from geohex.outputs.targets import ExportOptions, Written


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    return write_layers(atlas, path, ".geojson", _save, options.master)


def _save(table: pd.DataFrame, name: str, path: Path) -> None:
    if getattr(table, "crs", None) is None:
        table = GeoDataFrame(pd.DataFrame(table), geometry=[None] * len(table), crs=LONLAT)
    elif not table.crs.is_geographic:
        table = _in_degrees(table)
    # With this option GDAL cuts lines at 180°, and winds the rings as the standard asks.
    pyogrio.write_dataframe(table, path, name, "GeoJSON", layer_options={"RFC7946": "YES"})


def _in_degrees(table: GeoDataFrame) -> GeoDataFrame:
    """Cut the polygons here, since GDAL loses the middle of one that holds a pole."""
    moved, flat = table.to_crs(LONLAT), table.geometry.to_numpy()
    shapes = moved.geometry.to_numpy().copy()
    west, _, east, _ = shapely.bounds(shapes).T
    for row in np.flatnonzero((east - west > 180) & (shapely.get_dimensions(shapes) == 2)):
        # Near a pole, a straight edge is a curve in degrees.
        parts = shapely.get_parts(shapely.segmentize(flat[row], flat[row].length / 100))
        parts = reprojected(parts, table.crs.to_wkt(), LONLAT)
        shapes[row] = shapely.union_all([polygon_on_globe(part) for part in parts])
    return moved.set_geometry(shapes, crs=LONLAT)
