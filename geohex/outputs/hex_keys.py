"""The key of every hex, for the web atlas and the gazetteer."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.rules import load_rules
from geohex.outputs.players import notes_by_row
from geohex.play.keys.describe import Facts, chance_steps, describe, plain_rows
from geohex.play.keys.key import resource_lines, site_lines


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


def _by_hex(atlas: Atlas, layer: str) -> defaultdict[str, list[Facts]]:
    held = defaultdict(list)
    for row in plain_rows(atlas[layer], layer) if layer in atlas.layers else ():
        held[row["hex_id"]].append(row)
    return held


def _sites(sites: list[Facts]) -> list[str]:
    """Of a dungeon's facts, a players' atlas holds only the rumour."""
    heard = [site for site in sites if site["kind"] == "dungeon" and not site.get("form")]
    return [
        *site_lines([site for site in sites if site.get("form")], secret=False),
        *(
            f"{s['name']}, a dungeon." + f" Rumour: {s['rumour']}" * bool(s.get("rumour"))
            for s in heard
        ),
        *(f"In the way: {site['name']}." for site in sites if site["kind"] == "obstacle"),
    ]


def keys_of(atlas: Atlas) -> list[Key]:
    """Return a key for each row of `hexes`: what `show` tells, less what it rolls."""
    rules, notes = load_rules(atlas.record.rules).settlement, notes_by_row(atlas)
    places = named_places(atlas).query("kind not in ('lair', 'enclave', 'obstacle')")
    chief = places.drop_duplicates("row").set_index("row")["name"].to_dict()
    settlements, rivers, sites, resources = (
        _by_hex(atlas, layer) for layer in ("settlements", "rivers", "sites", "resources")
    )
    hexes = plain_rows(atlas["hexes"], "hexes")
    label_of = {facts["hex_id"]: facts["label"] for facts in hexes}
    keys = []
    for row, facts in enumerate(hexes):
        here = facts["hex_id"]
        facts |= {
            "flows_to_label": label_of.get(facts["flows_to"]),
            "river": next(iter(rivers[here]), None),
            "settlements": settlements[here],
            "chance_steps": chance_steps(facts, rules),
        }
        told = describe(facts, rules)
        odds = told.pop("Odds", [])
        sections = {
            "Notes": [line for note in notes.get(row, ()) for line in note.splitlines() if line],
            **told,
            "Sites": _sites(sites[here]),
            "Secret": site_lines(sites[here], secret=True),
            "Resources": resource_lines(resources[here]),
            "Odds": odds,
        }
        kind = facts["vegetation"] if facts["surface"] == "land" else facts["surface"]
        title = chief.get(row) or (kind or "land").replace("_", " ").capitalize()
        keys.append(Key(facts["label"], title, {head: x for head, x in sections.items() if x}))
    return keys
