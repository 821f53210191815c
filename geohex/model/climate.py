"""The one climate, month by month, and what follows from it alone."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.units import Bools, Floats, Ints, Texts
from geohex.geo.raster import Raster

LAPSE_C_PER_M = 0.006
_THIRST_MM_PER_C = 58.93 / 12
"""What can evaporate in a month, for each degree from 0 to 30 °C (Holdridge 1967)."""
_SOIL_MM = 100
_MELT_MM_PER_C = 60


@dataclass(frozen=True)
class Climate:
    """Arrays shaped (places, 12), from January: the mean temperature and the month's rain and snow."""

    temp_c: Floats
    rain_mm: Floats

    def __getitem__(self, rows: Any) -> "Climate":
        return Climate(self.temp_c[rows], self.rain_mm[rows])

    def raised(self, rise_m: Floats) -> "Climate":
        """Return the climate of ground that is so much higher."""
        return replace(self, temp_c=self.temp_c - LAPSE_C_PER_M * rise_m[:, None])

    @cached_property
    def coldest_c(self) -> Floats:
        return self.temp_c.min(axis=1)

    @cached_property
    def warmest_c(self) -> Floats:
        return self.temp_c.max(axis=1)

    @cached_property
    def year_mm(self) -> Floats:
        return self.rain_mm.sum(axis=1)

    @cached_property
    def thirst_mm(self) -> Floats:
        """What could evaporate in each month."""
        return _THIRST_MM_PER_C * np.clip(self.temp_c, 0, 30)

    @cached_property
    def moisture(self) -> Floats:
        """The year's rain over what could evaporate: under 0.25 is desert, and over 1 humid."""
        return self.year_mm / np.maximum(self.thirst_mm.sum(axis=1), 1)

    @cached_property
    def is_summer(self) -> Bools:
        """The warmer half of the year."""
        april_on = (np.arange(12) >= 3) & (np.arange(12) < 9)
        is_northern = self.temp_c[:, april_on].sum(axis=1) >= self.temp_c[:, ~april_on].sum(axis=1)
        return april_on == is_northern[:, None]

    @cached_property
    def has_dry_summer(self) -> Bools:
        """As Köppen has it: a summer month under 40 mm, and under a third of the wettest in winter."""
        driest = np.where(self.is_summer, self.rain_mm, np.inf).min(axis=1)
        return (driest < 40) & (3 * driest < np.where(self.is_summer, 0, self.rain_mm).max(axis=1))

    @cached_property
    def water_balance(self) -> tuple[Floats, Floats, Floats]:
        """Return the mm of snow that lie, of water that plants get, and that run off, in each month."""
        snow_mm, soil_mm = np.zeros((2, len(self.temp_c)))
        lying, drunk, shed = np.zeros((3, 12, len(self.temp_c)))
        for month in np.tile(np.arange(12), 2):  # The first year fills the soil and lays the snow.
            temp_c, rain_mm = self.temp_c[:, month], self.rain_mm[:, month]
            snowfall = rain_mm * np.clip((2 - temp_c) / 4, 0, 1)
            melt = np.minimum(snow_mm + snowfall, _MELT_MM_PER_C * np.maximum(temp_c + 1, 0))
            snow_mm = lying[month] = snow_mm + snowfall - melt
            water = soil_mm + rain_mm - snowfall + melt
            drunk[month] = np.minimum(water, self.thirst_mm[:, month])
            shed[month] = np.maximum(water - drunk[month] - _SOIL_MM, 0)
            soil_mm = water - drunk[month] - shed[month]
        return lying.T, drunk.T, shed.T

    @cached_property
    def streamflow_mm(self) -> Floats:
        """What reaches the streams: the runoff, and some of any rain, the more the wetter the month."""
        wetness = np.minimum(self.rain_mm / np.maximum(self.thirst_mm, 1), 1.5)
        return self.water_balance[2] + 0.1 * self.rain_mm * wetness**2 * (self.temp_c > 0)

    def koppen(self) -> Texts:
        """Return the Köppen–Geiger class, by the limits of Peel, Finlayson and McMahon (2007)."""
        rain, year, is_summer = self.rain_mm, self.year_mm, self.is_summer
        mean_c, in_summer = self.temp_c.mean(axis=1), (rain * is_summer).sum(axis=1)
        limit = 10 * (
            2 * mean_c + np.select([in_summer >= 0.7 * year, in_summer > 0.3 * year], [28, 14])
        )
        driest = rain.min(axis=1)
        tropical = _first({"Af": driest >= 60, "Am": driest >= 100 - year / 25}, "Aw")
        arid = _first({"BW": year < limit / 2}, "BS") + _first({"h": mean_c >= 18}, "k")
        has_dry_winter = 10 * np.where(is_summer, np.inf, rain).min(axis=1) < (
            rain * is_summer
        ).max(axis=1)
        summers = {
            "a": self.warmest_c >= 22,
            "b": (self.temp_c > 10).sum(axis=1) >= 4,
            "d": self.coldest_c < -38,
        }
        seasonal = (
            _first({"C": self.coldest_c > 0}, "D")
            + _first({"s": self.has_dry_summer & (2 * in_summer < year), "w": has_dry_winter}, "f")
            + _first(summers, "c")
        )
        polar = _first({"ET": self.warmest_c > 0}, "EF")
        fits = [self.warmest_c < 10, year < limit, self.coldest_c >= 18]
        return np.select(fits, [polar, arid, tropical], seasonal)


@dataclass(frozen=True)
class ClimateMap:
    """Rasters whose values are shaped (rows, columns, 12)."""

    temp_c: Raster
    """Of the air, reduced to sea level."""
    rain_mm: Raster
    sea_c: Raster
    """Of the sea's surface."""
    floods: Raster | None = None
    """Two bands: the months of high and low water, from 0, of rivers that are fed from afar; or -1."""

    def at(self, lon: Floats, lat: Floats, height_m: Floats) -> Climate:
        """Return the climate at each position, so far above the sea."""
        here = Climate(self.temp_c.smooth(lon, lat), self.rain_mm.smooth(lon, lat)).raised(height_m)
        # Kept to the digits that an atlas stores, so that a class agrees with them. Adding 0 mends -0.
        return Climate(np.round(here.temp_c + 1e-7, 1) + 0.0, np.round(here.rain_mm + 1e-7))

    def warmed(self, by_c: float) -> "ClimateMap":
        """Return the climate of a warmer age."""
        air, sea = (replace(r, values=r.values + by_c) for r in (self.temp_c, self.sea_c))
        return replace(self, temp_c=air, sea_c=sea)


def modelled_climate(lat: Floats, inland_km: Floats) -> Climate:
    """Return the climate at sea level that the Earth has, on the whole, so far from pole and sea."""
    away = np.abs(lat)[:, None]
    inland = 1 - np.exp(-inland_km[:, None] / 700)
    # 1 at the height of the local summer, and -1 in the depth of winter.
    season = np.cos((np.arange(12) - 6.2) * np.pi / 6) * np.where(lat < 0, -1, 1)[:, None]
    mean_c = np.interp(away, [0, 15, 30, 45, 60, 75, 90], [27, 26.5, 21, 12, 3, -10, -19])
    swing_c = np.interp(away, [0, 15, 30, 45, 60, 90], [0.5, 2, 6, 8, 9.5, 14]) * (1 + 0.9 * inland)
    # The belts of rain follow the sun: the equator's storms, the dry belt, the westerlies.
    belt = np.abs(away - 7 * season)
    rain_mm = np.interp(
        belt, [0, 7, 15, 22, 30, 38, 48, 62, 90], [270, 200, 50, 10, 14, 70, 95, 70, 15]
    )
    return Climate(mean_c + swing_c * season, rain_mm * (1 - 0.62 * inland))


def extremes_c(hexes: pd.DataFrame) -> Floats:
    """Return the mean of each hex's coldest month, and of its warmest."""
    return hexes[["temp_coldest_c", "temp_warmest_c"]].to_numpy(float, na_value=np.nan).T


def lists_month(lists: pd.Series, month: Ints | int) -> Bools:
    """Return which of the lists, as `month_lists` writes them, hold a month from 1 to 12."""
    codes, texts = pd.factorize(lists)
    held = [[str(m) in str(text).split(",") for m in range(13)] for text in [*texts, ""]]
    return np.array(held)[codes, month]


def month_lists(months: Bools) -> Texts:
    """Return each row's months as "1,2,12", or None if it has none."""
    bits, row = np.unique(months @ (1 << np.arange(12)), return_inverse=True)
    texts = [
        ",".join(str(m + 1) for m in range(12) if held >> m & 1) or None for held in bits.tolist()
    ]
    return np.array(texts, object)[row]


def months_around(month: Ints) -> Bools:
    """Return each month, from 0, with the ones before and after it. For -1, none."""
    return ((np.arange(12) - month[:, None] + 1) % 12 < 3) & (month[:, None] >= 0)


def high_and_low(flow: Floats) -> tuple[Ints, Ints]:
    """Return the months, from 0, of a stream's highest and lowest water. -1 if it hardly changes."""
    flow = flow + 0.6 * np.roll(flow, 1, axis=1) + 0.3 * np.roll(flow, 2, axis=1)
    varies = flow.max(axis=1) > 1.5 * flow.min(axis=1) + 1e-6
    # Of several dry months, the stream is lowest well into the drought.
    drought = flow + 0.5 * np.roll(flow, 1, axis=1) + 0.25 * np.roll(flow, 2, axis=1)
    return np.where(varies, flow.argmax(axis=1), -1), np.where(varies, drought.argmin(axis=1), -1)


def _first(fits: dict[str, Bools], otherwise: str) -> Texts:
    return np.array([*fits, otherwise], object)[
        np.select(list(fits.values()), range(len(fits)), -1)
    ]
