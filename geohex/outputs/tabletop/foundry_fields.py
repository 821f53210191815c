"""The fields of a Foundry scene that are the same for every map.

Foundry migrates a scene from an older version only if it has all the fields of that version.
"""

from typing import Any

BUILDS = {12: "12.324", 13: "13.341", 14: "14.359"}
"""The first stable build of each version: Foundry refuses a scene from a build later than itself."""
_LEVEL_ID = "defaultLevel0000"
_UNTINTED = "#ffffff"
_PLACEMENT = {"offsetX": 0, "offsetY": 0, "fit": "fill", "scaleX": 1, "scaleY": 1, "rotation": 0}
_FOG_COLOURS = {"explored": None, "unexplored": None}
_COLLECTIONS = ("drawings", "tokens", "lights", "notes", "sounds", "regions", "tiles", "walls")
_LINKS = ("thumb", "playlist", "playlistSound", "journal", "journalEntryPage", "folder")
_STATS = (
    *("systemId", "systemVersion", "createdTime", "modifiedTime", "lastModifiedBy"),
    *("compendiumSource", "duplicateSource"),
)


def other_fields(version: int, picture: str, colour: str) -> dict[str, Any]:
    """Return all but a scene's name, size, grid and flags."""
    stats = {"coreVersion": BUILDS[version], **dict.fromkeys(_STATS)}
    if version >= 13:
        stats["exportSource"] = None
    return {
        "active": False,
        "navigation": True,
        "navOrder": 0,
        "navName": "",
        "padding": 0,
        "initial": {"x": None, "y": None, "scale": None},
        "tokenVision": False,
        "environment": _daylight(),
        "weather": "",
        "sort": 0,
        "ownership": {"default": 0},
        **{name: [] for name in _COLLECTIONS},
        **dict.fromkeys(_LINKS),
        **(_on_a_level(picture, colour) if version >= 14 else _as_background(picture, colour)),
        "_stats": stats,
    }


def _as_background(picture: str, colour: str) -> dict[str, Any]:
    texture = {"src": picture, "anchorX": 0, "anchorY": 0, "tint": _UNTINTED, "alphaThreshold": 0}
    return {
        "background": texture | _PLACEMENT,
        "backgroundColor": colour,
        "foreground": None,
        "foregroundElevation": None,
        "fog": {"exploration": False, "overlay": None, "colors": _FOG_COLOURS},
        "templates": [],
    }


def _on_a_level(picture: str, colour: str) -> dict[str, Any]:
    texture = {"tint": _UNTINTED, "alphaThreshold": 0.75}
    level = {
        "_id": _LEVEL_ID,
        "name": "Map",
        "elevation": {"bottom": 0, "top": 20},
        "background": {"src": picture, "color": colour, **texture},
        "foreground": {"src": None, **texture},
        "fog": {"src": None, "tint": _UNTINTED},
        "textures": {"anchorX": 0.5, "anchorY": 0.5, **_PLACEMENT},
        "visibility": {"levels": []},
        "sort": 0,
        "flags": {},
    }
    return {
        "levels": [level],
        "initialLevel": _LEVEL_ID,
        "shiftX": 0,
        "shiftY": 0,
        "fog": {"mode": 0, "colors": _FOG_COLOURS},
        "transition": {"type": None, "duration": 1500, "activeOnly": False},
    }


def _daylight() -> dict[str, Any]:
    neutral = dict.fromkeys(("luminosity", "saturation", "shadows"), 0)
    light = {"enabled": False, "alpha": 0.5, "bright": False, "color": None, "coloration": 1}
    return {
        "darknessLevel": 0,
        "darknessLock": False,
        "globalLight": {**light, **neutral, "contrast": 0, "darkness": {"min": 0, "max": 1}},
        "cycle": True,
        "base": {**neutral, "hue": 0, "intensity": 0},
        "dark": {**neutral, "hue": 257 / 360, "intensity": 0, "luminosity": -0.25},
    }
