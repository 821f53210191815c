"""A rebuild after one new village, in Europe and in Eurasia.

    python benchmarks/rebuild.py

Exits 1 if the command takes over 2.5 times the imports, or a running process over once.
"""

import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import geopandas
import shapely
from peer import PEER, against_peer, run

import geohex
from geohex.model.steps import Step
from geohex.store.file import AtlasFile

MAPS = {"Europe": {"place": "Europe"}, "Eurasia": {"bbox": (-10, 20, 110, 70)}}
_EASTINGS = count(9)


def found_village(path: Path) -> None:
    site = shapely.Point(next(_EASTINGS) + 0.5, 50.1)
    row = geopandas.GeoDataFrame(
        {"name": ["Newham"], "kind": ["village"]}, geometry=[site], crs=4326
    )
    (step := Step("A new village.")).append("my_places", row)
    AtlasFile(path).commit(None, [step])


def in_process(path: Path) -> float:
    found_village(path)
    start = time.perf_counter()
    geohex.rebuild(path).write(path)
    return time.perf_counter() - start


if __name__ == "__main__":
    passed = []
    for name, options in MAPS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{name}.gpkg"
            geohex.build(**options).write(path)
            passed.append(
                against_peer(["rebuild", str(path)], 2.5, before=lambda at=path: found_village(at))
            )
            ours, peer = map(
                min, zip(*((in_process(path), run(PEER)[0]) for _ in range(5)), strict=True)
            )
            print(
                f"In a running process: {ours:.2f} s, {ours / peer:.2f} times the imports (limit 1)"
            )
            passed.append(ours < peer)
    sys.exit(not all(passed))
