"""The towns of a chosen year: those on record, and villages on today's sites where it is silent."""

import re
from dataclasses import replace

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Texts
from geohex.model.edits import positions
from geohex.model.rules import Rules
from geohex.model.world import Past, Places
from geohex.stages.land.result import Land
from geohex.stages.people.towns import (
    Towns,
    is_dominant,
    kind_by_population,
    largest_in_each_hex,
    two_figures,
)

_SAME_PLACE_KM = 6
_CHUNK = 2000


def towns_of_year(land: Land, sites: Places, past: Past, rules: Rules) -> Towns:
    """Return the towns. One whose name of today is too late has none, and is to be given one."""
    recorded = _recorded(land, past, rules)
    return _inferred(land, sites, past, recorded.at, rules).under(recorded)


def _recorded(land: Land, past: Past, rules: Rules) -> Towns:
    rows = past.recorded[past.recorded["population"] > 0]
    rows = rows.sort_values("population", ascending=False, kind="stable")
    at, population = positions(rows), two_figures(rows["population"].to_numpy())
    hexes, names = land.grid.locate(at), rows["name"].to_numpy(object)
    towns = Towns.new(
        hexes, at, names, population, kind_by_population(population, rules.towns), "recorded"
    )
    others: dict[int, list[str]] = {}
    for home, name, people in zip(hexes.tolist(), names, population.tolist(), strict=True):
        others.setdefault(home, []).append(f"{name} ({people:,.0f})")
    towns = replace(
        towns,
        name_today=rows["name_today"].to_numpy(object, na_value=None),
        population_today=rows["population_today"].to_numpy(float),
        also_recorded=np.array(
            [", ".join(others[home][1:]) or None for home in hexes.tolist()], object
        ),
    )
    return largest_in_each_hex(towns, land.surface.is_land, population)


def _inferred(land: Land, sites: Places, past: Past, recorded_at: Floats, rules: Rules) -> Towns:
    grid, history, hex_km = land.grid, rules.history, land.grid.tiling.hex_km
    hexes = grid.locate(sites.at)
    per_km2 = lookup(past.per_km2, hexes, 0)
    fullness = np.minimum(per_km2 / history.full_per_km2, 1) ** 0.75
    keep = is_dominant(sites, hex_km, rules.towns.density * fullness, rules.towns)
    # Today's towns in the mountains, deserts and swamps are mostly mines, ports and resorts.
    keep &= (per_km2 >= max(history.least_per_km2, 1e-9)) & (lookup(land.cover.type, hexes, 3) < 3)
    keep[keep] = ~_is_near(sites.at[keep], recorded_at, history.apart_hexes * hex_km)
    sites, hexes, fullness = sites.where(keep), hexes[keep], fullness[keep]

    population = (
        history.village_scale * sites.population**history.village_exponent * np.sqrt(fullness)
    )
    population = two_figures(
        np.clip(population, rules.towns.village_population / 4, history.most_inferred)
    )
    names = _names_then(sites, past.has_names[hexes], past)
    towns = Towns.new(
        hexes, sites.at, names, population, kind_by_population(population, rules.towns), "inferred"
    )
    towns = replace(
        towns,
        evidence=np.where(names.astype(bool), towns.evidence, "invented"),
        name_today=sites.name,
        population_today=sites.population,
    )
    return largest_in_each_hex(towns, land.surface.is_land, sites.population)


def _names_then(sites: Places, has_names: Bools, past: Past) -> Texts:
    """Return what each of today's places was called in the year, or None if that is not known."""
    names = np.array([without_modern_words(name, past.modern_words) for name in sites.name], object)
    names[~has_names] = None
    for old, at in zip(past.old_names.itertuples(), positions(past.old_names), strict=True):
        namesakes = np.flatnonzero(sites.name == old.name_today)
        if len(namesakes):
            is_same = _is_near(sites.at[namesakes], at[None], _SAME_PLACE_KM)
            is_same &= has_names[namesakes] | bool(old.is_dated)
            names[namesakes[is_same]] = old.name or None
    out_of_time = np.concatenate([past.not_yet, positions(past.recorded)])
    names[_is_near(sites.at, out_of_time, _SAME_PLACE_KM)] = None
    return names


def without_modern_words(name: str, modern_words: list[tuple[str, bool]]) -> str | None:
    """Return a name with its modern words cut off, or None if it is modern through and through."""
    for pattern, can_cut in modern_words:
        if can_cut:
            name = re.sub(pattern, "", name)
        elif re.search(pattern, name):
            return None
    return name


def _is_near(at: Floats, others: Floats, km: float) -> Bools:
    chunks = np.array_split(at, len(at) // _CHUNK + 1)
    cosine = np.concatenate([(chunk @ others.T).max(axis=1, initial=-1) for chunk in chunks])
    return cosine >= np.cos(km / EARTH_RADIUS_KM)
