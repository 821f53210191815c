"""The plan of a town or a dungeon agrees with its key and its close-up, and keeps its secrets."""

import json
import re
from functools import cache
from random import Random

import numpy as np
import pytest
import shapely
from atlases import built
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.closeup.dungeon.digging import FORMS, dig
from geohex.closeup.plots import Place
from geohex.closeup.town.forms import form_of
from geohex.outputs.cartography.captions import year_of
from geohex.outputs.cartography.style.palette import BLACK
from geohex.outputs.cartography.style.styles import styles_of
from geohex.play.arrival.wording import Tables


def england():
    return built("England", year=1300)


@cache
def plan_of(place):
    return geohex.plan(england(), place)


def dungeon():
    """Return the name of England's smallest."""
    sites = england().sites.query("kind == 'dungeon'")
    return sites["name"][
        sites["size"].map({"three levels": 3, "five levels": 5}).fillna(9).idxmin()
    ]


def reached(start, pairs):
    found = {start}
    while more := {b for pair in pairs for a, b in (pair, pair[::-1]) if a in found} - found:
        found |= more
    return found


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*FORMS]), min_size=1, max_size=3), st.booleans(), st.integers())
def test_every_room_can_be_reached_by_floors_that_join_and_never_cross(forms, has_pit, seed):
    rooms, ways, _, _ = dig(forms, has_pit, False, Random(seed))
    pairs = [(way.start.number, way.end.number) for way in ways]
    assert reached(1, pairs) == {*range(1, len(rooms) + 1)}
    for level in range(1, len(forms) + 1):
        floors = [room for room in rooms if room.level == level]
        passages = [way for way in ways if way.floor and way.start.level == level]
        assert len(passages) >= len(floors)  # More than a tree has, so there is a loop.
        assert any(way.kind == "secret" for way in passages)
        for way in passages:
            assert {x.number for x in floors if x.floor.intersects(way.floor)} == {
                way.start.number,
                way.end.number,
            }
        downs = [way for way in ways if way.start.level == level < way.end.level]
        assert len(downs) >= 2 * (level < len(forms))


@pytest.mark.parametrize(
    ("culture", "faith", "kind", "year", "words"),
    [
        ("Roman", None, "city", 150, "Roman grid"),
        ("Arab", "Sunni Muslim", "city", 1300, "medina"),
        ("Japanese", None, "town", 1650, "castle town"),
        ("Japanese", None, "town", 900, "unwalled grid"),
        ("Anglo-Saxon", "Catholic", "village", 800, "wattle"),
    ],
)
def test_the_form_follows_the_people_and_the_year(culture, faith, kind, year, words):
    assert words in form_of(Place("A", kind, 5000, None, 0, culture, faith), Tables({}, year)).words


def test_a_town_holds_the_people_and_landmarks_of_its_key_beside_its_river():
    town, key = plan_of("London"), geohex.show(england(), "London")
    visit = next(x for x in key["arrival"]["places"] if x["name"] == "London")
    cast = {x["name"] for x in (visit["ruler"], visit["cleric"], *visit["people"])}
    assert cast | {visit["lodging"]["host"]} <= set(town.buildings.people)
    named = {x.lower() for x in (*town.buildings.name, *town.gates.name.dropna())}
    landmarks = {
        x["name"].lower() for x in key["town_landmarks"] if x["kind"] != "wall" and not x["lost"]
    }
    assert landmarks and landmarks <= named
    assert town.buildings.number.tolist() == [*range(1, len(town.buildings) + 1)]
    assert 30 < len(town.buildings) <= 40
    assert {"inn", "shop", "guild", "court", "shrine"} <= set(town.buildings.kind)
    assert {"gate", "bridge"} <= set(town.gates.kind) and "Thames" in set(town.rivers.name)
    ground, frame = town.districts.union_all(), town.outline.geometry.iloc[-1]
    assert frame.contains(ground) and frame.centroid.distance(ground.envelope.centroid) < 30
    river = town.plans.query("kind == 'wide_river'").union_all()
    assert river.distance(ground) < 1 and river.intersection(town.buildings.union_all()).area < 1
    assert geohex.plan(england(), "London").buildings.equals(town.buildings)


@pytest.mark.parametrize("place", ["London", "York"])
def test_districts_are_of_one_size_and_never_four_at_a_point(place):
    districts = plan_of(place).districts
    assert districts.name.is_unique and districts.area.max() < 1.6 * districts.area.min()
    shapes = districts.geometry.to_numpy()
    corners = shapely.points(shapely.get_coordinates(shapes))
    assert np.bincount(shapely.STRtree(shapes).query(corners, "dwithin", 3)[0]).max() == 3
    far = districts.sort_values("sectors").iloc[-1]
    test = geohex.navigate(plan_of(place), far["name"])
    assert (test["district"], test["sectors"]) == (far["name"], far.sectors)


@pytest.mark.parametrize("place", ["Windsor", "Newark"])
def test_districts_are_of_one_size_where_a_river_cuts_off_a_corner(place):
    areas = plan_of(place).districts.area
    assert areas.max() < 1.35 * areas.min()


@pytest.mark.parametrize(("place", "water"), [("York", "Channel"), ("London", "Wide river")])
def test_in_ink_a_river_has_banks_and_ripples_which_no_street_has(place, water):
    plans = plan_of(place).plans
    drawn = {
        entry.label: plans[rows].union_all()
        for entry, rows in styles_of("plans")["Ink"].rows_drawn(plans).items()
        if any(paint.colour == BLACK for paint in entry.paints)
    }
    assert drawn["Ripples"].within(drawn[water])
    assert drawn["Ripples"].length > 0.8 * drawn[water].length


def test_no_two_rooms_of_a_deep_dungeon_have_one_name():
    deepest = england().sites.query("size == 'uncounted levels'")["name"].iloc[0]
    names = plan_of(deepest).rooms.query("name != 'The pit'")["name"]
    assert len(names) > 100 and names.is_unique


def test_a_town_stands_where_its_close_up_has_it():
    detail, town = geohex.zoom(england(), "York"), plan_of("York")
    ground = town.districts.to_crs(detail.plans.crs).union_all()
    drawn = detail.plans[(detail.plans.kind == "streets") & detail.plans.subkind.isna()]
    drawn = drawn[drawn.intersects(ground)].union_all()
    assert drawn.intersection(ground).area > 0.9 * drawn.union(ground).area


def test_the_players_town_has_no_secrets(tmp_path):
    town, known = plan_of("York"), geohex.plan(england(), "York", players=True)
    assert len(known.buildings) == len(town.buildings) - 1 and "den" not in set(
        known.buildings.kind
    )
    geohex.export(town, tmp_path / "york.md", to="gazetteer", players=True)
    book = (tmp_path / "york.md").read_text("utf-8")
    assert "invented" in book and town.buildings.text[0] in book
    assert not any(x in book for x in (*town.buildings.secret.dropna(), *town.districts.by_night))


def test_a_dungeon_is_stocked_as_its_key_says():
    rooms = plan_of(dungeon()).rooms
    (told,) = geohex.show(england(), dungeon())["arrival"]["dungeons"]
    secrets = rooms.dropna(subset="secret").groupby("level").secret.sum().str.lower().tolist()
    for level, text in zip(told["levels"], secrets, strict=True):
        assert level["holder"].lower() in text and "trap: " in text
    assert told["lure"].lower() in secrets[-1] and "rumour" in secrets[-1]
    assert rooms.groupby("level").treasure.sum().is_monotonic_increasing
    assert rooms.hex_id.is_unique


def test_the_players_see_only_marked_rooms_and_a_level_fits_a_square_grid(tmp_path):
    path = tmp_path / "deep.gpkg"
    (whole := geohex.plan(england(), dungeon())).write(path)
    assert geohex.render(path, tmp_path / "none.svg", players=True)["warnings"]
    for room in ("1", "2"):
        geohex.mark(path, room, reveal=True)
    geohex.export(path, tmp_path / "seen", to="geojson", players=True)
    seen = {x: (tmp_path / "seen" / f"{x}.geojson").read_text("utf-8") for x in ("rooms", "walls")}
    rows = {
        x: [row["properties"] for row in json.loads(text)["features"]] for x, text in seen.items()
    }
    assert [(x["number"], x.get("secret")) for x in rows["rooms"]] == [(1, None), (2, None)]
    assert {x[end] for x in rows["walls"] for end in ("room", "to_room")} == {1, 2, None}

    geohex.export(path, tmp_path / "scene.json", to="foundry", level=2, secrets=True)
    scene = json.loads((tmp_path / "scene.json").read_text("utf-8"))
    assert (scene["grid"]["type"], scene["grid"]["distance"]) == (1, 10)
    assert scene["width"] / scene["grid"]["size"] == round(whole.record.plan["level_m"][0] / 3.048)
    geohex.render(path, tmp_path / "deep.pdf", style="ink")
    assert f"/Count {len(whole.levels)}".encode() in (tmp_path / "deep.pdf").read_bytes()
    with pytest.raises(geohex.GeohexError, match="no such level"):
        geohex.render(path, tmp_path / "deep.png", level=40)


def test_a_death_or_a_century_changes_the_people_and_no_building(tmp_path):
    england().write(path := tmp_path / "a.gpkg")
    before = plan_of("York").buildings
    neighbour, keeper = before.people[before.kind == "house"].iloc[-1], before.people.iloc[-2]
    for name in (neighbour, keeper):
        geohex.edit_person(path, name, at="York", kill=True, date="1300-01-01")
    geohex.edit_person(path, "ruler", at="York", text="A changeling", date="1300-01-01")
    after, later = (geohex.plan(path, "York", date=x) for x in (None, "1400-06-01"))
    assert set(before.people.dropna()) - set(after.buildings.people) == {neighbour, keeper}
    assert after.buildings.secret[0].startswith("A changeling.")
    assert keeper in str(geohex.news(path, "York", date="1300-01-02")["news"])
    assert after.buildings.geometry.geom_equals(before.geometry).all()
    assert (
        after.buildings.text[after.buildings.people.eq(before.people).fillna(True)]
        .isin(before.text)
        .all()
    )
    assert later.buildings.people.eq(before.people).sum() == 0
    assert year_of(later.record) == "in the year 1400"


def test_a_cleared_dungeon_keeps_its_rooms_and_traps_and_loses_its_treasure(tmp_path):
    england().write(path := tmp_path / "a.gpkg")
    geohex.edit_site(path, dungeon(), clear=True, date="1300-07-01")
    before = plan_of(dungeon()).rooms
    empty, retaken = (geohex.plan(path, dungeon(), date=x) for x in ("1300-08-01", "1310-08-01"))

    def fabric(rooms):
        return [*rooms.name, *re.findall(r"(?:Trap:|Secret way)[^.]+", rooms.secret.dropna().sum())]

    assert fabric(before) == fabric(empty.rooms) == fabric(retaken.rooms)
    assert not re.search("Treasure|From below|Toward|rumour", empty.rooms.secret.dropna().sum())
    assert "Cleared on 1 July 1300, and still empty." in empty.record.plan["secret"]
    assert retaken.rooms.treasure.sum() > 0


def test_quays_do_not_hide_a_river_and_no_brook_runs_through_a_citadel():
    for place in ("London", "Oxford"):
        drawn = plan_of(place).plans
        citadel, quays, brooks = (
            drawn[rows.fillna(False)].union_all()
            for rows in (
                drawn.subkind == "citadel",
                drawn.kind == "harbour",
                (drawn.kind == "river") & drawn.subkind.isna(),
            )
        )
        assert citadel.area and not citadel.intersects(brooks)
        assert quays.buffer(-30).is_empty
        assert not plan_of(place).buildings.intersects(brooks).any()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_medina_by_the_sea_is_drawn_with_no_warning():
    morocco = built(bbox=(-8.5, 31, -4, 35.2), year=1350)
    assert geohex.plan(morocco, "Rabat").districts.is_valid.all()


def test_lesser_places_have_small_plans_and_another_people_a_key():
    alps = built("Alps")
    lair, hamlet = (alps.sites[alps.sites.kind == kind].iloc[0] for kind in ("lair", "enclave"))
    assert len(geohex.plan(alps, f"{lair['name']}, {lair.hex_id}").rooms) in (4, 5)
    visits = geohex.show(alps, hamlet.hex_id)["arrival"]["places"]
    visit = next(x for x in visits if x["name"] == hamlet["name"])
    buildings = geohex.plan(alps, f"{hamlet['name']}, {hamlet.hex_id}").buildings
    assert visit["ruler"]["name"] in set(buildings.people) and len(buildings) < 9


def test_keys_print_the_statistics_of_the_creatures_that_they_name():
    name = dungeon()
    holder = geohex.show(england(), name)["arrival"]["dungeons"][0]["levels"][0]["holder"]
    creature = max(re.findall(r"[a-z]+", holder), key=len).removesuffix("s")
    rules = {"statistics": {creature: "HD 2", "jabberwock": "HD 9"}}
    line = f"{creature[0].upper()}{creature[1:]}: HD 2"
    assert geohex.show(england(), name, rules=rules)["key"]["Stats"] == [line]
    plan = geohex.plan(england(), name, rules=rules)
    den = plan.rooms[
        plan.rooms.secret.str.lower().str.contains(holder.lower(), na=False, regex=False)
    ]
    assert f"  {line}" in geohex.show(plan, str(den.number.iloc[0]))["key"]["Here"]
