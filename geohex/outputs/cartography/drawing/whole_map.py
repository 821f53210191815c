"""The map itself: each layer of a plate in its style, as ink."""

from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image

from geohex.core.units import Shapes
from geohex.outputs.cartography.chart import Chart, frame_of
from geohex.outputs.cartography.drawing.ground import borders, ground
from geohex.outputs.cartography.drawing.ink import Ink, Lines, Picture, blackened
from geohex.outputs.cartography.drawing.labels import Label, place_labels
from geohex.outputs.cartography.drawing.painting import painted
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.drawing.scatter import scatter
from geohex.outputs.cartography.legend import Legend, legend_of
from geohex.outputs.cartography.style import INK, TERRAIN, Fill, Pen, palette
from geohex.outputs.cartography.view import Box

EDGE = Pen(palette.FADED_INK, 0.25, opacity=0.55)
"""The line round all the hexes."""
FAR_TOWNS_APART_MM = 34


class Drawing(NamedTuple):
    """A map whose hexes have their top left at (0, 0). It runs on beyond its frame."""

    ink: list[Ink]
    labels: list[Label]
    legend: Legend

    def lettered(self) -> list[Ink]:
        return [*self.ink, *(words for label in self.labels for words in label.words)]


def draw_map(chart: Chart, style: str, hex_mm: float, box: Box) -> Drawing:
    """Draw a chart and its surroundings, out to a box that is in hexes."""
    frame = frame_of(chart, box, FAR_TOWNS_APART_MM / hex_mm)
    return draw_plate(Plate(chart, style, hex_mm, frame))


def draw_plate(plate: Plate, emphasis: float = 1) -> Drawing:
    """Draw a plate. `emphasis` enlarges the greatest names."""
    chart, style, drawn = plate.chart, plate.style, plate.drawn
    labels, ink, outline = place_labels(plate, emphasis), ground(plate), plate.mm(chart.outline)
    plate.space.value_taken(1)
    for name in filter(drawn.__contains__, ("hexes", "fringes")):
        # The ground has the terrain's colours already, but for its lakes.
        fills = {
            entry: rows
            for entry, rows in drawn[name].items()
            if entry.paints[0] == Fill(palette.LAKE)
            or (style not in (TERRAIN, INK) and isinstance(entry.paints[0], Fill))
        }
        ink += painted(plate.on_page[name], fills, plate.growth)
    if style == TERRAIN:
        ink += borders(plate)
    elif style != INK and chart.relief:
        values, box = chart.relief
        ink.append(Picture(Image.fromarray(values), tuple(np.multiply(box, plate.hex_mm)), outline))
    grid = [
        Lines(_sides(plate.on_page["hexes"].shapes[rows]), pen.grown(plate.growth))
        for entry, rows in drawn["hexes"].items()
        if isinstance(pen := entry.paints[0], Pen)
    ]
    ink += grid * ("plans" not in drawn)
    ink += [Lines(outline, EDGE.grown(plate.growth))] * (style != INK)
    ink.append(scatter(plate))
    for name, entries in drawn.items():
        if name not in ("hexes", "fringes"):
            ink += painted(plate.on_page[name], entries, plate.growth)
        ink += grid * (name == "plans")  # Fields and streets would hide it.
    return Drawing(blackened(ink) if style == INK else ink, labels, legend_of(drawn, style))


def _sides(cells: Shapes) -> Shapes:
    """Return the outlines of hexes, with each side that two share only once."""
    rings = shapely.get_rings(shapely.get_parts(cells))
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    sides = np.stack([xy[:-1], xy[1:]], axis=1)[ring[:-1] == ring[1:]]
    _, first = np.unique(sides.sum(axis=1).round(2) @ [1, 1j], return_index=True)
    return shapely.linestrings(sides[first])
