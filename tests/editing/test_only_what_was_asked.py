"""An edit changes only what it reaches, and whatever changes the map can be undone."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
import shapely
from atlases import built, island_m, land, write_dem
from edits import differences, rebuilt_in_full
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.model.changes import list_changes

SAVED = Path(__file__).parents[1] / "store" / "formats"
TOWNS = ["city", "town", "village"]
GROUND = ["surface", "elev_ft", "topography", "vegetation", "river_points", "river_name", "harbour"]


def copy_of(path):
    return geohex.open(shutil.copy(path, path.with_stem(f"copy-{len([*path.parent.iterdir()])}")))


def seen_ids(atlas):
    return atlas.hexes.hex_id[atlas.hexes.intersects(atlas.my_hexes.union_all())]


@pytest.fixture(params=["campaign-format-1", "campaign-format-2"])
def campaign(request, tmp_path):
    saved = SAVED / f"{request.param}.gpkg.gz"
    (path := tmp_path / "c.gpkg").write_bytes(gzip.decompress(saved.read_bytes()))
    return path


@pytest.fixture
def england(tmp_path):
    built("England", year=1300).write(tmp_path / "a.gpkg")
    return geohex.open(tmp_path / "a.gpkg")


def test_an_edit_of_an_older_atlas_brings_no_newer_data(campaign):
    old, atlas = copy_of(campaign), geohex.open(campaign)
    home = geohex.show(atlas, "Palermo")["label"]
    assert geohex.edit_place(atlas, "The Bell", at="Palermo", kind="inn")["notes"] == []
    assert sorted(atlas.settlements.name) == sorted([*old.settlements.name, "The Bell"])
    assert list(list_changes(old, atlas)) == [home]
    assert geohex.show(atlas, "The Bell, inn")["label"] == home
    geohex.edit_place(atlas, "Palermo", rename="Balarm")
    geohex.edit_hex(atlas, "Enna", vegetation="erg")
    geohex.edit_road(atlas, "Balarm", "Marsala", "Enna")
    assert {*atlas.settlements.name} ^ {*old.settlements.name} == {"The Bell", "Palermo", "Balarm"}
    differs = atlas.hexes[GROUND].astype(str).fillna("") != old.hexes[GROUND].astype(str).fillna("")
    assert differs.sum().to_dict() == dict.fromkeys(GROUND, 0) | {"vegetation": 1}
    assert atlas.record.geohex_version == old.record.geohex_version
    for _ in range(4):
        geohex.undo(atlas)
    assert differences(old, atlas) == {}


@pytest.mark.parametrize("campaign", ["campaign-format-2"], indirect=True)
def test_a_new_town_on_an_older_atlas_says_that_its_roads_await_a_rebuild(campaign):
    hexes = geohex.open(campaign).hexes
    empty = hexes[(hexes.land_fraction == 1) & ~hexes.habitation.isin(["city", "town", "village"])]
    told = geohex.edit_place(campaign, "Newton", at=empty.label.iloc[0], kind="town")["notes"]
    assert sum(note.startswith("Newton has no new roads") for note in told) == 1


def test_a_rebuild_with_newer_data_keeps_what_was_seen_and_can_be_undone(campaign):
    old, atlas = copy_of(campaign), geohex.open(campaign)
    geohex.rebuild(campaign, grow=20).write(campaign)
    new, ids = copy_of(campaign), seen_ids(old)
    assert len(atlas.hexes) > len(old.hexes) and atlas.record.geohex_version == geohex.__version__
    for layer, columns in (
        ("hexes", GROUND),
        ("settlements", ["name", "population"]),
        ("rivers", ["points", "geometry"]),
        ("coast", ["coast_access", "geometry"]),
    ):
        was, now = (x[layer][x[layer].hex_id.isin(ids)][["hex_id", *columns]] for x in (old, atlas))
        assert sorted(was.to_csv(index=False).split("\n")) == sorted(
            now.to_csv(index=False).split("\n")
        )
    assert differences(new, rebuilt_in_full(campaign)) == {}
    assert geohex.undo(atlas)["done"].startswith("Undone: Grew the map by")
    assert (
        differences(old, atlas) == {} and atlas.record.geohex_version == old.record.geohex_version
    )
    geohex.undo(atlas, redo=True)
    assert differences(new, atlas) == {}


def test_a_rebuild_with_nothing_new_changes_nothing(tmp_path):
    built("France", year=1300, seed=7).write(path := tmp_path / "a.gpkg")
    for label in ("2114", "2015", "2211", "2113", "2115", "2214", "2011"):
        geohex.mark(path, label, reveal=True)
    geohex.edit_place(path, "Q0", at="2113")
    roads, labels = (
        (atlas := geohex.open(path)).borders.query("has_road"),
        atlas.hexes.set_index("label"),
    )
    end = roads[roads.isin([labels.hex_id["2113"]]).any(axis=1)].iloc[0]
    geohex.edit_road(path, end.hex_id, end.neighbour_id, remove=True)
    assert differences(atlas, rebuilt_in_full(path)) == {}
    steps = geohex.history(path)
    geohex.build("France", over=path).write(path)
    assert geohex.history(path) == steps


@settings(max_examples=3)
@given(random=st.randoms(use_true_random=True))
def test_edits_among_seen_hexes_leave_nothing_for_a_rebuild_to_change(tmp_path_factory, random):
    built("Lithuania").write(path := tmp_path_factory.mktemp("settled") / "a.gpkg")
    atlas = geohex.open(path)
    near = land(atlas).iloc[
        np.argsort(land(atlas).distance(atlas.roads.geometry.iloc[random.randrange(9)]))
    ]
    ids = near.query("land_fraction == 1").hex_id.tolist()[:19]
    for hex_id in random.sample(ids, 10):
        geohex.mark(atlas, hex_id, reveal=True)
    empty = near.query("hex_id in @ids and habitation not in @TOWNS").hex_id.tolist()
    geohex.edit_place(atlas, "Q0", at=random.choice(empty), population=4000)
    road = random.choice(atlas.borders.query("has_road and hex_id in @ids").to_dict("records"))
    geohex.edit_road(atlas, road["hex_id"], road["neighbour_id"], remove=True)
    assert differences(atlas, rebuilt_in_full(path)) == {}
    before, (raised, *_) = copy_of(path), sorted({*empty} - {*seen_ids(atlas)})
    geohex.edit_hex(atlas, raised, elev_ft=9000)
    assert differences(atlas, rebuilt_in_full(path)) == {}
    was, now = (x.hexes[x.hexes.hex_id.isin(seen_ids(before))] for x in (before, atlas))
    assert was[[*GROUND, "is_pass"]].equals(now[[*GROUND, "is_pass"]])


def test_a_seen_hex_can_be_painted_and_cleared(england):
    geohex.mark(england, "York", reveal=True)
    was = geohex.show(england, "York")
    geohex.edit_hex(england, "York", vegetation="tundra", elev_ft=3000)
    now = geohex.show(england, "York")
    assert (now["vegetation"], now["elev_ft"]) == ("tundra", 3000) and "highlands" in now[
        "topography"
    ]
    geohex.edit_hex(england, "York", clear=True)
    assert [geohex.show(england, "York")[c] for c in GROUND] == [was[c] for c in GROUND]


def test_an_edit_says_what_else_it_took_away(england):
    crowded = england.hexes.sort_values("ac_count").dropna(subset="ac_count").iloc[-1]
    hamlets = england.settlements.name[england.settlements.hex_id == crowded.hex_id].tolist()
    (note,) = geohex.edit_hex(england, crowded.label, vegetation="swamp")["notes"]
    assert hamlets and all(name in note for name in hamlets) and f"hex {crowded.label}" in note
    assert geohex.edit_place(england, "York", rename="Jorvik")["notes"] == []


def test_a_capital_that_is_renamed_or_removed_does_not_rule_on(england):
    def capital():
        return geohex.show(england, "York")["realm_capital"]

    assert capital() == "London"
    geohex.edit_place(england, "London", rename="Lud")
    geohex.edit_place(england, "The Bell", at="Carlisle", kind="inn")
    assert capital() == "Lud" and differences(england, rebuilt_in_full(england.path)) == {}
    geohex.edit_place(england, "Lud", remove=True)
    assert capital() is None and "None" not in str(geohex.show(england, "York")["key"])


def test_a_road_drawn_to_a_place_reaches_it(england):
    paved = england.hexes.query(
        "has_road and land_fraction == 1 and habitation not in @TOWNS"
    ).iloc[0]
    geohex.edit_place(england, "Grim", at=paved.label, kind="castle")
    geohex.edit_road(england, "York", "Grim")
    castle = england.settlements.query("name == 'Grim'").geometry.iloc[0]
    assert shapely.distance(england.roads.geometry, castle).min() < 10


def test_another_map_does_not_replace_a_campaign_unless_forced(cli, england):
    geohex.party(england, at="York")
    before = england.path.read_bytes()
    status, _, error = cli("build", "Malta", "-o", england.path)
    assert status == 2 and "--force" in error
    with pytest.raises(geohex.GeohexError, match="another map"):
        built("Malta").write(england.path)
    assert england.path.read_bytes() == before
    assert "backup-1" in cli("build", "Malta", "-o", england.path, "--force")[1]


def test_another_world_is_edited_without_its_heights(tmp_path):
    dem = write_dem(tmp_path / "isle.tif", island_m(60), pixel=0.04)
    geohex.build(dem=dem, no_earth=True).write(path := tmp_path / "far" / "a.gpkg")
    dem.unlink()
    old = copy_of(path)
    geohex.edit_place(path, "The Bell", at=old.settlements.name.iloc[0], kind="inn")
    geohex.rebuild(path, rules={"wilds": {"lair_chance": 0}}).write(path)
    geohex.edit_place(path, "The Bell", remove=True)
    assert geohex.open(path).hexes[GROUND].equals(old.hexes[GROUND])
