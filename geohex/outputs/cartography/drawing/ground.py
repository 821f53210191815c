"""The ground of a map: the land's colours, blended and shaded, the sea, and the realms' tints."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import shapely
from PIL import Image, ImageOps

from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints, Shapes
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, parts_of
from geohex.outputs.cartography import style
from geohex.outputs.cartography.chart import Chart, joined
from geohex.outputs.cartography.drawing.ink import Areas, Ink, Lines, Picture
from geohex.outputs.cartography.drawing.painting import fill_colours, painted
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.far_land import blurred, far_land, lit
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.atlas_styles import realm_tints
from geohex.outputs.cartography.style.styles import SHORELINE, STYLES, WATERLINES, style_under
from geohex.outputs.cartography.surroundings import Surroundings
from geohex.outputs.cartography.view import Box, ChartLayer

_SAMPLES_PER_HEX_BEYOND = 4
_GLOW_MM = (0.4, 0.8, 1.2, 1.7, 2.2, 2.8, 3.4, 4.1)
_MOTTLE = 0.1


def _padded(frame: Surroundings) -> shapely.Polygon:
    """Return the frame, with enough to spare that no edge of a shape cut by it shows."""
    return shapely.box(*np.add(frame.box, (-1, -1, 1, 1)))


def terrain_tints(table: pd.DataFrame) -> Floats:
    """Return each row's colour in the Terrain style, shaped (3, rows)."""
    colours = np.full(len(table), palette.BLANK, object)
    for entry, rows in STYLES["hexes"].rows_drawn(table, 0).items():
        if isinstance(fill := entry.paints[0], style.Fill):
            colours[rows] = fill_colours(fill, table)[rows]
    return palette.bands_of(*colours)


def _resampled(values: Floats, box: Box, onto: Raster, beyond: float = 0) -> Floats:
    """Return values that cover a box, on other pixels."""
    scale = np.array(values.shape[::-1]) / np.subtract(box[2:], box[:2])
    x, y = (np.array([onto.west, -onto.north]) - box[:2]) * scale
    matrix = (scale[0] * onto.pixel, 0, x, 0, scale[1] * onto.pixel, y)
    how = onto.values.shape[::-1], Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(values.astype(np.float32)).transform(*how, fillcolor=beyond))


def _land_picture(chart: Chart, frame: Surroundings, shaded: bool) -> tuple[Image.Image, Box]:
    """Return the land's colours and the box that they cover. They run on under the sea."""
    pixels, level = chart.pixels(_padded(frame).bounds), palette.LEVEL_GROUND
    lands = [layer.of(surface="land") for layer in (chart.layers["hexes"], chart.fringes)]
    tints = np.hstack([np.zeros((3, 1), np.float32), *(terrain_tints(x.table) for x in lands)])
    row = chart.burn(pixels, np.concatenate([x.shapes for x in lands]))
    relief = np.full(row.shape, level, np.float32)
    if chart.relief and shaded:
        relief = _resampled(*chart.relief, pixels, level)
    under = palette.bands_of(palette.VEGETATION["grassland"])[..., None]
    west, south, east, north = pixels.bounds
    if frame.window:
        step = max(1 / _SAMPLES_PER_HEX_BEYOND, 2.5 * pixels.pixel)
        down, across = np.ceil(np.multiply(row.shape, pixels.pixel / step)).astype(int)
        box = west, -north, west + across * step, down * step - north
        west_m, _, _, north_m = chart.in_metres(box)
        coarse = Raster(np.empty((down, across)), west_m, north_m, step * chart.hex_m, chart.crs)
        colours, beyond = far_land(frame.window, coarse)
        under = np.array([_resampled(band, box, pixels) for band in colours])
        is_ours = chart.burn(pixels, chart.outline) > 0
        relief = np.where(is_ours, relief, _resampled(beyond, box, pixels, level))
    blurs = int(np.clip(0.03 / pixels.pixel**2, 1, 6))
    weights = blurred((row > 0).astype(np.float32), blurs)
    colours = lit((blurred(tints[:, row], blurs) + under * 0.02) / (weights + 0.02), relief)
    grain = Dice(0).uniform("mottle", np.arange(row.size)).reshape(row.shape).astype(np.float32)
    colours *= 1 + _MOTTLE * (blurred(grain, 1) - 0.5)
    picture = Image.fromarray(np.moveaxis(colours.clip(0, 255).astype(np.uint8), 0, -1))
    return picture, (west, -north, east, -south)


def _waterlines(plate: Plate, far_land: Shapes) -> Iterator[tuple[Areas, Lines]]:
    """Yield the water beyond each waterline, and that line. They part and fade out to sea."""
    chart, reach, tolerance = plate.chart, 0.0, 0.22 / plate.hex_mm
    extent = np.array([chart.outline[0] if plate.frame.kind == "paper" else _padded(plate.frame)])
    shore = shapely.simplify(np.concatenate([chart.dry.shore, far_land]), tolerance)
    pens = WATERLINES[style_under(WATERLINES, plate.style)]
    for number, (mm, pen) in enumerate(pens.items(), 1):
        shore = shapely.buffer(shore, mm * plate.growth / plate.hex_mm - reach, quad_segs=4)
        if number == 1:
            shore = shapely.union_all([*shore, *joined(chart.dry.whole)])
        shore, reach = shapely.simplify(shore, tolerance / 4), mm * plate.growth / plate.hex_mm
        water = parts_of(shapely.difference(extent, shore), 2)[0]
        line = parts_of(shapely.intersection(shore.boundary or shore, extent), 1)[0]
        colour = palette.mixed(palette.SHALLOWS, palette.SEA, number / len(pens))
        yield Areas(plate.mm(water), colour), Lines(plate.mm(line), pen)


def _far_waters(plate: Plate) -> tuple[Shapes, list[Ink]]:
    """Return the land beyond the hexes, and its rivers, lakes and shores."""
    frame, ink = plate.frame, list[Ink]()
    if frame.kind != "earth":
        return np.empty(0, object), ink
    beyond = shapely.difference(_padded(frame), plate.chart.outline[0])
    shapely.prepare(beyond)

    def outside(shapes: Shapes, dimension: int) -> tuple[Shapes, Ints]:
        cut, shapes = ~shapely.contains(beyond, shapes), shapes.copy()
        shapes[cut] = shapely.intersection(shapes[cut], beyond)
        return parts_of(shapes, dimension)

    growth = plate.growth * (0.55 if plate.style == style.INK else 1)
    lakes, sea = (mended(frame.layers[name].shapes) for name in ("far_lakes", "far_sea"))
    parts, rows = outside(frame.layers["far_rivers"].shapes, 1)
    rivers = ChartLayer(frame.layers["far_rivers"].table.iloc[rows], plate.mm(parts))
    ink += painted(rivers, STYLES["far_rivers"].rows_drawn(rivers.table), growth)
    ink.append(Areas(plate.mm(outside(lakes, 2)[0]), palette.LAKE))
    shores = shapely.get_parts(shapely.boundary(parts_of(np.append(lakes, sea), 2)[0]))
    ink.append(Lines(plate.mm(outside(shores, 1)[0]), SHORELINE.grown(growth)))
    return parts_of(shapely.difference([beyond], shapely.union_all(sea)), 2)[0], ink


def ground(plate: Plate, *, shaded: bool = True) -> list[Ink]:
    """Return the land and the sea, and the faded surroundings.

    Unless it is `shaded`, the hexes' relief is left for the caller to lay over them.
    """
    chart, frame, (far_land, far_waters) = plate.chart, plate.frame, _far_waters(plate)
    waters, lines = zip(*_waterlines(plate, far_land), strict=True)
    if plate.style == style.INK:
        return [*lines, *far_waters]
    picture, box = _land_picture(chart, frame, shaded)
    if plate.style != style.TERRAIN:  # Only the key's colours may mean anything.
        picture = ImageOps.colorize(picture.convert("L"), palette.SHADOW, palette.WALL)
    page, outline = plate.mm(np.array([_padded(frame)])), plate.mm(chart.outline)
    veil = {"earth": palette.VEIL, "sea": palette.VEIL / 2, "paper": 1}[frame.kind]
    glows = shapely.buffer(outline[0], np.multiply(_GLOW_MM * (veil == 1), plate.growth))
    return [
        Picture(picture, tuple(np.multiply(box, plate.hex_mm))),
        Areas(
            page,
            palette.SHALLOWS,
            plate.mm(np.concatenate([chart.dry.whole, chart.dry.shore, far_land])),
        ),
        *(*waters, *lines, *far_waters),
        Areas(page, palette.PAPER, outline, veil),
        *(Areas(glow, palette.DUNE_INK, outline, 0.035) for glow in glows[:, None]),
    ]


def borders(plate: Plate) -> Iterator[Ink]:
    """Yield the strips of each realm's colour along its frontiers."""
    if {"realms", "frontiers"} <= plate.layers.keys():
        realms, lands = plate.layers["realms"]
        tints = realms["name"].map(realm_tints(plate.chart.hex_styles)).fillna(palette.BLANK)
        sides = parts_of(plate.layers["frontiers"].shapes, 1)[0]
        lines, lands = shapely.line_merge(shapely.multilinestrings(sides)), mended(lands)
        for width_mm in style.BORDER_MM:
            strip = lines.buffer(width_mm * plate.growth / plate.hex_mm, 2, cap_style="flat")
            parts, row = parts_of(plate.mm(shapely.intersection(lands, strip)), 2)
            colours = tints.to_numpy(object)[row]
            for colour in np.unique(colours):
                yield Areas(parts[colours == colour], colour, opacity=style.BORDER_OPACITY)
