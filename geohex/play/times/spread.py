"""How word and sickness get about: by the roads and the sea lanes, and word by the tracks too."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.geo.sphere import distance_km
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.calendar import date_on
from geohex.play.session import Session
from geohex.play.times.spells import chance
from geohex.play.times.wars import years_of

REACH_HEXES = 14
"""Nothing is followed for more steps than this, so that a planet answers as quickly as a county."""
_USUAL_HEX_MILES = 20
_LONGEST_DAYS = 365
"""An outbreak reaches no new place after this."""
_KEPT = 256


class Sickness(NamedTuple):
    """One outbreak's stay in one hex."""

    outbreak: str
    what: str
    begins: int
    ends: int


def days_from(session: Session, row: int) -> dict[int, float]:
    """Return the days that word takes between a hex and each that is in reach, the nearest first."""
    return session.once(_searches)(row, True)


def sicknesses(session: Session, row: int, first: int, last: int) -> Iterator[Sickness]:
    """Yield the outbreaks that are in a hex on any day from `first` to `last`."""
    rules, record = session.rules.times, session.atlas.record
    if not session.rules.campaign.time or record.is_close_up or record.for_players:
        return
    for year in years_of(first - _LONGEST_DAYS - rules.sickness_days, last):
        sources = session.once(_outbreaks)(year)
        km = distance_km(session.centres[sources], session.centres[row])
        for source in sources[km <= (REACH_HEXES + 1) * session.tiling.hex_km].tolist():
            key = f"outbreak {year} {session.keys[source]}"
            start = date_on(year, 1, 1) + int(365 * chance(session, key))
            if not first - _LONGEST_DAYS - rules.sickness_days < start <= last:
                continue
            days = session.once(_searches)(source, False).get(row, inf) * rules.sickness_slowness
            if days <= _LONGEST_DAYS and first - rules.sickness_days < start + int(days) <= last:
                teller = session.once(setting_of).teller(source, "outbreak", year, is_wild=True)
                begins = start + int(days)
                yield Sickness(key, teller.roll("plagues"), begins, begins + rules.sickness_days)


def _outbreaks(session: Session) -> Callable[[int], Ints]:
    is_peopled = session.once(setting_of).wild_tags["peopled"]
    share = min((session.atlas.record.hex_miles / _USUAL_HEX_MILES) ** 2, 1)
    odds = session.rules.times.outbreak_chance * share

    @cache
    def sources(year: int) -> Ints:
        luck = session.dice.uniform("outbreak", year, session.keys)
        return np.flatnonzero(is_peopled & (luck < odds))

    return sources


def _step_days(session: Session) -> tuple[Floats, Floats]:
    """Return the days to each neighbour by the lanes alone, and by any way. Each is (hexes, sides)."""
    hexes, borders, beyond = session.atlas["hexes"], session.atlas["borders"], session.neighbours
    roads = borders[borders["has_road"].to_numpy(bool, na_value=False)]
    a, b = (session.rows_of(roads[end]).astype(np.int64) for end in ("hex_id", "neighbour_id"))
    rows, count = np.arange(len(hexes))[:, None], len(hexes) + 1
    is_road = np.isin(rows * count + beyond, [*(a * count + b), *(b * count + a)])
    is_water = (hexes["surface"] != "land").to_numpy(bool)
    is_quay = is_water | (hexes["shore"].notna() & session.tags("summer")["settled"]).to_numpy(bool)
    is_wet = is_water[rows] | is_water[beyond]
    miles, speeds = session.tiling.hex_km / KM_PER_MILE, session.rules.times.news_miles
    ways = [beyond < 0, is_wet & is_quay[rows] & is_quay[beyond], is_road]
    lanes = np.select(ways, [inf, miles / speeds["sea"], miles / speeds["road"]], inf)
    return lanes, np.where(beyond < 0, inf, np.minimum(lanes, miles / speeds["track"]))


def _searches(session: Session) -> Callable[[int, bool], dict[int, float]]:
    @lru_cache(_KEPT)
    def search(origin: int, by_tracks: bool) -> dict[int, float]:
        costs, found = session.once(_step_days)[by_tracks], dict[int, float]()
        queue = [(0.0, 0, origin)]
        while queue:
            days, steps, row = heappop(queue)
            if row in found:
                continue
            found[row] = days
            if steps < REACH_HEXES:
                for other, cost in zip(
                    session.neighbours[row].tolist(), costs[row].tolist(), strict=True
                ):
                    if cost < inf and other not in found:
                        heappush(queue, (round(days + cost, 6), steps + 1, other))
        return found

    return search
