"""Who travels and how: their dice and their fatigue."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypedDict

from geohex.errors import GeohexError, did_you_mean
from geohex.model.rules import Rules
from geohex.model.rules.play import NavigationRules, TravelRules
from geohex.model.terms import OVERLAND, PREFERENCES
from geohex.play.session import check_range

WEEK_DAYS, _THING_LETTERS = 7, 60
_BURDENS = ("unburdened", "overloaded", "critically overloaded")


@dataclass(frozen=True)
class Party:
    """Each field is the flag of the same name."""

    by: str = "foot"
    pace: int = 2
    people: int = 5
    load: int = 6
    pack_animals: bool = False
    evasive: bool = False
    carpenter: bool = False
    navigator: int | None = None
    directions: bool = False
    map: bool = False
    prefer: str = "quickest"

    @property
    def is_by_boat(self) -> bool:
        return self.by not in (*OVERLAND, "any")

    @property
    def gait(self) -> str:
        """The row of the posts' tables for a party on land: a sledge goes by that of a horse."""
        return "horse" if self.by == "sledge" else self.by

    @property
    def means(self) -> tuple[str, str]:
        """When this changes, the way is planned again."""
        return self.by, self.prefer

    def changed(self, options: Mapping[str, Any], rules: Rules) -> "Party":
        """Return the party with those of the options that are not None."""
        flags = [flag.name for flag in fields(self)]
        for name in options.keys() - set(flags):
            raise GeohexError(f"A party has no option {name}.{did_you_mean(name, flags)}")
        given = {name: value for name, value in options.items() if value is not None}
        if "prefer" in given and given.setdefault("by", "any") != "any":
            raise GeohexError("`prefer` chooses among the ways `by` any. Leave one of them out.")
        return replace(self, **given).checked(rules)

    def checked(self, rules: Rules) -> "Party":
        """Return the party, or refuse what makes no sense."""
        by = {"mounted": "horse"}.get(self.by.lower(), self.by.lower())
        if by not in (ways := (*OVERLAND, *rules.travel.boats, "any")):
            cure = did_you_mean(by, ways) or f" Use {', '.join(ways)}."
            raise GeohexError(f"`by` {self.by} is no way to travel.{cure}")
        if self.prefer not in PREFERENCES:
            raise GeohexError(
                f"`prefer` {self.prefer} is no kind of way. Use {', '.join(PREFERENCES)}."
            )
        check_range("pace", self.pace, 0, 3)
        check_range("people", self.people, 1, 1_000_000)
        check_range("load", self.load, 0, sum(rules.travel.slots))
        return replace(self, by=by, navigator=navigator_die(self.navigator, rules.navigation))


@dataclass
class Stores:
    """Days of each for the whole party, its coins, and the days that it has gone without."""

    food: float
    water: float
    fodder: float
    money: float
    hungry_days: int = 0
    thirsty_days: int = 0
    unfed_days: int = 0
    """Of their animals."""


class Ride(TypedDict):
    """A party's craft or hired horses. What is hired has its local name, and miles that are paid for."""

    by: str
    water: str | None
    hired: str | None
    miles_paid: float


@dataclass(frozen=True)
class Aim:
    """All that the steps of a journey are planned from, so that they are the same on every day."""

    start: str
    goal: str
    """These two are `hex_id`s."""
    set_out: int
    head: str | None = None
    follow: str | None = None
    spots: list[list[float]] | None = None
    """Within one hex, the longitude and latitude of both ends."""
    miles_before: float = 0
    qhexes_before: int = 0
    """These two were travelled before the party went astray and planned again."""
    astray: int | None = None
    """The side of the planned way to which the party has strayed."""
    sets_out_on: Ride | None = None

    def from_here(self, hex_id: str, date: int) -> "Aim":
        return Aim(hex_id, self.goal, date, self.head, self.follow, self.spots)


@dataclass
class JourneyState:
    """All that one day hands on to the next."""

    date: int
    aim: Aim
    stores: Stores
    day: int = 0
    fatigue: int = 0
    steps_done: int = 0
    qhexes_owed: float = 0
    """Time that was lost and is not yet made good."""
    fords: dict[frozenset[str], str] = field(default_factory=dict)
    goods: dict[str, int] = field(default_factory=dict)
    """How many they own of each cargo, gear and mount."""
    lately: dict[str, int] = field(default_factory=dict)
    """The date until which each thing that they have met or heard is not to come up again."""
    miles_left: float | None = None
    """None unless they are on their way, which may end in the hex that they are in."""
    ride: Ride | None = None

    @property
    def afloat(self) -> Ride | None:
        return self.ride if self.ride and self.ride["water"] else None

    @property
    def is_at_sea(self) -> bool:
        return bool(self.afloat and self.afloat["water"] == "sea")

    def is_new(self, thing: str) -> bool:
        """Tell whether something has not come up for a week, and note that it has now."""
        thing = re.sub(r"\d+", "", thing)[:_THING_LETTERS]
        if self.lately.get(thing, self.date) > self.date:
            return False
        self.lately[thing] = self.date + WEEK_DAYS
        return True

    def aim_afresh(self, aim: Aim, thinks_hex: str | None) -> None:
        """Begin a new way. A party that is astray stays so, and plans from where it thinks it is."""
        self.aim_at(
            replace(aim, start=thinks_hex, astray=self.aim.astray, spots=None)
            if thinks_hex
            else aim
        )

    def aim_at(self, aim: Aim) -> None:
        """Begin a new way, on the craft or the hired horses that they are on."""
        self.aim, self.steps_done, self.qhexes_owed = replace(aim, sets_out_on=self.ride), 0, 0


def navigator_die(given: int | str | None, rules: NavigationRules) -> int:
    """Return the sides of the navigator's die, which may be written 10, d10 or 1d10."""
    text = str(rules.navigator_die if given is None else given)
    if not (sides := re.fullmatch(r"(?:1?d)?(-?[0-9]{1,9})", text.strip().lower())):
        raise GeohexError(f"`navigator` {given} is no die. Give one such as d10.")
    die = int(sides[1])
    check_range("navigator", die, 2, 100)
    return die


def stepped(die: int, steps: int, rules: TravelRules) -> int:
    """Return the die so many sizes larger, or smaller."""
    return rules.dice[min(max(rules.dice.index(die) + steps, 0), len(rules.dice) - 1)]


def encounter_die(party: Party, rules: TravelRules) -> int:
    """Return the die that is rolled on entering a qhex. Mounts and teams count as pack animals."""
    has_animals = party.pack_animals or party.gait in ("horse", "wagon")
    larger = (party.pace == 1, party.evasive, party.people < rules.small_party, not has_animals)
    smaller = (party.pace == 3, party.people > rules.large_party, party.by == "wagon")
    return stepped(rules.encounter_die, sum(larger) - sum(smaller), rules)


def meets(rolled: int, person_density: int, beast_density: int) -> str | None:
    """Return `people`, `beast` or None."""
    if rolled % 2:
        return "people" if rolled <= person_density else None
    return "beast" if rolled <= beast_density else None


def ford_die(points: int, water: int, rules: TravelRules) -> int:
    """Return the die for seeking a ford. `water` is 1 when high and -1 when low."""
    return stepped(
        rules.stream_ford_die if points <= rules.stream_points else rules.ford_die, water, rules
    )


def fatigue_change(party: Party, qhexes: int, rules: TravelRules) -> int:
    """Return what a day of 1 to 3 qhexes adds. By boat, nothing."""
    if party.is_by_boat:
        return 0
    return rules.fatigue["horse" if party.gait == "horse" else "foot"][qhexes - 1]


def burden(filled: int, rules: TravelRules) -> str:
    """Return the state of someone with so many slots filled."""
    return _BURDENS[(filled > rules.slots[0]) + (filled > sum(rules.slots[:2]))]
