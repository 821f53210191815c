"""Expressions that spread a name in capitals along the shape of an area."""

_CLOSED = (
    "with_variable('step', area($geometry) ^ 0.5 / 30, "
    "buffer(simplify($geometry, @step / 2), @step, 1))"
)
_BODY = (
    "with_variable('thin', 0.6 * area(@closed) / perimeter(@closed), buffer(geometry_n(order_parts("
    "collect_geometries(array(buffer(@closed, -@thin, 1))), 'area($geometry)', false), 1), @thin, 1))"
)
"""The main body, without inlets, arms or lesser parts."""
_WIDEST = "pole_of_inaccessibility(@body, area(@body) ^ 0.5 / 50)"
_AREA = (
    f"if(contains(@body, centroid(@body)), @body, with_variable('at', {_WIDEST}, "
    "intersection(@body, buffer(@at, 1.7 * distance(@at, boundary(@body))))))"
)
"""Of a ring or a crescent, only the widest part is lettered."""
_TURN = (
    "with_variable('box', oriented_bbox(@area), "
    "if(perimeter(@box) ^ 2 > 17.3 * area(@box), 90 - main_angle(@area), 0))"
)
"""The degrees that lay it level. One that is not three quarters longer than wide is not turned."""
_LARGEST_SPACING_EM, _CAPITAL_EM, _SMALLEST_PT = 1.7, 0.8, 6
_PT_PER_M = 2835


def _of_level(expression: str) -> str:
    """Return an expression in which @level is the area laid level, by a @turn about its @middle."""
    bindings = {
        "closed": _CLOSED,
        "body": _BODY,
        "area": _AREA,
        "turn": _TURN,
        "middle": "centroid(@area)",
    }
    bindings["level"] = "rotate(@area, @turn, @middle)"
    for name, value in reversed(bindings.items()):
        expression = f"with_variable('{name}', {value}, {expression})"
    return expression


_THIRD = (
    "centroid(intersection(@level, bounds(make_line("
    "make_point(x_min(@level) + @element * @third, y_min(@level)), "
    "make_point(x_min(@level) + (@element + 1) * @third, y_max(@level))))))"
)
SPINE = _of_level(
    f"with_variable('third', bounds_width(@level) / 3, rotate(smooth(extend("
    f"make_line(array_foreach(array(0, 1, 2), {_THIRD})), @third * 0.55, @third * 0.55), 4), "
    "-@turn, @middle))"
)
"""A gentle arc through the middles of its thirds."""


def fitted(size_pt: str, column: str) -> dict[str, str]:
    """Return the size and spacing at which a name fills most of its spine, by property."""
    to_pt = f"(if(@layer_crs = 'EPSG:4326', 9e4, 1) * {_PT_PER_M} / @map_scale)"
    room = f'bounds_width(@level) * {to_pt} / length("{column}")'
    by_area = f"clamp(0.55, (area(@level) ^ 0.5 * {to_pt} / 310) ^ 0.5, 1.5)"
    size = f"max({_SMALLEST_PT}, min({size_pt} * {by_area}, {room} * 0.85))"
    spacing = (
        f"with_variable('pt', {size}, "
        f"clamp(0.15 * @pt, 0.62 * {room} - {_CAPITAL_EM} * @pt, {_LARGEST_SPACING_EM} * @pt))"
    )
    return {"Size": _of_level(size), "FontLetterSpacing": _of_level(spacing)}
