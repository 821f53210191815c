"""What a DEM of 92 million pixels adds to the build of its box, against decoding it on one core.

    python benchmarks/dem_build.py

Exits 1 if that is over twice.
"""

import sys
import tempfile
from pathlib import Path

import rasterio
from binning_setup import BOUNDS, alps_dem, timed
from peer import run

from geohex.geo.sphere import LONLAT


def decode(path: Path) -> None:
    with rasterio.open(path, num_threads=1) as dataset:
        for _, window in dataset.block_windows():
            dataset.read(1, window=window)


def build(*options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        box = ",".join(map(str, BOUNDS[LONLAT]))
        command = ["-m", "geohex", "build", "--bbox", box, *options, "-o", f"{folder}/atlas.gpkg"]
        return run([sys.executable, *command])[0]


if __name__ == "__main__":
    dem = alps_dem(92)
    rounds = [(timed(lambda: decode(dem))[0], build(), build("--dem", str(dem))) for _ in range(5)]
    decoding, without, whole = map(min, zip(*rounds, strict=True))
    ratio = (whole - without) / decoding
    print(f"Decoding {decoding:.2f} s; the box {without:.2f} s, and with the DEM {whole:.2f} s")
    print(f"The DEM adds {ratio:.1f} times its decoding (limit 2)")
    sys.exit(ratio > 2)
