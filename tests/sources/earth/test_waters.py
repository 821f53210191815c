"""Rivers, lakes and coasts, as people who live there know them."""

import pytest
import shapely
from atlases import built, course, hex_of, land

import geohex
from geohex.model.terms import NAVIGATIONS

EUROPE = {"bbox": (-2, 42, 31, 54)}


def near(lat, lon, radius=90, **options):
    return built(around=f"{lat},{lon}", radius=radius, **options)


@pytest.mark.parametrize("grid", ["flat", "h3"])
@pytest.mark.parametrize(
    ("town", "river", "points"),
    [
        ("London", "Thames", 4),
        ("Montereau-Fault-Yonne", "Seine", 5),
        ("Rouen", "Seine", 7),
        ("Cologne", "Rhine", 8),
    ],
)
def test_a_river_town_stands_on_its_named_river_at_its_true_size(town, river, points, grid):
    found = hex_of(built(around=town, radius=15, grid=grid), town)
    assert (found.river_name, found.river_points) == (river, points)


@pytest.mark.parametrize(
    ("region", "town", "mouth"),
    [
        (EUROPE, "Basel", (52, 4.5)),
        (EUROPE, "Ulm", (45.2, 29.6)),
        (EUROPE, "Toulouse", (45.3, -0.9)),
        ({"bbox": (37, 44, 51, 59)}, "Yaroslavl", (45.9, 48.2)),
        ({"bbox": (-74, -6, -48, 2)}, "Iquitos", (-0.5, -51.3)),
        ({"bbox": (-93, 28, -88, 39)}, "St. Louis", (29.3, -89.5)),
    ],
)
def test_great_rivers_run_calm_to_their_mouths(region, town, mouth):
    hexes = course(built(**region), town)
    assert shapely.Point(mouth).distance(shapely.Point(hexes.lat.iloc[-1], hexes.lon.iloc[-1])) < 2
    assert set(hexes.rapids[hexes.rapids_evidence.isna()].dropna()) == {"none"}


@pytest.mark.parametrize("where", [(46.5, 9), (-13, -73), (28.3, 84)])
def test_mountains_have_plenty_of_rapids(where):
    assert (land(near(*where)).rapids != "none").mean() > 0.33


def test_no_water_crosses_the_pyrenees():
    atlas = built(bbox=(-2.5, 40, 3.5, 46))
    for town in ("Huesca", "Lleida", "Pamplona", "Jaca"):
        assert course(atlas, town).lat.iloc[-1] < 41.2
    for town in ("Lourdes", "Foix", "Saint-Gaudens"):
        assert course(atlas, town).lat.iloc[-1] > 43.2


@pytest.mark.parametrize(
    ("bbox", "start"),
    [
        ((56, 39, 70, 48), "Kyzylorda"),
        ((11, 8, 20, 16), "Sarh"),
        ((135, -31, 143, -24), "-25.9,139.35"),
        ((-120, 38, -114, 42), "Elko"),
        ((34.5, 30.5, 36.5, 33.5), "32.4,35.55"),
        ((-8, 19, 6, 29), "24,-1"),
    ],
)
def test_closed_basins_stay_closed(bbox, start):
    end = course(built(bbox=bbox), start).iloc[-1:]
    assert end.flows_to.isna().all()
    assert "sea" not in (end.surface.iloc[0], *end.shore.dropna())


@pytest.mark.parametrize(
    ("where", "river"),
    [((24.1, 32.9), "Nile"), ((27.7, 68.85), "Indus"), ((33.6, -114.55), "Colorado")],
)
def test_rivers_from_wet_lands_stay_rivers_across_deserts(where, river):
    hexes = land(near(*where)).query("river_name == @river and river_points > 6")
    assert len(hexes) > 3
    assert not hexes.is_wadi.any()


def test_central_arabia_has_wadis():
    assert land(near(24, 45, 200)).is_wadi.mean() > 0.9


@pytest.mark.parametrize(
    ("mouth", "is_delta"),
    [
        *[
            (mouth, True)
            for mouth in [(31.2, 31), (22.4, 90.3), (29.4, -89.7), (45.2, 29.4), (43.5, 4.7)]
        ],
        *[(mouth, False) for mouth in [(51.5, 0.6), (49.45, 0.3), (-6, 12.5)]],
    ],
)
def test_deltas_and_estuaries(mouth, is_delta):
    hexes = land(near(*mouth, 45))
    largest = hexes[hexes.river_points == hexes.river_points.max()]
    assert largest.water_features.str.contains("delta").any() == is_delta


def test_marshes_lie_on_slack_rivers_and_braids_on_steep_ones():
    hexes = land(built(**EUROPE))
    marsh, braided = (
        hexes[hexes.water_features.str.contains(name, na=False)] for name in ("marsh", "braided")
    )
    assert 0 < len(marsh) < 0.05 * len(hexes) and 0 < len(braided) < 0.05 * len(hexes)
    assert marsh.drop_ft.max() < braided.drop_ft.min()


@pytest.mark.parametrize(
    ("where", "is_seasonal"),
    [
        ((-28.4, 137.3), True),
        ((-31, 137.8), True),
        ((33.7, 8.4), True),
        ((-20.2, -67.6), True),
        ((38.6, 42.9), False),
        ((42.4, 77.3), False),
        ((52.85, 5.25), False),
    ],
)
def test_seasonal_lakes(where, is_seasonal):
    atlas = near(*where, 40)
    lakes = atlas.lakes.to_crs(4326)
    assert set(lakes.is_seasonal[lakes.intersects(shapely.Point(where[::-1]).buffer(0.1))]) == {
        is_seasonal
    }
    assert ("seasonal" in set(atlas.hexes.shore.dropna())) == is_seasonal


@pytest.mark.parametrize("town", ["Lausanne", "Konstanz"])
def test_a_lake_smaller_than_a_hex_has_shores(town):
    assert hex_of(built("Alps"), town).shore == "lake"


@pytest.mark.parametrize(
    ("where", "level_ft"), [((47.3, -88.5), 600), ((53, 107.3), 1495), ((40.4, 50), -92)]
)
def test_great_lakes_stand_near_their_true_levels(where, level_ft):
    water = near(*where).hexes.query("surface == 'lake'")
    assert len(water) and (abs(water.elev_ft - level_ft) < 40).all()


def test_a_lesser_lake_stands_at_its_lowest_shore_hex():
    atlas = built("Alps")
    lake = atlas.lakes[atlas.lakes.name == "Lake Geneva"].iloc[0]
    assert lake.level_ft == atlas.hexes.elev_ft[atlas.hexes.intersects(lake.geometry)].min()


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_drawn_rivers_join_from_source_to_coast(grid):
    atlas = built("France", grid=grid)
    rivers = atlas.rivers.explode(ignore_index=True)
    ends = shapely.get_point(rivers.geometry.values, -1)
    edge = shapely.union_all(atlas.hexes.geometry.values).boundary
    targets = shapely.STRtree(
        [*rivers.geometry, *atlas.coast.geometry, *atlas.lakes.geometry, edge]
    )
    end, target = targets.query(ends, "dwithin", 0.02 if grid == "h3" else 2000)
    assert len(set(end[end != target])) > 0.99 * len(rivers)


def test_fjords_are_difficult_and_deltas_are_not():
    fjords = land(built(bbox=(5.7, 59.5, 8, 62.5))).query("shore == 'sea'")
    assert (fjords.coast_access == "difficult").mean() > 0.7
    for atlas in (built("Netherlands"), built(bbox=(88, 21.4, 91.2, 23))):
        assert land(atlas).query("shore == 'sea'").coast_access.isin(["tidal", "good"]).mean() > 0.9


@pytest.mark.parametrize("port", ["Marseille", "Lisbon"])
def test_great_ports_stand_on_the_coast_with_good_harbours(port):
    atlas = built(around=port, radius=30)
    assert hex_of(atlas, port).harbour == "good"
    assert (
        atlas.coast.distance(
            atlas.settlements.geometry[atlas.settlements.name == port].iloc[0]
        ).min()
        < 1000
    )


def test_a_reservoir_is_neither_a_lake_nor_a_salt_pan():
    assert near(23.3, 32.8, 50).lakes.empty


def test_lakes_that_touch_drain_as_one_water_and_never_uphill():
    atlas = built(bbox=(-85, 41.5, -73, 47.5))
    hexes = course(atlas, "45,-82.5")
    assert hexes.lat.min() < 42.5
    assert "Ottawa" not in set(hexes.river_name.dropna())
    assert land(atlas).query("river_name == 'Niagara'").river_points.max() == 10
    assert land(atlas).query("river_name == 'Ottawa'").river_points.max() == 8
    assert (
        hex_of(atlas, "42.78,-81.2").river_points < 5
    )  # The way lies in the lake, not along its shore.


@pytest.mark.parametrize(
    ("place", "rivers", "lakes"),
    [
        ("Scotland", "Tay Spey Tweed Clyde Dee Forth", ["Loch Ness", "Loch Lomond"]),
        ("Alps", "Aare Reuss Isère Adda Salzach Isar", ["Lake Lucerne", "Lago di Como"]),
        ("France", "Adour Lot Charente Allier Oise Vilaine", ["Lake Annecy"]),
    ],
)
def test_lesser_rivers_and_lakes_have_their_names(place, rivers, lakes):
    atlas = built(place)
    assert set(rivers.split()) <= set(atlas.rivers.name.dropna())
    assert set(lakes) <= set(atlas.lakes.name.dropna())


@pytest.mark.parametrize(
    ("place", "port", "craft"),
    [
        ("Scotland", "Perth", "ships"),
        ("France", "Bayonne", "ships"),
        ("France", "Cahors", "keeled_boats"),
        ("England", "London", "ships"),
        ("England", "King's Lynn", "ships"),
    ],
)
def test_a_river_port_floats_its_craft(place, port, craft):
    found = hex_of(built(place), port)
    assert NAVIGATIONS.index(found.navigation) >= NAVIGATIONS.index(craft)
    assert craft != "ships" or found.harbour == "good"


def test_ships_reach_london_by_the_evidence_and_not_by_the_bare_rules(tmp_path):
    london = hex_of(built("England"), "London")
    assert (london.navigation_evidence, london.harbour_evidence) == ("London", "London")
    assert geohex.route(built("England"), "London", "Dover", by="cog")["days"]
    (rules := tmp_path / "bare.toml").write_text("[evidence]\nenabled = false")
    bare = geohex.build(bbox=(-1, 49.5, 8.2, 52), rules=rules)
    assert hex_of(bare, "London").navigation == "galleys"
    assert bare.hexes.filter(like="_evidence").isna().all(axis=None)


def test_barges_pass_a_hazard():
    atlas = built(**EUROPE)
    (bingen,) = atlas.hexes[atlas.hexes.rapids_evidence == "Binger Loch"].itertuples()
    assert (bingen.rapids, bingen.navigation) == ("none", "ships")
    assert "a hazard" in " ".join(geohex.show(atlas, bingen.label)["key"]["Lasting"])


def test_a_river_in_a_deep_valley_falls_as_its_towns_do():
    inn = built("Alps").rivers.query("name == 'Inn'").to_crs(4326).cx[10.65:11.35, 47.15:47.4]
    assert 500 < inn.upper_ft.max() - inn.lower_ft.min() < 1100
    assert "impassable" not in set(built("Alps").hexes.set_index("hex_id").rapids[inn.hex_id])


def test_a_shore_is_no_higher_than_its_towns():
    assert hex_of(built("France"), "Nice").coast_access != "difficult"
    # ETOPO1 gives 940 ft. The villages of the corniche, within three miles, keep it high.
    assert 400 < hex_of(built("France"), "Monaco").shore_height_ft < 700
