"""Land, vegetation, towns and roads, as people who live there know them."""

import numpy as np
import pytest
import shapely
from atlases import CTV, built, hex_of, land
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, shortest_path

import geohex
from geohex.model.terms import VEGETATIONS


def near(lat, lon, radius=200):
    return land(built(around=f"{lat},{lon}", radius=radius))


def graph(atlas, column):
    row = {hex_id: number for number, hex_id in enumerate(atlas.hexes.hex_id)}
    pairs = atlas.borders[atlas.borders[column]]
    ends = pairs.hex_id.map(row).to_numpy(int), pairs.neighbour_id.map(row).to_numpy(int)
    return coo_array((np.ones(len(pairs)), ends), shape=(len(row), len(row))).tocsr()


@pytest.mark.parametrize("where", ["52.5,5.6", "32.1,35.5", "29.7,27", "46.8,47.5"])
def test_low_land_is_land(where):
    found = hex_of(built(around=where, radius=10), where)
    assert found.surface == "land"
    assert found.elev_min_ft < 10


def test_greenland_is_high_ice():
    summit = near(72.5, -38, 60)
    assert summit.elev_ft.between(9_500, 11_000).all()
    assert set(summit.vegetation) == {"snowfield"}


@pytest.mark.parametrize("grid", ["flat", "h3"])
@pytest.mark.parametrize("where", ["35.88,14.45", "36.2,27.95", "38.98,1.42", "36.14,-5.35"])
def test_small_islands_and_capes_that_matter_are_land(where, grid):
    assert hex_of(built(around=where, radius=20, grid=grid), where).surface == "land"


@pytest.mark.parametrize("grid", ["flat", "h3"])
@pytest.mark.parametrize(
    ("strait", "inland", "same_side", "other_side"),
    [("51,1.5", "London", "Canterbury", "Lille"), ("38.2,15.6", "Catania", "Messina", "Catanzaro")],
)
def test_nobody_walks_over_a_strait_and_no_road_crosses_water(
    strait, inland, same_side, other_side, grid
):
    atlas = built(around=strait, radius=120, grid=grid)
    part = connected_components(graph(atlas, "can_walk"), directed=False)[1]
    here, beside, beyond = (
        part[hex_of(atlas, town).name] for town in (inland, same_side, other_side)
    )
    assert here == beside != beyond
    water = [*atlas.fringes.query("surface != 'land'").geometry]
    wet = shapely.intersection(atlas.roads.geometry.values, shapely.union_all(water))
    assert shapely.length(wet).sum() < 1e-4 * shapely.length(atlas.roads.geometry.values).sum()


@pytest.mark.parametrize(
    "where", [(52, 18), (50, 42), (26, 82), (33, 117), (25, 112), (-27, 28), (11, 0), (-7, 34)]
)
def test_the_arable_lands_are_mostly_type_1(where):
    assert (near(*where).vegetation_type == 1).mean() > 0.6


@pytest.mark.parametrize(
    "where", [(24, 3), (25, 43), (41, 61), (0, 22), (0, 113), (-5, -65), (62, 105), (70, -105)]
)
def test_type_2_is_found_across_deserts_forests_and_the_north(where):
    assert (near(*where).vegetation_type == 2).mean() > 0.5


def test_siberia_has_tundra_north_of_its_taiga():
    north, taiga = near(73, 100).vegetation, near(60, 100).vegetation
    assert (north == "tundra").mean() > 0.8 and "grassland" not in set(north)
    assert (taiga == "evergreen_forest").mean() > 0.8


def test_the_nile_valley_is_arable():
    nile = land(built("Egypt")).query("river_points > 10 and lat > 25.5")
    assert (nile.vegetation_type == 1).mean() > 0.6


def test_every_vegetation_occurs():
    sahara = set(near(29, 5, 400).vegetation)
    assert {"semi_desert", "erg"} <= sahara
    others = [(27, 88), (22, 89), (0, 113), (73, 100), (60, 100), (72.5, -38), (61, 74), (28.5, 34)]
    assert sahara.union(*(near(*where).vegetation for where in others)) == set(VEGETATIONS)


def test_france_has_its_cities_and_no_suburbs():
    atlas = built("France")
    assert 0.08 <= land(atlas).habitation.isin(CTV).mean() <= 0.20
    towns = atlas.settlements[atlas.settlements.kind.isin(CTV)]
    assert {"Paris", "Lyon", "Marseille", "Bordeaux"} <= set(towns.name[towns.kind == "city"])
    gaps_m = shapely.distance(
        np.asarray(towns.geometry.values)[:, None], np.asarray(towns.geometry.values)
    )
    assert np.sort(gaps_m, axis=1)[:, 1].min() > 25_000
    assert (towns.population < towns.population_today).all()


@pytest.mark.parametrize("where", [(63, 105), (23, 5), (-25, 130)])
def test_the_wastes_are_mostly_wilderness(where):
    assert (near(*where, 400).habitation == "wilderness").mean() > 2 / 3


def test_one_setting_makes_the_world_emptier_or_fuller():
    few, usual, many = (
        geohex.build("Poland", rules={"towns": {"density": density}})
        .hexes.habitation.isin(CTV)
        .sum()
        for density in (0.5, 1, 2)
    )
    assert few < 0.75 * usual < 0.75**2 * many


def test_hamlets_stand_apart_and_sound_like_their_country():
    places = built("France").settlements
    points = np.asarray(places.geometry[~places.kind.isin(CTV)].values)
    pairs = shapely.STRtree(points).query(points, "dwithin", 2000)
    assert (pairs[0] != pairs[1]).sum() < 0.01 * len(points)
    polish, french = (
        built(place).settlements.query("kind == 'authority'").name for place in ("Poland", "France")
    )
    for letters, more, fewer in [("w|sz|cz|ł", polish, french), ("ou|é|au", french, polish)]:
        assert more.str.contains(letters).mean() > 3 * fewer.str.contains(letters).mean()


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_a_road_crosses_the_brenner(grid):
    atlas = built("Alps", grid=grid)
    steps = shortest_path(
        graph(atlas, "has_road"), directed=False, indices=hex_of(atlas, "Innsbruck").name
    )
    assert steps[hex_of(atlas, "Bolzano").name] <= 4
    assert atlas.roads.to_crs(4326).intersects(shapely.Point(11.5, 47).buffer(0.2)).any()
    high = land(atlas).query("vegetation == 'high_mountains'")
    has_pass = high.hex_id.isin(atlas.features.query("kind == 'pass'").hex_id)
    assert high[~has_pass].has_road.mean() < high[has_pass].has_road.mean() / 2
    assert high[~has_pass].has_road.mean() < 0.6 * land(atlas).has_road.mean()


def test_roads_form_one_network_with_loops_and_bridge_great_rivers_seldom():
    atlas = built("France")
    roads = graph(atlas, "has_road")
    towns = atlas.hexes.habitation.isin(CTV).to_numpy()
    part = connected_components(roads, directed=False)[1]
    assert np.bincount(part[towns]).max() > 0.85 * towns.sum()
    assert roads.nnz - (len(part) - len(set(part))) > 20
    assert atlas.hexes.is_crossroads.sum() > 10
    assert 0 < atlas.hexes.is_bridge.sum() < 0.2 * (atlas.hexes.river_points >= 6).sum()


def test_roads_give_up_on_a_town_far_out_in_the_waste():
    atlas = built("Egypt")
    assert hex_of(atlas, "Luxor").has_road and not hex_of(atlas, "Siwah").has_road


def test_northern_isles_are_not_taiga_and_mountains_have_conifers():
    assert "evergreen_forest" not in set(near(60.3, -1.3, 40).vegetation)
    assert (land(built("Alps")).vegetation == "evergreen_forest").mean() > 0.08
