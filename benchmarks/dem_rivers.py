"""Score the rivers of a build on a DEM against the channels that pyflwdir finds in the same DEM.

    python benchmarks/dem_rivers.py DEM.tif [--grid h3]

The DEM must be in degrees. Exits 1 if under 95% of pyflwdir's channel cells of 1,000 km² and up,
outside lakes, have a reach within 3 km and one point.
"""

import argparse
import sys

import geopandas
import numpy as np
import pyflwdir
import rasterio
from reaches import points_of, reaches_near

import geohex

LEAST_KM2, WITHIN_KM, AIM = 1000, 3, 0.95


def channels(path: str) -> geopandas.GeoDataFrame:
    """Return the centre and `area_km2` of each cell that pyflwdir finds to drain enough."""
    with rasterio.open(path) as dem:
        height, transform = dem.read(1, masked=True).astype(np.float32).filled(-9999), dem.transform
    flow = pyflwdir.from_dem(height, nodata=-9999, transform=transform, latlon=True)
    area_km2 = flow.upstream_area("km2")
    row, column = np.nonzero(area_km2 >= LEAST_KM2)
    at = geopandas.points_from_xy(*rasterio.transform.xy(transform, row, column), crs=4326)
    return geopandas.GeoDataFrame({"area_km2": area_km2[row, column]}, geometry=at)


def score(atlas: geohex.Atlas, cells: geopandas.GeoDataFrame) -> geopandas.GeoDataFrame:
    """Return the cells on the map's land, each with `is_matched`."""
    cells = cells.to_crs(atlas.hexes.crs)
    land = atlas.hexes[atlas.hexes["surface"] == "land"]
    on_land = np.unique(land.sindex.query(cells.geometry, "intersects")[0])
    in_lakes = atlas.lakes.sindex.query(cells.geometry, "intersects")[0]
    cells = cells.iloc[np.setdiff1d(on_land, in_lakes)].reset_index(drop=True)
    near = reaches_near(cells, atlas.rivers, WITHIN_KM)
    fits = (near["points"] - points_of(cells["area_km2"])[near.index]).abs() <= 1
    return cells.assign(is_matched=cells.index.isin(near.index[fits]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dem")
    parser.add_argument("--grid", default="flat")
    args = parser.parse_args()
    cells = score(geohex.build(dem=args.dem, grid=args.grid), channels(args.dem))
    share = cells["is_matched"].mean()
    print(f"{share:.1%} of {len(cells):,} channel cells have a reach (aim {AIM:.0%})")
    sys.exit(bool(share < AIM))
