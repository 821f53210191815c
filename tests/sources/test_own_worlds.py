"""The user's own terrain, towns and roads."""

import geopandas
import numpy as np
import pytest
import shapely
from atlases import CTV, built, course, hex_of, island_m, land, write_dem

import geohex

BOX = (10, 47.5, 13, 49.5)


def towns_of(atlas):
    return atlas.settlements[atlas.settlements.kind.isin(CTV)]


@pytest.fixture(scope="module")
def isle(tmp_path_factory):
    return write_dem(tmp_path_factory.mktemp("isle") / "isle.tif", island_m())


def test_another_world_has_sea_rivers_a_lake_towns_and_roads(isle):
    atlas = geohex.build(dem=isle, no_earth=True)
    assert not atlas.record.is_earth and atlas.rivers.name.notna().any()
    assert len(atlas.lakes) == 1
    assert atlas.lakes.to_crs(4326).contains(shapely.Point(13.05, 43.6)).all()
    for label in land(atlas).label.iloc[::5]:
        end = course(atlas, label).iloc[-1]
        assert "sea" in end[["surface", "shore"]].dropna().tolist()
    assert len(towns_of(atlas)) > 3 and len(atlas.roads) > 3
    assert towns_of(atlas).name.is_unique and towns_of(atlas).name.str[0].str.isupper().all()
    assert atlas.hexes.elev_min_ft.min() >= 0


def test_a_higher_sea_drowns_land(isle):
    low, high = (geohex.build(dem=isle, no_earth=True, sea_level=level) for level in (0, 300))
    assert high.hexes.land_fraction.sum() < 0.5 * low.hexes.land_fraction.sum()
    assert set(high.hexes.elev_ft[high.hexes.surface == "sea"]) == {984}


def test_a_sea_stored_as_nodata_is_still_sea(isle, tmp_path):
    cut = write_dem(tmp_path / "cut.tif", np.where(island_m() > 0, island_m(), -9999), nodata=-9999)
    whole, masked = (geohex.build(dem=path, no_earth=True).hexes for path in (isle, cut))
    assert masked.land_fraction.sum() == pytest.approx(whole.land_fraction.sum(), rel=0.03)
    assert (masked.surface == "sea").sum() > 50


@pytest.mark.parametrize(
    ("north", "kinds"),
    [(3, {"rainforest", "jungle"}), (28, {"semi_desert", "erg"}), (69, {"tundra", "barren_rock"})],
)
def test_vegetation_follows_latitude(tmp_path, north, kinds):
    dem = write_dem(tmp_path / "isle.tif", island_m(120) / 3, north=north, pixel=0.04)
    assert land(geohex.build(dem=dem, no_earth=True)).vegetation.isin(kinds).mean() > 0.6


def test_invented_cities_stand_on_navigable_water_away_from_deltas():
    hexes = land(built("France", places="generate"))
    cities = hexes[hexes.habitation == "city"]
    assert len(cities) >= 5
    assert ((cities.river_points >= 4) | cities.shore.notna()).all()
    assert (cities.navigation == "ships").mean() > 0.6
    assert not cities.water_features.str.contains("delta").any()
    assert "Paris" not in set(built("France", places="generate").settlements.name)


def test_places_from_a_file_replace_the_real_ones_or_join_them(tmp_path):
    path = tmp_path / "places.csv"
    path.write_text(
        "name,lat,lon,population\nAshford,48.6,10.9,12000\nMere,48.5,12.6,\nTiny,48.601,10.901,50\n"
    )
    alone = geohex.build(bbox=BOX, places=path)
    assert towns_of(alone)[["name", "kind"]].values.tolist() == [
        ["Ashford", "city"],
        ["Mere", "village"],
    ]
    assert "row 4" in alone.record.warnings[0]
    assert hex_of(alone, "Ashford").has_road
    assert {"Ashford", "Munich"} <= set(
        geohex.build(bbox=BOX, places=path, keep_real_places=True).settlements.name
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Atlantis,43.2,8.5", "row 2: Atlantis .* open water"),
        ("Turned,9.2,44.6", "row 2: .* swapped"),
    ],
)
def test_a_misplaced_town_is_reported_with_its_row(tmp_path, row, cause):
    (tmp_path / "places.csv").write_text(f"name,lat,lon\n{row}\n")
    with pytest.raises(geohex.GeohexError, match=cause):
        geohex.build(bbox=(8, 43, 10, 45), places=tmp_path / "places.csv")


def test_a_town_makes_an_oasis_in_an_erg(tmp_path):
    (tmp_path / "places.csv").write_text("name,lat,lon\nWell,20,51\n")
    atlas = geohex.build(around="20,51", radius=40, places=tmp_path / "places.csv")
    assert hex_of(atlas, "Well")[["vegetation", "vegetation_type"]].tolist() == ["erg", 2]
    assert (atlas.hexes.vegetation_type == 3).sum() == len(atlas.hexes) - 1


def test_roads_from_a_file_make_their_own_crossroads_and_bridges(tmp_path):
    lines = [
        shapely.LineString([(12.6, 47.6), (12.6, 49.4)]),
        shapely.LineString([(11.9, 48.45), (12.95, 48.45)]),
    ]
    geopandas.GeoSeries(lines, crs=4326).to_file(tmp_path / "roads.geojson")
    (tmp_path / "places.csv").write_text("name,lat,lon\nFar,48,10.2\n")
    atlas = geohex.build(bbox=BOX, roads=tmp_path / "roads.geojson", places=tmp_path / "places.csv")
    hexes = atlas.hexes.to_crs(4326)
    assert (hexes.has_road == hexes.intersects(shapely.union_all(lines))).mean() > 0.97
    assert hex_of(atlas, "48.45,12.6").is_crossroads
    assert "Danube" in set(hexes.river_name[hexes.is_bridge])
    assert len(atlas.roads) == 4


def test_streams_gather_even_on_a_perfect_slope(tmp_path):
    dem = write_dem(tmp_path / "ramp.tif", np.tile(10 + np.arange(200.0), (200, 1)))
    assert geohex.build(dem=dem, no_earth=True).hexes.river_points.max() >= 3


def test_a_world_far_smaller_than_a_hex_asks_for_smaller_hexes(tmp_path):
    dem = write_dem(tmp_path / "rock.tif", island_m(30), pixel=0.001)
    with pytest.raises(geohex.GeohexError, match="`hex_miles`"):
        geohex.build(dem=dem, no_earth=True)
