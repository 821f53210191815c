"""Plans, written as atlases. Exits 1 if one takes over three times the import of the GIS libraries.

python benchmarks/plan.py
"""

import sys
import tempfile
from pathlib import Path

from peer import against_peer

import geohex

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path, plan = Path(folder) / "england.gpkg", Path(folder) / "plan.gpkg"
        (atlas := geohex.build("England", year=1300)).write(path)
        dungeon = atlas.sites.query("kind == 'dungeon'")["name"].iloc[0]
        passed = [
            against_peer(["plan", str(path), place, "-o", str(plan), "--force"], 3, output=plan)
            for place in ("London", "York", dungeon)
        ]
    sys.exit(not all(passed))
