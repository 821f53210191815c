"""The money of each land. Every price and purse is reckoned in days' food, and told in local coin."""

from geohex.core.plurals import counted
from geohex.play.realms import polity_at
from geohex.play.session import Session
from geohex.sources.earth.history.polities import Coin

_ROUNDING = 0.1
"""A price is told in whole units if that is out by no more than this share."""


def own_coin(session: Session) -> Coin | None:
    """Return the one money of all lands, if a house rule names it."""
    name = session.rules.realms.coins
    return Coin(name, "coin", name, name, name, name, 1, 1) if name else None


def coin_at(session: Session, row: int, date: int | None = None) -> Coin:
    """Return the money of a hex's realm, or else of its people."""
    return own_coin(session) or polity_at(session, row, date).coin


def in_coin(days: float, coin: Coin) -> str:
    """Return the worth of so many days' food in a coin's unit, or in its small change.

    >>> thaler = Coin("thaler", "coin", "thaler", "thalers", "groschen", "groschen", 24, 18)
    >>> in_coin(3, thaler), in_coin(18, thaler), in_coin(160, thaler)
    ('4 groschen', '1 thaler', '9 thalers')
    """
    units = days / coin.food_days
    smalls = units * coin.smalls_per_unit
    if units >= 3 or abs(round(units) - units) <= _ROUNDING * units:
        return counted(round(units), coin.unit, coin.units)
    if coin.kind == "barter" and smalls < 1:  # A sheep cannot be cut up to pay for a pot.
        return counted(max(round(days), 1), "day's work", "days' work")
    figures = round(float(f"{smalls:.2g}"))
    return counted(max(figures, 1), coin.small, coin.smalls)


def price_at(session: Session, row: int, days: float, date: int | None = None) -> str:
    """Return the worth of so many days' food in the money of a hex."""
    return in_coin(days, coin_at(session, row, date))


def reckoned_in(session: Session) -> str:
    """Return what the numbers of a purse or a price count."""
    return session.rules.realms.coins or "days' food"
