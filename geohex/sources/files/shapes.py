"""The user's roads and areas."""

from pathlib import Path

import numpy as np
import shapely

from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.antimeridian import mended, polygon_on_globe
from geohex.geo.planets import Planet
from geohex.geo.sphere import wrap_lon
from geohex.sources.files.vectors import geometries, read_features


def read_lines(path: str | Path, planet: Planet | None = None) -> Shapes:
    """Return every line of a vector file, with longitudes from -180 to 180."""
    parts = _parts(geometries(read_features(path, "LineString", planet)), 1, path, "lines")
    return shapely.transform(parts, lambda at: np.column_stack([wrap_lon(at[:, 0]), at[:, 1]]))


def read_area(path: str | Path) -> shapely.Geometry:
    """Return the union of a vector file's polygons, mended and split at 180°."""
    features = read_features(path, "Polygon")
    polygons = _parts(geometries(features), 2, path, "polygons")
    if not features.attrs["goes_short_way"]:
        # In degrees an edge runs as it is drawn, however long; it does not jump over 180°.
        polygons = shapely.get_parts(shapely.segmentize(mended(polygons), 90))
    area = shapely.union_all([polygon_on_globe(polygon) for polygon in polygons if polygon])
    if not area.area:
        raise GeohexError(f"{path}: its polygons enclose nothing. Draw the area again.")
    return area


def _parts(shapes: Shapes, dimensions: int, path: str | Path, wanted: str) -> Shapes:
    parts = shapely.get_parts(shapely.get_parts(shapes))
    parts = parts[shapely.get_dimensions(parts) == dimensions]
    if shapely.is_empty(parts).all():
        held = sorted({shape.geom_type for shape in shapes if shape})
        instead = f", only {' and '.join(held)} shapes" if held else ""
        raise GeohexError(f"{path} holds no {wanted}{instead}. Give a file of {wanted}.")
    return parts[~shapely.is_empty(parts)]
