"""A plate as the data that the modules in `map/` draw. `map/types.js` describes it."""

from collections.abc import Container, Iterator
from typing import Any

import numpy as np
import shapely
from PIL import Image

from geohex.outputs.cartography import style as styling
from geohex.outputs.cartography.captions import credits_of, scale_of
from geohex.outputs.cartography.drawing.painting import start_widths
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.drawing.whole_map import EDGE
from geohex.outputs.cartography.legend import legend_of
from geohex.outputs.cartography.lettering import Names, courses, middles, names_of
from geohex.outputs.cartography.style import INK, TERRAIN, Paint, palette
from geohex.outputs.cartography.style.hex_styles import REALMS
from geohex.outputs.cartography.style.styles import MAP_LAYERS
from geohex.outputs.web.pages import FONT_STACK, data_url
from geohex.outputs.web.scenery import STEPS_PER_HEX, Json, Numbered, packed, scenery

_GROUND = ("hexes", "fringes")
THEME = {
    "usualHexMm": styling.USUAL_HEX_MM,
    "growth": styling.LINE_GROWTH,
    "textGrowth": styling.TEXT_GROWTH,
    "symbolGrowth": styling.SYMBOL_GROWTH,
    "numberRise": styling.NUMBER_RISE,
    "foremost": styling.FOREMOST,
    "pictorial": [TERRAIN, INK],
    "withoutBorders": REALMS,
    "lake": palette.LAKE,
    "edge": EDGE._asdict(),
    "chosen": palette.ROOF,
    "fog": palette.WALL,
    "ink": palette.FADED_INK,
    "fonts": FONT_STACK,
}


def map_data(plate: Plate, style: str, glyphs: Numbered) -> Json:
    """Return all that is drawn. It opens in the `style`."""
    chart, record = plate.chart, plate.chart.atlas.record
    styles, over = hex_styles(plate, style, glyphs), layers(plate, glyphs)
    labels = chart.layers["hexes"].table["label"].tolist()
    return {
        "title": record.title,
        "credits": f"{scale_of(record)} {credits_of(record)}",
        "size": chart.size,
        "steps": STEPS_PER_HEX,
        "hexMiles": record.hex_miles,
        "isPlan": bool(record.plan),
        "theme": THEME | {"paper": palette.WHITE if style == INK else palette.PAPER},
        "scenery": scenery(plate, glyphs),
        "mends": [],
        "shapes": {name: packed(layer.shapes) for name, layer in plate.layers.items()},
        "outline": packed(chart.outline),
        "hexes": {"labels": labels, "centres": chart.centres.round(3).tolist()},
        "style": style,
        "styles": styles,
        "layers": over,
        "legends": legends(plate, styles, over),
        "lettering": {name: letterings(plate, name) for name in plate.layers},
        "relief": _relief(*chart.relief) if chart.relief and style != INK else None,
        "glyphs": [*glyphs],
    }


def hex_styles(plate: Plate, style: str, glyphs: Numbered, skip: Container[str] = ()) -> Json:
    """Return what draws the hexes in each style that a reader may choose."""
    has_odds = plate.layers["hexes"].table["ac_chance"].notna().any()
    names = [x for x in plate.chart.hex_styles if has_odds or x == style or "chance" not in x]
    # Ink changes every layer, so a map is in ink throughout or not at all.
    return {
        name: {x: _entries(plate, x, name, glyphs) for x in _GROUND if x in plate.layers}
        for name in names
        if name not in skip and (name == INK) == (style == INK)
    }


def layers(plate: Plate, glyphs: Numbered) -> Json:
    """Return the title of each layer over the hexes, and what draws it."""
    return {
        x: {"title": MAP_LAYERS[x].title, "entries": _entries(plate, x, plate.style, glyphs)}
        for x in plate.layers
        if x not in _GROUND
    }


def legends(plate: Plate, styles: Json, over: Json) -> Json:
    """Return the legend of each style, whose rows are a layer and the label of one of its entries."""
    found = {}
    for style, ground in styles.items():
        drawn = {}
        for layer, sent in (ground | {x: over[x]["entries"] for x in over}).items():
            labels = {entry["label"] for entry in sent}
            entries = plate.chart.style_of(layer, style).entries
            drawn[layer] = [entry for entry in entries if entry.label in labels]
        legend = legend_of(drawn, style).items()
        found[style] = [[title, [[x, entry.label] for x, entry in rows]] for title, rows in legend]
    return found


def _paint(paint: Paint, glyphs: Numbered) -> Json:
    fields = {"kind": type(paint).__name__.lower(), **paint._asdict()}
    fields.pop("motifs", None)  # The scenery has them, already strewn.
    return fields | ({"glyph": glyphs[fields["glyph"]]} if "glyph" in fields else {})


def _entries(plate: Plate, layer: str, style: str, glyphs: Numbered) -> list[Json]:
    table, shapes = plate.layers[layer]
    drawn = plate.chart.style_of(layer, style).rows_drawn(table)
    widths_mm, shares = np.zeros(len(shapes)), np.ones(len(shapes))
    for entry, rows in drawn.items():
        widths_mm[rows] = entry.tapers_to_mm
    if (rows := widths_mm > 0).any():
        shares[rows] = start_widths(plate.mm(shapes[rows]), widths_mm[rows]) / widths_mm[rows]
    return [
        {
            "label": entry.label,
            "fromMm": entry.from_hex_mm,
            "paints": [_paint(paint, glyphs) for paint in entry.paints],
            "rows": np.flatnonzero(rows).tolist(),
        }
        | ({"starts": shares[rows].round(2).tolist()} if entry.tapers_to_mm else {})
        for entry, rows in drawn.items()
    ]


def letterings(plate: Plate, layer: str) -> list[Json]:
    """Return each way in which the browser itself letters a layer, with the spots for its texts."""
    return [
        names.how._asdict() | {"when": None, "layer": layer, "spots": [*_spots(names)]}
        for names in names_of(plate.styles[layer], plate.layers[layer])
        if names.how.place != "across"
    ]


def _spots(names: Names) -> Iterator[list[Any]]:
    """Yield each text, its x and y, the size of what it names, and along a line its angle."""
    if names.how.place == "along":
        for text, line in courses(names):
            along = np.arange(0.5, line.length - 0.4, 0.5)[:, None] + np.linspace(-0.4, 0.4, 5)
            spots = shapely.get_coordinates(shapely.line_interpolate_point(line, along))
            for xy in spots.reshape(-1, 5, 2) @ [1, 1j]:
                if abs(chord := xy[-1] - xy[0]) > 0.7:
                    middle, angle = xy.mean(), np.angle(chord if chord.real > 0 else -chord)
                    yield [text, *np.round([middle.real, middle.imag, line.length, angle], 2)]
    elif names.how.place != "top":
        sizes = shapely.length(names.shapes) / 2 if names.how.place == "within" else names.marks_mm
        numbers = np.column_stack([middles(names.shapes), sizes]).round(3).tolist()
        yield from ([text, *spot] for text, spot in zip(names.texts, numbers, strict=True))


def _relief(values: np.ndarray, box: tuple[float, ...]) -> Json:
    # A browser's own stretching of a small picture shows its pixels.
    times = int(np.clip((1e6 / values.size) ** 0.5, 1, 3))
    size = values.shape[1] * times, values.shape[0] * times
    picture = Image.fromarray(values).resize(size, Image.Resampling.BICUBIC)
    picture = picture.point(lambda value: value & ~3)
    picture.putpalette(palette.relief_rgba().tobytes(), "RGBA")
    return {"url": data_url(picture, "png"), "box": box}
