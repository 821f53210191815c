"""A day's weather as the game master wants it: its numbers, its conditions and its words."""

import math

from geohex.geo.sphere import COMPASS
from geohex.model.atlas import Atlas
from geohex.play.campaign.calendar import date_on, iso_date, months_of, parts_of_date
from geohex.play.campaign.saved_parties import today
from geohex.play.lookup import find_place
from geohex.play.results import Forecast, Weather
from geohex.play.session import HouseRules, Session, check_range
from geohex.play.weather.daily import skies, snow_share
from geohex.play.weather.usual import usual

_NEW_MOON, _LUNATION_DAYS = 10_962.76, 29.530589
"""6 January 2000, and the mean month."""
_MOONS = (
    *("new", "waxing crescent", "first quarter", "waxing gibbous"),
    *("full", "waning gibbous", "last quarter", "waning crescent"),
)
_SKIES = {
    "blizzard": "A blizzard",
    "sandstorm": "A sandstorm",
    "snow": "Snow",
    "sleet": "Sleet",
    "thunder": "Thunderstorms",
    "downpour": "Heavy rain",
    "rain": "Rain",
    "fog": "Fog until noon",
    "overcast": "Overcast",
    "fair": "Fair",
    "clear": "Clear",
}
_WINDS = ((4, "a light wind"), (8, "a breeze"), (12, "a stiff wind"), (math.inf, "a high wind"))
_LIGHT_MM = 2
_DRIFTING_C = -2
"""Warmer snow is too wet to blow about."""
MUD = "The ground is muddy."


def weather(
    atlas: Atlas,
    where: str,
    *,
    date: str | None = None,
    days: int = 1,
    party: str | None = None,
    seed: int | None = None,
    rules: HouseRules = None,
) -> Forecast:
    """Return a hex's weather for so many `days` from a `date`, or else from the party's.

    >>> import geohex
    >>> day = geohex.weather(geohex.build("Malta"), "Valletta", date="1565-07-20")["days"][0]
    >>> day["temp_c"] > 20, day["snow_cm"]
    (True, 0)
    """
    check_range("days", days, 1, 36_600)
    session, found = Session.of(atlas, seed, rules), find_place(atlas, where, date)
    session, first, _ = today(session, found.row, date, party, keeps_dice=seed is not None)
    facts = session.hexes[found.row]
    return {
        "hex_id": facts["hex_id"],
        "label": facts["label"],
        "took": found.note,
        "days": [weather_on(session, found.row, first + day) for day in range(days)],
    }


def weather_on(session: Session, row: int, date: int) -> Weather:
    """Return the weather of a hex on one day."""
    day, facts = session.once(skies).on(row, date), session.hexes[row]
    east, north = day["east_m_s"], day["north_m_s"]
    wind_m_s, from_deg = math.hypot(east, north), math.degrees(math.atan2(-east, -north)) % 360
    phase = (date + 0.9 - _NEW_MOON) / _LUNATION_DAYS % 1
    told: Weather = {
        "date": iso_date(date),
        "temp_c": round(day["temp_c"], 1),
        "low_c": round(day["temp_c"] - day["swing_c"] / 2, 1),
        "high_c": round(day["temp_c"] + day["swing_c"] / 2, 1),
        "rain_mm": day["rain_mm"],
        "snow_cm": round(day["snow_cm"]) if facts["surface"] == "land" else 0,
        "wind_m_s": round(wind_m_s, 1),
        "wind_from_deg": round(from_deg) % 360,
        "daylight_hours": round(_daylight_hours(date, facts["lat"]), 1),
        "moon": _MOONS[round(8 * phase) % 8],
        "conditions": _conditions(session, row, date, day, wind_m_s),
        "text": "",
    }
    told["text"] = _in_words(told)
    return told


def _daylight_hours(date: int, lat: float) -> float:
    """From sunrise to sunset, when the sun's centre is 0.83° under the horizon."""
    since_solstice = date - date_on(parts_of_date(date)[0], 6, 21)
    sun, lat = math.radians(23.44) * math.cos(since_solstice / 58.13), math.radians(lat)
    setting = (-0.0145 - math.sin(lat) * math.sin(sun)) / max(math.cos(lat) * math.cos(sun), 1e-9)
    return 24 / math.pi * math.acos(min(max(setting, -1), 1))


def _conditions(
    session: Session, row: int, date: int, day: dict[str, float], wind_m_s: float
) -> list[str]:
    rules, known, month = session.rules.weather, session.once(usual), int(months_of(date)) % 12
    tags = {name: session.tags("summer")[name][row] for name in ("land", "arid", "river")}
    mm, share, cloud = day["rain_mm"], snow_share(day["temp_c"]), day["cloud"]
    is_raining, is_windy = mm > 0 and share < 0.25, wind_m_s >= rules.windy_m_s
    is_soft, is_frozen = tags["land"] and day["temp_c"] > 0, known.frozen[row, month]
    flood_mm = rules.flood_mm["high_water" if known.high_water[row, month] else "usual"]
    holds = {
        "clear": cloud < 0.25,
        "fair": 0.25 <= cloud < 0.6,
        "overcast": cloud >= 0.6,
        "fog": not mm and wind_m_s < 2.5 and day["temp_c"] < 15 and day["wet_mm"] > 1.5,
        "rain": is_raining,
        "downpour": is_raining and mm >= rules.downpour_mm,
        "thunder": mm >= 10 and day["temp_c"] >= 18 and session.dice.uniform("thunder", date) < 0.5,
        "sleet": mm > 0 and 0.25 <= share < 0.75,
        "snow": mm > 0 and share >= 0.75,
        "blizzard": day["temp_c"] <= _DRIFTING_C and mm >= rules.blizzard_mm and is_windy,
        "sandstorm": tags["arid"]
        and wind_m_s >= rules.sandstorm_m_s
        and day["wet_mm"] + day["snow_cm"] < 1,
        "windy": is_windy,
        "gale": wind_m_s >= rules.gale_m_s,
        "heat": day["temp_c"] + day["swing_c"] / 2 >= rules.heat_c,
        "snow_cover": tags["land"] and day["snow_cm"] >= rules.snow_cm,
        "deep_snow": tags["land"] and day["snow_cm"] >= rules.deep_snow_cm,
        "mud": is_soft and day["wet_mm"] >= rules.mud_mm and day["snow_cm"] < rules.snow_cm,
        "flood": tags["river"] and day["wet_mm"] >= flood_mm and not is_frozen,
        "ice": is_frozen,
    }
    return [name for name, is_so in holds.items() if is_so]


def _in_words(day: Weather) -> str:
    held = day["conditions"]
    sky = next(words for name, words in _SKIES.items() if name in held)
    if sky in ("Rain", "Snow") and day["rain_mm"] < _LIGHT_MM:
        sky = {"Rain": "A shower or two", "Snow": "Flurries of snow"}[sky]
    wind = "a gale" if "gale" in held else next(w for most, w in _WINDS if day["wind_m_s"] < most)
    wind += f" from the {COMPASS[round(day['wind_from_deg'] / 45) % 8]}"
    low, high = round(day["low_c"]), round(day["high_c"])
    line = f"{sky}, {low} °C all day, " if low == high else f"{sky}, {low} to {high} °C, "
    line += "calm." if day["wind_m_s"] < 1.5 else f"with {wind}."
    ground = {
        "snow_cover": f"Snow lies {day['snow_cm']} cm deep.",
        "mud": MUD,
        "flood": "The river is in flood.",
        "ice": "The water is frozen.",
    }
    return " ".join([line, *(words for name, words in ground.items() if name in held)])


def light_of(day: Weather) -> str:
    """Return a sentence on the sun and the moon."""
    return f"Daylight {day['daylight_hours']:.0f} hours; moon {day['moon']}."
