"""The model-labelled tables in this folder. A correction to one takes effect at the next build."""

import csv
from functools import cache
from pathlib import Path


@cache
def read_table(name: str) -> list[dict[str, str]]:
    """Return the rows of a CSV file here. Lines that begin with # are comments."""
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(line for line in file if not line.startswith("#")))
