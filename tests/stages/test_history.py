"""The towns and land of a chosen year, and the tables behind them."""

import numpy as np
import pytest
from atlases import built, hex_of, land
from hypothesis import given
from hypothesis import strategies as st

import geohex
from geohex.geo.sphere import distance_km
from geohex.geo.window import GLOBE
from geohex.model.edits import positions
from geohex.sources.earth.history.areas import TOWN_REACH_KM
from geohex.sources.earth.history.notation import series, spans_hold, succession
from geohex.sources.earth.history.towns import modern_words, recorded_towns
from geohex.sources.earth.history.world import _on_todays_sites
from geohex.sources.earth.load import load_places
from geohex.sources.earth.provinces import provinces_at, provinces_in
from geohex.sources.earth.tables import read_table
from geohex.stages.people.towns_of_year import without_modern_words


def towns(place=None, **options):
    return built(place, **options).settlements.query("serfs.isna()").set_index("name")


@pytest.mark.parametrize("table", ["towns", "foundings", "old_names", "staples"])
def test_every_town_is_on_land_and_in_its_country(table):
    rows = read_table(table)
    lon, lat = (np.array([row[axis] for row in rows], float) for axis in ("lon", "lat"))
    near = [(0, 0), (0.15, 0), (-0.15, 0), (0, 0.15), (0, -0.15)]
    codes = np.array([provinces_at(lon + east, lat + north, 0.15).code for east, north in near])
    assert codes.astype(bool).any(axis=0).all()
    # Natural Earth codes Åland and the French islands otherwise, lacks Gibraltar, and gives Aydhab to Egypt.
    astray = [row for row, found in zip(rows, codes.T, strict=True) if row["country"] not in found]
    assert {row["country"] for row in astray} <= {"FI", "GI", "MQ", "RE", "SD"} and len(astray) < 20


def test_every_date_is_in_order():
    assert len(read_table("towns")) >= 2500
    for row in read_table("towns"):
        years = [year for year, _ in series(row["thousands"])]
        renamed = [int(part.split(":")[0]) for part in row["names"].split(";")[1:]]
        assert years == sorted(set(years)) and renamed == sorted(set(renamed)), row
        assert int(row["founded"]) <= years[0] and years[-1] <= int(row["abandoned"] or 1850), row
    for row in read_table("peopling"):
        years = [year for year, _ in series(row["per_km2"])]
        assert years == sorted(set(years)) and not spans_hold(row["roads"], 1851), row
        assert row["parts"] == "*" or len(provinces_in(row["parts"]))


@given(st.integers(-500, 1850))
def test_every_year_has_great_cities_and_none_of_millions_too_soon(year):
    people = recorded_towns(GLOBE, year).population
    assert (people >= 20_000).sum() >= 20 and 100_000 <= people.max() <= (
        2.5e6 if year > 1800 else 1.3e6
    )


def test_england_in_1300():
    atlas, places = built("England", year=1300), towns("England", year=1300)
    assert atlas.record.title == "England in 1300"
    assert (places.evidence[["London", "York", "Oxford", "Canterbury"]] == "recorded").all()
    assert 50_000 <= places.population["London"] <= 100_000
    assert not {"Milton Keynes", "Blackpool", "Telford"} & set(places.index)
    assert places.population[places.evidence != "recorded"].max() <= 4000
    assert {"forest", "woods_and_fields", "fen"} <= set(land(atlas).landscape)
    assert land(atlas).farmed_fraction.mean() < 0.7 * land(built("England")).farmed_fraction.mean()


@pytest.mark.parametrize(("year", "name"), [(-400, "Byzantium"), (1000, "Constantinople")])
def test_a_town_has_its_name_of_the_year_and_answers_to_all(year, name):
    atlas = built(around="Istanbul", radius=40, year=year)
    (home,) = atlas.settlements.query("name == @name").hex_id
    assert {hex_of(atlas, x).hex_id for x in ("Byzantium", "Constantinople", "Istanbul")} == {home}


def test_lesser_recorded_towns_are_named_in_the_key():
    atlas = built("England", year=1300)
    town = atlas.settlements.dropna(subset="also_recorded").iloc[0]
    lesser = town.also_recorded.split(" (")[0]
    assert lesser in " ".join(geohex.show(atlas, town["name"])["key"]["Built"])


def test_the_ohio_valley_is_forest_with_no_roads_and_no_later_names():
    atlas = built("Ohio", year=1400)
    assert (land(atlas).landscape == "forest").mean() > 0.9 and atlas.roads.empty
    places = towns("Ohio", year=1400)
    assert 0 < len(places) < len(towns("Ohio")) / 3
    assert not set(places.index) & set(places.name_today)


def test_a_box_is_named_for_a_town_on_record():
    assert (
        built(bbox=(-87.5, 37.9, -85.5, 40), year=1400).record.title
        == "The lands of Angel Mounds in 1400"
    )


@pytest.mark.parametrize(
    ("position", "year", "landscape"),
    [
        ("6.5,-2", 1350, "jungle"),
        ("9.5,-1", 1350, "savanna"),
        ("41,-89", 1400, "prairie"),
        ("36,-86.6", 1400, "forest"),
        ("58.2,-6.6", 1500, "moor"),
        ("27.2,78", 1600, "fields"),
    ],
)
def test_land_that_is_cleared_today_has_what_grew_there(position, year, landscape):
    assert land(built(around=position, radius=25, year=year)).landscape.mode()[0] == landscape


def test_land_that_nobody_had_reached_is_empty():
    assert built("Iceland", year=800).settlements.empty
    assert "enclave" not in set(built("Iceland", year=800).sites.kind)
    assert len(built("Iceland", year=1200).settlements)


def test_the_aral_sea_is_full():
    lakes = built(around="45,60", radius=160, year=1500).lakes
    assert 55_000 < lakes.area[lakes.name == "Aral Sea"].sum() / 1e6 < 75_000


@pytest.mark.parametrize(
    ("year", "cause"),
    [
        (1851, "outside"),
        (-501, "outside"),
        (0, "no such year"),
        ("soon", "such as"),
        ("13.5", "such as"),
    ],
)
def test_a_year_out_of_range_is_refused(cli, year, cause):
    status, _, error = cli("build", "Malta", "--year", year, "-o", "m.gpkg")
    assert status == 2 and "--year" in error and cause in error


def test_years_bc_as_people_write_them():
    titles = {
        geohex.build("Malta", year=year).record.title for year in (-400, "400 BC", "400 b.c.e.")
    }
    assert titles == {"Malta in 400 BC"}


def test_a_village_has_its_name_of_the_year_and_never_a_modern_one():
    atlas = built(bbox=(21.5, 44, 28, 50), year=1650)
    names = atlas.settlements.dropna(subset="name_today").set_index("name_today")["name"]
    assert names["Khmelnytskyi"] == "Ploskyriv"
    assert names["Drobeta-Turnu Severin"] == "Cerneți"


@pytest.mark.parametrize(
    ("today", "then"),
    [
        ("Bad Kreuznach", "Kreuznach"),
        ("Tejupilco de Hidalgo", "Tejupilco"),
        ("Ostrów Wielkopolski", "Ostrów"),
        ("Ciudad Miguel Alemán", None),
        ("Komsomolsk", None),
        ("Baden", "Baden"),
    ],
)
def test_modern_words_are_cut_from_a_name_or_rule_it_out(today, then):
    assert without_modern_words(today, modern_words()) == then


def test_old_names_are_in_order_and_of_places_on_the_map():
    known = set(load_places(GLOBE).name)
    for row in read_table("old_names"):
        years = [year for year, _ in succession(row["names"])]
        assert years == sorted(set(years)) and years[-1] <= 1850 and row["name"] in known, row
    assert {row["action"] for row in read_table("modern_words")} == {"cut", "drop"}


def test_an_undated_old_name_is_no_older_than_the_other_names_of_its_land():
    names = built(bbox=(0.5, 44.5, 2.5, 45.8), year=100).settlements.set_index("name_today")
    assert names.evidence["Brive-la-Gaillarde"] == "invented"


def test_no_town_is_moved_out_of_reach_of_its_holder_peoples_and_landmarks():
    recorded = recorded_towns(GLOBE, 1600)
    moved = _on_todays_sites(recorded, load_places(GLOBE))
    assert distance_km(positions(recorded), positions(moved)).max() < TOWN_REACH_KM
