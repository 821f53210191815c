"""How each layer is drawn."""

from geohex.model import terms
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import place_glyphs as g
from geohex.outputs.cartography.style.black import in_black
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.hex_styles import FRINGE_STYLES, HEX_STYLES, INK, TERRAIN
from geohex.outputs.cartography.style.play_styles import QHEXES, RESOURCES
from geohex.outputs.cartography.style.vocabulary import (
    Entry,
    Fill,
    Lettering,
    Mark,
    Pen,
    Style,
    When,
    between,
    unless,
    where,
)

_FLOWING = unless("is_wadi", True)
_WADI = where(is_wadi=True)


def _river(label: str, points: tuple[int, int | None], width_mm: float, hex_mm: float) -> Entry:
    pens = (Pen(p.SHALLOWS, width_mm * 1.1 + 0.4, tapers=True), Pen(p.RIVER, width_mm, tapers=True))
    return Entry(label, between("points", *points) + _FLOWING, pens, hex_mm)


def _wadi(label: str, points: tuple[int, int | None], width_mm: float, hex_mm: float) -> Entry:
    pen = Pen(p.CREEK, width_mm, dash_mm=(1.3, 0.9))
    return Entry(label, between("points", *points) + _WADI, (pen,), hex_mm)


def _river_name(points: tuple[int, int | None], size_pt: float, hex_mm: float) -> Lettering:
    when = between("points", *points)
    return Lettering(
        "name", when, size_pt, "along", 7 if size_pt > 7 else 4, hex_mm, p.WATER_INK, "italic"
    )


_CREEK = between("points", None, 2) + _FLOWING
# Creeks would clutter an atlas, but in a close-up they are most of the water.
_IN_CLOSE_UP = between("points", None, 3) + where(source=("atlas", "dem", "dice"))

_RIVERS = Style(
    (
        Entry("Creek", _CREEK, (Pen(p.CREEK, 0.26, tapers=True),), 12),
        Entry("Brook", _IN_CLOSE_UP + _FLOWING, (Pen(p.CREEK, 0.26, tapers=True),), 0),
        _river("Stream", (2, 3), 0.42, 7),
        _river("Small river", (3, 4), 0.58, 5),
        _river("Medium river", (4, 5), 0.76, 3),
        _river("Medium river, for ships", (5, 6), 0.95, 2),
        _river("Large river", (6, 8), 1.25, 1),
        _river("Great river", (8, None), 1.7, 0),
        _wadi("Gully", (1, 2), 0.14, 28),
        Entry("Dry bed", _IN_CLOSE_UP + _WADI, (Pen(p.CREEK, 0.2, dash_mm=(1.3, 0.9)),), 0),
        _wadi("Small wadi", (2, 3), 0.2, 12),
        _wadi("Wadi", (3, 6), 0.3, 6),
        _wadi("Large wadi", (6, None), 0.5, 2.5),
    ),
    (
        _river_name((8, None), 9, 1.5),
        _river_name((6, 8), 8.5, 4),
        _river_name((4, 6), 7.5, 10),
        _river_name((2, 4), 6.5, 14),
    ),
)

_SHORELINE = Pen(p.SHORE, 0.3)
_COAST = Style(
    (
        Entry(
            "Tidal flats",
            where(coast_access="tidal"),
            (Pen(p.MUD, 1.6, opacity=0.45),),
            9.5,
        ),
        Entry("Beaches", where(coast_access="good"), (Pen(p.SAND, 1.1), _SHORELINE), 9.5),
        Entry("Stony shore", where(coast_access="moderate"), (Pen(p.SHORE, 0.4),), 9.5),
        Entry(
            "Cliffs",
            where(coast_access="difficult"),
            (Pen(p.CLIFF, 0.8, dash_mm=(0.14, 0.6)), Pen(p.CLIFF, 0.26)),
            9.5,
        ),
        Entry("", (), (_SHORELINE,)),
    )
)

_LAKES = Style(
    (
        Entry("", unless("is_seasonal", True), (Fill(p.LAKE), _SHORELINE)),
        Entry(
            "Seasonal lake",
            where(is_seasonal=True),
            (Fill(p.SALT_PAN), Pen(p.RIVER, 0.25, dash_mm=(1, 0.7))),
        ),
    ),
    (Lettering("name", (), 7, "within", 4, 7, p.WATER_INK, "italic"),),
)

# The frontiers are the lines that show. QGIS letters only what it draws, hence a clear pen.
_REALMS = Style(
    (Entry("", (), (Pen(p.REALM, 0.1, opacity=0),)),),
    (Lettering("name", (), 19, "across", 9, 0, p.REALM, "bold"),),
)
_FRONTIERS = Style(
    (
        Entry(
            "Frontier",
            unless("is_inner", True),
            (Pen(p.REALM, 1.8, opacity=0.2), Pen(p.REALM, 0.45, dash_mm=(2.2, 0.8))),
        ),
        Entry("Vassal's frontier", where(is_inner=True), (Pen(p.REALM, 0.35, dash_mm=(0.7, 0.7)),)),
    )
)

_ROADS = Style((Entry("Road", (), (Pen(p.PAPER, 0.8, opacity=0.6), Pen(p.ROAD, 0.38)), 3),))


def _kind(kind: str, label: str, glyph: Glyph, size_mm: float, hex_mm: float) -> Entry:
    return Entry(label, where(kind=kind), (Mark(glyph, size_mm),), hex_mm)


_GREAT_CITY_PEOPLE = 40_000
_GREAT_CITY = where(kind="city") + between("population", _GREAT_CITY_PEOPLE, None)
_LESSER_CITY = where(kind="city") + between("population", None, _GREAT_CITY_PEOPLE)

_SYMBOL = unless("drawn_as", "plan")
_CLOSE = where(drawn_as=("symbol", "plan"))
_AFAR = unless("drawn_as", "symbol", "plan")
_HAMLETS = where(kind=("authority", "outpost"))


def _place(label: str, when: When, glyph: Glyph, size_mm: float, hex_mm: float) -> Entry:
    return Entry(label, when + _SYMBOL, (Mark(glyph, size_mm),), hex_mm)


_SETTLEMENTS = Style(
    (
        _kind("camp", "Camp", g.CAMP, 2, 9),
        _kind("steading", "Steading", g.STEADING, 2, 9),
        _place("Hamlet", where(kind="authority") + _AFAR, g.HAMLET, 1.9, 14),
        _place("Outpost", where(kind="outpost") + _AFAR, g.OUTPOST, 2.8, 14),
        _place("Hamlet", where(kind="authority") + _CLOSE, g.HAMLET, 3.4, 0),
        _place("Outpost", where(kind="outpost") + _CLOSE, g.OUTPOST, 4, 0),
        _place("Village", where(kind="village"), g.VILLAGE, 2.6, 4.5),
        _place("Town", where(kind="town"), g.TOWN, 3.5, 3),
        _place("City", _LESSER_CITY, g.CITY, 5.8, 2.2),
        _place("Great city", _GREAT_CITY, g.CITY, 7.6, 0.6),
        # Only what is drawn is lettered.
        Entry("", where(drawn_as="plan"), (Mark(g.SPOT, 7),)),
    ),
    (
        Lettering("name", _GREAT_CITY, 11.5, "beside", 10, 0.8, face="bold"),
        Lettering("name", _LESSER_CITY, 10, "beside", 9, 2.2, face="bold"),
        Lettering("name", where(kind="town"), 8.5, "beside", 8, 4),
        Lettering("name", where(kind="village"), 7, "beside", 6, 6.5),
        Lettering("name", where(kind=("camp", "steading")), 5.5, "beside", 2, 12, face="italic"),
        Lettering("name", _HAMLETS + _AFAR, 6, "beside", 3, 32, face="italic"),
        Lettering("name", _HAMLETS + _CLOSE, 7, "beside", 7, 0, face="italic"),
    ),
)

_SITES = Style(
    (
        _kind("crossroads", "Crossroads", g.CROSSROADS, 2.4, 9),
        _kind("bridge", "Bridge", g.BRIDGE, 3.4, 9),
        _kind("pass", "Pass", g.PASS, 3, 9),
        _kind("obstacle", "Obstacle", g.OBSTACLE, 2, 14),
        _kind("lair", "Lair", g.LAIR, 2.8, 13),
        _kind("enclave", "Other people", g.ENCLAVE, 2.4, 13),
        _kind("landmark", "Landmark", g.LANDMARK, 3, 9),
        _kind("dungeon", "Dungeon", g.DUNGEON, 3.8, 6),
    ),
    (
        Lettering("name", _AFAR, 6.5, "beside", 4, 22, p.ROAD, "italic"),
        Lettering("name", _CLOSE + where(kind="dungeon"), 9, "beside", 9, 0, p.ROAD, "italic"),
        Lettering(
            "name", _CLOSE + unless("kind", "dungeon"), 6.5, "beside", 4, 12, p.ROAD, "italic"
        ),
    ),
)

_HEDGE = Pen(p.LEAF_INK, 0.1, opacity=0.6)
_PLANS = Style(
    (
        Entry("Fields", where(kind="field"), (Fill(p.LANDSCAPE["fields"]), _HEDGE)),
        Entry("", where(kind="fallow"), (Fill(p.LANDSCAPE["heath"]), _HEDGE)),
        Entry("", where(kind="streets"), (Fill(p.ROCK_LIGHT),)),
        Entry("Houses", where(kind="houses"), (Fill(p.ROOF), Pen(p.INK, 0.06))),
        Entry("", where(kind="river"), (Fill(p.RIVER),)),
        Entry("", where(kind="wide_river"), (Fill(p.LAKE), _SHORELINE)),
        Entry("Piers", where(kind="harbour"), (Fill(p.ROCK_SHADE), Pen(p.INK, 0.08))),
        Entry("Town wall", where(kind="wall"), (Fill(p.INK), Pen(p.INK, 0.2))),
    )
)
# A town of solid black would drain a home printer.
_INK_HOUSES = Entry("Houses", where(kind="houses"), (Fill(p.WHITE), Pen(p.BLACK, 0.3)))
_INK_PLANS = Style(
    tuple(_INK_HOUSES if e.label == "Houses" else e for e in in_black(_PLANS).entries)
)
_LANES = Style((Entry("Lane", (), (Pen(p.ROAD, 0.25, dash_mm=(1, 0.6)),)),))
_OUTLINE = Style(
    (
        Entry("", where(kind="beyond"), (Fill(p.PAPER),)),
        Entry("", where(kind="hexagon"), (Pen(p.INK, 0.5),)),
    )
)

_RAPIDS = Style(
    tuple(
        Entry(label * named, where(rapids=kind) + between("points", *points), (mark,), hex_mm)
        for label, kind, mark in (
            ("Rapids", "rapids", Mark(g.RAPIDS, 2.5)),
            ("Falls: no boat passes", "impassable", Mark(g.FALLS, 2.5)),
        )
        # Each appears some time after the watercourse that it is on.
        for points, hex_mm, named in (((2, None), 12, True), ((None, 2), 64, False))
    )
)

_SEAS = where(kind=("sea", "bay", "strait", "reef"))
_LANDS = unless("kind", *terms.SUMMITS, *terms.WATERS, "falls", "cape")
_PEAKS = where(kind=("peak", "volcano"))
AREA_NAMES = (
    Lettering("name", _SEAS, 12, "across", 5, 0, p.WATER_INK, "italic", halo=False),
    Lettering("name", _LANDS, 12, "across", 7, 0, p.CLIFF),
)
_FEATURES = Style(
    (
        _kind("peak", "Peak", g.PEAK, 2, 7),
        _kind("volcano", "Volcano", g.VOLCANO, 2.4, 5),
        Entry("", where(kind="pass"), (Mark(g.PASS, 1.8),), 16),
        Entry("", unless("kind", *terms.SUMMITS, "lake"), (Mark(g.SPOT, 1),)),
    ),
    (
        *AREA_NAMES,
        Lettering("name", _PEAKS, 6, "beside", 4, 9.5, face="italic", with_height=True),
        Lettering("name", where(kind="cape"), 6, "beside", 4, 12, face="italic"),
        Lettering("name", where(kind="pass"), 6, "beside", 3, 16, p.ROAD, "italic"),
        Lettering("name", where(kind="falls"), 6, "beside", 4, 12, p.WATER_INK, "italic"),
    ),
)

_KEPT = unless("remove", True)
_REMOVED = where(remove=True)

# Without colour, lines are told apart by their dashes.
_INK_ROADS = Style((Entry("Road", (), (Pen(p.WHITE, 0.8), Pen(p.BLACK, 0.32, (1.3, 0.6))), 3),))
_INK_FRONTIERS = Style(
    (
        Entry("Frontier", unless("is_inner", True), (Pen(p.BLACK, 0.9, (0.9, 0.9)),)),
        Entry("Vassal's frontier", where(is_inner=True), (Pen(p.BLACK, 0.55, (0.55, 1.1)),)),
    )
)


def _and_ink(style: Style) -> dict[str, Style]:
    return {TERRAIN: style, INK: in_black(style)}


JOURNEY_STYLES = _and_ink(
    Style(
        (
            Entry(
                "Their trail",
                where(kind="trail"),
                (Pen(p.WALL, 1.1), Pen(p.ROOF, 0.65, (0.9, 0.9))),
            ),
            _kind("rumour", "Rumoured dungeon", g.RUMOUR, 5, 0),
            _kind("party", "The party", g.PARTY, 8, 0),
        ),
        (
            Lettering("name", where(kind="party"), 8.5, "beside", 10, 0, p.ROOF, "bold"),
            Lettering("name", where(kind="rumour"), 7.5, "beside", 8, 0, p.FADED_INK, "italic"),
        ),
    )
)
"""What a traveller's chart adds. It is no layer of an atlas."""

STYLES: dict[str, dict[str, Style]] = {
    "hexes": HEX_STYLES,
    "fringes": FRINGE_STYLES,
    "qhexes": {TERRAIN: QHEXES},
    "lakes": _and_ink(_LAKES),
    "rivers": _and_ink(_RIVERS),
    "plans": {TERRAIN: _PLANS, INK: _INK_PLANS},
    "lanes": _and_ink(_LANES),
    "outline": _and_ink(_OUTLINE),
    "coast": {TERRAIN: _COAST, INK: Style((Entry("", (), (Pen(p.BLACK, 0.4),)),))},
    "realms": _and_ink(_REALMS),
    "frontiers": {TERRAIN: _FRONTIERS, INK: _INK_FRONTIERS},
    "roads": {TERRAIN: _ROADS, INK: _INK_ROADS},
    "rapids": _and_ink(_RAPIDS),
    "features": _and_ink(_FEATURES),
    "sites": _and_ink(_SITES),
    "settlements": _and_ink(_SETTLEMENTS),
    "my_roads": {
        TERRAIN: Style(
            (
                Entry("Added", _KEPT, (Pen(p.EDIT, 0.4, dash_mm=(2, 1)),)),
                Entry("Removed", _REMOVED, (Pen(p.EDIT, 1.6, dash_mm=(0.3, 1.2)),)),
            )
        )
    },
    "my_hex_areas": {TERRAIN: Style((Entry("Changed", (), (Pen(p.EDIT, 0.4, dash_mm=(2, 1)),)),))},
    "my_realms": {TERRAIN: Style((Entry("Given", (), (Pen(p.EDIT, 0.6, dash_mm=(3, 1)),)),))},
    "my_hexes": {TERRAIN: Style((Entry("Note or change", (), (Mark(g.MY_NOTE, 3),)),))},
    "my_places": {
        TERRAIN: Style(
            (
                Entry("Added or changed", _KEPT, (Mark(g.MY_PLACE, 5),)),
                Entry("Removed", _REMOVED, (Mark(g.MY_REMOVAL, 3.5),)),
            )
        )
    },
    "resources": {TERRAIN: RESOURCES},
    "my_resources": {
        TERRAIN: Style((Entry("Disrupted or razed", (), (Mark(g.MY_REMOVAL, 2.5),)),))
    },
}
"""The named styles of each layer. `TERRAIN` is the default.

An entry with no label is drawn, and left out of legends.
"""
