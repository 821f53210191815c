"""Fast binning: each zone is cut into runs of pixels along the rows, and NumPy reduces the runs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geohex.core.units import Floats, Ints
from geohex.sources.dem.tile import Box, Heights

_CACHED_PIXELS = 1 << 18


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Return `arange(start, start + length)` for each pair, joined."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


class Spans(NamedTuple):
    """Runs of pixels in a flattened window, sorted by their start."""

    zone: Ints
    start: Ints
    stop: Ints


@dataclass(frozen=True)
class ZoneEdges:
    """The borders of zones, in pixels. A pixel belongs to the zone that holds its centre."""

    edges: Floats
    """Column and row of each edge's start, then of its end, shaped (4, n) and grouped by zone."""
    zones: Ints
    first_edge: Ints
    """Where each of `zones` starts among the edges, and then the number of edges."""
    bounds: Floats
    """Top, left, bottom and right of each of `zones`, shaped (4, zones)."""

    @classmethod
    def of(cls, edges: Floats, zone: Ints) -> "ZoneEdges":
        """Group edges that form closed rings. `zone` is each edge's."""
        order = np.argsort(zone, kind="stable")
        edges = edges[:, order]
        zones, first = np.unique(zone[order], return_index=True)
        starts = edges[1::-1]
        bounds = [extreme.reduceat(starts, first, axis=1) for extreme in (np.minimum, np.maximum)]
        return cls(edges, zones, np.append(first, len(zone)), np.concatenate(bounds))

    def scaled(self, rows: int, columns: int) -> "ZoneEdges":
        """Return the same borders with each pixel cut into `rows` by `columns`."""
        by = np.array([[columns], [rows], [columns], [rows]])
        return ZoneEdges(self.edges * by, self.zones, self.first_edge, self.bounds * by[::-1])

    def areas(self, box: Box | None = None) -> Floats:
        """Return each zone's area in pixels, or roughly that part of it which is in `box`.

        Holes must wind against their shells.
        """
        x0, y0, x1, y1 = self.edges
        if box:
            x0, x1 = np.clip([x0, x1], box.left, box.right)
            y0, y1 = np.clip([y0, y1], box.top, box.bottom)
        return np.abs(np.add.reduceat((x0 + x1) * (y1 - y0), self.first_edge[:-1])) / 2

    def near(self, window: Box) -> tuple[Floats, Ints]:
        """Return the edges of the zones that may meet `window`, and the zone of each."""
        edges, owner = self._near(window)
        return edges, self.zones[owner]

    def _near(self, window: Box) -> tuple[Floats, Ints]:
        """As `near`, with each zone given by its place in `zones`."""
        top, left, bottom, right = self.bounds
        near = np.flatnonzero(
            (top < window.bottom)
            & (bottom > window.top)
            & (left < window.right)
            & (right > window.left)
        )
        counts = self.first_edge[near + 1] - self.first_edge[near]
        return self.edges.take(runs(self.first_edge[near], counts), axis=1), np.repeat(near, counts)

    def spans(self, window: Box, lines_per_row: Ints) -> Spans:
        """Return the runs of each zone's pixels within `window`.

        A zone is sampled along `lines_per_row` lines in each row, so it can take part of a pixel.
        """
        (x0, y0, x1, y1), owner = self._near(window)
        by = lines_per_row[owner]
        y0, y1 = y0 * by, y1 * by
        first_line, stop_line = (
            np.clip(np.ceil(y - 0.5), window.top * by, window.bottom * by).astype(np.int64)
            for y in (np.minimum(y0, y1), np.maximum(y0, y1))
        )
        crossed = stop_line - first_line
        slope = np.divide(x1 - x0, y1 - y0, out=np.zeros_like(x0), where=crossed > 0)
        line = runs(first_line, crossed)
        rise = line - np.repeat(y0 - 0.5, crossed)
        x = np.repeat(x0, crossed) + rise * np.repeat(slope, crossed)
        column = np.clip(np.ceil(x - 0.5), window.left, window.right).astype(np.int64)
        width = window.shape[1]
        position = (line - np.repeat(window.top * by, crossed)) * width + (column - window.left)

        # Sorted by zone and position, crossings alternate between entering and leaving.
        keys = np.sort(np.repeat(owner << 32, crossed) | position)
        enter, leave = keys[0::2], keys[1::2]
        enter, length = enter[leave > enter], (leave - enter)[leave > enter]
        start = enter & 0xFFFFFFFF
        shared = np.flatnonzero(lines_per_row[enter >> 32] > 1)
        line, column = np.divmod(start[shared], width)
        start[shared] = line // lines_per_row[enter[shared] >> 32] * width + column
        order = np.argsort(start, kind="stable")
        return Spans(self.zones[enter[order] >> 32], start[order], (start + length)[order])


class Sums(NamedTuple):
    """What some pixels add up to, for each of `zone`. Sea and missing pixels are not land."""

    zone: Ints
    pixels: NDArray[Any]
    known: NDArray[Any]
    land: NDArray[Any]
    total_m: Floats
    min_m: Floats
    max_m: Floats

    def add(self, part: "Sums") -> None:
        """Add `part` in place. Both have one entry for each zone, in order."""
        at = np.searchsorted(self.zone, part.zone)
        for whole, values in zip(self[1:5], part[1:5], strict=True):
            whole[at] += values
        self.min_m[at] = np.fmin(self.min_m[at], part.min_m)
        self.max_m[at] = np.fmax(self.max_m[at], part.max_m)

    def by_zone(self) -> "Sums":
        """Return the same sums with one entry for each zone."""
        order = np.argsort(self.zone, kind="stable")
        zone = self.zone[order]
        first = np.flatnonzero(zone != np.append(-1, zone[:-1]))
        pixels, known, land, total_m = (
            np.add.reduceat(values[order], first, dtype=np.float64) for values in self[1:5]
        )
        min_m = np.fmin.reduceat(self.min_m[order], first)
        max_m = np.fmax.reduceat(self.max_m[order], first)
        return Sums(zone[first], pixels, known, land, total_m, min_m, max_m)


def _reduce(heights: Heights, spans: Spans) -> Floats:
    """Return the total, the least and the greatest of each span. Only the total shows a NaN."""
    rows, width = heights.shape
    band = max(1, _CACHED_PIXELS // width)
    cuts = np.column_stack([spans.start, spans.stop]).ravel()
    firsts = np.searchsorted(spans.start, np.arange(0, rows + band, band) * width).tolist()
    is_whole = heights.dtype == np.int16 and width < 1 << 16
    # One more than a band, so that a span may stop at the band's end.
    pixels = np.zeros(band * width + 1, np.int32 if is_whole else np.float32)
    results = np.empty((3, len(cuts)), pixels.dtype)
    for top, first, last in zip(range(0, rows, band), firsts, firsts[1:], strict=False):
        if first < last:
            values = heights[top : top + band].ravel()
            pixels[: len(values)] = values
            at = slice(2 * first, 2 * last)
            local = cuts[at] - top * width
            for op, result in zip((np.add, np.fmin, np.fmax), results, strict=True):
                op.reduceat(pixels, local, dtype=pixels.dtype, out=result[at])
    return results[:, ::2].astype(np.float64)


def sum_spans(heights: Heights, spans: Spans, floor_m: Floats) -> Sums:
    """Add up a window by zone. What is at or below a zone's floor is not land."""
    flat = heights.ravel()
    zone, start, stop = spans
    total_m, min_m, max_m = _reduce(heights, spans)
    floor = floor_m[zone]
    pixels = stop - start
    known = np.where(np.isnan(min_m), 0, pixels)
    land = known.copy()

    # Most spans are all land, all sea or all missing. Only the rest are looked at pixel by pixel.
    no_land = ~(max_m > floor)
    has_gaps = np.isnan(total_m) & (known > 0)
    mixed = np.flatnonzero(((min_m <= floor) & ~no_land) | has_gaps)
    land[no_land], total_m[no_land], min_m[no_land], max_m[no_land] = 0, 0, np.nan, np.nan

    lengths = pixels[mixed]
    first = np.cumsum(lengths) - lengths
    values = flat[runs(start[mixed], lengths)].astype(np.float32)
    is_land = values > np.repeat(floor[mixed], lengths)
    known[mixed] = np.add.reduceat(~np.isnan(values), first, dtype=np.int32)
    land[mixed] = np.add.reduceat(is_land, first, dtype=np.int32)
    total_m[mixed] = np.add.reduceat(np.where(is_land, values, 0), first)
    values[~is_land] = np.nan
    min_m[mixed], max_m[mixed] = np.fmin.reduceat(values, first), np.fmax.reduceat(values, first)
    return Sums(zone, pixels, known, land, total_m, min_m, max_m).by_zone()
