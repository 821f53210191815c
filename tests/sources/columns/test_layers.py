"""Columns from the user's rasters and vector files, against shapely's own overlays."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import geopandas
import netCDF4
import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
import rasterio
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

import geohex
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover, lay_grid, tiling_from
from geohex.model.layer_option import layer_columns
from geohex.sources.columns import rasters
from geohex.sources.columns.binning import bin_layer
from geohex.sources.columns.coverage import coverage
from geohex.sources.dem.spans import ZoneEdges
from geohex.sources.dem.tile import Box

BOX = (10.5, 46.5, 11.5, 47.2)


def grid_of(kind="flat", box=BOX):
    tiling = tiling_from({"kind": kind, "origin": (box[1], box[0]), "hex_miles": 20, "h3_res": 4})
    return lay_grid(tiling, cover(tiling, shapely.box(*box)), 1)


def binned(grid, *layers):
    (column,) = layer_columns(layers)
    return bin_layer(column, grid, None, [])


def raster(path, values, crs="EPSG:4326", west=9.0, north=48.5, pixel=0.1, nodata=None):
    transform = rasterio.Affine(pixel, 0, west, 0, -pixel, north)
    with rasterio.open(
        path, "w", "GTiff", *values.shape[::-1], 1, crs, transform, values.dtype, nodata
    ) as out:
        out.write(values, 1)
    return path


def vectors(path, shapes, crs=4326, **fields):
    geopandas.GeoDataFrame(fields, geometry=shapes, crs=4326).to_crs(crs).to_file(path)
    return path


@given(
    st.lists(st.tuples(*[st.integers(-12, 36).map(lambda n: n / 4)] * 2), min_size=3, max_size=7)
)
def test_coverage_is_exact(points):
    hull = shapely.MultiPoint(points).convex_hull
    if hull.area:
        ring = shapely.get_coordinates(hull)
        borders = ZoneEdges.of(np.hstack([ring[:-1], ring[1:]]).T, np.zeros(len(ring) - 1, int))
        shares = np.zeros(30)
        for _, start, stop, share in zip(*coverage(borders, Box(1, 2, 6, 8)), strict=True):
            shares[start:stop] += share
        row, column = np.mgrid[1:6, 2:8].reshape(2, -1)
        pixels = shapely.box(column, row, column + 1, row + 1)
        np.testing.assert_allclose(shares, shapely.area(hull & pixels), atol=1e-9)


@pytest.mark.parametrize("kind", ["flat", "h3"])
@pytest.mark.parametrize(
    "place", [("EPSG:4326", 9.0, 48.5, 0.1), ("EPSG:32632", 500e3, 5350e3, 8e3)]
)
def test_each_way_to_bin_a_raster(kind, place, tmp_path):
    values = np.random.default_rng(1).integers(0, 9, (40, 40)).astype("int16")
    crs, west, north, pixel = place
    path, grid = raster(tmp_path / "a.tif", values, *place, nodata=0), grid_of(kind)
    row, column = np.nonzero(values)
    x, y = west + column * pixel, north - row * pixel
    dense = shapely.segmentize(grid.polygons, shapely.length(grid.polygons) / 60)
    hexes = geopandas.GeoSeries(dense, crs=grid.tiling.crs).to_crs(crs).to_numpy()[grid.inside]
    share = shapely.area(hexes[:, None] & shapely.box(x, y - pixel, x + pixel, y)) / pixel**2
    known = values[row, column]
    expected = {
        "sum": share @ known,
        "mean": share @ known / share.sum(axis=1),
        "std": np.sqrt([np.cov(known, aweights=weights, ddof=0) for weights in share]),
        "median": 1
        + (share @ (known[:, None] <= np.arange(1, 9)) < share.sum(1)[:, None] / 2).sum(1),
        "min": np.where(share > 0, known, 99).min(axis=1),
        "max": np.where(share > 0, known, 0).max(axis=1),
        "majority": (share @ (known[:, None] == np.arange(9))).argmax(axis=1),
    }
    for how, right in expected.items():
        np.testing.assert_allclose(
            binned(grid, f"a:{how}={path}")[grid.inside].to_numpy(float), right, rtol=1e-3
        )


@pytest.mark.parametrize("kind", ["flat", "h3"])
def test_a_sum_is_kept_whole_across_180_and_between_tiles(kind, tmp_path):
    values = np.full((4, 4), 3e6)
    tiles = [
        raster(tmp_path / f"{west}.tif", values, west=west, north=-16.4, pixel=0.05)
        for west in (179.8, -180)
    ]
    sums = binned(grid_of(kind, (179, -17, 180, -16)), *(f"a:sum={tile}" for tile in tiles))
    assert sums.sum() == pytest.approx(2 * values.sum())


@pytest.mark.parametrize("kind", ["flat", "h3"])
def test_each_way_to_bin_vectors(kind, tmp_path):
    grid = grid_of(kind)
    halves = [shapely.box(5, 40, 11, 50), shapely.box(11, 40, 15, 50), shapely.box(6, 41, 10.9, 49)]
    duchies = vectors(tmp_path / "a.geojson", halves, Name=["West", "East", None])
    lon = geopandas.GeoSeries(shapely.centroid(grid.polygons), crs=grid.tiling.crs).to_crs(4326).x
    assert (binned(grid, f"a:majority:name={duchies}") == np.where(lon < 11, "West", "East")).all()
    np.testing.assert_allclose(binned(grid, f"a:share={duchies}"), 1, atol=1e-4)

    farms = vectors(tmp_path / "b.gpkg", [shapely.box(10.6, 46.6, 11.3, 47.1)], 3035, sheep=[700])
    assert binned(grid, f"a:sum:sheep={farms}").sum() == pytest.approx(700, rel=1e-3)

    road = shapely.LineString([(10.6, 46.6), (11.3, 47.1)])
    miles = binned(grid, f"a:length={vectors(tmp_path / 'c.shp', [road], 32632)}")
    assert miles.sum() == pytest.approx(
        Geod(ellps="WGS84").geometry_length(road) / 1609.344, rel=0.003
    )

    (tmp_path / "d.csv").write_text("lat;lon;ore\n46,8;11;2,5\n46,8;11;4\n47,1;10,6;\n0;0;9\n")
    assert sorted(binned(grid, f"a={tmp_path / 'd.csv'}"))[-3:] == [0, 1, 2]
    assert binned(grid, f"a:sum:ore={tmp_path / 'd.csv'}").sum() == 6.5


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ("a.tif", "write NAME"),
        ("my rain=a.tif", "letters, digits"),
        ("Elev_ft=a.tif", "have a column of that name"),
        ("rain:maen=a.tif", "Did you mean mean"),
        ("rain:share=a.tif", "a raster has no share"),
        ("rain:mean:2=a.tif", "no band 2"),
        ("rain:majority=a.tif", "holds 0.5"),
        ("rain=far.tif", "nothing on this map"),
        ("rain=b.tif", "`layer` b.tif: no such file"),
        ("duchy:majority=a.gpkg", "needs a field. Name one of name"),
        ("duchy:majority:nmae=a.gpkg", "no field nmae. Did you mean name"),
        ("duchy:sum:name=a.gpkg", "feature 1: name 'West' is not a number"),
        ("duchy:length=a.gpkg", "holds no lines"),
    ],
)
def test_a_fault_is_named(layer, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    raster("a.tif", np.full((40, 40), 0.5))
    raster("far.tif", np.ones((4, 4)), west=100)
    vectors("a.gpkg", [shapely.box(*BOX)], name=["West"])
    with pytest.raises(GeohexError, match=message):
        binned(grid_of(), layer)


def test_the_column_is_the_same_in_any_region_and_is_remade_on_a_rebuild(cli, tmp_path):
    values = np.random.default_rng(2).random((40, 40)) * 900
    raster("rain.tif", values)
    assert (
        cli("build", "--bbox", "10.5,46.5,11.5,47.2", "--layer", "rain=rain.tif", "-o", "a.gpkg")[0]
        == 0
    )
    before = geohex.open("a.gpkg").hexes.set_index("hex_id").rain
    wider = geohex.rebuild("a.gpkg", grow=20).hexes.set_index("hex_id").rain
    pd.testing.assert_series_equal(wider[before.index], before)
    raster("rain.tif", 2 * values)
    assert cli("rebuild", "a.gpkg")[0] == 0
    np.testing.assert_allclose(geohex.open("a.gpkg").hexes.rain, 2 * before, rtol=1e-5)


def test_a_median_is_the_same_however_the_map_is_cut(tmp_path, monkeypatch):
    path = raster(tmp_path / "a.tif", np.random.default_rng(3).random((200, 200)), pixel=0.02)
    whole = binned(grid_of(), f"a:median={path}")
    monkeypatch.setattr(rasters, "_MEDIAN_PIXELS", 900)
    pd.testing.assert_series_equal(binned(grid_of(), f"a:median={path}"), whole)
    monkeypatch.setattr(rasters, "_MOST_IN_A_MEDIAN", 100)
    with pytest.raises(GeohexError, match="the limit for a median is 100"):
        binned(grid_of(), f"a:median={path}")


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "float64"])
def test_long_whole_numbers_are_kept_exactly(dtype, tmp_path):
    path, grid = raster(tmp_path / "a.tif", np.full((40, 40), 2_040_481_537, dtype)), grid_of()
    for how in ("majority", "min", "max", "median"):
        assert set(binned(grid, f"a:{how}={path}")) == {2_040_481_537}
    assert set(binned(grid, f"a:std={path}")) == {0}


@pytest.mark.parametrize(
    ("dtype", "gap"),
    [
        *(("int32", -(2**31)), ("int32", 2**31 - 1), ("uint32", 2**32 - 1), ("uint16", 65535)),
        *(("int16", -999), ("int64", -(2**63)), ("float32", -(2**31)), ("float32", 1e20)),
        *(("float32", -9999.9), ("float64", -1.7e308)),
    ],
)
def test_an_undeclared_gap_is_no_value(dtype, gap, tmp_path):
    values = np.full((40, 40), 2, dtype)
    values[::2, ::2] = gap
    assert set(binned(grid_of(), f"a:mean={raster(tmp_path / 'a.tif', values)}")) == {2}


def netcdf(path, lon, lat, order, conventions="", **variables):
    """Write each function of longitude and latitude as a variable, with its axes in that order."""
    axes = {
        "time": ([0], "days since 2000-01-01"),
        "i": (lon, "degrees_east"),
        "j": (lat, "degrees_north"),
    }
    with netCDF4.Dataset(path, "w") as root:
        root.Conventions = conventions
        file = root.createGroup("Grid") if conventions else root  # As in NASA's rainfall.
        for name in order:
            file.createDimension(name, len(axes[name][0]))
            axis = file.createVariable(name, "f8", (name,))
            axis[:], axis.units = axes[name]
        at = dict(
            zip(order, np.meshgrid(*(axes[name][0] for name in order), indexing="ij"), strict=True)
        )
        for name, values in variables.items():
            file.createVariable(name, "f4", order)[:] = values(at["i"], at["j"])
    return path


LON, LAT = np.arange(9.05, 13, 0.1), np.arange(45.1, 49, 0.2)


@pytest.mark.parametrize("conventions", ["", "CF-1.6"])
@pytest.mark.parametrize(
    ("lon", "lat", "box"),
    [
        (LON, LAT[::-1], BOX),
        (LON, LON, (10.5, 10.5, 11.5, 11.2)),
        (np.arange(0.5, 360), np.arange(-89.5, 90), (-0.5, 46.5, 0.5, 47.2)),
    ],
)
def test_longitude_may_be_stored_first(lon, lat, box, conventions, tmp_path):
    usual, other = (
        netcdf(
            tmp_path / f"{a}.nc", lon, lat, ("time", a, b), conventions, z=lambda x, y: 10 * x + y
        )
        for a, b in ("ji", "ij")
    )
    right = binned(grid_of(box=box), f"a={usual}")
    assert right.notna().all()
    np.testing.assert_allclose(binned(grid_of(box=box), f"a={other}"), right, rtol=1e-6)


def test_a_dem_may_store_longitude_first(tmp_path):
    usual, other = (
        netcdf(tmp_path / f"{order}.nc", LON, LAT, tuple(order), z=lambda x, y: 90 * x + 9 * y)
        for order in ("ji", "ij")
    )
    one, two = (geohex.build(bbox=BOX, dem=path).hexes.elev_ft for path in (usual, other))
    assert one.tolist() == two.tolist()


@pytest.fixture
def netcdf_tiles(tmp_path):
    """Files that GDAL warns of as it opens them, while it holds the NetCDF library's one lock."""
    for n in range(24):
        lon, lat = np.arange(8.05, 9, 0.1) + n % 6, np.arange(45.05, 46, 0.1) + n // 6
        netcdf(tmp_path / f"{n}.nc", lon, lat, ("time", "i", "j"), "CF-1.6", z=lambda x, y: 304.8)
    return tmp_path / "*.nc"


def test_threads_that_read_netcdf_tiles_do_not_wait_for_each_other_for_ever(netcdf_tiles):
    with ThreadPoolExecutor() as callers:
        for column in callers.map(binned, [grid_of()] * 3, [f"a={netcdf_tiles}"] * 3):
            np.testing.assert_allclose(column, 304.8, rtol=1e-6)
    assert set(geohex.build(bbox=BOX, dem=netcdf_tiles).hexes.elev_ft) == {1000}


def test_a_fault_in_one_netcdf_tile_leaves_the_others_free_to_be_read(netcdf_tiles):
    with pytest.raises(GeohexError, match="a majority needs classes"):
        binned(grid_of(), f"a:majority={netcdf_tiles}")
    np.testing.assert_allclose(binned(grid_of(), f"a={netcdf_tiles}"), 304.8, rtol=1e-6)


def test_of_several_variables_the_columns_own_is_taken_and_each_cure_works(cli):
    netcdf("my data.nc", LON, LAT, ("j", "i"), rain=lambda x, y: 700, orog=lambda x, y: 811)
    netcdf("two.nc", LON, LAT, ("j", "i"), bed=lambda x, y: 90 * x, ice=lambda x, y: 99 * x)
    assert set(binned(grid_of(), "Rain=my data.nc")) == {700}
    box = ["--bbox", ",".join(map(str, BOX))]
    for wrong in (["--layer", "wet:max=my data.nc"], ["--dem", "two.nc"]):
        status, _, error = cli("build", *box, *wrong, "-o", "a.gpkg")
        assert status == 2
        assert (
            cli("build", *box, *shlex.split(error.partition("as in ")[2]), "-o", "a.gpkg")[0] == 0
        )
    assert set(geohex.open("a.gpkg").hexes.wet) == {700}


@pytest.mark.parametrize(
    ("lat", "cells", "total"),
    [
        ("46.8", ["1.250,5", "3.400", "12.000"], 16650.5),
        ("46,8", ["3.400", "12.000"], 15400),
        ("46,8", ["3,400", "12,000"], 15.4),
        ("46.8", ["3,400", "1,250,000"], 1253400),
        ("46.8", ["3.400", "0.5"], 3.9),
    ],
)
def test_a_columns_numbers_are_read_together(lat, cells, total, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "lat;lon;n\n" + "".join(f"{lat};11;{c}\n" for c in cells)
    )
    assert binned(grid_of(), f"a:sum:n={path}").sum() == total
    path.write_text("lat;lon;n\n47;11;3,400\n")
    with pytest.raises(GeohexError, match="could mean thousands or decimals"):
        binned(grid_of(), f"a:sum:n={path}")


def test_the_sheet_of_a_workbook_that_has_positions_is_read(tmp_path):
    import pyogrio

    path = tmp_path / "a.xlsx"
    pyogrio.write_dataframe(pd.DataFrame({"about": ["Sheep"]}), path, layer="Notes")
    farms = pd.DataFrame({"lat": [46.8], "lon": [11.0], "n": [2.5]})
    pyogrio.write_dataframe(farms, path, layer="Farms", append=True)
    assert binned(grid_of(), f"a:sum:n={path}").sum() == 2.5


@pytest.mark.parametrize(
    ("shape", "box"),
    [
        (shapely.box(178, -19, -178, -14), (179.5, -17, 180, -16)),
        # The great circle between its northern corners rises to 67.8°.
        (shapely.MultiPolygon([shapely.box(-45, 0, 45, 60)]), (-0.5, 65, 0.5, 66)),
    ],
)
def test_the_spherical_edges_of_geoparquet_follow_great_circles(shape, box, tmp_path):
    geopandas.GeoDataFrame(geometry=[shape], crs=4326).to_parquet(path := tmp_path / "a.parquet")
    table = pyarrow.parquet.read_table(path)
    about = json.loads(table.schema.metadata[b"geo"])
    about["columns"]["geometry"]["edges"] = "spherical"
    pyarrow.parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(about)}), path)
    np.testing.assert_allclose(binned(grid_of(box=box), f"a={path}"), 1, atol=1e-4)
