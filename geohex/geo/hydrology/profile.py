"""A river's height along its course, and the delta at its end."""

from dataclasses import replace

import numpy as np

from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Bools, Floats
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import accumulate, accumulate_from_below, roots
from geohex.geo.raster import Raster
from geohex.geo.sphere import to_lonlat

_STRAIGHTENINGS = 6
_DELTA_MIN_KM2 = 25_000
_DELTA_HEIGHT_M = 10
_DELTA_LOW_SHARE = 0.5
_ESTUARY_LAND_SHARE = 0.75


def with_profile(
    network: RiverNetwork, is_level: Bools, doubt_m: Floats | None = None
) -> RiverNetwork:
    """Turn the heights of the ground at the nodes into those of water, which never rises downstream.

    A sample lies on the river or above it, so only each new low is trusted, and the river falls
    evenly from one to the next. Otherwise each gorge would be a pool that ends in a waterfall.
    Nodes in `is_level` are a sea's or lake's surface, and nothing upstream is lower.

    Even a new low may be a mountainside, up to `doubt_m` above the river. Rivers flatten as they go,
    so it is lowered, by no more than that, to the line between its neighbours.
    """
    down, up, length_km = network.down, network.up, network.length_km
    floor_m = accumulate_from_below(down, np.where(is_level, network.height_m, -np.inf), np.maximum)
    ground_m = np.maximum(network.height_m, floor_m)
    (low_m,) = accumulate(down, ground_m, by=np.minimum)
    is_trusted = (ground_m <= low_m) | (down < 0)

    def line_between_trusted() -> Floats:
        """Return at each node the height between the trusted nodes above and below it."""
        ends = []
        for onward, km in ((up, length_km[up]), (down, length_km)):
            beyond = np.where(is_trusted, -1, onward)
            way_km = km + accumulate_from_below(beyond, np.where(beyond < 0, 0, km))[onward]
            ends.append((np.where(onward < 0, 0, way_km), low_m[roots(beyond)[onward]]))
        (behind_km, above_m), (ahead_km, below_m) = ends
        along = behind_km / np.maximum(behind_km + ahead_km, 1e-9)
        return np.where((up < 0) | (down < 0), low_m, above_m + along * (below_m - above_m))

    if doubt_m is not None:
        least_m = np.where(is_level, np.inf, np.maximum(ground_m - doubt_m, floor_m))
        for _ in range(_STRAIGHTENINGS):
            line_m = line_between_trusted()
            is_high = is_trusted & (line_m < low_m - 0.5)
            low_m = np.where(is_high, np.minimum(low_m, np.maximum(line_m, least_m)), low_m)
            is_trusted &= ~is_high | (line_m < least_m)
    height_m = np.where(is_trusted, low_m, np.minimum(low_m, line_between_trusted()))
    return replace(network, height_m=accumulate(down, height_m, by=np.minimum)[0])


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
