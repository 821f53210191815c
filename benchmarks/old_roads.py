"""How near the roads of AD 150 lie to the Roman roads of Iberia, and how many passes have a road.

python benchmarks/old_roads.py FACTS_FOLDER
"""

import argparse
import sys
from pathlib import Path

import geopandas
import numpy as np
import shapely

import geohex

NEAR_M = 10_000
FOUND, TRUE = 0.75, 0.80
RANGES = ("5.5,43.5,16.5,48.5", "-2,41.5,3.5,44", "19,44.5,27,50", "134,34,141,37.5")
"""The Alps, the Pyrenees, the Carpathians and Honshū."""


def share_near(lines, others) -> float:
    """Return the share of the lines' length that lies near the others."""
    lines = shapely.union_all(lines)
    return (
        lines.intersection(shapely.union_all(shapely.buffer(others, NEAR_M))).length / lines.length
    )


def roman_roads(facts: Path) -> tuple[float, float]:
    theirs = geopandas.read_file(facts / "roman_roads_iberia.geojson")
    roads = geohex.build(bbox="-9.8,35.9,3.5,43.9", year=150)["roads"]
    covered = shapely.box(*theirs.total_bounds)  # The record is cut to a box.
    ours, theirs = (
        roads.to_crs(theirs.crs).clip(covered).to_crs(roads.crs),
        theirs.to_crs(roads.crs),
    )
    major = theirs[theirs["is_major"]].geometry.to_numpy()
    return (
        share_near(major, ours.geometry.to_numpy()),
        share_near(ours.geometry.to_numpy(), theirs.geometry.to_numpy()),
    )


def passes_crossed(year: int | None) -> np.ndarray:
    """Tell for each named pass whether a road comes within 2 km of it, in a hex that is a pass."""
    crossed = []
    for box in RANGES:
        atlas = geohex.build(bbox=box, year=year)
        passes = atlas["features"].query("kind == 'pass'")
        is_pass = atlas["hexes"].set_index("hex_id")["is_pass"][passes["hex_id"]].to_numpy(bool)
        crossed += [*is_pass & (passes.distance(atlas["roads"].union_all()) < 2000)]
    return np.array(crossed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path)
    found, true = roman_roads(parser.parse_args().facts)
    print(f"Of the major Roman roads, {found:.0%} lie within 10 km of ours (aim {FOUND:.0%}).")
    print(f"Of ours, {true:.0%} lie within 10 km of a Roman road (aim {TRUE:.0%}).")
    for year in (None, 1600):
        crossed = passes_crossed(year)
        print(f"Year {year}: a road crosses {crossed.sum()} of {len(crossed)} named passes.")
    return int(found < FOUND or true < TRUE)


if __name__ == "__main__":
    sys.exit(main())
