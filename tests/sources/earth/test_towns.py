import pytest

from geohex.geo.window import Window
from geohex.sources.earth import DATA
from geohex.sources.earth.gazetteer import find_towns
from geohex.sources.earth.packing import read_points


def large_places(lon, lat):
    window = Window(lon - 1, lat - 1, lon + 2, lat + 2)
    rows, _ = read_points(DATA / "places.zip", window)
    is_near = window.holds(rows["lon"] / 1000, rows["lat"] / 1000)
    return set(rows["name"][is_near & (rows["population"] >= 5000)])


@pytest.mark.parametrize(
    ("lon", "lat", "false", "true"),
    [
        (140, 36, "Suginami", "Mito"),
        (135, 34, "Minato", "Wakayama"),
        (11, 55, "Klinteby Frihed", "Næstved"),
        (1, 51, "Saint Peters", "Margate"),
        (-7, 58, "Isle of Lewis", "Stornoway"),
        (2, 48, "Paris 15 Vaugirard", "Paris"),
        (10, 53, "Wandsbek", "Hamburg"),
        (10, 47, "Kempten (Allgäu)", "Kempten"),
        (14, 46, "Klagenfurt am Wörthersee", "Klagenfurt"),
        (1, 50, "Boulogne-sur-Mer", "Boulogne"),
        (135, 34, "Nara-shi", "Nara"),
    ],
)
def test_districts_mistakes_and_modern_tails_are_left_out(lon, lat, false, true):
    names = large_places(lon, lat)
    assert true in names and false not in names


def test_a_town_still_answers_to_its_full_name():
    assert find_towns("Frankfurt am Main")[0].name == "Frankfurt"
    assert find_towns("Frankfurt (Oder)")[0].lon > 14


@pytest.mark.parametrize(
    ("name", "lat"),
    [
        ("Paris, Texas", 33.7),
        ("Paris, France", 48.9),
        ("perth, scotland", 56.4),
        ("Athens, Georgia", 33.9),
    ],
)
def test_a_country_or_a_province_tells_namesakes_apart(name, lat):
    assert [round(town.lat, 1) for town in find_towns(name)] == [lat]
