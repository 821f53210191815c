"""The ground of a map: the land's colours, blended and shaded, and the sea with its waterlines."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from PIL import Image, ImageColor, ImageOps

from geohex.core.dice import Dice
from geohex.core.units import Floats, Shapes
from geohex.geo.raster import Raster
from geohex.geo.shapes import parts_of
from geohex.outputs.cartography.chart import Box, Chart, fill_colours
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Lines, Picture
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.far_land import LEVEL_GROUND, blurred, far_land, lit
from geohex.outputs.cartography.style.far_styles import FAR_SHORE, far_river
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES, TERRAIN
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.vocabulary import VEIL, WATERLINES, Fill, Pen
from geohex.outputs.cartography.surroundings import Surroundings

_SAMPLES_PER_HEX_BEYOND = 4
_GLOW_MM = (0.4, 0.8, 1.2, 1.7, 2.2, 2.8, 3.4, 4.1)
_MOTTLE = 0.035


class Band(NamedTuple):
    """The water further out than one waterline, its colour, and that line."""

    water: Shapes
    colour: str
    line: Shapes
    pen: Pen


def _rgb(colours: np.ndarray) -> Floats:
    codes, distinct = pd.factorize(colours)
    return np.array([ImageColor.getrgb(c) for c in distinct], np.float32).reshape(-1, 3)[codes]


def _tints(table: pd.DataFrame) -> Floats:
    colours = np.full(len(table), palette.BLANK, object)
    for entry, rows in rows_drawn(HEX_STYLES[TERRAIN], table, 0).items():
        if isinstance(fill := entry.paints[0], Fill):
            colours[rows] = fill_colours(fill, table)[rows]
    return _rgb(colours)


def _resampled(values: Floats, box: Box, onto: Raster, beyond: float = 0) -> Floats:
    """Return values that cover a box, on other pixels."""
    scale = np.array(values.shape[::-1]) / np.subtract(box[2:], box[:2])
    x, y = (np.array([onto.west, -onto.north]) - box[:2]) * scale
    matrix = (scale[0] * onto.pixel, 0, x, 0, scale[1] * onto.pixel, y)
    picture = Image.fromarray(values.astype(np.float32)).transform(
        onto.values.shape[::-1],
        Image.Transform.AFFINE,
        matrix,
        Image.Resampling.BILINEAR,
        fillcolor=beyond,
    )
    return np.asarray(picture)


def _earth(chart: Chart, around: Surroundings, pixels: Raster) -> tuple[Floats, Floats]:
    """Return the colours of the Earth's land, shaped (3, rows, columns), and its relief."""
    assert around.window
    left, top, right, bottom = box = around.padded.bounds
    step = max(1 / _SAMPLES_PER_HEX_BEYOND, 2.5 * pixels.pixel)
    across, down = int((right - left) / step), int((bottom - top) / step)
    x = left + (np.arange(across) + 0.5) * (right - left) / across
    y = top + (np.arange(down) + 0.5) * (bottom - top) / down
    lon, lat = chart.to_lonlat(*np.meshgrid(x, y))
    colours, relief = far_land(around.window, lon, lat, step * chart.hex_m / 1000)
    return (
        np.array([_resampled(band, box, pixels) for band in colours]),
        _resampled(relief, box, pixels, LEVEL_GROUND),
    )


def land_picture(chart: Chart, around: Surroundings, shaded: bool) -> tuple[Image.Image, Box]:
    """Return the land's colours and the box that they cover. They run on under the sea."""
    pixels = chart.pixels(around.padded.bounds)
    hexes, capes = chart.layers["hexes"], chart.capes
    is_land = (hexes.table["surface"] == "land").to_numpy(bool)
    tints = np.vstack(
        [np.zeros((1, 3), np.float32), _tints(hexes.table)[is_land], _tints(capes.table)]
    )
    row = chart.burn(pixels, np.concatenate([hexes.shapes[is_land], capes.shapes]))
    weights, colours = (row > 0).astype(np.float32), tints.T[:, row]
    relief = np.full(row.shape, LEVEL_GROUND, np.float32)
    if chart.relief and shaded:
        relief = _resampled(*chart.relief, pixels, LEVEL_GROUND)
    under = _rgb(np.array([palette.VEGETATION["grassland"]])).reshape(3, 1, 1)
    if around.kind == "earth":
        under, beyond = _earth(chart, around, pixels)
        relief = np.where(chart.burn(pixels, chart.outline) > 0, relief, beyond)
    blurs = int(np.clip(0.03 / pixels.pixel**2, 1, 6))
    colours = (blurred(colours, blurs) + under * 0.02) / (blurred(weights, blurs) + 0.02)
    colours = lit(colours, relief)
    grain = Dice(0).uniform("mottle", np.arange(row.size)).reshape(row.shape).astype(np.float32)
    colours *= 1 + _MOTTLE * 3 * (blurred(grain, 1) - 0.5)
    picture = Image.fromarray(np.moveaxis(colours.clip(0, 255).astype(np.uint8), 0, -1))
    west, south, east, north = pixels.bounds
    return picture, (west, -north, east, -south)


def sea_bands(chart: Chart, around: Surroundings, hex_mm: float, growth: float) -> list[Band]:
    """Return the water beyond each waterline, in hexes. The lines part and fade out to sea."""
    extent = shapely.multipolygons(chart.outline) if around.kind == "paper" else around.padded
    land = np.concatenate([chart.shore_land, around.land])
    reach, tolerance = 0.0, 0.22 / hex_mm
    shore = shapely.simplify(land, tolerance)
    inland = shapely.multipolygons(chart.inland)
    bands = []
    for number, (mm, pen) in enumerate(WATERLINES.items()):
        shore = shapely.buffer(shore, mm * growth / hex_mm - reach, quad_segs=4)
        if not number:
            shore = shapely.union_all([*shore, inland])
        shore, reach = shapely.simplify(shore, tolerance / 4), mm * growth / hex_mm
        water = parts_of(np.array([shapely.difference(extent, shore)]), 2)[0]
        line = parts_of(np.array([shapely.intersection(shore.boundary or shore, extent)]), 1)[0]
        colour = palette.mixed(palette.SHALLOWS, palette.SEA, (number + 1) / len(WATERLINES))
        bands.append(Band(water, colour, line, pen))
    return bands


def ground(
    chart: Chart,
    around: Surroundings,
    hex_mm: float,
    growth: float,
    *,
    in_black: bool,
    is_keyed: bool = False,
    shaded: bool = True,
) -> list[Ink]:
    """Return the land and the sea, and the faded waters beyond the hexes.

    Unless it is `shaded`, the hexes' relief is left for the caller to lay over them.
    """

    def on_page(shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, lambda xy: xy * hex_mm)

    frame, bands = on_page(np.array([around.padded])), sea_bands(chart, around, hex_mm, growth)
    ink: list[Ink] = []
    if not in_black:
        picture, box = land_picture(chart, around, shaded)
        if is_keyed:  # Only the key's colours may mean anything.
            picture = ImageOps.colorize(picture.convert("L"), palette.SHADOW, palette.WALL)
        land = on_page(np.concatenate([chart.land, around.land]))
        ink += [
            Picture(picture, tuple(np.multiply(box, hex_mm))),
            Areas(frame, palette.SHALLOWS, land),
        ]
        ink += [Areas(on_page(band.water), band.colour) for band in bands]
    ink += [Lines(on_page(band.line), band.pen) for band in bands]
    thinner = growth * (0.55 if in_black else 1)
    for size, line in zip(around.rivers.table["size"], on_page(around.rivers.shapes), strict=True):
        pen = far_river(size)
        ink.append(Lines(np.array([line]), pen._replace(width_mm=pen.width_mm * thinner)))
    ink.append(Areas(on_page(around.lakes), palette.LAKE))
    ink.append(
        Lines(on_page(around.coast), FAR_SHORE._replace(width_mm=FAR_SHORE.width_mm * thinner))
    )
    if not in_black:
        opacity = {"earth": VEIL, "sea": VEIL / 2, "paper": 1}[around.kind]
        ink.append(Areas(frame, palette.PAPER, on_page(chart.outline), opacity))
    if not in_black and around.kind == "paper":
        for mm in _GLOW_MM:
            glow = on_page(
                shapely.buffer(
                    np.array([shapely.multipolygons(chart.outline)]), mm * growth / hex_mm
                )
            )
            ink.append(Areas(glow, palette.DUNE_INK, on_page(chart.outline), 0.035))
    return ink
