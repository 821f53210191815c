"""The pages of a plan: each level of a dungeon beside its key, or a town beside its buildings."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from geohex.core.units import MM_PER_PT
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.captions import credits_of, one_line, scale_of, year_of
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.drawing.fonts import width_mm
from geohex.outputs.cartography.drawing.ink import (
    Group,
    Ink,
    Lines,
    Page,
    Stamps,
    Words,
    page_in_black,
)
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.style import INK, Face, Fill, Pen, palette
from geohex.outputs.cartography.style.ornament_glyphs import rose
from geohex.outputs.plan_parts import is_dungeon, levels_of, on_levels
from geohex.outputs.print import furniture
from geohex.outputs.print.furniture import Block
from geohex.play.arrival.wording import sentence
from geohex.play.keys.phrases import joined
from geohex.play.keys.plan_key import plan_entries, preface
from geohex.play.session import Session

_EITHER_PAPER_MM = (279, 210)
"""It fits both A4 and Letter."""
_TOWN_SHEET_MM = (420, 297)
_MARGIN_MM, _GUTTER_MM = 10, 6
_KEY_PT = (10, 9.5, 9, 8.5, 8, 7.5, 7, 6.5, 6, 5, 4)
_LEADING = 1.25


class Paragraph(NamedTuple):
    """A bold `head` that runs into its `text`, and then what is for the game master, in italics."""

    head: str
    text: str = ""
    aside: str = ""


def plan_pages(
    atlas: Atlas, style: str, paper_mm: tuple[float, float] | None, is_book: bool
) -> list[Page]:
    """Return the pages. In a book, a town's whole key follows its map. Otherwise there is one page."""
    session = Session.of(atlas)
    entries, opening = plan_entries(session), Paragraph("", " ".join(preface(session)))

    def told(layer: str, level: int | None = None) -> list[Paragraph]:
        return [
            Paragraph(
                f"{x.title}:" if x.lines else x.title,
                *_plain_and_secret(x.lines, x.facts.get("text")),
            )
            for x in entries
            if x.layer == layer and x.facts.get("level") == level
        ]

    if is_dungeon(atlas):
        size = paper_mm or _EITHER_PAPER_MM
        keys = {
            n: [opening] * (n == 1) + told("levels", n) + told("rooms", n) for n in levels_of(atlas)
        }
        pages = [
            _map_page(on_levels(atlas, [n]), style, size, key, 0.58) for n, key in keys.items()
        ]
    else:
        size = paper_mm or _TOWN_SHEET_MM
        names = [Paragraph(*x.title.split(" ", 1)) for x in entries if x.layer == "buildings"]
        pages = [_map_page(atlas, style, size, [opening, *names], 0.68)]
        pages += _key_pages(told("districts") + told("buildings"), size) if is_book else []
    pages = pages if is_book else [_side_by_side(pages)]
    return [*map(page_in_black, pages)] if style == INK else pages


def _plain_and_secret(lines: list[str], text: str | None) -> tuple[str, str]:
    return (" ".join(lines), "") if text is None else (text, " ".join(lines[1:]))


def _map_page(
    atlas: Atlas, style: str, size: tuple[float, float], key: list[Paragraph], share: float
) -> Page:
    """Return a map, which takes a `share` of the page's width, with its key and legend."""
    (width, height), record, chart = size, atlas.record, chart_of(atlas)
    scale, is_town = height / 250, not is_dungeon(atlas)
    credits = furniture.paragraph(credits_of(record), 5.5, width - 2 * _MARGIN_MM)
    foot = height - _MARGIN_MM - credits.height_mm + 2
    hex_mm = min(
        share * (width - 2 * _MARGIN_MM) / chart.size[0],
        (foot - _MARGIN_MM - (2 if is_town else 22)) / chart.size[1],
    )
    drawing = draw_map(chart, style, hex_mm, (0, 0, *chart.size))
    right, bottom = _MARGIN_MM + np.multiply(chart.size, hex_mm)
    window = (_MARGIN_MM, _MARGIN_MM, right, bottom)
    left = right + _GUTTER_MM
    room = width - _MARGIN_MM - left
    title = one_line(record.title)[:120]
    title_pt = min(26 * scale, room / width_mm(title or " ", 1, "bold"))
    top = _MARGIN_MM + title_pt * MM_PER_PT * 0.8
    subtitle = joined(year_of(record) and sentence(year_of(record)), scale_of(record), by=" ")
    ink: list[Ink] = [
        Group(drawing.lettered(), _MARGIN_MM, _MARGIN_MM, window),
        Lines(furniture.rectangle(*window), Pen(palette.INK, 0.4)),
        Words(title, left, top, title_pt, "bold"),
        Words(
            subtitle,
            left,
            top + 6 * scale,
            min(9 * scale, room / width_mm(subtitle, 1, "italic")),
            "italic",
        ),
        credits.at(_MARGIN_MM, foot),
    ]
    top += 9 * scale
    if is_town:
        (opening,), key = _columns(key[:1], 11 * scale / 1.2, room, np.inf, 1), key[1:]
        ink.append(opening.at(left, top))
        top += max(words.y for words in opening.ink if isinstance(words, Words)) + 3
        # In ink many look alike, and a row for those would tell nothing.
        looks = Counter(entry.paints for rows in drawing.legend.values() for _, entry in rows)
        listed = {
            heading: kept
            for heading in ("Buildings", "The town")
            if (kept := [x for x in drawing.legend.get(heading, ()) if looks[x[1].paints] == 1])
        }
        legend = furniture.legend_across(listed, 0.66 * scale, room)
        bar = furniture.scale_bar(record.hex_miles, hex_mm, 0.85 * scale)
        foot -= legend.height_mm + bar.height_mm + 8 * scale
        north = Stamps(
            rose(0), np.array([[width - _MARGIN_MM - 9 * scale, foot + 2 * scale]]), 17 * scale
        )
        ink += [
            bar.at(left + 1, foot + 2),
            north,
            legend.at(left, foot + bar.height_mm + 6 * scale),
        ]
        foot -= 5 * scale
    elif rows := [
        row
        for x in ("Rooms", "Doors")
        for row in drawing.legend.get(x, ())
        if row[1].paints != (Fill(palette.WHITE),)
    ]:
        ink.append(_strip(rows, right - _MARGIN_MM).at(_MARGIN_MM, bottom + 2))
    fitting = (
        _columns(key, size_pt, room, foot - top - 2, 2 if is_town else 1) for size_pt in _KEY_PT
    )
    blocks = next((x for x in fitting if len(x) == 1), None) or _columns(
        key, _KEY_PT[-1], room, np.inf, 1
    )
    return Page([*ink, blocks[0].at(left, top)], width, height)


def _strip(rows: list, most_mm: float) -> Block:
    """Return a legend without headings, in rows."""
    across = 6
    ink: list[Ink] = []
    for number, (_, entry) in enumerate(rows):
        x, y = number % across * most_mm / across, (number // across + 0.5) * 5.5
        ink += [
            Group(furniture.sample(entry, 0.65), x + 3, y),
            Words(entry.label, x + 7, y + 0.9, 7),
        ]
    return Block(ink, most_mm, math.ceil(len(rows) / across) * 5.5)


def _key_pages(key: list[Paragraph], size: tuple[float, float]) -> Iterator[Page]:
    width, height = np.subtract(size, 2 * _MARGIN_MM)
    for block in _columns(key, 9.5, width, height, round(width / 95)):
        yield Page([block.at(_MARGIN_MM, _MARGIN_MM)], *size)


@cache
def _word_mm(word: str, face: Face) -> float:
    return width_mm(word, 1, face) + width_mm("n n", 1, face) - width_mm("nn", 1, face)


def _lines(paragraph: Paragraph, size_pt: float, most_mm: float) -> list[list[Words]]:
    """Return a paragraph broken into lines, each of runs of words at y = 0."""
    lines: list[list[Words]] = [[]]
    faces: tuple[Face, ...] = ("bold", "regular", "italic")
    x = 0.0
    for text, face in zip(paragraph, faces, strict=True):
        for word in one_line(text).split():
            if x + (step := _word_mm(word, face) * size_pt) > most_mm and lines[-1]:
                x = size_pt / 3
                lines.append([])
            if lines[-1] and (run := lines[-1][-1]).face == face:
                lines[-1][-1] = run._replace(text=f"{run.text} {word}")
            else:
                lines[-1].append(Words(word, x, 0, size_pt, face))
            x += step
    return lines if lines[0] else []


def _columns(
    key: list[Paragraph], size_pt: float, width: float, height: float, count: int
) -> list[Block]:
    """Return paragraphs set in `count` columns, on as many blocks of this size as they need."""
    pitch, leading = (width + _GUTTER_MM) / count, size_pt * MM_PER_PT * _LEADING
    blocks: list[Block] = []
    column, y = -1, np.inf
    for paragraph in key:
        lines = _lines(paragraph, size_pt, pitch - _GUTTER_MM)
        if column < 0 or y + len(lines) * leading > height:
            column, y = column + 1, 0
            blocks += [Block([], width, height)] * (column % count == 0)
        for line in lines:
            y += leading
            blocks[-1].ink.extend(x._replace(x=x.x + column % count * pitch, y=y) for x in line)
        y += 0.4 * leading
    return blocks


def _side_by_side(pages: list[Page]) -> Page:
    across, (_, width, height, _) = round(math.sqrt(len(pages))), pages[0]
    spots = [(n % across * width, n // across * height) for n in range(len(pages))]
    ink = [x for page, spot in zip(pages, spots, strict=True) for x in _shifted(page.ink, *spot)]
    return Page(ink, across * width, math.ceil(len(pages) / across) * height)


def _shifted(inks: list[Ink], x: float, y: float) -> Iterator[Ink]:
    """A group's window is a box of the page, so it must be moved too."""
    for ink in inks:
        if isinstance(ink, Group) and ink.window:
            yield Group(ink.ink, ink.x + x, ink.y + y, tuple(np.add(ink.window, (x, y, x, y))))
        else:
            yield Group([ink], x, y)
