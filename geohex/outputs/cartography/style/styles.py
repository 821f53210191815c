"""How each layer is drawn. To draw a new one, add its style to `STYLES`."""

from collections.abc import Container, Mapping

from geohex.model import terms
from geohex.model.layer_types import Layer
from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style import (
    FOREMOST,
    INK,
    TERRAIN,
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
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import place_glyphs as g
from geohex.outputs.cartography.style.drainage_styles import (
    BASIN_OUTLINES,
    DRAINAGE_POINTS,
    RIVER_STYLES,
)
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.hex_styles import FRINGE_STYLES, HEX_STYLES
from geohex.outputs.cartography.style.plan_styles import PLAN_STYLES, PLANS
from geohex.outputs.cartography.style.recolouring import in_black


def _kind(kind: str, label: str, glyph: Glyph, size_mm: float, hex_mm: float) -> Entry:
    return Entry(label, where(kind=kind), (Mark(glyph, size_mm),), hex_mm)


_FLOWING = unless("is_wadi", True)
_WADI = where(is_wadi=True)


def _river(label: str, points: tuple[int, int | None], width_mm: float, hex_mm: float) -> Entry:
    pens = (Pen(p.SHALLOWS, width_mm * 1.1 + 0.4, tapers=True), Pen(p.RIVER, width_mm, tapers=True))
    return Entry(label, between("points", *points) + _FLOWING, pens, hex_mm)


def _wadi(label: str, points: tuple[int, int | None], width_mm: float, hex_mm: float) -> Entry:
    pen = Pen(p.CREEK, width_mm, dash_mm=(1.3, 0.9))
    return Entry(label, between("points", *points) + _WADI, (pen,), hex_mm)


def _river_name(points: tuple[int, int | None], size_pt: float, hex_mm: float) -> Lettering:
    when, rank = between("points", *points), 7 if size_pt > 7 else 4
    return Lettering("name", when, size_pt, "along", rank, hex_mm, p.WATER_INK, "italic")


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

SHORELINE = Pen(p.SHORE, 0.3)
_CLIFFS = Pen(p.CLIFF, 0.8, dash_mm=(0.14, 0.6)), Pen(p.CLIFF, 0.26)
_COAST = Style(
    (
        Entry("Tidal shore", where(coast_access="tidal"), (Pen(p.MUD, 1.6, opacity=0.45),), 9.5),
        Entry("Beaches", where(coast_access="good"), (Pen(p.SAND, 1.1), SHORELINE), 9.5),
        Entry("Stony shore", where(coast_access="moderate"), (Pen(p.SHORE, 0.4),), 9.5),
        Entry("Cliffs", where(coast_access="difficult"), _CLIFFS, 9.5),
        Entry("Shore", (), (SHORELINE,)),
    )
)

_SALT_PAN = Fill(p.SALT_PAN), Pen(p.RIVER, 0.25, dash_mm=(1, 0.7))
_LAKE = Entry("Lake", unless("is_seasonal", True), (Fill(p.LAKE), SHORELINE))
_LAKES = Style(
    (_LAKE, Entry("Seasonal lake", where(is_seasonal=True), _SALT_PAN)),
    (Lettering("name", (), 7, "within", 4, 7, p.WATER_INK, "italic"),),
)

_OUTER, _INNER = unless("is_inner", True), where(is_inner=True)
_FRONTIERS = Style(
    (
        Entry("Frontier", _OUTER, (Pen(p.REALM, 1.8, opacity=0.2), Pen(p.REALM, 0.45, (2.2, 0.8)))),
        Entry("Vassal's frontier", _INNER, (Pen(p.REALM, 0.35, (0.7, 0.7)),)),
    )
)
_HIGHWAY, _BYWAY = where(rank="highway"), unless("rank", "highway")
_ROADS = Style(
    (
        Entry("Road", _BYWAY, (Pen(p.PAPER, 0.7, opacity=0.6), Pen(p.ROAD, 0.3)), 3),
        Entry("Highway", _HIGHWAY, (Pen(p.PAPER, 0.9, opacity=0.6), Pen(p.ROAD, 0.48)), 3),
    ),
    (Lettering("name", (), 6, "along", 2, 20, p.ROAD, "italic"),),
)
_OVER_RIVER, _OVER_STREAM = between("points", 4, None), between("points", None, 4)
_CROSSINGS = Style(
    (
        Entry(
            "River bridge", where(kind="bridge") + _OVER_RIVER, (Mark(g.LESSER_BRIDGE, 1.9),), 14
        ),
        Entry(
            "Stream bridge", where(kind="bridge") + _OVER_STREAM, (Mark(g.LESSER_BRIDGE, 1.4),), 24
        ),
        _kind("ferry", "Ferry", g.FERRY, 2, 14),
        _kind("ford", "Ford", g.FORD, 1.4, 18),
    ),
    (Lettering("name", (), 6, "beside", 2, 40, p.ROAD, "italic"),),
)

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
        _place("Hamlet centre", where(kind="authority") + _CLOSE, g.HAMLET, 3.4, 0),
        _place("Outpost centre", where(kind="outpost") + _CLOSE, g.OUTPOST, 4, 0),
        _place("Village", where(kind="village"), g.VILLAGE, 2.6, 4.5),
        _place("Town", where(kind="town"), g.TOWN, 3.5, 3),
        _place("City", _LESSER_CITY, g.CITY, 5.8, 2.2),
        _place("Great city", _GREAT_CITY, g.CITY, 7.6, 0.6),
        Entry("Town centre", where(drawn_as="plan"), (Mark(g.CENTRE, 7),)),
    ),
    (
        Lettering("name", _GREAT_CITY, 11.5, "beside", FOREMOST, 0.8, face="bold"),
        Lettering("name", _LESSER_CITY, 10, "beside", 9, 2.2, face="bold"),
        Lettering("name", where(kind="town"), 8.5, "beside", 8, 4),
        Lettering("name", where(kind="village"), 7, "beside", 6, 6.5),
        Lettering("name", where(kind=("camp", "steading")), 5.5, "beside", 2, 12, face="italic"),
        Lettering("name", _HAMLETS + _AFAR, 6, "beside", 3, 32, face="italic"),
        Lettering("name", _HAMLETS + _CLOSE, 7, "beside", 7, 0, face="italic"),
    ),
)

_ABOVE_GROUND = unless("kind", "dungeon")
_SITES = Style(
    (
        _kind("crossroads", "Crossroads", g.CROSSROADS, 2.4, 9),
        _kind("bridge", "Great bridge", g.BRIDGE, 3.4, 9),
        Entry("Pass", where(kind="pass") + unless("pass_kind", "defile"), (Mark(g.PASS, 3),), 9),
        Entry("Defile", where(pass_kind="defile"), (Mark(g.DEFILE, 2.6),), 9),
        _kind("obstacle", "Obstacle", g.OBSTACLE, 2, 14),
        _kind("lair", "Lair", g.LAIR, 2.8, 13),
        _kind("enclave", "Other people", g.ENCLAVE, 2.4, 13),
        _kind("landmark", "Landmark", g.LANDMARK, 3, 9),
        _kind("dungeon", "Dungeon", g.DUNGEON, 3.8, 6),
    ),
    (
        Lettering("name", _AFAR + unless("kind", "pass"), 6.5, "beside", 4, 22, p.ROAD, "italic"),
        Lettering("name", _CLOSE + where(kind="dungeon"), 9, "beside", 9, 0, p.ROAD, "italic"),
        Lettering("name", _CLOSE + _ABOVE_GROUND, 6.5, "beside", 4, 12, p.ROAD, "italic"),
    ),
)

_OUTLINE = Style(
    (
        Entry("Beyond the hex", where(kind="beyond"), (Fill(p.PAPER),)),
        Entry("Edge of the hex", where(kind="hexagon"), (Pen(p.INK, 0.5),)),
    )
)

# Each appears some time after the watercourse that it is on.
_ON_RIVER, _ON_CREEK = between("points", 2, None), between("points", None, 2)
_BROKEN, _FALLING = where(rapids="rapids"), where(rapids="impassable")
_RAPIDS = Style(
    (
        Entry("Rapids", _BROKEN + _ON_RIVER, (Mark(g.RAPIDS, 2.5),), 12),
        Entry("Rapids on a creek", _BROKEN + _ON_CREEK, (Mark(g.RAPIDS, 2.5),), 64),
        Entry("Falls: no boat passes", _FALLING + _ON_RIVER, (Mark(g.FALLS, 2.5),), 12),
        Entry("Falls on a creek", _FALLING + _ON_CREEK, (Mark(g.FALLS, 2.5),), 64),
    )
)

SEAS = ("sea", "bay", "strait", "reef")
NOT_AREAS = (*terms.SUMMITS, "falls", "cape", "lake")
"""The kinds of feature that are not lettered across an area. A lake has its own layer."""
_PEAKS = where(kind=("peak", "volcano"))
_AREA_NAMES = (
    Lettering("name", where(kind=SEAS), 12, "across", 5, 0, p.WATER_INK, "italic", halo=False),
    Lettering("name", unless("kind", *NOT_AREAS, *SEAS), 12, "across", 7, 0, p.CLIFF),
)
_FEATURES = Style(
    (
        _kind("peak", "Peak", g.PEAK, 2, 7),
        _kind("volcano", "Volcano", g.VOLCANO, 2.4, 5),
        _kind("pass", "Named pass", g.PASS, 1.8, 16),
        Entry("Named cape or falls", where(kind=("cape", "falls")), (Mark(g.SPOT, 1),), 12),
    ),
    (
        *_AREA_NAMES,
        Lettering("name", _PEAKS, 6, "beside", 4, 9.5, face="italic", with_height=True),
        Lettering("name", where(kind="cape"), 6, "beside", 4, 12, face="italic"),
        Lettering("name", where(kind="pass"), 6, "beside", 3, 16, p.ROAD, "italic"),
        Lettering("name", where(kind="falls"), 6, "beside", 4, 12, p.WATER_INK, "italic"),
    ),
)

# Borders are black, relief red, land cover green, built things orange and water blue.
_WOODS = ("deciduous_forest", "evergreen_forest", "rainforest", "jungle")
_QHEXES = Style(
    (
        Entry("Open ground", (), (Fill("#e6efcd"),)),
        Entry("Woods", where(ground="open", vegetation=_WOODS), (Fill("#b4d69b"),)),
        Entry("Overgrown (level 2)", where(ground="overgrown"), (Fill("#63a866"),)),
        Entry("Swampy (level 3)", where(ground="swampy"), (Fill("#9cc8dd"),)),
        Entry("Rugged (level 2)", where(ground="rugged"), (Fill("#f0c3bb"),)),
        Entry("Mountainous (level 3)", where(ground="mountainous"), (Fill("#d9837a"),)),
        Entry("Farmland", where(holds="farmland"), (Fill("#fbcf8c"),)),
        Entry("City", where(holds="city"), (Fill(p.BUILT),)),
        Entry("Qhex side", (), (Pen(p.SOOT, 0.25),), 3),
    )
)
_RESOURCES = Style(
    (
        _kind("grain", "Square of grain", g.GRAIN, 1.6, 8),
        _kind("fishery", "Fishery", g.FISHERY, 1.6, 8),
        _kind("transhumance", "Transhumance", g.RANGE, 1.6, 8),
    )
)

_JOURNEY = Style(
    (
        _kind("rumour", "Rumoured dungeon", g.RUMOUR, 5, 0),
        _kind("party", "The party", g.PARTY, 8, 0),
    ),
    (
        Lettering("name", where(kind="party"), 8.5, "beside", FOREMOST, 0, p.ROOF, "bold"),
        Lettering("name", where(kind="rumour"), 7.5, "beside", 8, 0, p.FADED_INK, "italic"),
    ),
)

FAR_RIVER_HEXES = (6, 12, 24, 48, 96, 192)
"""A river beyond the map is shown, and then widens, where it drains the area of so many hexes."""
_FAR_RIVERS = Style(
    tuple(
        Entry(f"Draining {hexes} hexes", where(kind=str(hexes)), (Pen(p.RIVER, 0.46 + 0.16 * n),))
        for n, hexes in enumerate(FAR_RIVER_HEXES)
    )
)
_FAR_TOWNS = Style(
    (Entry("Far town", (), (Mark(g.FAR_TOWN, 2),)),),
    (Lettering("name", (), 7.5, "beside", 3, 0, p.FADED_INK, "italic"),),
)

_KEPT, _REMOVED = unless("remove", True), where(remove=True)
_DRAWN, _STRUCK = Pen(p.EDIT, 0.4, (2, 1)), Pen(p.EDIT, 1.6, (0.3, 1.2))
_MY_PLACES = (
    Entry("Added or changed", _KEPT, (Mark(g.MY_PLACE, 5),)),
    Entry("Removed", _REMOVED, (Mark(g.MY_REMOVAL, 3.5),)),
)


def _one(label: str, *paints: Fill | Pen | Mark) -> Style:
    """Return a style that draws every row alike."""
    return Style((Entry(label, (), paints),))


STYLES: dict[str, Style] = {
    "hexes": HEX_STYLES[TERRAIN],
    "fringes": FRINGE_STYLES[TERRAIN],
    "qhexes": _QHEXES,
    "lakes": _LAKES,
    "rivers": _RIVERS,
    "basins": BASIN_OUTLINES,
    "drainage_points": DRAINAGE_POINTS,
    **PLAN_STYLES,
    "lanes": _one("Lane", Pen(p.ROAD, 0.25, (1, 0.6))),
    "outline": _OUTLINE,
    "coast": _COAST,
    "realms": Style((), (Lettering("name", (), 19, "across", 9, 0, p.REALM, "bold"),)),
    "frontiers": _FRONTIERS,
    "roads": _ROADS,
    "crossings": _CROSSINGS,
    "rapids": _RAPIDS,
    "features": _FEATURES,
    "sites": _SITES,
    "settlements": _SETTLEMENTS,
    "my_roads": Style((Entry("Added", _KEPT, (_DRAWN,)), Entry("Removed", _REMOVED, (_STRUCK,)))),
    "my_hex_areas": _one("Changed", _DRAWN),
    "my_realms": _one("Given", Pen(p.EDIT, 0.6, (3, 1))),
    "my_hexes": _one("Note or change", Mark(g.MY_NOTE, 3)),
    "my_places": Style(_MY_PLACES),
    "resources": _RESOURCES,
    "my_resources": _one("Disrupted or razed", Mark(g.MY_REMOVAL, 2.5)),
    "trail": _one("Their trail", Pen(p.WALL, 1.1), Pen(p.ROOF, 0.65, (0.9, 0.9))),
    "journey": _JOURNEY,
    "areas": Style((), _AREA_NAMES),
    "far_towns": _FAR_TOWNS,
    "far_lakes": Style((_LAKE._replace(when=()),)),
    "far_sea": _one("Sea", Fill(p.SEA), SHORELINE),
    "far_rivers": _FAR_RIVERS,
    "margin": _one("Paper", Fill(p.PAPER)),
    "blank": Style(()),
}

# Without colour, lines are told apart by their dashes. Solid black houses would drain a printer.
_PLANS_IN_INK: dict[str, tuple[Fill | Pen, ...]] = {
    "Houses": (Fill(p.WHITE), Pen(p.BLACK, 0.13)),
    "Channel": (Fill(p.WHITE), Pen(p.BLACK, 0.3)),
}
_IN_INK = {
    "plans": Style(
        tuple(
            e._replace(paints=_PLANS_IN_INK.get(e.label, e.paints)) for e in in_black(PLANS).entries
        )
    ),
    "coast": _one("Shore", Pen(p.BLACK, 0.4)),
    "contours": _one("Contour", Pen(p.BLACK, 0.1, (1.6, 0.8))),
    "roads": Style((Entry("Road", (), (Pen(p.WHITE, 0.8), Pen(p.BLACK, 0.32, (1.3, 0.6))), 3),)),
    "frontiers": Style(
        (
            Entry("Frontier", _OUTER, (Pen(p.BLACK, 0.9, (0.9, 0.9)),)),
            Entry("Vassal's frontier", _INNER, (Pen(p.BLACK, 0.55, (0.55, 1.1)),)),
        )
    ),
    "far_rivers": _one("River", Pen(p.BLACK, 0.25)),
    "blank": _one("Land", Fill(p.WHITE)),
}
"""The Ink styles that are not simply those above in black."""

MAP_LAYERS = LAYERS | {
    "trail": Layer("LineString", "The trail", legend="The journey"),
    "journey": Layer("Point", "The journey"),
    "areas": Layer("LineString", "Seas and ranges"),
    "far_towns": Layer("Point", "Far towns", legend="Settlements"),
    "far_lakes": Layer("Polygon", "Far lakes"),
    "far_sea": Layer("Polygon", "Far seas"),
    "far_rivers": Layer("LineString", "Far rivers"),
    "margin": Layer("Polygon", "Margin"),
    "blank": Layer("Polygon", "Blank land"),
}
"""The layers of an atlas, and those that only a map has: a party's tracks and the surroundings."""

EVERYWHERE = [name for name in LAYERS if name in STYLES and LAYERS[name].shown == "everywhere"]
"""The layers of an atlas that every painter draws, from back to front."""

_ECHOES = ((0.9, 0.75), (2, 0.55), (3.5, 0.35))
WATERLINES = {
    TERRAIN: {mm: Pen(p.WATERLINE, 0.13, opacity=opacity) for mm, opacity in _ECHOES},
    INK: {mm: Pen(p.BLACK, 0.13) for mm, _ in _ECHOES[:2]},
}
"""The lines that echo a coast, by how far out to sea they are."""


def styles_of(layer: str, of_hexes: Mapping[str, Style] = HEX_STYLES) -> Mapping[str, Style]:
    """Return a layer's styles by name, with `TERRAIN` first."""
    if layer in ("hexes", "fringes"):
        return of_hexes if layer == "hexes" else FRINGE_STYLES
    pictorial = {TERRAIN: STYLES[layer], INK: _IN_INK.get(layer) or in_black(STYLES[layer])}
    return pictorial | (RIVER_STYLES if layer == "rivers" else {})


def style_under(styles: Container[str], of_hexes: str) -> str:
    """Return which of a layer's styles goes with a style of the hexes."""
    return next(name for name in (of_hexes, "Plain", TERRAIN) if name in styles)
