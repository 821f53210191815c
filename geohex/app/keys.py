"""A hex's key for the game master's page, with the deeds that can be done beside its sentences."""

from collections.abc import Iterator

import numpy as np

from geohex.app.jobs import Json
from geohex.errors import GeohexError
from geohex.play.directory import realm_seats
from geohex.play.keys.key import Section, key_in, page_key
from geohex.play.keys.phrases import Line, joined
from geohex.play.lookup import Found
from geohex.play.rows import Facts
from geohex.play.session import Session


def key_at(session: Session, label: str, party: str | None) -> Facts:
    """Return what `show` does on a party's day, with the key of the hex's realm."""
    if not len(rows := np.flatnonzero(session.atlas["hexes"]["label"] == label)):
        raise GeohexError(f"There is no hex {label} on this map.")
    row, seats = int(rows[0]), session.once(realm_seats)
    realm = seats.get(row) or session.hexes[row].get("realm")
    return dict(
        key_in(session, Found(row, realm=realm if realm in seats.values() else None), party=party)
    )


def for_page(session: Session, key: Facts) -> Json:
    """Return a key in `sections`, with its `deeds` and the `places` in it that can be edited."""
    record, seats = session.atlas.record, session.once(realm_seats)
    towns = sorted(key["settlements"], key=lambda place: -(place["population"] or 0))
    places = [place for place in towns + key["sites"] if place["name"]]
    land = key["vegetation"] if key["surface"] == "land" else key["surface"]
    sections: list[Section] = [("Here", title, lines) for title, lines in key["key"].items()]
    if not record.plan:
        sections = page_key(key, session.rules, workings=True)
    realms = [
        {"name": name, "label": session.hexes[seat]["label"]}
        for seat, name in seats.items()
        if name != key.get("realm")
    ]
    deeds = [] if record.plan or record.is_close_up else [*_deeds(key, sections, [*seats.values()])]
    return {
        "title": places[0]["name"] if places else (land or "land").replace("_", " ").capitalize(),
        "sections": sections,
        "links": [x for x in realms if x["name"] in str(sections)] + key["links"],
        "deeds": [deed for deed in deeds if deed["line"]],
        "date": key["date"],
        "places": places,
        "note": key["notes"][-1] if key["notes"] else "",
    }


def _deeds(key: Facts, sections: list[Section], realms: list[str]) -> Iterator[Json]:
    """Yield the `kind` and `name` of each, the `line` that it goes beside, and its edit's `options`."""
    finds, label = key["arrival"], key["label"]
    told = {id(x.of): x for *_, lines in sections for x in lines if isinstance(x, Line)}

    def deed(kind: str, name: str, thing: Facts, /, **options: object) -> Json:
        return {"kind": kind, "name": name, "line": told.get(id(thing)), "options": options}

    def person(who: Facts, name: str, of: str = "") -> Json:
        called = joined(name, of)
        return deed("person", name, who, at=label, name=called) | {"text": who.get("text")}

    for place in finds["places"]:
        name = place["name"]
        for who in filter(None, [place["ruler"], *place["people"], place["cleric"]]):
            yield person(who, who["name"], name)
        if bed := place["lodging"]:
            yield person(bed, bed["host"], name)
        if place["trouble"]:
            yield deed("trouble", name, place["course"], place=f"{name}, {label}")
    held = {site["name"] for site in finds["lairs"] + finds["dungeons"] if not site["cleared"]}
    for site in key["sites"]:
        if (name := site["name"]) and name in held:
            yield deed("site", name, site, name=f"{name}, {label}")
    if (band := finds["hideout"]) and not band["cleared"]:
        name = f"{band['leader']}'s band"
        yield person(band, band["leader"])
        yield deed("site", name, band, name=f"{name}, {label}")
    if realm := key["realm_key"]:
        name = realm["name"]
        if ruler := realm["ruler"]:
            yield person(ruler, ruler["name"])
        if len(realms) > 1:
            yield deed("war", name, realm)
        for war in realm["wars"]:
            sides = [name, *[x for x in war["enemies"] if x in realms][:1]]
            yield deed("peace", war["name"], war, realms=sides)
