"""The ground, the symbols and the spaced names of the printed map, as data for a browser.

Positions are in hexes. All is laid out once, as for hexes of the usual size.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from geohex.core.units import Ints, Shapes
from geohex.outputs.cartography.chart import Box, Chart, ChartLayer
from geohex.outputs.cartography.drawing.free_space import FreeSpace
from geohex.outputs.cartography.drawing.ground import ground
from geohex.outputs.cartography.drawing.ink import MM_PER_PT, Areas, Ink, Lines, Picture, blackened
from geohex.outputs.cartography.drawing.labels import (
    chief_towns,
    crowded_space,
    named_areas,
    spread,
    texts_of,
)
from geohex.outputs.cartography.drawing.scatter import scatter
from geohex.outputs.cartography.drawing.whole_map import borders
from geohex.outputs.cartography.style.far_styles import FAR_TOWN, FAR_TOWN_NAME
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.hex_styles import INK, TERRAIN
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.vocabulary import USUAL_HEX_MM
from geohex.outputs.cartography.surroundings import Surroundings, surroundings_of
from geohex.outputs.web.pages import data_url

Json = dict[str, Any]
Pack = Callable[[Shapes], list[list[list[int]]]]
_FAR_TOWNS_ACROSS = 14


def _in_hexes(shapes: Shapes) -> Shapes:
    return shapely.transform(shapes, lambda xy: xy / USUAL_HEX_MM)


def _strokes(inks: list[Ink], pack: Pack) -> Iterator[Json]:
    def rings(*shapes: Shapes) -> list[list[int]]:
        whole = np.concatenate(shapes)
        return [run for shape in pack(_in_hexes(whole)) for run in shape] if len(whole) else []

    for ink in inks:
        match ink:
            case Picture(image, box):
                url = data_url(image, "jpeg", quality=85)
                yield {"url": url, "box": np.divide(box, USUAL_HEX_MM).tolist()}
            case Areas(shapes, colour, holes, opacity):
                runs = rings(shapes, shapes[:0] if holes is None else holes)
                yield {"runs": runs, "fill": colour, "opacity": opacity}
            case Lines(shapes, pen):
                yield {"runs": rings(shapes), "pen": pen._asdict()}


def scenery(chart: Chart, style: str, pack: Pack, number_of: Callable[[Glyph], int]) -> Json:
    """Return `frame`, `ground`, `borders`, `symbols`, `capitals`, `numbers` and `farTowns`."""
    style, (width, height) = INK if style == INK else TERRAIN, chart.size
    left, top, right, bottom = chart.shown.bounds
    side = max(width, height, 4)
    x, y = (
        max(0.15 * side, (aspect * side - own) / 2) for aspect, own in ((2.3, width), (1.3, height))
    )
    around = surroundings_of(chart, (left - x, top - y, right + x, bottom + y))
    inks = ground(chart, around, USUAL_HEX_MM, 1, in_black=style == INK, shaded=False)
    space = _space(chart, style, around.frame)
    symbols = _symbols(chart, style, space, number_of)
    towns, points = chief_towns(around, side / _FAR_TOWNS_ACROSS)
    spots = zip(towns["name"], shapely.get_coordinates(points).round(3).tolist(), strict=True)
    return {
        "frame": around.frame,
        "ground": [*_strokes(blackened(inks) if style == INK else inks, pack)],
        "borders": [] if style == INK else [*_strokes(borders(chart, USUAL_HEX_MM, 1), pack)],
        "symbols": symbols.ravel().tolist(),
        "capitals": [
            *_capitals(chart, "realms", chart.layers.get("realms"), style, space),
            *_capitals(chart, "features", named_areas(chart, around), style, space),
        ],
        "numbers": chart.numbers.tolist() if chart.atlas.record.is_close_up else None,
        "farTowns": FAR_TOWN_NAME._asdict()
        | {
            "layer": "settlements",
            "glyph": number_of(FAR_TOWN.glyph),
            "spots": [[name, *at, FAR_TOWN.size_mm] for name, at in spots],
        },
    }


def with_new_realms(old: Json, chart: Chart, pack: Pack) -> Json:
    """Return the `borders` and `capitals` of some scenery, after its realms have changed."""
    space = _space(chart, TERRAIN, old["frame"])
    return {
        "borders": [*_strokes(borders(chart, USUAL_HEX_MM, 1), pack)],
        "capitals": [
            *_capitals(chart, "realms", chart.layers.get("realms"), TERRAIN, space),
            *(name for name in old["capitals"] if name["layer"] != "realms"),
        ],
    }


def mend(chart: Chart, rows: Ints, pack: Pack, number_of: Callable[[Glyph], int]) -> Json:
    """Return new ground and symbols for a few hexes that lie close together."""
    box = shapely.box(*shapely.total_bounds(chart.layers["hexes"].shapes[rows])).buffer(0.6)
    near = {name: shapely.intersects(box, shapes) for name, (_, shapes) in chart.layers.items()}
    left, top, right, bottom = shapely.total_bounds(chart.layers["hexes"].shapes[near["hexes"]])
    corner, (west, north) = np.array([left, top]), chart.corner_m
    layers = {
        name: ChartLayer(
            table[near[name]], shapely.transform(shapes[near[name]], lambda xy: xy - corner)
        )
        for name, (table, shapes) in chart.layers.items()
        if near[name].any()
    }
    size, corner_m = (
        (right - left, bottom - top),
        (west + left * chart.hex_m, north - top * chart.hex_m),
    )
    part = replace(chart, layers=layers, size=size, corner_m=corner_m)
    vars(part)["hex_styles"] = chart.hex_styles  # They belong to the atlas, and take a while.
    around = Surroundings((0, 0, *size), "paper")
    symbols = _symbols(part, TERRAIN, _space(part, TERRAIN, around.frame), number_of)
    symbols[:, :2] += (corner * 100).round().astype(int)
    inks = ground(part, around, USUAL_HEX_MM, 1, in_black=False, shaded=False)
    return {
        "rows": rows.tolist(),
        "corner": corner.tolist(),
        "ground": [*_strokes(inks, pack)],
        "symbols": symbols.ravel().tolist(),
    }


def _space(chart: Chart, style: str, frame: Box) -> FreeSpace:
    shapes = {
        name: shapely.transform(layer.shapes, lambda xy: xy * USUAL_HEX_MM)
        for name, layer in chart.layers.items()
    }
    drawn = {
        name: rows_drawn(chart.style_of(name, style), layer.table, USUAL_HEX_MM)
        for name, layer in chart.layers.items()
    }
    return crowded_space(chart, style, USUAL_HEX_MM, shapes, drawn, 1, frame)


def _symbols(chart: Chart, style: str, space: FreeSpace, number_of: Callable[[Glyph], int]) -> Ints:
    """Return for each symbol its x, y and size in hundredths, its glyph, and if it is tall."""
    drawn = rows_drawn(chart.style_of("hexes", style), chart.layers["hexes"].table, USUAL_HEX_MM)
    glyphs, symbols = scatter(chart, drawn, USUAL_HEX_MM, space)
    numbers = np.array([*map(number_of, glyphs)], int)[symbols["glyph"]]
    places = (symbols[["x", "y", "size_mm"]].to_numpy() * 100 / USUAL_HEX_MM).round()
    return np.column_stack([places, numbers, symbols["is_tall"]]).astype(int)


def _capitals(
    chart: Chart, layer: str, areas: ChartLayer | None, style: str, space: FreeSpace
) -> Iterator[Json]:
    for how in chart.style_of(layer, style).lettering:
        if areas is None or how.place != "across":
            continue
        # A name must be readable when all of the map is in view.
        large = how._replace(size_pt=how.size_pt * max(*chart.size, 22) / 22)
        labels = [*spread(space, chart, areas, large, USUAL_HEX_MM)]
        if layer == "realms" and not chart.is_partial:
            # One that is too crowded for that is named at the usual size.
            rest = ~np.isin(texts_of(how, areas.table), [label.text for label in labels])
            crowded = ChartLayer(areas.table[rest], areas.shapes[rest])
            labels += spread(space, chart, crowded, how, USUAL_HEX_MM)
        for label in labels:
            first, mm = label.words[0], USUAL_HEX_MM
            yield {
                "layer": layer,
                "face": first.face,
                "colour": first.colour,
                "halo": first.halo,
                "size": first.size_pt * MM_PER_PT / mm,
                "letters": [
                    [word.text, *np.round([word.x / mm, word.y / mm, -np.radians(word.degrees)], 3)]
                    for word in label.words
                ],
            }
