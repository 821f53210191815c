"""The layers of a project: the atlas's own, some of them drawn a second time, and the surroundings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from pyproj import CRS

from geohex.geo.shapes import reprojected
from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.outputs.cartography.capes import styles_by_hex
from geohex.outputs.cartography.lettering import spines
from geohex.outputs.cartography.style import INK, TERRAIN, Style, unless
from geohex.outputs.cartography.style.atlas_styles import realm_tints
from geohex.outputs.cartography.style.hex_styles import GRID_STYLES
from geohex.outputs.cartography.style.recolouring import veiled
from geohex.outputs.cartography.style.styles import MAP_LAYERS, STYLES, styles_of
from geohex.outputs.cartography.view import ChartLayer
from geohex.outputs.qgis import symbols
from geohex.outputs.qgis.attachments import PICTURE
from geohex.outputs.qgis.expressions import literal
from geohex.outputs.qgis.layout import Sheet
from geohex.outputs.qgis.styles import drawing
from geohex.store.relief import RELIEF

_SMALL_AREAS_FROM_HEX_MM = 7
_MOST_SPINES = 100
_FAR = ("blank", "far_rivers", "far_sea", "far_lakes", "margin", "far_towns", "areas")
"""From back to front."""


class MapLayer(NamedTuple):
    """A layer, and what draws it in each of its styles. A raster has no styles."""

    name: str
    title: str
    source: str
    crs: CRS
    styles: Mapping[str, str]
    themes: Sequence[str] | None = None
    """Those in which it is switched on, if that is not all of them."""


def atlas_layers(
    atlas: Atlas,
    names: list[str],
    file: str,
    of_hexes: Mapping[str, Style],
    sheet: Sheet,
    spread: list[str],
) -> Iterator[MapLayer]:
    """Yield the layers that come from the file. The areas in `spread` are lettered by another."""
    crs, miles = heading_of(atlas, "hexes").crs, atlas.record.hex_miles
    table = f"./{file}|layername="
    made = {*names} & {*atlas.record.made}
    for name in names:
        styles, spine = dict(styles_of(name, of_hexes)), _spines(atlas, name, sheet)
        if name == "fringes":
            styles |= styles_by_hex(atlas, of_hexes)
        if name == "features" and spread:
            styles = {title: _without_names(style, spread) for title, style in styles.items()}
        drawn = {title: drawing(name, style, miles, "", spine) for title, style in styles.items()}
        themes = () if MAP_LAYERS[name].shown == "on request" else None
        yield MapLayer(name, MAP_LAYERS[name].title, table + name, crs, drawn, themes)
        if name == "hexes" and "frontiers" in made:
            drawn = {TERRAIN: symbols.tinted_borders(realm_tints(of_hexes), miles)}
            yield MapLayer("tints", "Tinted borders", f"{table}frontiers", crs, drawn, [TERRAIN])
        if name == "plans":
            drawn = {title: drawing("hexes", style, miles) for title, style in GRID_STYLES.items()}
            yield MapLayer("grid", "Grid", f"{table}hexes", crs, drawn)
        is_top_of_ground = name == ("fringes" if "fringes" in names else "hexes")
        if is_top_of_ground and "coast" in made:
            drawn = {theme: symbols.waterlines(theme, miles) for theme in (TERRAIN, INK)}
            yield MapLayer("waterlines", "Waterlines", f"{table}coast", crs, drawn)
        if is_top_of_ground and atlas.relief:
            source, in_colour = f"GPKG:./{file}:{RELIEF}", [x for x in of_hexes if x != INK]
            yield MapLayer(RELIEF, "Relief", source, CRS(atlas.relief.crs), {}, in_colour)


def _without_names(style: Style, names: list[str]) -> Style:
    """Return a style that leaves these areas out. The rest are small, and wait for a closer look."""
    lettering = [*style.lettering]
    for number, how in enumerate(lettering):
        if how.place == "across":
            when = how.when + unless(how.column, *names)
            lettering[number] = how._replace(when=when, from_hex_mm=_SMALL_AREAS_FROM_HEX_MM)
    return Style(style.entries, tuple(lettering))


def _spines(atlas: Atlas, name: str, sheet: Sheet) -> str:
    """Return an expression that finds each polygon's lettering line, unless an edit has reshaped it."""
    across = tuple(how for how in STYLES[name].lettering if how.place == "across")
    if not across or MAP_LAYERS[name].geometry == "Point":
        return ""
    table, cases = atlas[name], []
    shapes, own, flat = table.geometry.to_numpy(), table.crs.to_wkt(), sheet.crs.to_wkt()
    areas = ChartLayer(table, reprojected(shapes, own, flat))
    for row, line in spines(Style((), across), areas, sheet.metres_per_mm, _MOST_SPINES).items():
        xy = shapely.get_coordinates(reprojected(np.array([line]), flat, own))
        xy = np.unwrap(xy, period=360, axis=0).round(4) if table.crs.is_geographic else xy.round()
        is_named = f'"{across[0].column}" = {literal(table[across[0].column].tolist()[row])}'
        is_same = f"abs(area($geometry) / {shapes[row].area:.4g} - 1) < 0.2"
        line = shapely.linestrings(xy)
        cases.append(f"WHEN {is_named} AND {is_same} THEN geom_from_wkt('{line.wkt}')")
    return f"CASE {' '.join(cases)} END" if cases else ""


def far_layers(files: Mapping[str, bytes], crs: CRS, hex_miles: float) -> Iterator[MapLayer]:
    """Yield the layers that the project's own files hold, from back to front."""
    if PICTURE in files:  # Under a key, only its colours may mean anything.
        yield MapLayer("far_land", "Far land", f"attachment:{PICTURE}", crs, {}, [TERRAIN])
    for name in (name for name in _FAR if f"{name}.csv" in files):
        styles = {**styles_of(name), TERRAIN: veiled(STYLES[name])}  # QGIS lays no veil over them.
        drawn = {theme: drawing(name, x, hex_miles, "", "$geometry") for theme, x in styles.items()}
        if name == "far_sea":
            drawn = {theme: symbols.sea(x, theme, hex_miles) for theme, x in styles.items()}
        source = f"attachment:{name}.csv|geometrytype={MAP_LAYERS[name].geometry}"
        yield MapLayer(name, MAP_LAYERS[name].title, source, crs, drawn)
