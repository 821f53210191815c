"""A river's height along its course, and the delta at its end."""

import numpy as np

from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Bools, Floats, Ints
from geohex.geo.hydrology.trees import main_parents, waves
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat

_DELTA_MIN_KM2 = 25_000
_DELTA_HEIGHT_M = 10
_DELTA_LOW_SHARE = 0.5
_ESTUARY_LAND_SHARE = 0.75


def falling_profile(
    down: Ints, ground_m: Floats, area_km2: Floats, length_km: Floats, is_level: Bools
) -> Floats:
    """Return heights that never rise downstream. Nodes in `is_level` are a sea's or lake's surface.

    A sample lies on the river or above it, so only each new low is trusted, and the river falls
    evenly from one to the next. Otherwise each gorge would be a pool that ends in a waterfall.
    """
    order = list(waves(down))
    floor_m = np.where(is_level, ground_m, -np.inf)
    for wave in reversed(order):
        floor_m[wave] = np.maximum(floor_m[wave], floor_m[down[wave]])
    ground_m = np.maximum(ground_m, floor_m)

    def lowest_so_far(height_m: Floats) -> Floats:
        low_m = height_m.astype(float)
        for wave in order:
            np.minimum.at(low_m, down[wave], low_m[wave])
        return low_m

    low_m = lowest_so_far(ground_m)
    up = main_parents(down, area_km2)
    trusted = (ground_m <= low_m) | (down < 0)
    behind_km, ahead_km, next_m = np.zeros(len(down)), np.zeros(len(down)), low_m.copy()
    for wave in order:
        wave = wave[~trusted[wave]]
        behind_km[wave] = behind_km[up[wave]] + length_km[up[wave]]
    for wave in reversed(order):
        wave = wave[~trusted[wave]]
        ahead_km[wave] = ahead_km[down[wave]] + length_km[wave]
        next_m[wave] = next_m[down[wave]]
    along = behind_km / np.maximum(behind_km + ahead_km, 1e-9)
    return lowest_so_far(low_m + along * (next_m - low_m))


def find_deltas(
    at: Floats, area_km2: Floats, height_m: Floats, is_mouth: Bools, land_m: Raster
) -> Bools:
    """Return the nodes on low, flat ground round the mouths of large rivers.

    `land_m` is NaN at sea. A delta stands out to sea; a mouth far inside the land is an estuary.
    """
    from scipy.spatial import KDTree  # Slow to import, and a DEM on Earth needs only the profile.

    tree = KDTree(at)
    is_delta = np.zeros(len(at), bool)
    for mouth in np.flatnonzero(is_mouth & (area_km2 >= _DELTA_MIN_KM2)):
        flood_m = height_m[mouth] + _DELTA_HEIGHT_M
        near_m, far_m = (_disc(land_m, at[mouth], km) for km in (30, 50))
        is_low = (near_m <= flood_m).sum() >= _DELTA_LOW_SHARE * np.isfinite(near_m).sum()
        if is_low and np.isfinite(far_m).mean() < _ESTUARY_LAND_SHARE:
            radius_km = np.clip(np.sqrt(area_km2[mouth]) / 10, 30, 130)
            near = np.array(tree.query_ball_point(at[mouth], radius_km / EARTH_RADIUS_KM))
            is_delta[near[~(land_m.nearest(*to_lonlat(at[near])) > flood_m)]] = True
            is_delta[mouth] = True
    return is_delta


def _disc(raster: Raster, centre: Floats, radius_km: float) -> Floats:
    lon, lat = to_lonlat(centre)
    east, north = np.meshgrid(*[np.linspace(-1, 1, 21)] * 2)
    inside = np.hypot(east, north) <= 1
    radius_deg = radius_km / KM_PER_DEGREE
    return raster.nearest(
        lon + east[inside] * radius_deg / np.cos(np.radians(lat)), lat + north[inside] * radius_deg
    )
