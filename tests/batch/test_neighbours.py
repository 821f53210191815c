"""Regions of a batch that touch are one world."""

import pandas as pd
import pytest

import geohex
from geohex.batch import read_batch, run_batch
from geohex.errors import GeohexError


def batch(folder, *regions, top=""):
    """Return the jobs for regions, each the name of a place or a line of TOML."""
    text = f"{top}\n[defaults]\nseed = 3\n"
    for region in regions:
        line = region if "=" in region else f'place = "{region}"'
        name = "".join(filter(str.isalnum, region))
        text += f'[[region]]\n{line}\noutput = "{name}.gpkg"\n'
    (folder / "batch.toml").write_text(text)
    return read_batch(folder / "batch.toml")


def build_here(job):
    assert job.finish(job.build, 0).status == "built"
    return geohex.open(job.output)


def assert_one_world(one, other):
    hexes = [pd.DataFrame(atlas.hexes.to_wkb()).set_index("hex_id") for atlas in (one, other)]
    shared = hexes[0].index.intersection(hexes[1].index)
    assert len(shared) >= 3
    pd.testing.assert_frame_equal(hexes[0].loc[shared], hexes[1].loc[shared])
    places = [a.settlements[a.settlements.hex_id.isin(shared)].name for a in (one, other)]
    assert sorted(places[0].dropna()) == sorted(places[1].dropna())


def test_neighbours_agree_and_merge_into_one_atlas(tmp_path):
    jobs = batch(tmp_path, "Switzerland", "Austria", "Bavaria", top='merge = "world.gpkg"')
    assert [(o.status, o.notes) for o in run_batch(jobs, at_once=2)] == [("built", ())] * 4
    *parts, world = (geohex.open(job.output) for job in jobs)
    assert_one_world(parts[0], parts[1])
    assert_one_world(parts[1], parts[2])
    for part in parts:
        assert_one_world(part, world)
    assert set(world.hexes.hex_id) == {key for part in parts for key in part.hexes.hex_id}
    assert world.hexes.label.str.fullmatch(r"\d{4}").all()
    assert world.record.title == "Switzerland, Austria and Bavaria"
    assert {o.status for o in run_batch(read_batch(tmp_path / "batch.toml"))} == {"up to date"}


def test_the_grid_does_not_depend_on_the_order_and_reaches_along_a_chain(tmp_path):
    places = ["Switzerland", "Hungary", "Malta", "Austria"]
    grids = [job.grid for job in batch(tmp_path, *places)]
    assert grids[0] == grids[1] == grids[3] is not None
    assert grids[2] is None
    assert [job.grid for job in batch(tmp_path, *places[::-1])] == grids[::-1]


def test_regions_touch_across_180_degrees(tmp_path):
    west, east = batch(tmp_path, "bbox = [178, -18, 180, -16]", "bbox = [-180, -18, -178, -16]")
    assert west.grid == east.grid is not None


def test_a_region_added_later_joins_the_grid(tmp_path):
    old = build_here(*batch(tmp_path, "Slovenia"))
    jobs = batch(tmp_path, "Austria", "Slovenia")
    assert not any(job.warnings for job in jobs)
    assert_one_world(build_here(jobs[0]), old)


def test_atlases_that_exist_keep_their_grids_with_a_warning(tmp_path):
    grids = [build_here(*batch(tmp_path, place)).record.grid for place in ("Belgium", "Luxembourg")]
    assert grids[0] != grids[1]
    belgium, luxembourg = run_batch(batch(tmp_path, "Belgium", "Luxembourg"))
    assert "keeps its own grid" in belgium.notes[0] and "Luxembourg.gpkg" in belgium.notes[0]
    assert "Belgium.gpkg" in luxembourg.notes[0]


def test_a_chain_round_the_globe_is_cut_into_grids_that_can_be_built(tmp_path):
    jobs = batch(tmp_path, *(f"bbox = [{west}, 0, {west + 30}, 2]" for west in range(0, 300, 30)))
    assert 2 <= len({str(job.grid) for job in jobs}) <= 4
    assert all(job.grid for job in jobs)
    assert any("differ from" in warning for job in jobs for warning in job.warnings)


def test_regions_of_two_worlds_are_not_merged(tmp_path):
    with pytest.raises(GeohexError, match="differ in seed, so they are not one world"):
        batch(tmp_path, "Malta", 'place = "Sicily"\nseed = 4', top='merge = "world.gpkg"')


def test_beside_takes_the_whole_world_of_another_atlas(tmp_path):
    rules = {"settlement": {"first_chance": 0.9}}
    old = geohex.build("Switzerland", seed=5, year=1300, hex_miles=15, rules=rules)
    old.write(path := tmp_path / "old.gpkg")
    new = geohex.build("Lombardy", beside=path)
    assert_one_world(old, new)
    assert (new.record.title, new.record.warnings) == ("Lombardy in 1300", [])
    (job,) = batch(tmp_path, 'place = "Lombardy"\nbeside = "old.gpkg"')
    assert job.grid == old.record.grid and "another `seed`" in job.warnings[0]
    with pytest.raises(GeohexError, match="sets the grid, and `hex_miles` differs"):
        geohex.build("Lombardy", beside=path, hex_miles=20)
    new.write(tmp_path / "new.gpkg")
    path.unlink()
    assert_one_world(old, geohex.rebuild(tmp_path / "new.gpkg"))
    with pytest.raises(GeohexError, match=r"`beside` .*no such file"):
        geohex.build("Lombardy", beside=path)
