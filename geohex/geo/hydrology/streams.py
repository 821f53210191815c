"""River networks from a fine relief: alone, or as tributaries of the bundled rivers."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from geohex.core.arrays import largest_in_group
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.profile import falling_profile
from geohex.geo.hydrology.routing import Mesh, drain, mesh_of
from geohex.geo.hydrology.trees import accumulate, downstream_of, roots, waves
from geohex.geo.raster import Raster
from geohex.geo.sphere import normalised, to_lonlat, to_vectors

_FIXED_KM2 = 7000
"""From this size, the bundled network keeps its course even where no line was surveyed."""


def valley_floors(relief_m: Raster) -> Raster:
    """Return the relief at half the resolution, leaning to the lowest pixel so that gorges stay open."""
    rows, columns = (size // 2 * 2 for size in relief_m.values.shape)
    four = np.stack([relief_m.values[r:rows:2, c:columns:2] for r in (0, 1) for c in (0, 1)])
    values = 0.75 * four.min(axis=0).astype(float) + 0.25 * four.mean(axis=0)
    return replace(relief_m, values=values, pixel=relief_m.pixel * 2)


def mesh_over(relief_m: Raster, used: Bools) -> tuple[Mesh, Floats]:
    """Return the mesh of the used pixels, and the area of each."""
    width_km, height_km = relief_m.pixel_km
    mesh = mesh_of(used, width_km, height_km)
    return mesh, (width_km * height_km)[mesh.pixels // used.shape[1]]


def network_of(
    relief_m: Raster, mesh: Mesh, down: Ints, area_km2: Floats, is_wet: Bools, is_mouth: Bools
) -> RiverNetwork:
    """Return every pixel of a drained mesh as a node, at the height of the ground."""
    drained_km2, wet_km2 = accumulate(down, area_km2, area_km2 * is_wet)
    lon, lat = relief_m.centres()
    unset = np.zeros(len(down), bool)
    network = RiverNetwork(
        at=to_vectors(lon.flat[mesh.pixels], lat.flat[mesh.pixels]),
        down=down,
        area_km2=drained_km2,
        height_m=relief_m.values.flat[mesh.pixels],
        wet_share=wet_km2 / drained_km2,
        basin=roots(down),
        name=np.full(len(down), None),
        is_mapped=unset,
        is_mouth=is_mouth,
        is_delta=unset,
    )
    # A mouth's pixel is already water. The shore lies on the way to it.
    fed = np.flatnonzero(is_mouth & (network.up >= 0))
    network.at[fed] = normalised(3 * network.at[fed] + network.at[network.up[fed]])
    return network


def with_profile(network: RiverNetwork, is_level: Bools) -> RiverNetwork:
    """Return the network with its heights made to fall all the way downstream."""
    profile = falling_profile(
        network.down, network.height_m, network.area_km2, network.length_km, is_level
    )
    return replace(network, height_m=profile)


def with_finer_streams(
    network: RiverNetwork,
    fine_m: Raster,
    coarse_m: Floats,
    is_sea: Bools,
    is_wet: Bools,
    min_km2: float,
) -> RiverNetwork:
    """Keep the large rivers, and take their profile and the small streams from a finer relief.

    `fine_m` is NaN where it has no data, as it must be along its edge. The masks and `coarse_m`
    are on its pixels.
    """
    has_data = np.isfinite(fine_m.values) & ~is_sea
    covered = replace(fine_m, values=has_data | is_sea & ndimage.maximum_filter(has_data, 5))
    is_fixed = (
        network.is_mapped
        | (network.area_km2 >= _FIXED_KM2)
        | (network.down < 0) & ~network.is_mouth
    )
    is_fixed |= ~covered.nearest(*to_lonlat(network.at))
    trunks = network.where(downstream_of(network.down, is_fixed)).subdivided(
        fine_m.pixel_km[1] * 1.5
    )

    row, column = (np.round(v).astype(np.intp) for v in fine_m.position(*to_lonlat(trunks.at)))
    shape = has_data.shape
    on_raster = (row >= 0) & (row < shape[0]) & (column >= 0) & (column < shape[1])
    pixel = np.where(on_raster, row * shape[1] + column, -1)
    trunk = largest_in_group(pixel, trunks.area_km2, has_data.size).reshape(shape)
    # A simplified line strays from its valley, so it also takes the water that passes close by.
    steps, nearest = ndimage.distance_transform_edt(trunk < 0, return_indices=True)
    trunk = np.where(steps <= 1, trunk[*nearest], -1)
    lowest_m = ndimage.minimum_filter(np.where(has_data, fine_m.values, np.inf), 3)
    is_sampled = on_raster & has_data.flat[pixel] & ~trunks.is_mouth
    trunks = replace(trunks, height_m=np.where(is_sampled, lowest_m.flat[pixel], trunks.height_m))

    ground_m = np.where(is_sea, 0, np.where(has_data, fine_m.values, coarse_m))
    ground_m = np.where(trunk >= 0, ndimage.minimum_filter(ground_m, 3), ground_m)
    relief_m = replace(fine_m, values=ground_m)
    used = ndimage.maximum_filter(~is_sea, 3)
    mesh, area_km2 = mesh_over(relief_m, used)
    joins, is_mouth = trunk.flat[mesh.pixels], is_sea.flat[mesh.pixels]
    is_edge = np.pad(np.zeros((shape[0] - 2, shape[1] - 2), bool), 1, constant_values=True)
    is_outlet = (joins >= 0) | is_mouth | is_edge.flat[mesh.pixels]
    down = drain(mesh, ground_m.flat[mesh.pixels], is_outlet).down
    streams = network_of(relief_m, mesh, down, area_km2, is_wet.flat[mesh.pixels], is_mouth)

    keep = downstream_of(down, has_data.flat[mesh.pixels] & (streams.area_km2 >= min_km2)) & (
        joins < 0
    )
    into, ends_in = np.append(joins, -1)[down][keep], joins[streams.basin][keep]
    streams = streams.where(keep).smoothed()
    own_basin = network.basin.max(initial=0) + 1 + streams.basin
    streams = replace(
        streams,
        down=np.where(streams.down >= 0, streams.down + len(trunks), into),
        basin=np.where(ends_in >= 0, np.append(trunks.basin, 0)[ends_in], own_basin),
    )
    whole = trunks.joined(streams)
    for wave in waves(whole.down):
        np.maximum.at(whole.area_km2, whole.down[wave], whole.area_km2[wave] * (1 + 1e-9))
    return with_profile(whole, whole.is_mouth)
