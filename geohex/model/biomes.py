"""The vegetation that a climate grows if nobody clears it."""

import numpy as np

from geohex.core.units import Bools, Floats, Ints
from geohex.model.climate import Climate
from geohex.model.terms import VEGETATIONS

DESERT_MOISTURE = 0.27
TREE_LINE_C = 10
"""No forest grows where the warmest month is colder."""


def is_boreal(climate: Climate) -> Bools:
    """Return where summers are too short for broadleaf forest, and winters bring snow."""
    warmth = np.maximum(climate.temp_c - 5, 0).sum(axis=1)  # Kira's index
    return (warmth < 47) & (climate.coldest_c < 0) | (warmth < 58) & (climate.coldest_c < -15)


def natural_vegetation(climate: Climate, patchiness: Floats | float = 0) -> Ints:
    """Return indexes into `VEGETATIONS`. `patchiness`, about -1 to 1, frays the edges of the zones."""
    moisture, warmest_c = (
        climate.moisture * (1 + 0.15 * patchiness),
        climate.warmest_c + patchiness / 2,
    )
    is_tropical, dry_months = climate.coldest_c >= 17, (climate.rain_mm < 60).sum(axis=1)
    # Far from the sea, drought and fire keep grass where there would be rain enough for trees.
    continental = np.clip((warmest_c - climate.coldest_c - 23) / 9, 0, 1) * np.clip(
        (warmest_c - 17) / 5, 0, 1
    )
    wooded_from = np.where(climate.has_dry_summer & ~is_tropical, 0.55, 0.78 + 0.55 * continental)
    kinds = {
        "snowfield": warmest_c < 0,
        "barren_rock": warmest_c < 3,
        "tundra": warmest_c < TREE_LINE_C,
        "semi_desert": moisture < np.where(is_tropical, 0.18, DESERT_MOISTURE),
        "grassland": moisture < wooded_from,
        "evergreen_forest": is_boreal(climate),
        "rainforest": is_tropical & (dry_months <= 2) & (moisture > 1.1),
        "jungle": is_tropical & (moisture > 0.95),
    }
    codes = [VEGETATIONS.index(name) for name in kinds]
    return np.select(list(kinds.values()), codes, VEGETATIONS.index("deciduous_forest"))
