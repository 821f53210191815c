"""A large map is built in pieces, and is the same however it is cut and whoever builds them."""

import subprocess
import sys
import time
from threading import Thread

import numpy as np
import pandas as pd
import psutil
import pytest
import shapely
from atlases import write_dem
from edits import differences, make_edit

import geohex
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover
from geohex.geo.grids.h3 import H3Tiling
from geohex.geo.sphere import to_lonlat
from geohex.pipeline import piece, run
from geohex.pipeline.pieces import cutting

# Great lakes, long rivers and many realms all cross the seams.
LAKES = {"bbox": (-93, 41, -76, 49.5), "grid": "h3", "realms": "generate", "qhexes": "Ohio"}
RHINE = {"bbox": (3, 46, 14, 53), "year": 1300, "rules": {"qhexes": {"max_square_miles": 0}}}


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(cutting, "PIECE_HEXES", 250)


@pytest.fixture(scope="module")
def rhine():
    return geohex.build(**RHINE)


def ends_of(rivers):
    """Return the last reach that each one's water comes to."""
    onward = rivers.set_index("reach_id").next_id
    assert onward.index.is_unique and onward.dropna().isin(onward.index).all()
    end = onward.fillna(onward.index.to_series())
    for _ in range(12):
        end = end.map(end)
    assert onward[end].isna().all()
    return end.sort_index()


def test_the_cut_changes_nothing(monkeypatch, tmp_path):
    whole = geohex.build(**LAKES)
    monkeypatch.setattr(cutting, "PIECE_HEXES", 300)
    steps = []
    cut = geohex.build(**LAKES, jobs=1, progress=lambda step, done: steps.append(step))
    assert cut._draft.spool and "2 of 4 pieces" in " ".join(steps)
    cut.write(tmp_path / "a.gpkg")
    stored = geohex.open(tmp_path / "a.gpkg")
    assert stored.record == whole.record and (stored.relief.values == whole.relief.values).all()
    assert ends_of(stored.rivers).equals(ends_of(whole.rivers))
    # Within a long lake, a piece may pass over a scrap of river on an island.
    stored["rivers"], whole["rivers"] = (a.rivers.assign(next_id=0) for a in (stored, whole))
    assert differences(stored, whole) == {}


@pytest.mark.parametrize(
    ("bbox", "is_first"),
    [
        ((-93, 46.2, -83.5, 49.5), lambda lon, lat: lon < -89.5),
        ((-119, 60.5, -108, 63.5), lambda lon, lat: lon < -111),
        ((17, 21, 21, 27), lambda lon, lat: lat < 23.1),
        ((178, -18, -178, -15.5), lambda lon, lat: lon < 0),
    ],
    ids=["overlapping lakes", "touching lakes", "a long reach", "an island at 180"],
)
def test_what_runs_over_a_seam_is_joined(monkeypatch, bbox, is_first):
    def in_two(plan):
        first = is_first(*to_lonlat(plan.tiling.centres(plan.keys)))
        return [plan.keys[first], plan.keys[~first]]

    options = {"bbox": bbox, "grid": "h3", "rules": {"qhexes": {"max_square_miles": 0}}}
    whole = geohex.build(**options)
    monkeypatch.setattr(run, "cut_map", in_two)
    cut = geohex.build(**options, jobs=1)
    ends = ends_of(whole.rivers)
    assert ends_of(cut.rivers)[ends.index].equals(ends)
    assert sorted(cut.features.name) == sorted(whole.features.name)


def test_processes_build_over_an_atlas_and_keep_its_edits(rhine, small_pieces, tmp_path):
    path = tmp_path / "a.gpkg"
    rhine.write(path)
    for kind in ("city", "road", "reveal"):
        make_edit(path, rhine, kind, np.random.default_rng(2))
    patched = geohex.rebuild(path)
    cut = geohex.build(**RHINE, over=path, jobs=2)
    assert cut._draft.spool and differences(cut, patched) == {}
    cut.write(path)
    assert differences(geohex.open(path), patched) == {} and len(geohex.open(path).my_roads) == 1
    assert not [
        child for child in psutil.Process().children() if "loky_posix" in str(child.cmdline())
    ]


def test_a_cluster_builds_it_though_a_worker_is_killed(rhine, small_pieces):
    from distributed import LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster:
        pids, killed = {n.worker_address: n.pid for n in cluster.workers.values()}, []

        def kill_a_busy_worker():
            while not (busy := [w for w in cluster.scheduler.workers.values() if w.processing]):
                time.sleep(0.05)
            psutil.Process(pids[busy[0].address]).kill()
            killed.append(busy[0].address)

        Thread(target=kill_a_busy_worker, daemon=True).start()
        atlas = geohex.build(**RHINE, scheduler=cluster.scheduler_address)
    assert killed and differences(atlas, rhine) == {}


def test_a_killed_build_leaves_the_old_atlas_whole(rhine, tmp_path):
    path = tmp_path / "a.gpkg"
    rhine.write(path)
    before = path.read_bytes()
    script = f"""
import os, geohex
from geohex.pipeline.pieces import cutting
from geohex.store import whole_map
cutting.PIECE_HEXES = 300
whole_map.describe = lambda *_: os._exit(9)  # The last step of writing.
geohex.rebuild({str(path)!r}, rules={{"towns": {{"density": 0}}}}, jobs=1).write({str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert path.read_bytes() == before


def test_files_that_reach_only_one_piece_are_no_mistake(small_pieces, tmp_path):
    dem = write_dem(tmp_path / "dem.tif", np.full((20, 20), 900.0), west=4, north=48)
    places = tmp_path / "places.csv"
    pd.DataFrame({"name": ["Mine", "Afar"], "lon": [4.2, 80], "lat": [47.8, 20]}).to_csv(places)
    own = {"dem": dem, "layer": {"height": dem}, "places": places, "jobs": 1}
    atlas = geohex.build(**RHINE, **own)
    assert atlas._draft.spool and atlas.hexes.height.max() == 900
    assert atlas.record.warnings == [f"{places} row 3: off the map."]
    assert sum("The DEM covers" in note for note in atlas.record.notes) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"bbox": (6, 50, 8, 52)},
        {"bbox": (62, 52, 68, 55), "hex_miles": 30},
        {"bbox": (74, 34, 76, 36), "hex_miles": 8, "places": "generate"},
    ],
    ids=["dense", "sparse", "mountainous"],
)
def test_a_wider_margin_changes_nothing_and_a_narrow_one_does(monkeypatch, options):
    usual = geohex.build(**options)
    for rings, differs in ((22, False), (2, True)):
        monkeypatch.setattr(piece, "margin_hexes", lambda *_, rings=rings: rings)
        assert bool(differences(usual, geohex.build(**options))) == differs


def test_the_globe_at_level_5_lacks_no_cell():
    assert len(cover(H3Tiling((0, 0), 5), shapely.box(-180, -90, 180, 90))) == 2 + 120 * 7**5


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"bbox": (-180, -90, 180, 90), "grid": "h3", "h3_res": 6}, "the limit is 2,500,000"),
        ({"place": "Malta", "jobs": 0}, "`jobs` 0"),
        ({"place": "Malta", "jobs": 2, "scheduler": "tcp://127.0.0.1:1"}, "Give one"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(GeohexError, match=said):
        geohex.build(**options)
