"""The cells of one build, with their neighbours as an array."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geohex.core.arrays import find, lookup
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_DEGREE, Bools, Floats, Ints, Shapes, Texts
from geohex.errors import GeohexError
from geohex.geo.grids.flat import FlatTiling
from geohex.geo.grids.tiling import GridFacts, Tiling
from geohex.geo.raster import Raster
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT, distance_km, project, to_lonlat, to_vectors
from geohex.geo.window import Window

MAX_HEXES = 2_500_000
_MAX_FLAT_DEG = 75


@dataclass(frozen=True)
class Grid:
    """The region's hexes and a margin round them. Everywhere, index -1 means no hex."""

    tiling: Tiling
    keys: Ints
    centres: Floats
    neighbours: Ints
    rings_out: Ints
    """0 in the region, and from there the number of steps into the margin."""
    whole_map: Ints | None = None
    """If the region is only a piece of a map, the sorted keys of that map."""

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def hex_km2(self) -> float:
        return hex_area_km2(self.tiling)

    @cached_property
    def inside(self) -> Bools:
        return self.rings_out == 0

    @cached_property
    def map_keys(self) -> Ints:
        return self.keys[self.inside] if self.whole_map is None else self.whole_map

    @cached_property
    def on_map(self) -> Bools:
        """The region, and the hexes of its margin that belong to other pieces of the map."""
        return find(self.map_keys, self.keys) >= 0

    @cached_property
    def corners(self) -> Floats:
        return self.tiling.corners(self.keys)

    @cached_property
    def polygons(self) -> Shapes:
        return self.tiling.polygons(self.keys)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.polygons)

    @cached_property
    def ids(self) -> Texts:
        return self.tiling.ids(self.keys)

    @cached_property
    def back_sides(self) -> Ints:
        """For each side, its number as seen from the neighbour."""
        own = np.arange(len(self))[:, None, None]
        return (self.neighbours[self.neighbours] == own).argmax(axis=2)

    @cached_property
    def window(self) -> Window:
        return Window.around(*to_lonlat(self.centres), self.tiling.hex_km / KM_PER_DEGREE)

    def locate(self, vectors: Floats) -> Ints:
        """Return the hex at each position."""
        return find(self.keys, self.tiling.keys_at(*to_lonlat(vectors)))

    def is_on_map(self, vectors: Floats) -> Bools:
        """Return which positions lie on the map, in this piece or another."""
        return find(self.map_keys, self.tiling.keys_at(*to_lonlat(vectors))) >= 0

    def clipped(self, shape: shapely.Geometry) -> shapely.Geometry:
        """Return the part of a shape, in the grid's CRS, that lies on the map."""
        hexes = np.sort(self.tree.query(shape, "intersects"))
        keys, cells = self.keys[hexes], self.polygons[hexes]
        if self.whole_map is not None and (self.rings_out[hexes] == self.rings_out.max()).any():
            in_degrees = reprojected(np.array([shape]), self.tiling.crs, LONLAT)[0]
            keys = widened(self.tiling, cover(self.tiling, in_degrees), 1)
            cells = self.tiling.polygons(keys)
            touches = shapely.intersects(shape, cells)
            keys, cells = keys[touches], cells[touches]
        on_map = find(self.map_keys, keys) >= 0
        return shape if on_map.all() else shape.intersection(shapely.union_all(cells[on_map]))

    def meeting(self, shapes: Shapes) -> tuple[Ints, Ints]:
        """Return each shape and hex that touch."""
        shape, hexes = self.tree.query(np.asarray(shapes, dtype=object), "intersects")
        return shape, hexes

    def beside(self, mask: Bools) -> Bools:
        """Return the hexes that have a neighbour in `mask`."""
        return lookup(mask, self.neighbours, False).sum(axis=1) > 0


def hex_area_km2(tiling: Tiling) -> float:
    """Return the area of a hex; on H3, the mean."""
    return tiling.hex_km**2 * 3**0.5 / 2


def tiling_from(record: GridFacts) -> Tiling:
    """Return the tiling that `Tiling.describe` described."""
    origin = record["origin"][0], record["origin"][1]
    if record["kind"] == "h3":
        from geohex.geo.grids.h3 import H3Tiling

        return H3Tiling(origin, record["h3_res"])
    first = record.get("first_hex")
    return FlatTiling(origin, record["hex_miles"], (first[0], first[1]) if first else None)


def cover(tiling: Tiling, shape: shapely.Geometry) -> Ints:
    """Return the sorted keys of the cells that a shape in degrees touches."""
    _refuse_too_many(area_km2(shape) / hex_area_km2(tiling))
    outline = outline_of(shape, tiling.hex_km / 8)
    spread = np.concatenate([outline, _inner_points(shape)])
    _refuse_too_wide(tiling, spread)
    keys = tiling.keys_near(spread)
    shapely.prepare(shape)
    within = shapely.contains_xy(shape, *to_lonlat(tiling.centres(keys)))
    return np.union1d(keys[within], tiling.keys_at(*to_lonlat(outline)))


def widened(tiling: Tiling, keys: Ints, rings: int) -> Ints:
    """Return the sorted keys with `rings` more cells all round."""
    _refuse_too_many((len(keys) ** 0.5 + 3**0.5 * rings) ** 2)
    front = keys
    for _ in range(rings):
        front = np.setdiff1d(tiling.neighbours(front), np.append(keys, -1))
        keys = np.union1d(keys, front)
    return keys


def lay_grid(
    tiling: Tiling, region_keys: Ints, margin_rings: int, whole_map: Ints | None = None
) -> Grid:
    """Return the region's cells within a margin. The region may be a piece of `whole_map`."""
    _refuse_too_wide(tiling, tiling.centres(region_keys))
    rings, beyond = [region_keys], [tiling.neighbours(region_keys)]
    for _ in range(margin_rings):
        rings.append(np.setdiff1d(beyond[-1], np.concatenate([*rings[-2:], [-1]])))
        beyond.append(tiling.neighbours(rings[-1]))
    order = np.argsort(np.concatenate(rings))
    keys = np.concatenate(rings)[order]
    rings_out = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])[order]
    neighbours = find(keys, np.concatenate(beyond)[order])
    tiling = tiling.numbered_from(region_keys if whole_map is None else whole_map)
    return Grid(tiling, keys, tiling.centres(keys), neighbours, rings_out, whole_map)


def distortion(tiling: Tiling, keys: Ints) -> float:
    """Return the largest share by which the projection stretches one of these hexes."""
    if not isinstance(tiling, FlatTiling):
        return 0.0
    return float(1 / np.cos(np.radians(_furthest_deg(tiling, tiling.centres(keys))) / 2) - 1)


def outline_of(shape: shapely.Geometry, step_km: float) -> Floats:
    """Return unit vectors along the edges of a shape in degrees."""
    return to_vectors(
        *shapely.get_coordinates(shapely.segmentize(shape, step_km / KM_PER_DEGREE)).T
    )


def area_km2(shapes: Any) -> Any:
    """Return the area of shapes in degrees."""
    equal_area = shapely.transform(
        shapes, lambda xy: np.column_stack([np.radians(xy[:, 0]), np.sin(np.radians(xy[:, 1]))])
    )
    return shapely.area(equal_area) * EARTH_RADIUS_KM**2


def _inner_points(shape: shapely.Geometry) -> Floats:
    """An outline alone does not say which side of it is meant when it is wider than a hemisphere."""
    lon, lat = np.meshgrid(np.arange(-177.5, 180, 5), np.arange(-87.5, 90, 5))
    inside = shapely.contains_xy(shape, lon, lat)
    return to_vectors(lon[inside], lat[inside])


def _furthest_deg(tiling: FlatTiling, vectors: Floats) -> float:
    origin = to_vectors(np.array(tiling.origin[1]), np.array(tiling.origin[0]))
    return float(distance_km(vectors, origin).max() / KM_PER_DEGREE)


def _refuse_too_wide(tiling: Tiling, vectors: Floats) -> None:
    if isinstance(tiling, FlatTiling) and (far := _furthest_deg(tiling, vectors)) > _MAX_FLAT_DEG:
        raise GeohexError(
            f"The region reaches {far:.0f}° from the origin, and flat hexes stop at "
            f"{_MAX_FLAT_DEG}°. Use `grid` h3, or an `origin` (LAT,LON) nearer its middle."
        )


def _refuse_too_many(hexes: float) -> None:
    if hexes > MAX_HEXES:
        raise GeohexError(
            f"The region needs about {hexes:,.0f} hexes, and the limit is {MAX_HEXES:,}. "
            "Choose a smaller region or larger hexes."
        )


def blank_raster(tiling: Tiling, at: Floats, pad_hexes: float, max_pixels: float) -> Raster:
    """Return NaNs round the positions, in the tiling's CRS, 24 pixels to a hex if that is not too many."""
    bounds = bounds_round(at, pad_hexes * tiling.hex_km, tiling.crs)
    pixel = in_units(tiling.hex_km, tiling.crs) / 24
    return Raster.blank(bounds, pixel, tiling.crs, max_pixels)


def bounds_round(at: Floats, pad_km: float, crs: str) -> Floats:
    """Return the west, south, east and north of some positions in `crs`. East may be over 180°."""
    x, y = project(*to_lonlat(at), LONLAT, crs)
    pad = np.full(2, in_units(pad_km, crs))
    if crs == LONLAT:
        window = Window.around(x, y, 0)
        x = window.west + (x - window.west) % 360
        pad[0] = min(pad[0] / np.cos(np.radians(min(np.abs(y).max(), 88))), (360 - np.ptp(x)) / 2)
    bounds = np.append(np.array([x.min(), y.min()]) - pad, np.array([x.max(), y.max()]) + pad)
    if crs == LONLAT:
        bounds[1::2] = bounds[1::2].clip(-90, 90)
    return bounds


def in_units(km: float, crs: str) -> float:
    """Return a distance from north to south in the degrees or metres of `crs`."""
    return km / KM_PER_DEGREE if crs == LONLAT else km * 1000
