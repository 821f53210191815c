"""Time the commands of play beside importing geopandas and rasterio. Each may take twice as long.

Run: python benchmarks/play.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import geohex

RUNS = 7
LIMIT = 2


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        atlas = str(Path(folder, "france.gpkg"))
        geohex.build("France").write(atlas)
        commands = {"import geopandas, rasterio": ["-c", "import geopandas, rasterio"]}
        for asked in (
            "show Paris",
            "route Brest Nice",
            "route Brest Rouen --by cog",
            "economy Paris",
        ):
            name, *rest = asked.split()
            commands[asked] = ["-m", "geohex", name, atlas, *rest]
        # Taken in turn, so that a busy moment falls on all alike.
        rounds = [[seconds(command) for command in commands.values()] for _ in range(RUNS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(commands, best, strict=True):
        print(f"{name:30}{taken:6.2f} s{taken / best[0]:6.2f} ×")
    return int(max(best) > LIMIT * best[0])


if __name__ == "__main__":
    sys.exit(main())
