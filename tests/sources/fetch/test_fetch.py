"""Fetching tiles from a local stand-in for the bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
import shapely
from sources.dem.ground import assert_true, binned, opened, write_hills
from sources.fetch.bucket import serving

from geohex.cli import run
from geohex.errors import GeohexError
from geohex.sources.fetch import copernicus, http

AREA = shapely.box(14.4, 35.4, 15.6, 36.6)
LAND = [(35, 14), (36, 14), (36, 15)]
NAMES = [f"Copernicus_DSM_COG_30_N{south}_00_E0{west}_00_DEM" for south, west in LAND]


@pytest.fixture
def bucket(tmp_path: Path, monkeypatch: pytest.MonkeyPatch):
    """Start a bucket of three tiles, in the given mood. The fourth square is open sea."""
    folder = tmp_path / "bucket"
    for name, (south, west) in zip(NAMES, LAND, strict=True):
        write_hills(folder / name / f"{name}.tif", (west, south, west + 1, south + 1))
    monkeypatch.setattr(http, "RETRY_WAITS_S", (0, 0))

    @contextmanager
    def start(mood: str = "good") -> Iterator[Path]:
        with serving(folder, mood) as address:
            monkeypatch.setenv(copernicus.MIRROR_VARIABLE, address)
            yield folder

    return start


def assert_whole(folder: Path, bucket: Path) -> None:
    assert sorted(path.name for path in folder.iterdir()) == [
        "CREDIT.txt",
        *(f"{n}.tif" for n in NAMES),
        "open-sea.txt",
    ]
    for name in NAMES:
        assert (folder / f"{name}.tif").read_bytes() == (bucket / name / f"{name}.tif").read_bytes()


def test_tiles_are_named_for_their_south_west_corner() -> None:
    assert copernicus.tile_names(shapely.Point(-171.5, -13.5)) == [
        "Copernicus_DSM_COG_30_S14_00_W172_00_DEM"
    ]
    assert [name[22:-7] for name in copernicus.tile_names(shapely.Point(179.9, 0.5))] == [
        "N00_00_W180",
        "N00_00_E179",
    ]


@pytest.mark.parametrize("mood", ["good", "flaky"])
def test_a_fetched_folder_is_a_dem_with_its_credit(mood: str, bucket, tmp_path: Path) -> None:
    shares = []
    with bucket(mood) as source:
        order = copernicus.plan(copernicus.tile_names(AREA), tmp_path / "tiles")
        assert (len(order.missing), len(order.sea)) == (3, 1)
        assert order.missing_bytes == sum(path.stat().st_size for path in source.rglob("*.tif"))
        copernicus.fetch(order, lambda step, done: shares.append(done))
    assert max(shares) == 1
    assert_whole(tmp_path / "tiles", source)
    dem = opened(tmp_path / "tiles")
    assert dem.credits == [copernicus.CREDIT]
    assert_true(binned(dem, (14.4, 35.4, 14.6, 36.6)))


@pytest.mark.parametrize("mood", ["good", "plain"])
def test_a_second_run_asks_only_for_what_is_missing(mood: str, bucket, tmp_path: Path) -> None:
    folder = tmp_path / "tiles"
    with bucket(mood) as source:
        copernicus.fetch(copernicus.plan(copernicus.tile_names(AREA), folder))
        tile = folder / f"{NAMES[0]}.tif"
        data = tile.read_bytes()
        tile.rename(http.partial(tile.with_suffix(".download"))).write_bytes(data[:5000])
        (source / "requests.log").unlink()
        order = copernicus.plan(copernicus.tile_names(AREA), folder)
        assert (order.present, order.missing_bytes) == (2, len(data) - 5000)
        copernicus.fetch(order)
    assert_whole(folder, source)
    log = (source / "requests.log").read_text()
    assert f"{tile.name} bytes=5000-" in log
    assert NAMES[1] not in log


def test_an_outage_or_open_sea_leaves_nothing_behind(bucket, tmp_path: Path) -> None:
    with bucket("down"), pytest.raises(GeohexError, match=r"503.*run the command again"):
        copernicus.plan(copernicus.tile_names(AREA), tmp_path / "tiles")
    with bucket(), pytest.raises(GeohexError, match="all open sea"):
        copernicus.plan(copernicus.tile_names(shapely.Point(-30.5, 20.5)), tmp_path / "tiles")
    assert not (tmp_path / "tiles").exists()


def test_the_command_tells_the_size_first(
    bucket, tmp_path: Path, capsys: pytest.CaptureFixture
) -> None:
    with bucket():
        assert run(["fetch", "Malta", "-o", str(tmp_path / "malta")]) == 0
    assert "2 tiles to download, 0.1 MB" in capsys.readouterr().out.splitlines()[0]
    assert len(list((tmp_path / "malta").glob("*.tif"))) == 2
