"""The layers that only a project has: its surroundings, and tables that it draws a second time."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from geohex.outputs.cartography.style.black import black_pen, in_black
from geohex.outputs.cartography.style.far_styles import FAR_INK, FAR_STYLES
from geohex.outputs.cartography.style.hex_styles import INK, REALMS, TERRAIN
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.style.vocabulary import WATERLINES, Entry, Fill, Pen, Style
from geohex.outputs.qgis import symbols
from geohex.outputs.qgis.labels import labeling
from geohex.outputs.qgis.markup import Element

_WATERLINES_FROM_HEX_MM = 4.5
_FAR = {
    "far_names": ("Seas and ranges", "Polygon"),
    "far_towns": ("Far towns", "Point"),
    "far_paper": ("Margin", "Polygon"),
    "far_lakes": ("Far lakes", "Polygon"),
    "far_sea": ("Far seas", "Polygon"),
    "far_rivers": ("Far rivers", "LineString"),
    "far_blank": ("Blank land", "Polygon"),
}


class Scenery(NamedTuple):
    """What draws a layer in each theme. It is off in a theme that it has no style for."""

    name: str
    title: str
    source: str
    styles: dict[str, list[Element]]
    over: str = ""
    """The layer of the atlas that it lies just over, unless it is under them all."""
    is_lettered: bool = False


def surroundings(files: Container[str], hex_miles: float) -> Iterator[Scenery]:
    """Yield, from front to back, the layers of those CSV files that the project holds."""
    for name, (title, geometry) in _FAR.items():
        if f"{name}.csv" in files:
            style = FAR_STYLES[name]
            in_ink = FAR_INK.get(name) or in_black(style)
            styles = {
                theme: _far(name, drawn, geometry, hex_miles, theme)
                for theme, drawn in ((TERRAIN, style), (INK, in_ink))
            }
            source = f"attachment:{name}.csv|geometrytype={geometry}"
            yield Scenery(name, title, source, styles, is_lettered=bool(style.lettering))


def _far(name: str, style: Style, geometry: str, hex_miles: float, theme: str) -> list[Element]:
    if name == "far_sea":
        water, shore = style.entries[0].paints
        assert isinstance(water, Fill) and isinstance(shore, Pen)
        return [symbols.sea(water, shore, _waterlines(theme), hex_miles)]
    labels = [labeling(style.lettering, hex_miles, of_points=geometry == "Point")]
    return [symbols.renderer(style.entries, geometry, hex_miles), *labels[: len(style.lettering)]]


def _waterlines(theme: str) -> dict[float, Pen]:
    return {mm: black_pen(pen) if theme == INK else pen for mm, pen in WATERLINES.items()}


def overlays(
    layers: Container[str], file_name: str, hex_miles: float, of_hexes: dict[str, Style]
) -> Iterator[Scenery]:
    """Yield the waterlines, the realms' tints and a grid over town plans, as `layers` call for."""
    ground, table = "fringes" if "fringes" in layers else "hexes", f"./{file_name}|layername="
    if "coast" in layers:
        styles = {
            theme: [symbols.waterlines(_waterlines(theme), hex_miles, _WATERLINES_FROM_HEX_MM)]
            for theme in (TERRAIN, INK)
        }
        yield Scenery("waterlines", "Waterlines", f"{table}coast", styles, ground)
    if "frontiers" in layers:
        styles = {TERRAIN: [symbols.tinted_borders(_tints(of_hexes[REALMS]), hex_miles)]}
        yield Scenery("tints", "Tinted borders", f"{table}frontiers", styles, "hexes")
    if "plans" in layers:
        styles = {
            theme: [symbols.renderer(_grid(STYLES["hexes"][theme]), "Polygon", hex_miles)]
            for theme in (TERRAIN, INK)
        }
        yield Scenery("grid", "Grid", f"{table}hexes", styles, "plans")


def _grid(style: Style) -> tuple[Entry, ...]:
    return tuple(entry for entry in style.entries if isinstance(entry.paints[0], Pen))


def _tints(style: Style) -> dict[str, str]:
    """Return the colour that a style gives each realm."""
    return {
        str(name): entry.paints[0].colour
        for entry in style.entries
        for column, test, names in entry.when
        if (column, test) == ("realm", "is") and isinstance(entry.paints[0], Fill)
        for name in names
    }
