"""Mean, minimum and maximum by hex of a 100-million-pixel DEM: geohex beside its peers.

    pip install -e ".[bench]"
    python benchmarks/binning.py [flat] [h3] [projected] [--skip-slow]

Exits 1 if geohex is not ten times as fast as exactextract, if their means differ by more than
0.1% and 1 m, or if a whole build is not 2.2 times as fast as exactextract's binning.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pandas as pd
import rasterio
import shapely
from binning_setup import UTM, alps_dem, bin_with_geohex, hexes_over, tiling_of, timed
from exactextract import exact_extract
from rasterio.windows import Window

from geohex.geo.sphere import LONLAT

CASES = {"flat": ("flat", LONLAT), "h3": ("h3", LONLAT), "projected": ("flat", UTM)}
STATISTICS = ["mean", "min", "max"]
ROUNDS = 2


def decode(path: Path) -> None:
    """Decode every block on every core, and keep nothing."""

    def decode_band(top: int) -> None:
        with rasterio.open(path) as dataset:
            for left in range(0, dataset.width, 4096):
                dataset.read(1, window=Window(left, top, 4096, 512))

    with rasterio.open(path) as dataset, ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(decode_band, range(0, dataset.height, 512)))


def bin_with_exactextract(path: Path, hexes: geopandas.GeoDataFrame, strategy: str) -> pd.DataFrame:
    with rasterio.open(path) as dataset:
        return exact_extract(dataset, hexes, STATISTICS, strategy=strategy, output="pandas")


def bin_with_rasterstats(path: Path, hexes: geopandas.GeoDataFrame) -> object:
    from rasterstats import zonal_stats

    return zonal_stats(hexes, path, stats=STATISTICS)


def bin_with_h3ronpy(path: Path) -> pd.DataFrame:
    """Index the pixels as H3 cells of their own size, and gather those by their parent."""
    from h3ronpy import change_resolution
    from h3ronpy.raster import nearest_h3_resolution, raster_to_dataframe

    parts = []
    with rasterio.open(path) as dataset:
        res = nearest_h3_resolution(dataset.shape, dataset.transform)
        for top in range(0, dataset.height, 1024):
            window = ((top, min(top + 1024, dataset.height)), (0, dataset.width))
            heights, transform = dataset.read(1, window=window), dataset.window_transform(window)
            cells = raster_to_dataframe(heights, transform, res, compact=False)
            parent = np.asarray(change_resolution(cells["cell"], 4))
            by_hex = pd.Series(np.asarray(cells["value"]), dtype=float).groupby(parent)
            parts.append(by_hex.agg(["sum", "count", "min", "max"]))
    how = {"sum": "sum", "count": "sum", "min": "min", "max": "max"}
    return pd.concat(parts).groupby(level=0).agg(how).eval("mean = sum / count")


def build(path: Path, grid: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ["build", "--dem", str(path), "--grid", grid, "-o", f"{folder}/atlas.gpkg"]
        subprocess.run([sys.executable, "-m", "geohex", *command], check=True, capture_output=True)


def measure(case: str, skip_slow: bool) -> bool:
    grid, crs = CASES[case]
    path, tiling = alps_dem(100, crs), tiling_of(grid)
    hexes = hexes_over(path, tiling)
    # The peers get their hexes ready projected, outside the clock.
    dense = shapely.segmentize(hexes, shapely.length(hexes) / 15)
    frame = geopandas.GeoDataFrame(geometry=dense, crs=tiling.crs).to_crs(crs)

    seconds: dict[str, float] = {}

    def clock(name: str, work: Callable[[], Any]) -> Any:
        time, result = timed(work)
        seconds[name] = min(time, seconds.get(name, time))
        return result

    # Each keeps its best time. They take turns, so that a busy spell cannot fall on only one.
    for strategy in ("feature-sequential", "raster-sequential") * ROUNDS:
        clock("decoding only", partial(decode, path))
        ours = clock("geohex", partial(bin_with_geohex, path, hexes, tiling))
        theirs = clock("exactextract", partial(bin_with_exactextract, path, frame, strategy))
        if strategy == "raster-sequential":
            clock("whole geohex build", partial(build, path, grid))
    if not skip_slow:
        clock("rasterstats", partial(bin_with_rasterstats, path, frame))
    if not skip_slow and grid == "h3":
        clock("h3ronpy, 1/10 size", partial(bin_with_h3ronpy, alps_dem(10)))

    print(f"\n{case}: {len(hexes):,} hexes")
    for name, time in seconds.items():
        print(f"  {name:20}{time:7.2f} s {time / seconds['geohex']:7.1f} × geohex")
    their_m = theirs["mean"].to_numpy()
    gap_m = np.abs(ours.mean_m - their_m)
    apart = ~(gap_m <= np.maximum(1, np.abs(their_m) / 1000)) & ~(
        np.isnan(their_m) & np.isnan(ours.mean_m)
    )
    print(f"  {apart.sum()} means differ by over 0.1% and 1 m; widest gap {np.nanmax(gap_m):.2f} m")
    is_fast = 10 * seconds["geohex"] <= seconds["exactextract"]
    return (
        is_fast
        and 2.2 * seconds["whole geohex build"] < seconds["exactextract"]
        and not apart.any()
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--skip-slow", action="store_true", help="no rasterstats or h3ronpy")
    args = parser.parse_args()
    results = [measure(case, args.skip_slow) for case in args.cases]
    sys.exit(0 if all(results) else 1)
