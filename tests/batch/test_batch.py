"""Batches: checked first, built side by side, and safe to stop or to run again."""

import gzip
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from geopandas.testing import assert_geodataframe_equal

import geohex
from geohex.batch import Job, Outcome, read_batch, run_batch
from geohex.batch.cluster import _Order
from geohex.cli import run
from geohex.errors import GeohexError

ROOT = Path(__file__).parents[2]
BATCH = """
[defaults]
seed = 7
radius = 30
rules = "house.toml"

[[region]]
around = "Innsbruck"
output = "out/tirol.gpkg"

[[region]]
bbox = [7, 46, 8, 47]
dem = "alps.tif"
seed = 8
rules.settlement.most = 2
output = "out/bern.gpkg"

[[region]]
place = "Malta"
grid = "h3"
output = "out/malta.gpkg"
"""


@pytest.fixture
def config(tmp_path: Path) -> Path:
    shutil.copy(ROOT / "sample_dem/alps.tif", tmp_path)
    (tmp_path / "house.toml").write_text("[settlement]\nfirst_chance = 0.9\n")
    (tmp_path / "batch.toml").write_text(BATCH)
    return tmp_path / "batch.toml"


def statuses(config: Path, **options: object) -> list[str]:
    return [outcome.status for outcome in run_batch(read_batch(config), **options)]


def assert_as_built_alone(job: Job, folder: Path) -> None:
    geohex.build(**job.options.model_dump()).write(folder / "alone.gpkg")
    alone, batched = geohex.open(folder / "alone.gpkg"), geohex.open(job.output)
    assert batched.record == alone.record
    for layer in ("hexes", "rivers", "settlements", "roads"):
        assert_geodataframe_equal(batched[layer], alone[layer])
    assert (batched.relief.values == alone.relief.values).all()
    (folder / "alone.gpkg").unlink()


def test_regions_inherit_defaults_and_paths_start_at_the_file(config: Path) -> None:
    tirol, bern, _ = read_batch(config)
    assert (tirol.options.seed, tirol.options.radius) == (7, 30)
    assert tirol.options.rules == str(config.parent / "house.toml")
    assert (bern.options.seed, bern.options.dem) == (8, (str(config.parent / "alps.tif"),))
    settlement = bern.options.rules["settlement"]
    assert (settlement["first_chance"], settlement["most"]) == (0.9, 2)
    assert bern.output == config.parent / "out/bern.gpkg"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("seed = 7", "sead = 7", "[defaults]: unknown key sead. Did you mean seed?"),
        ("[[region]]", "[[regions]]", "unknown key regions. Did you mean region?"),
        ('"h3"', '"h4"', "region 3 (out/malta.gpkg): grid = 'h4'"),
        ('"Malta"', '"Maltta"', "region 3 (out/malta.gpkg): "),
        ('"Innsbruck"', '"Innsbrukk"', "region 1 (out/tirol.gpkg): "),
        ("alps.tif", "house.toml", "is not a raster"),
        ("settlement.most", "settlement.mots", "Did you mean most?"),
        ('grid = "h3"', 'places = "towns.csv"', "towns.csv: no such file"),
        ("out/malta", "out/Tirol", "an earlier region also writes"),
        ('output = "out/malta.gpkg"', "", "region 3 (Malta): output is missing"),
    ],
)
def test_nothing_starts_until_all_is_right(
    right: str, wrong: str, message: str, config: Path, capsys: pytest.CaptureFixture
) -> None:
    config.write_text(BATCH.replace(right, wrong))
    assert run(["batch", str(config)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (config.parent / "out").exists()


def test_several_faults_are_told_at_once(config: Path) -> None:
    config.write_text(BATCH.replace("alps.tif", "alp.tif").replace("grid", "gird"))
    with pytest.raises(GeohexError, match=r"region 2 .*alp.tif.* region 3 .*gird"):
        read_batch(config)


def test_only_what_changed_is_built_again(config: Path) -> None:
    assert statuses(config) == ["built"] * 3
    tirol, bern, malta = read_batch(config)
    assert_as_built_alone(bern, config.parent)
    assert statuses(config) == ["up to date"] * 3
    (config.parent / "alps.tif").touch()
    geohex.build(place="Malta", seed=1).write(malta.output)
    assert statuses(config) == ["up to date", "built", "built"]
    (config.parent / "house.toml").write_text("[settlement]\nfirst_chance = 0.8\n")
    assert read_batch(config)[0].fingerprint != tirol.fingerprint


def test_a_failure_does_not_stop_the_others(config: Path, capsys: pytest.CaptureFixture) -> None:
    config.write_text(BATCH.replace('around = "Innsbruck"', "bbox = [-40, 20, -39, 21]"))
    assert run(["batch", str(config), "--jobs", "2"]) == 1
    table = capsys.readouterr().out.splitlines()
    assert table[1].split() == ["out/tirol.gpkg", "failed"]
    assert "land" in table[2]
    assert table[-1] == "1 failed, 2 built."


def test_a_killed_region_does_not_stop_the_others(config: Path) -> None:
    def kill_tirol(job: Job, step: str, done: float) -> None:
        for process in multiprocessing.active_children():
            if process.name == "out/tirol.gpkg":
                process.kill()

    outcomes = run_batch(read_batch(config), at_once=2, report=kill_tirol)
    assert [outcome.status for outcome in outcomes] == ["failed", "built", "built"]
    assert "killed" in outcomes[0].notes[0]


def test_it_goes_on_after_ctrl_c(config: Path) -> None:
    def interrupt(job: Job, step: str, done: float) -> None:
        if job.name == "out/bern.gpkg" and done > 0:
            raise KeyboardInterrupt

    assert statuses(config, at_once=1, report=interrupt) == [
        "built",
        "not finished",
        "not finished",
    ]
    assert not multiprocessing.active_children()
    assert {path.stem for path in (config.parent / "out").iterdir()} == {"tirol"}
    assert statuses(config) == ["up to date", "built", "built"]


def test_a_cluster_gives_the_same_atlases_though_a_worker_is_killed(config: Path) -> None:
    import psutil
    from distributed import Client, LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        pids = {nanny.worker_address: nanny.pid for nanny in cluster.workers.values()}
        killed = []

        def kill_a_busy_worker(job: Job, step: str, done: float) -> None:
            busy = [w.address for w in cluster.scheduler.workers.values() if w.processing]
            if busy and not killed:
                killed.append(busy[0])
                psutil.Process(pids[busy[0]]).kill()

        jobs = read_batch(config)
        outcomes = run_batch(jobs, scheduler=cluster.scheduler_address, report=kill_a_busy_worker)
        assert killed[0] not in client.nthreads()
    assert [outcome.status for outcome in outcomes] == ["built"] * 3
    for job in jobs:
        assert_as_built_alone(job, config.parent)
    assert run_batch(jobs) == [Outcome("up to date")] * 3


def test_the_example_batch_is_sound() -> None:
    assert len(read_batch(ROOT / "config/regions.toml")) == 12


def test_a_scheduler_without_geohex_is_named(config: Path) -> None:
    # A real scheduler, in a Python to which geohex is unknown.
    script = (
        "import sys, time; sys.modules['geohex'] = None; from distributed import LocalCluster;"
        "c = LocalCluster(1, 1, processes=False, host='127.0.0.1', protocol='tcp',"
        " dashboard_address=None); print(c.scheduler_address, flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as far:
        try:
            with pytest.raises(GeohexError, match="not installed on the scheduler"):
                run_batch(read_batch(config), scheduler=far.stdout.readline().strip())
        finally:
            far.kill()


def test_a_worker_is_sent_no_path_objects_and_no_rules_file(config: Path) -> None:
    order = _Order.of(read_batch(config)[0])
    assert b"pathlib" not in pickle.dumps(order)
    assert order.options["rules"]["settlement"]["first_chance"] == 0.9


def test_an_atlas_of_the_first_release_is_built_over_with_a_new_column(config: Path) -> None:
    saved = next((ROOT / "tests/store/formats").glob("format-1*.gpkg.gz"))
    (config.parent / "old.gpkg").write_bytes(gzip.decompress(saved.read_bytes()))
    old = geohex.open(config.parent / "old.gpkg")
    labels, miles = set(old.hexes.label), old.record.grid["hex_miles"]
    (config.parent / "wells.csv").write_text("lat,lon\n42.3,9.1\n")
    config.write_text(
        f'[[region]]\nplace = "Corsica"\nhex_miles = {miles}\noutput = "old.gpkg"\n'
        'layer = ["wells=wells.csv"]\n'
    )
    assert [statuses(config), statuses(config)] == [["built"], ["up to date"]]
    new = geohex.open(config.parent / "old.gpkg")
    assert labels <= set(new.hexes.label) and new.hexes.wells.sum() == 1
    assert new.my_hexes.note.tolist() == ["The miller lies"]
