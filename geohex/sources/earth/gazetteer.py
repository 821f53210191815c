"""Finding real towns and regions by any of their names."""

import re
import zipfile
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from geohex.core.names import fold
from geohex.sources.earth import DATA


class Town(NamedTuple):
    name: str
    country: str
    lat: float
    lon: float


class RegionEntry(NamedTuple):
    title: str
    kind: str
    within: str
    number: int
    is_own_name: bool
    """It was found by its English or its own name, not by one in another language."""


def entry(names: Iterable[str], *fields: object) -> str:
    """Return one line of a gazetteer: "|name|other name|", then the fields, between tabs."""
    folded = dict.fromkeys(filter(None, map(fold, names)))
    return "\t".join([f"|{'|'.join(folded)}|", *map(str, fields)])


def find_towns(name: str) -> list[Town]:
    """Return the towns that have this name, largest first. "Paris, France" keeps to one country."""
    own, _, country = name.rpartition(",")
    rows = _rows("town_names.zip", name) or [
        row
        for row in _rows("town_names.zip", own)
        if fold(country) and fold(country) in fold(row[2])
    ]
    return [Town(row[1], row[2], float(row[3]), float(row[4])) for row in rows]


def find_regions(name: str) -> list[RegionEntry]:
    """Return the regions that have this name: countries first, and then the largest."""
    return [
        RegionEntry(
            row[1], row[2], row[3], int(row[4]), fold(name) in row[0].split("|")[: int(row[5]) + 1]
        )
        for row in _rows("region_names.zip", name)
    ]


def near_towns(name: str) -> list[str]:
    """Return the names of larger towns that are spelt much like `name`."""
    return _near("town_names.zip", name, 20_000)


def near_regions(name: str) -> list[str]:
    """Return the names of regions that are spelt much like `name`."""
    return _near("region_names.zip", name, 20_000)


@cache
def _entries(file: str) -> bytes:
    with zipfile.ZipFile(DATA / file) as archive:
        return archive.read("entries")


def _rows(file: str, name: str) -> list[list[str]]:
    entries = _entries(file)
    found = re.finditer(re.escape(f"|{fold(name)}|".encode(errors="replace")), entries)
    return [
        entries[entries.rfind(b"\n", 0, m.start()) + 1 : entries.find(b"\n", m.start())]
        .decode()
        .split("\t")
        for m in found
    ]


def _near(file: str, name: str, among: int) -> list[str]:
    lines = _entries(file).split(b"\n", among)[1:-1]
    titles = {
        fold(title): title for title in (line.split(b"\t")[1].decode() for line in reversed(lines))
    }
    return [titles[match] for match in get_close_matches(fold(name), titles, n=4, cutoff=0.7)]
