"""A `my_` layer that another program has damaged is mended, or the row is named."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from atlases import built

import geohex


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    built("Corsica").write(path := tmp_path_factory.mktemp("damaged") / "a.gpkg")
    geohex.route(path, "Ajaccio", "Bastia", play=2)
    return path


def damaged(played, folder, sql):
    with closing(sqlite3.connect(path := shutil.copy(played, folder))) as db:
        db.executescript(sql)
    return path


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE my_log SET details = 'They rested' WHERE fid = 1",
        "UPDATE my_log SET details = '{}' WHERE fid = 1",
        "ALTER TABLE my_hexes DROP COLUMN note",
        "UPDATE my_party SET geom = (SELECT geom FROM hexes)",
    ],
)
def test_what_can_be_done_without_is(played, tmp_path, sql):
    path = damaged(played, tmp_path, sql)
    assert geohex.journal(path, players=True)["days"][1]["lines"]
    geohex.export(path, tmp_path / "a.md", to="gazetteer", revealed=True)
    geohex.rebuild(path).write(path)
    geohex.mark(path, "Bastia", note="New")
    assert geohex.show(path, "Bastia")["notes"] == ["New"]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (
            "UPDATE my_hexes SET elev_ft = 'lots' WHERE fid = 2",
            "my_hexes row 2: its elev_ft, 'lots'",
        ),
        ("UPDATE my_hexes SET note = x'ff00' WHERE fid = 2", "my_hexes row 2: its note"),
        ("UPDATE my_hexes SET geom = 'abc' WHERE fid = 2", "my_hexes row 2 has no point"),
    ],
)
def test_what_cannot_names_its_row(played, tmp_path, sql, message):
    with pytest.raises(geohex.GeohexError, match=message):
        geohex.rebuild(damaged(played, tmp_path, sql))


def test_the_draft_of_a_killed_write_goes_at_the_next(played, tmp_path):
    path = shutil.copy(played, tmp_path)
    script = (
        "import os, pathlib, sys; from geohex.core.drafts import draft_of\n"
        "with draft_of(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "map.png"], check=False)
    assert len([*tmp_path.glob(".*.part")]) == 1
    geohex.mark(path, "Bastia", pin=True)
    assert not [*tmp_path.glob(".*.part")]
