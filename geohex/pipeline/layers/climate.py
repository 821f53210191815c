"""The climate and scenery of hexes, as columns, and the `climate` table."""

import numpy as np
from geopandas import GeoDataFrame

from geohex.core.arrays import named
from geohex.model import terms
from geohex.model.climate import month_lists
from geohex.model.frames import frame
from geohex.stages.land.landscape import Scenery
from geohex.stages.land.result import Land
from geohex.stages.water.seasons import Seasons


def climate_columns(land: Land, scenery: Scenery) -> dict[str, np.ndarray]:
    return {
        "natural_vegetation": named(terms.VEGETATIONS, land.cover.natural),
        "landscape": named(terms.LANDSCAPES, scenery.landscape),
        "ruggedness": named(terms.RUGGEDNESSES, scenery.ruggedness),
        "koppen": land.climate.koppen(),
        "temp_coldest_c": np.round(land.climate.coldest_c, 1) + 0.0,
        "temp_warmest_c": np.round(land.climate.warmest_c, 1) + 0.0,
        "rain_mm": land.climate.year_mm,
    }


def season_columns(seasons: Seasons) -> dict[str, np.ndarray]:
    return {f"{name}_months": month_lists(months) for name, months in vars(seasons).items()}


def climate_table(land: Land) -> GeoDataFrame:
    grid, climate = land.grid, land.climate[land.grid.inside]
    columns: dict[str, np.ndarray] = {"hex_id": grid.ids[grid.inside]}
    for number, month in enumerate(terms.MONTHS):
        columns[f"{month}_c"] = np.round(climate.temp_c[:, number], 1) + 0.0
        columns[f"{month}_mm"] = climate.rain_mm[:, number]
    return frame("climate", columns, None, grid.tiling.crs)
