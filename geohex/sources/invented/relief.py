"""Believable relief inside a coast: ranges are raised, and rivers carve them, and a few basins sink."""

from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage

from geohex.core.dice import Dice
from geohex.core.noise import rough_noise
from geohex.core.progress import Progress
from geohex.core.units import Bools, Floats
from geohex.geo.hydrology.routing import drain
from geohex.geo.hydrology.trees import accumulate, waves
from geohex.geo.raster import Raster
from geohex.twisty import Roll, twist_edge

# For each pass, the land's length in pixels and the rounds of carving. Coarse passes are cheap.
_STAGES = (130, 8), (260, 4), (520, 3)
_KM2_PER_BASIN, _MOST_BASINS = 35_000, 16
_BASIN_RADIUS_KM = 8, 20
_BASIN_DEPTH_M = 30


def raise_relief(
    land: shapely.Geometry, crs: str, roll: Roll, dice: Dice, progress: Progress
) -> Raster:
    """Return heights in metres for land centred on (0, 0), with a sea floor round it."""
    size_m = 2 * max(land.bounds[2:])
    half_m = (
        np.ceil((np.array(land.bounds[2:]) + 0.08 * size_m + 30_000) / size_m * 130) * size_m / 130
    )
    ranges = _roll_ranges(land, size_m, roll)
    height = None
    for stage, (pixels, rounds) in enumerate(_STAGES):
        progress("Carving valleys", stage**2 / 6)
        pixel = size_m / pixels
        columns, rows = np.round(2 * half_m / pixel).astype(int)
        frame = Raster(np.empty((rows, columns)), -half_m[0], half_m[1], pixel, crs)
        at = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) + 0.5) / pixels
        is_land = _frayed(frame.burn([land]), at, pixels, dice)
        uplift = _uplift(frame, is_land, ranges, at, size_m, dice)
        grain = np.exp(0.5 * rough_noise(at * pixels / 5, 3, dice, "rock"))
        if height is None:
            height = ndimage.distance_transform_edt(is_land) * uplift * grain
        else:
            height = ndimage.zoom(height, 2, order=1, grid_mode=True, mode="nearest") * grain**0.25
        for _ in range(rounds):
            height = _carved(np.where(is_land, height, 0), is_land, uplift * grain, 520 / pixels)
    assert height is not None
    peak_m = np.interp(size_m / 1000, [30, 300, 1000, 4000], [700, 1900, 3300, 5500]) * (
        0.7 + roll(6) / 10
    )
    land_m = 1 + ndimage.gaussian_filter(height, 0.6) * peak_m / np.percentile(
        height[is_land], 99.99
    )
    land_m = _with_basins(land_m, is_land, frame.pixel / 1000, dice)
    sea_m = -1 - 3000 * np.tanh(ndimage.distance_transform_edt(~is_land) / 90) ** 1.5
    return replace(frame, values=np.where(is_land, land_m, sea_m))


def _with_basins(land_m: Floats, is_land: Bools, pixel_km: float, dice: Dice) -> Floats:
    """Return the land with hollows sunk in its valleys. The climate makes each a lake or a salt pan."""
    land_m, inland = land_m.copy(), ndimage.distance_transform_edt(is_land)
    at = np.moveaxis(np.indices(land_m.shape), 0, -1)
    count = min(round(is_land.sum() * pixel_km**2 / _KM2_PER_BASIN), _MOST_BASINS)
    for number in range(count):
        size, place = dice.uniform("basin", np.array([number]), np.arange(2))
        radius = max(np.interp(size, [0, 1], _BASIN_RADIUS_KM) / pixel_km, 4)
        lowest_m = ndimage.minimum_filter(land_m, int(4 * radius))
        sites = np.argwhere((inland > 3 * radius) & (lowest_m > _BASIN_DEPTH_M + 2))
        if not len(sites):
            continue
        # Of the places that stand high enough, the more level half.
        sites = sites[np.argsort((land_m - lowest_m)[*sites.T], kind="stable")]
        site = sites[int(place * len(sites) / 2)]
        out = np.linalg.norm(at - site, axis=-1) / radius
        near = out < 3
        ragged = out[near] * np.exp(
            0.6 * rough_noise(at[near] / radius / 1.5, 3, dice, "basin shore")
        )
        sunk = np.clip((1.5 - np.maximum(ragged, out[near] - 0.5)) / 0.7, 0, 1)
        land_m[near] += sunk * (lowest_m[*site] - _BASIN_DEPTH_M - land_m[near])
        inland[near] = 0
    return land_m


def _frayed(is_land: Bools, at: Floats, pixels: int, dice: Dice) -> Bools:
    """Return the land with some of its shores drowned into firths and skerries."""
    inland = (
        ndimage.distance_transform_edt(is_land) - ndimage.distance_transform_edt(~is_land)
    ) / pixels
    ruggedness = 0.007 + 0.022 * np.maximum(rough_noise(at * 3, 1, dice, "rugged"), 0)
    return ndimage.binary_fill_holes(
        inland + ruggedness * rough_noise(at * 22, 4, dice, "shore", gain=0.6) > 0
    )


def _roll_ranges(land: shapely.Geometry, size_m: float, roll: Roll) -> list[shapely.Geometry]:
    """Return twisted ridge lines that run roughly one way, as folds do."""
    ranges: list[shapely.Geometry] = []
    grain = 15 * roll(12)
    while len(ranges) < 2 + min(size_m // 700_000, 3):
        middle = (np.array([roll(100), roll(100)]) / 100 - 0.5) * size_m
        if shapely.contains_xy(land, *middle):
            bearing = np.radians(grain + 12 * (roll(7) - 4))
            reach = np.array([np.sin(bearing), np.cos(bearing)]) * size_m * (2 + roll(4)) / 20
            ridge = twist_edge(shapely.LineString([middle - reach, middle, middle + reach]), roll)
            ranges.append(ridge.buffer(size_m / 100))
    return ranges


def _uplift(
    frame: Raster,
    is_land: Bools,
    ranges: list[shapely.Geometry],
    at: Floats,
    size_m: float,
    dice: Dice,
) -> Floats:
    """Return how fast the land rises: 1 in a range, a tenth in hill country, next to nothing on a plain."""
    from_range = ndimage.distance_transform_edt(~frame.burn(ranges)) * frame.pixel / size_m
    inland = ndimage.distance_transform_edt(is_land) * frame.pixel / size_m
    width = 0.045 * np.exp(0.6 * rough_noise(at * 7, 3, dice, "width"))
    hills = np.maximum(rough_noise(at * 4, 3, dice, "hills") + 0.2, 0) ** 2
    return (
        0.02
        + 0.22 * hills
        + np.exp(-((from_range / width) ** 1.5)) * (0.5 + 0.5 * np.tanh(inland * 30))
    )


def _carved(height: Floats, is_land: Bools, uplift: Floats, step: float) -> Floats:
    """Return the heights at which erosion balances uplift along the present courses.

    By the stream power law, slope is uplift over about the square root of the area drained.
    """
    down = drain(height, (np.full(len(height), step), step), ~is_land).down
    (area,) = accumulate(down, np.full(len(down), step**2))
    row, column = np.divmod(np.arange(height.size), height.shape[1])
    rise = (
        uplift.ravel()
        * step
        * np.hypot(row - row[down], column - column[down])
        / (area + 2) ** 0.42
    )
    above = np.zeros(len(down))
    for wave in reversed(list(waves(down))):
        above[wave] = above[down[wave]] + rise[wave]
    return above.reshape(height.shape)
