"""A close-up of two levels. Exits 1 if it takes over three times the import of the GIS libraries.

python benchmarks/zoom.py
"""

import sys
import tempfile
from pathlib import Path

from peer import against_peer

import geohex

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atlas, detail = Path(folder) / "alps.gpkg", Path(folder) / "detail.gpkg"
        geohex.build("Alps").write(atlas)
        passed = [
            against_peer(["zoom", str(atlas), town, "-o", str(detail)], 3, output=detail)
            for town in ("Innsbruck", "Nice")
        ]
    sys.exit(not all(passed))
