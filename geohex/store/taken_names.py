"""Keeping apart what an atlas's owner and a later geohex have given the same name.

In the file the owner's `realm` keeps its name, and ours is `realm_geohex`. Inside the program a name
of ours always means ours, and the owner's is `realm (yours)`. So nothing else need know of the clash.
"""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.frames import with_every_column
from geohex.model.layers import Layers, Query
from geohex.model.record import Record
from geohex.model.schema import GENERATED, LAYERS

OURS, YOURS = "_geohex", " (yours)"


def inner_names(record: Record, layer: str = "") -> dict[str, str]:
    """Return the program's name for each stored one that differs: of a layer's columns, or of layers."""
    taken = [name for of, _, name in (x.rpartition(".") for x in record.taken) if of == layer]
    return {x: x + YOURS for x in taken} | {x.lower() + OURS: x.lower() for x in taken}


def stored_names(record: Record, layer: str = "") -> dict[str, str]:
    """Return the reverse of `inner_names`."""
    return {inner: stored for stored, inner in inner_names(record, layer).items()}


def with_inner_names(atlas: Atlas) -> Atlas:
    """Return an atlas that has its file's names, under the program's."""
    if not (record := atlas.record).taken:
        return atlas
    layers = {inner_names(record).get(name, name): name for name in atlas.layers}

    def read(name: str, query: Query) -> pd.DataFrame:
        to_stored, columns, among = stored_names(record, name), query.columns, query.among
        asked = replace(
            query,
            columns=columns and [to_stored.get(column, column) for column in columns],
            among=among and (to_stored.get(among[0], among[0]), among[1]),
        )
        rows = atlas.layers.select(layers[name], asked).rename(columns=inner_names(record, name))
        return with_every_column(name, rows, columns)

    made = {
        name: [inner_names(record, name).get(column, column) for column in record.made[stored]]
        for name, stored in layers.items()
        if stored in record.made
    }
    return replace(
        atlas, layers=Layers(unread=layers, read=read), record=replace(record, made=made)
    )


def with_stored_names(atlas: Atlas) -> Atlas:
    """Return an atlas under the names that its file has or will have."""
    if not (record := atlas.record).taken:
        return atlas
    layers = {stored_names(record).get(name, name): name for name in atlas.layers}

    def read(name: str, query: Query) -> pd.DataFrame:
        return query.of(atlas[layers[name]].rename(columns=stored_names(record, layers[name])))

    return replace(atlas, layers=Layers(unread=layers, read=read), record=stored_record(record))


def with_names_taken_in(atlas: Atlas, names: Iterable[str]) -> Atlas:
    """Note where Python has filled some layers under a name of ours that this atlas did not use."""
    made, taken = atlas.record.made, list(atlas.record.taken)
    for name in (name for name in names if name in GENERATED and name not in taken):
        if name not in made:
            taken.append(name)
        elif unused := LAYERS[name].columns.keys() - {*made[name]}:
            table = atlas[name]
            taken += [
                f"{name}.{c}" for c in sorted(unused) if c in table and table[c].notna().any()
            ]
    return replace(atlas, record=replace(atlas.record, taken=list(dict.fromkeys(taken))))


def stored_record(record: Record) -> Record:
    """Return a record that lists what was made under the file's names."""
    made = {
        stored_names(record).get(name, name): [
            stored_names(record, name).get(c, c) for c in columns
        ]
        for name, columns in record.made.items()
    }
    return replace(record, made=made)
