"""Giving each hex its culture: on Earth by its province and the year, elsewhere by the dice."""

from typing import Any

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import KM_PER_MILE, Floats, Texts
from geohex.geo.sphere import to_lonlat
from geohex.model.climate import ClimateMap
from geohex.model.cultures import COMMON, bundled
from geohex.model.record import Record
from geohex.model.rules import Rules
from geohex.model.world import World
from geohex.pipeline.layers.hexes import only_where
from geohex.sources.earth.history.homelands import cultures_in, provinces_of_hexes
from geohex.stages.land.result import Land
from geohex.stages.land.surface import SEA
from geohex.stages.people.cultures import Cultures, scatter_cultures
from geohex.stages.people.place_names import land_names


def find_cultures(land: Land, world: World, rules: Rules, dice: Dice) -> Cultures:
    """Return the cultures of the region and its margin."""
    grid, own = land.grid, rules.cultures
    year = world.past.year if world.past else rules.tags.usual_year
    if world.is_known is not None:
        patch_km = rules.settlement.culture_hexes * grid.tiling.hex_km
        return Cultures(
            scatter_cultures(grid.centres, world.climate, patch_km, own, dice), own, year
        )
    hexes, names = np.flatnonzero(land.surface.kind != SEA), np.full(len(grid), COMMON, object)
    provinces = provinces_of_hexes(*to_lonlat(grid.centres[hexes]), grid.tiling.hex_km)
    names[hexes] = cultures_in(provinces, year, own)
    return Cultures(names, own, year)


def local_names(
    climate: ClimateMap, hex_km: float, rules: Rules, dice: Dice, at: Floats, kind: str
) -> Texts:
    """Return a name for a river, range or the like at each unit vector of another world."""
    if not len(at):
        return np.empty(0, object)
    patch_km, own = rules.settlement.culture_hexes * hex_km, rules.cultures
    cultures = Cultures(
        scatter_cultures(at, climate, patch_km, own, dice), own, rules.tags.usual_year
    )
    return land_names(cultures, at, kind, dice)


def culture_column(land: Land, cultures: Cultures) -> dict[str, Texts]:
    """Return `culture`, for land that people had reached."""
    return {"culture": only_where(land.surface.is_land & land.is_reached, cultures.name)}


def culture_of_hex(row: Any, record: Record, rules: Rules) -> Cultures:
    """Return the culture of one row of `hexes`, even if that row names none, as at sea."""
    name, year = row.get("culture"), record.year or rules.tags.usual_year
    if isinstance(name, str) and name in (*bundled(), *rules.cultures):
        names = np.array([name], object)
    elif record.is_earth:
        lon, lat = np.array([[row["lon"]], [row["lat"]]], float)
        provinces = provinces_of_hexes(lon, lat, record.hex_miles * KM_PER_MILE)
        names = cultures_in(provinces, year, rules.cultures)
    else:
        names = np.array([COMMON], object)
    return Cultures(names, rules.cultures, year)
