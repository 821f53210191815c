"""The bundled climate: the air at sea level, the rain, the temperature of the sea, and the wind."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

from earth_data.sources import SourceFiles
from geohex.core.arrays import largest_in_group
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import accumulate
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat
from geohex.model.climate import LAPSE_C_PER_M, ClimateMap, high_and_low
from geohex.sources.earth.rasters import STEPS_PER_C, STEPS_PER_M_S, STEPS_PER_ROOT_MM

_FREEZING_SEA_C = -2
_FED_FROM_AFAR_KM2 = 7000


def write_climate(target: Path, sources: SourceFiles, heights: Raster) -> None:
    """Write the four files."""
    air, rain, sea = (
        _months(sources, f"{name}.tif")
        for name in ("era5_temperature", "era5_precipitation", "coads_sea_temperature")
    )
    land_m = np.where(heights.burn(sources.land), heights.values, 0).astype(float)
    cell_m = replace(heights, values=ndimage.uniform_filter(land_m, 3)).smooth(*air.centres())
    reduced = air.values / 10 + LAPSE_C_PER_M * cell_m[..., None]
    write_bands(target / "air.tif", air, reduced * STEPS_PER_C)
    write_bands(target / "rain.tif", rain, np.sqrt(rain.values) * STEPS_PER_ROOT_MM)
    # Ships' logs end at the shore and at the ice. Beyond one cell from them, only the air counts.
    known = np.isfinite(sea.values)
    near = ndimage.minimum_filter(np.where(known, sea.values, np.inf), (3, 3, 1)) / 10
    filled = np.where(known, sea.values / 10, np.where(np.isfinite(near), near, _FREEZING_SEA_C))
    write_bands(target / "sea.tif", sea, filled * STEPS_PER_C)
    write_winds(target, sources)


def write_winds(target: Path, sources: SourceFiles) -> None:
    """Ships' logs give the wind at sea. Away from them it fades to the mean of its latitude."""
    parts = [_months(sources, f"coads_wind_{name}.tif") for name in ("east", "north", "speed")]
    m_s = np.dstack([part.values for part in parts]) / 10
    known, logged = np.isfinite(m_s).astype(float), np.nan_to_num(m_s)
    sums, counts = (
        ndimage.gaussian_filter1d(x.sum(axis=1), 2, axis=0, truncate=10) for x in (logged, known)
    )
    belts = (sums / counts)[:, None]
    near, weight = (
        ndimage.gaussian_filter(x, (1, 1, 0), mode=("nearest", "wrap", "nearest"))
        for x in (logged, known)
    )
    filled = np.where(known, logged, (near + 0.02 * belts) / (weight + 0.02))
    write_bands(target / "wind.tif", parts[0], filled * STEPS_PER_M_S)


def write_bands(path: Path, frame: Raster, values: np.ndarray) -> None:
    """Write values shaped (rows, columns, bands) as signed bytes."""
    rows, columns, bands = values.shape
    transform = rasterio.Affine(frame.pixel, 0, frame.west, 0, -frame.pixel, frame.north)
    layout = {"tiled": True, "blockxsize": 128, "blockysize": 128, "interleave": "band"}
    packing = {"compress": "deflate", "zlevel": 9, "predictor": 2}
    with rasterio.open(
        path, "w", "GTiff", columns, rows, bands, None, transform, "int8", **layout, **packing
    ) as out:
        out.write(np.moveaxis(np.round(values).clip(-127, 127).astype(np.int8), -1, 0))


def _months(sources: SourceFiles, name: str) -> Raster:
    with rasterio.open(sources.path(name)) as source:
        values = np.moveaxis(source.read(masked=True).astype(np.float32).filled(np.nan), 0, -1)
        return Raster(values, source.bounds.left, source.bounds.top, source.res[0])


def write_floods(target: Path, rivers: RiverNetwork, climate: ClimateMap) -> None:
    """Write the months of high and low water of the largest river in each cell, from all upstream."""
    lon, lat = to_lonlat(rivers.at)
    inflow_km2 = np.bincount(rivers.down + 1, rivers.area_km2, len(rivers) + 1)[1:]
    runoff = climate.at(lon, lat, rivers.height_m).streamflow_mm
    flow = np.column_stack(
        accumulate(rivers.down, *(runoff.T * np.maximum(rivers.area_km2 - inflow_km2, 0)))
    )
    frame = replace(climate.rain_mm, values=np.empty((721, 1440)), west=-180.125, north=90.125)
    cell = replace(frame, values=np.arange(frame.values.size).reshape(frame.values.shape)).nearest(
        lon, lat
    )
    cell[rivers.area_km2 < _FED_FROM_AFAR_KM2] = -1
    months = np.column_stack(high_and_low(flow))
    largest = largest_in_group(cell, rivers.area_km2, frame.values.size)
    values = np.vstack([months, [-1, -1]])[largest]
    write_bands(target / "floods.tif", frame, values.reshape(*frame.values.shape, 2))
