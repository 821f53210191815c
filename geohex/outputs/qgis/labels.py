"""The lettering of a style as QGIS labels, which QGIS keeps from colliding."""

from functools import cache

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE
from geohex.outputs.cartography.style.vocabulary import (
    DEEP_NUMBER,
    FONTS,
    NUMBER_RISE,
    TEXT_GROWTH,
    TEXT_GROWTH_LIMITS,
    Lettering,
    When,
)
from geohex.outputs.qgis.expressions import all_of, growing, literal, scale_limit
from geohex.outputs.qgis.markup import Element, computed, tag, text_style, uuid
from geohex.outputs.qgis.spines import SPINE, fitted

_OVER_POINT, _CURVED, _HORIZONTAL, _AROUND_IN_ORDER = 1, 3, 4, 6
_ABOVE_OR_BELOW_LINE = 2 | 4 | 8
_ON_LINE, _AT_MIDDLE_ONLY, _MOST_PRIORITY = 1, 1, 10
_FROM_EDGE_OF_SYMBOL = 1
_WHOLE_POLYGON, _HEAVIEST = 2, 2
_CAPITALS, _CAPITALS_APART_PT = 1, 4

_WRAPPED = {"autoWrapLength": 12, "useMaxLineLengthForAutoWrap": 1, "multilineAlign": 1}

_PLACEMENTS: dict[str, dict[str, object]] = {
    "beside": {
        "placement": _AROUND_IN_ORDER,
        "offsetType": _FROM_EDGE_OF_SYMBOL,
        "predefinedPositionOrder": "R,BR,TR,L,BL,TL,B,T",
        "dist": 0.2,
        "distUnits": "MM",
    },
    "along": {
        "placement": _CURVED,
        "placementFlags": _ABOVE_OR_BELOW_LINE,
        "dist": 0.5,
        "distUnits": "MM",
        "maxCurvedCharAngleIn": 32,
        "maxCurvedCharAngleOut": -32,
        "repeatDistance": 150,
        "repeatDistanceUnits": "MM",
    },
    "within": {"placement": _HORIZONTAL},
    "across": {"placement": _HORIZONTAL},
    "top": {"placement": _OVER_POINT, "quadOffset": 4},
}
_ON_SPINE: dict[str, object] = {
    "placement": _CURVED,
    "placementFlags": _ON_LINE,
    "maxCurvedCharAngleIn": 40,
    "maxCurvedCharAngleOut": -40,
    "lineAnchorType": _AT_MIDDLE_ONLY,
    "lineAnchorPercent": 0.5,
    "geometryGenerator": SPINE,
    "geometryGeneratorEnabled": 1,
    "geometryGeneratorType": "LineGeometry",
}
_SHORTEST_MM = {"along": 14, "within": 9, "across": 18}


def _near_top_of_hex(hex_miles: float) -> dict[str, object]:
    """Anchor a label on the ground, so that it is in its own hex in any projection."""
    rise_km = NUMBER_RISE * hex_miles * KM_PER_MILE
    point = (
        f"if(@layer_crs = 'EPSG:4326', make_point(lon, min(90, lat + {rise_km / KM_PER_DEGREE:.6g})), "
        f"translate(centroid($geometry), 0, {rise_km * 1000:.6g}))"
    )
    return {
        "geometryGenerator": point,
        "geometryGeneratorEnabled": 1,
        "geometryGeneratorType": "PointGeometry",
    }


def _wording(lettering: Lettering) -> dict[str, object]:
    name = lettering.column
    if lettering.with_height:
        text = f"""concat("{name}", ' ' || format_number("elev_ft", 0) || ' ft')"""
        return {"fieldName": text, "isExpression": 1}
    if lettering.place == "top":
        pattern, shorter = map(literal, DEEP_NUMBER)
        return {"fieldName": f'regexp_replace("{name}", {pattern}, {shorter})', "isExpression": 1}
    if lettering.place == "across":
        spaced = {"capitalization": _CAPITALS, "fontLetterSpacing": _CAPITALS_APART_PT}
        return {"fieldName": name, **spaced}
    return {"fieldName": name}


@cache
def _settings(lettering: Lettering, hex_miles: float, of_points: bool) -> Element:
    place = lettering.place
    size = growing(lettering.size_pt, hex_miles, TEXT_GROWTH, TEXT_GROWTH_LIMITS)
    expressions, placing, wrapping = {"Size": size}, _PLACEMENTS[place], {}
    # Each step of priority doubles a name's worth, and one along a shape must outweigh many.
    priority = round(0.7 * lettering.rank)
    if place == "top":
        placing = placing | _near_top_of_hex(hex_miles)
    elif place == "across" and of_points:  # With no shape to fit, it starts smaller.
        expressions, wrapping = {"Size": f"0.75 * {size}"}, _WRAPPED
    elif place == "across":
        expressions, placing = fitted(size, lettering.column), _ON_SPINE
        priority = min(lettering.rank + 1, _MOST_PRIORITY)
    style = text_style(
        FONTS,
        lettering.size_pt,
        lettering.colour,
        lettering.face,
        lettering.halo or place == "top",
        **_wording(lettering),
    )
    return tag(
        "settings",
        style,
        tag("text-format", **wrapping),
        tag("placement", priority=priority, **placing),
        tag(
            "rendering",
            drawLabels=1,
            mergeLines=place == "along",
            minFeatureSize=0 if of_points else _SHORTEST_MM.get(place, 0),
            obstacle=place == "beside",
            obstacleFactor=0.8,
            zIndex=lettering.rank,
        ),
        computed("dd_properties", expressions),
    )


def labeling(letterings: tuple[Lettering, ...], hex_miles: float, *, of_points: bool) -> Element:
    """Return a layer's labels."""
    rules = [
        tag(
            "rule",
            _settings(lettering, hex_miles, of_points),
            key=uuid(f"label {number}"),
            filter=all_of(lettering.when),
            **scale_limit(hex_miles, lettering.from_hex_mm),
        )
        for number, lettering in enumerate(letterings)
    ]
    tree = tag("rules", *rules, key=uuid("labels"))
    return tag("labeling", tree, type="rule-based")


def blocking(when: When) -> Element:
    """Return labels that write nothing, and keep those of other layers off these polygons."""
    obstacle = {"obstacle": 1, "obstacleType": _WHOLE_POLYGON, "obstacleFactor": _HEAVIEST}
    settings = tag("settings", tag("text-style"), tag("rendering", drawLabels=0, **obstacle))
    rule = tag("rule", settings, key=uuid("blocking"), filter=all_of(when))
    return tag("labeling", tag("rules", rule, key=uuid("labels")), type="rule-based")
