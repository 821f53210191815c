"""Colours."""

import numpy as np
from numpy.typing import NDArray

SHADOW = "#2e2a3c"
SUNLIGHT = "#fffbea"


def relief_rgba() -> NDArray[np.uint8]:
    """Return the colour that each relief byte lays over the map, shaped (256, 4)."""
    light = (np.arange(256) - 128) / 127
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in (SHADOW, SUNLIGHT)])
    opacity = np.where(light < 0, -0.5 * light, 0.4 * light)
    opacity[0] = 0
    return np.column_stack([colours[(light >= 0).astype(int)], 255 * opacity]).astype(np.uint8)
