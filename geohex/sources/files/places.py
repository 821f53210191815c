"""The user's towns, from a table or a vector file."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.text import read_text
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.sphere import wrap_lon
from geohex.model.terms import CTV_KINDS
from geohex.sources.files.numbers import decimal_marks, is_blank, parse_degrees, parse_people
from geohex.sources.files.table import Table, find_table, parse_table, plain_heading, tidy
from geohex.sources.files.vectors import WKT_HEADINGS, geometries, is_table, read_features

# For each column, the headings that can mean it, from the most telling to the least.
_HEADINGS = {
    "name": "name (place|town|city|settlement)name nom|nombre|nome|naam town|city|settlement|burg "
    "place|village|ort|stadt|ville title|label|nameen",
    "lat": "latitude? lat lat(itude)?(dd|deg|degrees|n|wgs84) decimallatitude breite(ngrad)? "
    "(point)?y(coord)?",
    "lon": "longitude? lon|long|lng (lon|long|longitude)(dd|deg|degrees|e|wgs84) decimallongitude "
    "lae?nge(ngrad)? (point)?x(coord)?",
    "population": "population pop people|inhabitants|residents "
    r"einwohner(zahl)?|habitante?s|poblacion|popolazione pop(ulation)?(max|est|total|\d+) "
    "totalpopulation size",
    "kind": "kind type|class|category|rank size place",
    "wkt": " ".join(WKT_HEADINGS),
}
_KINDS = {kind: kind for kind in CTV_KINDS} | {"capital": "city", "hamlet": "village"}
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_CREDIT = re.compile(
    r"sources?\b|notes?\b|©|exported|generated|\(?\d+ (rows|records)", re.IGNORECASE
)
_MOST_PEOPLE = 100_000_000

Columns = dict[str, int]


def read_places(path: str | Path) -> pd.DataFrame:
    """Return `name`, `lon`, `lat`, `population`, `kind`, and the `row` that the user sees.

    A name or kind that is not given is None, and a population NaN.
    """
    table = _read_table(path) if is_table(path) else _read_vectors(path)
    if not table.rows:
        raise GeohexError(f"{path} holds no places. Add a row with a name, lat and lon.")
    columns = _columns(table.header)
    _check_headings(table.header, columns, path)
    sheet = _Sheet(path, _without_footer(table, columns), columns)
    _check_widths(sheet.table, path)

    if "lat" in columns and "lon" in columns:
        lon = np.array(sheet.parsed("lon", partial(parse_degrees, hemispheres="EW")))
        lat = np.array(sheet.parsed("lat", partial(parse_degrees, hemispheres="NS")))
    else:
        lon, lat = np.array(sheet.parsed("wkt", _parse_point)).T
    if sheet.heading("kind") == sheet.heading("population") == "size":
        del columns["population" if _KINDS.keys() & map(str.lower, sheet.cells("kind")) else "kind"]
    decimals = decimal_marks(sheet.cells("population"))
    kinds = sheet.parsed("kind", partial(_parse_kind, is_strict=sheet.heading("kind") == "kind"))
    places = pd.DataFrame(
        {
            "name": pd.Series([name or None for name in sheet.cells("name")], dtype=object),
            "lon": lon,
            "lat": lat,
            "population": sheet.parsed("population", partial(_parse_population, decimals=decimals)),
            "kind": pd.Series(kinds, dtype=object),
            "row": [row for row, _ in sheet.table.rows],
        }
    )
    _check_positions(places, path)
    return places.assign(lon=wrap_lon(lon))


class _Sheet(NamedTuple):
    """A table whose columns are known by what they mean. An absent column is blank."""

    path: str | Path
    table: Table
    columns: Columns

    def heading(self, name: str) -> str:
        return plain_heading(self.table.header[self.columns[name]]) if name in self.columns else ""

    def cells(self, name: str) -> list[str]:
        index = self.columns.get(name, -1)
        return [cells[index] if 0 <= index < len(cells) else "" for _, cells in self.table.rows]

    def parsed(self, name: str, parse: Callable[[str], Any]) -> list[Any]:
        values = []
        for (row, _), text in zip(self.table.rows, self.cells(name), strict=True):
            try:
                values.append(parse(text))
            except ValueError as error:
                heading = self.table.header[self.columns[name]]
                raise GeohexError(
                    f"{self.path}, row {row}: {heading} {text[:40]!r} {error}."
                ) from None
        return values


def _columns(header: list[str]) -> Columns:
    plain = [plain_heading(heading) for heading in header]
    columns = {}
    for name, patterns in _HEADINGS.items():
        for pattern in patterns.split():
            if found := [i for i, heading in enumerate(plain) if re.fullmatch(pattern, heading)]:
                columns[name] = found[0]
                break
    if "kind" in columns and columns["kind"] == columns.get("name"):
        del columns["kind"]
    return columns


def _is_header(cells: list[str]) -> bool:
    columns = _columns(cells)
    return {"lat", "lon"} <= columns.keys() or "wkt" in columns


def _read_table(path: str | Path) -> Table:
    text = read_text(path)
    table = parse_table(text, _is_header, str(path))
    if table is None:
        first = text.strip().partition("\n")[0][:60]
        found = f"its first row is {first!r}" if first else "it is empty"
        raise GeohexError(
            f"{path} has no columns named lat and lon: {found}. Begin with name,lat,lon,population"
        )
    return table


def _read_vectors(path: str | Path) -> Table:
    features = read_features(path, "Point")
    fields = features.drop(columns=features.geometry.name)
    header = [str(name) for name in fields.columns]
    records = [[_as_text(value) for value in record] for record in fields.to_numpy(dtype=object)]
    shapes = geometries(features)
    placed = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
    if len(shapes) and not placed.any():
        # A spreadsheet. GDAL takes its first row as the header only if the second holds numbers.
        rows = records if header[:1] == ["Field1"] else [header, *records]
        table = find_table(list(enumerate(rows, start=1)), _is_header)
        if table is None:
            raise GeohexError(f"{path} has no points, and no columns named lat and lon. Add them.")
        return table
    if not placed.all():
        raise GeohexError(f"{path}, row {placed.argmin() + 1} has no position. Place or delete it.")
    is_line = shapely.get_dimensions(shapes) == 1
    if is_line.any() and is_line.all():
        raise GeohexError(f"{path} holds lines, not places. Give a file of points.")
    points = shapely.get_coordinates(shapely.point_on_surface(shapes)).tolist()
    body = [
        (index + 1, [f"{lon:.9f}", f"{lat:.9f}", *records[index]])
        for index, (lon, lat) in enumerate(points)
        if not is_line[index]
    ]
    return Table(["longitude", "latitude", *header], body)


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


def _without_footer(table: Table, columns: Columns) -> Table:
    """Drop a closing total or credit."""
    position = [columns[name] for name in ("lat", "lon", "wkt") if name in columns]
    rows = list(table.rows)
    while len(rows) > 1:
        cells = rows[-1][1]
        is_placed = any(not is_blank(cells[i]) for i in position if 0 < i < len(cells))
        first = next(cell for cell in cells if cell)
        if not (_TOTAL.fullmatch(first) or (_CREDIT.match(first) and not is_placed)):
            break
        rows.pop()
    return Table(table.header, rows)


def _check_widths(table: Table, path: str | Path) -> None:
    width = max(index for index, heading in enumerate(table.header) if heading) + 1
    for row, cells in table.rows:
        if any(cells[len(table.header) :]):
            raise GeohexError(
                f"{path}, row {row} has {len(cells)} cells under {width} headings. "
                'Put quotes round a value with a comma in it, as in "12,500".'
            )


def _parse_point(text: str) -> tuple[float, float]:
    shape = shapely.from_wkt(text, on_invalid="ignore")
    if not shape:
        raise ValueError("is not a position. Write it as POINT (11.4 47.27)")
    point = shape.point_on_surface()
    return point.x, point.y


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
