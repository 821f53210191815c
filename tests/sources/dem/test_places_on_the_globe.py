"""Any CRS, any longitudes, and files that differ in both."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from affine import Affine
from sources.dem.ground import (
    BOX,
    assert_same,
    assert_true,
    binned,
    grid_of,
    hills_m,
    opened,
    sampled,
    true_means_m,
    write,
    write_hills,
)

from geohex.geo.grids.grid import area_km2
from geohex.geo.sphere import LONLAT, project

GRIDS = pytest.mark.parametrize("grid", ["flat", "h3"])


def write_around(
    path: Path, lon: float, lat: float, crs: str, pixel: float, turn: float = 0
) -> Path:
    centre = Affine.translation(*project(lon, lat, LONLAT, crs))
    transform = (
        centre @ Affine.rotation(turn) @ Affine(pixel, 0, -200 * pixel, 0, -pixel, 200 * pixel)
    )
    return write(path, np.float32(sampled(transform, (400, 400), crs)), transform, crs)


@GRIDS
@pytest.mark.parametrize(
    ("lon", "lat", "crs", "pixel", "turn"),
    [
        (11, 47, "EPSG:32632", 800, 0),
        (11, 47, "EPSG:32632", 900, 30),
        (11, 47, LONLAT, 0.01, -20),
        (-105, 39, "EPSG:2232", 2600, 0),
        (-3, 55, "EPSG:27700", 800, 0),
        (2, 47, "EPSG:4807", 0.011, 0),
        (180, -17, "EPSG:32760", 800, 0),
        (180, -17, "EPSG:3857", 800, 0),
        (180, -17, LONLAT, 0.008, 0),
        (180, -80, "EPSG:3031", 800, 0),
    ],
)
def test_any_crs(
    lon: float, lat: float, crs: str, pixel: float, turn: float, grid: str, tmp_path: Path
) -> None:
    dem = opened(write_around(tmp_path / "a.tif", lon, lat, crs, pixel, turn))
    assert_true(binned(dem, (lon - 0.5, lat - 0.5, lon + 0.5, lat + 0.5), grid))
    footprint = dem.footprint()
    assert footprint.is_valid
    assert shapely.box(-180, -90, 180, 90).covers(footprint)
    assert footprint.contains(shapely.Point(lon - 0.3, lat))
    assert footprint.contains(shapely.Point((lon + 180.3) % 360 - 180, lat))
    assert not footprint.contains(shapely.Point(lon - 30, lat))


@pytest.mark.parametrize("north", [1, -1])
@pytest.mark.parametrize("projected", [True, False])
def test_a_pole(north: int, projected: bool, tmp_path: Path) -> None:
    if projected:
        crs = "EPSG:3413" if north > 0 else "EPSG:3031"
        path = write_around(tmp_path / "a.tif", 0, 90 * north, crs, 800)
    else:
        transform = Affine(0.25, 0, -180, 0, -0.005, 90 if north > 0 else -88)
        path = write(tmp_path / "a.tif", sampled(transform, (400, 1440)), transform)
    dem = opened(path)
    assert dem.footprint().covers(shapely.box(-179.9, 89 * north, 179.9, 89.99 * north))
    bounds = (-180, 89.5, 180, 90) if north > 0 else (-180, -90, 180, -89.5)
    result = binned(dem, bounds)
    assert (result.heights.covered == 1).all()
    assert np.abs(result.overview.values - hills_m(*result.overview.centres())).max() < 12
    if projected:  # in degrees, the slivers by the pole count as much as any pixel
        assert_true(result)
    on_h3 = binned(dem, bounds, "h3").heights
    assert (on_h3.covered == 1).all()
    assert ((on_h3.mean_m > 200) & (on_h3.mean_m < 1800)).all()


@GRIDS
def test_longitudes_from_0_to_360(grid: str, tmp_path: Path) -> None:
    box = (-100, 40, -98, 42)
    usual, other = (
        write_hills(tmp_path / "a.tif", box),
        write_hills(tmp_path / "b.tif", (260, 40, 262, 42)),
    )
    assert_same(binned(opened(other), box, grid), binned(opened(usual), box, grid))
    assert opened(other).footprint().bounds == pytest.approx(box)


@GRIDS
def test_tiles_on_both_sides_of_180(grid: str, tmp_path: Path) -> None:
    box = (179, 60, 181, 62)
    write_hills(tmp_path / "tiles/west.tif", (179, 60, 180, 62))
    write_hills(tmp_path / "tiles/east.tif", (-180, 60, -179, 62))
    whole = opened(write_hills(tmp_path / "whole.tif", box))
    assert_same(binned(opened(tmp_path / "tiles"), box, grid), binned(whole, box, grid))
    assert opened(tmp_path / "tiles").footprint().area == pytest.approx(4)


@GRIDS
@pytest.mark.parametrize(
    ("west", "east"), [(-180, 180), (0, 360), (-180.0004, 179.9996), (-180.025, 180.025)]
)
def test_a_belt_round_the_world_has_no_seam(
    west: float, east: float, grid: str, tmp_path: Path
) -> None:
    dem = opened(write_hills(tmp_path / "a.tif", (west, 9, east, 12), 0.05))
    assert dem.footprint().area == pytest.approx(3 * 360)
    for box in ((179.5, 10, 180.5, 11), (-0.5, 10, 0.5, 11)):
        assert_true(binned(dem, box, grid), within_m=8)


@GRIDS
def test_the_finest_wins_and_the_coarser_fills_its_gaps(grid: str, tmp_path: Path) -> None:
    coarse = write_hills(tmp_path / "coarse.tif", (9, 45, 13, 49), 0.02)
    transform, shape = grid_of((560e3, 5100e3, 730e3, 5310e3), 500)
    fine = sampled(transform, shape, "EPSG:32632") + 100
    fine[300:] = np.nan
    fine = write(tmp_path / "fine.tif", fine, transform, "EPSG:32632")

    def both_m(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        x, y = project(lon, lat, LONLAT, "EPSG:32632")
        return hills_m(lon, lat) + 100 * ((x > 560e3) & (x < 730e3) & (y > 5160e3) & (y < 5310e3))

    result = binned(opened([coarse, fine]), BOX, grid)
    assert_same(binned(opened([fine, coarse]), BOX, grid), result)
    assert (result.heights.covered == 1).all()
    np.testing.assert_allclose(result.heights.mean_m, true_means_m(result, both_m), atol=10)
    gap_m = result.overview.values - both_m(*result.overview.centres())
    assert np.percentile(np.abs(gap_m), 95) < 10


def test_neighbours_in_different_crss_leave_no_gap(tmp_path: Path) -> None:
    write_hills(tmp_path / "west.tif", (9, 45, 11, 49))
    write_hills(tmp_path / "east.tif", (1224514, 5621521, 1448514, 6275921), 800, "EPSG:3857")
    assert_true(binned(opened(tmp_path)))


def test_a_dem_far_from_the_region_covers_nothing(tmp_path: Path) -> None:
    dem = opened(write_around(tmp_path / "a.tif", 11, 47, "EPSG:32632", 800))
    result = binned(dem, (-170, -48, -168, -46))
    assert not result.heights.covered.any()
    assert np.isnan(result.heights.mean_m).all()
    assert np.isnan(result.overview.values).all()


@pytest.mark.parametrize("radius_m", [1_737_400, 3_396_190, 12_000_000])
@pytest.mark.parametrize("lat", [0, -60, 88])
def test_another_planet_keeps_its_true_size(radius_m: int, lat: int, tmp_path: Path) -> None:
    crs = f"+proj=laea +lat_0={lat} +lon_0=179 +R={radius_m}"
    transform = Affine(2000, 0, -100_000, 0, -2000, 100_000)
    dem = opened(write(tmp_path / "a.tif", np.full((100, 100), 500.0), transform, crs), earth=None)
    assert area_km2(dem.extent()) == pytest.approx(200**2, rel=0.01)
    assert dem.pixel_km == pytest.approx(2, rel=0.001)


def test_a_whole_planet_says_that_it_is_stretched(tmp_path: Path) -> None:
    transform, shape = grid_of((-180, -90, 180, 90), 2)
    path = write(tmp_path / "a.tif", np.full(shape, 500.0), transform, "+proj=longlat +R=3396190")
    assert "1.88 times the true ones" in " ".join(opened(path, earth=None).notes)
