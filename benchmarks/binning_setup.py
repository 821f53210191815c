"""The large DEMs that the benchmarks bin, and geohex's way of binning them."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.windows import Window
from scipy.ndimage import gaussian_filter, map_coordinates

from geohex.core.units import KM_PER_DEGREE, Shapes
from geohex.geo.grids.flat import FlatTiling
from geohex.geo.grids.grid import cover
from geohex.geo.grids.h3 import H3Tiling
from geohex.geo.grids.tiling import Tiling
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, project
from geohex.model.options import BuildOptions
from geohex.sources.dem import ZoneHeights, open_dem

CACHE = Path(tempfile.gettempdir()) / "geohex-benchmarks"
ALPS = Path(__file__).parents[1] / "sample_dem" / "alps.tif"
ORIGIN = (46.0, 10.0)
UTM = "EPSG:32632"
BOUNDS = {LONLAT: (4.0, 43.0, 16.5, 49.0), UTM: (100e3, 4780e3, 1040e3, 5420e3)}
_BLOCK = 512

Result = TypeVar("Result")


def alps_dem(megapixels: int, crs: str = LONLAT) -> Path:
    """Return a tiled, deflated GeoTIFF of the Alps with made-up detail, writing it if need be."""
    path = CACHE / f"alps_{megapixels}_{crs[5:]}.tif"
    if path.exists():
        return path
    CACHE.mkdir(exist_ok=True)
    west, south, east, north = BOUNDS[crs]
    pixel = np.sqrt((east - west) * (north - south) / (megapixels * 1e6))
    width, height = round((east - west) / pixel), round((north - south) / pixel)
    transform = Affine(pixel, 0, west, 0, -pixel, north)
    with rasterio.open(ALPS) as source:
        coarse, to_coarse = source.read(1).astype(np.float32), ~source.transform
    detail = _detail(4 * _BLOCK)
    nodes = np.arange(0, _BLOCK + 1, 32)
    stretch = np.float32([np.interp(np.arange(_BLOCK), nodes, one) for one in np.eye(len(nodes))])
    layout = {"tiled": True, "blockxsize": _BLOCK, "blockysize": _BLOCK, "num_threads": "all_cpus"}
    part = path.with_suffix(".part")
    with rasterio.open(
        *(part, "w", "GTiff", width, height, 1, crs, transform, "int16", -32768),
        compress="deflate",
        predictor=2,
        **layout,
    ) as target:
        for _, window in target.block_windows():
            x, y = transform @ np.meshgrid(window.col_off + nodes, window.row_off + nodes)
            column, row = to_coarse @ project(x, y, crs, LONLAT)
            base = map_coordinates(coarse, [row - 0.5, column - 0.5], order=1, mode="nearest")
            base = stretch.T @ base @ stretch
            corner = Window(
                window.col_off % len(detail), window.row_off % len(detail), _BLOCK, _BLOCK
            )
            heights = base + detail[corner.toslices()] * np.clip(base / 8, 2, 250)
            target.write(np.int16(heights[: window.height, : window.width]), 1, window=window)
    return part.replace(path)


def _detail(side: int) -> np.ndarray:
    """Return seamless relief at many scales, with a spread of 1."""
    noise = np.random.default_rng(0).standard_normal((side, side), dtype=np.float32)
    relief = sum(gaussian_filter(noise, size, mode="wrap") * size**1.8 for size in (1, 3, 9, 27))
    return np.float32(relief / np.std(relief))


def tiling_of(grid: str, hex_miles: float = 20) -> Tiling:
    return H3Tiling(ORIGIN, 4) if grid == "h3" else FlatTiling(ORIGIN, hex_miles, None)


def hexes_over(path: Path, tiling: Tiling) -> Shapes:
    return tiling.polygons(cover(tiling, open_dem(BuildOptions(dem=path), None).footprint()))


def bin_with_geohex(path: Path, hexes: Shapes, tiling: Tiling) -> ZoneHeights:
    """Open, check and bin the DEM, and make the overview that a build takes from the same pass."""
    pixel = tiling.hex_km / 24 * (1 / KM_PER_DEGREE if tiling.crs == LONLAT else 1000)
    west, south, east, north = shapely.total_bounds(hexes)
    shape = int((north - south) / pixel) + 1, int((east - west) / pixel) + 1
    overview = Raster(np.full(shape, np.nan, np.float32), west, north, pixel, tiling.crs)
    dem = open_dem(BuildOptions(dem=path), None)
    return dem.scan(hexes, tiling.crs, np.full(len(hexes), -np.inf), overview)


def timed(work: Callable[[], Result], runs: int = 1) -> tuple[float, Result]:
    """Return the least of the seconds that some runs took, and the last result."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result
