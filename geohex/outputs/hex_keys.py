"""The key of every hex, for the web atlas and the gazetteer."""

from typing import NamedTuple

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.own_work import is_own_layer
from geohex.play.keys.key import book_key
from geohex.play.session import Session


class Key(NamedTuple):
    """A hex's number, its largest place or else its kind of land, and sentences under headings."""

    label: str
    title: str
    sections: dict[str, list[str]]


def named_places(atlas: Atlas, layers: tuple[str, ...] = ("settlements", "sites")) -> pd.DataFrame:
    """Return the named settlements, largest first, then the rest of `layers`, with their hex's `row`."""
    columns = ["hex_id", "name", "kind", "population"]
    tables = [
        pd.DataFrame(atlas[name]).reindex(columns=columns).astype(object)
        for name in layers
        if name in atlas.layers and not is_own_layer(atlas, name)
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
    session = Session.of(atlas)
    places = named_places(atlas).query("kind not in ('lair', 'enclave', 'obstacle')")
    chief = places.drop_duplicates("row").set_index("row")["name"].to_dict()
    keys = []
    for row in range(len(session.hexes)):
        facts = session.hexes[row]
        kind = facts["vegetation"] if facts["surface"] == "land" else facts["surface"]
        title = chief.get(row) or (kind or "land").replace("_", " ").capitalize()
        keys.append(Key(facts["label"], title, book_key(session, row)))
    return keys
