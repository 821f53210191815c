"""The map itself: each layer in its style, at one size of hex."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import Bools, Shapes
from geohex.geo.shapes import mended, parts_of
from geohex.outputs.cartography.chart import Box, Chart, fill_colours, sides_of
from geohex.outputs.cartography.drawing.ground import ground
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Lines, Shading, Stamps, blackened
from geohex.outputs.cartography.drawing.labels import crowded_space, place_labels, towns_beyond
from geohex.outputs.cartography.drawing.placing import Label
from geohex.outputs.cartography.drawing.scatter import scatter
from geohex.outputs.cartography.drawing.tapers import tapered
from geohex.outputs.cartography.style import palette, vocabulary
from geohex.outputs.cartography.style.hex_styles import INK, TERRAIN
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.tinting import tints_of
from geohex.outputs.cartography.style.vocabulary import (
    BORDER_MM,
    BORDER_OPACITY,
    Entry,
    Fill,
    Mark,
    Pen,
)
from geohex.outputs.cartography.surroundings import Surroundings, surroundings_of

EDGE = Pen(palette.FADED_INK, 0.25, opacity=0.55)
"""The line round all the hexes."""


class Drawing(NamedTuple):
    """A map whose hexes have their top left at (0, 0), and the legend's entries for each layer.

    It runs on beyond its frame, to which it must be cut.
    """

    ink: list[Ink]
    labels: list[Label]
    entries: dict[str, list[Entry]]
    hex_mm: float
    width_mm: float
    height_mm: float

    def lettered(self) -> list[Ink]:
        return [*self.ink, *(words for label in self.labels for words in label.words)]


def growth_at(hex_mm: float) -> float:
    """Return the scale of lines and marks."""
    return float(
        np.clip((hex_mm / vocabulary.USUAL_HEX_MM) ** vocabulary.GROWTH, *vocabulary.GROWTH_LIMITS)
    )


def grown(pen: Pen, growth: float) -> Pen:
    return pen._replace(width_mm=pen.width_mm * growth)


def draw_map(
    chart: Chart,
    style: str,
    hex_mm: float,
    spare_mm: float = 0,
    emphasis: float = 1,
    *,
    around: Surroundings | None = None,
    reserved: Sequence[Box] = (),
) -> Drawing:
    """Draw the chart, out to the frame of `around`, or else to `spare_mm` beyond the hexes.

    `emphasis` enlarges the greatest names, and none is put in a `reserved` box.
    """

    def on_page(shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, lambda xy: xy * hex_mm)

    (width, height), spare = chart.size, spare_mm / hex_mm
    around = around or surroundings_of(chart, (-spare, -spare, width + spare, height + spare))
    growth, outline = growth_at(hex_mm), on_page(chart.outline)
    shapes = {name: on_page(layer.shapes) for name, layer in chart.layers.items()}
    drawn = {
        name: rows_drawn(chart.style_of(name, style), layer.table, hex_mm)
        for name, layer in chart.layers.items()
    }
    space = crowded_space(chart, style, hex_mm, shapes, drawn, growth, around.frame, reserved)
    far_marks, labels = towns_beyond(space, around, hex_mm, emphasis)
    labels += place_labels(chart, style, hex_mm, shapes, drawn, growth, space, around, emphasis)
    space.value_taken(1)
    symbols = scatter(chart, drawn["hexes"], hex_mm, space)

    ink = ground(chart, around, hex_mm, growth, in_black=style == INK, is_keyed=style != TERRAIN)
    for name in ("hexes", "fringes") if style != INK else ():
        # The ground has the terrain's colours already, but for its lakes.
        entries = {
            entry: rows
            for entry, rows in drawn.get(name, {}).items()
            if style != TERRAIN or entry.paints == (Fill(palette.LAKE),)
        }
        ink += _painted(chart, name, entries, shapes, growth, (Fill,))
    if style not in (TERRAIN, INK):
        table, capes = chart.capes
        for entry, rows in rows_drawn(chart.style_of("hexes", style), table, 0).items():
            ink += [
                Areas(on_page(capes[rows]), p.colour) for p in entry.paints if isinstance(p, Fill)
            ]
    if chart.relief and style not in (TERRAIN, INK):
        values, box = chart.relief
        ink.append(Shading(values, tuple(np.multiply(box, hex_mm)), outline))
    if style == TERRAIN:
        ink += borders(chart, hex_mm, growth)
    grid = [*_painted(chart, "hexes", drawn["hexes"], shapes, growth, (Pen,))]
    if "plans" not in drawn:
        ink += grid
    if style != INK:
        ink.append(Lines(outline, grown(EDGE, growth)))
    ink.append(symbols)
    for name, entries in drawn.items():
        if name not in ("hexes", "fringes"):
            ink += _painted(chart, name, entries, shapes, growth, (Fill, Pen, Mark))
        if name == "plans":  # Fields and streets would hide it.
            ink += grid
    ink.append(far_marks)
    if style == INK:
        ink, labels = blackened(ink), [one._replace(words=blackened(one.words)) for one in labels]
    legend = {name: [entry for entry in entries if entry.label] for name, entries in drawn.items()}
    return Drawing(ink, labels, legend, hex_mm, width * hex_mm, height * hex_mm)


def _painted(
    chart: Chart,
    name: str,
    entries: dict[Entry, Bools],
    on_page: dict[str, Shapes],
    growth: float,
    kinds: tuple[type, ...],
) -> Iterator[Ink]:
    """Yield a layer's paints of these kinds."""
    # Every entry's first paint goes under any second one, so that rivers join cleanly.
    for level in range(max((len(entry.paints) for entry in entries), default=0)):
        shapes, table = on_page[name], chart.layers[name].table
        widths_mm, swelling = np.zeros(len(shapes)), dict[Pen, Bools]()
        for entry, rows in entries.items():
            match [paint for paint in entry.paints[level : level + 1] if isinstance(paint, kinds)]:
                case [Fill() as fill]:
                    colours = fill_colours(fill, table)
                    for colour in np.unique(colours[rows]):
                        yield Areas(shapes[rows & (colours == colour)], colour)
                case [Pen(tapers=True) as pen]:
                    widths_mm[rows], kind = pen.width_mm * growth, pen._replace(width_mm=0)
                    swelling[kind] = swelling.get(kind, False) | rows
                case [Pen() as pen] if pen.opacity:
                    lines = sides_of(shapes[rows]) if name == "hexes" else shapes[rows]
                    yield Lines(lines, grown(pen, growth))
                case [Mark(glyph, size_mm)]:
                    yield Stamps(glyph, shapely.get_coordinates(shapes[rows]), size_mm * growth)
        for pen, rows in swelling.items():
            yield from tapered(shapes[rows], widths_mm[rows], pen)


def borders(chart: Chart, hex_mm: float, growth: float) -> list[Ink]:
    """Return the strips of each realm's colour along its frontiers."""
    if not {"realms", "frontiers"} <= chart.layers.keys():
        return []
    tints, (realms, lands) = tints_of(chart.layers["hexes"].table, "realm"), chart.layers["realms"]
    lines = shapely.line_merge(
        shapely.multilinestrings(parts_of(chart.layers["frontiers"].shapes, 1)[0])
    )
    ink: list[Ink] = []
    for width_mm in BORDER_MM:
        strip = shapely.buffer(lines, width_mm * growth / hex_mm, quad_segs=2, cap_style="flat")
        bands = shapely.transform(
            shapely.intersection(mended(lands), strip), lambda xy: xy * hex_mm
        )
        parts, row = parts_of(bands, 2)
        colours = realms["name"].map(tints).fillna(palette.BLANK).to_numpy(object)[row]
        ink += [Areas(parts[colours == c], c, opacity=BORDER_OPACITY) for c in np.unique(colours)]
    return ink
