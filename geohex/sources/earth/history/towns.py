"""The recorded towns."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from geohex.core.names import fold
from geohex.geo.window import Window
from geohex.sources.earth.history.notation import Row, grown_to, series, succession, word_in
from geohex.sources.earth.provinces import country_name
from geohex.sources.earth.tables import read_table, rows_mentioning

_AT_FOUNDING = 0.5
"""In thousands."""
_FEWEST = 250


class OldName(NamedTuple):
    name: str
    country: str
    lat: float
    lon: float


def recorded_towns(window: Window, year: int) -> pd.DataFrame:
    """Return `name`, `name_today`, `lon`, `lat` and `population`, which is 0 if it did not stand then."""
    rows = _within(read_table("towns"), window)
    columns = {
        "name": [name_in(row, year) for row in rows],
        "name_today": [row["name_today"] or None for row in rows],
        "population": np.array([population_in(row, year) for row in rows], float),
    }
    return pd.DataFrame(
        {
            name: pd.Series(values, dtype=float if name == "population" else object)
            for name, values in columns.items()
        }
        | _positions(rows)
    )


def later_foundings(window: Window, year: int) -> pd.DataFrame:
    """Return the `lon` and `lat` of today's large places that were not founded yet."""
    rows = [row for row in read_table("foundings") if int(row["founded"]) > year]
    return pd.DataFrame(_positions(_within(rows, window)))


def old_names(window: Window, year: int) -> pd.DataFrame:
    """Return what today's lesser places were called in a year, as `Past.old_names` has it."""
    rows = _within(read_table("old_names"), window)
    is_dated = [any(-np.inf < since <= year for since, _ in succession(r["names"])) for r in rows]
    names = {
        "name_today": [row["name"] for row in rows],
        "name": [word_in(row["names"], year) for row in rows],
    }
    return pd.DataFrame(names, dtype=object).assign(is_dated=is_dated, **_positions(rows))


def modern_words() -> list[tuple[str, bool]]:
    """Return the patterns that mark a name as modern, and whether cutting the match off mends it."""
    return [(row["pattern"], row["action"] == "cut") for row in read_table("modern_words")]


def towns_once_called(name: str) -> list[OldName]:
    """Return the towns that have ever had this name, the greatest first."""
    wanted = fold(name)
    rows = [
        row
        for row in read_table("towns")
        if wanted in map(fold, [row["name_today"], *(n for _, n in names_of(row))])
    ]
    rows.sort(key=lambda row: -max(value for _, value in series(row["thousands"])))
    return [
        OldName(
            row["name_today"] or names_of(row)[-1][1],
            country_name(row["country"]),
            float(row["lat"]),
            float(row["lon"]),
        )
        for row in rows
        if wanted
    ]


def name_in(row: Row, year: int) -> str:
    return [name for since, name in names_of(row) if since <= year][-1]


def population_in(row: Row, year: int) -> float:
    founded, points = int(row["founded"]), series(row["thousands"])
    if year < founded or (row["abandoned"] and year > int(row["abandoned"])):
        return 0
    if founded < points[0][0]:
        points.insert(0, (founded, min(_AT_FOUNDING, points[0][1])))
    people = 1000 * grown_to(year, points)
    return people if people >= _FEWEST else 0


def names_of(row: Row) -> list[tuple[float, str]]:
    return succession(row["names"] or row["name_today"])


def town_called(town_id: str) -> Row:
    """Return the town that another table gives as CC/Name. Today's name counts before an old one."""
    return towns_called(town_id)[0]


def towns_called(town_id: str) -> list[Row]:
    """Return the recorded towns of a country that have, or else once had, a name."""
    return [town for town in towns_named(town_id[3:]) if town["country"] == town_id[:2]]


@cache
def towns_named(name: str) -> list[Row]:
    """Return the recorded towns that have a name today, and then those that once had it."""
    towns = rows_mentioning("towns", name)
    former = [x for x in towns if x["name_today"] != name and name in dict(names_of(x)).values()]
    return [town for town in towns if town["name_today"] == name] + former


def _within(rows: list[Row], window: Window) -> list[Row]:
    return [rows[number] for number in np.flatnonzero(window.holds(**_positions(rows)))]


def _positions(rows: list[Row]) -> dict[str, np.ndarray]:
    return {axis: np.array([row[axis] for row in rows], float) for axis in ("lon", "lat")}
