"""Who rules a realm at a date, and whom it is fighting. Where the record is silent, a ruler is rolled."""

from collections.abc import Collection
from math import inf
from random import Random

from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import Names, luck_of
from geohex.play.campaign.calendar import year_of
from geohex.play.realms import first_name, is_on_record, polity_of_realm
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.offices import HEIR, holder, killings, terms_of
from geohex.play.times.spells import Spells, opening_day
from geohex.play.times.wars import wars_on
from geohex.sources.earth.history.reigns import REGENT, SOVEREIGN, reigns_of, ruler_of

_INTERREGNUM_YEARS = 15


def sovereign_of(session: Session, realm: str, date: int | None = None) -> Facts | None:
    """Return a ruler's `name`, `title`, the year `since` which they rule, and `is_recorded`.

    It is None for a realm that a council governs, and in a short gap between two reigns on record.
    One whom the game master has rewritten has that `text` too.
    """
    ruler = crowned(session, realm, opening_day(session) if date is None else date)
    return ruler and {part: value for part, value in ruler.items() if part != "id"}


def crowned(session: Session, realm: str, date: int, told_on: int | None = None) -> Facts | None:
    """Return the same with an `id`, as `holder` does. One who is killed has an invented heir."""
    polity, rules = polity_of_realm(session, realm, date), session.rules.arrival
    if recorded := _on_record(session, realm, date, SOVEREIGN):
        first = f"{recorded['name']} {recorded['since']}"
    elif polity.government or not rules.rulers or _is_between(session, realm, date):
        return None
    else:
        term = reign_terms(session, realm).at(date)
        first = f"{_throne(session, realm, date)}{f' {term.number}' if term.number else ''}"

    def roll(who: str) -> Facts:
        if recorded and who == first:
            return recorded
        names = session.once(setting_of).names_of(polity.people)
        luck = luck_of(session.dice.seed, who)
        name, title = titled_person(
            names, polity.title, rules.women_rulers, luck, is_sovereign=True
        )
        began = (x.date for x in killings(session, "") if x.subject + HEIR == who)
        since = next(began, None) if who != first else term.begins if term.number > 0 else None
        year = None if since is None else year_of(session, since)
        return {"name": name, "title": title, "since": year, "is_recorded": False}

    ruler = holder(session, "", first, roll, date, told_on)
    return ruler | {"is_recorded": bool(recorded) and ruler["name"] == (recorded or {})["name"]}


def reign_terms(session: Session, realm: str) -> Spells:
    """Return the reigns of a realm's sovereigns, for where none is on record."""
    return terms_of(session, _throne(session, realm))


def _throne(session: Session, realm: str, date: int | None = None) -> str:
    crown = polity_of_realm(session, realm, date).crown
    return f"sovereign of {crown or first_name(session, realm)}"


def regent_of(session: Session, realm: str, date: int | None = None) -> Facts | None:
    """Return the regent, shogun or viceroy on record, as `sovereign_of` does."""
    return _on_record(session, realm, date, REGENT)


def wars_at(session: Session, realm: str, date: int | None = None) -> list[Facts]:
    """Return each of its wars, with its `name`, `kind`, `since`, `enemies`, `allies` and `evidence`."""
    return [
        {
            "name": war.name,
            "kind": war.kind,
            "since": year_of(session, war.begins),
            "enemies": war.fighters(1 - side),
            "allies": [x for x in war.sides[side] if x != realm],
            "evidence": war.evidence,
        }
        for war in wars_on(session, opening_day(session) if date is None else date)
        if (side := war.side_of(realm)) is not None
    ]


def titled_person(
    names: Names,
    title: str,
    women_share: float,
    luck: Random,
    taken: Collection[str] = (),
    *,
    is_sovereign: bool = False,
) -> tuple[str, str]:
    """Return a name, and the form that fits it of a title that may be given as his/hers."""
    his, _, hers = title.partition("/")
    has_women = bool(names.culture.lists.get("women"))
    is_hers = bool(hers) and ((has_women and luck.random() < women_share) or not his)
    kind = "women" if is_hers and has_women else "people"
    return names.make(
        f"given {kind}" if is_sovereign else kind, luck, taken
    ), hers if is_hers else his


def _is_between(session: Session, realm: str, date: int | None) -> bool:
    year = year_of(session, date)
    reigns = reigns_of(first_name(session, realm), year) if is_on_record(session, realm) else []
    ended = max((x.last_year for x in reigns if x.last_year < year), default=-inf)
    begins = min((x.first_year for x in reigns if x.first_year > year), default=inf)
    return begins - ended <= _INTERREGNUM_YEARS


def _on_record(session: Session, realm: str, date: int | None, role: str) -> Facts | None:
    first, year = first_name(session, realm), year_of(session, date)
    if not (is_on_record(session, realm) and (reign := ruler_of(first, year, role))):
        return None
    return {
        "name": reign.name,
        "title": reign.title,
        "since": reign.first_year,
        "is_recorded": True,
    }
