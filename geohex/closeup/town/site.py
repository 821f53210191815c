"""The water, roads and slope round a place, as a close-up of its hex has them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import shapely

from geohex.closeup.lines import detail_ways
from geohex.closeup.parent import Parent, numbers, water_of
from geohex.closeup.plots import M_PER_YD, Site
from geohex.closeup.town.layout import Town
from geohex.closeup.town.plane import heart, spots, xy
from geohex.core.noise import rough_noise
from geohex.core.units import Floats

_HILLS_FT = {"flat": 8, "undulating": 25, "hilly": 80, "mountainous": 160}
"""How far the ground strays from its general slope, by the hex's ruggedness."""
_HILL_M = 900


def site_round(parent: Parent, at: shapely.Point, reach_m: float) -> tuple[Site, pd.DataFrame]:
    """Return the site within reach of a point on the map, and the atlas's row for each of its rivers."""
    subhex_m = parent.tiling.finer().finer().hex_km * 1000
    around = at.buffer(reach_m / parent.unit_m.min())
    ways = detail_ways(parent, water_of(parent), around, subhex_m, None)
    is_near = shapely.intersects(around, ways.rivers) & ~ways.river_rows["is_wadi"].fillna(
        False
    ).to_numpy(bool)
    rows, shown = ways.river_rows[is_near], parent.in_metres(around)
    site = Site(
        shown,
        shapely.envelope(shown),
        subhex_m,
        parent.in_metres(ways.water & around),
        parent.in_metres(ways.rivers[is_near]),
        numbers(rows["width_yd"]) * M_PER_YD,
        ~rows["navigation"].fillna("none").isin(["none"]).to_numpy(bool),
        parent.in_metres(ways.roads),
        shapely.Polygon(),
    )
    return site, rows


def heights_of(town: Town, parent: Parent) -> Callable[[np.ndarray], Floats]:
    """Return the height in feet at spots of the site.

    The land tilts as the atlas's hexes do, and falls to its water. The rest is rolled.
    """
    land = parent.near[parent.near["surface"] == "land"]
    centres = spots(shapely.centroid(parent.in_metres(land["polygon"].to_numpy()))) - town.market_at
    is_near = abs(centres) < 1.6 * parent.tiling.hex_km * 1000
    terms = np.column_stack([xy(centres), np.ones(len(centres))])[is_near]
    tilt = (
        np.linalg.lstsq(terms, numbers(land["elev_ft"])[is_near])[0][:2]
        if len(terms) > 3
        else np.zeros(2)
    )
    hills_ft = _HILLS_FT.get(str(parent.hex["ruggedness"]), 25)
    water = town.on_site(shapely.union_all([town.water, *town.brooks])).simplify(town.block_m / 4)
    has_sea = not town.standing_water.is_empty and str(parent.hex["shore"]) != "lake"
    low_ft, mean_ft = np.nan_to_num(numbers(parent.hex[["elev_min_ft", "elev_ft"]]))
    base_ft = 0 if has_sea else mean_ft - 2 * hills_ft if water.is_empty else low_ft
    knoll = None if town.citadel.is_empty else heart(town.on_site(town.citadel))

    def height_ft(at: np.ndarray) -> Floats:
        rise = 2 * hills_ft + xy(at - town.market_at) @ tilt
        rise = rise + hills_ft * rough_noise(xy(at) / _HILL_M, 2, town.dice, "town hills")
        if knoll:
            rise += (25 + hills_ft / 2) * np.exp(-((abs(at - knoll[0]) / knoll[1] / 2) ** 2))
        if not water.is_empty:
            rise = np.maximum(rise, 3) * np.tanh(
                shapely.distance(water, shapely.points(xy(at))) / 450
            )
        return base_ft + rise

    return height_ft
