"""A hex's weather, worked out a year at a time from noise that drifts over the globe.

The noise depends only on place and date, so neighbours share their weather and it lasts for days.
Each month is then fitted to the climate, and good and bad years cancel out over any ten.
"""

from dataclasses import dataclass, field

import numpy as np

from geohex.core.noise import smooth_noise
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, Floats, Ints
from geohex.play.campaign.calendar import first_of, months_of
from geohex.play.session import Session
from geohex.play.weather.usual import CM_PER_MM, usual

_DRIFT = np.array([[0.74, 0.53, 0.41], [-0.45, 0.37, -0.81]])
_NOISE_SPREAD = 0.37
_CYCLE_YEARS = 10
_MELT_MM_PER_C = 3
_NO_GLACIER_C = 12
_LAND_WIND = 0.65
"""The share of the wind at sea that is felt on land."""
_DRYING = 0.6
"""The share of a day's wet that is left on the next."""

Series = dict[str, Floats]


@dataclass(frozen=True)
class Skies:
    session: Session
    _years: dict[tuple[int, int], Series] = field(default_factory=dict)

    def on(self, row: int, date: int) -> dict[str, float]:
        """Return the numbers of one day."""
        # A year begins after the warmest month, when the least snow lies.
        start = int(self.session.once(usual).climate.temp_c[row].argmax()) + 1
        first = (int(months_of(date)) - start) // 12 * 12 + start
        if (row, first) not in self._years:
            self._years[row, first] = self._year(row, first)
        day = date - int(first_of(first - 1))
        return {name: float(values[day]) for name, values in self._years[row, first].items()}

    def _year(self, row: int, first: int) -> Series:
        """Return the twelve months from `first`, after one more in which the ground gets wet."""
        climate, facts = self.session.once(usual).climate[[row]], self.session.hexes[row]
        dates = np.arange(int(first_of(first - 1)), int(first_of(first + 12)))
        months, month = np.arange(first - 1, first + 12), months_of(dates) - (first - 1)
        is_land = facts["surface"] == "land"

        storm = self._spells(row, dates, "storms", 0.7)
        rain_mm = self._rain_mm(row, months, month, storm, climate.rain_mm[0])
        temp_c = self._temp_c(row, dates, months, month, climate.temp_c[0])
        wetness = np.minimum(climate.rain_mm[0] / 70, 1)[months % 12][month]
        cloud = np.where(rain_mm > 0, 1, np.clip(0.6 * wetness + 0.25 * storm - 0.05, 0, 1))
        noon = np.cos(np.radians(facts["lat"] + 23.44 * np.cos((dates + 10) / 58.131)))
        swing_c = (
            (15 - 3 * wetness)
            * (0.3 + 0.7 * np.maximum(noon, 0))
            * (1 - 0.55 * cloud)
            * (1 if is_land else 0.25)
        )

        east, north, speed = self.session.once(usual).wind(np.array([row]), months % 12)[month].T
        # Gusts about the mean wind, of the size that gives the mean speed. Storms bring more.
        gust = np.sqrt(np.maximum(speed**2 - east**2 - north**2, 1) * 2 / np.pi) * (
            1 + 0.15 * storm
        )
        shelter = _LAND_WIND if is_land and facts["ruggedness"] != "mountainous" else 1
        east = shelter * (east + gust * self._spells(row, dates, "east wind"))
        north = shelter * (north + gust * self._spells(row, dates, "north wind"))

        lasting_mm = (
            float(climate.water_balance[0].min()) if climate.warmest_c[0] < _NO_GLACIER_C else 0
        )
        return {
            "temp_c": temp_c,
            "swing_c": swing_c,
            "rain_mm": rain_mm,
            "cloud": cloud,
            "east_m_s": east,
            "north_m_s": north,
            **_ground(temp_c, rain_mm, lasting_mm, int((month == 0).sum())),
        }

    def _noise(self, row: int, time: Floats, purpose: str, size: float = 1) -> Floats:
        """Return values with a spread of about 1, which change over one unit of `time`."""
        across = EARTH_RADIUS_KM / KM_PER_MILE / self.session.rules.weather.spell_miles / size
        at = across * self.session.centres[row] + time[:, None] * _DRIFT[:, None]
        at[1] = 1.9 * at[1] + 0.5
        broad, fine = smooth_noise(at, self.session.dice, f"weather {purpose}")
        return (0.9 * broad + 0.44 * fine) / _NOISE_SPREAD

    def _spells(self, row: int, dates: Ints, purpose: str, size: float = 1) -> Floats:
        return self._noise(row, dates / self.session.rules.weather.spell_days / size, purpose, size)

    def _luck_of_years(self, row: int, months: Ints, purpose: str) -> tuple[Floats, Ints]:
        """Return each month's luck in every year of the cycle, and the year that it is in."""
        every = self._noise(row, 0.8 * np.arange(12 * _CYCLE_YEARS), f"{purpose} of years", 2)
        return every.reshape(_CYCLE_YEARS, 12).T[months % 12], months // 12 % _CYCLE_YEARS

    def _temp_c(self, row: int, dates: Ints, months: Ints, month: Ints, usual_c: Floats) -> Floats:
        # The greater the seasons, the greater the swings from day to day, and most in winter.
        spread_c = np.minimum(0.7 + 0.07 * np.ptp(usual_c) + 0.06 * (usual_c.max() - usual_c), 5)
        spread_c = spread_c[months % 12]
        trend_c = np.interp(dates, first_of(months) + 15, usual_c[months % 12])
        temp_c = trend_c + spread_c[month] * self._spells(row, dates, "warmth", 1.6)
        luck, year = self._luck_of_years(row, months, "warmth")
        luck = (luck - luck.mean(axis=1, keepdims=True))[np.arange(len(months)), year]
        wanted_c = usual_c[months % 12] + 0.4 * spread_c * luck
        return temp_c + (wanted_c - np.bincount(month, temp_c) / np.bincount(month))[month]

    def _rain_mm(
        self, row: int, months: Ints, month: Ints, storm: Floats, usual_mm: Floats
    ) -> Floats:
        usual_mm = usual_mm[months % 12]
        luck, year = self._luck_of_years(row, months, "rain")
        # The drier the month, the more of its rain comes in a few years.
        share = np.exp(luck * (0.3 + 2.5 / np.sqrt(usual_mm + 1))[:, None])
        total_mm = usual_mm * share[np.arange(len(months)), year] / share.mean(axis=1)
        rain_mm = np.zeros(len(month))
        for number, mm in enumerate(total_mm.tolist()):
            days = np.flatnonzero(month == number)
            wet = max(round(26 * mm / (mm + 75)), 1)
            weights = -np.log((np.arange(wet) + 0.5) / (wet + 1))
            rain_mm[days[np.argsort(-storm[days])[:wet]]] = mm * weights / weights.sum()
        return rain_mm.round(1)


def skies(session: Session) -> Skies:
    """For `Session.once`."""
    return Skies(session)


def snow_share(temp_c: Floats | float) -> Floats:
    """Return how much of what falls is snow."""
    return np.clip((2 - np.asarray(temp_c)) / 2, 0, 1)


def _ground(temp_c: Floats, rain_mm: Floats, lasting_mm: float, first_day: int) -> Series:
    """Return the snow that lies, the snow of the last days, and their rain and thaw."""
    fall = rain_mm * snow_share(temp_c)
    gain = fall - _MELT_MM_PER_C * np.maximum(temp_c, 0)
    before, since = _pile(0, gain[:first_day]), _pile(lasting_mm, gain[first_day:])
    lying = np.append(before[1:], since[1:])
    melt = fall - np.append(np.diff(before), np.diff(since))
    fresh, wet = (
        np.convolve(mm, _DRYING ** np.arange(30))[: len(mm)] for mm in (fall, rain_mm - fall + melt)
    )
    fresh = np.minimum(fresh, lying)
    return {"snow_cm": CM_PER_MM * lying + 0.5 * fresh, "fresh_snow_cm": fresh, "wet_mm": wet}


def _pile(start: float, gain: Floats) -> Floats:
    """Return a running sum from `start` that never goes below 0."""
    total = start + np.append(0, np.cumsum(gain))
    return total - np.minimum.accumulate(np.minimum(total, 0))
