"""The atlas in real QGIS."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from atlases import built
from outputs.qgis.colours import is_rock_shade
from store.sampler import ALPINE, sampler

import geohex
from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style import TERRAIN, Fill, palette
from geohex.outputs.cartography.style.atlas_styles import hex_styles
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES
from geohex.outputs.cartography.style.styles import STYLES

TITLE = "Tyrol [% 1 + 1 %] <b>&\"'"
TOWN = "</script><b>\"&'"
FRONT_TO_BACK = [
    *(
        "my_places",
        "my_hexes",
        "my_realms",
        "my_hex_areas",
        "my_roads",
        "settlements",
        "sites",
        "rapids",
        "roads",
        "coast",
    ),
    *("rivers", "lakes", "fringes", "hexes"),
]


def mountain_pixels(picture: Any) -> int:
    return sum(count for colour, count in picture["colours"].items() if is_rock_shade(colour))


@pytest.fixture(scope="module")
def project(in_qgis: Callable[..., Any], tmp_path_factory: pytest.TempPathFactory) -> Any:
    root = tmp_path_factory.mktemp("project")
    sampler(TITLE, town=TOWN).write(root / "here" / "Côte & co.gpkg")
    shutil.move(root / "here", root / "another computer")
    return in_qgis("open_project", root / "another computer" / "Côte & co.qgz")


def test_a_moved_project_has_every_layer_valid_and_in_order(project: Any) -> None:
    assert all(project["layers"].values())
    assert list(project["layers"]) == [
        *("My resources", "My places", "My hexes", "My realms", "My hex areas", "My roads"),
        *("Settlements", "Sites", "Rapids"),
        *("Roads", "Coast", "Rivers", "Lakes", "Relief", "Waterlines", "Capes and bays", "Hexes"),
        *(
            "Seas and ranges",
            "Far towns",
            "Margin",
            "Far lakes",
            "Far seas",
            "Far rivers",
            "Blank land",
            "Far land",
        ),
    ]


def test_only_the_bold_names_are_bold(project: Any) -> None:
    letterings = STYLES["settlements"].lettering
    assert list(project["bold"].values()) == [how.face == "bold" for how in letterings]
    assert set(project["bold"].values()) == {True, False}


def test_the_map_shows_the_palette_and_the_symbols(project: Any) -> None:
    colours = project["themes"][TERRAIN]["colours"]
    assert all(colours[fill] > 3_000 for fill in (*palette.VEGETATION.values(), palette.SEA))
    assert {palette.RIVER, palette.ROAD, palette.ROOF} <= set(colours)
    # Mountains fill a good part of their hexes.
    assert mountain_pixels(project["themes"][TERRAIN]) > 2_000


@pytest.mark.parametrize("theme", list(HEX_STYLES)[1:])
def test_each_theme_colours_the_hexes_its_own_way(project: Any, theme: str) -> None:
    hexes, shown = sampler().hexes, np.full(len(sampler().hexes), "", object)
    for entry, rows in hex_styles(sampler())[theme].rows_drawn(hexes, hex_mm=15).items():
        if isinstance(fill := entry.paints[0], Fill):
            shown[rows] = fill.colour
    colours = set(project["themes"][theme]["colours"])
    assert len(set(shown) & colours) >= min(len(set(shown)), 4)
    assert not colours & set(palette.VEGETATION.values())


def test_the_ink_theme_has_no_colour(project: Any) -> None:
    assert all(c[1:3] == c[3:5] == c[5:] for c in project["themes"]["Ink"]["colours"])


@pytest.mark.parametrize("name", ["hexes", "rivers"])
def test_qgis_draws_the_rows_that_the_table_says(project: Any, name: str) -> None:
    drawn = STYLES[name].rows_drawn(sampler()[name], hex_mm=100)
    ours = {e.label: (rows.nonzero()[0] + 1).tolist() for e, rows in drawn.items()}
    assert project["rows_drawn"][name.title()] == ours


def test_names_and_numbers_appear_only_where_they_fit(project: Any) -> None:
    assert {TOWN, "Köln", "Αθήνα", "Inn", "0505"} <= set(project["themes"][TERRAIN]["labels"])
    assert project["from_afar"]["labels"] == [TOWN]


def test_hovering_tells_what_is_there_and_names_stay_text(project: Any) -> None:
    hex_tip, town_tip = project["tips"]
    assert hex_tip == "<b>Hex 0103</b><br>grassland, 2,000 ft<br>hills"
    assert town_tip == "<b>&lt;/script&gt;&lt;b&gt;\"&amp;'</b><br>city<br>20,000 people"


def test_fields_have_aliases_and_forms_have_lists(project: Any) -> None:
    assert "Height (ft)" in project["aliases"]
    assert {"Town": "town"} in project["kinds"]


def test_the_print_layout_has_title_map_legend_scale_and_credits(project: Any) -> None:
    assert project["sheet"]["Title"] == TITLE
    assert "Heights: made up" in project["sheet"]["Credits"]
    assert {"City", "Great river", "Tundra", "Dunes"} <= set(project["legend"])
    assert not {"", "Seasonal lake", "Large wadi"} & set(project["legend"])
    assert project["ornaments"] == {"graticule": True, "rose": True, "cartouche": True}
    assert 20 < project["scale_bar_mm"] < 80
    assert project["sheet_colours"] > 30


def test_an_atlas_in_degrees_is_shown_in_an_azimuthal_projection(
    in_qgis: Callable[..., Any], tmp_path: Path
) -> None:
    sampler(crs="EPSG:4326").write(tmp_path / "h3.gpkg")
    view = in_qgis("first_view", tmp_path / "h3.qgz")
    assert "+proj=laea +lat_0=46 +lon_0=10" in view["projection"]
    assert mountain_pixels(view) > 2_000


def test_the_file_alone_is_a_styled_map(in_qgis: Callable[..., Any], tmp_path: Path) -> None:
    for _ in range(2):
        sampler().write(tmp_path / "atlas.gpkg")
    seen = in_qgis("drag_in", tmp_path / "atlas.gpkg")
    assert all(seen["valid"].values())
    assert set(seen["valid"]) == {*FRONT_TO_BACK, "relief", "borders", "my_resources"}
    assert list(seen["renderers"]) == ["my_resources", *FRONT_TO_BACK]
    assert set(seen["renderers"].values()) == {"RuleRenderer", "mergedFeatureRenderer"}
    assert set(seen["styles"]) == set(HEX_STYLES)
    assert {palette.SEA, palette.RIVER} <= set(seen["map"]["colours"])
    assert mountain_pixels(seen["map"]) > 2_000


def test_no_edit_is_lost_when_the_atlas_is_written_under_qgis(
    in_qgis: Callable[..., Any], tmp_path: Path
) -> None:
    sampler().write(path := tmp_path / "atlas.gpkg")
    script = (
        "import pathlib, sys; import geohex; "
        "geohex.open(pathlib.Path(sys.argv[1])).write(sys.argv[1])"
    )
    write = (sys.executable, "-c", script, path)
    notes = in_qgis("edit_across_writes", path.with_suffix(".qgz"), *write)
    assert sorted(notes) == ["drawn", "editing", "kept", "looking", "saved", "unsaved"]
    assert list(geohex.open(path).my_hexes.note) == notes


def test_gdal_finds_the_geopackage_valid(qgis_python: list[str], tmp_path: Path) -> None:
    for crs in (ALPINE, "EPSG:4326"):
        sampler(crs=crs).write(path := tmp_path / "atlas.gpkg")
        validator = ["-m", "osgeo_utils.samples.validate_gpkg", "--extra", "--warning-as-error"]
        done = subprocess.run([*qgis_python, *validator, path], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_coordinate_system_has_a_name(project: Any) -> None:
    assert project["crs_names"] == ["WGS 84 / Hex atlas at 46N 10E"] * 2


def test_the_hex_form_has_tabs_and_lists_the_places_in_every_style(
    in_qgis: Any, tmp_path: Path
) -> None:
    built("Sicily").write(tmp_path / "sicily.gpkg")
    for form in in_qgis("hex_forms", tmp_path / "sicily.qgz"):
        assert form["tabs"] == LAYERS["hexes"].columns_by_tab()
        assert max(map(len, form["tabs"].values())) < len(LAYERS["hexes"].columns) / 3
        assert list(form["listed"]) == ["Settlements", "Sites"]
        assert form["city"] in form["listed"]["Settlements"]
