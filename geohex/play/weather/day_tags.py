"""The tags of a hex on one day, and the rolls of the tables that must agree with its weather."""

import numpy as np

from geohex.model.hex_tags import Tags, choose, tags_at, tags_on_water
from geohex.model.rules import load_rules
from geohex.model.rules.play import Table
from geohex.model.terms import VEGETATIONS
from geohex.play.arrival.wording import luck_of, with_dice
from geohex.play.campaign.calendar import iso_date, parts_of_date, season_of
from geohex.play.results import Weather
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.weather.report import MUD, light_of, weather_on


def sky_of(session: Session, row: int, date: int) -> Weather | None:
    """Return the day's weather, unless house rules leave it to the table."""
    return weather_on(session, row, date) if session.rules.campaign.weather else None


def tags_on(
    session: Session, row: int, date: int, sky: Weather | None, water: str | None = None
) -> Tags:
    """Return the tags of the season, with the day's conditions, and its own warmth and water."""
    tags = tags_at(session.tags(season_of(date, session.hexes[row]["lat"])), row)
    if sky:
        limits, celsius = session.rules.tags, sky["temp_c"]
        is_cold = celsius < limits.freezing_celsius or tags["snowfield"][0]
        is_hot = celsius + limits.arid_extra_celsius * tags["arid"][0] >= limits.hot_celsius
        warmth = {
            "freezing": is_cold,
            "cool": celsius < limits.cool_celsius and not is_cold,
            "hot": is_hot and not is_cold,
        }
        tags |= {name: np.array([is_so]) for name, is_so in warmth.items()}
        facts, month = session.hexes[row], str(parts_of_date(date)[1])
        for name in ("high_water", "low_water") if facts["koppen"] else ():
            tags[name] = np.array([month in (facts[f"{name}_months"] or "").split(",")])
    tags = tags_on_water(tags, water) if water else tags
    return tags | {name: np.array([True]) for name in (sky["conditions"] if sky else ())}


def tags_in_qhex(session: Session, tags: Tags, cell: Facts) -> Tags:
    """Return a hex's tags for one of its qhexes, which may be a level field among wooded mountains."""
    is_wooded = cell["vegetation"] in session.rules.tags.woods
    own = {name: np.array([name == cell["vegetation"]]) for name in VEGETATIONS}
    return {
        **tags,
        **own,
        "woods": np.array([is_wooded]),
        "mountains": tags["mountains"] & (cell["ground"] != "open"),
    }


def weather_words(
    session: Session, tags: Tags, sky: Weather | None, keys: tuple[int, ...]
) -> str | None:
    """Return the day's weather in words. The user's own rows of `tables.weather` keep their chance."""
    rolled = choose(session.rules.tables["weather"], tags, session.dice.uniform("weather", *keys))[
        0
    ]
    is_ours = sky is not None and rolled in session.once(_our_weather)
    rolled = rolled and with_dice(rolled, luck_of(session.dice.seed, "weather", *keys))
    if sky is None:
        return rolled
    text = sky["text"].replace(f" {MUD}", "") if tags["water"][0] else sky["text"]
    return text if is_ours else f"{text} {rolled}"


def _our_weather(session: Session) -> set[str | None]:
    return {None, *(words for _, _, words in load_rules().tables["weather"].values())}


def table_for(session: Session, name: str, tags: Tags) -> Table:
    """Return one of the posts' tables, less what does not happen in a town if the hex has one."""
    barred = session.rules.times.not_in_towns if tags["town"][0] else ()
    return {entry: x for entry, x in session.rules.tables[name].items() if entry not in barred}


def event_of(
    session: Session, tags: Tags, sky: Weather | None, keys: tuple[int, ...]
) -> str | None:
    """Roll `tables.events`. One that the weather does not allow is none."""
    table, needs = table_for(session, "events", tags), session.rules.weather.events_need
    event = choose(table, tags, session.dice.uniform("events", *keys))[0]
    barred = [row for row in needs if sky and not set(needs[row]) & set(sky["conditions"])]
    return (
        None
        if any(row in table and event == table[row][2] for row in ("quiet", *barred))
        else event and with_dice(event, luck_of(session.dice.seed, "event", *keys))
    )


def on_the_day(session: Session, row: int, date: int, rolls: dict[str, Facts]) -> Facts:
    """Return a key's `date` and `sky`, and its `rolls` with that day's weather and event."""
    if sky := sky_of(session, row, date):
        tags, keys = tags_on(session, row, date, sky), (date, int(session.keys[row]))
        event = event_of(session, tags, sky, keys) or session.rules.tables["events"]["quiet"][2]
        words = f"{weather_words(session, tags, sky, keys)} {light_of(sky)}"
        rolls = rolls | {
            "weather": {"result": words, "odds": {"by the climate": 1.0}},
            "events": rolls["events"] | {"result": event},
        }
    return {"date": iso_date(date), "sky": sky, "rolls": rolls}
