import geopandas
import numpy as np
import pytest
import shapely
from atlases import built, land
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod

import geohex
from geohex.geo.grids.flat import FlatTiling, label_of
from geohex.geo.grids.grid import area_km2, cover, lay_grid
from geohex.geo.grids.h3 import H3Tiling
from geohex.geo.sphere import to_lonlat
from geohex.sources.regions import find_region


@pytest.mark.parametrize(
    ("name", "title", "km2"),
    [
        ("iceland", "Iceland", 103_000),
        ("SCOTLAND", "Scotland", 79_000),
        ("Bayern", "Bavaria", 70_500),
        ("black sea", "Black Sea", 430_000),
        ("cote d'ivoire", "Ivory Coast", 322_000),
        ("Québec", "Quebec", 1_540_000),
        ("France", "France", 550_000),
        ("Malaysia", "Malaysia", 330_000),
        ("Georgia, United States", "Georgia", 154_000),
        ("Ireland, island", "Ireland", 84_000),
        ("Tuscany", "Tuscany", 23_000),
        ("Toskana", "Toscana", 23_000),
        ("Chukotka", "Chukotka", 720_000),
        ("Macedonia", "Macedonia", 67_000),
        ("Korea", "Korea", 220_000),
        ("Britain", "Britain", 230_000),
        ("Persia", "Persia", 1_650_000),
        ("Danube", "Danube basin", 800_000),
        ("Donau", "Danube basin", 800_000),
        ("River Loire", "Loire basin", 117_000),
        ("Volga", "Volga basin", 1_360_000),
        ("Ohio", "Ohio", 116_000),
        ("Ohio River", "Ohio basin", 490_000),
    ],
)
def test_a_region_is_found_by_any_of_its_names(name, title, km2):
    region = find_region(name)
    assert region.title == title
    assert area_km2(region.shape) == pytest.approx(km2, rel=0.15)


@pytest.mark.parametrize("name", ["Georgia", "Congo", "Luxembourg"])
def test_an_ambiguous_name_says_how_to_get_the_other(name):
    taken = find_region(name)
    other = find_region(taken.notes[0].split('"')[1])
    assert other.shape.intersection(taken.shape).area < 0.05 * taken.shape.area


def test_every_hint_finds_another_region_when_typed():
    names = (
        "Amazon|Amazonas|Limburg|Punjab|Colorado|Niger|Victoria|Central|Loire|Congo|Cordoba|Ireland"
    )
    for name in names.split("|"):
        taken = find_region(name)
        hints = taken.notes[0].split('"')[1::2]
        areas = {region.shape.area for region in (taken, *map(find_region, hints))}
        assert len(areas) == len(hints) + 1 > 1, name


@pytest.mark.parametrize(
    ("name", "hint"), [("Bavria", "Bavaria"), ("Innsbruck", "`around`"), ("a.tif", "`dem`")]
)
def test_an_unknown_name_gets_a_hint(name, hint):
    with pytest.raises(geohex.GeohexError, match=hint):
        find_region(name)


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_a_box_may_cross_180(grid):
    atlas = built(bbox=(176.5, -19, -178.5, -16), grid=grid)
    assert (land(atlas).lon > 0).any() and (land(atlas).lon < 0).any()
    assert (atlas.hexes.lon.abs() > 175).all()
    assert "Labasa" in set(atlas.settlements.name)
    if grid == "h3":
        for layer in ("hexes", "coast", "fringes", "rivers"):
            bounds = atlas[layer].explode().bounds
            assert (bounds.maxx - bounds.minx).max() < 2


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_the_pole_is_one_sheet_of_ice(grid):
    atlas = built(around="-90,0", radius=100, grid=grid)
    assert (atlas.hexes.land_fraction > 0.999).all()
    assert set(atlas.hexes.vegetation) == {"snowfield"}
    assert atlas.hexes.is_valid.all()
    assert atlas.coast.empty


def test_a_circle_round_a_town_by_its_other_name():
    hexes = built(around="Cologne", radius=100).hexes
    metres = Geod(ellps="WGS84").inv(*np.broadcast_arrays(6.95, 50.94, hexes.lon, hexes.lat))[2]
    assert 100 < metres.max() / 1609.344 < 113


def test_a_polygon_file_in_any_crs(tmp_path):
    triangle = geopandas.GeoSeries([shapely.Polygon([(8, 47), (12, 47), (10, 50)])], crs=4326)
    triangle.to_crs(32632).to_file(tmp_path / "realm.gpkg")
    hexes = geohex.build(area=tmp_path / "realm.gpkg").hexes.to_crs(4326)
    assert hexes.union_all().contains(triangle[0].buffer(-0.03))
    assert hexes.intersects(triangle[0].buffer(0.03)).all()


def test_flat_hexes_measure_20_miles_over_western_europe():
    tiling = FlatTiling((48, 2), 20)
    grid = lay_grid(tiling, cover(tiling, shapely.box(-10, 36, 16, 59)), 1)
    here = np.repeat(grid.centres[grid.inside], 6, axis=0)
    there = grid.centres[grid.neighbours[grid.inside].ravel()]
    miles = Geod(ellps="WGS84").inv(*to_lonlat(here), *to_lonlat(there))[2] / 1609.344
    assert np.abs(miles / 20 - 1).max() < 0.01


def test_bent_hexes_get_a_warning_and_the_globe_a_refusal():
    assert "`grid` h3" in geohex.build("Malta", origin=(50, 60)).record.warnings[0]
    assert not built("France").record.warnings
    with pytest.raises(geohex.GeohexError, match="`grid` h3"):
        geohex.build(bbox=(-180, -90, 180, 90))


@settings(max_examples=25)
@given(st.floats(-89, 89), st.floats(-180, 180), st.booleans())
def test_neighbours_are_mutual_and_share_a_side(lat, lon, is_flat):
    tiling = FlatTiling((round(lat), round(lon)), 20) if is_flat else H3Tiling((0, 0), 3)
    grid = lay_grid(tiling, tiling.keys_at(np.array([lon]), np.array([lat])), 2)
    assert (grid.locate(grid.centres) == np.arange(len(grid))).all()
    assert (tiling.keys_of(grid.ids) == grid.keys).all()
    hexes, side = np.nonzero(grid.neighbours >= 0)
    other, back = grid.neighbours[hexes, side], grid.back_sides[hexes, side]
    assert (grid.neighbours[other, back] == hexes).all()
    assert np.allclose(grid.corners[hexes, side], grid.corners[other, (back + 1) % 6], atol=1e-9)


def test_a_pentagon_has_five_neighbours_and_builds():
    atlas = built(around="64.7,10.54", radius=60, grid="h3")
    tiling = H3Tiling((0, 0), 4)
    neighbours = tiling.neighbours(tiling.keys_of(atlas.hexes.hex_id.to_numpy()))
    assert sorted((neighbours >= 0).sum(axis=1))[:2] == [5, 6]
    assert atlas.hexes.label.tolist() == [cell.rstrip("f") for cell in atlas.hexes.h3]


def test_labels_are_column_then_row_from_the_top_left():
    assert [label_of(7, 12), label_of(104, 7), label_of(-2, 7), label_of(0, 0)] == [
        "0712",
        "104.07",
        "-02.07",
        "0000",
    ]
    hexes = built("Iceland").hexes
    column, row = (hexes.label.str[part].astype(int) for part in (slice(0, 2), slice(2, 4)))
    assert (column.min(), row.min()) == (1, 1)
    assert np.corrcoef(column, hexes.lon)[0, 1] > 0.99 and np.corrcoef(row, hexes.lat)[0, 1] < -0.98
