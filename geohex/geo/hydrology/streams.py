"""Turning the drainage of a raster into a river network."""

from dataclasses import replace

import numpy as np

from geohex.core.arrays import renumbering
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.hydrology.network import FROM_DEM, RiverNetwork
from geohex.geo.raster import Raster
from geohex.geo.sphere import normalised, to_vectors


def pixel_areas_km2(raster: Raster) -> Floats:
    """Return each pixel's area, rounded in binary so that a sum is the same in any order."""
    width_km, height_km = raster.pixel_km
    by_row = np.maximum(np.round(width_km * height_km * 2**20), 1) / 2**20
    return np.repeat(by_row, raster.values.shape[1])


def network_of(
    ground_m: Raster, down: Ints, drained_km2: Floats, is_stream: Bools, is_mouth: Bools
) -> RiverNetwork:
    """Return a node, at the height of the ground, for each pixel that `is_stream`.

    The arrays run over the pixels, row by row.
    """
    network = RiverNetwork.of(
        to_vectors(*ground_m.centres(is_stream.reshape(ground_m.values.shape))),
        renumbering(is_stream)[down[is_stream]],
        drained_km2[is_stream],
        ground_m.values.ravel()[is_stream].astype(float),
        evidence=FROM_DEM,
        is_mouth=is_mouth[is_stream],
    )
    # A mouth's pixel is already water. The shore lies on the way to it.
    at, fed = network.at.copy(), np.flatnonzero(network.is_mouth & (network.up >= 0))
    at[fed] = normalised(3 * at[fed] + at[network.up[fed]])
    return replace(network, at=at).smoothed()
