"""Hex keys and the navigation test, in real atlases."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from atlases import altered, built, land

import geohex
from geohex.model.hex_tags import choose, odds, tags_at, tags_of
from geohex.model.rules import load_rules
from geohex.play.keys.key import hex_key
from geohex.play.session import Session
from geohex.play.travel.navigation import find_way

TABLES, TAGS = load_rules().tables, load_rules().tags


def chance(atlas, table, entry, season):
    return odds(TABLES[table], tags_of(atlas.hexes, TAGS, season))[
        :, list(TABLES[table]).index(entry)
    ]


def test_hazards_follow_the_ground_and_the_season():
    alps = built("Alps")
    is_steep = alps.hexes.topography.str.contains("mountains") | (
        alps.hexes.ruggedness == "mountainous"
    )
    winter, summer = (chance(alps, "events", "avalanche", s) > 0 for s in ("winter", "summer"))
    assert is_steep[winter].all()
    assert winter.sum() > 50 > summer.sum()
    in_april = alps.hexes.high_water_months.str.contains(r"\b4\b", na=False)
    floods = chance(alps, "events", "flood", "spring") > 0
    assert floods.any() and (floods == (in_april & (alps.hexes.river_points > 1))).all()
    france = built("France")
    fever = chance(france, "diseases", "marsh_fever", "summer") > 0
    is_marsh = france.hexes.water_features.str.contains("marsh", na=False)
    assert is_marsh.any()
    assert fever[is_marsh].all()
    assert fever.mean() < 0.1


def test_camels_keep_to_deserts():
    north = built(bbox=(68, 69, 72, 71))
    assert (north.hexes.vegetation == "tundra").any()
    assert not chance(north, "animals", "camels", "summer").any()
    assert chance(built(bbox=(0, 24, 2, 26)), "animals", "camels", "summer").all()


def test_twenty_hexes_in_a_row_do_not_read_alike():
    session = Session.of(built("France"))
    keys = [hex_key(session, row, "autumn")["rolls"] for row in land(session.atlas).index[300:320]]
    assert len({tuple(rolled["result"] for rolled in key.values()) for key in keys}) == 20


def test_a_table_is_rolled_at_its_stated_odds():
    tags, table = tags_at(tags_of(built("Alps").hexes, TAGS, "winter"), 100), TABLES["weather"]
    seen = Counter(choose(table, tags, (np.arange(10_000) + 0.5) / 10_000))
    shares = [seen[words] / 10_000 for _, _, words in table.values()]
    assert shares == pytest.approx(odds(table, tags)[0], abs=2e-4)


def test_house_rules_replace_a_table():
    only = {name: [0, "", ""] for name in TABLES["animals"]} | {"yeti": [1, "", "A {yeti}."]}
    key = geohex.show(built("Alps"), "Innsbruck", rules={"tables": {"animals": only}})
    roll = key["rolls"]["animals"]
    assert (roll["result"], roll["odds"]) == ("A {yeti}.", {"yeti": 1})


def test_an_atlas_without_the_rules_or_layers_of_play_still_answers():
    alps = built("Alps")
    older = altered(
        alps,
        layers={k: v for k, v in alps.layers.items() if k not in ("qhexes", "resources", "sites")},
        record=replace(alps.record, rules={"settlement": alps.record.rules["settlement"]}),
    )
    assert "Innsbruck" in geohex.show(older, "Innsbruck")["key"]["Built"][0]
    assert geohex.route(older, "Innsbruck", "Munich")["has_arrived"]


def test_the_sector_die_grows_with_distance_and_leads_come_at_their_odds():
    session = Session.of(built("Alps"))
    dice = [find_way(session, (0,), sectors, 8, 0, 0)["sector_die"] for sectors in range(7)]
    assert dice == [6, 6, 8, 10, 10, 12, 12]
    leads = Counter(find_way(session, (key,), 5, 8, 0, 0)["lead"] for key in range(2880))
    exact = Counter(a // 4 - b // 4 for a, b in product(range(1, 9), range(1, 13)))
    assert all(abs(leads[lead] - 30 * n) < 4 * (30 * n) ** 0.5 for lead, n in exact.items())


def test_a_lair_is_a_certain_encounter_and_a_secret():
    alps = built("Alps")
    lair = alps.sites[alps.sites.kind == "lair"].iloc[0]
    assert geohex.navigate(alps, lair.hex_id)["encounter"] == lair["name"]
    assert lair["name"] in geohex.show(alps, lair.hex_id)["key"]["Secret"][0]


def test_the_commands_in_words_in_json_and_when_misused(cli):
    altered(built("Sicily")).write("s.gpkg")
    words = cli("show", "s.gpkg", "Palermo", "--season", "winter")[1]
    assert all(heading in words for heading in ("Built", "Lasting", "Passing", "Living"))
    assert "%" not in words and "%" in cli("show", "s.gpkg", "Palermo", "--odds")[1]
    assert words == cli("show", "s.gpkg", "Palermo", "--season", "winter")[1]
    assert words != cli("show", "s.gpkg", "Palermo", "--season", "winter", "--seed", 5)[1]
    for command in (["show"], ["navigate"], ["economy"], ["route", "Catania"]):
        asked = (command[0], "s.gpkg", *command[1:])
        assert "Palermo" in str(json.loads(cli(*asked, "Palermo", "--json")[1])["took"])
        assert "Palermo" in cli(*asked, "Palermo")[1]
        status, _, error = cli(*asked, "Palremo")
        assert (status, "Did you mean Palermo" in error) == (2, True)
    for flag, value in (("--by", "hores"), ("--pace", 4), ("--load", 16), ("--season", "wet")):
        status, _, error = cli("route", "s.gpkg", "Palermo", "Catania", flag, value)
        assert (status, error.count("\n"), f"{flag} {value}" in error) == (2, 1, True)
    with closing(sqlite3.connect("s.gpkg")) as db, db:
        db.execute("UPDATE gpkgext_geohex SET value = '99' WHERE key = 'format_version'")
    assert "Upgrade geohex" in cli("route", "s.gpkg", "Palermo", "Catania")[2]


def test_crocodiles_and_jungle_fever_keep_to_the_lowlands():
    atlas = built(bbox=(-99.4, 18.6, -95.8, 19.6))
    wet = atlas.hexes[(atlas.hexes.river_points >= 2) & ~atlas.hexes.is_wadi].sort_values("elev_ft")
    for label, is_low in ((wet.label.iloc[0], True), (wet.label.iloc[-1], False)):
        rolls = geohex.show(atlas, label)["rolls"]
        assert ("crocodiles" in rolls["animals"]["odds"]) == is_low
        assert ("jungle_fever" in rolls["diseases"]["odds"]) == is_low


@pytest.mark.parametrize(
    ("bbox", "has_tides"), [((4.2, 43.3, 4.9, 43.7), False), ((8.4, 53.4, 9.1, 54.4), True)]
)
def test_only_a_sea_with_tides_sweeps_its_flats(bbox, has_tides):
    atlas = built(bbox=bbox)
    key = geohex.show(atlas, atlas.hexes.label[atlas.hexes.coast_access == "tidal"].iloc[0])
    assert ("swept by the tides" in " ".join(key["key"]["Lasting"])) == has_tides
    assert ("surge" in key["rolls"]["events"]["odds"]) == has_tides
