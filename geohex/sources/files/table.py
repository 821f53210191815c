"""Tables as spreadsheets save them: any separator, and perhaps a title above the header."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple

from geohex.errors import GeohexError

MAX_ROWS = 1_000_000
_SEPARATORS = ",;\t| "
_TITLE_ROWS = 50

Row = tuple[int, list[str]]
"""The number that a user sees beside a row, and its cells."""


class Table(NamedTuple):
    """A header, and the rows below it that are not empty."""

    header: list[str]
    rows: list[Row]


def plain_heading(heading: str) -> str:
    """Return a heading without case, accents, punctuation, or a unit in brackets."""
    letters = unicodedata.normalize("NFKD", re.sub(r"[(\[].*", "", heading).casefold())
    return re.sub(r"[^a-z0-9]", "", letters)


def tidy(cell: str) -> str:
    """Return a cell without stray spaces and invisible marks."""
    cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell))
    return re.sub(r'^="(.*)"$', r"\1", " ".join(cell.split()))


def parse_table(text: str, is_header: Callable[[list[str]], bool], source: str) -> Table | None:
    """Return the table under the first row that `is_header`, or None if there is no such row."""
    check_rows(text.count("\n"), source)
    for separator in _SEPARATORS:
        try:
            if any(is_header(cells) for _, cells in islice(_rows(text, separator), _TITLE_ROWS)):
                break
        except csv.Error:
            continue
    else:
        return None
    try:
        return find_table(list(_rows(text, separator)), is_header)
    except csv.Error as error:
        raise GeohexError(f"{source}: {error}. Look for a quote that is not closed.") from None


def find_table(rows: list[Row], is_header: Callable[[list[str]], bool]) -> Table | None:
    """Return the table within `rows`, without blank rows, comments and repeats of the header."""
    for index, (_, header) in enumerate(rows[:_TITLE_ROWS]):
        if is_header(header):
            body = [
                (number, cells)
                for number, cells in rows[index + 1 :]
                if any(cells) and cells != header and not _is_remark(cells)
            ]
            return Table(header, body)
    return None


def check_rows(rows: int, source: str) -> None:
    """Refuse a file that is too long."""
    if rows > MAX_ROWS + _TITLE_ROWS:
        raise GeohexError(
            f"{source} has {rows:,} rows, and the limit is {MAX_ROWS:,}. Keep those of the region."
        )


def _is_remark(cells: list[str]) -> bool:
    is_rule = re.fullmatch(r"[-=:+]+|```\w*", "".join(cells))
    return bool(is_rule or re.match(r"#(?!\d)", cells[0]))


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = text.split("\n")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbers, first_line = count(1), 0
    for cells in reader:
        spanned, first_line = lines[first_line : reader.line_num], reader.line_num
        if _are_rows(_swallowed(cells, separator), separator):
            # A stray quote has joined these rows. Tab-separated files often quote nothing.
            if separator != "\t":
                raise csv.Error(f"row {next(numbers)} runs on into the next")
            yield from ((next(numbers), [*map(tidy, line.split(separator))]) for line in spanned)
        else:
            yield next(numbers), [tidy(cell) for cell in cells]


def _swallowed(cells: list[str], separator: str) -> list[str]:
    """Return the lines of those cells that quotes have carried over a line end or a tab."""
    is_tabbed = separator == "\t"
    long = [cell for cell in cells if "\n" in cell or (is_tabbed and "\t" in cell)]
    return [line for cell in long for line in cell.split("\n")]


def _are_rows(lines: list[str], separator: str) -> bool:
    """Return whether lines inside quotes hold positions, and so are not just a long note."""
    if not lines or separator == " ":
        return False
    mark = re.escape(separator)
    number = r"[-+−]?\d+(?:[.,]\d+)?\s*[°NSEW]?"
    position = rf"(?:^|{mark})\s*{number}{mark}\s*{number}\s*(?:{mark}|$)|°.*{mark}.*°|POINT ?\("
    return any(re.search(position, line) for line in lines)
