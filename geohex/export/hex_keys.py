"""The key of every hex, for the web atlas and the gazetteer."""

from typing import NamedTuple

import pandas as pd

from geohex.atlas.model import Atlas
from geohex.export.players import notes_by_row
from geohex.play.describe import describe, hex_facts
from geohex.rules import load_rules


class Key(NamedTuple):
    """A hex's number, its largest place or else its kind of land, and sentences under headings."""

    label: str
    title: str
    sections: dict[str, list[str]]


def named_places(atlas: Atlas) -> pd.DataFrame:
    """Return the named settlements, largest first, then the named sites, with their hex's `row`."""
    columns = ["hex_id", "name", "kind", "population"]
    tables = [
        pd.DataFrame(atlas[name]).reindex(columns=columns).astype(object)
        for name in ("settlements", "sites")
        if name in atlas.layers
    ]
    places = pd.concat([pd.DataFrame(columns=columns), *tables], ignore_index=True)
    places = places[places["name"].notna()].sort_values(
        "population", ascending=False, kind="stable"
    )
    return places.assign(
        row=pd.Index(atlas["hexes"]["hex_id"]).get_indexer(places["hex_id"]),
        kind=places["kind"].replace("authority", "hamlet"),
    ).query("row >= 0")


def keys_of(atlas: Atlas) -> list[Key]:
    """Return a key for each row of `hexes`."""
    rules, notes = load_rules(atlas.record.rules).settlement, notes_by_row(atlas)
    chief = named_places(atlas).drop_duplicates("row").set_index("row")["name"].to_dict()
    keys = []
    for row in range(len(atlas["hexes"])):
        facts = hex_facts(atlas, row, rules)
        sections = describe(facts, rules)
        if row in notes:
            sections["Notes"] = [line for note in notes[row] for line in note.splitlines() if line]
        kind = facts["vegetation"] if facts["surface"] == "land" else facts["surface"]
        title = chief.get(row) or (kind or "land").replace("_", " ").capitalize()
        keys.append(Key(facts["label"], title, sections))
    return keys
