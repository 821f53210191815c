"""The words in which a style is written down. `styles.py` has the style of each layer.

Sizes are millimetres on the page when a hex is `USUAL_HEX_MM` across the flats. Whether a thing is
drawn depends only on how large the hexes are on the page, so one style serves every size of hex.
"""

from collections.abc import Callable
from functools import cache, reduce
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from geohex.core.units import Bools
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.glyphs import Glyph

TERRAIN, INK = "Terrain", "Ink"
"""The two pictorial styles. Any other style colours the hexes by a key."""
FONTS = ("Palatino Linotype", "Palatino", "Georgia", "Liberation Serif", "DejaVu Serif")
"""The first that is installed is used."""
USUAL_HEX_MM = 15
EMBLEM_HEXES = 1.1
"""The width of an emblem's box, in hexes."""
SYMBOL_GROWTH = 0.4
"""On hexes larger than the usual, the land's symbols grow only by this power, and multiply."""
RISE_FT, RISE_SCALES = (500, 3_000, 6_000, 11_000), (0.55, 0.72, 0.92, 1.2)
"""A mountain's size, by its hex's greatest height less two thirds of its least."""
DEEP_NUMBER = r"^.+-([0-9]{2}-[0-9]{2}-[0-9]{2})$", r"…\1"
"""A pattern and replacement that shorten the label of a subhex of a subhex to its end."""
NUMBER_RISE = 0.395
"""How far above its centre a hex's number stands, in hexes."""
AT_SOURCE = 0.35
"""How wide the narrowest line that tapers starts, as a share of its width."""
BORDER_MM, BORDER_OPACITY = (1.4, 3), 0.55
"""Inside its frontiers a realm is tinted in bands of these widths, one over the other."""
FOREMOST = 10
"""The highest rank of lettering. Such a name may cover a lesser place's mark to find room."""


class Growth(NamedTuple):
    """How a size follows that of the hexes on the page: by a power, and within limits."""

    power: float
    least: float
    most: float

    def at(self, hex_mm: float) -> float:
        return min(max((hex_mm / USUAL_HEX_MM) ** self.power, self.least), self.most)


LINE_GROWTH, TEXT_GROWTH = Growth(0.55, 0.45, 2.5), Growth(0.3, 0.78, 1.55)


class Condition(NamedTuple):
    """A test of one column. NULL passes only `null`, `is_not`, `lacks` and `below`.

    `is`, `is_not`: the value is one of `values`, or none of them.
    `has`, `lacks`: the comma-separated list holds one of `values`, or none of them.
    `from`, `below`: the number is at least `values[0]`, or less.
    `known`, `null`: there is a value, or none.
    """

    column: str
    test: Literal["is", "is_not", "has", "lacks", "from", "below", "known", "null"]
    values: tuple[str | float, ...] = ()

    def holds(self, value: object) -> bool:
        """Test one value, which is None for NULL."""
        _, test, wanted = self
        if test in ("is", "is_not"):
            return (value in wanted) == (test == "is")
        if test in ("has", "lacks"):
            return any(word in wanted for word in str(value).split(",")) == (test == "has")
        if test in ("known", "null"):
            return (value is None) == (test == "null")
        return (isinstance(value, int | float) and value >= float(wanted[0])) == (test == "from")


When = tuple[Condition, ...]
"""Conditions that must all hold."""
Face = Literal["regular", "bold", "italic"]


class Fill(NamedTuple):
    """An area's colour. If `by_height`, it turns towards `palette.UPLAND` as `elev_ft` rises."""

    colour: str
    by_height: bool = False


class Pen(NamedTuple):
    """A line, or an area's outline. `dash_mm` is the length of a dash and of a gap.

    If it `tapers`, a line swells to its width from that of the line which flows into it.
    """

    colour: str
    width_mm: float
    dash_mm: tuple[float, float] | None = None
    opacity: float = 1
    tapers: bool = False

    def grown(self, growth: float) -> "Pen":
        return self._replace(width_mm=self.width_mm * growth)


class Mark(NamedTuple):
    """A glyph on a point."""

    glyph: Glyph
    size_mm: float


class Motif(NamedTuple):
    """A small thing that is strewn over the land, as any of its `glyphs`, each standing on (0, 0).

    `spacing` is in hexes of the usual size. `cover` is the share of the places that get one. It
    keeps to `farmed` land or to `wild`, or seeks the `crests` and grows with their height.
    """

    glyphs: tuple[Glyph, ...]
    scale: float
    spacing: float
    cover: float = 1
    on: Literal["any", "farmed", "wild", "crests"] = "any"


class Emblem(NamedTuple):
    """The look of a kind of land: its `motifs` strewn about, or one `glyph`.

    Legends show the glyph, as does QGIS where the land has no crests.
    """

    glyph: Glyph
    motifs: tuple[Motif, ...]


Paint = Fill | Pen | Mark | Emblem


class Entry(NamedTuple):
    """One row of a legend: which rows of a layer it covers, and their paints from back to front.

    Every entry has a `label`, and no two in a style have the same.
    """

    label: str
    when: When
    paints: tuple[Paint, ...]
    from_hex_mm: float = 0

    @property
    def tapers_to_mm(self) -> float:
        """The width of its foremost pen, if that tapers; else 0."""
        front = self.paints[-1]
        return front.width_mm if isinstance(front, Pen) and front.tapers else 0


class Lettering(NamedTuple):
    """Which rows are lettered with a column's text or number. The higher `rank` is placed first.

    `beside`: next to a point's mark. `within`: level, in a polygon or on a point.
    `along`: by a line. `across`: in spaced capitals over a polygon. `top`: at the top of a hex.
    `with_height` adds `elev_ft` to the text.
    """

    column: str
    when: When
    size_pt: float
    place: Literal["beside", "along", "within", "across", "top"]
    rank: int
    from_hex_mm: float
    colour: str = palette.INK
    face: Face = "regular"
    halo: bool = True
    with_height: bool = False


class Style(NamedTuple):
    """How a layer is drawn. A row is drawn by every entry that it fits, in this order."""

    entries: tuple[Entry, ...]
    lettering: tuple[Lettering, ...] = ()

    @property
    def columns(self) -> set[str]:
        """The columns that its entries test."""
        return {condition.column for entry in self.entries for condition in entry.when}

    def rows_drawn(self, layer: pd.DataFrame, hex_mm: float = np.inf) -> dict[Entry, Bools]:
        """Return the entries that draw anything when a hex is `hex_mm` across, each with its rows."""
        fitting = matcher(layer)
        shown = (entry for entry in self.entries if entry.from_hex_mm <= hex_mm)
        return {entry: rows for entry in shown if (rows := fitting(entry.when)).any()}


def where(**columns: str | float | tuple[str, ...] | None) -> When:
    """Return the conditions that each column has the given value, or one of them. None is NULL."""
    return tuple(
        Condition(column, "null")
        if value is None
        else Condition(column, "is", value if isinstance(value, tuple) else (value,))
        for column, value in columns.items()
    )


def unless(column: str, *values: str | float) -> When:
    """Return the condition that a column has none of these values."""
    return (Condition(column, "is_not", values),)


def between(column: str, low: float | None, high: float | None) -> When:
    """Return the conditions that `low` <= the column < `high`. None is no limit."""
    least = () if low is None else (Condition(column, "from", (low,)),)
    return least + (() if high is None else (Condition(column, "below", (high,)),))


def listing(column: str, *words: str, but_not: tuple[str, ...] = ()) -> When:
    """Return the conditions that a list holds one of `words`, if any, and none of `but_not`."""
    wanted = (Condition(column, "has", words),) if words else ()
    return wanted + ((Condition(column, "lacks", but_not),) if but_not else ())


def matcher(layer: pd.DataFrame) -> Callable[[When], Bools]:
    """Return a function that finds the rows that meet conditions. A missing column is all NULL."""

    @cache
    def distinct(column: str) -> tuple[np.ndarray, list[object]]:
        if column not in layer:
            return np.zeros(len(layer), dtype=int), [None]
        codes, values = pd.factorize(layer[column])
        return codes, [*values.tolist(), None]  # The code of NULL is -1.

    @cache
    def fits(condition: Condition) -> Bools:
        column, test, wanted = condition
        if test in ("from", "below") and column in layer and layer[column].dtype.kind in "iuf":
            reaches = layer[column].to_numpy(float, na_value=np.nan) >= float(wanted[0])
            return reaches == (test == "from")
        codes, values = distinct(column)
        return np.array([*map(condition.holds, values)])[codes]

    return lambda when: reduce(np.logical_and, map(fits, when), np.ones(len(layer), dtype=bool))
