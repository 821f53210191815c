"""A chart in one style and at one size, with what is still free of ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geohex.core.units import Bools, Floats
from geohex.outputs.cartography import style as styling
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.drawing.free_space import FreeSpace
from geohex.outputs.cartography.lettering import Names, middles, names_of
from geohex.outputs.cartography.style import Entry, Mark, Style
from geohex.outputs.cartography.surroundings import Surroundings
from geohex.outputs.cartography.view import Box, ChartLayer, scaled

NUMBER_WORTH, _LINE_WORTH, LARGE_MARK_WORTH = 2, 6, 60
"""What it costs a label to cover a square millimetre of each."""
MARK_RADIUS = 0.44
"""Of the ink in a mark, as a share of its size."""


def _round(xy: Floats, half_width: float, half_height: float, growth: float) -> Floats:
    half = np.array([half_width, half_height]) * growth
    return np.hstack([xy - half, xy + half])


@dataclass
class Plate:
    """No label or symbol is put in a `reserved` box, which is in millimetres."""

    chart: Chart
    style: str
    hex_mm: float
    frame: Surroundings
    reserved: Sequence[Box] = ()

    def __post_init__(self) -> None:
        self.growth = styling.LINE_GROWTH.at(self.hex_mm)
        self.text_growth = styling.TEXT_GROWTH.at(self.hex_mm)
        far = {x: self.frame.layers[x] for x in ("areas", "far_towns") if x in self.frame.layers}
        self.layers = self.chart.layers | {x: far[x] for x in far if len(far[x].shapes)}
        self.styles = {name: self.chart.style_of(name, self.style) for name in self.layers}

    def mm(self, shapes: Any) -> Any:
        """Return shapes that are in hexes in millimetres."""
        return scaled(shapes, self.hex_mm)

    @cached_property
    def on_page(self) -> dict[str, ChartLayer]:
        """The layers in millimetres."""
        return {name: x._replace(shapes=self.mm(x.shapes)) for name, x in self.layers.items()}

    @cached_property
    def drawn(self) -> dict[str, dict[Entry, Bools]]:
        """For each layer, the entries that draw anything, with their rows."""
        return {n: self.styles[n].rows_drawn(x.table, self.hex_mm) for n, x in self.layers.items()}

    def names(self, layer: str, place: str | None = None) -> Iterator[Names]:
        """Yield what is lettered of a layer, in millimetres: all of it, or what has one `place`."""
        style = self.styles[layer]
        wanted = tuple(how for how in style.lettering if place in (None, how.place))
        # A few hexes of one realm are not its shape.
        is_scrap = layer == "realms" and self.chart.atlas.record.is_partial
        if wanted and not (is_scrap and len(self.layers[layer].shapes) == 1):
            yield from names_of(Style(style.entries, wanted), self.on_page[layer], self.hex_mm)

    @cached_property
    def space(self) -> FreeSpace:
        """The page with its hex numbers, lines and marks on it."""
        space = FreeSpace(tuple(side * self.hex_mm for side in self.frame.box))
        space.take(np.reshape(self.reserved, (-1, 4)))
        if any(how.from_hex_mm <= self.hex_mm for how in self.styles["hexes"].lettering):
            tops = (
                self.chart.centres[self.chart.numbers != ""] - [0, styling.NUMBER_RISE]
            ) * self.hex_mm
            space.value_boxes(_round(tops, 2.2, 0.9, self.text_growth), NUMBER_WORTH)
        marks = []
        for name, entries in self.drawn.items():
            shapes = self.on_page[name].shapes
            if entries and shapely.get_dimensions(shapes[0]) == 1:
                space.value_lines(shapes[np.any([*entries.values()], axis=0)], _LINE_WORTH)
            for entry, rows in entries.items():
                if isinstance(mark := entry.paints[-1], Mark):
                    radius = MARK_RADIUS * mark.size_mm
                    worth = LARGE_MARK_WORTH if radius > 1 and name != "features" else _LINE_WORTH
                    boxes = _round(middles(shapes[rows]), radius, radius, self.growth)
                    marks.append((worth, boxes))
        for worth, boxes in sorted(marks, key=lambda pair: pair[0]):
            space.value_boxes(boxes, worth)
        return space
