"""The rows in which two versions of a map differ, and making the same change to a third."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Ints
from geohex.model.atlas import Atlas
from geohex.model.frames import as_built, unwrapped
from geohex.model.layers import Layers, Query, hex_column
from geohex.model.own_work import row_names
from geohex.model.record import Record

NEW_ROW_IDS = 2**60
"""A row with this id or a higher one has none yet."""


class Change(NamedTuple):
    """Rows of one layer, indexed by row id. A row that takes another's place takes its id too."""

    old: pd.DataFrame
    new: pd.DataFrame


Patch = dict[str, Change]
"""The changes by layer."""


def change_between(
    old: pd.DataFrame, old_groups: Iterable[Any], new: pd.DataFrame, new_groups: Iterable[Any]
) -> Change | None:
    """Return any groups of rows, such as those of one hex, that differ. Each keeps its order."""
    members: dict[Any, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, groups in enumerate((old_groups, new_groups)):
        for place, group in enumerate(groups):
            members[group][side].append(place)
    was, now = (_cells(table, new.columns).tolist() for table in (old, new))
    dropped: list[int] = []
    added: list[int] = []
    row_ids: list[int] = []
    for before, after in members.values():
        if [was[place] for place in before] != [now[place] for place in after]:
            dropped += before
            added += after
            spare = [NEW_ROW_IDS + place for place in after[len(before) :]]
            row_ids += [*old.index[before[: len(after)]], *spare]
    if not dropped and not added:
        return None
    return Change(old.iloc[dropped], new.iloc[added].set_axis(pd.Index(row_ids, dtype="int64")))


def _cells(table: pd.DataFrame, names: Iterable[str]) -> np.ndarray:
    """Return the values as they are stored, with None for NULL."""
    columns = [
        # A file holds a single shape as a collection of one.
        shapely.to_wkb(unwrapped(table[name].to_numpy()))
        if name == "geometry"
        else table[name].to_numpy(object, na_value=None)
        for name in names
    ]
    return np.column_stack(columns)


def patched(atlas: Atlas, patch: Patch, record: Record) -> Atlas:
    """Return the generated layers of a stored atlas, with some rows changed."""

    def read(name: str, query: Query) -> pd.DataFrame:
        rows = as_built(name, atlas.layers.rows(name, query))
        if name not in patch or query.most_rows == 0:
            return rows
        kept = rows.drop(index=patch[name].old.index, errors="ignore")
        return pd.concat([kept, query.of(patch[name].new)]).astype(rows.dtypes).sort_index()

    made = [name for name in atlas.layers if name in record.made]
    return replace(atlas, layers=Layers(unread=made, read=read), record=record)


def carried_over(patch: Mapping[str, Change], atlas: Atlas) -> Patch:
    """Return the patch that does to a stored atlas what `patch` did to another version of it.

    Only the cells that the patch changed are set.
    """
    names = patch.keys() & atlas.layers.keys()
    return {name: _carried_over(name, *patch[name], atlas.layers) for name in sorted(names)}


def _carried_over(name: str, old: pd.DataFrame, new: pd.DataFrame, layers: Layers) -> Change:
    link = hex_column(new.columns)
    stored = layers.rows(name, Query(hex_ids={*old[link], *new[link]} if link else None))
    columns = [column for column in stored.columns if column in old and column in new]
    was_at = _found_in(stored, old, name, columns)
    before = row_names(name, old).get_indexer(row_names(name, new))
    here = np.append(was_at, -1)[before]

    rows, stays = new.reindex(columns=stored.columns), np.flatnonzero(here >= 0)
    is_same = _cells(old.iloc[before[stays]], columns) == _cells(new.iloc[stays], columns)
    for column in stored.columns:
        keeps = stays[is_same[:, columns.index(column)]] if column in columns else stays
        values = rows[column].astype(stored[column].dtype).array.copy()
        values[keeps] = stored[column].array[here[keeps]]
        rows[column] = values
    has_no_id = (here >= 0) & (rows.index >= NEW_ROW_IDS)
    rows = rows.set_axis(np.where(has_no_id, np.append(stored.index, 0)[here], rows.index))
    # What only the other version had is no business of this one.
    return Change(stored.iloc[was_at[was_at >= 0]], rows[(before < 0) | (here >= 0)])


def _found_in(stored: pd.DataFrame, rows: pd.DataFrame, name: str, columns: list[str]) -> Ints:
    """Return where each row is in the stored table, or -1: as it stands, or else by its name."""
    equals = defaultdict(list)
    for place, cells in enumerate(_cells(stored, columns).tolist()):
        equals[*cells].append(place)
    found = np.array([(equals[*x] or [-1]).pop(0) for x in _cells(rows, columns).tolist()], int)
    others = np.setdiff1d(np.arange(len(stored)), found)
    named = row_names(name, stored.iloc[others]).get_indexer(row_names(name, rows[found < 0]))
    found[found < 0] = np.append(others, -1)[named]
    return found
