"""No write loses the user's work."""

import os
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import geopandas
import pandas as pd
import pytest
import shapely
from atlases import append_rows
from store.sampler import sampler

import geohex
from geohex import GeohexError
from geohex.model.steps import LAST_ROW, Step
from geohex.store import database
from geohex.store.file import AtlasFile

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def path(tmp_path: Path) -> Path:
    sampler("Old").write(tmp_path / "atlas.gpkg")
    return tmp_path / "atlas.gpkg"


@pytest.fixture
def qgis(path: Path) -> Iterator[sqlite3.Connection]:
    """Another program that holds the atlas as QGIS does, with a saved edit in the -wal."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("INSERT INTO my_hexes (note) VALUES ('dragon')")
        yield db


def sql(path: Path, statement: str) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def names(folder: Path) -> set[str]:
    return {file.name for file in folder.iterdir()}


def note_at(lon: float, lat: float, note: str) -> geopandas.GeoDataFrame:
    return geopandas.GeoDataFrame({"note": [note]}, geometry=[shapely.Point(lon, lat)], crs=4326)


def write_elsewhere(path: Path, preamble: str) -> subprocess.CompletedProcess[str]:
    script = f"from store.sampler import sampler\n{preamble}\nsampler('New').write({str(path)!r})"
    tests = Path(__file__).parents[1]
    return subprocess.run(
        [sys.executable, "-Bc", script], cwd=tests, capture_output=True, text=True
    )


def test_my_layers_and_added_layers_stay_row_for_row(path: Path) -> None:
    append_rows(path, "my_hexes", note_at(10, 46, "'); DROP TABLE hexes; --"))
    sql(path, "ALTER TABLE my_hexes ADD mood TEXT DEFAULT 'grim'")
    note_at(11, 45, "border").to_file(path, layer="kingdoms")
    before = [sql(path, f"SELECT * FROM {table}") for table in ("my_hexes", "kingdoms")]
    assert sampler("New").write(path) == []
    assert geohex.open(path).record.title == "New"
    assert [sql(path, f"SELECT * FROM {table}") for table in ("my_hexes", "kingdoms")] == before


def test_my_layers_follow_a_new_projection(path: Path) -> None:
    append_rows(path, "my_hexes", note_at(11, 45, "inn"))
    sampler(crs="EPSG:4326").write(path, force=True)
    notes = geopandas.read_file(path, layer="my_hexes")
    assert notes.crs == "EPSG:4326"
    assert notes.geometry[0].coords[0] == pytest.approx((11, 45))


def test_an_opened_atlas_takes_its_edits_to_a_new_file(path: Path) -> None:
    append_rows(path, "my_hexes", note_at(11, 45, "inn"))
    geohex.open(path).write(copy := path.with_stem("copy"))
    geohex.open(copy).write(copy)
    assert list(geohex.open(copy).my_hexes.note) == ["inn"]


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE settlements SET name = 'Mine' WHERE fid = 1",
        "DELETE FROM settlements WHERE fid = 1",
        "INSERT INTO settlements (name) VALUES ('Mine')",
        "ALTER TABLE settlements RENAME serfs TO peasants",
    ],
)
def test_an_edited_generated_layer_is_kept_in_a_backup(path: Path, edit: str) -> None:
    sql(path, edit)
    edited = sql(path, "SELECT * FROM settlements")
    (note,) = sampler("New").write(path)
    assert "settlements" in note and "atlas.backup-1.gpkg" in note
    assert sql(path.with_stem("atlas.backup-1"), "SELECT * FROM settlements") == edited
    assert sampler("New").write(path) == []


def test_a_layer_overwritten_by_gdal_is_backed_up_beside_older_backups(path: Path) -> None:
    for number in (1, 2):
        note_at(10, 46, f"try {number}").to_file(path, layer="sites")
        sampler().write(path)
    for number in (1, 2):
        backup = geohex.open(path.with_stem(f"atlas.backup-{number}"))
        assert list(backup.sites.note) == [f"try {number}"]


def test_added_and_changed_styles_stay_and_so_does_the_default(path: Path) -> None:
    sql(path, "UPDATE layer_styles SET styleQML = 'blue' WHERE f_table_name = 'rivers'")
    sql(path, "UPDATE layer_styles SET useAsDefault = 0 WHERE f_table_name = 'hexes'")
    sql(
        path,
        "INSERT INTO layer_styles (f_table_name, styleName, styleQML, useAsDefault) "
        "VALUES ('hexes', 'Night', 'dark', 1)",
    )
    count = sql(path, "SELECT count(*) FROM layer_styles")
    sampler().write(path)
    defaults = dict(sql(path, "SELECT f_table_name, styleQML FROM layer_styles WHERE useAsDefault"))
    assert (defaults["rivers"], defaults["hexes"]) == ("blue", "dark")
    assert sql(path, "SELECT count(*) FROM layer_styles") == count


def test_our_project_is_renewed_and_the_users_is_kept(path: Path) -> None:
    project = path.with_suffix(".qgz")
    sampler("New").write(path)
    assert b"<title>New</title>" in zipfile.Path(project, "atlas.qgs").read_bytes()
    with zipfile.ZipFile(project, "w") as archive:
        archive.writestr("atlas.qgs", "<qgis>mine</qgis>")
    mine = project.read_bytes()
    assert "is kept" in sampler().write(path)[0]
    assert names(path.parent) == {"atlas.gpkg", "atlas.qgz"}
    assert "Open atlas.new-1.qgz" in sampler(crs="EPSG:4326").write(path)[-1]
    assert project.read_bytes() == mine


def test_another_file_is_overwritten_only_by_force(tmp_path: Path) -> None:
    note_at(0, 0, "thesis").to_file(path := tmp_path / "thesis.gpkg")
    before = path.read_bytes()
    with pytest.raises(GeohexError, match="`force`"):
        sampler().write(path)
    assert path.read_bytes() == before
    sampler().write(path, force=True)
    assert len(geohex.open(path).hexes) == 65


@pytest.mark.parametrize(
    ("target", "cause"),
    [(".", "is a folder"), ("map.shp", "End its name"), ("atlas.qgz/x.gpkg", "is a file")],
)
def test_an_impossible_target_is_refused(path: Path, target: str, cause: str) -> None:
    with pytest.raises(GeohexError, match=cause):
        sampler().write(path.parent / target, force=True)
    assert names(path.parent) == {"atlas.gpkg", "atlas.qgz"}


def test_a_write_while_qgis_is_attached_keeps_its_edits(
    path: Path, qgis: sqlite3.Connection
) -> None:
    sampler("New", town="Newtown").write(path)
    assert qgis.execute("SELECT name FROM settlements").fetchone() == ("Newtown",)
    qgis.execute("INSERT INTO my_hexes (note) VALUES ('troll')")
    qgis.close()
    assert list(geohex.open(path).my_hexes.note) == ["dragon", "troll"]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_backup_has_the_edits_from_the_wal(path: Path, qgis: sqlite3.Connection) -> None:
    qgis.execute("UPDATE settlements SET name = 'Mine'")
    sampler().write(path)
    backup = path.with_stem("atlas.backup-1")
    assert set(geohex.open(backup).settlements.name) == {"Mine"}
    assert list(path.parent.glob("*backup*")) == [backup]


def test_a_write_during_a_save_is_refused_in_words(
    path: Path, qgis: sqlite3.Connection, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(database, "LOCK_WAIT_S", 0.05)
    qgis.execute("BEGIN IMMEDIATE")
    with pytest.raises(GeohexError, match="another program is using it"):
        sampler("New").write(path)
    assert geohex.open(path).record.title == "Old"


def test_edits_in_the_wal_of_a_crashed_qgis_are_kept(path: Path, qgis: sqlite3.Connection) -> None:
    crashed = path.with_stem("crashed")
    for ending in ("", "-wal"):
        database.beside(crashed, ending).write_bytes(database.beside(path, ending).read_bytes())
    sampler("New").write(crashed)
    assert list(geohex.open(crashed).my_hexes.note) == ["dragon"]
    assert b"dragon" in crashed.read_bytes()


@posix_only
@pytest.mark.parametrize("attached", [False, True])
def test_a_kill_in_mid_write_leaves_the_old_atlas(
    path: Path, attached: bool, request: pytest.FixtureRequest
) -> None:
    if attached:
        request.getfixturevalue("qgis")
    die = "import os, geohex.store.whole_map as w; w.write_styles = lambda *_: os.kill(os.getpid(), 9)"
    assert write_elsewhere(path, die).returncode == -9
    old = geohex.open(path)
    assert (old.record.title, len(old.hexes), len(old.my_hexes)) == ("Old", 65, attached)
    sampler("New").write(path)
    assert not list(path.parent.glob(".*"))


@posix_only
def test_a_full_disk_leaves_the_old_atlas_and_nothing_else(path: Path) -> None:
    before = path.read_bytes()
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    assert "GeohexError" in write_elsewhere(path, limit).stderr.splitlines()[-1]
    assert path.read_bytes() == before
    assert names(path.parent) == {"atlas.gpkg", "atlas.qgz"}


def test_rows_are_appended_updated_and_replaced_in_place(path: Path) -> None:
    append_rows(path, "my_hexes", pd.concat([note_at(10, 46, "a"), note_at(11, 46, "b")]))
    second = geohex.open(path).my_hexes.index[1:]
    (step := Step()).update("my_hexes", pd.DataFrame({"pinned": [True]}, index=second))
    AtlasFile(path).commit(None, [step])
    assert sql(path, "SELECT note, pinned FROM my_hexes") == [("a", None), ("b", 1)]
    for fatigue in (1, 2):
        (step := Step()).delete("my_party", [LAST_ROW])
        step.append("my_party", pd.DataFrame({"fatigue": [fatigue]}))
        AtlasFile(path).commit(None, [step])
    assert sampler().write(path) == []
    assert list(geohex.open(path).my_party.fatigue) == [2]


def test_an_update_of_a_deleted_row_changes_nothing(path: Path) -> None:
    append_rows(path, "my_hexes", note_at(10, 46, "a"))
    (step := Step()).update("my_hexes", pd.DataFrame({"note": ["x", "y"]}, index=[1, 2]))
    with pytest.raises(GeohexError, match="deleted meanwhile"):
        AtlasFile(path).commit(None, [step])
    assert sql(path, "SELECT note FROM my_hexes") == [("a",)]
