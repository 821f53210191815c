"""Tables of towns through the ages: a column for each year, or a row for each town and year."""

import re
from functools import partial

import numpy as np
import pandas as pd

from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.model.years import year_name
from geohex.sources.files.numbers import decimal_marks, parse_number, parse_people
from geohex.sources.files.sheet import Sheet
from geohex.sources.files.table import plain_heading

LASTS_YEARS = 50
"""A town stands from its first figure until this long after its last."""
_MOST_PEOPLE = 100_000_000
_YEAR = re.compile(
    r"(?:population|pop|inhabitants|year|[pxy])?[ _.]*(?P<before>ad|ce|bce?)?[ _.]*"
    r"(?P<number>[-−]?\d{1,5})(?:\.0+)?[ _.]*(?P<after>ad|ce|bce?)?"
)
_THOUSANDS = re.compile(r"(?<!\d)1?[,.' ]?000(?!\d)|thousand", re.IGNORECASE)


def is_dated(sheet: Sheet) -> bool:
    """Tell whether a table gives its populations by year."""
    return bool(_year_columns(sheet)) or _year_column(sheet) is not None


def people_in(sheet: Sheet, year: int) -> Floats:
    """Return for each row its town's people, or 0 if it did not stand or an earlier row has it."""
    if columns := _year_columns(sheet):
        figures = pd.concat(
            pd.DataFrame({"year": when, "people": figures_in(sheet, index)})
            for index, when in columns.items()
        ).rename_axis("town")
    else:
        dated = sheet._replace(columns=sheet.columns | {"year": _year_column(sheet) or 0})
        rows = pd.DataFrame(np.transpose(sheet.positions()).round(2)).assign(n=sheet.cells("name"))
        first = rows.index.to_series().groupby([rows[c] for c in rows]).transform("first")
        people = figures_in(sheet, sheet.columns["population"])
        figures = pd.DataFrame(
            {"year": dated.parsed("year", _parse_year), "people": people}, first.rename("town")
        )
    figures = figures.dropna().reset_index().sort_values("year", kind="stable")
    if figures.empty:
        raise GeohexError(f"{sheet.path} has no population for any year. Fill some in.")
    towns = pd.RangeIndex(len(sheet.table.rows))
    before = figures[figures["year"] <= year].groupby("town").last().reindex(towns)
    after = figures[figures["year"] > year].groupby("town").first().reindex(towns)
    share = (year - before["year"]) / (after["year"] - before["year"])
    low, high = before["people"], after["people"]
    between = (low * (high / low) ** share).where(low * high > 0, low + (high - low) * share)
    lasting = low.where(year - before["year"] <= LASTS_YEARS)
    found = between.where(high.notna(), lasting).fillna(0).round().to_numpy()
    if not found.any():
        first_year, last_year = (year_name(int(y)) for y in figures["year"].iloc[[0, -1]])
        raise GeohexError(
            f"{sheet.path} has no town in {year_name(year)}: its figures run from {first_year} to "
            f"{last_year}. Give another `year`."
        )
    return found


def _year_columns(sheet: Sheet) -> dict[int, int]:
    """Return the year of each column that is headed by one. A lone pop2020 is just a population."""
    found = {i: _YEAR.fullmatch(heading.lower()) for i, heading in enumerate(sheet.table.header)}
    years = {index: _year_of(match) for index, match in found.items() if match}
    has_era = any(match and (match["before"] or match["after"]) for match in found.values())
    are_years = len(years) > 1 and max(map(abs, years.values())) >= 100
    return years if has_era or are_years else {}


def _year_column(sheet: Sheet) -> int | None:
    headings = [plain_heading(heading) for heading in sheet.table.header]
    if "year" not in headings or "population" not in sheet.columns:
        return None
    return headings.index("year") if any(sheet.cells_at(headings.index("year"))) else None


def _year_of(match: re.Match[str]) -> int:
    number = int(match["number"].replace("−", "-"))
    return -abs(number) if (match["before"] or match["after"] or "").startswith("b") else number


def _parse_year(text: str) -> int:
    if not (match := _YEAR.fullmatch(text.lower())):
        raise ValueError("is not a year. Write it as 1300, or -400 for 400 BC")
    return _year_of(match)


def figures_in(sheet: Sheet, index: int) -> Floats:
    """Return the people in a column, with NaN for a blank. Its heading may say "in thousands"."""
    column, heading = sheet._replace(columns={"people": index}), sheet.table.header[index]
    cells = column.cells("people")
    if _THOUSANDS.search(heading) and not _YEAR.fullmatch(heading.lower()):
        parse = partial(parse_number, decimals=decimal_marks(cells))
        return 1000 * np.array(column.parsed("people", parse))
    # Only a number such as 1200.000 shows that a column gives people three decimals.
    decimals = decimal_marks(cell for cell in cells if re.search(r"[.,]\d{3}$", cell))
    return np.array(column.parsed("people", partial(_parse_population, decimals=decimals)))


def _parse_population(text: str, decimals: set[str]) -> float:
    if (people := parse_people(text, decimals)) > _MOST_PEOPLE:
        raise ValueError(f"is over the limit of {_MOST_PEOPLE:,} people. Check the number")
    return people
