"""Rolled heights for subhexes, which agree with the parent's."""

import numpy as np
import shapely

from geohex.closeup.lines import Ways
from geohex.closeup.parent import Parent, numbers
from geohex.core.arrays import lookup
from geohex.core.dice import Dice
from geohex.core.noise import rough_noise
from geohex.core.units import EARTH_RADIUS_KM, M_PER_FT, Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import accumulate, waves
from geohex.geo.shapes import parts_of, points_at
from geohex.geo.sphere import distance_km

# How far inland, in hexes, the land takes to rise from each kind of shore.
_RISE_HEXES = {"tidal": 0.3, "good": 0.18, "moderate": 0.07, "difficult": 0.015}
_VALLEY_HEXES = 0.1
UNKNOWN_M = 15_000
"""A river whose hex is too far off to be read is put above this, so that it lowers no other."""


def blended(parent: Parent, at: Floats, values: Floats) -> Floats:
    """Return the near hexes' values, mixed smoothly by distance. NaN values take no part."""
    known = np.isfinite(values)
    if not known.any():
        return np.zeros(len(at))
    total, weights = np.zeros(len(at)), np.zeros(len(at))
    for centre, value in zip(
        parent.tiling.centres(parent.near["key"].to_numpy())[known], values[known], strict=True
    ):
        weight = (
            np.maximum(1 - (distance_km(at, centre) / parent.tiling.hex_km / 1.15) ** 2, 0) ** 2
            + 1e-9
        )
        total, weights = total + weight * value, weights + weight
    return total / weights


def rolled_detail(parent: Parent, grid: Grid, from_km: float, dice: Dice) -> Floats:
    """Return ridges and hollows, about -1 to 1, of all sizes from `from_km` down to a subhex."""
    octaves = max(int(np.log2(from_km / grid.tiling.hex_km)) + 1, 1)
    at = grid.centres * EARTH_RADIUS_KM / from_km
    purpose = f"relief {parent.tiling.hex_km:.6g}"
    ridges = 0.8 - 2 * np.abs(rough_noise(at, min(octaves, 3), dice, f"{purpose} ridges"))
    return 0.45 * ridges + 0.7 * rough_noise(at, octaves, dice, purpose, gain=0.58)


def roll_surface(
    parent: Parent, grid: Grid, ways: Ways, rivers: RiverNetwork, water_ft: float, dice: Dice
) -> tuple[Floats, Floats]:
    """Return each subhex's floor, which is the nearest water's height, and its rise above that."""
    near, at, hex_m = parent.near, grid.centres, parent.tiling.hex_km * 1000
    mean_ft = np.where(near["surface"] == "land", numbers(near["elev_ft"]), np.nan)
    range_ft = numbers(near["elev_max_ft"]) - numbers(near["elev_min_ft"])
    if np.isnan(mean_ft).all():
        capes_ft = numbers(parent.own("fringes").query("surface == 'land'")["elev_ft"])
        mean_ft = np.full(len(near), capes_ft.max(initial=water_ft))
        range_ft = mean_ft - water_ft
    free_ft = blended(parent, at, mean_ft) + (
        blended(parent, at, range_ft) + 20
    ) / 2 * rolled_detail(parent, grid, parent.tiling.hex_km / 2, dice)
    points = parent.in_metres(points_at(at, grid.tiling.crs))
    floor_ft, openness = (
        np.minimum(blended(parent, at, numbers(near["outlet_ft"])), free_ft),
        np.ones(len(grid)),
    )

    if len(rivers):
        segment, gap_m = _nearest(parent.in_metres(ways.rivers), points)
        openness = 1 - np.exp(-((gap_m / hex_m / _VALLEY_HEXES) ** 1.3))
        bed_ft = np.where(
            rivers.height_m[segment] < UNKNOWN_M, rivers.height_m[segment] / M_PER_FT, floor_ft
        )
        floor_ft = bed_ft + (floor_ft - bed_ft) * openness
    if len(ways.roads):
        # A road was laid over low ground, so the ground is made low along it.
        gap_m = _nearest(parent.in_metres(ways.roads), points)[1]
        openness = openness * (1 - 0.65 * np.exp(-((gap_m / hex_m / _VALLEY_HEXES) ** 1.3)))
    if not ways.water.is_empty:
        gap_m = _nearest(parent.in_metres(parts_of(np.array([ways.water.boundary]), 1)[0]), points)[
            1
        ]
        rise = blended(
            parent, at, near["coast_access"].map(_RISE_HEXES).to_numpy(float, na_value=np.nan)
        )
        inland = 1 - np.exp(-gap_m / hex_m / np.maximum(rise, min(_RISE_HEXES.values())))
        floor_ft, openness = water_ft + (floor_ft - water_ft) * inland, openness * inland
    # A smooth maximum, so that ground rolled below its own river still slopes.
    above_ft, softness_ft = free_ft - floor_ft, 0.1 * blended(parent, at, range_ft) + 5
    return floor_ft, openness * softness_ft * np.logaddexp(0, above_ft / softness_ft) + 0.5


def valleys(grid: Grid, flows_to: Ints) -> Floats:
    """Return how much of its rise each subhex keeps: all on a ridge, and less the more water passes."""
    (cells,) = accumulate(flows_to, np.ones(len(grid)))
    cut = np.minimum(np.sqrt((cells - 1) / grid.inside.sum()) * 2.5, 0.7)
    # A valley is wider than its stream.
    fall = 1 - min(12 / np.sqrt(grid.inside.sum()), 0.6)
    for _ in range(min(int(np.sqrt(grid.inside.sum()) / 4), 24)):
        cut = np.maximum(cut, fall * lookup(cut, grid.neighbours, 0).max(axis=1))
    return 1 - cut


def agree_with_parent(
    parent: Parent,
    grid: Grid,
    floor_ft: Floats,
    rise_ft: Floats,
    flows_to: Ints,
    is_own: Bools,
    is_fixed: Bools,
) -> Floats:
    """Return whole feet that never rise downstream, and whose mean over `is_own` is the benchmark.

    The middle of the hex takes most of the correction, so that its edges still meet its neighbours'.
    """
    centre = parent.tiling.centres(np.array([parent.key]))
    middle = 0.2 + np.maximum(
        1 - (distance_km(grid.centres, centre) / parent.tiling.hex_km / 0.6) ** 2, 0
    )
    order = [
        wave[(is_own & ~is_fixed)[wave]]
        for wave in reversed(list(waves(np.where(is_own, flows_to, -1))))
    ]
    order = [wave for wave in order if len(wave)]

    def heights(stretch: float) -> Floats:
        height_ft = floor_ft + np.where(is_fixed, 0, rise_ft * np.exp(stretch * middle * is_own))
        for wave in order:
            height_ft[wave] = np.maximum(
                height_ft[wave], height_ft[flows_to[wave]] + rise_ft[wave] * 0.01
            )
        return height_ft

    if parent.hex["surface"] != "land" or not is_own.any():
        return np.round(heights(0))
    target_ft, low, high = float(parent.hex["elev_ft"]), -12.0, 6.0
    for _ in range(18):
        stretch = (low + high) / 2
        low, high = (
            (stretch, high) if heights(stretch)[is_own].mean() < target_ft else (low, stretch)
        )
    height_ft = heights(low)
    if (excess_ft := height_ft[is_own].mean() - target_ft) > 0.5:
        # The rivers alone stand too high. Press all the ground down towards its lowest water.
        base_ft = min(
            height_ft[is_own].min(),
            target_ft,
            height_ft[flows_to[is_own & (flows_to >= 0)]].min(initial=np.inf),
        )
        height_ft[is_own] = base_ft + (height_ft[is_own] - base_ft) * (target_ft - base_ft) / (
            target_ft + excess_ft - base_ft
        )
    else:
        height_ft[is_own] -= min(excess_ft, 0)
    return np.round(height_ft)


def _nearest(lines: Shapes, points: Shapes) -> tuple[Ints, Floats]:
    """Return for each point the first vertex of the nearest segment, and the distance."""
    xy, line = shapely.get_coordinates(lines, return_index=True)
    starts = np.flatnonzero(line[:-1] == line[1:])
    tree = shapely.STRtree(shapely.linestrings(np.stack([xy[starts], xy[starts + 1]], axis=1)))
    (_, segment), gap = tree.query_nearest(points, return_distance=True, all_matches=False)
    return starts[segment], gap
