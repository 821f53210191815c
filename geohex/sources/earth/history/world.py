"""Turning today's Earth into that of a year: its lakes, its woods and fields, and its people."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from geohex.core.dice import Dice
from geohex.geo.grids.grid import Grid
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, reprojected, rounded
from geohex.geo.sphere import LONLAT, distance_km, to_lonlat, to_vectors, wrap_lon
from geohex.model.edits import positions
from geohex.model.rules.history import HistoryRules
from geohex.model.terms import VEGETATIONS
from geohex.model.world import Features, Lakes, Past, Places, World
from geohex.sources.earth.history.peopling import peopling_at
from geohex.sources.earth.history.towns import (
    later_foundings,
    modern_words,
    old_names,
    recorded_towns,
    town_called,
)
from geohex.sources.earth.tables import read_table

_SAME_TOWN_KM = 12
_PEOPLING_DEG = 0.5
_PATTERN = 200
"""The side, in pixels, of the repeating pattern that chooses which of them are cleared. It divides 360°."""


def earth_in(year: int, world: World, grid: Grid, rules: HistoryRules) -> World:
    """Return the Earth as it was."""
    window = grid.window
    shape = (window.north - window.south) * 2 + 4, (window.east - window.west) * 2 + 4
    frame = Raster(np.empty(shape), window.west - 1, window.north + 1, _PEOPLING_DEG)
    lon, lat = (
        np.append(*pair) for pair in zip(to_lonlat(grid.centres), frame.centres(), strict=True)
    )
    per_km2, has_names, has_roads = peopling_at(wrap_lon(lon), lat.clip(-90, 90), year)
    hexes = slice(len(grid))
    past = Past(
        year,
        _on_todays_sites(recorded_towns(window, year), world.places),
        positions(later_foundings(window, year)),
        old_names(window, year),
        modern_words(),
        world.cover,
        _bridges(year),
        per_km2[hexes],
        has_names[hexes],
        has_roads[hexes],
    )
    return replace(
        world,
        lakes=_old_lakes(year, world.lakes, grid),
        cover=_cleared(world, replace(frame, values=per_km2[len(grid) :].reshape(shape)), rules),
        climate=world.climate.warmed(-rules.colder_c),
        past=past,
    )


def _on_todays_sites(towns: pd.DataFrame, places: Places) -> pd.DataFrame:
    """Give each living town today's position, which has been moved onto the mapped shore or river."""
    today = pd.DataFrame(
        {"name_today": pd.Series(places.name, dtype=object), "place": np.arange(len(places))}
    )
    pairs = towns.reset_index().merge(today, on="name_today")
    pairs = pairs[distance_km(positions(pairs), places.at[pairs["place"]]) < _SAME_TOWN_KM]
    pairs = (
        pairs.assign(people=places.population[pairs["place"]])
        .sort_values("people", kind="stable")
        .drop_duplicates("index", keep="last")
    )
    towns = towns.assign(population_today=np.nan)
    lon, lat = to_lonlat(places.at[pairs["place"]])
    towns.loc[pairs["index"], ["lon", "lat", "population_today"]] = np.column_stack(
        [lon, lat, pairs["people"]]
    )
    return towns


def _bridges(year: int) -> Features:
    """Return the bridges among the towns' landmarks that stood in a year, the oldest last."""
    rows = (row for row in read_table("landmarks") if row["kind"] == "bridge")
    stood = [row for row in rows if int(row["built"]) <= year < int(row["lost"] or year + 1)]
    stood.sort(key=lambda row: -int(row["built"]))
    towns, nothing = [town_called(row["town"]) for row in stood], np.full(len(stood), None)
    at = to_vectors(*(np.array([town[axis] for town in towns], float) for axis in ("lon", "lat")))
    name = np.array([row["name"] for row in stood], object)
    return Features(at, name, np.full(len(stood), "bridge", object), nothing, nothing)


def _cleared(world: World, per_km2: Raster, rules: HistoryRules) -> Raster:
    """Return the natural cover, with as much of today's fields and pastures as the people needed."""
    today, natural = world.cover, world.natural_cover.values
    rows, columns = (np.arange(size) for size in natural.shape)
    row, column = per_km2.position(
        today.west + (columns + 0.5) * today.pixel, today.north - (rows + 0.5) * today.pixel
    )
    people = per_km2.values.astype(np.float32)[
        np.ix_(np.round(row).astype(int), np.round(column).astype(int))
    ]
    pattern = (
        Dice(0).uniform("cleared", np.arange(_PATTERN**2)).astype(np.float32).reshape(_PATTERN, -1)
    )
    first_row, first_column = (
        round((90 - today.north) / today.pixel),
        round((today.west + 180) / today.pixel),
    )
    luck = pattern[np.ix_((first_row + rows) % _PATTERN, (first_column + columns) % _PATTERN)]
    is_fen = np.isin(natural, [VEGETATIONS.index("bog"), VEGETATIONS.index("swamp")])
    # As land runs short it is worked harder, and each head needs less.
    is_cleared = (luck < -np.expm1(-people * rules.cleared_km2_a_head)) & (
        ~is_fen | (people >= rules.draining_per_km2)
    )
    return replace(today, values=np.where(is_cleared, today.values, natural))


def _old_lakes(year: int, lakes: Lakes, grid: Grid) -> Lakes:
    for row in read_table("old_lakes"):
        shore, *islands = (
            np.array([point.split() for point in ring.split(";")], float)
            for ring in row["outline"].split("|")
        )
        if year <= int(row["until"]) and grid.window.holds(*shore.T).any():
            drawn = shapely.Polygon(rounded(np.vstack([shore, shore[0]])), islands)
            old = mended(reprojected(np.array([drawn]), LONLAT, grid.tiling.crs))
            name, level_m = np.array([row["name"]], object), np.array([float(row["level_m"])])
            lakes = lakes.overlaid(Lakes(old, name, level_m, np.array([False])))
    return lakes
