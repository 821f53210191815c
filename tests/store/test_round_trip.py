"""What is written is what is read, by us and by GDAL."""

import sqlite3
from contextlib import closing
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from atlases import altered
from store.sampler import ALPINE, sampler

import geohex
from geohex import GeohexError
from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas
from geohex.store.file import AtlasFile


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "Côte #1 100% 'x' [a].gpkg"


def with_layers(**layers: pd.DataFrame) -> Atlas:
    atlas = sampler()
    return altered(atlas, layers={**atlas.layers, **layers})


def cells(column: pd.Series) -> list[object]:
    return column.to_numpy(object, na_value=None).tolist()


@pytest.mark.parametrize("crs", [ALPINE, "EPSG:4326"])
def test_every_value_and_shape_comes_back(path: Path, crs: str) -> None:
    atlas = sampler(crs=crs)
    assert atlas.write(path) == []
    back = geohex.open(path)
    assert back.record == atlas.record
    for name, frame in atlas.layers.items():
        for column in frame.columns.drop("geometry", errors="ignore"):
            assert cells(back[name][column]) == cells(frame[column]), (name, column)
        if name != "borders":
            assert back[name].crs == frame.crs
            assert back[name].geom_equals(frame.geometry).all()
    kinds = back.hexes.dtypes[["elev_ft", "is_wadi", "label", "lon"]]
    assert list(map(str, kinds)) == ["Int64", "boolean", "string", "float64"]


def test_gdal_reads_the_same_layers_and_relief(path: Path) -> None:
    atlas = sampler()
    atlas.write(path)
    hexes = geopandas.read_file(path, layer="hexes")
    assert hexes.crs == atlas.hexes.crs
    assert set(hexes.geom_type) == {"MultiPolygon"}
    assert cells(hexes.vegetation) == cells(atlas.hexes.vegetation)
    assert hexes.geom_equals(atlas.hexes.geometry).all()
    with rasterio.open(path) as relief:
        assert tuple(relief.bounds) == atlas.relief.bounds
        off_map, shadow, level = relief.read(4)[0, [0, 1, 128]]
    assert off_map == level == 0 < shadow


def test_the_relief_comes_back_byte_for_byte(path: Path) -> None:
    atlas = sampler()
    atlas.write(path)
    relief = geohex.open(path).relief
    assert np.array_equal(relief.values, atlas.relief.values)
    assert relief.bounds == atlas.relief.bounds


def test_a_relief_that_rings_the_globe_is_stored_in_the_projection_of_the_map(path: Path) -> None:
    by_longitude = np.tile(np.arange(1, 241, dtype=np.uint8), (4, 1))
    atlas = sampler(crs="EPSG:4326")
    altered(atlas, read_relief=lambda: Raster(by_longitude, -180, 48, 1.5)).write(path)
    relief = geohex.open(path).relief
    assert "Azimuthal" in relief.crs
    assert relief.nearest(np.array([11.2]), np.array([45.0])) == pytest.approx([128], abs=1)


def test_hexes_alone_make_an_atlas(path: Path) -> None:
    sampler().write(path)
    altered(sampler(), {"hexes": sampler().hexes}, read_relief=lambda: None).write(path)
    back = geohex.open(path)
    assert set(back.layers) == {
        "hexes",
        "my_places",
        "my_roads",
        "my_hexes",
        "my_realms",
        "my_hex_areas",
        "my_resources",
    }
    assert back.relief is None


def test_new_columns_and_huge_whole_numbers_are_kept(path: Path) -> None:
    hexes = sampler().hexes.assign(parent_id="3:4", basin=pd.array([2**60 + 1] * 64 + [None]))
    with_layers(hexes=hexes).write(path)
    back = geohex.open(path).hexes
    assert set(back.parent_id) == {"3:4"}
    assert cells(back.basin)[-2:] == [2**60 + 1, None]


def test_a_column_called_fid_is_kept_unless_it_is_the_row_id(path: Path) -> None:
    hexes = sampler().hexes
    with_layers(hexes=hexes.assign(fid=hexes.index + 1)).write(path)
    assert "fid_1" not in geohex.open(path).hexes
    with_layers(hexes=hexes.assign(fid=hexes.index * 7)).write(path, force=True)
    assert geohex.open(path).hexes.fid_1.tolist() == [*hexes.index * 7]


def test_a_large_layer_has_an_index_that_follows_edits(path: Path) -> None:
    spots = shapely.points(np.arange(3_000), 0)
    sites = geopandas.GeoDataFrame({"kind": "pass"}, range(3_000), geometry=spots, crs=ALPINE)
    with_layers(sites=sites).write(path)
    sites.iloc[[11]].to_file(path, layer="sites", mode="a")
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM rtree_sites_geom").fetchone() == (3_001,)
        assert db.execute("SELECT rtreecheck('rtree_sites_geom')").fetchone() == ("ok",)
    found = geopandas.read_file(path, layer="sites", bbox=(9.5, -1, 12.5, 1))
    assert sorted(found.geometry.x) == [10, 11, 11, 12]


def test_the_result_is_one_closed_file_of_version_1_3_and_its_project(path: Path) -> None:
    for _ in range(2):
        sampler().write(path)
        assert set(path.parent.iterdir()) == {path, path.with_suffix(".qgz")}
        header = path.read_bytes()[:100]
        assert (header[68:72], int.from_bytes(header[60:64])) == (b"GPKG", 10300)


def test_reading_sees_the_wal_and_changes_nothing(path: Path) -> None:
    sampler().write(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as qgis:
        qgis.execute("PRAGMA journal_mode = WAL")
        qgis.execute("INSERT INTO my_hexes (note) VALUES ('dragon')")
        before = path.read_bytes()
        assert b"dragon" not in before
        assert list(geohex.open(path).my_hexes.note) == ["dragon"]
        assert path.read_bytes() == before
    before, files = path.read_bytes(), set(path.parent.iterdir())
    assert list(geohex.open(path).my_hexes.note) == ["dragon"]
    assert (path.read_bytes(), set(path.parent.iterdir())) == (before, files)


def test_layers_of_two_builds_are_never_mixed(path: Path) -> None:
    sampler().write(path)
    read = AtlasFile(path).read()
    sampler().write(path)
    with pytest.raises(GeohexError, match="rebuilt meanwhile"):
        read["hexes"]


def test_what_is_not_an_atlas_is_refused_in_words(tmp_path: Path) -> None:
    sampler().write(whole := tmp_path / "whole.gpkg")
    (tmp_path / "text.gpkg").write_text("Shopping list " * 50)
    (tmp_path / "empty.gpkg").touch()
    (tmp_path / "cut.gpkg").write_bytes(whole.read_bytes()[:20_000])
    sampler().sites.to_file(tmp_path / "other.gpkg")
    for name in ("text.gpkg", "empty.gpkg", "cut.gpkg", "other.gpkg", "."):
        with pytest.raises(GeohexError, match="not a geohex atlas"):
            geohex.open(tmp_path / name)
    with pytest.raises(GeohexError, match="no such file"):
        geohex.open(tmp_path / "absent.gpkg")


def test_a_newer_format_is_neither_read_nor_overwritten(path: Path) -> None:
    sampler().write(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("UPDATE gpkgext_geohex SET value = '99' WHERE key = 'format_version'")
    for attempt in (lambda: geohex.open(path), lambda: sampler().write(path, force=True)):
        with pytest.raises(GeohexError, match=r"format 99.*Upgrade geohex"):
            attempt()
