"""One raster file, and how its numbers become metres."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from threading import RLock
from typing import Any, Literal, NamedTuple

import numpy as np
import rasterio
from affine import Affine
from numpy.typing import NDArray
from rasterio.errors import NotGeoreferencedWarning, RasterioIOError
from rasterio.io import DatasetReader

from geohex.core.units import Bools
from geohex.errors import GeohexError
from geohex.sources.dem.files import Source

Heights = NDArray[Any]
"""Metres as float32, with NaN where there is no data; or, if none is missing, perhaps as int16."""

Sea = Literal["at zero", "at or below zero"]
"""The heights that are not ground but sea, and so are read as missing."""

WINDOW_PIXELS = 1 << 22
_BEYOND_ANY_WORLD_M = 1e6

ONE_AT_A_TIME = RLock()
"""Held while a file is open whose library has one lock for all files, as NetCDF's and HDF5's have.

GDAL logs a warning with that lock held, which needs Python's. Rasterio closes a file with Python's
lock held, which needs that one. So two threads would wait for each other for ever.
"""

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


class Box(NamedTuple):
    """A rectangle of pixels. `bottom` and `right` are the first row and column outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def size(self) -> int:
        rows, columns = self.shape
        return max(rows, 0) * max(columns, 0)

    def meet(self, other: "Box") -> "Box":
        """Return the common part, whose size may be 0."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def moved(self, down: int, right: int) -> "Box":
        return Box(self.top + down, self.left + right, self.bottom + down, self.right + right)

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """Return where this box lies in an array that covers `outer`."""
        top, left, bottom, right = self.moved(-outer.top, -outer.left)
        return slice(top, bottom), slice(left, right)

    def cut(self, rows: int, columns: int, first_row: int = 0) -> list["Box"]:
        """Return the pieces that a grid of `rows` by `columns`, ruled from `first_row`, makes."""
        return [
            self.meet(Box(top, left, top + rows, left + columns))
            for top in range(self.top - (self.top - first_row) % rows, self.bottom, rows)
            for left in range(self.left - self.left % columns, self.right, columns)
        ]


def around(boxes: list[Box]) -> Box:
    """Return the smallest box that holds all of `boxes`."""
    tops, lefts, bottoms, rights = zip(*boxes, strict=True)
    return Box(min(tops), min(lefts), max(bottoms), max(rights))


@dataclass(frozen=True)
class Tile:
    """A raster's place and meaning. A south-up or transposed file is presented north-up."""

    source: Source
    box: Box
    block: tuple[int, int]
    """The rows and columns that the file decodes at once."""
    is_stream: bool
    """Whether it can only be decoded from its start, so that one thread should read it all."""
    is_thread_safe: bool
    """Whether other threads may read such files meanwhile. If not, they go `ONE_AT_A_TIME`."""
    is_south_up: bool
    is_transposed: bool
    transform: Affine
    crs: str
    dtype: str
    nodata: tuple[float, ...]
    has_mask: bool
    band: int = 1
    band_weights: tuple[float, ...] = (1,)
    """A stored number is the sum of the first bands times these."""
    greys: tuple[int, ...] | None = None
    """The grey of each index, in a picture with a palette."""
    scale: float = 1
    offset: float = 0
    stated_unit_m: float | None = None
    unit_m: float = 1
    sea: Sea | None = None
    limit: float = _BEYOND_ANY_WORLD_M
    """A value further from 0 than this stands for no data."""
    precision: str = "float32"

    @contextmanager
    def opened(self, held: dict[str, DatasetReader] | None = None) -> Iterator[DatasetReader]:
        """Open the file for this thread, and report a fault in it as the user's to cure.

        In `held`, the thread's last file stays open: opening it again costs a tenth of a window.
        """
        path = self.source.path
        try:
            with gdal_settings(), nullcontext() if self.is_thread_safe else ONE_AT_A_TIME:
                if held is None or not self.is_thread_safe:
                    with rasterio.open(path) as dataset:
                        yield dataset
                    return
                if path not in held:
                    close_all(held)
                    held[path] = rasterio.open(path)
                yield held[path]
        except RasterioIOError as error:
            raise GeohexError(
                f"{self.source} is damaged or cut short "
                f"({error.__cause__ or error}). Download it again."
            ) from None

    def windows(self, box: Box) -> list[Box]:
        """Cut `box` along the file's blocks, so that each block is decoded once."""
        rows, columns = self.block
        if rows * columns > 4 * WINDOW_PIXELS:
            rows = 1
        columns *= max(1, WINDOW_PIXELS // max(rows, 512) // columns)
        rows *= max(1, WINDOW_PIXELS // min(columns, box.shape[1]) // rows)
        if self.is_south_up:
            return box.cut(rows, columns, first_row=self.box.bottom)[::-1]
        return box.cut(rows, columns)

    def read(
        self, dataset: DatasetReader, box: Box, shape: tuple[int, int] | None = None
    ) -> Heights:
        """Return the heights in `box`; given a `shape`, that many evenly spaced pixels of it."""
        top = self.box.bottom - box.bottom if self.is_south_up else box.top
        window = ((top, top + box.shape[0]), (box.left, box.right))
        shape = shape or box.shape
        if self.is_transposed:
            window, shape = window[::-1], shape[::-1]
        if len(self.band_weights) == 1:
            stored = dataset.read(self.band, window=window, out=np.empty(shape, self.dtype))
        else:
            bands = dataset.read([1, 2, 3], window=window, out_shape=(3, *shape))
            stored = np.tensordot(self.band_weights, bands, 1)
        masks = (
            dataset.read_masks(self.band, window=window, out_shape=shape) if self.has_mask else None
        )
        values = self._to_metres(stored, [] if masks is None else [masks == 0])
        values = values.T if self.is_transposed else values
        return np.ascontiguousarray(values[::-1] if self.is_south_up else values)

    def _to_metres(self, stored: NDArray[Any], gaps: list[Bools]) -> Heights:
        low, high = (float(op.reduce(stored, axis=None)) for op in (np.fmin, np.fmax))
        gaps += [stored == nodata for nodata in self.nodata if low - 1 <= nodata <= high + 1]
        limit = self.limit / min(abs(self.scale) * self.unit_m, 1)
        if low < -limit or high > limit:
            gaps.append((stored < -limit) | (stored > limit))
        if self.greys:
            stored = np.take(self.greys, stored, mode="clip")
        with np.errstate(over="ignore"):
            if (self.scale, self.offset, self.unit_m) != (1, 0, 1):
                # In double precision, so that a stored sea level comes out as exactly 0.
                stored = (stored * np.float64(self.scale) + self.offset) * self.unit_m
                low = -np.inf
            if self.sea and low <= 0:
                gaps.append(stored == 0 if self.sea == "at zero" else stored <= 0)
            # Binning int16 is a tenth faster than binning floats, so keep it if nothing is missing.
            is_plain = stored.dtype == np.int16 and not gaps
            values = stored if is_plain else stored.astype(self.precision, copy=False)
        for gap in gaps:
            np.copyto(values, np.nan, where=gap)
        return values


def close_all(held: dict[str, DatasetReader]) -> None:
    """Close and forget the files that a thread holds open."""
    while held:
        held.popitem()[1].close()


def gdal_settings() -> rasterio.Env:
    """Return the settings for reading: every block is wanted once, so the cache can be small."""
    return rasterio.Env(
        GDAL_CACHEMAX=64 << 20,
        GDAL_HTTP_MAX_RETRY=3,
        GDAL_HTTP_RETRY_DELAY=1,
        GDAL_HTTP_TIMEOUT=120,
        CPL_VSIL_GZIP_WRITE_PROPERTIES=False,
    )
