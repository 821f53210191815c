"""Random edits, made as QGIS would make them, and atlases compared row for row."""

from collections import Counter

import geopandas as gpd
import numpy as np
import shapely
from atlases import CTV, append_rows, land

import geohex
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import plan_rebuild
from geohex.pipeline.run import make_atlas
from geohex.pipeline.world import open_terrain
from geohex.store.file import AtlasFile

KINDS = (
    "village", "city", "no town", "rename", "dungeon", "hamlet", "no hamlet", "road", "no road",
    "height", "forest", "rapids", "realm", "reveal",
)  # fmt: skip


def rebuilt_in_full(path):
    plan = plan_rebuild(AtlasFile(path).read(), 0, None)
    return geohex.Atlas(make_atlas(plan, open_terrain(plan.options), lambda *_: None, Workers(1)))


def rows_of(table):
    table = table.copy()
    if "geometry" in table:
        shapes = table.pop("geometry").to_numpy()
        table["shape"] = [shapely.get_coordinates(shape).tobytes() for shape in shapes]
    return Counter(map(tuple, table.to_numpy(object, na_value=None)))


def differences(one, other):
    """Return, by layer, how many rows each has that the other lacks."""
    assert one.record.made == other.record.made
    counts = {}
    for name in one.record.made:
        mine, theirs = rows_of(one[name]), rows_of(other[name][one[name].columns])
        if mine != theirs:
            counts[name] = (mine - theirs).total(), (theirs - mine).total()
    return counts


def make_edit(path, atlas, kind, rng):
    """Add one row to a `my_` layer, and return its shape."""

    def one(table):
        return table.geometry.iloc[rng.integers(len(table))]

    places, spot = atlas.settlements, one(land(atlas).query("land_fraction == 1")).centroid
    town, hamlet = one(places[places.kind.isin(CTV)]), one(places[~places.kind.isin(CTV)])
    across = np.sqrt(atlas.hexes.geometry.iloc[0].area)
    onward = shapely.Point(shapely.get_coordinates(spot)[0] + rng.uniform(-3, 3, 2) * across)
    layer, shape, values = {
        "village": ("my_places", spot, {"name": "Newham", "kind": "village"}),
        "city": ("my_places", spot, {"name": "Newcastle", "population": 90_000}),
        "no town": ("my_places", town, {"remove": True}),
        "rename": ("my_places", town, {"name": "Othername"}),
        "dungeon": ("my_places", spot, {"name": "The Pit", "kind": "dungeon"}),
        "hamlet": ("my_places", spot, {"name": "Little End", "kind": "authority"}),
        "no hamlet": ("my_places", hamlet, {"remove": True, "kind": "authority"}),
        "road": ("my_roads", shapely.LineString([spot, onward]), {}),
        "no road": ("my_roads", one(atlas.roads), {"remove": True}),
        "height": ("my_hexes", spot, {"elev_ft": 7000}),
        "forest": ("my_hex_areas", spot.buffer(2 * across), {"vegetation": "jungle"}),
        "rapids": ("my_hexes", spot, {"rapids": "impassable"}),
        "realm": ("my_realms", spot.buffer(2 * across), {"name": "Newland"}),
        "reveal": ("my_hexes", town, {"revealed": True}),
    }[kind]
    append_rows(path, layer, gpd.GeoDataFrame([values], geometry=[shape], crs=atlas.hexes.crs))
    return shape
