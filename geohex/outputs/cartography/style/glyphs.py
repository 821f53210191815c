"""Small drawings as path data.

A glyph is drawn in a box from -50 to 50 with y downwards. Paths use only the absolute commands
M, L, Q, C and Z, each written out, so they map one to one onto matplotlib's path codes.
"""

import re
from functools import partial
from typing import NamedTuple

_POINT = re.compile(r"(-?[\d.]+) (-?[\d.]+)")


class Shape(NamedTuple):
    """One path, with its fill and its round-ended line. None draws nothing."""

    path: str
    fill: str | None = None
    line: str | None = None
    width: float = 1.5


Glyph = tuple[Shape, ...]
"""Shapes from back to front."""


def placed(glyph: Glyph, *spots: tuple[float, float, float]) -> Glyph:
    """Return a copy of the glyph at each (x, y, scale). Lines keep their width."""

    def moved(x: float, y: float, scale: float, point: re.Match[str]) -> str:
        return f"{x + scale * float(point[1]):.3g} {y + scale * float(point[2]):.3g}"

    copies = ((shape, partial(moved, *spot)) for spot in spots for shape in glyph)
    return tuple(shape._replace(path=_POINT.sub(move, shape.path)) for shape, move in copies)


def circle(radius: float) -> str:
    """Return the path of a circle about the origin."""
    r, k = radius, round(0.5523 * radius, 2)
    return (
        f"M{r} 0 C{r} {k} {k} {r} 0 {r} C{-k} {r} {-r} {k} {-r} 0 "
        f"C{-r} {-k} {-k} {-r} 0 {-r} C{k} {-r} {r} {-k} {r} 0 Z"
    )


def svg_paths(glyph: Glyph) -> list[dict[str, str]]:
    """Return the attributes of each of a glyph's SVG paths."""
    return [
        {"d": s.path, "fill": s.fill or "none"}
        | ({"stroke": s.line, "stroke-width": str(s.width)} if s.line else {})
        for s in glyph
    ]


def to_svg(glyph: Glyph) -> str:
    """Return the glyph as an SVG document."""
    paths = "".join(
        "<path" + "".join(f' {name}="{value}"' for name, value in path.items()) + "/>"
        for path in svg_paths(glyph)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100" '
        'viewBox="-50 -50 100 100">'
        f'<g stroke-linecap="round" stroke-linejoin="round">{paths}</g></svg>'
    )
