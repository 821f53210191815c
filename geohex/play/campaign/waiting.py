"""Passing weeks or years in one place, told in a page: the news, the weather and the cost."""

from itertools import groupby

from geohex.core.plurals import counted
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.steps import Outcome, Step
from geohex.model.years import year_name
from geohex.play.campaign.acquaintance import keep_people
from geohex.play.campaign.calendar import iso_date, long_date, parse_date, parts_of_date, short_date
from geohex.play.campaign.saved_journeys import keep_lines
from geohex.play.campaign.saved_parties import find_party, keep_party
from geohex.play.keys.phrases import joined
from geohex.play.money import price_at
from geohex.play.results import Day, Waited
from geohex.play.session import HouseRules, Session, check_range
from geohex.play.times.earshot import chief_place
from geohex.play.travel.log import tell_item, tell_supplies
from geohex.play.travel.routing import rested

_MOST_DAYS = 3660
_WET_MM = 1


def wait(
    atlas: Atlas, *, days: int = 7, party: str | None = None, rules: HouseRules = None
) -> Outcome[Waited]:
    """Let the party stay where it is for some `days`. Return the `news` heard, and the `lines` of a page.

    They eat, buy and forage as on any day of rest. It is one entry in the log, and one step to undo.

    >>> import geohex
    >>> _ = geohex.build("Malta").write("malta.gpkg")
    >>> _ = geohex.party("malta.gpkg", at="Valletta", date="1565-01-01")
    >>> geohex.wait("malta.gpkg", days=31)["date"]
    '1565-02-01'
    """
    check_range("days", days, 1, _MOST_DAYS)
    session = Session.of(atlas, None, rules)
    if not (before := find_party(session, party)):
        raise GeohexError("There is no party to wait. Place one first, with geohex party.")
    played, after = rested(atlas, before.name, days, rules)
    row, first, stores = session.row_of(after.hex_id), before.progress.date, after.progress.stores
    place = None if after.thinks_hex or after.progress.is_at_sea else chief_place(session, row)
    where = place.name if place else f"hex {played[-1]['thinks_label'] or played[-1]['label']}"
    spent = before.progress.stores.money - stores.money

    def page(*, players: bool) -> list[str]:
        lines = [
            f"They wait at {where} for {counted(days, 'day')}, until {long_date(first + days)}."
        ]
        for _, month in groupby(played, lambda day: day["date"][:-3]):
            lines += _month([*month], players)
        cost = f"They have spent {price_at(session, row, spent, first)}." if spent > 0 else ""
        left = played[-1]["supplies"] and tell_supplies(played[-1]["supplies"], played[-1]["purse"])
        return [*lines, *filter(None, [joined(cost, left or "", by=" ")])]

    step = Step(f"{after.name}: waited {counted(days, 'day')} at {where}.")
    lines = page(players=False)
    keep_lines(step, before, lines, page(players=True))
    keep_people(step, session, [row], after.progress.date, set())
    keep_party(step, after, before.row_id)
    waited: Waited = {
        "party": after.name,
        "place": where,
        "since": iso_date(first),
        "date": iso_date(after.progress.date),
        "spent": round(spent, 2),
        "supplies": played[-1]["supplies"],
        "news": [item for day in played for item in day["news"]],
        "lines": lines,
    }
    return Outcome(waited, [step])


def _month(days: list[Day], players: bool) -> list[str]:
    """Return a line for the month's weather and its worst want, and under it the news."""
    first = parse_date(days[0]["date"])
    heading = f"{short_date(first).partition(' ')[2]} {year_name(parts_of_date(first)[0])}."
    if skies := [day["sky"] for day in days if day["sky"]]:
        low, high = min(x["low_c"] for x in skies), max(x["high_c"] for x in skies)
        wet = counted(sum(x["rain_mm"] >= _WET_MM for x in skies), "wet day")
        snow = max(x["snow_cm"] for x in skies)
        lying = f", up to {snow} cm of snow" if snow else ""
        heading += f" From {round(low)} to {round(high)} °C, {wet}{lying}."
    camp = [line for day in days for line in day["camp"]]
    wants = [line for line in camp if line.startswith("No ")][-1:]
    if foraged := sum(line.startswith("Foraging") for line in camp):
        heading += f" They cannot buy food, and forage on {counted(foraged, 'day')}."
    heard = (
        tell_item(x | {"date": day["date"]}, players=players, dated=True)
        for day in days
        for x in day["news"]
    )
    return [heading, *(f"  {line}" for line in (*heard, *wants))]
