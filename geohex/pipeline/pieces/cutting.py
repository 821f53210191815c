"""Cutting a map into compact pieces. The cut depends on the map alone, never on the workers."""

import numpy as np

from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.geo.grids.grid import cover, hex_area_km2, widened
from geohex.geo.sphere import to_lonlat
from geohex.pipeline.plan import Plan
from geohex.sources.earth.load import land_heights_m
from geohex.sources.regions import find_region

PIECE_HEXES = 6000
"""The land hexes of a piece. More need more memory, and fewer spend more time on their margins."""
_SEA_WEIGHT = 0.2
"""What a hex of sea costs, against one of land."""
_SAMPLES = 20_000


def is_one_piece(hexes: float) -> bool:
    return hexes < 2 * PIECE_HEXES


def cut_map(plan: Plan) -> list[Ints]:
    """Return the sorted keys of each piece of a map of the Earth."""
    keys, rules = plan.keys, plan.rules.qhexes
    if is_one_piece(len(keys)):
        return [keys]
    centres, step = plan.tiling.centres(keys), -(-len(keys) // _SAMPLES)
    is_land = np.isfinite(land_heights_m(*to_lonlat(centres[::step]))).repeat(step)[: len(keys)]
    weight = np.where(is_land, 1, _SEA_WEIGHT)
    # Qhexes do not keep to hexes, so all that have them are built together.
    square_miles = is_land.sum() * hex_area_km2(plan.tiling) / KM_PER_MILE**2
    has_qhexes = square_miles < 1.2 * rules.max_square_miles and rules.fit(plan.tiling.hex_km)
    if is_one_piece(weight.sum()) or (has_qhexes and not plan.options.qhexes):
        return [keys]
    province = province_keys(plan)
    others = np.flatnonzero(~np.isin(keys, province))
    count = int(np.ceil(weight[others].sum() / PIECE_HEXES))
    pieces = [keys[np.sort(part)] for part in _halved(others, centres, weight, count)]
    return [piece for piece in (province, *pieces) if len(piece)]


def province_keys(plan: Plan) -> Ints:
    """Return the hexes in and round the province of the option `qhexes`."""
    if not plan.options.qhexes:
        return plan.keys[:0]
    keys = cover(plan.tiling, find_region(plan.options.qhexes).shape)
    return np.intersect1d(widened(plan.tiling, keys, 3), plan.keys)


def _halved(hexes: Ints, centres: Floats, weight: Floats, count: int) -> list[Ints]:
    """Return `count` parts of equal weight, by cutting again and again across the longest way."""
    if count <= 1:
        return [hexes]
    longest = np.linalg.eigh(np.cov(centres[hexes].T)).eigenvectors[:, -1]
    longest = np.round(longest * np.sign(longest[np.abs(longest).argmax()]), 3)
    hexes = hexes[np.argsort(centres[hexes] @ longest, kind="stable")]
    total, half = np.cumsum(weight[hexes]), count // 2
    middle = np.searchsorted(total, total[-1] * half / count)
    return [
        *_halved(hexes[:middle], centres, weight, half),
        *_halved(hexes[middle:], centres, weight, count - half),
    ]
