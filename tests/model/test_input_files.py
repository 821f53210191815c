"""Input files: named, merged, moved with their atlas, and given as Python objects."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from atlases import CTV, altered, island_m, write_dem
from geopandas.testing import assert_geodataframe_equal

import geohex
from geohex.batch.stamp import fingerprint
from geohex.model.input_files import InputFile
from geohex.model.options import FILE_OPTIONS, BuildOptions

BOX = (10.5, 46.5, 12, 47.5)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("a.tif", "a.tif"),
        (r"C:\maps\a.tif", r"C:\maps\a.tif"),
        ("a.gpkg|layername=roads", "a.gpkg"),
        ("netcdf:/maps/a.nc:bed", "/maps/a.nc"),
        (r"netcdf:C:\maps\a.nc:bed", r"C:\maps\a.nc"),
        (r"netcdf:C:\maps\a.nc", r"C:\maps\a.nc"),
        (r'NETCDF:"C:\maps\a.nc":Band1', r"C:\maps\a.nc"),
        ('HDF5:"a.h5"://grid/height', "a.h5"),
        ("HDF5:a.h5://grid/height", "a.h5"),
        ("GPKG:C:/maps/a.gpkg:dem", "C:/maps/a.gpkg"),
        ("GTIFF_DIR:2:a.tif", "a.tif"),
    ],
)
def test_the_path_within_a_name(text, path):
    file = InputFile.parse(text)
    assert (file.path, str(file), file.is_local) == (path, text, True)


@pytest.mark.parametrize("option", sorted(set(FILE_OPTIONS) - {"rules"}))
def test_every_kind_of_file_is_anchored_found_again_and_fingerprinted(option, tmp_path):
    head = "rain:mean=" if option == "layer" else ""
    region = {} if option == "area" else {"bbox": BOX}
    here = BuildOptions(**region, **{option: f"{head}a.dat"}).relative_to(tmp_path)
    assert getattr(here, option) == (f"{head}{tmp_path / 'a.dat'}",)
    (tmp_path / "a.dat").write_text("1")
    elsewhere = BuildOptions(**region, **{option: rf"{head}C:\Users\me\a.dat"})
    assert elsewhere.looked_for_in(tmp_path) == here
    before = fingerprint(here)
    (tmp_path / "a.dat").write_text("22")
    assert fingerprint(here) != before


@pytest.mark.parametrize(
    "stored", [r"C:\maps\tiles\isle.tif", r"\\nas\gis\tiles\*.tif", "/old/tiles"]
)
def test_an_atlas_from_another_machine_finds_its_dem_beside_it(stored, tmp_path):
    (tmp_path / "tiles").mkdir()
    dem = write_dem(tmp_path / "tiles/isle.tif", island_m(40), pixel=0.04)
    atlas = geohex.build(dem=dem, no_earth=True)
    record = replace(atlas.record, inputs=atlas.record.inputs | {"dem": [stored]})
    altered(atlas, record=record).write(tmp_path / "a.gpkg")
    assert_geodataframe_equal(geohex.rebuild(tmp_path / "a.gpkg").hexes, atlas.hexes)


def test_files_given_twice_are_merged(cli, tmp_path):
    flags = []
    for name, lat in (("Ashford", 47.27), ("Brill", 46.67)):
        (tmp_path / f"{name}.csv").write_text(f"name,lat,lon\n{name},{lat},11.3\n")
        (tmp_path / f"{name}.txt").write_text(f'WKT\n"LINESTRING (11 {lat}, 11.6 {lat})"\n')
        area = shapely.Point(11.3, lat).buffer(0.2)
        (tmp_path / f"{name}.json").write_text(shapely.to_geojson(area))
        flags += ["--places", f"{name}.csv", "--roads", f"{name}.txt", "--area", f"{name}.json"]
    (tmp_path / "a.toml").write_text("settlement.most = 2\nrivers.rapids_ft = 100")
    (tmp_path / "b.toml").write_text("settlement.most = 3")
    assert cli("build", *flags, "--rules", "a.toml", "--rules", "b.toml", "-o", "a.gpkg")[0] == 0
    atlas = geohex.rebuild(tmp_path / "a.gpkg")
    assert set(atlas.settlements.name[atlas.settlements.kind.isin(CTV)]) == {"Ashford", "Brill"}
    assert len(atlas.roads) == 2
    rules = atlas.record.rules
    assert (rules["settlement"]["most"], rules["rivers"]["rapids_ft"]) == (3, 100)


def test_one_file_is_stored_as_plain_text():
    stored = BuildOptions(area="a.json", dem="a.tif", places="generate").model_dump(mode="json")
    assert [stored[name] for name in ("area", "dem", "places", "roads")] == [
        "a.json",
        ["a.tif"],
        "generate",
        None,
    ]


def test_an_atlas_of_python_objects_is_rebuilt_by_another_process_in_another_folder(tmp_path):
    towns = geopandas.GeoDataFrame(
        {"name": ["Ashford"], "population": [12_000]},
        geometry=[shapely.Point(10.8, 45.2)],
        crs=4326,
    ).to_crs(32632)
    with rasterio.MemoryFile(
        write_dem(tmp_path / "a.tif", island_m(40), pixel=0.04).read_bytes()
    ) as file:
        (tmp_path / "a.tif").unlink()
        with file.open() as dem:
            atlas = geohex.build(
                area=shapely.box(10.2, 44.6, 11.4, 45.8),
                dem=dem,
                no_earth=True,
                places=[towns, pd.DataFrame({"name": ["Brill"], "lat": [45.5], "lon": [10.6]})],
                roads=shapely.LinearRing([(10.8, 45.2), (10.6, 45.5), (10.5, 45.2)]),
                layer={"peak_m:max": dem, "folk:sum:population": towns},
            )
    assert atlas.record.title == "The lands of Ashford"
    assert atlas.hexes.folk.sum() == 12_000 and atlas.hexes.peak_m.max() > 600
    atlas.write(tmp_path / "a.gpkg")
    for _, file in BuildOptions(**atlas.record.inputs).files():
        Path(file.path).unlink(missing_ok=True)
    (tmp_path / "far").mkdir()
    shutil.move(tmp_path / "a.gpkg", tmp_path / "far")
    script = "import geohex; geohex.open('a.gpkg').write('b.gpkg'); geohex.rebuild('b.gpkg').write('c.gpkg')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "far", check=True)
    old, new = (geohex.open(tmp_path / "far" / name) for name in ("a.gpkg", "c.gpkg"))
    for layer in ("hexes", "settlements", "roads"):
        assert_geodataframe_equal(new[layer], old[layer])


def test_an_open_file_is_known_by_its_path_and_other_objects_are_refused(tmp_path):
    with rasterio.open(write_dem(tmp_path / "a.tif", island_m(8))) as dem:
        assert BuildOptions(dem=dem).dem == (str(tmp_path / "a.tif"),)
    with pytest.raises(geohex.GeohexError, match=r"(?s)`dem` .*give a path, a GeoDataFrame"):
        geohex.build(dem=np.zeros((2, 2)))


def test_shapes_in_place_of_a_name_are_the_area_and_so_is_their_geoparquet(tmp_path):
    pytest.importorskip("pyarrow")
    malta = geopandas.GeoSeries([shapely.box(14.2, 35.8, 14.6, 36.1)], crs=4326).to_crs(32633)
    table = geopandas.GeoDataFrame({"lord": ["Roger"]}, geometry=malta)
    table.to_parquet(tmp_path / "m.parquet")
    atlas = geohex.build(table, layer={"lord:majority:lord": tmp_path / "m.parquet"})
    assert set(atlas.hexes.lord[atlas.hexes.surface == "land"]) == {"Roger"}


def test_shapes_that_cannot_be_placed_are_refused_in_one_line_that_names_the_option():
    in_metres = geopandas.GeoDataFrame(geometry=[shapely.box(4e5, 4e6, 5e5, 5e6)])
    for shapes in (in_metres, in_metres.geometry[0], in_metres.iloc[:0]):
        with pytest.raises(geohex.GeohexError, match=r"\A`area` .*(degrees|no rows).*\Z"):
            geohex.build(area=shapes)
