"""Putting pages into files, with matplotlib's renderers."""

from cmath import rect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import compress, groupby
from math import radians
from pathlib import Path as FilePath
from typing import Any

import matplotlib
import numpy as np
import shapely
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from PIL import Image

from geohex.core.units import MM_PER_PT, Shapes
from geohex.outputs.cartography.drawing import ink as inks
from geohex.outputs.cartography.drawing.fonts import outline_of, typeset
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Page, Stamps, Words
from geohex.outputs.cartography.style import Pen, palette
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.view import Box
from geohex.outputs.print.png import save_png
from geohex.outputs.print.repeats import glyph_path, repeat_in_pdf, repeat_in_svg

_SHAPES_AT_ONCE = 1000
"""Agg refuses a path that crosses too many pixels."""
_HAIRLINE_MM = 0.1
"""An outline of an area's own colour closes the seam between neighbours."""
_HALO_EM = 0.26
_NO_LINE = Pen(palette.INK, 0)
_SETTINGS: Any = {
    "text.hinting": "no_hinting",
    "path.simplify": False,
    "path.snap": False,
    "pdf.fonttype": 42,
    "pdf.compression": 2,
    "svg.fonttype": "path",
    "svg.image_inline": True,
    "svg.hashsalt": "geohex",
}


def _path_of(shapes: Shapes, *, as_holes: bool = False) -> Path:
    parts = shapely.get_parts(shapes)
    is_area = shapely.get_dimensions(parts) == 2
    rings = shapely.get_rings(shapely.orient_polygons(parts[is_area], exterior_cw=as_holes))
    xy, line = shapely.get_coordinates(np.concatenate([rings, parts[~is_area]]), return_index=True)
    codes = np.where(np.diff(line, prepend=-1), Path.MOVETO, Path.LINETO)
    codes[(np.diff(line, append=-1) != 0) & (line < len(rings))] = Path.CLOSEPOLY
    return Path(xy, codes)


class _Painter:
    """Draws ink that is moved by (x, y), leaving out what lies beyond a window of the page."""

    def __init__(self, renderer: RendererBase, page: Page, x: float, y: float, window: Box) -> None:
        self.renderer, self.page, self.x, self.y = renderer, page, x, y
        self.window = window
        self.dots = float(np.asarray(renderer.points_to_pixels(1 / MM_PER_PT)))
        self.to_dots = Affine2D().translate(x, y - page.height_mm).scale(self.dots, -self.dots)
        self.view = np.subtract(window, (x, y, x, y))
        self.clip = Bbox(np.sort(self.to_dots.transform(self.view.reshape(2, 2)), axis=0))

    def paint(self, drawn: list[Ink]) -> None:
        for kind, run in groupby(drawn, type):
            if kind is Words:
                self._words([words for words in run if isinstance(words, Words)])
            else:
                for ink in run:
                    self._one(ink)

    def _one(self, ink: Ink) -> None:
        match ink:
            case inks.Group(inner, x, y, window):
                place = self.x + x, self.y + y, window or self.window
                _Painter(self.renderer, self.page, *place).paint(inner)
            case Areas(shapes, colour, None, 1):
                self._shapes(shapes, Pen(colour, _HAIRLINE_MM), to_rgba(colour))
            case Areas(shapes, colour, holes, opacity) if len(shapes):
                cut = [] if holes is None or not len(holes) else [_path_of(holes, as_holes=True)]
                with self._pen(Pen(colour, 0, opacity=opacity)) as context:
                    path = Path.make_compound_path(_path_of(shapes), *cut)
                    self.renderer.draw_path(context, path, self.to_dots, to_rgba(colour, opacity))
            case inks.Lines(shapes, pen):
                self._shapes(shapes, pen, None)
            case Stamps():
                self._stamps(ink)
            case inks.Scatter():
                self._scatter(ink)
            case inks.Picture():
                self._picture(ink)

    @contextmanager
    def _pen(self, pen: Pen = _NO_LINE) -> Iterator[GraphicsContextBase]:
        context = self.renderer.new_gc()
        context.set_clip_rectangle(self.clip)
        context.set_foreground(to_rgba(pen.colour, pen.opacity))
        context.set_linewidth(pen.width_mm / MM_PER_PT)
        context.set_joinstyle("round")
        context.set_capstyle("butt" if pen.dash_mm or pen.opacity < 1 else "round")
        context.set_snap(False)
        if pen.dash_mm:
            context.set_dashes(0, [length / MM_PER_PT for length in pen.dash_mm])
        yield context
        context.restore()

    def _seen(self, low: Any, high: Any, reach_mm: float) -> Any:
        near = (high >= self.view[:2] - reach_mm) & (low <= self.view[2:] + reach_mm)
        return near.all(axis=-1)

    def _shapes(self, shapes: Shapes, pen: Pen, fill: Any) -> None:
        bounds = shapely.bounds(shapes)
        shapes = shapes[self._seen(bounds[:, :2], bounds[:, 2:], pen.width_mm)]
        for first in range(0, len(shapes), _SHAPES_AT_ONCE):
            with self._pen(pen) as context:
                path = _path_of(shapes[first : first + _SHAPES_AT_ONCE])
                self.renderer.draw_path(context, path, self.to_dots, fill)

    def _stamps(self, stamps: Stamps) -> None:
        xy = stamps.xy[self._seen(stamps.xy, stamps.xy, stamps.size_mm / 2)]
        if not len(xy):
            return
        unit_mm = stamps.size_mm / 100
        scale = Affine2D().scale(unit_mm * self.dots, -unit_mm * self.dots)
        for shape in stamps.glyph:
            line, fill = shape.line, shape.fill
            pen = Pen(line, shape.width * unit_mm) if line else _NO_LINE
            with self._pen(pen) as context:
                path, face = glyph_path(shape.path), to_rgba(fill) if fill else None
                self.renderer.draw_markers(context, path, scale, Path(xy), self.to_dots, face)

    def _scatter(self, scatter: inks.Scatter) -> None:
        xy = scatter.table[["x", "y"]].to_numpy()
        table = scatter.table[self._seen(xy, xy, scatter.table["size_mm"].max())]
        x, y = self.to_dots.transform(table[["x", "y"]].to_numpy()).T.tolist()
        renderer: Any = self.renderer
        with self._pen() as context:
            if isinstance(renderer, RendererAgg):
                sprite = cache(lambda glyph, mm: _sprite(scatter.glyphs[glyph], mm, self.dots))
                for at_x, at_y, *kind in zip(x, y, table["glyph"], table["size_mm"], strict=True):
                    pixels, left, bottom = sprite(*kind)
                    renderer.draw_image(context, round(at_x) + left, round(at_y) + bottom, pixels)
                return
            copies = zip(x, y, table["size_mm"] * self.dots / 100, table["glyph"], strict=True)
            if renderer.flipy():  # SVG is never tiled, so its symbols need no clipping.
                height_pt = self.page.height_mm / MM_PER_PT
                repeat_in_svg(renderer.writer, height_pt, scatter.glyphs, copies)
            else:
                renderer.check_gc(context)
                repeat_in_pdf(renderer.file, scatter.glyphs, copies)

    def _picture(self, picture: inks.Picture) -> None:
        (corner, end), image = np.reshape(picture.box, (2, 2)), picture.image
        low, high = np.maximum(corner, self.view[:2]), np.minimum(end, self.view[2:])
        if (high - low < 1).any():
            return
        crop = ((np.array([low, high]) - corner) / (end - corner)).clip(0, 1) * image.size

        def stretched(size: np.ndarray) -> np.ndarray:
            whole, box = np.ceil(size).astype(int).tolist(), tuple(crop.ravel().tolist())
            part = image.resize(whole, Image.Resampling.BICUBIC, box)
            if picture.inside is not None:
                part.putpalette(palette.relief_rgba().tobytes(), "RGBA")
            return np.array(part.convert("RGBA"))

        is_raster = isinstance(self.renderer, RendererAgg)
        if isinstance(self.renderer, RendererAgg) and picture.inside is None:
            page = np.asarray(self.renderer.buffer_rgba()).view(np.uint32)[..., 0]
            corners = np.round((np.array([low, high]) + np.array([self.x, self.y])) * self.dots)
            left, top, right, bottom = corners.astype(int).clip(0, page.shape[::-1]).ravel()
            # The picture is so smooth that a few pixels may share each colour, which is quicker.
            block = max(int((right - left) / (crop[1, 0] - crop[0, 0]) / 2.9), 1)
            colours = stretched(np.array([right - left, bottom - top]) / block).view(np.uint32)
            rows = colours[..., 0].repeat(block, axis=1)[:, : right - left]
            for first in range(top, min(top + block, bottom)):
                page[first:bottom:block, left:right] = rows[: len(range(first, bottom, block))]
            return
        x, y = self.to_dots.transform((low[0], high[1]))
        with self._pen() as context:
            if picture.inside is not None:
                context.set_clip_path(TransformedPath(_path_of(picture.inside), self.to_dots))
            if is_raster:
                pixels = stretched((high - low) * self.dots)[::-1]
                self.renderer.draw_image(context, round(x), round(y), pixels)
            else:  # A vector file stretches it too, but some viewers show its pixels as squares.
                pixels = stretched(np.minimum((crop[1] - crop[0]) * 2, (high - low) * 3))[::-1]
                stretch = Affine2D().scale(*(high - low) * self.dots)
                self.renderer.draw_image(context, x, y, pixels, stretch)

    def _words(self, run: list[Words]) -> None:
        starts = np.array([(words.x, words.y) for words in run])
        reach_mm = max(words.size_pt * MM_PER_PT * (len(words.text) + 1) for words in run)
        run = [*compress(run, self._seen(starts, starts, reach_mm))]
        for size_pt, same in groupby((w for w in run if w.halo), lambda words: words.size_pt):
            is_black = self.page.colour == palette.WHITE and run[0].colour == palette.BLACK
            colour, opacity = (palette.WHITE, 1) if is_black else (palette.PAPER, 0.8)
            with self._pen(Pen(colour, _HALO_EM * size_pt * MM_PER_PT, opacity=opacity)) as context:
                self.renderer.draw_path(context, _outlines(same), self.to_dots)
        for (colour, _), numbered in groupby(enumerate(run), lambda x: (x[1].colour, x[0] // 200)):
            same = (words for _, words in numbered)
            with self._pen(Pen(colour, 0)) as context:
                if isinstance(self.renderer, RendererAgg):  # Far quicker than a text at a time.
                    self.renderer.draw_path(context, _outlines(same), self.to_dots, to_rgba(colour))
                    continue
                for words in same:
                    x, y = self.to_dots.transform((words.x, words.y))
                    if self.renderer.flipy():
                        y = self.renderer.get_canvas_width_height()[1] - y
                    text, font = typeset(words.text, words.size_pt, words.face)
                    self.renderer.draw_text(context, x, y, text, font, words.degrees)


def _outlines(run: Iterable[Words]) -> Path:
    run = list(run)
    points, codes = zip(*(outline_of(words.text, words.face) for words in run), strict=True)
    turns = [rect(words.size_pt * MM_PER_PT, -radians(words.degrees)) for words in run]
    starts, counts = [complex(words.x, words.y) for words in run], [*map(len, codes)]
    at = np.concatenate(points).conjugate() * np.repeat(turns, counts) + np.repeat(starts, counts)
    return Path(at.view(float).reshape(-1, 2), np.concatenate(codes))


def _sprite(glyph: Glyph, size_mm: float, dots_per_mm: float) -> tuple[np.ndarray, int, int]:
    """Return a glyph's pixels from the bottom up, and where they start from its origin."""
    half = int(size_mm * dots_per_mm / 2) + 1
    renderer, side_mm = RendererAgg(2 * half, 2 * half, dots_per_mm * 25.4), 2 * half / dots_per_mm
    stamp = Stamps(glyph, np.full((1, 2), side_mm / 2), size_mm)
    _Painter(renderer, Page([], side_mm, side_mm), 0, 0, (0, 0, side_mm, side_mm)).paint([stamp])
    pixels = np.asarray(renderer.buffer_rgba())[::-1]
    left, low, right, high = Image.fromarray(pixels[..., 3]).getbbox() or (0, 0, 1, 1)
    return pixels[low:high, left:right].copy(), left - half, low - half


def _paint(page: Page, renderer: RendererBase) -> None:
    whole = (0, 0, page.width_mm, page.height_mm)
    paper = Areas(np.array([shapely.box(*whole).buffer(1)]), page.colour)
    _Painter(renderer, page, 0, 0, whole).paint([paper, *page.ink])


def picture_of(page: Page, dots_per_mm: float) -> Image.Image:
    return Image.fromarray(pixels_of(page, dots_per_mm)).convert("RGB")


def fitted_picture(page: Page, longer_side_px: int) -> Image.Image:
    return picture_of(page, longer_side_px / max(page.width_mm, page.height_mm))


def pixels_of(page: Page, dots_per_mm: float) -> np.ndarray:
    """Return the page as RGBA, shaped (rows, columns, 4)."""
    width, height = round(page.width_mm * dots_per_mm), round(page.height_mm * dots_per_mm)
    renderer = RendererAgg(width, height, dots_per_mm * 25.4)
    with matplotlib.rc_context(_SETTINGS):
        whole_dots = page._replace(width_mm=width / dots_per_mm, height_mm=height / dots_per_mm)
        _paint(whole_dots, renderer)
    return np.asarray(renderer.buffer_rgba())


def write_png(page: Page, path: FilePath, dots_per_mm: float) -> None:
    # A preview replaces only a picture that names this software.
    save_png(pixels_of(page, dots_per_mm), path, dots_per_mm, "geohex")


def write_svg(page: Page, path: FilePath, title: str) -> None:
    from matplotlib.backends.backend_svg import RendererSVG

    size_pt = page.width_mm / MM_PER_PT, page.height_mm / MM_PER_PT
    about = {"Title": title, "Creator": "geohex", "Date": None}
    with matplotlib.rc_context(_SETTINGS), path.open("w", encoding="utf-8") as file:
        renderer = RendererSVG(*size_pt, file, metadata=about)
        _paint(page, renderer)
        renderer.finalize()


def write_pdf(pages: list[Page], path: FilePath, title: str) -> None:
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

    about = {"Title": title, "Creator": "geohex", "CreationDate": None}
    with matplotlib.rc_context(_SETTINGS), path.open("wb") as file:
        pdf = PdfFile(file, metadata=about)
        for page in pages:
            width_in, height_in = page.width_mm / 25.4, page.height_mm / 25.4
            pdf.newPage(width_in, height_in)
            renderer = RendererPdf(pdf, 72, height_in, width_in)
            _paint(page, renderer)
            renderer.finalize()
        pdf.finalize()
        pdf.close()
