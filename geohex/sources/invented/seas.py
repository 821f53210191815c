"""Which of another world's ground is sea."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage

from geohex.core.units import Bools, Floats, Shapes
from geohex.geo.raster import Raster
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT

_EIGHT_WAYS = np.ones((3, 3), bool)
_SHORE_RISE_M = 1


@dataclass(frozen=True)
class SeaPlan:
    level_m: float
    dry_basins: bool
    """Whether ground below the sea, but cut off from it, is land."""
    land: Shapes | None = None
    """The user's own polygons, in degrees. They overrule the heights."""


def find_sea(relief_m: Raster, is_known: Bools, plan: SeaPlan) -> tuple[Bools, Bools]:
    """Return the sea, and the low ground that does not reach the edge of the map or the ocean.

    Where the user's coast and the heights disagree, the heights are changed in place.
    """
    height_m = relief_m.values
    is_low = height_m <= plan.level_m
    if plan.land is None:
        is_edge = ~ndimage.minimum_filter(is_known, 3, mode="constant")
        is_basin = _cut_off(is_low, is_edge)
        return (is_low & ~is_basin if plan.dry_basins else is_low), is_basin
    dense = shapely.segmentize(plan.land, 0.05)
    is_sea = ~relief_m.burn_on_globe(reprojected(dense, LONLAT, relief_m.crs))
    is_basin = _cut_off(is_low | is_sea, is_sea)
    height_m[is_low & ~is_basin] = plan.level_m + _SHORE_RISE_M
    height_m[is_sea] = plan.level_m
    return is_sea, is_basin


def _cut_off(is_low: Bools, is_open: Bools) -> Bools:
    body = ndimage.label(is_low, _EIGHT_WAYS)[0]
    return is_low & ~np.isin(body, body[is_open])


def basin_floors(height_m: Floats, is_basin: Bools) -> Bools:
    """Return the lowest pixel of each basin, where its streams end."""
    basin, count = ndimage.label(is_basin, _EIGHT_WAYS)
    is_floor = np.zeros(is_basin.shape, bool)
    for position in ndimage.minimum_position(height_m, basin, range(1, count + 1)) if count else ():
        is_floor[position] = True
    return is_floor
