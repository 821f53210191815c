"""Expressions that strew the land's symbols over a hex."""

from base64 import b64encode
from functools import cache
from itertools import pairwise

from geohex.outputs.cartography.style import EMBLEM_HEXES, RISE_FT, RISE_SCALES, Emblem
from geohex.outputs.cartography.style.glyphs import Glyph, to_svg
from geohex.outputs.qgis.expressions import scale_at

_LARGEST_MM, _MOST_SPOTS = 18, 400
_FEWEST_IN_A_RANGE = 4
_LUCK = "($id * 7 + @geometry_part_num)"
_RISE = " + ".join(
    f"""scale_linear("elev_max_ft" - "elev_min_ft" / 1.5, {low}, {high}, 0, {large - small:.2f})"""
    for (low, small), (high, large) in pairwise(zip(RISE_FT, RISE_SCALES, strict=True))
)


@cache
def embedded(glyph: Glyph) -> str:
    return "base64:" + b64encode(to_svg(glyph).encode()).decode()


def _spots(hex_mm: str, fewest: int) -> str:
    """A small hex has the `fewest`. As it grows they multiply, on a sunflower's spiral."""
    count = f"clamp({fewest}, round({fewest**0.5} * ({hex_mm} / {_LARGEST_MM}) ^ 2), {_MOST_SPOTS})"
    spot = (
        "project(@c, sqrt((@element + 0.3) / @n) * bounds_height($geometry) * 0.5, "
        "@element * 2.4 + $id)"
    )
    spiral = f"collect_geometries(array_foreach(generate_series(0, @n - 1), {spot}))"
    # A hex that 180° cuts in two has no middle.
    return (
        "if(num_geometries($geometry) > 1, point_on_surface($geometry), "
        f"with_variable('n', {count}, with_variable('c', centroid($geometry), "
        f"if(@n = 1, @c, order_parts({spiral}, 'y($geometry)', false)))))"
    )


def _any_of(glyphs: tuple[Glyph, ...]) -> str:
    pictures = ", ".join(f"'{embedded(glyph)}'" for glyph in glyphs)
    turn = "$id + @geometry_part_num // 3 + @geometry_part_num"
    return f"array_get(array({pictures}), ({turn}) % {len(glyphs)})"


def strewing(emblem: Emblem, hex_miles: float) -> tuple[str, dict[str, str]]:
    """Return where a hex's symbols stand, and their properties.

    In a legend, which has no hex, the properties are NULL and the emblem's own glyph shows.
    """
    hex_mm = f"({scale_at(hex_miles, 1)} / @map_scale)"
    fitting = f'{EMBLEM_HEXES} * {hex_mm} * round("land_fraction" ^ 0.5, 1)'
    size = f"min({fitting}, {_LARGEST_MM}) * (0.88 + $id * 7 % 3 * 0.04 + {_LUCK} * 2 % 5 * 0.04)"
    crests, *others = emblem.motifs
    if crests.on != "crests":
        return _spots(hex_mm, 1), {"size": size}
    scale = f"{crests.scale * 1.2:.2f} * round({RISE_SCALES[0]} + {_RISE}, 1)"
    picture = _any_of(crests.glyphs)
    if others and others[0].on == "wild":
        is_tree = f"{_LUCK} % 3 = 0"
        scale = f"if({is_tree}, {others[0].scale * 1.3:.2f}, {scale})"
        picture = f"if({is_tree}, {_any_of(others[0].glyphs)}, {picture})"
    looks = {"size": f"{size} * {scale}", "name": f'if("land_fraction" > 0, {picture}, NULL)'}
    return _spots(hex_mm, _FEWEST_IN_A_RANGE), looks
