"""GeoNames' dumps, which have no header and put no quotes round their cells."""

import re

from geohex.sources.files.table import Table

_ROW = re.compile(r"\d+(\t[^\t\n]*){3}(\t-?[\d.]+){2}\t[A-Z]?(\t[^\t\n]*){12}$", re.MULTILINE)
_COLUMNS = {"name": 1, "lat": 4, "lon": 5, "population": 14}
_FEATURE_CLASS = 6


def is_geonames(text: str) -> bool:
    """Return whether the text begins with a row of a dump."""
    return bool(_ROW.match(text))


def populated_places(text: str) -> Table:
    """Return a dump's towns, without its peaks, rivers and provinces."""
    rows = []
    for number, line in enumerate(text.split("\n"), start=1):
        cells = line.split("\t") + [""] * max(_COLUMNS.values())
        if cells[_FEATURE_CLASS] == "P":
            name, lat, lon, population = (cells[index] for index in _COLUMNS.values())
            rows.append((number, [name, lat, lon, "" if population == "0" else population]))
    return Table(list(_COLUMNS), rows)
