"""The one climate, and the scenery and seasons that follow from it."""

import numpy as np
import pandas as pd
import pytest
from atlases import built, hex_of, island_m, land, write_dem
from hypothesis import given
from hypothesis import strategies as st

import geohex
from geohex.geo.window import GLOBE
from geohex.model.climate import lists_month, modelled_climate, month_lists
from geohex.sources.earth.rasters import load_climate


def around(where):
    return hex_of(built(around=where, radius=30), where)


def months(text):
    return set(map(int, text.split(","))) if isinstance(text, str) else set()


def test_cities_have_their_well_known_classes():
    cities = {
        "Af": (103.8, 1.35, 15), "Aw": (-15.6, 11.9, 20), "BWh": (32.9, 24.1, 100),
        "BSk": (69.6, 47.8, 400), "Csa": (-6.0, 37.4, 10), "Cfa": (130.6, 31.6, 10),
        "Cfb": (2.35, 48.85, 40), "Dfb": (37.6, 55.75, 150), "Dwa": (126.6, 45.75, 150),
        "Dfc": (73.4, 61.25, 40), "ET": (-68.5, 63.75, 30), "EF": (106.8, -78.5, 3490),
    }  # fmt: skip
    climate = load_climate(GLOBE).at(*np.array(list(cities.values())).T)
    assert climate.koppen().tolist() == list(cities)


@pytest.mark.parametrize(
    ("where", "is_frozen"),
    [
        ("65,23", True),
        ("62,19.5", True),
        ("48,-62", True),
        ("Québec", True),
        ("69.9,18", False),
        ("Tromsø", False),
        ("Bergen", False),
    ],
)
def test_ice_in_february(where, is_frozen):
    atlas = built(around=where, radius=120)
    frozen = months(hex_of(atlas, where).frozen_months)
    assert (2 in frozen) == is_frozen and 8 not in frozen


def test_the_nile_floods_with_rains_that_fall_far_away():
    luxor = around("Luxor")
    assert luxor.rain_mm < 30 and luxor.landscape == "oasis"
    assert 9 in months(luxor.high_water_months) and not months(luxor.low_water_months) & {8, 9, 10}
    assert len(months(luxor.growing_months)) == 12


@pytest.mark.parametrize("where", ["Cambridge, United Kingdom", "Paris"])
def test_rain_fed_rivers_are_high_in_winter_and_low_in_late_summer(where):
    assert 2 in months(around(where).high_water_months) and 9 in months(
        around(where).low_water_months
    )


def test_mountains_read_as_mountains_and_are_colder():
    summit, lowland = (hex_of(built("Scotland"), where) for where in ("56.797,-5.004", "Edinburgh"))
    assert (summit.ruggedness, summit.landscape) == ("mountainous", "moor")
    assert (
        "Mountains, with moorland"
        in geohex.show(built("Scotland"), summit.label)["key"]["Lasting"][0]
    )
    assert (
        summit.temp_warmest_c < lowland.temp_warmest_c - 1
        and summit.rain_mm > 1.5 * lowland.rain_mm
    )
    brenner = hex_of(built("Alps"), "47.003,11.506")
    assert brenner.ruggedness == "mountainous" and {1, 2, 3} <= months(brenner.snow_months)


def test_a_plain_at_the_foot_of_mountains_is_not_told_as_mountains():
    key = geohex.show(built("Alps"), "Turin")
    assert key["key"]["Lasting"][0].startswith("Low ground under mountains")


def test_england_differs_from_hex_to_hex_and_would_be_wooded():
    hexes = land(built("England"))
    assert {"fields", "downs", "pasture", "moor", "fen"} <= set(hexes.landscape)
    assert hexes.landscape.value_counts(normalize=True).max() < 0.4
    assert (hexes.natural_vegetation == "deciduous_forest").mean() > 0.7


@pytest.mark.parametrize(
    ("where", "never"), [("Turku", "tundra"), ("Mariehamn", "tundra"), ("Kagoshima", "jungle")]
)
def test_vegetation_keeps_to_its_climate(where, never):
    atlas = built(around=where, radius=120 if where == "Mariehamn" else 30)
    assert never not in {*atlas.hexes.vegetation.dropna(), *atlas.fringes.vegetation.dropna()}


def test_every_hex_of_any_world_has_twelve_months(tmp_path):
    dem = write_dem(tmp_path / "isle.tif", island_m())
    for atlas in (built("Scotland"), geohex.build(dem=dem, no_earth=True)):
        hexes, table = atlas.hexes, atlas.climate
        assert table.hex_id.equals(hexes.hex_id) and table.notna().all(axis=None)
        assert np.allclose(table.filter(like="_c").min(axis=1), hexes.temp_coldest_c)
        assert table.filter(like="_mm").sum(axis=1).tolist() == hexes.rain_mm.tolist()
        assert hexes.koppen.notna().all() and land(atlas).landscape.notna().all()


@given(st.floats(-89, 89), st.floats(0, 3000))
def test_no_water_is_made_from_nothing(lat, inland_km):
    climate = modelled_climate(np.array([lat]), np.array([inland_km]))
    snow_mm, drunk_mm, runoff_mm = climate.water_balance
    assert min(snow_mm.min(), drunk_mm.min(), runoff_mm.min()) >= 0
    assert drunk_mm.sum() + runoff_mm.sum() <= climate.year_mm[0] + 1e-6
    assert climate.koppen()[0][0] in "ABCDE"


@given(st.lists(st.booleans(), min_size=12, max_size=12))
def test_lists_of_months_read_back(held):
    texts = pd.Series(month_lists(np.array([held])))
    assert [lists_month(texts, month)[0] for month in range(1, 13)] == held
