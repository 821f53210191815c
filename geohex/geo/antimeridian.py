"""Polygons whose longitudes run past 180°, jump across it, or circle a pole."""

import numpy as np
import shapely

from geohex.geo.shapes import ring_on_globe
from geohex.geo.sphere import wrap_lon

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
    # A file's rings may run either way. One that circles a pole means the nearer pole.
    way = -1 if np.round(np.diff(lon) / 360).sum() * lat.mean() > 0 else 1
    return ring_on_globe(wrap_lon(lon[::way][:-1]), np.clip(lat, -90, 90)[::way][:-1])
