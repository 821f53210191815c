"""The plugin in real QGIS, running the real geohex program."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from atlases import built, write_dem

import geohex
from geohex.model.options import BuildOptions
from geohex.outputs.qgis.install import install

SAMPLE_DEM = Path(__file__).parents[3] / "sample_dem" / "iceland.tif"
EMPTY_STEPPE = (65.0, 49.5)


@pytest.fixture(scope="module")
def played(in_qgis: Callable[..., Any], tmp_path_factory: pytest.TempPathFactory) -> Any:
    folder = tmp_path_factory.mktemp("campaign")
    return in_qgis("play", install(folder).parent, folder / "my steppe.gpkg", *EMPTY_STEPPE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def runs(in_qgis: Callable[..., Any], folder: Path) -> Any:
    (folder / "batch.toml").write_text('[[region]]\nplace = "Malta"\noutput = "malta.gpkg"\n')
    return in_qgis("other_runs", install(folder).parent, folder, SAMPLE_DEM)


def test_build_reports_progress_and_loads_the_styled_atlas(played: Any) -> None:
    progress = played["build"]["progress"]
    assert len(set(progress)) > 3
    assert progress == sorted(progress)
    assert all(played["layers"].values())
    assert list(played["layers"])[-1] == "Far land"
    assert played["reopened"] == played["layers"]
    assert "Elevation" in played["styles"]
    assert geohex.open(Path(played["build"]["OUTPUT"])).record.seed == 3


def test_rebuild_waits_for_edits_to_be_saved(played: Any) -> None:
    assert "My places has edits that are not saved" in played["unsaved"]["error"]


def test_a_city_drawn_in_qgis_changes_the_hexes_around_it_on_the_open_map(played: Any) -> None:
    assert "error" not in played["rebuild"]
    assert "Newhold" in played["towns_after"]
    pairs = zip(played["chances"], played["chances_after"], strict=True)
    assert sum((after or 0) > (before or 0) for before, after in pairs) >= 6
    assert played["layer_count"] == len(played["layers"])


def test_edits_before_and_after_rebuilds_are_all_in_the_file(played: Any) -> None:
    atlas = geohex.open(Path(played["rebuild_again"]["OUTPUT"]))
    assert len(atlas.hexes) == played["hexes_grown"] > len(played["chances"])
    assert list(atlas.my_places.name) == ["Newhold"]
    assert list(atlas.my_hexes.note) == ["A later note"]


def test_the_open_map_follows_a_grown_atlas(played: Any) -> None:
    west, _, east, _ = geohex.open(Path(played["rebuild_again"]["OUTPUT"])).hexes.total_bounds
    assert list(played["widths"].values()) == pytest.approx([east - west] * 2, rel=0.05)
    assert "city of Newhold" in played["tip"]


def test_polygons_in_any_projection_are_a_region(runs: Any, folder: Path) -> None:
    atlas = geohex.open(Path(runs["area"]["OUTPUT"]))
    assert (atlas.hexes.lon.mean(), atlas.hexes.lat.mean()) == pytest.approx((9.4, 47.7), abs=0.3)
    assert Path(atlas.record.inputs["area"]).parent == folder


def test_a_dem_layer_alone_is_a_region(runs: Any) -> None:
    assert 63 < geohex.open(Path(runs["dem"]["OUTPUT"])).hexes.lat.mean() < 67


def test_a_batch_runs(runs: Any, folder: Path) -> None:
    assert "malta.gpkg" in runs["batch"]["REPORT"]
    assert "Malta" in geohex.open(folder / "malta.gpkg").record.title


def test_a_cancelled_build_leaves_nothing(runs: Any, folder: Path) -> None:
    assert runs["cancelled"]["progress"]
    assert "OUTPUT" not in runs["cancelled"]
    assert not list(folder.glob("*cancelled*"))


def test_a_click_shows_a_key_and_routes_are_drawn(
    in_qgis: Callable[..., Any], tmp_path: Path
) -> None:
    built("Sicily").write(tmp_path / "sicily.gpkg")
    seen = in_qgis("at_the_table", install(tmp_path).parent, tmp_path / "sicily.qgz")
    assert "Palermo, a city" in seen["keys"][0]
    assert "Arrival*" in seen["keys"][0] and "* Invented by geohex" in seen["keys"][0]
    assert "off this map" in seen["keys"][1]
    assert all("The party is at Catania" in route["REPORT"] for route in seen["routes"])
    assert seen["drawn"] == [f"Palermo to Catania, by {way}" for way in ("cog", "foot")]
    assert {"#e6efcd", "#f0c3bb", "#ee8a1c"} <= set(seen["qhexes"])
    alone, with_hexes = in_qgis("drag_in_qhexes", tmp_path / "sicily.gpkg")
    assert ("#f0c3bb" in alone, "#f0c3bb" in with_hexes) == (True, False)


def test_mistakes_come_back_in_words(runs: Any) -> None:
    assert "--Icelnad; ls" in runs["unknown"]["error"]
    assert "Traceback" not in runs["unknown"]["error"]
    assert "Give one region" in runs["two"]["error"]
    assert "geohex qgis-plugin install" in runs["absent"]["error"]


@pytest.fixture(scope="module")
def loaded(in_qgis: Callable[..., Any], tmp_path_factory: pytest.TempPathFactory) -> Any:
    folder = tmp_path_factory.mktemp("loaded")
    dems = [
        write_dem(folder / f"{name}.tif", np.full((50, 50), height_m), west=west)
        for name, west, height_m in (("west", 10, 300), ("east", 11, 900))
    ]
    return in_qgis("from_loaded_layers", install(folder).parent, folder, *dems)


def test_the_plugin_offers_every_option_of_build(loaded: Any) -> None:
    offered = {name.lower() for name in loaded["parameters"]}
    others = {
        "output",
        "force",
        "preview",
        "extent",
        "towns",
        "states",
        "layer_columns",
        "jobs",
        "scheduler",
    }
    assert offered == {*BuildOptions.model_fields, *others}, "See qgis_plugin/build.py"


def test_loaded_layers_are_used_as_qgis_shows_them(loaded: Any) -> None:
    path = Path(loaded["build"]["OUTPUT"])
    atlas = geohex.rebuild(path)
    assert atlas.record.title == "Mine"
    assert {"Ashford", "Filtered"} & set(atlas.settlements.name) == {"Ashford"}
    assert set(atlas.hexes.duchy) == set(atlas.hexes.realm.dropna()) == {"Aster"}
    assert set(atlas.hexes.west.dropna().round()) == {300}
    assert [Path(dem).stem for dem in atlas.record.inputs["dem"]] == ["west", "east"]
    assert not [*path.parent.glob("no.*"), *path.parent.glob(".*")]


def test_a_project_in_degrees_gets_true_hexes_and_the_themes(loaded: Any) -> None:
    assert "+proj=laea" in loaded["projection"]
    assert {"Hexes", "towns"} <= set(loaded["in_theme"])
    assert {"Elevation", "Elevation (canvas)"} <= set(loaded["themes"])
    assert loaded["joins"] == [True] * 4


def test_hex_numbers_are_in_their_own_hexes_in_any_projection(loaded: Any) -> None:
    for drawn, misplaced in loaded["numbers"]:
        assert drawn > 10 and misplaced == []


def test_the_canvas_of_our_own_project_gives_extents_and_points(loaded: Any) -> None:
    lat, lon = geohex.open(Path(loaded["build"]["OUTPUT"])).record.grid["origin"]
    hexes = geohex.open(Path(loaded["canvas"]["OUTPUT"])).hexes
    assert (hexes.lat.mean(), hexes.lon.mean()) == pytest.approx((lat, lon), abs=0.2)
    assert "Hex" in loaded["key"]["REPORT"]
    across_180 = geohex.open(Path(loaded["fiji"]["OUTPUT"])).hexes.lon
    assert across_180.abs().min() > 178 and across_180.min() < 0 < across_180.max()


def test_errors_and_notes_name_parameters_and_not_flags(loaded: Any) -> None:
    assert loaded["refused"]["error"].startswith("“H3 level” sizes H3 cells. Give “Grid” h3")
    assert "or “Your own heights”" in loaded["canvas"]["REPORT"]


def test_a_rebuild_keeps_the_relief_smooth_and_the_form_whole(played: Any) -> None:
    # QGIS draws a reprojected raster in blocks, however it is smoothed.
    assert (played["smoothing"], played["is_reprojected"]) == ("bilinear", False)
    assert "Elevation" in played["themes"]
    for form in played["forms"]:
        assert form["city"] in form["listed"]["Settlements"]
