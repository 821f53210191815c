"""How the plans of towns and dungeons are drawn, in a close-up and on their own."""

from geohex.outputs.cartography.style import (
    FOREMOST,
    Entry,
    Fill,
    Lettering,
    Mark,
    Pen,
    Style,
    unless,
    where,
)
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import place_glyphs as g
from geohex.outputs.cartography.style.glyphs import Glyph, Shape, circle

_STONE, _TILE, _PAVING = "#463c36", "#e0b79b", "#fbf5e4"
_HEDGE, _HAIR = Pen(p.LEAF_INK, 0.1, opacity=0.4), Pen(p.INK, 0.1)


def _ground(label: str, kind: str, subkind: str | None, *paints: Fill | Pen) -> Entry:
    return Entry(label, where(kind=kind, subkind=subkind), paints)


PLANS = Style(
    (
        _ground("Sown fields", "field", None, Fill(p.LANDSCAPE["fields"]), _HEDGE),
        _ground("Fallow", "fallow", None, Fill("#cfd6a0"), _HEDGE),
        _ground("Streets", "streets", None, Fill(p.ROCK_LIGHT)),
        _ground("Yards", "streets", "yard", Fill("#dcd6ae")),
        _ground("Gardens", "streets", "garden", Fill("#c6d59f"), _HEDGE),
        _ground("Market", "streets", "market", Fill("#f6dd92"), _HAIR),
        _ground("Green", "streets", "green", Fill("#b2cf8a"), _HAIR),
        _ground("Citadel", "streets", "citadel", Fill("#d8d0c4")),
        _ground("Main street", "streets", "main", Fill(_PAVING), Pen(p.ROAD, 0.1)),
        _ground("Houses", "houses", None, Fill(_TILE), Pen("#87604a", 0.09)),
        _ground("Channel", "river", None, Fill(p.CREEK)),
        _ground("Moat", "river", "moat", Fill("#9cc6da"), Pen(p.SHORE, 0.12)),
        _ground("Wide river", "wide_river", None, Fill(p.LAKE), Pen(p.SHORE, 0.3)),
        Entry("Ripples", where(subkind="ripple"), (Pen(p.SHORE, 0.1, opacity=0.5),)),
        _ground("Quays and piers", "harbour", None, Fill(p.ROCK_SHADE), _HAIR),
        _ground("Town wall", "wall", None, Fill(_STONE), Pen(_STONE, 0.15)),
        _ground("Palisade", "wall", "palisade", Fill(p.CLIFF), Pen(p.CLIFF, 0.7, (0.2, 0.5))),
        _ground("Bridge", "wall", "bridge", Fill(_PAVING), Pen(p.INK, 0.35)),
    )
)
CONTOURS = Style((Entry("Contour", (), (Pen(p.DUNE_INK, 0.16, opacity=0.45),)),))
DISTRICTS = Style(
    (Entry("District", (), (Pen(p.REALM, 1.3, opacity=0.16), Pen(p.REALM, 0.3, (0.5, 0.9), 0.8))),),
    (Lettering("name", (), 10, "within", 6, 0, p.REALM, "bold"),),
)

_USES = {
    "Seat of power": (("castle", "palace", "hall", "court", "tower"), "#8e2418"),
    "Worship": (
        ("church", "mosque", "temple", "synagogue", "shrine", "monastery", "tomb"),
        "#5b3a94",
    ),
    "Inn": (("inn",), "#1f6b45"),
    "Trade": (("market", "shop", "guild", "harbour"), "#1d5591"),
}
_LISTED = [kind for kinds, _ in _USES.values() for kind in kinds]
_EDGE = Pen(p.INK, 0.22)
BUILDINGS = Style(
    (
        *(Entry(x, where(kind=kinds), (Fill(tint), _EDGE)) for x, (kinds, tint) in _USES.items()),
        Entry("Other building", unless("kind", *_LISTED), (Fill("#5c4a3a"), _EDGE)),
    ),
    (Lettering("number", (), 9, "beside", FOREMOST, 0, p.BLACK, "bold"),),
)

_SQUARE = "M-34 -34 L34 -34 L34 34 L-34 34 Z"


def _tile(path: str = "", width: float = 9, fill: str | None = None) -> Glyph:
    """Return a white square with a sign on it."""
    return Shape(_SQUARE, p.WHITE, p.INK, 9), *[Shape(path, fill, p.INK, width)] * bool(path)


def _mark(label: str, glyph: Glyph, size_mm: float, **columns: str) -> Entry:
    return Entry(label, where(**columns), (Mark(glyph, size_mm),))


def _stair(way: int) -> Glyph:
    """Return treads that narrow toward the foot of the page, or toward its head."""
    treads = (f"M{-x} {y * way} L{x} {y * way}" for x, y in ((34, -27), (25, -9), (16, 9), (7, 27)))
    return (Shape(" ".join(treads), None, p.INK, 10),)


_GATE = Shape(_SQUARE, _STONE, p.PAPER, 6), Shape("M-15 34 L-15 0 Q0 -30 15 0 L15 34 Z", _PAVING)
GATES = Style(
    (
        _mark("Gate", _GATE, 4.4, kind="gate"),
        _mark("Way out", g.SPOT, 1, kind="road"),
        _mark("Named bridge", g.SPOT, 0.8, kind="bridge"),
        _mark("Ferry", g.FERRY, 4, kind="ferry"),
        _mark("Ford", g.FORD, 3, kind="ford"),
        _mark(
            "Way in", (Shape("M-34 -30 L34 -30 L0 34 Z", p.ROOF, p.INK, 7),), 3.2, kind="entrance"
        ),
    ),
    (Lettering("name", (), 8.5, "beside", 8, 0, face="bold"),),
)

# The floors are laid over the walls, so that none is left where a passage meets a room.
WALLS = Style((Entry("Wall", (), (Pen(p.FADED_INK, 2.8, (0.1, 0.8)), Pen(p.INK, 1.1))),))
FITTINGS = Style(
    (
        Entry("Passage", where(kind="passage"), (Fill(p.WHITE),)),
        Entry("Water", where(kind="water"), (Fill(p.LAKE), Pen(p.RIVER, 0.3, (0.9, 0.5)))),
        Entry("Ten feet", where(kind="squares"), (Pen("#b5ab9c", 0.08),)),
        Entry("Pit", where(kind="pit"), (Fill(_STONE), Pen(_STONE, 1.6, (0.15, 0.5)))),
        Entry("Pillars", where(kind="pillars"), (Fill(p.INK),)),
    )
)
ROOMS = Style(
    (Entry("Room", (), (Fill(p.WHITE),)),),
    (Lettering("number", (), 11, "within", FOREMOST, 0, face="bold"),),
)
_LETTER_S = "M15 -17 Q-18 -28 -15 -8 Q-13 -2 0 0 Q13 2 15 8 Q18 28 -15 17"
DOORS = Style(
    (
        _mark("Door", _tile(), 3.8, kind="door"),
        _mark("Locked door", _tile(circle(10), 4, p.INK), 3.8, kind="locked"),
        _mark(
            "Portcullis",
            _tile("M-12 -34 L-12 34 M12 -34 L12 34 M-34 0 L34 0", 6),
            3.8,
            kind="portcullis",
        ),
        _mark(
            "Secret door",
            (Shape(_SQUARE, p.INK, p.INK, 9), Shape(_LETTER_S, None, p.WHITE, 10)),
            4.2,
            kind="secret",
        ),
        _mark("Stair down", _stair(1), 5, kind="stair", goes="down"),
        _mark("Stair up", _stair(-1), 5, kind="stair", goes="up"),
        _mark(
            "Shaft",
            (Shape(circle(32), p.WHITE, p.INK, 8), Shape(circle(16), p.INK)),
            4,
            kind="shaft",
        ),
    ),
    (Lettering("to_room", where(goes=("up", "down")), 7, "beside", 7, 0, p.ROOF, "italic"),),
)
LEVELS = Style((), (Lettering("name", (), 14, "within", 9, 0, face="bold"),))

PLAN_STYLES = {
    "contours": CONTOURS,
    "plans": PLANS,
    "districts": DISTRICTS,
    "buildings": BUILDINGS,
    "walls": WALLS,
    "fittings": FITTINGS,
    "rooms": ROOMS,
    "doors": DOORS,
    "gates": GATES,
    "levels": LEVELS,
}
