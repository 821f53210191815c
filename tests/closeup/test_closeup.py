import json

import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import built, course, hex_of, land, write_dem
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.geo.grids.grid import tiling_from
from geohex.sources.earth.load import land_heights_m

GRIDS = pytest.mark.parametrize("grid", ["flat", "h3"])


def region(grid="flat"):
    return built(bbox=(5, 43, 11, 49), grid=grid)


def family(detail, parent):
    return detail.hexes[detail.hexes.parent_id == parent.hex_id]


def mean_ft(hexes):
    return hexes.query("surface == 'land'").elev_ft.mean()


def check_downhill(detail):
    hexes = detail.hexes.set_index("hex_id")
    flowing = hexes[(hexes.surface == "land") & hexes.flows_to.isin(hexes.index)]
    below = hexes.loc[flowing.flows_to]
    same = below.parent_id.to_numpy() == flowing.parent_id.to_numpy()
    assert (below.elev_ft.to_numpy() <= flowing.elev_ft.to_numpy())[same].all()
    for label in flowing.label.iloc[:: len(flowing) // 8 + 1]:
        course(detail, label)


@GRIDS
@settings(max_examples=4)
@given(st.integers(0, 10**6), st.integers(1, 2))
def test_the_detail_agrees_with_any_parent(grid, pick, levels):
    atlas = region(grid)
    parent = atlas.hexes.iloc[pick * 37 % len(atlas.hexes)]
    detail = geohex.zoom(atlas, parent.label, levels=levels)
    own = family(detail, parent)
    assert len(own) == (16 if grid == "flat" else 7) ** levels and detail.hexes.label.is_unique
    assert parent.geometry.difference(detail.hexes.union_all()).area < 1e-6 * parent.geometry.area
    assert detail.hexes.drop(own.index).intersects(parent.geometry).all()
    assert set(land(detail).source) <= {"dice"}
    if parent.surface == "land" and (own.surface == "land").any():
        assert mean_ft(own) == pytest.approx(parent.elev_ft, abs=1)
    check_downhill(detail)
    for layer, column in (("settlements", "name"), ("rapids", "drop_ft"), ("sites", "kind")):
        assert set(atlas[layer][column][atlas[layer].hex_id == parent.hex_id]) <= set(
            detail[layer][column]
        )
        assert detail[layer].hex_id.isin(detail.hexes.hex_id).all()
    for layer in ("rivers", "roads", "coast"):
        assert detail[layer].explode().is_simple.all()
    water = shapely.union_all(detail.fringes.query("surface != 'land'").geometry.values)
    assert not detail.settlements.within(water).any()


@pytest.mark.parametrize("town", ["Genoa", "Geneva"])
def test_neighbours_zoomed_apart_meet_exactly(town):
    atlas = region()
    home = hex_of(atlas, town)
    alone, together = (geohex.zoom(atlas, town, neighbours=wide) for wide in (False, True))
    again = together.hexes.set_index("hex_id").loc[alone.hexes.hex_id].reset_index()
    pd.testing.assert_frame_equal(alone.hexes, again)
    assert together.hexes.hex_id.is_unique
    assert (together.hexes.parent_id.value_counts() == 256).sum() == 7
    assert not together.hexes.union_all().interiors

    edge = alone.hexes.union_all().boundary
    met = 0
    for layer in ("rivers", "roads", "coast"):
        ends = shapely.get_parts(shapely.boundary(shapely.get_parts(alone[layer].geometry.values)))
        beyond = shapely.union_all(together[layer].geometry.values).difference(
            alone.hexes.union_all().buffer(0.01)
        )
        leaving = ends[shapely.dwithin(ends, edge, 0.001)]
        assert (shapely.distance(leaving, beyond) < 1).all(), layer
        met += len(leaving)
        # The parent's own lines cross its border at the same points.
        crossings = shapely.get_coordinates(
            shapely.intersection(atlas[layer].geometry.values, home.geometry.boundary)
        )
        if layer != "coast":
            assert (
                shapely.distance(
                    shapely.points(crossings), shapely.union_all(together[layer].geometry.values)
                )
                < 1
            ).all()
    assert met >= 4
    check_downhill(together)


def test_a_close_up_can_be_zoomed_again_down_to_5_m_cells():
    detail = built(around="Basel", radius=4, hex_miles=5.12 / 1.609344)
    label = hex_of(detail, "Basel").label
    for levels in (2, 2, 1):
        parent, detail = hex_of(detail, label), geohex.zoom(detail, label, levels=levels)
        assert mean_ft(family(detail, parent)) == pytest.approx(parent.elev_ft, abs=1)
        assert "Basel" in set(detail.settlements.name)
        label = hex_of(detail, "Basel").label
    assert tiling_from(detail.record.grid).hex_km == pytest.approx(0.005)
    assert label.count("-") == 5


def test_passing_places_are_rolled_by_cluster():
    detail = geohex.zoom(region(), "Bern", levels=3)
    passing = detail.settlements[detail.settlements.kind.isin(["camp", "steading"])].merge(
        family(detail, hex_of(region(), "Bern"))[["hex_id", "label"]]
    )
    assert passing.label.str.rpartition("-")[0].is_unique
    assert len(passing) / 256 == pytest.approx(0.3, abs=0.08)
    assert set(passing.kind) == {"camp", "steading"}


def test_a_dem_gives_what_it_resolves_and_dice_the_rest(tmp_path):
    lon, lat = np.meshgrid(
        8.2 + (np.arange(200) + 0.5) * 0.01, 49.2 - (np.arange(160) + 0.5) * 0.01
    )
    ripples_m = 40 * np.sin(40 * lon) * np.cos(47 * lat)
    dem = write_dem(
        tmp_path / "fine.tif",
        land_heights_m(lon, lat) + ripples_m,
        west=8.2,
        north=49.2,
        pixel=0.01,
    )
    wide = geohex.zoom(region(), "48.4,9.2", dem=dem)
    real, finer = wide.hexes, geohex.zoom(wide, "48.4,9.2", dem=dem).hexes
    assert (set(real.source), set(finer.source)) == ({"dem"}, {"dice"})
    for hexes in (real, finer):
        lon, lat = hexes.lon.to_numpy(), hexes.lat.to_numpy()
        above_m = hexes.elev_ft.to_numpy(float) * 0.3048 - land_heights_m(lon, lat)
        assert np.corrcoef(above_m, np.sin(40 * lon) * np.cos(47 * lat))[0, 1] > 0.9
    with pytest.raises(geohex.GeohexError, match="does not reach"):
        geohex.zoom(region(), "Genoa", dem=dem)


def test_the_command_writes_a_close_up_that_the_other_commands_read(cli, tmp_path):
    region().write(tmp_path / "a.gpkg")
    assert cli("zoom", "a.gpkg", "Genoa", "-o", "z.gpkg")[0] == 0
    facts = json.loads(cli("show", "z.gpkg", "Genoa", "--json")[1])
    assert facts["habitation"] == "city"
    for command in (
        ["show", facts["label"]],
        ["navigate", facts["label"]],
        ["render", "-o", "z.svg"],
        ["zoom", "Genoa", "-o", "zz.gpkg"],
    ):
        assert cli(command[0], "z.gpkg", *command[1:])[0] == 0
    for args, cause in (
        (["--levels", "6", "-o", "x.gpkg"], "limit"),
        (["-o", "a.gpkg"], "the atlas itself"),
    ):
        status, _, err = cli("zoom", "a.gpkg", "Genoa", *args)
        assert status == 2 and cause in err
    assert cli("rebuild", "z.gpkg")[0] == 2


@pytest.mark.parametrize("method", ["outline", "growth", "drop"])
def test_an_invented_world_builds_into_a_full_atlas(cli, method):
    assert (
        cli(
            "invent",
            "--method",
            method,
            "--size",
            350,
            "--latitude",
            -40,
            "--seed",
            2,
            "-o",
            "w.tif",
        )[0]
        == 0
    )
    assert cli("invent", "-o", "w.tif")[0] == 2
    atlas = geohex.build(dem="w.tif")
    hexes = land(atlas)
    assert not atlas.record.is_earth and abs(hexes.lat.mean() + 40) < 2
    west, south, east, north = atlas.coast.total_bounds
    assert max(east - west, north - south) / 1609.344 == pytest.approx(350, rel=0.12)
    assert hexes.elev_max_ft.max() > 4000 and hexes.elev_ft.min() < 300
    assert len(atlas.roads) and hexes.river_points.max() >= 2 and hexes.ac_count.sum() > 10
    for label in hexes.label.iloc[::7]:
        assert "sea" in course(atlas, label).iloc[-1][["surface", "shore"]].dropna().tolist()
    middle = hexes.iloc[len(hexes) // 2]
    assert len(family(geohex.zoom(atlas, middle.label), middle)) == 256
