"""The digest of the other bundled files that `geohex.sources.earth.backdrop` reads."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_DEGREE, Floats, Shapes
from geohex.geo.shapes import lines_through, mended, only, parts_of
from geohex.geo.sphere import LONLAT
from geohex.geo.window import GLOBE
from geohex.model.terms import FEATURES, WATERS
from geohex.sources.earth.backdrop import FILE
from geohex.sources.earth.load import load_rivers
from geohex.sources.earth.packing import Polygons, read_points

_TILE_DEG = 5
_GRID_DEG = 2**-9
"""Multiples of a power of two end in zero bytes, and so compress well."""
_LEAST_RIVER_KM2 = 1_500
_TABLES = """
CREATE TABLE shapes (id INTEGER PRIMARY KEY, layer TEXT, kind TEXT, name TEXT, size REAL, wkb BLOB);
CREATE VIRTUAL TABLE boxes USING rtree(id, west, east, south, north);
"""


def write_backdrop(folder: Path) -> None:
    """Write the file from the others in the folder."""
    file = Polygons(folder / "land.zip")
    land = mended(file.shapes(file.touching(GLOBE)))
    layers = {
        "sea": _sea(land),
        "lakes": _lakes(folder),
        "rivers": pd.concat(_rivers(folder)),
        "towns": _towns(folder),
        "areas": _areas(folder, land),
    }
    table = pd.concat([rows.assign(layer=name) for name, rows in layers.items()])
    shapes = shapely.set_precision(table["shape"].to_numpy(), _GRID_DEG)
    table, shapes = table[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]
    rows = table.assign(wkb=shapely.to_wkb(shapes))[["layer", "kind", "name", "size", "wkb"]]
    (folder / FILE).unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.executescript(_TABLES)
        db.executemany("INSERT INTO shapes VALUES (NULL, ?, ?, ?, ?, ?)", rows.to_numpy().tolist())
        boxes = shapely.bounds(shapes)[:, [0, 2, 1, 3]].tolist()
        db.executemany("INSERT INTO boxes VALUES (NULL, ?, ?, ?, ?)", boxes)


def _km2(shapes: Shapes) -> Floats:
    lat = shapely.bounds(shapes)[:, 1::2].mean(axis=1)
    return (shapely.area(shapes) * KM_PER_DEGREE**2 * np.cos(np.radians(lat))).round()


def _sea(land: Shapes) -> pd.DataFrame:
    """Return the sea cut into tiles, which have the same vertices where they meet."""
    west, south = np.mgrid[-180:180:_TILE_DEG, -90:90:_TILE_DEG].reshape(2, -1)
    tiles = shapely.box(west, south, west + _TILE_DEG, south + _TILE_DEG)
    land = mended(shapely.simplify(land, 0.006))
    edges = shapely.clip_by_rect(shapely.boundary(land), *GLOBE)
    lines = shapely.union_all([*edges, *shapely.boundary(tiles)], grid_size=_GRID_DEG)
    faces = shapely.get_parts(shapely.polygonize([lines]))
    middles = shapely.get_point(shapely.maximum_inscribed_circle(faces), 0)
    on_land = shapely.STRtree(middles).query(land, "contains")[1]
    return pd.DataFrame({"kind": "sea", "size": 0, "shape": np.delete(faces, on_land)})


def _lakes(folder: Path) -> pd.DataFrame:
    file = Polygons(folder / "lakes.zip")
    lasting = np.flatnonzero(~np.array(file.columns["is_seasonal"]))
    shapes = mended(
        shapely.simplify(file.shapes(np.intersect1d(file.touching(GLOBE), lasting)), 0.01)
    )
    return pd.DataFrame({"kind": "lake", "size": _km2(shapes), "shape": shapes})


def _rivers(folder: Path) -> Iterator[pd.DataFrame]:
    """Yield the stretches over which the area that a mapped river drains doubles."""
    nodes = load_rivers(GLOBE, _LEAST_RIVER_KM2, folder)
    start = np.flatnonzero((nodes.down >= 0) & nodes.is_known & (nodes.wet_share > 0.1))
    ends = nodes.at[np.column_stack([start, nodes.down[start]]).ravel()]
    steps = lines_through(ends, np.repeat(np.arange(len(start)), 2), LONLAT)
    doublings = np.log2(nodes.area_km2[start] / _LEAST_RIVER_KM2).astype(int)
    for times in np.unique(doublings):
        whole = shapely.multilinestrings(parts_of(steps[doublings == times], 1)[0])
        lines = shapely.simplify(shapely.get_parts(shapely.line_merge(whole)), 0.015)
        yield pd.DataFrame({"kind": "river", "size": _LEAST_RIVER_KM2 << times, "shape": lines})


def _towns(folder: Path) -> pd.DataFrame:
    """The further a town is from any greater, the smaller it may be."""
    rows, _ = read_points(folder / "places.zip", GLOBE)
    points = shapely.points(rows["lon"] / 1000, rows["lat"] / 1000)
    towns = {"kind": "town", "name": rows["name"], "size": rows["population"], "shape": points}
    apart_km = rows["isolation_km"].astype(float)
    return pd.DataFrame(towns)[(apart_km >= 30) & (rows["population"] * apart_km**2 >= 1e8)]


def _areas(folder: Path, land: Shapes) -> pd.DataFrame:
    file = Polygons(folder / "features.zip")
    table = pd.DataFrame(file.columns)
    rows = np.flatnonzero(table["is_area"] & table["kind"].isin(FEATURES))
    rows = np.intersect1d(rows, file.touching(GLOBE))
    table, shapes = table.iloc[rows], mended(file.shapes(rows))
    is_sea = (table["kind"].isin(WATERS) & (table["kind"] != "lake")).to_numpy()
    dry = shapely.union_all(mended(shapely.simplify(land[shapely.area(land) > 0.3], 0.05)))
    shapes[is_sea] = shapely.difference(shapes[is_sea], dry)
    shapes = only(mended(shapely.simplify(shapes, shapely.area(shapes) ** 0.5 / 25)), 2)
    return table[["kind", "name"]].assign(size=_km2(shapes), shape=shapes)
