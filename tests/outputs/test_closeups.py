"""A close-up is cut to its hexagon, which leaves nothing of some subhexes. Each output must cope."""

import json
import re

import numpy as np
import pytest
import shapely
from atlases import altered, built, inner
from PIL import Image

import geohex
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.drawing.ink import Words
from geohex.outputs.cartography.style import palette
from geohex.outputs.players import version_for
from geohex.outputs.print.maps import single_sheet
from geohex.outputs.print.tiles import book_pages


@pytest.fixture(scope="module")
def geneva():
    return geohex.zoom(built("Switzerland"), "Geneva")


@pytest.fixture(scope="module")
def cut_off(geneva):
    hexes, shapes = chart_of(inner(geneva)).layers["hexes"]
    return hexes.label[shapely.is_empty(shapes)].iloc[0]


def test_the_web_atlas_opens_at_any_subhex(geneva, cut_off, visit, tmp_path):
    geohex.export(geneva, tmp_path / "a.html", to="web")
    page = visit(tmp_path / "a.html", f"#{cut_off}")
    page.wait_for_selector("body[data-ready]", state="attached")
    assert page.inner_text("#link") == f"Hex {cut_off}"


def test_a_party_beyond_the_hexagon_has_a_chart(geneva, cut_off):
    seen = chart_of(inner(version_for(geneva, False, False, cut_off)))
    assert cut_off in single_sheet(seen, "Terrain")[1]


def test_the_gazetteer_gives_each_subhex_its_neighbours(geneva, tmp_path):
    geohex.export(geneva, tmp_path / "a.md", to="gazetteer")
    assert (tmp_path / "a.md").read_text("utf-8").count("**Next to.**") == len(geneva.hexes)


def test_a_book_keeps_the_end_of_long_labels_in_type_that_can_be_read(geneva):
    hexes = geneva.hexes.assign(label=geneva.hexes.label.str.replace("-", "-16-15-", n=1))
    chart = chart_of(inner(altered(geneva, layers={**geneva.layers, "hexes": hexes})))
    (group,) = next(iter(book_pages(chart, "Terrain").values())).ink
    words = [ink for ink in group.ink if isinstance(ink, Words)]
    sizes = [one.size_pt for one in words if re.fullmatch(r"…15-\d\d-\d\d", one.text)]
    assert len(sizes) > 200 and min(sizes) >= 5


def test_foundrys_grid_lies_on_the_subhexes(geneva, tmp_path):
    middle = geneva.hexes.centroid.distance(geneva.outline.centroid.iloc[-1]).idxmin()
    surface = np.where(geneva.hexes.index == middle, "lake", "land")
    bare = dict.fromkeys(("vegetation", "topography", "landscape", "ruggedness"))
    hexes = geneva.hexes.assign(surface=surface, label="", **bare)
    layers = {"hexes": hexes, "outline": geneva.outline}
    pond = altered(geneva, layers=layers, read_relief=lambda: None)
    geohex.export(pond, tmp_path / "a.json", to="foundry")
    grid = json.loads((tmp_path / "a.json").read_text())["grid"]
    lake = np.array([*bytes.fromhex(palette.LAKE[1:])], np.int16)
    is_lake = abs(np.asarray(Image.open(tmp_path / "a.webp")) - lake).max(axis=2) < 25
    y, x = (np.argwhere(is_lake).mean(axis=0) + 0.5) / grid["size"]
    column = (x - 3**-0.5) / 0.75**0.5
    row = y - (round(column) % 2 == {4: 1, 5: 0}[grid["type"]]) / 2
    assert [column, row] == pytest.approx([round(column), round(row)], abs=0.02)


def test_a_lake_is_one_row_though_several_families_hold_it(geneva):
    assert geneva.lakes.name.dropna().is_unique and len(geneva.lakes)


def test_180_degrees_is_no_coast_and_only_what_is_beyond_the_hexagon_is_blanked():
    atlas = built("Fiji", grid="h3")
    taveuni = geohex.zoom(atlas, "-16.75,179.99", levels=1)
    coast, known = (one.coast.to_crs(3460).union_all() for one in (taveuni, atlas))
    assert coast.within(known.buffer(5_000))  # A twist strays, but makes no new island.
    by_the_cut = shapely.intersection(taveuni.coast.union_all(), shapely.box(179.999, -90, 181, 90))
    assert by_the_cut.length < 0.02
    beyond, hexagon = taveuni.outline.to_crs(3460).make_valid()
    assert beyond.intersection(hexagon).area < hexagon.area / 1000
