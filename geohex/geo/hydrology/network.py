"""The one river network type, whether it comes from the bundled Earth or from a DEM."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from geohex.core.arrays import count_off, renumbering
from geohex.core.units import Bools, Floats, Ints, Texts
from geohex.geo.hydrology.trees import main_parents
from geohex.geo.sphere import distance_km, normalised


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
    is_mapped: Bools
    """On a surveyed course, not one inferred from the relief."""
    is_mouth: Bools
    """Ends in the sea, or in a lake as large as one."""
    is_delta: Bools

    def __len__(self) -> int:
        return len(self.down)

    @cached_property
    def up(self) -> Ints:
        """The next node up the main stem, or -1."""
        return main_parents(self.down, self.area_km2)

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

    def smoothed(self) -> Self:
        """Return the network without the right angles that routing on pixels leaves."""
        free = np.flatnonzero(~self.is_mapped & (self.down >= 0) & (self.up >= 0))
        at = self.at.copy()
        at[free] = normalised(2 * at[free] + at[self.up[free]] + at[self.down[free]])
        return replace(self, at=at)
