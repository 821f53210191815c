"""The one pass over a DEM's pixels, which gives the heights of zones and fills an overview."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.progress import Progress, part_of
from geohex.core.units import Floats, Shapes
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, wrap_lon
from geohex.sources.dem.mosaic import Mosaic
from geohex.sources.dem.reading import Reading
from geohex.sources.dem.view import View


@dataclass(frozen=True)
class ZoneHeights:
    """The land of each zone, with NaN where none is known."""

    mean_m: Floats
    min_m: Floats
    max_m: Floats
    covered: Floats
    """The share of the zone that the DEM tells of, from 0 to 1."""


class JudgedMosaic(NamedTuple):
    """A mosaic, and what its gaps mean."""

    mosaic: Mosaic
    gaps_are_sea: bool
    is_cut_out: bool
    """Whether much of its land is missing, as round a country or a catchment."""


def scan(
    judged: list[JudgedMosaic],
    zones: Shapes,
    floor_m: Floats,
    overview: Raster,
    progress: Progress,
    valleys: Raster | None,
) -> ZoneHeights:
    """Bin the mosaics, each taking what the ones before it left, and fill the rasters."""
    whole_area = shapely.area(zones)
    covered, land, total_m = np.zeros((3, len(zones)))
    min_m, max_m = np.full((2, len(zones)), np.nan)
    left = zones
    done = np.cumsum([0] + [sum(p.box.size for p in mosaic.tiles) for mosaic, *_ in judged])
    for index, (mosaic, gaps_are_sea, _) in enumerate(judged):
        reading = Reading(View(mosaic, overview), left, floor_m, valleys)
        if not reading.run(part_of(progress, *done[index : index + 2] / done[-1])):
            continue
        zone, pixels, known, land_pixels, sum_m, low_m, high_m = reading.sums
        share = shapely.area(left[zone]) / whole_area[zone] / reading.zone_pixels()
        covered[zone] += share * np.where(gaps_are_sea & (floor_m[zone] > -np.inf), pixels, known)
        land[zone] += share * land_pixels
        total_m[zone] += share * sum_m
        min_m[zone], max_m[zone] = np.fmin(min_m[zone], low_m), np.fmax(max_m[zone], high_m)
        if index < len(judged) - 1 and len(zone):
            left = without_area(left, reading.outline())
    mean_m = np.divide(total_m, land, out=np.full(len(zones), np.nan), where=land > 0)
    heights = ZoneHeights(np.clip(mean_m, min_m, max_m), min_m, max_m, covered)
    _forgive_small_gaps(heights, zones, floor_m, overview)
    return heights


def without_area(zones: Shapes, taken: shapely.Geometry) -> Shapes:
    shapely.prepare(taken)
    left = zones.copy()
    inside = shapely.contains(taken, zones)
    cut = shapely.intersects(taken, zones) & ~inside
    left[inside] = shapely.Polygon()
    left[cut] = shapely.difference(shapely.make_valid(zones[cut], method="structure"), taken)
    return left


def _forgive_small_gaps(
    heights: ZoneHeights, zones: Shapes, floor_m: Floats, overview: Raster
) -> None:
    """Count a zone as covered if the overview, whose voids are filled, has no gap in it.

    A zone too small to hold the centre of a pixel takes its height from the overview too.
    """
    covered = heights.covered
    covered[covered > 0.98] = 1
    tiny = shapely.area(zones) < 16 * overview.pixel**2
    doubtful = np.flatnonzero((covered < 1) & ((covered > 0) | tiny) & ~shapely.is_empty(zones))
    if len(doubtful):
        shapes = zones[doubtful]
        inner = shapely.get_coordinates(shapely.point_on_surface(shapes))
        inner_m = _pixels_at(overview, inner)
        rim, owner = shapely.get_coordinates(
            shapely.segmentize(shapes, 2 * overview.pixel), return_index=True
        )
        gaps = np.bincount(owner, np.isnan(_pixels_at(overview, rim)), len(doubtful))
        covered[doubtful[(gaps == 0) & ~np.isnan(inner_m)]] = 1
        unseen = np.isnan(heights.mean_m[doubtful]) & (inner_m > floor_m[doubtful]) & tiny[doubtful]
        for values in (heights.mean_m, heights.min_m, heights.max_m):
            values[doubtful[unseen]] = inner_m[unseen]
        covered[doubtful[unseen]] = 1
    covered[np.isnan(heights.mean_m)] = 0


def _pixels_at(overview: Raster, points: Floats) -> Floats:
    x, y = points.T
    west, south, east, north = overview.bounds
    x = wrap_lon(x, (west + east) / 2) if overview.crs == LONLAT else x
    rows, columns = overview.values.shape
    row = np.clip((north - y) / overview.pixel, 0, rows - 1).astype(np.intp)
    column = np.clip((x - west) / overview.pixel, 0, columns - 1).astype(np.intp)
    beyond = np.max([west - x, x - east, south - y, y - north], axis=0) > overview.pixel
    return np.where(beyond, np.nan, overview.values[row, column])
