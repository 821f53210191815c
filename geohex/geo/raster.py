"""A raster held in memory."""

import warnings
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geohex.core.units import KM_PER_DEGREE, Bools, Floats
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import LONLAT, project, wrap_lon

# A shade over half, so that a point exactly between two pixels gets the same one in any window.
_HALF = 0.5 + 1e-6

# rasterio hides this warning of its own making, but not safely while two threads draw.
warnings.filterwarnings("ignore", "Dataset has no geotransform", module="rasterio.features")


@dataclass(frozen=True)
class Raster:
    """A north-up grid of square pixels. In degrees, `west` to `east` may run past 180°."""

    values: NDArray[Any]
    """Shaped (rows, columns), or (rows, columns, bands)."""
    west: float
    north: float
    pixel: float
    crs: str = LONLAT

    @classmethod
    def blank(cls, bounds: Floats, pixel: float, crs: str, max_pixels: float) -> "Raster":
        """Return NaNs over the bounds, with the pixel doubled until there are not too many.

        The pixels lie on multiples of their size, so that they are the same whatever the bounds.
        """
        while np.prod(bounds[2:] - bounds[:2]) / pixel**2 > max_pixels:
            pixel *= 2
        low, high = 2 * np.floor(bounds[:2] / pixel / 2), 2 * np.ceil(bounds[2:] / pixel / 2)
        columns, rows = np.maximum(high - low, 8).astype(int)
        values = np.full((rows, columns), np.nan, np.float32)
        return cls(values, low[0] * pixel, high[1] * pixel, pixel, crs)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north, in the units of `crs`."""
        rows, columns = self.values.shape[:2]
        return (
            self.west,
            self.north - rows * self.pixel,
            self.west + columns * self.pixel,
            self.north,
        )

    @property
    def pixel_km(self) -> tuple[Floats, float]:
        """The width of a pixel in each row, and its height."""
        rows = self.values.shape[0]
        if self.crs != LONLAT:
            return np.full(rows, self.pixel / 1000), self.pixel / 1000
        lat = self.north - (np.arange(rows) + 0.5) * self.pixel
        height_km = self.pixel * KM_PER_DEGREE
        return height_km * np.maximum(np.cos(np.radians(lat)), 1e-3), height_km

    def cropped(self, bounds: Floats, pad_pixels: int) -> "Raster":
        """Return the pixels in and round the bounds. They share their values with these."""
        west, south, east, north = (bounds - [self.west, self.north] * 2) / self.pixel
        top, left = (max(int(edge) - pad_pixels, 0) for edge in (-north, west))
        values = self.values[top : int(-south) + pad_pixels, left : int(east) + pad_pixels]
        corner = self.west + left * self.pixel, self.north - top * self.pixel
        return Raster(values, *corner, self.pixel, self.crs)

    def paint(self, part: "Raster") -> None:
        """Raise these values to those of a part that `cropped` cut out."""
        top = round((self.north - part.north) / self.pixel)
        left = round((part.west - self.west) / self.pixel)
        under = self.values[top:, left:][: len(part.values), : part.values.shape[1]]
        np.maximum(under, part.values, out=under)

    def burn(self, shapes: Any, values: Any = None, *, touched: bool = False) -> NDArray[Any]:
        """Return polygons in `crs` drawn on these pixels: a mask, or their `values` on 0."""
        from rasterio import Affine
        from rasterio.features import rasterize

        drawn = np.zeros(self.values.shape[:2], np.int32)
        parts, owner = parts_of(np.asarray(shapes, dtype=object), 2)
        if len(parts):
            # Shapely's own GeoJSON, a polygon at a time, costs many times the drawing.
            _, xy, offsets = shapely.to_ragged_array(parts)
            points, (ring_at, part_at) = xy.tolist(), (starts.tolist() for starts in offsets)
            rings = [points[first:end] for first, end in pairwise(ring_at)]
            polygons = (
                {"type": "Polygon", "coordinates": rings[a:b]} for a, b in pairwise(part_at)
            )
            ink = np.ones(len(parts), int) if values is None else np.asarray(values)[owner]
            transform = Affine(self.pixel, 0, self.west, 0, -self.pixel, self.north)
            pairs = zip(polygons, ink.tolist(), strict=True)
            rasterize(pairs, out=drawn, transform=transform, all_touched=touched)
        return drawn > 0 if values is None else drawn

    def burn_on_globe(
        self, shapes: Any, values: Any = None, *, touched: bool = False
    ) -> NDArray[Any]:
        """As `burn`, for shapes that are split at 180° and a raster that may run past it."""
        west, _, east, _ = self.bounds
        turns = (
            [t for t in (-360, 0, 360) if west + t < 180 and east + t > -180]
            if self.crs == LONLAT
            else [0]
        )
        moved = (replace(self, west=west + turn) for turn in turns)
        return np.max([raster.burn(shapes, values, touched=touched) for raster in moved], axis=0)

    def centres(self, among: Bools | None = None) -> tuple[Floats, Floats]:
        """Return the longitude and latitude of every pixel, or a list of those in a mask."""
        row, column = np.indices(self.values.shape[:2]) if among is None else np.nonzero(among)
        x, y = (
            self.west + np.add(column, 0.5) * self.pixel,
            self.north - np.add(row, 0.5) * self.pixel,
        )
        return project(x, y, self.crs, LONLAT)

    def position(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        """Return fractional rows and columns, with (0, 0) at the first pixel's centre."""
        x, y = project(lon, lat, LONLAT, self.crs)
        if self.crs == LONLAT:
            x = wrap_lon(x, (self.west + self.bounds[2]) / 2)
        return (self.north - y) / self.pixel - 0.5, (x - self.west) / self.pixel - 0.5

    def nearest(self, lon: Floats, lat: Floats) -> NDArray[Any]:
        """Return the value of the pixel at each position; beyond the edge, of the edge."""
        row, column = self.position(lon, lat)
        rows, columns = self.values.shape[:2]
        return self.values[
            np.clip(row + _HALF, 0, rows - 1).astype(np.intp),
            np.clip(column + _HALF, 0, columns - 1).astype(np.intp),
        ]

    def smooth(self, lon: Floats, lat: Floats) -> Floats:
        """Return values interpolated between the four nearest pixels; NaN if one of them is."""
        return self._between(*self.position(lon, lat))

    def _between(self, row: Floats, column: Floats) -> Floats:
        rows, columns = self.values.shape[:2]
        row, column = np.clip(row, 0, rows - 1), np.clip(column, 0, columns - 1)
        top, left = row.astype(np.intp), column.astype(np.intp)
        down, across = row - top, column - left
        first = top * columns + left
        right, below = left < columns - 1, (top < rows - 1) * columns
        flat = self.values.reshape(rows * columns, *self.values.shape[2:])
        if self.values.ndim == 3:
            down, across = down[..., None], across[..., None]
        upper = flat[first] * (1 - across) + flat[first + right] * across
        lower = flat[first + below] * (1 - across) + flat[first + below + right] * across
        return upper * (1 - down) + lower * down

    def within(self, lon: Floats, lat: Floats) -> Floats:
        """As `smooth`, but NaN beyond the raster."""
        row, column = self.position(lon, lat)
        rows, columns = self.values.shape[:2]
        inside = (row >= -0.5) & (row <= rows - 0.5) & (column >= -0.5) & (column <= columns - 0.5)
        values = np.full(np.shape(lon), np.nan)
        values[inside] = self._between(row[inside], column[inside])
        return values
