"""What the party has seen never changes under them."""

import sqlite3

import pandas as pd
import pytest
import shapely
from atlases import CTV, append_rows, built
from geopandas import GeoDataFrame
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.model.changes import list_changes

REGION = "Lithuania"


def saved(folder):
    built(REGION).write(folder / "a.gpkg")
    return folder / "a.gpkg"


def draw(path, layer, shapes, **columns):
    append_rows(
        path, layer, GeoDataFrame(columns, geometry=list(shapes), crs=built(REGION).hexes.crs)
    )


def reveal(path, hexes):
    draw(path, "my_hexes", hexes.centroid, revealed=[True] * len(hexes))


def held(atlas, ids):
    """Return the places, sites and roads of some hexes."""
    rows = [
        pd.DataFrame(atlas[name][atlas[name].hex_id.isin(ids)]).drop(columns="geometry").astype(str)
        for name in ("settlements", "sites")
    ]
    roads = atlas.borders.query("has_road and (hex_id in @ids or neighbour_id in @ids)")
    return [
        sorted(map(tuple, t.fillna("").to_numpy()))
        for t in (*rows, roads[["hex_id", "neighbour_id"]])
    ]


def dead_ends(atlas):
    """Return the hexes away from the edge where a road stops, with no town."""
    roads, hexes = atlas.borders.query("has_road"), atlas.hexes.set_index("hex_id")
    count = pd.concat([roads.hex_id, roads.neighbour_id]).value_counts()
    inner = hexes[~hexes.intersects(hexes.union_all().exterior)]
    return set(inner.index[~inner.habitation.isin(CTV)]) & set(count.index[count == 1])


@settings(max_examples=4)
@given(random=st.randoms(use_true_random=True))
def test_no_edit_or_rule_changes_a_seen_hex(tmp_path_factory, random):
    path, old = saved(tmp_path_factory.mktemp("seen")), built(REGION)
    land = old.hexes.query("land_fraction == 1").sample(frac=1, random_state=random.randrange(999))
    seen, founded, dug = land[:45], land[45:53], land[53:57]
    reveal(path, seen)
    assert list_changes(old, geohex.rebuild(path)) == {}
    draw(path, "my_places", founded.centroid, population=[30_000] * len(founded))
    draw(path, "my_places", dug.centroid, kind=["dungeon"] * len(dug))
    rules = {"towns": {"density": random.choice([0.3, 1, 2])}, "wilds": {"lair_chance": 0.9}}
    new = geohex.rebuild(path, rules=rules, grow=random.choice([0, 20]))
    ids, known = list(seen.hex_id), set(old.hexes.hex_id)
    *places, roads = held(new, ids)
    assert [*places, [road for road in roads if known >= set(road)]] == held(old, ids)
    assert len(list_changes(old, new)) > 8
    assert dead_ends(new) <= dead_ends(old)
    assert new.rivers.reach_id.is_unique


def test_a_visited_dungeon_outlasts_a_new_one_beside_it(cli, tmp_path):
    path, old = saved(tmp_path), built(REGION)
    dungeon = old.sites.query("kind == 'dungeon'").iloc[0]
    home = old.hexes[old.hexes.hex_id == dungeon.hex_id]
    beside = old.hexes[old.hexes.touches(home.geometry.iloc[0])].query("land_fraction == 1")[:1]
    draw(path, "my_places", beside.centroid, kind=["dungeon"], name=["The Pit"])
    listed = cli("rebuild", path, "--dry-run")[1]
    assert f"loses {dungeon['name']} (dungeon)" in listed and "gains The Pit (dungeon)" in listed
    reveal(path, home)
    assert {dungeon["name"], "The Pit"} <= set(geohex.rebuild(path).sites.name)
    draw(path, "my_places", home.centroid, kind=["dungeon"], remove=[True])
    assert dungeon["name"] not in set(geohex.rebuild(path).sites.name)


@pytest.mark.parametrize("layer", ["my_places", "my_roads"])
def test_an_edit_in_a_seen_hex_can_be_made_and_taken_back(tmp_path, layer):
    path, old = saved(tmp_path), built(REGION)
    empty = old.hexes.query("land_fraction == 1 and not has_road and habitation not in @CTV")
    pair = next(
        p
        for h in empty.geometry
        if len(p := empty[empty.intersects(h)][:2]) == 2 and p.union_all().geom_type == "Polygon"
    )
    reveal(path, pair)
    if layer == "my_places":
        draw(path, layer, pair.centroid[:1], name=["Newholm"])
    else:
        draw(path, layer, [shapely.LineString(list(pair.centroid))])
    geohex.rebuild(path).write(path)
    ids = list(pair.hex_id)
    assert held(geohex.open(path), ids) != held(old, ids)
    with sqlite3.connect(path) as db:
        db.execute(f"DELETE FROM {layer}")
    db.close()
    new = geohex.rebuild(path)
    assert "Newholm" not in set(new.settlements.name)
    assert layer == "my_places" or held(new, ids) == held(old, ids)


def test_a_seen_river_at_the_edge_runs_on_when_the_map_grows(tmp_path):
    path, old = saved(tmp_path), built(REGION)
    reveal(path, old.hexes[old.hexes.intersects(old.hexes.union_all().boundary)])
    seen = geohex.rebuild(path, grow=20)
    (other := tmp_path / "other").mkdir()
    unseen = geohex.rebuild(saved(other), grow=20)
    lengths = [x.rivers.length.set_axis(x.rivers.reach_id).sort_index() for x in (seen, unseen)]
    assert lengths[0].equals(lengths[1])
