"""The one pass over a DEM's pixels, which gives the heights of zones and fills an overview."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import shapely

from geohex.dem.cells import Cells, CellSums, cell_box, sum_cells
from geohex.dem.mosaic import Job, Mosaic
from geohex.dem.outline import on_map, rectangles, traced
from geohex.dem.spans import Borders, Sums, sum_spans
from geohex.dem.tile import Box, Heights, around
from geohex.dem.view import STRAIGHT_PIXELS, Patch, View, km_per_unit
from geohex.progress import Progress, part_of
from geohex.raster import Raster
from geohex.units import Floats, Shapes

_MAX_THREADS = 8
_VOID_KM = 5
_SMOOTH_FROM = 12
"""Overview pixels to a DEM pixel (half a hex), from which hexes would copy their neighbours."""

Sea = Literal["depths", "zero", "nodata"]
Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class ZoneHeights:
    """The land of each zone, with NaN where none is known."""

    mean_m: Floats
    min_m: Floats
    max_m: Floats
    covered: Floats
    """The share of the zone that the DEM tells of, from 0 to 1."""


class Survey(NamedTuple):
    """A mosaic, and what its gaps mean."""

    mosaic: Mosaic
    sea: Sea
    is_cut_out: bool
    """Whether much of its land is missing, as round a country or a catchment."""


def scan(
    surveys: list[Survey], zones: Shapes, floor_m: Floats, overview: Raster, progress: Progress
) -> ZoneHeights:
    """Bin the mosaics, each taking what the ones before it left, and fill `overview`."""
    whole_area = shapely.area(zones)
    covered, land, total_m = np.zeros((3, len(zones)))
    min_m, max_m = np.full((2, len(zones)), np.nan)
    left = zones
    done = np.cumsum([0] + [sum(p.box.size for p in mosaic.tiles) for mosaic, *_ in surveys])
    for index, (mosaic, sea, _) in enumerate(surveys):
        reading = _Reading(View(mosaic, overview), left, floor_m, sea == "zero")
        if not reading.run(part_of(progress, *done[index : index + 2] / done[-1])):
            continue
        zone, pixels, known, land_pixels, sum_m, low_m, high_m = reading.sums()
        share = shapely.area(left[zone]) / whole_area[zone] / reading.pixels_in(zone)
        covered[zone] += share * np.where(
            (sea == "nodata") & (floor_m[zone] > -np.inf), pixels, known
        )
        land[zone] += share * land_pixels
        total_m[zone] += share * sum_m
        min_m[zone], max_m[zone] = np.fmin(min_m[zone], low_m), np.fmax(max_m[zone], high_m)
        if index < len(surveys) - 1 and len(zone):
            left = _without(left, reading.outline())
    mean_m = np.divide(total_m, land, out=np.full(len(zones), np.nan), where=land > 0)
    heights = ZoneHeights(np.clip(mean_m, min_m, max_m), min_m, max_m, covered)
    _forgive_small_gaps(heights, zones, floor_m, overview)
    return heights


class _Reading:
    """One mosaic's share of a scan."""

    def __init__(self, view: View, zones: Shapes, floor_m: Floats, zero_is_sea: bool) -> None:
        self.view, self.floor_m, self.zero_is_sea = view, floor_m, zero_is_sea
        self.wanted_km = view.overview.pixel * km_per_unit(view.overview.crs)
        # A fine DEM is averaged into cells for the overview, and binned as it is decoded. A coarse
        # one is kept whole and binned after, with each pixel split, so that zones can share it.
        fineness = self.wanted_km / np.array(view.mosaic.pixel_km)
        self.is_fine = fineness.min() >= 1
        rows, columns = np.round(fineness).astype(int).tolist() if self.is_fine else (1, 1)
        while (
            view.mosaic.box.right > view.mosaic.period / 2 and round(view.mosaic.period) % columns
        ):
            columns -= 1  # so that cells are the same on every turn of the globe
        self.step = (rows, columns)
        self.split: list[int] = np.ceil(1 / fineness).astype(int).tolist()
        self.void_cells = int(np.clip(_VOID_KM / (rows * view.mosaic.pixel_km[0]), 3, 64))
        self.borders = view.borders(zones)
        self.patches = view.patches()
        self.parts: list[Sums] = []

    def run(self, progress: Progress) -> bool:
        """Read what the map needs of the mosaic. Return whether there was any."""
        jobs = self.view.mosaic.jobs(self._needed())
        if not jobs:
            return False
        self.cells = self._decode(jobs, progress)
        if not self.is_fine:
            self._bin_cells()
        self.cells.fill_voids(self.void_cells)
        for _ in _in_threads(self._paint, self.patches):
            pass
        return True

    def _needed(self) -> Box:
        top, left, bottom, right = self.borders.bounds
        rows = np.concatenate([top, bottom, *(patch.row.ravel() for patch in self.patches)])
        columns = np.concatenate([left, right, *(patch.column.ravel() for patch in self.patches)])
        if np.isnan(rows).all():
            return Box(0, 0, 0, 0)
        margin = (self.void_cells + 3) * np.array(self.step)
        start = np.floor([np.nanmin(rows), np.nanmin(columns)]) - margin
        stop = np.ceil([np.nanmax(rows), np.nanmax(columns)]) + margin
        if (
            self.view.mosaic.period
            and np.ptp(columns[~np.isnan(columns)]) > self.view.mosaic.period / 2
        ):
            # Round a pole, the meridians between the lattice's nodes reach every row and column.
            is_top = start[0] < self.view.mosaic.box.bottom - stop[0]
            reach = _SMOOTH_FROM * 2 * self.wanted_km / self.view.mosaic.pixel_km[0]
            start[0], stop[0] = start[0] - is_top * reach, stop[0] + (not is_top) * reach
            start[1], stop[1] = (
                start[1] - self.view.mosaic.period / 4,
                stop[1] + self.view.mosaic.period / 4,
            )
        return Box(*map(int, start), *map(int, stop))

    def _decode(self, jobs: list[Job], progress: Progress) -> Cells:
        windows = [window for job in jobs for window in job.windows]
        self.read = around(windows)
        top, left, bottom, right = cell_box(self.read, self.step)
        box = Box(top - 1, left - 1, bottom + 1, right + 1)
        total_m, known = np.zeros(box.shape, np.float32), np.zeros(box.shape, np.float32)
        for done, results in enumerate(_in_threads(self._do, jobs), start=1):
            for sums, cells in results:
                self.parts += sums
                total_m[cells.box.within(box)] += cells.total_m
                known[cells.box.within(box)] += cells.known
            progress("Reading the DEM", done / len(jobs))
        with np.errstate(invalid="ignore"):
            return Cells(box, self.step, np.divide(total_m, known, out=total_m))

    def _do(self, job: Job) -> list[tuple[list[Sums], CellSums]]:
        return [
            (
                [self._sum(self.borders, window, heights)] if self.is_fine else [],
                sum_cells(heights, window, self.step),
            )
            for window, heights in job.read()
        ]

    def _sum(self, borders: Borders, window: Box, heights: Heights) -> Sums:
        return sum_spans(heights, borders.spans(window), self.floor_m, self.zero_is_sea)

    def _bin_cells(self) -> None:
        rows, columns = self.split
        borders = self.borders.scaled(rows, columns)
        if not len(borders.zones):
            return
        start, stop = borders.bounds[:2].min(axis=1) - 1, borders.bounds[2:].max(axis=1) + 1
        read = Box(*(np.array(self.read) * [rows, columns, rows, columns]).tolist())
        box = read.meet(Box(*map(int, start), *map(int, stop)))

        def add_up(window: Box) -> Sums:
            row = (np.arange(window.top, window.bottom)[:, None] + 0.5) / rows
            column = (np.arange(window.left, window.right) + 0.5) / columns
            heights = self.cells.sample(column, row, smooth=max(self.split) > _SMOOTH_FROM)
            return self._sum(borders, window, heights)

        self.parts += _in_threads(add_up, box.cut(512, 512) if box.size else [])

    def _paint(self, patch: Patch) -> None:
        values = self.view.overview.values
        whole = Box(0, 0, *values.shape)
        box = patch.box.meet(whole)
        column, row = (at[box.within(patch.box)] for at in self.view.positions(patch))
        target = values[box.within(whole)]
        np.copyto(target, self.cells.sample(column, row), where=np.isnan(target))

    def sums(self) -> Sums:
        nothing = Sums(np.empty(0, np.intp), *np.empty((6, 0)))
        return Sums(*map(np.concatenate, zip(nothing, *self.parts, strict=True))).by_zone()

    def pixels_in(self, zone: np.ndarray) -> Floats:
        """Return the area of zones, in the pixels that were counted."""
        areas = self.borders.areas() * (1 if self.is_fine else np.prod(self.split))
        return np.maximum(areas[np.searchsorted(self.borders.zones, zone)], 1e-9)

    def outline(self) -> shapely.Geometry:
        """Return where on the map the mosaic has data."""
        mosaic = self.view.mosaic
        tiles = rectangles([placed.box.meet(self.read) for placed in mosaic.tiles_in(self.read)])
        pixels = Box(*(np.array(self.cells.box) * np.tile(self.step, 2)).tolist())
        known = traced(~np.isnan(self.cells.heights), pixels).intersection(tiles)
        return on_map(mosaic, known, self.view.overview.crs, STRAIGHT_PIXELS * self.wanted_km)


def _in_threads(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Yield results in order, so that sums do not depend on which thread is first."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(min(cores or 1, _MAX_THREADS))
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


def _without(zones: Shapes, taken: shapely.Geometry) -> Shapes:
    shapely.prepare(taken)
    left = zones.copy()
    inside = shapely.contains(taken, zones)
    cut = shapely.intersects(taken, zones) & ~inside
    left[inside] = shapely.Polygon()
    left[cut] = shapely.difference(shapely.make_valid(zones[cut], method="structure"), taken)
    return left


def _forgive_small_gaps(
    heights: ZoneHeights, zones: Shapes, floor_m: Floats, overview: Raster
) -> None:
    """Count a zone as covered if the overview, whose voids are filled, has no gap in it.

    A zone too small to hold the centre of a pixel takes its height from the overview too.
    """
    covered = heights.covered
    covered[covered > 0.98] = 1
    tiny = shapely.area(zones) < 16 * overview.pixel**2
    doubtful = np.flatnonzero((covered < 1) & ((covered > 0) | tiny) & ~shapely.is_empty(zones))
    if len(doubtful):
        shapes = zones[doubtful]
        inner = shapely.get_coordinates(shapely.point_on_surface(shapes))
        inner_m = _pixels_at(overview, inner)
        rim, owner = shapely.get_coordinates(
            shapely.segmentize(shapes, 2 * overview.pixel), return_index=True
        )
        gaps = np.bincount(owner, np.isnan(_pixels_at(overview, rim)), len(doubtful))
        covered[doubtful[(gaps == 0) & ~np.isnan(inner_m)]] = 1
        unseen = np.isnan(heights.mean_m[doubtful]) & (inner_m > floor_m[doubtful]) & tiny[doubtful]
        for values in (heights.mean_m, heights.min_m, heights.max_m):
            values[doubtful[unseen]] = inner_m[unseen]
        covered[doubtful[unseen]] = 1
    covered[np.isnan(heights.mean_m)] = 0


def _pixels_at(overview: Raster, points: Floats) -> Floats:
    x, y = points.T
    east_of_edge = (x - overview.west) % 360 if km_per_unit(overview.crs) > 1 else x - overview.west
    row, column = np.floor(np.array([overview.north - y, east_of_edge]) / overview.pixel).astype(
        int
    )
    rows, columns = overview.values.shape
    inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
    return np.where(inside, overview.values[row * inside, column * inside], np.nan)
