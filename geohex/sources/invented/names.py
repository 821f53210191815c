"""Another world's own names: for its rivers, lakes, ranges, peaks, seas, islands and wastes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage

from geohex.core.units import Bools, Floats, Texts
from geohex.geo.contours import outlines
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import roots
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, reprojected, vectors_of, wrapped
from geohex.geo.sphere import LONLAT, project, to_vectors
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP, Features, World

_RIVER_HEXES = 4
"""A river that drains this many hexes is named, up to where it drains one."""
_RANGE_M, _RANGE_RELIEF_M = 600, 250
# The least size in hexes of each kind of area, and the form of its name.
_AREAS = {
    "range": (2, "{} Mountains"),
    "sea": (6, "Sea of {}"),
    "island": (0.5, "{}"),
    "desert": (6, "{} Desert"),
    "marsh": (1, "{} Marshes"),
}
_SEA_HEXES_ACROSS = 25

Namer = Callable[[Floats, str], Texts]
"""Gives a name to a thing of some kind at each unit vector."""


def with_names(world: World, hex_km2: float, words_at: Namer) -> World:
    """Return the world with its waters named, and its features found."""
    lakes, crs = world.lakes, world.heights_m.crs
    words = words_at(vectors_of(shapely.point_on_surface(lakes.shapes), crs), "lake")
    names = np.where(lakes.is_seasonal, words + " Pan", "Lake " + words)
    return replace(
        world,
        lakes=replace(lakes, name=names),
        rivers=replace(world.rivers, name=_river_names(world.rivers, hex_km2, words_at)),
        features=_features(world, hex_km2, words_at),
    )


def _river_names(rivers: RiverNetwork, hex_km2: float, words_at: Namer) -> Texts:
    """A river keeps its name from its mouth, or the one that it joins, up its largest branch."""
    is_stem = rivers.up[rivers.down] == np.arange(len(rivers))
    end = roots(np.where(is_stem, rivers.down, -1))
    is_named = (rivers.area_km2[end] >= _RIVER_HEXES * hex_km2) & (rivers.area_km2 >= hex_km2)
    ends, river = np.unique(end[is_named], return_inverse=True)
    names = np.full(len(rivers), None)
    names[is_named] = words_at(rivers.at[ends], "river")[river]
    return names


def _features(world: World, hex_km2: float, words_at: Namer) -> Features:
    found, ground = Features.none(), world.heights_m
    for kind, raster, mask in _masks(world, hex_km2):
        least_hexes, form = _AREAS[kind]
        shapes = outlines(replace(raster, values=mask.astype(float)), 0.5, rounds=0)
        km_per_unit = raster.pixel_km[1] / raster.pixel
        shapes = shapes[shapely.area(shapes) * km_per_unit**2 >= least_hexes * hex_km2]
        shapes = mended(shapely.simplify(shapes, raster.pixel))
        if kind == "sea":
            shapes = _parted(shapes, _SEA_HEXES_ACROSS * hex_km2**0.5 / km_per_unit)
        middles = shapely.get_point(shapely.maximum_inscribed_circle(shapes), 0)
        at = vectors_of(middles, raster.crs)
        names = np.array([form.format(word) for word in words_at(at, kind)], object)
        in_degrees = wrapped(mended(reprojected(shapes, raster.crs, LONLAT)), 2)
        kinds = np.full(len(at), kind, object)
        found = found.joined(Features(at, names, kinds, np.full(len(at), np.nan), in_degrees))
        if kind == "range" and len(shapes):
            found = found.joined(_peaks(ground, shapes, words_at))
    return found


def _masks(world: World, hex_km2: float) -> Iterator[tuple[str, Raster, Bools]]:
    cover = world.cover
    height_m = world.heights_m.values[::2, ::2] - world.sea_level_m
    hex_pixels = max(int(hex_km2**0.5 / cover.pixel_km[1]), 2)
    is_land = height_m > 0

    def mostly(mask: Bools) -> Bools:
        return is_land & (ndimage.uniform_filter(mask.astype(float), hex_pixels) > 0.5)

    def grown_with(*names: str) -> Bools:
        return np.isin(cover.values % FARMED_STEP, [VEGETATIONS.index(name) for name in names])

    relief_m = height_m - ndimage.minimum_filter(height_m, 3 * hex_pixels)
    is_high = height_m >= max(_RANGE_M, np.percentile(height_m[is_land], 80))
    yield "range", cover, mostly(is_high & (relief_m >= _RANGE_RELIEF_M))
    yield "sea", cover, ~is_land
    lands, _ = ndimage.label(is_land)
    rim = np.concatenate([lands[0], lands[-1], lands[:, 0], lands[:, -1]])
    yield "island", cover, is_land & ~np.isin(lands, rim)
    yield "desert", cover, mostly(grown_with("erg", "semi_desert"))
    yield "marsh", cover, mostly(grown_with("bog", "swamp"))


def _parted(seas: np.ndarray, across: float) -> np.ndarray:
    """Return the seas, with each that is much wider than `across` parted into several."""
    parts = []
    for sea in seas:
        west, south, east, north = sea.bounds
        xs, ys = (
            np.linspace(low, high, max(round((high - low) / across), 1) + 1)
            for low, high in ((west, east), (south, north))
        )
        blocks = shapely.box(xs[:-1, None], ys[:-1], xs[1:, None], ys[1:]).ravel()
        pieces = shapely.intersection(sea, blocks)
        least = min(across**2 / 20, shapely.area(pieces).max())
        parts += [shapely.buffer(piece, 0) for piece in pieces if piece.area >= least]
    return np.array(parts, object)


def _peaks(ground: Raster, ranges: np.ndarray, words_at: Namer) -> Features:
    """Return the highest point of each range."""
    numbers = np.arange(len(ranges)) + 1
    tops = ndimage.maximum_position(ground.values, ground.burn(ranges, numbers), numbers)
    row, column = np.array(tops).T
    x, y = ground.west + (column + 0.5) * ground.pixel, ground.north - (row + 0.5) * ground.pixel
    at = to_vectors(*project(x, y, ground.crs, LONLAT))
    names, kinds = "Mount " + words_at(at, "peak"), np.full(len(at), "peak", object)
    return Features(at, names, kinds, ground.values[row, column], np.full(len(at), None))
