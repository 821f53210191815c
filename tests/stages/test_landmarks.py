from pathlib import Path

import pytest
from atlases import built, hex_of, land

import geohex

ALPS_DEM = Path(__file__).parents[2] / "sample_dem" / "alps.tif"


def test_a_peak_has_its_name_and_its_true_height():
    atlas = built(around="Tokyo", radius=80)
    key = geohex.show(atlas, "Mt. Fuji")
    assert key["elev_max_ft"] == 12_388
    assert any("Fuji (volcano, 12,388 ft)" in line for line in key["key"]["Lasting"])
    assert "Honshu" in key["named_areas"]


def test_every_feature_is_in_its_hex_and_is_found_by_its_name():
    atlas = built("Alps")
    features, hexes = atlas.features, atlas.hexes.set_index("hex_id")
    assert {"peak", "pass", "range", "lake", "falls"} <= set(features.kind)
    assert features.within(hexes.geometry[features.hex_id].buffer(1), align=False).all()
    for asked, name in [("Matterhorn",) * 2, ("Lake Garda", "Lago di Garda"), ("the alps", "Alps")]:
        assert hex_of(atlas, asked).hex_id == features.hex_id[features.name == name].item()
    assert (
        hex_of(atlas, "Geneva").hex_id == atlas.settlements.query("name == 'Geneva'").hex_id.item()
    )


def test_an_area_that_only_reaches_onto_the_map_is_named_there():
    atlas = built(around="Tamanrasset", radius=60)
    assert "Sahara" in set(atlas.features.name)


def test_the_island_that_the_map_lies_on_is_in_its_keys_but_not_lettered():
    atlas = built("England", year=1300)
    assert not {"Great Britain", "British Isles"} & set(atlas["features"].name)
    assert "Great Britain" in " ".join(geohex.show(atlas, "Ely")["key"]["Lasting"])


def test_hexes_have_todays_country_and_province():
    atlas = built("Alps")
    assert tuple(hex_of(atlas, "Innsbruck")[["country", "province"]]) == ("Austria", "Tyrol")
    coastal = built("Iceland")
    assert set(land(coastal).country) == {"Iceland"}
    assert coastal.hexes.country[coastal.hexes.surface == "sea"].isna().all()


def test_roads_prefer_a_known_pass(tmp_path):
    (tmp_path / "rules.toml").write_text("[roads]\npass_discount = 1\n")

    def passes_crossed(atlas):
        passes = atlas.features.hex_id[atlas.features.kind == "pass"]
        return atlas.hexes.has_road[atlas.hexes.hex_id.isin(passes)].sum()

    without = geohex.build("Alps", rules=tmp_path / "rules.toml")
    assert passes_crossed(built("Alps")) > passes_crossed(without)


def test_another_world_names_its_own_features_whatever_the_region():
    atlas = built(dem=ALPS_DEM, no_earth=True, sea_level=200)
    assert {"range", "peak", "sea"} <= set(atlas.features.kind)
    assert atlas.rivers.name[atlas.rivers.points >= 4].notna().all()
    assert atlas.lakes.name.notna().all() and atlas.hexes.country.isna().all()
    origin = tuple(atlas.record.grid["origin"])
    part = geohex.build(
        dem=ALPS_DEM, no_earth=True, sea_level=200, bbox=(9, 45, 12, 48), origin=origin
    )
    whole = atlas.hexes.set_index("hex_id").loc[part.hexes.hex_id]
    for column in ("river_name", "named_areas"):
        assert whole[column].fillna("").tolist() == part.hexes[column].fillna("").tolist()


def test_an_invented_land_has_lakes_where_it_is_wet_and_pans_where_it_is_dry(tmp_path):
    geohex.invent(tmp_path / "land.tif", seed=3, latitude=30)
    atlas = geohex.build(dem=tmp_path / "land.tif")
    assert set(atlas.lakes.is_seasonal) == {True, False}
    assert {"desert", "island", *atlas.lakes.name} <= {*atlas.features.kind, *atlas.features.name}


@pytest.mark.parametrize("origin", [(55, 15), (55.1, 14.7), (54.9, 15.2), (55.3, 15.1), (56, 14)])
def test_the_hex_with_most_of_an_island_is_land(origin):
    hexes = built(bbox=(14.7, 55, 15.2, 55.3), origin=origin).hexes
    assert (hexes.surface[hexes.land_fraction >= 0.2] == "land").all()


@pytest.mark.parametrize("origin", [(36, 138), (35.7, 139.7), (35.5, 139), (37, 140)])
def test_a_port_at_the_head_of_a_bay_has_a_shore(origin):
    assert hex_of(built(around="Tokyo", radius=30, origin=origin), "Tokyo").shore == "sea"
