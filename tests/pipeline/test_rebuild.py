"""Edits, and an atlas that grows with the campaign."""

import pandas as pd
import pytest
import shapely
from atlases import CTV, append_rows, built, hex_of
from geopandas import GeoDataFrame

import geohex
from geohex.model.changes import list_changes


@pytest.fixture
def path(tmp_path):
    built("Poland").write(tmp_path / "a.gpkg")
    return tmp_path / "a.gpkg"


def draw(path, layer, shape, **columns):
    append_rows(
        path,
        layer,
        GeoDataFrame(
            {k: [v] for k, v in columns.items()}, geometry=[shape], crs=built("Poland").hexes.crs
        ),
    )


def place(name):
    return built("Poland").settlements.query("name == @name").geometry.iloc[0]


def hamlets(atlas, hex_id):
    rows = atlas.settlements.query("hex_id == @hex_id")
    return pd.DataFrame(rows.drop(columns="geometry")).reset_index(drop=True)


def settled():
    return built("Poland").hexes.query("ac_count >= 3").iloc[10]


def test_without_edits_a_rebuild_changes_nothing(path):
    assert list_changes(geohex.open(path), geohex.rebuild(path)) == {}


def test_a_new_town_gathers_hamlets_and_far_hexes_stay(cli, path):
    old = built("Poland").hexes
    site = old.query(
        "surface == 'land' and vegetation_type == 1 and ctv_distance >= 3 and ac_count == 0"
    ).iloc[0]
    draw(path, "my_places", site.geometry.centroid, name="Newholm", population=20_000)
    before = path.read_bytes()
    assert f"{site.label}: gains Newholm (city, 20,000)" in cli("rebuild", path, "--dry-run")[1]
    assert path.read_bytes() == before
    assert cli("rebuild", path)[0] == 0
    atlas = geohex.open(path)
    new, miles = (
        atlas.hexes.reset_index(drop=True),
        old.centroid.distance(site.geometry.centroid) / 1609.344,
    )
    assert hex_of(atlas, "Newholm").has_road
    assert new.ac_chance[miles.between(1, 21)].sum() > old.ac_chance[miles.between(1, 21)].sum()
    changed = old.label.isin(list(list_changes(built("Poland"), atlas)))
    assert miles[changed].max() < 200
    assert len(atlas["my_places"]) == 1


def test_towns_are_renamed_resized_and_removed(path):
    draw(path, "my_places", place("Warsaw"), name="Varsovia")
    draw(path, "my_places", place("Kraków"), population=900)
    draw(path, "my_places", place("Poznań"), remove=True)
    atlas = geohex.rebuild(path)
    towns = atlas.settlements[atlas.settlements.kind.isin(CTV)].set_index("name")
    assert towns.kind["Varsovia"] == "city" and towns.kind["Kraków"] == "village"
    assert not {"Warsaw", "Poznań"} & set(towns.index)


def test_hamlets_are_renamed_removed_and_added_however_often_it_is_rebuilt(cli, path):
    home = settled()
    first, second, *rest = built("Poland").settlements.query("hex_id == @home.hex_id").itertuples()
    cli("mark", path, home.label, "--pin")
    draw(path, "my_places", first.geometry, name="Ours")
    draw(path, "my_places", second.geometry, remove=True)
    wild = built("Poland").hexes.query("habitation == 'scattered' and land_fraction == 1").iloc[0]
    draw(path, "my_places", wild.geometry.centroid, name="Watch", kind="outpost")
    for _ in range(2):
        geohex.rebuild(path).write(path)
        atlas = geohex.open(path)
        assert hamlets(atlas, home.hex_id).name.tolist() == ["Ours", *(row.name for row in rest)]
        assert hamlets(atlas, wild.hex_id)[["name", "kind"]].values.tolist() == [
            ["Watch", "outpost"]
        ]
        assert hex_of(atlas, "Watch").habitation == "authority"


def test_evidence_overrules_a_hex(path):
    coast = (
        built("Poland")
        .hexes.query("shore == 'sea' and coast_access == 'good' and habitation not in @CTV")
        .iloc[0]
    )
    given = {
        "elev_ft": 3000,
        "vegetation": "bog",
        "rapids": "impassable",
        "coast_access": "tidal",
        "harbour": "none",
    }
    draw(path, "my_hexes", coast.geometry.centroid, **given)
    found = hex_of(geohex.rebuild(path), coast.label)
    assert found[list(given)].to_dict() == given
    assert ("mountains" in found.topography, found.habitation, found.navigation) == (
        True,
        "wilderness",
        "none",
    )


def test_roads_are_added_and_removed(path):
    atlas = built("Poland")
    gone = atlas.roads[atlas.roads.miles > 50].iloc[3].geometry
    bare = atlas.hexes.query("land_fraction == 1 and not has_road").iloc[40].geometry.centroid
    draw(path, "my_roads", gone, remove=True)
    draw(path, "my_roads", shapely.LineString([bare, shapely.Point(bare.x, bare.y - 33_000)]))
    new = geohex.rebuild(path)
    assert new.roads.distance(gone.interpolate(0.5, normalized=True)).min() > 1000
    assert new.hexes.has_road[new.hexes.contains(bare)].all()


@pytest.mark.parametrize("mark", [["--pin"], ["--reveal"], ["--note", "The miller lies"]])
def test_a_marked_hex_keeps_its_hamlets_under_new_rules(cli, path, mark):
    home = settled()
    assert cli("mark", path, home.label, *mark)[0] == 0
    atlas = geohex.rebuild(path, rules={"settlement": {"first_chance": 0, "serfs": [1, 2]}})
    pd.testing.assert_frame_equal(
        hamlets(atlas, home.hex_id), hamlets(built("Poland"), home.hex_id)
    )
    assert atlas.hexes.ac_count.sum() == home.ac_count


def test_a_second_note_goes_under_the_first(cli, path):
    for note in ("one", "two'); --"):
        cli("mark", path, "Warsaw", "--note", note)
    assert geohex.open(path)["my_hexes"].note.tolist() == ["one\ntwo'); --"]


@pytest.mark.parametrize(
    "command", [["rebuild", "a.gpkg", "--grow", "100"], ["build", "Czechia", "-o", "a.gpkg"]]
)
def test_a_growing_map_keeps_every_old_hex_and_its_number(cli, path, command):
    assert cli(*command)[0] == 0
    old, new = built("Poland"), geohex.open(path)
    assert len(new.hexes) > len(old.hexes) + 50
    assert list_changes(old, new) == {}
    assert (
        new.hexes.set_index("hex_id").label[old.hexes.hex_id].tolist() == old.hexes.label.tolist()
    )
    assert new.hexes.label.is_unique


def test_building_again_keeps_the_settings_that_are_left_out(cli):
    cli("build", "Corsica", "--seed", 7, "--places", "generate", "-o", "c.gpkg")
    first = geohex.open("c.gpkg").settlements
    cli("build", "Corsica", "-o", "c.gpkg")
    pd.testing.assert_frame_equal(geohex.open("c.gpkg").settlements, first)
    assert geohex.build("Corsica", over="c.gpkg", seed=None).record.seed == 0


def test_a_far_region_is_a_new_map_and_a_marked_atlas_is_backed_up(cli, path):
    cli("mark", path, "Warsaw", "--pin")
    assert "in place of the atlas of Poland" in cli("build", "Corsica", "-o", path, "--force")[1]
    assert geohex.open(path.with_name("a.backup-1.gpkg")).record.title == "Poland"
    assert len(geohex.open(path).hexes) == len(built("Corsica").hexes)


def test_a_wrong_choice_names_its_row(path):
    draw(path, "my_hexes", place("Warsaw"), vegetation="tundar")
    with pytest.raises(geohex.GeohexError, match=r"my_hexes row 1: .*Did you mean tundra"):
        geohex.rebuild(path)


def test_a_road_over_the_open_sea_gets_a_warning(path):
    sea = built("Poland").hexes.query("land_fraction == 0").geometry.iloc[3].centroid
    draw(path, "my_roads", shapely.LineString([place("Gdańsk"), sea]))
    assert "open water" in geohex.rebuild(path).record.warnings[0]


def test_a_revealed_map_is_not_named_after_a_hidden_town(cli, tmp_path):
    cli("build", "--bbox", "19,49.5,22,52.5", "-o", "b.gpkg")
    assert "Warsaw" in geohex.open("b.gpkg").record.title
    cli("export", "b.gpkg", "--to", "gazetteer", "--revealed-list", "Kraków", "-o", "b.md")
    assert "Warsaw" not in (tmp_path / "b.md").read_text(encoding="utf-8")
