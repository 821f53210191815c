"""The places that are talked of in a hex. A secret place never is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from geohex.core.aliases import Aliases, disguised
from geohex.core.units import Bools
from geohex.model.edits import ticked
from geohex.model.realms import renamed_realms
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.found import as_known
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.spread import days_from

_NEAR_HEXES = 4


class Place(NamedTuple):
    row: int
    number: int
    """Among the settlements of its hex."""
    facts: Facts

    @property
    def name(self) -> str:
        return self.facts["name"]

    @property
    def is_town(self) -> bool:
        return self.facts["kind"] in CTV_KINDS


def open_places(session: Session, row: int) -> list[Place]:
    """Return the named settlements of a hex that are no secret, the chief one first."""
    held = enumerate(session.held("settlements", row))
    places = [Place(row, n, x) for n, x in held if x["name"] and not x["is_secret"]]
    return sorted(places, key=lambda x: (not x.is_town, -(x.facts["population"] or 0)))


def chief_place(session: Session, row: int) -> Place | None:
    return next(iter(open_places(session, row)), None)


def place_near(session: Session, row: int, *, is_secret: bool = False) -> Place | None:
    """Return the place by which a hex is spoken of. What `is_secret` there is put by another town."""
    rows = session.once(setting_of).near(row, _NEAR_HEXES)[0].tolist()
    places = [
        x
        for n in rows[is_secret:]
        if session.once(_is_settled)[n] and (x := chief_place(session, n))
    ]
    return next((x for x in places if x.is_town or x.row == row), next(iter(places), None))


def discreetly(session: Session, name: str, otherwise: str) -> str:
    """Return a realm's or a ruler's name so that it betrays no town that is secret or has been renamed."""
    return disguised(name, session.once(_hidden_names)) or otherwise


def _hidden_names(session: Session) -> Aliases:
    places = as_known(session.atlas, "settlements")
    towns = places[places["kind"].isin(CTV_KINDS)]
    secret: Aliases = dict.fromkeys(towns["name"][ticked(towns["is_secret"])].dropna())
    realms = renamed_realms(session.atlas["realms"])
    return {
        **{old: new for old, new in realms.items() if old not in set(towns["name"])},
        **secret,
        **{old: None if new in secret else new for _, old, new in session.atlas.record.renamed},
    }


def _is_settled(session: Session) -> Bools:
    return (
        session.atlas["hexes"]["hex_id"].isin(session.atlas["settlements"]["hex_id"]).to_numpy(bool)
    )


def _has_town(session: Session) -> list[bool]:
    return session.atlas["hexes"]["habitation"].isin(CTV_KINDS).tolist()


@dataclass(frozen=True)
class Earshot:
    """What lies within reach of a hex's hearing."""

    session: Session
    row: int

    @cached_property
    def days(self) -> dict[int, float]:
        """The days that word takes from each hex in reach."""
        return days_from(self.session, self.row)

    @cached_property
    def places(self) -> list[Place]:
        """The hex's own chief place, and then the towns in reach: first the large and the near."""
        has_town = self.session.once(_has_town)
        rows = (row for row in self.days if has_town[row] or row == self.row)
        places = [place for row in rows if (place := chief_place(self.session, row))]
        return sorted(places, key=lambda x: (x.row != self.row, -self.pull(x)))

    def pull(self, place: Place) -> float:
        """Return how much a place is heard of."""
        return (place.facts["population"] or 1) ** 0.5 / (1 + self.days[place.row]) ** 2
