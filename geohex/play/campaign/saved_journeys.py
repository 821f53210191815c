"""What an atlas keeps of journeys, in `my_` layers that every rebuild leaves alone."""

import json

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.geo.shapes import lines_through
from geohex.geo.sphere import LONLAT, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.schema import LAYERS
from geohex.play.campaign.saved_parties import Bookmark, keep_party
from geohex.play.results import Day
from geohex.play.session import Session
from geohex.play.travel.log import tell_day
from geohex.store.edits import Editor

NO_LOG = (
    "You have a layer my_log of your own, which is kept, so no journal is. Rename it to get one."
)


def read_log(atlas: Atlas) -> pd.DataFrame:
    """Return the days that have been played."""
    is_kept = "my_log" in atlas.layers and "my_log" not in atlas.record.owners_names
    table = pd.DataFrame(atlas["my_log"]) if is_kept else pd.DataFrame()
    return table.reindex(columns=list(LAYERS["my_log"].columns))


def read_fords(atlas: Atlas) -> dict[frozenset[str], str]:
    """Return the crossings that have been found or built."""
    if "my_fords" not in atlas.layers:
        return {}
    rows = atlas["my_fords"][["hex_id", "neighbour_id", "crossing"]].dropna().to_numpy(object)
    return {frozenset((a, b)): crossing for a, b, crossing in rows}


def keep_days(
    editor: Editor,
    session: Session,
    played: list[tuple[Day, Bookmark]],
    row_id: int | None,
    title: str | None,
) -> None:
    """Write each day's fords, hexes seen, log and party, as a step that can be undone.

    With a `title`, its line goes into `my_routes` too.
    """
    known = revealed_keys(session)
    for day, saved in played:
        moves = day["moves"]
        if found := [move for move in moves if move.get("rolls") or move.get("days")]:
            columns = {
                "hex_id": [move["between"][0] for move in found],
                "neighbour_id": [move["between"][1] for move in found],
                "river": [move["name"] for move in found],
                "crossing": [move["found"] for move in found],
            }
            _append(editor, "my_fords", columns, shapely.points([move["at"] for move in found]))
        seen = [saved.progress.aim.start, *(x for move in moves for x in move.get("seen", ()))]
        reveal(editor, session, seen, known)
        entry = {
            "party": saved.name,
            "day": day["day"],
            "date": day["iso_date"],
            "hex_id": day["hex_id"],
        }
        entry |= {"text": "\n".join(tell_day(day)), "details": json.dumps(day)}
        if not editor.is_owners("my_log"):
            editor.append("my_log", pd.DataFrame([entry]))
        row_id = keep_party(editor, saved, row_id)
        if title:
            keep_route(editor, title, [day])
        editor.end_step(f"{saved.name}: day {day['day']}, {day['date']}.")


def keep_route(editor: Editor, title: str, days: list[Day]) -> None:
    """Add a line for each day's travel to `my_routes`."""
    if not (days := [day for day in days if len(day["line"]) > 1]):
        return
    number = np.repeat(np.arange(len(days)), [len(day["line"]) for day in days])
    at = to_vectors(*np.concatenate([day["line"] for day in days]).T)
    columns = pd.DataFrame(days)[["day", "date", "miles"]].to_dict("list")
    lines = lines_through(at, number, LONLAT)
    _append(editor, "my_routes", {"route": [title] * len(days)} | columns, lines)


def _append(editor: Editor, name: str, columns: dict, shapes: np.ndarray) -> None:
    editor.append(name, GeoDataFrame(columns, geometry=shapes, crs=LONLAT))


def revealed_keys(session: Session) -> set[int]:
    marks = located(session.atlas, "my_hexes")
    return set(marks["key"][marks["revealed"].to_numpy(bool, na_value=False)].tolist())


def reveal(editor: Editor, session: Session, ids: list[str], known: set[int]) -> None:
    """Reveal the hexes whose keys are not yet `known`, and add them to those."""
    rows = np.unique(session.rows_of(pd.Series(ids)))
    if len(rows := rows[~np.isin(session.keys[rows], list(known))]):
        centres = shapely.points(*to_lonlat(session.centres[rows]))
        _append(editor, "my_hexes", {"revealed": [True] * len(rows)}, centres)
        known.update(session.keys[rows].tolist())
