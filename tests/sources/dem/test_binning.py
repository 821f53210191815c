"""Means, extremes, cover and the overview."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from sources.dem.ground import (
    BOX,
    assert_same,
    binned,
    grid_of,
    hills_m,
    opened,
    sampled,
    true_means_m,
    write,
    write_hills,
)

from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.sources.dem import tile
from geohex.sources.dem.spans import ZoneEdges, sum_spans
from geohex.sources.dem.tile import Box

TRANSFORM, SHAPE = grid_of()
INNER = (10.6, 46.4, 11.4, 47.6)


def scan_shapes(path: Path, *zones: shapely.Geometry, floor_m: float = -np.inf):
    overview = Raster(np.full((400, 400), np.nan, np.float32), 9, 49, 0.01)
    return opened(path).scan(np.array(zones), LONLAT, np.full(len(zones), floor_m), overview)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32), st.integers(1, 3), st.sampled_from([-np.inf, -2, 0, 3]))
def test_spans_agree_with_testing_every_pixel(seed: int, cuts: int, floor_m: float) -> None:
    dice = np.random.default_rng(seed)
    window = Box(3, 5, 3 + dice.integers(1, 30), 5 + dice.integers(1, 30))
    choices = dice.choice([np.nan, -3, 0, 0, 2, 7, 40], dice.integers(1, 5))
    heights = dice.choice(choices, window.shape).astype(np.float32)
    heights = heights if seed % 2 or np.isnan(heights).any() else heights.astype(np.int16)
    rings = dice.uniform(-10, 45, (3, 7, 2))
    edges = np.concatenate([rings, np.roll(rings, -1, axis=1)], axis=2).reshape(-1, 4).T
    borders = ZoneEdges.of(edges, np.repeat(np.arange(3), 7))
    sums = sum_spans(heights, borders.spans(window, np.full(3, cuts)), np.full(3, floor_m))

    line, column = np.mgrid[window.top * cuts : window.bottom * cuts, window.left : window.right]
    for zone, ring in enumerate(rings):
        is_inside = shapely.contains_xy(shapely.Polygon(ring), column + 0.5, (line + 0.5) / cuts)
        inside = heights.repeat(cuts, axis=0)[is_inside]
        land = inside[inside > floor_m]
        got = [values[sums.zone == zone].sum() for values in sums[1:]]
        assert got[:4] == [len(inside), np.isfinite(inside).sum(), len(land), land.sum()]
        assert not len(land) or got[4:] == [land.min(), land.max()]


def test_a_zone_with_a_hole_and_two_parts(tmp_path: Path) -> None:
    heights = sampled(TRANSFORM, SHAPE).round()
    zone = shapely.box(10, 47, 11, 48) - shapely.box(10.25, 47.25, 10.75, 47.75) | shapely.box(
        11.5, 46, 12, 46.5
    )
    inside = np.zeros(SHAPE, bool)
    inside[:120, :120], inside[30:90, 30:90], inside[180:, 180:] = True, False, True
    result = scan_shapes(write(tmp_path / "a.tif", heights, TRANSFORM), zone, shapely.Polygon())
    assert result.mean_m[0] == pytest.approx(heights[inside].mean())
    assert (result.min_m[0], result.max_m[0]) == (heights[inside].min(), heights[inside].max())
    assert result.covered.tolist() == [1, 0]


def test_the_size_of_a_window_changes_nothing(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    path = write_hills(tmp_path / "a.tif", pixel=1 / 300, tiled=True, blockxsize=64, blockysize=48)
    expected = binned(opened(path))
    monkeypatch.setattr(tile, "WINDOW_PIXELS", 5000)
    assert_same(binned(opened(path)), expected)


def test_a_zone_half_off_the_dem_is_half_covered(tmp_path: Path) -> None:
    result = scan_shapes(write_hills(tmp_path / "a.tif"), shapely.box(11.8, 47, 12.2, 47.3))
    assert result.covered[0] == pytest.approx(0.5, abs=0.01)


def test_an_islet_smaller_than_a_pixel_has_a_height(tmp_path: Path) -> None:
    result = scan_shapes(
        write_hills(tmp_path / "a.tif"), shapely.box(11.0001, 47.0001, 11.001, 47.001)
    )
    assert result.mean_m[0] == pytest.approx(hills_m(11, 47), abs=30)
    assert result.covered[0] == 1


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_a_dem_coarser_than_the_hexes_leaves_no_holes_and_no_terraces(
    grid: str, tmp_path: Path
) -> None:
    def slope_m(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        return 100 * lon + 37 * lat - 2000

    transform, shape = grid_of((5, 41, 17, 53), 1)
    dem = opened(
        write(tmp_path / "a.tif", sampled(transform, shape, ground=slope_m), transform), slope_m
    )
    result = binned(dem, BOX, grid)
    assert (result.heights.covered == 1).all()
    np.testing.assert_allclose(result.heights.mean_m, true_means_m(result, slope_m), atol=1)
    np.testing.assert_allclose(
        result.overview.values, slope_m(*result.overview.centres()), atol=0.1
    )


def test_small_voids_are_filled_and_large_ones_are_not(tmp_path: Path) -> None:
    heights = sampled(TRANSFORM, SHAPE)
    row, column = np.indices(SHAPE)
    heights[(row % 8 > 3) & (column % 8 > 3)] = np.nan
    result = binned(opened(write(tmp_path / "small.tif", heights, TRANSFORM)), INNER)
    assert (result.heights.covered == 1).all()
    assert np.abs(result.overview.values - hills_m(*result.overview.centres())).max() < 40

    heights = sampled(TRANSFORM, SHAPE)
    heights[100:130, 100:130] = np.nan
    large = scan_shapes(
        write(tmp_path / "large.tif", heights, TRANSFORM), shapely.box(10.75, 46.75, 11.25, 47.25)
    )
    assert large.covered[0] == pytest.approx(0.75, abs=0.01)


def test_polders_are_land_whether_the_sea_is_nodata_zero_or_depths(tmp_path: Path) -> None:
    def coast_m(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        is_polder = (lon < 11.1) & (np.abs(lat - 47) < 0.1)
        return np.where(lon > 10.9, np.where(is_polder, -4, hills_m(lon, lat)), np.nan)

    land = sampled(TRANSFORM, SHAPE, ground=coast_m)
    results = []
    for index, sea in enumerate((np.nan, 0, -300)):
        dem = opened(
            write(tmp_path / f"{index}.tif", np.nan_to_num(land, nan=sea), TRANSFORM), coast_m
        )
        assert dem.footprint().bounds == pytest.approx(BOX)
        results.append(binned(dem, INNER, floor_m=-10).heights)
    for result in results:
        assert np.nanmin(result.min_m) == -4
        np.testing.assert_allclose(result.mean_m, results[0].mean_m)
        np.testing.assert_array_equal(result.covered, np.isfinite(result.mean_m))


@pytest.mark.parametrize("pixel", [1 / 400, 1 / 20])
def test_the_overview_does_not_depend_on_its_extent_or_the_zones(
    pixel: float, tmp_path: Path
) -> None:
    transform, shape = grid_of(BOX, pixel)
    rough = sampled(transform, shape) + np.random.default_rng(1).normal(0, 80, shape)
    dem = opened(write(tmp_path / "a.tif", rough, transform))
    whole = binned(dem).overview
    part = replace(
        whole,
        values=np.full((40, 30), np.nan, np.float32),
        west=whole.west + 53 * whole.pixel,
        north=whole.north - 71 * whole.pixel,
    )
    dem.scan(np.empty(0, object), whole.crs, np.empty(0), part)
    np.testing.assert_allclose(part.values, whole.values[71:111, 53:83], atol=0.01)


def test_the_footprint_of_a_cut_out_dem_follows_its_data(tmp_path: Path) -> None:
    heights = np.where(np.add(*np.indices(SHAPE)) < 240, sampled(TRANSFORM, SHAPE), np.nan)
    heights[50:53, 50:53] = np.nan
    footprint = opened(write(tmp_path / "a.tif", heights, TRANSFORM)).footprint()
    assert (footprint ^ shapely.Polygon([(10, 46), (10, 48), (12, 48)])).area < 0.02
    assert not footprint.interiors


def test_a_speck_of_data_in_a_large_file_is_found(tmp_path: Path) -> None:
    transform, shape = grid_of(BOX, 1 / 1200)
    heights = np.full(shape, -32768, "int16")
    heights[700:704, 700:704] = 900
    dem = opened(write(tmp_path / "a.tif", heights, transform, tiled=True), earth=None)
    assert dem.footprint().intersects(shapely.Point(transform @ (702, 702)))
    assert np.nanmax(binned(dem).heights.mean_m) == 900
