"""Colouring realms and river basins so that no two neighbours are alike."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats, Shapes
from geohex.geo.sphere import wrap_lon
from geohex.outputs.cartography.style.palette import TINTS, pastel

_REACH = 1.9
"""Hexes count as neighbours within this many times the usual gap, so across a strait too."""


def in_mercator(lon: Floats, lat: Floats, centre_lon: float) -> Shapes:
    """Return points among which to seek the nearest. Lengths are stretched by 1 / cos(lat)."""
    x, y = np.radians([wrap_lon(lon, centre_lon), lat.clip(-89, 89)])
    return shapely.points(x, np.arcsinh(np.tan(y)))


def _neighbours(hexes: pd.DataFrame, codes: np.ndarray) -> list[list[int]]:
    """Return the pairs of codes that lie next to each other. -1 is no code."""
    lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float).clip(-89, 89)
    points, shrink = in_mercator(lon, lat, lon[len(lon) // 2]), np.cos(np.radians(lat))
    step, has = len(points) // 50 + 1, np.flatnonzero(codes >= 0)
    tree = shapely.STRtree(points)
    (some, _), gaps = tree.query_nearest(points[::step], exclusive=True, return_distance=True)
    if not len(gaps):
        return []
    reach = _REACH * np.quantile(gaps * shrink[::step][some], 0.8) / shrink
    here, there = tree.query(points[has], "dwithin", reach[has])
    pairs = np.column_stack([codes[has[here]], codes[there]])
    return pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs[:, 1] >= 0)].tolist()


def _hulls(hexes: pd.DataFrame, codes: np.ndarray, names: list[Any]) -> dict[Any, shapely.Geometry]:
    """Return roughly the ground of each name."""
    lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
    rows = np.argsort(codes, kind="stable")[(codes < 0).sum() :]
    points = in_mercator(lon[rows], lat[rows], lon[len(lon) // 2])
    hulls = shapely.convex_hull(shapely.multipoints(points, indices=codes[rows]))
    return dict(zip(names, hulls, strict=True))


def tints_of(
    hexes: pd.DataFrame, column: str, others: tuple[str, ...] = TINTS, touching: Iterable[Any] = ()
) -> dict[Any, str]:
    """Return a colour for each value on land, the commonest first.

    Each of the first has one of `TINTS` to itself, and the rest share `others`: a realm takes the one
    that is used farthest off. One whose neighbours have all of those gets a new colour.
    `touching` are pairs that a sample of the hexes may miss.
    """
    if column not in hexes or not hexes[column].notna().any():
        return {}
    codes, values = pd.factorize(hexes[column].where(hexes["surface"] == "land"), sort=True)
    names, around = values.tolist(), defaultdict(set)
    for one, other in chain(((names[a], names[b]) for a, b in _neighbours(hexes, codes)), touching):
        around[one].add(other)
        around[other].add(one)
    commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    order = [*dict.fromkeys([*(names[code] for code in commonest), *around])]
    chosen = dict(zip(order, TINTS, strict=False))
    lands = _hulls(hexes, codes, names) if others == TINTS and len(order) > len(TINTS) else {}
    # Those with most neighbours have the least choice, so they choose first.
    for name in sorted(order[len(TINTS) :], key=lambda name: -len(around[name])):
        taken, nearest = (
            {chosen.get(other) for other in around[name]},
            dict.fromkeys(others, np.inf),
        )
        if name in lands:
            gaps = shapely.distance(lands[name], [lands.get(other) for other in chosen])
            for gap, tint in zip(gaps.tolist(), chosen.values(), strict=True):
                nearest[tint] = min(nearest.get(tint, np.inf), gap)
        choices = chain(sorted(others, key=lambda tint: -nearest[tint]), map(pastel, count()))
        chosen[name] = next(tint for tint in choices if tint not in taken)
    return {name: chosen[name] for name in order}
