"""What the stages of the land hand on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.model.climate import Climate
from geohex.model.world import Coasts
from geohex.stages.land.surface import Surface
from geohex.stages.land.topography import Terrain
from geohex.stages.land.vegetation import Cover


@dataclass(frozen=True)
class Land:
    grid: Grid
    coasts: Coasts
    surface: Surface
    terrain: Terrain
    cover: Cover
    climate: Climate
    islets: Callable[[Floats, Floats], tuple[Ints, Floats]]
    """The vegetation and metres at longitudes and latitudes that are far from any land hex."""
    is_reached: Bools | bool = True
    """False where nobody had come by the chosen year."""

    def cleared_at(self, hexes: Ints) -> "Land":
        """Return the land with type 3 lifted to 2 in these hexes: a town proves an oasis."""
        kind = self.cover.type.copy()
        kind[hexes] = kind[hexes].clip(max=2)
        return replace(self, cover=replace(self.cover, type=kind))
