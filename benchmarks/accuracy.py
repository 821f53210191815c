"""Score a whole-Earth atlas against river gauges and known mouths.

geohex build --bbox -180,-90,180,90 --grid h3 -o earth.gpkg
python benchmarks/accuracy.py earth.gpkg --gauges GAUGES.csv --mouths MOUTHS.csv

Gauges have the columns river, station, lat, lon, area_km2 and height_m. Mouths have river, from, lat, lon,
end_lat, end_lon and within_km.
"""

import argparse

import geopandas
import h3
import numpy as np
import pandas as pd
import shapely
from pyproj import Geod
from reaches import points_of, reaches_near

import geohex
from geohex.core.names import fold_all
from geohex.core.units import M_PER_FT

MATCH_KM, REACH_KM, NAME_KM, HEIGHT_FT = 8, 5, 10, 150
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
    gauges = gauges.assign(points=points_of(gauges["area_km2"]))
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


def score_reaches(rivers: geopandas.GeoDataFrame, gauges: pd.DataFrame) -> pd.DataFrame:
    """Add whether each gauge has a reach of its size, whether that is at its height, and its name."""
    at = geopandas.points_from_xy(gauges["lon"], gauges["lat"], crs=4326)
    near = reaches_near(geopandas.GeoDataFrame(geometry=at), rivers, NAME_KM)
    gauge = gauges.iloc[near.index]
    pairs = zip(
        fold_all(near["name"].fillna("-?-").tolist()),
        fold_all(gauge["river"].tolist()),
        strict=True,
    )
    is_named = [f" {ours} " in f" {theirs} " for ours, theirs in pairs]
    fits = (near["km"] <= REACH_KM) & ((near["points"] - points_of(gauge["area_km2"])).abs() <= 1)
    nearest = near[fits.to_numpy(bool)].sort_values("km").groupby(level=0).head(1)
    height_ft = (gauges["height_m"].iloc[nearest.index] / M_PER_FT).dropna()
    span = nearest.loc[height_ft.index, ["lower_ft", "upper_ft"]].astype(float)
    is_level = height_ft.between(span["lower_ft"] - HEIGHT_FT, span["upper_ft"] + HEIGHT_FT)
    return gauges.assign(
        has_reach=gauges.index.isin(nearest.index),
        has_name=gauges.index.isin(near.index[is_named]),
        is_level=is_level.astype(float),
    )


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

    gauges = score_reaches(atlas.rivers, score_gauges(hexes, pd.read_csv(args.gauges), res))
    error = gauges["error"].abs()
    scores = {
        "hex within 1 point": error <= 1,
        "hex exact": error == 0,
        f"reach within {REACH_KM} km": gauges["has_reach"],
        f"name within {NAME_KM} km": gauges["has_name"],
    }
    size = pd.cut(gauges["area_km2"], [2000, 10_000, 30_000, np.inf], right=False)
    table = pd.DataFrame(scores).groupby(size).mean().map("{:.1%}".format)
    print(table.assign(gauges=size.value_counts()).to_string())
    is_level = gauges["is_level"].dropna()
    print(
        f"{is_level.mean():.1%} of {len(is_level)} are within {HEIGHT_FT} ft of their reach's span"
    )
    if args.misses:
        print(gauges[error > 1].to_string(index=False))

    mouths = score_mouths(hexes, pd.read_csv(args.mouths), res)
    right = mouths["off_km"] <= mouths["within_km"]
    print(f"{right.sum()} of {len(mouths)} rivers end at their true mouth")
    if not right.all():
        print(mouths[~right].to_string(index=False))


if __name__ == "__main__":
    main()
