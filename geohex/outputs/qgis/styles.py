"""Whole layer styles, as a GeoPackage and a project hold them."""

from functools import lru_cache

from geohex.model.schema import LAYERS
from geohex.outputs.qgis import forms
from geohex.outputs.qgis.labels import labeling
from geohex.outputs.qgis.markup import DOCTYPE, QGIS_VERSION, tag, text
from geohex.outputs.qgis.symbols import renderer
from geohex.outputs.style.hex_styles import TERRAIN
from geohex.outputs.style.styles import STYLES

_MULTIPLY = 6
_WITHOUT_HEXES = (
    "regexp_match(coalesce(array_to_string(@map_layer_ids), ''), '(?<!my_)(?<!q)hexes_') = 0"
)
_NAMING_COLUMNS = ("label", "name", "note", "hex_id")
STYLE_ATTRIBUTES = {"labelsEnabled": 1, "simplifyDrawingHints": 0}


@lru_cache(maxsize=64)
def style_body(name: str, style_name: str, hex_miles: float) -> str:
    """Return the elements that style a layer. One with no entry in `STYLES` gets only aliases."""
    layer = LAYERS[name]
    parts = [forms.aliases(layer), forms.map_tip(name)]
    if layer.owner != "build":
        parts.append(forms.form(layer))
    if naming := [column for column in _NAMING_COLUMNS if column in layer.columns]:
        parts.append(tag("previewExpression", text(f'"{naming[0]}"')))
    if layer.geometry and (styles := STYLES.get(name)):
        style = styles[style_name]
        parts.append(renderer(style.entries, layer.geometry, hex_miles))
        parts.append(labeling(style.lettering, hex_miles))
    return "".join(parts)


def style_document(*body: str) -> str:
    """Return the root element of a style."""
    return tag("qgis", *body, version=QGIS_VERSION, **STYLE_ATTRIBUTES)


def stored_styles(name: str, hex_miles: float) -> dict[str, str]:
    """Return a layer's QML documents by name, with the default first."""
    if name not in LAYERS:
        return {}
    # Layers that are added one by one can land in any order, with the hexes over the rivers and
    # towns. Multiplied, the hexes let them show through.
    blend = tag("blendMode", str(_MULTIPLY)) if name == "hexes" else ""
    bodies = {style: style_body(name, style, hex_miles) for style in STYLES.get(name, [TERRAIN])}
    if name == "qhexes":
        # Dragged in with the rest, they would show through too. They wait until the hexes are off.
        root = f'<rules filter="{text(_WITHOUT_HEXES)}" '
        bodies[TERRAIN] = bodies[TERRAIN].replace("<rules ", root, 1)
    return {style: DOCTYPE + style_document(body, blend) for style, body in bodies.items()}
