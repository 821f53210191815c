"""The notations that the tables of history share."""

Row = dict[str, str]
"""A line of a table, by column."""
_DESERTED = 1e-3


def series(text: str) -> list[tuple[int, float]]:
    """Return the years and values in "100:30;400:10"."""
    return [(int(year), float(value)) for year, value in (p.split(":") for p in text.split(";"))]


def grown_to(year: int, points: list[tuple[int, float]]) -> float:
    """Return a value that grows at a steady rate between the points, and holds beyond them."""
    before = max((point for point in points if point[0] <= year), default=points[0])
    after = min((point for point in points if point[0] >= year), default=points[-1])
    if before[0] >= after[0] or not (before[1] or after[1]):
        return before[1]
    first, last = max(before[1], _DESERTED), max(after[1], _DESERTED)
    return first * (last / first) ** ((year - before[0]) / (after[0] - before[0]))


def spans_hold(text: str, year: int) -> bool:
    """Tell whether a year is in "75..400;1000;1200..1850"."""
    spans = (span.split("..") for span in text.split(";") if span)
    return any(int(span[0]) <= year <= int(span[-1]) for span in spans)


def is_current(row: Row, year: int) -> bool:
    """Tell whether a year is from a row's `from` to its `to`, both included. Blank is no limit."""
    return int(row["from"] or year) <= year <= int(row["to"] or year)


def succession(text: str) -> list[tuple[float, str]]:
    """Return the years and words in "Bactra;650:Balkh". A first word with no year always held."""
    steps = (step.rpartition(":") for step in text.split(";"))
    return [(float(year or "-inf"), word) for year, _, word in steps]


def word_in(text: str, year: int) -> str:
    """Return the word of a `succession` that held in a year, or "" before the first."""
    return ["", *(word for since, word in succession(text) if since <= year)][-1]
