"""The boats, mounts and arms of a hex's people, in their century."""

from typing import NamedTuple

from geohex.play.arrival.setting import setting_of
from geohex.play.realms import chief_culture
from geohex.play.session import Session


class Outfit(NamedTuple):
    """Each is the last row that fits in the table of its name. A boat is given in the singular."""

    boats: str
    river_craft: str
    ships: str
    mounts: str
    """Blank where everyone walks."""
    arms: str


def outfit_at(session: Session, row: int, culture: str | None = None) -> Outfit:
    """Return what a `culture` uses in a hex. Left out, it is that of its chief place or its land."""
    culture = culture or chief_culture(session, row)
    teller = session.once(setting_of).teller(row, "outfit", culture=culture)
    return Outfit(*map(teller.last, Outfit._fields))
