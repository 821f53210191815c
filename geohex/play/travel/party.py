"""Who travels and how: their dice and their fatigue (rules §8)."""

from dataclasses import dataclass, replace

from geohex.errors import GeohexError, did_you_mean
from geohex.model.rules import Rules
from geohex.model.rules.play import TravelRules
from geohex.play.session import check_range
from geohex.play.travel.navigation import navigator_die

_OVERLAND = ("foot", "horse", "wagon")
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

    @property
    def is_by_boat(self) -> bool:
        return self.by not in _OVERLAND

    def checked(self, rules: Rules) -> "Party":
        """Return the party, or refuse what makes no sense."""
        by = {"mounted": "horse"}.get(self.by.lower(), self.by.lower())
        if by not in (ways := (*_OVERLAND, *rules.travel.boats)):
            cure = did_you_mean(by, ways) or f" Use {', '.join(ways)}."
            raise GeohexError(f"`by` {self.by} is no way to travel.{cure}")
        check_range("pace", self.pace, 0, 3)
        check_range("people", self.people, 1, 1_000_000)
        check_range("load", self.load, 0, sum(rules.travel.slots))
        return replace(self, by=by, navigator=navigator_die(self.navigator, rules.navigation))


def stepped(die: int, steps: int, rules: TravelRules) -> int:
    """Return the die so many sizes larger, or smaller."""
    return rules.dice[min(max(rules.dice.index(die) + steps, 0), len(rules.dice) - 1)]


def encounter_die(party: Party, rules: TravelRules) -> int:
    """Return the die that is rolled on entering a qhex. Mounts and teams count as pack animals."""
    has_animals = party.pack_animals or party.by in ("horse", "wagon")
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
    return rules.fatigue["horse" if party.by == "horse" else "foot"][qhexes - 1]


def burden(filled: int, rules: TravelRules) -> str:
    """Return the state of someone with so many slots filled."""
    return _BURDENS[(filled > rules.slots[0]) + (filled > sum(rules.slots[:2]))]
