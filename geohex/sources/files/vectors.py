"""Any vector file that GDAL reads, in longitude and latitude."""

import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.text import existing, read_text
from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.planets import Planet, degrees_of, is_of_earth
from geohex.geo.sphere import LONLAT
from geohex.model.input_files import LAYER_MARK
from geohex.sources.files.archives import zipped_text, zipped_vectors
from geohex.sources.files.geonames import is_geonames, populated_places
from geohex.sources.files.sheet import Sheet, has_positions
from geohex.sources.files.table import check_rows, parse_table

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".psv", "")
PARQUET_SUFFIXES = (".parquet", ".geoparquet")

_KINDS = {"Point": "points", "LineString": "lines", "Polygon": "polygons", None: "shapes"}

_STRAIGHT_M = 10_000

Source = Path | str | bytes


class _Layer(NamedTuple):
    source: Source
    number: int
    title: str
    geometry: str | None


def table_text(path: str | Path) -> str | None:
    """Return the contents of delimited text, plain or zipped; None for any other file."""
    found = existing(str(path).partition(LAYER_MARK)[0])
    if found.suffix.lower() in TABLE_SUFFIXES and not found.is_dir():
        return read_text(found)
    return zipped_text(found)


def read_features(
    path: str | Path, kind: str | None, planet: Planet | None = None, *, bend: bool = False
) -> "GeoDataFrame":
    """Return a file's features. Of several layers, take the one of `kind`, such as "Point".

    The folders of a KML file are read as one layer. `planet` places a file with its CRS.
    With `bend`, long edges gain vertices, so that they keep their course in the file's CRS.
    """
    from pyogrio.errors import DataLayerError, DataSourceError

    name, _, wanted = str(path).partition(LAYER_MARK)
    if (text := table_text(name)) is not None:
        return _in_degrees(_read_table(text, name), path, planet, bend)
    if name.lower().endswith(PARQUET_SUFFIXES):
        return _in_degrees(_read_parquet(name), path, planet, bend)
    try:
        layers = _choose_layers(_sources(name), name, wanted, kind)
        parts = [_read_layer(layer, name) for layer in layers]
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        if name.lower().endswith((".shp", ".zip")):
            cure = "A shapefile needs its .shx, .dbf and .prj files beside it."
        else:
            cure = "Give a GeoPackage, GeoJSON, shapefile, KML or GPX file."
        cause = "" if "not recognized as" in str(error) else f" ({str(error)[:120]})"
        raise GeohexError(f"{name} cannot be read as a vector file{cause}. {cure}") from None
    return _in_degrees(pd.concat(parts, ignore_index=True), path, planet, bend)


def _read_parquet(name: str) -> "GeoDataFrame":
    """The GDAL in pyogrio's wheels has no driver for it."""
    import geopandas

    try:
        features = geopandas.read_parquet(existing(name))
    except ImportError:
        raise GeohexError(
            f'{name} needs pyarrow. In your clone of geohex, run: pip install ".[parquet]"'
        ) from None
    except (ValueError, OSError):
        raise GeohexError(f"{name} cannot be read as GeoParquet. Save it as that again.") from None
    check_rows(len(features), name)
    shapes = features.geometry.force_2d()
    fields = features.drop(columns=features.select_dtypes("geometry").columns)
    fields = pd.DataFrame(fields).reset_index(drop=not any(fields.index.names))
    return geopandas.GeoDataFrame(fields, geometry=shapes.array)


def _sources(name: str) -> list[Source]:
    """Return what GDAL is to open."""
    if name.lower().endswith((".json", ".geojson")):
        return [read_text(name).encode()]
    return [*zipped_vectors(existing(name))] or [existing(name)]


def _read_layer(layer: _Layer, name: str) -> "GeoDataFrame":
    import pyogrio

    source = layer.source
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        check_rows(pyogrio.read_info(source, layer=layer.number)["features"], name)
        features = pyogrio.read_dataframe(
            source, layer=layer.number, force_2d=True, on_invalid="fix"
        )
    if not hasattr(features, "crs"):
        return features.set_geometry([None] * len(features), crs=LONLAT)
    if (lost := features.geometry.isna()).any():
        # GDAL leaves out a shape that it cannot parse: with a warning or, in GeoJSON, without.
        stated = (
            len(re.findall(rb'"geometry"\s*:\s*\{', source)) if isinstance(source, bytes) else 0
        )
        if complaints or stated > (~lost).sum():
            raise GeohexError(
                f"{name}, feature {lost.argmax() + 1}: its shape cannot be read. "
                "Correct or delete it."
            )
    return features


def _choose_layers(sources: list[Source], name: str, wanted: str, kind: str | None) -> list[_Layer]:
    import pyogrio

    with warnings.catch_warnings(action="ignore"):
        layers = [
            _Layer(source, number, title, geometry)
            for source in sources
            for number, (title, geometry) in enumerate(pyogrio.list_layers(source))
        ]
    if wanted:
        if named := [layer for layer in layers if layer.title == wanted]:
            return named[:1]
        titles = ", ".join(layer.title for layer in layers)
        raise GeohexError(f"{name} has no layer {wanted}. Its layers are {titles}.")
    if len(layers) == 1:
        return layers
    fitting = [layer for layer in layers if _holds(layer, kind)]
    if not fitting:
        raise GeohexError(f"{name} has no layer of {_KINDS[kind]}. Give a file that has.")
    if len(fitting) > 1 and not name.lower().endswith((".kml", ".kmz")):
        titles = ", ".join(layer.title for layer in fitting)
        raise GeohexError(
            f"{name} has several layers of {_KINDS[kind]} ({titles}). "
            f'Name one, as in "{name}{LAYER_MARK}{fitting[0].title}".'
        )
    return fitting


def _holds(layer: _Layer, kind: str | None) -> bool:
    """Return whether a layer has any shape of that kind. Only an untyped layer must be read."""
    import pyogrio

    if not layer.geometry or layer.title in ("route_points", "track_points"):
        return False
    if kind and layer.geometry.startswith(("Unknown", "GeometryCollection")):
        features = pyogrio.read_dataframe(layer.source, layer=layer.number, columns=[])
        parts = shapely.get_parts(geometries(features))
        return any(kind in part.geom_type for part in parts)
    info = pyogrio.read_info(layer.source, layer=layer.number, force_feature_count=True)
    return (kind or "") in layer.geometry and info["features"] > 0


def _read_table(text: str, path: str) -> "GeoDataFrame":
    """Return the rows of a table that has a column of WKT, or columns of latitude and longitude."""
    from geopandas import GeoDataFrame

    table = populated_places(text) if is_geonames(text) else parse_table(text, has_positions, path)
    if table is None:
        raise GeohexError(f"{path} has no column of shapes. Add one named WKT, or give GeoJSON.")
    sheet = Sheet.of(table, path)
    if "wkt" in sheet.columns:
        shapes = shapely.force_2d(np.array(sheet.parsed("wkt", _parse_wkt), dtype=object))
    else:
        shapes = shapely.points(*sheet.positions())
    fields = {
        heading: [cell or None for cell in sheet.cells_at(index)]
        for index, heading in enumerate(table.header)
        if heading != "geometry"
    }
    return GeoDataFrame(fields, geometry=shapes)


def _parse_wkt(text: str) -> shapely.Geometry:
    if (shape := shapely.from_wkt(text, on_invalid="ignore")) is None:
        raise ValueError("is not WKT. Put it in quotes")
    return shape


def _in_degrees(
    features: "GeoDataFrame", path: str | Path, planet: Planet | None, bend: bool
) -> "GeoDataFrame":
    crs = features.crs
    if crs and (crs.is_projected or crs.is_geographic) and not crs.equals(LONLAT):
        if bend and crs.is_projected:
            step = _STRAIGHT_M / crs.axis_info[0].unit_conversion_factor
            features = features.set_geometry(_densified(geometries(features), step), crs=crs)
        features = features.to_crs(degrees_of(crs.to_wkt()))
        if planet and not is_of_earth(crs.to_wkt()):
            moved = shapely.transform(geometries(features), planet.to_earth, interleaved=False)
            features = features.set_geometry(moved)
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


def _densified(shapes: Shapes, step: float) -> Shapes:
    """Add vertices to long edges. GEOS would also repair an invalid polygon, and lose parts of it."""
    wanted = shapely.is_valid(shapes) & (shapely.length(shapes) < 1e5 * step)
    shapes = shapes.copy()
    shapes[wanted] = shapely.segmentize(shapes[wanted], step)
    return shapes


def geometries(features: "GeoDataFrame") -> Shapes:
    """Return the features' shapes, with None where one has none."""
    return np.asarray(features.geometry.array, dtype=object)
