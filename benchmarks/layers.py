"""Compare `--layer` with exactextract: the values, the time and the memory.

    python benchmarks/layers.py [MEGAPIXELS]

Exits 1 if a mean, a sum or a standard deviation differs by more than 0.1%.
"""

import resource
import sys
from functools import partial

import geopandas
import numpy as np
import pandas as pd
import rasterio
import shapely
from binning_setup import UTM, alps_dem, tiling_of, timed
from exactextract import exact_extract

from geohex.geo.grids.grid import cover, lay_grid
from geohex.geo.sphere import LONLAT
from geohex.model.layer_option import LayerColumn
from geohex.sources.columns.binning import bin_layer

WORST_GAP = 1e-3


def weighted_median(pixels: pd.Series) -> float:
    """exactextract's own median lies between two distinct values: of 90 zeros and 10 ones, it is 0.5."""
    order = np.argsort(pixels["values"])
    area = np.cumsum(pixels["coverage"][order])
    return pixels["values"][order][np.searchsorted(area, area[-1] / 2)]


def compare(megapixels: int, kind: str, crs: str) -> bool:
    path, tiling = alps_dem(megapixels, crs), tiling_of(kind)
    grid = lay_grid(tiling, cover(tiling, shapely.box(5, 44, 15, 48)), 0)
    dense = shapely.segmentize(grid.polygons, shapely.length(grid.polygons) / 60)
    hexes = geopandas.GeoDataFrame(geometry=dense, crs=tiling.crs).to_crs(crs)
    agrees = True
    for how in ("mean", "sum", "min", "max", "majority", "median", "std"):
        their_name = {"std": "stdev"}.get(how, how)
        column = LayerColumn("value", how, None, (str(path),))
        our_s, ours = timed(partial(bin_layer, column, grid, None, []))
        with rasterio.open(path) as dataset:
            their_s, theirs = timed(
                partial(exact_extract, dataset, hexes, their_name, output="pandas")
            )
            right = theirs[their_name]
            if how == "median":
                print(f"exactextract's own median is a mean {(ours - right).abs().mean():.2f} away")
                pixels = exact_extract(dataset, hexes, ["values", "coverage"], output="pandas")
                right = pixels.apply(weighted_median, axis=1)
        gap = np.abs(ours.to_numpy(float) - right) / np.maximum(right.abs(), 1)
        agrees &= how not in ("mean", "sum", "std") or gap.max() <= WORST_GAP
        print(
            f"{kind:4} {crs:10} {how:8} {their_s / our_s:4.1f} times as fast, widest gap "
            f"{gap.max():.1e}, {(gap > WORST_GAP).sum()} of {len(gap)} hexes over 0.1%, "
            f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
        )
    return agrees


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 25
    cases = [("flat", LONLAT), ("h3", LONLAT), ("flat", UTM)]
    sys.exit(0 if all([compare(size, *case) for case in cases]) else 1)  # noqa: C419
