"""The owner of an atlas of format 1 may have used names that geohex took up later."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import geohex
from geohex.api.atlas import value_of
from geohex.outputs.cartography.chart import chart_of


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    path = tmp_path_factory.mktemp("taken") / "old.gpkg"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.gpkg.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db:
        for layer, column in (("hexes", "country"), ("hexes", "Culture"), ("settlements", "realm")):
            db.execute(f"ALTER TABLE {layer} ADD {column} TEXT DEFAULT 'hush'")
    plot = geohex.open(path).hexes[["geometry"]].head(3).assign(name="hush")
    plot.to_file(path, layer="realms")
    return geohex.open(path)


def files_that_tell(folder):
    return {path.stem for path in folder.iterdir() if "hush" in path.read_text(encoding="utf-8")}


def test_the_owner_exports_them_and_the_players_get_none(atlas, tmp_path):
    geohex.export(atlas, tmp_path / "mine", to="geojson")
    geohex.export(atlas, tmp_path / "theirs", to="geojson", players=True)
    assert files_that_tell(tmp_path / "mine") == {"hexes", "settlements", "realms"}
    assert not files_that_tell(tmp_path / "theirs")


def test_a_map_does_not_draw_them_as_ours(atlas):
    assert "realms" not in chart_of(value_of(atlas)).layers


def test_a_close_up_does_not_inherit_them(atlas):
    close = geohex.zoom(atlas, "Ajaccio", levels=1)
    assert not any("hush" in layer.to_csv() for layer in close.layers.values())


def test_a_key_tells_them_as_the_owners(atlas):
    facts = geohex.show(atlas, "Ajaccio")
    assert facts["country"] is None and facts["own_columns"]["country (yours)"] == "hush"
