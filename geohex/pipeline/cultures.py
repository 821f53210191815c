"""Giving hexes and towns their culture and faith: on Earth by the tables, elsewhere by the dice."""

from dataclasses import replace
from typing import Any

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import KM_PER_MILE, Floats, Ints, Texts
from geohex.geo.sphere import to_lonlat
from geohex.model.climate import ClimateMap
from geohex.model.communities import MAIN, Community, write_peoples
from geohex.model.cultures import ALL, COMMON, Culture, is_ours
from geohex.model.record import Record
from geohex.model.rules import Rules
from geohex.model.world import World
from geohex.pipeline.layers.hexes import only_where
from geohex.sources.earth.history.communities import communities_of
from geohex.sources.earth.history.faiths import faith_called, rural_faiths_in
from geohex.sources.earth.history.homelands import cultures_in, provinces_of_hexes
from geohex.sources.earth.history.polities import faiths_of
from geohex.stages.land.result import Land
from geohex.stages.land.surface import SEA
from geohex.stages.people.cultures import Cultures, scatter_cultures
from geohex.stages.people.place_names import land_names, pick
from geohex.stages.people.towns import Towns


def find_cultures(land: Land, world: World, rules: Rules, dice: Dice) -> Cultures:
    """Return the cultures and faiths of the countryside, in the region and its margin."""
    grid, own = land.grid, rules.cultures
    year = world.past.year if world.past else rules.tags.usual_year
    hexes = np.flatnonzero(land.surface.kind != SEA)
    if world.is_known is not None:
        names = scatter_cultures(grid.centres, world.climate, grid.tiling.hex_km, rules, dice)
        recorded: tuple[list[tuple[str, ...]], Ints] = [()], np.zeros_like(hexes)
    else:
        lon, lat = to_lonlat(grid.centres[hexes])
        provinces = provinces_of_hexes(lon, lat, grid.tiling.hex_km)
        names = np.full(len(grid), COMMON, object)
        names[hexes] = cultures_in(provinces, year, own)
        recorded = rural_faiths_in(year, provinces, lon, lat)
    cultures, (lists, which) = Cultures(names, own, year), recorded
    faith, family = np.full((2, len(grid)), None)
    luck = dice.uniform("faith", grid.keys[hexes])
    for culture, rows in cultures.among(hexes):
        for number in np.unique(which[rows]):
            choices = () if _is_users(culture, rules) else lists[number]
            choices, there = choices or faiths_of(culture), rows[which[rows] == number]
            faith[hexes[there]] = pick([*choices], luck[there])
            family[hexes[there]] = pick([faith_called(x).family for x in choices], luck[there])
    return replace(cultures, faith=faith, family=family)


def _is_users(culture: Culture, rules: Rules) -> bool:
    """Tell whether house rules have put a culture on the map, or have given it its faiths."""
    given = [rules.cultures[x] for x in (ALL, *culture.lineage) if x in rules.cultures]
    own = rules.cultures.get(culture.lineage[0])
    return any(x.faiths for x in given) or bool(own and own.parts)


def town_peoples(
    land: Land, world: World, towns: Towns, realm: Texts, cultures: Cultures, rules: Rules
) -> dict[str, Texts]:
    """Return the `culture`, `faith` and `peoples` of the towns in the region. Others have None."""
    shown = np.flatnonzero(land.grid.inside[towns.hex])
    hexes = towns.hex[shown]
    peoples = [[Community(MAIN, None, cultures.name[x], cultures.faith[x])] for x in hexes]
    if world.is_known is None:
        recorded = communities_of(
            cultures.year, *to_lonlat(towns.at[shown]), towns.population[shown], realm[hexes]
        )
        for culture, rows in cultures.among(hexes):
            for row in () if _is_users(culture, rules) else rows:
                peoples[row] = recorded[row]
    columns = np.full((3, len(towns)), None)
    for town, (main, *others) in zip(shown, peoples, strict=True):
        columns[:, town] = main.culture, main.faith, write_peoples([main, *others])
    return dict(zip(("culture", "faith", "peoples"), columns, strict=True))


def local_names(
    climate: ClimateMap, hex_km: float, rules: Rules, dice: Dice, at: Floats, kind: str
) -> Texts:
    """Return a name for a river, range or the like at each unit vector of another world."""
    if not len(at):
        return np.empty(0, object)
    names = scatter_cultures(at, climate, hex_km, rules, dice)
    cultures = Cultures(names, rules.cultures, rules.tags.usual_year)
    return land_names(cultures, at, kind, dice)


def culture_column(land: Land, cultures: Cultures) -> dict[str, Texts]:
    """Return `culture`, for land that people had reached."""
    return {"culture": only_where(land.surface.is_land & land.is_reached, cultures.name)}


def culture_of_hex(row: Any, record: Record, rules: Rules) -> Cultures:
    """Return the culture of one row of `hexes`, even if that row names none, as at sea."""
    name, year = row.get("culture"), record.year or rules.tags.usual_year
    if isinstance(name, str) and (name in rules.cultures or is_ours(name)):
        names = np.array([name], object)
    elif record.is_earth:
        lon, lat = np.array([[row["lon"]], [row["lat"]]], float)
        provinces = provinces_of_hexes(lon, lat, record.hex_miles * KM_PER_MILE)
        names = cultures_in(provinces, year, rules.cultures)
    else:
        names = np.array([COMMON], object)
    return Cultures(names, rules.cultures, year)
