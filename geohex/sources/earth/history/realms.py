"""The realms of a year: the nearest maps in `realms.csv`, under the conquests in `holders.csv`."""

from functools import cache

import numpy as np
import shapely

from geohex.core.names import fold
from geohex.core.units import Floats, Shapes
from geohex.model.realms import Holdings, Lands, Realm
from geohex.sources.earth.history.areas import last_covering, shapes_of
from geohex.sources.earth.history.notation import Row, spans_hold, succession, word_in
from geohex.sources.earth.history.towns import (
    name_in,
    names_of,
    population_in,
    towns_called,
)
from geohex.sources.earth.provinces import provinces_at
from geohex.sources.earth.tables import read_table

_OFFSHORE_DEG = 0.5
_SAMPLE_DEG = 0.1


def dates_for(year: int) -> list[int]:
    """Return the dates of the maps on either side of a year, the nearer first."""
    dates = all_dates()
    sides = [d for d in dates if d <= year][-1:] + [d for d in dates if d >= year][:1]
    return sorted(set(sides), key=lambda date: (abs(date - year), date))


@cache
def all_dates() -> list[int]:
    """Return the dates of the maps."""
    spans = {span for line in read_table("realms") for span in line["dates"].split(";") if span}
    return sorted({int(date) for span in spans for date in span.split("..")})


def lines_of(date: int) -> list[Row]:
    """Return the lines of one map."""
    return [line for line in read_table("realms") if spans_hold(line["dates"], date)]


def realms_at(year: int, lon: Floats, lat: Floats, reach_deg: Floats | None = None) -> Holdings:
    """Return who held each position. With the year given, this is a `RealmMap`.

    Where `holders.csv` is silent the nearer map decides. The other does if the nearer one's realm
    did not exist in that year, or if that map is blank where the other has a realm that it is too
    early or too late to show.
    """
    province = provinces_at(lon, lat, _OFFSHORE_DEG).number
    lands, names = _held_lands(year)
    claim = last_covering(lands, province, lon, lat)
    dates, is_blank = dates_for(year), np.zeros(len(lon), bool)
    for date in dates:
        lines = lines_of(date)
        top = last_covering(lines, province, lon, lat)
        exists, could_be_shown = (
            np.array([*(spans_hold(line["years"], when) for line in lines), False])[top]
            for when in (year, dates[0])
        )
        wins = (claim < 0) & exists & ~(is_blank & could_be_shown)
        claim[wins] = len(names) + top[wins]
        is_blank = top < 0
        names += [name_in(line, year) for line in lines]
    realms = {name: realm_in(name, year) for name in set(names)}
    return Holdings.of([realms[name] for name in names], claim)


def realm_in(name: str, year: int) -> Realm | None:
    """Return as it was in a year the realm that has ever had this name, if it existed then."""
    if not (line := _description(name, year)):
        return None
    lords = next((_overlords()[known] for _, known in names_of(line) if known in _overlords()), "")
    lord = _description(word_in(lords, year), year)
    overlord = name_in(lord, year) if lord else None
    return Realm(name_in(line, year), _capital(line, year), overlord, "recorded")


def names_of_realm(name: str, year: int) -> set[str]:
    """Return every name of the realm that had this one, or none if it did not exist in the year."""
    line = _description(name, year)
    return {other for _, other in names_of(line)} if line else set()


def realm_named(name: str, year: int) -> Lands | None:
    """Return the lands of the realm that has, or once had, this name, in any spelling."""
    found = (realm_in(known, year) for known in _spelt_like(name))
    if not (realm := next(filter(None, found), None)):
        return None
    own = [
        land
        for land, holder in zip(*_claims(year), strict=True)
        if (other := realm_in(holder, year)) and realm.name in (other.name, other.overlord)
    ]
    if not own:
        return None
    cells = _cells_of(np.concatenate([*map(shapes_of, own)]))
    held = realms_at(year, (cells.real + 0.5) * _SAMPLE_DEG, (cells.imag + 0.5) * _SAMPLE_DEG)
    is_under = np.array([*(realm.name in (r.name, r.overlord) for r in held.realms), False])
    if not (is_own := held.names == realm.name).any():
        return None
    return Lands(realm.name, _joined(cells[is_own]), _joined(cells[is_under[held.holder]]))


def years_of(name: str) -> list[int]:
    """Return some years in which a realm that has ever had this name is on the map."""
    lines = [line for known in _spelt_like(name) for line in _lines_named(known)]
    dates = [date for date in all_dates() if any(spans_hold(x["dates"], date) for x in lines)]
    if dates or not lines:
        return dates
    names = {known for line in lines for _, known in names_of(line)}
    steps = (step for land in read_table("holders") for step in succession(land["holders"]))
    return sorted(int(year) for year, holder in steps if holder in names)[:1]


def names_in(year: int) -> list[str]:
    """Return the names of the realms that claim land in a year."""
    realms = (realm_in(name, year) for name in set(_claims(year)[1]))
    return sorted({realm.name for realm in realms if realm})


def _claims(year: int) -> tuple[list[Row], list[str]]:
    """Return the rows of both tables that may give a realm land in a year, and their holders."""
    lands, names = _held_lands(year)
    lines = [x for date in dates_for(year) for x in lines_of(date) if spans_hold(x["years"], year)]
    return lands + lines, names + [name_in(line, year) for line in lines]


def _held_lands(year: int) -> tuple[list[Row], list[str]]:
    """Return the lands and towns whose holder `holders.csv` gives in a year, and those holders."""
    lands = [row for row in read_table("holders") if word_in(row["holders"], year)]
    return lands, [word_in(row["holders"], year) for row in lands]


def _description(name: str, year: int) -> Row | None:
    """Return the line that gives a realm's name and capital in a year.

    That is its last line with no `dates`, or else its first on the nearest map.
    """
    lines = [line for line in _lines_named(name) if spans_hold(line["years"], year)]
    lines = [line for line in lines if name_in(line, year) == name] or lines
    if undated := [line for line in lines if not line["dates"]]:
        return undated[-1]
    dates = sorted(all_dates(), key=lambda date: abs(date - year))
    return next((x for date in dates for x in lines if spans_hold(x["dates"], date)), None)


@cache
def _overlords() -> dict[str, str]:
    return {row["realm"]: row["overlords"] for row in read_table("overlords")}


@cache
def _lines_by_name() -> dict[str, list[Row]]:
    lines: dict[str, list[Row]] = {}
    for line in read_table("realms"):
        for name in dict.fromkeys(step.rpartition(":")[2] for step in line["names"].split(";")):
            lines.setdefault(name, []).append(line)
    return lines


def _lines_named(name: str) -> list[Row]:
    return _lines_by_name().get(name, [])


def _spelt_like(name: str) -> list[str]:
    return [known for known in _lines_by_name() if fold(known) == fold(name)]


def _capital(line: Row, year: int) -> str | None:
    standing = [town for town in towns_called(line["capital"]) if population_in(town, year)]
    return name_in(standing[0], year) if standing else None


def _cells_of(polygons: Shapes) -> np.ndarray:
    """Return the sorted cells, as column + row × i, that have their middle or an islet in a polygon."""
    polygons = shapely.transform(polygons, lambda xy: xy / _SAMPLE_DEG)
    cells = [np.floor(shapely.get_coordinates(shapely.point_on_surface(polygons))) @ [1, 1j]]
    shapely.prepare(polygons)
    for polygon, box in zip(polygons, np.floor(shapely.bounds(polygons)), strict=True):
        x, y = np.meshgrid(np.arange(box[0], box[2] + 1), np.arange(box[1], box[3] + 1))
        cells.append((x + 1j * y)[shapely.contains_xy(polygon, x + 0.5, y + 0.5)])
    return np.unique(np.concatenate(cells))


def _joined(cells: np.ndarray) -> shapely.Geometry:
    """Return sorted cells as one shape, by way of their runs from south to north."""
    starts = np.flatnonzero(np.append(True, np.diff(cells) != 1j))
    first, last = cells[starts], cells[np.append(starts[1:], len(cells)) - 1]
    runs = shapely.union_all(shapely.box(first.real, first.imag, last.real + 1, last.imag + 1))
    return shapely.transform(runs, lambda xy: xy * _SAMPLE_DEG)
