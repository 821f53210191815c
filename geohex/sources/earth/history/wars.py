"""The wars, civil wars and revolts of a year."""

import re
from typing import NamedTuple

from geohex.sources.earth.history.notation import is_current, spans_hold
from geohex.sources.earth.history.realms import realm_in
from geohex.sources.earth.tables import read_table

_PARTY = re.compile(r"(.+?)(?: (-?\d+\.\.-?\d+))?")


class Side(NamedTuple):
    """Those who fought together in one year."""

    realms: tuple[str, ...]
    """By their names of that year."""
    also: str | None
    """Rebels, rivals or a people with no realm, in words."""


class War(NamedTuple):
    """A war as it stood in one year."""

    name: str
    kind: str
    """war, civil war or revolt."""
    first_year: int
    last_year: int
    sides: tuple[Side, Side]
    parts: str | None
    """Where it was fought, for `provinces_in`, if not simply where the sides met."""


def wars_in(year: int) -> list[War]:
    """Return the wars that both sides were fighting in a year, the oldest first."""
    wars = (
        War(
            row["name"],
            row["kind"],
            int(row["from"]),
            int(row["to"]),
            (
                _side(row["side"], row["side_also"], year),
                _side(row["other_side"], row["other_side_also"], year),
            ),
            row["parts"] or None,
        )
        for row in read_table("wars")
        if is_current(row, year)
    )
    return [war for war in wars if all(side.realms or side.also for side in war.sides)]


def parties_in(text: str) -> list[tuple[str, str]]:
    """Return each realm in "Spain;France 1635..1648" and its years, or "" for the whole war."""
    found = (_PARTY.fullmatch(party) for party in text.split(";"))
    return [(party[1], party[2] or "") for party in found if party]


def _side(parties: str, also: str, year: int) -> Side:
    names = (name for name, years in parties_in(parties) if not years or spans_hold(years, year))
    realms = filter(None, (realm_in(name, year) for name in names))
    return Side(tuple(dict.fromkeys(realm.name for realm in realms)), also or None)
