"""Whole layer styles, as a GeoPackage and a project hold them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES, TERRAIN
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.style.vocabulary import Style, where
from geohex.outputs.qgis import forms
from geohex.outputs.qgis.labels import blocking, labeling
from geohex.outputs.qgis.markup import QGIS_VERSION, Element, document, leaf, tag
from geohex.outputs.qgis.symbols import renderer

_MULTIPLY = 6
_WITHOUT_HEXES = (
    "regexp_match(coalesce(array_to_string(@map_layer_ids), ''), '(?<!my_)(?<!q)hexes_') = 0"
)
STYLE_ATTRIBUTES = {"labelsEnabled": 1, "simplifyDrawingHints": 0}


def styles_of(name: str, of_hexes: dict[str, Style]) -> Mapping[str, Style | None]:
    """Return a layer's styles by name. One that is not drawn has None, and gets only its form."""
    return of_hexes if name == "hexes" else STYLES.get(name) or {TERRAIN: None}


@lru_cache(maxsize=64)
def drawing(name: str, style: Style | None, hex_miles: float, only_if: str = "") -> list[Element]:
    """Return the elements that draw a layer and its labels."""
    geometry = LAYERS[name].geometry
    if not (geometry and style):
        return []
    labels = (
        [labeling(style.lettering, hex_miles, of_points=geometry == "Point")]
        if style.lettering
        else []
    )
    if name == "outline":  # Its blank paper covers what lies beyond a close-up, but for the labels.
        labels.append(blocking(where(kind="beyond")))
    return [renderer(style.entries, geometry, hex_miles, only_if), *labels]


def style_document(*body: Element) -> Element:
    """Return the root element of a style."""
    return tag("qgis", *body, version=QGIS_VERSION, **STYLE_ATTRIBUTES)


def stored_styles(
    name: str,
    hex_miles: float,
    of_hexes: dict[str, Style] = HEX_STYLES,
    added_to_hexes: Sequence[str] = (),
) -> dict[str, str]:
    """Return a layer's QML documents by name, with the default first."""
    if name not in LAYERS:
        return {}
    shared = forms.row_display(name, added_to_hexes)
    if name == "hexes":
        # Layers that are added one by one can land in any order, with the hexes over the
        # rivers and towns. Multiplied, the hexes let them show through.
        shared.append(leaf("blendMode", _MULTIPLY))
    # The qhexes would show through too, so they are drawn only while the hexes are off.
    only_if = [_WITHOUT_HEXES] if name == "qhexes" else []
    return {
        title: document(style_document(*shared, *drawing(name, style, hex_miles, *only_if)))
        for title, style in styles_of(name, of_hexes).items()
    }
