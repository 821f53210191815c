"""Water is one network: on Earth, on a DEM and off Earth."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import built, course, hex_of, island_m, land, write_dem

import geohex

ALPS_DEM = Path(__file__).parents[2] / "sample_dem" / "alps.tif"
WORLDS = {
    "the Alps": {"place": "Alps"},
    "lakes": {"bbox": (23, 60, 31, 64)},
    "a desert": {"bbox": (5, 31, 11, 36)},
    "across 180°": {"bbox": (174, 63, -176, 68), "grid": "h3"},
    "a DEM": {"dem": ALPS_DEM, "bbox": (7, 45, 12, 48)},
    "another world": {"dem": ALPS_DEM, "no_earth": True, "sea_level": 200},
}


@cache
def rough_island(folder, seed):
    from scipy.ndimage import gaussian_filter

    noise = gaussian_filter(np.random.default_rng(seed).normal(size=(240, 240)), 5)
    path = write_dem(folder / f"{seed}.tif", island_m() + 90 * noise / noise.std())
    return geohex.build(dem=path, no_earth=True, hex_miles=10, seed=seed)


@pytest.fixture(params=[*WORLDS, 1, 2])
def atlas(request, tmp_path_factory):
    if request.param in WORLDS:
        return built(**WORLDS[request.param])
    return rough_island(tmp_path_factory.getbasetemp(), request.param)


def ends_of(rivers):
    lines = shapely.get_parts(rivers.geometry.to_numpy())
    assert len(lines) == len(rivers)
    return shapely.get_point(lines, 0), shapely.get_point(lines, -1)


def metre(atlas):
    return 1e-5 if atlas.hexes.crs.is_geographic else 1


def test_each_reach_ends_where_the_next_begins_or_in_the_lake_that_it_leaves(atlas):
    rivers, near = atlas.rivers, metre(atlas)
    starts, ends = ends_of(rivers)
    onward = pd.Index(rivers.reach_id).get_indexer(rivers.next_id)
    assert rivers.reach_id.is_unique and rivers.hex_id.isin(atlas.hexes.hex_id).all()
    assert ((onward >= 0) == rivers.next_id.notna()).all() and (onward >= 0).mean() > 0.5
    ends, starts = ends[onward >= 0], starts[onward[onward >= 0]]
    apart = ~shapely.dwithin(ends, starts, near)
    if atlas.hexes.crs.is_geographic:
        apart &= np.abs(shapely.get_x(ends)) < 180 - near
    # Lakes may touch, and the map's edge may cut one in two.
    lakes = shapely.buffer(atlas.lakes.geometry.to_numpy(), near)
    waters = np.append(shapely.get_parts(shapely.union_all(lakes)), lakes)[:, None]
    shared = shapely.intersects(waters, ends[apart]) & shapely.intersects(waters, starts[apart])
    assert shared.any(axis=0).all()
    for _ in range(len(rivers).bit_length()):
        onward = np.where(onward < 0, -1, onward[onward])
    assert (onward < 0).all(), "a river runs in a circle"


def test_water_ends_only_at_the_sea_a_sink_or_the_edge(atlas):
    hexes, last = atlas.hexes, atlas.rivers[atlas.rivers.next_id.isna()]
    ends, near = ends_of(last)[1], metre(atlas)
    at_edge = shapely.dwithin(
        ends, shapely.union_all(shapely.buffer(hexes.geometry.to_numpy(), near)).boundary, 10 * near
    )
    coast = shapely.union_all([*atlas.coast.geometry, *atlas.lakes.geometry])
    sea = shapely.union_all([*hexes.geometry[hexes.surface == "sea"], coast])
    at_sea = shapely.dwithin(ends, sea, 3000 * near)
    # A wadi may die away in a hex that another leaves.
    in_sink = last.hex_id.isin(hexes.hex_id[hexes.flows_to.isna()]) | last.is_wadi
    assert last[~(at_edge | at_sea | in_sink.to_numpy(bool))].empty


def test_no_river_or_rapids_lie_in_a_lake(atlas):
    lakes = shapely.union_all(shapely.buffer(atlas.lakes.geometry.to_numpy(), -metre(atlas)))
    assert not atlas.rivers.intersects(lakes).any()
    assert not atlas.rapids.intersects(lakes).any()


def test_rapids_stand_on_a_drawn_river(atlas):
    on_river = atlas.rivers.sindex.query(atlas.rapids.geometry, "dwithin", distance=metre(atlas))[0]
    assert len(set(on_river)) == len(atlas.rapids)


def test_downstream_a_river_only_grows_and_falls(atlas):
    rivers = atlas.rivers.set_index("reach_id")
    above = rivers[rivers.next_id.notna()]
    below = rivers.loc[above.next_id].set_axis(above.index)
    is_joined = shapely.dwithin(ends_of(above)[1], ends_of(below)[0], metre(atlas))
    above, below = above[is_joined], below[is_joined]
    assert (rivers.upper_ft >= rivers.lower_ft).all()
    assert ((above.lower_ft - below.upper_ft).abs() <= 1).all()
    for column in ("drained_km2", "stream_order"):
        assert (below[column] >= above[column]).all()


def test_drainage_points_and_basins_agree_with_the_rivers(atlas):
    points, rivers = atlas.drainage_points, atlas.rivers
    starts, ends = (shapely.STRtree(at) for at in ends_of(rivers))
    leaving, arriving = (
        np.bincount(tree.query(points.geometry, "dwithin", metre(atlas))[0], minlength=len(points))
        for tree in (starts, ends)
    )
    is_source, is_meeting = (
        (points.kind == "source").to_numpy(),
        (points.kind == "confluence").to_numpy(),
    )
    assert is_source.any() and is_meeting.any()
    assert (leaving[is_source | is_meeting] >= 1).all() and (arriving[~is_source] >= 1).all()
    assert (arriving[is_meeting] >= 2).mean() > 0.9 and (arriving[is_source] == 0).mean() > 0.95
    drained = atlas.hexes.dropna(subset="basin")
    areas = (
        pd.Series(shapely.area(drained.geometry.to_numpy())).groupby(drained.basin.to_numpy()).sum()
    )
    assert shapely.area(atlas.basins.geometry.to_numpy()) == pytest.approx(
        areas[atlas.basins.basin], rel=1e-4
    )
    assert len(areas) == len(atlas.basins)


def test_basin_never_changes_along_flows_to(atlas):
    basin = atlas.hexes.set_index("hex_id").basin
    above = atlas.hexes[atlas.hexes.flows_to.isin(basin.dropna().index)]
    assert len(above) > 20 and (above.basin == basin[above.flows_to].to_numpy()).all()


def test_a_spilling_lake_is_never_below_the_lake_that_it_feeds(atlas):
    rivers, lakes = atlas.rivers, atlas.lakes[~atlas.lakes.is_seasonal]
    onward = pd.Index(rivers.reach_id).get_indexer(rivers.next_id)
    level_ft = np.full(len(rivers), np.nan)
    lake, reach = shapely.STRtree(ends_of(rivers)[1]).query(
        lakes.geometry.to_numpy(), "dwithin", metre(atlas)
    )
    level_ft[reach] = lakes.surface_ft.to_numpy(float)[lake]
    below = onward.copy()
    while (below >= 0).any():
        assert not (level_ft < np.where(below >= 0, level_ft[below], np.nan)).any()
        below = np.where(below < 0, -1, onward[below])


@pytest.mark.parametrize(
    ("lake", "outflow", "surface_ft"),
    [("Lago di Garda", "Mincio", 213), ("Lake Geneva", "Rhône", 1220), ("Bodensee", "Rhine", 1296)],
)
def test_a_lake_has_its_true_level_and_one_way_out(lake, outflow, surface_ft):
    atlas = built("Alps")
    row = atlas.lakes.set_index("name").loc[lake]
    starts, ends = (shapely.dwithin(points, row.geometry, 1) for points in ends_of(atlas.rivers))
    assert set(atlas.rivers.name[starts].fillna("")) == {outflow}
    assert ends.any() and atlas.rivers.next_id[ends].notna().all()
    assert row.surface_ft == pytest.approx(surface_ft, abs=5)


def test_below_a_meeting_a_river_has_its_own_name():
    names = course(built(bbox=(15, 45, 19.5, 47.2)), "Graz").river_name.dropna().unique()
    assert names.tolist() == ["Mur", "Drava", "Danube"]


@pytest.mark.parametrize(
    ("bbox", "least_points", "mouths"),
    [((29.5, 29.5, 32.5, 32), 9, 2), ((3.5, 51.3, 7, 53), 6, 2), ((28, 44.5, 30, 45.8), 7, 3)],
)
def test_a_delta_has_several_arms(bbox, least_points, mouths):
    rivers, lakes = built(bbox=bbox).rivers, built(bbox=bbox).lakes  # An arm may cross a lake.
    large = rivers[rivers.points >= least_points]
    water = shapely.union_all([*large.buffer(300), *lakes.geometry])
    joined = max(shapely.get_parts(water), key=lambda part: large.intersects(part).sum())
    assert large.next_id[large.intersects(joined)].isna().sum() >= mouths


def test_no_creek_runs_on_the_ice_sheet():
    atlas = built(around="-90,0", radius=100, grid="flat")
    assert (atlas.hexes.river_points == 0).all() and atlas.rivers.empty
    assert "No stream runs on the ice." in geohex.show(atlas, "-90,0")["key"]["Lasting"]


def test_a_wadi_says_nothing_of_boats_in_its_rapids():
    atlas = built("Ahaggar")
    rough = land(atlas).query("is_wadi and rapids == 'rapids'")
    assert atlas.rapids.passes[atlas.rapids.hex_id.isin(rough.hex_id)].isna().all()
    assert "under 20 ft" not in " ".join(geohex.show(atlas, rough.label.iloc[0])["key"]["Lasting"])


@pytest.mark.parametrize(
    ("falls", "position", "rapids"),
    [
        ("Rhine Falls", "47.678,8.615", "impassable"),
        ("Niagara Falls", "43.08,-79.07", "impassable"),
        ("Iron Gates", "44.67,22.53", "rapids"),
        ("St Anthony Falls", "44.98,-93.26", "impassable"),
        ("Iguazú Falls", "-25.69,-54.44", "impassable"),
    ],
)
def test_known_falls_overrule_the_drop(falls, position, rapids):
    atlas = built(around=position, radius=30)
    (closed,) = atlas.hexes[atlas.hexes.rapids_evidence == falls].itertuples()
    assert closed.rapids == rapids and closed.navigation in ("none", "rowboats")
    assert closed.geometry.distance(hex_of(atlas, position).geometry) < 1
    assert falls in " ".join(geohex.show(atlas, closed.label)["key"]["Lasting"])


def test_falls_on_a_tributary_leave_the_great_river_open():
    hexes = built(around="Quebec, Canada", radius=30).hexes
    assert hexes.rapids_evidence[hexes.river_points > 8].isna().all()
