"""From a question about a journey to its log."""

from copy import deepcopy
from dataclasses import asdict, replace
from typing import NamedTuple, Unpack, cast

import numpy as np

from geohex.core.dice import Dice
from geohex.core.names import fold
from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.geo.sphere import COMPASS, distance_km, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.hex_tags import check_season
from geohex.model.steps import Outcome, Step
from geohex.model.terms import PREFERENCES
from geohex.play.campaign.calendar import new_year, next_season, parse_date, season_of
from geohex.play.campaign.saved_journeys import keep_route, read_fords, steps_of_days
from geohex.play.campaign.saved_parties import UNNAMED, Bookmark, find_party
from geohex.play.lookup import Found, find_place
from geohex.play.results import Day, PartyOptions, Route, Way
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session, check_range, checked_name
from geohex.play.travel.baggage import leading, left_behind, require_room
from geohex.play.travel.journey import Journey
from geohex.play.travel.offers import days_for, offers, rest_of
from geohex.play.travel.overland import stops_of
from geohex.play.travel.party import Aim, JourneyState, Party
from geohex.play.travel.paths import NoWayError, in_degrees, place_name
from geohex.play.travel.planning import onward, plan, shut_by_snow
from geohex.play.travel.supplies import full_stores, refitted

_MAX_DAYS = 10_000
_SAME_SPOT_KM = 0.2
_HEADINGS = {name.replace("-", ""): name for name in COMPASS} | {
    "".join(part[0] for part in name.split("-")): name for name in COMPASS
}


class _Request(NamedTuple):
    party_name: str
    places: list[str]
    has_start: bool
    orders: dict[str, str]
    search: bool
    season: str | None
    date: str | None
    days: int
    """How many to play and keep; 0 for the whole way, with none kept."""
    options: PartyOptions


def route(
    atlas: Atlas,
    start: str | None = None,
    end: str | None = None,
    *,
    season: str | None = None,
    date: str | None = None,
    party: str | None = None,
    head: str | None = None,
    follow: str | None = None,
    search: bool = False,
    play: int = 0,
    save: bool = False,
    seed: int | None = None,
    rules: HouseRules = None,
    **options: Unpack[PartyOptions],
) -> Outcome[Route]:
    """Return the best way between two places, with a log of its `days`.

    `options` are the flags of `geohex route`: by, prefer, pace, people, load, pack_animals, evasive,
    carpenter, navigator, directions and map. `play` plays only so many days, going on from the last
    call, and keeps them in the atlas's file. `save` adds the way to its `my_routes` layer. One place
    is a goal for the `party`. In place of a goal, they can `head` north, `follow` a river up or down,
    or `search` their hex.

    >>> import geohex
    >>> geohex.route(geohex.build("Sicily"), "Palermo", "Catania", by="horse")["has_arrived"]
    True
    """
    check_range("play", play, 0, _MAX_DAYS)
    asked = [place for place in (start, end) if place is not None]
    orders = _orders(head, follow, search, asked)
    has_start = len(asked) == (1 if orders or search else 2)
    session, known, saved = _whose(
        atlas, party, seed, rules, is_own=bool(play), has_start=has_start
    )
    name = saved.name if saved else checked_name("`party`", party or UNNAMED)
    request = _Request(name, asked, has_start, orders, search, season, date, play, options)
    log, played = _travelled(session, known, saved, request)
    return Outcome(log, _to_save(session, log, played if play else None, saved, with_line=save))


def rested(atlas: Atlas, party: str, days: int, rules: HouseRules) -> tuple[list[Day], Bookmark]:
    """Return some days of rest, and the party as they leave it. Nothing is saved."""
    session, known, saved = _whose(atlas, party, None, rules, is_own=True, has_start=False)
    request = _Request(party, [], False, {}, False, None, None, days, {"pace": 0})
    log, played = _travelled(session, known, saved, request)
    return log["days"], played[-1][1]


def _to_save(
    session: Session,
    log: Route,
    played: list[tuple[Day, Bookmark]] | None,
    saved: Bookmark | None,
    *,
    with_line: bool,
) -> list[Step]:
    """Return the steps that keep the days `played`, or else only the line of the way."""
    title = f"{log['from']} to {log['to']}, by {log['party']['by']}"
    if played is not None:
        row_id = saved.row_id if saved else None
        return steps_of_days(session, played, row_id, title if with_line else None)
    keep_route(
        step := Step(f"Saved the route from {title}."), title, log["days"] if with_line else []
    )
    return [step] if with_line else []


def _travelled(
    session: Session, known: Bookmark | None, saved: Bookmark | None, request: _Request
) -> tuple[Route, list[tuple[Day, Bookmark]]]:
    """Plan a journey and play its days. Return its log, and the party as each day leaves it."""
    name, asked, has_start, orders, search, season, date, play, options = request
    atlas = session.atlas
    usual = saved.party if saved else Party()
    usual = replace(usual, pace=usual.pace or Party.pace)
    who = usual.changed(options, session.rules)
    who = leading(usual, who, saved.progress.goods, session.rules) if saved else who
    if who.pace == 0 and not play:
        raise GeohexError("`pace` 0 is a day of rest, and never arrives. Give it with `play`.")
    if play and saved and who.pace:
        require_room(session, who, saved.progress.goods)

    found = [find_place(atlas, place, date) for place in asked]
    here = found[0] if has_start else _whereabouts(session, saved)
    begins = _first_date(session, known, here.row, season, date)
    target = None if orders or search or not found else found[-1]
    journey, origin = _set_out(session, saved, who, here, target, orders, begins)
    progress = journey.progress
    if orders and not journey.steps:
        (order,) = (f"`{option}` {way}" for option, way in orders.items())
        raise GeohexError(
            f"{order}: nothing leads that way from {place_name(session, here.row)}. Give another."
        )
    names = _names(session, saved, origin, journey, list(zip(asked, found, strict=True)), has_start)
    has_choice = who.by == "any" and not progress.steps_done
    offered = offers(session, progress.aim, who, progress.fords) if has_choice else []
    notes = [] if progress.steps_done else shut_by_snow(session, progress, who, journey.steps)
    notes += left_behind(usual, who, saved.progress, session.rules) if saved else []

    played: list[tuple[Day, Bookmark]] = []
    stays = who.pace == 0 or search
    while len(played) < (play or (1 if search else _MAX_DAYS)) and (
        stays or not journey.has_arrived
    ):
        day = journey.play_day(search=search)
        # A rest is for this call only.
        played.append(
            (
                day,
                _bookmark(name, journey, replace(who, pace=who.pace or usual.pace), origin, names),
            )
        )
    if not (play or search or journey.has_arrived):
        raise GeohexError(f"The party is still lost after {_MAX_DAYS:,} days. Give it a `map`.")
    steps = journey.steps
    log: Route = {
        "from": names[0],
        "to": names[1],
        "took": [place.note for place in found if place.note],
        "party": cast(PartyOptions, asdict(who)),
        "party_name": name if saved or play else None,
        "miles": round(progress.aim.miles_before + sum(step.miles for step in steps), 1),
        "qhexes": progress.aim.qhexes_before + sum(step.river is None for step in steps),
        "miles_left": round(sum(step.miles for step in journey.ahead), 1),
        "has_arrived": journey.has_arrived,
        "notes": notes,
        "ways": offered,
        "days": [day for day, _ in played],
    }
    return log, played


def ways(
    atlas: Atlas,
    start: str,
    end: str | None = None,
    *,
    date: str | None = None,
    party: str | None = None,
    rules: HouseRules = None,
    **options: Unpack[PartyOptions],
) -> list[Way]:
    """Return the quickest, the cheapest and the safest way by any means, with no die rolled.

    One place is a goal for the `party`. Given a means to go `by`, it is the one way by that.
    To take a way, give `route` its `by`, and if that is "any" its `prefer`. A party that is
    bound there by just those goes on, so that way `is_begun`, and is what is left of it.

    >>> import geohex
    >>> [way["prefer"] for way in geohex.ways(geohex.build("Sicily"), "Palermo", "Catania")]
    ['quickest', 'cheapest', 'safest']
    """
    session, known, saved = _whose(
        atlas, party, None, rules, is_own=False, has_start=end is not None
    )
    usual = saved.party if saved else Party()
    who = usual.changed({**options, "by": options.get("by") or "any"}, session.rules)
    who = replace(who, pace=who.pace or Party.pace)
    here = _whereabouts(session, saved) if end is None else find_place(atlas, start, date)
    target = find_place(atlas, end or start, date)
    ends = (session.hexes[place.row]["hex_id"] for place in (here, target))
    begins = _first_date(session, known, here.row, None, date)
    aim, notes = Aim(next(ends), next(ends), begins), []
    if saved and aim.start == saved.hex_id:
        who = leading(usual, who, saved.progress.goods, session.rules)
        (progress := replace(saved.progress)).aim_afresh(aim, saved.thinks_hex)
        aim, notes = progress.aim, left_behind(usual, who, progress, session.rules)
    try:
        offered = offers(session, aim, who, read_fords(atlas))
    except NoWayError as error:
        if not error.hint:
            raise
        raise NoWayError(f"{error} {error.hint}") from None
    if offered and saved and (aim.goal, who.by) == (saved.progress.aim.goal, saved.party.by):
        who = replace(who, prefer=saved.party.prefer)
        number = PREFERENCES.index(who.prefer) if who.by == "any" else 0
        journey, _ = _set_out(session, saved, who, here, target, {}, begins)
        if (progress := journey.progress).steps_done:
            whole, ahead = (
                offers(session, progress.aim, who, progress.fords)[number],
                _ahead(journey),
            )
            offered[number] = rest_of(session, whole, ahead["miles"], here.row, begins)
            offered[number]["line"] = ahead["line"]
    return [{**way, "notes": notes} for way in offered]


def way_ahead(atlas: Atlas, party: str, pace: int | None = None) -> Facts:
    """Return the `miles`, the `days` and the `line` that are left of a party's journey."""
    session, _, saved = _whose(atlas, party, None, None, is_own=True, has_start=False)
    assert saved
    here, who = _whereabouts(session, saved), saved.party.changed({"pace": pace}, session.rules)
    return _ahead(_set_out(session, saved, who, here, None, {}, saved.progress.date)[0])


def _ahead(journey: Journey) -> Facts:
    session, who = journey.session, journey.party
    return {
        "miles": round(sum(step.miles for step in journey.ahead), 1),
        "days": round(sum(days_for(session, who, step) for step in journey.ahead), 1),
        "line": in_degrees(
            [journey.believed_at, *(x for step in journey.ahead for x in (*step.via, step.at))]
        ),
    }


def _orders(head: str | None, follow: str | None, search: bool, asked: list[str]) -> dict[str, str]:
    """Return the `head` or `follow` of an `Aim`."""
    if sum(map(bool, (head is not None, follow is not None, search, len(asked) == 2))) > 1:
        raise GeohexError("Give only one of a goal, `head`, `follow` and `search`.")
    if head is not None:
        if (word := fold(head).replace(" ", "")) not in _HEADINGS:
            raise GeohexError(f"`head` {head} is no direction. Use {', '.join(COMPASS)}.")
        return {"head": _HEADINGS[word]}
    if follow is not None:
        if (word := fold(follow).removesuffix("stream").removesuffix("river")) not in (
            "up",
            "down",
        ):
            raise GeohexError(f"`follow` {follow}: a river is followed up or down. Give one.")
        return {"follow": word}
    return {}


def _whose(
    atlas: Atlas,
    party: str | None,
    seed: int | None,
    rules: HouseRules,
    *,
    is_own: bool,
    has_start: bool,
) -> tuple[Session, Bookmark | None, Bookmark | None]:
    """Return the session, the party whose date holds, and that party again if it is the one that travels."""
    if atlas.record.is_close_up:
        raise GeohexError("A close-up has no routes. Ask its atlas, or cross it with navigate.")
    session = Session.of(atlas, seed, rules)
    known = find_party(session, party, must=not (is_own and has_start))
    saved = known if is_own or party is not None or not has_start else None
    if saved and seed is None:
        session = replace(session, dice=Dice(saved.seed))
    return session, known, saved


def _whereabouts(session: Session, saved: Bookmark | None) -> Found:
    if saved is None:
        raise GeohexError(
            "Give FROM and TO. They may be left out only for a party that has been placed or played."
        )
    return Found(session.row_of(saved.hex_id), None, to_vectors(*np.array(saved.lonlat)))


def _first_date(
    session: Session, known: Bookmark | None, row: int, season: str | None, date: str | None
) -> int:
    lat = session.hexes[row]["lat"]
    if date is not None:
        if season is not None and check_season(season) != season_of(parse_date(date), lat):
            raise GeohexError(f"`date` {date} is not in `season` {season} there. Give one of them.")
        return parse_date(date)
    if known and (season is None or check_season(season) == season_of(known.progress.date, lat)):
        return known.progress.date
    return next_season(
        check_season(season or "summer"), lat, known.progress.date if known else new_year(session)
    )


def _set_out(
    session: Session,
    saved: Bookmark | None,
    who: Party,
    here: Found,
    target: Found | None,
    orders: dict[str, str],
    date: int,
) -> tuple[Journey, int]:
    """Return the journey, as far as it has been played, and the hex at which it began."""
    ids = [session.hexes[place.row]["hex_id"] for place in (here, target or here)]
    aim = Aim(
        ids[0],
        ids[1],
        date,
        orders.get("head"),
        orders.get("follow"),
        None if saved and saved.progress.afloat else _spots(session, here, target),
    )
    progress, origin = JourneyState(date, aim, full_stores(who, session.rules)), here.row
    if saved:
        old = saved.progress.aim
        stores = refitted(replace(saved.progress.stores), saved.party, who, session.rules)
        progress = replace(
            saved.progress, date=date, stores=stores, lately={**saved.progress.lately}
        )
        is_same = (
            (aim.head, aim.follow) == (old.head, old.follow)
            if orders
            else target is None or (aim.goal == old.goal and not aim.spots)
        )
        if not (is_same and aim.start in (saved.hex_id, saved.from_hex)):
            is_moved = aim.start != saved.hex_id
            progress.ride = None if is_moved else progress.ride
            progress.aim_afresh(aim, None if is_moved else saved.thinks_hex)
        elif who.means != saved.party.means or date != saved.progress.date:
            progress.aim_afresh(onward(session, saved, date), saved.thinks_hex)
            origin = session.row_of(saved.hex_id)
        else:
            origin = session.row_of(saved.from_hex)
    progress.fords = read_fords(session.atlas)
    journey = _begun(session, who, progress)
    if saved and progress.steps_done and not _resume(journey, saved):
        # The map or the party has changed, and with it the way: set out afresh from here.
        progress.aim_afresh(onward(session, saved, date), saved.thinks_hex)
        journey, origin = _begun(session, who, progress), session.row_of(saved.hex_id)
    if saved and progress.aim.astray is not None:
        journey.row = session.row_of(saved.hex_id)
    if saved and journey.row == session.row_of(saved.hex_id) and not progress.aim.spots:
        journey.at = to_vectors(*np.array(saved.lonlat))
    return journey, origin


def _spots(session: Session, here: Found, target: Found | None) -> list[list[float]] | None:
    """Return the two ends of a way that lies within one hex."""
    if target is None or target.row != here.row or target.at is None:
        return None
    ends = np.array([stops_of(session)[here.row] if here.at is None else here.at, target.at])
    is_apart = distance_km(ends[0], ends[1]) > _SAME_SPOT_KM
    return np.column_stack(to_lonlat(ends)).tolist() if is_apart else None


def _begun(session: Session, who: Party, progress: JourneyState) -> Journey:
    aim, row = progress.aim, session.row_of(progress.aim.start)
    at: Floats = (session.centres if who.is_by_boat else stops_of(session))[row]
    at = to_vectors(*np.array(aim.spots[0])) if aim.spots else at
    return Journey(session, who, plan(session, aim, who, progress.fords), progress, row, at)


def _resume(journey: Journey, saved: Bookmark) -> bool:
    """Put the party where it stopped. False if that is no longer on the way."""
    session, done = journey.session, journey.steps[: journey.progress.steps_done]
    for step in done:
        if not step.river:
            journey.at, journey.row = step.at, step.row
    is_astray = journey.progress.aim.astray is not None
    meant = saved.thinks_hex if is_astray else saved.hex_id
    if session.hexes[journey.row]["hex_id"] != meant or len(done) != journey.progress.steps_done:
        return False
    journey.row = session.row_of(saved.hex_id)
    return True


def _bookmark(name: str, journey: Journey, who: Party, origin: int, names: list[str]) -> Bookmark:
    hexes, thinks = journey.session.hexes, journey.thinks
    progress = deepcopy(replace(journey.progress, fords={}))
    progress.aim = replace(progress.aim, goal=hexes[journey.goal]["hex_id"])
    lon, lat = to_lonlat(journey.at)
    return Bookmark(
        name,
        hexes[journey.row]["hex_id"],
        (float(lon), float(lat)),
        None if thinks is None else hexes[thinks]["hex_id"],
        hexes[origin]["hex_id"],
        journey.session.dice.seed,
        who,
        progress,
        tuple(names),
    )


def _names(
    session: Session,
    saved: Bookmark | None,
    origin: int,
    journey: Journey,
    asked: list[tuple[str, Found]],
    has_start: bool,
) -> list[str]:
    """Return what to call the two ends: as they were typed, now or before."""
    ends, kept = (origin, journey.goal), {}
    if saved:
        rows = map(session.row_of, (saved.from_hex, saved.progress.aim.goal))
        kept = dict(zip(rows, saved.names, strict=True))
    names = [kept.get(row) or place_name(session, row) for row in ends]
    if saved and not asked and journey.progress.aim.spots:
        names = [name or "" for name in saved.names]
    for side, (text, place) in enumerate(asked, 0 if has_start else 1):
        if place.note and place.row == ends[side]:
            text, own = text.strip(), place_name(session, place.row)
            names[side] = (
                own if fold(text) == fold(own) else text.title() if text.islower() else text
            )
    return names
