"""The parties of a campaign, each a row of `my_party`. The last row is the one that was last played."""

import json
from dataclasses import asdict, dataclass, fields, replace

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.dice import Dice
from geohex.core.names import fold
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.sphere import LONLAT
from geohex.model.steps import Step
from geohex.play.campaign.calendar import (
    date_on,
    new_year,
    next_season,
    parse_date,
    parts_of_date,
    season_of,
    short_date,
)
from geohex.play.rows import Facts, plain_rows
from geohex.play.session import Session
from geohex.play.travel.party import Aim, JourneyState, Party, Stores
from geohex.play.travel.supplies import full_stores

UNNAMED = "The party"
_COUNTERS = ("day", "fatigue", "steps_done", "qhexes_owed")
_TALLIES = ("goods", "lately")
_WITH_THE_PLAN = ("miles_left", "ride")
_FLAGS = [field.name for field in fields(Party)]


@dataclass(frozen=True)
class Bookmark:
    """A party, and where it is on its way. Hexes are `hex_id`s."""

    name: str
    hex_id: str
    lonlat: tuple[float, float]
    thinks_hex: str | None
    from_hex: str
    seed: int
    party: Party
    progress: JourneyState
    names: tuple[str | None, ...]
    """What the two ends were called."""
    row_id: int | None = None

    @property
    def is_under_way(self) -> bool:
        return self.progress.aim.goal != self.hex_id or self.progress.miles_left is not None


def read_parties(session: Session) -> list[Bookmark]:
    """Return every party, the one that was last played first."""
    if (table := session.atlas["my_party"]).empty:
        return []
    table = table.to_crs(LONLAT)
    rows = zip(table.index.tolist(), plain_rows(table, "my_party"), table.geometry, strict=True)
    return [_bookmark(session, *row) for row in rows][::-1]


def find_party(session: Session, name: str | None, *, must: bool = True) -> Bookmark | None:
    """Return the party of that name, or else the one that was last played.

    Unless there `must` be one, the name may be meant for a new party, and a near miss is refused.
    """
    parties = read_parties(session)
    found = next((x for x in parties if name is None or fold(x.name) == fold(name)), None)
    if name is not None and found is None and must:
        names = [party.name for party in parties]
        cure = did_you_mean(name, names) or (
            f" There is {', '.join(names)}." if names else " Place it first."
        )
        raise GeohexError(f'`party` "{name}": no party has that name.{cure}')
    if name and found and not must and name.casefold().split() != found.name.casefold().split():
        raise GeohexError(
            f'"{name}" is too like "{found.name}". Give that name to move them, '
            "or another for a new party."
        )
    return found


def today(
    session: Session, row: int, date: str | None, party: str | None, *, keeps_dice: bool
) -> tuple[Session, int, Bookmark | None]:
    """Return the session with the party's dice, the date, and the party. With neither, it is summer."""
    saved = find_party(session, party)
    if saved and not keeps_dice and saved.seed != session.dice.seed:
        session = replace(session, dice=Dice(saved.seed))
    day = saved.progress.date if saved and date is None else present(session, row, date)
    return session, day, saved


def present(
    session: Session, row: int, given: int | str | None = None, season: str | None = None
) -> int:
    """Return the date `given`, or else the party's or the atlas's summer, or the next of another `season`."""
    if given is not None:
        return parse_date(given) if isinstance(given, str) else given
    date, lat = session.once(party_date), session.hexes[row]["lat"]
    if date is None:
        return next_season(season or "summer", lat, new_year(session))
    return date if season in (None, season_of(date, lat)) else next_season(season or "", lat, date)


def party_date(session: Session) -> int | None:
    """Return the party's date. A close-up has that of the day on which it was made."""
    saved = find_party(session, None)
    return saved.progress.date if saved else session.atlas.record.origin.get("date")


def _bookmark(session: Session, row_id: int, row: Facts, point: shapely.Point | None) -> Bookmark:
    """Read a row. Its name, year, supplies and plan may be blank."""
    row = {"prefer": Party.prefer} | {
        name: value for name, value in row.items() if value is not None
    }
    for name in ("hex_id", "from_hex", "to_hex", "seed", "day_of_year", *_FLAGS, *_COUNTERS):
        if name not in row:
            raise GeohexError(
                f"my_party row {row_id} has no {name}. Fill it in, or delete the row to start anew."
            )
    party = Party(**{name: row[name] for name in _FLAGS})
    if row.get("year"):
        date = date_on(row["year"], 1, 1) + row["day_of_year"]
    else:
        _, month, day = parts_of_date(date_on(2001, 1, 1) + row["day_of_year"] % 365)
        date = date_on(parts_of_date(new_year(session))[0], month, day)
    aim = Aim(row["from_hex"], row["to_hex"], date)
    try:
        plan = json.loads(row.get("plan") or "{}")
        so_far = {name: plan.pop(name, None) for name in _WITH_THE_PLAN}
        aim = replace(aim, **plan)
    except (ValueError, TypeError, AttributeError):
        raise GeohexError(
            f"my_party row {row_id}: its plan cannot be read. Clear that field."
        ) from None
    is_known = party.by in session.rules.travel.boats or not party.is_by_boat
    stores = asdict(full_stores(party if is_known else Party(), session.rules))
    stores = {name: row.get(name, full) for name, full in stores.items()}
    progress = JourneyState(date, aim, Stores(**stores), *(row[name] for name in _COUNTERS))
    progress = replace(progress, **so_far)
    for name in _TALLIES:
        try:
            tally = json.loads(row.get(name) or "{}")
            setattr(progress, name, {str(thing): int(n) for thing, n in tally.items()})
        except (ValueError, TypeError, AttributeError, OverflowError):
            raise GeohexError(
                f"my_party row {row_id}: its {name} cannot be read. Mend or clear that field."
            ) from None
    if not isinstance(point, shapely.Point) or point.is_empty:
        facts = session.hexes[session.row_of(row["hex_id"])]
        point = shapely.Point(facts["lon"], facts["lat"])
    return Bookmark(
        row.get("name", UNNAMED),
        row["hex_id"],
        (point.x, point.y),
        row.get("thinks_hex"),
        row["from_hex"],
        row["seed"],
        party,
        progress,
        (row.get("from_name"), row.get("to_name")),
        row_id,
    )


def keep_party(step: Step, saved: Bookmark, row_id: int | None) -> None:
    """Write a party as the last row, in place of the one at `row_id`."""
    progress = saved.progress
    year, plan = parts_of_date(progress.date)[0], asdict(progress.aim)
    plan |= {name: getattr(progress, name) for name in _WITH_THE_PLAN}
    state = {
        name: getattr(saved, name) for name in ("name", "hex_id", "thinks_hex", "from_hex", "seed")
    }
    state |= {"to_hex": plan.pop("goal"), "plan": json.dumps(plan)}
    state |= dict(zip(("from_name", "to_name"), saved.names, strict=True))
    state |= {
        "date": short_date(progress.date),
        "year": year,
        "day_of_year": progress.date - date_on(year, 1, 1),
    }
    state |= (
        asdict(saved.party)
        | asdict(progress.stores)
        | {name: getattr(progress, name) for name in _COUNTERS}
        | {name: json.dumps(getattr(progress, name)) for name in _TALLIES}
    )
    step.delete("my_party", [] if row_id is None else [row_id])
    step.append(
        "my_party",
        GeoDataFrame(pd.DataFrame([state]), geometry=[shapely.Point(saved.lonlat)], crs=LONLAT),
    )
