"""Qhexes, resources, dungeons and lairs, and the cities' year."""

import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import append_rows, built, hex_of, land
from geopandas import GeoDataFrame
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex


def check_cover(atlas):
    cells, fringes = atlas.qhexes.geometry.to_numpy(), atlas.fringes
    whole = shapely.union_all(cells)
    assert shapely.is_valid(cells).all()
    assert shapely.area(cells).sum() == pytest.approx(whole.area, rel=1e-9)
    dry = land(atlas).union_all().difference(fringes[fringes.surface != "land"].union_all())
    assert dry.difference(whole).area < 1e-6 * dry.area
    xy, cell = shapely.get_coordinates(cells, return_index=True)
    corners = np.unique(np.column_stack([xy, cell]), axis=0)[:, :2]
    assert np.unique(corners, axis=0, return_counts=True)[1].max() <= 3


@pytest.mark.parametrize("grid", ["flat", "h3"])
@settings(max_examples=2)
@given(st.sampled_from([(44, 8), (60, 6), (-2, 33), (67, 179.5)]), st.integers(0, 9))
def test_the_layers_are_sound_and_unchanged_in_a_larger_region(grid, anchor, seed):
    lat, lon = anchor
    small, large = (
        geohex.build(bbox=(lon - r, lat - r, lon + r, lat + r), origin=anchor, grid=grid, seed=seed)
        for r in (0.8, 2.5)
    )
    check_cover(large)
    for name in ("qhexes", "resources", "sites"):
        ours, theirs = (
            atlas[name][atlas[name].hex_id.isin(small.hexes.hex_id)].reset_index(drop=True)
            for atlas in (small, large)
        )
        pd.testing.assert_frame_equal(*(x.drop(columns="geometry") for x in (ours, theirs)))
        shapes = (shapely.normalize(x.geometry.to_numpy()) for x in (ours, theirs))
        assert shapely.equals_exact(*shapes, 1e-6).all()


def test_a_place_has_the_same_cells_on_another_origin():
    ours, theirs = (built(place).qhexes.set_index("qhex_id") for place in ("Alps", "France"))
    shared = ours.index.intersection(theirs.index)
    assert len(shared) > 500
    assert ours.level[shared].equals(theirs.level[shared])
    moved = ours.geometry[shared].to_crs(theirs.crs).hausdorff_distance(theirs.geometry[shared])
    assert moved.quantile(0.95) < 1


def test_open_cells_are_ten_miles_across_and_hard_ground_is_cut():
    cells = built("Alps").qhexes
    square_miles = (cells.area / 1609.344**2).groupby(cells.level).median()
    assert square_miles.tolist() == pytest.approx([87, 43, 29], rel=0.1)
    is_high = cells.vegetation.isin(["high_mountains", "snowfield", "tundra"])
    assert cells.level[is_high].mean() > 2 > 1.4 > built("France").qhexes.level.median()


def test_a_large_atlas_has_qhexes_only_for_a_named_province():
    options = {"rules": {"qhexes": {"max_square_miles": 9000}}}
    whole = geohex.build("Switzerland", **options)
    assert "qhexes" not in whole.layers
    assert "`qhexes`" in " ".join(whole.record.notes)
    part = geohex.build("Switzerland", qhexes="Ticino", **options)
    assert hex_of(part, "Lugano").hex_id in set(part.qhexes.hex_id)
    assert hex_of(part, "Basel").hex_id not in set(part.qhexes.hex_id)
    assert geohex.route(part, "Lugano", "Basel")["qhexes"] > 12


def test_the_wilds_hold_lairs_and_other_peoples_and_the_gaps_dungeons():
    atlas = built(bbox=(60, 58, 72, 64))
    sites, hexes = atlas.sites, atlas.hexes.set_index("hex_id")
    assert set(sites.kind[sites.is_secret]) == {"lair", "enclave"}
    assert (hexes.habitation[sites.hex_id[sites.is_secret]] == "wilderness").all()
    assert (hexes.vegetation_type[sites.hex_id[sites.kind == "enclave"]] < 3).all()
    france = built("France")
    dungeons = france.sites[france.sites.kind == "dungeon"]
    assert len(dungeons) > 3
    assert dungeons[["name", "size", "form", "rumour"]].notna().all(axis=None)
    cities = france.settlements[france.settlements.kind == "city"].union_all()
    assert dungeons.distance(cities).median() > land(france).centroid.distance(cities).median()


def test_a_dungeon_of_yours_repels_or_draws_invented_towns(tmp_path):
    path, atlas = tmp_path / "a.gpkg", geohex.build(around="Orléans", radius=90, places="generate")
    atlas.write(path)
    town = atlas.settlements.nlargest(1, "population").geometry
    pit = GeoDataFrame({"kind": ["dungeon"], "name": ["The Pit"]}, geometry=town.values)
    append_rows(path, "my_places", pit)

    def largest_near(rebuilt):
        assert "The Pit" in set(rebuilt.sites.name.dropna())
        near = rebuilt.settlements[rebuilt.settlements.distance(town.iloc[0]) < 50_000]
        return max(near.population, default=0)

    drawn = geohex.rebuild(path, rules={"wilds": {"dungeon_pull": 4}})
    assert largest_near(geohex.rebuild(path)) < 800 < 10_000 < largest_near(drawn)


def test_resources_lie_where_the_ground_allows():
    france = built("France")
    on_map = france.resources[france.resources.hex_id.isin(france.hexes.hex_id)]
    plot, cell = france.qhexes.sindex.query(on_map.geometry, "within")
    is_grain = on_map.kind.to_numpy()[plot] == "grain"
    assert is_grain.sum() == (on_map.kind == "grain").sum()
    assert np.bincount(cell[is_grain]).max() == 4
    assert (france.qhexes.level.iloc[cell[is_grain]] < 3).all()
    assert set(on_map.kind) == {"grain", "fishery", "transhumance"}


def test_in_peace_most_cities_are_fed():
    france = built("France")
    cities = france.settlements.hex_id[france.settlements.kind == "city"]
    years = [geohex.economy(france, city)["years"][0] for city in cities]
    assert np.mean([min(s["score"] for s in year["seasons"]) >= 2 for year in years]) > 0.7


def test_marks_last_through_a_rebuild_and_a_razed_hinterland_brings_famine(tmp_path):
    path = tmp_path / "a.gpkg"
    geohex.build(around="Paris", radius=60).write(path)

    def play(**marks):
        told = geohex.economy(geohex.open(path), "Paris", **marks)
        return told, told["years"][0]

    peace, harried = play()[1], play(disrupt=["grain"])[1]
    assert 0 < harried["tax"] < peace["tax"]
    play(raze=["all"])
    geohex.rebuild(path, grow=20).write(path)
    told, year = play()
    assert ({s["grade"] for s in year["seasons"]}, year["tax"]) == ({"famine"}, 0)
    assert told["refugees"] == sum(group["people"] for group in told["resources"]) / 2
    assert play(restore=["all"])[1] == peace
