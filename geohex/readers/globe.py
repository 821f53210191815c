"""Polygons whose longitudes run past 180°, jump across it, or circle a pole."""

import numpy as np
import shapely
from shapely.affinity import translate

GLOBE = shapely.box(-180, -90, 180, 90)


def mended(area: shapely.Geometry) -> shapely.Geometry:
    """Return a valid area, with nothing in it but polygons."""
    return shapely.make_valid(area, method="structure", keep_collapsed=False)


def polygon_on_globe(polygon: shapely.Polygon) -> shapely.Geometry:
    """Return a polygon in degrees as a valid area from -180 to 180.

    Each edge goes the short way round.
    """
    shell, *holes = (_inside(ring) for ring in shapely.get_rings(polygon))
    return shell.difference(shapely.union_all(holes)) if holes else shell


def _inside(ring: shapely.LinearRing) -> shapely.Geometry:
    lon, lat = shapely.get_coordinates(ring).T
    turns = np.round(np.diff(lon) / 360)
    lon, lat = lon - 360 * np.append(0, np.cumsum(turns)), np.clip(lat, -90, 90)
    if turns.sum():
        pole = np.copysign(90, lat.mean())
        lon, lat = np.append(lon, [lon[-1], lon[0]]), np.append(lat, [pole, pole])
    unrolled = mended(shapely.Polygon(np.column_stack([lon, lat]).round(9)))
    if lon.min() >= -180 and lon.max() <= 180:
        return unrolled
    shifts = range(int((lon.min() + 180) // 360), int((lon.max() + 180) // 360) + 1)
    pieces = [translate(unrolled, -360 * shift).intersection(GLOBE) for shift in shifts]
    return shapely.union_all([piece for piece in shapely.get_parts(pieces) if piece.area])
