"""Build several atlases and compare them: python pipelines/build_batch.py atlases Crete Sicily

For settings by region, resuming and clusters, use `geohex batch`.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

import geohex


def build_one(place: str, folder: Path) -> dict[str, object]:
    """Write one atlas, and return its row of the table."""
    try:
        atlas = geohex.build(place=place)
        atlas.write(folder / f"{place.lower().replace(' ', '_')}.gpkg")
    except geohex.GeohexError as error:
        return {"place": place, "error": str(error)}
    land = atlas.hexes[atlas.hexes["surface"] == "land"]
    return {
        "place": place,
        "land_hexes": len(land),
        "people": atlas.settlements["population"].sum(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("places", nargs="+")
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(build_one, args.places, [args.folder] * len(args.places)))
    print(pd.DataFrame(rows).convert_dtypes().to_string(index=False))
    sys.exit(any("error" in row for row in rows))
