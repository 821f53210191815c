"""geohex qgis-plugin"""

import ast
import configparser
import sys
import zipfile
from pathlib import Path

import pytest

from geohex import __version__
from geohex.cli import run
from geohex.outputs.qgis.install import find_profiles, install


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("APPDATA", "XDG_DATA_HOME", "QGIS_CUSTOM_CONFIG_PATH"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("platform", "folder", "settings"),
    [
        ("linux", ".local/share", "QGIS/QGIS3.ini"),
        ("darwin", "Library/Application Support", "qgis.org/QGIS3.ini"),
        ("win32", "AppData/Roaming", "QGIS/QGIS3.ini"),
    ],
)
def test_it_goes_where_qgis_looks(home: Path, platform: str, folder: str, settings: str) -> None:
    (profile := home / folder / "QGIS/QGIS3/profiles/default").mkdir(parents=True)
    assert find_profiles(None, platform) == [profile]
    assert (install(profile, platform) / "python.txt").read_text() == sys.executable
    assert "geohex_qgis=true" in (profile / settings).read_text()


def test_the_usual_profile_of_each_version_is_found(home: Path) -> None:
    old, new = (home / f".local/share/QGIS/QGIS{version}/profiles" for version in (3, 4))
    (old / "campaign").mkdir(parents=True)
    (new / "default").mkdir(parents=True)
    (old / "profiles.ini").write_text("[core]\ndefaultProfile=campaign\n")
    assert find_profiles(None, "linux") == [old / "campaign", new / "default"]
    assert find_profiles("campaign", "linux") == [old / "campaign"]


@pytest.mark.parametrize(
    ("settings", "opened"),
    [
        ("defaultProfile=work\nlastProfile=play", "play"),
        ("defaultProfile=work\nlastProfile=play\nselectionPolicy=1", "work"),
        ("defaultProfile=work\nlastProfile=deleted", "work"),
        (r"lastProfile=\x141\xf3\x64\x17a", "Łódź"),
    ],
)
def test_it_picks_the_profile_that_qgis_will_open(home, monkeypatch, settings, opened):
    monkeypatch.setenv("QGIS_CUSTOM_CONFIG_PATH", str(home / "portable"))
    for name in ("default", "work", "play", "Łódź"):
        (home / "portable/profiles" / name).mkdir(parents=True)
    (home / "portable/profiles/profiles.ini").write_text(f"[core]\n{settings}\n")
    (profile,) = find_profiles(None, "linux")
    assert profile == home / "portable/profiles" / opened
    (ini := profile / "QGIS/QGIS4.ini").parent.mkdir()
    ini.touch()
    install(profile, "linux")
    assert "geohex_qgis=true" in ini.read_text() and list(ini.parent.iterdir()) == [ini]


def test_with_no_profile_it_invents_none(home, capsys):
    assert run(["qgis-plugin", "install"]) == 2
    assert "Start QGIS once" in capsys.readouterr().err
    assert not list(home.iterdir())


def test_installing_twice_leaves_the_other_settings_alone(home: Path) -> None:
    (settings := home / "QGIS/QGIS3.ini").parent.mkdir()
    settings.write_bytes(b"[UI]\nx=@Byte(\xff)\n[PythonPlugins]\na=true\ngeohex_qgis=false\n")
    for _ in range(2):
        install(home, "linux")
    assert (
        settings.read_bytes() == b"[UI]\nx=@Byte(\xff)\n[PythonPlugins]\ngeohex_qgis=true\na=true\n"
    )


def test_an_unknown_profile_is_refused(home: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert run(["qgis-plugin", "install", "--profile", "nobody"]) == 2
    assert "no such profile" in capsys.readouterr().err
    assert not list(home.iterdir())


def test_the_zip_is_a_plugin_for_python_3_9_that_imports_no_geohex(home: Path) -> None:
    assert run(["qgis-plugin", "zip", "-o", str(home / "plugin.zip")]) == 0
    plugin = zipfile.Path(home / "plugin.zip", "geohex_qgis/")
    metadata = configparser.ConfigParser()
    metadata.read_string((plugin / "metadata.txt").read_text())
    assert metadata["general"]["version"] == __version__
    assert (plugin / "__init__.py").exists()
    assert (plugin / "python.txt").read_text() == sys.executable
    for file in plugin.iterdir():
        if file.suffix == ".py":
            nodes = ast.walk(ast.parse(file.read_text(), feature_version=(3, 9)))
            modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
            assert not any(module.startswith("geohex") for module in modules)
