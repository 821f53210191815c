"""Colours. Classes that share a hue differ in lightness or symbol, for the colour-blind."""

import numpy as np
from numpy.typing import NDArray

PAPER = "#f6efdc"
INK = "#33261c"
FADED_INK = "#66553f"
GRID = "#5a4c38"
GRID_OPACITY = 0.3
BLANK = "#e9e2cf"

SEA = "#9cc3d3"
SHALLOWS = "#b7d8df"
LAKE = "#a9d3e2"
SALT_PAN = "#eee9dc"
RIVER = "#3a7cb0"
CREEK = "#6f9fba"
WATER_INK = "#24527c"
SHORE = "#3d5f72"
SAND = "#fbf0c4"
MUD = "#6f97a0"
CLIFF = "#3f342e"

ROAD = "#9c3221"
ROOF = "#b5392a"
WALL = "#fffaf0"
GOLD = "#f0c24b"
EDIT = "#8a2bb0"

ROCK_LIGHT = "#e6d5b5"
ROCK_SHADE = "#92785c"
ROCK_INK = "#5c4631"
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
REED_INK = "#44664f"

VEGETATION = {
    "grassland": "#d6df9e",
    "deciduous_forest": "#b3cf88",
    "evergreen_forest": "#93b78f",
    "rainforest": "#6ba878",
    "jungle": "#95c472",
    "tundra": "#cbd0bb",
    "semi_desert": "#e8d6a6",
    "erg": "#f6e09a",
    "barren_rock": "#d5bb9b",
    "high_mountains": "#c2b5ac",
    "snowfield": "#f3f6f6",
    "bog": "#adb99c",
    "swamp": "#90bba6",
}

UPLAND = "#c7a577"
UPLAND_FT = (800, 7_000)
UPLAND_SHARE = 0.7
"""Over the heights of `UPLAND_FT`, from none to this share of `UPLAND` is mixed into the land."""

SHADOW = "#2e2a3c"
SUNLIGHT = "#fffbea"


def relief_rgba() -> NDArray[np.uint8]:
    """Return the colour that each relief byte lays over the map, shaped (256, 4)."""
    light = (np.arange(256) - 128) / 127
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in (SHADOW, SUNLIGHT)])
    opacity = np.where(light < 0, -0.36 * light, 0.32 * light)
    opacity[0] = 0
    return np.column_stack([colours[(light >= 0).astype(int)], 255 * opacity]).astype(np.uint8)
