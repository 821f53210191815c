"""A mosaic as seen from the map: where the map's zones and pixels fall in it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import KM_PER_DEGREE, Floats, Ints, Shapes
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, distance_km, project, to_vectors
from geohex.sources.dem.mosaic import Mosaic
from geohex.sources.dem.spans import ZoneEdges
from geohex.sources.dem.tile import Box

STRAIGHT_PIXELS = 8
"""A line this many overview pixels long is taken to stay straight in any projection."""

_PATCH_PIXELS = 192
NODE_PIXELS = 16


def km_per_unit(crs: str) -> float:
    """Return the greatest length of a unit of the map, which is in degrees or in metres."""
    return KM_PER_DEGREE if crs == LONLAT else 0.001


class Patch(NamedTuple):
    """A square of the overview, and where a lattice of its pixels lies in the mosaic."""

    box: Box
    column: Floats
    row: Floats


@dataclass(frozen=True)
class View:
    """Joins a mosaic to the map that `overview` covers."""

    mosaic: Mosaic
    overview: Raster

    def to_pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return the mosaic's columns and rows, on the turn of the globe nearest to the map."""
        column, row = self.mosaic.to_pixels(*project(x, y, self.overview.crs, LONLAT))
        middle = self.mosaic.box.right / 2
        if self.mosaic.box.right > self.mosaic.period / 2 > 0:
            west, south, east, north = self.overview.bounds
            centre = np.array([(west + east) / 2]), np.array([(south + north) / 2])
            centre_column, _ = self.mosaic.to_pixels(*project(*centre, self.overview.crs, LONLAT))
            middle = self._wrapped(centre_column, middle)[0]
        return self._wrapped(column, middle), row

    def _wrapped(self, column: Floats, near: Floats | float) -> Floats:
        period = self.mosaic.period
        return column - period * np.round((column - near) / period) if period else column

    def _near(self, bounds: Floats) -> Ints:
        """Return which of some boxes on the map, shaped (n, 4), may meet the mosaic."""
        west, south, east, north = bounds.T
        lon, lat = project((west + east) / 2, (south + north) / 2, self.overview.crs, LONLAT)
        reach_km = np.hypot(east - west, north - south) * km_per_unit(self.overview.crs)
        centre, radius_km = self.mosaic.cap
        with np.errstate(invalid="ignore"):
            return np.flatnonzero(distance_km(centre, to_vectors(lon, lat)) < radius_km + reach_km)

    def borders(self, zones: Shapes) -> ZoneEdges:
        """Return the borders of the zones that lie near the mosaic."""
        near = self._near(shapely.bounds(zones))
        step = STRAIGHT_PIXELS * self.overview.pixel
        parts, part_zone = shapely.get_parts(
            shapely.segmentize(zones[near], step), return_index=True
        )
        rings, ring_part = shapely.get_rings(shapely.orient_polygons(parts), return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        zone = near[part_zone[ring_part[ring]]]
        column, row = self.to_pixels(*points.T)
        whole = ~np.isin(zone, zone[np.isnan(column)])
        column, row, ring, zone = column[whole], row[whole], ring[whole], zone[whole]
        joined = ring[1:] == ring[:-1]
        if self.mosaic.period and len(ring):
            return self._round_the_globe(column, row, ring, zone)
        edges = np.stack([column[:-1], row[:-1], column[1:], row[1:]])[:, joined]
        zone = zone[1:][joined]
        # A zone that the projection's own cut tears apart would smear across the whole raster.
        length_km = np.hypot(*(edges[2:] - edges[:2])) * min(self.mosaic.pixel_km)
        whole = ~np.isin(zone, zone[length_km > 50 * step * km_per_unit(self.overview.crs)])
        return ZoneEdges.of(edges[:, whole], zone[whole])

    def _round_the_globe(self, column: Floats, row: Floats, ring: Ints, zone: Ints) -> ZoneEdges:
        """Keep each ring in one piece, and close a ring that circles a pole through that pole."""
        period = self.mosaic.period
        joined = ring[1:] == ring[:-1]
        first = np.flatnonzero(np.append(True, ~joined))
        last = np.append(first[1:], len(ring)) - 1
        turns = np.append(0, np.cumsum(np.round(np.diff(column) / period)))
        zone_start = np.searchsorted(zone, zone[first])
        ring_turns = turns[first] - np.round((column[first] - column[zone_start]) / period)
        column = column - period * (turns - np.repeat(ring_turns, last - first + 1))
        edges = np.stack([column[:-1], row[:-1], column[1:], row[1:]])[:, joined]

        circles = np.abs(column[last] - column[first]) > period / 2
        first, last = first[circles], last[circles]
        _, lat = self.mosaic.to_lonlat(column[first], row[first])
        _, pole = self.mosaic.to_pixels(np.zeros_like(lat), np.copysign(89.999999, lat))
        closing = [
            np.stack([column[last], row[last], column[last], pole]),
            np.stack([column[last], pole, column[first], pole]),
            np.stack([column[first], pole, column[first], row[first]]),
        ]
        zones = np.append(zone[1:][joined], np.tile(zone[first], 3))
        return ZoneEdges.of(np.concatenate([edges, *closing], axis=1), zones)

    def patches(self) -> list[Patch]:
        """Return the squares of the overview that lie near the mosaic.

        They are laid from the map's origin, so they are the same whatever the overview's extent.
        """
        overview, size = self.overview, _PATCH_PIXELS
        rows, columns = overview.values.shape
        first_row = int(np.floor(overview.north / overview.pixel + 0.25)) % size - size
        first_column = int(np.floor(0.25 - overview.west / overview.pixel)) % size - size
        top, left = np.mgrid[first_row:rows:size, first_column:columns:size].reshape(2, -1)
        west, north = overview.west + left * overview.pixel, overview.north - top * overview.pixel
        side = size * overview.pixel
        near = self._near(np.column_stack([west, north - side, west + side, north]))
        near = near[(top[near] > -size) & (left[near] > -size)]
        nodes = (np.arange(0, size + 1, NODE_PIXELS) + 0.5) * overview.pixel
        x, y = np.broadcast_arrays(
            west[near, None, None] + nodes, north[near, None, None] - nodes[:, None]
        )
        column, row = self.to_pixels(x.copy(), y.copy())
        boxes = (Box(0, 0, size, size).moved(int(top[i]), int(left[i])) for i in near)
        return [Patch(*patch) for patch in zip(boxes, column, row, strict=True)]

    def positions(self, patch: Patch) -> tuple[Floats, Floats]:
        """Return the mosaic's column and row for each pixel of a patch."""
        nodes = np.stack([patch.column, patch.row])
        pixel_km = np.array(self.mosaic.pixel_km)[::-1, None, None]
        bend_km = np.max([np.abs(np.diff(nodes * pixel_km, 2, axis)).max() for axis in (1, 2)]) / 8
        if bend_km < 0.1 * self.overview.pixel * km_per_unit(self.overview.crs):
            node, rest = np.divmod(np.arange(_PATCH_PIXELS), NODE_PIXELS)
            share = rest / NODE_PIXELS
            across = nodes[:, :, node] + np.diff(nodes, axis=2)[:, :, node] * share
            column, row = across[:, node] + np.diff(across, axis=1)[:, node] * share[:, None]
            return column, row
        top, left, bottom, right = patch.box
        x = self.overview.west + (np.arange(left, right) + 0.5) * self.overview.pixel
        y = self.overview.north - (np.arange(top, bottom) + 0.5) * self.overview.pixel
        return self.to_pixels(*np.meshgrid(x, y))
