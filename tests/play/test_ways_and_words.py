"""Boats, ferries, refusals and keys where the world is awkward."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from atlases import built, land

import geohex
from geohex import GeohexError
from geohex.core.units import KM_PER_MILE
from geohex.geo.sphere import distance_km, to_vectors
from geohex.model.hex_tags import odds, tags_at, tags_of, tags_on_water
from geohex.model.rules import load_rules
from geohex.play.keys.facts import roll_tables
from geohex.play.session import Session
from geohex.play.travel.log import tell_route
from geohex.play.travel.overland import _split_long

ONTARIO = {"bbox": (-80.5, 42.5, -78, 44.2)}
ARCTIC = {"bbox": (68, 69, 72, 71)}
SAHARA = {"bbox": (0, 24, 2, 26)}
TABLES = load_rules().tables


def moves(log):
    return [move for day in log["days"] for move in day["moves"]]


def grounds(*question, **flags):
    return [x["ground"] for x in moves(geohex.route(*question, **flags)) if "ground" in x]


def possible(table, tags):
    return {
        name for name, p in zip(TABLES[table], odds(TABLES[table], tags).T, strict=True) if p.any()
    }


@pytest.mark.parametrize("water", ["sea", "channel", "lake", "river"])
def test_nothing_of_the_land_is_met_afloat(water):
    tags = tags_on_water(tags_of(built("Sicily").hexes, load_rules().tags), water)
    met = possible("people", tags) | possible("animals", tags)
    assert not met & {"carters", "reapers", "hunters", "wolves", "sheep", "fishers"}
    assert ("bargemen" in met, "pirates" in met) == (water == "river", water == "sea")


def test_a_coasting_galley_meets_only_boats():
    afloat = {
        words for _, where, words in TABLES["people"].values() if re.match("sea|water", where)
    }
    log = geohex.route(built("Sicily"), "Palermo", "Catania", by="galley")
    met = [x["encounter"] for x in moves(log) if x.get("encounter")]
    assert set() < {x["what"] for x in met if x["kind"] == "people"} <= afloat


def test_a_river_between_lakes_runs_one_way():
    there, back = (
        {x.split()[0] for x in grounds(built(bbox=(30, 59.8, 36.5, 62)), *ends, by="boat")}
        for ends in (("60.7,31.8", "61.4,35.6"), ("61.4,35.6", "60.7,31.8"))
    )
    assert (there, back) == ({"lake", "up"}, {"lake", "down"})


def test_no_boat_passes_known_falls():
    with pytest.raises(geohex.GeohexError, match=r"Niagara in hex .* has falls"):
        geohex.route(built(**ONTARIO), "43.5,-79", "42.65,-79.3", by="boat")


def test_a_boat_lands_in_the_hex_next_to_a_dry_one():
    atlas = built("Sicily")
    hexes = land(atlas)
    beside = atlas.borders[atlas.borders.hex_id.isin(hexes.hex_id[hexes.harbour == "good"])]
    dry = hexes[
        hexes.shore.isna() & (hexes.river_points < 2) & hexes.hex_id.isin(beside.neighbour_id)
    ]
    way = grounds(atlas, "Palermo", dry.label.iloc[0], by="cog")
    assert way[-1] == "on foot from the landing"


def test_ice_stops_boats_until_summer():
    north = built(**ARCTIC)
    river = land(north).query("navigation != 'none'").dropna(subset="flows_to")
    river = river[river.flows_to.isin(river.hex_id)].iloc[0]
    ends = river.hex_id, river.flows_to
    assert geohex.route(north, *ends, by="boat")["has_arrived"]
    with pytest.raises(GeohexError, match=r"ice closes.*`season` summer"):
        geohex.route(north, *ends, by="boat", season="winter")


def test_a_refusal_advises_only_what_gets_through():
    with pytest.raises(GeohexError, match=r"unfit for .* Go `by` foot or boat or galley or cog\.$"):
        geohex.route(built("Sicily"), "Palermo", "Catania", by="ketch")


def test_a_long_way_across_one_qhex_takes_several_moves():
    ends, whole = _split_long(np.array([1.0, 2.0]), np.array([1.2, 4.0]), 1.75)
    assert ends == pytest.approx([1, 1.25, 1.5, 1.75, 2])
    assert whole.tolist() == [0, 1, 1, 1, 1]


def test_a_town_ferries_walkers_over_a_strait_and_the_miles_follow_the_line():
    log = geohex.route(built(bbox=(28, 40, 30.5, 41.5)), "Istanbul", "Bursa")
    assert "strait" in [x.get("crossing") for x in moves(log)]
    line = to_vectors(*np.concatenate([day["line"] for day in log["days"]]).T)
    drawn = sum(distance_km(a, b) for a, b in pairwise(line)) / KM_PER_MILE
    assert 0.75 < drawn / log["miles"] < 1.05
    assert max(day["miles"] for day in log["days"]) < 30


def test_a_rest_lasts_one_call_and_a_name_the_whole_journey(tmp_path):
    built("Sicily").write(path := tmp_path / "a.gpkg")
    atlas = geohex.open(path)
    geohex.route(atlas, "Bagheria", "Acireale", pace=1, play=1)
    assert not moves(geohex.route(atlas, pace=0, play=1))
    log = geohex.route(atlas, play=1)
    assert (log["party"]["pace"], log["from"], log["to"]) == (1, "Bagheria", "Acireale")
    assert moves(log)


def test_two_places_in_one_hex_have_a_route():
    log = geohex.route(built("Malta"), "Valletta", "Sliema")
    assert 0.5 < log["miles"] < 3
    assert tell_route(log)[-1] == "The party is at Sliema on day 1."


def test_desert_and_tundra_keys_vary_and_fit():
    for region, season in ((SAHARA, "summer"), (ARCTIC, "winter")):
        session = Session.of(built(**region))
        rows = land(session.atlas).index[:20]
        plants = Counter(roll_tables(session, row, season)["plants"]["result"] for row in rows)
        assert max(plants.values()) <= 7
    winter = tags_of(built(**ARCTIC).hexes, load_rules().tags, "winter")
    assert not (possible("weather", winter) | possible("animals", winter)) & {"fog", "otters"}
    icecap = tags_at(winter, 0) | dict.fromkeys(("snowfield", "seashore"), np.array([True]))
    assert not (possible("animals", icecap) | possible("plants", icecap)) & {"seals", "weed"}


def test_a_city_too_great_for_its_land_is_told_so_and_slips_are_mended(cli):
    built("Sicily").write("s.gpkg")
    Path("far.toml").write_text("[economy]\ntownsfolk_per_food = 10")
    assert "feeds only" in cli("economy", "s.gpkg", "Palermo", "--rules", "far.toml")[1]
    assert "Did you mean grain?" in cli("economy", "s.gpkg", "Palermo", "--raze", "grian")[2]
    assert "Navigator's d10" in cli("navigate", "s.gpkg", "Palermo", "--navigator", "d10")[1]
    with pytest.raises(GeohexError, match=r"Did you mean tundra"):
        load_rules({"tables": {"animals": {"yeti": [1, "tundar", "A yeti."]}}})
    farm = geohex.economy(geohex.open("s.gpkg"), "Palermo", raze="all")["resources"][0]["label"]
    words = cli("show", "s.gpkg", farm)[1]
    assert "Razed, and sending nothing to Palermo" in words
    assert "Feeding Palermo" not in words
