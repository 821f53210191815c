"""The ground, the symbols and the spaced names of the printed map, as data for a browser.

Positions are in hexes. All is laid out once, as for hexes of the usual size.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import shapely

from geohex.core.units import Shapes
from geohex.outputs.print.chart import Chart
from geohex.outputs.print.drawing import borders
from geohex.outputs.print.ground import ground
from geohex.outputs.print.ink import MM_PER_PT, Areas, Ink, Lines, Picture, blackened
from geohex.outputs.print.labels import chief_towns, crowded_space, named_areas, spread
from geohex.outputs.print.scatter import scatter
from geohex.outputs.print.surroundings import surroundings_of
from geohex.outputs.style.drawing import Glyph
from geohex.outputs.style.hex_styles import INK, TERRAIN
from geohex.outputs.style.matching import rows_drawn
from geohex.outputs.style.styles import FAR_TOWN, FAR_TOWN_NAME
from geohex.outputs.style.vocabulary import USUAL_HEX_MM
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
    """Return `frame`, `ground`, `borders`, `symbols`, `capitals` and `farTowns`."""
    style, (width, height) = INK if style == INK else TERRAIN, chart.size
    left, top, right, bottom = chart.shown.bounds
    side = max(width, height, 4)
    x, y = (
        max(0.15 * side, (aspect * side - own) / 2) for aspect, own in ((2.3, width), (1.3, height))
    )
    around = surroundings_of(chart, (left - x, top - y, right + x, bottom + y))
    inks = ground(chart, around, USUAL_HEX_MM, 1, in_black=style == INK, shaded=False)

    shapes = {
        n: shapely.transform(layer.shapes, lambda xy: xy * USUAL_HEX_MM)
        for n, layer in chart.layers.items()
    }
    drawn = {
        n: rows_drawn(chart.style_of(n, style), layer.table, USUAL_HEX_MM)
        for n, layer in chart.layers.items()
    }
    space = crowded_space(chart, style, USUAL_HEX_MM, shapes, drawn, 1, around.frame)
    glyphs, symbols = scatter(chart, drawn["hexes"], USUAL_HEX_MM, space)
    numbers = np.array([*map(number_of, glyphs)], int)[symbols["glyph"]]
    places = (symbols[["x", "y", "size_mm"]].to_numpy() * 100 / USUAL_HEX_MM).round()

    capitals = []
    for name in ("realms", "features"):
        areas = named_areas(chart, around) if name == "features" else chart.layers.get(name)
        for how in chart.style_of(name, style).lettering if areas else ():
            # A name must be readable when all of the map is in view.
            large = how._replace(size_pt=how.size_pt * max(side / 22, 1))
            for label in (
                spread(space, chart, areas, large, USUAL_HEX_MM)
                if areas and how.place == "across"
                else ()
            ):
                first = label.words[0]
                letters = [
                    [
                        w.text,
                        *np.round(
                            [w.x / USUAL_HEX_MM, w.y / USUAL_HEX_MM, -np.radians(w.degrees)], 3
                        ),
                    ]
                    for w in label.words
                ]
                size = first.size_pt * MM_PER_PT / USUAL_HEX_MM
                capitals.append(
                    {
                        "layer": name,
                        "face": first.face,
                        "colour": first.colour,
                        "halo": first.halo,
                        "size": size,
                        "letters": letters,
                    }
                )

    towns, points = chief_towns(around, side / _FAR_TOWNS_ACROSS)
    spots = zip(towns["name"], shapely.get_coordinates(points).round(3).tolist(), strict=True)
    return {
        "frame": around.frame,
        "ground": [*_strokes(blackened(inks) if style == INK else inks, pack)],
        "borders": [] if style == INK else [*_strokes(borders(chart, USUAL_HEX_MM, 1), pack)],
        "symbols": np.column_stack([places, numbers, symbols["is_tall"]])
        .astype(int)
        .ravel()
        .tolist(),
        "capitals": capitals,
        "farTowns": FAR_TOWN_NAME._asdict()
        | {
            "layer": "settlements",
            "glyph": number_of(FAR_TOWN.glyph),
            "spots": [[name, *at, FAR_TOWN.size_mm] for name, at in spots],
        },
    }
