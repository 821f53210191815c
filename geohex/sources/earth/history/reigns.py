"""Who ruled each realm. Reigns are known to the year, not to the day."""

from functools import cache
from typing import NamedTuple

from geohex.sources.earth.history.polities import polity_of
from geohex.sources.earth.history.realms import names_of_realm
from geohex.sources.earth.tables import rows_mentioning

SOVEREIGN, JOINT, REGENT = "sovereign", "joint", "regent"


class Reign(NamedTuple):
    """One ruler's time on one throne."""

    name: str
    title: str
    sex: str
    """male or female."""
    role: str
    """`SOVEREIGN`; `JOINT`, who shared the throne; or `REGENT`, who governed in its name."""
    first_year: int
    last_year: int


@cache
def ruler_of(realm: str, year: int, role: str = SOVEREIGN) -> Reign | None:
    """Return who ruled a realm in a year, or None if nobody is on record.

    In a year of succession it is the last to begin. A colony or a junior partner in a union has
    the sovereign of the crown that it is under.
    """
    reigns = [
        reign
        for reign in reigns_of(realm, year)
        if reign.role == role and reign.first_year <= year <= reign.last_year
    ]
    if reigns:
        return reigns[-1]
    polity = polity_of(realm, year) if role == SOVEREIGN else None
    return ruler_of(polity.crown, year) if polity and polity.crown else None


def reigns_of(realm: str, year: int) -> list[Reign]:
    """Return in order all the reigns, earlier and later too, of the realm so named in a year."""
    names = sorted(names_of_realm(realm, year))
    reigns = (reign for name in names for reign in _reigns_under(name))
    return sorted(reigns, key=lambda reign: (reign.first_year, reign.last_year))


@cache
def _reigns_under(realm: str) -> list[Reign]:
    return [
        Reign(x["name"], x["title"], x["sex"], x["role"] or SOVEREIGN, int(x["from"]), int(x["to"]))
        for x in rows_mentioning("reigns", realm)
        if x["realm"] == realm
    ]
