"""What differs between two builds of an atlas, in every layer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Texts
from geohex.geo.grids.grid import tiling_from
from geohex.geo.grids.tiling import Tiling
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.layers import hex_column
from geohex.model.schema import LAYERS

OFF_THE_MAP = "Off the map"
_NEVER_CHANGE = ["hex_id", "label", "h3", "lon", "lat"]

_Change = tuple[str, str]
"""A `hex_id`, and what changed there."""
Tables = tuple[pd.DataFrame, pd.DataFrame]
"""Rows of one layer, before and after."""


class _Map(NamedTuple):
    tiling: Tiling
    labels: dict[str, str]
    added: set[str]


def list_changes(
    old: Atlas, new: Atlas, differing: Mapping[str, Tables] | None = None
) -> dict[str, list[str]]:
    """Return, by hex number, what changed in each hex that both atlases have.

    If the `differing` rows of each layer are known, no others are read.
    """
    labels, tiling = _labels(new, _hexes_named(differing)), tiling_from(new.record.grid)
    added = labels.keys() - _labels(old).keys() if differing is None else set()
    changes = defaultdict(list)
    names = new.record.made.keys() & old.record.made.keys() & {*old.layers} & {*new.layers}
    for name in sorted(names, key=lambda name: (name != "settlements", name)):
        if differing is None or name in differing:
            columns = [c for c in new.record.made[name] if c in old.record.made[name]]
            tables = (old[name], new[name]) if differing is None else differing[name]
            found = (
                _changed_values(columns, tables)
                if name == "hexes"
                else _changed_rows(name, columns, tables, _Map(tiling, labels, added))
            )
            for hex_id, text in found:
                if hex_id not in added and (hex_id in labels or not added):
                    changes[labels.get(hex_id, OFF_THE_MAP)].append(text)
    return dict(sorted(changes.items()))


def _hexes_named(differing: Mapping[str, Tables] | None) -> set[str] | None:
    """Return the hexes that the rows name, or None if some might be in any."""
    tables = [table for pair in (differing or {}).values() for table in pair]
    if differing is None or not all(map(hex_column, tables)):
        return None
    links = ("hex_id", "neighbour_id", "from_hex", "to_hex")
    return {name for rows in tables for c in links if c in rows for name in _as_text(rows[c])}


def _labels(atlas: Atlas, hex_ids: set[str] | None = None) -> dict[str, str]:
    hexes = select(atlas, "hexes", ["hex_id", "label"], hex_ids=hex_ids)
    return dict(hexes.to_numpy(object).tolist())


def count_changed_hexes(changes: dict[str, list[str]]) -> int:
    return len(changes.keys() - {OFF_THE_MAP})


def _changed_values(columns: list[str], tables: Tables) -> Iterator[_Change]:
    before, after = tables
    later = pd.Index(after["hex_id"]).get_indexer(before["hex_id"])
    hex_ids = before["hex_id"].to_numpy(object)[later >= 0]
    for column in pd.Index(columns).difference(_NEVER_CHANGE, sort=False):
        was, now = _as_text(before[column])[later >= 0], _as_text(after[column])[later[later >= 0]]
        for row in np.flatnonzero(was != now):
            yield hex_ids[row], f"{column} {was[row]} → {now[row]}"


def _changed_rows(name: str, columns: list[str], tables: Tables, on: _Map) -> Iterator[_Change]:
    added = on.added
    if added and name in LAYERS and LAYERS[name].geometry == "MultiLineString":
        return  # A wider map joins the lines that its edge had cut. Other layers tell what they would.
    if added and name in ("realms", "basins", "lakes", "features", "drainage_points"):
        return  # Areas grow with the map, and what is on its edge moves. The hexes tell what changed.
    was, now = (_rows(name, columns, table, on) for table in tables)
    lost, gained = (Counter(row[:2] for row in rows.elements()) for rows in (was - now, now - was))
    for verb, rows in (
        ("changes", lost & gained),
        ("loses", lost - gained),
        ("gains", gained - lost),
    ):
        for (hex_id, what), count in sorted(rows.items()):
            yield hex_id, f"{verb} {what}" + (f" ({count})" if count > 1 else "")


def _rows(name: str, columns: list[str], table: pd.DataFrame, on: _Map) -> Counter[tuple]:
    """Return each row as its `hex_id`, what to call it, and all its values."""
    tiling, labels, added = on
    if "neighbour_id" in table:
        table = table[~table["neighbour_id"].isin(added)]
    values = [_as_text(table[column]).tolist() for column in columns]
    if "geometry" in table:
        shapes = table.geometry.to_numpy()
        # Where a map grows, areas that its edge had cut run on.
        if not added or LAYERS.get(name, LAYERS["hexes"]).geometry == "Point":
            metre = 1e-5 if table.crs.is_geographic else 1
            outline = np.column_stack([shapely.bounds(shapes), shapely.length(shapes)])
            values += np.round(np.nan_to_num(outline) / metre + 0.37).T.tolist()
    if home := hex_column(table):
        hex_ids = table[home].fillna("").tolist()
    elif "geometry" in table and table.geometry.notna().all():
        at = vectors_of(shapely.point_on_surface(table.geometry.to_numpy()), tiling.crs)
        hex_ids = tiling.ids(tiling.keys_at(*to_lonlat(at))).tolist()
    else:
        hex_ids = [""] * len(table)
    return Counter(zip(hex_ids, _titles(name, table, labels), *values, strict=True))


def _titles(name: str, table: pd.DataFrame, labels: dict[str, str]) -> list[str]:
    if name in ("settlements", "sites"):
        rows = table[["name", "kind", "population"]].to_numpy(object, na_value=None)
        facts = (f"{kind}, {people:,}" if people else kind for _, kind, people in rows)
        return [
            f"{own} ({fact})" if own else f"a {fact}"
            for (own, *_), fact in zip(rows, facts, strict=True)
        ]
    if name == "features":
        return table["name"].fillna("a feature").tolist()
    if name in ("roads", "borders"):
        others = _as_text(table["to_hex" if name == "roads" else "neighbour_id"])
        way = "road" if name == "roads" else "way"
        return [f"the {way} to {labels.get(other, 'the edge')}" for other in others]
    return [f"a row of {name}"] * len(table)


def _as_text(values: pd.Series) -> Texts:
    cells = values.to_numpy(object, na_value="none")
    return np.array([str(cell) for cell in cells], object)
