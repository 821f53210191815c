"""The named ways to colour the hexes."""

from collections.abc import Container
from itertools import pairwise

from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import terrain_glyphs as g
from geohex.outputs.cartography.style.black import in_black
from geohex.outputs.cartography.style.vocabulary import (
    Emblem,
    Entry,
    Fill,
    Lettering,
    Pen,
    Style,
    When,
    between,
    listing,
    unless,
    where,
)

_LAND = where(surface="land")
_GRID = Entry("", (), (Pen(p.GRID, 0.16, opacity=p.GRID_OPACITY),), from_hex_mm=3.5)
_NUMBERS = Lettering("label", (), 5.5, "top", 1, from_hex_mm=9.5, colour=p.ROCK_INK, halo=False)
_LOOKS_THE_SAME_AT_ANY_HEIGHT = ("high_mountains", "snowfield", "erg", "bog", "swamp")
_VEGETATION_LABELS = {"erg": "Erg (sand sea)", "semi_desert": "Semi-desert"}


def _area(label: str, when: When, colour: str) -> Entry:
    return Entry(label, when, (Fill(colour),))


def _emblem(label: str, when: When, emblem: Emblem) -> Entry:
    return Entry(label, when + between("land_fraction", 0.45, None), (emblem,), 4.5)


_WATER = (
    _area("Sea", where(surface="sea"), p.SEA),
    _area("Lake", where(surface="lake"), p.LAKE),
)
_OPEN_SEA = 0.001
_SEA_BY_DEPTH = (
    _area("Open sea", where(surface="sea") + between("land_fraction", None, _OPEN_SEA), p.SEA),
    _area(
        "Coastal waters",
        where(surface="sea") + between("land_fraction", _OPEN_SEA, None),
        p.COASTAL,
    ),
)
_VEGETATION = tuple(
    Entry(
        _VEGETATION_LABELS.get(name, name.replace("_", " ").capitalize()),
        where(vegetation=name) + _LAND,
        (Fill(colour, by_height=name not in _LOOKS_THE_SAME_AT_ANY_HEIGHT),),
    )
    for name, colour in p.VEGETATION.items()
)

_LANDSCAPES = tuple(
    Entry(name.replace("_", " ").capitalize(), where(landscape=name), (Fill(colour, True),))
    for name, colour in p.LANDSCAPE.items()
)
_OWN_EMBLEMS = {
    "Heather": (("moor", "heath"), g.HEATHER),
    "Feather grass": (("steppe", "high_steppe", "prairie"), g.STEPPE),
    "Reeds": (("fen",), g.MARSH),
    "Thorn trees": (("savanna",), g.SAVANNA),
    "Bushes": (("maquis",), g.MAQUIS),
    "Rice": (("paddy",), g.PADDY),
    "Date palms": (("oasis",), g.OASIS),
    "Rolling downs": (("downs",), g.DOWNS),
    "Copses": (("woods_and_fields",), g.WOODS_AND_FIELDS),
}

# The floor of a valley stays open.
_MOUNTAINS = where(ruggedness="mountainous") + unless("topography", "valley")
_HILLS = where(ruggedness="hilly")
_LOW_RELIEF = unless("ruggedness", "mountainous", "hilly")
_LEVEL = _LOW_RELIEF + unless(
    "landscape", *(n for names, _ in _OWN_EMBLEMS.values() for n in names)
)
_DRY = listing("water_features", but_not=("marsh",))
_FLAT = _LEVEL + _DRY
_BROADLEAF = where(vegetation=("deciduous_forest", "rainforest", "jungle"))
_CONIFER = where(vegetation="evergreen_forest")
_OPEN = where(vegetation=("grassland", "tundra", "semi_desert", "barren_rock"))
_ARABLE = where(vegetation=("grassland", "deciduous_forest"))
_FARMED_FROM = 0.5
_WILD = _FLAT + between("farmed_fraction", None, _FARMED_FROM)
_LOW, _HIGH = between("elev_ft", None, 4_000), between("elev_ft", 4_000, None)
_MARSH = listing("water_features", "marsh") + unless(
    "vegetation", "bog", "swamp", "erg", "high_mountains", "snowfield"
)

_EMBLEMS = (
    _emblem("Snowy peaks", where(vegetation="high_mountains"), g.SNOWY_MOUNTAINS),
    _emblem("Icebound peaks", where(vegetation="snowfield") + _MOUNTAINS, g.SNOWY_MOUNTAINS),
    _emblem("Mountains", _OPEN + _MOUNTAINS, g.MOUNTAINS),
    _emblem("Wooded mountains", _BROADLEAF + _MOUNTAINS, g.BROADLEAF_MOUNTAINS),
    _emblem("Pine mountains", _CONIFER + _MOUNTAINS, g.CONIFER_MOUNTAINS),
    _emblem("Hills", _OPEN + _HILLS + unless("landscape", "moor", "heath"), g.HILLS),
    _emblem("Moorland hills", _OPEN + _HILLS + where(landscape=("moor", "heath")), g.HEATHER_HILLS),
    _emblem("Wooded hills", _BROADLEAF + _HILLS, g.BROADLEAF_HILLS),
    _emblem("Pine hills", _CONIFER + _HILLS, g.CONIFER_HILLS),
    _emblem("Woods", where(vegetation="deciduous_forest") + _WILD, g.BROADLEAF),
    _emblem("Pines", _CONIFER + _FLAT, g.CONIFERS),
    _emblem("Tall forest", where(vegetation="rainforest") + _FLAT, g.RAINFOREST),
    _emblem("Palms", where(vegetation="jungle") + _FLAT, g.JUNGLE),
    _emblem(
        "Ploughland", _ARABLE + _FLAT + between("farmed_fraction", _FARMED_FROM, None), g.FIELDS
    ),
    _emblem("Grass", where(vegetation="grassland") + _WILD + _LOW, g.GRASS),
    _emblem("High pasture", where(vegetation="grassland") + _WILD + _HIGH, g.PASTURE),
    _emblem("Moss", where(vegetation="tundra") + _FLAT, g.TUNDRA),
    _emblem("Scrub", where(vegetation="semi_desert") + _FLAT, g.SCRUB),
    _emblem("Rocks", where(vegetation="barren_rock") + _FLAT, g.ROCKS),
    _emblem("Dunes", where(vegetation="erg"), g.DUNES),
    _emblem("Ice", where(vegetation="snowfield") + unless("ruggedness", "mountainous"), g.SNOW),
    *(
        _emblem(label, where(landscape=names) + _LOW_RELIEF + unless("vegetation", "bog"), glyph)
        for label, (names, glyph) in _OWN_EMBLEMS.items()
    ),
    _emblem("Marsh", _MARSH + _LEVEL, g.MARSH),
    _emblem("Mire", where(vegetation="bog"), g.MARSH),
    _emblem("Flooded forest", where(vegetation="swamp"), g.SWAMP),
)

_HEIGHTS_FT = (None, 0, 400, 800, 1_600, 3_000, 5_000, 8_000, 12_000, None)
_HEIGHT_COLOURS = (
    *("#6f9f8c", "#8fba8b", "#b3ce90", "#dedeab", "#edd994"),
    *("#d8ae76", "#b4825c", "#8d6a5f", "#f0edeb"),
)


def _height_label(low_ft: int | None, high_ft: int | None) -> str:
    if low_ft is None:
        return "Below sea level"
    return f"{low_ft:,} ft and up" if high_ft is None else f"{low_ft:,} to {high_ft:,} ft"


_ELEVATION = tuple(
    _area(_height_label(*band), _LAND + between("elev_ft", *band), colour)
    for band, colour in zip(pairwise(_HEIGHTS_FT), _HEIGHT_COLOURS, strict=True)
)

# A hex can have several labels. It is coloured by the first of them here.
_LANDFORMS = {
    "depression": "#5f8fa0",
    "valley": "#8dbb9c",
    "mountains": "#9c7456",
    "highlands": "#c08f58",
    "hills": "#e0be7a",
    "rolling": "#d3dc9c",
    "plain": "#f3f0cb",
}
_TOPOGRAPHY = tuple(
    _area(name.capitalize(), listing("topography", name, but_not=tuple(_LANDFORMS)[:i]), colour)
    for i, (name, colour) in enumerate(_LANDFORMS.items())
)

# Köppen's classes, grouped as a traveller would feel them.
_CLIMATES = {
    "Tropical, always wet": (("Af", "Am"), "#63ab93"),
    "Tropical, with a dry season": (("Aw", "As"), "#bdbe6a"),
    "Desert": (("BWh", "BWk"), "#fef3c9"),
    "Steppe": (("BSh", "BSk"), "#f2d486"),
    "Mediterranean": (("Csa", "Csb", "Csc"), "#dd8e6d"),
    "Warm and humid": (("Cfa", "Cwa"), "#93d0be"),
    "Mild and oceanic": (("Cfb", "Cfc", "Cwb", "Cwc"), "#d1e7c7"),
    "Continental": (("Dfa", "Dfb", "Dwa", "Dwb", "Dsa", "Dsb"), "#bcb0e2"),
    "Subarctic": (("Dfc", "Dfd", "Dwc", "Dwd", "Dsc", "Dsd"), "#8c8cbe"),
    "Tundra": (("ET",), "#e2d9f6"),
    "Ice cap": (("EF",), "#ffffff"),
}
UNKEYED = _area("", _LAND, p.BLANK)
_CLIMATE = (
    UNKEYED,
    *(_area(name, _LAND + where(koppen=codes), tint) for name, (codes, tint) in _CLIMATES.items()),
)

_ACCESS = (
    _area("Inland", _LAND, p.BLANK),
    _area("Tidal flats", where(coast_access="tidal"), "#6fb59b"),
    _area("Good landing", where(coast_access="good"), "#f5e27a"),
    _area("Moderate landing", where(coast_access="moderate"), "#e0954a"),
    _area("Difficult: cliffs", where(coast_access="difficult"), "#9a5560"),
)

_CHANCES = (
    ("Under 5%", 1e-9, 0.05, "#f3fcba"),
    ("5 to 15%", 0.05, 0.15, "#f5d489"),
    ("15 to 35%", 0.15, 0.35, "#eead63"),
    ("35 to 70%", 0.35, 0.7, "#dc7c4b"),
    ("70% and up", 0.7, None, "#b54d40"),
)
_SETTLEMENT = (
    _area("No chance of hamlets", _LAND, p.BLANK),
    *(_area(label, between("ac_chance", *band), colour) for label, *band, colour in _CHANCES),
    _area("City, town or village", where(habitation=("city", "town", "village")), "#8a5a7c"),
)

TERRAIN, INK, REALMS, BASINS = "Terrain", "Ink", "Realms", "River basins"

_KEYS = {
    "Elevation": _ELEVATION,
    "Topography": _TOPOGRAPHY,
    BASINS: (UNKEYED,),
    "Coast access": _ACCESS,
    "Settlement chance": _SETTLEMENT,
    REALMS: (UNKEYED,),
    "Climate": _CLIMATE,
}


def keyed_style(key: tuple[Entry, ...]) -> Style:
    """Return a style that colours the land by `key`, under the grid and its numbers."""
    return Style((*_WATER, *key, _GRID), (_NUMBERS,))


_TERRAIN = Style(
    (*_SEA_BY_DEPTH, _WATER[1], *_VEGETATION, *_LANDSCAPES, _GRID, *_EMBLEMS), (_NUMBERS,)
)
_DOTTED_GRID = _GRID._replace(paints=(Pen(p.BLACK, 0.13, dash_mm=(0.3, 0.45)),))
_WHITE = _area("", (), p.WHITE)
HEX_STYLES = {
    TERRAIN: _TERRAIN,
    **{name: keyed_style(key) for name, key in _KEYS.items()},
    INK: in_black(Style((_WHITE, _DOTTED_GRID, *_EMBLEMS), (_NUMBERS,))),
}
"""`column_styles.hex_styles` gives the realms and basins of an atlas their colours."""

_BAY = _area("Bay", where(surface="sea"), p.COASTAL)
# A fringe covers the edge of its hex, so it draws the grid again.
FRINGE_STYLES = {
    TERRAIN: Style((_BAY, _WATER[1], *_VEGETATION, *_LANDSCAPES, _GRID)),
    "Elevation": Style((*_WATER, *_ELEVATION, _GRID)),
    INK: Style((_WHITE, _DOTTED_GRID)),
    "Plain": Style((*_WATER, _area("Land", _LAND, p.BLANK), _GRID)),
}


def style_under(styles: Container[str], of_hexes: str) -> str:
    """Return which of a layer's styles goes with a style of the hexes."""
    return next(name for name in (of_hexes, "Plain", TERRAIN) if name in styles)
