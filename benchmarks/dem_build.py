"""A whole build on a DEM of 92 million pixels, against the usual tools doing only two of its steps.

    python benchmarks/dem_build.py [--megapixels N]

The other side bins the DEM with exactextract, and routes it at 2.56 million pixels with pyflwdir.
Each side is a process of its own. Exits 1 unless geohex is twice as fast and keeps under 2 GB.
"""

import argparse
import sys
import tempfile
from pathlib import Path

ROUTED_PIXELS, ROUNDS, AIM, MOST_MB = 2.56e6, 3, 2, 2000


def bin_and_route(dem: Path, hexes: Path) -> None:
    import geopandas
    import pyflwdir
    import rasterio
    from exactextract import exact_extract

    with rasterio.open(dem) as source:
        zones = geopandas.read_file(hexes)
        exact_extract(source, zones, ["mean", "min", "max"], strategy="raster-sequential")
        shrink = (source.width * source.height / ROUTED_PIXELS) ** 0.5
        shape = round(source.height / shrink), round(source.width / shrink)
        average = rasterio.enums.Resampling.average
        height = source.read(1, out_shape=shape, resampling=average, out_dtype="float32")
        transform = source.transform * source.transform.scale(shrink)
    pyflwdir.from_dem(height, transform=transform, latlon=True).upstream_area("km2")


def compare(megapixels: int, folder: Path) -> bool:
    import geopandas
    from binning_setup import alps_dem, hexes_over, tiling_of
    from peer import run

    dem, tiling = alps_dem(megapixels), tiling_of("flat")
    hexes, atlas = folder / "hexes.gpkg", folder / "atlas.gpkg"
    geopandas.GeoSeries(hexes_over(dem, tiling), crs=tiling.crs).to_crs(4326).to_file(hexes)
    theirs, ours = [], []
    for _ in range(
        ROUNDS
    ):  # The best round is one that found pyflwdir's compiled code in its cache.
        theirs.append(run([sys.executable, __file__, "--peer", str(dem), str(hexes)]))
        atlas.unlink(missing_ok=True)
        ours.append(
            run([sys.executable, "-m", "geohex", "build", "--dem", str(dem), "-o", str(atlas)])
        )
    (their_s, _), (our_s, _), megabytes = min(theirs), min(ours), max(mb for _, mb in ours)
    print(
        f"exactextract and pyflwdir {their_s:.2f} s; geohex {our_s:.2f} s and {megabytes:,.0f} MB"
    )
    print(f"geohex is {their_s / our_s:.2f} times as fast (aim {AIM})")
    return their_s >= AIM * our_s and megabytes < MOST_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megapixels", type=int, default=92)
    parser.add_argument("--peer", nargs=2, type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        bin_and_route(*args.peer)
    else:
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(not compare(args.megapixels, Path(folder)))
