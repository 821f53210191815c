"""The Earth's river network: the surveyed lines, fed by streams routed over the relief."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage
from scipy.spatial import KDTree

from earth_data.arms import open_arms
from earth_data.igbp import ICE
from earth_data.lines import Lines, begun_in_lakes, direct_lines
from earth_data.outfalls import extend_lines, pixels_of
from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints, Texts
from geohex.geo.hydrology.lakes import drained_into_lakes, lakes_touched
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.profile import falling_profile, find_deltas
from geohex.geo.hydrology.routing import drain_with_closed_basins, mesh_of
from geohex.geo.hydrology.trees import accumulate, downstream_of, roots, waves
from geohex.geo.sphere import LONLAT, distance_km, to_lonlat, to_vectors
from geohex.sources.earth.load import DELTA, MAPPED, MOUTH
from geohex.sources.earth.packing import tile_of, write_points

_ARID_BELOW = 0.15
_SMALLEST_KM2 = 60
_SURVEYED_RANK = 1e8
# The source runs some lines on below a meeting, where the river has another name.
_BELOW_MEETING = {
    ("Mur", "Drava"): "Drava",
    ("Ariège", "Garonne"): "Garonne",
    ("Vorma", "Glomma"): "Glomma",
    ("Vuoksa", "Svir"): "Neva",
    ("Kola", "Tuloma"): "Tuloma",
    ("Sartang", "Dulgalakh"): "Yana",
    ("Kheta", "Kotuy"): "Khatanga",
    ("Ingoda", "Onon"): "Shilka",
    ("Taoer", "Songhua"): "Songhua",
    ("Srepok", "Kong"): "Kong",
    ("Bafing", "Bakoy"): "Senegal",
    ("Ivindo", "Ogooué"): "Ogooué",
    ("Uele", "Mbomou"): "Ubangi",
    ("Kwilu", "Kwango"): "Kwango",
    ("Ruzizi", "Lukuga"): "Lukuga",
    ("Madre de Dios", "Beni"): "Beni",
    ("Neuquén", "Limay"): "Negro",
    ("Chico", "Chubut"): "Chubut",
}


def trace_rivers(
    sources: SourceFiles, relief: LandSurface, lakes: GeoDataFrame, wetness: Floats
) -> RiverNetwork:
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

    salt = lakes[lakes.is_salt | lakes.is_seasonal]
    by_sea = ndimage.maximum_filter(is_coast, 3)
    salt_lake = grid.burn(salt.geometry, np.arange(len(salt)) + 1, touched=True)
    salt_lake[np.isin(salt_lake, salt_lake[by_sea])] = 0
    valleys_m = replace(grid, values=(ndimage.minimum_filter(grid.values, 3) + grid.values) / 2)
    waters = lakes.geometry[~lakes.is_sea].to_numpy()
    lines = begun_in_lakes(direct_lines(sources, valleys_m, coast), waters)
    lines = extend_lines(lines, grid, wetness, is_coast, ndimage.maximum_filter(salt_lake, 3) > 0)

    # From here on, arrays run over the pixels of the mesh, and then over the vertices of the lines.
    lon, lat = grid.centres()
    wide_km, tall_km = grid.pixel_km
    line_pixel = np.ravel_multi_index(pixels_of(grid, lines.at), lon.shape)
    used = ~relief.is_sea | is_coast
    used.flat[line_pixel] = True
    mesh = mesh_of(used, wide_km, tall_km, wraps=True)
    pixels, count = mesh.pixels, len(mesh.pixels)
    under = np.searchsorted(pixels, line_pixel)
    at = to_vectors(lon.flat[pixels], lat.flat[pixels])
    vertex = largest_in_group(under, -distance_km(lines.at, at[under]), count)
    area_km2 = ((wide_km * tall_km)[:, None] * ~relief.is_sea).flat[pixels]
    has_lake = grid.burn(sources.natural_earth("lakes").geometry, touched=True)
    floors_m = _valley_floors(grid.values, has_lake)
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
    ground_m = np.where(vertex < 0, ground_m, np.minimum(line_m[vertex], brim_m.flat[pixels]))
    is_outlet = (vertex >= 0) | is_mouth[:count] | _ice_sheets(sources, relief).flat[pixels]
    is_outlet |= _sinks(salt_lake.flat[pixels], ground_m, vertex >= 0)
    down = drain_with_closed_basins(mesh, ground_m, is_outlet, area_km2, wetness.flat[pixels]).down
    receiver = np.append(np.where(vertex >= 0, count + vertex, np.arange(count)), -1)
    down = receiver[np.where(vertex >= 0, np.arange(count), down)]
    down = np.concatenate([down, np.where(lines.down < 0, -1, count + lines.down)])

    # Each node adds at least 1 km², so that whole numbers still grow at every step.
    own_km2 = np.maximum(np.round(np.append(area_km2, np.zeros(len(lines.at)))), 1)
    own_wet_km2 = own_km2 * (wetness.flat[whole] > _ARID_BELOW)
    is_mapped = np.arange(len(down)) >= count
    is_node = np.append(vertex < 0, np.ones(len(lines.at), bool))
    by_lake = ndimage.maximum_filter(has_lake, 3).flat[whole] & is_node
    lake = lakes_touched(at, down, by_lake, waters, LONLAT)
    rank = accumulate(down, own_km2)[0] + _SURVEYED_RANK * is_mapped
    down = drained_into_lakes(at, down, lake, rank, ~is_mapped)

    drained_km2, wet_km2 = accumulate(down, own_km2, own_wet_km2)
    arms = open_arms(at, down, drained_km2, is_mouth, count + lines.cuts)
    basin = roots(down)
    for arm in arms:
        at[arm.head] = at[arm.fork]
        own_km2[arm.head] += arm.area_km2
        own_wet_km2[arm.head] += arm.area_km2 * wet_km2[arm.fork] / drained_km2[arm.fork]
        basin[basin == basin[arm.head]] = basin[arm.fork]
    drained_km2, wet_km2 = accumulate(down, own_km2, own_wet_km2)
    network = RiverNetwork(
        at=at,
        down=down,
        area_km2=drained_km2,
        height_m=samples_m,
        wet_share=wet_km2 / drained_km2,
        basin=basin,
        name=np.concatenate([np.full(count, None), lines.name]),
        is_mapped=is_mapped,
        is_mouth=is_mouth,
        is_delta=np.zeros(len(down), bool),
    )
    keep = is_node & (drained_km2 >= _SMALLEST_KM2)
    keep &= (down >= 0) | (network.up >= 0)
    network = network.where(keep)
    is_level = (is_mouth | (relief.lake.flat[whole] >= 0))[keep]
    height_m = falling_profile(
        network.down, network.height_m, network.area_km2, network.length_km, is_level
    )
    land_m = replace(grid, values=np.where(relief.is_sea, np.nan, grid.values))
    is_delta = find_deltas(network.at, network.area_km2, height_m, network.is_mouth, land_m)
    named_deltas = shapely.union_all(
        sources.features.geometry[sources.features.featurecla == "Delta"]
    )
    shapely.prepare(named_deltas)
    is_delta |= shapely.contains_xy(named_deltas.buffer(0.1), *to_lonlat(network.at))
    return replace(network, height_m=height_m, is_delta=is_delta, name=_put_right(network))


def write_rivers(path: Path, network: RiverNetwork) -> None:
    """Write the network in tiles."""
    lon, lat = np.round(to_lonlat(network.at), 3)
    order = np.lexsort((lon, lat, network.is_mapped | network.is_mouth, tile_of(lon, lat)))
    place = np.argsort(order)
    codes, names = pd.factorize(network.name)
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
        "name_code": codes,
        "flags": MAPPED * network.is_mapped + MOUTH * network.is_mouth + DELTA * network.is_delta,
    }
    sorted_columns = {name: values[order] for name, values in columns.items()}
    write_points(path, tile_of(lon, lat)[order], sorted_columns, river_names=list(names))


def _put_right(network: RiverNetwork) -> Texts:
    """Return the names, with each river's own below its meetings."""
    name = _carried_on(network)
    for (given, other), true in _BELOW_MEETING.items():
        meetings = network.down[(name == other) & (network.down >= 0)]
        meetings = meetings[name[meetings] == given]
        is_below = downstream_of(network.down, np.isin(np.arange(len(name)), meetings))
        name[is_below & (name == given)] = true
    return name


def _carried_on(network: RiverNetwork) -> Texts:
    """Return the names, with a river's kept through its lakes and down its delta's main arm."""
    name = network.name.copy()
    is_arm = (
        pd.Series(name).str.contains("branch$", case=False, na=True).to_numpy() & network.is_mapped
    )
    for wave in waves(network.down):
        below = network.down[wave]
        takes = is_arm[below] & (network.up[below] == wave) & name[wave].astype(bool)
        name[below[takes]] = name[wave[takes]]
    return name


def _line_profile(lines: Lines, samples_m: Floats) -> Floats:
    (size,) = accumulate(lines.down, np.ones(len(lines.down)))
    length_km = np.where(lines.down < 0, 0, distance_km(lines.at, lines.at[lines.down]))
    return falling_profile(lines.down, samples_m, size, length_km, lines.is_mouth)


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
