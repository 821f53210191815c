"""How well the land shelters an anchorage, from the fetch of the wind in each direction."""

import numpy as np
import shapely

from geohex.core.arrays import count_off, largest_in_group, lookup
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.matching import pairs_within
from geohex.geo.shapes import points_at
from geohex.geo.sphere import distance_km, normalised
from geohex.model.rules.model import ShoreRules
from geohex.stages.land.surface import Surface
from geohex.stages.water.waterline import Waterline

COMPASS_POINTS = 16
_OFFING_KM = 0.5
"""How far from the waterline a ship anchors."""
_PIECE_KM = 3
_ANCHORAGES_ACROSS_A_HEX = 10


def find_shelter(
    grid: Grid, surface: Surface, waterline: Waterline, wanted: Bools, rules: ShoreRules
) -> Ints:
    """Return for each wanted hex the index into `SHELTERS` of its best anchorage, and -1 elsewhere."""
    start, end, shore_hex = _in_pieces(waterline)
    mine = lookup(wanted, shore_hex, False)
    at, hexes = _anchorages(grid, surface, start[mine], end[mine], shore_hex[mine])
    fewest = np.full(len(grid), COMPASS_POINTS)
    np.minimum.at(fewest, hexes, open_points(at, start, end, rules.fetch_miles * KM_PER_MILE))
    return np.where(wanted, np.searchsorted(rules.open_points, fewest), -1)


def open_points(at: Floats, start: Floats, end: Floats, fetch_km: float) -> Ints:
    """Count for each anchorage the compass points in which no piece of shore lies within the fetch."""
    ship, piece, _ = pairs_within(at, normalised(start + end), fetch_km)
    east = normalised(np.cross([1e-9, 0, 1], at))
    plane = (np.cross(at, east) + 1j * east)[ship]
    first, last = ((plane * ends[piece]).sum(axis=1) for ends in (start, end))
    bearing, turn = (
        np.round(np.angle(z) * COMPASS_POINTS / (2 * np.pi), 6) for z in (first, last / first)
    )
    low, high = np.ceil(bearing + np.minimum(turn, 0)), np.floor(bearing + np.maximum(turn, 0))
    pair, step = count_off((high - low + 1).astype(np.intp))
    is_open = np.ones((len(at), COMPASS_POINTS), bool)
    is_open[ship[pair], (low[pair].astype(np.intp) + step) % COMPASS_POINTS] = False
    return is_open.sum(axis=1)


def _in_pieces(waterline: Waterline) -> tuple[Floats, Floats, Ints]:
    """Return the ends and the shore hex of the waterline's segments, with the long ones cut up."""
    counts = np.ceil(distance_km(waterline.start, waterline.end) / _PIECE_KM).astype(np.intp)
    segment, place = count_off(counts)
    start, step = waterline.start[segment], (waterline.end - waterline.start)[segment]
    step /= counts[segment, None]
    start += place[:, None] * step
    return normalised(start), normalised(start + step), waterline.shore_hex[segment]


def _anchorages(
    grid: Grid, surface: Surface, start: Floats, end: Floats, shore_hex: Ints
) -> tuple[Floats, Ints]:
    """Return spots in the sea a little off the shore, evenly spaced, and the hex that each serves."""
    middle = normalised(start + end)
    apart_km = grid.tiling.hex_km / _ANCHORAGES_ACROSS_A_HEX
    cube = np.floor(middle * EARTH_RADIUS_KM / apart_km).astype(np.int64)
    cubes, group = np.unique(np.column_stack([cube, shore_hex]), axis=0, return_inverse=True)
    chosen = largest_in_group(group.ravel(), np.round(distance_km(start, end), 6), len(cubes))
    offing = normalised(np.cross(start[chosen], end[chosen])) * _OFFING_KM / EARTH_RADIUS_KM
    at = normalised(np.concatenate([middle[chosen] + offing, middle[chosen] - offing]))
    hexes = grid.locate(at)
    is_sea = (lookup(surface.sea_fraction, hexes, 0) > 0) & ~surface.is_dry(grid, at, hexes)
    doubtful = np.flatnonzero(is_sea & (surface.lake[hexes] >= 0))
    lakes = shapely.STRtree(surface.lake_parts.piece)
    is_sea[doubtful[lakes.query(points_at(at[doubtful], grid.tiling.crs), "within")[0]]] = False
    return at[is_sea], np.tile(shore_hex[chosen], 2)[is_sea]
