"""Windows of the bundled rasters."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from geohex.geo.raster import Raster
from geohex.geo.window import Window
from geohex.model.climate import ClimateMap
from geohex.sources.earth import DATA

STEPS_PER_C = 2
STEPS_PER_ROOT_MM = 2
"""A stored byte counts so many steps of a degree, or of the square root of a month's rain."""
STEPS_PER_M_S = 4


def load_raster(name: str, window: Window, folder: Path = DATA) -> Raster:
    """Return a window of a global raster."""
    import rasterio  # A plan reads no raster, and need not wait for it.

    with rasterio.open(folder / name) as source:
        pixel, west, north = source.res[0], source.bounds.left, source.bounds.top
        top = max(int((north - window.north) / pixel) - 1, 0)
        rows = top, min(int((north - window.south) / pixel) + 2, source.height)
        left, right = int((window.west - west) / pixel) - 1, int((window.east - west) / pixel) + 2
        spans = [
            (max(left - turn, 0), min(right - turn, source.width))
            for turn in (-source.width, 0, source.width)
        ]
        bands = np.dstack([source.read(window=(rows, span)) for span in spans if span[0] < span[1]])
    values = bands[0] if len(bands) == 1 else np.ascontiguousarray(np.moveaxis(bands, 0, -1))
    return Raster(values, west + left * pixel, north - top * pixel, pixel)


def load_climate(window: Window, folder: Path = DATA) -> ClimateMap:
    """Return today's climate, without the rivers' floods."""
    air, rain, sea = (load_raster(f"{name}.tif", window, folder) for name in ("air", "rain", "sea"))
    air, sea = (replace(r, values=r.values / np.float32(STEPS_PER_C)) for r in (air, sea))
    rain = replace(rain, values=(rain.values / np.float32(STEPS_PER_ROOT_MM)) ** 2)
    return ClimateMap(air, rain, sea)


@cache
def load_winds(is_earth: bool) -> Raster:
    """Return twelve months each of the wind toward the east, toward the north, and its speed, in m/s.

    Another world gets the Earth's mean for each latitude.
    """
    import rasterio

    with rasterio.open(DATA / "wind.tif") as source:
        values = np.moveaxis(source.read(), 0, -1) / STEPS_PER_M_S
        belts = np.broadcast_to(values.mean(axis=1, keepdims=True), values.shape)
        winds = np.ascontiguousarray(values if is_earth else belts)
        return Raster(winds, source.bounds.left, source.bounds.top, source.res[0])
