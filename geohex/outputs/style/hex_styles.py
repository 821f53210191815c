"""The named ways to colour the hexes."""

from colorsys import hls_to_rgb
from itertools import pairwise

from geohex.outputs.style import palette as p
from geohex.outputs.style import terrain_glyphs as g
from geohex.outputs.style.drawing import Glyph
from geohex.outputs.style.vocabulary import (
    Condition,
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
_NUMBERS = Lettering("label", (), 5.5, "top", 1, from_hex_mm=9.5, colour=p.FADED_INK, halo=False)
_LOOKS_THE_SAME_AT_ANY_HEIGHT = ("high_mountains", "snowfield", "erg", "bog", "swamp")
_VEGETATION_LABELS = {"erg": "Erg (sand sea)", "semi_desert": "Semi-desert"}


def _area(label: str, when: When, colour: str) -> Entry:
    return Entry(label, when, (Fill(colour),))


def _emblem(label: str, when: When, glyph: Glyph) -> Entry:
    return Entry(label, when + between("land_fraction", 0.45, None), (Emblem(glyph),), 4.5)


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
        p.SHALLOWS,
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
    Entry(name.capitalize(), where(landscape=name), (Fill(colour, by_height=True),))
    for name, colour in p.LANDSCAPE.items()
)
_OWN_EMBLEMS = {
    "Heather": (("moor", "heath"), g.HEATHER),
    "Reeds": (("fen",), g.MARSH),
    "Thorn trees": (("savanna",), g.SAVANNA),
    "Bushes": (("maquis",), g.MAQUIS),
    "Rice": (("paddy",), g.PADDY),
    "Date palms": (("oasis",), g.OASIS),
    "Rolling downs": (("downs",), g.DOWNS),
    "Woods and fields": (("woods_and_fields",), g.WOODS_AND_FIELDS),
}

_MOUNTAINS = where(ruggedness="mountainous")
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
    _emblem("Hills", _OPEN + _HILLS, g.HILLS),
    _emblem("Wooded hills", _BROADLEAF + _HILLS, g.BROADLEAF_HILLS),
    _emblem("Pine hills", _CONIFER + _HILLS, g.CONIFER_HILLS),
    _emblem("Woods", where(vegetation="deciduous_forest") + _WILD, g.BROADLEAF),
    _emblem("Pines", _CONIFER + _FLAT, g.CONIFERS),
    _emblem("Tall forest", where(vegetation="rainforest") + _FLAT, g.RAINFOREST),
    _emblem("Palms", where(vegetation="jungle") + _FLAT, g.JUNGLE),
    _emblem("Fields", _ARABLE + _FLAT + between("farmed_fraction", _FARMED_FROM, None), g.FIELDS),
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
    *("#6f9f8c", "#8fba8b", "#b5cf98", "#dde0a6", "#ecd596"),
    *("#d8ae76", "#b4825c", "#8d6a5f", "#f1ecea"),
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

# A prime number of pastels, so that few neighbouring basins share one.
_BASIN_COLOURS = tuple(
    "#" + bytes(round(255 * part) for part in hls_to_rgb(i / 23, 0.62 + i % 3 * 0.1, 0.4)).hex()
    for i in range(23)
)
_BASINS = (
    _area("", _LAND, p.BLANK),
    *(
        _area("", (*_LAND, Condition("basin", "cycles", (len(_BASIN_COLOURS), i))), colour)
        for i, colour in enumerate(_BASIN_COLOURS)
    ),
)

_ACCESS = (
    _area("Inland", _LAND, p.BLANK),
    _area("Tidal flats", where(coast_access="tidal"), "#6fb59b"),
    _area("Good landing", where(coast_access="good"), "#f5e27a"),
    _area("Moderate landing", where(coast_access="moderate"), "#e0954a"),
    _area("Difficult: cliffs", where(coast_access="difficult"), "#9a5560"),
)

_CHANCES = (
    ("Under 5%", 1e-9, 0.05, "#f8ecb8"),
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

TERRAIN = "Terrain"

_KEYS = {
    "Elevation": _ELEVATION,
    "Topography": _TOPOGRAPHY,
    "River basins": _BASINS,
    "Coast access": _ACCESS,
    "Settlement chance": _SETTLEMENT,
}


def keyed_style(key: tuple[Entry, ...]) -> Style:
    """Return a style that colours the land by `key`, under the grid and its numbers."""
    return Style((*_WATER, *key, _GRID), (_NUMBERS,))


HEX_STYLES = {
    TERRAIN: Style(
        (*_SEA_BY_DEPTH, _WATER[1], *_VEGETATION, *_LANDSCAPES, _GRID, *_EMBLEMS), (_NUMBERS,)
    ),
    **{name: keyed_style(key) for name, key in _KEYS.items()},
}

# A fringe covers the edge of its hex, so it draws the grid again.
FRINGE_STYLES = {
    TERRAIN: Style(
        (_area("Bay", where(surface="sea"), p.SHALLOWS), _WATER[1], *_VEGETATION, _GRID)
    ),
    "Elevation": Style((*_WATER, *_ELEVATION, _GRID)),
    "Plain": Style((*_WATER, _area("Land", _LAND, p.BLANK), _GRID)),
}
"""Under a style of the hexes that has no namesake here, the fringes are `Plain`."""
