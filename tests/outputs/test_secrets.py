"""Whatever is edited and played, no secret reaches the players."""

import gzip
import re
from contextlib import suppress

import pytest
import shapely
from atlases import built, inner, land
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.app.sharing import players_view
from geohex.outputs.players import version_for

KINDS = ("village", "city", "hamlet", "inn", "tower", "shrine", "dungeon", "den")
LOSING = {"wayfinding": {"stray_chance": [1, 1], "found_lead": 9}}


def saved(folder, place="Switzerland", **options):
    built(place, **options).write(folder / "a.gpkg")
    return geohex.open(folder / "a.gpkg")


def all_for_players(atlas, folder):
    """Return the text of every file and view that the players can be given."""
    texts = [gzip.decompress(players_view(atlas.path)).decode()]
    for to, name in (
        ("web", "a.html"),
        ("gazetteer", "a.md"),
        ("geojson", "a"),
        ("textmapper", "a.txt"),
    ):
        files = geohex.export(atlas, folder / name, to=to, players=True)["files"]
        texts += [file.read_text("utf-8") for file in files]
    texts.append(
        geohex.export(atlas, folder / "s.json", to="foundry")["files"][0].read_text("utf-8")
    )
    return "\n".join(texts)


@settings(max_examples=2)
@given(random=st.randoms(use_true_random=True))
def test_no_planted_secret_outlasts_random_edits_and_play(tmp_path_factory, random):
    atlas = saved(folder := tmp_path_factory.mktemp("secrets"), "Sicily", year=1300)
    towns = atlas.settlements.nlargest(3, "population").name.tolist()
    renamed, removed, hidden = random.sample(towns, 3)
    geohex.edit_place(atlas, renamed, rename="Grimhold", text="Hushword")
    geohex.edit_place(atlas, removed, remove=True)
    geohex.edit_place(atlas, hidden, secret=True)
    labels = random.sample(
        land(atlas).query("land_fraction > 0.9 and ac_count > 0").label.tolist(), 3
    )
    for number, label in enumerate(labels):
        with suppress(geohex.GeohexError):
            geohex.edit_place(
                atlas, f"Hushplace {number}", at=label, kind=random.choice(KINDS), secret=True
            )
            geohex.edit_place(atlas, f"Hushplace {number}", kind=random.choice(KINDS))
        geohex.mark(atlas, label, note="Hushnote", reveal=True)
    geohex.route(atlas, labels[0], labels[1], play=4)
    geohex.route(atlas, labels[2], play=4)
    assert any("Hushplace" in str(geohex.show(atlas, label)["key"]) for label in labels)
    told = all_for_players(atlas, folder)
    assert "Grimhold" in told
    assert not re.findall(rf"Hush\w+|\b(?:{'|'.join(towns)})\b", told, re.IGNORECASE)


def test_a_renamed_town_renames_its_province_and_lake_for_the_players(tmp_path):
    geohex.edit_place(atlas := saved(tmp_path), "Geneva", rename="Grimhold")
    known = version_for(inner(atlas), True, False, None)
    assert "Lake Grimhold" in set(known["lakes"].name)


def test_an_export_for_the_players_leaves_nothing_of_the_masters(tmp_path):
    geohex.mark(atlas := saved(tmp_path), "Bern", note="Hushnote")
    for to in ("geojson", "geoparquet"):
        geohex.export(atlas, tmp_path / "out", to=to)
    (tmp_path / "out" / "mine.txt").write_text("kept")
    written = geohex.export(atlas, tmp_path / "out", to="geojson", players=True)
    assert {*(tmp_path / "out").iterdir()} == {*written["files"], tmp_path / "out" / "mine.txt"}


def test_a_scene_has_the_players_picture_unless_asked(tmp_path):
    geohex.mark(atlas := saved(tmp_path), "Bern", note="Hushnote")
    usual, theirs, mine = (
        geohex.export(atlas, tmp_path / "s.json", to="foundry", **x)["files"][1].read_bytes()
        for x in ({}, {"players": True}, {"secrets": True})
    )
    assert usual == theirs != mine


@pytest.fixture
def lost(tmp_path):
    atlas = saved(tmp_path, None, around="62,100", radius=160)
    labels = land(atlas).sort_values("lon").label.tolist()
    geohex.party(atlas, at=labels[4], navigator=2)
    for _ in range(20):
        if geohex.route(atlas, labels[-5], play=1, rules=LOSING)["days"][-1]["thinks_label"]:
            return atlas
    pytest.fail("They never strayed.")


def test_a_lost_party_reckons_in_the_coin_of_where_it_thinks_it_is():
    atlas = built(bbox=(1.8, 50, 6.2, 51.6), year=1300, seed=4)

    def coin(label):
        return geohex.show(atlas, label)["coin"]["units"]

    ways = (
        geohex.route(atlas, "1306", "1007", seed=seed, navigator=4, date="1300-11-20")
        for seed in range(200)
    )
    astray = (day for way in ways for day in way["days"] if day["thinks_label"])
    day = next(x for x in astray if coin(x["label"]) != coin(x["thinks_label"]))
    assert day["purse"].endswith(coin(day["thinks_label"]))


def test_a_lost_party_stays_lost_and_its_chart_does_not_tell(lost):
    def state():
        return geohex.party(lost)["parties"][0]

    was, revealed = state(), len(lost.my_hexes)
    geohex.party(lost, date="1490-08-01")
    geohex.route(lost, land(lost).label.iloc[-1], play=1, pace=0)
    geohex.route(lost, head="north", play=1, pace=0)
    assert (state()["label"], state()["thinks_label"]) == (was["label"], was["thinks_label"])
    assert len(lost.my_hexes) == revealed
    chart = version_for(inner(lost), True, True, None)
    believed = chart["hexes"].set_index("label").loc[[was["thinks_label"]]]
    assert was["label"] not in set(chart["hexes"].label)
    assert believed.vegetation.item() == geohex.show(lost, was["label"])["vegetation"]
    (flag,), trail = (x.at[0] for x in chart.tracks if x.kind == "party"), chart.tracks[0]
    ends = [x.at[-1] for x in chart.tracks if x.kind == trail.kind]
    assert shapely.Point(ends[-1]).distance(shapely.Point(flag)) < 1e-3
    assert believed.to_crs(4326).geometry.item().distance(shapely.Point(flag)) < 0.1
    days = geohex.route(lost, was["thinks_label"], play=30, rules=LOSING)
    assert days["has_arrived"] and state()["label"] == was["thinks_label"]


def test_what_a_search_finds_is_on_the_players_map_until_it_is_undone(tmp_path):
    def shown():
        return "The Pit" in set(version_for(inner(atlas), True, True, None)["sites"].name)

    geohex.edit_place(atlas := saved(tmp_path), "The Pit", at="Bern", kind="dungeon", secret=True)
    geohex.party(atlas, at="Bern")
    geohex.route(atlas, search=True, play=1, rules={"wayfinding": {"search_chance": 0}})
    assert not shown() and "The Pit" not in geohex.journal(atlas, players=True)["markdown"]
    geohex.route(atlas, search=True, play=1, rules={"wayfinding": {"search_chance": 1}})
    assert shown() and "The Pit" in geohex.journal(atlas, players=True)["markdown"]
    geohex.undo(atlas)
    assert not shown()
    geohex.mark(atlas, "Bern", hide=True)
    with pytest.raises(geohex.GeohexError, match="No hex is revealed"):
        shown()


def test_close_ups_and_plans_obey_what_their_atlas_has_since_hidden(tmp_path):
    atlas = saved(tmp_path, "Malta", hex_miles=4)
    town = atlas.settlements.nlargest(1, "population").name.iloc[0]
    geohex.zoom(atlas, town, levels=1).write(close := tmp_path / "close.gpkg")
    geohex.plan(atlas, town).write(plan := tmp_path / "plan.gpkg")
    geohex.mark(close, town, reveal=True)

    def told(path):
        geohex.export(path, tmp_path / "a.md", to="gazetteer", players=True)
        return (tmp_path / "a.md").read_text("utf-8")

    assert town in told(close) and town in told(plan)
    geohex.edit_place(atlas, town, rename="Grimhold")
    for text in (told(close), told(plan)):
        assert "Grimhold" in text and town not in text
    by_hand = geohex.open(close)
    by_hand.settlements["is_secret"] = True
    by_hand.write(tmp_path / "by hand.gpkg")
    for changed in (by_hand, tmp_path / "by hand.gpkg"):
        with pytest.raises(geohex.GeohexError, match="changed by hand"):
            told(changed)
    geohex.edit_place(atlas, "Grimhold", secret=True)
    tmp_path = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name} moved"))
    (tmp_path / "a.gpkg").rename(tmp_path / "renamed.gpkg")
    view = gzip.decompress(players_view(tmp_path / close.name)).decode()
    assert "hexes" in view and not re.search(f"Grimhold|{town}", view)
    with pytest.raises(geohex.GeohexError, match="now a secret"):
        told(tmp_path / plan.name)


def test_a_renamed_dungeon_shows_the_players_the_rooms_that_they_have_seen(tmp_path):
    atlas, plan = saved(tmp_path, "Malta"), tmp_path / "plan.gpkg"
    geohex.edit_place(atlas, "The Barrows", at="Valletta", kind="dungeon")
    geohex.plan(atlas, "The Barrows").write(plan)
    geohex.mark(plan, "2", reveal=True)

    def told():
        geohex.export(plan, tmp_path / "a.md", to="gazetteer", players=True)
        return (tmp_path / "a.md").read_text("utf-8")

    before = told()
    geohex.edit_place(atlas, "The Barrows", rename="The Mines")
    assert before != told() == before.replace("The Barrows", "The Mines")
    assert "none is marked as seen" in geohex.plan(atlas, "The Mines").write(plan)[0]
    assert version_for(inner(geohex.open(plan)), True, False, None)["rooms"].empty
    geohex.undo(plan)
    assert told() == before.replace("The Barrows", "The Mines")


def test_the_plan_of_a_renamed_town_does_not_name_its_landmarks(tmp_path):
    atlas = saved(tmp_path, None, around="Ribe", radius=30, year=1400)
    assert "Ribe Cathedral" in set(geohex.plan(atlas, "Ribe").buildings.name)
    geohex.edit_place(atlas, "Ribe", rename="Grimhold")
    assert "Ribe" not in geohex.plan(atlas, "Grimhold", players=True).buildings.to_csv()


def test_a_close_up_does_not_name_a_province_after_a_secret_town_beyond_its_edge(tmp_path):
    atlas = saved(tmp_path)
    home = atlas.settlements.set_index("name").hex_id["Bern"]
    label = atlas.hexes.query(f"province == 'Bern' and hex_id != '{home}'").label.iloc[-1]
    geohex.edit_place(atlas, "Bern", secret=True)
    close = inner(geohex.zoom(atlas, label, levels=1))
    assert "Bern" in set(close["hexes"].province)
    assert "Bern" not in set(version_for(close, True, False, None)["hexes"].province)


def test_a_town_has_the_same_people_in_its_close_up():
    atlas = built("Sicily", year=1300)
    close = geohex.zoom(atlas, "Palermo", levels=1)
    here, *others = (
        next(x for x in geohex.show(one, "Palermo")["arrival"]["places"] if x["name"] == "Palermo")
        for one in (atlas, close, geohex.zoom(close, "Palermo", levels=1))
    )
    for other in others:
        assert all(other[part] == here[part] for part in ("ruler", "people", "lodging", "trouble"))
