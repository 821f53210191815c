"""Heights as terrain tools, tile servers and GDAL hand them over."""

import numpy as np
import pytest
import rasterio.shutil
from atlases import island_m, land, write_dem

import geohex
from geohex.errors import GeohexError
from geohex.model.options import BuildOptions
from geohex.sources.dem import open_dem
from geohex.sources.dem.probe import probe

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

SHARE = (island_m(65) - island_m(65).min()) / np.ptp(island_m(65))
HEIGHTMAP = {"dem_width_miles": 100, "dem_range": (-200, 2000)}


def opened(dem, **options):
    return open_dem(BuildOptions(dem=dem, no_earth=True, **options), None)


def heights_m(dem):
    return probe(dem._mosaics[0].mosaic).heights_m


def save(path, bands, **profile):
    count, height, width = bands.shape
    with rasterio.open(path, "w", None, width, height, count, dtype=bands.dtype, **profile) as out:
        out.write(bands)
    return path


@pytest.mark.parametrize(
    ("name", "dtype", "white"),
    [
        ("a.r16", "<u2", 65535),
        ("a.raw", "<u2", 65535),
        ("a.RAW", ">u2", 65535),
        ("a.r32", "<f4", 1),
        ("a.raw", "<f4", 1),
        ("a.raw", "u1", 255),
    ],
)
def test_a_raw_square_is_read_in_its_own_type_and_order(name, dtype, white, tmp_path):
    (SHARE * white).astype(dtype).tofile(tmp_path / name)
    picture = save(tmp_path / "a.tif", (SHARE[None] * 65535).astype("u2"))
    raw, plain = (heights_m(opened(path, **HEIGHTMAP)) for path in (tmp_path / name, picture))
    np.testing.assert_allclose(raw, plain, atol=9 if white == 255 else 0.1)


def test_a_raw_file_that_is_not_square_is_refused(tmp_path):
    np.zeros((30, 41), "u2").tofile(tmp_path / "a.r16")
    with pytest.raises(GeohexError, match="make no square"):
        opened(tmp_path / "a.r16", **HEIGHTMAP)


def test_fractions_take_a_range_and_need_one(tmp_path):
    path = save(tmp_path / "a.tif", SHARE[None].astype("f4"))
    assert heights_m(opened(path, **HEIGHTMAP)).max() == pytest.approx(2000, abs=40)
    with pytest.raises(GeohexError, match="`dem_range`"):
        opened(path, dem_width_miles=100)


def test_eight_bits_are_said_to_be_coarse(tmp_path):
    path = save(tmp_path / "a.png", (SHARE[None] * 255).astype("u1"))
    assert "steps of 32 m" in " ".join(
        opened(path, dem_width_miles=100, dem_range=(-200, 8000)).notes
    )


@pytest.mark.parametrize(
    ("true", "wrong"), [("terrain-rgb", "terrarium"), ("terrarium", "terrain-rgb")]
)
def test_the_wrong_encoding_is_refused_for_the_right_one(true, wrong, tmp_path):
    code = (SHARE * 900 + 10_000) * 10 if true == "terrain-rgb" else (SHARE * 900 + 32_768) * 256
    bands = np.stack([code.astype(int) >> shift & 255 for shift in (16, 8, 0)]).astype("u1")
    path = save(tmp_path / "10_906_404.png", bands)
    assert heights_m(opened(path, dem_encoding=true)).max() == pytest.approx(900, abs=20)
    with pytest.raises(GeohexError, match=f"Give {true}"):
        opened(path, dem_encoding=wrong)


@pytest.mark.parametrize("marker", [-999, -99, -999.9, -10_000, 99_999])
def test_an_undeclared_border_is_no_data_even_among_depths(marker, tmp_path):
    values = np.pad((SHARE * 5000 - 2500).round(), 5, constant_values=marker)
    dem = opened(write_dem(tmp_path / "a.tif", values))
    assert f"{marker} in the DEM was taken as nodata." in dem.notes
    assert np.isnan(heights_m(dem)).mean() > 0.2


def test_gdals_names_for_one_raster_of_several(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.02, 0, 10, 0, -0.02, 46)}
    for table, height_m in (("bed", 100), ("ice", 900)):
        values = np.full((1, 40, 40), height_m, "f4")
        save("a.gpkg", values, **place, raster_table=table, append_subdataset="YES")
    rasterio.shutil.copy(save("a.tif", values, **place), "a.nc", driver="netCDF")
    with pytest.raises(GeohexError, match="several rasters") as refusal:
        geohex.build(dem="a.gpkg", no_earth=True)
    advice = str(refusal.value).rpartition("`dem` ")[2]
    for name, height_m in [
        (advice, 100),
        ("GPKG:a.gpkg:ice", 900),
        ('NETCDF:"a.nc":Band1', 900),
        ("netcdf:a.nc:Band1", 900),
    ]:
        dem = open_dem(BuildOptions(dem=name, no_earth=True).relative_to(tmp_path), None)
        assert (dem.name, set(heights_m(dem))) == ("a", {height_m})
    with pytest.raises(GeohexError, match="names no raster"):
        opened("GPKG:a.gpkg:rock")


def test_pixels_larger_than_hexes_are_noted(tmp_path):
    dem = write_dem(tmp_path / "a.tif", np.full((4, 4), 300), pixel=0.1)
    notes = geohex.build(dem=dem, no_earth=True, hex_miles=2).record.notes
    assert any("6.9 miles across" in note for note in notes)


def test_a_basin_below_the_sea_is_flooded_with_a_note_or_kept_dry(tmp_path):
    out = np.hypot(*np.mgrid[-1:1:80j, -1:1:80j])
    dem = write_dem(
        tmp_path / "a.tif", np.interp(out, [0.3, 0.5, 0.8], [-120, 600, -200]), pixel=0.03
    )
    wet, dry = (
        geohex.build(dem=dem, no_earth=True, rules={"surface": {"dry_basins": b}})
        for b in (False, True)
    )
    assert land(wet).elev_ft.min() >= 0 and "surface.dry_basins" in " ".join(wet.record.notes)
    assert land(dry).elev_ft.min() == pytest.approx(-394, abs=5)
    assert (
        len(land(dry)) > len(land(wet)) and (dry.hexes.surface == "sea").any() and dry.lakes.empty
    )
