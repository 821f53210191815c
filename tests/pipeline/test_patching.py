"""A rebuild redoes only what the edits can reach, and equals a full one."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from atlases import append_rows, write_dem
from edits import KINDS, differences, make_edit, rebuilt_in_full

import geohex

NO_QHEXES = {"qhexes": {"max_square_miles": 0}}
# Strips, so that most of each map is out of an edit's reach.
STRIPS = {
    "year": {"bbox": (0, 47, 34, 49), "year": 1300, "rules": NO_QHEXES},
    "h3": {"bbox": (66, 26, 108, 28), "grid": "h3", "qhexes": "Sikkim", "realms": "generate"},
}


@pytest.fixture(scope="module")
def strips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strips")
    for name, options in STRIPS.items():
        geohex.build(**options).write(folder / f"{name}.gpkg")
    return folder


def copy_of(strips, name, folder):
    for ending in (".qgz", ".gpkg"):
        shutil.copy(strips / f"{name}{ending}", folder)
    return folder / f"{name}.gpkg"


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize("name", STRIPS)
def test_random_edits_give_the_rows_of_a_full_rebuild(strips, tmp_path, name):
    path, rng = copy_of(strips, name, tmp_path), np.random.default_rng(len(name))
    for kinds in [*np.array_split(rng.permutation(KINDS), 3), []]:
        old = geohex.open(path)
        for kind in kinds:
            make_edit(path, old, kind, rng)
        if not len(kinds):
            for layer in ("my_places", "my_roads", "my_hexes"):
                run_sql(path, f"DELETE FROM {layer} WHERE fid % 2 = 1")
        full, patched = rebuilt_in_full(path), geohex.rebuild(path)
        assert patched._draft.patch
        patched.write(path)
        new = geohex.open(path)
        assert differences(new, full) == {}, kinds
        for field in ("title", "road_steps", "place_rows", "applied", "settings"):
            assert getattr(new.record, field) == getattr(full.record, field)
    assert differences(patched, full) == {}
    assert run_sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_only_the_changed_rows_are_written(strips, tmp_path, cli):
    path = copy_of(strips, "year", tmp_path)
    old = geohex.open(path)
    hexes = old.hexes
    run_sql(path, "CREATE TABLE written (hex_id)")
    run_sql(
        path,
        "CREATE TRIGGER spy AFTER INSERT ON hexes BEGIN INSERT INTO written VALUES (NEW.hex_id); END",
    )
    make_edit(path, old, "city", np.random.default_rng(0))
    assert cli("rebuild", path)[0] == 0
    new = geohex.open(path).hexes
    assert new.hex_id.equals(hexes.hex_id)
    changed = new.hex_id[(new.astype(str).fillna("") != hexes.astype(str).fillna("")).any(axis=1)]
    assert sorted(hex_id for (hex_id,) in run_sql(path, "SELECT * FROM written")) == sorted(changed)
    assert 0 < len(changed) < len(hexes) / 4
    assert not list(tmp_path.glob("*backup*")) and "0 hexes changed" in cli("rebuild", path)[1]


def test_own_columns_outlast_it_and_its_atlas_outlasts_the_file(strips, tmp_path):
    path = copy_of(strips, "year", tmp_path)
    atlas = geohex.open(path)
    atlas.hexes["tax"] = np.arange(len(atlas.hexes))
    atlas.write(path)
    make_edit(path, atlas, "city", np.random.default_rng(1))
    patched = geohex.rebuild(path)
    assert patched._draft.patch is not None
    patched.write(path)
    assert geohex.open(path).hexes.tax.tolist() == atlas.hexes.tax.tolist()
    path.unlink()
    assert "Newcastle" in set(patched.settlements.name) and patched.relief.values.any()


def test_other_rules_files_or_hands_bring_a_full_build(tmp_path):
    path, dem = tmp_path / "a.gpkg", write_dem(tmp_path / "dem.tif", np.full((40, 40), 500.0))
    geohex.build(dem=dem).write(path)
    assert geohex.rebuild(path)._draft.patch is not None
    assert geohex.rebuild(path, rules={"towns": {"density": 0}}).hexes.ctv_name.isna().all()
    assert len(geohex.rebuild(path, grow=20).hexes) > len(geohex.open(path).hexes)
    write_dem(dem, np.full((40, 40), 2000.0))
    higher = geohex.rebuild(path)
    assert higher.hexes.elev_ft.median() > geohex.open(path).hexes.elev_ft.median() + 1000
    higher.write(path)
    run_sql(path, "UPDATE hexes SET elev_ft = 1")
    assert geohex.rebuild(path).hexes.elev_ft.equals(higher.hexes.elev_ft)


def test_a_town_that_makes_a_sea_hex_land_is_rebuilt_truly(tmp_path):
    path = tmp_path / "a.gpkg"
    geohex.build(bbox=(4, 55, 24, 56.5), rules=NO_QHEXES).write(path)
    old = geohex.open(path)
    cape = old.fringes.query("surface == 'land'").assign(size=lambda rows: rows.area)
    cape = cape.sort_values("size").iloc[-1]
    spot = cape.geometry.representative_point()
    row = old.my_places.reindex([0]).assign(name="Capetown", kind="town", geometry=[spot])
    append_rows(path, "my_places", row.set_crs(old.hexes.crs))
    new = geohex.rebuild(path)
    assert new.hexes.set_index("hex_id").surface[cape.hex_id] == "land"
    assert differences(new, rebuilt_in_full(path)) == {}
