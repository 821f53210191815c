"""Who rules a realm at a date, and whom it is fighting. Where the record is silent, a ruler is rolled."""

from math import inf
from random import Random

from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import Names, luck_of
from geohex.play.campaign.calendar import year_of
from geohex.play.realms import is_on_record, polity_of_realm
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.sources.earth.history.reigns import REGENT, SOVEREIGN, reigns_of, ruler_of
from geohex.sources.earth.history.wars import wars_of

_INTERREGNUM_YEARS = 15


def sovereign_of(session: Session, realm: str, date: int | None = None) -> Facts | None:
    """Return a ruler's `name`, `title`, the year `since` which they rule, and `is_recorded`.

    It is None for a realm that a council governs, and in a short gap between two reigns on record.
    """
    if recorded := _on_record(session, realm, date, SOVEREIGN):
        return recorded
    polity = polity_of_realm(session, realm, date)
    if polity.government or not session.rules.arrival.rulers or _is_between(session, realm, date):
        return None
    luck = luck_of(session.dice.seed, f"sovereign of {polity.crown or realm}")
    names = session.once(setting_of).names_of(polity.people)
    share = session.rules.arrival.women_rulers
    name, title = titled_person(names, polity.title, share, luck, is_sovereign=True)
    return {"name": name, "title": title, "since": None, "is_recorded": False}


def regent_of(session: Session, realm: str, date: int | None = None) -> Facts | None:
    """Return the regent, shogun or viceroy on record, as `sovereign_of` does."""
    return _on_record(session, realm, date, REGENT)


def wars_at(session: Session, realm: str, date: int | None = None) -> list[Facts]:
    """Return each war on record, with its `name`, `kind`, `since`, `enemies` and `allies`."""
    if not is_on_record(session, realm):
        return []
    wars = []
    for war in wars_of(realm, year := year_of(session, date)):
        own, enemy = war.sides_for(realm, year)
        told = {"name": war.name, "kind": war.kind, "since": war.first_year}
        enemies = [*enemy.realms, *filter(None, [enemy.also])]
        wars.append(told | {"enemies": enemies, "allies": [*own.realms]})
    return wars


def titled_person(
    names: Names, title: str, women_share: float, luck: Random, *, is_sovereign: bool = False
) -> tuple[str, str]:
    """Return a name, and the form that fits it of a title that may be given as his/hers."""
    his, _, hers = title.partition("/")
    has_women = bool(names.culture.lists.get("women"))
    is_hers = bool(hers) and ((has_women and luck.random() < women_share) or not his)
    kind = "women" if is_hers and has_women else "people"
    return names.make(f"given {kind}" if is_sovereign else kind, luck), hers if is_hers else his


def _is_between(session: Session, realm: str, date: int | None) -> bool:
    year = year_of(session, date)
    reigns = reigns_of(realm, year) if is_on_record(session, realm) else []
    ended = max((x.last_year for x in reigns if x.last_year < year), default=-inf)
    begins = min((x.first_year for x in reigns if x.first_year > year), default=inf)
    return begins - ended <= _INTERREGNUM_YEARS


def _on_record(session: Session, realm: str, date: int | None, role: str) -> Facts | None:
    if not (
        is_on_record(session, realm) and (reign := ruler_of(realm, year_of(session, date), role))
    ):
        return None
    return {
        "name": reign.name,
        "title": reign.title,
        "since": reign.first_year,
        "is_recorded": True,
    }
