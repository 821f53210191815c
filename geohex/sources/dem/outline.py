"""The outline of a mosaic's data, on the globe and on the map."""

import numpy as np
import shapely
from affine import Affine
from shapely.geometry import shape

from geohex.core.units import Bools, Floats
from geohex.geo.antimeridian import GLOBE, mended, polygon_on_globe
from geohex.geo.sphere import LONLAT, project
from geohex.sources.dem.mosaic import Mosaic
from geohex.sources.dem.tile import Box


def rectangles(boxes: list[Box]) -> shapely.Geometry:
    """Return the union of `boxes`, in columns and rows."""
    top, left, bottom, right = np.array(boxes).reshape(-1, 4).T
    return shapely.union_all(shapely.box(left, top, right, bottom))


def traced(known: Bools, box: Box) -> shapely.Geometry:
    """Return the outline of the true cells of an array that is stretched over `box`."""
    from rasterio.features import shapes

    rows, columns = np.divide(box.shape, known.shape)
    transform = Affine(columns, 0, box.left, 0, rows, box.top)
    found = shapes(known.astype(np.uint8), mask=known, transform=transform)
    return mended(shapely.MultiPolygon([shape(polygon) for polygon, _ in found]))


def on_map(mosaic: Mosaic, outline: shapely.Geometry, crs: str, step_km: float) -> shapely.Geometry:
    """Return an outline in columns and rows as it lies in `crs`; in degrees, split at 180°."""
    dense = shapely.segmentize(outline, step_km / max(mosaic.pixel_km))
    if crs == LONLAT:
        polygons = [part for part in shapely.get_parts(dense) if part.area]
        return shapely.union_all([_on_globe(mosaic, polygon) for polygon in polygons])

    def moved(points: Floats) -> Floats:
        lon, lat = mosaic.to_lonlat(*points.T)
        return np.column_stack(project(lon, np.clip(lat, -90, 90), LONLAT, crs))

    return mended(shapely.transform(dense, moved))


def _on_globe(mosaic: Mosaic, polygon: shapely.Polygon) -> shapely.Geometry:
    def in_degrees(points: Floats) -> Floats:
        return np.column_stack(mosaic.to_lonlat(*points.T))

    if not np.isfinite(in_degrees(shapely.get_coordinates(polygon))).all():
        # Only a map of the whole world has corners that are off the globe.
        return GLOBE
    return polygon_on_globe(shapely.transform(polygon, in_degrees))
