"""The ground, the symbols and the spaced names of the printed map, as data for a browser.

Positions are in hexes. All is laid out once, on a plate with hexes of the usual size.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from geohex.core.units import MM_PER_PT, Ints, Shapes
from geohex.outputs.cartography.chart import Chart, frame_of
from geohex.outputs.cartography.drawing.ground import borders, ground
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Lines, Picture, blackened
from geohex.outputs.cartography.drawing.labels import across
from geohex.outputs.cartography.drawing.plate import LARGE_MARK_WORTH, Plate
from geohex.outputs.cartography.drawing.scatter import scatter
from geohex.outputs.cartography.style import INK, TERRAIN, USUAL_HEX_MM
from geohex.outputs.cartography.surroundings import Surroundings
from geohex.outputs.web.pages import data_url

Json = dict[str, Any]
STEPS_PER_HEX = 500
_FAR_TOWNS_ACROSS = 14
_SCREEN = (2.3, 1.3)
"""The least width and height of the frame, in lengths of the map's longer side."""


class Numbered(dict[Hashable, int]):
    """Numbers each thing when it is first asked for, so that the data holds it once."""

    def __missing__(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def plate_of(chart: Chart, style: str) -> Plate:
    """Return a chart with surroundings that fill a screen. A key is painted over the Terrain."""
    side = max(*chart.size, 4)
    x, y = np.maximum(0.15 * side, (np.multiply(_SCREEN, side) - chart.size) / 2).tolist()
    box = tuple(np.add(chart.shown.bounds, (-x, -y, x, y)).tolist())
    frame = frame_of(chart, box, side / _FAR_TOWNS_ACROSS)
    return Plate(chart, INK if style == INK else TERRAIN, USUAL_HEX_MM, frame)


def packed(shapes: Shapes, hex_size: float = 1) -> list[list[list[int]]]:
    """Return each shape's rings or lines as x, y, x, y…, each point counted from the one before."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    is_open = shapely.get_dimensions(parts) < 2
    parts, owner = np.append(rings, parts[is_open]), np.append(owner[part], owner[is_open])
    xy, line = shapely.get_coordinates(parts, return_index=True)
    whole = np.round(xy * STEPS_PER_HEX / hex_size).astype(int)
    starts = np.flatnonzero(np.diff(line, prepend=-1))
    steps = np.diff(whole, axis=0, prepend=[[0, 0]])
    steps[starts] = whole[starts]
    packed: list[list[list[int]]] = [[] for _ in shapes]
    for row, run in zip(owner[line[starts]], np.split(steps, starts[1:]), strict=False):
        packed[row].append(run.ravel().tolist())
    return packed


def _strokes(inks: Iterable[Ink]) -> Iterator[Json]:
    def runs(shapes: Shapes) -> list[list[int]]:
        return [run for shape in packed(shapes, USUAL_HEX_MM) for run in shape]

    for ink in inks:
        match ink:
            case Picture(image, box):
                url = data_url(image, "jpeg", quality=85)
                yield {"url": url, "box": np.divide(box, USUAL_HEX_MM).tolist()}
            case Areas(shapes, colour, holes, opacity):
                rings = runs(shapes if holes is None else np.append(shapes, holes))
                yield {"runs": rings, "fill": colour, "opacity": opacity}
            case Lines(shapes, pen):
                yield {"runs": runs(shapes), "pen": pen._asdict()}


def scenery(plate: Plate, glyphs: Numbered) -> Json:
    """Return the `Scenery` of `map/types.js`."""
    inks, chart = ground(plate, shaded=False), plate.chart
    return {
        "frame": plate.frame.box,
        "ground": [*_strokes(blackened(inks) if plate.style == INK else inks)],
        "symbols": _symbols(plate, glyphs).ravel().tolist(),
        "numbers": chart.numbers.tolist() if chart.atlas.record.is_close_up else None,
        **lettered_areas(plate),
    }


def lettered_areas(plate: Plate, kept: Iterable[Json] = ()) -> Json:
    """Return the realms' `borders`, and the `capitals` of all layers but those that are `kept`."""
    capitals, done = [*kept], {name["layer"] for name in kept}
    for layer in (layer for layer in plate.layers if layer not in done):
        capitals += _capitals(plate, layer)
    tints = [] if plate.style == INK else [*_strokes(borders(plate))]
    return {"borders": tints, "capitals": capitals}


def mend(chart: Chart, rows: Ints, glyphs: Numbered) -> Json:
    """Return new ground and symbols for a few hexes that lie close together."""
    box = shapely.box(*shapely.total_bounds(chart.layers["hexes"].shapes[rows])).buffer(0.6)
    near = {name: x.only(shapely.intersects(box, x.shapes)) for name, x in chart.layers.items()}
    corner, end = shapely.total_bounds(near["hexes"].shapes).reshape(2, 2)
    layers = {
        name: layer._replace(shapes=shapely.transform(layer.shapes, lambda xy: xy - corner))
        for name, layer in near.items()
        if len(layer.shapes)
    }
    west, _, _, north = chart.in_metres((*corner, *end))
    part = replace(chart, layers=layers, size=tuple(end - corner), corner_m=(west, north))
    plate = Plate(part, TERRAIN, USUAL_HEX_MM, Surroundings((0, 0, *part.size), "paper", {}))
    symbols = _symbols(plate, glyphs)
    symbols[:, :2] += (corner * 100).round().astype(int)
    return {
        "rows": rows.tolist(),
        "corner": corner.tolist(),
        "ground": [*_strokes(ground(plate, shaded=False))],
        "symbols": symbols.ravel().tolist(),
    }


def _symbols(plate: Plate, glyphs: Numbered) -> Ints:
    """Return for each symbol its x, y and size in hundredths, its glyph, and if it is tall."""
    used, symbols = scatter(plate)
    numbers = np.array([glyphs[glyph] for glyph in used], int)[symbols["glyph"]]
    places = (symbols[["x", "y", "size_mm"]].to_numpy() * 100 / USUAL_HEX_MM).round()
    return np.column_stack([places, numbers, symbols["is_tall"]]).astype(int)


def _capitals(plate: Plate, layer: str) -> Iterator[Json]:
    for names in plate.names(layer, "across"):
        # A name must be readable when all of the map is in view.
        plate.space.take_all_worth(LARGE_MARK_WORTH)
        labels = [*across(plate, names.enlarged(max(*plate.chart.size, 22) / 22))]
        if layer == "realms":  # One that is too crowded for that is named at the usual size.
            is_set = np.isin(names.texts, [label.text for label in labels])
            rest = np.where(is_set, shapely.Polygon(), names.shapes)
            labels += across(plate, names._replace(shapes=rest))
        for _, words, _ in labels:
            places = np.array([(x.x, x.y) for x in words]) / USUAL_HEX_MM
            spots = np.column_stack([places, -np.radians([x.degrees for x in words])]).round(3)
            letters = [[x.text, *spot] for x, spot in zip(words, spots.tolist(), strict=True)]
            size = words[0].size_pt * MM_PER_PT / USUAL_HEX_MM
            yield words[0]._asdict() | {"layer": layer, "size": size, "letters": letters}
