"""From an atlas to a finished map in a file."""

from collections.abc import Iterable
from pathlib import Path

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.captions import one_line, scale_of
from geohex.outputs.cartography.chart import Chart, chart_of
from geohex.outputs.cartography.drawing.fonts import unprintable
from geohex.outputs.cartography.drawing.ink import Group, Page
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.style import INK, TERRAIN, palette
from geohex.outputs.cartography.style.atlas_styles import style_named
from geohex.outputs.cartography.view import Box
from geohex.outputs.print import painter, sheet, tiles
from geohex.outputs.print.plan_pages import plan_pages
from geohex.outputs.targets import check_output, writing

DOTS_PER_MM = 6
_HEX_MM = (1, 300)
MOST_PIXELS = 120e6
_LONGEST_SHEET_MM = 5000
"""PDF readers stop at 200 inches."""


def render_map(
    atlas: Atlas,
    path: Path,
    *,
    style: str = TERRAIN,
    hex_mm: float | None = None,
    paper: str | None = None,
) -> list[str]:
    """Write the map in the format that `path` ends in. Return what the user should be warned of."""
    pages, warnings = map_pages(atlas, path, style, hex_mm, paper)
    write_pages(pages, path, atlas.record.title)
    return warnings


def map_pages(
    atlas: Atlas, path: Path, style: str, hex_mm: float | None, paper: str | None
) -> tuple[list[Page], list[str]]:
    """Return the pages that `render_map` writes to a path, and its warnings."""
    check_output(path, (".png", ".svg", ".pdf"), "a map")
    style, ending = style_named(style, atlas), path.suffix.lower()
    _check_sizes(hex_mm, paper, path)
    title = one_line(atlas.record.title)
    if atlas.record.plan:
        if hex_mm or style not in (TERRAIN, INK):
            raise GeohexError(
                "A plan has no hexes to size or colour. Give no `hex_mm`, and for `style` terrain or ink."
            )
        size = None if paper is None else tiles.PAPERS_MM[paper.lower()][::-1]
        pages = plan_pages(atlas, style, size, is_book=ending == ".pdf")
        return pages, font_warnings([title, *atlas["buildings"]["name"].dropna()])
    chart = chart_of(atlas)
    hex_mm = hex_mm or sheet.fitting_hex_mm(chart)
    if paper:
        laid = tiles.lay_tiles(chart, hex_mm, paper.lower())
        pages, drawing = tiles.tiled_pages(chart, style, laid, _subtitle(chart, style))
        names = [title, *(label.text for label in drawing.labels)]
    else:
        _check_sheet(chart.size[0] * hex_mm, chart.size[1] * hex_mm, hex_mm, ending)
        page, names = single_sheet(chart, style, hex_mm)
        pages = [page]
    warnings = font_warnings(names)
    if set(names).isdisjoint(chart.numbers):
        warnings.append(
            f"Hexes of {hex_mm:.2g} mm are too small for their numbers. Render it with a larger `hex_mm`."
        )
    return pages, warnings


def write_pages(pages: list[Page], path: Path, title: str) -> None:
    title = one_line(title)
    with writing(path) as draft:
        if path.suffix.lower() == ".png":
            painter.write_png(pages[0], draft, DOTS_PER_MM)
        elif path.suffix.lower() == ".svg":
            painter.write_svg(pages[0], draft, title)
        else:
            painter.write_pdf(pages, draft, title)


def single_sheet(chart: Chart, style: str, hex_mm: float | None = None) -> tuple[Page, list[str]]:
    """Return the map on one page, and the names that are written on it."""
    hex_mm = hex_mm or sheet.fitting_hex_mm(chart)
    page, drawing = sheet.sheet_of(chart, style, hex_mm, _subtitle(chart, style))
    return page, [one_line(chart.atlas.record.title), *(label.text for label in drawing.labels)]


def bare_map(chart: Chart, style: str, hex_mm: float, box: Box) -> tuple[Page, list[str]]:
    """Return a page with just a box of the map, which is in hexes, and the names written on it."""
    drawing = draw_map(chart, style, hex_mm, box)
    left, top, right, bottom = (side * hex_mm for side in box)
    page = Page([Group(drawing.lettered(), -left, -top)], right - left, bottom - top)
    paper = palette.WHITE if style == INK else palette.PAPER
    return page._replace(colour=paper), [label.text for label in drawing.labels]


def _subtitle(chart: Chart, style: str) -> str:
    return f"{style}. " * (style not in (TERRAIN, INK)) + scale_of(chart.atlas.record)


def font_warnings(texts: Iterable[str]) -> list[str]:
    if not (names := unprintable(texts)):
        return []
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return [
        f"No installed font has the letters of {', '.join(names[:3])}{more}. Install one that has, "
        "such as Noto, then delete the fontlist file in matplotlib's cache folder."
    ]


def _check_sizes(hex_mm: float | None, paper: str | None, path: Path) -> None:
    least, most = _HEX_MM
    if hex_mm is not None and not least <= hex_mm <= most:
        raise GeohexError(f"`hex_mm` {hex_mm:g} is out of range. Give from {least} to {most}.")
    if paper is not None and paper.lower() not in tiles.PAPERS_MM:
        raise GeohexError(f"`paper` {paper}: there is no such size. Use a4 or letter.")
    if paper and path.suffix.lower() != ".pdf":
        raise GeohexError(f"`paper` {paper}: {path.name} cannot hold pages. Write a .pdf.")


def _check_sheet(width_mm: float, height_mm: float, hex_mm: float, ending: str) -> None:
    too_many_pixels = ending == ".png" and width_mm * height_mm * DOTS_PER_MM**2 > MOST_PIXELS
    if too_many_pixels or max(width_mm, height_mm) > _LONGEST_SHEET_MM * 0.9:
        raise GeohexError(
            f"`hex_mm` {hex_mm:g}: the map would be {width_mm:,.0f} by {height_mm:,.0f} mm, "
            "too large for one sheet. Give a smaller size, or tile a PDF with `paper`."
        )
