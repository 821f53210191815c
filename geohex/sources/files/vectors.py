"""Any vector file that GDAL reads, in longitude and latitude."""

import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely

from geohex.core.text import existing, read_text
from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.sphere import LONLAT
from geohex.sources.files.table import check_rows, parse_table, plain_heading

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".psv", "")
WKT_HEADINGS = ("wkt", "geometry", "geom", "wktgeom")
LAYER_MARK = "|layername="
"""How QGIS, too, names one layer of a file."""

_KINDS = {"Point": "points", "LineString": "lines", "Polygon": "polygons"}


def is_table(path: str | Path) -> bool:
    """Return whether `path` is delimited text."""
    return Path(path).suffix.lower() in TABLE_SUFFIXES and not Path(path).is_dir()


def read_features(path: str | Path, kind: str) -> "GeoDataFrame":
    """Return a file's features. Of several layers, take the one of `kind`, such as "Point"."""
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    name, _, wanted = str(path).partition(LAYER_MARK)
    source: Path | bytes = existing(name)
    if is_table(name):
        return _in_degrees(_read_wkt(name), path)
    if name.lower().endswith((".json", ".geojson")):
        source = read_text(name).encode()
    try:
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always")
            layer = _choose_layer(source, name, wanted, kind)
            check_rows(pyogrio.read_info(source, layer=layer)["features"], name)
            features = pyogrio.read_dataframe(source, layer=layer, force_2d=True, on_invalid="fix")
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        if name.lower().endswith(".shp"):
            cure = "Keep its .shx, .dbf and .prj files beside it."
        else:
            cure = "Give a GeoPackage, GeoJSON, shapefile, KML or GPX file."
        cause = "" if "not recognized as" in str(error) else f" ({str(error)[:120]})"
        raise GeohexError(f"{name} cannot be read as a vector file{cause}. {cure}") from None
    if not hasattr(features, "crs"):
        features = features.set_geometry([None] * len(features), crs=LONLAT)
    elif (lost := features.geometry.isna()).any():
        # GDAL leaves out a shape that it cannot parse: with a warning or, in GeoJSON, without.
        stated = (
            len(re.findall(rb'"geometry"\s*:\s*\{', source)) if isinstance(source, bytes) else 0
        )
        if complaints or stated > (~lost).sum():
            raise GeohexError(
                f"{name}, feature {lost.argmax() + 1}: its shape cannot be read. "
                "Correct or delete it."
            )
    return _in_degrees(features, path)


def _choose_layer(source: Path | bytes, name: str, wanted: str, kind: str) -> str | None:
    import pyogrio

    layers = dict(pyogrio.list_layers(source))
    if wanted and wanted not in layers:
        raise GeohexError(f"{name} has no layer {wanted}. Its layers are {', '.join(layers)}.")
    if wanted or len(layers) == 1:
        return wanted or None
    fitting = [
        layer
        for layer, geometry in layers.items()
        if geometry
        and (kind in geometry or geometry == "Unknown")
        and layer not in ("route_points", "track_points")
        and pyogrio.read_info(source, layer=layer, force_feature_count=True)["features"]
    ]
    if not fitting:
        raise GeohexError(f"{name} has no layer of {_KINDS[kind]}. Give a file that has.")
    if len(fitting) > 1:
        raise GeohexError(
            f"{name} has several layers of {_KINDS[kind]} ({', '.join(fitting)}). "
            f'Name one, as in "{name}{LAYER_MARK}{fitting[0]}".'
        )
    return fitting[0]


def _read_wkt(path: str) -> "GeoDataFrame":
    from geopandas import GeoDataFrame

    def column_of(cells: list[str]) -> list[int]:
        return [index for index, cell in enumerate(cells) if plain_heading(cell) in WKT_HEADINGS]

    table = parse_table(read_text(path), lambda cells: bool(column_of(cells)), path)
    if table is None:
        raise GeohexError(f"{path} has no column of shapes. Add one named WKT, or give GeoJSON.")
    column = column_of(table.header)[0]
    texts = [cells[column] if column < len(cells) else "" for _, cells in table.rows]
    shapes = shapely.from_wkt(np.array(texts, dtype=object), on_invalid="ignore")
    for (row, _), text, shape in zip(table.rows, texts, shapes, strict=True):
        if shape is None:
            raise GeohexError(f"{path}, row {row}: {text[:40]!r} is not WKT. Put it in quotes.")
    return GeoDataFrame(geometry=shapely.force_2d(shapes))


def _in_degrees(features: "GeoDataFrame", path: str | Path) -> "GeoDataFrame":
    crs = features.crs
    if crs and (crs.is_projected or crs.is_geographic) and not crs.equals(LONLAT):
        features = features.to_crs(LONLAT)
    points, feature = shapely.get_coordinates(geometries(features), return_index=True)
    astray = np.flatnonzero(~(np.abs(points) <= (360.001, 90.001)).all(axis=1))
    if len(astray):
        x, y = points[astray[0]]
        is_swapped = abs(x) <= 90 and abs(y) <= 180
        cure = "Put longitude first." if is_swapped else "Save the file with its CRS."
        raise GeohexError(
            f"{path}, feature {feature[astray[0]] + 1}: {x:.7g}, {y:.7g} is not a longitude and "
            f"a latitude. {cure}"
        )
    features.attrs["was_projected"] = bool(crs and crs.is_projected)
    return features


def geometries(features: "GeoDataFrame") -> Shapes:
    """Return the features' shapes, with None where one has none."""
    return np.asarray(features.geometry.array, dtype=object)
