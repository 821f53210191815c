"""Any vector file that GDAL reads, in longitude and latitude."""

import json
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.text import existing, read_text
from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.planets import Planet, degrees_of, is_of_earth
from geohex.geo.sphere import LONLAT, distance_km, to_lonlat, to_vectors
from geohex.model.input_files import LAYER_MARK
from geohex.sources.files.archives import zipped_text, zipped_vectors
from geohex.sources.files.geonames import is_geonames, populated_places
from geohex.sources.files.sheet import Sheet, has_positions
from geohex.sources.files.table import Table, check_rows, find_table, parse_table, tidy

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".psv", "")
PARQUET_SUFFIXES = (".parquet", ".geoparquet")

_KINDS = {"Point": "points", "LineString": "lines", "Polygon": "polygons", None: "shapes"}

_CURES = {
    **dict.fromkeys((".shp", ".zip"), "A shapefile needs its .shx, .dbf and .prj files beside it."),
    **dict.fromkeys(
        (".json", ".geojson"), "It must be GeoJSON alone, from its first { to its last }."
    ),
}
_STRAIGHT_M = 10_000

Source = Path | str | bytes


class _Layer(NamedTuple):
    source: Source
    number: int
    title: str
    geometry: str | None


def read_features(
    path: str | Path, kind: str | None, planet: Planet | None = None, *, bend: bool = False
) -> "GeoDataFrame":
    """Return a file's features. Of several layers, take the one of `kind`, such as "Point".

    `planet` places a file with its CRS. With `bend`, long edges gain vertices, so that they keep
    their course. `attrs["goes_short_way"]` says that edges were projected or spherical.
    """
    found = read_file(path, kind)
    return in_degrees(
        _placed(found, path) if isinstance(found, Table) else found, path, planet, bend
    )


def read_file(path: str | Path, kind: str | None) -> "Table | GeoDataFrame":
    """Return a file's features as they are or, if it has no shapes, its table of positions."""
    from pyogrio.errors import DataLayerError, DataSourceError

    name, _, wanted = str(path).partition(LAYER_MARK)
    found = existing(name)
    suffix = found.suffix.lower()
    text = (
        read_text(found) if suffix in TABLE_SUFFIXES and not found.is_dir() else zipped_text(found)
    )
    if text is not None:
        return _text_table(text, name)
    if suffix in PARQUET_SUFFIXES:
        return _read_parquet(name)
    is_json = suffix in (".json", ".geojson")
    sources: list[Source] = [read_text(name).encode()] if is_json else [*zipped_vectors(found)]
    try:
        layers = _choose_layers(sources or [found], name, wanted, kind)
        parts = {layer: _read_layer(layer, name) for layer in layers}
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        cure = _CURES.get(suffix, "Give a GeoPackage, GeoJSON, shapefile, KML or GPX file.")
        cause = "" if "not recognized as" in str(error) else f" ({str(error)[:120]})"
        raise GeohexError(f"{name} cannot be read as a vector file{cause}. {cure}") from None
    features = pd.concat(parts.values(), ignore_index=True)
    if features.empty or features.geometry.notna().any():
        return _flattened(features)
    tables = {layer: table for layer, part in parts.items() if (table := _sheet_table(part))}
    if not tables:
        raise GeohexError(f"{name} has no shapes, and no columns named lat and lon. Add them.")
    return tables[_only([*tables], name, "sheets of positions")]


def _text_table(text: str, name: str) -> Table:
    table = populated_places(text) if is_geonames(text) else parse_table(text, has_positions, name)
    if table is None:
        first = text.strip().partition("\n")[0][:60]
        found = f"its first row is {first!r}" if first else "it is empty"
        raise GeohexError(
            f"{name} has no columns named lat and lon, or WKT: {found}. Begin with name,lat,lon"
        )
    return table


def _sheet_table(features: "GeoDataFrame") -> Table | None:
    """GDAL takes a spreadsheet's first row as the header only if the second holds numbers."""
    rows = as_rows(features)
    return find_table(list(enumerate(rows[rows[0][:1] == ["Field1"] :], start=1)), has_positions)


def as_rows(features: "GeoDataFrame") -> list[list[str]]:
    """Return the names of the fields, and then each feature's values as text."""

    def text(value: object) -> str:
        if isinstance(value, float):
            return "" if np.isnan(value) else f"{value:.9f}"
        return "" if value is None or value is pd.NA else tidy(str(value))

    fields = features.drop(columns=features.geometry.name)
    return [[*map(text, row)] for row in (fields.columns, *fields.to_numpy(dtype=object))]


def _read_parquet(name: str) -> "GeoDataFrame":
    """The GDAL in pyogrio's wheels has no driver for it."""
    import geopandas

    try:
        from pyarrow.parquet import read_schema

        with warnings.catch_warnings(action="ignore"):  # It warns of spherical edges.
            features = geopandas.read_parquet(existing(name))
        columns = json.loads(read_schema(existing(name)).metadata[b"geo"])["columns"]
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
    is_spherical = columns[features.geometry.name].get("edges", "planar") != "planar"
    if is_spherical:
        shapes = shapes.map(_along_great_circles, na_action="ignore").set_crs(features.crs)
    found = _flattened(geopandas.GeoDataFrame(fields, geometry=shapes.array))
    found.attrs["goes_short_way"] = is_spherical
    return found


def _along_great_circles(shape: shapely.Geometry) -> shapely.Geometry:
    """Return a shape in degrees with enough vertices for each edge to follow its great circle."""
    if isinstance(shape, shapely.Point) or shape.is_empty:
        return shape
    if isinstance(shape, shapely.Polygon):
        shell, *holes = map(_along_great_circles, shapely.get_rings(shape))
        return shapely.Polygon(shell, holes)
    if not isinstance(shape, shapely.LineString):
        return type(shape)([*map(_along_great_circles, shape.geoms)])
    at = to_vectors(*shapely.get_coordinates(shape).T)
    steps = np.append(0, np.cumsum(distance_km(at[1:], at[:-1]) * 1000 // _STRAIGHT_M + 1))
    along = [np.interp(np.arange(steps[-1] + 1), steps, axis) for axis in at.T]
    return type(shape)(np.column_stack(to_lonlat(np.transpose(along))))


def _flattened(features: "GeoDataFrame") -> "GeoDataFrame":
    """Give each value in a nested record a field of its own, as in `tags.name`."""

    def record(value: object) -> dict[str, object]:
        with suppress(
            ValueError, RecursionError
        ):  # Some formats, and older GDALs, give it as text.
            value = json.loads(value) if isinstance(value, str) and value[:1] == "{" else value
        return value if isinstance(value, dict) else {}

    for name in [name for name in features if pd.api.types.is_string_dtype(features[name].dtype)]:
        if any(records := [*map(record, features[name].tolist())]):
            inner = pd.json_normalize(records).add_prefix(f"{name}.")
            features = features.drop(columns=name).assign(**inner)
    return features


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
    # GDAL leaves out what it cannot parse: with a warning or, in GeoJSON, without.
    lost, stated = features.geometry.isna(), 0
    if isinstance(source, bytes) and source.count(b'"geometry"') > (~lost).sum():
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stated = sum(
                bool(feature.get("geometry")) for feature in json.loads(source)["features"]
            )
    if lost.any() and (complaints or stated > (~lost).sum()):
        raise GeohexError(
            f"{name}, feature {lost.argmax() + 1}: its shape cannot be read. Correct or delete it."
        )
    if stated > len(features):
        raise GeohexError(
            f'{name}: only {len(features)} of its {stated} features say "type": "Feature". Correct the rest.'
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
    if len(layers) == 1 or not any(layer.geometry for layer in layers):
        return layers
    fitting = [layer for layer in layers if _holds(layer, kind)]
    if not fitting:
        raise GeohexError(f"{name} has no layer of {_KINDS[kind]}. Give a file that has.")
    is_kml = name.lower().endswith((".kml", ".kmz"))  # Its folders are read as one layer.
    return fitting if is_kml else [_only(fitting, name, f"layers of {_KINDS[kind]}")]


def _only(layers: list[_Layer], name: str, what: str) -> _Layer:
    if len(layers) > 1:
        raise GeohexError(
            f"{name} has several {what} ({', '.join(layer.title for layer in layers)}). "
            f'Name one, as in "{name}{LAYER_MARK}{layers[0].title}".'
        )
    return layers[0]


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


def _placed(table: Table, path: str | Path) -> "GeoDataFrame":
    """Return the rows of a table that has a column of WKT, or columns of latitude and longitude."""
    from geopandas import GeoDataFrame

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


def in_degrees(
    features: "GeoDataFrame", path: str | Path, planet: Planet | None, bend: bool
) -> "GeoDataFrame":
    crs, is_spherical = features.crs, features.attrs.get("goes_short_way")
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
    features.attrs["goes_short_way"] = is_spherical or bool(crs and crs.is_projected)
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
