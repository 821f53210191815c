"""The columns and layers that the user has added to an atlas. They outlast every rebuild."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of, select
from geohex.model.schema import GENERATED, LAYERS

_NAMING = ("hex_id", "neighbour_id", "from_hex", "to_hex", "name")
_IDS = {"hexes": ["hex_id"], "qhexes": ["qhex_id"]}


def columns_of(layers: Mapping[str, pd.DataFrame]) -> dict[str, list[str]]:
    """Return each layer's columns, for `Record.made`."""
    return {name: [c for c in table.columns if c != "geometry"] for name, table in layers.items()}


def is_own_layer(atlas: Atlas, name: str) -> bool:
    """Tell whether a layer is the user's. It may have a name that geohex took up later."""
    return name not in (atlas.record.made or GENERATED)


def own_columns(atlas: Atlas, name: str) -> list[str]:
    """Return the user's columns in a layer that the build made."""
    table, declared = heading_of(atlas, name), LAYERS[name].columns if name in LAYERS else {}
    made = atlas.record.made.get(name, declared)
    # An older atlas is opened with the newer columns, empty.
    return [
        column
        for column in table.columns.difference([*made, "geometry"], sort=False)
        if column not in declared or select(atlas, name, [column])[column].notna().any()
    ]


def added_columns(atlas: Atlas) -> list[str]:
    """Return the columns of `hexes` that are not geohex's: from `layer`, a GIS or Python."""
    return [
        c for c in heading_of(atlas, "hexes") if c not in (*LAYERS["hexes"].columns, "geometry")
    ]


def with_own_work(new: Atlas, old: Atlas) -> Atlas:
    """Return `new` with the user's columns from `old`, and without any of ours that have their names."""
    layers, made, clashes = copy(new.layers), dict(new.record.made), []
    for name in new.record.made:
        if name not in old.layers or name not in layers:
            continue
        if is_own_layer(old, name):
            del layers[name], made[name]
            clashes.append(name)
        elif own := own_columns(old, name):
            # SQLite takes Rain and rain for one column.
            taken = [c for c in made[name] if c.lower() in {column.lower() for column in own}]
            made[name] = [column for column in made[name] if column not in taken]
            clashes += [f"{name}.{column}" for column in taken]
            table = layers[name].drop(columns=taken)
            values = old[name][own].set_axis(_row_names(name, old[name]))
            matched = values.reindex(_row_names(name, table)).set_axis(table.index)
            layers[name] = table.assign(**{c: matched[c] for c in own if c not in table})
    notes = [
        f"Your own {clash} has a name that geohex now uses. Yours is kept. Rename it to get both."
        for clash in clashes
    ]
    record = replace(new.record, made=made, notes=[*new.record.notes, *notes])
    return replace(new, layers=layers, record=record)


def loses_own_values(new: Atlas, old: Atlas, name: str) -> bool:
    """Tell whether a value in one of the user's columns has no row left in `new`."""
    if not (own := own_columns(old, name)):
        return False
    filled = _row_names(name, old[name])[old[name][own].notna().any(axis=1).to_numpy()]
    return name not in new.layers or not filled.isin(_row_names(name, new[name])).all()


def without_clashes(atlas: Atlas) -> Atlas:
    """Return the atlas with nothing of the user's standing where ours is looked for."""
    made = atlas.record.made
    theirs = [name for name in GENERATED if name in atlas.layers and is_own_layer(atlas, name)]
    blanks = {
        name: dict.fromkeys(columns)
        for name in made.keys() & set(GENERATED)
        if not LAYERS[name].columns.keys() <= set(made[name]) and name in atlas.layers
        if (columns := LAYERS[name].columns.keys() & map(str.lower, own_columns(atlas, name)))
    }
    if not theirs and not blanks:
        return atlas
    ours = {name: atlas[name].assign(**columns) for name, columns in blanks.items()}
    others = {name: atlas[name] for name in atlas.layers if name not in theirs}
    return replace(atlas, layers=others | ours)


def _row_names(name: str, table: pd.DataFrame) -> pd.MultiIndex:
    """Return what tells each row from the others, in any build."""
    columns = _IDS.get(name) or [column for column in _NAMING if column in table]
    names = pd.DataFrame(table[columns]).astype("string").fillna("").assign(layer=name)
    return pd.MultiIndex.from_frame(names.assign(repeat=names.groupby(list(names)).cumcount()))
