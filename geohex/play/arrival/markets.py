"""What a place sells and for how much, by its land, the ways to it and its last harvest."""

from math import log

import numpy as np

from geohex.core.units import Ints
from geohex.model.arrival import Good
from geohex.play.arrival.goods import NEIGHBOURS, goods_of, source_pointer, supply_of
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import Teller, luck_of, weighted
from geohex.play.rows import Facts
from geohex.play.session import Session

_WEEK_DAYS = 7
_MARKUP_BORNE = 1.5
"""Buyers pay for a good's carriage up to this many times its price, for each point of its demand."""
_FAME, _HALVING_MILES = 2, 1000
"""A famed good is so many times as likely to be on sale, and half as likely from so far away."""


def market(
    setting: Setting,
    here: Facts,
    row: int,
    size: str,
    teller: Teller,
    harvest_year: int,
    date: int | None = None,
) -> Facts:
    """Return the `harvest`, the price of a week's `food`, the `goods` for sale and one `wanted`.

    `here` holds the facts of the hex, with its `season`. What the place is famed for comes first,
    then what else is made there, and then what is brought.
    """
    session, rules = setting.session, setting.session.rules.arrival
    goods, count = session.once(goods_of), rules.goods_count[size]
    supply = supply_of(setting, row, rules.far_miles[size], date)
    demand = np.array([good.demand for good in goods])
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
    local = local[: count - min(len(brought), count // 2)]
    for_sale = []
    for n in local + brought[: count - len(local)]:
        factor = supply.factor[n] * (0.85 + 0.3 * teller.dice(goods[n].name).random())
        source = None if supply.is_local[n] else source_pointer(setting, row, supply.at[n])
        told = {"by": supply.by[n], "from": source, "is_famed": bool(supply.is_famed[n])}
        for_sale.append(_offer(goods[n], factor, teller) | told)
    is_missed = ~arrives & (supply.worth <= most_borne) & (demand > 2)
    wanted = [
        _offer(goods[n], supply.worth[n], teller) for n in drawn(is_missed, demand**2, "wanted")[:1]
    ]
    harvest = _harvest(session, here, harvest_year)
    food = _rounded(_food_price(setting, here, setting.near(row, NEIGHBOURS)[0], harvest))
    return {
        "harvest": harvest,
        "food": food,
        "food_cost": teller.worth(food),
        "goods": for_sale,
        "wanted": wanted[0] if wanted else None,
    }


def _offer(good: Good, factor: float, teller: Teller) -> Facts:
    """Return a good's `name`, `what` it is, its `price` in days' food and that `cost` in local money."""
    price = _rounded(good.price * factor)
    if good.name == "arms":
        good = good._replace(what=f"arms ({teller.last('arms')})")
    return {"name": good.name, "what": good.words, "price": price, "cost": teller.worth(price)}


def _harvest(session: Session, here: Facts, year: int) -> str:
    """A whole district shares its harvest."""
    rules = session.rules.arrival
    district = (int(here[axis] // rules.harvest_degrees) for axis in ("lon", "lat"))
    luck = luck_of(session.dice.seed, "harvest", year, *district)
    return weighted(list(rules.harvests), [weight for weight, _ in rules.harvests.values()], luck)


def _food_price(setting: Setting, here: Facts, around: Ints, harvest: str) -> float:
    rules, tags = setting.session.rules.arrival, setting.wild_tags
    barren = float(tags["barren"][around].mean())
    states = [resource["state"] != "sound" for resource in here["resources"]]
    return (
        _WEEK_DAYS
        * setting.session.rules.supplies.price["food"]
        * rules.harvests[harvest][1]
        * rules.season_prices[here["season"]]
        * (1 + (rules.barren_price - 1) * barren)
        * (1 + (rules.razed_price - 1) * sum(states) / max(len(states), 1))
    )


def _rounded(price: float) -> int:
    return max(round(price), 1) if price < 50 else 5 * round(price / 5)
