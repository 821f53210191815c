"""Finding real towns and regions by any of their names."""

import re
import zipfile
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

import numpy as np

from geohex.core.names import fold, fold_all
from geohex.sources.earth import DATA
from geohex.sources.earth.history.towns import towns_once_called
from geohex.sources.earth.provinces import names_of_province, provinces_at
from geohex.sources.earth.tables import read_table

_MOST_TITLES = 20_000


class Town(NamedTuple):
    name: str
    country: str
    lat: float
    lon: float


class RegionEntry(NamedTuple):
    title: str
    kind: str
    within: str
    file: str
    """Where its outline is: a bundled file of shapes, or "table"."""
    numbers: tuple[int, ...]
    """Its shapes, or its row."""
    is_own_name: bool
    """It was found by its English or its own name, not by one in another language."""


def entry(names: Iterable[str], *fields: object) -> str:
    """Return one line of a gazetteer: "|name|other name|", then the fields, between tabs."""
    folded = dict.fromkeys(filter(None, map(fold, names)))
    return "\t".join([f"|{'|'.join(folded)}|", *map(str, fields)])


def find_towns(name: str) -> list[Town]:
    """Return the towns that have this name, largest first.

    "Paris, France" keeps to one country, and "Paris, Texas" to one province.
    """
    own, _, country = name.rpartition(",")
    rows = _rows("town_names.zip", name)
    if not rows and fold(country):
        namesakes = _rows("town_names.zip", own)
        rows = [row for row in namesakes if fold(country) in fold(row[2])]
        rows.sort(key=lambda row: fold(row[2]) != fold(country))  # Niger is not Nigeria.
        rows += [row for row in _in_province(namesakes, country) if row not in rows]
    today = [Town(row[1], row[2], float(row[3]), float(row[4])) for row in rows]
    old = [Town(*town) for town in towns_once_called(name)]
    # A great city of the past comes before its small namesakes, such as Carthage, Missouri.
    is_living = any(abs(a.lat - b.lat) + abs(a.lon - b.lon) < 0.3 for a in today for b in old)
    return today if is_living else old + today


def _in_province(rows: list[list[str]], province: str) -> list[list[str]]:
    lat, lon = np.array([row[3:5] for row in rows], float).reshape(-1, 2).T
    found = provinces_at(lon, lat).number
    return [
        row for row, n in zip(rows, found, strict=True) if fold(province) in names_of_province(n)
    ]


def towns_between(south: float, north: float) -> list[tuple[Town, str]]:
    """Return today's towns between two latitudes, largest first, each with its "|folded|names|"."""
    rows = (line.split("\t") for line in _entries("town_names.zip").decode().split("\n") if line)
    return [
        (Town(name, country, float(lat), float(lon)), names.replace(" st ", " saint "))
        for names, name, country, lat, lon in rows
        if south <= float(lat) <= north
    ]


def regions_beginning(text: str) -> list[str]:
    """Return the regions with a word that begins so, those whose first word does first."""
    titles = [*(row["name"] for row in read_table("regions")), *_titles("region_names.zip")]
    wanted, named = fold(text), dict(zip(titles, fold_all(titles), strict=True))
    found = [title for title, folded in named.items() if f" {wanted}" in f" {folded}"]
    return sorted(
        found, key=lambda title: (not named[title].startswith(wanted), len(title.split()))
    )


def find_regions(name: str) -> list[RegionEntry]:
    """Return the regions that have this name: that country, our table's, countries, the largest."""
    found = [
        RegionEntry(
            title,
            kind,
            within,
            file,
            tuple(map(int, numbers.split(","))),
            is_own_name=fold(name) in names.split("|")[: int(own) + 1],
        )
        for names, title, kind, within, file, numbers, own in _rows("region_names.zip", name)
    ]
    titled = [r for r in found if r.kind == "country" and fold(r.title) == fold(name)]
    return [*titled, *_tabled().get(fold(name), []), *(r for r in found if r not in titled)]


def summits_also_called(name: str) -> list[str]:
    """Return the usual names of the peaks and passes that have this other name."""
    rows = (row for row in read_table("peaks") if row["other_names"])
    return [row["name"] for row in rows if fold(name) in map(fold, row["other_names"].split("|"))]


def near_towns(name: str) -> list[str]:
    """Return the names of larger towns that are spelt much like `name`."""
    return _near(name, _titles("town_names.zip"))


def near_regions(name: str) -> list[str]:
    """Return the names of regions that are spelt much like `name`."""
    return _near(
        name, [*(row["name"] for row in read_table("regions")), *_titles("region_names.zip")]
    )


@cache
def _entries(file: str) -> bytes:
    with zipfile.ZipFile(DATA / file) as archive:
        return archive.read("entries")


def _rows(file: str, name: str) -> list[list[str]]:
    entries = _entries(file)
    wanted = re.escape(f"|{fold(name)}|".encode(errors="replace"))
    found = re.finditer(wanted.replace(rb"\ saint\ ", b" (?:saint|st) "), entries)
    return [
        entries[entries.rfind(b"\n", 0, m.start()) + 1 : entries.find(b"\n", m.start())]
        .decode()
        .split("\t")
        for m in found
    ]


@cache
def _tabled() -> dict[str, list[RegionEntry]]:
    regions: dict[str, list[RegionEntry]] = {}
    for number, row in enumerate(read_table("regions")):
        region = RegionEntry(row["name"], f"{row['kind']} region", "", "table", (number,), True)
        for name in filter(None, [row["name"], *row["other_names"].split("|")]):
            regions.setdefault(fold(name), []).append(region)
    return regions


def _titles(file: str) -> list[str]:
    lines = _entries(file).split(b"\n", _MOST_TITLES)[1:-1]
    return [line.split(b"\t")[1].decode() for line in lines]


def _near(name: str, titles: list[str]) -> list[str]:
    title_of = {fold(title): title for title in reversed(titles)}
    return [title_of[match] for match in get_close_matches(fold(name), title_of, n=4, cutoff=0.7)]
