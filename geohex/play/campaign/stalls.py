"""What one market will give and take for each thing today, after the deals that it remembers.

It never pays as much as it asks, however much has been sold there, so no round trip gains.
"""

from dataclasses import dataclass, replace
from math import floor

from geohex.core.plurals import counted
from geohex.model.rules.campaign import TradeRules
from geohex.play.arrival.cast import cast_of
from geohex.play.arrival.goods import goods_of
from geohex.play.arrival.markets import dearness, prices_of
from geohex.play.arrival.outfit import outfit_at
from geohex.play.arrival.setting import setting_of
from geohex.play.money import in_coin
from geohex.play.results import Price
from geohex.play.session import Session
from geohex.play.times.deeds import deeds_in
from geohex.play.times.earshot import Place
from geohex.play.travel.baggage import gear_of
from geohex.play.travel.party import Party
from geohex.sources.earth.history.polities import Coin

_GEAR_KINDS = ("arms", "iron", "blades")
"""Those of `goods.csv` that a party buys to use."""
_SUPPLY_STOCKS, _LOCAL_STOCKS, _GEAR_STOCKS, _LEAST_MOUNTS = 5, 2, 0.1, 2


@dataclass(frozen=True)
class Stall:
    name: str
    kind: str
    what: str
    measure: str
    pounds: float
    worth: float
    """Of one, in days' food, before any glut."""
    depth: float
    """How many the market usually holds, or would."""
    is_stocked: bool
    rules: TradeRules
    is_wanted: bool = False
    sold: float = 0
    bought: float = 0
    """By parties, less what the market has since got over."""

    @property
    def stock(self) -> int:
        return max(floor(floor(self.depth) * self.is_stocked + self.sold - self.bought + 0.5), 0)

    def _glut(self, more: float = 0) -> float:
        return self.rules.glut_price ** ((self.sold + more) / self.depth)

    def cost(self, count: int) -> float:
        """Return what a party pays. A glut takes off at most half of the market's margin."""
        share = max(self._glut(), (1 + self.rules.sell_share) / 2)
        return round(count * max(round(self.worth * share, 2), 0.01), 2)

    def takings(self, count: int) -> float:
        """Return what a party gets. Each one that it sells fetches less than the one before."""
        fall = self.rules.glut_price ** (1 / self.depth)
        units = count if fall == 1 else (1 - fall**count) / (1 - fall)
        return floor(100 * self.worth * self.rules.sell_share * self._glut() * units) / 100

    def after(self, bought: float) -> "Stall":
        """Return it once a party has bought so many, or below 0 has sold them."""
        return replace(self, bought=self.bought + max(bought, 0), sold=self.sold + max(-bought, 0))

    def lot(self, count: int) -> str:
        if self.kind == "supply":
            return f"{self.what} for {counted(count, 'day')}"
        return f"{self.what} × {count:,}"

    def price(self, coin: Coin) -> Price:
        buy, sell = self.cost(1), self.takings(1)
        return {
            "good": self.name,
            "kind": self.kind,
            "buy": buy,
            "sell": sell,
            "stock": self.stock,
            "what": ", ".join(filter(None, [self.what, self.measure])),
            "pounds": self.pounds,
            "is_wanted": self.is_wanted,
            "buy_told": in_coin(buy, coin),
            "sell_told": in_coin(sell, coin),
        }


def stalls_at(session: Session, place: Place, party: Party, date: int) -> dict[str, Stall]:
    """Return everything that a market will buy, by name. The session has the atlas's own dice."""
    setting, rules, cast = (
        session.once(setting_of),
        session.rules.trade,
        cast_of(session, *place[:2]),
    )
    teller, held, stalls = cast.teller(date), rules.stock[cast.size], dict[str, Stall]()

    def add(
        name: str,
        kind: str,
        what: str,
        measure: str,
        pounds: float,
        worth: float,
        depth: float,
        is_stocked: bool,
    ) -> None:
        stalls[name] = Stall(
            name, kind, what, measure, pounds, float(worth), max(depth, 1), bool(is_stocked), rules
        )

    for name, price in (
        session.rules.supplies.price.items() if session.rules.campaign.supplies else ()
    ):
        worth = price * party.people * dearness(setting, place.row, date)
        add(
            name,
            "supply",
            name,
            "a day for them all",
            0,
            worth,
            _SUPPLY_STOCKS * held / party.people,
            True,
        )
    for name, (price, where, what, pounds) in session.once(gear_of).items():
        add(
            name,
            "gear",
            what,
            "",
            pounds,
            price,
            _GEAR_STOCKS * held / price,
            teller.tables.holds(where, teller.tags),
        )
    prices = prices_of(setting, place.row, cast.size, teller, date)
    for n, good in enumerate(session.once(goods_of)):
        depth = held / good.price * (_LOCAL_STOCKS if prices.supply.is_local[n] else 1)
        is_stocked, kind = n in prices.for_sale, "gear" if good.name in _GEAR_KINDS else "cargo"
        if good.name in rules.mount_pounds:
            kind, depth = "mount", max(depth, _LEAST_MOUNTS)
            is_stocked |= prices.arrives[n] and teller.tables.holds(good.sold, teller.tags)
            is_stocked |= place.is_town and good.name in outfit_at(session, place.row).mounts
        pounds = 0 if good.kind == "animal" else good.pounds
        add(good.name, kind, good.what, good.measure, pounds, prices.price[n], depth, is_stocked)
        stalls[good.name] = replace(stalls[good.name], is_wanted=n == prices.wanted)
    for deal in deeds_in(session, "deal", cast.hex_id):
        bought = deal.details.get("bought")
        if deal.date <= date and deal.subject in stalls and isinstance(bought, int):
            left = 0.5 ** ((date - deal.date) / rules.recovery_days)
            stalls[deal.subject] = stalls[deal.subject].after(bought * left)
    return stalls
