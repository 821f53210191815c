"""The compass rose, and the flourish under a title."""

from cmath import rect
from math import radians

from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style.glyphs import Glyph, Shape, circle

FLOURISH = (
    Shape(
        "M-48 0 L-20 0 C-14 0 -12 -4 -8 -3 C-4 -1 -8 3 -10 1 M48 0 L20 0 C14 0 12 -4 8 -3 "
        "C4 -1 8 3 10 1",
        line=p.INK,
        width=0.5,
    ),
    Shape("M0 -3.2 L3.2 0 L0 3.2 L-3.2 0 Z", p.ROOF, p.INK, 0.4),
)


def rose(north_deg: float = 0) -> Glyph:
    """Return a rose of sixteen points whose north is turned clockwise by so much."""

    def path(*points: tuple[float, float]) -> str:
        """Join points that are given by bearing and distance."""
        spots = (rect(far, radians(north_deg + bearing - 90)) for bearing, far in points)
        return "M" + " L".join(f"{z.real:.2f} {z.imag:.2f}" for z in spots)

    def points(bearings: list[float], length: float, waist: float, dark: str) -> Glyph:
        return tuple(
            Shape(
                " ".join(f"{path((0, 0), (b + turn, waist), (b, length))} Z" for b in bearings),
                fill,
                p.INK,
                0.45,
            )
            for turn, fill in ((-45, p.WALL), (45, dark))
        )

    ticks = " ".join(path((number * 5.625, 27), (number * 5.625, 29.5)) for number in range(64))
    return (
        Shape(circle(30.5), p.PAPER, p.INK, 0.8),
        Shape(f"{circle(27)} {ticks}", line=p.INK, width=0.35),
        *points([22.5 + 45 * n for n in range(8)], 22, 4.5, p.GOLD),
        *points([45, 135, 225, 315], 29, 6, p.WATER_INK),
        *points([90, 180, 270], 39, 8, p.INK),
        *points([0], 39, 8, p.ROOF),
        Shape(circle(1.8), p.GOLD, p.INK, 0.45),
        Shape(path((-3.6, 42), (-3.1, 49), (3.6, 42), (3.1, 49)), line=p.INK, width=1.1),
    )
