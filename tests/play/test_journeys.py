"""Routes in real atlases."""

from itertools import pairwise

import pytest
from atlases import built, hex_of, land

import geohex
from geohex import GeohexError

RHINELAND = {"bbox": (3, 44.5, 12, 53)}
AMAZON = {"bbox": (-68, -5, -64, -1)}


def moves(log, kind):
    return [move for day in log["days"] for move in day["moves"] if move["kind"] == kind]


def test_paris_to_lyon_takes_about_two_weeks_through_qhexes_that_touch():
    log = geohex.route(built("France"), "Paris", "Lyon")
    assert 12 <= len(log["days"]) <= 16
    shapes = built("France").qhexes.set_index("qhex_id").geometry
    entered = [move["qhex_id"] for move in moves(log, "qhex")]
    assert all(shapes[a].intersects(shapes[b]) for a, b in pairwise(entered))
    assert {"name": "Lyon", "kind": "city"} in moves(log, "qhex")[-1]["places"]
    assert {met["hour"] for x in moves(log, "qhex") if (met := x["encounter"])} == {1, 2, 3, 4}
    assert len(geohex.route(built("France"), "Paris", "Lyon", by="mounted")["days"]) == len(
        log["days"]
    )


def test_a_mile_in_the_alps_costs_more_than_one_by_the_po():
    alps, plain = (
        geohex.route(built(**RHINELAND), *ends)
        for ends in (("Chur", "Bolzano"), ("Turin", "Verona"))
    )
    assert alps["qhexes"] / alps["miles"] > 1.3 * plain["qhexes"] / plain["miles"]


def test_a_forced_march_tires_the_party_until_it_rests():
    days = geohex.route(built("France"), "Paris", "Lyon", pace=3, load=9)["days"]
    assert [day["fatigue"] for day in days[:3]] == [1, 2, 3]
    assert (days[0]["burden"], days[0]["has_evening"]) == ("overloaded", False)
    assert days[3]["fatigue"] == max(3 - days[3]["rest_roll"], 0)


def test_a_cog_sails_from_cologne_to_the_sea_and_cannot_reach_chur():
    atlas = built(**RHINELAND)
    grounds = [
        x["ground"] for x in moves(geohex.route(atlas, "Cologne", "52.3,3.6", by="cog"), "qhex")
    ]
    assert (grounds[0], grounds[-1]) == ("down the Rhine", "sea")
    with pytest.raises(GeohexError, match=r"Rhine in hex .* has rapids"):
        geohex.route(atlas, "Cologne", "Chur", by="cog")
    with pytest.raises(GeohexError, match="unfit for the"):
        geohex.route(atlas, "Cologne", "52.3,3.6", by="ketch")


def test_rapids_pass_only_small_boats_and_falls_none():
    atlas = built("Alps")
    rivers = land(atlas).query("river_points >= 2")
    below_calm = rivers[rivers.flows_to.isin(rivers.hex_id[rivers.rapids == "none"])]
    rough, falls = (below_calm[below_calm.rapids == x].iloc[0] for x in ("rapids", "impassable"))
    up, down = (
        geohex.route(atlas, *ends, by="rowboat")
        for ends in ((rough.flows_to, rough.hex_id), (rough.hex_id, rough.flows_to))
    )
    assert "hauled" in moves(up, "qhex")[-1]["ground"]
    assert len(up["days"]) > len(down["days"])
    with pytest.raises(GeohexError, match="only boats under 20 ft"):
        geohex.route(atlas, rough.hex_id, rough.flows_to, by="barge")
    with pytest.raises(GeohexError, match="falls"):
        geohex.route(atlas, falls.hex_id, falls.flows_to, by="rowboat")


def test_no_ship_crosses_an_isthmus_and_no_walker_a_strait():
    greece = built(bbox=(20.5, 36, 25, 39))
    assert geohex.route(greece, "Patras", "Athens", by="cog")["miles"] > 250
    with pytest.raises(GeohexError, match="Water, or the edge"):
        geohex.route(built("France"), "Ajaccio", "Nice")


def test_no_boat_lands_under_cliffs():
    atlas = built(bbox=(4, 60, 8, 63))
    hexes = land(atlas)
    cliff = hexes[(hexes.harbour == "none") & (hexes.navigation == "none")].iloc[0]
    with pytest.raises(GeohexError, match="high cliffs"):
        geohex.route(atlas, "Bergen", cliff.label, by="cog")


def test_a_wagon_never_fords_the_rhine_and_keeps_out_of_the_mountains():
    atlas = built(**RHINELAND)
    crossings = []
    for border in atlas.borders[atlas.borders.river_name == "Rhine"].iloc[::3].itertuples():
        try:
            log = geohex.route(atlas, border.hex_id, border.neighbour_id, by="wagon")
        except GeohexError as error:
            assert "No way" in str(error)
        else:
            crossings += [x["crossing"] for x in moves(log, "river") if x["name"] == "Rhine"]
    assert set(crossings) == {"bridge", "ferry"}
    peak = land(atlas).query("not has_road").nlargest(1, "elev_ft").iloc[0]
    with pytest.raises(GeohexError, match="no road or packed ground"):
        geohex.route(atlas, "Chur", peak.label, by="wagon")


def test_a_great_river_stops_all_but_a_carpenter():
    wild = geohex.build(**AMAZON, rules={"towns": {"density": 0}})
    with pytest.raises(GeohexError, match="no ford, bridge or ferry"):
        geohex.route(wild, "-1.2,-66", "-4.8,-66")
    log = geohex.route(wild, "-1.2,-66", "-4.8,-66", carpenter=True)
    assert {x["days"] for x in moves(log, "river") if x["crossing"] == "built"} == {1}
    assert all(move["navigation"] for move in moves(log, "qhex"))


def test_playing_day_by_day_gives_the_same_journey_and_keeps_what_was_found(tmp_path):
    path, options = tmp_path / "a.gpkg", {"season": "spring", "seed": 4, "load": 8, "pace": 3}
    geohex.build(around="Limoges", radius=70, rules={"towns": {"density": 0}}).write(path)
    atlas = geohex.open(path)
    ford = atlas.borders.query("river_points == 2").iloc[4]
    ends = ford.hex_id, ford.neighbour_id
    whole = geohex.route(atlas, *ends, **options)
    days = geohex.route(atlas, *ends, play=1, **options)["days"]
    geohex.rebuild(path).write(path)
    while len(days) < len(whole["days"]):
        days += geohex.route(atlas, play=1)["days"]
    assert days == whole["days"]

    kept = geohex.open(path)
    assert (kept.my_party.hex_id.item(), kept.my_party.day.item()) == (ends[1], len(days))
    assert kept.my_hexes.revealed.sum() >= 2
    (found,) = moves(whole, "river")
    assert found["strength_test"]
    assert found["rolls"][-1] <= 2 < min(found["rolls"][:-1], default=3)
    back = geohex.route(kept, ends[0], play=9, save=True)
    assert back["days"][0]["day"] == len(days) + 1
    assert [x["rolls"] for x in moves(back, "river")] == [[]]
    assert geohex.open(path).my_routes.miles.sum() == pytest.approx(back["miles"], abs=1)


def test_a_long_journey_survives_a_change_of_pace_and_a_rest(tmp_path):
    built("Sicily").write(path := tmp_path / "a.gpkg")
    atlas = geohex.open(path)
    whole = geohex.route(atlas, "Palermo", "Catania", pace=3)["days"]
    first = geohex.route(atlas, "Palermo", "Catania", pace=3, play=1)
    second = geohex.route(atlas, "Palermo", "Catania", play=1)
    assert first["days"] + second["days"] == whole[:2]
    rest = geohex.route(atlas, pace=0, play=1)
    assert (rest["miles_left"], rest["days"][0]["fatigue"] < 2) == (second["miles_left"], True)
    assert geohex.route(atlas, pace=2, by="horse", play=30)["has_arrived"]
    assert geohex.open(path).my_party.hex_id.item() == hex_of(atlas, "Catania").hex_id
