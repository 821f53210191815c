"""Packing the plugin, and putting it where QGIS looks."""

import configparser
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

from geohex import __version__
from geohex.errors import GeohexError
from geohex.outputs.style import palette, terrain_glyphs
from geohex.outputs.style.drawing import Shape, placed, to_svg

PLUGIN = "geohex_qgis"
"""Not `geohex`, which would hide the real package from scripts in QGIS."""

_METADATA = f"""\
[general]
name=geohex
description=Ready-to-play hex atlases from real terrain
about=Builds and rebuilds atlases, finds routes, and shows a hex's key on a click. Needs the
    geohex program, installed outside QGIS.
version={__version__}
author=The geohex authors
qgisMinimumVersion=3.22
qgisMaximumVersion=4.99
supportsQt6=True
hasProcessingProvider=yes
icon=icon.svg
"""
_HEX = "M-48 0 L-24 -42 L24 -42 L48 0 L24 42 L-24 42 Z"


def _files() -> dict[str, bytes]:
    ground = Shape(_HEX, palette.VEGETATION["grassland"], palette.INK, 4)
    icon = to_svg((ground, *placed(terrain_glyphs.SNOWY_MOUNTAINS, (0, -1, 1.15))))
    sources = sorted((Path(__file__).parents[2] / "qgis_plugin").glob("*.py"))
    made = {"metadata.txt": _METADATA.encode(), "icon.svg": icon.encode()}
    return {source.name: source.read_bytes() for source in sources} | made


def write_zip(path: Path) -> None:
    """Write the file that QGIS's plugin manager installs."""
    if path.suffix.lower() != ".zip":
        raise GeohexError(f"{path}: the plugin is a zip file. End its name with .zip.")
    try:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in _files().items():
                archive.writestr(f"{PLUGIN}/{name}", content)
    except OSError as error:
        raise GeohexError(f"{path}: {error.strerror}. Choose another place.") from error


def _qgis_home(platform: str) -> Path:
    if platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming") / "QGIS"
    if platform == "darwin":
        return Path.home() / "Library/Application Support/QGIS"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "QGIS"


def _usual_profile(profiles: Path) -> str:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read(profiles / "profiles.ini", encoding="utf-8")
    name = settings.get("core", "defaultProfile", fallback="default")
    return name if (profiles / name).is_dir() else "default"


def find_profiles(profile: str | None, platform: str = sys.platform) -> list[Path]:
    """Return the folder of a profile, given by name or path, in each major version of QGIS."""
    if profile and Path(profile).name != profile:
        homes, found = [], [Path(profile).expanduser()]
    else:
        homes = sorted(_qgis_home(platform).glob("QGIS[34]/profiles"))
        homes = homes or [_qgis_home(platform) / "QGIS3/profiles"]
        found = [home / (profile or _usual_profile(home)) for home in homes]
    if profile and not (found := [folder for folder in found if folder.is_dir()]):
        raise GeohexError(
            f"`profile` {profile}: QGIS has no such profile. Give the folder that "
            "Settings > User Profiles > Open Active Profile Folder shows."
        )
    return found


def _switch_on(profile: Path, platform: str) -> None:
    """Tick the plugin in the profile's settings, and leave every other byte of them alone."""
    version = "QGIS4" if profile.parent.parent.name == "QGIS4" else "QGIS3"
    path = profile / ("qgis.org" if platform == "darwin" else "QGIS") / f"{version}.ini"
    old = path.read_bytes() if path.exists() else b""
    others = re.sub(rb"(?m)^%b=(true|false)\r?\n?" % PLUGIN.encode(), b"", old)
    section = b"[PythonPlugins]\n%b=true\n" % PLUGIN.encode()
    new, found = re.subn(rb"(?m)^\[PythonPlugins\]\r?\n", section, others, count=1)
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(new if found else others + b"\n" + section)
    if old:
        shutil.copymode(path, draft)
    draft.replace(path)


def install(profile: Path, platform: str = sys.platform) -> Path:
    """Install and switch on the plugin, set to run this very geohex. Return its folder."""
    folder = profile / "python" / "plugins" / PLUGIN
    try:
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        for name, content in (_files() | {"python.txt": sys.executable.encode()}).items():
            (folder / name).write_bytes(content)
        _switch_on(profile, platform)
    except OSError as error:
        raise GeohexError(
            f"{folder}: {error.strerror or error}. Use geohex qgis-plugin zip instead."
        ) from error
    return folder
