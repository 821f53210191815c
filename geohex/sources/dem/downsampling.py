"""A mosaic's pixels gathered into cells, few enough to keep in memory and to resample."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geohex.core.units import Floats, Ints
from geohex.sources.dem.spans import runs
from geohex.sources.dem.tile import Box, Heights


def cell_box(pixels: Box, step: tuple[int, int]) -> Box:
    """Return the cells that hold `pixels`. `step` is the rows and columns of pixels in a cell."""
    rows, columns = step
    top, left, bottom, right = pixels
    return Box(top // rows, left // columns, -(-bottom // rows), -(-right // columns))


class CellSums(NamedTuple):
    """The sum and number of the known pixels that one window has in each cell of `box`."""

    box: Box
    total_m: Heights
    known: Heights


def _cuts(window: Box, step: tuple[int, int]) -> tuple[Ints, Ints]:
    """Return the rows and the columns of a window at which its cells begin."""
    box = cell_box(window, step)
    return (
        np.maximum(np.arange(box.top, box.bottom) * step[0] - window.top, 0),
        np.maximum(np.arange(box.left, box.right) * step[1] - window.left, 0),
    )


def by_cell(values: NDArray[Any], window: Box, step: tuple[int, int], by: np.ufunc) -> Heights:
    """Return the values of a window, combined `by` a function such as `np.add` in each cell."""
    # Whole rows first: that runs along memory, several times faster than reduceat across it.
    if step[0] > 1:
        head = min(-window.top % step[0], len(values))
        tail = len(values) - (len(values) - head) % step[0]
        body = values[head:tail].reshape(-1, step[0], values.shape[1])
        groups = (values[None, :head], body, values[None, tail:])
        values = np.concatenate([by.reduce(g, axis=1, dtype=np.float32) for g in groups if g.size])
    return by.reduceat(values, _cuts(window, step)[1], axis=1, dtype=np.float32)


def sum_cells(heights: Heights, window: Box, step: tuple[int, int]) -> CellSums:
    """Add up a window by cell. This overwrites the gaps in `heights`."""
    box, (row_cuts, column_cuts) = cell_box(window, step), _cuts(window, step)
    add_up = partial(by_cell, window=window, step=step, by=np.add)
    total_m = add_up(heights)
    if not np.isnan(total_m).any():
        rows, columns = (
            np.diff(row_cuts, append=len(heights)),
            np.diff(column_cuts, append=window.shape[1]),
        )
        return CellSums(box, total_m, np.outer(rows, columns).astype(np.float32))
    missing = np.isnan(heights)
    np.copyto(heights, 0, where=missing)
    return CellSums(box, add_up(heights), add_up(~missing))


@dataclass(frozen=True)
class Downsampled:
    """A height for each cell. Positions beyond `box` take its outermost cells, so those should be NaN."""

    box: Box
    step: tuple[int, int]
    heights: Heights

    def enlarged(self, window: Box, rows: int, columns: int) -> Heights:
        """Return a window of the grid that has each cell repeated `rows` by `columns` times."""
        row = np.arange(window.top, window.bottom) // rows - self.box.top
        column = np.arange(window.left, window.right) // columns - self.box.left
        return self.heights[row[0] : row[-1] + 1, column].take(row - row[0], axis=0)

    def sample(self, column: Floats, row: Floats) -> Heights:
        """Return heights at the mosaic's columns and rows; NaN within a cell that has none."""
        rows, columns = self.heights.shape
        flat = self.heights.ravel()
        # fmin and fmax also send NaN, a position off the projection, to the margin.
        down = np.fmin(np.fmax(row / self.step[0] - (self.box.top + 0.5), 0), rows - 1.001)
        across = np.fmin(np.fmax(column / self.step[1] - (self.box.left + 0.5), 0), columns - 1.001)
        top, left = down.astype(np.intp), across.astype(np.intp)
        first = top * columns + left
        down, across = np.broadcast_arrays(np.float32(down - top), np.float32(across - left))
        nearest = flat.take(first + (down >= 0.5) * columns + (across >= 0.5))
        corners = [flat.take(first + shift) for shift in (0, 1, columns, columns + 1)]
        for corner in corners:
            np.copyto(corner, nearest, where=np.isnan(corner))
        upper = corners[0] + (corners[1] - corners[0]) * across
        lower = corners[2] + (corners[3] - corners[2]) * across
        return upper + (lower - upper) * down

    def lowest(self, column: Floats, row: Floats, reach: Floats) -> Heights:
        """Return the lowest of the cells that lie `reach` rows and columns of pixels to each side."""
        rows, columns = (
            [
                np.fmin(np.fmax((at + side + 1e-3) / step - first, 0), size - 1).astype(np.intp)
                for side in (-away, away)
            ]
            for at, away, step, first, size in zip(
                (row, column), reach, self.step, self.box[:2], self.heights.shape, strict=True
            )
        )
        flat, width = self.heights.ravel(), self.heights.shape[1]
        return np.fmin.reduce([flat.take(r * width + c) for r in rows for c in columns])

    def fill_voids(self, widest: int) -> None:
        """Fill, in place, each gap that is at most `widest` cells across in both directions."""
        across, across_m = _short_gaps(self.heights, widest)
        if not len(across):
            return
        turned, down_m = _short_gaps(np.ascontiguousarray(self.heights.T), widest)
        column, row = np.divmod(turned, len(self.heights))
        down = row * self.heights.shape[1] + column
        both, i, j = np.intersect1d(across, down, assume_unique=True, return_indices=True)
        self.heights.ravel()[both] = (across_m[i] + down_m[j]) / 2


def _short_gaps(heights: Heights, widest: int) -> tuple[Ints, Floats]:
    """Return the cells of the short gaps within rows, and the heights on a line across each."""
    flat = heights.ravel()
    changes = np.flatnonzero(np.diff(np.isnan(flat), prepend=False, append=False))
    start, stop = changes[0::2], changes[1::2]
    columns = heights.shape[1]
    short = (stop - start <= widest) & ((start - 1) // columns == stop // columns)
    start, stop = start[short], stop[short]
    cells = runs(start, stop - start)
    before, after = np.repeat(start - 1, stop - start), np.repeat(stop, stop - start)
    return cells, flat[before] + (flat[after] - flat[before]) * (cells - before) / (after - before)
