"""The key of a plan: its districts and numbered buildings, or its levels and rooms."""

from typing import NamedTuple

import numpy as np

from geohex.core.plurals import counted
from geohex.play.arrival.wording import sentence
from geohex.play.campaign.marks import marked
from geohex.play.keys.phrases import joined
from geohex.play.keys.statistics import statistics_in
from geohex.play.plans import rows_at, spot_at
from geohex.play.rows import Facts, plain_rows
from geohex.play.session import Session


class Entry(NamedTuple):
    """One row of a `layer`, in words."""

    layer: str
    title: str
    lines: list[str]
    facts: Facts


def preface(session: Session) -> list[str]:
    """Return what is said of the whole place."""
    about = session.atlas.record.plan
    return [*about["text"], *about["secret"]]


def plan_entries(session: Session) -> list[Entry]:
    """Return every entry, each with the statistics of the creatures that it names."""
    rows = {
        x: plain_rows(session.atlas[x], x)
        for x in ("districts", "buildings", "levels", "rooms", "doors")
    }
    told = [("districts", x["name"], _district(x), x) for x in rows["districts"]]
    told += [("levels", x["name"], [x["secret"]], x) for x in rows["levels"]]
    for layer in ("buildings", "rooms"):
        for x in rows[layer]:
            kind = None if (x.get("kind") or "") in (x["name"] or "").lower() else f"({x['kind']})"
            title = joined(f"{x['number']}.", x["name"], kind, by=" ")
            secret = x["secret"] and ("Secret: " if layer == "buildings" else "") + x["secret"]
            ways = [
                way for way in rows["doors"] if x["number"] in (way["from_room"], way["to_room"])
            ]
            told.append((layer, title, [x["text"], secret], x | {"ways": _ways(x["number"], ways)}))
    return [
        Entry(layer, title, [*said, *statistics_in(said, session.rules)], facts)
        for layer, title, lines, facts in told
        for said in [[line for line in lines if line]]
    ]


def _district(row: Facts) -> list[str]:
    crossing = f"{counted(row['minutes'] or 0, 'minute')} to cross, for those who know it"
    lines = [sentence(f"{row['wealth']}; it lives by {row['trade']}; {crossing}")]
    return lines + [f"By {x}: {row[f'by_{x}']}" for x in ("day", "night") if row[f"by_{x}"]]


def _ways(number: int, doors: list[Facts]) -> list[str]:
    """A stair has a row at each end, and any other way only one."""
    return [
        joined(
            x["kind"],
            "door" if x["kind"] in ("secret", "locked") else x["goes"],
            other and f"to {other}",
            by=" ",
        )
        for x in doors
        if x["from_room"] == number or not x["goes"]
        for other in [x["to_room"] if x["from_room"] == number else x["from_room"]]
    ]


def entries_by_hex(session: Session) -> list[list[Entry]]:
    """Return for each hex its room and level, or its buildings and district."""
    atlas, entries = session.atlas, session.once(plan_entries)
    of = {
        layer: [x for x in entries if x.layer == layer]
        for layer in ("districts", "rooms", "levels")
    }
    held: list[list[Entry]] = [[] for _ in session.keys]
    buildings = [x for x in entries if x.layer == "buildings"]
    for building, row in zip(buildings, session.rows_of(atlas["buildings"]["hex_id"]), strict=True):
        held[row].append(building)
    for layer in ("districts", "rooms"):
        for here, row in zip(held, rows_at(atlas, layer, np.arange(len(held))), strict=True):
            if row >= 0:
                here.append(found := of[layer][row])
                here += [x for x in of["levels"] if x.facts["level"] == found.facts["level"]]
    return held


def sections_at(session: Session, row: int) -> dict[str, list[str]]:
    """Return a hex's sentences, under the titles of its entries."""
    sections = {}
    for _, title, lines, facts in session.once(entries_by_hex)[row]:
        district = facts.get("district") and f"In {facts['district']}."
        ways = facts.get("ways") and sentence(f"Ways: {', '.join(facts['ways'])}")
        if said := [*lines, *filter(None, [district, ways])]:
            sections[title] = said
    return sections or {"Outside": ["Nothing is keyed here."]}


def plan_hex_key(session: Session, row: int) -> Facts:
    """Return what `show` does for a hex of a plan. `entries` are the rows that it tells of."""
    notes = marked(session.atlas, "note")
    notes = notes[notes.index.isin(spot_at(session.atlas, row)[1])] if len(notes) else notes
    key = {"Notes": notes.tolist()} if len(notes) else {}
    for title, lines in sections_at(session, row).items():
        key.setdefault("Here", []).extend([f"{title}:", *(f"  {line}" for line in lines)])
    entries = [{"layer": x.layer} | x.facts for x in session.once(entries_by_hex)[row]]
    rest: Facts = {
        "season": None,
        "date": None,
        "ours": [],
        "links": [],
        "settlements": [],
        "sites": [],
        "notes": key.get("Notes", []),
    }
    return {**session.hexes[row], **rest, "entries": entries, "key": key}
