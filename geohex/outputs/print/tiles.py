"""A map over several pages of office paper, after a page that shows how they fit together."""

from typing import NamedTuple

import numpy as np
import shapely

from geohex.errors import GeohexError
from geohex.outputs.cartography.captions import credits_of, one_line
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.drawing.fonts import width_mm
from geohex.outputs.cartography.drawing.ink import Group, Ink, Lines, Page, Words, page_in_black
from geohex.outputs.cartography.drawing.labels import NUMBER_WIDTH
from geohex.outputs.cartography.drawing.whole_map import Drawing, draw_map
from geohex.outputs.cartography.legend import Legend
from geohex.outputs.cartography.style import INK, Pen, palette
from geohex.outputs.cartography.view import Box, scaled
from geohex.outputs.print import furniture
from geohex.outputs.print.furniture import RULE, centred, rectangle

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
OVERLAP_MM = 10
MARGIN_MM = 12
SPARE_MM = 6
MOST_PAGES = 400
BOOK_MM = (176, 232)
"""What A4 and Letter both leave for a map, inside a book's margins and under a heading."""
_BOOK_HEX_MM, _BOOK_NUMBER_PT = (11.2, 40), 5
_JOIN = Pen(palette.INK, 0.15, dash_mm=(1.5, 1.5), opacity=0.6)


class Tiles(NamedTuple):
    """The size of the paper as it is turned, and the box of the map on each (column, row)."""

    paper_mm: tuple[float, float]
    boxes: dict[tuple[int, int], shapely.Polygon]
    hex_mm: float

    @property
    def frame(self) -> Box:
        """The box round all the pages, in hexes."""
        return tuple(shapely.total_bounds([*self.boxes.values()]) / self.hex_mm)


def page_name(column: int, row: int) -> str:
    """Return "A1" for the top left; columns after Z are AA, AB and so on."""
    letters = chr(65 + column % 26)
    return f"{page_name(column // 26 - 1, 0)[:-1] if column >= 26 else ''}{letters}{row + 1}"


def lay_tiles(chart: Chart, hex_mm: float, paper: str) -> Tiles:
    """Return the pages that have hexes on them, upright or sideways, whichever are fewer."""
    ways = (_laid(chart, hex_mm, size) for size in (PAPERS_MM[paper], PAPERS_MM[paper][::-1]))
    tiles = min(ways, key=lambda way: len(way.boxes))
    if len(tiles.boxes) > MOST_PAGES:
        raise GeohexError(
            f"`hex_mm` {hex_mm:g}: the map would take {len(tiles.boxes):,} pages, and "
            f"{MOST_PAGES} is the most. Give a smaller size."
        )
    return tiles


def _laid(chart: Chart, hex_mm: float, paper_mm: tuple[float, float]) -> Tiles:
    land = scaled(chart.shown, hex_mm)
    shapely.prepare(land)
    corner, end = np.reshape(land.bounds, (2, 2))
    size = end - corner
    window = np.array(paper_mm) - 2 * MARGIN_MM
    step = window - OVERLAP_MM
    counts = np.ceil((size + 2 * SPARE_MM - OVERLAP_MM) / step).astype(int)
    first = corner + (size - counts * step - OVERLAP_MM) / 2
    places = np.indices(counts[::-1])[::-1].reshape(2, -1).T
    boxes = shapely.box(*(first + places * step).T, *(first + places * step + window).T)
    # What lies only in the overlap is on the next page too.
    used = shapely.intersects(land, shapely.buffer(boxes, -OVERLAP_MM / 2))
    pages = dict(zip(map(tuple, places[used].tolist()), boxes[used], strict=True))
    return Tiles(paper_mm, pages, hex_mm)


def tiled_pages(
    chart: Chart, style: str, tiles: Tiles, subtitle: str
) -> tuple[list[Page], Drawing]:
    """Return the index and then the pages row by row, and the map that they show."""
    record, drawing = chart.atlas.record, draw_map(chart, style, tiles.hex_mm, tiles.frame)
    ink, bar = drawing.lettered(), furniture.scale_bar(record.hex_miles, tiles.hex_mm, 0.75)
    pages = [_tile(ink, tiles, place, one_line(record.title)[:60]) for place in tiles.boxes]
    for page in pages:
        page.ink.append(bar.at(MARGIN_MM + 1, page.height_mm - MARGIN_MM + 1))
    pages.insert(0, _index(chart, style, drawing.legend, tiles, subtitle))
    return [*map(page_in_black, pages)] if style == INK else pages, drawing


def book_pages(chart: Chart, style: str) -> dict[str, Page]:
    """Return the map on pages of a book, by their names, large enough for its numbers to be read."""
    left, top, right, bottom = chart.shown.bounds
    # The fewest pages that will do, and then the largest hexes that they hold.
    size, step = np.array([right - left, bottom - top]), np.subtract(BOOK_MM, OVERLAP_MM)
    spare_mm = 2 * SPARE_MM - OVERLAP_MM + 0.1
    number_mm = width_mm("0" * max(map(len, chart.numbers)), _BOOK_NUMBER_PT)
    counts = np.ceil((size * max(_BOOK_HEX_MM[0], number_mm / NUMBER_WIDTH) + spare_mm) / step)
    hex_mm = min(*((counts * step - spare_mm) / size).tolist(), _BOOK_HEX_MM[1])
    tiles = _laid(chart, hex_mm, (BOOK_MM[0] + 2 * MARGIN_MM, BOOK_MM[1] + 2 * MARGIN_MM))
    ink = draw_map(chart, style, hex_mm, tiles.frame).lettered()
    paper = palette.WHITE if style == INK else palette.PAPER
    return {
        page_name(*place): Page([Group(ink, -box.bounds[0], -box.bounds[1])], *BOOK_MM, paper)
        for place, box in tiles.boxes.items()
    }


def _tile(drawn: list[Ink], tiles: Tiles, place: tuple[int, int], title: str) -> Page:
    (width, height), (column, row) = tiles.paper_mm, place
    left, top, right, bottom = window = MARGIN_MM, MARGIN_MM, width - MARGIN_MM, height - MARGIN_MM
    x, y, *_ = tiles.boxes[place].bounds
    ink: list[Ink] = [
        Group(drawn, left - x, top - y, window),
        Lines(rectangle(*window), RULE),
        Words(f"{page_name(*place)}  {title}", left, top - 2, 10, "bold"),
    ]
    inner = rectangle(left + OVERLAP_MM, top + OVERLAP_MM, right - OVERLAP_MM, bottom - OVERLAP_MM)
    x_0, y_0, x_1, y_1 = inner[0].bounds
    sides = {
        (column, row - 1): (width * 0.75, top - 2, 0, [(left, y_0), (right, y_0)]),
        (column, row + 1): (width / 2, bottom + 4, 0, [(left, y_1), (right, y_1)]),
        (column - 1, row): (left - 2, height / 2, 90, [(x_0, top), (x_0, bottom)]),
        (column + 1, row): (right + 2, height / 2, -90, [(x_1, top), (x_1, bottom)]),
    }
    for neighbour, (x, y, degrees, ends) in sides.items():
        if neighbour in tiles.boxes:
            ink.append(Words(f"joins {page_name(*neighbour)}", x, y, 8, "italic", degrees=degrees))
            ink.append(Lines(np.array([shapely.LineString(ends)]), _JOIN))
    return Page(ink, width, height, palette.WHITE)


def _index(chart: Chart, style: str, listed: Legend, tiles: Tiles, subtitle: str) -> Page:
    record, (width, height) = chart.atlas.record, sorted(tiles.paper_mm)
    across = width - 2 * MARGIN_MM
    credits = furniture.paragraph(
        f"Print at 100%, so that a hex is {tiles.hex_mm:.3g} mm across. Pages overlap by "
        f"{OVERLAP_MM} mm: trim one to its frame, and lay that edge on its neighbour's dashed "
        f"line. {credits_of(record)}",
        7.5,
        across,
    )
    legend = furniture.legend_across(listed, 0.72, across)
    credits_top = height - MARGIN_MM - credits.height_mm
    legend_top, map_top = credits_top - legend.height_mm - 3, 34
    low, high = np.reshape(tiles.frame, (2, 2)) * tiles.hex_mm
    room = np.array([across, legend_top - map_top - 4])
    shrink = min(room / (high - low))
    x, y = (MARGIN_MM, map_top) + (room - shrink * (low + high)) / 2
    frames = scaled(shapely.buffer([*tiles.boxes.values()], -OVERLAP_MM / 2), shrink)
    names = [page_name(*place) for place in tiles.boxes]
    size_pt = min(15, 0.4 * tiles.paper_mm[0] * shrink / width_mm(names[-1], 1, "bold"))
    window = tuple(np.append(low, high) * shrink + (x, y, x, y))
    title = one_line(record.title)[:200] or "Atlas"
    key: list[Ink] = [
        Group(draw_map(chart, style, tiles.hex_mm * shrink, tiles.frame).ink, 0, 0, window),
        Lines(frames, Pen(palette.ROAD, 0.35)),
        *(
            centred(name, middle.x, middle.y + size_pt / 8, size_pt, "bold")._replace(halo=True)
            for name, middle in zip(names, shapely.centroid(frames), strict=True)
        ),
    ]
    ink: list[Ink] = [
        Words(title, MARGIN_MM, 22, min(26, across / width_mm(title, 1, "bold")), "bold"),
        Words(subtitle, MARGIN_MM, 28, 9, "italic"),
        Group(key, x, y),
        legend.at(MARGIN_MM, legend_top),
        credits.at(MARGIN_MM, credits_top),
    ]
    return Page(ink, width, height, palette.WHITE)
