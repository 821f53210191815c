"""The columns and layers that the user has added to an atlas. They outlast every rebuild."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.model.schema import LAYERS

_NAMING = ("hex_id", "neighbour_id", "from_hex", "to_hex", "name")
_IDS = {"hexes": ["hex_id"], "qhexes": ["qhex_id"]}


def columns_of(layers: Mapping[str, pd.DataFrame]) -> dict[str, list[str]]:
    """Return each layer's columns, for `Record.made`."""
    return {name: [c for c in table.columns if c != "geometry"] for name, table in layers.items()}


def own_columns(atlas: Atlas, name: str) -> list[str]:
    """Return the user's columns in a layer that the build made."""
    ours = [*atlas.record.made[name], *(LAYERS[name].columns if name in LAYERS else ()), "geometry"]
    return [column for column in heading_of(atlas, name) if column not in ours]


def added_columns(atlas: Atlas) -> list[str]:
    """Return the columns of `hexes` that are not in the schema: from `layer`, a GIS or Python."""
    ours = (*LAYERS["hexes"].columns, "geometry")
    return [column for column in heading_of(atlas, "hexes") if column not in ours]


def with_own_work(new: Atlas, old: Atlas) -> Atlas:
    """Return `new` with the user's columns from `old`, in place of any added ones of their names."""
    tables, made, notes = {}, dict(new.record.made), []
    for name in made.keys() & old.record.made.keys() & old.layers.keys() & new.layers.keys():
        if own := own_columns(old, name):
            # SQLite takes Rain and rain for one column.
            twins = [c for c in made[name] if c.lower() in {column.lower() for column in own}]
            made[name] = [column for column in made[name] if column not in twins]
            notes += [
                f"Your own {name}.{column} has a name that the build now uses. Yours is kept. "
                "Rename it to get both."
                for column in twins
            ]
            table = new[name].drop(columns=twins)
            values = old[name][own].set_axis(row_names(name, old[name]))
            matched = values.reindex(row_names(name, table)).set_axis(table.index)
            tables[name] = table.assign(**{c: matched[c] for c in own if c not in table})
    notes = [*new.record.notes, *notes]
    record = replace(new.record, made=made, notes=notes, taken=old.record.taken)
    return replace(new, layers=new.layers | tables, record=record)


def loses_own_values(name: str, own: list[str], old: pd.DataFrame, new: pd.DataFrame) -> bool:
    """Tell whether a value in one of the user's `own` columns has no row left in `new`."""
    filled = row_names(name, old)[old[own].notna().any(axis=1).to_numpy()]
    return not filled.isin(row_names(name, new)).all()


def row_names(name: str, table: pd.DataFrame) -> pd.MultiIndex:
    """Return what tells each row of a layer from the others, in any build."""
    held = LAYERS[name].columns if name in LAYERS else table.columns
    columns = _IDS.get(name) or [column for column in _NAMING if column in held]
    names = (
        pd.DataFrame(table).reindex(columns=columns).astype("string").fillna("").assign(layer=name)
    )
    return pd.MultiIndex.from_frame(names.assign(repeat=names.groupby(list(names)).cumcount()))
