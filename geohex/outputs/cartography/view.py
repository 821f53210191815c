"""The projection and extent in which a project shows its atlas."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from pyproj import CRS

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, azimuthal_crs, distance_km, project, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select

_WORLD = '+proj=eqearth +datum=WGS84 +units=m +title="Equal Earth"'
_WIDEST_AZIMUTHAL_KM = 8_000
_MOST_RELIEF_PIXELS = 4e6
MOST_ROWS = 15_000
"""A larger layer is framed, and its legend drawn, from a sample of its rows."""

Bounds = tuple[float, float, float, float]


class MapView(NamedTuple):
    """A projection in metres, and the west, south, east and north of the atlas in it."""

    crs: CRS
    bounds: Bounds


def view_of(atlas: Atlas) -> MapView:
    """Return the atlas's own projection or, for one in degrees, one that keeps hexes in shape."""
    hexes, grid = (
        select(atlas, "hexes", ["lon", "lat", "geometry"], most_rows=MOST_ROWS),
        atlas.record.grid,
    )
    margin_m = grid["hex_miles"] * KM_PER_MILE * 1000 / 2
    if hexes.crs.is_geographic:
        lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
        lat_0, lon_0 = grid["origin"]
        reach_km = distance_km(to_vectors(lon, lat), to_vectors(*np.array([lon_0, lat_0]))).max()
        azimuthal = azimuthal_crs(lat_0, lon_0)
        projection = azimuthal if reach_km < _WIDEST_AZIMUTHAL_KM else _WORLD
        x, y = project(lon, lat, LONLAT, projection)
        crs, bounds = CRS(projection), np.array([x.min(), y.min(), x.max(), y.max()])
        margin_m *= 2.2
    else:
        crs, bounds = hexes.crs, shapely.total_bounds(hexes.geometry.to_numpy())
        if "outline" in atlas.layers:
            bounds = atlas["outline"].query("kind == 'hexagon'").total_bounds
    west, south, east, north = bounds + margin_m * np.array([-1, -1, 1, 1])
    return MapView(crs, (west, south, east, north))


def relief_in_view(atlas: Atlas) -> Raster | None:
    """Return the relief as it should be stored.

    Around 180° or a pole, a raster in degrees rings the globe, and QGIS 3.22 takes a minute to
    project it. Such a relief is projected here, once.
    """
    relief = atlas.relief
    if relief is None or relief.crs != LONLAT or relief.bounds[2] - relief.west < 359:
        return relief
    crs, (west, south, east, north) = view_of(atlas)
    if crs == CRS(_WORLD):
        return relief
    coarsest_m = ((east - west) * (north - south) / _MOST_RELIEF_PIXELS) ** 0.5
    pixel_m = max(relief.pixel * KM_PER_DEGREE * 1000, coarsest_m)
    shape = int((north - south) / pixel_m) + 1, int((east - west) / pixel_m) + 1
    frame = Raster(np.empty(shape, np.uint8), west, north, pixel_m, crs.to_wkt())
    lon, lat = frame.centres()
    covered = (lat >= relief.bounds[1]) & (lat <= relief.north)
    values = np.zeros(shape, np.uint8)
    values[covered] = relief.nearest(lon[covered], lat[covered])
    return replace(frame, values=values)
