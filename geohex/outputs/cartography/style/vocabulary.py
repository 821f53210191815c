"""The words in which a style is written down.

Sizes are millimetres on the page when a hex is `USUAL_HEX_MM` across the flats. Whether a thing is
drawn depends only on how large the hexes are on the page, so one style serves every size of hex.
"""

from math import cos, radians
from typing import Literal, NamedTuple

from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.glyphs import Glyph

USUAL_HEX_MM = 15
GROWTH = 0.55
GROWTH_LIMITS = (0.45, 2.5)
"""Lines and marks are scaled by (hex size / USUAL_HEX_MM) ** GROWTH, within these limits."""
TEXT_GROWTH = 0.3
TEXT_GROWTH_LIMITS = (0.78, 1.55)
EMBLEM_HEXES = 1.1
"""The width of an emblem's box, in hexes."""
SYMBOL_GROWTH = 0.4
"""On hexes larger than the usual, the land's symbols grow only by this power, and multiply."""
RISE_FT, RISE_SCALES = (500, 3_000, 6_000, 11_000), (0.55, 0.72, 0.92, 1.2)
"""A mountain's size, by its hex's greatest height less two thirds of its least."""
DEEP_NUMBER = r"^.+-([0-9]{2}-[0-9]{2}-[0-9]{2})$", r"…\1"
"""A subhex of a subhex has a label too long for it. This pattern and replacement keep the end."""
NUMBER_RISE = 0.395
"""How far above its centre a hex's number stands, in hexes."""

FONTS = ("Palatino Linotype", "Palatino", "Georgia", "Liberation Serif", "DejaVu Serif")
"""The first that is installed is used."""


class Condition(NamedTuple):
    """A test of one column. NULL passes only `is_not`, `lacks` and `below`.

    `is`, `is_not`: the value is one of `values`, or none of them.
    `has`, `lacks`: the comma-separated list holds one of `values`, or none of them.
    `from`, `below`: the number is at least `values[0]`, or less.
    `known`: there is a value.
    """

    column: str
    test: Literal["is", "is_not", "has", "lacks", "from", "below", "known"]
    values: tuple[str | float, ...]


When = tuple[Condition, ...]
"""Conditions that must all hold."""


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


AT_SOURCE = 0.35
"""How wide the narrowest line that tapers starts, as a share of its width."""
WATERLINES = {
    mm: Pen(palette.WATERLINE, 0.13, opacity=opacity)
    for mm, opacity in ((0.9, 0.75), (2, 0.55), (3.5, 0.35))
}
"""The lines that echo a coast, by how far out to sea they are."""
BORDER_MM, BORDER_OPACITY = (1.4, 3), 0.55
"""Inside its frontiers a realm is tinted in bands of these widths, one over the other."""
VEIL = 0.36
"""The opacity of the paper that is laid over all that is beyond the hexes."""

GRATICULE = Pen(palette.WATER_INK, 0.13, opacity=0.5)
_GRATICULE_APART_MM = 55
_GRATICULE_STEPS_DEG = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30)


def graticule_step(degrees_per_mm: float, latitude: float = 0) -> float:
    """Return the degrees between parallels or, at a latitude, between meridians."""
    least = _GRATICULE_APART_MM * degrees_per_mm / max(cos(radians(latitude)), 0.1)
    return next((step for step in _GRATICULE_STEPS_DEG if step >= least), _GRATICULE_STEPS_DEG[-1])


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
    """The look of a kind of land: its `motifs` strewn about or one `glyph`.

    Legends show the glyph, as does QGIS where the land has no crests.
    """

    glyph: Glyph
    motifs: tuple[Motif, ...]


Paint = Fill | Pen | Mark | Emblem


class Entry(NamedTuple):
    """One line of a legend: which rows it covers, and their paints from back to front."""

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
    """Which rows are named on the map, and how. Where two collide the higher `rank` stays.

    A name `across` an area is set in spaced capitals. `with_height` adds `elev_ft` to it.
    """

    column: str
    when: When
    size_pt: float
    place: Literal["beside", "along", "within", "across", "top"]
    rank: int
    from_hex_mm: float
    colour: str = palette.INK
    face: Literal["regular", "bold", "italic"] = "regular"
    halo: bool = True
    with_height: bool = False


class Style(NamedTuple):
    """How a layer is drawn. A row is drawn by every entry that it fits, in this order."""

    entries: tuple[Entry, ...]
    lettering: tuple[Lettering, ...] = ()


def where(**columns: str | float | tuple[str, ...]) -> When:
    """Return the conditions that each column has the given value, or one of them."""
    return tuple(
        Condition(column, "is", value if isinstance(value, tuple) else (value,))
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
