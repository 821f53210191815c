"""Which parts of a map are free for a label."""

import numpy as np
import shapely

from geohex.core.units import Shapes
from geohex.outputs.print.chart import Box

_FINEST_CELL_MM = 0.3
_MOST_CELLS = 2e7


class FreeSpace:
    """A raster of what a label may not cover, and of what it had better not."""

    def __init__(self, width_mm: float, height_mm: float, spare_mm: float) -> None:
        self._spare_mm = spare_mm
        width_mm, height_mm = width_mm + 2 * spare_mm, height_mm + 2 * spare_mm
        self._cell_mm = max(_FINEST_CELL_MM, (width_mm * height_mm / _MOST_CELLS) ** 0.5)
        shape = int(height_mm / self._cell_mm) + 1, int(width_mm / self._cell_mm) + 1
        self._taken = np.zeros(shape, bool)
        self._worth = np.zeros(shape, np.uint8)

    def _cells(self, box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (
            max(int((mm + self._spare_mm) / self._cell_mm), 0) for mm in box
        )
        return slice(top, bottom + 1), slice(left, right + 1)

    def take(self, box: Box) -> None:
        self._taken[self._cells(box)] = True

    def value(self, box: Box, worth: int) -> None:
        self._worth[self._cells(box)] = worth

    def value_lines(self, lines: Shapes, worth: int) -> None:
        parts = shapely.get_parts(lines)
        parts = parts[shapely.length(parts) > 0]
        xy = shapely.get_coordinates(shapely.segmentize(parts, self._cell_mm))
        row, column = ((xy[:, ::-1] + self._spare_mm) / self._cell_mm).astype(int).T
        rows, columns = self._worth.shape
        self._worth[row.clip(0, rows - 1), column.clip(0, columns - 1)] = worth

    def cost(self, box: Box) -> float:
        """Return the worth of what a box would hide; infinite if it may not go there."""
        down, across = cells = self._cells(box)
        rows, columns = self._taken.shape
        is_off = min(box[:2]) < -self._spare_mm or down.stop > rows or across.stop > columns
        if is_off or self._taken[cells].any():
            return np.inf
        return float(self._worth[cells].sum()) * self._cell_mm**2
