"""What the user adds outlasts a rebuild, and writers that overlap lose nothing."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest
from atlases import built

import geohex
from geohex import GeohexError
from geohex.play.campaign import saved_journeys
from geohex.store.database import locked


@pytest.fixture
def path(tmp_path):
    built("Corsica").write(tmp_path / "a.gpkg")
    return tmp_path / "a.gpkg"


def test_columns_added_in_python_outlast_rebuilds_and_growth(path):
    atlas = geohex.open(path)
    atlas.hexes["rain"] = range(len(atlas.hexes))
    atlas.settlements["lord"] = atlas.settlements.name + "'s lord"
    assert atlas.write(path) == []
    ids, lords = atlas.hexes.hex_id, set(atlas.settlements.lord)
    for grow in (0, 20):
        assert geohex.rebuild(path, grow=grow).write(path) == []
    new = geohex.open(path)
    rain = new.hexes.set_index("hex_id").rain
    assert rain[ids].tolist() == list(range(len(ids)))
    assert rain.isna().sum() == len(new.hexes) - len(ids) > 0
    assert set(new.settlements.lord.dropna()) == lords


def test_a_value_whose_row_goes_is_backed_up(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("ALTER TABLE settlements ADD lord TEXT")
        db.execute("UPDATE settlements SET lord = 'Sampiero'")
    (note,) = geohex.rebuild(path, rules={"towns": {"density": 0}}).write(path)
    assert "your own columns" in note
    assert set(geohex.open(path.with_stem("a.backup-1")).settlements.lord) == {"Sampiero"}


def test_a_layer_of_ones_own_is_added_changed_and_kept(path):
    atlas = geohex.open(path)
    atlas["forts"] = atlas.settlements[["name", "geometry"]][:3]
    atlas.write(path)
    atlas["forts"].loc[atlas["forts"].index[0], "name"] = "Torra"
    atlas.write(path)
    geohex.rebuild(path).write(path)
    assert geohex.open(path).forts.name.tolist() == ["Torra", *atlas.settlements.name[1:3]]


def test_a_layer_changed_on_both_sides_is_refused(path):
    atlas = geohex.open(path)
    geohex.mark(atlas, "Bastia", note="one")
    atlas.my_hexes["note"] = "two"
    geohex.mark(geohex.open(path), "Ajaccio", note="three")
    with pytest.raises(GeohexError, match="my_hexes was edited meanwhile"):
        atlas.write(path)
    assert geohex.open(path).my_hexes.note.tolist() == ["one", "three"]


def test_of_two_rebuilds_the_later_is_refused(path):
    grown, emptied = (
        geohex.rebuild(path, grow=40),
        geohex.rebuild(path, rules={"towns": {"density": 0}}),
    )
    grown.write(path)
    with pytest.raises(GeohexError, match="another program wrote it meanwhile"):
        emptied.write(path)
    assert len(geohex.open(path).hexes) == len(grown.hexes)


def test_a_mark_made_during_a_rebuild_stands(path):
    rebuilt = geohex.rebuild(path, rules={"towns": {"density": 0}})
    geohex.mark(geohex.open(path), "Bastia", pin=True)
    with pytest.raises(GeohexError, match="marked or edited meanwhile"):
        rebuilt.write(path)


def test_a_mark_that_waited_for_a_rebuild_lands_in_the_new_file(path):
    atlas, fresh = geohex.open(path), path.with_stem("fresh")
    fresh.write_bytes(path.read_bytes())
    with ThreadPoolExecutor() as pool:
        with locked(path):
            waiting = pool.submit(geohex.mark, atlas, "Bastia", note="kept")
            with pytest.raises(TimeoutError):
                waiting.result(timeout=1)
            fresh.replace(path)
        waiting.result()
    assert geohex.open(path).my_hexes.note.tolist() == ["kept"]


def test_notes_from_several_programs_all_land(path):
    command = [sys.executable, "-m", "geohex", "mark", str(path), "Bastia", "--note"]
    running = [subprocess.Popen([*command, word], stdout=subprocess.DEVNULL) for word in "abc"]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert sorted(geohex.open(path).my_hexes.note.item().split()) == ["a", "b", "c"]


def test_a_day_of_play_is_saved_whole_or_not_at_all(path, monkeypatch):
    def fail(day):
        raise KeyboardInterrupt

    monkeypatch.setattr(saved_journeys, "tell_day", fail)  # After the hexes have been revealed.
    with pytest.raises(KeyboardInterrupt):
        geohex.route(geohex.open(path), "Ajaccio", "Bastia", play=1)
    assert geohex.open(path).my_hexes.empty


def test_any_column_that_pandas_holds_is_stored_as_numbers_or_text(path):
    atlas = geohex.open(path)
    hexes = atlas.hexes
    hexes["tithe"] = None
    hexes.loc[0, "tithe"] = 5
    hexes["visited"] = pd.Timestamp("2024-03-01")
    hexes["band"] = pd.cut(hexes.lat, [0, 90])
    hexes["middle"] = hexes.centroid
    atlas.write(path)
    first = geohex.open(path).hexes.iloc[0]
    assert (first.tithe, first.visited, first.band) == (5, "2024-03-01 00:00:00", "(0, 90]")
    assert first.middle.startswith("POINT")


@pytest.mark.parametrize("name", ["Label", "FID", "geom", 1990])
def test_a_name_that_a_geopackage_cannot_hold_is_refused(path, name):
    atlas = geohex.open(path)
    atlas.hexes[name] = 1
    with pytest.raises(GeohexError, match=f"In hexes, the column {name} .* Rename it"):
        atlas.write(path)
