"""Where goods come from: the land round a hex, and the places that are famed for them.

On Earth those places are the world's staples on record. On another world they are rolled.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Texts
from geohex.geo.sphere import distance_km, to_lonlat, to_vectors
from geohex.model.arrival import Good, our_goods
from geohex.model.hex_tags import odds
from geohex.model.world_parts import PARTS, parts_at
from geohex.play.arrival.setting import Setting, setting_of, way_to
from geohex.play.campaign.calendar import year_of
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.sources.earth.history.staples import staples_in

NEIGHBOURS = 1.3
"""In hex widths: the hexes whose produce is local."""
_HEX_MILES = 20
"""The hex for which the rules give the cost of carriage and the chance of a staple."""
_GRAIN_DAYS_A_POUND, _BULK_POWER, _MOST_BULK, _BULK_ON_THE_HOOF = 0.25, 0.6, 3, 0.4
_HEARSAY_MILES, _NECESSITY = 1200, 6
"""A good with so much demand is missed from so far away. Others, from twice as far as trade goes."""
_OCEANS_CROSSED = 1520
_OLD_WORLD = ("eurasia", "africa", "japan", "madagascar", "north_atlantic")


class Supply(NamedTuple):
    """The cheapest source of each good for one hex. Each array runs over `goods_of`."""

    factor: Floats
    """On the usual price. It is infinite where no trade brings the good."""
    at: Floats
    """The source's unit vector."""
    miles: Floats
    by: Texts
    """Track, road, river or sea. None for what is local, or comes from afar by many ways."""
    is_local: Bools
    is_famed: Bools
    worth: Floats
    """The factor that a good would fetch if it did not come. It is infinite for one never heard of."""


class _Staples(NamedTuple):
    good: Ints
    at: Floats
    row: Ints
    """Of `hexes`, or -1 off the map."""
    world: Ints


def goods_of(session: Session) -> list[Good]:
    """Return our goods under the user's rows, which give a price, tags and words. Ask for it `once`."""
    goods = dict(our_goods())
    for name, (price, made, words) in session.rules.arrival.tables.get("goods", {}).items():
        what, _, measure = words.partition(", ")
        known = goods.get(name, Good(name, "", "", "craft", 0, price, 3, "", "", ""))
        # In a house rule, as in any table, no tags means everywhere.
        goods[name] = known._replace(what=what, measure=measure, price=price, made=made or "land")
    return [good for good in goods.values() if good.price]


def staples_at(session: Session, row: int, date: int | None = None) -> list[Good]:
    """Return what a hex is famed for."""
    staples, goods = session.once(_staples)(year_of(session, date)), session.once(goods_of)
    return [goods[number] for number in dict.fromkeys(staples.good[staples.row == row].tolist())]


def nearest_source(session: Session, row: int, name: str, date: int | None = None) -> Facts | None:
    """Return the `miles` and `bearing` to where a good is had at first hand, and if it `is_famed`.

    `hex_id` and `label` are None for a far source. With none in reach of trade, the answer is None.
    """
    number = [good.name for good in session.once(goods_of)].index(name)
    setting, here = session.once(setting_of), session.centres[row]
    rows, _ = setting.near(row, _reach_hexes(session))
    makers = session.centres[rows[session.once(_made)[rows, number]]]
    staples, _ = _staples_for(setting, row, date)
    famed = staples.at[staples.good == number]
    if not len(sources := np.concatenate([famed, makers])):
        return None
    nearest = int(distance_km(sources, here).argmin())
    return source_pointer(setting, row, sources[nearest]) | {"is_famed": nearest < len(famed)}


def source_pointer(setting: Setting, row: int, at: Floats) -> Facts:
    """Return the way to a source. It names the hex only if that is on the map, and near."""
    session, here = setting.session, setting.session.centres[row]
    rows, _ = setting.near(row, _reach_hexes(session))
    there = int(rows[(session.centres[rows] @ at).argmax()])
    if distance_km(session.centres[there], at) < 0.6 * session.tiling.hex_km:
        return setting.pointer(here, there, at)
    return {"hex_id": None, "label": None} | way_to(here, at)


def supply_of(setting: Setting, row: int, far_miles: float, date: int | None = None) -> Supply:
    """Return how each good reaches a hex, whose trade goes `far_miles` to a famed source."""
    return setting.session.once(_supplies)(row, far_miles, date)


def _supplies(session: Session) -> Callable[[int, float, int | None], Supply]:
    """A hex's hamlets are asked about one after another, and share one answer."""
    return lru_cache(1)(partial(_supply, session.once(setting_of)))


def _supply(setting: Setting, row: int, far_miles: float, date: int | None) -> Supply:
    session, rules = setting.session, setting.session.rules.arrival
    bulk, here = session.once(_bulks), session.centres[row]
    rows, widths = setting.near(row, _reach_hexes(session))
    ways = _ways_from(setting, row, rows)
    rates = np.array(
        [
            np.where(joins & (widths <= rules.trade_hexes[way] + 0.1), rules.carriage[way], np.inf)
            for way, joins in ways.items()
        ]
    )
    is_near = widths <= NEIGHBOURS
    carried = np.where(is_near, 0, rates.min(axis=0) * np.maximum(widths, 1))
    costs = np.where(session.once(_made)[rows], carried[:, None], np.inf)
    source = costs.argmin(axis=0)
    factor, is_local = 1 + costs.min(axis=0) * bulk, is_near[source]
    is_local &= np.isfinite(factor)
    at, by = session.centres[rows[source]], np.array([*ways], object)[rates.argmin(axis=0)[source]]

    # From a far source, goods come half by the highway and half by the market's water, if it has any.
    staples, miles = _staples_for(setting, row, date)
    own = [rules.carriage[way] for way, joins in ways.items() if joins.any() or way == "road"]
    rate = (rules.carriage["road"] + min(own)) / 2
    local_miles = NEIGHBOURS * max(session.atlas.record.hex_miles, _HEX_MILES)
    order = np.argsort(-miles, kind="stable")
    nearest = np.full(len(bulk), -1)
    nearest[staples.good[order]] = order
    gap = np.append(miles, np.inf)[nearest]
    afar = np.where(gap <= local_miles, 1, 1 + rate * gap / _HEX_MILES * bulk)
    is_famed = (gap <= max(far_miles, local_miles)) & (afar <= factor)
    factor[is_famed], by[is_famed | is_local] = afar[is_famed], None
    at[is_famed], is_local[is_famed] = staples.at[nearest[is_famed]], gap[is_famed] <= local_miles
    factor[is_local] = rules.local_price
    is_needed = np.array([good.demand for good in session.once(goods_of)]) >= _NECESSITY
    is_missed = gap <= np.where(is_needed, _HEARSAY_MILES, min(_HEARSAY_MILES, 2 * far_miles))
    worth = np.where(is_missed, np.maximum(afar, rules.wanted_price), np.inf)
    worth[session.once(_made)[rows].any(axis=0)] = rules.wanted_price
    miles = distance_km(at, here) / KM_PER_MILE
    return Supply(factor, at, miles, by, is_local, is_famed, worth)


def _reach_hexes(session: Session) -> float:
    return max(*session.rules.arrival.trade_hexes.values(), NEIGHBOURS)


def _ways_from(setting: Setting, row: int, rows: Ints) -> dict[str, Bools]:
    """Return which of some hexes each way of carriage joins to this one."""
    here, tags, basins = (
        setting.session.hexes[row],
        setting.wild_tags,
        setting.session.once(_basins),
    )
    return {
        "track": np.ones(len(rows), bool),
        "road": np.full(len(rows), bool(here["has_road"])),
        "river": tags["river"][rows] & tags["river"][row] & (basins[rows] == basins[row]),
        "sea": tags["seashore"][rows] & (here["shore"] == "sea" and here["harbour"] != "none"),
    }


def _basins(session: Session) -> Floats:
    return session.atlas["hexes"]["basin"].to_numpy(float, na_value=np.nan)


def _bulks(session: Session) -> Floats:
    """Return what carriage adds to each good's price, as a share of what it adds to grain's."""
    return np.array(
        [
            _BULK_ON_THE_HOOF
            if good.kind == "animal"
            else min((_GRAIN_DAYS_A_POUND * good.pounds / good.price) ** _BULK_POWER, _MOST_BULK)
            for good in session.once(goods_of)
        ]
    )


def _where(session: Session, conditions: list[str]) -> Bools:
    """Return, shaped (hexes, goods), the peopled hexes that fit. A blank condition fits none."""
    tags = session.once(setting_of).wild_tags
    table = {str(n): (float(bool(where)), where, "") for n, where in enumerate(conditions)}
    return (odds(table, tags) > 0) & tags["peopled"][:, None]


def _made(session: Session) -> Bools:
    return _where(session, [good.made for good in session.once(goods_of)])


def _staples_for(setting: Setting, row: int, date: int | None) -> tuple[_Staples, Floats]:
    """Return the staples that a hex can trade with, and the miles to each."""
    session, year = setting.session, year_of(setting.session, date)
    staples = session.once(_staples)(year)
    miles = distance_km(staples.at, session.centres[row]) / KM_PER_MILE
    if not session.atlas.record.is_earth:
        is_open = miles <= _reach_hexes(session) * session.atlas.record.hex_miles
    else:
        is_open = staples.world == session.once(_hex_worlds)[row]
        is_open |= year >= _OCEANS_CROSSED and bool(setting.wild_tags["livestock"][row])
    return _Staples._make(column[is_open] for column in staples), miles[is_open]


def _worlds(parts: dict[str, Bools]) -> Ints:
    """Number the parts of the Earth that did not trade with each other. The Old World is -1."""
    is_old = np.any([parts[name] for name in _OLD_WORLD], axis=0)
    return np.where(is_old, -1, np.argmax([parts[name] for name in PARTS], axis=0))


def _hex_worlds(session: Session) -> Ints:
    return _worlds(session.once(setting_of).wild_tags)


def _staples(session: Session) -> Callable[[int], _Staples]:
    """Return what gives the staples of a year."""
    if not session.atlas.record.is_earth:
        rolled = _rolled_staples(session)
        return lambda year: rolled
    numbers = {good.name: number for number, good in enumerate(session.once(goods_of))}

    @cache
    def recorded(year: int) -> _Staples:
        staples = [staple for staple in staples_in(year) if staple.good in numbers]
        lon, lat = np.array([(x.lon, x.lat) for x in staples]).reshape(-1, 2).T
        at, good = to_vectors(lon, lat), np.array([numbers[x.good] for x in staples], np.intp)
        return _Staples(good, at, _rows_at(session, at), _worlds(parts_at(lon, lat)))

    return recorded


def _rows_at(session: Session, at: Floats) -> Ints:
    """Return the row of the hex that holds each unit vector, or -1."""
    middle = session.centres[len(session.centres) // 2]
    widest_km = distance_km(session.centres, middle).max() + session.tiling.hex_km
    # A flat grid has no hexes on the far side of the Earth.
    near, rows = np.flatnonzero(distance_km(at, middle) <= widest_km), np.full(len(at), -1)
    keys = session.tiling.keys_at(*to_lonlat(at[near]))
    rows[near] = pd.Index(session.keys).get_indexer(keys)
    return rows


def _rolled_staples(session: Session) -> _Staples:
    goods, rules = session.once(goods_of), session.rules.arrival
    chance = rules.staple_chance * min((session.atlas.record.hex_miles / _HEX_MILES) ** 2, 1)
    weights = _where(session, [good.famed for good in goods]) * [good.demand for good in goods]
    rows = np.flatnonzero(
        (session.dice.uniform("staple", session.keys) < chance) & weights.any(axis=1)
    )
    totals = weights[rows].cumsum(axis=1)
    rolls = session.dice.uniform("staple good", session.keys[rows])[:, None] * totals[:, -1:]
    return _Staples((totals <= rolls).sum(axis=1), session.centres[rows], rows, np.zeros_like(rows))
