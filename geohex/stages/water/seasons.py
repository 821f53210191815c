"""What the climate does to each hex through the year: ice, snow, floods, droughts and growth."""

from dataclasses import dataclass, replace

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import Bools
from geohex.geo.sphere import to_lonlat
from geohex.model.climate import Climate, ClimateMap, high_and_low, months_around
from geohex.model.rules import Rules
from geohex.model.rules.climate import ClimateRules
from geohex.stages.land.result import Land
from geohex.stages.land.surface import SEA
from geohex.stages.water.coast_access import SEASHORE, Shores
from geohex.stages.water.drainage import Drainage, Streams, river_points

_OPEN_SEA_C, _COLDER_PER_C = 0.5, 2.5
"""For each degree that the sea is above the first, the air must be so much colder to freeze it."""


@dataclass(frozen=True)
class Seasons:
    """Masks shaped (hexes, 12), from January."""

    frozen: Bools
    snow: Bools
    high_water: Bools
    low_water: Bools
    growing: Bools


def with_wadis(streams: Streams, climate: Climate, rules: Rules) -> Streams:
    """Return the streams, with each small one a wadi if its hex is a desert, unless mountains feed it."""
    is_local = river_points(streams.drained_km2, rules.rivers) <= rules.climate.local_stream_points
    is_fed = lookup(streams.network.wet_share, streams.outlet, 0) >= 0.5
    is_dry = (climate.moisture < rules.climate.wadi_moisture) & ~is_fed
    return replace(streams, is_wadi=np.where(is_local, is_dry, streams.is_wadi))


def reckon_seasons(
    land: Land, drainage: Drainage, shores: Shores, source: ClimateMap, rules: ClimateRules
) -> Seasons:
    """Return the months of each."""
    climate, is_land = land.climate, land.surface.is_land[:, None]
    lon, lat = to_lonlat(land.grid.centres)
    snow_mm, drunk_mm, _ = climate.water_balance

    # Rivers and lakes freeze and thaw some weeks after the air.
    fresh_ice = (2 * climate.temp_c + np.roll(climate.temp_c, 1, axis=1)) / 3 <= rules.fresh_ice_c
    warmth_c = np.maximum(source.sea_c.smooth(lon, lat) - _OPEN_SEA_C, 0)
    freezes_c = np.maximum(rules.sea_ice_c - _COLDER_PER_C * warmth_c, rules.pack_ice_c)
    sea_ice = source.temp_c.smooth(lon, lat) <= freezes_c
    by_sea = (land.surface.kind == SEA) | (shores.kind == SEASHORE)

    high, low = high_and_low(climate.streamflow_mm)
    if source.floods and len(drainage.network):
        afar = source.floods.nearest(*to_lonlat(drainage.network.at[drainage.outlet]))
        is_large = (
            (drainage.points > rules.local_stream_points) & ~drainage.is_wadi & (afar[:, 0] >= 0)
        )
        high, low = np.where(is_large, afar.T, [high, low])
    high_water = months_around(high) & is_land

    is_watered = (drainage.points >= rules.watering_points) & ~drainage.is_wadi
    is_moist = (drunk_mm >= rules.growing_moisture * climate.thirst_mm) | is_watered[:, None]
    return Seasons(
        frozen=np.where(by_sea[:, None], sea_ice, fresh_ice),
        snow=(snow_mm >= rules.snow_mm) & is_land,
        high_water=high_water,
        low_water=months_around(low) & is_land & ~high_water,
        growing=(climate.temp_c >= rules.growing_c) & is_moist & is_land,
    )
