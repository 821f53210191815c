"""Runs the scenarios of `inside_qgis.py` in a real, headless QGIS.

GEOHEX_QGIS_PYTHON is the command that starts a Python with QGIS, if it is not the system's.
"""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest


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
        script = Path(__file__).with_name("inside_qgis.py")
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
