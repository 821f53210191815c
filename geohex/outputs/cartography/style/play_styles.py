"""How the layers of play are drawn. They start switched off, and no printed map shows them."""

from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style.glyphs import Shape, circle
from geohex.outputs.cartography.style.vocabulary import Entry, Fill, Mark, Pen, Style, When, where

_BLACK, _ORANGE = "#111111", "#ee8a1c"
_WOODS = ("deciduous_forest", "evergreen_forest", "rainforest", "jungle")
_OPEN = where(ground="open")


def _tint(label: str, when: When, colour: str) -> Entry:
    return Entry(label, when, (Fill(colour),))


# Borders are black, relief red, land cover green, built things orange and water blue.
QHEXES = Style(
    (
        _tint("Open ground", (), "#e6efcd"),
        _tint("Woods", _OPEN + where(vegetation=_WOODS), "#b4d69b"),
        _tint("Overgrown (level 2)", where(ground="overgrown"), "#63a866"),
        _tint("Swampy (level 3)", where(ground="swampy"), "#9cc8dd"),
        _tint("Rugged (level 2)", where(ground="rugged"), "#f0c3bb"),
        _tint("Mountainous (level 3)", where(ground="mountainous"), "#d9837a"),
        _tint("Farmland", where(holds="farmland"), "#fbcf8c"),
        _tint("City", where(holds="city"), _ORANGE),
        Entry("", (), (Pen(_BLACK, 0.25),), 3),
    )
)

_SQUARE = "M-34 -34 L34 -34 L34 34 L-34 34 Z"
RESOURCES = Style(
    tuple(
        Entry(label, where(kind=kind), (Mark((Shape(path, colour, _BLACK, 8),), 1.6),), 8)
        for label, kind, path, colour in (
            ("Square of grain", "grain", _SQUARE, _ORANGE),
            ("Fishery", "fishery", circle(36), p.RIVER),
            ("Transhumance", "transhumance", "M-40 32 L0 -38 L40 32 Z", p.LEAF),
        )
    )
)
