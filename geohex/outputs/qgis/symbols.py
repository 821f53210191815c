"""The entries of a style as a rule-based QGIS renderer."""

from functools import cache
from itertools import pairwise

from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.vocabulary import (
    AT_SOURCE,
    BORDER_MM,
    BORDER_OPACITY,
    GROWTH,
    GROWTH_LIMITS,
    Emblem,
    Entry,
    Fill,
    Mark,
    Paint,
    Pen,
)
from geohex.outputs.qgis.emblems import embedded, strewing
from geohex.outputs.qgis.expressions import all_of, growing, literal, scale_limit
from geohex.outputs.qgis.markup import Element, computed, option, rgba, tag, uuid

_LEGEND_EMBLEM_MM = 8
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
_INNER = "@inner"
"""QGIS knows the symbol inside a symbol layer by the @ that its name starts with."""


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
def _grown(mm: float, hex_miles: float) -> str:
    return growing(mm, hex_miles, GROWTH, GROWTH_LIMITS)


@cache
def _line(
    pen: Pen,
    level: int,
    hex_miles: float,
    times: str = "",
    *,
    inside: bool = False,
    **expressions: str,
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
    return _layer("SimpleLine", level, settings, outlineWidth=width, **expressions)


def _traced(shape: str, line: Element, level: int, units: str = "MapUnit", **when: str) -> Element:
    """Return a symbol layer that draws the lines which an expression makes of a feature."""
    settings = {"SymbolType": "Line", "geometryModifier": shape, "units": units}
    return _layer("GeometryGenerator", level, settings, _symbol(_INNER, "line", line), **when)


@cache
def _outline(pen: Pen, level: int, hex_miles: float) -> Element:
    """Where 180° cuts an area in two, the cut is not drawn."""
    whole = _line(pen, level, hex_miles, enabled=f"NOT {_IS_CUT}")
    return Element(whole + _traced(_UNCUT_SIDES, _line(pen, 0, hex_miles), level, enabled=_IS_CUT))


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


@cache
def _tapering(pen: Pen, level: int, hex_miles: float, start: float) -> Element:
    """Return a line that swells from the share `start` of its width."""
    step = f"((@geometry_part_num - 1) % {_SWELLS} + 1)"
    tails = _line(pen, 0, hex_miles, f"({start} + {(1 - start) / _SWELLS:.3f} * {step})")
    return Element(_line(pen, level, hex_miles, str(start)) + _traced(_SWELLING, tails, level))


@cache
def _marker(glyph: Glyph, legend_mm: float, size_on_map: str) -> Element:
    settings = {"name": embedded(glyph), "size": str(legend_mm)}
    return _layer("SvgMarker", 0, settings, size=size_on_map)


def _paint(paint: Paint, kind: str, index: int, hex_miles: float, start: float = 1) -> Element:
    match paint:
        case Fill():
            return _fill(paint)
        case Pen(tapers=True):
            return _tapering(paint, index + 1, hex_miles, start)
        case Pen():
            return (_outline if kind == "fill" else _line)(paint, index + 1, hex_miles)
        case Mark(glyph, size_mm):
            return _marker(glyph, size_mm, _grown(size_mm, hex_miles))
        case Emblem():
            return _emblem(paint, hex_miles)


@cache
def _emblem(emblem: Emblem, hex_miles: float) -> Element:
    spots, looks = strewing(emblem, hex_miles)
    settings = {"name": embedded(emblem.glyph), "size": str(_LEGEND_EMBLEM_MM)}
    inner = _symbol(_INNER, "marker", _layer("SvgMarker", 0, settings, **looks))
    settings = {"SymbolType": "Marker", "geometryModifier": spots}
    return _layer("GeometryGenerator", _OVER_ALL_LINES, settings, inner)


def renderer(
    entries: tuple[Entry, ...], geometry: str, hex_miles: float, only_if: str = ""
) -> Element:
    """Return the renderer for a layer whose geometry type is as in the schema.

    Nothing is drawn unless the expression `only_if` holds.
    """
    kind = "fill" if "Polygon" in geometry else "line" if "Line" in geometry else "marker"
    widths_mm = sorted({entry.tapers_to_mm for entry in entries} - {0})
    starts = {wide: round(narrow / wide, 2) for narrow, wide in pairwise(widths_mm)}
    rules, symbols = [], []
    for number, entry in enumerate(entries):
        name = str(number)
        limit = scale_limit(hex_miles, entry.from_hex_mm)
        rule = {"key": uuid(name), "symbol": name, "label": entry.label, **limit}
        rules.append(tag("rule", filter=all_of(entry.when), **rule))
        start = starts.get(entry.tapers_to_mm, AT_SOURCE)
        layers = (_paint(paint, kind, i, hex_miles, start) for i, paint in enumerate(entry.paints))
        symbols.append(_symbol(name, kind, *layers))
    whole = _by_rules(rules, symbols, only_if)
    return _merged(whole) if widths_mm else whole


def _by_rules(rules: list[Element], symbols: list[Element], only_if: str = "") -> Element:
    tree = tag("rules", *rules, key=uuid("rules"), filter=only_if)
    return tag("renderer-v2", tree, tag("symbols", *symbols), type="RuleRenderer", symbollevels=0)


def _one_symbol(kind: str, *layers: Element, **rule: object) -> Element:
    symbol = tag("symbol", *layers, name=0, type=kind, alpha=1, clip_to_extent=1)
    return _by_rules([tag("rule", key=uuid("0"), symbol=0, **rule)], [symbol])


def _merged(inner: Element) -> Element:
    """Return a renderer that joins all the features in view that are drawn alike."""
    return tag("renderer-v2", inner, type="mergedFeatureRenderer")


def waterlines(pens: dict[float, Pen], hex_miles: float, from_hex_mm: float) -> Element:
    """Return the renderer that echoes a coast, which has the water on its left."""
    lines = (
        _traced(
            f"with_variable('out', {_grown(mm, hex_miles)}, "
            "with_variable('shore', simplify($geometry, @out / 6), "
            "difference(offset_curve(@shore, -@out, 3), buffer(@shore, @out * 0.9, 2))))",
            _line(pen, 0, hex_miles),
            1,
            "MM",
        )
        for mm, pen in pens.items()
        if pen.opacity
    )
    rule = {"filter": "\"shore\" = 'sea'", **scale_limit(hex_miles, from_hex_mm)}
    return _merged(_one_symbol("line", *lines, **rule))


def sea(water: Fill, shore: Pen, pens: dict[float, Pen], hex_miles: float) -> Element:
    """Return the renderer of a sea that is one shape, with waterlines.

    Each is the edge of a wide line along the shore, which a narrower one all but covers.
    """
    bands = (
        _line(Pen(colour, 2 * mm + side * pen.width_mm), 0, hex_miles, inside=True)
        for mm, pen in reversed(pens.items())
        if pen.opacity
        for colour, side in (
            (palette.mixed(water.colour, pen.colour, pen.opacity), 1),
            (water.colour, -1),
        )
    )
    return _one_symbol("fill", _fill(water), *bands, _line(shore, 0, hex_miles))


def tinted_borders(tints: dict[str, str], hex_miles: float) -> Element:
    """Return the renderer of the bands along a frontier, which has its `realm` on its left."""
    pairs = (f"{literal(name)}, '{rgba(tint, BORDER_OPACITY)}'" for name, tint in tints.items())
    colours, other = f"map({', '.join(pairs)})", rgba(palette.BLANK, BORDER_OPACITY)
    bands = (
        _line(
            Pen(palette.TINTS[0], mm, opacity=BORDER_OPACITY),
            0,
            hex_miles,
            offset=_grown(side * mm / 2, hex_miles),
            outlineColor=f"""if("{column}" IS NULL, '0,0,0,0', """
            f"""coalesce(map_get({colours}, "{column}"), '{other}'))""",
        )
        for mm in BORDER_MM
        for column, side in (("realm", -1), ("neighbour", 1))
    )
    return _one_symbol("line", *bands)


def plain_line(pen: Pen) -> Element:
    """Return a line symbol that is the same at every scale."""
    settings = {"line_color": rgba(pen.colour, pen.opacity), "line_width": str(pen.width_mm)}
    return _symbol("", "line", _layer("SimpleLine", 0, settings))


def plain_fill(colour: str) -> Element:
    """Return a fill symbol of one colour."""
    return _symbol("", "fill", _fill(Fill(colour)))
