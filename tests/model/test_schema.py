"""Layers and columns may be added, but those that were released keep their names."""

import runpy
from pathlib import Path

from atlases import built

import geohex
from geohex.model.schema import LAYERS

ROOT = Path(__file__).parents[2]
RELEASED = {
    "borders": (
        "hex_id neighbour_id can_walk can_sail has_road miles climb_ft river_points river_name"
    ),
    "coast": ("hex_id shore coast_access harbour"),
    "fringes": ("hex_id surface vegetation elev_ft"),
    "hexes": (
        "hex_id label h3 lon lat surface land_fraction elev_ft elev_min_ft elev_max_ft "
        "topography flows_to drained_km2 basin river_points river_class river_name is_wadi "
        "drop_ft rapids navigation water_features shore shore_height_ft coast_access harbour "
        "vegetation vegetation_type farmed_fraction has_road is_crossroads is_bridge is_pass "
        "ctv_distance ctv_name ctv_hexes ac_chance ac_max ac_count habitation parent_id source"
    ),
    "lakes": ("name level_ft is_seasonal"),
    "my_fords": ("hex_id neighbour_id river crossing"),
    "my_hexes": ("note revealed pinned elev_ft vegetation rapids coast_access harbour"),
    "my_party": (
        "hex_id from_hex to_hex seed from_name to_name date by pace people load pack_animals "
        "evasive carpenter navigator directions map day_of_year day fatigue steps_done "
        "qhexes_owed"
    ),
    "my_places": ("name population kind remove"),
    "my_resources": ("state"),
    "my_roads": ("remove"),
    "my_routes": ("route day date miles"),
    "qhexes": ("qhex_id hex_id level ground vegetation holds person_density beast_density"),
    "rapids": ("hex_id drop_ft rapids passes points"),
    "resources": ("hex_id city city_hex_id kind population"),
    "rivers": ("hex_id name points width_yd depth_ft navigation is_wadi source"),
    "roads": ("from_hex to_hex miles"),
    "settlements": ("hex_id name population kind population_today serfs elite children structure"),
    "sites": ("hex_id kind name size form rumour population is_secret"),
}
MADE_BY_PLAY = {"my_fords", "my_party", "my_routes"}


def test_the_released_columns_are_declared():
    for name, columns in RELEASED.items():
        assert set(columns.split()) <= set(LAYERS[name].columns), name


def test_a_new_atlas_has_the_released_columns(tmp_path):
    built("Sicily").write(tmp_path / "sicily.gpkg")
    atlas = geohex.open(tmp_path / "sicily.gpkg")
    for name in RELEASED.keys() - MADE_BY_PLAY:
        assert set(RELEASED[name].split()) <= set(atlas[name].columns), name


def test_the_manual_lists_the_layers_as_they_are():
    page = runpy.run_path(ROOT / "pipelines/write_layer_docs.py")["page"]()
    assert (ROOT / "docs/layers.md").read_text("utf-8") == page, "Run write_layer_docs.py"
