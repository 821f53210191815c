"""The model-labelled tables, checked by machine against the bundled Earth."""

import numpy as np
import pytest
import shapely

import geohex
from geohex.geo.grids.grid import area_km2
from geohex.model.terms import RAPIDS, SUMMITS
from geohex.sources.earth.gazetteer import find_regions
from geohex.sources.earth.provinces import provinces_at, provinces_in, shape_of
from geohex.sources.earth.tables import read_table
from geohex.sources.regions import find_region


def positions(rows):
    return (np.array([float(row[column]) for row in rows]) for column in ("lon", "lat"))


@pytest.mark.parametrize(("table", "least"), [("peaks", 600), ("falls", 100)])
def test_every_point_is_on_land_and_in_its_country(table, least):
    rows = read_table(table)
    assert len({(row["name"], row["country"]) for row in rows}) == len(rows) >= least
    lon, lat = positions(rows)
    # The borders are simplified, so a point on one may fall just across it.
    codes = [
        provinces_at(lon + x, lat + y, 0.05).code for x in (-0.1, 0, 0.1) for y in (-0.1, 0, 0.1)
    ]
    strays = {
        row["name"] for row, *near in zip(rows, *codes, strict=True) if row["country"] not in near
    }
    assert strays <= {"Krakatoa"}  # Natural Earth lacks the islet.


def test_kinds_and_heights_are_possible():
    for row in read_table("peaks"):
        assert row["kind"] in SUMMITS and 0 < int(row["elev_m"]) <= 8849, row
    assert {row["rapids"] for row in read_table("falls")} == {"hazard", *RAPIDS[1:]}


def test_every_region_is_known_by_its_name_and_has_land():
    rows = read_table("regions")
    assert len(rows) >= 400
    for row in rows:
        assert find_regions(row["name"])[0].title == row["name"]
        assert row["outline"] or row["parts"]
        if row["parts"]:
            assert len(provinces_in(row["parts"])), row["name"]
    outlined = [row for row in rows if row["outline"]]
    for row in outlined:
        corners = np.array([corner.split() for corner in row["outline"].split(";")], float)
        assert shapely.Polygon(np.unwrap(corners, period=360, axis=0)).is_valid, row["name"]
    for row in outlined[::8]:
        lon, lat = shapely.get_coordinates(find_region(row["name"]).shape.point_on_surface()).T
        assert provinces_at(lon, lat, 2).number[0] >= 0, row["name"]


def test_parts_give_shapes_and_positions_give_parts():
    assert area_km2(shape_of("IE;GB/Northern Ireland")) == pytest.approx(84_400, rel=0.1)
    found = provinces_at(np.array([11.25, -179.0, 14.9, -30]), np.array([43.8, 67, 55.32, 45]))
    assert found.code.tolist() == ["IT", "RU", "DK", None]
    assert (found.name[0], found.country[0]) == ("Florence", "Italy")
    assert np.isin(found.number, provinces_in("IT/Toscana;DK")).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(("parts", "cause"), [("XX", "no country"), ("IT/Toscanna", "Toscana")])
def test_an_unknown_part_is_named(parts, cause):
    with pytest.raises(geohex.GeohexError, match=cause):
        provinces_in(parts)


def test_a_region_leaves_out_its_far_rocks_but_an_archipelago_is_whole():
    assert find_region("Britain").shape.bounds[0] > -9
    assert find_region("Polynesia").shape.intersects(shapely.box(-150, -18, -149, -17))
