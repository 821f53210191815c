"""The list of layers, as the Layers panel and a printed legend show it."""

from collections.abc import Container

from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style.hex_styles import TERRAIN
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.style.vocabulary import Entry
from geohex.outputs.qgis.markup import Element, option, tag


def layer_id(name: str) -> str:
    """Return a layer's id in the project."""
    return f"geohex_layer_{name}"


def title(name: str) -> str:
    """Return the name that a reader sees."""
    return LAYERS[name].title if name in LAYERS else name.capitalize()


def is_on(name: str) -> bool:
    """Tell whether a layer starts switched on."""
    return name not in LAYERS or LAYERS[name].shown != "on request"


def node(
    name: str, *, shown_as: str = "", expanded: bool = True, only: Container[Entry] | None = None
) -> Element:
    """Return a layer's place in the list, with its labelled entries, or `only` some of them."""
    properties = {"legend/title-style": "subgroup"}
    if name in STYLES:
        entries = STYLES[name][TERRAIN].entries
        shown = [i for i, e in enumerate(entries) if e.label and (only is None or e in only)]
        if len(shown) < len(entries):
            properties["legend/node-order"] = ",".join(map(str, shown))
    return tag(
        "layer-tree-layer",
        tag("customproperties", option(properties)),
        id=layer_id(name),
        name=shown_as or title(name),
        checked="Qt::Checked" if is_on(name) else "Qt::Unchecked",
        expanded=expanded,
    )
