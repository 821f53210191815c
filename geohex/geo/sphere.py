"""Positions as unit vectors, which know no 180° meridian and no poles, and projections."""

from functools import cache

import numpy as np
from pyproj import CRS, Transformer

from geohex.core.units import EARTH_RADIUS_KM, Floats

LONLAT = "EPSG:4326"
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


def to_vectors(lon: Floats, lat: Floats) -> Floats:
    """Return unit vectors, shaped (..., 3)."""
    lon_rad, lat_rad = np.radians(lon), np.radians(lat)
    across = np.cos(lat_rad)
    return np.stack([across * np.cos(lon_rad), across * np.sin(lon_rad), np.sin(lat_rad)], axis=-1)


def to_lonlat(vectors: Floats) -> tuple[Floats, Floats]:
    """Return degrees for vectors of any length."""
    x, y, z = vectors[..., 0], vectors[..., 1], vectors[..., 2]
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.sqrt(x * x + y * y)))


def distance_km(a: Floats, b: Floats) -> Floats:
    """Return the great-circle distance between unit vectors."""
    gap = a - b
    half_chord = np.sqrt(np.einsum("...i,...i", gap, gap)) / 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(half_chord, 1))


def bearing_deg(a: Floats, b: Floats) -> Floats:
    """Return the direction from unit vectors `a` to `b`, clockwise from north."""
    east = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    north = b[..., 2] - a[..., 2] * np.einsum("...i,...i", a, b)
    return np.degrees(np.arctan2(east, north)) % 360


def wrap_lon(lon: Floats, centre: Floats | float = 0.0) -> Floats:
    """Return the same longitudes within 180° of `centre`."""
    return lon - 360 * np.round((lon - centre) / 360)


@cache
def transformer(source_crs: str, target_crs: str) -> Transformer:
    """Return a transformer that takes and gives x (or longitude) first."""
    return Transformer.from_crs(source_crs, target_crs, always_xy=True)


def project(x: Floats, y: Floats, source_crs: str, target_crs: str) -> tuple[Floats, Floats]:
    """Return the positions in `target_crs`; infinite where it cannot show them."""
    if source_crs == target_crs:
        return x, y
    return transformer(source_crs, target_crs).transform(x, y)


def normalised(vectors: Floats) -> Floats:
    """Return the vectors at unit length."""
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def middle_of(vectors: Floats) -> Floats:
    """Return the centre of about the smallest circle that holds the unit vectors."""
    # Bădoiu and Clarkson 2003: take ever shorter steps towards the furthest point.
    vectors = vectors[:: len(vectors) // 2000 + 1]
    centre = vectors[0]
    for step in range(2, 400):
        centre = centre + (vectors[(vectors @ centre).argmin()] - centre) / step
    return normalised(centre + 1e-12)


@cache
def azimuthal_crs(lat: float, lon: float) -> str:
    """Return the WKT of the equal-area projection centred on a position, in metres."""
    centre = f"{abs(lat):g}{'S' if lat < 0 else 'N'} {abs(lon):g}{'W' if lon < 0 else 'E'}"
    return CRS(
        f"+proj=laea +lat_0={lat:.10g} +lon_0={lon:.10g} +datum=WGS84 +units=m +no_defs "
        f'+title="WGS 84 / Hex atlas at {centre}"'
    ).to_wkt()
