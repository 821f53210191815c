"""Polygons from a raster."""

from typing import Any

import numpy as np
import shapely
from contourpy import contour_generator

from geohex.core.units import Shapes
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, parts_of, rounded


def outlines(raster: Raster, level: float, *, rounds: int = 0) -> Shapes:
    """Return the polygons where the raster is above `level`, their corners cut `rounds` times."""
    # One more pixel all round carries a shape that meets the edge out past it.
    values = np.pad(raster.values, 1, "edge")
    x = raster.west + (np.arange(values.shape[1]) - 0.5) * raster.pixel
    y = raster.north - (np.arange(values.shape[0]) - 0.5) * raster.pixel
    filled: Any = contour_generator(x, y, values, fill_type="OuterOffset").filled(level, np.inf)
    polygons = []
    for xy, starts in zip(*filled, strict=True):
        shell, *holes = (rounded(ring, rounds) for ring in np.split(xy, starts[1:-1]))
        polygons.append(shapely.Polygon(shell, holes))
    return parts_of(mended(np.array(polygons, dtype=object)), 2)[0]
