"""Small helps for drawing a town. A position is a complex number of metres."""

import numpy as np
import shapely

from geohex.core.units import Floats, Shapes
from geohex.geo.shapes import parts_of


def xy(at: np.ndarray | complex) -> Floats:
    return np.stack([np.real(at), np.imag(at)], axis=-1)


def spots(shapes: Shapes | shapely.Geometry) -> np.ndarray:
    """Return the vertices of shapes."""
    return shapely.get_coordinates(shapes) @ [1, 1j]


def moved(shapes: Shapes | shapely.Geometry, turn: complex, shift: complex) -> Shapes:
    """Return shapes multiplied by `turn`, and then shifted."""
    return shapely.transform(shapes, lambda points: xy(points @ [1, 1j] * turn + shift))


def oblongs(at: np.ndarray | complex, along: np.ndarray | complex, slimness: float = 1) -> Shapes:
    """Return rectangles that reach `along` each way from their middles."""
    corners = np.array([1, -1, -1, 1]) + 1j * slimness * np.array([1, 1, -1, -1])
    return shapely.polygons(xy(np.asarray(at)[..., None] + np.asarray(along)[..., None] * corners))


def pieces(shapes: Shapes | shapely.Geometry, dimension: int = 2) -> Shapes:
    """Return the single polygons, or lines, in shapes."""
    return parts_of(np.atleast_1d(np.asarray(shapes, object)), dimension)[0]


def heart(shape: shapely.Geometry) -> tuple[complex, float]:
    """Return the middle and the radius of the largest circle in a shape."""
    middle, rim = spots(shapely.maximum_inscribed_circle(shape))
    return middle, abs(rim - middle)


def paced(lines: Shapes, step_m: float) -> tuple[np.ndarray, np.ndarray]:
    """Return spots about a step apart along lines, and the unit heading at each."""
    counts = np.maximum(np.round(shapely.length(lines) / step_m), 1).astype(int)
    line = np.repeat(np.arange(len(lines)), counts)
    share = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line] + 0.5) / counts[line]
    here, ahead = (
        spots(shapely.line_interpolate_point(lines[line], share + on, normalized=True))
        for on in (0, 0.1 / counts[line])
    )
    return here, np.exp(1j * np.angle(ahead - here))
