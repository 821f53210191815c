"""The exact share of each pixel that lies in each zone, as weighted runs of pixels."""

from typing import NamedTuple

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.sources.dem.spans import ZoneEdges, runs
from geohex.sources.dem.tile import Box

_SLIVER = 1e-9


class Coverage(NamedTuple):
    """Runs of pixels in a flattened window, sorted by their start."""

    zone: Ints
    start: Ints
    stop: Ints
    share: Floats
    """How much of each pixel of the run is in the zone."""


def coverage(borders: ZoneEdges, window: Box) -> Coverage:
    """Return what the zones cover of a window, by signed areas, as fonts are drawn.

    Each border is cut where it leaves a pixel. A piece that rises by some part of a row covers
    that part of every pixel to its right, and a piece that falls takes it away again.
    """
    rows, columns = window.shape
    edges, zone = borders.near(window)
    x, y, edge = _cut_at_pixels(edges - np.array([[window.left], [window.top]] * 2), window.shape)
    is_piece = edge[1:] == edge[:-1]
    middle_x, middle_y = (((at[1:] + at[:-1]) / 2)[is_piece] for at in (x, y))
    rise = np.diff(y)[is_piece]
    # Pieces to the right of the window fall in one spare column.
    column, row = middle_x.astype(np.int64), np.minimum(middle_y.astype(np.int64), rows - 1)
    keys, pixel = np.unique(
        (zone[edge[1:][is_piece]] * rows + row) * (columns + 1) + column, return_inverse=True
    )
    share_beyond = np.cumsum(np.bincount(pixel, rise, len(keys)))
    share_within = share_beyond - np.bincount(pixel, rise * (middle_x - column), len(keys))

    zone_row, column = np.divmod(keys, columns + 1)
    zone, row = np.divmod(zone_row, rows)
    first = row * columns + column
    # Each pixel on a border is a run, and so are the pixels between it and the next.
    start = np.concatenate([first, first + 1])
    length = np.concatenate([column < columns, np.diff(keys, append=0) - 1])
    share = np.abs(np.concatenate([share_within, share_beyond]))
    kept = np.flatnonzero((length > 0) & (share > _SLIVER))
    kept = kept[np.argsort(start[kept], kind="stable")]
    return Coverage(np.tile(zone, 2)[kept], start[kept], (start + length)[kept], share[kept])


def _cut_at_pixels(edges: Floats, shape: tuple[int, int]) -> tuple[Floats, Floats, Ints]:
    """Return each edge's ends and crossings of the pixels' sides, in order, moved into the window."""
    x0, y0, x1, y1 = edges
    every = np.arange(len(x0))
    owners, fractions = [every, every], [np.zeros(len(every)), np.ones(len(every))]
    for start, end, size in ((x0, x1, shape[1]), (y0, y1, shape[0])):
        first = np.clip(np.floor(np.minimum(start, end)) + 1, 0, size + 1).astype(np.int64)
        stop = np.clip(np.ceil(np.maximum(start, end)), 0, size + 1).astype(np.int64)
        count = np.maximum(stop - first, 0)
        owners.append(owner := np.repeat(every, count))
        fractions.append((runs(first, count) - start[owner]) / (end - start)[owner])
    edge, along = np.concatenate(owners), np.concatenate(fractions)
    order = np.lexsort((along, edge))
    edge, along = edge[order], along[order]
    x = np.clip(x0[edge] * (1 - along) + x1[edge] * along, 0, shape[1])
    y = np.clip(y0[edge] * (1 - along) + y1[edge] * along, 0, shape[0])
    return x, y, edge
