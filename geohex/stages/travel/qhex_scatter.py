"""The blobs from which qhexes are cut: one scatter over the whole globe, and the ground in each.

No grid, origin or region enters it, so a place has the same blobs in every atlas of one seed.
"""

from dataclasses import dataclass

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, M_PER_FT, Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.geo.sphere import normalised, to_lonlat, to_vectors
from geohex.model.rules.play import QhexRules
from geohex.model.terms import GROUNDS, VEGETATIONS
from geohex.model.world import FARMED_STEP, World

LEVELS = np.array([1, 2, 2, 3, 3])
"""For each of `GROUNDS`."""
_COLUMN_BITS = 20
_JITTER = 0.54
_ROW_PITCH = 3**0.5 / 2
_PROBES = 0.45 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


@dataclass(frozen=True)
class Scatter:
    """Points in rows of latitude, each moved a little by the dice. A key packs a row and a column."""

    miles: float
    dice: Dice

    @property
    def step_rad(self) -> float:
        return self.miles * KM_PER_MILE / EARTH_RADIUS_KM

    @property
    def _rows(self) -> int:
        return round(np.pi / (self.step_rad * _ROW_PITCH))

    def _columns(self, row: Ints) -> Ints:
        around = 2 * np.pi * np.sin((row + 0.5) * np.pi / self._rows)
        return np.round(around / self.step_rad).astype(np.int64)

    def keys_around(self, at: Floats, reach_km: float) -> Ints:
        """Return, shaped (positions, n), the keys in a square round each. Some may repeat."""
        lon, lat = to_lonlat(at)
        steps = reach_km / (self.miles * KM_PER_MILE)
        up, along = (np.arange(-n, n + 1) for n in (round(steps / _ROW_PITCH), round(steps)))
        row = ((lat[:, None] + 90) / 180 * self._rows).astype(np.int64) + up
        row = np.clip(row, 0, self._rows - 1)[..., None]
        columns = self._columns(row)
        column = np.round(lon[:, None, None] / 360 * columns - row % 2 / 2).astype(np.int64)
        keys = row << _COLUMN_BITS | (column + along) % columns
        return keys.reshape(len(at), len(up) * len(along))

    def middles(self, keys: Ints) -> Floats:
        """Return unit vectors."""
        row, column = keys >> _COLUMN_BITS, keys & ((1 << _COLUMN_BITS) - 1)
        east, north = _JITTER * (self.dice.uniform("blob", keys, np.arange(2)[:, None]) - 0.5)
        lon = (column + row % 2 / 2 + east) / self._columns(row) * 360
        return to_vectors(lon, (row + 0.5 + north) / self._rows * 180 - 90)

    def beside(self, at: Floats, offsets: Floats) -> Floats:
        """Return, shaped (positions, offsets, 3), points so many blobs east and north of each."""
        return normalised(at[:, None] + self.step_rad * offsets @ compass(at))


def compass(at: Floats) -> Floats:
    """Return east and north at each position, shaped (positions, 2, 3)."""
    east = normalised(np.cross([0, 0, 1], at))
    return np.stack([east, np.cross(at, east)], axis=1)


@dataclass(frozen=True)
class QhexGround:
    """What blobs lie on. The codes index `GROUNDS` and `VEGETATIONS`."""

    kind: Ints
    vegetation: Ints
    is_farmed: Bools


@dataclass(frozen=True)
class Blobs:
    """Where the blobs lie, and what their ground is read from."""

    scatter: Scatter
    world: World
    detail_m: Raster | None
    given_vegetation: Ints
    """The user's choice for each hex, or -1."""

    def ground(self, at: Floats, hexes: Ints, rules: QhexRules) -> QhexGround:
        """Return the ground round the middles of blobs, which lie in `hexes`."""
        lon, lat = to_lonlat(self.scatter.beside(at, _PROBES))
        height_m = self.world.heights_m.smooth(lon, lat)
        if self.detail_m is not None:
            fine_m = self.detail_m.within(lon, lat)
            height_m = np.where(np.isnan(fine_m), height_m, fine_m)
        relief_ft = np.ptp(np.fmax(height_m, self.world.sea_level_m), axis=1) / M_PER_FT
        farmed, vegetation = np.divmod(self.world.cover.nearest(lon[:, 0], lat[:, 0]), FARMED_STEP)
        given = np.append(self.given_vegetation, -1)[hexes]
        vegetation = np.where(given >= 0, given, vegetation)
        is_farmed = (farmed > 0) & (given < 0)
        fits = {
            "mountainous": relief_ft >= rules.mountainous_ft,
            "swampy": np.isin(VEGETATIONS, rules.swampy)[vegetation] & ~is_farmed,
            "rugged": relief_ft >= rules.rugged_ft,
            "overgrown": np.isin(VEGETATIONS, rules.overgrown)[vegetation] & ~is_farmed,
        }
        kind = np.select(list(fits.values()), [GROUNDS.index(name) for name in fits], 0)
        return QhexGround(kind, vegetation, is_farmed)
