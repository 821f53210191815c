"""The user's towns, from a table or a vector file."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex.errors import GeohexError, did_you_mean
from geohex.geo.planets import Planet
from geohex.geo.sphere import wrap_lon
from geohex.model.terms import CTV_KINDS
from geohex.sources.files.dated_places import figures_in, is_dated, people_in
from geohex.sources.files.numbers import is_blank, parse_people
from geohex.sources.files.sheet import Sheet
from geohex.sources.files.table import Table, plain_heading
from geohex.sources.files.vectors import as_rows, geometries, in_degrees, read_file

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

_KINDS = {kind: kind for kind in CTV_KINDS} | {"capital": "city", "hamlet": "village"}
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
    table, was_projected = read_file(path, "Point"), False
    if not isinstance(table, Table):
        features = in_degrees(table, path, planet, bend=False)
        table, was_projected = _as_table(features, path, notes), features.attrs["goes_short_way"]
    if not table.rows:
        raise GeohexError(f"{path} holds no places. Add a row with a name, lat and lon.")
    sheet = Sheet.of(table, path)
    _check_headings(sheet, notes)
    if unplaced := sheet.unplaced:
        notes.append(f"{path}: left out {unplaced:,} of its places, which have no position.")
    lon, lat = sheet.positions()

    if sheet.heading("population") == "size" and not _are_populations(sheet.cells("population")):
        del sheet.columns["population"]
        if not _KINDS.keys() & map(str.lower, sheet.cells("kind")):
            notes.append(f"{path}: size does not hold numbers of people, and was left out.")
    people, dated = np.full(len(lon), np.nan), is_dated(sheet)
    if dated and year is not None:
        people = people_in(sheet, year)
    elif "population" in sheet.columns:
        people = figures_in(sheet, sheet.columns["population"])
    if dated and year is None:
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
            numbers.append(parse_people(cell, set()))
    return 2 * len(numbers) > len(given) and max(numbers) > _LARGEST_RANK


def _as_table(features: "GeoDataFrame", path: str | Path, notes: list[str]) -> Table:
    """Return the places among some features, with their positions in the first two columns."""
    header, *records = as_rows(features)
    shapes = geometries(features)
    placed = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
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
    return Table(["longitude", "latitude", *header], body)


def _check_headings(sheet: Sheet, notes: list[str]) -> None:
    """A column of names, or a misspelt one, must not pass for one that is meant to be ignored."""
    path, columns = sheet.path, sheet.columns
    unused = {i: text for i, text in enumerate(sheet.table.header) if i not in columns.values()}
    for name in sorted({"name", "population"} - columns.keys()):
        for heading in unused.values():
            plain = plain_heading(heading)
            if (
                plain[:1] == name[0]
                and abs(len(plain) - len(name)) < 3
                and did_you_mean(plain, [name])
            ):
                raise GeohexError(f"{path}: unknown column {heading}. Did you mean {name}?")
    for index, heading in {} if "name" in columns else unused.items():
        words = [cell for cell in sheet.cells_at(index) if re.search(r"[^\W\d]{2}", cell)]
        unknown = f"{path} has no column called name, and its {heading} holds text"
        if len({word for word in words if not re.search(r"\d", word)}) > len(sheet.table.rows) / 2:
            raise GeohexError(
                f"{unknown} such as {words[0][:40]!r}. Call the column of names name or, for "
                "invented names, add an empty one."
            )
        notes += [f"{unknown}, which was not taken for names."] if words else []


def _parse_kind(text: str, is_strict: bool) -> str | None:
    """Under any heading but `kind`, other words (port, ruin) are the user's own business."""
    kind = _KINDS.get(text.lower())
    if is_strict and not kind and not is_blank(text):
        raise ValueError("is not city, town or village. Give one of these, or leave it empty")
    return kind


def _check_positions(places: pd.DataFrame, path: str | Path) -> None:
    astray = places[(places["lat"].abs() > 90) | (places["lon"].abs() > 360)]
    if len(astray):
        row, lat, lon = (astray[name].iloc[0] for name in ("row", "lat", "lon"))
        cure = "Give degrees, or a vector file that has its CRS."
        if abs(lon) <= 90 and abs(lat) <= 180:
            cure = "Latitude and longitude seem swapped: exchange them."
        raise GeohexError(
            f"{path}, row {row}: latitude {lat:.9g}, longitude {lon:.9g} is not on the globe. {cure}"
        )
