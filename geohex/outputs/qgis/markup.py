"""The pieces of XML that QGIS's styles and projects are made of.

An element is finished text, so one that many styles share is written out only once.
"""

import re
from functools import lru_cache
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from pyproj import CRS

from geohex.outputs.cartography.style import FONTS
from geohex.outputs.cartography.style.palette import BLACK, PAPER, WHITE

Element = str

DOCTYPE = "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_HALO = {"bufferSize": 0.65, "bufferSizeUnits": "MM", "bufferOpacity": 0.85, "bufferJoinStyle": 128}
_OPTION_TYPES = {bool: "bool", int: "int"}


def text(value: object) -> str:
    """Return a value escaped for XML, less any character that XML cannot hold."""
    if isinstance(value, int | float):
        return str(int(value) if isinstance(value, bool) else value)
    if (safe := escape(str(value))).isprintable():
        return safe
    return _NOT_IN_XML.sub("", safe).replace("\n", "&#10;").replace("\t", "&#9;")


def filled(template: str, /, **markup: object) -> Element:
    """Return a file of `templates`, with values that are markup already in place of its $names."""
    source = (Path(__file__).parent / "templates" / template).read_text(encoding="utf-8")
    return Template(source).substitute(markup)


@lru_cache(maxsize=4096, typed=True)
def _attribute(key: str, value: object) -> str:
    return f' {key}="{text(value)}"'


def tag(name: str, /, *children: Element, **attributes: object) -> Element:
    """Return an element that holds others."""
    pairs = "".join(map(_attribute, attributes, attributes.values()))
    return f"<{name}{pairs}>{''.join(children)}</{name}>" if children else f"<{name}{pairs}/>"


def leaf(name: str, value: object, /, **attributes: object) -> Element:
    """Return an element that holds text."""
    return tag(name, text(value), **attributes)


def option(value: Any, name: str = "") -> Element:
    """Return nested dicts, lists and scalars as QGIS's `Option` tree."""
    if isinstance(value, dict):
        kind, items = "Map", map(option, value.values(), value)
    elif isinstance(value, list):
        kind, items = "List", map(option, value)
    else:
        return _scalar(value, name)
    return f'<Option type="{kind}"{_attribute("name", name)}>{"".join(items)}</Option>'


@lru_cache(maxsize=1024, typed=True)
def _scalar(value: object, name: str) -> Element:
    kind = _OPTION_TYPES.get(type(value), "QString")
    written = text(str(value).lower() if isinstance(value, bool) else value)
    return f'<Option type="{kind}" value="{written}"{_attribute("name", name)}/>'


@lru_cache(maxsize=512)
def computed(element: str, /, **expressions: str) -> Element:
    """Return the element that sets each named property from an expression."""
    each = {name: {"active": True, "type": 3, "expression": x} for name, x in expressions.items()}
    return tag(element, option({"type": "collection", "properties": each}))


def rgba(colour: str, opacity: float = 1) -> str:
    """Return "#rrggbb" as QGIS's "r,g,b,a"."""
    return ",".join(map(str, (*bytes.fromhex(colour[1:]), round(255 * opacity))))


def layer_id(name: str) -> str:
    """Return a layer's id in the project."""
    return f"geohex_layer_{name}"


def spatial_reference(crs: CRS) -> Element:
    """Return a coordinate system."""
    return tag("spatialrefsys", leaf("wkt", crs.to_wkt()))


def text_style(
    size_pt: float, colour: str, face: str = "regular", halo: bool = False, **attributes: object
) -> Element:
    """Return a text format in the first of `FONTS` that is installed."""
    halo_colour = rgba(WHITE if colour == BLACK else PAPER)
    buffer = tag("text-buffer", bufferDraw=halo, bufferColor=halo_colour, **_HALO)
    # Qt 5 and Qt 6 number their weights differently. Both take -1 for normal, and a style's name.
    attributes |= {"fontWeight": -1, "namedStyle": face.capitalize(), "forcedBold": face == "bold"}
    attributes |= {"fontFamily": FONTS[0], "fontSize": size_pt, "fontItalic": face == "italic"}
    attributes |= {"textColor": rgba(colour), "textOpacity": 1, "multilineHeight": 1}
    families = tag("families", *(tag("family", name=font) for font in FONTS))
    return tag("text-style", families, buffer, fontSizeUnit="Point", **attributes)
