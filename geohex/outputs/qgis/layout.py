"""The print layout: an A3 sheet with cartouche, map, graticule, rose, legend, scale and credits."""

import math
from typing import NamedTuple

from pyproj import CRS

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.record import Record
from geohex.model.schema import GENERATED, LAYERS
from geohex.model.years import year_name
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.hex_styles import TERRAIN
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.ornament_glyphs import rose
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.style.vocabulary import FONTS, GRATICULE, graticule_step
from geohex.outputs.cartography.view import MOST_ROWS, Bounds, MapView
from geohex.outputs.qgis import layer_tree
from geohex.outputs.qgis.emblems import embedded
from geohex.outputs.qgis.markup import (
    Element,
    box,
    channels,
    rgba,
    spatial_reference,
    tag,
    text_style,
    uuid,
)
from geohex.outputs.qgis.symbols import plain_fill, plain_line

_PAGE, _MAP, _PICTURE, _LABEL, _LEGEND, _SCALE_BAR = 65638, 65639, 65640, 65641, 65642, 65646
_LEFT, _CENTRE, _TOP, _MIDDLE = 1, 4, 32, 128
_ZEBRA, _DEGREES_AND_LETTER, _OUTSIDE, _LATITUDES, _LONGITUDES = 1, 3, 1, 1, 2
_TRUE_NORTH = 1
_BOLD, _NORMAL = 75, 50
"""Qt 5's weights. Qt 6 converts them in a font's description, if it has Qt 5's ten fields."""
_A3_MM = (420, 297)
_MARGIN_MM, _HEAD_MM, _FOOT_MM, _LEGEND_MM = 12, 29, 16, 76
_CARTOUCHE_MM = (190, 25)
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


def _label(
    name: str, frame: Frame, expression: str, font: Element, valign: int, halign: int = _LEFT
) -> Element:
    # The text is looked up, so that nothing in a title is ever run as an expression.
    colour = tag("FontColor", **channels(palette.INK))
    words = f"[% {expression} %]"
    return _item(
        _LABEL, name, frame, font, colour, labelText=words, halign=halign, valign=valign, zValue=5
    )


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
        style = STYLES[name][TERRAIN]
        tested = sorted({condition.column for entry in style.entries for condition in entry.when})
        drawn = rows_drawn(style, select(atlas, name, tested, most_rows=MOST_ROWS), hex_mm)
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


def _graticule(miles_per_mm: float, latitude: float) -> Element:
    degrees_per_mm = miles_per_mm * KM_PER_MILE / KM_PER_DEGREE
    sides = {"left": _LATITUDES, "right": _LATITUDES, "top": _LONGITUDES, "bottom": _LONGITUDES}
    placing: dict[str, object] = {}
    for side, shown in sides.items():
        placing |= {f"{side}AnnotationDisplay": shown, f"{side}FrameDivisions": shown}
        placing |= {
            f"{side}AnnotationPosition": _OUTSIDE,
            f"{side}AnnotationDirection": shown == _LATITUDES,
        }
    steps = graticule_step(degrees_per_mm, latitude), graticule_step(degrees_per_mm)
    return tag(
        "ComposerMapGrid",
        tag("lineStyle", plain_line(GRATICULE)),
        spatial_reference(CRS(LONLAT)),
        text_style(FONTS, 7, palette.INK),
        name="Graticule",
        uuid=uuid("Graticule"),
        show=1,
        intervalX=steps[0],
        intervalY=steps[1],
        gridFrameStyle=_ZEBRA,
        gridFrameWidth=1.1,
        gridFramePenThickness=0.2,
        gridFramePenColor=rgba(palette.INK),
        frameFillColor1=rgba(palette.PAPER),
        frameFillColor2=rgba(palette.INK),
        showAnnotation=1,
        annotationFormat=_DEGREES_AND_LETTER,
        annotationPrecision=0 if min(steps) >= 1 else 2,
        frameAnnotationDistance=0.8,
        **placing,
    )


def _cartouche(left: float, top: float, record: Record) -> list[Element]:
    """Return nested frames that hold the title and, if that does not tell it, the year."""
    (width, height), year = _CARTOUCHE_MM, record.year
    has_year = year is not None and year_name(year) not in record.title
    rules = ((0, palette.INK, 0.55), (1.2, palette.GOLD, 0.9), (2, palette.INK, 0.18))
    items = [
        _item(
            _LABEL,
            f"Cartouche {number + 1}",
            (left + inset, top + inset, width - 2 * inset, height - 2 * inset),
            tag("FrameColor", **channels(colour)),
            tag("BackgroundColor", **channels(palette.WALL)),
            frame="true",
            background="true",
            outlineWidthM=f"{width_mm},mm",
            zValue=2 + number,
        )
        for number, (inset, colour, width_mm) in enumerate(rules)
    ]
    font = _font("LabelFont", min(30, 760 // max(len(record.title), 1) + 4), _BOLD)
    place = (left + 4, top + 2, width - 8, height - (9 if has_year else 4))
    items.append(_label("Title", place, "@project_title", font, _MIDDLE, _CENTRE))
    if year is not None and has_year:
        words, place = f"'in the year {year_name(year)}'", (left, top + height - 9, width, 6)
        items.append(_label("Year", place, words, _font("LabelFont", 11), _MIDDLE, _CENTRE))
    return items


def _rose(left: float, top: float, size_mm: float, is_earth: bool) -> Element:
    turning = {"mapUuid": uuid("Map"), "northMode": _TRUE_NORTH} if is_earth else {}
    place = (left, top, size_mm, size_mm)
    return _item(_PICTURE, "Compass rose", place, file=embedded(rose()), mode=0, **turning)


class Sheet(NamedTuple):
    """The width and height of the page and of its map, and the ground that the map shows."""

    page_mm: tuple[int, int]
    map_mm: tuple[int, int]
    extent: Bounds

    @property
    def metres_per_mm(self) -> float:
        return (self.extent[2] - self.extent[0]) / self.map_mm[0]


def sheet_of(view: MapView) -> Sheet:
    """Return the sheet, upright or on its side, whichever shows the map larger."""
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
    return Sheet(page_mm, (width, height), extent)


def layout(atlas: Atlas, sheet: Sheet) -> Element:
    """Return the layout."""
    page_mm, (width, height), extent = sheet
    top, side = _MARGIN_MM + _HEAD_MM, _MARGIN_MM + width + 8
    foot = top + height + 7

    miles_per_mm = sheet.metres_per_mm / 1000 / KM_PER_MILE

    latitude = atlas.record.grid["origin"][0]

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
            *([_graticule(miles_per_mm, latitude)] if atlas.record.is_earth else []),
            frame="true",
            outlineWidthM="0.3,mm",
            zValue=1,
        ),
        *_cartouche(_MARGIN_MM + (width - _CARTOUCHE_MM[0]) / 2, _MARGIN_MM - 4, atlas.record),
        _rose(side + 18, _MARGIN_MM - 6, _HEAD_MM + 4, atlas.record.is_earth),
        _legend(
            (side, top, _LEGEND_MM - 8, height),
            atlas,
            atlas.record.hex_miles / miles_per_mm,
        ),
        _scale_bar((side, foot - 2, _LEGEND_MM - 8, 10), miles_per_mm),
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
