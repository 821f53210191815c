"""What holds in every atlas, on both grids."""

import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import CTV, built, island_m, land, write_dem
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.geo.grids.grid import tiling_from
from geohex.model.schema import LAYERS
from geohex.sources.earth.load import land_heights_m

GRIDS = pytest.mark.parametrize("grid", ["flat", "h3"])
# Land, so that any box round one of them is an atlas.
ANCHORS = [
    (46, 9),
    (38, 23),
    (61, 7),
    (30, 31),
    (27, 86),
    (-3, -60),
    (45, -84),
    (-29, 137),
    (66, 179),
    (-2, 33),
]


def check_water(atlas):
    hexes, tiling = atlas.hexes.set_index("hex_id"), tiling_from(atlas.record.grid)
    flowing = hexes[hexes.flows_to.notna()]
    around = tiling.neighbours(tiling.keys_of(flowing.index.to_numpy()))
    assert (around == tiling.keys_of(flowing.flows_to.to_numpy())[:, None]).any(axis=1).all()
    below = hexes.reindex(flowing.flows_to)
    for column in ("river_points", "drained_km2"):
        assert not (
            below[column].to_numpy(float, na_value=np.nan)
            < flowing[column].to_numpy(float, na_value=np.nan)
        ).any()
    front = set(hexes.index)
    for _ in range(len(hexes) + 1):
        front = set(hexes.flows_to.reindex(list(front)).dropna())
        if not front:
            break
    assert not front, "water flows in a circle"
    assert (land(atlas).query("vegetation != 'snowfield'").river_points >= 1).all()
    assert (land(atlas).drop_ft >= 0).all()
    assert atlas.rivers.reach_id.is_unique
    assert atlas.rapids.hex_id.isin(hexes.index[hexes.basin.notna()]).all()


def check_people(atlas):
    hexes, places = atlas.hexes.set_index("hex_id"), atlas.settlements
    homes = hexes.loc[places.hex_id]
    assert (homes.surface == "land").all()
    assert (homes.vegetation_type < 3).all()
    assert (hexes.habitation[hexes.vegetation_type == 3] == "wilderness").all()
    assert hexes.habitation[hexes.surface != "land"].isna().all()
    assert places.hex_id[places.kind.isin(CTV)].is_unique
    assert shapely.dwithin(homes.geometry.values, places.geometry.values, 1e-3).all()
    water = atlas.fringes[atlas.fringes.surface != "land"]
    assert not water.sindex.query(places.geometry, "within").size
    count = places[~places.kind.isin(CTV)].groupby("hex_id").size()
    assert (land(atlas).set_index("hex_id").ac_count.sub(count, fill_value=0) == 0).all()
    assert not (hexes.is_crossroads & hexes.habitation.isin(CTV)).any()
    assert hexes.has_road[hexes.is_crossroads | hexes.is_bridge | hexes.is_pass].all()
    assert (hexes.river_points[hexes.is_bridge] >= 6).all()


def check_shapes(atlas):
    for name, layer in LAYERS.items():
        if layer.geometry and name in atlas.layers:
            assert atlas[name].is_valid.all(), name
            assert not atlas[name].is_empty.any(), name


def assert_same_hexes(small, large):
    mine = small.hexes.drop(columns=["label", "geometry"]).set_index("hex_id")
    pd.testing.assert_frame_equal(
        mine, large.hexes.set_index("hex_id").loc[mine.index, mine.columns]
    )
    ours, theirs = (
        atlas.settlements[atlas.settlements.hex_id.isin(mine.index)].reset_index(drop=True)
        for atlas in (small, large)
    )
    pd.testing.assert_frame_equal(ours.drop(columns="geometry"), theirs.drop(columns="geometry"))
    assert shapely.equals_exact(ours.geometry.values, theirs.geometry.values, 1e-6).all()


@GRIDS
@settings(max_examples=5)
@given(
    st.sampled_from(ANCHORS),
    st.floats(0.3, 3),
    st.integers(0, 9),
    st.sampled_from([None, "generate"]),
)
def test_any_region_is_sound_and_unchanged_in_a_larger_one(grid, anchor, half_deg, seed, places):
    lat, lon = anchor
    small, large = (
        geohex.build(
            bbox=(lon - r, lat - r, lon + r, lat + r),
            origin=anchor,
            grid=grid,
            seed=seed,
            places=places,
        )
        for r in (half_deg, half_deg + 4)
    )
    for check in (check_water, check_people, check_shapes):
        check(large)
    assert_same_hexes(small, large)


@GRIDS
def test_another_world_is_sound_and_unchanged_in_a_larger_region(grid, tmp_path):
    options = {
        "dem": write_dem(tmp_path / "isle.tif", island_m()),
        "no_earth": True,
        "grid": grid,
        "origin": (44, 12),
    }
    whole = geohex.build(**options)
    for check in (check_water, check_people, check_shapes):
        check(whole)
    assert_same_hexes(geohex.build(bbox=(12, 43, 13, 44), **options), whole)


@GRIDS
def test_a_fine_dem_on_earth_is_sound_and_unchanged_in_a_larger_region(grid, tmp_path):
    lon, lat = np.meshgrid(7 + (np.arange(250) + 0.5) * 0.02, 48 - (np.arange(220) + 0.5) * 0.02)
    height_m = np.nan_to_num(land_heights_m(lon, lat)) * (
        1 + 0.1 * np.sin(40 * lon) * np.cos(47 * lat)
    )
    options = {
        "dem": write_dem(tmp_path / "fine.tif", height_m, west=7, north=48),
        "grid": grid,
        "origin": (46, 9),
    }
    whole = geohex.build(**options)
    for check in (check_water, check_people, check_shapes):
        check(whole)
    assert {"Po", "Rhine"} <= set(whole.rivers.name.dropna())
    assert_same_hexes(geohex.build(bbox=(9, 45, 10, 46), **options), whole)


@pytest.mark.parametrize(
    "options",
    [
        {"hex_miles": 3},
        {"hex_miles": 100},
        {"grid": "h3", "h3_res": 5},
        {"grid": "h3", "h3_res": 2},
    ],
)
def test_other_hex_sizes_are_sound(options):
    atlas = geohex.build(around="Genoa", radius=60, **options)
    for check in (check_water, check_people, check_shapes):
        check(atlas)


@GRIDS
def test_the_same_input_gives_the_same_rows_and_another_seed_other_hamlets(grid):
    first, again = built("Scotland", grid=grid), geohex.build("Scotland", grid=grid)
    for name in first.layers:
        pd.testing.assert_frame_equal(first[name], again[name])
    other = geohex.build("Scotland", grid=grid, seed=1)
    assert not first.hexes.ac_count.equals(other.hexes.ac_count)
    assert first.hexes.ac_chance.equals(other.hexes.ac_chance)


def test_scattered_folk_live_next_to_settled_hexes():
    atlas = built("Scotland", grid="flat")
    hexes, tiling = atlas.hexes, tiling_from(atlas.record.grid)
    keys = tiling.keys_of(hexes.hex_id.to_numpy())
    around = tiling.neighbours(keys)
    beside = np.isin(around, keys[hexes.habitation.isin([*CTV, "authority"])]).any(axis=1)
    empty = (
        np.isin(around, keys).all(axis=1)
        & hexes.habitation.isin(["scattered", "wilderness"])
        & (hexes.vegetation_type < 3).fillna(False)
    )
    assert ((hexes.habitation[empty] == "scattered") == beside[empty]).all()
    assert hexes.habitation[empty].nunique() == 2


@GRIDS
def test_lakes_that_touch_or_fill_a_hex_leave_no_false_land(grid):
    atlas = geohex.build(bbox=(-85, 43, -78, 46.5), grid=grid)
    for check in (check_water, check_people, check_shapes):
        check(atlas)


def test_samples_on_the_central_meridian_do_not_depend_on_the_window():
    small, large = (geohex.build(around="56.9,93.2", radius=r, origin=(57, 93)) for r in (100, 330))
    assert_same_hexes(small, large)
