"""The entries of a style as a rule-based QGIS renderer."""

from base64 import b64encode
from functools import cache

from geohex.outputs.qgis.expressions import all_of, growing, scale_at, scale_limit
from geohex.outputs.qgis.markup import Element, computed, option, rgba, tag, uuid
from geohex.outputs.style import palette
from geohex.outputs.style.drawing import Glyph, to_svg
from geohex.outputs.style.vocabulary import (
    EMBLEM_HEXES,
    GROWTH,
    GROWTH_LIMITS,
    Emblem,
    Entry,
    Fill,
    Mark,
    Paint,
    Pen,
)

_LEGEND_EMBLEM_MM = 8
_LARGEST_EMBLEM_MM, _EMBLEM_APART_MM, _MOST_EMBLEMS = 18, 18, 400
_OVER_ALL_LINES = 9


def _layer(
    kind: str, level: int, settings: dict[str, str], *inner: Element, **expressions: str
) -> Element:
    """Return a symbol layer. A map draws one level of all its features before the next."""
    varying = [computed("data_defined_properties", expressions)] if expressions else []
    return tag("layer", option(settings), *varying, *inner, **{"class": kind, "pass": level})


def _symbol(name: str, kind: str, *layers: Element) -> Element:
    return tag("symbol", *layers, name=name, type=kind, alpha=1, clip_to_extent=kind == "line")


@cache
def _fill(fill: Fill) -> Element:
    # A hairline of the same colour closes the seams that smoothing leaves between neighbours.
    colour = rgba(fill.colour)
    settings = {"color": colour, "outline_color": colour, "outline_width": "0"}
    if not fill.by_height:
        return _layer("SimpleFill", 0, settings)
    low_ft, high_ft = palette.UPLAND_FT
    share = f'scale_linear("elev_ft", {low_ft}, {high_ft}, 0, {palette.UPLAND_SHARE})'
    mixed = f"color_mix_rgb('{colour}', '{rgba(palette.UPLAND)}', {share})"
    return _layer("SimpleFill", 0, settings, fillColor=mixed, outlineColor=mixed)


@cache
def _line(pen: Pen, level: int, hex_miles: float) -> Element:
    settings = {
        "line_color": rgba(pen.colour, pen.opacity),
        "line_width": str(pen.width_mm),
        "joinstyle": "round",
        "capstyle": "flat" if pen.dash_mm or pen.opacity < 1 else "round",
    }
    if pen.dash_mm:
        settings |= {"use_custom_dash": "1", "customdash": ";".join(map(str, pen.dash_mm))}
    width = growing(pen.width_mm, hex_miles, GROWTH, GROWTH_LIMITS)
    return _layer("SimpleLine", level, settings, outlineWidth=width)


@cache
def embedded(glyph: Glyph) -> str:
    return "base64:" + b64encode(to_svg(glyph).encode()).decode()


def _marker(glyph: Glyph, legend_mm: float, size_on_map: str) -> Element:
    settings = {"name": embedded(glyph), "size": str(legend_mm)}
    return _layer("SvgMarker", 0, settings, size=size_on_map)


def _paint(paint: Paint, symbol: str, index: int, hex_miles: float) -> Element:
    match paint:
        case Fill():
            return _fill(paint)
        case Pen():
            return _line(paint, index + 1, hex_miles)
        case Mark(glyph, size_mm):
            return _marker(glyph, size_mm, growing(size_mm, hex_miles, GROWTH, GROWTH_LIMITS))
        case Emblem(glyph, _):
            return _emblem(glyph, f"@{symbol}@{index}", hex_miles)


@cache
def _strewing(hex_miles: float) -> tuple[str, str]:
    """Return the expressions for where a hex's emblems stand, and for their size.

    A small hex has one, which fills it. As it grows they multiply, on a sunflower's spiral.
    """
    hex_mm = f"({scale_at(hex_miles, 1)} / @map_scale)"
    count = f"clamp(1, round(({hex_mm} / {_EMBLEM_APART_MM}) ^ 2), {_MOST_EMBLEMS})"
    spot = (
        "project(@c, sqrt((@element + 0.3) / @n) * bounds_height($geometry) * 0.5, "
        "@element * 2.4 + $id)"
    )
    spiral = f"collect_geometries(array_foreach(generate_series(0, @n - 1), {spot}))"
    # A hex that 180° cuts in two has no middle.
    spots = (
        "if(num_geometries($geometry) > 1, point_on_surface($geometry), "
        f"with_variable('n', {count}, with_variable('c', centroid($geometry), "
        f"if(@n = 1, @c, {spiral}))))"
    )
    # A legend has no land_fraction, so it falls back on the fixed size.
    fitting = f'{EMBLEM_HEXES} * {hex_mm} * round("land_fraction" ^ 0.5, 1)'
    size = (
        f"min({fitting}, {_LARGEST_EMBLEM_MM}) * (0.88 + ($id + @geometry_part_num) * 7 % 5 * 0.05)"
    )
    return spots, size


def _emblem(glyph: Glyph, name: str, hex_miles: float) -> Element:
    spots, size = _strewing(hex_miles)
    inner = _symbol(name, "marker", _marker(glyph, _LEGEND_EMBLEM_MM, size))
    settings = {"SymbolType": "Marker", "geometryModifier": spots}
    return _layer("GeometryGenerator", _OVER_ALL_LINES, settings, inner)


def renderer(
    entries: tuple[Entry, ...], geometry: str, hex_miles: float, only_if: str = ""
) -> Element:
    """Return the renderer for a layer whose geometry type is as in the schema.

    Nothing is drawn unless the expression `only_if` holds.
    """
    kind = "fill" if "Polygon" in geometry else "line" if "Line" in geometry else "marker"
    rules, symbols = [], []
    for number, entry in enumerate(entries):
        name = str(number)
        limit = scale_limit(hex_miles, entry.from_hex_mm)
        rule = {"key": uuid(name), "symbol": name, "label": entry.label, **limit}
        rules.append(tag("rule", filter=all_of(entry.when), **rule))
        layers = (_paint(paint, name, i, hex_miles) for i, paint in enumerate(entry.paints))
        symbols.append(_symbol(name, kind, *layers))
    return tag(
        "renderer-v2",
        tag("rules", *rules, key=uuid("rules"), filter=only_if),
        tag("symbols", *symbols),
        type="RuleRenderer",
        symbollevels=0,
    )


def plain_line(pen: Pen) -> Element:
    """Return a line symbol that is the same at every scale."""
    settings = {"line_color": rgba(pen.colour, pen.opacity), "line_width": str(pen.width_mm)}
    return _symbol("", "line", _layer("SimpleLine", 0, settings))


def plain_fill(colour: str) -> Element:
    """Return a fill symbol of one colour."""
    return _symbol("", "fill", _fill(Fill(colour)))
