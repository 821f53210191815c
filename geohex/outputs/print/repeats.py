"""Many copies of a few glyphs in a vector file, each written once and then referred to.

Matplotlib's markers cannot interleave kinds, as a range of mountains must, and drawing them band
by band doubles the time of a whole render. So this writes through its `PdfFile` and `XMLWriter`.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from geohex.outputs.cartography.style.glyphs import Glyph, Shape, svg_paths

_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "C": Path.CURVE4}

Copy = tuple[float, float, float, int]
"""The x and y in points from the bottom left, the points to a glyph's unit, and the glyph's number."""


@cache
def glyph_path(data: str) -> Path:
    xy, codes = [], []
    for command, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", data):
        points = np.array(numbers.split() or [0, 0], float).reshape(-1, 2)
        xy.append(points)
        codes += [_CODES.get(command, Path.CLOSEPOLY)] * len(points)
    return Path(np.concatenate(xy), codes)


def repeat_in_pdf(pdf: Any, glyphs: list[Glyph], copies: Iterable[Copy]) -> None:
    """Draw on the current page of matplotlib's `PdfFile`."""

    def operators(shape: Shape) -> str:
        path, fill, line = glyph_path(shape.path), shape.fill, shape.line
        name = pdf.markerObject(
            path, IdentityTransform(), bool(fill), bool(line), shape.width, "round", "round"
        )
        colours = (
            " ".join([*(f"{part:.3f}" for part in to_rgb(colour)), operator])
            for colour, operator in ((fill, "rg"), (line, "RG"))
            if colour
        )
        return f"{' '.join(colours)} {shape.width} w {name.pdfRepr().decode()} Do"

    drawn = [" ".join(map(operators, glyph)) for glyph in glyphs]
    lines = (f"q {k:.4f} 0 0 {-k:.4f} {x:.2f} {y:.2f} cm {drawn[n]} Q\n" for x, y, k, n in copies)
    pdf.write("".join(lines).encode())


def repeat_in_svg(
    writer: Any, height_pt: float, glyphs: list[Glyph], copies: Iterable[Copy]
) -> None:
    """Write with matplotlib's `XMLWriter`."""
    outer = writer.start("g")
    writer.start("defs")
    for number, glyph in enumerate(glyphs):
        writer.start("g", id=f"symbol{number}")
        for path in svg_paths(glyph):
            writer.element("path", attrib=path | {"style": "stroke-linecap: round"})
        writer.end("g")
    writer.end("defs")
    for x, y, scale, number in copies:
        place = f"translate({x:.2f} {height_pt - y:.2f}) scale({scale:.4f})"
        writer.element("use", attrib={"xlink:href": f"#symbol{number}", "transform": place})
    writer.close(outer)
