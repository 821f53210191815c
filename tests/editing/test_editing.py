"""Edits without QGIS, and taking them back."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from atlases import hex_of

import geohex
from geohex.model.changes import list_changes
from geohex.model.schema import LAYERS


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("editing") / "a.gpkg"
    geohex.build(
        bbox=(4.6, 45.1, 5.9, 45.9),
        rules={"roads": {"reach_hexes": 4}, "qhexes": {"max_square_miles": 0}},
    ).write(path)
    return path


@pytest.fixture
def path(written, tmp_path):
    return shutil.copy(written, tmp_path / "a.gpkg")


def in_qgis(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def named(path, name, layer="settlements"):
    table = geohex.open(path)[layer]
    return table[table["name"] == name]


def test_a_castle_is_added_moved_hidden_from_players_and_undone(path, written, cli, tmp_path):
    assert (
        cli("edit", path, "place", "Grim", "--at", "Lyon", "--kind", "castle", "--text", "Xyzzy")[0]
        == 0
    )
    assert named(path, "Grim")[["kind", "subkind", "text"]].to_numpy().tolist() == [
        ["outpost", "castle", "Xyzzy"]
    ]
    geohex.edit_place(path, "grim", at="Grenoble", population=40)
    atlas = geohex.open(path)
    assert named(path, "Grim").hex_id.tolist() == [hex_of(atlas, "Grenoble").hex_id]
    assert "Grim, a castle of 40. Xyzzy" in geohex.show(atlas, "Grim")["key"]["Built"]
    geohex.export(atlas, tmp_path / "open", to="geojson", players=True)
    told = "".join(file.read_text("utf-8") for file in (tmp_path / "open").iterdir())
    assert "castle" in told and "Xyzzy" not in told and "Added" not in told

    assert cli("undo", path)[1].startswith("Undone: Grim: moved")
    geohex.undo(path)
    assert not list_changes(geohex.open(written), geohex.open(path))
    assert geohex.open(path).my_places.empty
    geohex.undo(path, redo=True)
    assert named(path, "Grim").hex_id.tolist() == [hex_of(atlas, "Lyon").hex_id]
    geohex.mark(geohex.open(path), "Lyon", pin=True)
    assert [len(steps) for steps in geohex.history(path).values()] == [2, 0]


def test_undo_restores_what_was_removed_from_seen_hexes(path):
    atlas = geohex.open(path)
    hamlet = atlas.settlements.query("kind == 'authority'").iloc[0]
    road = atlas.borders.query("has_road").iloc[0]
    for hex_id in (hamlet.hex_id, road.hex_id, road.neighbour_id):
        geohex.mark(atlas, hex_id, reveal=True)
    before = geohex.rebuild(path)
    geohex.edit_place(path, hamlet["name"], remove=True)
    geohex.edit_road(path, road.hex_id, road.neighbour_id, remove=True)
    assert named(path, hamlet["name"]).empty
    assert not geohex.open(path).borders.has_road[road.name]
    geohex.undo(path)
    geohex.undo(path)
    assert not list_changes(before, geohex.open(path))


def test_a_road_a_realm_paint_a_site_and_a_title(path):
    atlas = geohex.open(path)
    way = atlas.borders.query("can_walk and not has_road").iloc[0]
    ends = way.hex_id, way.neighbour_id
    geohex.edit_road(path, *ends)
    assert geohex.open(path).borders.has_road[way.name]
    geohex.edit_road(path, *ends, remove=True)
    assert geohex.open(path).my_roads.empty
    geohex.edit_realm(path, "Mark", *ends, capital="lyon")
    geohex.edit_realm(path, "March", ends[1])
    geohex.edit_hex(path, ends[0], vegetation="Swamp")
    geohex.edit_place(path, "Well", at=ends[0], kind="shrine", secret=True)
    geohex.edit_title(path, "The Marches")
    atlas = geohex.open(path)
    assert [hex_of(atlas, end).realm for end in ends] == ["Mark", "March"]
    assert named(path, "Mark", "realms").capital.tolist() == ["Lyon"]
    assert hex_of(atlas, "Well").vegetation == "swamp"
    assert "Well, a shrine." in geohex.show(atlas, "Well")["key"]["Secret"]
    assert atlas.record.title == "The Marches"
    geohex.undo(path)
    assert geohex.open(path).record.title == "The lands of Lyon"


def test_undo_leaves_what_was_changed_meanwhile(path):
    atlas = geohex.open(path)
    geohex.mark(atlas, "Lyon", reveal=True)
    geohex.mark(atlas, "Lyon", pin=True)
    in_qgis(path, "UPDATE my_hexes SET note = 'Mine'")
    geohex.undo(path)
    assert atlas.my_hexes.pinned.isna().all()
    with pytest.raises(geohex.GeohexError, match="would overwrite row 1 of my_hexes"):
        geohex.undo(path)
    geohex.undo(path, skip=True)
    assert atlas.my_hexes.note.tolist() == ["Mine"]
    with pytest.raises(geohex.GeohexError, match="nothing to undo"):
        geohex.undo(path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("place Lyonn --remove", "Did you mean Lyon"),
        ("place New --at Lyon --kind town", "holds Lyon"),
        ("place New --at Lyon --kind twon", "Did you mean town"),
        ("place Lyon --vegetation bog", "means nothing to a place"),
        ("place Lyon --renam X", "Did you mean --rename"),
        ("road Lyon", "two or more"),
        ("hex Lyon --vegetation swamps", "Did you mean swamp"),
        ("hex Lyon --clear", "already"),
        ("realm Mark", "give its hexes"),
    ],
)
def test_a_refused_edit_changes_nothing(path, written, cli, words, cause):
    status, _, error = cli("edit", path, *words.split())
    assert status == 2 and cause in error
    assert path.read_bytes() == written.read_bytes()


def test_an_edit_whose_rebuild_fails_changes_nothing(path):
    in_qgis(path, "INSERT INTO my_hexes (note) VALUES ('With no point')")
    before = path.read_bytes()
    with pytest.raises(geohex.GeohexError, match="has no point"):
        geohex.edit_realm(path, "Mark", "Lyon")
    assert path.read_bytes() == before


def test_the_game_masters_text_is_secret():
    columns = {name: layer.columns for name, layer in LAYERS.items()}
    shown = {name for name, x in columns.items() if "text" in x and x["text"].players_see}
    assert shown == {"buildings", "rooms"}  # A plan's text is what is seen on entering.
    assert not any(columns[name]["secret"].players_see for name in shown)
