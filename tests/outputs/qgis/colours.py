"""Telling the colours that QGIS drew."""

import math

from geohex.outputs.cartography.style import palette


def distance(colour, other):
    return math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))


def is_rock_shade(colour):
    """Tell whether a colour is about that of a peak's shaded side."""
    return distance(colour, palette.ROCK_SHADE) < 25
