"""A chart as the data that the modules in `map/` draw. `map/types.js` describes it."""

from collections.abc import Container, Hashable, Iterator
from typing import Any

import numpy as np
import shapely
from PIL import Image

from geohex.core.units import Bools, Floats, Shapes
from geohex.model.schema import LAYERS
from geohex.outputs.cartography.captions import credits_of, hex_width
from geohex.outputs.cartography.chart import JOURNEY, JOURNEY_TITLE, TRAIL, Chart
from geohex.outputs.cartography.drawing.labels import (
    courses,
    lettered_rows,
    mark_sizes_mm,
    texts_of,
)
from geohex.outputs.cartography.drawing.placing import widest_points
from geohex.outputs.cartography.drawing.tapers import start_widths
from geohex.outputs.cartography.drawing.whole_map import EDGE
from geohex.outputs.cartography.style import palette, vocabulary
from geohex.outputs.cartography.style.hex_styles import INK, REALMS, TERRAIN
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.vocabulary import (
    Emblem,
    Entry,
    Fill,
    Lettering,
    Mark,
    Paint,
    Pen,
)
from geohex.outputs.web.pages import FONT_STACK, data_url
from geohex.outputs.web.scenery import Json, scenery

STEPS_PER_HEX = 500
_GROUND = ("hexes", "fringes")


class Numbered(dict[Hashable, int]):
    """Numbers each thing when it is first asked for, so that the data holds it once."""

    def __missing__(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def map_data(chart: Chart, style: str, glyphs: Numbered) -> Json:
    """Return all that is drawn. It opens in the `style`."""
    record = chart.atlas.record
    return {
        "title": record.title,
        "credits": f"One hex is {hex_width(record)} across. {credits_of(record)}",
        "size": chart.size,
        "steps": STEPS_PER_HEX,
        "hexMiles": record.hex_miles,
        "theme": _theme(style),
        "scenery": scenery(chart, style, packed, glyphs.__getitem__),
        "mends": [],
        "shapes": {name: packed(layer.shapes) for name, layer in chart.layers.items()},
        "outline": packed(chart.outline),
        "hexes": {
            "labels": chart.layers["hexes"].table["label"].tolist(),
            "centres": chart.centres.round(3).tolist(),
        },
        "style": style,
        "styles": hex_styles(chart, style, glyphs),
        "layers": layers(chart, style, glyphs),
        "lettering": {name: [*letterings(chart, name, style)] for name in chart.layers},
        "relief": None if style == INK else _relief(chart),
        "glyphs": [*glyphs],
    }


def hex_styles(chart: Chart, style: str, glyphs: Numbered, skip: Container[str] = ()) -> Json:
    """Return what draws the hexes in each style that a reader may choose."""
    has_odds = chart.layers["hexes"].table["ac_chance"].notna().any()
    names = [name for name in chart.hex_styles if has_odds or name == style or "chance" not in name]
    # Ink changes every layer, so a map is in ink throughout or not at all.
    names = [INK] if style == INK else [name for name in names if name != INK]
    ground = [layer for layer in _GROUND if layer in chart.layers]
    return {
        name: {x: _entries(chart, x, name, glyphs) for x in ground}
        for name in names
        if name not in skip
    }


def layers(chart: Chart, style: str, glyphs: Numbered) -> Json:
    """Return the title of each layer over the hexes, and what draws it."""
    titles = {name: layer.title for name, layer in LAYERS.items()}
    titles |= {TRAIL: "The trail", JOURNEY: JOURNEY_TITLE}
    return {
        layer: {"title": titles[layer], "entries": _entries(chart, layer, style, glyphs)}
        for layer in chart.layers
        if layer not in _GROUND
    }


def _theme(style: str) -> Json:
    return {
        "usualHexMm": vocabulary.USUAL_HEX_MM,
        "growth": [vocabulary.GROWTH, *vocabulary.GROWTH_LIMITS],
        "textGrowth": [vocabulary.TEXT_GROWTH, *vocabulary.TEXT_GROWTH_LIMITS],
        "symbolGrowth": vocabulary.SYMBOL_GROWTH,
        "pictorial": [TERRAIN, INK],
        "withoutBorders": REALMS,
        "lake": palette.LAKE,
        "numberRise": vocabulary.NUMBER_RISE,
        "edge": EDGE._asdict(),
        "paper": palette.WHITE if style == INK else palette.PAPER,
        "chosen": palette.ROOF,
        "fog": palette.WALL,
        "ink": palette.FADED_INK,
        "fonts": FONT_STACK,
    }


def packed(shapes: Shapes) -> list[list[list[int]]]:
    """Return each shape's rings or lines as x, y, x, y…, each point counted from the one before."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    is_open = shapely.get_dimensions(parts) < 2
    parts, owner = np.append(rings, parts[is_open]), np.append(owner[part], owner[is_open])
    xy, line = shapely.get_coordinates(parts, return_index=True)
    whole = np.round(xy * STEPS_PER_HEX).astype(int)
    starts = np.flatnonzero(np.diff(line, prepend=-1))
    steps = np.diff(whole, axis=0, prepend=[[0, 0]])
    steps[starts] = whole[starts]
    packed: list[list[list[int]]] = [[] for _ in shapes]
    for row, run in zip(owner[line[starts]], np.split(steps, starts[1:]), strict=True):
        packed[row].append(run.ravel().tolist())
    return packed


def _paint(paint: Paint, glyphs: Numbered) -> Json:
    match paint:
        case Fill():
            return {"kind": "fill", "colour": paint.colour}
        case Pen():
            return {"kind": "pen", **paint._asdict()}
        case Mark(glyph, size_mm):
            return {"kind": "mark", "glyph": glyphs[glyph], "size_mm": size_mm}
        case Emblem(glyph, _):
            return {"kind": "emblem", "glyph": glyphs[glyph]}


def _entries(chart: Chart, layer: str, style: str, glyphs: Numbered) -> list[Json]:
    drawn = rows_drawn(chart.style_of(layer, style), chart.layers[layer].table, np.inf)
    shares = _start_shares(drawn, chart.layers[layer].shapes)
    return [
        {
            # Print leaves lakes to the hexes' legend, which has them only if one fills a hex.
            "label": entry.label or ("Lake" if layer == "lakes" else ""),
            "fromMm": entry.from_hex_mm,
            "paints": [_paint(paint, glyphs) for paint in entry.paints],
            "rows": np.flatnonzero(rows).tolist(),
        }
        | ({"starts": shares[rows].tolist()} if entry.tapers_to_mm else {})
        for entry, rows in drawn.items()
    ]


def _start_shares(drawn: dict[Entry, Bools], shapes: Shapes) -> Floats:
    """Return the share of its width at which each row's line starts."""
    widths_mm, shares = np.zeros(len(shapes)), np.ones(len(shapes))
    for entry, rows in drawn.items():
        widths_mm[rows] = entry.tapers_to_mm
    if (rows := widths_mm > 0).any():
        lines = shapely.transform(shapes[rows], lambda xy: xy * vocabulary.USUAL_HEX_MM)
        shares[rows] = start_widths(lines, widths_mm[rows]) / widths_mm[rows]
    return shares.round(2)


def letterings(chart: Chart, layer: str, style: str) -> Iterator[Json]:
    """Yield each way in which a layer is lettered, with the spots for its texts."""
    (table, shapes), layer_style = chart.layers[layer], chart.style_of(layer, style)
    sizes_mm = mark_sizes_mm(rows_drawn(layer_style, table, np.inf), len(table))
    for how in layer_style.lettering:
        if how.place != "across" and len(rows := lettered_rows(how, table)):
            texts = texts_of(how, table.iloc[rows])
            spots = [*_spots(how, texts, shapes[rows], sizes_mm[rows])]
            yield how._asdict() | {"when": None, "layer": layer, "spots": spots}


def _spots(how: Lettering, texts: list[str], shapes: Shapes, sizes_mm: Any) -> Iterator[list[Any]]:
    """Yield each text, its x and y, the size of what it names, and along a line its angle."""
    if how.place == "along":
        for text, line in courses(texts, shapes):
            for middle in np.arange(0.5, line.length - 0.4, 0.5):
                spots = shapely.line_interpolate_point(line, middle + np.linspace(-0.4, 0.4, 5))
                xy = shapely.get_coordinates(spots) @ [1, 1j]
                if abs(chord := xy[-1] - xy[0]) > 0.7:
                    angle = np.angle(chord if chord.real > 0 else -chord)
                    yield [text, *np.round([xy.mean().real, xy.mean().imag, line.length, angle], 2)]
    elif how.place != "top":
        xy = shapely.get_coordinates(widest_points(shapes) if how.place == "within" else shapes)
        sizes = shapely.length(shapes) / 2 if how.place == "within" else sizes_mm
        numbers = np.column_stack([xy, sizes]).round(3).tolist()
        yield from ([text, *spot] for text, spot in zip(texts, numbers, strict=True))


def _relief(chart: Chart) -> Json | None:
    if chart.relief is None:
        return None
    values, box = chart.relief
    # A browser's own stretching of a small picture shows its pixels.
    times = int(np.clip((1e6 / values.size) ** 0.5, 1, 3))
    size = values.shape[1] * times, values.shape[0] * times
    picture = Image.fromarray(values).resize(size, Image.Resampling.BICUBIC)
    picture = picture.point(lambda value: value & ~3)
    picture.putpalette(palette.relief_rgba().tobytes(), "RGBA")
    return {"url": data_url(picture, "png"), "box": box}
