"""Colouring realms and river basins so that no two neighbours are alike."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geohex.geo.sphere import wrap_lon
from geohex.outputs.cartography.style.palette import PALE_TINTS, TINTS
from geohex.outputs.cartography.style.vocabulary import Condition, Entry, Fill, where

_MOST_REALMS_LISTED = 14
_REACH = 1.4
"""Two hexes are neighbours if they are within this many times the usual gap."""


def _neighbours(hexes: pd.DataFrame, codes: np.ndarray) -> dict[int, set[int]]:
    """Return the codes that lie next to each code. -1 is no code."""
    lon, lat = hexes["lon"].to_numpy(float), np.radians(hexes["lat"].to_numpy(float).clip(-89, 89))
    # Mercator keeps shapes, and stretches every length by the same 1 / cos(lat).
    points = shapely.points(np.radians(wrap_lon(lon, lon[len(lon) // 2])), np.arcsinh(np.tan(lat)))
    tree, step = shapely.STRtree(points), len(points) // 50 + 1
    (some, _), gaps = tree.query_nearest(points[::step], exclusive=True, return_distance=True)
    around: dict[int, set[int]] = defaultdict(set)
    if len(gaps):
        reach = _REACH * np.quantile(gaps * np.cos(lat[::step][some]), 0.8) / np.cos(lat)
        here, there = codes[tree.query(points, "dwithin", reach)]
        apart = (here != there) & (here >= 0) & (there >= 0)
        for one, other in set(zip(here[apart].tolist(), there[apart].tolist(), strict=True)):
            around[one].add(other)
            around[other].add(one)
    return around


def tints_of(hexes: pd.DataFrame, column: str, others: tuple[str, ...] = TINTS) -> dict[Any, str]:
    """Return a colour for each value on land, the commonest first.

    Each of the first has one of `TINTS` to itself, and the rest share `others`.
    """
    if column not in hexes or not hexes[column].notna().any():
        return {}
    codes, values = pd.factorize(hexes[column].where(hexes["surface"] == "land"), sort=True)
    order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable").tolist()
    around, chosen = _neighbours(hexes, codes), dict(zip(order, TINTS, strict=False))
    # Those with most neighbours have the least choice, so they choose first.
    for turn, code in enumerate(sorted(order[len(TINTS) :], key=lambda code: -len(around[code]))):
        taken = [chosen.get(other) for other in around[code]]
        first = turn % len(others) if others == TINTS else 0
        chosen[code] = min(others[first:] + others[:first], key=taken.count)
    names = values.tolist()
    return {names[code]: chosen[code] for code in order}


def _key(column: str, tints: dict[Any, str], labels: dict[Any, str]) -> list[Entry]:
    groups = defaultdict(list)
    for value, colour in tints.items():
        groups[labels.get(value, ""), colour].append(value)
    land = where(surface="land")
    # What an edit has added since, or a sample has missed, is still not blank.
    rest = Entry("", (*land, Condition(column, "known", ())), (Fill(PALE_TINTS[1]),))
    return [rest] + [
        # A QGIS legend would run [% ... %].
        Entry(label.replace("[%", "[ %"), land + where(**{column: tuple(values)}), (Fill(colour),))
        for (label, colour), values in groups.items()
    ]


def realm_key(hexes: pd.DataFrame) -> list[Entry]:
    tints = tints_of(hexes, "realm")
    return (
        _key("realm", tints, {name: name for name in [*tints][:_MOST_REALMS_LISTED]})
        if tints
        else []
    )


def basin_key(hexes: pd.DataFrame) -> list[Entry]:
    """The largest basins are coloured, and named after their largest rivers. The rest are grey."""
    if not (tints := tints_of(hexes, "basin", PALE_TINTS)):
        return []
    columns = ["basin", "label", "river_name", "drained_km2"]
    downstream = hexes.reindex(columns=columns).sort_values("drained_km2").to_numpy(object).tolist()
    names = {basin: f"Draining by hex {label}" for basin, label, _, _ in downstream}
    names |= {basin: river for basin, _, river, _ in downstream if isinstance(river, str)}
    labels = {
        basin: names[basin] if colour in TINTS else "Lesser basins"
        for basin, colour in tints.items()
        if colour in (*TINTS, PALE_TINTS[0])
    }
    return _key("basin", tints, labels)
