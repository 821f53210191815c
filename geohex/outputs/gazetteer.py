"""The keyed book of a region: realms, towns, rivers, then hex by hex. As Markdown, or as HTML to print."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.names import fold
from geohex.core.plurals import counted
from geohex.model.atlas import Atlas
from geohex.model.terms import CTV_KINDS
from geohex.outputs.cartography.captions import credits_of, one_line, scale_of
from geohex.outputs.cartography.chart import Chart, chart_of
from geohex.outputs.hex_keys import ADDITIONS, keys_of, named_places
from geohex.outputs.targets import ExportOptions, Written, write_text
from geohex.play.keys.plan_key import plan_entries, preface
from geohex.play.session import Session

_PICTURE_PX = 1800
_PAGE_DOTS_PER_MM = 8
_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$^{}@]|(?<==)=|=(?==)|(?<=%)%|%(?=%)|:(?=[/:])")
"""What Markdown, or Obsidian's additions to it, could take for more than text."""


class Link(NamedTuple):
    label: str


Text = list[str | Link]


class Index(NamedTuple):
    heading: str
    columns: tuple[str, ...]
    rows: list[list[Text]]


class HexEntry(NamedTuple):
    label: str
    title: str
    paragraphs: dict[str, Text]


class Book(NamedTuple):
    summary: str
    realms: dict[str, Text]
    tables: list[Index]
    entries: list[HexEntry]


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    chart = chart_of(atlas)
    book = _book(chart, options)
    if path.suffix.lower() == ".md":
        write_text(path, "\n".join(_markdown(atlas, book)))
        return {"files": [path], "warnings": []}
    # Markdown needs no matplotlib, which is slow to import.
    from geohex.outputs.print.maps import font_warnings, single_sheet
    from geohex.outputs.print.painter import fitted_picture, picture_of
    from geohex.outputs.print.tiles import BOOK_MM, book_pages
    from geohex.outputs.web.pages import data_url, fill_template

    page, names = single_sheet(chart, options.style)
    url = data_url(fitted_picture(page, _PICTURE_PX), "jpeg", quality=85)
    pages = {
        name: data_url(picture_of(part, _PAGE_DOTS_PER_MM), "jpeg", quality=80)
        for name, part in book_pages(chart, options.style).items()
    }
    maps = {"picture": url, "pages": pages, "page_mm": BOOK_MM[0]}
    write_text(path, fill_template("gazetteer.html", atlas.record, book=book, **maps))
    return {"files": [path], "warnings": font_warnings(names)}


def _book(chart: Chart, options: ExportOptions) -> Book:
    atlas = chart.atlas
    if atlas.record.plan:
        return _book_of_plan(Session.of(atlas))
    keys = keys_of(atlas, options.master, workings=options.workings)
    labels, entries = {key.label for key in keys}, []
    for key, around in zip(keys, _neighbours(chart), strict=True):
        paragraphs = {
            heading: _linked(one_line(" ".join(lines)), labels)
            for heading, lines in key.sections.items()
        }
        if around:
            paragraphs["Next to"] = _listed([f"{way} ", Link(keys[i].label)] for way, i in around)
        entries.append(HexEntry(key.label, one_line(key.title), paragraphs))
    entries.sort(key=lambda entry: _reading_order(entry.label))
    count = counted(len(keys), "hex", "hexes")
    summary = f"A gazetteer of {count}. {scale_of(atlas.record)} {ADDITIONS}"
    realms = {
        one_line(name): _linked(one_line(" ".join(lines)), labels)
        for name, lines in sorted((x.realm for x in keys if x.realm), key=lambda x: fold(x[0]))
    }
    tables = [table for table in (_towns(atlas), _rivers(atlas)) if table.rows]
    return Book(summary, realms, tables, entries)


def _book_of_plan(session: Session) -> Book:
    """Return a plan's key, by its rooms or buildings and not by its hexes."""
    entries = sorted(plan_entries(session), key=lambda x: x.facts.get("level") or 0)
    paragraphs = {one_line(x.title): Text([one_line(" ".join(x.lines))]) for x in entries}
    summary = one_line(" ".join([*preface(session), scale_of(session.atlas.record)]))
    return Book(
        summary, {}, [], [HexEntry("Key", one_line(session.atlas.record.title), paragraphs)]
    )


def _reading_order(label: str) -> tuple[list[int], str]:
    numbers = re.fullmatch(r"(\d\d)(\d\d)", label) or re.fullmatch(r"(-?\d+)\.(-?\d+)", label)
    return [*map(int, numbers.groups())] if numbers else [], label


def _linked(text: str, labels: Collection[str]) -> Text:
    parts = re.split(r"(?<=\bhex )([-\w.]*\w)", text)
    return [Link(part) if i % 2 and part in labels else part for i, part in enumerate(parts)]


def _listed(items: Iterable[Text]) -> Text:
    return [part for item in items for part in (", ", *item)][1:]


def _neighbours(chart: Chart) -> list[list[tuple[str, int]]]:
    """Return the compass point and row of each hex's neighbours, clockwise from the north."""
    cells = chart.cells
    here, there = shapely.STRtree(cells).query(cells, "dwithin", 0.02)
    here, there = here[here != there], there[here != there]
    east, south = (chart.centres[there] - chart.centres[here]).T
    points = np.round(np.arctan2(east, -south) / (np.pi / 4)).astype(int) % 8
    around: list[list[tuple[str, int]]] = [[] for _ in cells]
    for row, point, other in sorted(np.column_stack([here, points, there]).tolist()):
        around[row].append((_POINTS[point], other))
    return around


def _towns(atlas: Atlas) -> Index:
    places, labels = named_places(atlas), atlas["hexes"]["label"].tolist()
    towns = places[places["kind"].isin(CTV_KINDS)].sort_values("name", key=lambda s: s.map(fold))
    rows: list[list[Text]] = [
        [[one_line(town.name)], [town.kind], [f"{town.population:,}"], [Link(labels[town.row])]]
        for town in towns.itertuples()
    ]
    return Index("Towns", ("Name", "Kind", "People", "Hex"), rows)


def _rivers(atlas: Atlas) -> Index:
    hexes = pd.DataFrame(atlas["hexes"]).dropna(subset="river_name").sort_values("drained_km2")
    rows: list[list[Text]] = [
        [
            [one_line(name)],
            [str(course["river_class"].iloc[-1])],
            _listed([Link(label)] for label in course["label"]),
        ]
        for name, course in sorted(hexes.groupby("river_name"), key=lambda pair: fold(pair[0]))
    ]
    return Index("Rivers", ("Name", "At its largest", "Hexes, going downstream"), rows)


def escaped(text: str) -> str:
    """Return text that stays text in Markdown."""
    return _MARKUP.sub(r"\\\g<0>", text)


def _plain(text: Text) -> str:
    return "".join(
        f"[{part.label}](#{part.label})" if isinstance(part, Link) else escaped(part)
        for part in text
    )


def _markdown(atlas: Atlas, book: Book) -> Iterator[str]:
    yield f"# {_plain([one_line(atlas.record.title)])}\n\n{book.summary}\n"
    if book.realms:
        yield "## Realms\n"
        yield from (f"**{escaped(name)}.** {_plain(text)}\n" for name, text in book.realms.items())
    for heading, columns, rows in book.tables:
        yield f"## {heading}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|"
        yield from (f"| {' | '.join(map(_plain, row))} |" for row in rows)
        yield ""
    yield "## Hexes\n"
    for label, title, paragraphs in book.entries:
        # The heading is the number alone, so that Obsidian and GitHub agree on its anchor.
        yield f"### {label}\n\n#### {_plain([title])}\n"
        yield from (f"- **{heading}.** {_plain(text)}" for heading, text in paragraphs.items())
        yield ""
    yield f"---\n\n{_plain([credits_of(atlas.record)])}\n"
