"""The pieces of XML that QGIS's styles and projects are made of."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from pyproj import CRS

from geohex.outputs.style.palette import PAPER

QGIS_VERSION = "3.22.0"
DOCTYPE = "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n"
BOLD_WEIGHT, NORMAL_WEIGHT = 75, 50

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": " "}
_SPECIAL = re.compile('[&<>"\x00-\x1f]')
_OPTION_TYPES = {bool: "bool", int: "int"}


def text(value: object) -> str:
    """Return any value as XML text. Control characters, which XML cannot hold, are dropped."""
    if isinstance(value, bool):
        return str(int(value))
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], ""), str(value))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """Return an element. Attributes are escaped; children must be XML already."""
    head = name + "".join(f' {key}="{text(value)}"' for key, value in attributes.items())
    return f"<{head}>{''.join(children)}</{name}>" if children else f"<{head}/>"


def option(value: Any, name: str | None = None) -> str:
    """Return nested dicts, lists and scalars as QGIS's `Option` tree."""
    named = "" if name is None else f' name="{text(name)}"'
    if isinstance(value, Mapping):
        items = "".join(option(item, key) for key, item in value.items())
        return f'<Option type="Map"{named}>{items}</Option>'
    if isinstance(value, list):
        return f'<Option type="List"{named}>{"".join(map(option, value))}</Option>'
    kind = _OPTION_TYPES.get(type(value), "QString")
    written = str(value).lower() if isinstance(value, bool) else text(value)
    return f'<Option type="{kind}"{named} value="{written}"/>'


def computed(element: str, expressions: Mapping[str, str]) -> str:
    """Return the element that sets each named property from an expression."""
    properties = {
        name: {"active": True, "type": 3, "expression": expression}
        for name, expression in expressions.items()
    }
    return tag(element, option({"type": "collection", "properties": properties}))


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


def uuid(name: str) -> str:
    """Return an id that is always the same for a name."""
    digits = hashlib.sha256(name.encode()).hexdigest()
    return f"{{{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}}}"


def spatial_reference(crs: CRS) -> str:
    """Return a coordinate system."""
    return tag("spatialrefsys", tag("wkt", text(crs.to_wkt())))


def text_style(
    fonts: tuple[str, ...],
    size_pt: float,
    colour: str,
    face: str = "regular",
    halo: bool = False,
    **attributes: object,
) -> str:
    """Return a text format in the first of `fonts` that is installed."""
    return tag(
        "text-style",
        tag("families", *(tag("family", name=font) for font in fonts)),
        tag(
            "text-buffer",
            bufferDraw=halo,
            bufferSize=0.65,
            bufferSizeUnits="MM",
            bufferColor=rgba(PAPER),
            bufferOpacity=0.85,
            bufferJoinStyle=128,
        ),
        fontFamily=fonts[0],
        fontSize=size_pt,
        fontSizeUnit="Point",
        fontWeight=BOLD_WEIGHT if face == "bold" else NORMAL_WEIGHT,
        fontItalic=face == "italic",
        textColor=rgba(colour),
        textOpacity=1,
        multilineHeight=1,
        **attributes,
    )
