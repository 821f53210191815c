"""What a traveller sees: how rugged the ground is, and what kind of country it is."""

from typing import NamedTuple

import numpy as np

from geohex.core.units import KM_PER_MILE, M_PER_FT, Bools, Floats, Ints
from geohex.model.biomes import DESERT_MOISTURE, is_boreal
from geohex.model.rules.climate import LandscapeRules
from geohex.model.terms import LANDSCAPES, RUGGEDNESSES
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import CODE

FLAT, UNDULATING, HILLY, MOUNTAINOUS = range(len(RUGGEDNESSES))


class Scenery(NamedTuple):
    """Indexes into `RUGGEDNESSES` and `LANDSCAPES`, or -1 on water."""

    ruggedness: Ints
    landscape: Ints


def height_spread_ft(lattice: Lattice) -> Floats:
    """Return the standard deviation of each hex's heights, which is the same for few samples or many."""
    offset_m = lattice.sample_m - lattice.mean(lattice.sample_m)[:, None]
    return lattice.spread(np.sqrt(lattice.mean(offset_m**2)) / M_PER_FT, np.nan)


def view_scenery(
    land: Land, spread_ft: Floats, by_river: Bools, is_marsh: Bools, rules: LandscapeRules
) -> Scenery:
    """Name each hex's country. `by_river` marks a river large enough to water a desert."""
    climate, is_land = land.climate, land.surface.is_land
    # Relief grows about as the square root of the distance over which it is measured.
    scale = np.sqrt(land.grid.tiling.hex_km / KM_PER_MILE / 20)
    ruggedness = np.searchsorted(rules.spread_ft, np.round(spread_ft / scale), "right")
    ruggedness[land.cover.vegetation == CODE["high_mountains"]] = MOUNTAINOUS

    def grows(*names: str) -> Bools:
        return np.isin(land.cover.vegetation, [CODE[name] for name in names])

    farmed, moisture = np.nan_to_num(land.cover.farmed), climate.moisture
    above_ft = land.terrain.elev_ft - land.coasts.sea_level_m / M_PER_FT
    is_flat, is_upland = ruggedness == FLAT, above_ft >= rules.upland_ft
    is_tropical, is_arable = climate.coldest_c >= 15, grows("grassland", "deciduous_forest")
    is_oceanic = (
        (climate.warmest_c < 19.5) & (climate.coldest_c > -2) & (moisture > 0.9) & ~is_upland
    )
    is_mediterranean = (
        climate.has_dry_summer & (climate.coldest_c > 3) & (climate.warmest_c > 19) & ~is_tropical
    )
    is_tilled, is_cleared = (
        is_arable & (farmed >= share) for share in (rules.farmland_share, rules.cleared_share)
    )
    is_sodden = is_flat & (moisture > 0.8) & ~is_tropical & (is_marsh | (above_ft < rules.fen_ft))
    summer_mm = (climate.rain_mm * climate.is_summer).sum(axis=1)
    grass = grows("grassland")
    fits = {
        "ice": grows("snowfield"),
        "crags": grows("high_mountains") | grows("barren_rock") & (ruggedness == MOUNTAINOUS),
        "dunes": grows("erg"),
        "salt_flat": (land.surface.seasonal_lake >= 0) & ~is_arable & (ruggedness <= UNDULATING),
        "mangrove": grows("swamp") & is_tropical & (land.surface.sea_fraction > 0),
        "swamp": grows("swamp"),
        "muskeg": grows("bog") & (climate.coldest_c < -5),
        "oasis": (moisture < DESERT_MOISTURE) & (is_cleared | by_river & (farmed > 0)),
        "paddy": is_tilled
        & (ruggedness <= HILLY)
        & (summer_mm >= rules.paddy_mm)
        & (climate.warmest_c > 24),
        "moor": is_oceanic
        & ~is_cleared
        & grows("grassland", "bog", "tundra")
        & (
            (climate.warmest_c < rules.moor_c)
            | (above_ft >= rules.moor_ft) & (climate.warmest_c < 16)
        ),
        "fen": grows("bog") | is_sodden & is_arable,
        "fell": grows("tundra") & (ruggedness >= HILLY) & ~is_upland
        | grows("barren_rock") & (climate.warmest_c < 10),
        "alpine_meadow": grows("grassland", "tundra")
        & is_upland
        & (ruggedness == MOUNTAINOUS)
        & (climate.warmest_c < 16),
        "high_steppe": grows("grassland", "tundra", "semi_desert")
        & is_upland
        & (climate.warmest_c < 16)
        & ~is_cleared,
        "tundra": grows("tundra"),
        "badlands": grows("barren_rock"),
        "stony_desert": grows("semi_desert") & (moisture < DESERT_MOISTURE / 2),
        "scrub": grows("semi_desert"),
        "terraces": is_tilled & (ruggedness == MOUNTAINOUS),
        "downs": grass
        & is_oceanic
        & (ruggedness >= UNDULATING)
        & (climate.year_mm < rules.pasture_mm)
        & (above_ft >= 300),
        "woods_and_fields": is_cleared & ~grass,
        "fields": is_tilled,
        "maquis": is_arable & is_mediterranean,
        "heath": grass & is_oceanic & ~is_cleared & (climate.year_mm < rules.pasture_mm),
        "savanna": grass & (climate.coldest_c >= 11) & (climate.warmest_c > 19),
        "steppe": grass & (moisture < 0.8),
        "prairie": grass & (climate.warmest_c > 20) & (ruggedness <= UNDULATING),
        "pasture": grass,
        "cloud_forest": grows("rainforest", "jungle", "evergreen_forest")
        & is_upland
        & (climate.warmest_c - climate.coldest_c < 6),
        "rainforest": grows("rainforest"),
        "jungle": grows("jungle"),
        "taiga": grows("evergreen_forest") & is_boreal(climate) & ~is_upland,
        "dry_forest": is_tropical,
    }
    landscape = np.select(
        list(fits.values()), [LANDSCAPES.index(name) for name in fits], LANDSCAPES.index("forest")
    )
    return Scenery(np.where(is_land, ruggedness, -1), np.where(is_land, landscape, -1))
