"""A close-up draws towns at their size, rivers at their width, and hamlets with fields and lanes."""

import pytest
import shapely
from atlases import built, hex_of, inner, land

import geohex
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.print.maps import single_sheet


@pytest.fixture(scope="module")
def bavaria():
    return built("Bavaria", year=1500)


def lettered(atlas):
    return set(single_sheet(chart_of(inner(atlas)), "Terrain")[1])


def plan_of(detail, *kinds):
    return detail.plans[detail.plans.kind.isin(kinds)].union_all()


def test_a_river_town_is_as_large_as_its_people_and_its_river_as_wide_as_it_is(bavaria):
    wide = geohex.zoom(bavaria, "Regensburg")
    town = wide.settlements.query("name == 'Regensburg'").iloc[0]
    assert town.drawn_as == "plan"
    assert plan_of(wide, "streets").area / 1e4 == pytest.approx(town.population / 120, rel=0.15)

    near = geohex.zoom(wide, "Regensburg")
    assert {"houses", "wall", "harbour", "wide_river"} <= set(near.plans.kind)
    river, hexagon = plan_of(near, "wide_river"), near.outline.geometry.iloc[-1]
    danube = near.rivers[near.rivers.name == "Danube"]
    width_m = river.area / danube.intersection(hexagon).length.sum()
    assert width_m == pytest.approx(danube.width_yd.mean() * 0.9144, rel=0.25)
    assert plan_of(near, "houses", "field", "fallow").intersection(river).area < 1
    # Roads cross the river, but do not run along in it.
    assert near.roads.intersection(river).length.sum() < 2.5 * width_m * len(near.roads)
    assert near.roads.intersects(plan_of(near, "streets")).any()
    assert not near.settlements.query("kind in ('camp', 'steading')").within(river).any()


def test_hamlets_have_fields_lanes_and_names_and_a_dungeon_its_name(bavaria):
    hexes = land(bavaria)
    busy = hexes[hexes.has_road].sort_values("ac_count").iloc[-1]
    detail = geohex.zoom(bavaria, busy.label)
    hamlets = detail.settlements.query("kind == 'authority'")
    assert len(hamlets) > 1 and hamlets.dwithin(plan_of(detail, "field", "fallow"), 600).all()
    ways = shapely.union_all([*detail.roads.geometry, *detail.lanes.geometry])
    assert len(detail.lanes) and hamlets.dwithin(ways, 250).all()

    dungeon = bavaria.sites.query("kind == 'dungeon'").iloc[0]
    for names, atlas in (
        (hamlets.name, detail),
        ([dungeon["name"]], geohex.zoom(bavaria, dungeon["name"], levels=1)),
    ):
        assert set(names) <= lettered(atlas)


def test_it_is_drawn_as_the_true_hexagon_even_at_the_edge_of_the_map(bavaria):
    edge = bavaria.hexes.iloc[0]
    chart = chart_of(inner(geohex.zoom(bavaria, edge.label)))
    (outline,) = chart.outline
    assert outline.area * chart.hex_m**2 == pytest.approx(edge.geometry.area, rel=1e-3)
    assert outline.convex_hull.area == pytest.approx(outline.area, rel=1e-3)
    assert hex_of(bavaria, edge.label).hex_id in set(chart.atlas.hexes.parent_id)
