"""The user's columns in keys and as map styles, and polygons that paint hexes."""

import sqlite3
from contextlib import closing

import geopandas
import numpy as np
import pytest
import shapely
from atlases import built, hex_of, land

import geohex
from geohex.outputs.cartography.style.atlas_styles import hex_styles
from geohex.outputs.qgis.expressions import all_of

BOX = (10.5, 46.5, 12, 47.5)
ODD = "d'Or\\') OR ('1"


@pytest.fixture(scope="module")
def atlas():
    halves = [shapely.box(9, 45, 11.2, 49), shapely.box(11.2, 45, 14, 49)]
    duchies = geopandas.GeoDataFrame(
        {"name": [ODD, "Ostmark"], "tax": [900, 70]}, geometry=halves, crs=4326
    )
    wells = shapely.MultiPoint([(11.4, 47.27), (11.41, 47.27), (10.6, 46.6)])
    layer = {"duchy:majority:name": duchies, "tax:sum:tax": duchies, "wells": wells}
    return geohex.build(bbox=BOX, layer=layer)


def test_a_key_tells_them_but_not_to_the_players(atlas, tmp_path):
    assert {"Duchy: Ostmark.", "Wells: 2."} <= set(
        geohex.show(atlas, "47.27,11.4")["key"]["Lasting"]
    )
    for players in (False, True):
        geohex.export(atlas, tmp_path / f"{players}.html", to="web", players=players)
        assert ("Ostmark" in (tmp_path / f"{players}.html").read_text("utf-8")) != players


@pytest.mark.parametrize("column", ["duchy", "tax", "wells"])
def test_each_hex_gets_one_colour_of_the_columns_style(atlas, column):
    drawn = hex_styles(atlas)[column].rows_drawn(land(atlas), 15)
    keyed = [rows for entry, rows in drawn.items() if column in [c.column for c in entry.when]]
    assert len(keyed) > 1 and (np.sum(keyed, axis=0) == 1).all()


def test_the_style_is_printed_and_stored_with_its_text_quoted(atlas, tmp_path):
    geohex.render(atlas, tmp_path / "a.svg", style="Duchy")
    assert "Ostmark" in (tmp_path / "a.svg").read_text("utf-8")
    atlas.write(tmp_path / "a.gpkg")
    with closing(sqlite3.connect(tmp_path / "a.gpkg")) as db:
        assert ("duchy",) in db.execute("SELECT styleName FROM layer_styles").fetchall()
    (odd,) = (entry for entry in hex_styles(atlas)["duchy"].entries if entry.label == ODD)
    assert all_of(odd.when[:1]) == r""""duchy" IN ('d''Or\\'') OR (''1')"""


def test_a_polygon_paints_its_hexes_and_a_point_overrules_it(tmp_path):
    path, west = tmp_path / "a.gpkg", shapely.box(9, 45, 11.2, 49)
    built(bbox=BOX).write(path)
    crs = built(bbox=BOX).hexes.crs
    for layer, shapes, kinds in [
        ("my_hex_areas", [west, shapely.Point(11.9, 47.4).buffer(0.01)], ["jungle", "erg"]),
        ("my_hexes", [shapely.Point(10.6, 47)], ["bog"]),
    ]:
        edits = geopandas.GeoDataFrame({"vegetation": kinds}, geometry=shapes, crs=4326)
        edits.to_crs(crs).to_file(path, layer=layer, mode="a", promote_to_multi=layer != "my_hexes")
    atlas = geohex.rebuild(path)
    assert (atlas.hexes.vegetation.isin(["jungle", "bog"]) == (atlas.hexes.lon < 11.2)).all()
    assert [hex_of(atlas, at).vegetation for at in ("47,10.6", "47.4,11.9")] == ["bog", "erg"]
