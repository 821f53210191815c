"""An atlas in a notebook."""

from io import BytesIO
from typing import Any

import numpy as np

from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.chart import chart_of, style_named
from geohex.outputs.cartography.drawing.ink import Page
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.style.hex_styles import TERRAIN
from geohex.outputs.cartography.view import view_of
from geohex.outputs.print.maps import single_sheet
from geohex.outputs.print.painter import picture_of
from geohex.outputs.print.sheet import fitting_hex_mm

_LONGER_SIDE_PX = 1400
_MOST_HEXES_SHOWN = 20_000


def thumbnail(atlas: Atlas) -> bytes | None:
    """Return the finished map as a PNG, unless drawing it unasked would take long."""
    if len(atlas["hexes"]) > _MOST_HEXES_SHOWN:
        return None
    page, _ = single_sheet(chart_of(atlas), TERRAIN)
    picture = picture_of(page, _LONGER_SIDE_PX / max(page.width_mm, page.height_mm))
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()


def plot(atlas: Atlas, column: str | None, style: str, ax: Any, options: dict[str, Any]) -> Any:
    """Draw on matplotlib axes, in the map's metres, and return the axes."""
    import matplotlib.pyplot as plt

    hexes, style = atlas["hexes"], style_named(style, atlas)
    if column is not None and column not in hexes:
        raise GeohexError(
            f"`column` {column}: the hexes have no such column.{did_you_mean(column, hexes.columns)}"
        )
    if ax is None:
        _, ax = plt.subplots(figsize=(10, 8))
    if column is not None:
        hexes.to_crs(view_of(atlas).crs).plot(column, ax=ax, **({"legend": True} | options))
    else:
        chart = chart_of(atlas)
        drawing = draw_map(chart, style, fitting_hex_mm(chart))
        page = Page(drawing.lettered(), drawing.width_mm, drawing.height_mm, "#ffffff")
        picture = picture_of(page, _LONGER_SIDE_PX / max(page.width_mm, page.height_mm))
        (west, north), (width, height) = chart.corner_m, np.array(chart.size) * chart.hex_m
        ax.imshow(picture, extent=(west, west + width, north - height, north), **options)
    ax.set_title(atlas.record.title, parse_math=False)
    ax.set_axis_off()
    return ax
