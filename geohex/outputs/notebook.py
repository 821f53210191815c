"""An atlas in a notebook."""

from io import BytesIO
from typing import Any

from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.style import TERRAIN
from geohex.outputs.cartography.style.atlas_styles import style_named
from geohex.outputs.cartography.view import view_of
from geohex.outputs.print.maps import bare_map, single_sheet
from geohex.outputs.print.painter import fitted_picture
from geohex.outputs.print.sheet import fitting_hex_mm

_LONGER_SIDE_PX = 1400
_MOST_HEXES_SHOWN = 20_000


def thumbnail(atlas: Atlas) -> bytes | None:
    """Return the finished map as a PNG, unless drawing it unasked would take long."""
    if len(atlas["hexes"]) > _MOST_HEXES_SHOWN:
        return None
    page, _ = single_sheet(chart_of(atlas), TERRAIN)
    fitted_picture(page, _LONGER_SIDE_PX).save(file := BytesIO(), "PNG")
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
        page, _ = bare_map(chart, style, fitting_hex_mm(chart), box := (0, 0, *chart.size))
        west, south, east, north = chart.in_metres(box)
        picture = fitted_picture(page, _LONGER_SIDE_PX)
        ax.imshow(picture, extent=(west, east, south, north), **options)
    ax.set_title(atlas.record.title, parse_math=False)
    ax.set_axis_off()
    return ax
