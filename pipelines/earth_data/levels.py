"""The height of the water in every river and lake."""

from dataclasses import replace

import numpy as np
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage
from scipy.spatial import KDTree

from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.arrays import lookup
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints
from geohex.geo.hydrology.lakes import drained_into_lakes, lakes_touched, outlets
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.profile import with_profile
from geohex.geo.hydrology.trees import accumulate, accumulate_from_below
from geohex.geo.sphere import LONLAT, to_lonlat, to_vectors

_RIVERSIDE_KM = 4
_BANK_M = 5
"""How far a riverside town usually stands above the water."""
_DOUBT_SHARE = 0.6
"""A river may lie this share of the range of the samples round it below its own."""


def water_levels(
    network: RiverNetwork,
    is_line: Bools,
    sources: SourceFiles,
    relief: LandSurface,
    lakes: GeoDataFrame,
) -> tuple[RiverNetwork, Floats]:
    """Return the network with its profile, and the level of each lake in metres.

    A sample of the grid may have hit a mountainside, but no river is above a town on its banks.
    A lake of unknown level stands at that of its outlet. None is above a lake that feeds it.
    """
    grid, at = replace(relief.land_m, values=relief.surface_m), to_lonlat(network.at)
    range_m = ndimage.maximum_filter(grid.values, 3) - ndimage.minimum_filter(grid.values, 3)
    town_m = _town_heights_m(network, is_line, sources)
    ground_m = np.where(network.is_mouth, network.height_m, np.minimum(network.height_m, town_m))
    least_m = network.height_m - _DOUBT_SHARE * replace(grid, values=range_m).nearest(*at)
    doubt_m = np.maximum(ground_m - np.minimum(least_m, ground_m - 2 * _BANK_M), 0)

    shapes = lakes.geometry.to_numpy()
    lake = lakes_touched(network.at, network.down, ~network.is_mouth, shapes, LONLAT)
    known_m = lookup(lakes.known_m.to_numpy(), lake, np.nan)
    is_level = network.is_mouth | np.isfinite(known_m)
    network = replace(network, height_m=np.where(np.isfinite(known_m), known_m, ground_m))
    # A routed stream may have crossed a divide, so it must not pull down the line that it joins.
    lines = with_profile(network.where(is_line), is_level[is_line], doubt_m[is_line])
    network.height_m[is_line] = lines.height_m
    height_m = np.round(with_profile(network, is_level | is_line, doubt_m).height_m)

    outlet = outlets(network.down, lake, network.area_km2, len(lakes))
    spills = (outlet >= 0) & ~lakes.is_seasonal.to_numpy()
    level_m = np.where(spills, height_m[outlet], _closed_levels_m(lakes, sources))
    level_m = _in_order(
        np.where(lakes.known_m.notna(), lakes.known_m, level_m), lakes, lake, network
    )
    height_m = np.where(lake >= 0, level_m[lake], height_m)
    return with_profile(
        replace(network, height_m=height_m), network.is_mouth | (lake >= 0)
    ), level_m


def _town_heights_m(network: RiverNetwork, is_line: Bools, sources: SourceFiles) -> Floats:
    """Return for each node the height of the water by its lowest town, or infinity."""
    towns, height_m = sources.town_heights, np.full(len(network), np.inf)
    at = to_vectors(towns.longitude.to_numpy(), towns.latitude.to_numpy())
    for nodes, km in ((is_line, _RIVERSIDE_KM), (~is_line, 1.5 * _RIVERSIDE_KM)):
        gap, near = KDTree(network.at[nodes]).query(at, distance_upper_bound=km / EARTH_RADIUS_KM)
        water_m = towns.height_m.to_numpy()[gap < np.inf] - _BANK_M
        np.minimum.at(height_m, np.flatnonzero(nodes)[near[gap < np.inf]], water_m)
    return height_m


def _closed_levels_m(lakes: GeoDataFrame, sources: SourceFiles) -> Floats:
    """Return the levels that the grid shows, but none above a town on the shore."""
    towns, level_m = sources.town_heights, lakes.grid_m.to_numpy().copy()
    points = shapely.STRtree(shapely.points(towns.longitude, towns.latitude))
    lake, town = points.query(lakes.geometry.to_numpy(), "dwithin", 0.015)
    np.minimum.at(level_m, lake, towns.height_m.to_numpy()[town])
    return level_m


def in_order_as_loaded(level_m: Floats, lakes: GeoDataFrame, loaded: RiverNetwork) -> Floats:
    """Return the levels put in order along the rivers as a build has them, which are moved a little."""
    lake = lakes_touched(
        loaded.at, loaded.down, ~loaded.is_mouth, lakes.geometry.to_numpy(), LONLAT
    )
    down = drained_into_lakes(loaded.at, loaded.down, lake, loaded.area_km2, ~loaded.is_mapped)
    return _in_order(level_m, lakes, lake, replace(loaded, down=down))


def _in_order(level_m: Floats, lakes: GeoDataFrame, lake: Ints, network: RiverNetwork) -> Floats:
    """Return the levels, with each that spills raised to any higher lake downstream.

    A guess gives way to a known level, so it is first lowered to any such upstream of it.
    """
    level_m, afloat = level_m.copy(), np.flatnonzero(lake >= 0)
    is_known, down = lakes.known_m.notna().to_numpy(), network.down
    (above_m,) = accumulate(
        down, lookup(np.where(is_known, level_m, np.inf), lake, np.inf), by=np.minimum
    )
    guesses = afloat[~is_known[lake[afloat]]]
    np.minimum.at(level_m, lake[guesses], above_m[guesses])
    afloat = afloat[~lakes.is_terminal.to_numpy()[lake[afloat]]]
    while True:
        own_m = lookup(level_m, lake, -np.inf)
        below_m = accumulate_from_below(down, own_m, np.maximum)
        is_low = below_m[afloat] > own_m[afloat]
        if not is_low.any():
            return level_m
        np.maximum.at(level_m, lake[afloat[is_low]], below_m[afloat[is_low]])
