"""Finding the low ground that lies between the lattice's points, where the heights are fine enough."""

from dataclasses import replace

import numpy as np

from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats
from geohex.geo.raster import Raster
from geohex.geo.sphere import normalised, to_lonlat
from geohex.stages.land.lattice import GATES, STEPS_APART, XY, Lattice

_RUGGED_M = 150
"""In a hex with less relief than this, no saddle is worth looking for."""
_AROUND = XY[STEPS_APART[0] < 2.1] / 2
"""19 offsets east and north, out to 1."""
_CLIMB_A_LENGTH = 1 / 25
"""A road goes 25 m further to climb 1 m less."""


def with_low_ground(lattice: Lattice, detail_m: Raster, step_km: float) -> Lattice:
    """Return the lattice with each point in rugged land as low as the lowest ground round it.

    A gap in a ridge then shows, wherever it falls between the points.
    """
    rows = np.flatnonzero(is_rugged(lattice))
    lowest_m = lattice.height_m[rows]
    for offset in _AROUND[:7] * step_km:
        lowest_m = np.fmin(lowest_m, _heights_m(detail_m, _moved(lattice.at[rows], offset)))
    # No point stands at a hex's corner, so the gates beside it answer for it.
    gates, middles = GATES[:, [0, -1]], lattice.at[rows][:, GATES[:, [1]]]
    corners = 2 * lattice.at[rows][:, gates] - middles
    lowest_m[:, gates] = np.fmin(lowest_m[:, gates], _heights_m(detail_m, corners))
    height_m = lattice.height_m.copy()
    # The sea floor is no way round a headland.
    height_m[rows] = np.maximum(lowest_m, height_m[rows].min(axis=1, keepdims=True))
    return replace(lattice, height_m=height_m)


def is_rugged(lattice: Lattice) -> Bools:
    return np.ptp(lattice.sample_m, axis=1) >= _RUGGED_M


def saddles_near(
    before: Floats, summit: Floats, after: Floats, detail_m: Raster, step_km: float
) -> tuple[Floats, Floats]:
    """Return spots round each summit of a road, shaped (summits, spots, 3), and the effort by each.

    The effort, in metres of climb, is that of the highest ground on the way from `before` to `after`.
    """
    spots = np.stack([_moved(summit, offset) for offset in _AROUND * step_km], axis=1)
    effort_m = np.full(spots.shape[:2], -np.inf)
    length_m = np.zeros(spots.shape[:2])
    for end in (before[:, None], after[:, None]):
        length_m += np.linalg.norm(spots - end, axis=2) * EARTH_RADIUS_KM * 1000
        for share in np.arange(5) / 5:
            effort_m = np.maximum(effort_m, _heights_m(detail_m, spots + share * (end - spots)))
    return spots, np.nan_to_num(np.round(effort_m + length_m * _CLIMB_A_LENGTH, 2), nan=np.inf)


def _moved(at: Floats, offset_km: Floats) -> Floats:
    east = normalised(np.cross([1e-9, 0, 1], at))
    step = offset_km[0] * east + offset_km[1] * np.cross(at, east)
    return normalised(at + step / EARTH_RADIUS_KM)


def _heights_m(detail_m: Raster, at: Floats) -> Floats:
    return np.round(detail_m.within(*to_lonlat(at)), 4)  # As in `sample_ground`.
