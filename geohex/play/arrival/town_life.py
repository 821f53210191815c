"""What the record says of a town: its peoples, where they worship, and its landmarks."""

from geohex.model.communities import MAIN, Community, read_peoples
from geohex.play.campaign.calendar import year_of
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.sources.earth.history.landmarks import landmarks_of

_LEAST_REACH_KM = 25
"""The table may put a town so far from where the map has it."""


def peoples_of(place: Facts) -> list[Community]:
    """Return a place's peoples, the leading one first. An older atlas may give none."""
    named = read_peoples(place.get("peoples"))
    if not (place.get("culture") and place.get("faith")) or (named and named[0].standing == MAIN):
        return named
    return [Community(MAIN, None, place["culture"], place["faith"]), *named]


def landmarks_in(session: Session, row: int, town: Facts, date: int | None = None) -> list[Facts]:
    """Return the `name`, `kind`, `built` and `lost` of what a real town has built by a date.

    `lost` is None for one that still stands then.
    """
    record, year = session.atlas.record, year_of(session, date)
    if not record.is_earth or record.for_players or town["evidence"] == "invented":
        return []
    former = (old for _, old, new in record.renamed if new == town["name"])
    names = set(filter(None, [town["name"], town["name_today"], *former]))
    reach_km = max(session.tiling.hex_km, _LEAST_REACH_KM)
    return [
        landmark._asdict() | {"lost": None if landmark.stands_in(year) else landmark.lost}
        for landmark in landmarks_of(names, session.centres[row], reach_km, year)
    ]
