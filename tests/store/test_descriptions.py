"""What another program can learn of an atlas, through the standard's own tables."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import pyogrio
import pytest
import shapely
from atlases import altered, built

import geohex
from geohex.model.schema import LAYERS

NAMES_A_HEX = re.compile(r"(.*_)?hex_id|.*_hex|neighbour_id|flows_to|parent_id")


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


@pytest.fixture
def path(tmp_path):
    built("Sicily").write(tmp_path / "sicily.gpkg")
    return tmp_path / "sicily.gpkg"


def test_every_column_says_more_than_its_title():
    columns = {(name, c): spec for name, x in LAYERS.items() for c, spec in x.columns.items()}
    assert [key for key, spec in columns.items() if not spec.meaning] == []


def test_every_layer_and_column_in_the_file_is_described(path):
    rows = query(path, "SELECT table_name, column_name, description FROM gpkg_data_columns")
    described = {(table, column): text for table, column, text in rows}
    for name in set(pyogrio.list_layers(path)[:, 0]) - {"layer_styles"}:
        info = pyogrio.read_info(path, layer=name)
        assert info["layer_metadata"]["DESCRIPTION"] == LAYERS[name].description
        assert all(described[name, column] for column in info["fields"])
    assert described["hexes", "elev_ft"].startswith("Height (ft). The benchmark")


def test_gdal_gives_a_column_its_heading_as_an_alias(path):
    field = pyogrio.read_arrow(path, layer="hexes", columns=["elev_ft"])[1].schema.field("elev_ft")
    assert field.metadata[b"GDAL:OGR:alternative_name"] == b"Height (ft)"


def test_each_table_of_our_own_is_listed_as_an_extension(tmp_path):
    geohex.build(area=shapely.box(14.3, 35.8, 14.5, 36)).write(path := tmp_path / "a.gpkg")
    geohex.edit_title(path, "Melita")
    ours = query(
        path, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'gpkgext%'"
    )
    listed = query(
        path, "SELECT table_name FROM gpkg_extensions WHERE extension_name = 'geohex_atlas'"
    )
    assert len(ours) >= 3 and sorted(listed) == sorted(ours)


def test_gdal_reads_the_provenance_and_the_name_of_the_crs(path):
    atlas = built("Sicily")
    altered(atlas, record=replace(atlas.record, title="<Fish> & \x00chips")).write(path)
    info = pyogrio.read_info(path, layer="hexes")
    (xml,) = info["dataset_metadata"].values()
    root = ElementTree.fromstring(xml)
    assert root.find("{*}title").text == "<Fish> &  chips"
    assert [source.text for source in root.findall("{*}source")] == atlas.record.credits
    assert '"place": "Sicily"' in root.find("{*}provenance").text
    assert info["crs"].startswith('PROJCS["WGS 84 / Hex atlas at 3')


def test_the_owners_descriptions_and_metadata_outlast_a_write(path):
    query(path, "UPDATE gpkg_contents SET description = 'Mine' WHERE table_name = 'my_places'")
    mine = built("Sicily").settlements
    pyogrio.write_dataframe(mine, path, layer="inns", dataset_metadata={"OWNER": "Me"})
    built("Sicily").write(path)
    info = pyogrio.read_info(path, layer="my_places")
    assert info["layer_metadata"]["DESCRIPTION"] == "Mine"
    assert info["dataset_metadata"]["OWNER"] == "Me"
    assert sum("dcterms" in text for text in info["dataset_metadata"].values()) == 1


@pytest.mark.parametrize(
    "options",
    [{"place": "Alps"}, {"place": "Sicily"}, {"bbox": "19,34,30,42", "grid": "h3"}],
    ids=str,
)
def test_every_hex_id_joins_or_is_documented_not_to(options):
    atlas, checked = built(**options), 0
    for name, table in atlas.layers.items():
        for column in filter(NAMES_A_HEX.fullmatch, table.columns):
            if "off the map" not in LAYERS[name].columns[column].meaning.lower():
                assert table[column].isin(atlas.hexes.hex_id).all(), f"{name}.{column}"
                checked += 1
    assert checked > 10
