"""What a generated realm has in place of a record: its people's ways, and a short past."""

from functools import partial

from geohex.model.invented_peoples import belief_of, people_called, state_in
from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import Teller, luck_of
from geohex.play.realms import first_name, polity_of_realm, realms_of
from geohex.play.rows import Facts
from geohex.play.session import Session

_WORDS_TOLD = 4
# In years ago. They do not overlap, so that no realm deals with one that is not yet founded.
_FOUNDED, _UPHEAVAL, _DEALING = (160, 450), (90, 150), (10, 80)


def ways_of(session: Session, realm: str) -> Facts | None:
    """Return the ways of an invented people that rules a realm. None for any other people.

    They are its `kin` on this map, some `words`, a `custom`, its faith's `teaching` and the `succession`.
    """
    polity = polity_of_realm(session, realm)
    if not (people := session.once(setting_of).names_of(polity.people).culture.invented):
        return None
    others = filter(None, map(people_called, session.once(_cultures) - {people.name}))
    belief, state = belief_of(polity.faith), state_in(first_name(session, realm))
    return {
        "kin": sorted(other.name for other in others if other.family == people.family),
        "words": dict([*people.features.items()][:_WORDS_TOLD]),
        "custom": people.custom,
        "teaching": belief.teaching if belief else None,
        "succession": f"the {polity.title.partition('/')[0]} {state[1]}" if state else None,
    }


def past_of(session: Session, realm: str, neighbours: list[str]) -> list[Facts]:
    """Return the `year` and `what` of each event in a generated realm's past, oldest first.

    Two neighbours tell the same of their dealings.
    """
    realms = session.once(realms_of)
    generated = {name for name in (realm, *neighbours) if realms[name]["evidence"] == "invented"}
    if realm not in generated or not session.rules.arrival.rulers:
        return []
    events = [
        _event(session, "foundings", _FOUNDED, realm),
        _event(session, "upheavals", _UPHEAVAL, realm),
        *(_event(session, "dealings", _DEALING, realm, x) for x in generated - {realm}),
    ]
    return sorted((x for x in events if x["what"]), key=lambda x: (x["year"], x["what"]))


def _event(session: Session, table: str, years_ago: tuple[int, int], *realms: str) -> Facts:
    setting, seed = session.once(setting_of), session.dice.seed
    now = {first_name(session, realm): realm for realm in realms}
    luck = luck_of(seed, f"{table} of {sorted(now)}")
    sides = [now[first] for first in sorted(sorted(now), key=lambda _: luck.random())]
    names = [setting.names_of(polity_of_realm(session, side).people) for side in sides]
    families = {
        x.culture.invented.family if x.culture.invented else x.culture.lineage for x in names
    }
    known = {"ruler": names[0].make("given people", luck), "first": sides[0], "second": sides[-1]}
    tags = frozenset(["kin"] if len(families) == 1 else [])
    teller = Teller(setting.tables, names[0], tags, partial(luck_of, seed), luck, known)
    least, most = years_ago
    year = setting.year - least - int(luck.random() * (most - least))
    return {"year": year, "what": teller.roll(table)}


def _cultures(session: Session) -> set[str]:
    return set(session.atlas["hexes"]["culture"].dropna())
