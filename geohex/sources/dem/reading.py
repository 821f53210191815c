"""Decoding the part of one mosaic that a map needs, window by window and on every core."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TypeVar

import numpy as np
import shapely
from rasterio.io import DatasetReader

from geohex.core.progress import Progress
from geohex.core.units import Floats, Shapes
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.sources.dem.downsampling import CellSums, Downsampled, by_cell, cell_box, sum_cells
from geohex.sources.dem.mosaic import Job, Mosaic
from geohex.sources.dem.outline import on_map, rectangles, traced
from geohex.sources.dem.spans import Sums, ZoneEdges, sum_spans
from geohex.sources.dem.tile import Box, Heights, around, close_all
from geohex.sources.dem.view import NODE_PIXELS, STRAIGHT_PIXELS, Patch, View, km_per_unit

_MAX_THREADS = 8
_VOID_KM = 5
_LINES_PER_ZONE = 160
"""A zone that spans few rows of pixels is sampled along several lines in each, to make this many."""
_MAX_LINES_PER_ROW = 24
_SMOOTH_FROM = 12
"""A DEM whose pixel is this many overview pixels wide (half a hex) or more is interpolated."""
_SMOOTH_FLOORS_BELOW = 0.55
"""Valley floors are interpolated in pixels that are under this share of the DEM's."""

Task = TypeVar("Task")
Result = TypeVar("Result")


class Reading:
    """One mosaic's share of a scan."""

    def __init__(self, view: View, zones: Shapes, floor_m: Floats, valleys: Raster | None) -> None:
        self.view, self.floor_m, mosaic = view, floor_m, view.mosaic
        self.wanted_km = view.overview.pixel * km_per_unit(view.overview.crs)
        # A fine DEM is averaged into cells for the overview, and binned as it is decoded. A coarse
        # one is kept whole and binned after, with each pixel split, so that zones can share it.
        fineness = self.wanted_km / np.array(mosaic.pixel_km)
        self.is_fine = fineness.min() >= 1
        self.is_smooth = fineness.min() * _SMOOTH_FROM < 1
        self.step = _cell_step(mosaic, fineness if self.is_fine else np.ones(2))
        self.valleys = _ValleyFloors(View(mosaic, valleys)) if valleys else None
        self.split: list[int] = np.ceil((1 if self.is_fine else 2) / fineness).astype(int).tolist()
        self.void_cells = int(np.clip(_VOID_KM / (self.step[0] * mosaic.pixel_km[0]), 3, 64))
        self.borders, self.patches = view.borders(zones), view.patches()
        tiles = [placed.box for placed in mosaic.tiles_in(self._needed())]
        areas = self.borders.areas(around(tiles or [mosaic.box])) * np.prod(self.split)
        self.lines_per_row = np.ceil(
            np.minimum(_LINES_PER_ZONE / np.sqrt(areas + 1), _MAX_LINES_PER_ROW)
        ).astype(int)
        count = len(self.borders.zones)
        self.sums = Sums(self.borders.zones, *np.zeros((4, count)), *np.full((2, count), np.nan))

    def run(self, progress: Progress) -> bool:
        """Read what the map needs of the mosaic. Return whether there was any."""
        jobs = self.view.mosaic.jobs(self._needed())
        if not jobs:
            return False
        self._held: dict[int, dict[str, DatasetReader]] = {}
        try:
            self.cells = self._decode(jobs, progress)
        finally:
            for held in self._held.values():
                close_all(held)
        if not self.is_fine:
            self._bin_cells()
        self.cells.fill_voids(self.void_cells)
        _paint(self.view, self.patches, self.cells.sample)
        if self.valleys:
            self.valleys.paint()
        return True

    def _needed(self) -> Box:
        top, left, bottom, right = self.borders.bounds
        patches = [*self.patches, *(self.valleys.patches if self.valleys else [])]
        rows = np.concatenate([top, bottom, *(patch.row.ravel() for patch in patches)])
        columns = np.concatenate([left, right, *(patch.column.ravel() for patch in patches)])
        if np.isnan(rows).all():
            return Box(0, 0, 0, 0)
        margin = (self.void_cells + 3) * np.array(self.step, dtype=float)
        mosaic = self.view.mosaic
        if np.nanmax(columns) - np.nanmin(columns) > mosaic.period / 2 > 0:
            # The map may hold a pole, which no node of a patch touches: read further all round.
            margin += NODE_PIXELS * self.wanted_km / mosaic.pixel_km[0], mosaic.period / 4
        start = np.floor(np.subtract([np.nanmin(rows), np.nanmin(columns)], margin))
        stop = np.ceil(np.add([np.nanmax(rows), np.nanmax(columns)], margin))
        return Box(*map(int, start), *map(int, stop))

    def _decode(self, jobs: list[Job], progress: Progress) -> Downsampled:
        windows = [window for job in jobs for window in job.windows]
        self.read = around(windows)
        box = _framed_cells(self.read, self.step)
        if self.valleys:
            self.valleys.begin(self.read)
        total_m = np.zeros(box.shape, np.float32)
        known = np.zeros(box.shape, np.min_scalar_type(self.step[0] * self.step[1]))
        # Closing stops the threads, which must be done with their files even after a Ctrl-C.
        with closing(in_threads(self._read_job, jobs)) as batches:
            for done, results in enumerate(batches, start=1):
                for sums, cells in results:
                    if sums:
                        self.sums.add(sums)
                    total_m[cells.box.within(box)] += cells.total_m
                    known[cells.box.within(box)] += cells.known.astype(known.dtype)
                progress("Reading the DEM", done / len(jobs))
        with np.errstate(invalid="ignore"):
            return Downsampled(box, self.step, np.divide(total_m, known, out=total_m))

    def _read_job(self, job: Job) -> list[tuple[Sums | None, CellSums]]:
        results = []
        for window, heights in job.read(self._held.setdefault(threading.get_ident(), {})):
            if self.valleys:
                self.valleys.add(heights, window)
            sums = self._sum(self.borders, window, heights) if self.is_fine else None
            results.append((sums, sum_cells(heights, window, self.step)))
        return results

    def _sum(self, borders: ZoneEdges, window: Box, heights: Heights) -> Sums:
        spans = borders.spans(window, self.lines_per_row)
        return sum_spans(heights, spans, self.floor_m)

    def _bin_cells(self) -> None:
        rows, columns = self.split
        borders = self.borders.scaled(rows, columns)
        if not len(borders.zones):
            return
        start, stop = borders.bounds[:2].min(axis=1) - 1, borders.bounds[2:].max(axis=1) + 1
        read = Box(*(np.array(self.read) * [rows, columns, rows, columns]).tolist())
        box = read.meet(Box(*map(int, start), *map(int, stop)))

        def add_up(window: Box) -> Sums:
            if not self.is_smooth:
                return self._sum(borders, window, self.cells.enlarged(window, rows, columns))
            row = (np.arange(window.top, window.bottom)[:, None] + 0.5) / rows
            column = (np.arange(window.left, window.right) + 0.5) / columns
            return self._sum(borders, window, self.cells.sample(column, row))

        for sums in in_threads(add_up, box.cut(512, 512) if box.size else []):
            self.sums.add(sums)

    def zone_pixels(self) -> Floats:
        """Return the area of each zone of `sums`, in the pixels that were counted."""
        return np.maximum(self.borders.areas() * np.prod(self.split) * self.lines_per_row, 1e-9)

    def outline(self) -> shapely.Geometry:
        """Return where on the map the mosaic has data."""
        mosaic = self.view.mosaic
        tiles = rectangles([placed.box.meet(self.read) for placed in mosaic.tiles_in(self.read)])
        pixels = Box(*(np.array(self.cells.box) * np.tile(self.step, 2)).tolist())
        known = traced(~np.isnan(self.cells.heights), pixels).intersection(tiles)
        return on_map(mosaic, known, self.view.overview.crs, STRAIGHT_PIXELS * self.wanted_km)


class _ValleyFloors:
    """Finds the lowest ground in each pixel of a raster. A mean would close a narrow valley."""

    def __init__(self, view: View) -> None:
        self.view, self.patches = view, view.patches()
        wanted_km = view.overview.pixel * km_per_unit(view.overview.crs)
        narrowing = np.hypot(*view.mosaic.cap[0][:2]) if view.overview.crs == LONLAT else 1
        self.fineness = np.round(wanted_km * np.array([1, narrowing]) / view.mosaic.pixel_km, 3)
        self.step = _cell_step(view.mosaic, self.fineness)
        self._lock = threading.Lock()

    def begin(self, pixels: Box) -> None:
        box = _framed_cells(pixels, self.step)
        self.cells = Downsampled(box, self.step, np.full(box.shape, np.nan, np.float32))

    def add(self, heights: Heights, window: Box) -> None:
        lowest_m = by_cell(heights, window, self.step, np.fmin)
        cells_m = self.cells.heights[cell_box(window, self.step).within(self.cells.box)]
        with self._lock:
            np.fmin(cells_m, lowest_m, out=cells_m)

    def paint(self) -> None:
        cell_km = self.step[0] * self.view.mosaic.pixel_km[0]
        self.cells.fill_voids(int(np.clip(_VOID_KM / cell_km, 3, 64)))
        if self.fineness.max() < _SMOOTH_FLOORS_BELOW:
            _paint(self.view, self.patches, self.cells.sample)
        else:
            # Looking just this far to each side misses no cell, and widens no valley more than it must.
            reach = np.maximum(self.fineness - self.step, 0) / 2
            _paint(self.view, self.patches, partial(self.cells.lowest, reach=reach))


def _cell_step(mosaic: Mosaic, fineness: Floats) -> tuple[int, int]:
    """Return the rows and columns of pixels in a cell of about so many."""
    rows, columns = np.maximum(np.round(fineness), 1).astype(int).tolist()
    while mosaic.box.right > mosaic.period / 2 and round(mosaic.period) % columns:
        columns -= 1  # so that cells are the same on every turn of the globe
    return rows, columns


def _framed_cells(pixels: Box, step: tuple[int, int]) -> Box:
    top, left, bottom, right = cell_box(pixels, step)
    return Box(top - 1, left - 1, bottom + 1, right + 1)


def _paint(view: View, patches: list[Patch], sample: Callable[[Floats, Floats], Heights]) -> None:
    """Fill the NaN pixels of a view's overview with the heights at the mosaic's columns and rows."""
    values = view.overview.values
    whole = Box(0, 0, *values.shape)

    def paint(patch: Patch) -> None:
        box = patch.box.meet(whole)
        column, row = (at[box.within(patch.box)] for at in view.positions(patch))
        target = values[box.within(whole)]
        np.copyto(target, sample(column, row), where=np.isnan(target))

    for _ in in_threads(paint, patches):
        pass


def in_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Generator[Result, None, None]:
    """Yield results in order, so that sums do not depend on which thread is first."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # One spare thread keeps the cores busy while another waits for Python's lock.
    pool = ThreadPoolExecutor(min((cores or 1) + 1, _MAX_THREADS))
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)
