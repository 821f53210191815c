"""The key of every hex, for the web atlas and the gazetteer."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.outputs.censor import Censor
from geohex.play.arrival.finds import finds_in, for_players
from geohex.play.campaign.saved_parties import present
from geohex.play.directory import realm_seats
from geohex.play.keys.facts import hex_facts
from geohex.play.keys.key import TABS, Section, book_key, page_key
from geohex.play.keys.life import life_facts
from geohex.play.keys.links import links_of
from geohex.play.keys.plan_key import sections_at
from geohex.play.keys.realm_key import realm_key, tell_realm
from geohex.play.rows import Facts
from geohex.play.session import Session

ADDITIONS = (
    "The sights, and what is met on arriving at a place, are invented by geohex. What is "
    "on record comes from its model-labelled tables, and is approximate."
)


class Key(NamedTuple):
    """A hex's number, its largest place or else its kind of land, and sentences under headings."""

    label: str
    title: str
    sections: dict[str, list[str]]
    realm: tuple[str, list[str]] | None
    """The name and the key of the realm that is found at this hex."""


class Page(NamedTuple):
    """`links` has the hex number of each place that the `sections` name."""

    title: str
    sections: list[Section]
    links: dict[str, str]


def named_places(atlas: Atlas) -> pd.DataFrame:
    """Return the named settlements, largest first, then the sites, with their hex's `row`."""
    columns = ["hex_id", "name", "kind", "population"]
    tables = [
        pd.DataFrame(atlas[name]).reindex(columns=columns).astype(object)
        for name in ("settlements", "sites")
    ]
    places = pd.concat([pd.DataFrame(columns=columns), *tables], ignore_index=True)
    places = places[places["name"].notna()].sort_values(
        "population", ascending=False, kind="stable"
    )
    return places.assign(
        row=pd.Index(atlas["hexes"]["hex_id"]).get_indexer(places["hex_id"]),
        kind=places["kind"].replace("authority", "hamlet"),
    ).query("row >= 0")


def keys_of(atlas: Atlas, master: Atlas | None = None, *, workings: bool = False) -> list[Key]:
    """Return a key for each row of `hexes`. Give a players' copy the `master` that it was made from."""
    session = Session.of(atlas)
    if atlas.record.plan:
        labels = enumerate(atlas["hexes"]["label"].tolist())
        return [
            Key(label, atlas.record.title, sections_at(session, row), None) for row, label in labels
        ]
    return [
        Key(
            facts["label"],
            title,
            book_key(facts, session.rules, workings=workings),
            (realm["name"], tell_realm(realm)) if (realm := facts["realm_key"]) else None,
        )
        for title, facts in _facts_of(session, master)
    ]


def pages_of(
    atlas: Atlas, master: Atlas | None = None, *, workings: bool = False
) -> Iterator[Page]:
    """Yield the same keys as a page has them."""
    session = Session.of(atlas)
    if atlas.record.plan:
        for key in keys_of(atlas):
            yield Page(key.title, [(TABS[0], *section) for section in key.sections.items()], {})
        return
    for title, facts in _facts_of(session, master):
        sections = page_key(facts, session.rules, workings=workings)
        said = " ".join(line for *_, lines in sections for line in lines)
        named = (x for x in links_of(session, facts) if x["kind"] != "hex" and x["name"] in said)
        yield Page(title, sections, {x["name"]: x["label"] for x in named})


def _facts_of(session: Session, master: Atlas | None) -> Iterator[tuple[str, Facts]]:
    """Yield each hex's title, and what may be told of it."""
    atlas = session.atlas
    source = session if master is None else Session.of(master)
    rows, least = source.rows_of(atlas["hexes"]["hex_id"]), _least_population(source)
    places = named_places(atlas).query("kind not in ('lair', 'enclave', 'obstacle')")
    chief = places.drop_duplicates("row").set_index("row")["name"].to_dict()
    censor = None if master is None else Censor(session, master)
    seats = realm_seats(session)
    for row in range(len(session.hexes)):
        date = present(source, rows[row])
        whole = hex_facts(source, rows[row], date)
        facts = whole if master is None else hex_facts(session, row)
        life = life_facts(source, rows[row], date)
        finds = finds_in(source, whole, rows[row], date, least)
        realm = realm_key(source, whole["realm"], date) if row in seats else None
        if censor:
            names = {place["name"] or f"The {place['kind']}" for place in facts["settlements"]}
            finds = finds | {"places": [x for x in finds["places"] if x["name"] in names]}
            finds = for_players(finds, has_whole_map=len(rows) == len(source.hexes))
            life, realm = censor.life(life, facts), realm and censor.realm(realm, seats[row])
        kind = facts["vegetation"] if facts["surface"] == "land" else facts["surface"]
        title = chief.get(row) or (kind or "land").replace("_", " ").capitalize()
        yield title, facts | life | {"arrival": finds, "realm_key": realm}


def _least_population(session: Session) -> int:
    """Return the people that a place needs for a book to tell of arriving there."""
    most, places = session.rules.arrival.book_places, session.atlas["settlements"]
    if len(places) <= most:
        return 0
    return int(places["population"].fillna(0).nlargest(most + 1).iloc[-1]) + 1
