"""Whole builds of the Alps, and with --earth of the globe. Exits 1 if one is too slow or too large.

python benchmarks/build.py [--earth] [--level-5]
"""

import sys
import tempfile
from pathlib import Path

from peer import against_peer

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "atlas.gpkg"
        alps = ["build", "Alps", "-o", str(path)]
        passed = [against_peer(alps + year, 2.5, output=path) for year in ([], ["--year", "1300"])]
        globe = ["build", "--bbox", "-180,-90,180,90", "--grid", "h3", "-o", str(path)]
        if "--earth" in sys.argv:
            passed.append(against_peer(globe, 50, most_mb=1200, rounds=1, output=path))
            passed.append(against_peer(["show", str(path), "Paris"], 2))
            passed.append(against_peer(["route", str(path), "Paris", "Reims"], 2))
        if "--level-5" in sys.argv:
            finer = [*globe, "--h3-res", "5"]
            passed.append(against_peer(finer, 8 * 50, most_mb=1200, rounds=1, output=path))
    sys.exit(not all(passed))
