"""The table of realms, checked by machine and against what any history book says."""

import numpy as np
import pytest
import shapely

from geohex.errors import GeohexError
from geohex.model.options import BuildOptions
from geohex.model.years import FIRST_YEAR, LAST_YEAR
from geohex.sources.earth.history.areas import outline_of
from geohex.sources.earth.history.notation import succession
from geohex.sources.earth.history.realms import (
    all_dates,
    dates_for,
    lines_of,
    names_of_realm,
    realm_in,
    realms_at,
)
from geohex.sources.earth.history.towns import (
    name_in,
    names_of,
    population_in,
    town_called,
    towns_called,
)
from geohex.sources.earth.provinces import provinces_in
from geohex.sources.earth.tables import read_table
from geohex.sources.regions import region_of

AT = {
    "York": (-1.08, 53.96),
    "Bordeaux": (-0.58, 44.84),
    "Riga": (24.11, 56.95),
    "Lund": (13.19, 55.7),
    "Istanbul": (28.95, 41.02),
    "Cairo": (31.25, 30.05),
    "Timbuktu": (-3.0, 16.77),
    "Walata": (-7.03, 17.3),
    "Beijing": (116.4, 39.9),
    "Cusco": (-71.97, -13.53),
    "Mexico": (-99.13, 19.43),
    "Cincinnati": (-84.5, 39.1),
    "Hamburg": (10.0, 53.55),
}


def realm_of(place, year):
    held = realms_at(year, *np.array([AT[place]]).T)
    return held.realms[held.holder[0]] if held.holder[0] >= 0 else None


def test_every_line_is_well_formed():
    assert {-400, 100, 800, 1000, 1200, 1300, 1400, 1500, 1650, 1800} <= set(all_dates())
    for line in read_table("realms"):
        assert bool(line["parts"] or line["outline"]) == bool(line["dates"]), line
        assert not line["capital"] or towns_called(line["capital"]), line
        assert not line["parts"] or len(provinces_in(line["parts"])), line
        assert not line["outline"] or shapely.Polygon(outline_of(line)).is_valid, line
        renamed = [year for year, _ in names_of(line)]
        assert renamed == sorted(set(renamed)), line


@pytest.mark.parametrize("date", all_dates())
def test_each_realm_exists_at_its_date_and_holds_its_capital(date):
    for line in lines_of(date):
        first, last = map(int, line["years"].split(".."))
        assert first <= date <= last, line
    towns = [town for town in read_table("towns") if population_in(town, date)]
    held = realms_at(date, *(np.array([t[axis] for t in towns], float) for axis in ("lon", "lat")))
    holdings = {(holder, name_in(t, date)) for holder, t in zip(held.names, towns, strict=True)}
    realms = [held.realms[number] for number in set(held.holder) - {-1}]
    assert {(r.name, r.capital) for r in realms if r.capital} - holdings == set()
    assert all(realm.overlord != realm.name for realm in realms)


def test_every_holder_is_a_realm_for_as_long_as_it_holds():
    for row in read_table("holders"):
        assert row["parts"] or shapely.Polygon(outline_of(row)).is_valid, row
        assert not row["outline"] or shapely.Polygon(outline_of(row)).is_valid, row
        assert not row["parts"] or len(provinces_in(row["parts"])), row
        years, holders = zip(*succession(row["holders"]), strict=True)
        assert list(years) == sorted(set(years)) and years[0] >= FIRST_YEAR, row
        for first, end, holder in zip(years, [*years[1:], LAST_YEAR + 1], holders, strict=True):
            for year in {int(first), int(first + end) // 2, int(end) - 1}:
                assert holder in ("", "none") or realm_in(holder, year), (row["place"], year)


def test_every_overlord_is_a_realm_when_it_becomes_one():
    listed = []
    for row in read_table("overlords"):
        years, lords = zip(*succession(row["overlords"]), strict=True)
        assert list(years) == sorted(set(years)), row
        listed.append(frozenset(names_of_realm(row["realm"], int(years[0]))))
        for year, lord in zip(map(int, years), lords, strict=True):
            if lord:
                assert realm_in(row["realm"], year) and realm_in(lord, year), (row["realm"], year)
                assert realm_in(lord, year).overlord != realm_in(row["realm"], year).name, row
    assert len(set(listed)) == len(listed)


@pytest.mark.parametrize(
    ("realm", "by_year"),
    [
        ("Norway", {1379: None, 1700: "Denmark-Norway", 1820: "Sweden"}),
        ("Cape Colony", {1780: "Dutch Republic", 1810: "United Kingdom"}),
        ("Crimean Khanate", {1460: None, 1480: "Ottoman Empire", 1780: None}),
        ("Goryeo", {1255: None, 1300: "Yuan Empire", 1360: None}),
        ("Khotan", {100: "Han Empire", 700: "Tang Empire", 950: None}),
        ("Dahomey", {1700: None, 1780: "Oyo", 1830: None}),
    ],
)
def test_a_realm_changes_lords_between_the_maps(realm, by_year):
    assert {year: realm_in(realm, year).overlord for year in by_year} == by_year


def test_a_realm_keeps_its_land_until_it_falls_though_the_nearer_map_is_later():
    assert realm_of("Walata", 1580).name == "Songhai Empire"
    assert realm_of("Walata", 1595) is None


@pytest.mark.parametrize(
    ("town", "by_year"),
    [
        ("HU/Győr", {1596: "Ottoman Empire", 1650: "Habsburg Monarchy"}),
        ("HU/Esztergom", {1600: "Habsburg Monarchy", 1650: "Ottoman Empire"}),
        ("PL/Teschen", {1650: "Bohemia", 1800: "Habsburg Monarchy"}),
        ("CN/Chengdu", {240: "Shu Han", 940: "Later Shu", 1000: "Song Empire"}),
        ("CN/Beijing", {1000: "Liao Empire", 1200: "Jin Empire of the Jurchen"}),
        ("UZ/Samarkand", {-320: "Macedon", 950: "Samanid Empire"}),
        ("IN/Patna", {-150: "Shunga Empire", 1545: "Sur Empire"}),
        ("TN/Carthage", {-100: "Roman Republic", 500: "Vandal Kingdom"}),
        ("GB/London", {-20: "Catuvellauni", 100: "Roman Empire", 450: None}),
        ("MX/Chihuahua", {400: None, 1500: None, 1750: "New Spain"}),
    ],
)
def test_a_town_changes_hands_between_the_maps(town, by_year):
    lon, lat = (np.array([town_called(town)[axis]], float) for axis in ("lon", "lat"))
    assert {year: realms_at(year, lon, lat).names[0] for year in by_year} == by_year


@pytest.mark.parametrize(
    ("place", "year", "name", "capital"),
    [
        ("York", 100, "Roman Empire", "Rome"),
        ("York", 1300, "England", "London"),
        ("Bordeaux", 1300, "England", "London"),
        ("Bordeaux", 1500, "France", "Paris"),
        ("Riga", 1650, "Sweden", "Stockholm"),
        ("Lund", 1650, "Denmark-Norway", "Copenhagen"),
        ("Istanbul", 1000, "Byzantine Empire", "Constantinople"),
        ("Timbuktu", 1350, "Mali Empire", "Niani"),
        ("Mexico", 1500, "Aztec Empire", "Tenochtitlan"),
    ],
)
def test_well_known_realms(place, year, name, capital):
    assert realm_of(place, year)[:2] == (name, capital)


@pytest.mark.parametrize(
    ("place", "year", "name"),
    [
        ("Istanbul", 1452, "Byzantine Empire"),
        ("Istanbul", 1454, "Ottoman Empire"),
        ("Cairo", 1516, "Mamluk Sultanate"),
        ("Cairo", 1518, "Ottoman Empire"),
        ("Beijing", 1260, "Mongol Empire"),
        ("Mexico", 1525, "New Spain"),
        ("Cusco", 1430, "Kingdom of Cusco"),
    ],
)
def test_no_realm_comes_before_its_founding_or_outlasts_its_fall(place, year, name):
    assert realm_of(place, year).name == name


def test_land_with_no_state_has_none():
    assert realm_of("Cincinnati", 1400) is None
    assert realm_of("Hamburg", 100) is None


def test_the_nearer_date_comes_first():
    assert [dates_for(y) for y in (-500, 1300, 1290, 1210)] == [
        [-400],
        [1300],
        [1300, 1200],
        [1200, 1300],
    ]


def holds(name, year, place):
    return region_of(BuildOptions(place=name, year=year)).shape.contains(shapely.Point(AT[place]))


def test_a_realm_is_a_region_in_its_year():
    assert holds("Ottoman Empire", 1650, "Cairo")
    assert not holds("ottoman empire", 1500, "Cairo")
    assert holds("Holy Roman Empire", 1500, "Hamburg")
    assert holds("Tulunid Egypt", 880, "Cairo")


def test_todays_name_is_todays_land_unless_the_realm_is_asked_for():
    assert not holds("Sweden", 1650, "Riga")
    assert holds("Sweden, realm", 1650, "Riga")


@pytest.mark.parametrize(
    ("name", "year", "message"),
    [
        ("Ottoman Empire", 1000, "1300, .* not in 1000"),
        ("Tulunid Egypt", 1000, "868, not in 1000"),
        ("Ottoman Empire", None, "`year`"),
        ("Otoman Empire", 1650, "Ottoman Empire"),
    ],
)
def test_a_realm_out_of_its_time_is_refused(name, year, message):
    with pytest.raises(GeohexError, match=message):
        region_of(BuildOptions(place=name, year=year))
