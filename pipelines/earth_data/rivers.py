"""The Earth's river network: the surveyed lines, fed by streams routed over the relief."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage
from scipy.spatial import KDTree

from earth_data.arms import open_arms
from earth_data.courses import read_courses, with_courses
from earth_data.igbp import ICE
from earth_data.lesser_lines import with_lesser_lines
from earth_data.lines import DRAWN, NATURAL_EARTH, Lines, begun_in_lakes, direct_lines
from earth_data.naming import river_names
from earth_data.outfalls import extend_lines, pixels_of
from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.arrays import largest_in_group, lookup, renumbering
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.lakes import drained_into_lakes, lakes_touched, ways_out
from geohex.geo.hydrology.network import INFERRED, MAPPED, RiverNetwork
from geohex.geo.hydrology.profile import find_deltas, with_profile
from geohex.geo.hydrology.routing import drain_with_closed_basins
from geohex.geo.hydrology.trees import accumulate, in_order_upstream, roots
from geohex.geo.sphere import LONLAT, distance_km, to_lonlat, to_vectors
from geohex.sources.earth.load import DELTA, MOUTH, ON_GRID, SURVEYED
from geohex.sources.earth.packing import tile_of, write_points

_ARID_BELOW = 0.15
_SMALLEST_KM2 = 60
_ORDERED_KM2 = 300
"""Streams count toward the order from this size: a third of a standard hex."""
_VALLEY_SHARE = 0.7
_SURVEYED_RANK = 1e8


@dataclass(frozen=True)
class Traced:
    """The network, whose heights are still those of the ground."""

    network: RiverNetwork
    is_line: Bools
    """On a line, surveyed or not, and so not at the middle of a pixel."""
    course: Ints
    """For each node, the row of `read_courses` that names it, or -1."""


def trace_rivers(
    sources: SourceFiles, relief: LandSurface, lakes: GeoDataFrame, wetness: Floats
) -> Traced:
    """Return the whole network.

    Lines are never drawn into the relief, where two that pass close would merge. They keep their
    own links, and a pixel that one crosses hands it all the water that arrives there.
    """
    grid = replace(relief.land_m, values=relief.surface_m)
    shore = shapely.get_coordinates(shapely.segmentize(sources.holed_land, 0.01))
    shore = shore[(np.abs(shore[:, 0]) < 179.999) & (shore[:, 1] > -89)]
    coast = KDTree(to_vectors(*shore.T))
    is_coast = np.zeros(grid.values.shape, bool)
    is_coast[pixels_of(grid, coast.data)] = True
    is_coast |= relief.is_sea & ndimage.maximum_filter(~relief.is_sea & ~is_coast, 3)

    salt = lakes[lakes.is_salt | lakes.is_seasonal | lakes.is_terminal]
    by_sea = ndimage.maximum_filter(is_coast, 3)
    salt_lake = grid.burn(salt.geometry, np.arange(len(salt)) + 1, touched=True)
    salt_lake[np.isin(salt_lake, salt_lake[by_sea])] = 0
    valleys_m = replace(grid, values=(ndimage.minimum_filter(grid.values, 3) + grid.values) / 2)
    waters = lakes.geometry[~lakes.is_sea].to_numpy()
    lines = direct_lines(sources, valleys_m, coast)
    towns = sources.town_heights
    low_m = grid.values.copy()
    town_pixel = pixels_of(grid, to_vectors(towns.longitude.to_numpy(), towns.latitude.to_numpy()))
    np.minimum.at(low_m, town_pixel, towns.height_m.to_numpy())
    valleys_m = replace(grid, values=(ndimage.minimum_filter(low_m, 3) + low_m) / 2)
    closed = lakes.geometry[lakes.is_terminal].to_numpy()
    lines = begun_in_lakes(with_lesser_lines(lines, sources, valleys_m, coast, closed), waters)
    courses, is_sea = read_courses(), replace(grid, values=relief.is_sea)
    lines, course_ends = with_courses(lines, courses, replace(grid, values=low_m), is_sea, coast)
    lines = extend_lines(lines, grid, wetness, is_coast, ndimage.maximum_filter(salt_lake, 3) > 0)

    # From here on, arrays run over the pixels that are used, and then over the vertices of the lines.
    lon, lat = grid.centres()
    wide_km, tall_km = grid.pixel_km
    line_pixel = np.ravel_multi_index(pixels_of(grid, lines.at), lon.shape)
    used = ~relief.is_sea | is_coast
    used.flat[line_pixel] = True
    pixels, count = np.flatnonzero(used), used.sum()
    under = np.searchsorted(pixels, line_pixel)
    at = to_vectors(lon.flat[pixels], lat.flat[pixels])
    vertex = largest_in_group(under, -distance_km(lines.at, at[under]), count)
    area_km2 = ((wide_km * tall_km)[:, None] * ~relief.is_sea).flat[pixels]
    has_lake = grid.burn([*sources.natural_earth("lakes").geometry, *waters], touched=True)
    floors_m = _valley_floors(low_m, has_lake)
    ground_m = floors_m.flat[pixels]

    sea_m = np.append(lakes.level_m, 0)[
        ndimage.maximum_filter(np.where(relief.is_sea, relief.lake, -1), 5)
    ]
    is_mouth = np.concatenate([is_coast.flat[pixels] & (vertex < 0), lines.is_mouth])
    whole = np.concatenate([pixels, line_pixel])
    samples_m = np.where(is_mouth, sea_m.flat[whole], grid.values.flat[whole])
    at = np.concatenate([at, lines.at])
    at[is_mouth] = coast.data[coast.query(at[is_mouth])[1]]

    line_m = _line_profile(lines, samples_m[count:])
    # A line that touches a lake is its way out, whatever the samples say.
    brim_m = np.where(
        ndimage.maximum_filter(has_lake, 3), ndimage.minimum_filter(floors_m, 3) - 1, np.inf
    )
    # A line lies in a valley, though its own sample may have missed it.
    valley_m = floors_m - _VALLEY_SHARE * (floors_m - ndimage.minimum_filter(floors_m, 3))
    bed_m = np.minimum(line_m[vertex], np.minimum(brim_m, valley_m).flat[pixels])
    ground_m = np.where(vertex < 0, ground_m, bed_m)
    is_outlet = (vertex >= 0) | is_mouth[:count] | _ice_sheets(sources, relief).flat[pixels]
    is_outlet |= _sinks(salt_lake.flat[pixels], ground_m, vertex >= 0)
    relief_m, outlets = np.full(used.shape, np.nan), ~used
    relief_m[used], outlets[used] = ground_m, is_outlet
    flow = drain_with_closed_basins(relief_m, grid.pixel_km, outlets, wetness, wraps=True)
    down = renumbering(used.ravel())[flow.down[pixels]]
    receiver = np.append(np.where(vertex >= 0, count + vertex, np.arange(count)), -1)
    down = receiver[np.where(vertex >= 0, np.arange(count), down)]
    down = np.concatenate([down, np.where(lines.down < 0, -1, count + lines.down)])

    # Each node adds at least 1 km², so that whole numbers still grow at every step.
    own_km2 = np.maximum(np.round(np.append(area_km2, np.zeros(len(lines.at)))), 1)
    own_wet_km2 = own_km2 * (wetness.flat[whole] > _ARID_BELOW)
    source = np.append(np.full(count, -1), lines.source)
    is_line = source >= 0
    is_node = np.append(vertex < 0, np.ones(len(lines.at), bool))
    by_lake = ndimage.maximum_filter(has_lake, 3).flat[whole] & is_node
    lake = lakes_touched(at, down, by_lake, waters, LONLAT)
    rank = accumulate(down, own_km2)[0] + _SURVEYED_RANK * is_line
    down = drained_into_lakes(at, down, lake, rank, ~is_line)
    is_closed = lookup(lakes.is_terminal[~lakes.is_sea].to_numpy(), lake, False)
    down[ways_out(down, lake) & is_closed & (source != NATURAL_EARTH)] = -1

    drained_km2, wet_km2 = accumulate(down, own_km2, own_wet_km2)
    arms = open_arms(at, down, drained_km2, is_mouth, count + lines.cuts)
    basin = roots(down)
    for arm in arms:
        at[arm.head] = at[arm.fork]
        own_km2[arm.head] += arm.area_km2
        own_wet_km2[arm.head] += arm.area_km2 * wet_km2[arm.fork] / drained_km2[arm.fork]
        basin[basin == basin[arm.head]] = basin[arm.fork]
    drained_km2, wet_km2 = accumulate(down, own_km2, own_wet_km2)
    network = RiverNetwork.of(
        at=at,
        down=down,
        area_km2=drained_km2,
        height_m=samples_m,
        wet_share=wet_km2 / drained_km2,
        basin=basin,
        name=np.concatenate([np.full(count, None), lines.name]),
        evidence=np.where(is_line & (source != DRAWN), MAPPED, INFERRED),
        is_mouth=is_mouth,
    )
    course_ends = np.where(course_ends < 0, -1, count + course_ends)
    name, course = river_names(network, source == NATURAL_EARTH, courses, course_ends)
    keep = is_node & (drained_km2 >= _SMALLEST_KM2)
    keep &= (down >= 0) | (network.up >= 0)
    network = replace(network, name=name).where(keep).ordered(_ORDERED_KM2)
    return Traced(network, is_line[keep], course[keep])


def with_deltas(network: RiverNetwork, sources: SourceFiles, relief: LandSurface) -> RiverNetwork:
    """Return a network that has its profile, with its deltas marked."""
    land_m = replace(relief.land_m, values=np.where(relief.is_sea, np.nan, relief.surface_m))
    is_delta = find_deltas(network.at, network.area_km2, network.height_m, network.is_mouth, land_m)
    named = shapely.union_all(sources.features.geometry[sources.features.featurecla == "Delta"])
    is_delta |= shapely.contains_xy(named.buffer(0.1), *to_lonlat(network.at))
    return replace(network, is_delta=is_delta)


def write_rivers(path: Path, network: RiverNetwork, is_line: Bools, ports: pd.DataFrame) -> None:
    """Write the network in tiles, with the ports that its nodes name."""
    lon, lat = np.round(to_lonlat(network.at), 3)
    on_grid = ~is_line & ~network.is_mouth
    # The nodes of a line are kept in order, so that the steps between them are small.
    along = in_order_upstream(network.down)[0] * ~on_grid
    order = np.lexsort((lon, lat, along, ~on_grid, tile_of(lon, lat)))
    place = np.argsort(order)
    codes, names = pd.factorize(network.name[order])
    flags = [network.is_mapped, network.is_mouth, network.is_delta, on_grid]
    columns = {
        "lon": lon * 1000,
        "lat": lat * 1000,
        "step": np.where(network.down < 0, 0, place[network.down] - place),
        "area_km2": network.area_km2,
        "height_m": network.height_m,
        "wet_percent": np.where(
            network.wet_share > 0.3, np.round(network.wet_share * 4) * 25, network.wet_share * 100
        ),
        "basin": pd.factorize(network.basin[order])[0][place],
        "name_code": codes[place],
        "order": network.order,
        "port": network.port,
        "flags": np.dot([SURVEYED, MOUTH, DELTA, ON_GRID], flags),
    }
    write_points(
        path,
        tile_of(lon, lat)[order],
        {name: values[order] for name, values in columns.items()},
        river_names=list(names),
        ports=ports[["name", "lon", "lat", "craft"]].to_dict("list"),
    )


def _line_profile(lines: Lines, samples_m: Floats) -> Floats:
    (size,) = accumulate(lines.down, np.ones(len(lines.down)))
    return with_profile(
        RiverNetwork.of(lines.at, lines.down, size, samples_m), lines.is_mouth
    ).height_m


def _sinks(salt_lake: Ints, ground_m: Floats, on_line: Bools) -> Bools:
    """Return the lowest pixel of each salt lake that no line enters."""
    lowest = largest_in_group(salt_lake - 1, -ground_m, salt_lake.max())
    entered = np.bincount(salt_lake, on_line)[1:] > 0
    return np.isin(np.arange(len(ground_m)), lowest[~entered])


def _valley_floors(surface_m: Floats, has_lake: Bools) -> Floats:
    """Return heights for routing.

    A sample seldom hits a valley's floor, so each leans to its lowest neighbour, and wholly so
    where a lake or a reservoir shows the valley. The lie of the wider land breaks the ties.
    """
    lowest_m = ndimage.minimum_filter(surface_m, 3)
    floors_m = np.where(has_lake, lowest_m - 10, 0.45 * surface_m + 0.55 * lowest_m)
    return 0.85 * floors_m + 0.15 * ndimage.gaussian_filter(floors_m, 2)


def _ice_sheets(sources: SourceFiles, relief: LandSurface) -> Bools:
    """Return where ice, not water, carries the snow away."""
    lon, lat = relief.land_m.centres()
    is_ice = sources.igbp.nearest(lon, lat) == ICE
    return (lat < -60) | is_ice & (ndimage.uniform_filter(is_ice.astype(float), (9, 25)) > 0.9)
