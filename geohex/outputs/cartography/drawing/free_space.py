"""Which parts of a map are free for a label or a symbol."""

from collections.abc import Iterator

import numpy as np
import shapely

from geohex.core.units import Floats, Ints, Shapes
from geohex.outputs.cartography.view import Box

_FINEST_CELL_MM = 0.5
_MOST_CELLS = 1e7
_THROUGH_THE_LAST = np.array([0, 0, 1, 1])


class FreeSpace:
    """A raster of what a label may not cover, and of what it had better not.

    Boxes are arrays whose last axis is left, top, right and bottom.
    """

    def __init__(self, frame: Box) -> None:
        self.frame = frame
        width_mm, height_mm = frame[2] - frame[0], frame[3] - frame[1]
        self._cell_mm = max(_FINEST_CELL_MM, (width_mm * height_mm / _MOST_CELLS) ** 0.5)
        rows, columns = int(height_mm / self._cell_mm) + 1, int(width_mm / self._cell_mm) + 1
        self._limits = np.array([columns, rows] * 2)
        self._taken = np.zeros((rows, columns), bool)
        self._worth = np.zeros((rows, columns), np.uint8)
        self._sums: Ints | None = None

    def _cells(self, boxes: Floats) -> Ints:
        cells = np.floor((boxes - self.frame[:2] * 2) / self._cell_mm) + _THROUGH_THE_LAST
        return np.minimum(np.maximum(cells, 0), self._limits).astype(int)

    def take(self, boxes: Floats) -> None:
        for left, top, right, bottom in self._cells(boxes).reshape(-1, 4).tolist():
            self._taken[top:bottom, left:right] = True

    def take_all_worth(self, worth: int) -> None:
        self._taken |= self._worth == worth

    def value_boxes(self, boxes: Floats, worth: int) -> None:
        self._sums = None
        for left, top, right, bottom in self._cells(boxes).tolist():
            self._worth[top:bottom, left:right] = worth

    def forget(self, worth: int) -> None:
        """Free all that has just this worth."""
        self._sums = None
        self._worth[self._worth == worth] = 0

    def value_taken(self, worth: int) -> None:
        self._sums = None
        self._worth[self._taken] = worth

    def value_lines(self, lines: Shapes, worth: int) -> None:
        parts = shapely.get_parts(lines)
        dotted = shapely.segmentize(parts[shapely.length(parts) > 0], self._cell_mm)
        xy = shapely.get_coordinates(dotted)
        cells = ((xy - self.frame[:2]) / self._cell_mm).astype(int).clip(0, self._limits[:2] - 1)
        self._sums = None
        self._worth[cells[:, 1], cells[:, 0]] = worth

    def costs(self, boxes: Floats) -> Floats:
        """Return the worth of what each box would hide; infinite if it leaves the frame."""
        if self._sums is None:
            self._sums = np.zeros(np.add(self._worth.shape, 1), np.int32)
            self._worth.cumsum(axis=1, dtype=np.int32, out=self._sums[1:, 1:])
            for above, row in zip(self._sums, self._sums[1:], strict=False):  # Quicker than cumsum.
                row += above
        cells, sums = self._cells(boxes), self._sums
        left, top, right, bottom = (cells[..., side] for side in range(4))
        worth = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        is_off = (boxes[..., :2] < self.frame[:2]) | (boxes[..., 2:] > self.frame[2:])
        return np.where(is_off.any(axis=-1), np.inf, worth * self._cell_mm**2)

    def take_best(self, choices: Floats, prices: Floats) -> Iterator[int]:
        """Give each label in turn its cheapest free choice, and yield that, or -1 if it has none.

        `choices` is shaped (labels, choices, boxes, 4). `prices` are added to what they would hide.
        """
        totals = prices + self.costs(choices).sum(axis=-1)
        orders, counts = totals.argsort(kind="stable"), np.isfinite(totals).sum(axis=-1)
        for cells, order, count in zip(self._cells(choices), orders, counts, strict=True):
            for choice in order[:count].tolist():
                parts = [self._taken[y:foot, x:end] for x, y, end, foot in cells[choice].tolist()]
                if not any(part.any() for part in parts):
                    for part in parts:
                        part[:] = True
                    yield choice
                    break
            else:
                yield -1
