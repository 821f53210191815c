"""A digest of the bundled Earth that is quick to read, for what lies round a map."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import Floats, Shapes, Texts
from geohex.geo.window import Window
from geohex.sources.earth import DATA

FILE = "backdrop.sqlite"
_QUERY = """
SELECT kind, name, size, wkb FROM boxes JOIN shapes USING (id)
WHERE east > ? AND north > ? AND west < ? AND south < ? AND layer = ? AND size >= ?
ORDER BY size DESC, id
"""


class Backdrop(NamedTuple):
    """Shapes in degrees. Across the 180° meridian their longitudes run on, as a window's do."""

    kinds: Texts
    names: Texts
    sizes: Floats
    shapes: Shapes


def load_backdrop(window: Window, least: Mapping[str, float]) -> dict[str, Backdrop]:
    """Return what is in the window of each layer named, from its `least` size up.

    `sea` is one shape for each side of 180°. The size of `towns` is their people, that of `rivers`
    the km² that they drain, and that of `lakes` and of named `areas` their own km².
    """
    layers = {}
    with closing(sqlite3.connect(f"{(DATA / FILE).as_uri()}?mode=ro&immutable=1", uri=True)) as db:
        for layer, size in least.items():
            sides = []
            for turn, box in zip((0, 360), window.boxes(), strict=False):
                rows = np.array(db.execute(_QUERY, (*box, layer, size)).fetchall(), object)
                kinds, names, sizes, blobs = rows.reshape(-1, 4).T
                shapes = shapely.from_wkb(blobs)
                if layer == "sea":
                    kinds, names, sizes = np.array([["sea"], [None], [0]], object)
                    shapes = np.array([shapely.coverage_union_all(shapes)])
                if layer in ("sea", "areas"):
                    shapes = shapely.segmentize(shapely.clip_by_rect(shapes, *box), 1)
                if turn:
                    shapes = shapely.transform(shapes, lambda xy: xy + np.array([360, 0]))
                sides.append((kinds, names, sizes.astype(float), shapes))
            layers[layer] = Backdrop(*map(np.concatenate, zip(*sides, strict=True)))
    return layers
