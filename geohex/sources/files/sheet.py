"""A table of positions, whose columns are known by their headings."""

import re
from collections.abc import Callable
from functools import partial
from itertools import compress, product
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import shapely

from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.sources.files.numbers import is_blank, parse_degrees
from geohex.sources.files.table import Table, plain_heading

_OF_A_PLACE = "(repr|representative|centroid|center|centre|site|place|gps|geo|location)"
# For each column, the headings that can mean it, from the most telling to the least.
_HEADINGS = {
    "name": "name (place|town|city|settlement)name nom|nombre|nome|naam town|city|settlement|burg "
    "place|village|ort|stadt|ville title|label|nameen|namesprimary toponym",
    "lat": "latitude? lat lat(itude)?(dd|deg|(in)?degrees|n|wgs84) decimallatitude breite(ngrad)? "
    f"{_OF_A_PLACE}lat(itude)? (point)?y(coord)?",
    "lon": "longitude? lon|long|lng (lon|long|longitude)(dd|deg|(in)?degrees|e|wgs84) decimallongitude "
    f"lae?nge(ngrad)? {_OF_A_PLACE}(lon|long|lng|longitude) (point)?x(coord)?",
    "population": "population pop people|inhabitants|residents "
    r"einwohner(zahl)?|habitante?s|poblacion|popolazione pop(ulation)?(max|est|total|\d+) "
    "(population|pop|inhabitants)(in)?(1?000|thousand)s? totalpopulation size",
    "kind": "kind type|class|category|rank size place",
    "wkt": "wkt geometry geom wktgeom",
}
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_CREDIT = re.compile(
    r"sources?\b|notes?\b|©|exported|generated|\(?\d+ (rows|records)", re.IGNORECASE
)

Columns = dict[str, int]


class Sheet(NamedTuple):
    """A table whose columns are known by what they mean. An absent column is blank."""

    path: str | Path
    table: Table
    columns: Columns
    unplaced: int = 0
    """How many rows were left out. Pleiades lists places whose position nobody knows."""

    @classmethod
    def of(cls, table: Table, path: str | Path) -> Self:
        columns = columns_of(table.header)
        table = _without_footer(table, columns)
        _check_widths(table, path)
        sheet = cls(path, table, columns)
        if not sheet.heading("lat").startswith("repr"):
            return sheet
        rows = list(compress(table.rows, sheet.cells("lat")))
        return cls(path, Table(table.header, rows), columns, len(table.rows) - len(rows))

    def positions(self) -> tuple[Floats, Floats]:
        """Return each row's longitude and latitude."""
        if not {"lat", "lon"} <= self.columns.keys():
            lon, lat = np.array(self.parsed("wkt", _parse_point)).T
            return lon, lat
        return (
            np.array(self.parsed("lon", partial(parse_degrees, hemispheres="EW"))),
            np.array(self.parsed("lat", partial(parse_degrees, hemispheres="NS"))),
        )

    def heading(self, name: str) -> str:
        return plain_heading(self.table.header[self.columns[name]]) if name in self.columns else ""

    def cells(self, name: str) -> list[str]:
        return self.cells_at(self.columns.get(name, -1))

    def cells_at(self, index: int) -> list[str]:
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


def columns_of(header: list[str]) -> Columns:
    """Return the index of each column that is known by its heading."""
    whole = [plain_heading(heading) for heading in header]
    inner = [plain_heading(re.split("[.:]", heading)[-1]) for heading in header]  # As in tags.name
    columns = {}
    for name, patterns in _HEADINGS.items():
        for plain, pattern in product((whole, inner), patterns.split()):
            if found := [i for i, heading in enumerate(plain) if re.fullmatch(pattern, heading)]:
                columns[name] = found[0]
                break
    if "kind" in columns and columns["kind"] == columns.get("name"):
        del columns["kind"]
    return columns


def has_positions(cells: list[str]) -> bool:
    """Return whether a row is the header of a table of positions."""
    columns = columns_of(cells)
    return {"lat", "lon"} <= columns.keys() or "wkt" in columns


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
