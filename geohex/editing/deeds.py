"""The edits that record what the table has done. Each has a date, and none changes the map."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from geohex.core.names import fold
from geohex.editing.edit import Edit, Help
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.model.steps import Step
from geohex.play.arrival import sites
from geohex.play.arrival.cast import KEEPERS, cast_of, peopled
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.calendar import long_date
from geohex.play.campaign.saved_parties import find_party, present
from geohex.play.lookup import Found, NoSuchPlaceError, find_place, realms_meant
from geohex.play.realms import first_name, realms_of
from geohex.play.rows import Facts
from geohex.play.rulers import crowned
from geohex.play.session import Session, checked_name
from geohex.play.times.deeds import Deed, deeds_in, hexes_with, record
from geohex.play.times.haunts import band_in, tenancy
from geohex.play.times.troubles import trouble_at
from geohex.play.times.wars import wars_on

Date = Annotated[
    str | None, Help("The day on which it is done. Default: the party's.", "YYYY-MM-DD")
]
_SEARCHED_TOWNS = 300


class _Someone(NamedTuple):
    person: Facts
    where: str
    hex_id: str
    """Blank for a sovereign."""
    office: Facts
    """The `place` in the hex and the `role` there, by which the news finds them."""


def edit_person(
    atlas: Atlas,
    name: str,
    *,
    at: Annotated[
        str | None, Help("Their place or realm, if the party is elsewhere.", "HEX")
    ] = None,
    kill: Annotated[bool, Help("They die, and someone succeeds them.")] = False,
    rename: Annotated[str | None, Help("Another name.", "NEW")] = None,
    text: Annotated[
        str | None, Help("What the key says of them. Players never see it.", "WORDS")
    ] = None,
    date: Date = None,
) -> Edit:
    """Kill, rename or rewrite one person of a key, from a `date` on. A title will do for a name."""
    if not (kill or rename is not None or text is not None):
        raise GeohexError("Say what befalls them: give `kill`, `rename` or `text`.")
    session, found = _session(atlas), None if at is None else find_place(atlas, at, date)
    day = present(session, found.row if found else 0, date)
    who = _one_called(session, name, found, day)
    details: Facts = who.office | ({"is_killed": True} if kill else {})
    done = ["is killed"] * kill
    if rename is not None:
        details["name"] = checked_name("`rename`", rename)
        done.append(f"is renamed {details['name']}")
    if text is not None:
        details["text"] = text.strip() or None
        done.append("is rewritten")
    what = f"{who.person['name']} ({who.where}) {' and '.join(done)}"
    return _done(Deed(day, "person", who.hex_id, who.person["id"], details), what, found)


def edit_trouble(
    atlas: Atlas,
    place: str,
    *,
    settle: Annotated[bool, Help("The party has ended it.")] = False,
    text: Annotated[str | None, Help("How it ended, for the key.", "WORDS")] = None,
    date: Date = None,
) -> Edit:
    """Settle the trouble that a place has on a `date`. It ends well, and the party is remembered."""
    if not (settle or text):
        raise GeohexError("Say what becomes of the trouble: give `settle`.")
    session, found = _session(atlas), find_place(atlas, place)
    day, held = present(session, found.row, date), peopled(session, found.row)
    named = [
        n for n, x in enumerate(held) if fold(x["name"] or "") == fold(place.partition(",")[0])
    ]
    if len(held) != 1 and not named:
        names = ", ".join(x["name"] or x["kind"] for x in held)
        raise GeohexError(
            f'"{place}" is no one settlement. Name one{f" of {names}" if held else ""}.'
        )
    cast = cast_of(session, found.row, [*named, 0][0])
    trouble = trouble_at(cast, day)
    is_rolled = session.rules.arrival.troubles and trouble.row and not cast.place["text"]
    if not is_rolled or trouble.facts(day)["stage"] == "over":
        raise GeohexError(f"{cast.name} has no trouble on {long_date(day)}. Give another `date`.")
    deed = Deed(day, "trouble", cast.hex_id, trouble.id, {"text": text and text.strip()})
    return _done(deed, f"The trouble of {cast.name} is settled", found)


def edit_site(
    atlas: Atlas,
    name: str,
    *,
    clear: Annotated[bool, Help("The party has emptied it. In time it is taken again.")] = False,
    date: Date = None,
) -> Edit:
    """Mark a lair, a dungeon or a band's hideout as cleared. Give its name, or its hex if it has one."""
    if not clear:
        raise GeohexError("Say what becomes of the site: give `clear`.")
    session, found = _session(atlas), find_place(atlas, name, date)
    day, setting = present(session, found.row, date), session.once(setting_of)
    there = {
        (x["name"] or x["kind"], x["kind"]): found.row
        for x in session.held("sites", found.row)
        if x["kind"] in ("lair", "dungeon") and not x["text"]
        if x["kind"] == "dungeon" or not x["subkind"]
    }
    if (home := band_in(setting, found.row, day)) is not None:
        there[sites.band_name(setting, home, day), "hideout"] = home
    asked = fold(name.partition(",")[0])
    meant = [x for x in there if asked in fold(x[0])] or (list(there) if found.note is None else [])
    if len(meant) != 1:
        cure = f" That hex has {', '.join(x[0] for x in there)}." if there else ""
        raise GeohexError(f'"{name}" is no one lair, dungeon or hideout of ours.{cure}')
    (title, kind), row = meant[0], there[meant[0]]
    if cleared := tenancy(session, row, kind, day).cleared:
        raise GeohexError(f"{title} has been empty since {long_date(cleared.date)}.")
    # Nobody talks of a dungeon that the game master keeps secret.
    is_hushed = kind == "dungeon" and any(
        x["is_secret"] and x["name"] == title for x in session.held("sites", row)
    )
    deed = Deed(day, "site", session.hexes[row]["hex_id"], kind, {"is_hushed": is_hushed})
    return _done(deed, f"{title} is cleared", found)


def edit_war(
    atlas: Atlas,
    *realms: str,
    start: Annotated[bool, Help("The first realm attacks the second.")] = False,
    end: Annotated[bool, Help("They make peace. One realm ends all its wars.")] = False,
    name: Annotated[str | None, Help("What a new war is called.", "NAME")] = None,
    date: Date = None,
) -> Edit:
    """Start or end a war between two realms. No border moves: `edit_realm` does that."""
    if start == end or (end and name):
        raise GeohexError("Give either `start`, with or without a `name`, or else `end`.")
    session = _session(atlas)
    sides, day = [_realm(session, x) for x in realms], present(session, 0, date)
    if len(set(sides)) != len(sides) or len(sides) not in ((2,) if start else (1, 2)):
        raise GeohexError("A war has two different realms. Put a name of several words in quotes.")
    wars = [
        war
        for war in wars_on(session, day)
        if len({war.side_of(x) for x in sides} - {None}) == len(sides)
    ]
    if start:
        if wars:
            raise GeohexError(f"They are at war already on {long_date(day)}, in {wars[0].name}.")
        firsts = [first_name(session, x) for x in sides]
        details = {"sides": firsts, "name": name and checked_name("`name`", name)}
        key = f"war {len(deeds_in(session, 'war'))} {day}"
        return _done(Deed(day, "war", "", key, details), f"{sides[0]} goes to war with {sides[1]}")
    if not wars:
        raise GeohexError(f"{' and '.join(sides)}: there is no war to end on {long_date(day)}.")
    step = Step(f"Peace ends {' and '.join(war.name for war in wars)} on {long_date(day)}.")
    for war in wars:
        record(step, Deed(day, "war", "", war.id, {"is_ended": True}), f"Peace ends {war.name}.")
    return Edit(step, rebuilds=False)


def _session(atlas: Atlas) -> Session:
    if atlas.record.is_close_up:
        raise GeohexError("A close-up keeps no deeds. Edit its atlas, and zoom again.")
    return Session.of(atlas)


def _done(deed: Deed, what: str, found: Found | None = None) -> Edit:
    record(step := Step(f"{what} on {long_date(deed.date)}."), deed, f"{what}.")
    return Edit(step, [found and found.note], rebuilds=False)


def _realm(session: Session, name: str) -> str:
    if meant := realms_meant(session.atlas, name):
        return meant[0].name
    names = [x for x in session.once(realms_of) if x]
    cure = did_you_mean(name, names) or (f" It has {', '.join(names[:8])}." if names else "")
    raise NoSuchPlaceError(f'No realm on this map is called "{name}".{cure}')


def _one_called(session: Session, name: str, found: Found | None, day: int) -> _Someone:
    """Look where the party is, then among the sovereigns and the places met, then in the largest towns."""
    party, known = find_party(session, None), []
    here = [found.row] if found else [session.row_of(party.hex_id)] if party else []
    near, keepers = _people_in(session, here, day), _people_in(session, here, day, KEEPERS)
    if found:
        crown = _sovereigns(session, [found.realm or session.hexes[found.row]["realm"]], day)
        searches = [crown, near, keepers] if found.realm else [near, crown, keepers]
    else:
        towns = session.atlas["settlements"].nlargest(_SEARCHED_TOWNS, "population")["hex_id"]
        searches = [
            near,
            _sovereigns(session, [*session.once(realms_of)], day),
            keepers,
            _people_in(session, hexes_with(session, "met"), day),
            _people_in(session, [x for x in session.rows_of(towns).tolist() if x >= 0], day),
        ]
    for search in searches:
        people = list({(x.hex_id, x.person["id"]): x for x in search}.values())
        known += [x.person["name"] for x in people]
        words, _, where = map(fold, name.partition(","))
        if any(fold(name) == fold(x.person["name"]) for x in people):  # The comma is the name's.
            words, where = fold(name), ""
        meant = [x for x in people if words == fold(x.person["name"])]
        meant = meant or [
            x
            for x in people
            if (found or search is near)
            and words in (fold(x.person.get("title") or "-"), x.office.get("role"))
        ]
        meant = [x for x in meant if where in ("", fold(x.where))]
        # `at` may name one of the several places of a hex.
        meant = [x for x in meant if found and f"of {x.where}," in (found.note or "")] or meant
        if len(meant) == 1:
            return meant[0]
        if meant:
            places = ", ".join(x.where for x in meant[:6])
            raise GeohexError(f'"{name}" is at {places}. Say which, with `at`.')
    cure = did_you_mean(name, known) or " Give the name as a key has it, and its place with `at`."
    raise GeohexError(f'Nobody is called "{name}" on {long_date(day)}.{cure}')


def _sovereigns(session: Session, realms: list[str | None], day: int) -> Iterator[_Someone]:
    for realm in filter(None, realms):
        if ruler := crowned(session, realm, day):
            yield _Someone(ruler, realm, "", {"role": "ruler"})


def _people_in(
    session: Session, rows: list[int], day: int, roles: list[str] | None = None
) -> Iterator[_Someone]:
    """With no `roles`, they are those of the key."""
    setting = session.once(setting_of)
    for row in dict.fromkeys(rows):
        for number, place in enumerate(peopled(session, row)):
            cast = cast_of(session, row, number)
            for role in () if place["text"] else roles or cast.roles:
                person = cast.person(role, day)
                hex_id = "" if person["born"] is None else cast.hex_id
                yield _Someone(person, cast.name, hex_id, {"place": number, "role": role})
        if (home := band_in(setting, row, day)) is not None:
            chief = sites.leader(setting, home, day)
            yield _Someone(
                chief, f"hex {session.hexes[row]['label']}", session.hexes[home]["hex_id"], {}
            )
