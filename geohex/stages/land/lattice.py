"""55 points in each land hex, at which the ground is sampled and over which paths run."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geohex.core.arrays import renumbering
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import normalised, to_lonlat
from geohex.model.world import World
from geohex.stages.land.surface import Surface

STEPS = 4
"""From the centre of a hex to a corner."""


def _layout() -> Floats:
    """Return each point's weights on the six corners: inner rings first, then the sides in turn."""
    weights = [np.zeros(6)]
    for ring in range(1, STEPS + 1):
        for side in range(6):
            # The corners are left out: they belong to no one side.
            for step in range(ring == STEPS, ring):
                weights.append(np.roll([ring - step, step, 0, 0, 0, 0], side) / STEPS)
    return np.array(weights)


_WEIGHTS = _layout()
_ANGLES = np.radians(60 * np.arange(6))
XY = _WEIGHTS @ np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * STEPS
STEPS_APART = np.linalg.norm(XY[:, None] - XY, axis=2)
POINTS = len(XY)
INNER = POINTS - 6 * (STEPS - 1)
GATES = np.arange(INNER, POINTS).reshape(6, STEPS - 1)
"""The points on each side. The neighbour has the same ones in reverse."""
LINKS = np.array(
    [(a, b) for a in range(INNER) for b in range(a + 1, POINTS) if STEPS_APART[a, b] < 1.1]
)
# A point on a side is shared with the neighbour, and stands in for part of a corner.
_AREA = np.where(np.arange(POINTS) < INNER, 1, 11 / 18)
_CHUNK = 1000
_ASIDE = np.array([0.36, 0.48, 0.8]) * 1e-9
"""About 6 mm on the ground, in a direction that no grid or shore follows."""


@dataclass(frozen=True)
class Lattice:
    """Arrays shaped (land hexes, points)."""

    hexes: Ints
    row: Ints
    """For each hex of the grid, its row here or -1."""
    at: Floats
    is_dry: Bools
    sample_m: Floats
    """The nearest measured height."""
    height_m: Floats
    """A smooth surface through the measured heights."""
    cover: Ints
    natural_cover: Ints

    def mean(self, values: Floats | Bools, among: Bools | None = None) -> Floats:
        """Return for each row the mean of `values` over its land, or over `among`."""
        weights = (self.is_dry if among is None else among) * _AREA
        return np.einsum("np,np->n", weights, values) / weights.sum(axis=1)

    def shares(self, codes: Ints, count: int) -> Floats:
        """Return, shaped (rows, count), the share of each row's land that has each code."""
        cell = np.arange(len(codes))[:, None] * count + codes
        area = np.bincount(cell.ravel(), (self.is_dry * _AREA).ravel(), len(codes) * count)
        area = area.reshape(-1, count)
        return area / area.sum(axis=1, keepdims=True)

    def spread(self, values: NDArray[Any], fill: Any) -> NDArray[Any]:
        """Return one value for each hex of the grid: its row's, or `fill` on water."""
        whole = np.full(
            (len(self.row), *values.shape[1:]), fill, np.result_type(values, np.array(fill))
        )
        whole[self.hexes] = values
        return whole

    def drawn_to(self, hexes: Ints, at: Floats) -> tuple["Lattice", Ints]:
        """Move the nearest inner point of each hex onto a dry position. Return the points too."""
        rows, moved, is_dry = self.row[hexes], self.at.copy(), self.is_dry.copy()
        point = np.einsum("npx,nx->np", self.at[rows, :INNER], at).argmax(axis=1)
        moved[rows, point], is_dry[rows, point] = at, True
        return replace(self, at=moved, is_dry=is_dry), point

    def crossings(self, rows: Ints, start: Floats, end: Floats) -> tuple[Ints, Ints]:
        """Return each (segment, link) that cross. A segment is tried only in its own row.

        A town stands exactly on its river or shore, where rounding would decide what crosses, and
        differently on each system. So the segments are moved a little to one side.
        """
        start, end = start + _ASIDE, end + _ASIDE
        found = [np.empty((2, 0), np.intp)]
        for first in range(0, len(rows), _CHUNK):
            part = slice(first, first + _CHUNK)
            along = end[part] - start[part]
            axes = np.stack([np.cross(start[part], along), along], axis=2)
            local = self.at[rows[part]] @ axes - start[part, None] @ axes
            left = np.ascontiguousarray(local[..., 0].T > 0)
            parted = np.flatnonzero(left[LINKS[:, 0]] != left[LINKS[:, 1]])
            link, segment = np.divmod(parted, len(along))
            (a_off, a_on), (b_off, b_on) = (
                local.reshape(-1, 2).take(segment * POINTS + LINKS[link, k], axis=0).T
                for k in (0, 1)
            )
            meeting = a_on + (b_on - a_on) * a_off / (a_off - b_off)
            hit = (meeting >= 0) & (meeting <= np.einsum("nx,nx->n", along, along)[segment])
            found.append(np.stack([segment[hit] + first, link[hit]]))
        segment, link = np.hstack(found)
        return segment, link


def sample_ground(grid: Grid, surface: Surface, world: World) -> Lattice:
    """Lay the lattice on every land hex."""
    hexes = np.flatnonzero(surface.is_land)
    centres = grid.centres[hexes, None]
    at = normalised(centres + _WEIGHTS @ (grid.corners[hexes] - centres))
    is_dry = np.ones(at.shape[:2], bool)
    mixed = np.flatnonzero(surface.is_mixed[hexes])
    inward = 0.01 * (np.arange(POINTS) >= INNER)[:, None]
    just_inside = (at[mixed] + inward * (centres[mixed] - at[mixed])).reshape(-1, 3)
    is_dry[mixed] = surface.is_dry(grid, just_inside, np.repeat(hexes[mixed], POINTS)).reshape(
        -1, POINTS
    )
    # Land too small to catch an inner point gets the nearest one moved onto it.
    missed = np.flatnonzero(~is_dry[:, :INNER].any(axis=1))
    islets = vectors_of(shapely.point_on_surface(surface.land[hexes[missed]]), grid.tiling.crs)
    nearest = np.einsum("npx,nx->np", at[missed, :INNER], islets).argmax(axis=1)
    at[missed, nearest], is_dry[missed, nearest] = islets, True

    lon, lat = to_lonlat(at)
    return Lattice(
        hexes,
        renumbering(surface.is_land)[:-1],
        at,
        is_dry,
        world.heights_m.nearest(lon, lat).astype(float),
        # On level ground the last digits, which depend on the window, would choose the way.
        np.round(world.heights_m.smooth(lon, lat), 4),
        world.cover.nearest(lon, lat),
        world.natural_cover.nearest(lon, lat),
    )
