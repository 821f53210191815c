"""The entries of a style as a rule-based QGIS renderer."""

from functools import cache
from itertools import pairwise, product

from geohex.outputs.cartography import style as styling
from geohex.outputs.cartography.style import Emblem, Fill, Mark, Paint, Pen, Style, palette
from geohex.outputs.cartography.style.styles import WATERLINES
from geohex.outputs.qgis.emblems import embedded, strewing
from geohex.outputs.qgis.expressions import all_of, growing, literal, scale_limit
from geohex.outputs.qgis.markup import Element, computed, option, rgba, tag

_LEGEND_EMBLEM_MM = 8
_WATERLINES_FROM_HEX_MM = 4.5
_OVER_ALL_LINES = 9
_SWELLS = 4
"""In how many steps a line tapers."""
_IS_CUT = (
    "coalesce(@layer_crs = 'EPSG:4326' AND max(x_max($geometry), -x_min($geometry)) > 179.99999, "
    "false)"
)
_UNCUT_SIDES = (
    "intersection(boundary($geometry), "
    "bounds(make_line(make_point(-179.99999, -90), make_point(179.99999, 90))))"
)
_ECHO = (
    "with_variable('out', {}, with_variable('shore', simplify($geometry, @out / 6), "
    "difference(offset_curve(@shore, -@out, 3), buffer(@shore, @out * 0.9, 2))))"
)
_INNER = "@inner"
"""QGIS knows the symbol inside a symbol layer by the @ that its name starts with."""


def _layer(
    kind: str, level: int, settings: dict[str, str], *inner: Element, **expressions: str
) -> Element:
    """Return a symbol layer. A map draws one level of all its features before the next."""
    varying = [computed("data_defined_properties", **expressions)] if expressions else []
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


def _grown(mm: float, hex_miles: float) -> str:
    return growing(mm, hex_miles, styling.LINE_GROWTH)


@cache
def _line(
    pen: Pen, level: int, hex_miles: float, times: str = "", inside: bool = False, **varying: str
) -> Element:
    settings = {
        "line_color": rgba(pen.colour, pen.opacity),
        "line_width": str(pen.width_mm),
        "joinstyle": "round",
        "draw_inside_polygon": str(int(inside)),
        "capstyle": "flat" if pen.dash_mm or pen.opacity < 1 else "round",
    }
    if pen.dash_mm:
        settings |= {"use_custom_dash": "1", "customdash": ";".join(map(str, pen.dash_mm))}
    width = _grown(pen.width_mm, hex_miles) + (times and f" * {times}")
    return _layer("SimpleLine", level, settings, outlineWidth=width, **varying)


def _traced(shape: str, line: Element, level: int, units: str = "MapUnit", **when: str) -> Element:
    """Return a symbol layer that draws the lines which an expression makes of a feature."""
    settings = {"SymbolType": "Line", "geometryModifier": shape, "units": units}
    return _layer("GeometryGenerator", level, settings, _symbol(_INNER, "line", line), **when)


def _outline(pen: Pen, level: int, hex_miles: float) -> Element:
    """Where 180° cuts an area in two, the cut is not drawn."""
    whole = _line(pen, level, hex_miles, enabled=f"NOT {_IS_CUT}")
    return whole + _traced(_UNCUT_SIDES, _line(pen, 0, hex_miles), level, enabled=_IS_CUT)


def _each_run(expression: str) -> str:
    run = f"with_variable('run', geometry_n(@runs, @element), {expression})"
    return f"collect_geometries(array_foreach(generate_series(1, num_geometries(@runs)), {run}))"


_TAILS = ", ".join(
    f"line_substring(@run, @length * {(step + 1) / (_SWELLS + 1)}, length(@run))"
    for step in range(_SWELLS)
)
_SWELLING = (
    "with_variable('runs', collect_geometries(array($geometry)), "
    f"with_variable('ends', {_each_run('end_point(@run)')}, "
    + _each_run(
        "with_variable('length', if(intersects(start_point(@run), @ends), 0, length(@run)), "
        f"collect_geometries({_TAILS}))"
    )
    + "))"
)
"""Ever shorter tails of each unbroken run of lines; all of it, if one as wide flows into it."""


def _tapering(pen: Pen, level: int, hex_miles: float, start: float) -> Element:
    """Return a line that swells from the share `start` of its width."""
    step = f"((@geometry_part_num - 1) % {_SWELLS} + 1)"
    tails = _line(pen, 0, hex_miles, f"({start} + {(1 - start) / _SWELLS:.3f} * {step})")
    return _line(pen, level, hex_miles, str(start)) + _traced(_SWELLING, tails, level)


@cache
def _paint(paint: Paint, kind: str, index: int, hex_miles: float, start: float = 1) -> Element:
    match paint:
        case Fill():
            return _fill(paint)
        case Pen(tapers=True):
            return _tapering(paint, index + 1, hex_miles, start)
        case Pen():
            return (_outline if kind == "fill" else _line)(paint, index + 1, hex_miles)
        case Mark(glyph, size_mm):
            settings = {"name": embedded(glyph), "size": str(size_mm)}
            return _layer("SvgMarker", 0, settings, size=_grown(size_mm, hex_miles))
        case Emblem(glyph, _):
            spots, looks = strewing(paint, hex_miles)
            settings = {"name": embedded(glyph), "size": str(_LEGEND_EMBLEM_MM)}
            inner = _symbol(_INNER, "marker", _layer("SvgMarker", 0, settings, **looks))
            settings = {"SymbolType": "Marker", "geometryModifier": spots}
            return _layer("GeometryGenerator", _OVER_ALL_LINES, settings, inner)


def renderer(style: Style, geometry: str, hex_miles: float, only_if: str = "") -> Element:
    """Return the renderer for a layer whose geometry type is as in the schema.

    Nothing is drawn unless the expression `only_if` holds.
    """
    if not (entries := style.entries):  # The layer is still lettered.
        return tag("renderer-v2", type="nullSymbol")
    kind = "fill" if "Polygon" in geometry else "line" if "Line" in geometry else "marker"
    widths_mm = sorted({entry.tapers_to_mm for entry in entries} - {0})
    starts = {wide: round(narrow / wide, 2) for narrow, wide in pairwise(widths_mm)}
    rules, symbols = [], []
    for number, entry in enumerate(entries):
        name = str(number)
        limit = scale_limit(hex_miles, entry.from_hex_mm)
        rule = {"key": f"rule {name}", "symbol": name, "label": entry.label, **limit}
        rules.append(tag("rule", filter=all_of(entry.when), **rule))
        start = starts.get(entry.tapers_to_mm, styling.AT_SOURCE)
        layers = (_paint(paint, kind, i, hex_miles, start) for i, paint in enumerate(entry.paints))
        symbols.append(_symbol(name, kind, *layers))
    root = {"key": "rules", "filter": only_if}
    if any(how.place in ("within", "across") for how in style.lettering) and kind == "marker":
        # QGIS letters only what it draws. A clear symbol at the root draws all, with no row in a legend.
        clear = _layer("SimpleMarker", 0, {"color": "0,0,0,0", "outline_style": "no"})
        root["symbol"], symbols = "clear", [*symbols, _symbol("clear", kind, clear)]
    parts = tag("rules", *rules, **root), tag("symbols", *symbols)
    whole = tag("renderer-v2", *parts, type="RuleRenderer", symbollevels=0)
    return _merged(whole) if widths_mm else whole


def _one_symbol(kind: str, *layers: Element, **rule: object) -> Element:
    """Return a renderer that draws all alike, so that the layer's own name is its legend."""
    symbols = tag("symbols", tag("symbol", *layers, name=0, type=kind, alpha=1, clip_to_extent=1))
    if rule:
        rules = tag("rules", tag("rule", key="only", symbol=0, **rule), key="rules")
        return tag("renderer-v2", rules, symbols, type="RuleRenderer", symbollevels=0)
    return tag("renderer-v2", symbols, type="singleSymbol")


def _merged(inner: Element) -> Element:
    """Return a renderer that joins all the features in view that are drawn alike."""
    return tag("renderer-v2", inner, type="mergedFeatureRenderer")


def waterlines(theme: str, hex_miles: float) -> Element:
    """Return the renderer that echoes a coast, which has the water on its left."""
    lines = []
    for mm, pen in WATERLINES[theme].items():
        echo = _ECHO.format(_grown(mm, hex_miles))
        lines.append(_traced(echo, _line(pen, 0, hex_miles), 1, "MM"))
    rule = {"filter": "\"shore\" = 'sea'", **scale_limit(hex_miles, _WATERLINES_FROM_HEX_MM)}
    return _merged(_one_symbol("line", *lines, label="Off the seashore", **rule))


def sea(style: Style, theme: str, hex_miles: float) -> Element:
    """Return the renderer of a sea that is one shape, with waterlines.

    Each is the edge of a wide line along the shore, which a narrower one all but covers.
    """
    water, shore = style.entries[0].paints
    assert isinstance(water, Fill) and isinstance(shore, Pen)
    bands = []
    for mm, pen in reversed(WATERLINES[theme].items()):
        wide = Pen(palette.mixed(water.colour, pen.colour, pen.opacity), 2 * mm + pen.width_mm)
        narrow = Pen(water.colour, 2 * mm - pen.width_mm)
        bands += [_line(band, 0, hex_miles, inside=True) for band in (wide, narrow)]
    return _one_symbol("fill", _fill(water), *bands, _line(shore, 0, hex_miles))


def tinted_borders(tints: dict[str, str], hex_miles: float) -> Element:
    """Return the renderer of the bands along a frontier, which has its `realm` on its left."""
    opacity, bands = styling.BORDER_OPACITY, []
    pairs = ", ".join(f"{literal(name)}, '{rgba(tint, opacity)}'" for name, tint in tints.items())
    for mm, (column, side) in product(styling.BORDER_MM, (("realm", -1), ("neighbour", 1))):
        tint = f"""coalesce(map_get(map({pairs}), "{column}"), '{rgba(palette.BLANK, opacity)}')"""
        colour = f"""if("{column}" IS NULL, '0,0,0,0', {tint})"""
        pen, offset = Pen(palette.TINTS[0], mm, opacity=opacity), _grown(side * mm / 2, hex_miles)
        bands.append(_line(pen, 0, hex_miles, offset=offset, outlineColor=colour))
    return _one_symbol("line", *bands)
