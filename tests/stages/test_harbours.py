"""Shelter from the shape of the coast, and what overrules the post's harbours and rapids."""

import geopandas
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import geohex
from geohex.geo.sphere import to_vectors
from geohex.stages.water.shelter import open_points

CORNWALL = "-5.9,49.9,-3.6,51.1"


@given(st.floats(-179, 179), st.floats(-70, 70), st.integers(0, 15), st.integers(1, 15))
def test_a_ring_of_shore_is_open_by_as_many_points_as_its_mouth_is_wide(lon, lat, first, wide):
    bearing = np.linspace(first + wide - 0.5, first + 15.5, 40) * np.pi / 8
    east_deg = 0.03 * np.sin(bearing) / np.cos(np.radians(lat))
    ring = to_vectors(lon + east_deg, lat + 0.03 * np.cos(bearing))
    ship = to_vectors(np.array([lon]), np.array([lat]))
    assert open_points(ship, ring[:-1], ring[1:], 7).tolist() == [wide]
    assert open_points(ship, ring[:-1], ring[1:], 2).tolist() == [16]


def test_on_another_world_an_inlet_is_a_harbour_and_a_straight_beach_is_not(tmp_path):
    island = shapely.box(0, 44, 3, 46).difference(shapely.box(1.49, 43, 1.53, 44.1))
    geopandas.GeoSeries([island], crs=4326).to_file(tmp_path / "land.gpkg")
    hexes = geohex.build(no_earth=True, land=tmp_path / "land.gpkg").hexes
    shore = hexes[hexes["shore"] == "sea"]
    by_inlet = (abs(shore["lon"] - 1.51) < 0.4) & (shore["lat"] < 44.4)
    assert "sheltered" in set(shore["shelter"][by_inlet])
    assert set(shore["harbour"][shore["shelter"] == "sheltered"]) == {"good"}
    assert set(shore["shelter"][~by_inlet]) == {"open"}
    beach = shore[~by_inlet & (shore["river_points"] < 4) & (shore["habitation"] != "city")]
    assert set(beach["harbour"]) == {"poor"}
    assert "open shore" in set(beach["harbour_evidence"])


def test_without_evidence_the_posts_rule_stands():
    weighed = geohex.build(bbox=CORNWALL).hexes
    bare = geohex.build(bbox=CORNWALL, rules={"evidence": {"enabled": False}}).hexes
    assert bare["harbour_evidence"].isna().all()
    assert bare["coast_access"].equals(weighed["coast_access"])
    differs = bare["harbour"].fillna("") != weighed["harbour"].fillna("")
    assert differs.any()
    assert differs.tolist() == weighed["harbour_evidence"].notna().tolist()


@pytest.mark.parametrize(("column", "value"), [("harbour", "none"), ("rapids", "impassable")])
def test_a_house_rule_sets_harbours_and_rapids(column, value):
    house = {"north": {"where": "lat > 50.5", column: value}}
    hexes = geohex.build(bbox=CORNWALL, rules={"house": house}).hexes.dropna(subset=column)
    north, south = hexes[hexes["lat"] > 50.5], hexes[hexes["lat"] < 50.5]
    assert set(north[column]) == {value}
    assert "house rule" in set(north[f"{column}_evidence"])
    assert value not in set(south[column])
    assert column == "harbour" or set(north["navigation"]) == {"none"}
