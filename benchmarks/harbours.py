"""Score a whole-Earth atlas's harbours and shelter against the World Port Index.

geohex build --bbox -180,-90,180,90 --grid h3 -o earth.gpkg
python benchmarks/harbours.py earth.gpkg PORTS.csv

A port is judged by its own hex if that is a shore, and else by the nearest shore hex beside it.
One with no such hex is a miss.
"""

import argparse
import sys

import h3
import pandas as pd

import geohex

GOOD_PORTS, GOOD_SHORE, SHELTER_GAP = 0.7, 0.5, 0.35


def shore_hex(lat: float, lon: float, shores: pd.Index, res: int) -> str | None:
    own = h3.latlng_to_cell(lat, lon, res)
    near = [cell for cell in h3.grid_disk(own, 1) if cell in shores]
    return min(
        near,
        key=lambda cell: h3.great_circle_distance(h3.cell_to_latlng(cell), (lat, lon)),
        default=None,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("atlas")
    parser.add_argument("ports")
    args = parser.parse_args()
    atlas, ports = geohex.open(args.atlas), pd.read_csv(args.ports)
    shores, res = (
        atlas.hexes.dropna(subset="shore").set_index("hex_id"),
        atlas.record.grid["h3_res"],
    )
    cells = [shore_hex(port.lat, port.lon, shores.index, res) for port in ports.itertuples()]
    ours = shores.reindex(cells).set_axis(ports.index)
    is_natural = ports["harbour_type"] == "Coastal (Natural)"
    is_calm = ports["shelter"].isin(["Good", "Excellent"])
    natural, roadsteads = ours[is_natural & is_calm], ours[~is_natural & ~is_calm]
    seashore = shores[(shores["shore"] == "sea") & (shores["lat"].abs() < 60)]
    good, everywhere = (x["harbour"].isin(["good"]).mean() for x in (natural, seashore))
    calm, rough = (x["shelter"].isin(["sheltered"]).mean() for x in (natural, roadsteads))
    print(f"Good: {good:.1%} of {len(natural)} natural harbours, {everywhere:.1%} of all seashore")
    print(f"Sheltered: {calm:.1%} of those, {rough:.1%} of {len(roadsteads)} open roadsteads")
    return int(good < GOOD_PORTS or everywhere > GOOD_SHORE or calm - rough < SHELTER_GAP)


if __name__ == "__main__":
    sys.exit(main())
