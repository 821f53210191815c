"""The pieces of XML that QGIS's styles and projects are made of.

An element is finished text, so one that many styles share is written out only once.
"""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any, NewType

from pyproj import CRS

from geohex.outputs.cartography.style.palette import BLACK, PAPER, WHITE

Element = NewType("Element", str)

QGIS_VERSION = "3.22.0"
_DOCTYPE = "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_OPTION_TYPES = {bool: "bool", int: "int"}


def _text(value: object) -> str:
    if isinstance(value, int | float):
        return str(int(value) if isinstance(value, bool) else value)
    text = escape(str(value))
    if text.isprintable():
        return text
    return _NOT_IN_XML.sub("", text).replace("\n", "&#10;").replace("\t", "&#9;")


@lru_cache(maxsize=4096, typed=True)
def _attribute(key: str, value: object) -> str:
    return f' {key}="{_text(value)}"'


def tag(name: str, /, *children: Element, **attributes: object) -> Element:
    """Return an element that holds others."""
    pairs = "".join(map(_attribute, attributes, attributes.values()))
    return Element(
        f"<{name}{pairs}>{''.join(children)}</{name}>" if children else f"<{name}{pairs}/>"
    )


def leaf(name: str, text: object, /, **attributes: object) -> Element:
    """Return an element that holds text."""
    return tag(name, Element(_text(text)), **attributes)


def document(root: Element) -> str:
    """Return the text of a style or a project."""
    return _DOCTYPE + root


def option(value: Any, name: str = "") -> Element:
    """Return nested dicts, lists and scalars as QGIS's `Option` tree."""
    if isinstance(value, dict):
        kind, items = "Map", map(option, value.values(), value)
    elif isinstance(value, list):
        kind, items = "List", map(option, value)
    else:
        return _scalar(value, name)
    return Element(f'<Option type="{kind}"{_attribute("name", name)}>{"".join(items)}</Option>')


@lru_cache(maxsize=1024, typed=True)
def _scalar(value: object, name: str) -> Element:
    kind = _OPTION_TYPES.get(type(value), "QString")
    written = _text(str(value).lower() if isinstance(value, bool) else value)
    return Element(f'<Option type="{kind}" value="{written}"{_attribute("name", name)}/>')


def computed(element: str, expressions: Mapping[str, str]) -> Element:
    """Return the element that sets each named property from an expression."""
    return _computed(element, tuple(expressions.items()))


@lru_cache(maxsize=512)
def _computed(element: str, expressions: tuple[tuple[str, str], ...]) -> Element:
    properties = {
        name: {"active": True, "type": 3, "expression": expression}
        for name, expression in expressions
    }
    return tag(element, option({"type": "collection", "properties": properties}))


@lru_cache(maxsize=256)
def rgba(colour: str, opacity: float = 1) -> str:
    """Return "#rrggbb" as QGIS's "r,g,b,a"."""
    return ",".join(map(str, (*bytes.fromhex(colour[1:]), round(255 * opacity))))


def channels(colour: str) -> dict[str, int]:
    """Return "#rrggbb" as the attributes of a colour element."""
    values = (*bytes.fromhex(colour[1:]), 255)
    return dict(zip(("red", "green", "blue", "alpha"), values, strict=True))


def box(bounds: tuple[float, float, float, float]) -> dict[str, float]:
    """Return west, south, east and north as the attributes of an extent."""
    return dict(zip(("xmin", "ymin", "xmax", "ymax"), map(float, bounds), strict=True))


@lru_cache(maxsize=256)
def uuid(name: str) -> str:
    """Return an id that is always the same for a name."""
    digits = hashlib.sha256(name.encode()).hexdigest()
    return f"{{{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}}}"


def spatial_reference(crs: CRS) -> Element:
    """Return a coordinate system."""
    return tag("spatialrefsys", leaf("wkt", crs.to_wkt()))


def text_style(
    fonts: tuple[str, ...],
    size_pt: float,
    colour: str,
    face: str = "regular",
    halo: bool = False,
    **attributes: object,
) -> Element:
    """Return a text format in the first of `fonts` that is installed."""
    return tag(
        "text-style",
        tag("families", *(tag("family", name=font) for font in fonts)),
        tag(
            "text-buffer",
            bufferDraw=halo,
            bufferSize=0.65,
            bufferSizeUnits="MM",
            bufferColor=rgba(WHITE if colour == BLACK else PAPER),
            bufferOpacity=0.85,
            bufferJoinStyle=128,
        ),
        fontFamily=fonts[0],
        fontSize=size_pt,
        fontSizeUnit="Point",
        # Qt 5 and Qt 6 number their weights differently. Both take -1 for normal, and a style's name.
        fontWeight=-1,
        namedStyle=face.capitalize(),
        forcedBold=face == "bold",
        fontItalic=face == "italic",
        textColor=rgba(colour),
        textOpacity=1,
        multilineHeight=1,
        **attributes,
    )
