"""Binning any raster by hex, a window at a time. Each pixel counts by the share of it in the hex."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Floats, Ints, Shapes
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
_MEDIAN_PIXELS = 4e6
"""A median needs all of a hex's pixels at once, so the map is taken in squares of about this many."""
_MOST_IN_A_MEDIAN = 2e7
_COMBINED = {"pixels": "sum", "total": "sum", "squares": "sum", "min": "min", "max": "max"}


def bin_raster(mosaics: list[Mosaic], grid: Grid, how: str) -> Floats:
    """Return a value for each hex, or NaN where there is no data. The first mosaic there wins."""
    views, zones = [View(mosaic, _frame(grid)) for mosaic in mosaics], [grid.polygons]
    for mosaic in mosaics[:-1]:
        tiles = rectangles([placed.box for placed in mosaic.tiles])
        taken = on_map(mosaic, tiles, grid.tiling.crs, grid.tiling.hex_km / 3)
        zones.append(without_area(zones[-1], taken))
    values = np.full(len(grid), np.nan)
    for hexes in _squares(mosaics[0], grid) if how == "median" else [np.arange(len(grid))]:
        parts = [
            part.assign(km2=part["pixels"] * np.prod(view.mosaic.pixel_km))
            for view, left in zip(views, zones, strict=True)
            for part in _partial_sums(view, left[hexes], how)
        ]
        if parts:
            values[hexes] = _by_hex(pd.concat(parts), how).reindex(range(len(hexes)))
    return values


def _squares(mosaic: Mosaic, grid: Grid) -> list[Ints]:
    """Return the hexes in groups that lie close together."""
    pixel_km2 = float(np.prod(mosaic.pixel_km))
    pixels = min(grid.hex_km2 / pixel_km2, sum(placed.box.size for placed in mosaic.tiles))
    if pixels > _MOST_IN_A_MEDIAN:
        raise GeohexError(
            f"`layer` {mosaic.label} has {pixels:,.0f} pixels in a hex, and the limit for a median "
            f"is {_MOST_IN_A_MEDIAN:,.0f}. Use mean, or a coarser raster."
        )
    cubes = grid.centres * EARTH_RADIUS_KM // np.sqrt(_MEDIAN_PIXELS * pixel_km2)
    return list(pd.DataFrame(cubes).groupby([0, 1, 2]).indices.values())


def _by_hex(parts: pd.DataFrame, how: str) -> pd.Series:
    if how == "majority":
        # Rounded, so that a tie goes to the larger class however the sums were ordered.
        km2 = parts.groupby(["zone", "value"])["km2"].sum().astype(np.float32).reset_index()
        return km2.sort_values(["km2", "value"]).groupby("zone")["value"].last()
    if how == "median":
        value, km2 = parts["value"].to_numpy(), parts["km2"].to_numpy()
        rows = parts.groupby("zone").indices.items()
        half = partial(np.quantile, q=0.5, method="inverted_cdf")
        return pd.Series({zone: half(value[at], weights=km2[at]) for zone, at in rows}, dtype=float)
    zones = parts.groupby("zone")
    if how not in ("mean", "std"):
        return zones["total" if how == "sum" else how].agg(how)
    mean, mean_square = (
        (parts[sums] / parts["pixels"] * parts["km2"]).groupby(parts["zone"]).sum()
        / zones["km2"].sum()
        for sums in ("total", "squares")
    )
    # What rounding leaves of a variance of nothing may be above it or below.
    half_range = (zones["max"].max() - zones["min"].min()) / 2
    return mean if how == "mean" else np.sqrt((mean_square - mean**2).clip(0, half_range**2))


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
                    if how == "majority":
                        parts.append(_classes(_stretches(pixels, covered), job))
                    elif how == "median":
                        parts.append(_stretches(pixels, covered))
                    else:
                        parts.append(_sums(pixels, covered, with_squares=how == "std"))
        return parts

    with closing(in_threads(add_up, view.mosaic.jobs(needed))) as results:
        for parts in results:
            yield from parts


def _sums(pixels: Heights, covered: Coverage, *, with_squares: bool) -> pd.DataFrame:
    pixels = np.append(pixels, pixels[:1])  # A run may stop at the very end.
    cuts = np.column_stack([covered.start, covered.stop]).ravel()
    low, high = (
        extreme.reduceat(pixels, cuts)[::2].astype(float) for extreme in (np.fmin, np.fmax)
    )
    count = covered.stop - covered.start
    if (missing := np.isnan(pixels)).any():
        count = count - np.add.reduceat(missing, cuts, dtype=np.int32)[::2]
        pixels[missing] = 0
    total = np.add.reduceat(pixels, cuts, dtype=np.float64)[::2]
    squares = np.add.reduceat(np.square(pixels, dtype=float), cuts)[::2] if with_squares else 0
    sums = pd.DataFrame({"pixels": count, "total": total, "squares": squares})
    sums = sums.mul(covered.share, axis=0).assign(min=low, max=high)
    sums = sums.groupby(covered.zone).agg(_COMBINED).rename_axis("zone").reset_index()
    return sums[sums["pixels"] > 0]


def _stretches(pixels: Heights, covered: Coverage) -> pd.DataFrame:
    """Return the `zone`, `value` and `pixels` of each run, cut wherever its value changes."""
    is_missing = np.isnan(pixels)
    differs = (pixels[1:] != pixels[:-1]) & ~(is_missing[1:] & is_missing[:-1])
    changes = np.concatenate([[0], np.flatnonzero(differs) + 1, [len(pixels)]])
    first = np.searchsorted(changes, covered.start, "right") - 1
    count = np.searchsorted(changes, covered.stop) - first
    run, change = np.repeat(np.arange(len(first)), count), runs(first, count)
    start = np.maximum(changes[change], covered.start[run])
    length = np.minimum(changes[change + 1], covered.stop[run]) - start
    return pd.DataFrame(
        {"zone": covered.zone[run], "value": pixels[start], "pixels": length * covered.share[run]}
    ).dropna()


def _classes(pieces: pd.DataFrame, job: Job) -> pd.DataFrame:
    values = pieces["value"]
    if len(unfit := values[(values % 1 != 0) | (values.astype(float).abs() >= 2**53)]):
        raise GeohexError(
            f"{job.placed.tile.source} holds {unfit.iloc[0]:g}, and a majority needs classes, "
            "which are whole numbers of up to 15 digits. Use mean."
        )
    return pieces.groupby(["zone", "value"], as_index=False).sum()
