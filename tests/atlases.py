"""Real atlases and small terrains for tests."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import rasterio

import geohex
from geohex.api.atlas import value_of
from geohex.model.layers import Layers
from geohex.model.steps import Step
from geohex.play.lookup import find_place
from geohex.store import metadata
from geohex.store.database import locked
from geohex.store.edits import write_step

CTV = ["city", "town", "village"]


@cache
def built(place=None, **options):
    """Return an atlas, built once. Do not change it."""
    return geohex.build(place, **options)


def append_rows(path, layer, rows):
    """Add rows to a `my_` layer as QGIS would: with no rebuild, and no step to undo."""
    (step := Step()).append(layer, rows)
    with locked(path) as db, db:
        write_step(db, metadata.read_record(db), step)


def inner(atlas):
    """Return an atlas as the program's inner functions take it."""
    return value_of(geohex.open(atlas))


def altered(atlas, layers=None, **parts):
    """Return an atlas in memory with other `layers`, another `record` or another `read_relief`."""
    value = geohex.open(atlas)._now()
    return geohex.open(replace(value, layers=Layers(layers or value.layers), **parts))


def land(atlas):
    return atlas.hexes[atlas.hexes.surface == "land"]


def hex_of(atlas, where):
    return atlas.hexes.iloc[find_place(atlas, where).row]


def course(atlas, where):
    """Return the hexes that water passes from a place, for as long as it is on the map."""
    hexes = atlas.hexes.set_index("hex_id")
    ids = [hex_of(atlas, where).hex_id]
    while pd.notna(onward := hexes.flows_to[ids[-1]]) and onward in hexes.index:
        assert onward not in ids
        ids.append(onward)
    return hexes.loc[ids]


def write_dem(path, height_m, *, west=10.0, north=46.0, pixel=0.02, crs="EPSG:4326", nodata=None):
    rows, columns = height_m.shape
    transform = rasterio.Affine(pixel, 0, west, 0, -pixel, north)
    with rasterio.open(
        path, "w", "GTiff", columns, rows, 1, crs, transform, "float32", nodata
    ) as out:
        out.write(height_m.astype("float32"), 1)
    return path


def island_m(size=240):
    """Return a round island with valleys down its sides and a deep hollow in its east."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    out = np.hypot(x, y)
    cone = 900 * (0.8 - out) * (1 + 0.25 * np.cos(5 * np.arctan2(y, x)))
    return cone - 420 * np.exp(-((x - 0.25) ** 2 + y**2) / 0.012)
