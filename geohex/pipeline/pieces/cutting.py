"""Cutting a map into compact pieces. The cut depends on the map alone, never on the workers."""

import numpy as np

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Floats, Ints
from geohex.geo.grids.grid import cover, hex_area_km2, widened
from geohex.geo.sphere import to_lonlat, wrap_lon
from geohex.geo.window import Window
from geohex.pipeline.plan import Plan
from geohex.sources.earth.load import land_heights_m
from geohex.sources.regions import find_region

PIECE_HEXES = 5000
"""The land hexes of a piece. More need more memory, and fewer spend more time on their margins."""
_SEA_WEIGHT = 0.25
"""What a hex of sea costs, against one of land."""
_DEM_WEIGHT = 2.5
"""What any hex costs under a DEM, whose pixels must all be in memory while they are routed."""
_SAMPLES = 20_000
_MARGIN_HEXES = 14
"""The usual one. It only guides the cut."""


def is_one_piece(hexes: float) -> bool:
    return hexes < 2.4 * PIECE_HEXES


def cut_map(plan: Plan) -> list[Ints]:
    """Return the sorted keys of each piece of a map of the Earth."""
    keys, rules = plan.keys, plan.rules.qhexes
    if is_one_piece(len(keys) * (_DEM_WEIGHT if plan.options.dem else 1)):
        return [keys]
    (lon, lat), step = to_lonlat(plan.tiling.centres(keys)), -(-len(keys) // _SAMPLES)
    is_land = np.isfinite(land_heights_m(lon[::step], lat[::step])).repeat(step)[: len(keys)]
    weight = np.where(is_land, 1, _SEA_WEIGHT).clip(_DEM_WEIGHT if plan.options.dem else 0)
    # Qhexes do not keep to hexes, so all that have them are built together.
    square_miles = is_land.sum() * hex_area_km2(plan.tiling) / KM_PER_MILE**2
    has_qhexes = square_miles < 1.2 * rules.max_square_miles and rules.fit(plan.tiling.hex_km)
    if is_one_piece(weight.sum()) or (has_qhexes and not plan.options.qhexes):
        return [keys]
    province = province_keys(plan)
    others = np.flatnonzero(~np.isin(keys, province))
    count = int(np.ceil(weight[others].sum() / PIECE_HEXES))
    at = np.round([wrap_lon(lon, Window.around(lon, lat, 0).west + 180), lat], 6)
    margin_deg = _MARGIN_HEXES * plan.tiling.hex_km / KM_PER_DEGREE
    pieces = [keys[np.sort(part)] for part in _parted(others, at, weight, count, margin_deg)]
    # Those with least sea take longest. Done first, they leave no worker waiting at the end.
    return [piece for piece in (province, *sorted(pieces, key=len)) if len(piece)]


def province_keys(plan: Plan) -> Ints:
    """Return the hexes in and round the province of the option `qhexes`."""
    if not plan.options.qhexes:
        return plan.keys[:0]
    keys = cover(plan.tiling, find_region(plan.options.qhexes).shape)
    return np.intersect1d(widened(plan.tiling, keys, 3), plan.keys)


def _parted(hexes: Ints, at: Floats, weight: Floats, count: int, margin_deg: float) -> list[Ints]:
    """Return `count` parts of equal weight. `at` holds the longitudes and the latitudes.

    Cuts follow meridians and parallels, as the windows of the bundled data do. Each is made where
    its margins, which are built twice, cost least.
    """
    if count <= 1:
        return [hexes]
    shares, cuts, lat = (
        np.unique(np.linspace(1, count - 1, 15).round().astype(int)),
        [],
        at[1, hexes],
    )
    # A window that holds a pole holds all longitudes, so the cap is cut off first.
    has_cap = np.abs(lat).max() + margin_deg > 88 and np.ptp(lat) > 30
    for axis in (1,) if has_cap else (0, 1):
        order = hexes[np.argsort(at[axis, hexes], kind="stable")]
        along, cost = at[axis, order], weight[order]
        scale = 1 if axis else np.cos(np.radians(at[1, order]))
        places = np.searchsorted(np.cumsum(cost), cost.sum() * shares / count)
        for share, place in zip(shares.tolist(), places, strict=True):
            in_margins = cost[np.abs(along - along[place]) * scale < margin_deg].sum()
            # An even cut does more of the work than one that only takes off an end.
            cuts.append((in_margins / np.sqrt(share * (count - share)), share, order, place))
    _, share, order, place = min(cuts, key=lambda cut: cut[0])
    return [
        *_parted(order[:place], at, weight, share, margin_deg),
        *_parted(order[place:], at, weight, count - share, margin_deg),
    ]
