"""Binning any raster by hex, a window at a time. Each pixel counts by the share of it in the hex."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_DEGREE, Floats, Shapes
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.sources.columns.coverage import Coverage, coverage
from geohex.sources.dem.mosaic import Job, Mosaic
from geohex.sources.dem.outline import on_map, rectangles
from geohex.sources.dem.reading import in_threads
from geohex.sources.dem.scan import without_area
from geohex.sources.dem.spans import runs
from geohex.sources.dem.tile import Box, Heights
from geohex.sources.dem.view import View

_BAND_PIXELS = 1 << 20
_COMBINED = {"pixels": "sum", "total": "sum", "min": "min", "max": "max"}


def bin_raster(mosaics: list[Mosaic], grid: Grid, how: str) -> Floats:
    """Return a value for each hex, or NaN where there is no data. The first mosaic there wins."""
    zones, parts = grid.polygons, []
    for mosaic in mosaics:
        pixel_km2 = np.prod(mosaic.pixel_km)
        for part in _partial_sums(View(mosaic, _frame(grid)), zones, how):
            parts.append(part.assign(km2=part["pixels"] * pixel_km2))
        if mosaic is not mosaics[-1]:
            tiles = rectangles([placed.box for placed in mosaic.tiles])
            zones = without_area(
                zones, on_map(mosaic, tiles, grid.tiling.crs, grid.tiling.hex_km / 3)
            )
    if not parts:
        return np.full(len(grid), np.nan)
    return _by_hex(pd.concat(parts), how).reindex(range(len(grid))).to_numpy(float)


def _by_hex(parts: pd.DataFrame, how: str) -> pd.Series:
    if how == "majority":
        # Rounded, so that a tie goes to the larger class however the sums were ordered.
        km2 = parts.groupby(["zone", "value"])["km2"].sum().astype(np.float32).reset_index()
        return km2.sort_values(["km2", "value"]).groupby("zone")["value"].last()
    if how == "mean":
        weighted = (parts["total"] / parts["pixels"] * parts["km2"]).groupby(parts["zone"]).sum()
        return weighted / parts.groupby("zone")["km2"].sum()
    return parts.groupby("zone")["total" if how == "sum" else how].agg(how)


def _frame(grid: Grid) -> Raster:
    """Return the map as `View` needs it: its bounds, and a pixel that sets how borders are bent."""
    tiling = grid.tiling
    pixel = tiling.hex_km / 48 * (1 / KM_PER_DEGREE if tiling.crs == LONLAT else 1000)
    bounds = grid.window if tiling.crs == LONLAT else shapely.total_bounds(grid.polygons)
    west, south, east, north = bounds
    shape = int((north - south) / pixel), int((east - west) / pixel)
    return Raster(np.broadcast_to(np.nan, shape), west, north, pixel, tiling.crs)


def _partial_sums(view: View, zones: Shapes, how: str) -> Iterator[pd.DataFrame]:
    borders = view.borders(zones)
    if not len(borders.zones):
        return
    start, stop = borders.bounds[:2].min(axis=1), borders.bounds[2:].max(axis=1)
    needed = Box(*map(int, np.floor(start)), *map(int, np.ceil(stop)))

    def add_up(job: Job) -> list[pd.DataFrame]:
        parts = []
        for window, values in job.read():
            for band in window.cut(max(_BAND_PIXELS // window.shape[1], 1), 1 << 40):
                if len((covered := coverage(borders, band)).zone):
                    pixels = values[band.within(window)].ravel()
                    is_classes = how == "majority"
                    parts.append(
                        _classes(pixels, covered, job) if is_classes else _sums(pixels, covered)
                    )
        return parts

    with closing(in_threads(add_up, view.mosaic.jobs(needed))) as results:
        for parts in results:
            yield from parts


def _sums(pixels: Heights, covered: Coverage) -> pd.DataFrame:
    pixels = np.append(pixels, pixels[:1])  # A run may stop at the very end.
    cuts = np.column_stack([covered.start, covered.stop]).ravel()
    low, high = (extreme.reduceat(pixels, cuts)[::2] for extreme in (np.fmin, np.fmax))
    count = covered.stop - covered.start
    if (missing := np.isnan(pixels)).any():
        count = count - np.add.reduceat(missing, cuts, dtype=np.int32)[::2]
        pixels[missing] = 0
    total = np.add.reduceat(pixels, cuts, dtype=np.float64)[::2]
    sums = pd.DataFrame(
        {"pixels": count * covered.share, "total": total * covered.share, "min": low, "max": high}
    )
    sums = sums.groupby(covered.zone).agg(_COMBINED).rename_axis("zone").reset_index()
    return sums[sums["pixels"] > 0]


def _classes(pixels: Heights, covered: Coverage, job: Job) -> pd.DataFrame:
    """Count by class, after cutting each run wherever the class changes."""
    is_missing = np.isnan(pixels)
    differs = (pixels[1:] != pixels[:-1]) & ~(is_missing[1:] & is_missing[:-1])
    changes = np.concatenate([[0], np.flatnonzero(differs) + 1, [len(pixels)]])
    first = np.searchsorted(changes, covered.start, "right") - 1
    count = np.searchsorted(changes, covered.stop) - first
    run, change = np.repeat(np.arange(len(first)), count), runs(first, count)
    start = np.maximum(changes[change], covered.start[run])
    length = np.minimum(changes[change + 1], covered.stop[run]) - start
    pieces = pd.DataFrame(
        {"zone": covered.zone[run], "value": pixels[start], "pixels": length * covered.share[run]}
    ).dropna()
    if len(fractions := pieces["value"][pieces["value"] % 1 != 0]):
        raise GeohexError(
            f"{job.placed.tile.source} holds {fractions.iloc[0]:g}, and a majority needs classes, "
            "which are whole numbers. Use mean."
        )
    return pieces.groupby(["zone", "value"], as_index=False).sum()
