"""Recorded roads, passes, saddles and crossings."""

import numpy as np
import pytest
import shapely

import geohex
from geohex.geo.sphere import distance_km, to_vectors
from geohex.sources.earth.load import land_heights_m
from geohex.sources.earth.tables import read_table
from geohex.sources.earth.ways import known_passes, load_ways, stages_of
from tests.atlases import built, hex_of, write_dem

BARE = {"evidence": {"enabled": False}}


def test_every_recorded_road_has_its_dates_in_order_and_its_stages_on_land():
    rows, passes = read_table("roads"), known_passes()
    assert len(rows) >= 400
    for row in rows:
        assert int(row["from"]) < int(row["to"] or 1850), row["name"]
        _, lon, lat = zip(*stages_of(row, passes), strict=True)
        at = to_vectors(np.array(lon), np.array(lat))
        assert 0 < distance_km(at[:-1], at[1:]).min() <= distance_km(at[:-1], at[1:]).max() < 600, (
            row
        )
    names, lon, lat = map(
        np.array, zip(*(x for row in rows for x in stages_of(row, passes)), strict=True)
    )
    offsets = [(0, 0), (0.06, 0), (-0.06, 0), (0, 0.06), (0, -0.06)]
    east, north = np.array(offsets).T[..., None]
    is_ashore = np.isfinite(land_heights_m((lon + east).ravel(), (lat + north).ravel()))
    assert not [*names[~is_ashore.reshape(5, -1).any(axis=0)]]


def test_a_road_and_its_pass_belong_to_their_years():
    roman, medieval = load_ways(150), load_ways(1300)
    assert "Via Traiana" in roman.name and "Tōkaidō" not in roman.name
    assert "St Gotthard Pass" in medieval.pass_name and "St Gotthard Pass" not in roman.pass_name
    assert not load_ways(None).name.astype(bool).any()


def test_a_recorded_road_runs_through_its_stages():
    atlas = built("England", year=1300)
    fosse = atlas["roads"].query("name == 'Fosse Way'")
    assert set(fosse["evidence"]) == {"recorded"} and set(fosse["rank"]) == {"highway"}
    cirencester = shapely.points(-1.97, 51.72)
    assert fosse.to_crs(4326).union_all().distance(cirencester) < 0.1
    assert "Fosse Way" in set(atlas.hexes["road_name"])
    assert set(atlas["roads"].query("name.isna()")["evidence"]) == {"inferred"}


@pytest.mark.parametrize("name", ["Brenner Pass", "St Gotthard Pass", "Mont Cenis", "Simplon Pass"])
def test_a_road_crosses_a_named_pass_at_the_pass(name):
    atlas = built("Alps")
    summit = atlas["features"].set_index("name").loc[name]
    home = atlas.hexes.set_index("hex_id").loc[summit.hex_id]
    assert (home.is_pass, home.pass_name, home.pass_kind) == (True, name, "pass")
    assert atlas["roads"].distance(summit.geometry).min() < 100
    assert atlas["sites"].set_index("name").geometry[name].distance(summit.geometry) < 100


def test_a_road_crosses_a_named_pass_in_a_towns_hex():
    atlas = built(bbox=(6.87, 45.62, 7.47, 46.12), year=1400)
    summit = atlas["features"].set_index("name").loc["Great St Bernard Pass"]
    town = atlas["settlements"].set_index("name").loc["Aosta"]
    assert summit.hex_id == town.hex_id
    assert atlas.hexes.set_index("hex_id").pass_name[town.hex_id] == "Great St Bernard Pass"
    over = atlas["roads"][atlas["roads"].distance(summit.geometry) < 100]
    assert len(over) == 1 and over.boundary.distance(summit.geometry).min() > 1000


def test_the_posts_pass_on_a_valley_floor_is_a_defile_and_its_hamlets_are_outposts():
    atlas = built("Alps")
    passes = atlas.hexes[atlas.hexes.is_pass]
    assert passes.pass_kind.notna().all() and atlas.hexes.pass_kind.count() == len(passes)
    on_rivers = passes[passes.pass_name.isna() & (passes.river_points >= 3)]
    assert len(on_rivers) and set(on_rivers.pass_kind) == {"defile"}
    hamlets = atlas["settlements"].query("hex_id in @passes.hex_id and serfs > 0")
    assert set(hamlets.kind) == {"outpost"}


def test_without_evidence_there_are_only_the_posts_passes_and_bridges():
    atlas = geohex.build("Switzerland", year=1400, rules=BARE)
    assert atlas.hexes.pass_name.isna().all() and atlas["roads"].name.isna().all()
    assert set(atlas["crossings"].query("points < 6").kind) == {"bridge"}


@pytest.mark.parametrize("gap_km", [-19, -6, 3, 11])
def test_a_road_finds_the_gap_in_a_ridge(gap_km, tmp_path):
    north, east = np.mgrid[100:-100:201j, -100:100:201j]
    gap = np.exp(-(((east - gap_km) / 2) ** 2))
    height_m = 100 + 2400 * np.exp(-((north / 9) ** 2)) * (1 - 0.8 * gap)
    degrees = 1 / 111.2
    corner = {"west": -100.5 * degrees, "north": 100.5 * degrees, "pixel": degrees}
    dem = write_dem(tmp_path / "ridge.tif", height_m, **corner)
    towns = tmp_path / "towns.csv"
    towns.write_text("name,lon,lat,population\nNorth,0,0.6,20000\nSouth,0,-0.6,20000\n")
    atlas = geohex.build(dem=dem, no_earth=True, places=towns)
    crest = shapely.LineString([(-1, 0), (1, 0)])
    over = atlas["roads"].to_crs(4326).union_all().intersection(crest)
    assert abs(over.centroid.x / degrees - gap_km) < 1.5
    assert atlas.hexes.pass_name.isna().all()


@pytest.mark.parametrize("options", [{"place": "France"}, {"place": "England", "year": 1300}])
def test_wherever_a_road_meets_a_stream_there_is_a_crossing(options):
    atlas = built(options["place"], **{k: v for k, v in options.items() if k != "place"})
    roads, crossings = atlas["roads"].union_all(), atlas["crossings"]
    rivers = atlas["rivers"].query("points >= 2").union_all()
    meetings = shapely.get_parts(roads.intersection(rivers))
    assert len(meetings) > 20
    assert shapely.distance(meetings, crossings.union_all()).max() < 3500
    assert crossings.distance(roads).max() < 2000
    assert set(crossings.kind) >= {"bridge", "ferry"}
    assert crossings.query("kind == 'ford' and points >= 4").empty
    bridged = crossings.query("kind == 'bridge'").hex_id
    assert atlas.hexes.query("is_bridge").hex_id.isin(bridged).all()


def test_a_river_town_has_its_recorded_bridge_which_changes_no_odds():
    atlas = built("England", year=1300)
    bridge = atlas["crossings"].set_index("name").loc["London Bridge"]
    assert (bridge.kind, bridge.river_name, bridge.evidence) == ("bridge", "Thames", "recorded")
    assert not hex_of(atlas, "London").is_bridge


def test_a_journey_crosses_each_river_as_the_map_shows():
    atlas = built("France")
    told = set()
    for ends in (("Paris", "Bordeaux"), ("Nantes", "Lyon"), ("Lille", "Toulouse")):
        for move in (m for day in geohex.route(atlas, *ends)["days"] for m in day["moves"]):
            if move["kind"] == "river" and move["crossing"] in ("bridge", "ferry", "road ford"):
                here = atlas["crossings"].query("hex_id in @move['between']")
                here = here[(here.points - move["points"]).abs() <= 1]
                assert here.empty or move["crossing"].split()[-1] in set(here.kind)
                told.add(move["crossing"])
    assert len(told) > 1
