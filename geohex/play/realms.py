"""Realms in play: whose land a hex is, how it is governed at a date, and its frontier and tolls."""

from collections.abc import Callable
from functools import cache

from geohex.model.cultures import COMMON, load_culture
from geohex.model.invented_peoples import state_in
from geohex.play.campaign.calendar import year_of
from geohex.play.rows import Facts, plain_rows
from geohex.play.session import Session
from geohex.sources.earth.history.polities import (
    OWN,
    Polity,
    faiths_of,
    recorded_polity,
    usual_polity,
)


def realms_of(session: Session) -> dict[str | None, Facts]:
    """Return the rows of `realms` by name. A close-up has those of its atlas. Ask for it `once`."""
    origin = session.atlas.record.origin
    rows = origin.get("realms", []) if origin else plain_rows(session.atlas["realms"], "realms")
    return {row["name"]: row for row in rows}


def first_name(session: Session, realm: str) -> str:
    """Return the name by which the record, the dice and the deeds know a realm, even if renamed."""
    return session.once(realms_of).get(realm, {}).get("former") or realm


def realm_facts(session: Session, row: int) -> Facts:
    """Return the `realm_capital` and `realm_overlord` of a hex, and the `realms_beside` it."""
    realm = session.once(realms_of).get(session.hexes[row].get("realm"), {})
    return {
        "realm_capital": realm.get("capital"),
        "realm_overlord": realm.get("overlord"),
        "realms_beside": realms_beside(session, row),
    }


def realms_beside(session: Session, row: int) -> list[str | None]:
    """Return the other realms whose land touches a land hex. None is land with no state."""
    here = session.hexes[row]
    if here["surface"] != "land" or not session.once(realms_of):
        return []
    around = (session.hexes[other] for other in session.neighbours[row] if other >= 0)
    realms = {other.get("realm") for other in around if other["surface"] == "land"}
    return sorted(realms - {here.get("realm")}, key=lambda name: name or "")


def toll_posts(session: Session, row: int) -> list[Facts]:
    """Return the outpost, if there is one, that takes tolls in a hex on its realm's frontier."""
    if not (session.hexes[row].get("realm") and realms_beside(session, row)):
        return []
    places = session.held("settlements", row)
    return [place for place in places if place["kind"] == "outpost" and not place["is_secret"]][:1]


def is_on_record(session: Session, realm: str) -> bool:
    """Tell whether the tables of history know a realm of this atlas."""
    return session.once(_polities)(realm, year_of(session))[1]


def polity_of_realm(session: Session, realm: str, date: int | None = None) -> Polity:
    """Return how a realm is governed: by the tables, or else as its rulers' people usually are.

    Borders do not move in play, so one that has fallen by the date goes on as the atlas has it.
    """
    return session.once(_polities)(realm, year_of(session, date))[0]


def polity_at(session: Session, row: int, date: int | None = None) -> Polity:
    """Return whose governors, soldiers and money a hex has.

    They are its realm's. Where there is none, or its towns govern themselves, they are its own people's.
    """
    here = session.hexes[row]
    if (
        here.get("realm")
        and (polity := polity_of_realm(session, here["realm"], date)).governor != OWN
    ):
        return polity
    return customs_of(session, chief_culture(session, row), date)


def chief_culture(session: Session, row: int) -> str | None:
    """Return the culture of a hex's town, or else of its countryside."""
    places = (place.get("culture") for place in session.held("settlements", row))
    return next(filter(None, places), session.hexes[row].get("culture"))


def customs_of(session: Session, culture: str | None, date: int | None = None) -> Polity:
    """Return how a people is governed where no realm rules it."""
    return session.once(_customs)(culture or COMMON, year_of(session, date))


def _customs(session: Session) -> Callable[[str, int], Polity]:
    @cache
    def customs(name: str, year: int) -> Polity:
        culture = load_culture(name, session.rules.cultures, year)
        return usual_polity(culture.lineage, year)._replace(faith=faiths_of(culture)[0])

    return customs


def _polities(session: Session) -> Callable[[str, int], tuple[Polity, bool]]:
    record, hexes = session.atlas.record, session.atlas["hexes"]

    @cache
    def polity(realm: str, year: int) -> tuple[Polity, bool]:
        first = first_name(session, realm)
        if then := recorded_polity(record, first, year_of(session)):
            return recorded_polity(record, first, year) or then, True
        stored = session.once(realms_of).get(realm, {})
        # An older atlas does not say who rules a realm, so take the commonest of its peoples.
        commonest = hexes["culture"][hexes["realm"].isin([realm])].mode()
        usual = session.once(_customs)(stored.get("culture") or [*commonest, COMMON][0], year)
        if not record.is_earth and (state := state_in(first)):
            usual = usual._replace(form=state[0].lower())
        return usual._replace(faith=stored.get("faith") or usual.faith), False

    return polity
