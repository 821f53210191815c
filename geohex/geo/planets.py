"""Ground of another planet, laid on our globe at its true size."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from pyproj import CRS

from geohex.core.units import EARTH_RADIUS_KM, Floats
from geohex.geo.sphere import LONLAT, normalised, to_lonlat, to_vectors


@cache
def radius_km(crs: str) -> float:
    """Return the radius of the globe that `crs` is drawn on."""
    ellipsoid = CRS.from_user_input(crs).ellipsoid
    return ellipsoid.semi_major_metre / 1000 if ellipsoid else EARTH_RADIUS_KM


def is_of_earth(crs: str) -> bool:
    """Return whether `crs` is drawn on a globe of the Earth's size."""
    return abs(radius_km(crs) - EARTH_RADIUS_KM) < 50


@cache
def degrees_of(crs: str) -> str:
    """Return the CRS of longitude and latitude on the same planet."""
    geodetic = None if is_of_earth(crs) else CRS.from_user_input(crs).geodetic_crs
    return geodetic.to_wkt() if geodetic else LONLAT


@dataclass(frozen=True)
class Planet:
    """One point keeps its longitude and latitude. Any other keeps its distance and bearing from it."""

    lon: float
    lat: float
    size: float
    """Its radius, as a share of the Earth's."""

    def to_earth(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        return self._scaled(lon, lat, self.size)

    def from_earth(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        return self._scaled(lon, lat, 1 / self.size)

    def _scaled(self, lon: Floats, lat: Floats, factor: float) -> tuple[Floats, Floats]:
        centre = to_vectors(np.array(self.lon), np.array(self.lat))
        with np.errstate(invalid="ignore"):
            at = to_vectors(lon, lat)
            along = (at @ centre)[..., None]
            aside = at - along * centre
            angle = factor * np.arctan2(np.linalg.norm(aside, axis=-1, keepdims=True), along)
            angle[angle > np.pi] = np.nan
            return to_lonlat(np.cos(angle) * centre + np.sin(angle) * normalised(aside + 1e-30))
