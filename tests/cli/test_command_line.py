import json
import os
import pkgutil
import shlex
import subprocess
import sys

import numpy as np
import pytest
from atlases import built, island_m, write_dem

import geohex
from geohex.cli import commands
from geohex.cli.flags import command_line
from geohex.model.options import BuildOptions


@pytest.fixture(scope="module")
def alps(tmp_path_factory):
    path = tmp_path_factory.mktemp("alps") / "alps.gpkg"
    built("Alps").write(path)
    return path


def test_a_build_ends_with_a_summary_and_needs_no_heavy_library(tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "geohex",
        "build",
        "Corsica",
        "-o",
        "c.gpkg",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    atlas = geohex.open(tmp_path / "c.gpkg")
    assert f"Hexes  {len(atlas.hexes)}," in done.stdout
    assert all(word in done.stdout for word in ("Rivers", "Towns", "Roads", "bundled"))
    assert not {"scipy", "numba", "matplotlib"} & {
        line.split()[-1] for line in done.stderr.splitlines()
    }


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--dem", "absent.tif"], "absent.tif"),
        (["--dem", "words.tif"], "words.tif"),
        (["--dem", "empty.tif"], "empty.tif"),
        (["--dem", "sunken.tif", "--no-earth"], "no land"),
        (["--bbox", "-40,30,-39,31"], "no land"),
        (["--bbox", "5,48,11,44"], "south (48)"),
        (["--bbox", "11,44,5,48"], "west (11)"),
        (["--bbox", "5,44,11"], "W,S,E,N"),
        (["Alps", "--rules", "typo.toml"], "Did you mean rapids_ft"),
        (["Alps", "--rules", "kinds.toml"], "Did you mean tundra?"),
        (["Alps", "--bbox", "5,44,11,48"], "only one"),
        (["Alps", "--grid", "square"], "'flat' or 'h3'"),
        (["Alps", "--sea-level", "30"], "--no-earth"),
        (["Alps", "--h3-res", "5"], "--grid h3"),
        (["Alps", "--hex-miles", "5000"], "--hex-miles 5000"),
        (["Alps", "--seed", "x"], "--seed"),
        (["Africa", "--hex-miles", "1"], "limit"),
        (["--around", "Innsbruk123", "--radius", "50"], "Innsbruck"),
        (["--around", "Rome"], "--radius"),
        ([], "no region"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(cli, tmp_path, args, cause):
    (tmp_path / "words.tif").write_text("not a raster")
    (tmp_path / "typo.toml").write_text("[rivers]\nrapid_ft = 300")
    (tmp_path / "kinds.toml").write_text("[vegetation.types]\ntundar = 3")
    write_dem(tmp_path / "empty.tif", np.full((20, 20), -9999.0), nodata=-9999)
    write_dem(tmp_path / "sunken.tif", island_m(40) - 2000)
    before = set(tmp_path.iterdir())
    status, out, err = cli("build", *args, "-o", "out.gpkg")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert set(tmp_path.iterdir()) == before


def test_show_finds_a_hex_in_every_way(cli, alps):
    facts = json.loads(cli("show", alps, "innsbruck", "--json")[1])
    assert facts["river_name"] == "Inn"
    for where in (facts["label"], facts["hex_id"], f"{facts['lat']},{facts['lon']}"):
        assert json.loads(cli("show", alps, where, "--json")[1])["hex_id"] == facts["hex_id"]
    assert "Took Munich" in cli("show", alps, "München")[1]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("Innsbruk9", "Innsbruck"),
        ("Madrid", "off this map"),
        ("9999", "no hex"),
        ("-33.9,18.4", "off this map"),
    ],
)
def test_show_says_what_it_cannot_find(cli, alps, where, cause):
    status, _, err = cli("show", alps, where)
    assert status == 2 and cause in err


@pytest.mark.parametrize("command", ["show", "weather", "economy"])
def test_prose_has_a_date_in_words_and_json_in_figures(cli, alps, command):
    asked = (command, alps, "Milan", "--date", "1300-05-01")
    assert "1 May 1300" in (said := cli(*asked)[1]) and "1300-05" not in said
    assert "1300-05-01" in cli(*asked, "--json")[1]


def test_show_gives_the_arithmetic_of_the_chance(cli, alps):
    hexes = built("Alps").hexes
    label = (
        hexes.query(
            "ctv_distance == 2 and has_road and not is_crossroads and not is_bridge and vegetation_type == 1"
        )
        .query("shore.isna()")
        .label.iloc[0]
    )
    assert "32% × 2 (road) = 64%" in cli("show", alps, label, "--odds")[1]
    for label in hexes.label[hexes.ac_chance > 0].iloc[::15]:
        facts = json.loads(cli("show", alps, label, "--json")[1])
        assert min(np.prod([step["factor"] for step in facts["chance_steps"]]), 1) == pytest.approx(
            facts["ac_chance"]
        )


def test_no_help_shows_a_type_for_a_flag(cli):
    names = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]
    for command in ["", *names, "qgis-plugin install"]:
        status, out, _ = cli(*command.split(), "--help")
        assert status == 0 and "--help" in out and "bool" not in out.lower(), command


def test_redirected_output_keeps_every_letter(tmp_path):
    built(around="Łódź", radius=15).write(tmp_path / "a.gpkg")
    command = [sys.executable, "-m", "geohex", "show", tmp_path / "a.gpkg", "Lodz"]
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=as_on_windows, capture_output=True, check=True)
    assert "Łódź" in done.stdout.decode("utf-8")


def test_a_suggested_command_is_quoted_for_its_shell():
    words = ["geohex", "build", "Côte d'Ivoire", "--dem", r"C:\dem", "-o", "a&b.gpkg"]
    assert shlex.split(command_line(words, "linux")) == words
    assert command_line(words, "win32") == (
        r'''geohex build "Côte d'Ivoire" --dem C:\dem -o "a&b.gpkg"'''
    )


def test_a_batch_names_options_as_its_file_does(cli, tmp_path):
    region = 'place = "Malta"\nqhexes = "Bavaria"\noutput = "a.gpkg"'
    (tmp_path / "b.toml").write_text(f"[[region]]\n{region}")
    status, out, err = cli("batch", "b.toml")
    said = out + err
    assert status and " qhexes Bavaria is off" in said and "`" not in said


def test_an_option_of_one_value_is_not_given_two(cli):
    status, _, errors = cli("build", "Malta", "--seed", "1", "-o", "a.gpkg", "--seed=2")
    assert (status, errors) == (2, "geohex: --seed is given twice, as 1 and as 2. Keep one.\n")


def test_the_box_that_goes_the_long_way_round_is_accepted_as_printed(cli):
    error = cli("build", "--bbox", "11,44,5,48", "-o", "a.gpkg")[2]
    west, _, east, _ = BuildOptions(bbox=error.split(" or ")[1].split()[0]).bbox
    assert (west % 360, east - west) == (11, 354)
