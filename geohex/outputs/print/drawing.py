"""The map itself: each layer in its style, at one size of hex."""

from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import Bools, Shapes
from geohex.outputs.print.chart import Chart, fill_colours
from geohex.outputs.print.ink import Areas, Ink, Lines, Shading, Stamps
from geohex.outputs.print.labels import Label, place_labels
from geohex.outputs.style import palette, vocabulary
from geohex.outputs.style.matching import rows_drawn
from geohex.outputs.style.vocabulary import Emblem, Entry, Fill, Mark, Pen

EDGE = Pen(palette.FADED_INK, 0.35)
"""The line round the whole map."""
BEHIND_TOWN_FADE = 0.5


class Drawing(NamedTuple):
    """A map with its top left at (0, 0), and the legend's entries for each layer of it."""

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
    chart: Chart, style: str, hex_mm: float, spare_mm: float = 0, emphasis: float = 1
) -> Drawing:
    """Draw the chart. Names may overhang by `spare_mm`; `emphasis` enlarges the greatest."""

    def on_page(shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, lambda xy: xy * hex_mm)

    growth, outline = growth_at(hex_mm), on_page(chart.outline)
    shapes = {name: on_page(layer.shapes) for name, layer in chart.layers.items()}
    drawn = {
        name: rows_drawn(chart.style_of(name, style), layer.table, hex_mm)
        for name, layer in chart.layers.items()
    }
    ground: list[Ink] = []
    over: list[Ink] = []
    for name, entries in drawn.items():
        is_ground, table = name in ("hexes", "fringes"), chart.layers[name].table
        # Every entry's first paint goes under any second one, so that rivers join cleanly.
        for level in range(max((len(entry.paints) for entry in entries), default=0)):
            for entry, rows in entries.items():
                match entry.paints[level : level + 1]:
                    case [Fill() as fill]:
                        colours = fill_colours(fill, table)
                        (ground if is_ground else over).extend(
                            Areas(shapes[name][rows & (colours == colour)], colour)
                            for colour in np.unique(colours[rows])
                        )
                    case [Pen() as pen] if name != "fringes":
                        over.append(Lines(shapes[name][rows], grown(pen, growth)))
                    case [Mark(glyph, size_mm)]:
                        xy = shapely.get_coordinates(shapes[name][rows])
                        over.append(Stamps(glyph, xy, size_mm * growth))
                    case [Emblem() as emblem]:
                        over += _emblems(chart, emblem, rows, hex_mm)
        if name == "hexes":
            over.append(Lines(outline, grown(EDGE, growth)))
    if chart.relief:
        values, (left, top, right, bottom) = chart.relief
        box = left * hex_mm, top * hex_mm, right * hex_mm, bottom * hex_mm
        ground.append(Shading(values, box, outline))
    glow = [Lines(outline, Pen(palette.SHADOW, mm * growth, opacity=0.035)) for mm in (5, 3.2, 1.6)]
    labels = place_labels(chart, style, hex_mm, shapes, drawn, growth, spare_mm, emphasis)
    legend = {name: [entry for entry in entries if entry.label] for name, entries in drawn.items()}
    width, height = chart.size
    return Drawing([*glow, *ground, *over], labels, legend, hex_mm, width * hex_mm, height * hex_mm)


def behind_towns(chart: Chart) -> Bools:
    """Return which hexes have a town, behind whose mark their emblem is drawn faintly."""
    return chart.layers["hexes"].table["habitation"].isin(["city", "town"]).to_numpy(bool)


def _emblems(chart: Chart, emblem: Emblem, rows: Bools, hex_mm: float) -> list[Stamps]:
    fade = 1 - np.interp(hex_mm, vocabulary.EMBLEM_FADE_MM, vocabulary.EMBLEM_OPACITIES)
    fades = np.where(behind_towns(chart), max(fade, BEHIND_TOWN_FADE), fade)
    centres, sizes = chart.emblem_places
    stamps = np.column_stack([sizes * hex_mm, fades])
    return [
        Stamps(emblem.glyph, centres[rows & (stamps == stamp).all(axis=1)] * hex_mm, *stamp)
        for stamp in np.unique(stamps[rows], axis=0)
    ]
