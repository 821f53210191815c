"""Another world's climate and vegetation, from latitude, height and distance to water."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.model.terms import VEGETATIONS

# Rain by latitude: the equator's storms, the dry belt, the westerlies, the dry poles.
_RAIN = [0, 8, 16, 24, 30, 38, 48, 62, 90], [1.1, 1.0, 0.6, 0.2, 0.22, 0.6, 0.85, 0.8, 0.6]
_NO_SEA_KM = 400


@dataclass(frozen=True)
class Climate:
    """Arrays on the relief's pixels."""

    cold: Floats
    """The latitude that is as cold at sea level."""
    wetness: Floats
    """From 0 in a desert to 1."""
    chance: Floats
    """Smooth noise of unit spread, which breaks even country into woods and fields."""


def find_climate(relief_m: Raster, is_sea: Bools, dice: Dice) -> Climate:
    """Return the climate. `relief_m` is above the sea."""
    lat, pixel_km = np.abs(relief_m.centres()[1]), relief_m.pixel_km[1]
    inland_km = ndimage.distance_transform_edt(~is_sea) * pixel_km if is_sea.any() else _NO_SEA_KM
    height_m = np.maximum(relief_m.values, 0)
    around_m = ndimage.uniform_filter(height_m, max(int(150 / pixel_km), 1))
    wetness = np.interp(lat, *_RAIN) * (0.35 + 0.75 * np.exp(-inland_km / 700))
    # High ground wrings out the rain, and leaves less for the hollows behind it.
    wetness += np.clip((height_m - around_m) / 2500, -0.15, 0.3) + np.minimum(
        height_m / 12_000, 0.2
    )
    wetness += 0.07 * _noise(is_sea.shape, 120 / pixel_km, dice, "rain")
    return Climate(
        lat + height_m / 150,
        np.clip(wetness, 0, 1),
        _noise(is_sea.shape, 45 / pixel_km, dice, "woods"),
    )


def grow_vegetation(relief_m: Raster, climate: Climate, is_watered: Bools) -> Ints:
    """Return indexes into `VEGETATIONS`. `is_watered` marks the banks of rivers and lakes."""
    height_m, chance = relief_m.values, climate.chance
    cold, wetness = climate.cold + chance, climate.wetness + 0.25 * is_watered
    slope = (
        (ndimage.maximum_filter(height_m, 3) - ndimage.minimum_filter(height_m, 3))
        / relief_m.pixel_km[1]
        / 2000
    )
    sodden = (slope < 0.001) & (wetness > 0.75) & (chance > 0.9)
    kinds = {
        "snowfield": cold > 76,
        "barren_rock": (cold > 72) | (wetness < 0.15) & (slope > 0.04),
        "bog": sodden & (cold > 50),
        "swamp": sodden,
        "tundra": cold > 65,
        "erg": (wetness < 0.12) & (slope < 0.01) & (chance > 0.3),
        "semi_desert": wetness < 0.27,
        "evergreen_forest": (cold > 56) & (wetness + 0.1 * chance > 0.4),
        "rainforest": (cold < 14) & (wetness > 0.85),
        "jungle": (cold < 24) & (wetness > 0.7),
        "deciduous_forest": wetness + 0.2 * chance > 0.72,
    }
    codes = [VEGETATIONS.index(name) for name in kinds]
    return np.select(list(kinds.values()), codes, VEGETATIONS.index("grassland")).astype(np.uint8)


def _noise(shape: tuple[int, ...], wavelength: float, dice: Dice, purpose: str) -> Floats:
    step = max(wavelength, 1)
    rows, columns = (np.arange(int(size / step) + 3) for size in shape)
    knots = (dice.uniform(purpose, rows[:, None], columns) - 0.5) * 4
    return ndimage.affine_transform(
        knots, [1 / step, 1 / step], output_shape=shape, order=2, mode="nearest"
    )
