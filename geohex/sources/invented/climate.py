"""Another world's climate and vegetation, from latitude, height and distance to water."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.model.biomes import TREE_LINE_C, natural_vegetation
from geohex.model.climate import ClimateMap, modelled_climate
from geohex.model.terms import VEGETATIONS

_NO_SEA_KM = 400
_STEP = 4
"""The climate is modelled on one pixel in so many, each way."""


@dataclass(frozen=True)
class WorldClimate:
    """The arrays are on the relief's pixels."""

    monthly: ClimateMap
    zone: Ints
    """The vegetation that the climate grows."""
    warmest_c: Floats
    wetness: Floats
    """From 0 in a desert to 1."""
    patchiness: Floats
    """Smooth noise of unit spread, which breaks even country into woods and fields."""


def find_climate(relief_m: Raster, is_sea: Bools, dice: Dice) -> WorldClimate:
    """Return the climate. `relief_m` is above the sea."""
    (lon, lat), pixel_km = relief_m.centres(), relief_m.pixel_km[1]
    inland_km = np.full(is_sea.shape, float(_NO_SEA_KM))
    if is_sea.any():
        inland_km = ndimage.distance_transform_edt(~is_sea) * pixel_km
    height_m = np.maximum(relief_m.values, 0)
    near_m, around_m = (
        ndimage.uniform_filter(height_m, max(int(km / pixel_km), 1)) for km in (20, 150)
    )
    # High ground wrings out the rain, and leaves less for the hollows behind it.
    wetter = np.clip((near_m - around_m) / 900, -0.55, 0.7)
    wetter += 0.16 * _noise(is_sea.shape, 120 / pixel_km, dice, "rain")

    some = np.s_[::_STEP, ::_STEP]
    usual = modelled_climate(lat[some].ravel(), inland_km[some].ravel())
    shift = relief_m.pixel * (_STEP - 1) / 2
    frame = replace(
        relief_m,
        west=relief_m.west - shift,
        north=relief_m.north + shift,
        pixel=relief_m.pixel * _STEP,
    )
    temp_c, rain_mm = (v.reshape(*lat[some].shape, 12) for v in (usual.temp_c, usual.rain_mm))
    sea_c = np.maximum(0.4 * temp_c + 0.6 * temp_c.mean(axis=2, keepdims=True), -2)
    months = temp_c, rain_mm * np.exp(wetter[some])[..., None], sea_c
    monthly = ClimateMap(*(replace(frame, values=values.astype(np.float32)) for values in months))

    patchiness = _noise(is_sea.shape, 45 / pixel_km, dice, "woods")
    zone, warmest_c, moisture = np.empty((3, *is_sea.shape))
    for rows in np.array_split(np.arange(len(lat)), is_sea.size // 200_000 + 1):
        here = monthly.at(lon[rows].ravel(), lat[rows].ravel(), height_m[rows].ravel())
        found = natural_vegetation(here, patchiness[rows].ravel()), here.warmest_c, here.moisture
        zone[rows], warmest_c[rows], moisture[rows] = np.reshape(found, (3, len(rows), -1))
    return WorldClimate(
        monthly, zone.astype(np.intp), warmest_c, np.minimum(moisture, 1), patchiness
    )


def grow_vegetation(relief_m: Raster, climate: WorldClimate, is_watered: Bools) -> Ints:
    """Return indexes into `VEGETATIONS`. `is_watered` marks the banks of rivers and lakes."""
    height_m, wetness, patchiness = relief_m.values, climate.wetness, climate.patchiness
    step_m = ndimage.maximum_filter(height_m, 3) - ndimage.minimum_filter(height_m, 3)
    slope = step_m / relief_m.pixel_km[1] / 2000
    is_desert = climate.zone == VEGETATIONS.index("semi_desert")
    is_sodden = (
        (slope < 0.003) & (wetness > 0.9) & (patchiness > 0.9) & (climate.warmest_c > TREE_LINE_C)
    )
    kinds = {
        "grassland": is_desert & is_watered
        | (climate.zone == VEGETATIONS.index("deciduous_forest")) & (patchiness < -0.3),
        "barren_rock": is_desert & (wetness < 0.15) & (slope > 0.04),
        "erg": is_desert & (wetness < 0.14) & (slope < 0.01) & (patchiness > 0.3),
        "bog": is_sodden & (climate.warmest_c < 20),
        "swamp": is_sodden,
    }
    codes = [VEGETATIONS.index(name) for name in kinds]
    return np.select(list(kinds.values()), codes, climate.zone).astype(np.uint8)


def _noise(shape: tuple[int, ...], wavelength: float, dice: Dice, purpose: str) -> Floats:
    step = max(wavelength, 1)
    rows, columns = (np.arange(int(size / step) + 3) for size in shape)
    knots = (dice.uniform(purpose, rows[:, None], columns) - 0.5) * 4
    return ndimage.affine_transform(
        knots, [1 / step, 1 / step], output_shape=shape, order=2, mode="nearest"
    )
