"""The vegetation of each hex, and its type for settlement."""

from dataclasses import dataclass

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.sphere import to_lonlat
from geohex.model.rules.model import VegetationRules
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.topography import Terrain

CODE = {name: code for code, name in enumerate(VEGETATIONS)}
_WOODS = [CODE[name] for name in ("deciduous_forest", "evergreen_forest", "rainforest", "jungle")]


@dataclass(frozen=True)
class Cover:
    """On water the vegetation is -1, the type 0 and the shares NaN."""

    vegetation: Ints
    type: Ints
    farmed: Floats
    wetland: Floats
    natural: Ints


def vegetation_types(vegetation: Ints, rules: VegetationRules) -> Ints:
    """Return the type of each vegetation, and 0 for -1."""
    return np.array([*(rules.types[name] for name in VEGETATIONS), 0])[vegetation]


def mountain_line_ft(lat: Floats, rules: VegetationRules) -> Floats:
    """Return the height above which rugged land is high mountains."""
    return np.interp(np.abs(lat), *np.transpose(rules.mountain_line))


def assign_cover(
    grid: Grid,
    lattice: Lattice,
    terrain: Terrain,
    sea_level_ft: float,
    given: Ints,
    rules: VegetationRules,
) -> Cover:
    """Give each hex its commonest vegetation. `given` holds the user's own choice, or -1."""
    halves_farmed, kind = np.divmod(lattice.cover, FARMED_STEP)
    shares = lattice.shares(kind, len(VEGETATIONS))
    farmed = np.round(lattice.mean(halves_farmed / 2), 3)
    vegetation = shares.argmax(axis=1)

    hexes = lattice.hexes
    line_ft = mountain_line_ft(to_lonlat(grid.centres[hexes])[1], rules)
    is_high = terrain.elev_ft[hexes] - sea_level_ft >= line_ft
    is_rugged = terrain.max_ft[hexes] - terrain.min_ft[hexes] >= rules.rugged_ft
    vegetation[is_high & is_rugged & (vegetation != CODE["snowfield"])] = CODE["high_mountains"]

    natural = lattice.shares(lattice.natural_cover, len(VEGETATIONS)).argmax(axis=1)
    natural[vegetation == CODE["high_mountains"]] = CODE["high_mountains"]
    tilled = (farmed >= rules.farmed_share) & (vegetation_types(vegetation, rules) != 1)
    cleared = np.where(np.isin(vegetation, _WOODS), CODE["deciduous_forest"], CODE["grassland"])
    vegetation = np.where(given[hexes] >= 0, given[hexes], np.where(tilled, cleared, vegetation))
    vegetation = lattice.spread(vegetation, -1)
    wetland = shares[:, CODE["bog"]] + shares[:, CODE["swamp"]]
    return Cover(
        vegetation,
        vegetation_types(vegetation, rules),
        lattice.spread(farmed, np.nan),
        lattice.spread(wetland, np.nan),
        lattice.spread(natural, -1),
    )
