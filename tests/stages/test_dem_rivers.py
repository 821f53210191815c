"""The user's DEM decides the rivers, and the bundled Earth adds only what the DEM cannot know."""

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import built, hex_of, write_dem

import geohex

WEST, NORTH, PIXEL = 8.0, 50.9, 1 / 120


def valley_m(lon, lat, floor_lat):
    """Return a valley that falls eastward, against the Lahn and the Main that really run here."""
    return 900 - 150 * (lon - WEST) + 900 * np.abs(lat - floor_lat)


def grid_of(rows, columns, west=WEST, north=NORTH, pixel=PIXEL):
    return np.meshgrid(
        west + (np.arange(columns) + 0.5) * pixel, north - (np.arange(rows) + 0.5) * pixel
    )


@pytest.fixture(scope="module")
def dem(tmp_path_factory):
    lon, lat = grid_of(84, 180)
    height_m = valley_m(lon, lat, 50.55 + 0.08 * np.sin(9 * lon))
    path = tmp_path_factory.mktemp("valley") / "valley.tif"
    return write_dem(path, height_m, west=WEST, north=NORTH, pixel=PIXEL)


def test_a_river_follows_the_valley_of_the_dem_against_the_bundled_course(dem):
    rivers = built(dem=dem).rivers.to_crs(4326).cx[8.5:9.2, 50.4:50.7].query("points >= 2")
    lon, lat = shapely.get_coordinates(rivers.geometry.to_numpy()).T
    assert set(rivers.evidence) == {"dem"}
    assert np.abs(lat - 50.55 - 0.08 * np.sin(9 * lon))[lon < 9.45].max() < 0.02
    assert all(line.geoms[0].coords[-1][0] > line.geoms[0].coords[0][0] for line in rivers.geometry)
    floor_ft = (900 - 150 * (rivers.bounds.minx - WEST)) / 0.3048
    assert (rivers.upper_ft - floor_ft).abs().max() < 50


def test_a_map_of_small_hexes_counts_the_water_from_far_beyond_its_margin(dem):
    options = {"dem": dem, "hex_miles": 1.5, "origin": (50.55, 9.3)}
    near, wide = (geohex.build(bbox=(west, 50.5, 9.35, 50.65), **options) for west in (9.2, 8.9))
    assert near.hexes.drained_km2.max() > 5000
    ours = near.hexes.set_index("hex_id")[["flows_to", "drained_km2", "drop_ft", "river_name"]]
    pd.testing.assert_frame_equal(
        ours, wide.hexes.set_index("hex_id").loc[ours.index, ours.columns]
    )


def test_on_a_plain_a_great_river_keeps_its_surveyed_course_its_name_and_its_size(tmp_path):
    lon, _ = grid_of(90, 120, 6.0, 51.8)
    dem = write_dem(tmp_path / "plain.tif", 30 - 2 * (lon - 6), west=6.0, north=51.8, pixel=PIXEL)
    atlas, plain = geohex.build(dem=dem), built(bbox=(-2, 42, 31, 54))
    duisburg = hex_of(atlas, "51.43,6.72")
    assert (duisburg.river_name, duisburg.river_points) == ("Rhine", 8)
    rhine = atlas.rivers.query("name == 'Rhine'").to_crs(plain.rivers.crs)
    surveyed = plain.rivers.query("name == 'Rhine'").union_all()
    assert set(rhine.evidence) == {"mapped"} and rhine.within(surveyed.buffer(2500)).all()


def test_a_drawn_river_overrules_the_dem(dem):
    line = shapely.LineString([(8.6, 50.8), (8.9, 50.72), (9.0, 50.6), (9.05, 50.5)])
    own = geopandas.GeoDataFrame({"name": ["Mill Race"]}, geometry=[line], crs=4326)
    rivers = geohex.build(dem=dem, rivers=own).rivers.to_crs(4326)
    race = rivers[rivers.evidence == "yours"]
    assert set(race.name) == {"Mill Race"} and race.within(line.buffer(0.01)).all()
    assert race.next_id.notna().all() and (rivers.evidence == "dem").any()
