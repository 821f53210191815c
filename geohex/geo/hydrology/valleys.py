"""A DEM's valley floors, made ready for routing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import accumulate, accumulate_from_below
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, project, to_lonlat, to_vectors

_SHORE_KM = 3
"""The DEM's sea may begin this far inside the mapped shore."""
_LINE_ERROR_KM = 2
_FLAT_M, _TRENCH_M = 15, 4
"""Where the ground round a surveyed line varies by less than the first, it gets a trench so deep."""
_TRENCH_FALL_M = 2**-8
_DAM_SHARE = 0.3
"""A dam across a surveyed line counts as this share of its height."""
_PROFILE_ERROR_M = 30
_GRAIN_PIXELS, _GRAIN_M, _LIE_SHARE = 251, 0.002, 0.05
_TILT_M = 0.04
_SPOKES = np.mgrid[-1:1:5j, -1:1:5j].reshape(2, -1)


@dataclass(frozen=True)
class Valleys:
    """The lowest ground in each pixel, with the sea laid in. Pixels are numbered row by row."""

    floors_m: Raster
    is_sea: Bools
    is_known: Bools
    """The DEM's land, and the sea beside it."""
    is_edge: Bools
    """Land that touches land of unknown height."""

    @classmethod
    def of(cls, floors_m: Raster, sea_m: Floats) -> Self:
        """Take over the raster, which is NaN where the DEM has no land. `sea_m` is NaN on land."""
        values, is_sea = floors_m.values, ~np.isnan(sea_m)
        values[[0, -1]] = values[:, [0, -1]] = np.nan
        steps = max(round(_SHORE_KM / floors_m.pixel_km[1]), 1)
        is_near = grown(~np.isnan(values) & ~is_sea, steps)
        values[np.isnan(values) & is_near & grown(sea_m == 0, steps)] = 0
        np.copyto(values, sea_m, where=is_sea)
        is_land = ~np.isnan(values) & ~is_sea
        is_edge = is_land & grown(np.isnan(values), 1)
        return cls(floors_m, is_sea, is_land | is_sea & grown(is_near, steps), is_edge)

    def steps(self, km: float) -> int:
        """Return how many pixels make about this distance."""
        return max(round(km / self.floors_m.pixel_km[1]), 1)

    def pixels_at(self, at: Floats) -> Ints:
        """Return the pixel at each unit vector, or -1."""
        row, column = (
            np.floor(np.nan_to_num(v, posinf=-1) + 0.500001).astype(np.intp)
            for v in self.floors_m.position(*to_lonlat(at))
        )
        rows, columns = self.is_sea.shape
        is_on = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return np.where(is_on, row * columns + column, -1)

    def positions(self, pixels: Ints) -> Floats:
        """Return the unit vector of each pixel."""
        raster, (row, column) = self.floors_m, np.divmod(pixels, self.is_sea.shape[1])
        x, y = (
            raster.west + (column + 0.5) * raster.pixel,
            raster.north - (row + 0.5) * raster.pixel,
        )
        return to_vectors(*project(x, y, raster.crs, LONLAT))

    def height_m(self, pixels: Ints) -> Floats:
        return self.floors_m.values.ravel()[pixels]

    def around(self, pixels: Ints, km: float) -> Ints:
        """Return 25 pixels spread over the square that reaches `km` from each."""
        (rows, columns), steps = self.is_sea.shape, np.round(_SPOKES * self.steps(km)).astype(int)
        row, column = np.divmod(pixels[:, None], columns)
        return (row + steps[0]).clip(0, rows - 1) * columns + (column + steps[1]).clip(
            0, columns - 1
        )

    def lowest_near(self, pixels: Ints, km: float) -> Ints:
        """Return about the lowest pixel within `km` of each."""
        near = self.around(pixels, km)
        lowest = np.nan_to_num(self.height_m(near), nan=np.inf).argmin(axis=1)
        return near[np.arange(len(near)), lowest]

    def for_routing(self, surveyed: RiverNetwork) -> tuple[Floats, Floats, Ints]:
        """Return the heights and the sills by which to route, and the pixels that are in a trench.

        A surveyed line is followed only where the DEM has no valley to show.
        """
        height_m = self._without_ties()
        lines = surveyed.subdivided(0.7 * max(self.floors_m.pixel_km[0].min(), 0.05))
        pixel = self.pixels_at(lines.at)
        is_ashore = (pixel >= 0) & (self.is_known & ~self.is_sea).ravel()[pixel]
        lines, pixel = lines.where(is_ashore), pixel[is_ashore]
        near_m = self.height_m(self.around(pixel, _LINE_ERROR_KM))
        floor_m = np.fmin.reduce(near_m, axis=1)
        is_flat = np.fmax.reduce(near_m, axis=1) - floor_m < _FLAT_M
        trench, down = pixel[is_flat], lines.where(is_flat).down
        # A trench falls all the way, so that water runs along it as it does along the line.
        left_m = accumulate_from_below(down, np.ones(len(down))) * _TRENCH_FALL_M
        (bed_m,) = accumulate(down, floor_m[is_flat] - left_m, by=np.minimum)
        np.minimum.at(height_m.ravel(), trench, (bed_m + left_m - _TRENCH_M).astype(np.float32))

        (river_m,) = accumulate(lines.down, floor_m, by=np.minimum)
        river_m = np.maximum(river_m, lines.height_m - _PROFILE_ERROR_M)
        sill_m = height_m.copy()
        dam_m = river_m + _DAM_SHARE * (height_m.flat[pixel] - river_m)
        np.minimum.at(sill_m.ravel(), pixel, dam_m.astype(np.float32))
        return height_m, sill_m, trench

    def _without_ties(self) -> Floats:
        """Return the heights, with level ground tilted by the land round it and finely roughened."""
        raster = self.floors_m
        lie_m = raster.values
        for step in (1, 2, 4):
            lie_m = _blurred(_blurred(lie_m, step).T, step).T
        grain = Dice(0).uniform("grain", np.arange(_GRAIN_PIXELS**2)).astype(np.float32) * _GRAIN_M
        # The grain is laid from the map's origin, so that it is the same in any window.
        row, column = (
            (np.arange(size) + round(first / raster.pixel)) % _GRAIN_PIXELS
            for size, first in zip(lie_m.shape, (-raster.north, raster.west), strict=True)
        )
        tilt_m = np.tanh(_LIE_SHARE * (lie_m - raster.values)) * _TILT_M
        height_m = raster.values + tilt_m + grain.reshape(_GRAIN_PIXELS, -1)[row][:, column]
        return np.ascontiguousarray(np.where(self.is_sea, raster.values, height_m))


def grown(mask: Bools, steps: int) -> Bools:
    """Return the pixels within so many steps, straight or slanting, of those in a mask."""
    mask = mask.copy()
    for _ in range(steps):
        for view in (mask, mask.T):
            view[1:] |= view[:-1]
            view[:-1] |= view[1:]
    return mask


def _blurred(values: Floats, step: int) -> Floats:
    """Return each row mixed with the rows `step` above and below it, where those are known."""
    mixed = values.copy(order="K")
    mean = (values[: -2 * step] + values[step:-step] + values[2 * step :]) / 3
    np.copyto(mixed[step:-step], mean, where=~np.isnan(mean))
    return mixed
