"""Where each band is on a date, and whether a site that a party has cleared is still empty."""

from typing import NamedTuple

from geohex.play.arrival.setting import Setting
from geohex.play.session import Session
from geohex.play.times.deeds import Deed, deeds_in
from geohex.play.times.spells import YEAR_DAYS, Spells, chance
from geohex.play.times.wars import NEVER

_HOME_CHANCE = 0.4


class Tenancy(NamedTuple):
    number: int
    """How many times the site has been cleared, which gives each new tenant its own dice."""
    cleared: Deed | None
    """The deed that has left it empty, until it is taken again."""


def tenancy(session: Session, row: int, kind: str, date: int) -> Tenancy:
    """Return the state of a hex's lair or dungeon, or of the band whose home it is."""
    deeds = deeds_in(session, "site", session.hexes[row]["hex_id"])
    done = [deed for deed in deeds if deed.subject == kind and deed.date <= date]
    return Tenancy(len(done), done[-1] if done and date < retaken(session, done[-1]) else None)


def retaken(session: Session, cleared: Deed) -> int:
    """Return the day on which a cleared site is taken again."""
    if not session.rules.campaign.time:
        return NEVER
    luck = chance(session, "retaken", cleared.hex_id, cleared.subject, cleared.date)
    return cleared.date + int((0.5 + luck) * session.rules.times.retaken_years * YEAR_DAYS)


def stays_of(session: Session, home: int) -> Spells:
    """Return the spells for which a band keeps one hiding place and one plan."""
    here = session.hexes[home]
    return Spells(session, f"band {here['hex_id']}", session.rules.times.band_days, here["lat"])


def haunt(setting: Setting, home: int, date: int) -> int:
    """Return the hex in which a band hides: its home, or one next to it that is no other band's."""
    session = setting.session
    # A band that has been broken up is remembered where it was.
    cleared = tenancy(session, home, "hideout", date).cleared
    number = stays_of(session, home).at(cleared.date if cleared else date).number
    luck = chance(session, "haunt", session.keys[home], number)
    if number == 0 or luck < _HOME_CHANCE:
        return home
    there = int(session.neighbours[home][int(luck * 1000) % session.neighbours.shape[1]])
    return there if there >= 0 and _claimant(setting, there) == home else home


def band_in(setting: Setting, row: int, date: int) -> int | None:
    """Return the home of the band that hides in a hex, if one does."""
    home = _claimant(setting, row)
    return home if home is not None and haunt(setting, home, date) == row else None


def _claimant(setting: Setting, row: int) -> int | None:
    """Return the home of the only band that may come to a hex."""
    if setting.has_hideout[row]:
        return row
    if not (setting.session.rules.campaign.time and setting.wild_tags["peopled"][row]):
        return None
    homes = [
        x for x in setting.session.neighbours[row].tolist() if x >= 0 and setting.has_hideout[x]
    ]
    return min(homes, key=setting.session.keys.__getitem__, default=None)
