"""How binning grows with ten times the pixels, and with ten times the hexes.

    python benchmarks/scaling.py

The first run writes a DEM of a thousand million pixels to the temporary folder. Exits 1 if time
grows over elevenfold with pixels or twelvefold with hexes, or if memory passes 1 GB.
"""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from binning_setup import alps_dem, bin_with_geohex, hexes_over, tiling_of, timed


def measure(path: Path, hex_miles: float) -> tuple[int, float, float]:
    """Return the hexes, the seconds, and this process's peak memory in MB."""
    tiling = tiling_of("flat", hex_miles)
    hexes = hexes_over(path, tiling)
    seconds, _ = timed(lambda: bin_with_geohex(path, hexes, tiling), runs=3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return len(hexes), seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> bool:
    seconds, peaks_mb = [], []
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
        for megapixels, hex_miles in (
            (100, 20),
            (1000, 20),
            (100, 20 / 10.7**0.5),
            (100, 20 / 110**0.5),
        ):
            path = fresh.submit(alps_dem, megapixels).result()
            hexes, time, peak_mb = fresh.submit(measure, path, hex_miles).result()
            print(f"{megapixels:5} million pixels {hexes:7,} hexes {time:6.2f} s {peak_mb:5.0f} MB")
            seconds.append(time)
            peaks_mb.append(peak_mb)
    by_pixels = seconds[1] / seconds[0]
    by_hexes = seconds[2] / seconds[0], seconds[3] / seconds[2]
    print(f"Ten times the pixels: {by_pixels:.1f} times as long")
    print("Ten times the hexes: {:.1f} times as long, and ten times more: {:.1f}".format(*by_hexes))
    return by_pixels <= 11 and max(by_hexes) <= 12 and peaks_mb[1] < 1000


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
