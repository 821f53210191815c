"""Flat-topped hexes of one exact size, in an equal-area projection."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.grids.tiling import GridFacts
from geohex.geo.sphere import LONLAT, azimuthal_crs, project, to_lonlat, to_vectors

_ROOT_3 = np.sqrt(3)
_BIAS = 1 << 24
# In quarter-widths east and half-heights north. Whole numbers, so neighbours' corners are identical.
_CORNER_X = np.array([2, 1, -1, -2, -1, 1])
_CORNER_Y = np.array([0, 1, 1, 0, -1, -1])
# Sides: north-east, north, north-west, south-west, south, south-east.
_STEP_COLUMNS = np.array([1, 0, -1, -1, 0, 1])
_STEP_ROWS = np.array([[-1, -1, -1, 0, 1, 0], [0, -1, 0, 1, 1, 1]])
# Axial steps to a hex's 16 subhexes: the 13 inside it, and those on its three northern sides.
_CHILDREN = np.array(
    [
        (q, r)
        for q in range(-2, 3)
        for r in range(-2, 3)
        if q * q + q * r + r * r < 4 or (q, r) in ((-2, 0), (0, -2), (2, -2))
    ]
)


@dataclass(frozen=True)
class FlatTiling:
    """Columns run east and rows south from the hex on the origin. Odd columns sit lower."""

    origin: tuple[float, float]
    hex_miles: float
    first_hex: tuple[int, int] | None = None

    @property
    def crs(self) -> str:
        return azimuthal_crs(*self.origin)

    @property
    def hex_km(self) -> float:
        return self.hex_miles * KM_PER_MILE

    def keys_at(self, lon: Floats, lat: Floats) -> Ints:
        x, y = project(lon, lat, LONLAT, self.crs)
        # The antipode projects to infinity.
        x, y = (np.clip(np.nan_to_num(v, nan=2e7), -2e7, 2e7) / (self.hex_km * 1e3) for v in (x, y))
        # Even and odd columns each form a rectangular lattice: take the nearer of the two centres.
        even_column, even_row = 2 * np.round(x / _ROOT_3), np.round(-y)
        odd_column, odd_row = 2 * np.floor(x / _ROOT_3) + 1, np.floor(-y)
        even = (x - even_column * _ROOT_3 / 2) ** 2 + (y + even_row) ** 2
        odd = (x - odd_column * _ROOT_3 / 2) ** 2 + (y + odd_row + 0.5) ** 2
        return _pack(
            np.where(even <= odd, even_column, odd_column), np.where(even <= odd, even_row, odd_row)
        )

    def keys_near(self, outline: Floats) -> Ints:
        columns, rows = (
            np.arange(index.min() - 1, index.max() + 2)
            for index in _unpack(self.keys_at(*to_lonlat(outline)))
        )
        keys = _pack(columns[:, None], rows).ravel()
        return keys[self._is_on_globe(keys)]

    def centres(self, keys: Ints) -> Floats:
        return to_vectors(*project(*self._plane(keys, 0, 0), self.crs, LONLAT))[:, 0]

    def corners(self, keys: Ints) -> Floats:
        return to_vectors(*project(*self._plane(keys, _CORNER_X, _CORNER_Y), self.crs, LONLAT))

    def neighbours(self, keys: Ints) -> Ints:
        column, row = _unpack(keys)
        around = _pack(column[:, None] + _STEP_COLUMNS, row[:, None] + _STEP_ROWS[column % 2])
        return np.where(self._is_on_globe(around.ravel()).reshape(-1, 6), around, -1)

    def polygons(self, keys: Ints) -> Shapes:
        return shapely.polygons(np.stack(self._plane(keys, _CORNER_X, _CORNER_Y), axis=-1))

    def ids(self, keys: Ints) -> Texts:
        column, row = _unpack(keys)
        pairs = zip(column.tolist(), row.tolist(), strict=True)
        return np.array([f"c{c}r{r}" for c, r in pairs], dtype=object)

    def keys_of(self, ids: Texts) -> Ints:
        numbers = np.array("".join(ids).replace("r", "c").split("c")[1:], np.int64).reshape(-1, 2)
        return _pack(numbers[:, 0], numbers[:, 1])

    def labels(self, keys: Ints) -> Texts:
        column, row = _unpack(keys)
        left, top = self.first_hex or (0, 0)
        pairs = zip((column - left + 1).tolist(), (row - top + 1).tolist(), strict=True)
        return np.array([label_of(c, r) for c, r in pairs], dtype=object)

    def numbered_from(self, keys: Ints) -> "FlatTiling":
        column, row = _unpack(keys)
        return replace(self, first_hex=self.first_hex or (int(column.min()), int(row.min())))

    def finer(self) -> "FlatTiling":
        return FlatTiling(self.origin, self.hex_miles / 4)

    def children(self, keys: Ints) -> tuple[Ints, Ints]:
        column, row = _unpack(keys[:, None])
        columns = 4 * column + _CHILDREN[:, 0]
        rows = 4 * (row - column // 2) + _CHILDREN[:, 1] + columns // 2
        return _pack(columns, rows).ravel(), np.repeat(np.arange(len(keys)), len(_CHILDREN))

    def describe(self) -> GridFacts:
        return {
            "kind": "flat",
            "hex_miles": self.hex_miles,
            "origin": list(self.origin),
            "first_hex": list(self.first_hex or (0, 0)),
        }

    def _is_on_globe(self, keys: Ints) -> Bools:
        """The projection is a disc. Its last part, round the antipode, is of no use."""
        return np.hypot(*self._plane(keys, 0, 0))[:, 0] < 11e6

    def _plane(self, keys: Ints, east: Ints | int, north: Ints | int) -> tuple[Floats, Floats]:
        column, row = _unpack(keys[:, None])
        half_m = self.hex_km * 500
        return (3 * column + east) * (half_m / _ROOT_3), (north - 2 * row - column % 2) * half_m


def label_of(column: int, row: int) -> str:
    """Return "0712" for column 7, row 12; dotted outside 00–99, as "104.07" and "-02.07"."""
    joint = "" if 0 <= column <= 99 and 0 <= row <= 99 else "."
    return joint.join(
        f"{number:03d}" if number < 0 else f"{number:02d}" for number in (column, row)
    )


def _pack(column: Floats | Ints, row: Floats | Ints) -> Ints:
    return (column.astype(np.int64) + _BIAS) << 32 | (row.astype(np.int64) + _BIAS)


def _unpack(keys: Ints) -> tuple[Ints, Ints]:
    return (keys >> 32) - _BIAS, (keys & 0xFFFFFFFF) - _BIAS
