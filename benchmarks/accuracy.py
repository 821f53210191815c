"""Score a whole-Earth atlas against river gauges and known mouths.

geohex build --bbox -180,-90,180,90 --grid h3 -o earth.gpkg
python benchmarks/accuracy.py earth.gpkg --gauges GAUGES.csv --mouths MOUTHS.csv

Gauges have the columns river, station, lat, lon and area_km2. Mouths have river, from, lat, lon,
end_lat, end_lon and within_km.
"""

import argparse

import h3
import numpy as np
import pandas as pd
import shapely
from pyproj import Geod

import geohex

MATCH_KM = 8
GEOD = Geod(ellps="WGS84")


def cells_near(lat: float, lon: float, res: int) -> list[str]:
    """Return the cells of which some part lies within `MATCH_KM` of a position."""
    near = []
    for cell in h3.grid_disk(h3.latlng_to_cell(lat, lon, res), 1):
        lats, lons = np.array(h3.cell_to_boundary(cell)).T
        bearing, _, metres = GEOD.inv(*np.broadcast_arrays(lon, lat, lons, lats))
        ring = np.column_stack([np.sin(np.radians(bearing)), np.cos(np.radians(bearing))])
        outline = shapely.Polygon(ring * metres[:, None])
        if outline.distance(shapely.Point(0, 0)) <= MATCH_KM * 1000:
            near.append(cell)
    return near


def score_gauges(hexes: pd.DataFrame, gauges: pd.DataFrame, res: int) -> pd.DataFrame:
    """Add each gauge's true points, and the error of the best land hex near it."""
    points = hexes["river_points"].dropna().to_dict()
    gauges = gauges.assign(points=1 + np.floor(np.log2(gauges["area_km2"] / 897)))
    errors = [
        min(
            (
                points[cell] - gauge.points
                for cell in cells_near(gauge.lat, gauge.lon, res)
                if cell in points
            ),
            key=abs,
            default=np.inf,
        )
        for gauge in gauges.itertuples()
    ]
    return gauges.assign(error=errors)


def score_mouths(hexes: pd.DataFrame, mouths: pd.DataFrame, res: int) -> pd.DataFrame:
    """Follow `flows_to` from the hex of each town, and add how far from the true mouth it ends."""
    flows_to = hexes["flows_to"].dropna().to_dict()
    ends = []
    for mouth in mouths.itertuples():
        cell = h3.latlng_to_cell(mouth.lat, mouth.lon, res)
        while cell in flows_to:
            cell = flows_to[cell]
        lat, lon = h3.cell_to_latlng(cell)
        ends.append((lat, lon, GEOD.inv(lon, lat, mouth.end_lon, mouth.end_lat)[2] / 1000))
    return mouths.join(pd.DataFrame(ends, columns=["got_lat", "got_lon", "off_km"]).round(1))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("atlas")
    parser.add_argument("--gauges", required=True)
    parser.add_argument("--mouths", required=True)
    parser.add_argument("--misses", action="store_true", help="list the gauges off by 2 or more")
    args = parser.parse_args()
    atlas = geohex.open(args.atlas)
    if atlas.record.grid["kind"] != "h3":
        parser.error("the atlas must be built with --grid h3")
    hexes, res = atlas.hexes.set_index("hex_id"), atlas.record.grid["h3_res"]

    gauges = score_gauges(hexes, pd.read_csv(args.gauges), res)
    area_km2, error = gauges["area_km2"], gauges["error"].abs()
    for name, these in {
        "30,000 km² and up": area_km2 >= 30_000,
        "10,000–30,000 km²": (area_km2 >= 10_000) & (area_km2 < 30_000),
    }.items():
        within, exact = (error[these] <= 1).mean(), (error[these] == 0).mean()
        print(f"{these.sum()} gauges of {name}: {within:.1%} within 1 point, {exact:.1%} exact")
    if args.misses:
        print(gauges[error > 1].to_string(index=False))

    mouths = score_mouths(hexes, pd.read_csv(args.mouths), res)
    right = mouths["off_km"] <= mouths["within_km"]
    print(f"{right.sum()} of {len(mouths)} rivers end at their true mouth")
    if not right.all():
        print(mouths[~right].to_string(index=False))


if __name__ == "__main__":
    main()
