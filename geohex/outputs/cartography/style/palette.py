"""Colours. Classes that share a hue differ in lightness or symbol, for the colour-blind."""

from colorsys import hls_to_rgb

import numpy as np
from numpy.typing import NDArray

PAPER = "#f6efdc"
INK = "#33261c"
FADED_INK = "#66553f"
GRID = "#5a4c38"
GRID_OPACITY = 0.36
BLANK = "#e9e2cf"
BLACK, WHITE = "#000000", "#ffffff"

SEA = "#aed0d6"
SHALLOWS = "#d3e8e2"
COASTAL = "#bcd9da"
WATERLINE = "#4d8499"
LAKE = "#aed6e6"
SALT_PAN = "#eee9dc"
RIVER = "#2a6fb0"
CREEK = "#3f83bb"
WATER_INK = "#24527c"
SHORE = "#3d5f72"
SAND = "#fbf0c4"
MUD = "#6f97a0"
CLIFF = "#59443a"

ROAD = "#8c3a1e"
ROOF = "#b5392a"
WALL = "#fffaf0"
GOLD = "#f0c24b"
REALM = "#6d2447"
EDIT = "#8a2bb0"
SOOT, BUILT = "#111111", "#ee8a1c"

ROCK_LIGHT = "#f0e2c4"
ROCK_SHADE = "#a8906f"
ROCK_INK = "#513c29"
SNOW = "#ffffff"
ICE = "#9db6c8"
LEAF = "#7fa653"
LEAF_SHADE = "#5b8643"
NEEDLE = "#5d8d64"
NEEDLE_SHADE = "#3c694e"
LEAF_INK = "#38552f"
GRASS_INK = "#86954c"
CROP_INK = "#ab9a4b"
DUNE = "#d9b465"
DUNE_INK = "#ab8040"
HEATHER_INK = "#84657f"
REED_INK = "#44664f"

VEGETATION = {
    "grassland": "#dadf9f",
    "deciduous_forest": "#a9c882",
    "evergreen_forest": "#97b992",
    "rainforest": "#6ba878",
    "jungle": "#95c472",
    "tundra": "#cfd6bd",
    "semi_desert": "#ebdcb0",
    "erg": "#f5dc90",
    "barren_rock": "#d5bb9b",
    "high_mountains": "#cdc2bb",
    "snowfield": "#f3f6f6",
    "bog": "#adb99c",
    "swamp": "#90bba6",
}

LANDSCAPE = {
    "fields": "#e9df9f",
    "woods_and_fields": "#c8d490",
    "pasture": "#c4da98",
    "downs": "#e2e6b2",
    "paddy": "#bcdca8",
    "oasis": "#b9d58c",
    "moor": "#c9b7ab",
    "heath": "#d6c7a6",
    "fen": "#b9d3b4",
    "steppe": "#e4dea6",
    "savanna": "#e3d892",
    "maquis": "#c9cb8e",
}
"""These landscapes have a colour of their own, over that of their vegetation."""
UPLAND = "#d0ad7f"
UPLAND_FT = (1_000, 6_500)
UPLAND_SHARE = 0.8
"""Over the heights of `UPLAND_FT`, from none to this share of `UPLAND` is mixed into the land."""

TINTS = ("#f3df99", "#75c4b1", "#f1ac94", "#aca3d4", "#b5b45f", "#f3c6f9", "#c78b92")
"""For realms and basins. Any two differ, whichever of the eye's cones is missing."""
PALE_TINTS = ("#f7f3e8", "#dedad0", "#c3bfb6", "#a8a49c", "#8e8a83")
UNTINTED = "#d0ccc3"
RAMP = ("#f9f5d5", "#e2edb8", "#bcdfa9", "#93cfae", "#77b8bf", "#799fcb", "#9486c4")
"""For the user's numbers, from low to high."""

SHADOW = "#4a3526"
SUNLIGHT = "#fffbea"
LEVEL_GROUND = 128
"""The relief's byte for ground that is neither lit nor shaded."""
VEIL = 0.36
"""The opacity of the paper that is laid over all that is beyond the hexes."""


def mixed(colour: str, other: str, share: float) -> str:
    """Return `colour` with a share of `other` in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def pastel(number: int) -> str:
    """Return one of an endless series of soft colours, whose hues are a golden angle apart."""
    parts = hls_to_rgb((0.08 + number * 0.381966) % 1, 0.62 + number % 3 * 0.09, 0.45)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def bands_of(*colours: str) -> NDArray[np.float32]:
    """Return the red, green and blue of colours, shaped (3, colours)."""
    rgb = np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8)
    return rgb.reshape(-1, 3).T.astype(np.float32)


def relief_rgba() -> NDArray[np.uint8]:
    """Return the colour that each relief byte lays over the map, shaped (256, 4)."""
    light = (np.arange(256) - LEVEL_GROUND) / 127
    colours = bands_of(SHADOW, SUNLIGHT).T
    opacity = np.where(light < 0, -0.3 * light, 0.32 * light)
    opacity[0] = 0
    return np.column_stack([colours[(light >= 0).astype(int)], 255 * opacity]).astype(np.uint8)
