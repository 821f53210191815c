"""The user's own land, lakes, rivers and cover, on the Earth and off it."""

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import shapely
from atlases import course, hex_of, island_m, land, write_dem

import geohex
from geohex.sources.files.realms import read_realms

BOX = (10, 47.5, 13, 49.5)
ISLE = shapely.Point(12.4, 43.6).buffer(1.6)
MERE = shapely.Point(11.6, 44.2).buffer(0.3)
WEND = shapely.LineString([(11.5, 43.2), (12.4, 43.7), (13.2, 43.3), (14.05, 43.6)])
BECK = shapely.LineString([(12.5, 44.6), (12.405, 43.705)])


def named(**shapes):
    return geopandas.GeoDataFrame({"name": list(shapes)}, geometry=list(shapes.values()), crs=4326)


def classes(path, west_class, east_class, dtype="uint8"):
    values = np.full((40, 40), west_class, dtype)
    values[:, 20:] = east_class
    transform = rasterio.Affine(0.1, 0, 9.5, 0, -0.1, 50.5)
    with rasterio.open(path, "w", "GTiff", 40, 40, 1, "EPSG:4326", transform, dtype) as out:
        out.write(values, 1)
    return path


@pytest.mark.parametrize("grid", ["flat", "h3"])
@pytest.mark.parametrize("has_dem", [False, True])
def test_layers_of_an_invented_world_make_an_atlas(grid, has_dem, tmp_path):
    cover = named(a=shapely.box(10, 41, 12.4, 46)).assign(vegetation="Jungle")
    dem = write_dem(tmp_path / "a.tif", island_m(80) / 4, pixel=0.06) if has_dem else None
    options = {"no_earth": True, "grid": grid, "dem": dem, "land": ISLE, "cover": cover}
    atlas = geohex.build(**options, lakes=named(Mere=MERE), rivers=named(Wend=WEND, Beck=BECK))
    hexes = atlas.hexes.to_crs("+proj=cea")
    dry = geopandas.GeoSeries([ISLE - MERE], crs=4326).to_crs("+proj=cea").area.sum()
    assert (hexes.land_fraction * hexes.area).sum() == pytest.approx(dry, rel=0.01)
    assert atlas.lakes.name.tolist() == ["Mere"]
    assert atlas.record.credits == ["Heights: a.tif"] * has_dem
    assert set(land(atlas).query("lon < 12.1").vegetation) == {"jungle"}
    assert "jungle" not in set(land(atlas).query("lon > 12.7").vegetation)
    downstream = course(atlas, "44.4,12.48")
    assert list(downstream.river_name.dropna().unique()) == ["Beck", "Wend"]
    assert downstream.lon.iloc[-1] > 13.7 and downstream.river_points.min() >= 2
    assert len(atlas.roads) and not atlas.record.is_earth


def test_rivers_may_be_drawn_either_way():
    one, other = (
        geohex.build(no_earth=True, land=ISLE, rivers=rivers).hexes
        for rivers in (named(Wend=WEND, Beck=BECK), named(Wend=WEND.reverse(), Beck=BECK.reverse()))
    )
    pd.testing.assert_frame_equal(one, other)


def test_on_earth_a_drawn_river_takes_the_water_of_its_valley_in_any_region():
    towns = [
        (9.99, 48.4),
        (10.78, 48.71),
        (11.43, 48.76),
        (12.1, 49.02),
        (12.57, 48.89),
        (13.46, 48.57),
    ]
    rivers = named(Ister=shapely.LineString(towns[::-1]))
    wide, narrow = (
        geohex.build(bbox=box, rivers=rivers, origin=(48, 12)) for box in (BOX, (12, 48.5, 13, 49))
    )
    assert set(wide.rivers.name.dropna()) == {"Ister"}
    assert course(wide, "48.71,10.78").lon.iloc[-1] > 12.8
    real_km2 = hex_of(geohex.build(bbox=BOX, origin=(48, 12)), "48.76,11.43").drained_km2
    assert hex_of(wide, "48.76,11.43").drained_km2 == pytest.approx(real_km2, rel=0.15)
    columns = ["drained_km2", "flows_to", "drop_ft", "basin", "ac_count"]
    both = [
        atlas.hexes.set_index("hex_id").loc[narrow.hexes.hex_id, columns]
        for atlas in (wide, narrow)
    ]
    pd.testing.assert_frame_equal(*both)


def test_on_earth_land_and_lakes_take_the_place_of_the_real_ones():
    lake = shapely.Point(11, 48.6).buffer(0.35)
    atlas = geohex.build(
        land=shapely.box(*BOX) - lake, lakes=named(Mere=lake).assign(level_ft=1000)
    )
    assert hex_of(atlas, "48.6,11").surface == "lake" and atlas.lakes.name.tolist() == ["Mere"]
    assert set(atlas.hexes.query("lon > 13.3").surface) == {"sea"}
    assert "Munich" in set(atlas.settlements.name)
    assert course(atlas, "Regensburg").surface.iloc[-1] == "sea"


CATEGORIES = "".join(
    f"<Category>{name}</Category>" for name in ("", "Coniferous forest", "Cropland")
)
FIELDS = "".join(
    f'<FieldDefn index="{n}"><Name>{name}</Name><Type>{2 * n}</Type><Usage>0</Usage></FieldDefn>'
    for n, name in enumerate(("Value", "Label"))
)
ROWS = '<Row index="0"><F>2</F><F>Crops</F></Row><Row index="1"><F>1</F><F>Trees</F></Row>'
FLAGS = '<MDI key="flag_values">{1,2}</MDI><MDI key="flag_meanings">forest farmland</MDI>'


@pytest.mark.parametrize(
    ("name", "west", "east", "rules", "band"),
    [
        ("MCD12Q1.A2020.tif", 1, 12, {}, ""),
        ("ESA_WorldCover_10m.tif", 10, 40, {}, ""),
        ("U2018_CLC2018.tif", 24, 12, {}, ""),
        ("a.tif", 312, 211, {}, "<Description>CORINE Land Cover</Description>"),
        ("nlcd_2021.tif", 42, 82, {}, ""),
        ("a.tif", 1, 2, {}, f"<CategoryNames>{CATEGORIES}</CategoryNames>"),
        ("a.tif", 1, 2, {}, f"<GDALRasterAttributeTable>{FIELDS}{ROWS}</GDALRasterAttributeTable>"),
        ("a.tif", 1, 2, {}, f"<Metadata>{FLAGS}</Metadata>"),
        ("a.tif", 1, 2, {"classes": {"1": "evergreen_forest", "2": "farmland"}}, ""),
        ("a.tif", 7, 40, {"legend": "worldcover", "classes": {"7": "forest"}}, ""),
    ],
    ids=range(10),
)
def test_cover_by_what_its_file_says_or_the_rules(name, west, east, rules, band, tmp_path):
    path = classes(tmp_path / name, west, east, "int16")
    about = f'<PAMDataset><PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'
    (tmp_path / f"{name}.aux.xml").write_text(about)
    atlas = geohex.build(bbox=(10.5, 48.3, 12.5, 48.8), cover=path, rules={"cover": rules})
    woods, fields = land(atlas).query("lon < 11.2"), land(atlas).query("lon > 11.8")
    assert woods.vegetation.str.endswith("_forest").all() and (woods.farmed_fraction == 0).all()
    assert set(fields.vegetation) == {"grassland"} and (fields.farmed_fraction == 1).all()


def test_numbers_alone_prove_no_legend_but_its_colours_or_a_table_do(tmp_path):
    path = classes(tmp_path / "a.tif", 42, 42)
    with pytest.raises(geohex.GeohexError, match='legend = "corine" or "nlcd"'):
        geohex.build(bbox=BOX, cover=path)
    with rasterio.open(path, "r+") as dataset:
        dataset.write_colormap(1, {42: (28, 95, 44)})
    assert set(land(geohex.build(bbox=BOX, cover=path)).vegetation) == {"evergreen_forest"}
    table = pd.DataFrame({"Value": [42], "Class_name": ["Jungle"]})
    pyogrio.write_dataframe(table, f"{path}.vat.dbf", driver="ESRI Shapefile")
    assert set(land(geohex.build(bbox=BOX, cover=path)).vegetation) == {"jungle"}


def test_the_cells_of_azgaars_generator(tmp_path):
    x, y = np.mgrid[:7, :5].reshape(2, -1)
    kind = np.where((x % 6 == 0) | (y % 4 == 0), "ocean", "island")
    kind[(y == 2) & np.isin(x, (4, 5))] = "lake"
    fields = {
        "height": 90,
        "biome": np.where(kind == "island", 9, 0),
        "type": kind,
        "state": 1 * (x < 3),
    }
    squares = shapely.box(10 + x / 2, 40 + y / 2, 10.5 + x / 2, 40.5 + y / 2)
    geopandas.GeoDataFrame(fields, geometry=squares, crs=4326).to_file(
        path := tmp_path / "a.geojson"
    )
    atlas = geohex.build(no_earth=True, land=path, lakes=path, realms=path, cover=path)
    dry = land(atlas).query("land_fraction > 0.6")
    assert dry.lon.between(10.5, 13).all() and dry.lat.between(40.5, 42).all()
    assert len(atlas.lakes) == 1 and set(dry.vegetation) == {"evergreen_forest"}
    assert set(dry.realm.dropna()) == {"1"} and dry.query("lon > 11.7").realm.isna().all()


@pytest.mark.parametrize("rows", [[0, 1, 2], [2, 0, 1], [1, 2, 0]])
def test_a_union_never_takes_its_members_land(rows, tmp_path):
    west, east = shapely.box(1, 47, 2, 49), shapely.box(2.1, 47, 3, 49)
    union = (west | east).buffer(-1e-4)  # Drawn again, and a little smaller.
    named(West=west, East=east, Union=union).iloc[rows].to_file(path := tmp_path / "a.geojson")
    held = read_realms([str(path)], None, None, []).at(
        np.array([1.5, 2.5]), np.full(2, 48), np.zeros(2)
    )
    assert held.names.tolist() == ["West", "East"]


def test_a_map_credits_its_dem_by_name_and_owner_but_not_by_folder(tmp_path):
    path = write_dem(tmp_path / "survey.tif", np.full((40, 40), 500), west=11, north=49)
    with rasterio.open(path, "r+") as dataset:
        dataset.update_tags(TIFFTAG_COPYRIGHT="The Survey")
    own, bundled, *_ = geohex.build(dem=path).record.credits
    assert own == "Heights: survey.tif (The Survey)" and bundled.startswith("Other heights: NOAA")


def test_cover_that_cannot_be_understood_is_refused(tmp_path):
    with pytest.raises(geohex.GeohexError, match=r"unknown meaning \(7, 77\).*cover.classes"):
        geohex.build(bbox=BOX, cover=classes(tmp_path / "a.tif", 7, 77))
    with pytest.raises(geohex.GeohexError, match="nothing on this map"):
        geohex.build("Malta", cover=tmp_path / "a.tif")


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ([(11.5, 43.6), (10.7, 43.6)], [(11.52, 43.6), (14.1, 43.6)]),
        ([(11.5, 43.6), (10.7, 43.6)], [(11.5, 43.6), (14.1, 43.6)]),
        ([(11.5, 43.6), (10.83, 43.6)], [(11.52, 43.6), (13.97, 43.6)]),
        ([(11.5, 44.0), (11.5, 42.1)], [(11.52, 43.6), (14.1, 43.6)]),
    ],
    ids=["a gap", "touching", "short of the shore", "beside another river"],
)
def test_a_spring_close_to_another_river_is_not_joined_to_it(short, long):
    rivers = named(Short=shapely.LineString(short), Long=shapely.LineString(long))
    drawn = geohex.build(no_earth=True, land=ISLE, rivers=rivers).rivers.to_crs(4326)
    lines = shapely.get_parts(drawn.geometry[drawn.name == "Long"].to_numpy())
    start, end = (shapely.get_x(shapely.get_point(lines, vertex)) for vertex in (0, -1))
    assert (end > start).all() and start.min() < 11.6 and end.max() > 13.9


def test_real_water_can_be_kept_beside_your_own():
    pond, brook = (
        shapely.Point(11.0, 48.9).buffer(0.05),
        shapely.LineString([(12.2, 48.6), (12.3, 49.0)]),
    )
    own = {"lakes": named(Pond=pond), "rivers": named(Brook=brook)}
    real, both = geohex.build(bbox=BOX), geohex.build(bbox=BOX, **own, keep_real_water=True)
    assert (
        set(both.lakes.name.dropna()) == {"Pond", *real.lakes.name.dropna()} > {"Pond", "Chiemsee"}
    )
    assert set(both.rivers.name.dropna()) == {"Brook", *real.rivers.name.dropna()}
    assert course(both, "48.7,12.22").river_name.iloc[-1] == "Danube"
    assert geohex.build(bbox=BOX, **own).lakes.name.tolist() == ["Pond"]
