"""From a question about a journey to its log."""

from dataclasses import asdict, fields, replace
from typing import Any, Unpack, cast

from geohex.core.names import fold
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.model.hex_tags import check_season
from geohex.model.lookup import find_hex
from geohex.model.terms import CTV_KINDS
from geohex.play.campaign.saved_journeys import keep_days, keep_route, read_bookmark, read_fords
from geohex.play.campaign.seasons import first_day, season_on
from geohex.play.results import Day, PartyOptions, Route
from geohex.play.session import HouseRules, Session, check_range, file_of
from geohex.play.travel.by_boat import go_by_boat
from geohex.play.travel.journey import Journey, JourneyState
from geohex.play.travel.overland import go_overland, stops_of
from geohex.play.travel.party import Party
from geohex.play.travel.paths import WIDEN, NoWayError, Step
from geohex.store.edits import editing
from geohex.store.read import read_atlas

_MAX_DAYS = 10_000


def route(
    atlas: Atlas,
    start: str | None = None,
    end: str | None = None,
    *,
    season: str | None = None,
    play: int = 0,
    save: bool = False,
    seed: int | None = None,
    rules: HouseRules = None,
    **party: Unpack[PartyOptions],
) -> Route:
    """Return the best way between two places, with a log of its `days`.

    `party` takes the flags of `geohex route`: by, pace, people, load, pack_animals, evasive,
    carpenter, navigator, directions and map. `play` plays only so many days, going on from the last
    call, and keeps them in the atlas's file. `save` adds the way to its `my_routes` layer.

    >>> import geohex
    >>> geohex.route(geohex.build("Sicily"), "Palermo", "Catania", by="horse")["has_arrived"]
    True
    """
    check_range("play", play, 0, _MAX_DAYS)
    flags = [field.name for field in fields(Party)]
    for name in party.keys() - set(flags):
        raise GeohexError(f"A route has no option {name}.{did_you_mean(name, flags)}")
    if "zoom" in atlas.record.grid:
        raise GeohexError("A close-up has no routes. Ask its atlas, or cross it with navigate.")
    if play or save:
        atlas = read_atlas(file_of(atlas))  # Play is kept in the file, so it starts from the file.
    bookmark = read_bookmark(atlas) if play else None
    session = Session.of(atlas, bookmark.seed if bookmark and seed is None else seed, rules)
    given: dict[str, Any] = {name: value for name, value in party.items() if value is not None}
    usual = bookmark.party if bookmark else Party()
    usual = replace(usual, pace=usual.pace or Party.pace)
    who = replace(usual, **given).checked(session.rules)
    if who.pace == 0 and not play:
        raise GeohexError("`pace` 0 is a day of rest, and never arrives. Give it with `play`.")

    asked = [place for place in (start, end) if place is not None]
    found = [find_hex(atlas, place) for place in asked]
    ends = [place.row for place in found]
    if bookmark:
        here, *old = (
            find_hex(atlas, x).row for x in (bookmark.hex_id, bookmark.from_hex, bookmark.to_hex)
        )
        ends = old if ends in ([], old[1:]) else [here, *ends][-2:]
        goes_on = ends == old and who.by == bookmark.party.by
        if ends == old and not goes_on:
            ends = [here, old[1]]
    if len(ends) < 2:
        raise GeohexError("Give FROM and TO. They may be left out only to `play` a journey on.")
    origin, goal = ends
    lat = session.hexes[origin]["lat"]
    begins = first_day(check_season(season or "summer"), lat)
    progress = replace(
        bookmark.progress if bookmark else JourneyState(begins), fords=read_fords(atlas)
    )
    if season and check_season(season) != season_on(progress.day_of_year, lat):
        progress.day_of_year = begins

    steps, stops = _plan(session, origin, goal, who, progress), stops_of(session)
    if who.is_by_boat:
        stops = session.centres
    journey = Journey(session, who, steps, progress, origin, stops[origin])
    if bookmark and goes_on and not _resume(journey, here):
        # The map or the party has changed, and with it the way: set out afresh from here.
        origin, goes_on = here, False
        steps = _plan(session, origin, goal, who, progress)
        journey = Journey(session, who, steps, progress, origin, stops[origin])
    if bookmark and not goes_on:
        progress.steps_done, progress.qhexes_owed = 0, 0

    days: list[Day] = []
    while len(days) < (play or _MAX_DAYS) and (who.pace == 0 or not journey.has_arrived):
        days.append(journey.play_day())
    if not (play or journey.has_arrived):
        raise GeohexError(f"The party is still lost after {_MAX_DAYS:,} days. Give it a `map`.")
    kept = dict(zip(old, bookmark.names, strict=True)) if bookmark else {}
    names = [kept.get(row) or _name(session, row) for row in (origin, goal)]
    for side, text, place in zip((1, 0), asked[::-1], found[::-1], strict=False):
        if place.note and place.row == (origin, goal)[side]:
            names[side] = _as_asked(text, _name(session, place.row))
    if play or save:
        with editing(file_of(atlas)) as editor:
            if play:
                if read_bookmark(atlas) != bookmark:
                    raise GeohexError(
                        "Another program moved the party meanwhile. Play these days again."
                    )
                # A rest is for this call only.
                journey.party = replace(who, pace=who.pace or usual.pace)
                keep_days(editor, journey, (origin, goal), names, days)
            if save:
                keep_route(editor, f"{names[0]} to {names[1]}, by {who.by}", days)
            editor.end_step(
                f"{'Played' if play else 'Saved'} the way from {names[0]} to {names[1]}."
            )
    return {
        "from": names[0],
        "to": names[1],
        "took": [place.note for place in found if place.note],
        "party": cast(PartyOptions, asdict(who)),
        "miles": round(sum(step.miles for step in steps), 1),
        "qhexes": sum(step.river is None for step in steps),
        "miles_left": round(sum(step.miles for step in steps[progress.steps_done :]), 1),
        "has_arrived": journey.has_arrived,
        "days": days,
    }


def _plan(
    session: Session, origin: int, goal: int, party: Party, progress: JourneyState
) -> list[Step]:
    """Return the steps, or refuse with what blocks them and what would get through."""

    def find(party: Party, day: int) -> list[Step]:
        if party.is_by_boat:
            return go_by_boat(session, origin, goal, party.by, day)
        return go_overland(session, origin, goal, party, progress.fords)

    def works(day: int = progress.day_of_year, **changes: Any) -> bool:
        try:
            return bool(find(replace(party, **changes), day))
        except NoWayError:
            return False

    try:
        return find(party, progress.day_of_year) if origin != goal else []
    except NoWayError as error:
        blocked = error
    ways = [by for by in ("foot", *session.rules.travel.boats) if by != party.by and works(by=by)]
    cures = [f"go `by` {' or '.join(ways)}"] if ways else []
    if party.is_by_boat and works(first_day("summer", session.hexes[origin]["lat"])):
        cures.append("wait for `season` summer")
    by = "foot" if party.is_by_boat else party.by
    if "foot" not in ways and works(by=by, carpenter=True):
        cures.append(f"{'walk with' if party.is_by_boat else 'take'} a `carpenter`")
    cure = ", or ".join(cures).capitalize() or "Nothing else gets through"
    hint = "" if cures and blocked.hint == WIDEN else blocked.hint
    raise GeohexError(f"{blocked} {cure}. {hint}".rstrip())


def _resume(journey: Journey, here: int) -> bool:
    """Put the party where it stopped. False if that is no longer on the way."""
    done = journey.steps[: journey.progress.steps_done]
    for step in done:
        if not step.river:
            journey.at, journey.row = step.at, step.row
    return journey.row == here and len(done) == journey.progress.steps_done


def _as_asked(text: str, own: str) -> str:
    """Return the name that was typed, in the map's spelling if it is the hex's `own`."""
    text = text.strip()
    return own if fold(text) == fold(own) else text.title() if text.islower() else text


def _name(session: Session, row: int) -> str:
    facts = session.hexes[row]
    is_town = facts["habitation"] in CTV_KINDS and facts["ctv_name"]
    return facts["ctv_name"] if is_town else f"hex {facts['label']}"
