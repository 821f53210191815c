"""The lettering of a style as QGIS labels, which QGIS keeps from colliding."""

from functools import cache

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE
from geohex.outputs.cartography import style as styling
from geohex.outputs.cartography.lettering import SMALLEST_CAPITALS_PT, SPINE_SHARE
from geohex.outputs.cartography.style import Lettering, When
from geohex.outputs.qgis.expressions import all_of, growing, literal, scale_limit
from geohex.outputs.qgis.markup import Element, computed, tag, text_style

_OVER_POINT, _CURVED, _HORIZONTAL, _AROUND_IN_ORDER = 1, 3, 4, 6
_ON_LINE, _ABOVE_OR_BELOW_LINE = 1, 2 | 4 | 8
_FROM_EDGE_OF_SYMBOL, _WHOLE_POLYGON, _HEAVIEST = 1, 2, 2
_CAPITALS = {"capitalization": 1, "fontLetterSpacing": 4}
_WRAPPED = {"autoWrapLength": 12, "useMaxLineLengthForAutoWrap": 1, "multilineAlign": 1}
_CENTRED: dict[str, object] = {"placement": _OVER_POINT, "quadOffset": 4}
_PLACEMENTS: dict[str, dict[str, object]] = {
    "beside": {
        "placement": _AROUND_IN_ORDER,
        "offsetType": _FROM_EDGE_OF_SYMBOL,
        "predefinedPositionOrder": "R,BR,TR,L,BL,TL,B,T",
        "dist": 0.2,
    },
    "along": {
        "placement": _CURVED,
        "placementFlags": _ABOVE_OR_BELOW_LINE,
        "dist": 0.5,
        "maxCurvedCharAngleIn": 32,
        "maxCurvedCharAngleOut": -32,
        "repeatDistance": 150,
        "repeatDistanceUnits": "MM",
    },
    "spine": {"placement": _CURVED, "placementFlags": _ON_LINE, "overrunDistance": 6},
    "within": {"placement": _HORIZONTAL},
    "across": {"placement": _HORIZONTAL},
    "top": _CENTRED,
}
_SHORTEST_MM = {"along": 14, "across": 18}
_PT_PER_M, _M_PER_DEGREE = 2835, 9e4


def _drawn_on(shape: str, kind: str) -> dict[str, object]:
    generator = {"geometryGenerator": shape, "geometryGeneratorType": kind}
    return {**generator, "geometryGeneratorEnabled": 1}


def _top_of_hex(hex_miles: float) -> str:
    """Return a point on the ground, so that a number is in its own hex in any projection."""
    rise_km = styling.NUMBER_RISE * hex_miles * KM_PER_MILE
    return (
        f"if(@layer_crs = 'EPSG:4326', make_point(lon, min(90, lat + {rise_km / KM_PER_DEGREE:.6g})), "
        f"translate(centroid($geometry), 0, {rise_km * 1000:.6g}))"
    )


def _fitted(size_pt: str, text: str, spine: str) -> dict[str, str]:
    """Return the size and spacing at which capitals fill their spine at the map's scale."""
    unit = f"if(@layer_crs = 'EPSG:4326', {_M_PER_DEGREE}, 1)"
    long_pt, pitch = f"length({spine}) * {unit} * {_PT_PER_M} / @map_scale", f"@pt / length({text})"
    largest = f"{size_pt} * clamp(0.55, (@pt / 450) ^ 0.5, 1.5)"
    size = f"max({SMALLEST_CAPITALS_PT}, min({largest}, {pitch} * 0.68))"
    spacing = f"clamp(0.15 * {size}, {SPINE_SHARE} * {pitch} - 0.8 * {size}, 1.7 * {size})"
    fitting = {"Size": size, "FontLetterSpacing": spacing}
    return {name: f"with_variable('pt', {long_pt}, {value})" for name, value in fitting.items()}


@cache
def _settings(how: Lettering, hex_miles: float, of_points: bool, spine: str) -> Element:
    place, text = "spine" if spine else how.place, f'"{how.column}"'
    size = growing(how.size_pt, hex_miles, styling.TEXT_GROWTH)
    expressions, placing = {"Size": size}, _PLACEMENTS[place]
    # Each step of priority doubles a name's worth. A heavy one must outweigh many others.
    is_heavy = spine or how.rank == styling.FOREMOST
    priority = min(how.rank + 1, styling.FOREMOST) if is_heavy else round(0.7 * how.rank)
    if how.with_height:
        text = f"""concat({text}, ' ' || format_number("elev_ft", 0) || ' ft')"""
    if place == "top":
        placing = placing | _drawn_on(_top_of_hex(hex_miles), "PointGeometry")
        text = f"regexp_replace({text}, {', '.join(map(literal, styling.DEEP_NUMBER))})"
    elif place == "spine":
        expressions = _fitted(size, text, spine)
        placing = placing | _drawn_on(spine, "LineGeometry")
    elif place == "across":  # With no line to fit, it starts smaller.
        expressions = {"Size": f"0.75 * {size}"}
    elif place == "beside" and not of_points:
        placing = placing | _drawn_on("point_on_surface($geometry)", "PointGeometry")
    elif place == "within" and of_points:
        placing = _CENTRED
    shortest_mm = 1.3 * how.size_pt if place == "within" else _SHORTEST_MM.get(place, 0)
    wording = {"fieldName": text, "isExpression": 1} | (_CAPITALS if how.place == "across" else {})
    rendering = {"mergeLines": place == "along", "minFeatureSize": 0 if of_points else shortest_mm}
    rendering |= {"obstacle": place == "beside", "obstacleFactor": 0.8, "zIndex": how.rank}
    return tag(
        "settings",
        text_style(how.size_pt, how.colour, how.face, how.halo or place == "top", **wording),
        tag("text-format", **(_WRAPPED if place == "across" else {})),
        tag("placement", priority=priority, distUnits="MM", **placing),
        tag("rendering", drawLabels=1, **rendering),
        computed("dd_properties", **expressions),
    )


def labeling(
    letterings: tuple[Lettering, ...], hex_miles: float, of_points: bool, spine: str
) -> Element:
    """Return a layer's labels. `spine` may be an expression for a row's line, or NULL if it has none."""
    rules: list[Element] = []
    for how in letterings:
        ways = {"": ""}
        if spine and how.place == "across":
            ways = {spine: f"({spine}) IS NOT NULL", "": f"({spine}) IS NULL"}
        for line, test in ways.items():
            when = " AND ".join(filter(None, (all_of(how.when), test)))
            rule = {"key": f"label {len(rules)}", **scale_limit(hex_miles, how.from_hex_mm)}
            settings = _settings(how, hex_miles, of_points, line)
            rules.append(tag("rule", settings, filter=when, **rule))
    return _by_rules(*rules) if rules else ""


def blocking(when: When) -> Element:
    """Return labels that write nothing, and keep those of other layers off these polygons."""
    obstacle = {"obstacle": 1, "obstacleType": _WHOLE_POLYGON, "obstacleFactor": _HEAVIEST}
    settings = tag("settings", tag("text-style"), tag("rendering", drawLabels=0, **obstacle))
    return _by_rules(tag("rule", settings, key="blocking", filter=all_of(when)))


def _by_rules(*rules: Element) -> Element:
    return tag("labeling", tag("rules", *rules, key="labels"), type="rule-based")
