"""The model-labelled tables in this folder. A correction to one takes effect at the next build."""

import csv
from functools import cache
from pathlib import Path


@cache
def read_table(name: str) -> list[dict[str, str]]:
    """Return the rows of a CSV file here. Lines that begin with # are comments."""
    header, body = _text(name)
    return _parsed(header, body.splitlines())


@cache
def rows_mentioning(name: str, text: str) -> list[dict[str, str]]:
    """Return the rows that have a text anywhere in them. A key needs too few to parse them all."""
    (header, body), lines, end = _text(name), [], 0
    while text and (found := body.find(text, end)) >= 0:
        end = body.find("\n", found) + 1
        lines.append(body[body.rfind("\n", 0, found) + 1 : end])
    return _parsed(header, lines)


@cache
def _text(name: str) -> tuple[str, str]:
    """Return a table's line of headings, and all its rows."""
    lines = Path(__file__).with_name(f"{name}.csv").read_text(encoding="utf-8-sig").splitlines()
    header, *rows = (f"{line}\n" for line in lines if line and line[0] != "#")
    return header, "".join(rows)


def _parsed(header: str, lines: list[str]) -> list[dict[str, str]]:
    columns, *rows = csv.reader([header, *lines])
    return [dict(zip(columns, row, strict=True)) for row in rows]
