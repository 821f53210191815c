"""Judging a DEM by the Earth's heights: its unit, its gaps, and whether it is a DEM at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geohex.core.units import Floats
from geohex.sources.dem.probe import Probe

_NINES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9998, -9999.9, -8888)
_LOW_MARKERS = (*_NINES, -500, -1000, -5000, -10000, -20000, -30000, -32000)
_HIGH_MARKERS = (9999, 9999.9, 32000, 99999, 999999)
_EARTH_STEP_DEGREES = 0.1
ABOVE_ANY_SHORE_M = 30
_FEW_SAMPLES = 12
"""With fewer of the Earth's samples than this, one peak or gorge can account for any difference."""
_MANY_SAMPLES = 60
"""Steep islands and the like need this many before their shape is sure to show."""


@dataclass(frozen=True)
class Comparison:
    """A probe beside the Earth's land heights at the same points, which are NaN at sea."""

    probe: Probe
    earth_m: Floats

    @cached_property
    def _pairs(self) -> tuple[Floats, Floats]:
        """The DEM's and the Earth's mean height in each square of the Earth's data."""
        lon, lat, dem_m = self.probe
        both = (dem_m > -450) & (dem_m != 0) & ~np.isnan(self.earth_m)
        # A DEM may show the ice sheets or the rock beneath, so go by other land if it has enough.
        if (both & (np.abs(lat) < 60)).sum() > 0.1 * both.sum():
            both &= np.abs(lat) < 60
        square = lon[both] // _EARTH_STEP_DEGREES * 4000 + lat[both] // _EARTH_STEP_DEGREES
        _, index, count = np.unique(square, return_inverse=True, return_counts=True)
        return np.bincount(index, dem_m[both]) / count, np.bincount(
            index, self.earth_m[both]
        ) / count

    @property
    def _samples(self) -> int:
        return len(self._pairs[0])

    @property
    def ratio(self) -> float:
        """The DEM's heights over the Earth's; NaN where the land is too low to tell."""
        dem_m, earth_m = self._pairs
        is_high_enough = len(earth_m) and np.abs(earth_m).mean() >= 15
        return float(np.abs(dem_m).sum() / np.abs(earth_m).sum()) if is_high_enough else np.nan

    @property
    def has_same_shape(self) -> bool:
        dem_m, earth_m = self._pairs
        if self._samples < _FEW_SAMPLES or dem_m.std() == 0 or earth_m.std() == 0:
            return False
        return bool(np.corrcoef(dem_m, earth_m)[0, 1] > 0.6)

    @property
    def matches(self) -> bool:
        """Whether this could be the Earth's own ground."""
        known = ~np.isnan(self.probe.heights_m)
        at_sea, is_dry = np.isnan(self.earth_m[known]), self.probe.heights_m[known] > 20
        if (at_sea & is_dry).sum() > 0.6 * max(is_dry.sum(), 0.1 * known.sum()):
            return False
        dem_m, earth_m = self._pairs
        if not self._samples or np.abs(dem_m - earth_m).mean() < 25 + 0.15 * np.abs(earth_m).mean():
            return True
        return (self.has_same_shape or self._samples < _MANY_SAMPLES) and 0.5 < self.ratio < 2

    def is_about(self, ratio: float) -> bool:
        """Return whether the DEM's heights are about `ratio` times the Earth's."""
        if not (0.65 < self.ratio / ratio < 1.4 and np.nanstd(self.probe.heights_m) > 0):
            return False
        if self.has_same_shape or _FEW_SAMPLES <= self._samples < _MANY_SAMPLES:
            return True
        dem_m, earth_m = self._pairs
        return bool((np.abs(dem_m / ratio - earth_m) < 0.25 * earth_m).mean() > 0.6)

    @property
    def has_sea_at_zero(self) -> bool:
        """Whether the sea is stored as 0. If the probe met no sea, that is the commonest way."""
        at_sea_m = self.probe.heights_m[np.isnan(self.earth_m)]
        return bool((at_sea_m == 0).sum() >= 0.5 * np.isfinite(at_sea_m).sum())

    @property
    def has_zeros_on_land(self) -> bool:
        """Whether 0 stands where the Earth is far higher, as in the margin of a warped file."""
        on_high_m = self.probe.heights_m[self.earth_m > ABOVE_ANY_SHORE_M]
        return bool((on_high_m == 0).sum() > 0.005 * len(on_high_m))

    @property
    def lacks_land(self) -> bool:
        """Whether it is cut to a country or a catchment, and not just to the coast."""
        on_land_m = self.probe.heights_m[~np.isnan(self.earth_m)]
        return bool(
            np.isnan(on_land_m).sum() > max(0.15 * len(on_land_m), 0.02 * len(self.earth_m))
        )


def looks_shaded(heights: Floats) -> bool:
    """Return whether a probe looks like a hillshade: bytes that jump about a middle grey."""
    values = heights[heights > 0]
    if len(values) < 100 or np.nanmin(heights) < 0 or values.max() > 255 or values.std() == 0:
        return False
    is_rough = np.abs(np.diff(values)).mean() > 0.6 * values.std()
    return bool(is_rough and 110 < np.median(values) < 235)


def stray_nodata(heights: Floats) -> float | None:
    """Return a customary marker of no data that a probe holds but its file does not declare.

    It must stand far from all other values or, among the depths of a sea, be far commoner than any.
    """
    values, counts = np.unique(
        heights[~np.isnan(heights)].astype(float).round(2), return_counts=True
    )
    if len(values) < 2:
        return None
    if values[0] in _LOW_MARKERS and values[1] > values[0] + 400:
        return float(values[0])
    if values[-1] in _HIGH_MARKERS and values[-2] < values[-1] - 400:
        return float(values[-1])
    for index in np.flatnonzero(np.isin(values, _NINES)):
        nearby = counts[(np.abs(values - values[index]) < 50) & (values != values[index])]
        if counts[index] >= 10 * nearby.max(initial=1):
            return float(values[index])
    return None
