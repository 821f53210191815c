"""The height of the land's surface, from a grid that also holds sea floor and bedrock."""

from dataclasses import dataclass, replace

import numpy as np
from geopandas import GeoDataFrame
from scipy import ndimage

from earth_data.sources import SourceFiles
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.sources.earth.load import OPEN_SEA_M

_NO_ICE_SURFACE = -32768
_SHALLOWS_M = -7


@dataclass(frozen=True)
class LandSurface:
    """Arrays on the 0.1° grid."""

    land_m: Raster
    """Over water, the height of the nearest land."""
    surface_m: Floats
    """Over water, the height of the water."""
    is_sea: Bools
    """The ocean and inland seas."""
    lake: Ints
    """The row of the lakes table, or -1."""


def find_relief(sources: SourceFiles, lakes: GeoDataFrame) -> LandSurface:
    """Return the surface, with ice added and every sample of a sea floor or lake bed left out."""
    grid = sources.bedrock_m
    height_m = grid.values.astype(float)
    ice_m = sources.raster("etopo5_polar_surface.tif").nearest(*grid.centres())
    is_ice = grid.burn(sources.natural_earth("glaciated_areas").geometry) & (
        ice_m != _NO_ICE_SURFACE
    )
    height_m[is_ice] = np.maximum(height_m, ice_m)[is_ice]

    is_ocean = ~grid.burn(sources.land)
    is_ocean[-1] = False  # The pole lies on the very edge of Antarctica's polygon,
    is_ocean[:, 0] = is_ocean[:, 1] & is_ocean[:, -1]  # and so does the 180° meridian.
    lake = grid.burn(lakes.geometry, np.arange(len(lakes)) + 1) - 1
    level_m = np.append(lakes.level_m.to_numpy(), 0)
    is_lake = np.append(~lakes.is_seasonal.to_numpy(), False)[lake]

    # Where the shoreline and the grid disagree, a sample of "land" is really the bottom.
    beside = ndimage.maximum_filter(np.where(np.append(lakes.has_bed, False)[lake], lake, -1), 3)
    by_water = ndimage.maximum_filter(is_ocean, 3) | (beside >= 0)
    under_m = np.where(by_water, height_m - np.append(lakes.grid_m, 0)[beside], 0)
    is_sample = np.where(is_ocean, height_m > 0, ~is_lake & (under_m > _SHALLOWS_M))
    height_m -= np.minimum(under_m, 0)

    steps, nearest = ndimage.distance_transform_edt(~is_sample, return_indices=True)
    land_m = np.where(is_ocean & (steps > 1.5), OPEN_SEA_M, height_m[*nearest])
    surface_m = np.where(is_ocean | (lake >= 0), level_m[lake], land_m)
    is_sea = is_ocean | np.append(lakes.is_sea, False)[lake]
    return LandSurface(replace(grid, values=land_m), surface_m, is_sea, lake)
