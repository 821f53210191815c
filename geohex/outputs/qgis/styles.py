"""Whole layer styles, as a GeoPackage and a project hold them."""

from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from xml.etree.ElementTree import Element

from geohex.model.schema import LAYERS
from geohex.outputs.qgis import forms
from geohex.outputs.qgis.labels import labeling
from geohex.outputs.qgis.markup import QGIS_VERSION, document, leaf, tag
from geohex.outputs.qgis.symbols import renderer
from geohex.outputs.style.hex_styles import HEX_STYLES, TERRAIN
from geohex.outputs.style.styles import STYLES
from geohex.outputs.style.vocabulary import Style

_MULTIPLY = 6
_WITHOUT_HEXES = (
    "regexp_match(coalesce(array_to_string(@map_layer_ids), ''), '(?<!my_)(?<!q)hexes_') = 0"
)
_NAMING_COLUMNS = ("label", "name", "note", "hex_id")
STYLE_ATTRIBUTES = {"labelsEnabled": 1, "simplifyDrawingHints": 0}


def styles_of(name: str, of_hexes: dict[str, Style]) -> Mapping[str, Style | None]:
    """Return a layer's styles by name. One that is not drawn has None, and gets only its form."""
    return of_hexes if name == "hexes" else STYLES.get(name) or {TERRAIN: None}


@lru_cache(maxsize=64)
def style_body(name: str, style: Style | None, hex_miles: float) -> tuple[Element, ...]:
    """Return the elements that style a layer. They are cached, so copy one to change it."""
    layer = LAYERS[name]
    parts = [forms.aliases(layer), *forms.map_tip(name)]
    if layer.owner != "build":
        parts += forms.form(layer)
    if naming := [column for column in _NAMING_COLUMNS if column in layer.columns]:
        parts.append(leaf("previewExpression", f'"{naming[0]}"'))
    if layer.geometry and style:
        parts.append(renderer(style.entries, layer.geometry, hex_miles))
        if style.lettering:
            parts.append(labeling(style.lettering, hex_miles))
    return tuple(parts)


def style_document(*body: Element) -> Element:
    """Return the root element of a style."""
    return tag("qgis", *body, version=QGIS_VERSION, **STYLE_ATTRIBUTES)


def stored_styles(
    name: str, hex_miles: float, of_hexes: dict[str, Style] = HEX_STYLES
) -> dict[str, str]:
    """Return a layer's QML documents by name, with the default first."""
    if name not in LAYERS:
        return {}
    documents = {}
    for title, style in styles_of(name, of_hexes).items():
        root = style_document(*style_body(name, style, hex_miles))
        if name == "hexes":
            # Layers that are added one by one can land in any order, with the hexes over the
            # rivers and towns. Multiplied, the hexes let them show through.
            root.append(leaf("blendMode", _MULTIPLY))
        if name == "qhexes":
            # They would show through too, so they are drawn only while the hexes are off.
            root = deepcopy(root)
            for rules in root.iterfind("renderer-v2/rules"):
                rules.set("filter", _WITHOUT_HEXES)
        documents[title] = document(root)
    return documents
