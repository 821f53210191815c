"""What a place sells and for how much, by its land, the ways to it and its last harvest."""

import numpy as np

from geohex.core.units import Bools, Floats, Ints
from geohex.model.arrival import our_tables
from geohex.model.hex_tags import odds
from geohex.model.rules.play import Table
from geohex.play.arrival.setting import Setting, setting_of
from geohex.play.arrival.wording import Teller, luck_of, weighted
from geohex.play.rows import Facts
from geohex.play.session import Session

_WEEK_DAYS = 7
_NEIGHBOURS = 1.3
"""In hex widths: the hexes whose produce is local."""


def market(
    setting: Setting, here: Facts, row: int, count: int, teller: Teller, harvest_year: int
) -> Facts:
    """Return the `harvest`, the price of a week's `food`, the `goods` for sale and one `wanted`.

    `here` holds the facts of the hex, with its `season`.
    """
    session, rules = setting.session, setting.session.rules.arrival
    goods, is_made = session.once(_goods)
    rows, widths = setting.near(row, max(*rules.trade_hexes.values(), _NEIGHBOURS))
    markups, carriers = _carriage(setting, here, rows, widths)
    costs = np.where(is_made[rows], markups[:, None], np.inf)
    sources, cheapest = costs.argmin(axis=0).tolist(), costs.min(axis=0).tolist()
    local: list[tuple[float, str, Facts]] = []
    brought: list[tuple[float, str, Facts]] = []
    for column, (name, (usual, _, words)) in enumerate(goods.items()):
        if cheapest[column] < np.inf:
            luck, source = teller.dice(name), sources[column]
            price = _rounded(usual * cheapest[column] * (0.85 + 0.3 * luck.random()))
            good = {
                "what": words,
                "price": price,
                "by": carriers[source],
                "from": int(rows[source]),
            }
            (brought if good["by"] else local).append((luck.random(), name, good))
    chosen = sorted(brought)[: count // 2]
    chosen = sorted(local)[: count - len(chosen)] + chosen
    for_sale = [
        good | {"from": setting.pointer(session.centres[row], good["from"]) if good["by"] else None}
        for _, _, good in chosen
    ]
    harvest = _harvest(session, here, harvest_year)
    return {
        "harvest": harvest,
        "food": _rounded(_food_price(setting, here, rows[widths <= _NEIGHBOURS], harvest)),
        "goods": for_sale,
        "wanted": _wanted(setting, goods, is_made[rows], cheapest, teller),
    }


def _goods(session: Session) -> tuple[Table, Bools]:
    """Return the goods, and whether each hex makes each."""
    rows = our_tables()["goods"] | session.rules.arrival.tables.get("goods", {})
    goods = {name: row for name, row in rows.items() if row[0]}
    tags = session.once(setting_of).wild_tags
    return goods, (odds(goods, tags) > 0) & tags["peopled"][:, None]


def _carriage(
    setting: Setting, here: Facts, rows: Ints, widths: Floats
) -> tuple[Floats, list[str | None]]:
    """Return the factor on the price of each near hex's goods, and how they come; None if local."""
    rules, tags = setting.session.rules.arrival, setting.wild_tags
    basins = setting.session.once(_basins)
    is_joined = {
        "track": True,
        "road": bool(here["has_road"]),
        "river": tags["river"][rows] & tags["river"][rows[0]] & (basins[rows] == basins[rows[0]]),
        "sea": tags["seashore"][rows] & (here["shore"] == "sea" and here["harbour"] != "none"),
    }
    factors = {None: np.where(widths <= _NEIGHBOURS, rules.local_price, np.inf)} | {
        way: np.where(
            joins & (widths <= rules.trade_hexes[way] + 0.1),
            1 + rules.carriage[way] * widths,
            np.inf,
        )
        for way, joins in is_joined.items()
    }
    table, ways = np.array(list(factors.values())), np.array(list(factors), object)
    return table.min(axis=0), ways[table.argmin(axis=0)].tolist()


def _basins(session: Session) -> Floats:
    return session.atlas["hexes"]["basin"].to_numpy(float, na_value=np.nan)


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


def _wanted(
    setting: Setting, goods: Table, is_made: Bools, cheapest: list[float], teller: Teller
) -> Facts | None:
    """Return a good that is known of, since it is made near, but that no trade brings here."""
    is_known, factor = np.asarray(is_made.any(axis=0)), setting.session.rules.arrival.wanted_price
    lacking = [
        (teller.dice(f"wanted {name}").random(), words, usual)
        for column, (name, (usual, _, words)) in enumerate(goods.items())
        if is_known[column] and cheapest[column] == np.inf
    ]
    if not lacking:
        return None
    _, words, usual = min(lacking)
    return {"what": words, "price": _rounded(usual * factor)}


def _rounded(price: float) -> int:
    return max(round(price), 1) if price < 50 else 5 * round(price / 5)
