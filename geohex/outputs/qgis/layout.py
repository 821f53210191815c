"""The print layout: an A3 sheet with cartouche, map, graticule, rose, legend, scale and credits."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pyproj import CRS

from geohex.core.units import KM_PER_MILE
from geohex.geo.sphere import LONLAT
from geohex.model.record import Record
from geohex.outputs.cartography.captions import round_step, year_of
from geohex.outputs.cartography.legend import Legend
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.ornament_glyphs import rose
from geohex.outputs.cartography.style.styles import MAP_LAYERS, STYLES
from geohex.outputs.cartography.view import GRATICULE, Box, MapView, graticule_step
from geohex.outputs.qgis import markup
from geohex.outputs.qgis.emblems import embedded
from geohex.outputs.qgis.markup import Element, option, rgba, tag

_A3_MM = np.array([420, 297])
_MARGIN_MM, _HEAD_MM, _FOOT_MM, _LEGEND_MM = 12, 29, 16, 76
_CARTOUCHE_MM = (190, 25)


class Sheet(NamedTuple):
    """The width and height of the page and of its map, and the ground that the map shows."""

    crs: CRS
    page_mm: np.ndarray
    map_mm: np.ndarray
    metres_per_mm: float
    extent: Box


def sheet_of(view: MapView) -> Sheet:
    """Return the sheet, upright or on its side, whichever shows the map larger."""
    (low, high), sheets = np.reshape(view.bounds, (2, 2)), []
    for page_mm in (_A3_MM, _A3_MM[::-1]):
        map_mm = page_mm - 2 * _MARGIN_MM - (_LEGEND_MM, _HEAD_MM + _FOOT_MM)
        scale = float(max((high - low) / map_mm))
        extent = np.append(low + high - scale * map_mm, low + high + scale * map_mm) / 2
        sheets.append(Sheet(view.crs, page_mm, map_mm, scale, tuple(extent.tolist())))
    return min(sheets, key=lambda sheet: sheet.metres_per_mm)


def _at(left: float, top: float, *size: float) -> str:
    return f'position="{left},{top},mm" size="{size[0]},{size[1]},mm"'


def _colour(colour: str) -> str:
    return 'red="{}" green="{}" blue="{}" alpha="255"'.format(*bytes.fromhex(colour[1:]))


def _legend(legend: Legend) -> Iterator[Element]:
    # We choose the rows ourselves. After its own filtering by map content, which it does on another
    # thread, QGIS 3.44 was seen to stop reprojecting the layers.
    for heading, rows in legend.items():
        nodes = []
        for layer in dict.fromkeys(layer for layer, _ in rows):
            numbers = (str(STYLES[x].entries.index(entry)) for x, entry in rows if x == layer)
            shown = option({"legend/title-style": "hidden", "legend/node-order": ",".join(numbers)})
            node = {"id": markup.layer_id(layer), "name": MAP_LAYERS[layer].title}
            nodes.append(tag("layer-tree-layer", tag("customproperties", shown), **node))
        yield tag("layer-tree-group", *nodes, name=heading)


def layout(record: Record, sheet: Sheet, legend: Legend) -> str:
    """Return the layout. The title and the credits are the project's."""
    (width, height), (wide, tall) = sheet.map_mm, _CARTOUCHE_MM
    left, head, top = _MARGIN_MM + (width - wide) / 2, _MARGIN_MM - 4, _MARGIN_MM + _HEAD_MM
    side, foot = _MARGIN_MM + width + 8, top + height + 7
    km_per_mm, year = sheet.metres_per_mm / 1000, year_of(record)
    steps = graticule_step(km_per_mm, record.grid["origin"][0]), graticule_step(km_per_mm)
    step_miles = round_step((_LEGEND_MM - 8) / 5 * km_per_mm / KM_PER_MILE)
    return markup.filled(
        "sheet.xml",
        **dict(zip(("west", "south", "east", "north"), sheet.extent, strict=True)),
        at_page=_at(0, 0, *sheet.page_mm),
        at_map=_at(_MARGIN_MM, top, width, height),
        at_frame_1=_at(left, head, wide, tall),
        at_frame_2=_at(left + 1.2, head + 1.2, wide - 2.4, tall - 2.4),
        at_frame_3=_at(left + 2, head + 2, wide - 4, tall - 4),
        at_title=_at(left + 4, head + 2, wide - 8, tall - (9 if year else 4)),
        at_year=_at(left, head + tall - 9, wide, 6),
        at_rose=_at(side + 18, _MARGIN_MM - 6, _HEAD_MM + 4, _HEAD_MM + 4),
        at_legend=_at(side, top, _LEGEND_MM - 8, height),
        at_scale=_at(side, foot - 2, _LEGEND_MM - 8, 10),
        at_credits=_at(_MARGIN_MM, foot, width, _FOOT_MM + 4),
        paper_rgba=rgba(palette.PAPER),
        ink=_colour(palette.INK),
        ink_rgba=rgba(palette.INK),
        ink_hex=palette.INK,
        wall=_colour(palette.WALL),
        small_type=markup.text_style(7.5, palette.INK),
        is_earth=int(record.is_earth),
        graticule_rgba=rgba(GRATICULE.colour, GRATICULE.opacity),
        graticule_mm=GRATICULE.width_mm,
        degrees=markup.spatial_reference(CRS(LONLAT)),
        lon_step=steps[0],
        lat_step=steps[1],
        decimals=0 if min(steps) >= 1 else 2,
        gold=_colour(palette.GOLD),
        title_pt=min(30, 760 // max(len(record.title), 1) + 4),
        year=year,
        rose=embedded(rose()),
        turned_by="{map}" * record.is_earth,
        legend="".join(_legend(legend)),
        step_miles=step_miles,
        step_mm=step_miles * KM_PER_MILE / km_per_mm,
    )
