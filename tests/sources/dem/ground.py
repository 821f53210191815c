"""A made-up Earth with a formula for its heights, and rasters of it in any form."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rasterio
import shapely
from affine import Affine

from geohex.core.units import KM_PER_DEGREE
from geohex.geo.grids.flat import FlatTiling
from geohex.geo.grids.grid import cover
from geohex.geo.grids.h3 import H3Tiling
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, project, to_vectors
from geohex.model.options import BuildOptions
from geohex.sources.dem import Dem, ZoneHeights, open_dem

BOX = (10, 46, 12, 48)


def hills_m(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    """Waves of about 100 km, from 200 to 1800 m, that are smooth over 180° and the poles."""
    at = to_vectors(np.asarray(lon, float), np.asarray(lat, float))
    return 1000 + 500 * np.sin(at @ [300, 170, 90]) + 300 * np.cos(at @ [-110, 260, 340])


def grid_of(bounds: tuple = BOX, pixel: float = 1 / 120) -> tuple[Affine, tuple[int, int]]:
    west, south, east, north = bounds
    shape = round((north - south) / pixel), round((east - west) / pixel)
    return Affine(pixel, 0, west, 0, -pixel, north), shape


def sampled(
    transform: Affine, shape: tuple[int, int], crs: str = LONLAT, ground: Callable = hills_m
) -> np.ndarray:
    row, column = np.indices(shape) + 0.5
    return ground(*project(*(transform @ (column, row)), crs, LONLAT))


def write(
    path: Path, values: np.ndarray, transform: Affine | None, crs: Any = LONLAT, **profile: Any
) -> Path:
    """Write any format. `units`, `scales`, `offsets`, `tags` and `mask` may be in the profile."""
    bands = values.reshape(-1, *values.shape[-2:])
    after = {key: profile.pop(key) for key in ("units", "scales", "offsets") if key in profile}
    tags, mask = profile.pop("tags", {}), profile.pop("mask", None)
    count, height, width = bands.shape
    path.parent.mkdir(parents=True, exist_ok=True)
    layout = {"count": count, "height": height, "width": width, "dtype": bands.dtype}
    with rasterio.open(path, "w", crs=crs, transform=transform, **layout, **profile) as target:
        target.write(bands)
        target.update_tags(**tags)
        for key, value in after.items():
            setattr(target, key, (value,))
        if mask is not None:
            target.write_mask(mask)
    return path


def write_hills(
    path: Path, bounds: tuple = BOX, pixel: float = 1 / 120, crs: str = LONLAT, **profile: Any
) -> Path:
    transform, shape = grid_of(bounds, pixel)
    return write(
        path, sampled(transform, shape, crs).round().astype("int16"), transform, crs, **profile
    )


def opened(dem: Any, earth: Callable | None = hills_m, **options: Any) -> Dem:
    return open_dem(BuildOptions(dem=dem, no_earth=earth is None, **options), earth)


class Binned(NamedTuple):
    heights: ZoneHeights
    overview: Raster
    hexes: np.ndarray


def blank_overview(hexes: np.ndarray, crs: str, pixel_km: float) -> Raster:
    pixel = pixel_km * (1 / KM_PER_DEGREE if crs == LONLAT else 1000)
    points = shapely.get_coordinates(hexes)
    if crs == LONLAT and np.abs(points[:, 0]).min() > 90:
        points[:, 0] %= 360
    (left, bottom), (right, top) = np.floor(points.min(0) / pixel), np.ceil(points.max(0) / pixel)
    values = np.full((int(top - bottom), int(right - left)), np.nan, np.float32)
    return Raster(values, left * pixel, top * pixel, pixel, crs)


def binned(
    dem: Dem, bounds: tuple = BOX, grid: str = "flat", floor_m: float = -np.inf, miles: float = 20
) -> Binned:
    """Bin the hexes that touch a box, which may run past 180° east."""
    west, south, east, north = bounds
    origin = ((south + north) / 2, ((west + east) / 2 + 180) % 360 - 180)
    tiling = H3Tiling(origin, 4) if grid == "h3" else FlatTiling(origin, miles, None)
    area = shapely.box(west, south, min(east, 180), north)
    if east > 180:
        area |= shapely.box(-180, south, east - 360, north)
    hexes = tiling.polygons(cover(tiling, area))
    overview = blank_overview(hexes, tiling.crs, tiling.hex_km / 24)
    heights = dem.scan(hexes, tiling.crs, np.full(len(hexes), floor_m), overview)
    return Binned(heights, overview, hexes)


def true_means_m(result: Binned, ground: Callable = hills_m) -> np.ndarray:
    """Average the formula itself over a fine lattice in each part of each hex."""
    crs, means = result.overview.crs, []
    for shape in result.hexes:
        total = weight = 0.0
        for part in shapely.get_parts(shape):
            west, south, east, north = part.bounds
            u, v = (np.indices((70, 70)) + 0.5) / 70
            x, y = west + u * (east - west), south + v * (north - south)
            inside = shapely.contains_xy(part, x, y)
            total += ground(*project(x[inside], y[inside], crs, LONLAT)).mean() * part.area
            weight += part.area
        means.append(total / weight)
    return np.array(means)


def assert_same(one: Binned, other: Binned, within_m: float = 0.01) -> None:
    for name in ("mean_m", "min_m", "max_m"):
        np.testing.assert_allclose(
            getattr(one.heights, name), getattr(other.heights, name), atol=within_m
        )
    np.testing.assert_allclose(one.heights.covered, other.heights.covered, atol=1e-3)
    np.testing.assert_allclose(one.overview.values, other.overview.values, atol=within_m)


def assert_true(result: Binned, within_m: float = 4) -> None:
    """The DEM must cover every hex, and give it and the overview the formula's heights."""
    assert (result.heights.covered == 1).all()
    np.testing.assert_allclose(result.heights.mean_m, true_means_m(result), atol=within_m)
    gap_m = np.abs(result.overview.values - hills_m(*result.overview.centres()))
    assert np.isfinite(gap_m).mean() > 0.8
    assert np.nanpercentile(gap_m, 95) < 3 * within_m
