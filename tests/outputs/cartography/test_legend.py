"""Whatever a style draws has one row in the legend of print, of QGIS and of the web."""

from functools import cache

import numpy as np
import pytest
from atlases import built, inner

import geohex
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.drawing.ink import Group, Words
from geohex.outputs.cartography.legend import legend_of
from geohex.outputs.cartography.style import Lettering, Style
from geohex.outputs.cartography.style.atlas_styles import hex_styles
from geohex.outputs.cartography.style.styles import MAP_LAYERS, STYLES, styles_of
from geohex.outputs.print.furniture import legend_down
from geohex.outputs.print.maps import single_sheet


@cache
def atlases():
    """Return an atlas and a close-up, which between them have most layers."""
    return built("Alps", year=1300), geohex.zoom(built("Switzerland"), "Geneva")


def every_style():
    of_hexes = hex_styles(inner(atlases()[0]))
    return [(x, *named) for x in STYLES for named in styles_of(x, of_hexes).items()]


def labels_of(atlas, style):
    """Return the label of every entry of every layer that the atlas's map has."""
    chart = chart_of(inner(atlas))
    return {entry.label for x in chart.layers for entry in chart.style_of(x, style).entries}


@pytest.fixture
def all_drawn(monkeypatch):
    """Make every entry draw its layer's first row, whatever that holds."""

    def first_row(style, layer, hex_mm=None):
        return {entry: np.arange(len(layer)) == 0 for entry in style.entries if len(layer)}

    monkeypatch.setattr(Style, "rows_drawn", first_row)


def test_every_entry_has_a_label_of_its_own_and_a_printed_sample():
    for layer, name, style in every_style():
        labels = [entry.label for entry in style.entries]
        assert all(labels) and len(set(labels)) == len(labels), (layer, name)
        ink = legend_down(legend_of({layer: style.entries}, name), 1, 1000).ink
        samples = [n for n, part in enumerate(ink) if isinstance(part, Group) and part.ink]
        assert sorted(ink[n + 1].text for n in samples) == sorted(labels), (layer, name)


@pytest.mark.parametrize(("number", "style"), [(0, "Terrain"), (0, "River basins"), (1, "Ink")])
def test_a_sheet_lists_all_that_it_draws_once(all_drawn, number, style):
    page, _ = single_sheet(chart_of(inner(atlases()[number])), style, 5)
    legend = page.ink[2].ink
    rows = [x.text for x in legend if isinstance(x, Words) and x.face == "regular"]
    assert sorted(set(rows) - {"Far town"}) == sorted(labels_of(atlases()[number], style))
    assert len(set(rows)) == len(rows)


@pytest.mark.parametrize("number", [0, 1])
def test_the_web_lists_all_that_it_draws_once_in_every_style(all_drawn, number, visit, tmp_path):
    geohex.export(atlases()[number], tmp_path / "a.html", to="web")
    page = visit(tmp_path / "a.html")
    page.click("#show-layers")
    styles = page.locator("#style option").all_inner_texts()
    assert {"Ruggedness", "River basins"} <= set(styles)
    for style in styles:
        page.select_option("#style", style)
        rows = page.locator("#legend div").all_text_contents()
        assert set(rows) - {"Far town"} == labels_of(atlases()[number], style), style
        assert len(set(rows)) == len(rows), style


def test_qgis_lists_all_that_it_draws_once_and_has_no_blank_row(all_drawn, in_qgis, tmp_path):
    for number, atlas in enumerate(atlases()):
        atlas.write(tmp_path / f"{number}.gpkg")
    seen = in_qgis("legends", tmp_path / "0.qgz", tmp_path / "1.qgz")
    for atlas, project in zip(atlases(), seen, strict=True):
        rows = [row for rows in project["sheet"].values() for row in rows]
        assert set(rows) - {"Far town", "Note or change"} == labels_of(atlas, "Terrain")
        for one in (rows, *(x for styles in project["panel"].values() for x in styles.values())):
            assert all(one) and len(set(one)) == len(one)
    panel = seen[1]["panel"] | seen[0]["panel"]
    for layer, name, style in every_style():
        if MAP_LAYERS[layer].title in panel and layer != "far_sea":
            assert panel[MAP_LAYERS[layer].title][name] == [x.label for x in style.entries]


def test_a_style_can_letter_polygons_and_points_with_a_number(
    monkeypatch, in_qgis, visit, tmp_path
):
    atlas = built("Switzerland")
    for layer, column in (("lakes", "surface_ft"), ("rapids", "points")):
        how = Lettering(column, (), 7, "within", 9, 0)
        monkeypatch.setitem(STYLES, layer, STYLES[layer]._replace(lettering=(how,)))
    largest = atlas.lakes.surface_ft[atlas.lakes.area.idxmax()]
    wanted = {str(largest), str(atlas.rapids.points.mode()[0])}
    assert wanted <= set(single_sheet(chart_of(inner(atlas)), "Terrain")[1])

    atlas.write(tmp_path / "a.gpkg")
    box = atlas.hexes.total_bounds.tolist()
    (tmp_path / "looks.json").write_text(f'{{"all": [["Lakes", "Rapids"], {box}, []]}}')
    assert wanted <= set(
        in_qgis("looks", tmp_path / "a.qgz", tmp_path / "looks.json")["all"]["letters"]
    )

    geohex.export(atlas, tmp_path / "a.html", to="web")
    page = visit(tmp_path / "a.html")
    page.wait_for_selector("body[data-ready]", state="attached")
    written = """async () => {
      const texts = [];
      CanvasRenderingContext2D.prototype.fillText = (text) => texts.push(text);
      (await import("map/atlas.js")).reader.map.paint();
      return texts;
    }"""
    assert wanted <= set(page.evaluate(written))
