"""The print layout: an A3 sheet with title, map, legend, scale and credits."""

import math

from geohex.core.units import KM_PER_MILE
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.schema import GENERATED, LAYERS
from geohex.outputs.qgis import layer_tree
from geohex.outputs.qgis.markup import (
    Element,
    box,
    channels,
    tag,
    text_style,
    uuid,
)
from geohex.outputs.qgis.symbols import plain_fill
from geohex.outputs.qgis.view import MOST_ROWS, MapView
from geohex.outputs.style import palette
from geohex.outputs.style.hex_styles import TERRAIN
from geohex.outputs.style.matching import rows_drawn
from geohex.outputs.style.styles import STYLES
from geohex.outputs.style.vocabulary import FONTS

_PAGE, _MAP, _LABEL, _LEGEND, _SCALE_BAR = 65638, 65639, 65641, 65642, 65646
_LEFT, _TOP, _MIDDLE = 1, 32, 128
_BOLD, _NORMAL = 75, 50
"""Qt 5's weights. Qt 6 converts them in a font's description, if it has Qt 5's ten fields."""
_A3_MM = (420, 297)
_MARGIN_MM, _HEAD_MM, _FOOT_MM, _LEGEND_MM = 12, 18, 14, 74
_IN_LEGEND = [name for name in reversed(GENERATED) if LAYERS[name].shown == "everywhere"]
_PORTABLE_FONT = "Georgia"
"""Older QGIS takes only one font for these items. Linux stands another serif in for this one."""

Frame = tuple[float, float, float, float]
"""Left, top, width and height in millimetres."""


def _item(kind: int, name: str, at: Frame, /, *children: Element, **attributes: object) -> Element:
    left, top, width, height = at
    place = {"position": f"{left},{top},mm", "size": f"{width},{height},mm"}
    common = {"id": name, "uuid": uuid(name), "visibility": 1, "background": "false"}
    return tag("LayoutItem", *children, type=kind, **(place | common | attributes))


def _font(element: str, size_pt: float, weight: int = _NORMAL) -> Element:
    return tag(element, description=f"{_PORTABLE_FONT},{size_pt},-1,5,{weight},0,0,0,0,0")


def _label(name: str, frame: Frame, expression: str, font: Element, valign: int) -> Element:
    # The text is looked up, so that nothing in a title is ever run as an expression.
    colour = tag("FontColor", **channels(palette.INK))
    words = f"[% {expression} %]"
    return _item(_LABEL, name, frame, font, colour, labelText=words, halign=_LEFT, valign=valign)


def _legend(frame: Frame, atlas: Atlas, hex_mm: float) -> Element:
    styles = tag(
        "styles",
        tag("style", _font("styleFont", 13, _BOLD), name="title", marginBottom=1),
        tag("style", _font("styleFont", 8.5, _BOLD), name="subgroup", marginTop=3.5),
        tag("style", _font("styleFont", 7), name="symbol", marginTop=1.2),
        tag("style", _font("styleFont", 7), name="symbolLabel", marginLeft=1.5),
    )
    # We choose the entries ourselves. After its own filtering by map content, which it does on
    # another thread, QGIS 3.44 was seen to stop reprojecting the layers.
    nodes = []
    for name in filter(atlas.layers.__contains__, _IN_LEGEND):
        drawn = rows_drawn(STYLES[name][TERRAIN], select(atlas, name, most_rows=MOST_ROWS), hex_mm)
        if LAYERS[name].legend_heading and any(entry.label for entry in drawn):
            nodes.append(layer_tree.node(name, only=drawn))
    return _item(
        _LEGEND,
        "Legend",
        frame,
        styles,
        tag("layer-tree-group", *nodes),
        title="Legend",
        map_uuid=uuid("Map"),
        columnCount=2,
        splitLayer=0,
        symbolWidth=7,
        symbolHeight=5,
        maxSymbolSize=7,
        boxSpace=0,
        columnSpace=3,
        resizeToContents=1,
        fontColor=palette.INK,
    )


def _scale_bar(frame: Frame, miles_per_mm: float) -> Element:
    longest_miles = frame[2] / 5 * miles_per_mm
    decade = 10 ** math.floor(math.log10(longest_miles))
    miles = max(step * decade for step in (1, 2, 5) if step * decade <= longest_miles)
    return _item(
        _SCALE_BAR,
        "Scale",
        frame,
        text_style(FONTS, 7.5, palette.INK),
        tag("fillColor", **channels(palette.INK)),
        tag("fillColor2", **channels(palette.WALL)),
        tag("strokeColor", **channels(palette.INK)),
        mapUuid=uuid("Map"),
        style="Single Box",
        unitType="mi",
        unitLabel="miles",
        numMapUnitsPerScaleBarUnit=1,
        numUnitsPerSegment=miles,
        segmentMillimeters=miles / miles_per_mm,
        numSegments=4,
        numSegmentsLeft=0,
        height=1.6,
        labelBarSpace=1.2,
        outlineWidth=0.2,
    )


def layout(atlas: Atlas, view: MapView) -> Element:
    """Return the layout, upright or on its side, whichever shows the map larger."""
    west, south, east, north = view.bounds

    def map_size_mm(page_mm: tuple[int, int]) -> tuple[int, int]:
        return (
            page_mm[0] - 2 * _MARGIN_MM - _LEGEND_MM,
            page_mm[1] - 2 * _MARGIN_MM - _HEAD_MM - _FOOT_MM,
        )

    def metres_per_mm(page_mm: tuple[int, int]) -> float:
        width, height = map_size_mm(page_mm)
        return max((east - west) / width, (north - south) / height)

    page_mm = min(_A3_MM, (_A3_MM[1], _A3_MM[0]), key=metres_per_mm)
    (width, height), scale = map_size_mm(page_mm), metres_per_mm(page_mm)
    x, y = (west + east) / 2, (south + north) / 2
    half_width, half_height = scale * width / 2, scale * height / 2
    extent = (x - half_width, y - half_height, x + half_width, y + half_height)
    top, side = _MARGIN_MM + _HEAD_MM, _MARGIN_MM + width + 6
    foot, across = top + height + 3, page_mm[0] - 2 * _MARGIN_MM

    miles_per_mm = scale / 1000 / KM_PER_MILE

    paper = plain_fill(palette.PAPER)
    return tag(
        "Layout",
        tag("PageCollection", paper, _item(_PAGE, "Page", (0, 0, *page_mm), paper)),
        _item(
            _MAP,
            "Map",
            (_MARGIN_MM, top, width, height),
            tag("Extent", **box(extent)),
            tag("FrameColor", **channels(palette.INK)),
            frame="true",
            outlineWidthM="0.5,mm",
            zValue=1,
        ),
        _label(
            "Title",
            (_MARGIN_MM, _MARGIN_MM - 3, across, _HEAD_MM),
            "@project_title",
            _font("LabelFont", 30, _BOLD),
            _MIDDLE,
        ),
        _legend(
            (side, top, _LEGEND_MM - 6, height),
            atlas,
            atlas.record.grid["hex_miles"] / miles_per_mm,
        ),
        _scale_bar((side, foot - 2, _LEGEND_MM - 6, 10), miles_per_mm),
        _label(
            "Credits",
            (_MARGIN_MM, foot, width, _FOOT_MM + 4),
            "@project_abstract",
            _font("LabelFont", 6.5),
            _TOP,
        ),
        name="Atlas sheet",
        units="mm",
        printResolution=300,
    )
