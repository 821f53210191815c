"""Whole layer styles, as a GeoPackage and a project hold them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style import TERRAIN, Style, where
from geohex.outputs.cartography.style.styles import MAP_LAYERS, STYLES, styles_of
from geohex.outputs.qgis import forms
from geohex.outputs.qgis.labels import blocking, labeling
from geohex.outputs.qgis.markup import DOCTYPE, Element, leaf, tag
from geohex.outputs.qgis.symbols import renderer

_MULTIPLY = 6
_WITHOUT_HEXES = (
    "regexp_match(coalesce(array_to_string(@map_layer_ids), ''), '(?<!my_)(?<!q)hexes_') = 0"
)


@lru_cache(maxsize=128)
def drawing(
    name: str, style: Style, hex_miles: float, only_if: str = "", spine: str = ""
) -> Element:
    """Return the elements that draw a layer, if the expression `only_if` holds, and its labels."""
    geometry = MAP_LAYERS[name].geometry or ""
    labels = labeling(style.lettering, hex_miles, geometry == "Point", spine)
    if name == "outline":  # Its blank paper covers what lies beyond a close-up, but for the labels.
        labels = blocking(where(kind="beyond"))
    return renderer(style, geometry, hex_miles, only_if) + labels


def style_document(*body: Element) -> Element:
    """Return the root element of a style."""
    return tag("qgis", *body, version="3.22.0", labelsEnabled=1, simplifyDrawingHints=0)


def stored_styles(
    name: str, hex_miles: float, of_hexes: Mapping[str, Style], added_to_hexes: Sequence[str]
) -> dict[str, str]:
    """Return a layer's QML documents by name, with the default first."""
    if name not in LAYERS:
        return {}
    shared = forms.row_display(name, added_to_hexes)
    if name not in STYLES:  # It gets only its form.
        return {TERRAIN: DOCTYPE + style_document(shared)}
    if name == "hexes":
        # Layers that are added one by one can land in any order, with the hexes over the
        # rivers and towns. Multiplied, the hexes let them show through.
        shared += leaf("blendMode", _MULTIPLY)
    # The qhexes would show through too, so they are drawn only while the hexes are off.
    only_if = _WITHOUT_HEXES if name == "qhexes" else ""
    return {
        title: DOCTYPE + style_document(shared, drawing(name, style, hex_miles, only_if, ""))
        for title, style in styles_of(name, of_hexes).items()
    }
