"""What an atlas keeps of journeys, in `my_` layers that every rebuild leaves alone."""

from dataclasses import asdict, dataclass, fields

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.errors import GeohexError
from geohex.geo.shapes import lines_through
from geohex.geo.sphere import LONLAT, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.play.campaign.seasons import date_of
from geohex.play.results import Day
from geohex.play.session import Session
from geohex.play.travel.journey import Journey, JourneyState
from geohex.play.travel.party import Party
from geohex.store.edits import Editor

_COUNTERS = ("day_of_year", "day", "fatigue", "steps_done", "qhexes_owed")
_NAMES = ("from_name", "to_name")


@dataclass(frozen=True)
class Bookmark:
    """Where a party is on its way, by `hex_id`."""

    hex_id: str
    from_hex: str
    to_hex: str
    seed: int
    party: Party
    progress: JourneyState
    names: tuple[str | None, ...]
    """What the two ends were called."""


def read_bookmark(atlas: Atlas) -> Bookmark | None:
    """Return the journey that is being played, if there is one."""
    if "my_party" not in atlas.layers or not len(atlas["my_party"]):
        return None
    row = pd.DataFrame(atlas["my_party"]).iloc[-1:].to_dict("records")[0]
    flags = [field.name for field in fields(Party)]
    for name in ("hex_id", "from_hex", "to_hex", "seed", *flags, *_COUNTERS):
        if pd.isna(row.get(name)):
            raise GeohexError(
                f"my_party has no {name}. Fill it in, or delete the row to start anew."
            )
    party = Party(**{name: row[name] for name in flags})
    progress = JourneyState(**{name: row[name] for name in _COUNTERS})
    names = tuple(None if pd.isna(row.get(end)) else row[end] for end in _NAMES)
    places = row["hex_id"], row["from_hex"], row["to_hex"]
    return Bookmark(*places, row["seed"], party, progress, names)


def read_fords(atlas: Atlas) -> dict[frozenset[str], str]:
    """Return the crossings that have been found or built."""
    if "my_fords" not in atlas.layers:
        return {}
    rows = atlas["my_fords"][["hex_id", "neighbour_id", "crossing"]].dropna().to_numpy(object)
    return {frozenset((a, b)): crossing for a, b, crossing in rows}


def keep_days(
    editor: Editor, journey: Journey, ends: tuple[int, int], names: list[str], days: list[Day]
) -> None:
    """Write the fords found, the hexes seen and where the party is."""
    session, progress = journey.session, journey.progress
    moves = [move for day in days for move in day["moves"]]
    if found := [move for move in moves if move.get("rolls") or move.get("days")]:
        columns = {
            "hex_id": [move["between"][0] for move in found],
            "neighbour_id": [move["between"][1] for move in found],
            "river": [move["name"] for move in found],
            "crossing": [move["found"] for move in found],
        }
        _append(editor, "my_fords", columns, shapely.points([move["at"] for move in found]))
    here, origin, goal = (session.hexes[row]["hex_id"] for row in (journey.row, *ends))
    _reveal(editor, session, [origin, *(seen for move in moves for seen in move.get("seen", ()))])
    state = {"hex_id": here, "from_hex": origin, "to_hex": goal, "seed": session.dice.seed}
    state |= dict(zip(_NAMES, names, strict=True))
    state |= {"date": date_of(progress.day_of_year), **asdict(journey.party)}
    state |= {name: getattr(progress, name) for name in _COUNTERS}
    state["qhexes_owed"] = float(progress.qhexes_owed)
    rows = GeoDataFrame([state], geometry=[shapely.Point(to_lonlat(journey.at))], crs=LONLAT)
    editor.replace("my_party", rows)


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


def _reveal(editor: Editor, session: Session, ids: list[str]) -> None:
    marks = located(session.atlas, "my_hexes")
    known = marks["key"][marks["revealed"].to_numpy(bool, na_value=False)]
    rows = np.unique(session.rows_of(pd.Series(ids)))
    if len(rows := rows[~np.isin(session.keys[rows], known)]):
        centres = shapely.points(*to_lonlat(session.centres[rows]))
        marked = GeoDataFrame({"revealed": [True] * len(rows)}, geometry=centres, crs=LONLAT)
        editor.append("my_hexes", marked)
