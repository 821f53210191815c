"""The projection and extent in which a project shows its atlas."""

from typing import NamedTuple

import numpy as np
import shapely
from pyproj import CRS

from geohex.atlas.model import Atlas
from geohex.sphere import LONLAT, distance_km, project, to_vectors
from geohex.units import KM_PER_MILE

_WORLD = "+proj=eqearth +datum=WGS84 +units=m"
_WIDEST_AZIMUTHAL_KM = 8_000


class View(NamedTuple):
    """A projection in metres, and the west, south, east and north of the atlas in it."""

    crs: CRS
    bounds: tuple[float, float, float, float]


def view_of(atlas: Atlas) -> View:
    """Return the atlas's own projection or, for one in degrees, one that keeps hexes in shape."""
    hexes, grid = atlas["hexes"], atlas.record.grid
    margin_m = grid["hex_miles"] * KM_PER_MILE * 1000 / 2
    if hexes.crs.is_geographic:
        lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
        lat_0, lon_0 = grid["origin"]
        reach_km = distance_km(to_vectors(lon, lat), to_vectors(lon_0, lat_0)).max()
        azimuthal = f"+proj=laea +lat_0={lat_0} +lon_0={lon_0} +datum=WGS84 +units=m"
        projection = azimuthal if reach_km < _WIDEST_AZIMUTHAL_KM else _WORLD
        x, y = project(lon, lat, LONLAT, projection)
        crs, bounds = CRS(projection), np.array([x.min(), y.min(), x.max(), y.max()])
        margin_m *= 2.2
    else:
        crs, bounds = hexes.crs, shapely.total_bounds(hexes.geometry.to_numpy())
    west, south, east, north = bounds + margin_m * np.array([-1, -1, 1, 1])
    return View(crs, (west, south, east, north))
