"""The notations that the tables of history share."""

import numpy as np

_DESERTED = 1e-3


def series(text: str) -> list[tuple[int, float]]:
    """Return the years and values in "100:30;400:10"."""
    return [(int(year), float(value)) for year, value in (p.split(":") for p in text.split(";"))]


def grown_to(year: int, points: list[tuple[int, float]]) -> float:
    """Return a value that grows at a steady rate between the points, and holds beyond them."""
    years, values = np.transpose(points)
    value = float(np.exp(np.interp(year, years, np.log(np.maximum(values, _DESERTED)))))
    return value if value > _DESERTED * 1.001 else 0


def spans_hold(text: str, year: int) -> bool:
    """Tell whether a year is in "75..400;1200..1850"."""
    spans = (span.split("..") for span in text.split(";") if span)
    return any(int(first) <= year <= int(last) for first, last in spans)
