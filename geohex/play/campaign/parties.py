"""Placing, changing and listing the parties."""

from copy import deepcopy
from dataclasses import asdict, replace
from typing import Unpack, cast

import numpy as np

from geohex.core.names import fold
from geohex.errors import GeohexError
from geohex.geo.sphere import distance_km, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.steps import Outcome, Step
from geohex.play.campaign.acquaintance import keep_people
from geohex.play.campaign.calendar import iso_date, parse_date, season_of
from geohex.play.campaign.saved_journeys import move_log, reveal, revealed_keys, set_log_aside
from geohex.play.campaign.saved_parties import (
    UNNAMED,
    Bookmark,
    find_party,
    keep_party,
    read_parties,
    today,
)
from geohex.play.keys.phrases import one
from geohex.play.lookup import Found, find_place
from geohex.play.results import Parties, PartyOptions, PartyState, Supplies
from geohex.play.session import HouseRules, Session, check_range, checked_name
from geohex.play.travel.baggage import leading, left_behind, require_room
from geohex.play.travel.overland import stops_of
from geohex.play.travel.party import Aim, JourneyState, Party
from geohex.play.travel.paths import place_name
from geohex.play.travel.planning import onward
from geohex.play.travel.supplies import full_stores, purse_at, refitted
from geohex.play.weather.day_tags import sky_of

_IN_TOWN_KM = 2


def party(
    atlas: Atlas,
    name: str | None = None,
    *,
    at: str | None = None,
    date: str | None = None,
    food: float | None = None,
    water: float | None = None,
    fodder: float | None = None,
    money: float | None = None,
    fatigue: int | None = None,
    rename: str | None = None,
    remove: bool = False,
    rules: HouseRules = None,
    **options: Unpack[PartyOptions],
) -> Outcome[Parties]:
    """Return the `parties`, the one of this name or else the last played first. Set what is given.

    A new name with `at` places a new party. `food`, `water` and `fodder` are in days. `options` are
    those of `route`: by, pace, people, load, navigator and so on.

    >>> import geohex
    >>> _ = geohex.build("Malta").write("malta.gpkg")
    >>> atlas = geohex.open("malta.gpkg")
    >>> geohex.party(atlas, "The Knights", at="Valletta", date="1565-05-18")["parties"][0]["season"]
    'spring'
    """
    amounts = {"food": food, "water": water, "fodder": fodder, "money": money, "fatigue": fatigue}
    given = {what: amount for what, amount in amounts.items() if amount is not None}
    is_set = bool(given) or any(x is not None for x in (at, date, rename, *options.values()))
    if is_set and remove:
        raise GeohexError("`remove` takes the party away, so nothing else can be set. Give one.")
    session = Session.of(atlas, None, rules)
    old, took = find_party(session, name, must=at is None), []
    parties, step = [*filter(None, [old]), *(x for x in read_parties(session) if x != old)], Step()
    if remove:
        if old is None:
            raise GeohexError("There is no party to remove.")
        step.what, parties = f"Removed {old.name}.", parties[1:]
        step.delete("my_party", [old.row_id or 0])
    elif is_set:
        found: Found | None = None
        if at is not None:
            found = find_place(atlas, at, date)
        elif not old:
            found = _largest_town(session)
        took = [found.note] if found and found.note else []
        who = (old.party if old else Party()).changed(options, session.rules)
        if old:
            who = leading(old.party, who, old.progress.goods, session.rules)
            took += left_behind(old.party, who, old.progress, session.rules)
        if who.pace == 0:
            raise GeohexError("`pace` 0 is a day of rest. Give it to a route, with `play`.")
        new = _changed(session, old, checked_name("The name", name or UNNAMED), found, date, who)
        for what, amount in given.items():
            most = sum(session.rules.travel.slots) - who.load if what == "fatigue" else 10**9
            check_range(what, amount, 0, most)
            setattr(new.progress if what == "fatigue" else new.progress.stores, what, amount)
        if rename is not None:
            new = _renamed(session, new, checked_name("`rename`", rename))
        if not old or fold(new.name) != fold(old.name):
            set_log_aside(step, session, new.name)
        if old and new.name != old.name:
            move_log(step, session, old.name, new.name)
        keep_party(step, new, old.row_id if old else None)
        if found:
            reveal(step, session, [new.hex_id], revealed_keys(session))
            keep_people(step, session, [found.row], new.progress.date, set())
        step.what = f"{'Changed' if old else 'Placed'} {new.name}."
        parties = [new, *(x for x in parties if x != old)]
    told: Parties = {"took": took, "parties": [_state(session, saved) for saved in parties]}
    return Outcome(told, [step] if step.writes else [])


def _largest_town(session: Session) -> Found:
    places = session.atlas["settlements"].nlargest(1, "population")
    if not len(places):
        raise GeohexError("There is no party yet. Give `at` HEX to place one.")
    note = f"They begin in {places['name'].iloc[0]}. For another place, give `at`."
    return Found(session.row_of(places["hex_id"].iloc[0]), note)


def _changed(
    session: Session,
    old: Bookmark | None,
    name: str,
    found: Found | None,
    date: str | None,
    who: Party,
) -> Bookmark:
    """Placing a party ends its journey. A new date or means plans the rest of it again."""
    if old is None:
        assert found
        begins = today(session, found.row, None, None, keeps_dice=True)[1]
        progress = JourneyState(begins, Aim("", "", begins), full_stores(who, session.rules))
        new = Bookmark(name, "", (0, 0), None, "", session.dice.seed, who, progress, ())
    else:
        new = replace(deepcopy(old), party=who)
        if who != old.party:
            require_room(session, who, old.progress.goods)
        new.progress.stores = refitted(new.progress.stores, old.party, who, session.rules)
    progress = new.progress
    progress.date = progress.date if date is None else parse_date(date)
    if found:
        hex_id, place = session.hexes[found.row]["hex_id"], place_name(session, found.row)
        lon, lat = map(
            float, to_lonlat(stops_of(session)[found.row] if found.at is None else found.at)
        )
        progress.miles_left = progress.ride = None
        progress.aim_at(Aim(hex_id, hex_id, progress.date))
        return replace(
            new,
            hex_id=hex_id,
            from_hex=hex_id,
            thinks_hex=None,
            lonlat=(lon, lat),
            names=(place, place),
        )
    if old and (progress.date != old.progress.date or who.means != old.party.means):
        progress.aim_afresh(onward(session, new, progress.date), new.thinks_hex)
    return new


def refit(session: Session, saved: Bookmark, who: Party) -> Bookmark:
    """Return a party as it goes by other means, or refuse it if it cannot carry its goods."""
    require_room(session, who, saved.progress.goods)
    return _changed(session, saved, saved.name, None, None, who)


def _renamed(session: Session, saved: Bookmark, name: str) -> Bookmark:
    for other in read_parties(session):
        if other.row_id != saved.row_id and fold(other.name) == fold(name):
            raise GeohexError(
                f'`rename`: there is a party called "{other.name}" already. Choose another name.'
            )
    return replace(saved, name=name)


def _whereabouts(session: Session, saved: Bookmark, row: int) -> str:
    """Return "in Ribe", "near Ribe" or "aboard a cog off Ribe"."""
    place, afloat = place_name(session, row), saved.progress.afloat
    is_town = not place.startswith("hex ")
    if afloat:
        beside = "off" if saved.progress.is_at_sea else "near"
        return (
            f"aboard {one(afloat['hired'] or afloat['by'])} {beside if is_town else 'in'} {place}"
        )
    away_km = distance_km(to_vectors(*np.array(saved.lonlat)), stops_of(session)[row])
    return f"{'near' if is_town and saved.is_under_way and away_km > _IN_TOWN_KM else 'in'} {place}"


def _state(session: Session, saved: Bookmark) -> PartyState:
    row, progress = session.row_of(saved.hex_id), saved.progress
    facts, thinks = session.hexes[row], saved.thinks_hex
    dice = replace(session.dice, seed=saved.seed)
    return {
        "name": saved.name,
        "hex_id": saved.hex_id,
        "label": facts["label"],
        "place": place_name(session, row),
        "lon": round(saved.lonlat[0], 5),
        "lat": round(saved.lonlat[1], 5),
        "thinks_label": session.hexes[session.row_of(thinks)]["label"] if thinks else None,
        "goal": saved.names[1] if saved.is_under_way else None,
        "miles_left": progress.miles_left,
        "whereabouts": _whereabouts(session, saved, row),
        "is_at_sea": progress.is_at_sea,
        "date": iso_date(progress.date),
        "season": season_of(progress.date, facts["lat"]),
        "day": progress.day,
        "fatigue": progress.fatigue,
        "options": cast(PartyOptions, asdict(saved.party)),
        "goods": progress.goods,
        "purse": purse_at(session, session.row_of(thinks) if thinks else row, progress),
        "supplies": cast(Supplies, asdict(progress.stores))
        if session.rules.campaign.supplies
        else None,
        "sky": sky_of(
            session if dice == session.dice else replace(session, dice=dice), row, progress.date
        ),
    }
