"""Tiles that share a CRS and a lattice of pixels, read as one raster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from affine import Affine
from pyproj import CRS
from rasterio.io import DatasetReader

from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats
from geohex.geo.planets import Planet, degrees_of
from geohex.geo.sphere import LONLAT, distance_km, project, to_vectors
from geohex.sources.dem.tile import Box, Heights, Tile, around

_LATTICE_SLACK_PIXELS = 0.02


class Placed(NamedTuple):
    """A tile, and the pixels of the mosaic that it covers."""

    tile: Tile
    box: Box

    def own(self, box: Box) -> Box:
        """Return a box of the mosaic in the tile's own pixels."""
        return box.moved(-self.box.top, -self.box.left)


class Job(NamedTuple):
    """Some windows of one tile, for one thread. Where an earlier tile has data, it wins."""

    placed: Placed
    windows: list[Box]
    earlier: list[Placed]

    def read(self, held: dict[str, DatasetReader] | None = None) -> Iterator[tuple[Box, Heights]]:
        """Yield each window and its heights."""
        tile = self.placed.tile
        with tile.opened(held) as dataset:
            for window in self.windows:
                heights = tile.read(dataset, self.placed.own(window))
                for other in self.earlier:
                    if other.box.meet(window).size:
                        heights = heights.astype(tile.precision, copy=False)
                        heights[self._taken_by(other, window)] = np.nan
                yield window, heights

    def _taken_by(self, other: Placed, window: Box) -> Bools:
        taken = np.zeros(window.shape, dtype=bool)
        shared = other.box.meet(window)
        if min(other.box.meet(self.placed.box).shape) == 1:
            # SRTM tiles repeat their neighbours' edges: no need to unzip those to find that out.
            taken[shared.within(window)] = True
        else:
            with other.tile.opened() as dataset:
                heights = other.tile.read(dataset, other.own(shared))
            taken[shared.within(window)] = ~np.isnan(heights)
        return taken


@dataclass(frozen=True)
class Mosaic:
    """Positions in it are fractional columns and rows, with (0, 0) at its top left corner."""

    crs: str
    transform: Affine
    tiles: list[Placed]
    planet: Planet | None = None

    @cached_property
    def box(self) -> Box:
        return around([placed.box for placed in self.tiles])

    @property
    def label(self) -> str:
        """How a message names it."""
        others = len(self.tiles) - 1
        return self.tiles[0].tile.source.label + (f" (and {others} more)" if others else "")

    def with_tiles(self, change: Callable[[Tile], Tile]) -> "Mosaic":
        return replace(self, tiles=[Placed(change(tile), box) for tile, box in self.tiles])

    def to_lonlat(self, column: Floats, row: Floats) -> tuple[Floats, Floats]:
        x, y = _apply(self.transform, column, row)
        lon, lat = project(x, y, self.crs, degrees_of(self.crs))
        return self.planet.to_earth(lon, lat) if self.planet else (lon, lat)

    def to_pixels(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        """Return columns and rows, NaN off the projection. Columns repeat every `period`."""
        if self.planet:
            lon, lat = self.planet.from_earth(lon, lat)
        x, y = project(lon, lat, degrees_of(self.crs), self.crs)
        x = np.where(np.isfinite(x) & np.isfinite(y), x, np.nan)
        if not self.period and (turn := _turn(self.crs)):
            middle_x, _ = self.transform @ (self.box.right / 2, self.box.bottom / 2)
            x -= turn * np.round((x - middle_x) / turn)
        return _apply(~self.transform, x, np.where(np.isnan(x), np.nan, y))

    @cached_property
    def period(self) -> float:
        """The columns in one turn of the globe, or 0 if they do not run along its parallels."""
        is_upright = self.transform.b == self.transform.d == 0
        return _turn(self.crs) / abs(self.transform.a) if is_upright and not self.planet else 0.0

    @cached_property
    def pixel_km(self) -> tuple[float, float]:
        """The height and width of the middle pixel."""
        column, row = self.box.right / 2, self.box.bottom / 2
        at = self.vectors(column + np.array([0, 0, 0.1]), row + np.array([0, 0.1, 0]))
        height_km, width_km = 10 * distance_km(at[0], at[1:])
        return float(f"{height_km:.6g}"), float(f"{width_km:.6g}")

    @cached_property
    def cap(self) -> tuple[Floats, float]:
        """The centre, as a unit vector, and radius in km of a circle that holds it all."""
        steps = np.linspace(0, 1, 17)
        at = self.vectors(*np.meshgrid(steps * self.box.right, steps * self.box.bottom))
        radius_km = 1.05 * distance_km(at[8, 8], at).max()
        return at[8, 8], radius_km if np.isfinite(radius_km) else np.pi * EARTH_RADIUS_KM

    def vectors(self, column: Floats, row: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return to_vectors(*self.to_lonlat(column, row))

    def tiles_in(self, box: Box) -> list[Placed]:
        """Return the tiles that meet `box`, which may lie a turn of the globe to either side."""
        turn = round(self.period)
        moved = (
            Placed(tile, at.moved(0, shift))
            for shift in ((0, -turn, turn) if turn else (0,))
            for tile, at in self.tiles
        )
        return [placed for placed in moved if placed.box.meet(box).size]

    def jobs(self, box: Box) -> list[Job]:
        """Return the work of reading `box`, in which each place is read once."""
        tiles = self.tiles_in(box)
        top, left, bottom, right = np.array([placed.box for placed in tiles]).reshape(-1, 4).T
        jobs = []
        for index, placed in enumerate(tiles):
            tile, at = placed
            meets = (top < at.bottom) & (bottom > at.top) & (left < at.right) & (right > at.left)
            earlier = [tiles[other] for other in np.flatnonzero(meets[:index])]
            windows = [w.moved(at.top, at.left) for w in tile.windows(placed.own(at.meet(box)))]
            step = len(windows) if tile.is_stream else 1
            jobs += [
                Job(placed, windows[first : first + step], earlier)
                for first in range(0, len(windows), step)
            ]
        return jobs


def join_tiles(tiles: list[Tile]) -> list[Mosaic]:
    """Return as few mosaics as hold the tiles. Within one, the tiles keep their order."""
    groups: list[tuple[Affine, list[Placed]]] = []
    for tile in tiles:
        for lattice, members in reversed(groups):
            box = _box_on_lattice(lattice, tile) if members[0].tile.crs == tile.crs else None
            if box:
                members.append(Placed(tile, box))
                break
        else:
            groups.append((_turned_towards(tile, 0), [Placed(tile, tile.box)]))
    mosaics = []
    for lattice, members in groups:
        top, left, _, _ = around([placed.box for placed in members])
        moved = [Placed(tile, box.moved(-top, -left)) for tile, box in members]
        mosaics.append(Mosaic(members[0].tile.crs, lattice @ Affine.translation(left, top), moved))
    return mosaics


def _turned_towards(tile: Tile, x: float) -> Affine:
    """Return the tile's transform, moved by whole turns of the globe to lie nearest to `x`."""
    turn = _turn(tile.crs)
    middle_x, _ = tile.transform @ (tile.box.right / 2, tile.box.bottom / 2)
    shift = turn * round((x - middle_x) / turn) if turn else 0
    return Affine.translation(shift, 0) @ tile.transform


def _box_on_lattice(lattice: Affine, tile: Tile) -> Box | None:
    onto = ~lattice @ _turned_towards(tile, lattice.c)
    left, top = round(onto.c), round(onto.f)
    for column, row in ((0, 0), (tile.box.right, 0), (0, tile.box.bottom)):
        x, y = onto @ (column, row)
        if max(abs(x - left - column), abs(y - top - row)) > _LATTICE_SLACK_PIXELS:
            return None
    return tile.box.moved(top, left)


def _apply(transform: Affine, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    a, b, c, d, e, f = transform[:6]
    return a * x + b * y + c, d * x + e * y + f


@cache
def _turn(crs: str) -> float:
    """Return how far x runs in one turn of the globe, or 0 unless `crs` is cylindrical."""
    if crs == LONLAT:
        return 360.0
    geodetic = CRS.from_user_input(crs).geodetic_crs
    assert geodetic is not None
    lon, lat = np.array([11.0, 12, 11, 12]), np.array([0.0, 0, 40, 40])
    x, _ = project(lon, lat, geodetic.to_wkt(), crs)
    if not np.isfinite(x).all() or not np.allclose(x[:2], x[2:], rtol=1e-9):
        return 0.0
    return float(abs(x[1] - x[0]) * 2 * np.pi / geodetic.axis_info[0].unit_conversion_factor)
