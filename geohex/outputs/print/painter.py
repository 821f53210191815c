"""Putting pages into files, with matplotlib's renderers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path as FilePath
from typing import Any

import matplotlib
import numpy as np
import shapely
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from PIL import Image

from geohex.core.units import Shapes
from geohex.outputs.print.chart import Box, mixed
from geohex.outputs.print.fonts import typeset
from geohex.outputs.print.ink import (
    MM_PER_PT,
    Areas,
    Group,
    Ink,
    Lines,
    Page,
    Shading,
    Stamps,
    Words,
)
from geohex.outputs.style import palette
from geohex.outputs.style.vocabulary import Pen

_SHAPES_AT_ONCE = 1000
"""Agg refuses a path that crosses too many pixels."""
_HAIRLINE_MM = 0.1
"""An outline of an area's own colour closes the seam between neighbours."""
_HALO_EM = 0.26
_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "C": Path.CURVE4}
_SETTINGS: Any = {
    "text.hinting": "no_hinting",
    "path.simplify": False,
    "path.snap": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "path",
    "svg.image_inline": True,
    "svg.hashsalt": "geohex",
}


def _path_of(shapes: Shapes) -> Path:
    parts = shapely.get_parts(shapes)
    is_area = shapely.get_dimensions(parts) == 2
    rings = shapely.get_rings(shapely.orient_polygons(parts[is_area]))
    xy, line = shapely.get_coordinates(np.concatenate([rings, parts[~is_area]]), return_index=True)
    codes = np.where(np.diff(line, prepend=-1), Path.MOVETO, Path.LINETO)
    codes[(np.diff(line, append=-1) != 0) & (line < len(rings))] = Path.CLOSEPOLY
    return Path(xy, codes)


@cache
def _glyph_path(data: str) -> Path:
    xy, codes = [], []
    for command, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", data):
        points = np.array(numbers.split() or [0, 0], float).reshape(-1, 2)
        xy.append(points)
        codes += [_CODES.get(command, Path.CLOSEPOLY)] * len(points)
    return Path(np.concatenate(xy), codes)


class _Painter:
    """Draws ink that is moved by (x, y), leaving out what lies beyond a window of the page."""

    def __init__(
        self, renderer: RendererBase, height_mm: float, x: float, y: float, window: Box
    ) -> None:
        self.renderer, self.height_mm, self.x, self.y = renderer, height_mm, x, y
        self.window = window
        self.dots = float(np.asarray(renderer.points_to_pixels(1 / MM_PER_PT)))
        self.to_dots = Affine2D().translate(x, y - height_mm).scale(self.dots, -self.dots)
        self.view = np.subtract(window, (x, y, x, y))
        self.clip = Bbox(np.sort(self.to_dots.transform(self.view.reshape(2, 2)), axis=0))

    def paint(self, inks: list[Ink]) -> None:
        for ink in inks:
            match ink:
                case Group(inner, x, y, window):
                    place = self.x + x, self.y + y, window or self.window
                    _Painter(self.renderer, self.height_mm, *place).paint(inner)
                case Areas(shapes, colour):
                    self._shapes(shapes, Pen(colour, _HAIRLINE_MM), to_rgba(colour))
                case Lines(shapes, pen):
                    self._shapes(shapes, pen, None)
                case Stamps():
                    self._stamps(ink)
                case Shading():
                    self._shading(ink)
                case Words():
                    self._words(ink)

    @contextmanager
    def _pen(self, pen: Pen) -> Iterator[GraphicsContextBase]:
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
            line, fill = (
                colour and mixed(colour, palette.BLANK, stamps.fade)
                for colour in (shape.line, shape.fill)
            )
            pen = Pen(line, shape.width * unit_mm) if line else Pen(palette.INK, 0)
            with self._pen(pen) as context:
                path, face = _glyph_path(shape.path), to_rgba(fill) if fill else None
                self.renderer.draw_markers(context, path, scale, Path(xy), self.to_dots, face)

    def _shading(self, shading: Shading) -> None:
        corner, end = np.reshape(shading.box, (2, 2))
        low, high = np.maximum(corner, self.view[:2]), np.minimum(end, self.view[2:])
        if (high - low < 1).any():
            return
        samples_per_mm = np.array(shading.values.shape[::-1]) / (end - corner)
        # A vector file stretches the picture itself, but some viewers show its pixels as squares.
        stretches = self.renderer.option_scale_image()
        per_mm = np.minimum(samples_per_mm * 3, 3) if stretches else self.dots
        width, height = np.ceil((high - low) * per_mm).astype(int).tolist()
        crop = np.minimum(
            (np.array([low, high]) - corner) * samples_per_mm, shading.values.shape[::-1]
        )
        grey = Image.fromarray(shading.values).resize(
            (width, height), Image.Resampling.BICUBIC, tuple(crop.ravel().tolist())
        )
        grey = grey.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        grey.putpalette(palette.relief_rgba().tobytes(), "RGBA")
        x, y = self.to_dots.transform((low[0], high[1]))
        with self._pen(Pen(palette.INK, 0)) as context:
            context.set_clip_path(TransformedPath(_path_of(shading.inside), self.to_dots))
            rgba = np.array(grey.convert("RGBA"))
            if stretches:
                stretch = Affine2D().scale(*(high - low) * self.dots)
                self.renderer.draw_image(context, x, y, rgba, stretch)
            else:
                self.renderer.draw_image(context, round(x), round(y), rgba)

    def _words(self, words: Words) -> None:
        start, size_mm = np.array([words.x, words.y]), words.size_pt * MM_PER_PT
        if not self._seen(start, start, size_mm * (len(words.text) + 1)):
            return
        text, font = typeset(words.text, words.size_pt, words.face)
        x, y = self.to_dots.transform(start)
        if words.halo:
            xy, codes = text_to_path.get_text_path(font, text)
            scale = size_mm * self.dots / text_to_path.FONT_SCALE
            place = Affine2D().scale(scale).rotate_deg(words.degrees).translate(x, y)
            with self._pen(Pen(palette.PAPER, _HALO_EM * size_mm, opacity=0.88)) as context:
                self.renderer.draw_path(context, Path(np.reshape(xy, (-1, 2)), codes), place)
        if self.renderer.flipy():
            y = self.renderer.get_canvas_width_height()[1] - y
        with self._pen(Pen(words.colour, 0)) as context:
            self.renderer.draw_text(context, x, y, text, font, words.degrees)


def _paint(page: Page, renderer: RendererBase) -> None:
    whole = (0, 0, page.width_mm, page.height_mm)
    paper = Areas(np.array([shapely.box(*whole).buffer(1)]), page.colour)
    _Painter(renderer, page.height_mm, 0, 0, whole).paint([paper, *page.ink])


def picture_of(page: Page, dots_per_mm: float) -> Image.Image:
    """Return the page as pixels."""
    width, height = round(page.width_mm * dots_per_mm), round(page.height_mm * dots_per_mm)
    renderer = RendererAgg(width, height, dots_per_mm * 25.4)
    with matplotlib.rc_context(_SETTINGS):
        whole_dots = page._replace(width_mm=width / dots_per_mm, height_mm=height / dots_per_mm)
        _paint(whole_dots, renderer)
    return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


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
