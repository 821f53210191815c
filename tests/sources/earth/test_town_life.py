"""The tables of towns' peoples, faiths, landmarks and staples, checked by machine."""

import numpy as np
import pytest
import shapely

from geohex.geo.sphere import to_vectors
from geohex.model.arrival import our_goods
from geohex.model.cultures import bundled
from geohex.sources.earth.history.areas import outline_of
from geohex.sources.earth.history.communities import MAIN, MINORITY, QUARTER, communities_of
from geohex.sources.earth.history.faiths import known_faiths, rural_faiths_in
from geohex.sources.earth.history.landmarks import landmarks_of
from geohex.sources.earth.history.notation import succession
from geohex.sources.earth.history.realms import realms_at
from geohex.sources.earth.history.staples import staples_in
from geohex.sources.earth.history.towns import population_in, town_called, towns_called
from geohex.sources.earth.provinces import provinces_at, provinces_in
from geohex.sources.earth.tables import read_table

LANDMARKS = """baths bridge castle church garden hall harbour hospital inn library market monastery
monument mosque palace school shrine synagogue temple theatre tomb tower wall waterworks works"""


def position(town):
    return (np.array([town_called(town)[axis]], float) for axis in ("lon", "lat"))


def peoples(town, year):
    lon, lat = position(town)
    people = np.array([population_in(town_called(town), year)])
    return communities_of(year, lon, lat, people, realms_at(year, lon, lat).names)[0]


def has_ground(row):
    is_drawn = (row["parts"] and not row["outline"]) or shapely.Polygon(outline_of(row)).is_valid
    return is_drawn and (not row["parts"] or len(provinces_in(row["parts"])))


def test_every_town_that_a_table_names_is_one_town():
    named = {row["town"] for row in read_table("landmarks")}
    for row in read_table("communities") + read_table("holders"):
        named |= set() if row["parts"] or row["outline"] else {row["place"]}
    for name in named:
        towns = towns_called(name)
        assert len([t for t in towns if t["name_today"] == name[3:]] or towns) == 1, name


def test_every_community_is_of_a_known_place_realm_culture_and_faith():
    realms = {name for line in read_table("realms") for _, name in succession(line["names"])}
    for row in read_table("communities"):
        assert has_ground(row) and int(row["from"] or -500) <= int(row["to"] or 1850), row
        assert row["standing"] in (MAIN, MINORITY, QUARTER) and row["name"], row
        assert row["culture"] in {"", *bundled()} and row["faith"] in {"", *known_faiths()}, row
        assert row["realm"] in {"", *realms}, row


@pytest.mark.parametrize(
    ("town", "year", "main", "among"),
    [
        ("RO/Hermannstadt", 1500, ("German", "Catholic"), "Romanians"),
        ("RO/Hermannstadt", 1650, ("German", "Lutheran"), "Greek merchants"),
        ("SK/Levoča", 1650, ("German", "Lutheran"), "Slovaks"),
        ("HU/Buda", 1650, ("Turkish", "Sunni Muslim"), "Jews"),
        ("UA/Lviv", 1650, ("Polish", "Catholic"), "the Armenian quarter"),
        ("GB/London", 1400, ("English", "Catholic"), "the Steelyard"),
        ("JP/Nagasaki", 1700, ("Japanese", "the kami and the Buddha"), "Dejima"),
        ("GH/Kumasi", 1820, ("Akan", "Nyame and the abosom"), "the Muslim quarter"),
    ],
)
def test_a_town_has_its_own_peoples(town, year, main, among):
    first, *others = peoples(town, year)
    assert (first.standing, first.culture, first.faith) == (MAIN, *main)
    assert among in [other.name for other in others if other.standing != MAIN]


def test_a_community_is_there_only_in_its_years():
    assert "Dejima" not in [people.name for people in peoples("JP/Nagasaki", 1620)]
    assert "Jewish" not in [people.faith for people in peoples("ES/Toledo", 1550)]


def test_every_rural_faith_is_known_and_in_order():
    for row in read_table("rural_faiths"):
        years, lists = zip(*succession(row["faiths"]), strict=True)
        assert has_ground(row) and list(years) == sorted(set(years)), row
        assert set("|".join(lists).split("|")) <= {"", *known_faiths()}, row


@pytest.mark.parametrize(
    ("town", "by_year"),
    [
        ("DE/Lüneburg", {1500: "Catholic", 1600: "Lutheran"}),
        ("DE/Munich", {1500: "Catholic", 1600: "Catholic"}),
        ("EG/Asyūţ", {700: "Coptic Christian", 1400: "Sunni Muslim"}),
        ("IR/Isfahan", {500: "Zoroastrian", 1200: "Sunni Muslim", 1700: "Shia Muslim"}),
        ("ID/Kediri", {1300: "Shaiva and Buddhist", 1700: "Sunni Muslim"}),
    ],
)
def test_the_countryside_changes_its_faith(town, by_year):
    lon, lat = position(town)
    for year, faith in by_year.items():
        lists, (which,) = rural_faiths_in(year, provinces_at(lon, lat), lon, lat)
        assert lists[which][0] == faith


def test_every_landmark_has_a_kind_and_dates_within_its_towns():
    rows = read_table("landmarks")
    assert len({row["town"] for row in rows}) >= 600
    for row in rows:
        assert row["kind"] in LANDMARKS.split(), row
        assert int(row["built"]) < int(row["lost"] or 1851), row
        town = town_called(row["town"])
        assert int(row["built"]) <= int(town["abandoned"] or 1850), row
        assert int(row["lost"] or 1850) >= int(town["founded"]), row


def test_a_landmark_stands_between_its_dates():
    london, ontario = to_vectors(np.array([-0.12, -81.2]), np.array([51.5, 43]))

    def standing(year):
        return {x.name for x in landmarks_of(["London"], london, 25, year) if x.stands_in(year)}

    assert "London Bridge" in standing(1600) - standing(1100) - standing(1840)
    assert (
        landmarks_of(["London"], ontario, 25, 1600)
        == landmarks_of(["Luton"], london, 25, 1600)
        == []
    )


def test_every_staple_is_a_known_good_with_its_dates_in_order():
    rows = read_table("staples")
    assert len({(row["country"], row["place"]) for row in rows}) >= 800
    assert {row["good"] for row in rows} <= set(our_goods())
    assert all(int(row["from"] or -500) < int(row["to"] or 1851) for row in rows)


def test_a_staple_has_its_time():
    def goods(place, year):
        return [staple.good for staple in staples_in(year) if staple.place == place]

    assert (goods("Potosí", 1500), goods("Potosí", 1600)) == ([], ["silver"])
    assert (goods("Taghaza", 1350), goods("Taghaza", 1700)) == (["salt"], [])
