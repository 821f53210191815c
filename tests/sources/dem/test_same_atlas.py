"""From end to end: the same terrain, stored another way, gives the same atlas."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from geopandas.testing import assert_geodataframe_equal
from scipy.ndimage import zoom
from sources.dem.ground import write

import geohex
from geohex.core.units import M_PER_FT

with rasterio.open(Path(__file__).parents[3] / "sample_dem/iceland.tif") as source:
    HEIGHTS = zoom(source.read(1)[:30, :60], 4, order=1, grid_mode=True, mode="nearest")
    TRANSFORM = source.transform @ Affine.scale(1 / 4)
FORMS = {
    "sea as zero": [(np.maximum(HEIGHTS, 0), TRANSFORM, "EPSG:4326")],
    "sea as nodata": [(np.where(HEIGHTS > 0, HEIGHTS, -32768), TRANSFORM, "EPSG:4326")],
    "feet, 0 to 360, no CRS": [(HEIGHTS / M_PER_FT, Affine.translation(360, 0) @ TRANSFORM, None)],
    "overlapping tiles": [
        (HEIGHTS[:70], TRANSFORM, "EPSG:4326"),
        (HEIGHTS[55:], TRANSFORM @ Affine.translation(0, 55), "EPSG:4326"),
    ],
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory: pytest.TempPathFactory) -> geohex.Atlas:
    return geohex.build(dem=write(tmp_path_factory.mktemp("dem") / "a.tif", HEIGHTS, TRANSFORM))


@pytest.mark.parametrize("form", FORMS)
def test_the_same_atlas(form: str, expected: geohex.Atlas, tmp_path: Path) -> None:
    for index, raster in enumerate(FORMS[form]):
        write(tmp_path / f"{index}.tif", *raster)
    atlas = geohex.build(dem=tmp_path)
    for layer in ("hexes", "rivers", "settlements"):
        assert_geodataframe_equal(atlas[layer], expected[layer], check_less_precise=True)
