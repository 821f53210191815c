"""The landmarks of the great towns."""

from functools import cache
from typing import NamedTuple

import numpy as np

from geohex.core.units import Floats
from geohex.geo.sphere import distance_km, to_vectors
from geohex.sources.earth.history.areas import TOWN_REACH_KM
from geohex.sources.earth.history.towns import town_called
from geohex.sources.earth.tables import read_table


class Landmark(NamedTuple):
    """A building or work that a town was known for."""

    name: str
    kind: str
    built: int
    lost: int | None
    """When it fell or went out of use, if that was by 1850."""

    def stands_in(self, year: int) -> bool:
        return self.built <= year and (self.lost is None or year < self.lost)


def landmarks_at(year: int, lon: float, lat: float) -> list[Landmark]:
    """Return the landmarks that the town at a position had built by a year, the lost ones too."""
    landmarks, at = _landmarks()
    km = distance_km(at, to_vectors(np.array([lon]), np.array([lat])))
    here = np.flatnonzero(km <= min(km.min(), TOWN_REACH_KM))
    return [landmarks[row] for row in here if landmarks[row].built <= year]


@cache
def _landmarks() -> tuple[list[Landmark], Floats]:
    """Return every landmark, and the unit vector of its town."""
    rows = read_table("landmarks")
    towns = [town_called(row["town"]) for row in rows]
    lon, lat = (np.array([town[axis] for town in towns], float) for axis in ("lon", "lat"))
    landmarks = [
        Landmark(
            row["name"], row["kind"], int(row["built"]), int(row["lost"]) if row["lost"] else None
        )
        for row in rows
    ]
    return landmarks, to_vectors(lon, lat)
