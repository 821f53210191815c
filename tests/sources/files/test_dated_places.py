"""Scholars' tables of towns, in the forms in which they are published."""

import pytest

import geohex
from geohex.errors import GeohexError
from geohex.sources.files.places import read_places

WIDE = """City,OtherName,Country,Latitude,Longitude,Certainty,BC_200,AD_100,AD_1200,AD_1400
Écija,,Spain,37.54\xa0,-5.08,1,,,10000,40000
Italica,,Spain,37.44,-6.05,1,2000,16000,,
Cadiz,"Gades, Gadir",Spain,36.53,-6.29,1,,,0,8000
"""
LONG = """city;latitude in degrees;longitude in degrees;year;inhabitants in 000-s
Écija;37,54;-5,08;1400;40
Écija;37,54;-5,08;1200;10
Italica;37,44;-6,05;200 BC;2
Italica;37,44;-6,05;100;16
Cadiz;36,53;-6,29;1200;0
Cadiz;36,53;-6,29;1400;8
"""


@pytest.fixture(params=[WIDE, LONG], ids=["wide", "long"])
def path(request, tmp_path):
    (tmp_path / "towns.csv").write_text(request.param, encoding="cp1252")
    return tmp_path / "towns.csv"


@pytest.mark.parametrize(
    ("year", "towns"),
    [
        (1300, {"Écija": 20000, "Cadiz": 4000}),
        (1200, {"Écija": 10000}),
        (-100, {"Italica": 4000}),
        (150, {"Italica": 16000}),
    ],
)
def test_a_year_is_interpolated(path, year, towns):
    places = read_places(path, year=year)
    assert dict(zip(places["name"], places["population"], strict=True)) == towns


def test_a_year_with_no_town_is_refused(path):
    with pytest.raises(GeohexError, match="run from 200 BC to 1400"):
        read_places(path, year=-900)


def test_without_a_year_the_user_is_told(path):
    assert "Give `year`" in read_places(path).attrs["notes"][0]


def test_one_census_is_no_series(tmp_path):
    (tmp_path / "a.csv").write_text("name,lat,lon,pop2020\nA,1,2,500\n")
    assert read_places(tmp_path / "a.csv", year=1300)["population"].tolist() == [500]


def test_a_bad_figure_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("name,lat,lon,1200,1400\nA,1,2,500,many\n")
    with pytest.raises(GeohexError, match="row 2: 1400 'many'"):
        read_places(tmp_path / "a.csv", year=1300)


def test_any_year_builds_from_such_a_file(tmp_path):
    (tmp_path / "a.csv").write_text("name,lat,lon,BC_3000,BC_2000\nMdina,35.89,14.4,1000,4000\n")
    atlas = geohex.build("Malta", year=-2500, places=tmp_path / "a.csv")
    assert atlas["settlements"].set_index("name").population["Mdina"] == 2000
    assert atlas["realms"].empty
