"""The same terrain gives the same heights, however it is packed."""

import gzip
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import rasterio.shutil
from affine import Affine
from sources.dem.ground import (
    BOX,
    Binned,
    assert_same,
    assert_true,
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

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

TRANSFORM, SHAPE = grid_of()
HEIGHTS = sampled(TRANSFORM, SHAPE).round().astype("int16")
INNER = (10.6, 46.4, 11.4, 47.6)


@pytest.fixture(scope="module")
def geotiff(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(tmp_path_factory.mktemp("plain") / "dem.tif", HEIGHTS, TRANSFORM)


@pytest.fixture(scope="module")
def expected(geotiff: Path) -> Binned:
    return binned(opened(geotiff))


def write_tiles(folder: Path, overlap: int = 0) -> list[Path]:
    cuts = [(0, 101 + overlap), (101, 240)]
    return [
        write(
            folder / f"{top}_{left}.tif",
            HEIGHTS[top:bottom, left:right],
            TRANSFORM @ Affine.translation(left, top),
        )
        for top, bottom in cuts
        for left, right in cuts
    ]


def zipped(path: Path, files: list[Path], folder: str = "") -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, folder + file.name)
    return path


def test_a_geotiff_gives_the_true_heights(geotiff: Path) -> None:
    assert_true(binned(opened(geotiff), INNER))


@pytest.mark.parametrize(
    ("driver", "name"),
    [
        ("COG", "cog.tif"),
        ("AAIGrid", "a.asc"),
        ("netCDF", "a.nc"),
        ("VRT", "a.vrt"),
        ("EHdr", "a.bil"),
        ("HFA", "a.img"),
    ],
)
def test_format_alone_in_a_folder_and_in_a_zip(
    driver: str, name: str, geotiff: Path, expected: Binned, tmp_path: Path
) -> None:
    folder = tmp_path / "Höhen [2024]"
    folder.mkdir()
    rasterio.shutil.copy(geotiff, folder / name, driver=driver)
    for dem in (folder / name, folder, zipped(tmp_path / "a.zip", list(folder.iterdir()), "in/")):
        assert_same(binned(opened(dem)), expected)


@pytest.mark.parametrize("overlap", [0, 1, 30])
def test_tiles_give_the_same_as_one_file(overlap: int, expected: Binned, tmp_path: Path) -> None:
    tiles = write_tiles(tmp_path / "tiles", overlap)
    for dem in (tiles, tiles[::-1], tmp_path / "tiles", tmp_path / "**" / "*.tif"):
        assert_same(binned(opened(dem)), expected)


def test_a_download_with_its_masks_and_pictures(expected: Binned, tmp_path: Path) -> None:
    tiles = write_tiles(tmp_path / "tiles")
    extras = [
        write(tmp_path / "00_num.tif", np.ones(SHAPE, "uint8"), TRANSFORM),
        write(tmp_path / "preview.png", np.ones(SHAPE, "uint8"), None, None),
    ]
    inner = zipped(tmp_path / "inner.zip", tiles + extras)
    assert_same(binned(opened(zipped(tmp_path / "outer.zip", [inner]))), expected)


def test_the_collar_of_one_tile_does_not_hide_its_neighbour(
    expected: Binned, tmp_path: Path
) -> None:
    west, east = HEIGHTS.copy(), HEIGHTS.copy()
    west[:, 130:], east[:, :100] = -32768, -32768
    files = [write(tmp_path / f"{i}.tif", half, TRANSFORM) for i, half in enumerate((west, east))]
    assert_same(binned(opened(files)), expected)


def test_srtm_and_dted(tmp_path: Path) -> None:
    half = 1 / 2400
    tiff = write_hills(tmp_path / "a.tif", (10 - half, 46 - half, 11 + half, 47 + half), 2 * half)
    rasterio.shutil.copy(tiff, tmp_path / "n46.dt1", driver="DTED")
    rasterio.shutil.copy(tiff, tmp_path / "N46E010.hgt", driver="SRTMHGT")
    (tmp_path / "N46E010.hgt.gz").write_bytes(
        gzip.compress((tmp_path / "N46E010.hgt").read_bytes())
    )
    zipped(tmp_path / "N46E010.SRTMGL3.hgt.zip", [tmp_path / "N46E010.hgt"])
    expected = binned(opened(tiff))
    for name in ("n46.dt1", "N46E010.hgt", "N46E010.hgt.gz", "N46E010.SRTMGL3.hgt.zip"):
        assert_same(binned(opened(tmp_path / name)), expected)


@pytest.mark.parametrize("mood", ["good", "plain"])
def test_a_url(mood: str, geotiff: Path, expected: Binned, tmp_path: Path) -> None:
    shutil.copy(geotiff, tmp_path)
    zipped(tmp_path / "dem.zip", [geotiff])
    with serving(tmp_path, mood) as address:
        for name in ("dem.tif", "dem.zip"):
            assert_same(binned(opened(f"{address}/{name}")), expected)


@pytest.mark.parametrize("encoding", ["terrarium", "terrain-rgb"])
def test_colour_tiles_are_placed_by_their_names(encoding: str, tmp_path: Path) -> None:
    side_m = 2 * np.pi * 6378137 / 2**7
    for x in (67, 68):
        for y in (44, 45):
            corner = Affine.translation((x - 64) * side_m, (64 - y) * side_m)
            metres = sampled(
                corner @ Affine.scale(side_m / 256, -side_m / 256), (256, 256), "EPSG:3857"
            )
            code = (metres + 32768) * 256 if encoding == "terrarium" else (metres + 10000) * 10
            colours = np.uint8([code.round().astype(int) >> shift & 255 for shift in (16, 8, 0)])
            name = f"7/{x}/{y}.png" if encoding == "terrarium" else f"rgb_7_{x}_{y}@2x.png"
            write(tmp_path / name, colours, None, None)
    assert_true(binned(opened(tmp_path, dem_encoding=encoding), BOX))


@pytest.mark.parametrize(
    ("stored", "profile", "options"),
    [
        (HEIGHTS.astype("float64"), {}, {}),
        ((HEIGHTS * 10 + 500).astype("uint16"), {"scales": 0.1, "offsets": -50}, {}),
        (HEIGHTS, {"scales": 0.001, "units": "km"}, {}),
        (HEIGHTS, {"scales": 0.001, "units": "km"}, {"dem_units": "m"}),
        (HEIGHTS / M_PER_FT, {"units": "Feet"}, {}),
        (HEIGHTS / M_PER_FT, {"crs": "EPSG:4326+8228"}, {}),
        (HEIGHTS / M_PER_FT, {}, {"dem_units": "ft"}),
        (HEIGHTS / M_PER_FT, {"units": "m"}, {"dem_units": "ft"}),
    ],
)
def test_types_scales_and_units(
    stored: np.ndarray, profile: dict, options: dict, expected: Binned, tmp_path: Path
) -> None:
    path = write(tmp_path / "a.tif", stored, TRANSFORM, **profile)
    assert_same(binned(opened(path, earth=None, **options)), expected)


@pytest.mark.parametrize(
    ("dtype", "marker", "profile"),
    [
        ("int16", -1, {"nodata": -1}),
        ("int16", -1, {"nodata": -1, "scales": 0.5}),
        ("float32", -99.9, {"nodata": -99.9}),
        ("float32", np.nan, {"nodata": -9999}),
        ("float32", -3.4e38, {}),
        ("float64", -1.7e308, {}),
        ("int16", -32768, {}),
        ("int16", -32768, {"scales": 0.5}),
        ("int16", -32767, {}),
        ("int16", -9999, {}),
        ("int16", -999, {}),
        ("uint16", 65535, {}),
        ("int16", 7, {"mask": True}),
    ],
)
def test_nodata_of_every_kind(dtype: str, marker: float, profile: dict, tmp_path: Path) -> None:
    known = np.add(*np.indices(SHAPE)) > 200
    stored = np.where(known, HEIGHTS / profile.get("scales", 1), marker).astype(dtype)
    profile = profile | {"mask": known} if "mask" in profile else profile
    plain = write(tmp_path / "nan.tif", np.where(known, HEIGHTS, np.nan), TRANSFORM)
    result = binned(opened(write(tmp_path / "a.tif", stored, TRANSFORM, **profile)))
    assert_same(result, binned(opened(plain)))
    assert np.nanmin(result.heights.min_m) == HEIGHTS[known].min()


def test_south_up(expected: Binned, tmp_path: Path) -> None:
    upwards = TRANSFORM @ Affine.translation(0, SHAPE[0]) @ Affine.scale(1, -1)
    assert_same(binned(opened(write(tmp_path / "a.tif", HEIGHTS[::-1], upwards))), expected)


def test_the_heights_among_several_netcdf_variables(expected: Binned, tmp_path: Path) -> None:
    from scipy.io import netcdf_file

    with netcdf_file(tmp_path / "a.nc", "w") as file:
        for axis, units, start in (("lat", "degrees_north", 46), ("lon", "degrees_east", 10)):
            file.createDimension(axis, 240)
            variable = file.createVariable(axis, "d", (axis,))
            variable[:], variable.units = start + (np.arange(240) + 0.5) / 120, units
        file.createVariable("count", "h", ("lat", "lon"))[:] = 3
        file.createVariable("elevation", "h", ("lat", "lon"))[:] = HEIGHTS[::-1]
    assert_same(binned(opened(tmp_path / "a.nc")), expected)


@pytest.mark.parametrize(("dtype", "bands"), [("uint8", 1), ("uint8", 3), ("uint16", 1)])
def test_a_heightmap_takes_its_width_and_range(dtype: str, bands: int, tmp_path: Path) -> None:
    ramp = np.linspace(0, np.iinfo(dtype).max, 256).round().astype(dtype)
    path = write(tmp_path / "isle.png", np.broadcast_to(ramp, (bands, 128, 256)), None, None)
    dem = opened(path, hills_m, dem_width_miles=138.2, dem_range=(-100, 2000), origin=(0, 30))
    assert not dem.is_earth
    np.testing.assert_allclose(dem.footprint().bounds, (29, -0.5, 31, 0.5), atol=0.01)
    heights = binned(dem, (29, -0.5, 31, 0.5)).heights
    assert (np.nanmin(heights.min_m), np.nanmax(heights.max_m)) == (-100, 2000)
