"""What the stages of the people hand on."""

from dataclasses import dataclass

from geohex.core.units import Ints, Texts
from geohex.model.realms import Holdings
from geohex.model.record import Renamed
from geohex.stages.people.countryside import Countryside
from geohex.stages.people.resources import Resources
from geohex.stages.people.towns import Towns


@dataclass(frozen=True)
class People:
    towns: Towns
    harbour: Ints
    """For each hex, an index into `HARBOURS`, or -1."""
    realms: Holdings
    countryside: Countryside
    resources: Resources
    town_peoples: dict[str, Texts]
    """The `culture`, `faith` and `peoples` of each town."""
    renamed: list[Renamed]
