"""The one river network type, whether it comes from the bundled Earth or from a DEM."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from geohex.core.arrays import count_off, renumbering
from geohex.core.units import Bools, Floats, Ints, Texts
from geohex.geo.hydrology.trees import accumulate, main_parents, roots, strahler_orders
from geohex.geo.sphere import distance_km, normalised

INFERRED, MAPPED, FROM_DEM, YOURS = range(4)
"""How a course is known: indexes into `COURSE_EVIDENCES`."""
_LEAST_KM2 = 2**-10


@dataclass(frozen=True)
class RiverNetwork:
    """Points on watercourses. Downstream, the area always grows and the height never does."""

    at: Floats
    """Unit vectors."""
    down: Ints
    """The next node, or -1 where the water ends or leaves the window."""
    area_km2: Floats
    height_m: Floats
    wet_share: Floats
    """How much of the catchment is not arid."""
    basin: Ints
    name: Texts
    evidence: Ints
    order: Ints
    """Strahler's."""
    port: Ints
    """The row in the table of river ports of the one whose boats pass here, or -1."""
    is_mouth: Bools
    """Ends in the sea, or in a lake as large as one."""
    is_delta: Bools

    @classmethod
    def of(cls, at: Floats, down: Ints, area_km2: Floats, height_m: Floats, **known: Any) -> Self:
        """Return a network of unnamed, inferred streams, but for the fields that are `known`."""
        usual: dict[str, Any] = {
            "wet_share": 1.0,
            "name": None,
            "evidence": INFERRED,
            "order": 1,
            "port": -1,
        }
        usual |= {"basin": roots(down), "is_mouth": False, "is_delta": False}
        columns = {name: np.full(len(down), value) for name, value in (usual | known).items()}
        return cls(at, down, area_km2, height_m, **columns)

    def __len__(self) -> int:
        return len(self.down)

    @cached_property
    def is_mapped(self) -> Bools:
        """On a line that was surveyed, or that the user drew."""
        return (self.evidence == MAPPED) | (self.evidence == YOURS)

    @cached_property
    def is_known(self) -> Bools:
        """Mapped or named, and so no mere guess from the relief."""
        return self.is_mapped | self.name.astype(bool)

    @cached_property
    def up(self) -> Ints:
        """The next node up the main stem, or -1."""
        return main_parents(self.down, self.area_km2)

    @cached_property
    def own_km2(self) -> Floats:
        """The area that each node adds. The head of a delta's arm adds its share of the river."""
        return self.area_km2 - np.bincount(self.down + 1, self.area_km2, len(self) + 1)[1:]

    @cached_property
    def length_km(self) -> Floats:
        """The distance to the next node."""
        return np.where(self.down < 0, 0, distance_km(self.at, self.at[self.down]))

    def columns(self, index: Any = slice(None)) -> dict[str, Any]:
        """Return every field's values at `index`."""
        return {field.name: getattr(self, field.name)[index] for field in fields(self)}

    def where(self, keep: Bools) -> Self:
        """Return only the nodes in `keep`."""
        return replace(type(self)(**self.columns(keep)), down=renumbering(keep)[self.down[keep]])

    def joined(self, other: Self) -> Self:
        """Return both networks. `other.down` counts this network's nodes first."""
        mine, theirs = self.columns(), other.columns()
        return type(self)(**{name: np.concatenate([mine[name], theirs[name]]) for name in mine})

    def rerouted(self, down: Ints) -> Self:
        """Return the network with new links, and the areas and basins that follow from them."""

        def own_part(total: Floats) -> Floats:
            inflow = np.bincount(self.down + 1, total, len(self) + 1)[1:]
            return np.maximum(total - inflow, _LEAST_KM2)

        area_km2, wet_km2 = accumulate(
            down, own_part(self.area_km2), own_part(self.area_km2 * self.wet_share)
        )
        wet_share, basin = np.minimum(wet_km2 / area_km2, 1), self.basin[roots(down)]
        return replace(self, down=down, area_km2=area_km2, wet_share=wet_share, basin=basin)

    def ordered(self, least_km2: float) -> Self:
        """Return the network with its stream orders, counting the streams of `least_km2` and up."""
        brought = np.where(self.up < 0, self.order, 1)
        return replace(self, order=strahler_orders(self.down, self.area_km2 >= least_km2, brought))

    def subdivided(self, max_km: float) -> Self:
        """Return the network with nodes added so that none is over `max_km` from the next."""
        extra = np.maximum(np.ceil(self.length_km / max_km).astype(np.intp) - 1, 0)
        above, place = count_off(extra)
        below, along = self.down[above], (place + 1) / (extra[above] + 1)
        added = self.columns(above)
        added["at"] = normalised(added["at"] + along[:, None] * (self.at[below] - added["at"]))
        added["height_m"] = added["height_m"] + along * (self.height_m[below] - added["height_m"])
        added["area_km2"] = added["area_km2"] * (1 + along * 1e-9)
        number = len(self) + np.arange(len(above))
        added["down"] = np.where(place + 1 == extra[above], below, number + 1)
        down = self.down.copy()
        down[above[place == 0]] = number[place == 0]
        return replace(self, down=down).joined(type(self)(**added))

    def smoothed(self, is_fixed: Bools | bool = False) -> Self:
        """Return the network without the right angles that routing on pixels leaves."""
        free = np.flatnonzero((self.down >= 0) & (self.up >= 0) & np.logical_not(is_fixed))
        at = self.at.copy()
        at[free] = normalised(2 * at[free] + at[self.up[free]] + at[self.down[free]])
        return replace(self, at=at)
