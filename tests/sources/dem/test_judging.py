"""What is assumed is said, and what is wrong is refused."""

from pathlib import Path

import numpy as np
import pytest
from sources.dem.ground import (
    assert_same,
    binned,
    grid_of,
    hills_m,
    opened,
    sampled,
    write,
    write_hills,
)
from sources.fetch.bucket import serving

from geohex.core.units import M_PER_FT
from geohex.errors import GeohexError

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

TRANSFORM, SHAPE = grid_of()
HEIGHTS = sampled(TRANSFORM, SHAPE).round()
GREYS = np.uint8((HEIGHTS - 200) / 1600 * 255)


def refusal(dem: object, **options: object) -> str:
    with pytest.raises(GeohexError) as caught:
        binned(opened(dem, **options))
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_degrees_that_match_the_earth_need_no_crs(tmp_path: Path) -> None:
    dem = opened(write(tmp_path / "a.tif", HEIGHTS, TRANSFORM, None))
    assert "WGS 84" in dem.notes[0]
    assert "metres" in dem.notes[1]
    assert_same(binned(dem), binned(opened(write_hills(tmp_path / "b.tif"))))


def test_other_coordinates_need_a_crs(tmp_path: Path) -> None:
    elsewhere = write(tmp_path / "a.tif", HEIGHTS[::-1, ::-1].T, TRANSFORM, None)
    assert "`dem_crs`" in refusal(elsewhere)
    transform, shape = grid_of((600e3, 5100e3, 700e3, 5200e3), 1000)
    utm = write(tmp_path / "b.tif", sampled(transform, shape, "EPSG:32632"), transform, None)
    assert "`dem_crs`" in refusal(utm)
    assert "not a known CRS" in refusal(utm, dem_crs="EPSG:1")
    assert "off the globe" in refusal(utm, dem_crs="EPSG:4326")
    assert opened(utm, dem_crs="32632").footprint().centroid.x == pytest.approx(10.95, abs=0.05)


def test_feet_are_caught(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tif", HEIGHTS / M_PER_FT, TRANSFORM, None)
    dem = opened(path)
    assert dem.metres_per_unit == M_PER_FT
    assert any("taken as feet" in note for note in dem.notes)
    assert_same(binned(dem), binned(opened(write_hills(tmp_path / "b.tif"))))


def test_the_user_has_the_last_word_on_units_and_is_warned(tmp_path: Path) -> None:
    dem = opened(write(tmp_path / "a.tif", HEIGHTS / M_PER_FT, TRANSFORM), dem_units="m")
    assert dem.metres_per_unit == 1
    assert "does not match" in dem.notes[-1]


@pytest.mark.parametrize(
    ("heights", "profile"),
    [
        (HEIGHTS / M_PER_FT, {"units": "m"}),
        (HEIGHTS, {"units": "ft"}),
        (HEIGHTS[:12, :12] / M_PER_FT, {}),
        (HEIGHTS * 10, {}),
    ],
)
def test_a_doubtful_unit_is_asked_for(heights: np.ndarray, profile: dict, tmp_path: Path) -> None:
    assert "`dem_units`" in refusal(write(tmp_path / "a.tif", heights, TRANSFORM, **profile))


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_hillshade_is_not_a_dem(dtype: str, tmp_path: Path) -> None:
    rough = HEIGHTS + np.random.default_rng(0).normal(0, 20, SHAPE)
    shade = np.clip(180 + np.add(*np.gradient(rough)), 1, 255).astype(dtype)
    assert "hillshade" in refusal(write(tmp_path / "a.tif", shade, TRANSFORM))


def test_bytes_may_be_true_heights_or_need_a_range(tmp_path: Path) -> None:
    lowland = write(tmp_path / "a.tif", np.uint8(HEIGHTS / 8), TRANSFORM)
    assert np.nanmax(binned(opened(lowland, lambda *at: hills_m(*at) / 8)).heights.max_m) == 225
    stretched = write(tmp_path / "b.tif", GREYS, TRANSFORM)
    assert "`dem_range`" in refusal(stretched)
    assert np.nanmin(binned(opened(stretched, dem_range=(200, 1800))).heights.min_m) == 200


def test_an_invented_world_is_not_compared_with_the_earth(tmp_path: Path) -> None:
    path = write(
        tmp_path / "a.tif", HEIGHTS / M_PER_FT, TRANSFORM, tags={"GEOHEX_WORLD": "invented"}
    )
    dem = opened(path)
    assert (dem.is_earth, dem.metres_per_unit) == (False, 1)


def test_a_heightmap_is_never_guessed_at(tmp_path: Path) -> None:
    path = write(tmp_path / "a.png", GREYS, None, None)
    assert "`dem_width_miles`, and the heights of black and white as `dem_range`" in refusal(path)
    assert "`dem_range`" in refusal(path, dem_width_miles=100)
    assert "`dem_width_miles`" in refusal(path, dem_range=(0, 100))
    assert "lowest first" in refusal(path, dem_width_miles=100, dem_range=(100, 0))
    assert "limit" in refusal(path, dem_width_miles=1e6, dem_range=(0, 100))
    assert "own position" in refusal(write_hills(tmp_path / "b.tif"), dem_width_miles=100)


def test_colours_need_their_flag_and_their_tile_numbers(tmp_path: Path) -> None:
    path = write(tmp_path / "a.png", np.stack([GREYS, GREYS.T, GREYS]), None, None)
    assert "`dem_encoding`" in refusal(path)
    assert "ZOOM/X/Y" in refusal(path, dem_encoding="terrarium")
    assert "not a colour picture" in refusal(
        write_hills(tmp_path / "b.tif"), dem_encoding="terrarium"
    )


def test_files_that_are_not_there_or_not_rasters(tmp_path: Path) -> None:
    (tmp_path / "notes.txt").write_text("not a raster")
    assert "holds no raster" in refusal(tmp_path)
    assert "no file matches" in refusal(tmp_path / "*.tif")
    assert "not a raster" in refusal(tmp_path / "notes.txt")
    whole = write_hills(tmp_path / "alps.tif", compress="deflate").read_bytes()
    assert "Did you mean alps.tif" in refusal(tmp_path / "apls.tif")
    for name, data, cause in [
        ("empty.tif", b"", "is empty"),
        ("cut.tif", whole[: len(whole) // 2], "ownload it again"),
        ("cut.zip", whole, "not a zip"),
        ("renamed.hgt", bytes(2 * 1201**2), "N46E007.hgt"),
    ]:
        (tmp_path / name).write_bytes(data)
        assert cause in refusal(tmp_path / name)
    with serving(tmp_path) as address:
        assert "no such file" in refusal(f"{address}/absent.tif")


def test_all_nodata(tmp_path: Path) -> None:
    empty = write(tmp_path / "a.tif", np.full(SHAPE, -9999, "int16"), TRANSFORM)
    assert "every pixel is nodata" in refusal(empty)


def test_too_many_pixels_are_refused_before_any_is_read(tmp_path: Path) -> None:
    (tmp_path / "huge.vrt").write_text(
        '<VRTDataset rasterXSize="2000000" rasterYSize="1000000"><SRS>EPSG:4326</SRS>'
        "<GeoTransform>0, 1e-5, 0, 50, 0, -1e-5</GeoTransform>"
        '<VRTRasterBand dataType="Int16" band="1"/></VRTDataset>'
    )
    assert "2,000,000,000,000 pixels" in refusal(tmp_path / "huge.vrt")


def test_another_planet_needs_no_earth(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tif", HEIGHTS, TRANSFORM, "+proj=longlat +R=3396190")
    assert "`no_earth`" in refusal(path)


@pytest.mark.parametrize("rows", [1, 60])
def test_an_undeclared_margin_of_zeros_is_no_ground(rows: int, tmp_path: Path) -> None:
    transform, shape = grid_of()
    heights = sampled(transform, shape).round().astype("int16")
    heights[:rows] = 0
    declared = opened(write(tmp_path / "a.tif", heights, transform, nodata=0))
    assert_same(binned(opened(write(tmp_path / "b.tif", heights, transform))), binned(declared))
