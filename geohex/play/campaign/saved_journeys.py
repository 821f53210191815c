"""What an atlas keeps of journeys, in `my_` layers that every rebuild leaves alone."""

import json
from contextlib import suppress
from itertools import count

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.names import fold
from geohex.geo.shapes import lines_through
from geohex.geo.sphere import LONLAT, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.steps import LAST_ROW, Step
from geohex.play.campaign.acquaintance import keep_people
from geohex.play.campaign.calendar import iso_date
from geohex.play.campaign.saved_parties import Bookmark, keep_party
from geohex.play.results import Day
from geohex.play.session import Session
from geohex.play.travel.log import short_day, tell_day


def read_days(atlas: Atlas) -> dict[int, Day]:
    """Return the days that have been played, by row of `my_log`. One that cannot be read is left out."""
    days = {}
    for row, details in atlas["my_log"]["details"].dropna().items():
        # The game master may write in the log too.
        with suppress(ValueError, LookupError, TypeError):
            tell_day(day := json.loads(details), players=True)
            days[row] = day | {"line": np.array(day["line"], float).reshape(-1, 2).tolist()}
    return days


def read_fords(atlas: Atlas) -> dict[frozenset[str], str]:
    """Return the crossings that have been found or built."""
    rows = atlas["my_fords"][["hex_id", "neighbour_id", "crossing"]].dropna().to_numpy(object)
    return {frozenset((a, b)): crossing for a, b, crossing in rows}


def steps_of_days(
    session: Session, played: list[tuple[Day, Bookmark]], row_id: int | None, title: str | None
) -> list[Step]:
    """Return a step for each day, with its fords, the hexes seen, its log and the party.

    With a `title`, its line goes into `my_routes` too.
    """
    known, steps, have = revealed_keys(session), [], set[tuple[str, str]]()
    kept = set[tuple[str, str]]()
    for day, saved in played:
        steps.append(step := Step(f"{saved.name}: day {day['day']}, {short_day(day)}."))
        if row_id is None:
            set_log_aside(step, session, saved.name)
        moves = day["moves"]
        if found := [move for move in moves if move.get("rolls") or move.get("days")]:
            columns = {
                "hex_id": [move["between"][0] for move in found],
                "neighbour_id": [move["between"][1] for move in found],
                "river": [move["name"] for move in found],
                "crossing": [move["found"] for move in found],
            }
            _append(step, "my_fords", columns, shapely.points([move["at"] for move in found]))
        start = [] if saved.thinks_hex else [saved.progress.aim.start]
        reveal(step, session, [*start, *(x for move in moves for x in move.get("seen", ()))], known)
        # A party that is astray cannot put what it finds on its map.
        finds = [x for move in moves for x in move.get("finds", ()) if not saved.thinks_hex]
        if new := [x for x in finds if x["was_hidden"] and (saved.hex_id, x["name"]) not in have]:
            have |= {(saved.hex_id, x["name"]) for x in new}
            rows = pd.DataFrame(new)[["name", "kind"]].assign(hex_id=saved.hex_id).to_dict("list")
            _append(step, "my_finds", rows, shapely.points([saved.lonlat] * len(new)))
        passed = [x for move in moves if move.get("places") for x in move["seen"]]
        rows_met = (
            [] if saved.thinks_hex else map(session.row_of, dict.fromkeys([*passed, saved.hex_id]))
        )
        keep_people(step, session, rows_met, saved.progress.date - 1, kept)
        entry = {
            "party": saved.name,
            "day": day["day"],
            "date": day["date"],
            "hex_id": day["hex_id"],
        }
        entry |= {"text": "\n".join(tell_day(day)), "details": json.dumps(day)}
        step.append("my_log", pd.DataFrame([entry]))
        keep_party(step, saved, row_id)
        row_id = LAST_ROW
        if title:
            keep_route(step, title, [day])
    return steps


def move_log(step: Step, session: Session, old: str, new: str) -> None:
    """Put a party's days under another name."""
    log = session.atlas["my_log"]
    if len(rows := log.index[log["party"].isin([old])]):
        step.update("my_log", pd.DataFrame({"party": new}, index=rows))


def set_log_aside(step: Step, session: Session, name: str) -> None:
    """Free a name for a new party. A removed one that had it keeps its days, as "NAME (1)"."""
    logged = set(session.atlas["my_log"]["party"].dropna())
    taken = {fold(x) for x in (*logged, *session.atlas["my_party"]["name"].dropna())}
    for old in sorted(x for x in logged if fold(x) == fold(name)):
        new = next(x for n in count(1) if fold(x := f"{old} ({n})") not in taken)
        taken.add(fold(new))
        move_log(step, session, old, new)


def keep_lines(step: Step, saved: Bookmark, lines: list[str], for_players: list[str]) -> None:
    """Add to the log something that is no day of travel, under the day that the party is about to play."""
    progress = saved.progress
    entry = {"party": saved.name, "day": progress.day + 1, "date": iso_date(progress.date)}
    entry |= {"hex_id": saved.hex_id, "text": "\n".join(lines)}
    step.append("my_log", pd.DataFrame([entry | {"details": json.dumps({"lines": for_players})}]))


def players_lines(details: str | None) -> list[str]:
    """Return what the players read of a row of `my_log`; nothing if its details cannot be read."""
    with suppress(ValueError, LookupError, TypeError):
        entry = json.loads(details or "")
        return [*map(str, entry["lines"])] if "lines" in entry else tell_day(entry, players=True)
    return []


def keep_route(step: Step, title: str, days: list[Day]) -> None:
    """Add a line for each day's travel to `my_routes`."""
    if not (days := [day for day in days if len(day["line"]) > 1]):
        return
    number = np.repeat(np.arange(len(days)), [len(day["line"]) for day in days])
    at = to_vectors(*np.concatenate([day["line"] for day in days]).T)
    columns = pd.DataFrame(days)[["day", "miles"]].to_dict("list") | {
        "date": [*map(short_day, days)]
    }
    lines = lines_through(at, number, LONLAT)
    _append(step, "my_routes", {"route": [title] * len(days)} | columns, lines)


def _append(step: Step, name: str, columns: dict, shapes: np.ndarray) -> None:
    step.append(name, GeoDataFrame(columns, geometry=shapes, crs=LONLAT))


def revealed_keys(session: Session) -> set[int]:
    marks = located(session.atlas, "my_hexes")
    return set(marks["key"][marks["revealed"].to_numpy(bool, na_value=False)].tolist())


def reveal(step: Step, session: Session, ids: list[str], known: set[int]) -> None:
    """Reveal the hexes whose keys are not yet `known`, and add them to those."""
    rows = np.unique(session.rows_of(pd.Series(ids)))
    if len(rows := rows[~np.isin(session.keys[rows], list(known))]):
        centres = shapely.points(*to_lonlat(session.centres[rows]))
        _append(step, "my_hexes", {"revealed": [True] * len(rows)}, centres)
        known.update(session.keys[rows].tolist())
