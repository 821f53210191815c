"""What a place sells and for how much, by its land, the ways to it, the harvest and the war."""

from math import log
from typing import NamedTuple

import numpy as np

from geohex.core.units import Bools, Floats
from geohex.model.arrival import Good
from geohex.play.arrival.goods import NEIGHBOURS, Supply, goods_of, source_pointer, supply_of
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import Teller, luck_of, weighted
from geohex.play.campaign.calendar import date_on, parts_of_date, season_of
from geohex.play.resources import resource_states
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.spread import sicknesses
from geohex.play.times.wars import harm_on

HINTERLAND = 2.5
"""In hex widths: the land whose ruin a market feels."""
_WEEK_DAYS = 7
_MARKUP_BORNE = 1.5
"""Buyers pay for a good's carriage up to this many times its price, for each point of its demand."""
_FAME, _HALVING_MILES = 2, 1000
"""A famed good is so many times as likely to be on sale, and half as likely from so far away."""
_HAGGLE = 0.08
"""A market's price for a good is up to this share above or below what carriage gives."""
_FOLLOWS_FOOD = {"food": 1, "drink": 0.5}
"""The power of the food's price that each kind of good follows."""
_WAR_GOODS = ("arms", "horses", "camels", "donkeys", "iron", "saltpetre", "lead")
_NECESSITIES = (("grain", "rice", "millet", "maize", "potatoes", "roots"), ("salt",))
"""Any market but a hamlet's has the good of each kind that is most easily had, if any comes."""
_HARVEST_MONTH = {"north": 9, "south": 3}


class Prices(NamedTuple):
    """One market on one day. Each array runs over `goods_of`."""

    supply: Supply
    price: Floats
    """In days' food. A good that no trade brings has the price that it would fetch."""
    arrives: Bools
    for_sale: list[int]
    wanted: int | None


def market(setting: Setting, row: int, size: str, teller: Teller, date: int) -> Facts:
    """Return the `harvest`, the price of a week's `food`, the `goods` for sale and one `wanted`."""
    session, goods = setting.session, setting.session.once(goods_of)
    supply, price, _, for_sale, wanted = prices_of(setting, row, size, teller, date)
    offers = [
        _offer(goods[n], price[n], teller)
        | {
            "by": supply.by[n],
            "from": None if supply.is_local[n] else source_pointer(setting, row, supply.at[n]),
            "is_famed": bool(supply.is_famed[n]),
        }
        for n in for_sale
    ]
    food = _rounded(
        _WEEK_DAYS * session.rules.supplies.price["food"] * dearness(setting, row, date)
    )
    paid = session.rules.trade.sell_share
    return {
        "harvest": harvest_of(session, row, harvest_year(session, row, date)),
        "food": food,
        "food_cost": teller.worth(food),
        "goods": offers,
        "wanted": None if wanted is None else _offer(goods[wanted], price[wanted] * paid, teller),
    }


def prices_of(setting: Setting, row: int, size: str, teller: Teller, date: int) -> Prices:
    """Return a market's prices. Its staples are for sale first, then its other wares, then imports."""
    session, rules = setting.session, setting.session.rules.arrival
    goods, count = session.once(goods_of), rules.goods_count[size]
    supply = supply_of(setting, row, rules.far_miles[size], date)
    demand, usual, follows, is_for_war = session.once(_traits)
    most_borne = 1 + _MARKUP_BORNE * demand
    arrives = supply.factor <= most_borne
    odds = demand**2 * np.where(supply.is_famed, _FAME, 1) / np.where(arrives, supply.factor, 1)
    odds /= 1 + supply.miles / _HALVING_MILES

    def drawn(among: np.ndarray, weights: np.ndarray, purpose: str) -> list[int]:
        """Every good rolls for its turn, so one that comes or goes moves no other."""
        sold = [
            n
            for n in np.flatnonzero(among).tolist()
            if teller.tables.holds(goods[n].sold, teller.tags)
        ]
        luck = teller.dice(purpose)
        rolls = [luck.random() for _ in goods]
        return sorted(sold, key=lambda n: -log(1 - rolls[n]) / weights[n])

    local = sorted(drawn(supply.is_local, odds, "local"), key=lambda n: not supply.is_famed[n])
    brought = drawn(arrives & ~supply.is_local, odds, "brought")
    to_hand = sorted(local + brought, key=lambda n: supply.factor[n] / demand[n])
    local = local[: count - min(len(brought), count // 2)]
    is_missed = ~arrives & (supply.worth <= most_borne) & (demand > 2)
    wanted = drawn(is_missed, demand**2, "wanted")

    scarce = np.where(np.isfinite(supply.worth), supply.worth, rules.wanted_price)
    scarce = np.where(np.isfinite(supply.factor), supply.factor, scarce)
    factor = np.where(is_missed, supply.worth, np.minimum(scarce, most_borne))
    luck, trade = teller.dice("haggle"), session.rules.trade
    factor *= 1 + _HAGGLE * (2 * np.array([luck.random() for _ in goods]) - 1)
    factor *= dearness(setting, row, date) ** follows
    war = 1 + (trade.war_price - 1) * _wasted(setting, row, date)
    factor *= np.where(is_for_war | ~supply.is_local, war, 1)
    if next(sicknesses(session, row, date, date), None):
        factor *= np.where(supply.is_local, 1, trade.sickness_price)
    for_sale = local + brought[: count - len(local)]
    for kind in () if size == "hamlet" else _NECESSITIES:
        best = [n for n in to_hand if goods[n].name in kind][:1]
        for_sale += [n for n in best if n not in for_sale]
    for_sale.sort(key=lambda n: not supply.is_local[n])
    return Prices(supply, usual * factor, arrives, for_sale, wanted[0] if wanted else None)


def _traits(session: Session) -> tuple[np.ndarray, ...]:
    traits = [
        (x.demand, x.price, _FOLLOWS_FOOD.get(x.kind, 0), x.name in _WAR_GOODS)
        for x in session.once(goods_of)
    ]
    return tuple(map(np.array, zip(*traits, strict=True))) or (np.zeros(0, bool),) * 4


def _offer(good: Good, price: float, teller: Teller) -> Facts:
    """Return a good's `name`, `what` it is, its `price` in days' food and that `cost` in local money."""
    if good.name == "arms":
        good = good._replace(what=f"arms ({teller.last('arms')})")
    return {
        "name": good.name,
        "what": good.words,
        "price": round(float(price), 2),
        "cost": teller.worth(float(price)),
    }


def harvest_year(session: Session, row: int, date: int) -> int:
    """Return the year of the last harvest that is in."""
    year = parts_of_date(date)[0]
    return year if date >= harvest_day(session, row, year) else (year - 1) or -1


def harvest_day(session: Session, row: int, year: int) -> int:
    return date_on(year, _HARVEST_MONTH["south" if session.hexes[row]["lat"] < 0 else "north"], 1)


def district_of(session: Session, row: int) -> tuple[int, ...]:
    """A whole district shares its harvest."""
    degrees = session.rules.arrival.harvest_degrees
    return tuple(int(session.hexes[row][axis] // degrees) for axis in ("lon", "lat"))


def harvest_of(session: Session, row: int, year: int) -> str:
    """Return a key of `arrival.harvests`."""
    harvests = session.rules.arrival.harvests
    luck = luck_of(session.dice.seed, "harvest", year, *district_of(session, row))
    return weighted(list(harvests), [weight for weight, _ in harvests.values()], luck)


def dearness(setting: Setting, row: int, date: int) -> float:
    """Return the factor on the price of food, from the harvest, the season, the land and the war."""
    session, rules = setting.session, setting.session.rules.arrival
    barren = float(setting.wild_tags["barren"][setting.near(row, NEIGHBOURS)[0]].mean())
    marks = [x in ("disrupted", "razed") for x in session.once(resource_states).get(row, ())]
    wasted = max(sum(marks) / max(len(marks), 1), _wasted(setting, row, date))
    return (
        rules.harvests[harvest_of(session, row, harvest_year(session, row, date))][1]
        * rules.season_prices[season_of(date, session.hexes[row]["lat"])]
        * (1 + (rules.barren_price - 1) * barren)
        * (1 + (rules.razed_price - 1) * wasted)
    )


def _wasted(setting: Setting, row: int, date: int) -> float:
    """Return the share of the land around that war has razed. Disrupted land counts half."""
    harm = harm_on(setting.session, date)
    return float(harm[setting.near(row, HINTERLAND)[0]].mean()) / 2 if harm.any() else 0


def _rounded(price: float) -> int:
    return max(round(price), 1) if price < 50 else 5 * round(price / 5)
