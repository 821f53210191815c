"""What is usual in each hex, month by month: all that a traveller can know beforehand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geohex.core.units import M_PER_FT, Bools, Floats, Ints
from geohex.model.climate import Climate, lists_month
from geohex.model.terms import MONTHS
from geohex.play.session import Session

CM_PER_MM = 0.33
"""The depth of settled snow, for its water."""


@dataclass(frozen=True)
class Usual:
    """Arrays over the rows of `hexes`, and the months from January."""

    session: Session

    @cached_property
    def climate(self) -> Climate:
        atlas = self.session.atlas
        table = atlas["climate"].set_index("hex_id").reindex(atlas["hexes"]["hex_id"])
        temp_c, rain_mm = (
            table[[f"{month}_{unit}" for month in MONTHS]].to_numpy(float, na_value=0)
            for unit in ("c", "mm")
        )
        return Climate(temp_c, rain_mm)

    def wind(self, rows: Ints, month: Ints) -> Floats:
        """Return the mean wind toward the east and the north, and its mean speed, in m/s at sea."""
        from geohex.sources.earth.rasters import load_winds

        lon, lat = self._lonlat[rows].T
        bands = load_winds(self.session.atlas.record.is_earth).smooth(lon, lat).reshape(-1, 3, 12)
        return bands[np.arange(len(bands)) if len(bands) > 1 else 0, :, month]

    @cached_property
    def _lonlat(self) -> Floats:
        return self.session.atlas["hexes"][["lon", "lat"]].to_numpy(float)

    @cached_property
    def snow_cm(self) -> Floats:
        """The depth in the middle of the month."""
        return _snow_cm(self.climate)

    @cached_property
    def frozen(self) -> Bools:
        """Whether the ice on its water bears weight."""
        return self._listed("frozen_months")

    @cached_property
    def high_water(self) -> Bools:
        return self._listed("high_water_months")

    @cached_property
    def growing(self) -> Bools:
        return self._listed("growing_months")

    def _listed(self, column: str) -> Bools:
        listed = self.session.atlas["hexes"][column]
        return np.column_stack([lists_month(listed, month) for month in range(1, 13)])

    @cached_property
    def is_high_way(self) -> Bools:
        """Whether snow can shut the way through a hex: a pass, or mountains, with no town."""
        tags = self.session.tags("summer")
        is_pass = self.session.atlas["hexes"]["is_pass"].to_numpy(bool, na_value=False)
        return (is_pass | tags["mountains"]) & tags["land"] & ~tags["town"]

    @cached_property
    def shut(self) -> Bools:
        """Whether snow shuts it. Where the snow never goes, there is no better month to wait for."""
        hexes, rows = self.session.atlas["hexes"], np.flatnonzero(self.is_high_way)
        elev_ft, low_ft = (
            hexes[name].to_numpy(float, na_value=0) for name in ("elev_ft", "elev_min_ft")
        )
        is_pass, has_road = (
            hexes[name].to_numpy(bool, na_value=False) for name in ("is_pass", "has_road")
        )
        # A road keeps to the valleys, unless it crosses a pass, whose true height may be known.
        way_ft = np.where(has_road & ~is_pass, (elev_ft + low_ft) / 2, elev_ft)
        passes = self.session.atlas["features"].query("kind == 'pass'").dropna(subset="elev_ft")
        passes = passes.sort_values("elev_ft", ascending=False)
        homes = self.session.rows_of(passes["hex_id"])
        way_ft[homes[homes >= 0]] = passes["elev_ft"].to_numpy(float)[homes >= 0]
        depth_cm = _snow_cm(self.climate[rows].raised((way_ft - elev_ft)[rows] * M_PER_FT))
        shut = np.zeros((len(hexes), 12), bool)
        shut[rows] = depth_cm >= self.session.rules.weather.shut_snow_cm
        return shut & ~shut.all(axis=1, keepdims=True)


def usual(session: Session) -> Usual:
    """For `Session.once`."""
    return Usual(session)


def months_until_free(held: Bools, month: Ints) -> Ints:
    """Return for rows of twelve months how many in a row hold, from each one's `month` on."""
    ahead = np.take_along_axis(held, (month[:, None] + np.arange(12)) % 12, axis=1)
    return ahead.cumprod(axis=1).sum(axis=1)


def _snow_cm(climate: Climate) -> Floats:
    lying_mm = climate.water_balance[0]
    return CM_PER_MM * (lying_mm + np.roll(lying_mm, 1, axis=1)) / 2
