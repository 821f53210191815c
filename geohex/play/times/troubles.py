"""A place's troubles, one after another: each begins, comes to a head, ends and leaves a mark."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from geohex.model.arrival import groups
from geohex.play.arrival.cast import LEADS, Cast
from geohex.play.campaign.calendar import iso_date, short_date
from geohex.play.rows import Facts
from geohex.play.times.deeds import deeds_in
from geohex.play.times.spells import Spell, Spells, chance, opening_day
from geohex.play.times.wars import NEVER

_LONGEST_CHAIN = 4
"""So many troubles at most grow one from another, which bounds the work of telling the last."""
_STRIDE = 2**0.5 - 1
"""Irrational, so that a place goes through the whole table before a trouble comes again."""


class Words(NamedTuple):
    """A trouble as it is told. Only the `cause` is a secret."""

    cause: str
    sign: str
    head: str
    good_end: str
    ill_end: str


def troubles_of(cast: Cast) -> Spells:
    """Each place has its own pace, so that a district's troubles do not keep step."""
    what = f"troubles {cast.hex_id} {cast.number}"
    days = cast.session.rules.times.trouble_days * (0.8 + 0.4 * chance(cast.session, what, "pace"))
    return Spells(cast.session, what, days, cast.lat, most_gone=0.5)


class Trouble:
    """The trouble of one spell. Its days are quick to find, and its words are rolled when asked for."""

    def __init__(self, cast: Cast, spell: Spell, date: int = NEVER) -> None:
        """A deed that is later than the `date` has not been done yet."""
        self._cast, self._number, self.begins = cast, spell.number, spell.begins
        self.id, days = f"{cast.number} trouble {spell.number}", spell.ends - spell.begins
        self.shows = self.begins + int(days * (0.1 + 0.25 * self._chance("shows")))
        self.head = self.begins + int(days * (0.55 + 0.15 * self._chance("head")))
        self.ends = self.head + 1 + int(days * (0.04 + 0.12 * self._chance("ends")))
        deeds = deeds_in(cast.session, "trouble", cast.hex_id)
        self.deed = next((x for x in deeds if x.subject == self.id and x.date <= date), None)
        self.ends = self.deed.date if self.deed else self.ends
        self.ends_well = bool(self.deed) or self._chance("well") < 0.5

    def _chance(self, part: str) -> float:
        return chance(self._cast.session, self._cast.hex_id, self.id, part)

    @cached_property
    def last(self) -> "Trouble":
        return Trouble(self._cast, troubles_of(self._cast).numbered(self._number - 1))

    @cached_property
    def sequel(self) -> str | None:
        """The row of `troubles` that grows from the mark of the last, if one does."""
        odds = self._cast.session.rules.times.sequel_chance
        # Spell 0 is dealt to each place from the whole table, so that neighbours differ.
        if self._number % _LONGEST_CHAIN == 0 or self._chance("grows") >= odds:
            return None
        mark, last = self.last.mark, self.last.row
        return self._cast.teller().pick(
            "troubles",
            self._chance("sequel"),
            lambda x: groups("sequels").get(x) == mark and x != last,
        )

    @cached_property
    def row(self) -> str | None:
        """Its name in the table `troubles`; None if no row fits the place."""
        cast = self._cast
        turn = cast.home.turn(cast.row, "troubles", cast.number)
        turn = chance(cast.session, "troubles", cast.hex_id, cast.number) if turn is None else turn
        return self.sequel or cast.teller().pick("troubles", (turn + _STRIDE * self._number) % 1)

    @property
    def mark(self) -> str:
        if self.ends_well:
            return "party" if self.deed else "favour"
        return groups("leaves").get(self.row or "", "shame")

    def mark_told(self, date: int) -> str:
        ruler = self._cast.person("ruler", date)["name"]
        return self._cast.teller().about(f"{self.id} mark", ruler=ruler).row("marks", self.mark)

    def words(self, date: int) -> Words:
        """Return its sentences, with its people as they are known on a date."""
        cast, names, heirs = self._cast, dict[str, str](), dict[str, str]()
        for word, role in LEADS.items():
            person = cast.person(role, self.begins, date)
            is_alive = cast.person(role, max(date, self.begins))["id"] == person["id"]
            names[word] = person["name"] if is_alive else f"the late {person['name']}"
            heirs[word] = person["name"] if is_alive else f"{person['name']}'s heir"
        teller = cast.teller(self.begins).about(self.id, **names, day=short_date(self.head))
        teller = teller.about(f"{self.id} words", someone=teller.person()[0])
        cause = teller.row("troubles", self.row or "")
        teller = replace(teller, known={**teller.known, **heirs})  # The dead do nothing more.
        course = (teller.row("courses", self.row or "") or teller.row("courses", "any")).split(
            " / "
        )
        return Words(cause, *[*course, *course[-1:] * 3][:4])

    def facts(self, date: int) -> Facts:
        """Return its `course` as docs/time.md lists it. Before it ends, that is what will be."""
        if not (self._cast.session.rules.campaign.time or self.deed):
            date = opening_day(self._cast.session, self._cast.lat)
        words, is_over = self.words(date), date >= self.ends
        return {
            "cause": words.cause,
            "stage": "over" if is_over else "at its head" if date >= self.head else "brewing",
            **{name: iso_date(getattr(self, name)) for name in ("begins", "ends")},
            "comes_to_a_head": iso_date(self.head) if self.head <= self.ends else None,
            "head": words.head,
            "end": (self.deed and self.deed.details.get("text"))
            or (words.good_end if self.ends_well else words.ill_end),
            "is_settled": bool(self.deed),
            "mark": (self if is_over else self.last).mark_told(date),
            "is_sequel": bool(self.sequel),
        }


def trouble_at(cast: Cast, date: int) -> Trouble:
    """Return the trouble of a date, which may be over."""
    return Trouble(cast, troubles_of(cast).at(date), date)
