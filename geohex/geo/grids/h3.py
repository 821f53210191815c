"""H3 cells, which cover the globe without a seam."""

from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
import shapely
from h3.api import basic_int as h3

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Floats, Ints, Shapes, Texts
from geohex.geo.grids.tiling import GridFacts, Tiling
from geohex.geo.shapes import ring_on_globe
from geohex.geo.sphere import LONLAT, distance_km, middle_of, to_lonlat, to_vectors


@dataclass(frozen=True)
class H3Tiling:
    """Keys are H3 indexes. The origin only tells a map where to centre its projection."""

    origin: tuple[float, float]
    h3_res: int
    crs: str = LONLAT

    @property
    def hex_km(self) -> float:
        return _across_km(self.h3_res)

    def keys_at(self, lon: Floats, lat: Floats) -> Ints:
        cells = map(
            h3.latlng_to_cell, lat.ravel().tolist(), lon.ravel().tolist(), repeat(self.h3_res)
        )
        return np.fromiter(cells, np.int64, lon.size).reshape(lon.shape)

    def keys_near(self, outline: Floats) -> Ints:
        middle = middle_of(outline)
        radius_km = distance_km(outline, middle).max() + 2 * self.hex_km
        if radius_km > 90 * KM_PER_DEGREE:  # Its furthest part may lie between the given points.
            radius_km = np.inf
        keys = np.array(h3.get_res0_cells())
        for res in range(self.h3_res):
            near = distance_km(self.centres(keys), middle) < radius_km + _across_km(res)
            children = map(h3.cell_to_children, keys[near].tolist())
            keys = np.fromiter(chain.from_iterable(children), np.int64)
        return np.sort(keys)

    def centres(self, keys: Ints) -> Floats:
        lat, lon = _array(map(h3.cell_to_latlng, keys.tolist())).T
        return to_vectors(lon, lat)

    def corners(self, keys: Ints) -> Floats:
        lat, lon = _array(chain.from_iterable(map(_six_corners, keys.tolist()))).T
        return to_vectors(lon, lat).reshape(-1, 6, 3)

    def neighbours(self, keys: Ints) -> Ints:
        corners = self.corners(keys)
        following = np.roll(corners, -1, axis=1)
        beyond = corners + following - corners.mean(axis=1, keepdims=True)
        return np.where((corners == following).all(axis=2), -1, self.keys_at(*to_lonlat(beyond)))

    def polygons(self, keys: Ints) -> Shapes:
        rings = [h3.cell_to_boundary(key) for key in keys.tolist()]
        cell = np.repeat(np.arange(len(keys)), [len(ring) for ring in rings])
        lat, lon = _array(chain.from_iterable(rings)).T
        polygons = shapely.polygons(shapely.linearrings(lon, lat, indices=cell))
        bounds = shapely.bounds(polygons)
        for index in np.flatnonzero(bounds[:, 2] - bounds[:, 0] > 180):
            polygons[index] = ring_on_globe(*np.array(rings[index]).T[::-1])
        return polygons

    def ids(self, keys: Ints) -> Texts:
        return np.array([f"{key:x}" for key in keys.tolist()], dtype=object)

    def keys_of(self, ids: Texts) -> Ints:
        return np.array([int(text, 16) for text in ids], dtype=np.int64)

    def labels(self, keys: Ints) -> Texts:
        return np.array([text.rstrip("f") for text in self.ids(keys)], dtype=object)

    def numbered_from(self, keys: Ints) -> "H3Tiling":
        return self

    def finer(self) -> "H3Tiling":
        return H3Tiling(self.origin, self.h3_res + 1)

    def children(self, keys: Ints) -> tuple[Ints, Ints]:
        broods = [h3.cell_to_children(key) for key in keys.tolist()]
        parent = np.repeat(np.arange(len(keys)), [len(brood) for brood in broods])
        return np.fromiter(chain.from_iterable(broods), np.int64), parent

    def describe(self) -> GridFacts:
        return {
            "kind": "h3",
            "hex_miles": float(f"{self.hex_km / KM_PER_MILE:.4g}"),
            "origin": list(self.origin),
            "h3_res": self.h3_res,
        }


def cells_under(tiling: Tiling, keys: Ints) -> Texts:
    """Return the H3 cell of each hex's centre. For flat hexes, at the level nearest their size."""
    if not isinstance(tiling, H3Tiling):
        size_km = tiling.hex_km
        lon, lat = to_lonlat(tiling.centres(keys))
        tiling = H3Tiling(
            (0, 0), min(range(16), key=lambda res: abs(np.log(_across_km(res) / size_km)))
        )
        keys = tiling.keys_at(lon, lat)
    return tiling.ids(keys)


def _across_km(res: int) -> float:
    return float(np.sqrt(h3.average_hexagon_area(res) * 2 / np.sqrt(3)))


def _array(pairs: Any) -> Floats:
    return np.fromiter(chain.from_iterable(pairs), float).reshape(-1, 2)


def _six_corners(key: int) -> Any:
    ring = h3.cell_to_boundary(key)
    if len(ring) == 6:
        return ring
    # A pentagon, or a cell whose sides bend where they cross an edge of the icosahedron.
    corners = [h3.vertex_to_latlng(vertex) for vertex in h3.cell_to_vertexes(key)]
    return (corners + corners[-1:])[:6]
