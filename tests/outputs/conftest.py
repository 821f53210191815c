"""A campaign, a browser with no network, and a real, headless QGIS for `qgis/inside_qgis.py`.

GEOHEX_QGIS_PYTHON is the command that starts a Python with QGIS, if it is not the system's.
"""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from atlases import altered, built, hex_of

import geohex

ODD_NAMES = ("</script><b>\"&'", "=1+1", "Αθήνα", "القاهرة", "北京", r"$\x$ *a*|[[b]] --%s")
NOTE = "The abbot is a doppelganger <i>"


class Campaign(NamedTuple):
    path: os.PathLike
    atlas: geohex.Atlas
    odd_names: tuple[str, ...]
    note: str
    noted: str
    revealed: set[str]


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    """Switzerland, with towns of awkward names, a note in Bern, and two hexes revealed."""
    atlas, path = built("Switzerland"), tmp_path_factory.mktemp("export") / "campaign.gpkg"
    places, sites = atlas.settlements.copy(), atlas.sites.copy()
    others = places[~places["name"].isin(["Bern", "Geneva"])]
    places.loc[others.nlargest(len(ODD_NAMES), "population").index, "name"] = ODD_NAMES
    # A lair, and a kind that geohex does not know, where the players have been.
    bern = hex_of(atlas, "Bern")
    secrets = [["lair", "Wyrm of the Aare", True], ["portal", "Door of Nod", False]]
    for row, (kind, name, is_secret) in zip(sites.index, secrets, strict=False):
        sites.loc[row, ["hex_id", "kind", "name"]] = bern.hex_id, kind, name
        sites.loc[row, ["is_secret", "geometry"]] = is_secret, bern.geometry.centroid
    altered(atlas, layers={**atlas.layers, "settlements": places, "sites": sites}).write(path)
    for town, note in (("Bern", NOTE), ("Geneva", None)):
        geohex.mark(geohex.open(path), town, note=note, reveal=True)
    revealed = {bern.label, hex_of(atlas, "Geneva").label}
    return Campaign(path, geohex.open(path), ODD_NAMES, NOTE, bern.label, revealed)


@pytest.fixture
def visit(browser):
    """Open a file with no network. The test fails on any console message, error or request."""
    faults, pages = [], []

    def open_page(path, fragment="", **options):
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.set_default_timeout(20_000)
        page.goto(path.as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def qgis_python() -> list[str]:
    command = shlex.split(os.environ.get("GEOHEX_QGIS_PYTHON", "/usr/bin/python3"))
    probe = "import importlib.util as u; assert u.find_spec('qgis') and u.find_spec('osgeo_utils')"
    try:
        subprocess.run([*command, "-c", probe], check=True, capture_output=True, cwd=Path.home())
    except (OSError, subprocess.CalledProcessError):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("QGIS is not installed. Install python3-qgis, or set GEOHEX_QGIS_PYTHON.")
    return command


@pytest.fixture(scope="session")
def in_qgis(qgis_python: list[str], tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Any]:
    """Return a function that runs a scenario and gives back what it observed."""

    def run(scenario: str, *arguments: object) -> Any:
        home = tmp_path_factory.mktemp("qgis")
        script = Path(__file__).parent / "qgis" / "inside_qgis.py"
        environment = {"QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": str(home)}
        done = subprocess.run(
            [*qgis_python, "-B", script, home / "seen.json", scenario, *map(str, arguments)],
            env=os.environ | environment,
            cwd=home,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return json.loads((home / "seen.json").read_text())

    return run
