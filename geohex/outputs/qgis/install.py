"""Packing the plugin, and putting it where QGIS looks."""

import configparser
import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

from geohex.errors import GeohexError
from geohex.model.options import OPTIONS
from geohex.outputs.cartography.style import palette, terrain_glyphs
from geohex.outputs.cartography.style.glyphs import Shape, placed, to_svg
from geohex.version import __version__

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
; QGIS requires these two keys. The project has no public address to give in them.
email=
repository=
qgisMinimumVersion=3.22
qgisMaximumVersion=4.99
supportsQt6=True
hasProcessingProvider=yes
icon=icon.svg
"""
_VERSIONS = ("QGIS3", "QGIS4")
_OPENS_DEFAULT = "1"
_HEX = "M-48 0 L-24 -42 L24 -42 L48 0 L24 42 L-24 42 Z"


def _files() -> dict[str, bytes]:
    ground = Shape(_HEX, palette.VEGETATION["grassland"], palette.INK, 4)
    icon = to_svg((ground, *placed(terrain_glyphs.SNOWY_MOUNTAINS.glyph, (0, -1, 1.15))))
    sources = sorted((Path(__file__).parents[2] / "qgis_plugin").glob("*.py"))
    texts = {"metadata.txt": _METADATA, "icon.svg": icon, "python.txt": sys.executable}
    texts["options.json"] = json.dumps([option._asdict() for option in OPTIONS], indent=1)
    made = {name: text.encode() for name, text in texts.items()}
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


def _profile_folders(platform: str) -> list[Path]:
    if custom := os.environ.get("QGIS_CUSTOM_CONFIG_PATH"):
        return [Path(custom) / "profiles"]
    return [_qgis_home(platform) / version / "profiles" for version in _VERSIONS]


def _opened_profile(profiles: Path) -> Path:
    """Return the profile that QGIS will open: the last used, unless it is set to its default."""
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read(profiles / "profiles.ini", encoding="utf-8")
    keys = ["lastProfile", "defaultProfile"]
    if settings.get("core", "selectionPolicy", fallback="") == _OPENS_DEFAULT:
        keys.remove("lastProfile")
    for key in keys:
        name = settings.get("core", key, fallback="").strip('"')
        # Qt 5 writes a letter beyond ASCII as \x and its number.
        name = re.sub(r"\\x([0-9a-f]{1,4})", lambda code: chr(int(code[1], 16)), name)
        if name and (profiles / name).is_dir():
            return profiles / name
    return profiles / "default"


def find_profiles(profile: str | None, platform: str = sys.platform) -> list[Path]:
    """Return the folder of a profile, given by name or path, in each major version of QGIS."""
    homes = _profile_folders(platform)
    if profile and Path(profile).name != profile:
        wanted = [Path(profile).expanduser()]
    else:
        wanted = [home / profile if profile else _opened_profile(home) for home in homes]
    if found := [folder for folder in wanted if folder.is_dir()]:
        return found
    shown = "the folder that Settings > User Profiles > Open Active Profile Folder shows"
    if profile:
        raise GeohexError(f"`profile` {profile}: QGIS has no such profile. Give {shown}.")
    raise GeohexError(
        f"QGIS has no profile in {' or '.join(map(str, homes))}. Start QGIS once and close it, or "
        f"give `profile` {shown}."
    )


def _settings_files(profile: Path, platform: str) -> list[Path]:
    """Return the settings of the QGIS that owns a profile, or of both if that cannot be told."""
    folder = profile / ("qgis.org" if platform == "darwin" else "QGIS")
    files = [folder / f"{version}.ini" for version in _VERSIONS]
    by_home = [path for path in files if path.stem == profile.resolve().parent.parent.name]
    return by_home or [path for path in files if path.exists()] or files


def _switch_on(path: Path) -> None:
    """Tick the plugin in a file of settings, and leave every other byte of it alone."""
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
        for name, content in _files().items():
            (folder / name).write_bytes(content)
        for settings in _settings_files(profile, platform):
            _switch_on(settings)
    except OSError as error:
        raise GeohexError(
            f"{folder}: {error.strerror or error}. Use geohex qgis-plugin zip instead."
        ) from error
    return folder
