"""How the analyst's layers of drainage are drawn. They start switched off."""

from geohex.outputs.cartography.style import (
    Entry,
    Lettering,
    Mark,
    Pen,
    Style,
    between,
    where,
)
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style.glyphs import Shape, circle

_DIVIDE = "#7a2e12"
_ORDER_COLOURS = ("#9ecae1", "#4ba3c7", "#2a7fb8", "#2456a4", "#3b2f8f", "#6a1b7a")
_EVIDENCES = {
    "mapped": ("Surveyed", "#1f4e9e"),
    "dem": ("From your DEM", "#1b9e77"),
    "inferred": ("Inferred", "#d9822b"),
    "yours": ("Drawn by you", "#c2185b"),
}

DRAINAGE_POINTS = Style(
    tuple(
        Entry(label, where(kind=kind), (Mark((Shape(path, colour, p.INK, 8),), size_mm),), hex_mm)
        for label, kind, path, colour, size_mm, hex_mm in (
            ("Source", "source", circle(36), p.SNOW, 1.5, 8),
            ("Confluence", "confluence", circle(36), p.RIVER, 1.8, 5),
            ("Mouth", "mouth", "M-40 -32 L0 38 L40 -32 Z", p.WATER_INK, 2.2, 3),
            ("Sink", "sink", "M0 -42 L42 0 L0 42 L-42 0 Z", _DIVIDE, 2.4, 3),
        )
    )
)
BASIN_OUTLINES = Style(
    (Entry("Divide", (), (Pen(_DIVIDE, 0.5),)),),
    (Lettering("name", between("drained_km2", 3000, None), 9, "within", 5, 3, _DIVIDE, "bold"),),
)
RIVER_STYLES = {
    "Stream order": Style(
        tuple(
            Entry(
                f"{order} and up" if order == len(_ORDER_COLOURS) else str(order),
                between("stream_order", order, None if order == len(_ORDER_COLOURS) else order + 1),
                (Pen(colour, 0.25 * order),),
            )
            for order, colour in enumerate(_ORDER_COLOURS, 1)
        )
    ),
    "Evidence": Style(
        tuple(
            Entry(label, where(evidence=evidence), (Pen(colour, 0.6),))
            for evidence, (label, colour) in _EVIDENCES.items()
        )
    ),
}
