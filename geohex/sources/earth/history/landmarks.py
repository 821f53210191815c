"""The landmarks of the great towns."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from geohex.core.units import Floats
from geohex.geo.sphere import distance_km, to_vectors
from geohex.sources.earth.history.notation import Row
from geohex.sources.earth.history.towns import names_of, town_called, towns_named
from geohex.sources.earth.tables import rows_mentioning


class Landmark(NamedTuple):
    """A building or work that a town was known for."""

    name: str
    kind: str
    built: int
    lost: int | None
    """When it fell or went out of use, if that was by 1850."""

    def stands_in(self, year: int) -> bool:
        return self.built <= year and (self.lost is None or year < self.lost)


def landmarks_of(names: Collection[str], at: Floats, reach_km: float, year: int) -> list[Landmark]:
    """Return what a town had built by a year, the lost landmarks too.

    It is the recorded town that has had one of the `names`, within reach of the unit vector `at`.
    """
    near = [
        town
        for name in sorted(names)
        for town in towns_named(name)
        if distance_km(to_vectors(*np.array([town["lon"], town["lat"]], float)), at) <= reach_km
    ]
    landmarks = [landmark for town in near for landmark in _landmarks(town)]
    return [landmark for landmark in dict.fromkeys(landmarks) if landmark.built <= year]


def _landmarks(town: Row) -> list[Landmark]:
    names = dict.fromkeys([town["name_today"], *(name for _, name in names_of(town))])
    return [
        Landmark(x["name"], x["kind"], int(x["built"]), int(x["lost"]) if x["lost"] else None)
        for name in filter(None, names)
        for x in rows_mentioning("landmarks", f"{town['country']}/{name}")
        if x["town"] == f"{town['country']}/{name}" and town_called(x["town"]) == town
    ]
