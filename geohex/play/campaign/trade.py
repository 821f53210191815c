"""Buying and selling at the party's market, within its stocks, their purse and what they can carry."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace

from geohex.core.names import fold
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.model.steps import Outcome, Step
from geohex.play.arrival.setting import lasting
from geohex.play.campaign.calendar import iso_date
from geohex.play.campaign.parties import refit
from geohex.play.campaign.saved_journeys import keep_lines
from geohex.play.campaign.saved_parties import Bookmark, find_party, keep_party
from geohex.play.campaign.stalls import Stall, stalls_at
from geohex.play.keys.phrases import joined, listed
from geohex.play.money import coin_at, in_coin
from geohex.play.results import Trade
from geohex.play.session import HouseRules, Session
from geohex.play.times.deeds import Deed, record
from geohex.play.times.earshot import chief_place
from geohex.play.travel.baggage import RIDDEN, cargo_pounds, left_behind, most_pounds
from geohex.play.travel.supplies import most_carried

Orders = Mapping[str, int] | Iterable[str] | str
_SUPPLIES = ("food", "fodder")


def trade(
    atlas: Atlas,
    *,
    buy: Orders = (),
    sell: Orders = (),
    party: str | None = None,
    rules: HouseRules = None,
) -> Outcome[Trade]:
    """Deal at the party's market, and return its `money` and `cargo` and the `prices` that are left.

    `buy` and `sell` are such as {"salt": 4} or ["salt=4"]. Sales come first, so goods can pay for
    goods. Prices are in days' food, and `food` and `fodder` are counted in days for the whole party.

    >>> import geohex
    >>> _ = geohex.build("Malta").write("malta.gpkg")
    >>> _ = geohex.party("malta.gpkg", at="Valletta")
    >>> geohex.trade("malta.gpkg", buy={"blanket": 2})["cargo"]
    {'blanket': 2}
    """
    session = lasting(Session.of(atlas, None, rules))
    if not (old := find_party(session, party)):
        raise GeohexError("There is no party to trade. Place one first, with geohex party.")
    row, date, saved = session.row_of(old.hex_id), old.progress.date, deepcopy(old)
    if old.progress.is_at_sea or not (place := chief_place(session, row)):
        raise GeohexError("Nobody keeps a market here. Go to a settlement first.")
    stalls, coin = stalls_at(session, place, old.party, date), coin_at(session, row, date)
    step, deals, stores = Step(), [], saved.progress.stores
    for option, orders in (("sell", sell), ("buy", buy)):
        lots = []
        for name, count in _read(option, orders, stalls).items():
            stall, change = stalls[name], count if option == "buy" else -count
            _check(option, stall, count, _owned(saved, name))
            worth = stall.cost(count) if option == "buy" else stall.takings(count)
            stores.money = round(stores.money + (-worth if option == "buy" else worth), 2)
            if name in _SUPPLIES:
                setattr(stores, name, round(getattr(stores, name) + change, 1))
            else:
                saved.progress.goods[name] = _owned(saved, name) + change  # type: ignore[assignment]
            stalls[name] = stall.after(change)
            lots.append(f"{stall.lot(count)} for {in_coin(worth, coin)}")
            deed = Deed(date, "deal", old.hex_id, name, {"bought": change})
            record(step, deed, f"{'Bought' if option == 'buy' else 'Sold'} {lots[-1]}.")
        deals += [f"{option} {listed(lots)}"] if lots else []
    lines = []
    if deals:
        if stores.money < 0:
            raise GeohexError(
                f"They are {in_coin(-stores.money, coin)} short. Buy less, or `sell` something."
            )
        had = replace(saved.progress, goods=old.progress.goods)
        saved = _loaded(session, old, saved)
        how = " by barter" * (coin.kind == "barter")
        lines = [f"At {place.name}{how} they {joined(*deals, by='; and ')}."]
        if saved.party.by != old.party.by:
            lines.append("They now ride." if saved.party.by == "horse" else "They now go on foot.")
        lines += left_behind(old.party, saved.party, had, session.rules)
        step.what = f"{saved.name}: {lines[0]}"
        keep_lines(step, saved, lines, lines)
        keep_party(step, saved, old.row_id)
    goods, mounts = saved.progress.goods, session.rules.trade.mount_pounds
    told: Trade = {
        "party": saved.name,
        "place": place.name,
        "date": iso_date(date),
        "done": lines,
        "money": saved.progress.stores.money,
        "purse": in_coin(saved.progress.stores.money, coin),
        "cargo": {name: n for name, n in goods.items() if name not in mounts},
        "mounts": {name: n for name, n in goods.items() if name in mounts},
        "pounds": round(cargo_pounds(session, goods), 1),
        "most_pounds": round(most_pounds(saved.party, goods, session.rules), 1),
        "prices": [stall.price(coin) for stall in stalls.values()],
    }
    return Outcome(told, [step] if deals else [])


def _read(option: str, orders: Orders, stalls: dict[str, Stall]) -> dict[str, int]:
    """Return how many of each good are asked for. A good goes by its name, or by what a key calls it."""
    if isinstance(orders, Mapping):
        orders = [f"{name}={count}" for name, count in orders.items()]
    names = {
        fold(x): name
        for name, stall in stalls.items()
        for x in (stall.what, name.replace("_", " "))
    }
    counts: dict[str, int] = {}
    for order in [orders] if isinstance(orders, str) else orders:
        if not (read := re.fullmatch(r"([^=]+?)\s*(?:=\s*0*([1-9][0-9]{0,8}))?", order.strip())):
            raise GeohexError(
                f"`{option}` {order}: give a good and a whole number, such as salt=4."
            )
        if not (name := names.get(fold(read[1].replace("_", " ")))):
            cure = did_you_mean(read[1], list(stalls)) or " Leave it out to see the prices."
            raise GeohexError(f"`{option}` {order}: this market does not deal in that.{cure}")
        counts[name] = counts.get(name, 0) + int(read[2] or 1)
    return counts


def _owned(saved: Bookmark, name: str) -> float:
    return (
        getattr(saved.progress.stores, name)
        if name in _SUPPLIES
        else saved.progress.goods.get(name, 0)
    )


def _check(option: str, stall: Stall, count: int, owned: float) -> None:
    if option == "sell" and count > owned:
        raise GeohexError(
            f"`sell` {stall.name}={count}: they have {f'only {owned:g}' if owned else 'none'}."
        )
    if option == "buy" and count > stall.stock:
        has = f"only {stall.stock:,}" if stall.stock else "none"
        raise GeohexError(f"`buy` {stall.name}={count}: the market has {has}.")


def _loaded(session: Session, old: Bookmark, saved: Bookmark) -> Bookmark:
    """Return the party as its mounts now let it go, or refuse what it cannot carry."""
    rules, who = session.rules, saved.party
    saved.progress.goods = {name: n for name, n in saved.progress.goods.items() if n}

    def beasts(party: Bookmark, kinds: Iterable[str]) -> int:
        return sum(party.progress.goods.get(kind, 0) for kind in kinds)

    rode, rides = (beasts(x, RIDDEN) >= who.people for x in (old, saved))
    walks = who.by == "foot" or (who.by == "any" and not saved.is_under_way)
    if rides != rode and (walks if rides else who.by == "horse"):
        who = replace(who, by="horse" if rides else "foot")
    led, leads = (
        beasts(x, rules.trade.mount_pounds) > who.people * (by == "horse" and has_own)
        for x, by, has_own in ((old, old.party.by, rode), (saved, who.by, rides))
    )
    who = replace(who, pack_animals=leads) if leads != led else who
    for name in _SUPPLIES:
        most = most_carried(who, rules)[name]
        if _owned(saved, name) > max(most, _owned(old, name)):
            raise GeohexError(f"They can carry {name} for {most} days at most. Buy less.")
    return refit(session, saved, who)
