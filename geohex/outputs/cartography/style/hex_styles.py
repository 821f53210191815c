"""The named ways to colour the hexes."""

from geohex.outputs.cartography import style as s
from geohex.outputs.cartography.style import Entry, Pen, Style, When, between, unless, where
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import terrain_glyphs as g
from geohex.outputs.cartography.style.recolouring import in_black

REALMS, BASINS = "Realms", "River basins"
Key = dict[str, tuple[When, str]]
"""By its label, each class of hexes and its colour. With no colour, it is left blank."""

_LAND = where(surface="land")
_NO_PLAN = unless("source", "plan")
_GRID = Entry("Hex side", _NO_PLAN, (Pen(p.GRID, 0.16, opacity=p.GRID_OPACITY),), from_hex_mm=3.5)
_NUMBERS = s.Lettering("label", _NO_PLAN, 5.5, "top", 1, 9.5, p.ROCK_INK, halo=False)
_UNBROWNED = ("high_mountains", "snowfield", "erg", "bog", "swamp")
"""These look the same at any height."""
_VEGETATION_LABELS = {"erg": "Erg (sand sea)", "semi_desert": "Semi-desert"}


def _area(label: str, when: When, colour: str) -> Entry:
    return Entry(label, when, (s.Fill(colour),))


def _emblem(label: str, when: When, emblem: s.Emblem) -> Entry:
    return Entry(label, when + between("land_fraction", 0.45, None), (emblem,), 4.5)


def _title(name: str) -> str:
    return _VEGETATION_LABELS.get(name, name.replace("_", " ").capitalize())


_SEA = where(surface="sea")
_LAKE = _area("Lake", where(surface="lake"), p.LAKE)
_OPEN_SEA = _area("Open sea", _SEA + between("land_fraction", None, 0.001), p.SEA)
_COASTAL = _area("Coastal waters", _SEA + between("land_fraction", 0.001, None), p.COASTAL)
_COVER = (
    *(
        Entry(_title(name), where(vegetation=name) + _LAND, (s.Fill(tint, name not in _UNBROWNED),))
        for name, tint in p.VEGETATION.items()
    ),
    *(
        Entry(_title(x), where(landscape=x), (s.Fill(tint, True),))
        for x, tint in p.LANDSCAPE.items()
    ),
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
_HAS_OWN_EMBLEM = [name for names, _ in _OWN_EMBLEMS.values() for name in names]
_LEVEL = _LOW_RELIEF + unless("landscape", *_HAS_OWN_EMBLEM)
_DRY = s.listing("water_features", but_not=("marsh",))
_FLAT = _LEVEL + _DRY
_BROADLEAF = where(vegetation=("deciduous_forest", "rainforest", "jungle"))
_CONIFER = where(vegetation="evergreen_forest")
_OPEN = where(vegetation=("grassland", "tundra", "semi_desert", "barren_rock"))
_ARABLE = where(vegetation=("grassland", "deciduous_forest"))
_WILD = _FLAT + between("farmed_fraction", None, 0.5)
_LOW, _HIGH = between("elev_ft", None, 4_000), between("elev_ft", 4_000, None)
_MARSH = s.listing("water_features", "marsh") + unless(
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
    _emblem("Ploughland", _ARABLE + _FLAT + between("farmed_fraction", 0.5, None), g.FIELDS),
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

# A hex can have several labels. It is coloured by the first of them here.
_LANDFORMS = {
    "depression": "#5d3a52",
    "valley": "#8dbb9c",
    "mountains": "#9c7456",
    "highlands": "#c08f58",
    "hills": "#e0be7a",
    "rolling": "#d3dc9c",
    "plain": "#f3f0cb",
}
_KEYS: dict[str, Key] = {
    "Elevation": {
        "Below sea level": (between("elev_ft", None, 0), "#6f9f8c"),
        "0 to 400 ft": (between("elev_ft", 0, 400), "#8fba8b"),
        "400 to 800 ft": (between("elev_ft", 400, 800), "#b3ce90"),
        "800 to 1,600 ft": (between("elev_ft", 800, 1_600), "#dedeab"),
        "1,600 to 3,000 ft": (between("elev_ft", 1_600, 3_000), "#edd994"),
        "3,000 to 5,000 ft": (between("elev_ft", 3_000, 5_000), "#d8ae76"),
        "5,000 to 8,000 ft": (between("elev_ft", 5_000, 8_000), "#b4825c"),
        "8,000 to 12,000 ft": (between("elev_ft", 8_000, 12_000), "#8d6a5f"),
        "12,000 ft and up": (between("elev_ft", 12_000, None), "#f0edeb"),
    },
    "Topography": {"Islet": (where(topography=None), "")}
    | {
        name.capitalize(): (s.listing("topography", name, but_not=tuple(_LANDFORMS)[:i]), colour)
        for i, (name, colour) in enumerate(_LANDFORMS.items())
    },
    "Ruggedness": {
        "Not measured": (where(ruggedness=None), ""),
        "Flat": (where(ruggedness="flat"), "#f3f0b4"),
        "Undulating": (where(ruggedness="undulating"), "#e6c57c"),
        "Hilly": (where(ruggedness="hilly"), "#c98a52"),
        "Mountainous": (where(ruggedness="mountainous"), "#8f5440"),
    },
    BASINS: {"No basin": ((), "")},
    "Coast access": {
        "Inland": (where(coast_access=None), ""),
        "Tidal flats": (where(coast_access="tidal"), "#6fb59b"),
        "Good landing": (where(coast_access="good"), "#f5e27a"),
        "Moderate landing": (where(coast_access="moderate"), "#e0954a"),
        "Difficult: cliffs": (where(coast_access="difficult"), "#9a5560"),
    },
    "Settlement chance": {
        "No chance of hamlets": (between("ac_chance", None, 1e-9), ""),
        "Under 5%": (between("ac_chance", 1e-9, 0.05), "#f3fcba"),
        "5 to 15%": (between("ac_chance", 0.05, 0.15), "#f5d489"),
        "15 to 35%": (between("ac_chance", 0.15, 0.35), "#eead63"),
        "35 to 70%": (between("ac_chance", 0.35, 0.7), "#dc7c4b"),
        "70% and up": (between("ac_chance", 0.7, None), "#b54d40"),
        "City, town or village": (where(habitation=("city", "town", "village")), "#8a5a7c"),
    },
    REALMS: {"No realm": ((), "")},
    # Köppen's classes, grouped as a traveller would feel them.
    "Climate": {
        "Not known": (where(koppen=None), ""),
        "Tropical, always wet": (where(koppen=("Af", "Am")), "#63ab93"),
        "Tropical, with a dry season": (where(koppen=("Aw", "As")), "#bdbe6a"),
        "Desert": (where(koppen=("BWh", "BWk")), "#fef3c9"),
        "Steppe": (where(koppen=("BSh", "BSk")), "#f2d486"),
        "Mediterranean": (where(koppen=("Csa", "Csb", "Csc")), "#dd8e6d"),
        "Warm and humid": (where(koppen=("Cfa", "Cwa")), "#93d0be"),
        "Mild and oceanic": (where(koppen=("Cfb", "Cfc", "Cwb", "Cwc")), "#d1e7c7"),
        "Continental": (where(koppen=("Dfa", "Dfb", "Dwa", "Dwb", "Dsa", "Dsb")), "#bcb0e2"),
        "Subarctic": (where(koppen=("Dfc", "Dfd", "Dwc", "Dwd", "Dsc", "Dsd")), "#8c8cbe"),
        "Tundra": (where(koppen="ET"), "#e2d9f6"),
        "Ice cap": (where(koppen="EF"), "#ffffff"),
    },
}


def keyed_style(key: Key, *, on_water: bool = False) -> Style:
    """Return a style that colours the land by `key`, under the grid and its numbers."""
    ours = _area("Sea", _SEA, p.SEA), _LAKE
    taken = {entry.label for entry in (*ours, _GRID)}
    classes = []
    for label, (when, colour) in key.items():
        when += () if on_water and colour else _LAND
        classes.append(_area(f"“{label}”" if label in taken else label, when, colour or p.BLANK))
    return Style((*ours, *classes, _GRID), (_NUMBERS,))


_DOTTED_GRID = _GRID._replace(paints=(Pen(p.BLACK, 0.13, dash_mm=(0.3, 0.45)),))
HEX_STYLES = {
    s.TERRAIN: Style((_OPEN_SEA, _COASTAL, _LAKE, *_COVER, _GRID, *_EMBLEMS), (_NUMBERS,)),
    **{name: keyed_style(key) for name, key in _KEYS.items()},
    s.INK: in_black(
        Style((_area("Land or sea", (), p.WHITE), _DOTTED_GRID, *_EMBLEMS), (_NUMBERS,))
    ),
}
"""`atlas_styles.hex_styles` gives the realms and basins of an atlas their colours."""

# A fringe covers the edge of its hex, so it draws the grid again.
FRINGE_STYLES = {
    s.TERRAIN: Style((_COASTAL._replace(when=_SEA), _LAKE, *_COVER, _GRID)),
    "Elevation": Style(HEX_STYLES["Elevation"].entries),
    s.INK: Style(HEX_STYLES[s.INK].entries[:2]),
    "Plain": Style(keyed_style({"Cape or islet": ((), "")}).entries),
}
GRID_STYLES = {s.TERRAIN: Style((_GRID,)), s.INK: Style((_DOTTED_GRID,))}
