"""Heights for a world that has only a coast: low ground that rises gently from the sea and rivers."""

from pathlib import Path
from uuid import uuid4

import numpy as np
import rasterio
import shapely
from scipy import ndimage

from geohex.core.dice import Dice
from geohex.core.noise import rough_noise
from geohex.core.scratch import scratch_folder
from geohex.core.units import Shapes
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, wrap_lon
from geohex.geo.window import Window

_PIXELS = 700
_SEA_SHARE = 0.1
"""The width of the sea round the land, as a share of the land's length."""


def write_lowland(land: Shapes, rivers: Shapes) -> Path:
    """Return a GeoTIFF, in the scratch folder, for land and rivers in degrees."""
    frame = _frame(land)
    is_land = frame.burn_on_globe(land, touched=True)
    is_river = frame.burn_on_globe(shapely.buffer(rivers, frame.pixel / 4), touched=True)
    width_km, height_km = frame.pixel_km
    spacing_km = height_km, float(np.median(width_km))
    inland_km = ndimage.distance_transform_edt(is_land, spacing_km)
    from_water_km = ndimage.distance_transform_edt(is_land & ~is_river, spacing_km)
    at_km = np.moveaxis(np.indices(is_land.shape), 0, -1) * spacing_km
    swell = np.exp(0.4 * rough_noise(at_km / 90, 3, Dice(0), "lowland"))
    height_m = 2 + 8 * np.sqrt(inland_km) + 120 * np.tanh(from_water_km / 60) * swell
    values = np.where(is_land, height_m, -20).astype(np.float32)

    transform = rasterio.Affine(frame.pixel, 0, frame.west, 0, -frame.pixel, frame.north)
    path = scratch_folder() / f"lowland-{uuid4().hex}.tif"
    with rasterio.open(
        path, "w", "GTiff", *values.shape[::-1], 1, LONLAT, transform, "float32"
    ) as out:
        out.write(values, 1)
        out.units = ("m",)
    return path


def _frame(land: Shapes) -> Raster:
    lon, lat = shapely.get_coordinates(shapely.segmentize(land, 0.5)).T
    window = Window.around(lon, lat, 0)
    lon = wrap_lon(lon, (window.west + window.east) / 2)
    sea = _SEA_SHARE * float(max(np.ptp(lon) * np.cos(np.radians(np.abs(lat).max())), np.ptp(lat)))
    south, north = max(lat.min() - sea, -90), min(lat.max() + sea, 90)
    width = min(float(np.ptp(lon) + 2 * sea / np.cos(np.radians(np.abs(lat).min()))), 360)
    pixel = max(width, north - south) / _PIXELS
    shape = max(int((north - south) / pixel), 2), round(width / pixel)
    return Raster(np.empty(shape), (lon.min() + lon.max() - width) / 2, north, pixel)
