"""What the weather does to a move, and what a traveller expects of it beforehand. Ours."""

from dataclasses import dataclass

import numpy as np

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints
from geohex.geo.sphere import bearing_deg, distance_km
from geohex.model.rules import Rules
from geohex.model.terms import OVERLAND
from geohex.play.campaign.calendar import first_of, months_of, short_date
from geohex.play.results import Weather
from geohex.play.session import Session
from geohex.play.travel.paths import Step
from geohex.play.weather.daily import skies
from geohex.play.weather.report import weather_on
from geohex.play.weather.usual import months_until_free, usual

FLOODED = "The flood shuts the fords"
_MILES_A_DAY = {"land": 15, "water": 50}
"""As the crow flies, for guessing the date at which a hex will be reached."""
_ABEAM_SHARE = 0.55
"""The share of a month's mean wind speed that blows across any one course."""


def has_effects(rules: Rules) -> bool:
    return rules.campaign.weather and rules.campaign.weather_effects


def has_winds(rules: Rules) -> bool:
    return rules.campaign.weather and rules.campaign.winds


@dataclass(frozen=True)
class Outlook:
    """The date at which a party that sets out from a hex may expect to reach each of the others."""

    session: Session
    set_out: int
    dates: Ints

    @classmethod
    def of(cls, session: Session, origin: int, set_out: int, over: str = "land") -> "Outlook":
        miles = distance_km(session.centres, session.centres[origin]) / KM_PER_MILE
        return cls(session, set_out, set_out + (miles // _MILES_A_DAY[over]).astype(np.int64))

    @property
    def month(self) -> Ints:
        return months_of(self.dates) % 12

    def then(self, by_month: np.ndarray) -> np.ndarray:
        return by_month[np.arange(len(by_month)), self.month]

    def snowy(self) -> Bools:
        return self.then(self.session.once(usual).snow_cm) >= self.session.rules.weather.snow_cm

    def frozen(self) -> Bools:
        return self.then(self.session.once(usual).frozen)

    def snow_costs(self, by: str) -> Floats:
        """Return how many times as long each hex takes, on a road and off it."""
        rules, depth_cm = self.session.rules.weather, self.then(self.session.once(usual).snow_cm)
        fits = [depth_cm[:, None] >= least for least in (rules.deep_snow_cm, rules.snow_cm)]
        return np.select(fits, [rules.deep_snow_cost[by], rules.snow_cost[by]], 1)

    def days_shut(self) -> Ints:
        """Return how long the party would wait for each hex to open."""
        months = months_until_free(self.session.once(usual).shut, self.month)
        return np.maximum(first_of(months_of(self.dates) + months) - self.dates, 0)

    def sailing_speeds(self, craft: str, rows: Ints, start: Floats, end: Floats) -> Floats:
        """Return the speeds to expect of courses that end in these hexes."""
        east, north, speed = self.session.once(usual).wind(rows, self.month[rows]).T
        course = np.radians(bearing_deg(start, end))
        following = east * np.sin(course) + north * np.cos(course)
        return _speed(self.session.rules, craft, following, _ABEAM_SHARE * speed)


def _speed(rules: Rules, craft: str, following: Floats, abeam: Floats) -> Floats:
    how, rig = rules.sailing, rules.sailing.rigs.get(craft, 0)
    sailed = how.calm + how.per_m_s["following"] * following + how.per_m_s["abeam"] * abeam
    return 1 - rig + rig * np.clip(sailed, how.least, how.most)


def halt(
    session: Session, step: Step, by: str, here: int, date: int, sky: Weather, goal: int
) -> str | None:
    """Return why the party cannot make a step today, if it cannot. `sky` is the day's weather."""
    rules, known, held = session.rules, session.once(usual), sky["conditions"]
    month, label = int(months_of(date)), session.hexes[step.row]["label"]

    def until(by_month: Bools) -> str:
        months = months_until_free(by_month[[step.row]], np.array([month]))[0]
        return short_date(int(first_of(month + months)))

    if step.water:
        if known.frozen[step.row, month % 12] and not known.frozen[step.row].all():
            return f"Ice closes hex {label} until {until(known.frozen)}."
        is_small = rules.travel.boats[by].sea != "open"
        if step.water != "river" and is_small and sky["wind_m_s"] >= rules.sailing.small_boat_m_s:
            return "The wind is too much for the boat, which stays in."
        return "The ship rides out the gale." if step.water != "river" and "gale" in held else None
    for storm in {"blizzard", "sandstorm"}.intersection(held):
        return f"Nobody can travel in the {storm}."
    if step.river:
        is_ford = step.river["crossing"] == "ford"
        if is_ford and "flood" in weather_on(session, step.row, date)["conditions"]:
            return f"{FLOODED} of the {step.river['name'] or 'river'}."
    elif step.row not in (here, goal) and known.is_high_way[step.row]:
        way = "pass" if session.hexes[step.row]["is_pass"] else "way"
        if known.shut[step.row, month % 12]:
            return f"Snow shuts the {way} through hex {label} until {until(known.shut)}."
        if session.once(skies).on(step.row, date)["fresh_snow_cm"] >= rules.weather.fresh_snow_cm:
            return f"Fresh snow shuts the {way} through hex {label}."
    return None


def slowness(
    session: Session, step: Step, by: str, start: Floats, date: int, sky: Weather
) -> tuple[float, str | None]:
    """Return how many times as long a step takes today, and why."""
    rules = session.rules
    if by not in OVERLAND:
        if step.water in (None, "river") or not has_winds(rules) or not rules.sailing.rigs.get(by):
            return 1, None
        angle = np.radians(bearing_deg(start, step.at) - sky["wind_from_deg"])
        following, abeam = -sky["wind_m_s"] * np.cos(angle), sky["wind_m_s"] * abs(np.sin(angle))
        speed = float(_speed(rules, by, following, abeam))
        why = "a head wind" if following < -1.5 else "light winds"
        return 1 / speed, "a fair wind" if speed > 1.15 else why if speed < 0.9 else None
    if not has_effects(rules):
        return 1, None
    held, how = weather_on(session, step.row, date)["conditions"], rules.weather
    if step.cell["ground"] == "ice":
        return (
            (how.snow_cost[by][0], "the ice")
            if "ice" in held
            else (how.bare_sledge_cost, "rotten ice")
        )
    grounds = {
        "deep_snow": (how.deep_snow_cost, "deep snow"),
        "snow_cover": (how.snow_cost, "snow"),
        "mud": (how.mud_cost, "mud"),
    }
    for name, (costs, why) in grounds.items():
        if name in held and (cost := costs[by][not step.on_road]) != 1:
            return cost, why if cost > 1 else "good snow"
    if by == "sledge" and "snow_cover" not in held:
        return how.bare_sledge_cost, "bare ground"
    return (how.heat_cost, "the heat") if "heat" in held else (1, None)
