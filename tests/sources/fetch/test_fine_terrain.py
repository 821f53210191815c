"""`--fine-terrain`, against a local stand-in for the bucket."""

import re

import numpy as np
import pytest
from atlases import land, write_dem
from rasterio.shutil import copy
from sources.fetch.bucket import serving

import geohex
from geohex.sources.fetch import copernicus, http

NAME = copernicus.tile_name(35, 14)
MALTA = ("build", "Malta", "--hex-miles", 10, "--fine-terrain", "-o", "a.gpkg")


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    """One tile, laid out as Copernicus's are, that is 200 m high all over but for some noise."""
    folder = tmp_path_factory.mktemp("bucket")
    heights = 200 + np.random.default_rng(0).normal(0, 3, (1200, 1200))
    plain = write_dem(folder / "plain.tif", heights, west=14, north=36, pixel=1 / 1200)
    (folder / NAME).mkdir()
    copy(plain, folder / NAME / f"{NAME}.tif", driver="COG", blocksize=2048, overview_count=2)
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "geohex.sources.fetch.fine_terrain.user_cache_path", lambda *_, **__: tmp_path / "cache"
    )
    monkeypatch.setattr(http, "RETRY_WAITS_S", (0, 0))
    return tmp_path / "cache"


def asked_bytes(bucket):
    ranges = re.findall(rf"{NAME}.tif bytes=(\d+)-(\d+)", (bucket / "requests.log").read_text())
    (bucket / "requests.log").unlink()
    return sum(int(last) + 1 - int(first) for first, last in ranges)


def test_only_the_overview_is_fetched_and_then_no_network_is_needed(
    cli, bucket, monkeypatch, caplog
):
    with serving(bucket) as address:
        monkeypatch.setenv(copernicus.MIRROR_VARIABLE, address)
        assert cli(*MALTA)[0] == 0
    fetched = asked_bytes(bucket)
    assert fetched < (bucket / NAME / f"{NAME}.tif").stat().st_size / 12
    assert f"Downloading {fetched / 1e6:.1f} MB" in caplog.text
    atlas = geohex.open("a.gpkg")
    assert land(atlas).elev_ft.max() == pytest.approx(200 / 0.3048, abs=3)
    assert copernicus.CREDIT in atlas.record.credits and not atlas.record.inputs["dem"]
    geohex.edit_place(atlas, "The Bell", at="Valletta", kind="inn")
    assert cli(*MALTA, "--force")[0] == 0


def test_it_fails_clearly_when_offline_and_resumes(cli, bucket, cache, monkeypatch):
    with serving(bucket, "down") as address:
        monkeypatch.setenv(copernicus.MIRROR_VARIABLE, address)
        status, _, error = cli(*MALTA)
    assert status == 2 and "--fine-terrain" in error and "Check the connection" in error
    asked_bytes(bucket)
    (folder := cache / "copernicus-360m").mkdir(parents=True)
    held = (bucket / NAME / f"{NAME}.tif").read_bytes()[:100_000]
    http.partial(folder / f"{NAME}.download").write_bytes(held)
    with serving(bucket) as address:
        monkeypatch.setenv(copernicus.MIRROR_VARIABLE, address)
        assert cli(*MALTA)[0] == 0
    assert "bytes=100000-" in (bucket / "requests.log").read_text()
    assert land(geohex.open("a.gpkg")).elev_ft.max() == pytest.approx(200 / 0.3048, abs=3)
