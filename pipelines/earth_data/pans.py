"""The salt pans that no file lists: the level, barren floors of closed basins."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage

from earth_data.igbp import BARREN, WATER
from earth_data.outfalls import pixels_of
from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.units import Bools
from geohex.geo.contours import outlines
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import roots

_LEVEL_M = 2
_FLOOR_M = 4
_MIN_LEVEL_PIXELS = 4
_AROUND = np.ones((3, 3), bool)


def find_salt_pans(sources: SourceFiles, relief: LandSurface, rivers: RiverNetwork) -> GeoDataFrame:
    """Return the pans, as seasonal lakes."""
    grid, height_m = relief.land_m, relief.surface_m
    is_closed = np.zeros(height_m.shape, bool)
    is_closed[pixels_of(grid, rivers.at[~rivers.is_mouth[roots(rivers.down)]])] = True
    lon, lat = grid.centres()
    # The satellite may have seen a pan in flood.
    is_bare = (
        np.isin(sources.igbp.nearest(lon, lat), (BARREN, WATER))
        & (np.abs(lat) < 52)
        & ~relief.is_sea
    )
    is_bare &= ~ndimage.maximum_filter(
        grid.burn(sources.natural_earth("lakes").geometry, touched=True), 3
    )
    alike = sum(
        np.abs(np.roll(height_m, (south, east), (0, 1)) - height_m) <= _LEVEL_M
        for south in (-1, 0, 1)
        for east in (-1, 0, 1)
    )
    patches, _ = ndimage.label(is_bare & is_closed & (alike >= 5), _AROUND)
    is_pan = np.zeros(height_m.shape, bool)
    for number, box in enumerate(ndimage.find_objects(patches), 1):
        near = tuple(slice(max(span.start - 6, 0), span.stop + 6) for span in box)
        is_pan[near] |= _floor(patches[near] == number, height_m[near], is_bare[near])

    soft = ndimage.gaussian_filter(is_pan.astype(float), 0.6)
    shapes = outlines(replace(grid, values=soft), 0.45, rounds=2)
    shapes = shapes[shapely.area(shapes) > 3 * grid.pixel**2]
    level_m = grid.nearest(*shapely.get_coordinates(shapely.point_on_surface(shapes)).T)
    named = sources.features[sources.features.name.str.contains("Pan$|^Salar", na=False)]
    names = pd.Series([None] * len(shapes), dtype=object)
    shape, feature = named.sindex.query(shapes, "intersects")
    names[shape] = named.name.to_numpy()[feature]
    return GeoDataFrame({"name": names, "level_m": level_m, "is_seasonal": True}, geometry=shapes)


def _floor(patch: Bools, height_m: np.ndarray, is_bare: Bools) -> Bools:
    """Return the pan that a level patch is part of. A level terrace or plain has none."""
    level_m = np.percentile(height_m[patch], 20)
    is_level = is_bare & (np.abs(height_m - level_m) <= _FLOOR_M)
    floor = ndimage.binary_dilation(patch & is_level, _AROUND, 2, is_level)
    rim_m = height_m[ndimage.binary_dilation(floor, _AROUND, 2) & ~floor] - level_m
    is_large = (patch & is_level).sum() >= _MIN_LEVEL_PIXELS
    return floor & bool(
        is_large and (rim_m < -_FLOOR_M).mean() < 0.2 and np.median(rim_m) > 2 * _FLOOR_M
    )
