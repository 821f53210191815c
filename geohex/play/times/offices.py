"""Who holds an office on a date: the dice's choice for the term, unless the table has had its say."""

from collections.abc import Callable

from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.deeds import Deed, deeds_in
from geohex.play.times.spells import YEAR_DAYS, Spells

HEIR = "+"
"""Added to the id of one who is killed, it gives that of whoever serves out the term."""


def terms_of(session: Session, office: str, lat: float = 1) -> Spells:
    return Spells(session, office, session.rules.times.term_years * YEAR_DAYS, lat)


def holder(
    session: Session,
    hex_id: str,
    term: str,
    roll: Callable[[str], Facts],
    date: int,
    told_on: int | None = None,
) -> Facts:
    """Return who holds a `term` on a date, with their `id`, as they are known on the day `told_on`.

    `roll` invents a person from an id. What a party has met overrules it, and an edit overrules both.
    """
    edits, who = deeds_in(session, "person", hex_id), term
    while any(x.subject == who and x.date <= date for x in killings(session, hex_id)):
        who += HEIR
    person = roll(who) | {"id": who}
    for met in deeds_in(session, "met", hex_id):
        person |= met.details.get(who, {})
    for edit in edits:
        if edit.subject == who and edit.date <= (date if told_on is None else told_on):
            person |= {
                part: edit.details[part] for part in ("name", "text") if part in edit.details
            }
    return person


def killings(session: Session, hex_id: str) -> list[Deed]:
    """Return the deaths on record in a hex, or with a blank one those of sovereigns."""
    return [x for x in deeds_in(session, "person", hex_id) if x.details.get("is_killed")]
