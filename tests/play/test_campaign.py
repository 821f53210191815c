"""Parties, their calendar and journal, any way, supplies and getting lost."""

import shutil

import pytest
from atlases import built, hex_of

import geohex
from geohex import GeohexError
from geohex.model.hex_tags import odds
from geohex.model.rules import load_rules
from geohex.play.campaign.calendar import parse_date
from geohex.play.session import Session
from geohex.play.travel.party import Party, Stores
from geohex.play.travel.supplies import Camp, is_weak

SAHARA = {"bbox": (0, 24, 2, 26)}
ACROSS = "24.2,0.3", "25.8,1.7"
NONE_OF_OURS = {"campaign": dict.fromkeys(type(load_rules().campaign).model_fields, False)}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    built("Sicily").write(path := tmp_path_factory.mktemp("campaign") / "a.gpkg")
    return path


@pytest.fixture
def atlas(written, tmp_path):
    return geohex.open(shutil.copy(written, tmp_path / "a.gpkg"))


def moves(log):
    return [move for day in log["days"] for move in day["moves"]]


def test_the_partys_date_and_navigator_hold_in_every_command(atlas, cli):
    assert (
        cli("party", atlas.path, "--at", "Palermo", "--date", "-0400-12-20", "--navigator", "d12")[
            0
        ]
        == 0
    )
    key = geohex.show(atlas, "Catania")
    assert (key["season"], key["date"]) == ("winter", "-0400-12-20")
    assert key["sky"] == geohex.weather(atlas, "Catania")["days"][0]
    assert key["sky"]["text"] in key["key"]["Passing"][0]
    assert geohex.show(atlas, "Catania", season="summer")["date"] is None
    assert geohex.navigate(atlas, "Catania")["navigator_die"] == 12
    assert geohex.economy(atlas, "Palermo")["season"] == "winter"
    assert geohex.route(atlas, "Catania")["days"][0]["date"] == "-0400-12-20"
    assert "20 December 400 BC" in cli("party", atlas.path)[1]


def test_two_parties_keep_their_own_days_and_each_day_can_be_undone(atlas):
    geohex.party(atlas, "Red", at="Palermo", date="1300-02-27")
    geohex.route(atlas, "Catania", "Palermo", party="Blue <b>", date="1301-05-01", play=1)
    geohex.route(atlas, "Catania", party="red", play=3)
    before = geohex.party(atlas)["parties"]
    assert [(x["name"], x["date"]) for x in before] == [
        ("Red", "1300-03-02"),
        ("Blue <b>", "1301-05-02"),
    ]
    geohex.undo(atlas.path)
    geohex.undo(atlas.path)
    assert [day["date"] for day in geohex.journal(atlas, party="Red")["days"]] == ["1300-02-27"]
    geohex.undo(atlas.path, redo=True)
    geohex.route(atlas, party="Red", play=1)
    assert geohex.party(atlas)["parties"] == before
    assert geohex.journal(atlas, party="Blue <b>")["markdown"].startswith(r"# Blue \<b\>")
    with pytest.raises(GeohexError, match="Did you mean Red"):
        geohex.route(atlas, party="Redd", play=1)


def test_any_way_takes_ship_only_from_a_port_and_pays_for_it(atlas):
    with pytest.raises(GeohexError, match="Go `by` any"):
        geohex.route(atlas, "Enna", "Pantelleria")
    log = geohex.route(atlas, "Enna", "Pantelleria", by="any")
    for measure, way in zip(("days", "cost", "risk"), log["ways"], strict=True):
        assert way[measure] == min(other[measure] for other in log["ways"])
    legs = log["ways"][0]["legs"]
    assert legs[0]["by"] == "foot" and legs[-1]["by"] in ("cog", "boat")
    assert all(
        hex_of(atlas, x["from_name"]).habitation in ("city", "town")
        for x in legs
        if x["by"] == "cog"
    )
    fares = sum(move["passage"]["fare"] for move in moves(log) if "passage" in move)
    assert 0 < fares <= 1200 - log["days"][-1]["supplies"]["money"] + 30
    days = geohex.route(atlas, "Enna", "Pantelleria", by="any", play=len(log["days"]) - 2)["days"]
    assert days + geohex.route(atlas, play=9)["days"] == log["days"]


def test_heading_following_and_searching(atlas):
    east = geohex.route(atlas, "Sciacca", head="E")
    end = hex_of(atlas, east["days"][-1]["label"])
    assert end.lon > 14.8 and abs(end.lat - 37.5) < 0.4
    alps = built("Alps")
    down = geohex.route(alps, "Turin", follow="down")
    assert hex_of(alps, down["days"][-1]["label"]).river_name == "Po"
    assert not any(move.get("navigation") for move in moves(down))
    lair = alps.sites.query("kind == 'lair'").iloc[0]
    dates = [f"1300-06-{day}" for day in range(1, 10)]
    days = [moves(geohex.route(alps, lair.hex_id, search=True, date=date))[0] for date in dates]
    assert {lair["name"] in [x["name"] for x in day["finds"]] for day in days} == {True, False}


def test_a_desert_drinks_the_water_and_a_road_only_the_money():
    desert = geohex.route(built(**SAHARA), *ACROSS, seed=2)["days"]
    assert max(day["supplies"]["thirsty_days"] for day in desert) >= 2
    assert desert[-1]["supplies"]["food"] < 1
    road = geohex.route(built("Sicily"), "Marsala", "Catania")["days"]
    assert not any(
        day["supplies"]["hungry_days"] or day["supplies"]["thirsty_days"] for day in road
    )
    assert road[-1]["supplies"]["money"] < 1200


def test_a_lost_party_is_lost_in_the_file_and_to_itself_but_not_on_the_players_map(tmp_path):
    built(**SAHARA).write(tmp_path / "a.gpkg")
    atlas, rules = geohex.open(tmp_path / "a.gpkg"), {"wayfinding": {"stray_chance": [1.0, 1.0]}}
    whole = geohex.route(atlas, *ACROSS, rules=rules)["days"]
    last = next(day for day in whole if day["thinks_label"])
    days = geohex.route(atlas, *ACROSS, play=last["day"], rules=rules)["days"]
    state = geohex.party(atlas)["parties"][0]
    assert (state["label"], state["thinks_label"]) == (last["label"], last["thinks_label"])
    assert not atlas.my_hexes.intersects(hex_of(atlas, state["label"]).geometry).any()
    assert f"{state['label']} (they think" in geohex.journal(atlas)["markdown"]
    told = geohex.journal(atlas, players=True)["markdown"]
    assert state["label"] not in told and "think" not in told and "rolls" not in told
    assert days + geohex.route(atlas, play=8, rules=rules)["days"] == whole[: last["day"] + 8]
    assert any("finds_way" in move for day in whole for move in day["moves"])


def test_all_of_ours_can_be_switched_off():
    log = geohex.route(built(**SAHARA), *ACROSS, rules=NONE_OF_OURS)
    assert {(day["sky"], day["supplies"], day["thinks_label"]) for day in log["days"]} == {
        (None,) * 3
    }
    assert not any(
        x.get("halt") or (x.get("navigation") or {}).get("omen_text") for x in moves(log)
    )
    assert log["days"][0]["weather"] in {row[2] for row in load_rules().tables["weather"].values()}


@pytest.mark.parametrize("table", ["lucky_finds", "mishaps", "catastrophes"])
def test_every_land_hex_has_several_omens(table):
    for atlas in (built("Alps"), built(**SAHARA)):
        session = Session.of(atlas)
        for tags in map(session.tags, ("summer", "winter")):
            rows = (odds(session.rules.tables[table], tags) > 0).sum(axis=1)
            assert rows[tags["land"]].min() >= 2


def test_a_table_can_be_replaced_and_its_rows_take_effect():
    own = {"replace": True, "gold": [1, "", "Gold. [+100 money]"]}
    rules = {"tables": {"lucky_finds": own, "weather": {"frogs": [1000, "", "It rains frogs."]}}}
    log = geohex.route(built(**SAHARA), *ACROSS, rules=rules)
    tests = [x["navigation"] for x in moves(log) if x.get("navigation")]
    finds = [test["omen_text"] for test in tests if "lucky" in test["omen"]]
    assert set(finds) == {"Gold. [+100 money]"}
    assert log["days"][-1]["supplies"]["money"] >= 1000 + 500 * len(finds)
    assert log["days"][0]["weather"].endswith("It rains frogs.")


def test_unfed_animals_weaken_and_a_party_with_no_money_forages():
    session = Session.of(atlas := built("Sicily"))
    row = session.row_of(geohex.show(atlas, "Palermo")["hex_id"])
    stores, sky = Stores(0, 3, 0, 0), {"conditions": ["snow_cover"]}
    weak, notes = [], []
    for day in range(3):
        date = parse_date("1490-01-01") + day
        notes += Camp(session, Party(by="horse"), stores, date, [row], sky, False, 1, 1).make()
        weak.append(is_weak(stores, session.rules))
    assert weak == [False, False, True]
    assert "the animals are weak" in notes[-1]
    assert any(note.startswith("Foraging") for note in notes)
