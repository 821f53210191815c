"""A whole build of the Alps, and with --earth of the globe. Exits 1 if one is too slow or too large.

python benchmarks/build.py [--earth]
"""

import sys
import tempfile
from pathlib import Path

from peer import against_peer

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "atlas.gpkg"
        passed = against_peer(["build", "Alps", "-o", str(path)], 3, output=path)
        if "--earth" in sys.argv:
            globe = ["build", "--bbox", "-180,-90,180,90", "--grid", "h3", "-o", str(path)]
            passed &= against_peer(globe, 100, most_mb=4000, rounds=1, output=path)
    sys.exit(not passed)
