"""Lists of hexes: numbers, ids, towns or positions, in a file or typed out."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from geohex.core.text import read_text
from geohex.errors import GeohexError
from geohex.sources.files.table import parse_table, plain_heading, tidy

_HEADINGS = re.compile(r"(revealed)?(hex(es)?(id|number|no)?|label|number|name|place|town)s?")
_DECIMAL = r"[-+−]?\d+\.\d+"
_ITEM = re.compile(rf"{_DECIMAL}[,; \t]+{_DECIMAL}|[^,;\t\n]+")


def listed_hexes(listing: str, labels: Iterable[str], find: Callable[[str], int]) -> list[int]:
    """Return the rows of `hexes` that are named in a text file, or in `listing` itself.

    `labels` are the hexes' numbers, and `find` gives the row of any other name.
    """
    numbers = _hex_numbers({label: row for row, label in enumerate(labels)})
    try:
        text = read_text(listing) if _is_file_name(listing) else listing
        return [row for item in _items(text) for row in _rows(find, item, numbers)]
    except GeohexError as error:
        raise GeohexError(f"`revealed_list`: {error}") from None


def _is_file_name(listing: str) -> bool:
    if re.search(r"[/\\]|\.(txt|csv|tsv)$", listing):
        return True
    return len(listing) < 200 and Path(listing).is_file()


def _hex_numbers(labels: dict[str, int]) -> dict[str, int]:
    """Return the row of each number, also as a spreadsheet saves it: 0911 as 911 or 911.0."""
    shortened = {str(int(label)): row for label, row in labels.items() if label.isdigit()}
    return shortened | {f"{number}.0": row for number, row in shortened.items()} | labels


def _items(text: str) -> list[str]:
    """Return the cells that name hexes. In a table with a header, that is one column of it."""

    def is_header(cells: list[str]) -> bool:
        headings = [plain_heading(cell) for cell in cells]
        return {"lat", "lon"} <= set(headings) or any(map(_HEADINGS.fullmatch, headings))

    text = re.sub(r"#.*", "", text)
    table = parse_table(text, is_header, "the list")
    if table is None:
        return [tidy(item).strip("\"'") for item in _ITEM.findall(text)]
    headings = [plain_heading(cell) for cell in table.header]
    naming = [index for index, heading in enumerate(headings) if _HEADINGS.fullmatch(heading)]
    naming.sort(key=lambda index: not headings[index].startswith(("hex", "label")))
    columns = naming[:1] or [headings.index("lat"), headings.index("lon")]
    return [
        ",".join(cells[index].lstrip("'") for index in columns if index < len(cells))
        for _, cells in table.rows
    ]


def _rows(find: Callable[[str], int], item: str, numbers: dict[str, int]) -> list[int]:
    """An item may be several hex numbers, with spaces or commas between them."""
    words = re.sub("[,;]", " ", item).split()
    if all(word in numbers for word in words):
        return [numbers[word] for word in words]
    if re.fullmatch(rf"{_DECIMAL}[; ]+{_DECIMAL}", item):
        item = re.sub("[; ]+", ",", item)
    names = words if "," not in item and numbers.keys() & words else [item]
    return [numbers[name] if name in numbers else find(name) for name in names]
