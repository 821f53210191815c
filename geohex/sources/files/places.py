"""The user's towns, from a table or a vector file."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from geohex.errors import GeohexError, did_you_mean
from geohex.geo.planets import Planet
from geohex.geo.sphere import wrap_lon
from geohex.model.terms import CTV_KINDS
from geohex.sources.files.dated_places import counts_thousands, figures_in, is_dated, people_in
from geohex.sources.files.geonames import is_geonames, populated_places
from geohex.sources.files.numbers import decimal_marks, is_blank, parse_people
from geohex.sources.files.sheet import Columns, Sheet, columns_of, has_positions
from geohex.sources.files.table import Table, find_table, parse_table, plain_heading, tidy
from geohex.sources.files.vectors import geometries, read_features, table_text

_KINDS = {kind: kind for kind in CTV_KINDS} | {"capital": "city", "hamlet": "village"}
_MOST_PEOPLE = 100_000_000
_LARGEST_RANK = 100


def read_places(
    path: str | Path, planet: Planet | None = None, year: int | None = None
) -> pd.DataFrame:
    """Return `name`, `lon`, `lat`, `population`, `kind`, and the `row` that the user sees.

    A name or kind that is not given is None, and a population NaN. `attrs["notes"]` says what was
    left out, and `attrs["may_be_swapped"]` is false if the positions were projected. If a `year` is
    given and the file dates its figures, `attrs["is_dated"]` is true and the places are that year's.
    """
    notes: list[str] = []
    text = table_text(path)
    table, was_projected = (
        _read_vectors(path, planet, notes) if text is None else (_read_table(text, path), False)
    )
    if not table.rows:
        raise GeohexError(f"{path} holds no places. Add a row with a name, lat and lon.")
    _check_headings(table.header, columns_of(table.header), path)
    sheet = Sheet.of(table, path)
    lon, lat = sheet.positions()

    if sheet.heading("population") == "size" and not _are_populations(sheet.cells("population")):
        del sheet.columns["population"]
        if not _KINDS.keys() & map(str.lower, sheet.cells("kind")):
            notes.append(f"{path}: size does not hold numbers of people, and was left out.")
    dated = is_dated(sheet)
    if dated and year is not None:
        people = people_in(sheet, year).tolist()
    else:
        decimals = decimal_marks(sheet.cells("population"))
        people = sheet.parsed("population", partial(_parse_population, decimals=decimals))
        if counts_thousands(sheet):
            people = figures_in(sheet, sheet.columns["population"]).tolist()
        if dated:
            notes.append(f"{path} dates its populations. Give `year` for the towns of one year.")
    kinds = sheet.parsed("kind", partial(_parse_kind, is_strict=sheet.heading("kind") == "kind"))
    places = pd.DataFrame(
        {
            "name": pd.Series([name or None for name in sheet.cells("name")], dtype=object),
            "lon": lon,
            "lat": lat,
            "population": people,
            "kind": pd.Series(kinds, dtype=object),
            "row": [row for row, _ in sheet.table.rows],
        }
    )
    _check_positions(places, path)
    places["lon"] = wrap_lon(lon)
    if dated := dated and year is not None:
        places = places[places["population"] > 0].reset_index(drop=True)
    places.attrs.update(notes=notes, may_be_swapped=not was_projected, is_dated=dated)
    return places


def _are_populations(cells: list[str]) -> bool:
    """Return whether a column called size counts people, and is not a rank or a symbol's size."""
    given = [cell for cell in cells if not is_blank(cell)]
    numbers = []
    for cell in given:
        with suppress(ValueError):
            numbers.append(parse_people(cell, decimal_marks(given[:100])))
    return 2 * len(numbers) > len(given) and max(numbers) > _LARGEST_RANK


def _read_table(text: str, path: str | Path) -> Table:
    if is_geonames(text):
        return populated_places(text)
    table = parse_table(text, has_positions, str(path))
    if table is None:
        first = text.strip().partition("\n")[0][:60]
        found = f"its first row is {first!r}" if first else "it is empty"
        raise GeohexError(
            f"{path} has no columns named lat and lon: {found}. Begin with name,lat,lon,population"
        )
    return table


def _read_vectors(path: str | Path, planet: Planet | None, notes: list[str]) -> tuple[Table, bool]:
    """Return the file as a table, and whether its positions were projected."""
    features = read_features(path, "Point", planet)
    fields = features.drop(columns=features.geometry.name)
    header = [str(name) for name in fields.columns]
    records = [[_as_text(value) for value in record] for record in fields.to_numpy(dtype=object)]
    shapes = geometries(features)
    placed = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
    if len(shapes) and not placed.any():
        # A spreadsheet. GDAL takes its first row as the header only if the second holds numbers.
        rows = records if header[:1] == ["Field1"] else [header, *records]
        table = find_table(list(enumerate(rows, start=1)), has_positions)
        if table is None:
            raise GeohexError(f"{path} has no points, and no columns named lat and lon. Add them.")
        return table, False
    if not placed.all():
        raise GeohexError(f"{path}, row {placed.argmin() + 1} has no position. Place or delete it.")
    # Polygons are the outlines of towns only in a file that has no points.
    pins, owner = shapely.get_parts(shapes, return_index=True)
    is_pin = shapely.get_dimensions(pins) == 0
    is_place = shapely.get_dimensions(shapes) == 2
    if is_pin.any():
        is_place = np.isin(np.arange(len(shapes)), owner[is_pin])
        shapes = shapes.copy()
        shapes[owner[is_pin][::-1]] = pins[is_pin][::-1]  # A shape with several has its first.
    if len(shapes) and not is_place.any():
        raise GeohexError(f"{path} holds lines, not places. Give a file of points.")
    if others := np.count_nonzero(~is_place):
        notes.append(f"{path}: left out {others} of its shapes, which are lines or polygons.")
    points = shapely.get_coordinates(shapely.point_on_surface(shapes)).tolist()
    body = [
        (index + 1, [f"{lon:.9f}", f"{lat:.9f}", *records[index]])
        for index, (lon, lat) in enumerate(points)
        if is_place[index]
    ]
    return Table(["longitude", "latitude", *header], body), features.attrs["was_projected"]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.9f}"
    return "" if value is None or value is pd.NA else tidy(str(value))


def _check_headings(header: list[str], columns: Columns, path: str | Path) -> None:
    """A misspelt column must not pass for one that the user meant to be ignored."""
    unused = [heading for i, heading in enumerate(header) if i not in columns.values()]
    for name in sorted({"name", "population"} - columns.keys()):
        for heading in unused:
            plain = plain_heading(heading)
            if (
                plain[:1] == name[0]
                and abs(len(plain) - len(name)) < 3
                and did_you_mean(plain, [name])
            ):
                raise GeohexError(f"{path}: unknown column {heading}. Did you mean {name}?")


def _parse_population(text: str, decimals: set[str]) -> float:
    people = parse_people(text, decimals)
    if people > _MOST_PEOPLE:
        raise ValueError(f"is over the limit of {_MOST_PEOPLE:,} people. Check the number")
    return people


def _parse_kind(text: str, is_strict: bool) -> str | None:
    """Under any heading but `kind`, other words (port, ruin) are the user's own business."""
    kind = _KINDS.get(text.lower())
    if is_strict and not kind and not is_blank(text):
        raise ValueError("is not city, town or village. Give one of these, or leave it empty")
    return kind


def _check_positions(places: pd.DataFrame, path: str | Path) -> None:
    astray = places[(places["lat"].abs() > 90) | (places["lon"].abs() > 360)]
    for row, lat, lon in zip(astray["row"], astray["lat"], astray["lon"], strict=True):
        if abs(lon) <= 90 and abs(lat) <= 180:
            cure = "Latitude and longitude seem swapped: exchange them."
        else:
            cure = "Give degrees, or a vector file that has its CRS."
        raise GeohexError(
            f"{path}, row {row}: latitude {lat:.9g}, longitude {lon:.9g} is not on the globe. "
            f"{cure}"
        )
