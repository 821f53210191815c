"""The part of the globe that a build reads."""

from typing import NamedTuple, Self

import numpy as np

from geohex.core.units import Floats

Box = tuple[float, float, float, float]


class Window(NamedTuple):
    """A box in whole degrees. Across the 180° meridian, `east` is over 180."""

    west: int
    south: int
    east: int
    north: int

    @classmethod
    def around(cls, lon: Floats, lat: Floats, pad_deg: float) -> Self:
        """Return the narrowest window that holds the positions, with room to spare."""
        south = max(int(np.floor(lat.min() - pad_deg)), -90)
        north = min(int(np.ceil(lat.max() + pad_deg)), 90)
        if south == -90 or north == 90:
            return cls(-180, south, 180, north)
        pad_lon = int(np.ceil(pad_deg / np.cos(np.radians(max(-south, north)))))
        used = np.flatnonzero(np.bincount(np.floor(lon + 180).astype(np.intp).ravel() % 360))
        gaps = np.diff(used, append=used[0] + 360)
        widest = int(gaps.argmax())
        width = 361 - int(gaps[widest]) + 2 * pad_lon
        if width >= 360:
            return cls(-180, south, 180, north)
        west = (int(used[(widest + 1) % len(used)]) - pad_lon) % 360 - 180
        return cls(west, south, west + width, north)

    def boxes(self) -> list[Box]:
        """Return the window as one or two boxes that do not cross 180°."""
        if self.east <= 180:
            return [self]
        return [
            (self.west, self.south, 180, self.north),
            (-180, self.south, self.east - 360, self.north),
        ]

    def covers(self, other: Self) -> bool:
        """Return whether another window lies wholly inside."""
        width, east = (
            self.east - self.west,
            (other.west - self.west) % 360 + other.east - other.west,
        )
        is_between = self.south <= other.south and other.north <= self.north
        return is_between and (width == 360 or east <= width)

    def holds(self, lon: Floats, lat: Floats) -> np.ndarray:
        """Return which positions are inside."""
        within = (lon - self.west) % 360 <= self.east - self.west
        return within & (lat >= self.south) & (lat <= self.north)


GLOBE = Window(-180, -90, 180, 90)
