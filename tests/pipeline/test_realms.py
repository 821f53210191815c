"""Realms in an atlas: from the table, from a file, generated, and the user's own."""

import geopandas
import pandas as pd
import pytest
import shapely
from atlases import built, hex_of, island_m, land, write_dem

import geohex
from geohex.errors import GeohexError
from geohex.model.changes import list_changes

MARCHES = (-4.5, 54.2, -0.8, 56.3)


def marches():
    return built(bbox=MARCHES, year=1300)


def polygons(boxes, **columns):
    return geopandas.GeoDataFrame(columns, geometry=[shapely.box(*b) for b in boxes], crs=4326)


def test_every_land_hex_and_settlement_has_its_realm_to_the_coast():
    atlas = marches()
    assert set(land(atlas).realm) == {"England", "Scotland"}
    assert atlas.hexes.realm[atlas.hexes.surface != "land"].isna().all()
    towns = atlas["settlements"].set_index("name").realm
    assert (towns["Edinburgh"], towns["Carlisle"]) == ("Scotland", "England")
    assert "the realms are those of 1300" in " ".join(atlas.record.notes)


@pytest.mark.parametrize("options", [{}, {"grid": "h3"}])
def test_the_layers_agree_with_the_hexes(options):
    atlas = built(bbox=MARCHES, year=1300, **options)
    shapes = atlas["realms"].set_index("name").geometry
    for name, shape in shapes.items():
        assert shape.area == pytest.approx(
            shapely.area(atlas.hexes.geometry[atlas.hexes.realm == name].to_numpy()).sum(), 1e-5
        )
    (line,) = atlas["frontiers"].geometry
    shared = shapes["England"].buffer(line.length / 1e4).intersection(shapes["Scotland"].boundary)
    assert line.length == pytest.approx(shared.length, 0.01)
    assert shared.hausdorff_distance(line) < line.length / 100


def test_there_are_none_today_or_when_none_are_asked_for():
    for atlas in (built("Malta"), built("Malta", year=1300, realms="none")):
        assert atlas["realms"].empty
        assert atlas.hexes.realm.isna().all()


def test_a_key_names_the_realm_and_an_outpost_takes_a_toll():
    atlas = marches()
    assert (
        "Realm: Scotland, ruled from Edinburgh." in geohex.show(atlas, "Edinburgh")["key"]["Built"]
    )
    route = geohex.route(atlas, "Edinburgh", "Durham", people=3, by="horse")
    moves = [m for day in route["days"] for m in day["moves"] if m["kind"] == "qhex"]
    assert [m["realm"] for m in moves if m["enters_realm"]][-1] == "England"
    atlas = built(bbox=MARCHES, year=1300, seed=1)  # Its dice put hamlets on the frontier.
    posts = atlas.settlements.query("kind == 'outpost'").name
    post = next(x for x in posts if f"{x} takes a toll" in str(geohex.show(atlas, x)["key"]))
    route = geohex.route(atlas, "Edinburgh", post, people=3, by="horse")
    tolls = [toll for day in route["days"] for m in day["moves"] for toll in m.get("tolls", [])]
    assert (tolls[-1]["outpost"], tolls[-1]["owed"]) == (post, 6)


def test_a_house_rule_sees_the_realm():
    rules = {"house": {"harried": {"where": "realm == 'Scotland'", "hamlets": 0}}}
    hamlets = land(geohex.build(bbox=MARCHES, year=1300, rules=rules)).groupby("realm").ac_count
    assert hamlets.sum()["Scotland"] == 0 < hamlets.sum()["England"]


def test_a_file_keeps_to_its_years_and_the_smaller_polygon_wins(tmp_path):
    polygons(
        [(-3.6, 55.7, -2.8, 56.1), (-6, 53, 0, 57), (-6, 53, 0, 57)],
        Name=["Lothian", "(Albion)", "Logres"],
        MemberOf=["(Albion)", "", ""],
        FromYear=[-900, -900, -700],
        ToYear=[-701, -701, None],
    ).to_file(path := tmp_path / "realms.geojson")
    atlas = geohex.build(bbox=MARCHES, year=-800, realms=path)
    assert atlas["realms"].set_index("name").overlord.fillna("").to_dict() == {
        "Albion": "",
        "Lothian": "Albion",
    }
    assert atlas["frontiers"].is_inner.all()
    assert set(geohex.build("Lothian, realm", year=-800, realms=path)["realms"].name) >= {"Lothian"}
    assert set(land(geohex.build(bbox=MARCHES, year=-700, realms=path)).realm) == {"Logres"}
    for year, message in ((None, "Give `year`"), (-2000, "no realm in 2000 BC")):
        with pytest.raises(GeohexError, match=message):
            geohex.build("Malta", year=year, realms=path)


def test_bad_realms_are_refused():
    with pytest.raises(GeohexError, match="no field called name"):
        geohex.build("Malta", realms=polygons([MARCHES], code=["x"]))
    with pytest.raises(GeohexError, match="one of the three"):
        geohex.build("Malta", realms=["generate", "none"])


def test_my_realms_overrule(tmp_path):
    marches().write(path := tmp_path / "a.gpkg")
    boxes = [(-3.6, 55.7, -2.7, 56.2), (-2, 54.5, -1, 55.2), (-3.3, 54.6, -2.5, 55.1)]
    mine = polygons(boxes, name=["England", "Palatinate", None]).to_crs(marches().hexes.crs)
    mine.to_file(path, layer="my_realms", mode="a", promote_to_multi=True)
    atlas = geohex.rebuild(path)
    assert [hex_of(atlas, town).realm for town in ("Edinburgh", "Durham")] == [
        "England",
        "Palatinate",
    ]
    assert pd.isna(hex_of(atlas, "Carlisle").realm)
    assert atlas["realms"].set_index("name").capital["England"] == "London"


def test_generated_realms_do_not_depend_on_the_region():
    wide, narrow = (
        geohex.build(bbox=box, origin=(46, 9), realms="generate")
        for box in ((5, 44, 12, 48), (8, 45.5, 9.5, 47))
    )
    realms = wide.hexes.set_index("hex_id").realm.fillna("")
    assert realms[narrow.hexes.hex_id].tolist() == narrow.hexes.realm.fillna("").tolist()
    assert narrow.hexes.realm.nunique() > 1
    towns = wide["settlements"].query("kind in ['city', 'town']").set_index("name").realm
    seats = wide["realms"][wide["realms"].capital.isin(towns.index)]
    assert towns[seats.capital].tolist() == seats.name.tolist() != []
    # The borders lie on the ridges.
    pairs = wide["borders"].dropna(subset="climb_ft")
    is_frontier = realms[pairs.hex_id].to_numpy() != realms[pairs.neighbour_id].to_numpy()
    assert pairs.climb_ft[is_frontier].mean() > 1.2 * pairs.climb_ft[~is_frontier].mean()


def test_another_world_has_realms_unasked(tmp_path):
    atlas = geohex.build(dem=write_dem(tmp_path / "a.tif", island_m()), no_earth=True)
    assert set(atlas["realms"].evidence) == {"invented"}
    assert land(atlas).realm.notna().mean() > 0.9


def test_a_growing_map_reports_no_change_of_realm(tmp_path):
    marches().write(path := tmp_path / "a.gpkg")
    changes = list_changes(marches(), geohex.rebuild(path, grow=40))
    assert not [text for texts in changes.values() for text in texts if "realm" in text]
