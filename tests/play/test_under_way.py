"""A party between two places: its goal, its ship and its horses; and parties kept apart."""

import shutil

import pytest
from atlases import built

import geohex
from geohex import GeohexError


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    built("Denmark", year=1400).write(path := tmp_path_factory.mktemp("denmark") / "a.gpkg")
    return path


@pytest.fixture
def atlas(written, tmp_path):
    return geohex.open(shutil.copy(written, tmp_path / "a.gpkg"))


def place(atlas, at, name="Ravens", **options):
    geohex.party(atlas, name, at=at, date="1400-05-01", **options)


def state(atlas):
    return geohex.party(atlas)["parties"][0]


def play_until(atlas, goal, is_done, **options):
    log = geohex.route(atlas, goal, play=1, **options)
    while not is_done(party := state(atlas)):
        assert not log["has_arrived"]
        log = geohex.route(atlas, play=1)
    return party


@pytest.mark.parametrize("change", [{}, {"date": "1400-06-01"}, {"by": "horse"}])
def test_a_goal_is_kept_until_it_is_reached_and_not_only_its_hex(atlas, cli, change):
    place(atlas, "Kolding")
    party = play_until(atlas, "Ribe", lambda party: party["place"] == "Ribe", pace=1)
    assert (party["goal"], party["whereabouts"]) == ("Ribe", "near Ribe")
    geohex.party(atlas, **change)
    assert "Bound for Ribe, with" in cli("party", atlas.path)[1]
    log = geohex.route(atlas, play=5)
    assert log["has_arrived"] and sum(day["miles"] for day in log["days"]) > 0
    assert (state(atlas)["goal"], state(atlas)["whereabouts"]) == (None, "in Ribe")


def test_a_party_off_its_port_is_at_sea_and_eats_if_it_lingers(atlas):
    place(atlas, "Aalborg", by="any")
    party = play_until(atlas, "Helsingborg", lambda party: party["place"] == "Helsingborg")
    assert party["goal"] == "Helsingborg" and party["whereabouts"].endswith("off Helsingborg")
    with pytest.raises(GeohexError, match="Nobody keeps a market"):
        geohex.trade(atlas)
    geohex.wait(atlas, days=2)
    assert state(atlas)["supplies"]["food"] < party["supplies"]["food"]
    geohex.party(atlas, date="1400-06-01")
    log = geohex.route(atlas, "Helsingborg", play=9)
    assert log["has_arrived"] and state(atlas)["whereabouts"] == "in Helsingborg"
    assert {x["by"] for day in log["days"] for x in day["moves"] if "by" in x} == {"boat"}


def test_a_new_goal_at_sea_keeps_the_ship_and_pays_only_for_more_miles(atlas):
    place(atlas, "Aalborg", by="any")
    before = play_until(atlas, "Copenhagen", lambda party: party["is_at_sea"])
    for way in geohex.ways(atlas, "Aarhus"):
        assert way["legs"][0]["hired"] in before["whereabouts"] and not way["legs"][0]["fare"]
    geohex.route(atlas, "Aarhus", play=1)
    assert state(atlas)["supplies"]["money"] == before["supplies"]["money"]
    assert "makes for" in geohex.journal(atlas)["markdown"]
    far = geohex.ways(atlas, "Schleswig")[0]["legs"][0]
    assert 0 < far["fare"] < 0.05 * far["miles"] * 5 - 1


def test_what_a_change_of_means_leaves_behind_is_told_and_owned_horses_are_led(atlas):
    place(atlas, "Ribe", by="horse", money=9000)
    (ride,) = geohex.ways(atlas, "Schleswig", by="horse")
    assert (ride["by"], ride["notes"]) == ("horse", [])
    (told,) = geohex.ways(atlas, "Schleswig")[0]["notes"]
    assert "their horses" in told and "fodder for 4 days" in told
    assert geohex.route(atlas, "Schleswig", prefer="safest", play=1)["notes"] == [told]
    geohex.undo(atlas)
    assert geohex.route(atlas, "Schleswig", play=1)["miles"] == ride["miles"]
    geohex.undo(atlas)

    geohex.party(atlas, people=1)
    geohex.trade(atlas, buy={"horses": 1})
    geohex.party(atlas, food=12, water=4, fodder=4)
    assert geohex.party(atlas, by="any")["took"] == []
    assert state(atlas)["options"]["pack_animals"] and state(atlas)["supplies"]["fodder"] == 4


@pytest.mark.parametrize("how", ["placed", "played", "renamed"])
def test_a_new_party_takes_neither_the_place_nor_the_log_of_another(atlas, how):
    place(atlas, "Ribe")
    with pytest.raises(GeohexError, match='too like "Ravens"'):
        place(atlas, "Lund", "Rävens")
    geohex.wait(atlas, days=1)
    geohex.party(atlas, remove=True)
    if how == "played":
        geohex.route(atlas, "Lund", "Malmö", party="Ravens", play=1)
    else:
        place(atlas, "Lund", "Ravens" if how == "placed" else "Crows")
        geohex.wait(atlas, days=1)
        geohex.party(atlas, rename="Ravens")
    assert "wait at Ribe" not in geohex.journal(atlas)["markdown"]
    assert "wait at Ribe" in geohex.journal(atlas, party="Ravens (1)")["markdown"]


def hirings(log):
    return [move["passage"] for day in log["days"] for move in day["moves"] if "passage" in move]


def test_a_new_goal_on_hired_horses_keeps_them_and_pays_only_for_more_miles(atlas):
    place(atlas, "Ribe", money=5000)
    (first,) = hirings(geohex.route(atlas, "Viborg", by="any", play=1))
    assert first["by"] == "horse" and state(atlas)["goal"] == "Viborg"
    geohex.route(atlas, pace=0, play=1)
    nearer, further = (geohex.ways(atlas, goal)[0]["legs"][0] for goal in ("Kolding", "Aalborg"))
    assert nearer["by"] == further["by"] == "horse"
    assert nearer["fare"] == 0 < further["fare"] < first["fare"]
    again = hirings(geohex.route(atlas, "Aalborg", play=1))[0]
    assert again["is_aboard"] and again["fare"] == further["fare"]
    assert geohex.ways(atlas, "Ribe", by="foot")[0]["legs"][0]["fare"] == 0


def test_the_way_to_the_goal_that_they_are_bound_for_is_the_one_that_is_played(atlas):
    place(atlas, "Ribe", money=5000)
    left = geohex.route(atlas, "Viborg", by="any", play=1)["miles_left"]
    going, *others = geohex.ways(atlas, "Viborg")
    assert going["is_begun"] and not any(way["is_begun"] for way in others)
    assert going["miles"] == left == pytest.approx(sum(x["miles"] for x in going["legs"]), abs=0.2)
    assert going["legs"][0]["fare"] == 0


def test_a_deal_tells_what_the_party_can_no_longer_carry(atlas):
    place(atlas, "Kolding", money=5000, people=2)
    geohex.trade(atlas, buy={"horses": 1})
    geohex.party(atlas, water=10, fodder=6)  # As much as a led horse carries.
    done = geohex.trade(atlas, buy={"horses": 1})["done"]
    assert done[1:] == [
        "They now ride.",
        "They leave behind water for 6 days and fodder for 2 days.",
    ]
