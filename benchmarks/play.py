"""The commands of play. Exits 1 if one takes over twice the import of the GIS libraries.

python benchmarks/play.py
"""

import sys
import tempfile
from pathlib import Path

from peer import against_peer

import geohex

COMMANDS = ["show Paris", "route Brest Nice", "route Brest Rouen --by cog", "economy Paris"]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atlas = str(Path(folder, "france.gpkg"))
        geohex.build("France").write(atlas)
        passed = [against_peer([name, atlas, *rest], 2) for name, *rest in map(str.split, COMMANDS)]
    sys.exit(not all(passed))
